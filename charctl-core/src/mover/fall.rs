//! The part of a stride along `up`, and finding the ground at its end.

use super::Mover;
use super::project::Aim;
use super::sense::Near;
use super::stance::{Footing, FootingKind};
use crate::math::{V3, unit};

/// A contact whose normal has less Y than this is beside the capsule, and bears no weight.
pub(super) const BEARING: f32 = 0.04;
/// The shares of a rise or fall to try, if all of it has no answer.
const SHARES: [f32; 3] = [1.0, 0.9, 0.25];
/// How hard a wedge is pressed to see if it holds, in units of the touching distance.
const PRESS: f32 = 4.0;

impl Mover<'_, '_> {
    /// Moves by `height`, sliding along what is in the way.
    pub(super) fn slide_vertically(&mut self, height: f32, aim: Aim) {
        let tolerance = self.size.tolerance;
        // Sliding past a bulge must neither turn it back nor add to it.
        let allowed = -2.0 * tolerance..=height.abs() + 2.0 * tolerance;
        for share in SHARES {
            let range = (height * share).abs() + 2.0 * tolerance;
            let target = self.feet + V3::y() * (height * share);
            if let Some(free) = self.project(target, aim, range)
                && allowed.contains(&((free.y - self.feet.y) * height.signum()))
            {
                self.feet = free;
                return;
            }
        }
        self.sense(self.feet, self.size.glance);
    }

    /// Falls by `drop`, and takes footing on what stops it.
    pub(super) fn fall(&mut self, drop: f32) {
        self.slide_vertically(-drop, Aim::Fall);
        self.footing = self.ground_below().or_else(|| self.wedge_below());
        self.plan.sliding =
            self.footing.is_none() && self.buffers.near.iter().any(|near| self.bears(near));
    }

    /// Walkable ground or a ledge among what was last sensed.
    pub(super) fn ground_below(&mut self) -> Option<Footing> {
        let touching = |near: &&Near| near.gap <= self.size.touch;
        let walkable = self.buffers.near.iter().filter(touching);
        let walkable = walkable.filter(|near| near.at.normal.y >= self.size.walkable);
        // A face wins a tie with the edge beside it.
        let rank = |near: &Near| {
            near.gap
                - if near.at.on_face {
                    self.size.tolerance
                } else {
                    0.0
                }
        };
        if let Some(&near) = walkable.min_by(|a, b| rank(a).total_cmp(&rank(b))) {
            let kind = if near.at.on_face {
                FootingKind::Face
            } else {
                FootingKind::Bend
            };
            let is_sharp = self.scene.pieces.is_sharp(near.piece);
            let top = is_sharp.then(|| self.ledge_top(&near)).flatten();
            return Some(self.footing_on(&near, self.feet, kind, top.unwrap_or(near.at.normal)));
        }
        (0..self.buffers.near.len()).find_map(|index| {
            let near = self.buffers.near[index];
            let top = self.bears(&near).then(|| self.ledge_top(&near))??;
            Some(self.footing_on(&near, self.feet, FootingKind::Step, top))
        })
    }

    /// Steep surfaces that between them push back as walkable ground would.
    fn wedge_below(&mut self) -> Option<Footing> {
        let slopes = self.buffers.near.iter().filter(|near| self.bears(near));
        let slope = *slopes.min_by(|a, b| a.at.point.y.total_cmp(&b.at.point.y))?;
        // Press on by enough that the answer stands clear of the tolerance, however slow the fall.
        let press = self.size.touch * PRESS;
        let pressed = self.feet - V3::y() * press;
        let free = self.project(pressed, Aim::Fall, 2.0 * press);
        let normal = free.and_then(|free| {
            let normal = unit(free - pressed)?;
            let sank = normal.dot(&(self.feet - free));
            (normal.y >= self.size.walkable && sank <= self.size.touch / 2.0).then_some(normal)
        });
        self.sense(self.feet, self.size.glance);
        Some(self.footing_on(&slope, self.feet, FootingKind::Wedge, normal?))
    }

    /// Whether it is under the capsule, within touching distance straight down.
    fn bears(&self, near: &Near) -> bool {
        near.at.normal.y > BEARING && near.gap <= self.size.touch * near.at.normal.y / 2.0
    }
}
