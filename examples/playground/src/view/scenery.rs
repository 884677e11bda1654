//! The triangles of the level, the loose bodies and the characters, for each frame.

use std::cmp::Reverse;
use std::collections::HashMap;

use charctl_rapier::DrawnPose;
use charctl_rapier::prelude::*;
use macroquad::prelude::{Mesh, Vertex, draw_mesh};

use super::light::Pass;
use super::mesh::{batches, moved, triangles};
use super::robot::Robot;
use super::to_view;
use crate::app::App;
use crate::level::{Paint, Pattern, Place};

const PLAYER: u32 = 0xff8a2b;
const PLAYER_ON_RAPIER: u32 = 0x4f8df5;
const OTHERS: [u32; 6] = [0xf28fb6, 0x7fcdf0, 0xb5dd62, 0xb9a0f5, 0xf5e07a, 0xf4f1ea];
/// A character is hidden when the camera is this near to its side, in metres.
const TOO_NEAR: f32 = 0.5;

#[derive(Default)]
pub(super) struct Scenery {
    /// What never moves, which is built once.
    still: Option<Vec<Mesh>>,
    /// The rest, each in its collider's frame.
    models: HashMap<ColliderHandle, Vec<Vertex>>,
    /// Each character's model, and what it was made from.
    robots: HashMap<ColliderHandle, (Robot, Vec<Vertex>)>,
    moving: Vec<Mesh>,
    /// What casts a shadow but would block the view.
    hidden: Vec<Mesh>,
    /// Glass and water, the farthest triangle first.
    clear: Vec<Mesh>,
}

impl Scenery {
    pub(super) fn update(&mut self, app: &App) {
        let (game, place, blend) = (&app.game, &app.game.place, app.blend());
        self.still.get_or_insert_with(|| still(place));
        (self.models).retain(|handle, _| place.paints.contains_key(handle));
        let (mut shown, mut hidden, mut clear) = (Vec::new(), Vec::new(), Vec::new());
        for (handle, collider, paint) in painted(place, false) {
            let model = (self.models.entry(handle))
                .or_insert_with(|| triangles(collider.shape(), Pose::IDENTITY, paint));
            if let Some((body, &offset)) = collider.parent().zip(collider.position_wrt_parent()) {
                let list = if paint.is_clear() {
                    &mut clear
                } else {
                    &mut shown
                };
                list.extend(moved(model, game.pose(body, blend) * offset));
            }
        }

        let mut add = |character: &Character, pose: DrawnPose, color: u32| {
            let robot = Robot::new(character.config(), pose.height, color);
            let entry = self.robots.entry(character.collider());
            let (made_from, model) = entry.or_insert_with(|| (robot, robot.model()));
            if *made_from != robot {
                (*made_from, *model) = (robot, robot.model());
            }
            let offset = app.camera.position - pose.feet;
            let from_axis = offset - Vector::Y * offset.y.clamp(0.0, pose.height);
            let is_too_near = from_axis.length() < character.config().radius() + TOO_NEAR;
            let list = if is_too_near { &mut hidden } else { &mut shown };
            list.extend(moved(
                model,
                Pose::from_parts(pose.feet, pose.rotation.into()),
            ));
        };
        for (character, color) in game.others().zip(OTHERS.into_iter().cycle()) {
            add(character, character.drawn_pose(blend), color);
        }
        let player = &game.player;
        let color = if player.uses_rapier() {
            PLAYER_ON_RAPIER
        } else {
            PLAYER
        };
        add(&player.hero, player.pose(blend), color);

        let eye = to_view(app.camera.position);
        clear
            .as_chunks_mut()
            .0
            .sort_by_key(|[a, b, c]: &[Vertex; 3]| {
                let centre = (a.position + b.position + c.position) / 3.0;
                Reverse(centre.distance(eye).to_bits())
            });
        [self.moving, self.hidden, self.clear] = [shown, hidden, clear].map(|list| batches(&list));
    }

    pub(super) fn draw(&self, pass: Pass) {
        if pass == Pass::Clear {
            return self.clear.iter().for_each(draw_mesh);
        }
        // Near things first, so that less is shaded twice.
        (self.moving.iter().chain(self.still.iter().flatten())).for_each(draw_mesh);
        if pass == Pass::Shadow {
            self.hidden.iter().for_each(draw_mesh);
        }
    }
}

/// The colliders that are built once, or the others. A belt's arrows need its own frame, and
/// what is see-through is sorted in each frame.
fn painted(place: &Place, still: bool) -> impl Iterator<Item = (ColliderHandle, &Collider, Paint)> {
    (place.world.colliders.iter()).filter_map(move |(handle, collider)| {
        let paint = *place.paints.get(&handle)?;
        let is_fixed = place.world.bodies[collider.parent()?].is_fixed();
        let is_still = is_fixed && paint.pattern != Pattern::Belt && !paint.is_clear();
        (is_still == still).then_some((handle, collider, paint))
    })
}

fn still(place: &Place) -> Vec<Mesh> {
    let vertices = painted(place, true)
        .flat_map(|(_, collider, paint)| triangles(collider.shape(), *collider.position(), paint));
    batches(&vertices.collect::<Vec<_>>())
}
