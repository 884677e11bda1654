//! A crowd that presses through a door, and turns back once all are through.

use charctl_rapier::prelude::*;

use super::{DT, facing};
use crate::Fallible;
use crate::level::Door;

/// They gather in ranks on either side of the door.
const RANKS: usize = 4;
const FILES: usize = 6;
/// The distance from the door to the nearest rank, and between neighbours, in metres.
const FIRST_RANK: f32 = 3.0;
const SPACING: f32 = 0.9;
/// How far past the middle of the doorway one is through it, in metres.
const THROUGH: f32 = 0.6;
/// In m/s.
const PACE: f32 = 2.5;

pub(super) struct Throng {
    door: Pose,
    characters: Vec<Character>,
    crowd: Crowd,
    /// The way that they are going along the door's X: 1 or -1.
    way: f32,
}

impl Throng {
    pub(super) fn new(world: &mut PhysicsWorld, Door(door): Door) -> Fallible<Self> {
        let mut characters = Vec::new();
        for index in 0..RANKS * FILES {
            let config = Config::builder()
                .height(1.3 + 0.1 * (index % 7) as f32)
                .walk_speed(PACE)
                .pushes_characters(true);
            let feet = door * place(index, -1.0);
            characters.push(Character::spawn(world, config.build()?, feet)?);
        }
        Ok(Self {
            door,
            characters,
            crowd: Crowd::new(),
            way: 1.0,
        })
    }

    pub(super) fn tick(&mut self, world: &mut PhysicsWorld) -> Fallible {
        let (mut inputs, mut all_are_through) = (Vec::new(), true);
        for (index, character) in self.characters.iter_mut().enumerate() {
            let at = self.door.inverse_transform_point(character.feet());
            let is_through = at.x * self.way > THROUGH;
            let path = match is_through {
                true => (place(index, self.way) - at).clamp_length_max(1.0),
                false => (Vector::X * (THROUGH * self.way) - at).normalize_or_zero(),
            };
            let direction = (self.door.rotation * path).with_y(0.0);
            facing::turn(world, character, direction, facing::TURN_RATE)?;
            inputs.push(Input::new(direction));
            all_are_through &= is_through;
        }
        if all_are_through {
            self.way = -self.way;
        }
        Ok(self.crowd.drive(world, &mut self.characters, &inputs, DT)?)
    }

    pub(super) fn characters(&self) -> &[Character] {
        &self.characters
    }
}

/// Where one of them waits on this `side` of the door, in the door's frame.
fn place(index: usize, side: f32) -> Vector {
    let (rank, file) = ((index / FILES) as f32, (index % FILES) as f32);
    let across = file - (FILES - 1) as f32 / 2.0;
    Vector::new(side * (FIRST_RANK + rank * SPACING), 0.02, across * SPACING)
}
