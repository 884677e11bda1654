//! The triangles of the level, the loose bodies and the characters, for each frame.

use std::collections::HashMap;

use charctl_rapier::prelude::*;
use macroquad::prelude::{Mesh, Vertex, draw_mesh};

use super::light::Pass;
use super::mesh::{batches, moved, triangles};
use crate::app::App;
use crate::game::Figure;
use crate::level::{Paint, Pattern, Place};

const PLAYER: u32 = 0xff8a2b;
const PLAYER_ON_RAPIER: u32 = 0x4f8df5;
const WANDERERS: [u32; 6] = [0xf28fb6, 0x7fcdf0, 0xb5dd62, 0xb9a0f5, 0xf5e07a, 0xf4f1ea];
/// A character is hidden when the camera is this near to its side, in metres.
const TOO_NEAR: f32 = 0.5;

#[derive(Default)]
pub(super) struct Scenery {
    /// What never moves, which is built once.
    still: Option<Vec<Mesh>>,
    /// The rest, each in its collider's frame.
    models: HashMap<ColliderHandle, Vec<Vertex>>,
    moving: Vec<Mesh>,
    /// What casts a shadow but would block the view.
    hidden: Vec<Mesh>,
}

impl Scenery {
    pub(super) fn update(&mut self, app: &App) {
        let (game, place, blend) = (&app.game, &app.game.place, app.blend());
        self.still.get_or_insert_with(|| still(place));
        (self.models).retain(|handle, _| place.paints.contains_key(handle));
        let (mut shown, mut hidden) = (Vec::new(), Vec::new());
        for (handle, collider, paint) in painted(place, false) {
            let model = (self.models.entry(handle))
                .or_insert_with(|| triangles(collider.shape(), Pose::IDENTITY, paint));
            if let Some((body, &offset)) = collider.parent().zip(collider.position_wrt_parent()) {
                shown.extend(moved(model, game.pose(body, blend) * offset));
            }
        }

        let player = &game.player;
        let color = if player.uses_rapier() {
            PLAYER_ON_RAPIER
        } else {
            PLAYER
        };
        let others = game.wanderers.iter().zip(WANDERERS.into_iter().cycle());
        for ((character, figure), color) in others.chain([((&player.hero, &player.figure), color)])
        {
            let offset = app.camera.position - figure.feet(blend);
            let from_axis = offset - Vector::Y * offset.y.clamp(0.0, character.height());
            let list = if from_axis.length() < character.config().radius() + TOO_NEAR {
                &mut hidden
            } else {
                &mut shown
            };
            list.extend(robot(character, figure, blend, color));
        }
        (self.moving, self.hidden) = (batches(&shown), batches(&hidden));
    }

    pub(super) fn draw(&self, pass: Pass) {
        // Near things first, so that less is shaded twice.
        (self.moving.iter().chain(self.still.iter().flatten())).for_each(draw_mesh);
        if pass == Pass::Shadow {
            self.hidden.iter().for_each(draw_mesh);
        }
    }
}

/// The colliders that are built once, or the others. A belt's arrows need its own frame.
fn painted(place: &Place, still: bool) -> impl Iterator<Item = (ColliderHandle, &Collider, Paint)> {
    (place.world.colliders.iter()).filter_map(move |(handle, collider)| {
        let paint = *place.paints.get(&handle)?;
        let is_fixed = place.world.bodies[collider.parent()?].is_fixed();
        ((is_fixed && paint.pattern != Pattern::Belt) == still).then_some((handle, collider, paint))
    })
}

fn still(place: &Place) -> Vec<Mesh> {
    let vertices = painted(place, true)
        .flat_map(|(_, collider, paint)| triangles(collider.shape(), *collider.position(), paint));
    batches(&vertices.collect::<Vec<_>>())
}

/// The character's true capsule, with a visor, eyes and a pack to show which way it faces.
fn robot(character: &Character, figure: &Figure, blend: f32, color: u32) -> Vec<Vertex> {
    let (radius, height) = (character.config().radius(), character.height());
    let (feet, mut vertices) = (figure.pose(blend), Vec::new());
    let mut part = |shape: &dyn Shape, centre: Vector, roll: f32, paint| {
        let pose = Pose::from_parts(centre, Rotation::from_rotation_z(roll.to_radians()));
        vertices.extend(triangles(shape, feet * pose, paint));
    };
    let head =
        |x: f32, y: f32, z: f32| Vector::new(x, y, z) * radius + Vector::Y * (height - radius);
    let body = Capsule::new_y(height / 2.0 - radius, radius);
    part(&body, Vector::Y * (height / 2.0), 0.0, Paint::plain(color));
    let visor = Capsule::new_y(0.3 * radius, 0.45 * radius);
    part(&visor, head(0.0, -0.15, -0.62), 90.0, Paint::DARK);
    for side in [-0.3, 0.3] {
        part(
            &Ball::new(0.13 * radius),
            head(side, -0.1, -1.0),
            0.0,
            Paint::WHITE,
        );
    }
    let pack = Cuboid::new(Vector::new(0.55, 0.65, 0.25) * radius.min(height / 6.0));
    let drop = (height / radius - 2.0).min(1.2);
    part(&pack, head(0.0, -drop, 0.95), 0.0, Paint::DARK);
    vertices
}
