//! Leaving an overlap before the move.

use super::gather::Obstacles;
use super::project::Aim;
use super::{Mover, Stop};
use crate::backend::{BodyKind, Owner};
use crate::geometry::capsule::Axis;
use crate::math::V3;

/// The shares of the skin to try for, in a gap too tight for all of it.
const SKINS: [f32; 4] = [1.0, 0.5, 0.25, 0.0];
/// A way out may be this many times the overlap. Beyond that the character is being crushed, and
/// would shoot out like a pip.
const LEVERAGE: f32 = 12.0;
/// How far a way out is looked for, in heights, and in how many stages.
const ESCAPE_RANGE: f32 = 2.0;
const ESCAPE_STAGES: u8 = 12;

impl Mover<'_, '_> {
    /// Moves to the nearest free place. Where there is none, fixed geometry wins over kinematic
    /// bodies, and those over loose ones.
    #[inline]
    pub(super) fn recover(&mut self) -> Result<(), Stop> {
        self.sense(self.feet, self.size.glance);
        if self.overlap() <= self.size.tolerance {
            return Ok(());
        }
        // A body that has only crept into the skin does not get to nudge the character.
        let (radius, walkable) = (self.size.radius, self.size.walkable);
        let jolt = self.jolt();
        self.allow_overlaps(|owner, near| {
            let doubt = if owner.kind == BodyKind::Character {
                jolt
            } else {
                0.0
            };
            matches!(owner.kind, BodyKind::Dynamic | BodyKind::Character)
                && near.at.distance + doubt >= radius
                && near.at.normal.y < walkable
        });
        if self.leave_overlaps()? {
            return Ok(());
        }
        self.plan.crushed = true;
        self.plan.stance.shoved = V3::zeros();
        self.forget_overlaps();
        self.choose_obstacles(Obstacles::Firm(None));
        if !self.leave_overlaps()? {
            self.choose_obstacles(Obstacles::Fixed);
            if !self.leave_overlaps()? && self.escape()? {
                self.footing = None;
                self.plan.crushed = false;
                self.leave_overlaps()?;
            }
        }
        self.choose_obstacles(Obstacles::All);
        self.allow_overlaps(|_, _| true);
        Ok(())
    }

    /// The deepest overlap with the skin, among what was last sensed.
    #[inline]
    fn overlap(&self) -> f32 {
        self.buffers.near.iter().fold(0.0, |deepest, near| {
            if -near.gap > deepest {
                -near.gap
            } else {
                deepest
            }
        })
    }

    fn leave_overlaps(&mut self) -> Result<bool, Stop> {
        self.sense(self.feet, self.size.glance);
        let overlap = self.overlap();
        if overlap <= self.size.tolerance {
            return Ok(true);
        }
        let range = (LEVERAGE * overlap).min(ESCAPE_RANGE * self.height);
        // The surroundings already reach a stride past the capsule.
        if range > self.size.stride {
            self.cover_around(range)?;
        }
        for share in SKINS {
            self.set_skin(share);
            if let Some(free) = self.project(self.feet, Aim::Recover, range) {
                self.feet = free;
                return Ok(true);
            }
        }
        self.set_skin(1.0);
        Ok(false)
    }

    fn set_skin(&mut self, share: f32) {
        let reach = self.size.radius + (self.size.skin * share).max(2.0 * self.size.tolerance);
        if reach != self.reach {
            self.reach = reach;
            self.sensed = None;
        }
    }

    /// For a character put where the nearest side of each fixed piece is no way out, as in a floor
    /// of tiles or far inside a block: jumps to a free place, up if it can.
    #[cold]
    fn escape(&mut self) -> Result<bool, Stop> {
        let range = ESCAPE_RANGE * self.height;
        self.cover_around(range)?;
        let centre = Axis::point(self.feet + V3::y() * (self.height / 2.0));
        let is_solid = |_, owner: &Owner| owner.solid;
        let buried = self.nearest(&centre, self.size.probe, is_solid);

        for stage in 1..=ESCAPE_STAGES {
            for direction in escape_directions() {
                let motion = direction * (range * f32::from(stage) / f32::from(ESCAPE_STAGES));
                let is_free = !self.is_spent()
                    && self.nearest(&self.axis(self.feet + motion), self.size.radius, is_solid).is_none()
                    // A centre that is in the open must stay on its side of every wall.
                    && (buried.is_some() || self.sweep(centre, self.size.probe, motion, is_solid).is_none());
                if is_free {
                    self.feet += motion;
                    self.cover(V3::zeros(), V3::zeros())?;
                    return Ok(true);
                }
            }
        }
        let Some(way_out) = buried.filter(|way_out| -way_out.distance > range / 2.0) else {
            return Ok(false);
        };
        // The centre ends on the surface, where the rest is an ordinary overlap.
        self.feet += way_out.normal * (self.size.radius - way_out.distance);
        self.cover(V3::zeros(), V3::zeros())?;
        Ok(true)
    }
}

/// The 26 directions to a cube's faces, edges and corners, the highest first.
fn escape_directions() -> impl Iterator<Item = V3> {
    let steps = [0.0, 1.0, -1.0];
    [1.0, 0.0, -1.0]
        .into_iter()
        .flat_map(move |y| {
            steps
                .into_iter()
                .flat_map(move |x| steps.map(|z| V3::new(x, y, z)))
        })
        .filter_map(|direction| direction.try_normalize(0.0))
}
