//! Puts a room's props and knives where they meet its characters at once: overhead, underfoot, or
//! in flight toward one. Left to chance, such meetings are rare.

use glam::{DQuat, DVec3};

use crate::random::Random;
use crate::scene::{Body, Kind, Quaternion, Scene, Shape};

/// The ceiling of the lowest room, in metres. Nothing is piled higher.
const CEILING: f64 = 2.8;
/// Between a thing and what it is put on, in metres.
const GAP: f64 = 0.02;
/// How far from a character's axis a knife starts, in metres. That is still inside every room.
const KNIFE_RANGE: f64 = 0.7;

/// A character, and what has been piled with it so far. Heights are in metres above the floor.
struct Pile {
    /// Its place among the scene's bodies, or `None` for the scene's own character.
    index: Option<usize>,
    place: DVec3,
    feet: f64,
    height: f64,
    is_loaded: bool,
}

/// Rearranges a room that is at rest, with Y up and its floor through the origin.
pub(super) fn pile_up(scene: &mut Scene, random: &mut Random) {
    let mut piles = piles(scene);
    for body in scene.bodies.iter_mut().filter(|b| b.kind == Kind::Dynamic) {
        let index = random.below(piles.len());
        if body.tip.is_some() {
            piles[index].aim(body, random);
        } else {
            piles[index].add(body, random);
        }
    }
    for pile in piles {
        let feet = pile.place + DVec3::Y * pile.feet;
        match pile.index {
            None => scene.character.feet = feet.into(),
            Some(i) => scene.bodies[i].position = (feet + DVec3::Y * pile.height / 2.0).into(),
        }
    }
}

fn piles(scene: &Scene) -> Vec<Pile> {
    let pile = |index, place: [f64; 3], height| Pile {
        index,
        place: DVec3::from(place).with_y(0.0),
        feet: GAP,
        height,
        is_loaded: false,
    };
    let others = scene.bodies.iter().enumerate().filter_map(|(i, body)| {
        let (Kind::Character, Shape::Capsule(size)) = (body.kind, &body.shape) else {
            return None;
        };
        Some(pile(
            Some(i),
            body.position,
            2.0 * (size.half_height + size.radius),
        ))
    });
    let own = pile(None, scene.character.feet, scene.character.height);
    others.chain([own]).collect()
}

impl Pile {
    /// Puts a prop under the character or on it, if there is room.
    fn add(&mut self, prop: &mut Body, random: &mut Random) {
        let half = match prop.shape {
            Shape::Ball(radius) => radius,
            Shape::Cuboid([_, half, _]) => half,
            _ => return,
        };
        let size = 2.0 * half + GAP;
        if self.is_loaded || self.feet + self.height + size > CEILING {
            return;
        }
        self.is_loaded = random.chance(0.4);
        let bottom = self.feet
            + if self.is_loaded {
                self.height + GAP
            } else {
                0.0
            };
        if !self.is_loaded {
            self.feet += size;
        }
        let aside = random.heading() * random.range(0.0, 0.25);
        prop.position = (self.place + aside + DVec3::Y * (bottom + half)).into();
        prop.velocity = DVec3::ZERO.into();
    }

    /// Throws a knife at the character.
    fn aim(&self, knife: &mut Body, random: &mut Random) {
        // From the middle of the room, so that it does not start in a wall.
        let heading = (self.place + random.heading() * 0.3).normalize_or(DVec3::X);
        let chest = self.place + DVec3::Y * (self.feet + self.height * random.range(0.4, 0.8));
        knife.position = (chest - heading * KNIFE_RANGE).into();
        knife.rotation = Quaternion(DQuat::from_rotation_arc(DVec3::X, heading).to_array());
        knife.velocity = (heading * random.range(5.0, 30.0)).into();
    }
}
