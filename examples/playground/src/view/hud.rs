//! The figures of the last move, the keys and the crosshair.

use charctl_rapier::{CaptureEvent, GroundState};
use macroquad::prelude::*;

use super::pen::{ACCENT, BAD, DIM, GOOD, INK, LINE, MARGIN, PANEL, Pen, panel};
use crate::app::App;
use crate::controls::HELP;
use crate::game::Game;

/// The widths of the two columns of figures, in pixels.
const NAMES: f32 = 72.0;
const VALUES: f32 = 200.0;

/// Returns where its panels are.
pub(super) fn draw(app: &App, pen: &Pen, has_mouse: bool) -> Vec<Rect> {
    let centre = vec2(screen_width(), screen_height()) / 2.0;
    draw_circle(centre.x, centre.y, 3.2, PANEL);
    draw_circle(centre.x, centre.y, 2.0, INK);
    let hint = (!has_mouse && !app.shows.options).then_some("Click to look around");
    if let Some(text) = app.game.notice().or(hint) {
        pen.bold.label(text, vec2(centre.x, 2.0 * MARGIN), INK);
    }
    vec![status(app, pen), keys(pen)]
}

fn status(app: &App, pen: &Pen) -> Rect {
    let mut rows = Vec::new();
    for (mut name, value, color) in figures(&app.game).into_iter().filter(|_| app.shows.overlay) {
        for line in pen.plain.wrap(&value, VALUES) {
            rows.push((std::mem::take(&mut name), line, color));
        }
    }
    let size = vec2(NAMES + VALUES, (rows.len() + 1) as f32 * LINE) + vec2(2.0, 1.5) * MARGIN;
    panel(Vec2::splat(MARGIN), size, PANEL);
    let mut at = vec2(2.0, 1.65) * MARGIN;
    match app.game.player.uses_rapier() {
        true => (pen.bold).write("Rapier's controller", at, Color::from_hex(0x7fb0ff)),
        false => pen.bold.write("charctl", at, ACCENT),
    }
    at.y += 2.0;
    for (name, value, color) in rows {
        at.y += LINE;
        pen.plain.write(name, at, DIM);
        pen.plain.write(&value, at + vec2(NAMES, 0.0), color);
    }
    Rect::new(MARGIN, MARGIN, size.x, size.y)
}

fn figures(game: &Game) -> [(&'static str, String, Color); 7] {
    let report = &game.player.report;
    let state = match report.slope {
        Some(slope) => format!("{}, {:.0}° slope", report.state, slope.to_degrees()),
        None => report.state.to_string(),
    };
    let state_color = match report.state {
        GroundState::Grounded => GOOD,
        GroundState::Airborne => INK,
        _ => BAD,
    };
    let speed = match report.carried_at.length() {
        ..0.05 => format!("{:.1} m/s", report.pace()),
        carried => format!("{:.1} m/s, carried at {carried:.1}", report.pace()),
    };
    let mode = match game.player.uses_rapier() {
        true => "none".into(),
        false => format!("{:?}", game.player.hero.mode()),
    };
    let shape = match game.player.is_riding {
        true => "long box".into(),
        false => format!("{:?}", game.options.shape()).to_lowercase(),
    };
    let micros = game.player.cost().as_secs_f32() * 1e6;
    let build = if cfg!(debug_assertions) {
        " (debug build)"
    } else {
        ""
    };
    let (knife, knife_color) = match game.knives.verdict {
        Some(event @ CaptureEvent::Captured { .. }) => (event.to_string(), GOOD),
        Some(event) => (event.to_string(), BAD),
        None => ("no hit yet".into(), DIM),
    };
    [
        ("state", state, state_color),
        ("mode", mode, INK),
        ("shape", shape, INK),
        ("speed", speed, INK),
        ("contacts", report.contacts.to_string(), INK),
        ("a move", format!("{micros:.1} µs{build}"), INK),
        ("last knife", knife, knife_color),
    ]
}

/// Two columns in the bottom left corner, where they do not cover the character's feet.
fn keys(pen: &Pen) -> Rect {
    const PAD: f32 = 5.0;
    const CELL: Vec2 = vec2((NAMES + VALUES) / 2.0 - 12.0, LINE + 3.0);
    let size = vec2(
        NAMES + VALUES + 2.0 * MARGIN,
        HELP[0].len() as f32 * CELL.y + LINE,
    );
    let corner = vec2(MARGIN, screen_height() - size.y - MARGIN);
    panel(corner, size, PANEL);
    for (column, entries) in HELP.iter().enumerate() {
        for (row, (key, verb)) in entries.iter().enumerate() {
            let at = corner + vec2(MARGIN, 11.0) + vec2(column as f32, row as f32) * CELL;
            let cap = vec2(pen.plain.width(key) + 2.0 * PAD, LINE);
            panel(at, cap, INK.with_alpha(0.18));
            pen.plain.write(key, at + vec2(PAD, 0.0), INK);
            pen.plain.write(verb, at + vec2(cap.x + PAD, 0.0), DIM);
        }
    }
    Rect::new(corner.x, corner.y, size.x, size.y)
}
