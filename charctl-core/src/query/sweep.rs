//! Sweeps of any length.

use super::asker::{Asker, is_barrier};
use crate::Error;
use crate::backend::{Owner, Surface, Types};
use crate::look::{RAY_STAGE, RayHit};
use crate::math::{V3, V3d, narrow, unit, widen};
use crate::shape::Volume;
use crate::surroundings::{Hit, Surroundings};

type Found<T> = Result<Option<RayHit<T>>, Error>;

impl Asker<'_> {
    /// The first thing that the character meets, going from `feet` by `motion` in a straight line.
    pub(crate) fn sweep<T: Types>(&mut self, feet: V3d, motion: V3) -> Found<T> {
        // A little less than the skin, so that it can go along what it rests on.
        let touch = self.subject.config.tolerance().touch;
        let body = self.subject.shape().padded(V3::zeros()).grown(-touch);
        self.in_stages(feet, body, motion)
    }

    pub(crate) fn sweep_ball<T: Types>(
        &mut self,
        centre: V3d,
        radius: f32,
        motion: V3,
    ) -> Found<T> {
        let ball = Volume::ball(
            V3::zeros(),
            radius.max(self.subject.config.tolerance().slop),
        );
        self.in_stages(centre, ball, motion)
    }

    /// The first surface within `range` straight below `point`.
    pub(crate) fn ground_below<T: Types>(&mut self, point: V3d, range: f32) -> Found<T> {
        // A ball, because a ray could slip through a seam.
        let radius = self.subject.config.tolerance().touch;
        let ball = Volume::ball(V3::y() * radius, radius);
        self.in_stages(point, ball, self.subject.stance.up * -range)
    }

    /// Gathers a stage at a time, so that the cost follows the length.
    fn in_stages<T: Types>(&mut self, from: V3d, volume: Volume, motion: V3) -> Found<T> {
        let (direction, length) = (unit(motion).unwrap_or_default(), motion.norm());
        let longest = volume.radius().max(RAY_STAGE * self.world.length_unit());
        let mut done = 0.0;
        loop {
            let start = from + widen(direction) * f64::from(done);
            let (frame, step) = (self.frame(start), (length - done).min(longest));
            let stage = frame.vector_in(direction * step);
            let hit = self.around(start, volume.bounds().swept(stage), |around| {
                let Hit { share, tag, at } = as_feet(around, &volume, stage)?;
                let owner = around.owner(tag);
                Some(RayHit {
                    collider: T::collider(owner.collider),
                    body: owner.body.map(T::body),
                    distance: done + step * share,
                    point: narrow(frame.point_out(at.point)).into(),
                    normal: frame.vector_out(at.normal).into(),
                    walkable: at.normal.y >= around.limits.walkable,
                })
            })?;
            done += longest;
            if hit.is_some() || done >= length {
                return Ok(hit);
            }
        }
    }
}

/// A sweep that a one-way platform stops only from above.
fn as_feet(around: &Surroundings<'_, '_>, volume: &Volume, motion: V3) -> Option<Hit> {
    let is_one_way = |owner: &Owner| owner.solid && owner.surface == Surface::OneWay;
    let one_ways = around.owners().iter().enumerate();
    let landings = one_ways
        .filter(|(_, owner)| motion.y < 0.0 && is_one_way(owner))
        .filter_map(|(index, _)| around.sweep_fully(volume, motion, |other, _| other == index))
        .filter(|Hit { at, .. }| {
            at.normal.y >= around.limits.walkable
                && at.distance >= volume.radius() - around.limits.skin
        });
    let hits = landings.chain(around.sweep_fully(volume, motion, is_barrier));
    hits.min_by(|a, b| a.share.total_cmp(&b.share))
}
