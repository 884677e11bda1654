//! The input that every timed character gets.

use charctl_rapier::prelude::Vector;

use crate::random::Random;

/// The length of a tick, in seconds.
pub const DT: f32 = 1.0 / 60.0;
/// The walking speed, in m/s.
pub const SPEED: f32 = 4.0;
const GRAVITY: f32 = 9.81;

/// Walks under gravity, turning every second or so, and turns back at the edge of its area.
pub struct Wander {
    random: Random,
    speed: f32,
    /// How far from the origin it may go along X and Z.
    reach: f32,
    heading: Vector,
    ticks_to_turn: usize,
    rise: f32,
}

impl Wander {
    /// One that walks at `speed` m/s, within `reach` metres of the origin.
    pub fn new(seed: u64, speed: f32, reach: f32) -> Self {
        Self {
            random: Random::new(seed),
            speed,
            reach,
            heading: Vector::ZERO,
            ticks_to_turn: 0,
            rise: 0.0,
        }
    }

    /// The translation to ask for on this tick.
    pub fn next(&mut self, feet: Vector, grounded: bool) -> Vector {
        if self.ticks_to_turn == 0 {
            self.heading = self.random.heading().as_vec3();
            self.ticks_to_turn = 30 + self.random.below(60);
        }
        self.ticks_to_turn -= 1;
        for axis in [0, 2] {
            if feet[axis].abs() > self.reach {
                self.heading[axis] = self.heading[axis].copysign(-feet[axis]);
            }
        }
        self.rise = if grounded { 0.0 } else { self.rise } - GRAVITY * DT;
        (self.heading * self.speed + Vector::Y * self.rise) * DT
    }

    /// Whether it has fallen for so long, about 3 m, that it has walked off the level.
    pub fn is_lost(&self) -> bool {
        self.rise < -8.0
    }
}
