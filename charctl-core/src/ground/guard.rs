//! `max_drop`: a walk that slides along the edge of a greater drop, and does not go over it.

use super::footing::Walker;
use super::probe::ground_under;
use crate::geometry::capsule::Proximity;
use crate::math::{V3, level, unit};
use crate::shape::Volume;
use crate::surroundings::Surroundings;
use crate::tolerance::MIN_SUPPORT_Y;
use crate::tuning::GUARD_RANGE;

/// The radius of the ball that looks for ground under the axis, in the character's radii.
const BALL: f32 = 0.25;
/// A gap with ground this many radii ahead is too narrow to fall into.
const STRIDE: f32 = 1.5;
/// The shares of a walk's part toward the edge that are tried. The last follows a curved edge.
const OUTWARD_SHARES: [f32; 4] = [0.5, 0.125, 0.0, -0.25];

/// Takes as much of `motion` as keeps off a drop of over `max_drop`, by `walk`. Returns what that
/// gave, and whether the edge held it back.
///
/// It is the end of each walk that is judged, because a wall may turn a walk toward the edge.
pub(crate) fn guarded<R>(
    around: &Surroundings<'_, '_>,
    walker: &mut Walker,
    (motion, max_drop): (V3, f32),
    mut walk: impl FnMut(&mut Walker, V3) -> R,
) -> (R, bool) {
    let guard = Guard {
        around,
        start: *walker,
        max_drop,
    };
    let walked = walk(walker, motion);
    if guard.allows(walker.feet) {
        return (walked, false);
    }
    drop(walked);
    if let Some(outward) = guard.overhang(walker.feet).and_then(unit) {
        let toward_edge = outward * motion.dot(&outward);
        for share in OUTWARD_SHARES {
            *walker = guard.start;
            let walked = walk(walker, motion - toward_edge * (1.0 - share));
            if guard.allows(walker.feet) {
                return (walked, true);
            }
        }
    }
    *walker = guard.start;
    (walk(walker, V3::zeros()), true)
}

struct Guard<'a, 'm, 'w> {
    around: &'a Surroundings<'m, 'w>,
    start: Walker,
    max_drop: f32,
}

impl Guard<'_, '_, '_> {
    /// Whether the feet may go from the start to `feet`.
    fn allows(&self, feet: V3) -> bool {
        let from = self.start.feet;
        if self.has_ground(feet) || self.has_ground_ahead(feet) {
            return true;
        }
        // One that landed beyond the limit may go along the edge or back, and one in the air is lost.
        let distance = |feet| self.overhang(feet).map_or(f32::INFINITY, |way| way.norm());
        !self.has_ground(from) && (self.start.footing.is_none() || distance(feet) <= distance(from))
    }

    fn has_ground(&self, feet: V3) -> bool {
        let (from, limits) = (self.start.feet, &self.around.limits);
        let sole = from.y - limits.skin;
        let lowest =
            sole - self.max_drop - GUARD_RANGE * (self.start.shape.outer_reach() - limits.skin);
        let Some(ground) = self.under(feet, lowest) else {
            return false;
        };
        let most = self.max_drop + self.around.tolerance.touch;
        if sole - ground.point.y <= most {
            return true;
        }
        // Going down a slope is no drop.
        let before = self.start.footing.zip(self.under(from, lowest));
        before.is_some_and(|(footing, before)| {
            let beyond = if ground.on_face { ground.normal.y } else { 1.0 };
            let steepest = footing.normal.y.min(beyond).max(MIN_SUPPORT_Y);
            let gradient = (1.0 - steepest * steepest).max(0.0).sqrt() / steepest;
            let way = level(ground.point - before.point).norm();
            before.point.y - ground.point.y - way * gradient.min(limits.gradient) <= most
        })
    }

    fn has_ground_ahead(&self, feet: V3) -> bool {
        let (from, limits) = (self.start.feet, &self.around.limits);
        let lowest = from.y - limits.skin - self.max_drop.min(limits.max_step);
        let stride = STRIDE * self.start.shape.radius();
        let ahead = unit(level(feet - from)).map(|way| feet + way * stride);
        // The floor behind a wall does not count.
        ahead.is_some_and(|ahead| {
            self.under(ahead, lowest - self.around.tolerance.touch)
                .is_some()
                && self.around.sweep(&self.ball(feet), ahead - feet).is_none()
        })
    }

    fn under(&self, feet: V3, lowest: f32) -> Option<Proximity> {
        let centre = feet + V3::y() * self.start.shape.radius();
        ground_under(
            self.around,
            centre,
            self.ball(feet).radius(),
            [lowest, feet.y],
        )
    }

    /// The ball before it is dropped. It is no wider than the perch, so that nobody is led to slip.
    fn ball(&self, feet: V3) -> Volume {
        let (around, radius) = (self.around, self.start.shape.radius());
        let perch = around.limits.perch.unwrap_or(f32::INFINITY);
        let size = (BALL * radius).min(perch).max(around.tolerance.touch);
        Volume::ball(feet + V3::y() * radius, size)
    }

    /// From the nearest solid to `feet`, across `up`.
    fn overhang(&self, feet: V3) -> Option<V3> {
        let range = self.start.shape.outer_reach() + self.around.limits.substep;
        let nearest = self.around.nearest(&Volume::ball(feet, range))?;
        // Straight over a floor it is rounding, and must not pass for a direction.
        let way = level(nearest.normal) * nearest.distance;
        Some(if way.norm() > self.around.tolerance.slop {
            way
        } else {
            V3::zeros()
        })
    }
}
