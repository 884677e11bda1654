//! What is drawn over places in the world: the library's debug lines, and the signs.

use charctl_cli::stage::vector;
use charctl_rapier::DebugKind;
use charctl_rapier::prelude::{Collider, QueryFilter, Ray, Vector};
use macroquad::prelude::*;

use super::pen::{INK, Pen};
use super::to_view;
use crate::app::App;

/// How far away a station's name and a lesser sign can be read, in metres.
const NAME_RANGE: f32 = 38.0;
const NOTE_RANGE: f32 = 15.0;
/// Nearer than this, in metres, a point has no useful place on the screen.
const NEAREST: f32 = 0.1;

pub(super) fn lines(app: &App, view: &Mat4) {
    let player = &app.game.player;
    // The lines are of the last tick, and the character is drawn a little before it.
    let shift = player.figure.feet(app.blend()) - player.hero.feet();
    let capsule = (player.hero.capsule().debug_lines())
        .filter(|_| !app.camera.is_first_person)
        .map(|line| (line.ends, line.kind));
    for (ends, kind) in capsule.chain(player.report.lines.iter().copied()) {
        let [Some(a), Some(b)] = ends.map(|end| on_screen(view, end + shift)) else {
            continue;
        };
        let color = Color::from(kind.color());
        let width = if kind == DebugKind::Capsule { 1.2 } else { 2.5 };
        draw_line(a.x, a.y, b.x, b.y, width, color);
        if matches!(kind, DebugKind::ContactNormal | DebugKind::GroundNormal) {
            let way = (b - a).normalize_or_zero() * 5.0;
            draw_triangle(b + way * 2.0, b + way.perp(), b - way.perp(), color);
        }
    }
}

pub(super) fn signs(app: &App, view: &Mat4, pen: &Pen) {
    let (place, eye) = (&app.game.place, app.camera.position);
    let is_wall = |handle, _: &Collider| place.is_wall(handle);
    let filter = QueryFilter::default().predicate(&is_wall);
    let names = place.names.iter().map(|sign| (sign, &pen.bold, NAME_RANGE));
    let notes = place
        .signs
        .iter()
        .map(|sign| (sign, &pen.plain, NOTE_RANGE));
    for (sign, face, range) in names.chain(notes) {
        let point = vector(sign.position);
        let alpha = ((range - point.distance(eye)) / 2.0).min(1.0);
        let ray = Ray::new(eye, point - eye);
        if let Some(at) = on_screen(view, point)
            && alpha > 0.0
            && place.world.cast_ray(&ray, 1.0, true, filter).is_none()
        {
            face.label(&sign.text, at, INK.with_alpha(alpha));
        }
    }
}

fn on_screen(view: &Mat4, point: Vector) -> Option<Vec2> {
    let clip = *view * to_view(point).extend(1.0);
    let share = vec2(clip.x, -clip.y) / clip.w * 0.5 + 0.5;
    (clip.w > NEAREST).then(|| share * vec2(screen_width(), screen_height()))
}
