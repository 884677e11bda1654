//! What the mover can ask of the gathered pieces.

use super::Mover;
use super::steps::Role;
use crate::backend::Owner;
use crate::geometry::capsule::{Axis, Proximity};
use crate::geometry::pieces::{PieceId, Tag};
use crate::geometry::planes::MAX_PLANES;
use crate::math::V3;

/// What one look at the pieces costs, besides the pieces, in units of one distance.
const LOOK_COST: usize = 16;
/// Only a sweep that grazes an edge needs more than a few.
const MAX_SWEEP_STEPS: usize = 24;

/// A piece near the capsule.
#[derive(Clone, Copy, Debug)]
pub(super) struct Near {
    pub piece: PieceId,
    pub tag: Tag,
    pub at: Proximity,
    /// How much nearer it may come; negative if it is too near.
    pub gap: f32,
    pub role: Role,
}

/// The pieces that a solver has run into. It keeps to them until it is done, so it cannot cycle.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Active {
    pieces: [PieceId; MAX_PLANES],
    len: usize,
}

impl Active {
    #[inline]
    pub(super) fn contains(&self, piece: PieceId) -> bool {
        self.pieces[..self.len].contains(&piece)
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds a piece, in place of the oldest if there is no room.
    #[inline]
    pub(super) fn add(&mut self, piece: PieceId) {
        if self.len == MAX_PLANES {
            self.pieces.rotate_left(1);
            self.len -= 1;
        }
        self.pieces[self.len] = piece;
        self.len += 1;
    }
}

impl Mover<'_, '_> {
    #[inline]
    pub(super) fn axis(&self, feet: V3) -> Axis {
        Axis {
            base: V3::new(feet.x, feet.y + self.size.radius, feet.z),
            length: self.height - 2.0 * self.size.radius,
        }
    }

    #[inline]
    pub(super) fn owner(&self, near: &Near) -> &Owner {
        &self.scene.owners[near.tag.owner as usize]
    }

    /// Lists the obstacles within `look` of the skin, with the feet at `feet`.
    #[inline(always)]
    pub(super) fn sense(&mut self, feet: V3, look: f32) {
        if self.sensed != Some((feet, look)) {
            self.sensed = Some((feet, look));
            self.list_near(feet.x, feet.y, feet.z, look);
        }
    }

    /// Coordinates pass in registers; a vector would go through memory, and stall.
    fn list_near(&mut self, x: f32, y: f32, z: f32, look: f32) {
        let feet = V3::new(x, y, z);
        let (axis, reach, walkable) = (self.axis(feet), self.reach, self.size.walkable);
        let (owners, near) = (&self.scene.owners, &mut self.buffers.near);
        near.clear();
        self.scene.pieces.near(
            &axis,
            reach + look,
            |owner| owners[owner as usize].solid,
            |piece, tag, at| {
                let role = if at.normal.y >= walkable {
                    Role::Floor
                } else {
                    Role::Wall
                };
                near.push(Near {
                    piece,
                    tag,
                    at,
                    gap: at.distance - reach,
                    role,
                });
            },
        );
        for &(piece, allowance) in &self.buffers.allowances {
            if let Some(near) = near.iter_mut().find(|near| near.piece == piece) {
                near.gap += allowance;
            }
        }
        let searched = near.len() * (1 + self.buffers.allowances.len());
        self.work_done += LOOK_COST + self.scene.pieces.len() + searched;
    }

    /// Lets the capsule stay as far inside the `chosen` pieces as it is. They still block it.
    pub(super) fn allow_overlaps(&mut self, chosen: impl Fn(&Owner, &Near) -> bool) {
        if !self.buffers.allowances.is_empty() {
            self.forget_overlaps();
        }
        self.sense(self.feet, self.size.glance);
        for near in &mut self.buffers.near {
            if near.gap < -self.size.tolerance
                && chosen(&self.scene.owners[near.tag.owner as usize], near)
            {
                self.buffers.allowances.push((near.piece, -near.gap));
                near.gap = 0.0;
            }
        }
    }

    pub(super) fn forget_overlaps(&mut self) {
        self.buffers.allowances.clear();
        self.sensed = None;
    }

    /// Calls `found` for each piece within `within` of `axis` whose owner is `wanted`.
    #[inline]
    pub(super) fn each_near(
        &mut self,
        axis: &Axis,
        within: f32,
        wanted: impl Fn(usize, &Owner) -> bool,
        found: &mut dyn FnMut(Tag, Proximity),
    ) {
        self.work_done += LOOK_COST + self.scene.pieces.len();
        let wanted = |index: u32| wanted(index as usize, &self.scene.owners[index as usize]);
        self.scene
            .pieces
            .near(axis, within, wanted, |_, tag, at| found(tag, at));
    }

    pub(super) fn nearest(
        &mut self,
        axis: &Axis,
        within: f32,
        wanted: impl Fn(usize, &Owner) -> bool,
    ) -> Option<Proximity> {
        let mut nearest: Option<Proximity> = None;
        self.each_near(axis, within, wanted, &mut |_, at| {
            if nearest.is_none_or(|best| at.distance < best.distance) {
                nearest = Some(at);
            }
        });
        nearest
    }

    /// Moves a capsule of `radius` by `motion`, and gives the share of it that is free and what it
    /// then touches. Each step goes as far as every piece's tangent plane allows, so it never
    /// overshoots; if it does not converge, it stops short.
    pub(super) fn sweep(
        &mut self,
        from: Axis,
        radius: f32,
        motion: V3,
        wanted: impl Fn(usize, &Owner) -> bool,
    ) -> Option<(f32, Tag, Proximity)> {
        let (length, tolerance) = (motion.norm(), self.size.tolerance);
        let mut done = 0.0;
        for step in 1.. {
            let axis = Axis {
                base: from.base + motion * done,
                ..from
            };
            let mut free = f32::INFINITY;
            let mut nearest: Option<(Tag, Proximity)> = None;
            self.each_near(
                &axis,
                radius + length * (1.0 - done),
                &wanted,
                &mut |tag, at| {
                    let closing = -at.normal.dot(&motion);
                    let is_inside = at.distance < radius / 2.0;
                    if closing > 0.0 || is_inside {
                        free = free.min(if is_inside {
                            0.0
                        } else {
                            (at.distance - radius) / closing
                        });
                        if nearest.is_none_or(|(_, best)| at.distance < best.distance) {
                            nearest = Some((tag, at));
                        }
                    }
                },
            );
            let (tag, at) = nearest.filter(|_| done + free <= 1.0)?;
            if at.distance <= radius + tolerance || step == MAX_SWEEP_STEPS {
                return Some((done, tag, at));
            }
            done += free;
        }
        None
    }

    /// Whether the top of a capsule at `feet` can go up by `rise`.
    pub(super) fn has_headroom(&mut self, feet: V3, rise: f32) -> bool {
        if rise <= 0.0 {
            return true;
        }
        let now = self.axis(feet);
        let gained = Axis {
            base: now.at(now.length),
            length: rise,
        };
        let is_solid = |_, owner: &Owner| owner.solid;
        let Some(overhead) = self.nearest(&gained, self.reach - self.size.touch, is_solid) else {
            return true;
        };
        // A wall that is inside the skin already is no reason to stay down.
        let tightest = self.nearest(&now, self.reach, is_solid);
        let least = tightest.map_or(self.reach, |at| at.distance.max(self.size.radius));
        overhead.distance >= least - self.size.tolerance
    }
}
