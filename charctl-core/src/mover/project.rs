//! The nearest free position in any direction: the solver for recovery, rising and falling.

use super::Mover;
use super::sense::{Active, Near};
use super::steps::Role;
use crate::geometry::planes::Planes;
use crate::math::{V3, capped};

/// Tries besides those spent on covering distance.
const MAX_CORRECTIONS: usize = 12;
/// Bounds the tries that a long way out may add.
const MAX_TRAVEL_TRIES: f32 = 256.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    Recover,
    Rise,
    /// The edges of ledges hold the capsule up.
    Fall,
}

impl Mover<'_, '_> {
    /// The free position nearest `target`, if there is one within `range` of it. What it last
    /// sensed is the result.
    ///
    /// Ground alone is left straight up, so that standing on a slope does not creep.
    pub(super) fn project(&mut self, target: V3, aim: Aim, range: f32) -> Option<V3> {
        let tolerance = self.size.tolerance;
        // Short hops, so that the axis cannot cross what has not been sensed yet.
        let hop = self.size.radius / if aim == Aim::Recover { 4.0 } else { 2.0 };
        let (mut active, mut ledges) = (Active::default(), Active::default());
        let (mut feet, mut look) = (target, self.size.glance);
        let mut last_free = None;
        for _ in 0..MAX_CORRECTIONS + (range / hop).min(MAX_TRAVEL_TRIES) as usize {
            self.sense(feet, look);
            let is_free = self.buffers.near.iter().all(|near| near.gap >= -tolerance);
            if is_free {
                if active.is_empty() {
                    return Some(feet);
                }
                last_free = Some(feet);
            } else {
                self.activate(&mut active, &mut ledges, aim, hop);
            }

            let Some(goal) = self
                .planes(&active, &ledges, feet)
                .nearest(target, tolerance / 2.0)
            else {
                break;
            };
            let motion = capped(goal - feet, hop);
            if is_free && motion.norm() <= tolerance {
                return Some(feet);
            }
            feet += motion;
            look = hop;
            if (feet - target).norm() > range + tolerance || self.is_spent() {
                break;
            }
        }
        last_free.inspect(|&feet| self.sense(feet, look))
    }

    /// Takes on the deepest new overlap. Shallower ones are often a seam's inner edges, which go
    /// away with it; those too deep to wait are taken on as well.
    fn activate(&mut self, active: &mut Active, ledges: &mut Active, aim: Aim, urgent: f32) {
        for threshold in [self.size.tolerance, urgent, urgent, urgent] {
            let new = self
                .buffers
                .near
                .iter()
                .filter(|n| n.gap < -threshold && !active.contains(n.piece));
            let Some(&deepest) = new.min_by(|a, b| a.gap.total_cmp(&b.gap)) else {
                return;
            };
            active.add(deepest.piece);
            if aim == Aim::Fall && deepest.role == Role::Wall && self.ledge_top(&deepest).is_some()
            {
                ledges.add(deepest.piece);
            }
        }
    }

    fn planes(&self, active: &Active, ledges: &Active, feet: V3) -> Planes {
        let chosen = || {
            self.buffers
                .near
                .iter()
                .filter(|near| active.contains(near.piece))
        };
        let is_ground = |near: &Near| {
            near.at.normal.y >= self.size.walkable
                || (ledges.contains(near.piece) && near.at.normal.y > 0.0)
        };
        let only_ground = chosen().all(is_ground);
        let mut planes = Planes::default();
        for near in chosen() {
            if !only_ground {
                planes.push(near.at.normal, near.at.normal.dot(&feet) - near.gap);
            } else if let Some(height) = self.rest_height(near, feet, feet) {
                planes.push(V3::y(), height);
            }
        }
        planes
    }
}
