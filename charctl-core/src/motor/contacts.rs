//! What walls, ceilings and steep slopes do to the velocity. Each acts by the velocity relative to
//! its own surface.

use super::state::Motor;
use crate::backend::{BodyKind, Source};
use crate::geometry::planes::Planes;
use crate::math::{V3, across, unit};
use crate::mover::{Plan, Touched};
use crate::tolerance::{CEILING, MIN_WALL_HEADING, NO_HEADING, SPEED_SLOP};

/// The surfaces that blocked a move.
pub(super) struct Blockers<'a> {
    pub world: &'a dyn Source,
    pub plan: &'a Plan,
    pub touches: &'a [Touched],
}

impl Blockers<'_> {
    fn iter(&self) -> impl Iterator<Item = &Touched> {
        self.touches.iter().filter(|touch| touch.blocks)
    }

    /// Each contact whose normal has more than `least` across `up`, with the direction of that part.
    fn headings(&self, least: f32) -> impl Iterator<Item = (&Touched, V3)> {
        self.iter().filter_map(move |touch| {
            let level = across(touch.normal, self.plan.stance.up);
            Some((touch, unit(level).filter(|_| level.norm() > least)?))
        })
    }

    /// How fast the touched surface moves along `direction`, in the frame of the move.
    ///
    /// Loose bodies and other characters can stop a character, but never speed it up: the mover has
    /// shared any hit by mass already.
    fn speed(&self, touch: &Touched, direction: V3) -> f32 {
        let body = touch.body().and_then(|id| self.world.body(id));
        let velocity = body.map_or(V3::zeros(), |body| body.velocity_at(touch.point));
        let speed = (velocity - self.plan.start_velocity).dot(&direction);
        match body.map(|body| body.kind) {
            _ if !speed.is_finite() => 0.0,
            Some(BodyKind::Dynamic | BodyKind::Character) => speed.min(0.0),
            _ => speed,
        }
    }
}

impl Motor {
    /// Notes the wall that input presses hardest on. Input keeps its speed into that wall, so that
    /// the character slides along at its pace, and clears the top with it.
    pub(super) fn lean_on_wall(&mut self, up: V3, blockers: &Blockers<'_>) {
        let steered = self.steered(up);
        self.wall = V3::zeros();
        for (_, normal) in blockers.headings(MIN_WALL_HEADING) {
            if normal.dot(&steered) < self.wall.dot(&steered) {
                self.wall = normal;
            }
        }
    }

    /// Takes away the momentum that goes into walls, and adds what a wall that comes on gives.
    pub(super) fn stop_at_walls(&mut self, up: V3, blockers: &Blockers<'_>) {
        self.stop_level_momentum(up, blockers, MIN_WALL_HEADING);
    }

    fn stop_level_momentum(&mut self, up: V3, blockers: &Blockers<'_>, least_heading: f32) {
        let (steered, mut planes) = (self.steered(up), Planes::default());
        for (touch, normal) in blockers.headings(least_heading) {
            planes.push(
                normal,
                blockers.speed(touch, normal) - steered.dot(&normal).max(0.0),
            );
        }
        if let Some(allowed) = planes.nearest(self.neutral, SPEED_SLOP) {
            self.add_momentum(up, allowed - self.neutral);
        }
    }

    /// Makes it rise no faster than any ceiling that it touched.
    pub(super) fn stop_at_ceilings(&mut self, up: V3, blockers: &Blockers<'_>) {
        let ceilings = blockers
            .iter()
            .filter(|touch| touch.normal.dot(&up) < CEILING);
        let rises = ceilings.map(|touch| -blockers.speed(touch, -up));
        self.set_rise(up, rises.fold(self.rise(up), f32::min));
    }

    /// Turns a fall along the steep surfaces that bear it, as the mover turned the move.
    pub(super) fn slide(&mut self, up: V3, blockers: &Blockers<'_>) {
        // A steep surface is a wall to a level move, so input into it holds nothing up.
        let (steered, mut walls) = (self.steered(up), Planes::default());
        for (_, normal) in blockers.headings(NO_HEADING) {
            walls.push(normal, 0.0);
        }
        self.velocity += walls.nearest(steered, SPEED_SLOP).unwrap_or_default() - steered;
        self.stop_level_momentum(up, blockers, NO_HEADING);

        let mut surfaces = Planes::default();
        for touch in blockers.iter() {
            surfaces.push(touch.normal, blockers.speed(touch, touch.normal));
        }
        if let Some(sliding) = surfaces.nearest(self.velocity, SPEED_SLOP) {
            self.add_momentum(up, sliding - self.velocity);
        }
    }
}
