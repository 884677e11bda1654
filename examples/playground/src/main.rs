//! A window in which to walk around with charctl.
//!
//! `level` builds a place, `game` simulates it at a fixed tick, and `view` draws it. To see how a
//! game uses the library, start at `game/mod.rs` and `game/player.rs`.

mod app;
mod camera;
mod controls;
mod game;
mod level;
mod options;
mod script;
mod view;

use std::path::PathBuf;
use std::process;

use charctl_cli::import::Convention;
use clap::Parser;
use macroquad::prelude::{Conf, get_frame_time, next_frame};

use app::App;
use controls::Devices;
use game::{DT, Game};
use script::Script;
use view::View;

type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// A script draws one frame in this many ticks, so that it is quick without a graphics card.
const TICKS_PER_SCRIPTED_FRAME: usize = 300;

/// Walk around with charctl. The keys are shown in the window.
#[derive(Parser)]
#[command(mut_group("Convention", |group| group.requires("level")))]
struct Arguments {
    /// A .glb, .gltf or .obj file to walk in. Without it, the built-in yard
    level: Option<PathBuf>,
    #[command(flatten)]
    convention: Convention,
    /// Play these steps in place of the keyboard, report and quit: "1 w+shift:2 look:90,-10 wait:1"
    #[arg(long, value_name = "STEPS")]
    script: Option<Script>,
    /// Save the last frame of the script, or the first if there is none, as a PNG, and quit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

fn main() {
    let arguments = Arguments::parse();
    // A bad level is reported before any window opens.
    let app = or_exit(load(&arguments));
    let window = Conf {
        window_title: "charctl playground".into(),
        window_width: 1280,
        window_height: 720,
        sample_count: 4,
        high_dpi: true,
        ..Conf::default()
    };
    macroquad::Window::from_config(window, async move {
        or_exit(match arguments {
            Arguments {
                script: None,
                screenshot: None,
                ..
            } => play(app).await,
            _ => replay(app, arguments).await,
        });
    });
}

fn load(arguments: &Arguments) -> Fallible<App> {
    let place = match &arguments.level {
        Some(path) => level::from_file(path, arguments.convention)?,
        None => level::yard()?,
    };
    let has_no_display = std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty());
    if cfg!(target_os = "linux") && has_no_display {
        return Err("DISPLAY is not set: the playground needs X11, XWayland or xvfb-run".into());
    }
    App::new(Game::new(place)?)
}

async fn play(mut app: App) -> Fallible {
    let (mut view, mut devices) = (View::new()?, Devices::default());
    loop {
        let controls = devices.read(app.shows.options);
        app.update(&controls, get_frame_time())?;
        view.draw(&mut app, devices.has_mouse())?;
        next_frame().await;
    }
}

async fn replay(mut app: App, arguments: Arguments) -> Fallible {
    let mut view = View::new()?;
    let script = arguments.script.unwrap_or_default();
    for (tick, controls) in script.ticks().enumerate() {
        app.update(&controls, DT)?;
        if tick % TICKS_PER_SCRIPTED_FRAME == 0 {
            view.draw(&mut app, true)?;
            next_frame().await;
        }
    }
    view.draw(&mut app, true)?;
    let player = &app.game.player;
    println!("feet: {:.2}", player.hero.feet());
    println!("walked: {:.2} m", player.walked);
    println!("state: {}", player.report.state);
    println!("mode: {:?}", player.hero.mode());
    if let Some(event) = app.game.knives.verdict {
        println!("knife: {event}");
    }
    if let Some(path) = arguments.screenshot {
        let colours =
            view::screenshot(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        println!("colours: {colours}");
    }
    Ok(())
}

fn or_exit<T>(result: Fallible<T>) -> T {
    result.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        process::exit(1)
    })
}
