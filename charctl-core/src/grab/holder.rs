//! What grabbing needs to know of the character.

use nalgebra::{Rotation3, UnitQuaternion};

use crate::backend::{Backend, BodyId, BodyKind, BodyState, Types};
use crate::look::Look;
use crate::mover::Subject;
use crate::surroundings::Filter;

#[derive(Clone, Copy)]
pub(crate) struct Holder<'a> {
    pub subject: Subject<'a>,
    pub look: &'a Look,
}

impl Holder<'_> {
    /// Its turn about `up`, which leaves out the look's pitch.
    pub(super) fn facing(&self) -> UnitQuaternion<f32> {
        let up = self.subject.stance.up;
        let heading = self.look.heading(up);
        let axes = [heading, up, heading.cross(&up)];
        UnitQuaternion::from_rotation_matrix(&Rotation3::from_basis_unchecked(&axes))
    }

    /// Its filter, but one that takes the held body too.
    pub(super) fn filter(&self) -> Filter<'_> {
        Filter {
            held: None,
            ..self.subject.filter
        }
    }
}

pub(super) fn loose_body<T: Types>(world: &impl Backend<T>, id: BodyId) -> Option<BodyState> {
    let can_be_held =
        |body: &BodyState| body.kind == BodyKind::Dynamic && body.enabled && !body.soft;
    world.body(id).filter(can_be_held)
}
