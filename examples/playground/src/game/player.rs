//! The player's character, moved by charctl or by Rapier's own controller.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use charctl_rapier::prelude::*;
use charctl_rapier::{DebugKind, GroundState};

use super::rival::Rival;
use super::{DT, Figure};
use crate::Fallible;
use crate::level::Spot;
use crate::options::PlayerConfig;

/// How many of the latest moves the cost is taken over.
const TIMED_MOVES: usize = 60;

/// What the overlay and the camera need of a move, from either controller.
pub(crate) struct Report {
    pub state: GroundState,
    /// Of the ground, in radians.
    pub slope: Option<f32>,
    pub translation: Vector,
    pub contacts: usize,
    pub lines: Vec<([Vector; 2], DebugKind)>,
    pub stepped: f32,
    pub turned: f32,
}

impl Default for Report {
    fn default() -> Self {
        Self {
            state: GroundState::Airborne,
            slope: None,
            translation: Vector::ZERO,
            contacts: 0,
            lines: Vec::new(),
            stepped: 0.0,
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
            stepped: outcome.stepped,
            turned: outcome.turned,
        }
    }
}

pub(crate) struct Player {
    pub hero: Character,
    pub figure: Figure,
    pub report: Report,
    /// The level length of all its moves, in metres.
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
        Ok(Self {
            hero: Character::spawn(world, options, spot.feet)?,
            figure: Figure::new(spot.feet, spot.yaw),
            report: Report::default(),
            walked: 0.0,
            rival: None,
            costs: VecDeque::new(),
        })
    }

    pub(super) fn tick(&mut self, world: &mut PhysicsWorld, input: Input) -> Fallible {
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
        self.walked += self.report.translation.with_y(0.0).length();
        let toward = match self.hero.held() {
            Some(_) => self.hero.look(),
            None => input.direction,
        };
        (self.figure).tick(self.hero.feet(), self.report.turned, toward);
        Ok(())
    }

    pub(super) fn teleport(&mut self, world: &mut PhysicsWorld, spot: Spot) -> Fallible {
        self.hero.teleport(world, spot.feet)?;
        self.figure = Figure::new(spot.feet, spot.yaw);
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
