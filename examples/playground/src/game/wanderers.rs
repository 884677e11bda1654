//! Other characters, which stroll from one random point to the next as a crowd.

use charctl_cli::random::Random;
use charctl_rapier::prelude::*;

use super::{DT, facing};
use crate::Fallible;
use crate::level::Place;

/// The radius and the height of each, in metres.
const SIZES: [(f32, f32); 6] = [
    (0.3, 1.7),
    (0.38, 1.3),
    (0.26, 1.0),
    (0.3, 1.9),
    (0.34, 1.5),
    (0.28, 1.2),
];
/// One that is this near its goal, in metres, rests there.
const ARRIVED: f32 = 0.4;
/// The chance in a tick that one picks a new goal, once it has arrived or is held up.
const RESTLESSNESS: f64 = 0.02;
/// In m/s.
const PACE: f32 = 1.4;

pub(super) struct Wanderers {
    characters: Vec<Character>,
    goals: Vec<Vector>,
    meadow: [Vector; 2],
    crowd: Crowd,
    random: Random,
}

impl Wanderers {
    pub(super) fn new(place: &mut Place) -> Fallible<Self> {
        let mut all = Self {
            characters: Vec::new(),
            goals: Vec::new(),
            meadow: place.meadow.unwrap_or_default(),
            crowd: Crowd::new(),
            random: Random::new(1),
        };
        for (radius, height) in SIZES.into_iter().filter(|_| place.meadow.is_some()) {
            let config = Config::builder()
                .radius(radius)
                .height(height)
                .walk_speed(PACE)
                .pushes_characters(true);
            let [feet, goal] = [(); 2].map(|()| somewhere(&mut all.random, all.meadow));
            (all.characters).push(Character::spawn(&mut place.world, config.build()?, feet)?);
            all.goals.push(goal);
        }
        Ok(all)
    }

    pub(super) fn tick(&mut self, world: &mut PhysicsWorld) -> Fallible {
        let mut inputs = Vec::new();
        for (character, goal) in self.characters.iter().zip(&self.goals) {
            let way = (*goal - character.feet()).with_y(0.0);
            inputs.push(match way.length() {
                ..ARRIVED => Input::default(),
                distance => Input::new(way / distance),
            });
        }
        self.crowd.drive(world, &mut self.characters, &inputs, DT)?;
        for (index, outcome) in self.crowd.outcomes().enumerate() {
            if outcome.translation.length() < PACE * DT / 2.0 && self.random.chance(RESTLESSNESS) {
                self.goals[index] = somewhere(&mut self.random, self.meadow);
            }
            let (character, toward) = (&mut self.characters[index], inputs[index].direction);
            facing::turn(world, character, toward, facing::TURN_RATE)?;
        }
        Ok(())
    }

    pub(super) fn characters(&self) -> &[Character] {
        &self.characters
    }
}

fn somewhere(random: &mut Random, [low, high]: [Vector; 2]) -> Vector {
    low + (high - low) * Vector::from([(); 3].map(|()| random.range(0.0, 1.0) as f32))
}
