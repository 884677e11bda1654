//! What walls, ceilings and steep slopes do to the velocity. Each acts by the velocity relative to
//! its own surface.

use super::aftermath::Aftermath;
use super::state::Motor;
use crate::geometry::planes::Planes;
use crate::math::{V3, across, unit};
use crate::mover::Touched;
use crate::tolerance::{CEILING, MIN_WALL_HEADING, NO_HEADING, SPEED_SLOP};

/// A flat bottom slips off a perch as fast as a fall by this many radii would make it.
const SLIP_DROP: f32 = 0.125;

impl Aftermath<'_> {
    fn iter(&self) -> impl Iterator<Item = &Touched> {
        self.touches.iter().filter(|touch| touch.blocks)
    }

    /// Each contact whose normal has more than `least` across `up`, with the direction of that part.
    pub(super) fn headings(&self, least: f32) -> impl Iterator<Item = (&Touched, V3)> {
        self.iter().filter_map(move |touch| {
            let level = across(touch.normal, self.plan.stance.up);
            Some((touch, unit(level).filter(|_| level.norm() > least)?))
        })
    }

    /// The limit that the touched surface puts on the velocity along `normal`.
    ///
    /// Loose bodies and other characters can stop a character, but never speed it up: the mover has
    /// shared any hit by mass already.
    fn bound(&self, touch: &Touched, normal: V3) -> Bound {
        let surface = self.velocity_of(touch, self.plan.start_velocity);
        let least = if touch.is_loose || touch.is_character {
            surface.dot(&normal).min(0.0)
        } else {
            surface.dot(&normal)
        };
        Bound {
            normal,
            least,
            surface,
        }
    }
}

/// The velocity along `normal` must be at least `least`. All is in the frame of the move.
#[derive(Clone, Copy)]
struct Bound {
    normal: V3,
    least: f32,
    /// The whole velocity of the surface.
    surface: V3,
}

/// The least change to `velocity` that keeps it within `bounds`.
///
/// Two surfaces that close at a shallow angle would shoot the character out from between them, far
/// faster than either moves. Only the one that it closes on fastest counts then.
fn change_within(velocity: V3, bounds: impl Iterator<Item = Bound>) -> V3 {
    let (mut planes, mut most, mut hardest) = (Planes::default(), velocity.norm(), V3::zeros());
    for bound in bounds {
        planes.push(bound.normal, bound.least);
        most = most.max((bound.surface - velocity).norm());
        let shortfall = bound.least - velocity.dot(&bound.normal);
        if shortfall > hardest.norm() {
            hardest = bound.normal * shortfall;
        }
    }
    let change = planes.nearest(velocity, SPEED_SLOP).map(|v| v - velocity);
    (change.filter(|change| change.norm() <= most + SPEED_SLOP)).unwrap_or(hardest)
}

impl Motor {
    /// Notes the wall that input presses hardest on. Input keeps its speed into that wall, so that
    /// the character slides along at its pace, and clears the top with it.
    pub(super) fn lean_on_wall(&mut self, up: V3, after: &Aftermath<'_>) {
        let steered = self.steered(up);
        self.wall = V3::zeros();
        for (_, normal) in after.headings(MIN_WALL_HEADING) {
            if normal.dot(&steered) < self.wall.dot(&steered) {
                self.wall = normal;
            }
        }
        // An edge that holds it back is a wall too. Otherwise turning back would have to brake first.
        if after.plan.at_edge {
            let held_back = across(after.plan.travelled - after.asked, up);
            let normal = unit(held_back).unwrap_or_default();
            if normal.dot(&steered) < self.wall.dot(&steered) {
                self.wall = normal;
            }
        }
    }

    /// Takes away the momentum that goes into walls, and adds what a wall that comes on gives.
    pub(super) fn stop_at_walls(&mut self, up: V3, after: &Aftermath<'_>) {
        self.stop_level_momentum(up, after, MIN_WALL_HEADING);
    }

    fn stop_level_momentum(&mut self, up: V3, after: &Aftermath<'_>, least_heading: f32) {
        let steered = self.steered(up);
        let bounds = after.headings(least_heading).map(|(touch, normal)| {
            let mut bound = after.bound(touch, normal);
            bound.least -= steered.dot(&normal).max(0.0);
            bound
        });
        self.add_momentum(up, change_within(self.neutral, bounds));
    }

    /// Makes it rise no faster than any ceiling that it touched.
    pub(super) fn stop_at_ceilings(&mut self, up: V3, after: &Aftermath<'_>) {
        let ceilings = after.iter().filter(|touch| touch.normal.dot(&up) < CEILING);
        let rises = ceilings.map(|touch| -after.bound(touch, -up).least);
        self.set_rise(up, rises.fold(self.rise(up), f32::min));
    }

    /// Turns a fall along the steep surfaces that bear it, as the mover turned the move.
    pub(super) fn slide(&mut self, up: V3, after: &Aftermath<'_>) {
        // A steep surface is a wall to a level move, so input into it holds nothing up.
        let (steered, mut walls) = (self.steered(up), Planes::default());
        for (_, normal) in after.headings(NO_HEADING) {
            walls.push(normal, 0.0);
        }
        self.velocity += walls.nearest(steered, SPEED_SLOP).unwrap_or_default() - steered;
        self.stop_level_momentum(up, after, NO_HEADING);

        let bounds = after.iter().map(|touch| after.bound(touch, touch.normal));
        self.add_momentum(up, change_within(self.velocity, bounds));
    }

    /// A flat bottom slips off a perch without sinking, so its fall must not build up meanwhile.
    pub(super) fn slip(&mut self, up: V3, after: &Aftermath<'_>) {
        let drop = SLIP_DROP * after.subject.shape().radius();
        let fastest = (2.0 * after.tick.downward_pull().max(0.0) * drop).sqrt();
        self.set_rise(up, self.rise(up).max(-fastest));
    }
}
