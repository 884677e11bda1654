//! Times whole updates of two apps that differ only in their controller.

mod walkers;

use std::error::Error;
use std::time::Instant;

use bevy::prelude::*;
use charctl_cli::bench::wander::{DT, SPEED, Wander};
use charctl_cli::bench::{hill_height, hills};
use charctl_cli::scene::{Body, Rigid, Scene, Shape};
use clap::{Args, ValueEnum};

use self::walkers::{Controller, Walker};
use crate::engine::Engine;

/// The side of the square that each character has, in metres.
const PITCH: f64 = 2.0;
/// The ground goes this far beyond the crowd, in metres.
const BORDER: f64 = 4.0;
/// Ticks in which the characters land and leave their ranks, untimed.
const WARM_TICKS: usize = 60;
/// How often the two apps take a turn, and the ticks of each: enough for warm caches on most.
const TURNS: usize = 12;
const TURN_TICKS: usize = 10;

#[derive(Args)]
pub(crate) struct Options {
    /// How many characters there are
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    crowd: u32,
    /// How many threads charctl plans on. All else has one
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    threads: u8,
    /// Time this engine alone
    #[arg(long)]
    engine: Option<Engine>,
    /// Time this ground alone
    #[arg(long)]
    ground: Option<Ground>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Ground {
    /// A mesh with triangles of 0.5 m
    Hills,
    /// One box
    Flat,
}

pub(crate) fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    if cfg!(debug_assertions) {
        eprintln!(
            "charctl-bevy-tools: this is a debug build; use --release for figures that mean something"
        );
    }
    rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads.into())
        .build_global()?;
    println!(
        "{} characters; the median tick in ms, and the pace in m/s",
        options.crowd
    );
    println!("engine  ground  charctl   pace     peer   pace  times as fast");
    for engine in chosen(options.engine) {
        for ground in chosen(options.ground) {
            let [ours, peer] = [Controller::Charctl, Controller::Own]
                .map(|controller| Crowd::new(engine, controller, ground, options.crowd));
            let mut crowds = [ours?, peer?];
            for _ in 0..TURNS {
                crowds.iter_mut().for_each(Crowd::take_turn);
            }
            let [(ours, our_pace), (peer, peer_pace)] = crowds.map(Crowd::figures);
            let [engine, ground] = [format!("{engine:?}"), format!("{ground:?}")];
            println!(
                "{engine:<7} {ground:<6} {ours:>8.2} {our_pace:>6.2} {peer:>8.2} {peer_pace:>6.2} {:>14.1}",
                peer / ours
            );
        }
    }
    Ok(())
}

fn chosen<T: ValueEnum>(one: Option<T>) -> Vec<T> {
    one.map_or_else(|| T::value_variants().to_vec(), |one| vec![one])
}

struct Crowd {
    app: App,
    milliseconds: Vec<f64>,
}

impl Crowd {
    fn new(
        engine: Engine,
        controller: Controller,
        ground: Ground,
        count: u32,
    ) -> Result<Self, Box<dyn Error>> {
        let rows = f64::from(count).sqrt().ceil() as u32;
        let reach = f64::from(rows) * PITCH / 2.0;
        let half = reach + BORDER;
        let body = match ground {
            Ground::Hills => Body::new(
                Shape::Mesh(hills(4 * half as usize).to_mesh()),
                Rigid::IDENTITY,
            ),
            Ground::Flat => Body::new(
                Shape::Cuboid([half, 0.5, half]),
                Rigid::at([0.0, -0.5, 0.0]),
            ),
        };
        let scene = Scene {
            dt: DT.into(),
            bodies: vec![body],
            ..default()
        };
        let (mut app, _) = engine.app(&scene, |app| controller.install(engine, app))?;
        for index in 0..count {
            let [x, z] =
                [index % rows, index / rows].map(|rank| (f64::from(rank) + 0.5) * PITCH - reach);
            let y = if ground == Ground::Hills {
                hill_height(x, z)
            } else {
                0.0
            } + 0.2;
            let walker = Walker::new(Wander::new(index.into(), SPEED, reach as f32));
            controller.add(
                engine,
                app.world_mut().spawn(walker),
                Vec3::new(x as f32, y as f32, z as f32),
            );
        }
        for _ in 0..WARM_TICKS {
            app.update();
        }
        for mut walker in app
            .world_mut()
            .query::<&mut Walker>()
            .iter_mut(app.world_mut())
        {
            walker.metres = 0.0;
        }
        Ok(Self {
            app,
            milliseconds: Vec::new(),
        })
    }

    fn take_turn(&mut self) {
        for _ in 0..TURN_TICKS {
            let start = Instant::now();
            self.app.update();
            self.milliseconds.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }

    /// The median tick in milliseconds, and the mean speed across the ground in m/s.
    fn figures(mut self) -> (f64, f32) {
        self.milliseconds.sort_by(f64::total_cmp);
        let (world, ticks) = (self.app.world_mut(), self.milliseconds.len());
        let metres: Vec<f32> = world
            .query::<&Walker>()
            .iter(world)
            .map(|walker| walker.metres)
            .collect();
        (
            self.milliseconds[ticks / 2],
            metres.iter().sum::<f32>() / (metres.len() * ticks) as f32 / DT,
        )
    }
}
