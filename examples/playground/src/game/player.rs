//! The player's character, moved by charctl or by Rapier's own controller.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use charctl_rapier::prelude::*;
use charctl_rapier::{DebugKind, DrawnPose, GroundState, Mode};

use super::rival::Rival;
use super::{DT, facing};
use crate::Fallible;
use crate::level::Spot;
use crate::options::PlayerConfig;

/// How many of the latest moves the cost is taken over.
const TIMED_MOVES: usize = 60;
/// How fast the long box turns, in rad/s.
const RIDING_TURN_RATE: f32 = 3.5;

/// What the overlay and the camera need of a move, from either controller.
pub(crate) struct Report {
    pub state: GroundState,
    /// Of the ground, in radians.
    pub slope: Option<f32>,
    pub translation: Vector,
    /// The velocity of the ground, or of the ground that was left, in m/s.
    pub carried_at: Vector,
    pub contacts: usize,
    pub lines: Vec<([Vector; 2], DebugKind)>,
    pub turned: f32,
}

impl Report {
    /// The level speed relative to the ground, in m/s.
    pub(crate) fn pace(&self) -> f32 {
        (self.translation / DT - self.carried_at)
            .with_y(0.0)
            .length()
    }
}

impl Default for Report {
    fn default() -> Self {
        Self {
            state: GroundState::Airborne,
            slope: None,
            translation: Vector::ZERO,
            contacts: 0,
            lines: Vec::new(),
            carried_at: Vector::ZERO,
            turned: 0.0,
        }
    }
}

impl From<&Outcome> for Report {
    fn from(outcome: &Outcome) -> Self {
        Self {
            state: outcome.ground_state(),
            slope: (outcome.ground).map(|ground| ground.normal.angle_between(Vector::Y)),
            translation: outcome.translation,
            contacts: outcome.contacts().len(),
            lines: (outcome.debug_lines().map(|line| (line.ends, line.kind))).collect(),
            carried_at: outcome.velocity - outcome.relative_velocity,
            turned: outcome.turned,
        }
    }
}

pub(crate) struct Player {
    pub hero: Character,
    /// Whether it is the long box.
    pub is_riding: bool,
    pub report: Report,
    /// The level length of all its moves relative to the ground, in metres.
    pub walked: f32,
    rival: Option<Rival>,
    costs: VecDeque<Duration>,
}

impl Player {
    pub(super) fn new(
        world: &mut PhysicsWorld,
        options: &PlayerConfig,
        spot: Spot,
    ) -> Fallible<Self> {
        let mut hero = Character::spawn(world, options, spot.feet)?;
        hero.set_facing(world, spot.ahead())?;
        Ok(Self {
            hero,
            is_riding: false,
            report: Report::default(),
            walked: 0.0,
            rival: None,
            costs: VecDeque::new(),
        })
    }

    pub(super) fn tick(&mut self, world: &mut PhysicsWorld, mut input: Input) -> Fallible {
        let toward = match self.hero.held() {
            Some(_) => self.hero.look(),
            None => input.direction,
        };
        let rate = if self.is_riding {
            RIDING_TURN_RATE
        } else {
            facing::TURN_RATE
        };
        facing::turn(world, &mut self.hero, toward, rate)?;
        if input.crouch && self.hero.mode() == Mode::Swimming {
            input.direction = (input.direction - Vector::Y).normalize();
            input.crouch = false;
        }

        let cost;
        (self.report, cost) = match &mut self.rival {
            Some(rival) => rival.drive(world, &mut self.hero, input)?,
            None => {
                let start = Instant::now();
                let outcome = self.hero.drive(world, input, DT)?;
                let cost = start.elapsed();
                (Report::from(&outcome), cost)
            }
        };
        self.costs.truncate(TIMED_MOVES - 1);
        self.costs.push_front(cost);
        self.walked += self.report.pace() * DT;
        Ok(())
    }

    /// Where to draw it, `blend` of the way through the last tick.
    pub(crate) fn pose(&self, blend: f32) -> DrawnPose {
        let mut pose = self.hero.drawn_pose(blend);
        if self.uses_rapier() {
            // That controller's moves are teleports to charctl, which draws them at once.
            let back = self.report.translation * (blend - 1.0);
            (pose.feet, pose.eye) = (pose.feet + back, pose.eye + back);
        }
        pose
    }

    pub(super) fn teleport(&mut self, world: &mut PhysicsWorld, spot: Spot) -> Fallible {
        self.hero.teleport(world, spot.feet)?;
        self.hero.set_facing(world, spot.ahead())?;
        self.report = Report::default();
        if let Some(rival) = &mut self.rival {
            *rival = Rival::new(&self.hero);
        }
        Ok(())
    }

    /// Hands the character, at the speed that it has, to the other controller.
    pub(crate) fn swap_controller(&mut self, world: &mut PhysicsWorld) -> Fallible {
        self.costs.clear();
        match self.rival.take() {
            Some(rival) => self.hero.knock_back(rival.velocity)?,
            None => {
                self.rival = Some(Rival::new(&self.hero));
                self.hero.teleport(world, self.hero.feet())?;
            }
        }
        Ok(())
    }

    pub(crate) fn uses_rapier(&self) -> bool {
        self.rival.is_some()
    }

    /// The median time of the latest moves.
    pub(crate) fn cost(&self) -> Duration {
        let mut costs = Vec::from(self.costs.clone());
        costs.sort_unstable();
        costs.get(costs.len() / 2).copied().unwrap_or_default()
    }
}
