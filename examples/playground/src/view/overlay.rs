//! What is drawn over places in the world: the library's debug lines, and the signs.

use charctl_cli::level::Sign;
use charctl_cli::stage::vector;
use charctl_rapier::DebugKind;
use charctl_rapier::prelude::{Collider, QueryFilter, Ray, Vector};
use macroquad::prelude::*;

use super::pen::{INK, Pen};
use super::to_view;
use crate::app::App;

/// How far away a station's name and a lesser sign can be read, in metres.
const NAME_RANGE: f32 = 48.0;
const NOTE_RANGE: f32 = 15.0;
/// Nearer than this, in metres, a point has no useful place on the screen.
const NEAREST: f32 = 0.1;

pub(super) fn lines(app: &App, view: &Mat4) {
    let player = &app.game.player;
    // The lines are of the last tick, and the character is drawn a little before it.
    let shift = player.pose(app.blend()).feet - player.hero.feet();
    let outline = (player.hero.debug_lines())
        .filter(|_| !app.camera.is_first_person)
        .map(|line| (line.ends, line.kind));
    for (ends, kind) in outline.chain(player.report.lines.iter().copied()) {
        let [Some(a), Some(b)] = ends.map(|end| on_screen(view, end + shift)) else {
            continue;
        };
        let color = Color::from(kind.colour());
        let width = if kind == DebugKind::Capsule { 1.2 } else { 2.5 };
        draw_line(a.x, a.y, b.x, b.y, width, color);
        if matches!(kind, DebugKind::ContactNormal | DebugKind::GroundNormal) {
            let way = (b - a).normalize_or_zero() * 5.0;
            draw_triangle(b + way * 2.0, b + way.perp(), b - way.perp(), color);
        }
    }
}

/// Draws the signs that are near and in sight, nearest first, where the screen is not yet `taken`.
pub(super) fn signs(app: &App, view: &Mat4, pen: &Pen, mut taken: Vec<Rect>) {
    let (place, eye) = (&app.game.place, app.camera.position);
    let placed = |sign: &Sign| (sign.text.clone(), vector(sign.position));
    let masses = place.weighed.iter().map(|&handle| {
        let body = &place.world.bodies[handle];
        let centre = app.game.pose(handle, app.blend()).translation;
        (format!("{:.0} kg", body.mass()), centre)
    });
    let names = (place.names.iter().map(placed)).map(|sign| (sign, &pen.bold, NAME_RANGE));
    let notes = place.signs.iter().map(placed).chain(masses);
    let mut signs: Vec<_> = names
        .chain(notes.map(|sign| (sign, &pen.plain, NOTE_RANGE)))
        .collect();
    signs.sort_by_key(|((_, point), ..)| point.distance(eye).to_bits());

    let hero = (!app.camera.is_first_person).then(|| app.game.player.hero.collider());
    let hides = |handle, _: &Collider| {
        (place.is_wall(handle) && !place.paints[&handle].is_clear()) || hero == Some(handle)
    };
    let filter = QueryFilter::default().predicate(&hides);
    for ((text, point), face, range) in signs {
        let alpha = ((range - point.distance(eye)) / 2.0).min(1.0);
        let ray = Ray::new(eye, point - eye);
        if let Some(at) = on_screen(view, point)
            && let area = face.label_area(&text, at)
            && alpha > 0.0
            && !taken.iter().any(|other| other.overlaps(&area))
            && place.world.cast_ray(&ray, 1.0, true, filter).is_none()
        {
            face.label(&text, at, INK.with_alpha(alpha));
            taken.push(area);
        }
    }
}

fn on_screen(view: &Mat4, point: Vector) -> Option<Vec2> {
    let clip = *view * to_view(point).extend(1.0);
    let share = vec2(clip.x, -clip.y) / clip.w * 0.5 + 0.5;
    (clip.w > NEAREST).then(|| share * vec2(screen_width(), screen_height()))
}
