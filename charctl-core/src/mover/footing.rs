//! What the character stands on once a stride has landed.

use super::Mover;
use super::sense::Near;
use super::stance::{Footing, FootingKind};
use super::steps::Role;
use super::walk::{Landing, Stride};
use crate::backend::{BodyKind, Surface};
use crate::math::{V3, is_finite};

impl Mover<'_, '_> {
    /// The footing that `near` gives, for feet at `feet`.
    #[inline(always)]
    pub(super) fn footing_on(
        &self,
        near: &Near,
        feet: V3,
        kind: FootingKind,
        normal: V3,
    ) -> Footing {
        let owner = self.owner(near);
        Footing {
            collider: owner.collider,
            body: owner.body.filter(|_| owner.kind != BodyKind::Character),
            kind,
            offset: near.at.point - feet,
            contact_normal: near.at.normal,
            normal,
            base: near.at.point.y - feet.y,
            conveyor: match owner.surface {
                Surface::Conveyor(velocity) if is_finite(velocity) => {
                    self.frame.vector_in(velocity)
                }
                _ => V3::zeros(),
            },
        }
    }

    /// Whether it is resting on the face that it stood on, so that standing needs no solving.
    #[inline]
    pub(super) fn stands_firm(&mut self) -> bool {
        let Some(footing) = self
            .footing
            .filter(|footing| footing.kind == FootingKind::Face)
        else {
            return false;
        };
        self.sense(self.feet, self.size.glance);
        let holds = |near: &&Near| {
            near.role == Role::Floor
                && near.at.on_face
                && near.gap.abs() <= self.size.tolerance
                && self.owner(near).collider == footing.collider
        };
        let Some(holder) = self.buffers.near.iter().find(holds) else {
            return false;
        };
        self.footing =
            Some(self.footing_on(holder, self.feet, FootingKind::Face, holder.at.normal));
        true
    }

    /// Rolling off a ledge lowers the feet by up to a radius, which must not add to the snap.
    #[inline]
    pub(super) fn keeps_ground(
        &self,
        stride: &Stride,
        landing: &Landing,
        snap: f32,
        drop: f32,
    ) -> bool {
        let (Some(footing), Some(holder)) = (&stride.footing, landing.holder) else {
            return false;
        };
        let stood = stride.from.y + footing.offset.y;
        footing.kind == FootingKind::Face
            || stride.from.y - landing.feet.y <= drop + self.size.tolerance
            || stood - self.buffers.near[holder].at.point.y <= snap + self.size.touch
    }

    /// Moves to the landing and takes footing there. Returns whether there is any.
    #[inline]
    pub(super) fn arrive(&mut self, stride: &Stride, landing: &Landing) -> bool {
        self.feet = landing.feet;
        self.footing = landing
            .holder
            .map(|holder| self.footing_after(stride, &self.buffers.near[holder]));
        let on_step =
            |footing: &Option<Footing>| footing.is_some_and(|f| f.kind == FootingKind::Step);
        if self.footing.is_some() {
            self.plan.sliding = false;
            if on_step(&self.footing) || on_step(&stride.footing) {
                self.plan.stepped += landing.feet.y - stride.from.y;
            }
        }
        self.footing.is_some()
    }

    /// Rolling over the edge of a face, the surface is still that face, whatever the contact says.
    fn surface_normal(&self, stride: &Stride, holder: &Near) -> V3 {
        let is_its_edge = |before: &Footing| {
            let moved = holder.at.point - (stride.from + before.offset);
            moved.dot(&before.normal).abs() <= self.size.tolerance
                && self.scene.pieces.is_sharp(holder.piece)
        };
        stride
            .footing
            .filter(is_its_edge)
            .map_or(holder.at.normal, |before| before.normal)
    }

    #[inline(always)]
    fn footing_after(&self, stride: &Stride, holder: &Near) -> Footing {
        let before = stride.footing.as_ref();
        let on_step = before.filter(|before| before.kind == FootingKind::Step);
        let (kind, normal) = match (holder.role, on_step) {
            (Role::Step(top), _) => (FootingKind::Step, top.normal),
            _ if holder.at.on_face => (FootingKind::Face, holder.at.normal),
            (_, Some(before)) => (FootingKind::Step, before.normal),
            _ => (FootingKind::Bend, self.surface_normal(stride, holder)),
        };
        let mut footing = self.footing_on(holder, self.feet, kind, normal);
        if let (Role::Step(top), Some(before)) = (holder.role, before)
            && !top.is_ground
            && holder.at.normal.y < self.size.walkable
        {
            footing.base = footing.base.min(before.base + stride.from.y - self.feet.y);
        }
        footing
    }
}
