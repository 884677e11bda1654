//! The contact that holds a character up.

use super::probe::ledge_top;
use crate::backend::{BodyId, BodyKind, ColliderId, Frame, Surface};
use crate::geometry::capsule::Proximity;
use crate::math::{V3, greater, is_finite};
use crate::shape::Figure;
use crate::surroundings::{Contact, Role, Surroundings};
use crate::tolerance::{MIN_SUPPORT_Y, Tolerance};

/// A character in the middle of a move, in the frame of its surroundings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walker {
    pub shape: Figure,
    pub feet: V3,
    pub footing: Option<Footing>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Footing {
    pub collider: ColliderId,
    pub body: Option<BodyId>,
    pub kind: FootingKind,
    /// The contact point, less the feet.
    pub offset: V3,
    /// From the contact point toward the character.
    pub contact_normal: V3,
    /// Of the walkable surface, which on an edge is its top.
    pub normal: V3,
    /// The height above the feet from which steps are measured.
    pub base: f32,
    pub conveyor: V3,
    /// 1, or less on ice.
    pub grip: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FootingKind {
    /// The inside of a walkable face.
    Face,
    /// A walkable curve, or a bend between walkable faces.
    Bend,
    /// The edge of a step or a ledge.
    Step,
    /// A crease between surfaces that are each too steep.
    Wedge,
}

impl Walker {
    /// Moves the feet to `feet`, where `support` bears them, if anything does.
    #[inline(always)]
    pub(super) fn arrive(
        &mut self,
        around: &Surroundings<'_, '_>,
        feet: V3,
        support: Option<&Contact>,
    ) {
        self.footing = if let Some(support) = support {
            let (at, owner) = (&support.at, around.owner(support.tag));
            let (kind, normal) = self.surface(around, support);
            Some(Footing {
                collider: owner.collider,
                body: owner.body.filter(|_| owner.kind != BodyKind::Character),
                kind,
                offset: at.point - feet,
                contact_normal: at.normal,
                normal,
                base: base_on(around, support) - feet.y,
                conveyor: match owner.surface {
                    Surface::Conveyor(velocity) if is_finite(velocity) => {
                        around.frame().vector_in(velocity)
                    }
                    _ => V3::zeros(),
                },
                grip: match owner.surface {
                    Surface::Slippery(grip) => grip,
                    _ => 1.0,
                },
            })
        } else {
            None
        };
        self.feet = feet;
    }

    /// What kind of ground `support` is, and the normal of its walkable surface.
    #[inline(always)]
    fn surface(&self, around: &Surroundings<'_, '_>, support: &Contact) -> (FootingKind, V3) {
        let at = &support.at;
        let is_sharp = || around.pieces().is_sharp(support.piece);
        // Rolling over the edge of a face, the surface is still that face, whatever the contact says.
        let is_its_edge = |last: &Footing| {
            let moved = at.point - (self.feet + last.offset);
            moved.dot(&last.normal).abs() <= around.tolerance.slop && is_sharp()
        };
        match (support.role, &self.footing) {
            (Role::Step(top), _) if !at.on_face || at.normal.y < around.limits.walkable => {
                (FootingKind::Step, top.normal)
            }
            (Role::Wedge { .. }, _) => (FootingKind::Wedge, at.normal),
            _ if at.on_face => (FootingKind::Face, at.normal),
            (_, Some(last)) if last.is_on_step() => (FootingKind::Step, last.normal),
            (_, Some(last)) if is_its_edge(last) => (FootingKind::Bend, last.normal),
            (_, Some(_)) => (FootingKind::Bend, at.normal),
            (_, None) => {
                let top = is_sharp().then(|| ledge_top(around, support)).flatten();
                (FootingKind::Bend, top.map_or(at.normal, |top| top.normal))
            }
        }
    }
}

impl Footing {
    #[inline]
    pub(super) fn is_on_step(&self) -> bool {
        self.kind == FootingKind::Step
    }

    /// How far the feet rise in a level `motion`, if the ground goes on as a plane.
    #[inline]
    pub(crate) fn rise_along(&self, motion: V3) -> f32 {
        -self.contact_normal.dot(&motion) / greater(self.contact_normal.y, MIN_SUPPORT_Y)
    }

    /// Whether its contact has only slid to `at` along one convex thing, by up to `range`. The feet
    /// began at `feet`.
    #[inline]
    pub(crate) fn slides_to(
        &self,
        at: &Proximity,
        feet: V3,
        range: f32,
        tolerance: &Tolerance,
    ) -> bool {
        let moved = at.point - (feet + self.offset);
        // Two points of a convex surface are each behind the other's tangent plane.
        moved.dot(&self.contact_normal) <= tolerance.touch
            && moved.dot(&at.normal) >= -tolerance.touch
            && moved.xz().norm() <= range + tolerance.probe
    }

    /// The same, along the axes of `frame` and not the world's.
    #[inline(always)]
    pub(crate) fn in_frame(self, frame: &Frame) -> Self {
        if frame.axes.is_none() {
            self
        } else {
            self.mapped(&|v| frame.vector_in(v))
        }
    }

    /// The inverse of [`Self::in_frame`].
    #[inline(always)]
    pub(crate) fn in_world(self, frame: &Frame) -> Self {
        if frame.axes.is_none() {
            self
        } else {
            self.mapped(&|v| frame.vector_out(v))
        }
    }

    #[inline(always)]
    pub(crate) fn mapped(mut self, map: &impl Fn(V3) -> V3) -> Self {
        self.offset = map(self.offset);
        self.contact_normal = map(self.contact_normal);
        self.normal = map(self.normal);
        self.conveyor = map(self.conveyor);
        self
    }
}

/// The height from which steps are measured, for a character that rests on `support`.
#[inline]
pub(super) fn base_on(around: &Surroundings<'_, '_>, support: &Contact) -> f32 {
    let at = &support.at;
    match support.role {
        Role::Step(top) if top.base < at.point.y && at.normal.y < around.limits.walkable => {
            // A tall step is first met by its side, and only its top edge shows that it is ground.
            let is_at_top = at.point.y >= top.height - around.tolerance.touch;
            let is_ground = is_at_top && ledge_top(around, support).is_some();
            if is_ground { at.point.y } else { top.base }
        }
        Role::Wedge { base } => base,
        _ => at.point.y,
    }
}
