//! Whether a body can be picked up, and how it is then held.

use std::marker::PhantomData;

use thiserror::Error;

use super::hands::Hold;
use super::holder::{Holder, loose_body};
use super::ridden::Ridden;
use crate::backend::{Backend, BodyId, BodyState, Frame, Region, Types};
use crate::geometry::pieces::Piece;
use crate::look::RayHit;
use crate::math::{V3, widen};
use crate::surroundings::Memory;

/// Why nothing was picked up.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
#[non_exhaustive]
pub enum GrabRefusal {
    /// It holds something already.
    #[error("it already holds something")]
    HandsFull,
    /// The look meets nothing within `grab_reach`.
    #[error("nothing is within reach")]
    NothingInReach,
    /// The first thing along the look is not a dynamic body.
    #[error("what it looks at is not a loose body")]
    NotLoose,
    /// The game does not allow that body.
    #[error("the game does not allow that body")]
    NotAllowed,
    /// The body is over `max_grab_mass`.
    #[error("the body weighs {mass} kg; the limit is {limit} kg")]
    #[non_exhaustive]
    TooHeavy {
        /// The body's mass, in kilograms.
        mass: f32,
        /// `max_grab_mass`, in kilograms.
        limit: f32,
    },
    /// The character stands on it, or on something that it bears or is joined to.
    #[error("it stands on that body")]
    Underfoot,
}

/// The body that `hit` names, if the holder may pick it up.
pub(crate) fn choose<T: Types>(
    world: &impl Backend<T>,
    holder: &Holder<'_>,
    hit: Option<RayHit<T>>,
    allow: impl FnOnce(T::Body) -> bool,
    memory: &mut Memory,
) -> Result<(BodyId, BodyState), GrabRefusal> {
    let subject = &holder.subject;
    if subject
        .filter
        .held
        .is_some_and(|id| loose_body(world, id).is_some())
    {
        return Err(GrabRefusal::HandsFull);
    }
    let hit = hit.ok_or(GrabRefusal::NothingInReach)?;
    let handle = hit.body.ok_or(GrabRefusal::NotLoose)?;
    let id = T::body_id(handle);
    let body = loose_body(world, id).ok_or(GrabRefusal::NotLoose)?;
    let (mass, limit) = (body.mass, subject.config.max_grab_mass());
    if !allow(handle) {
        Err(GrabRefusal::NotAllowed)
    } else if mass > limit {
        Err(GrabRefusal::TooHeavy { mass, limit })
    } else if bears_holder(world, holder, (id, &body), memory) {
        Err(GrabRefusal::Underfoot)
    } else {
        Ok((id, body))
    }
}

fn bears_holder<T: Types>(
    world: &impl Backend<T>,
    holder: &Holder<'_>,
    (id, body): (BodyId, &BodyState),
    memory: &mut Memory,
) -> bool {
    let (config, frame) = (holder.subject.config, holder.subject.stance.frame());
    let extent = extent_of(world, holder, id, body, memory);
    let centre = frame.point_in(body.centre_of_mass);
    memory.with(
        &(world, PhantomData),
        config,
        holder.filter(),
        frame,
        |around| Ridden::find(world, holder, (id, centre, extent), around).is_borne_by_held,
    )
}

/// A hold on `body`, as it is turned now.
pub(crate) fn take<T: Types>(
    world: &impl Backend<T>,
    holder: &Holder<'_>,
    id: BodyId,
    body: &BodyState,
    memory: &mut Memory,
) -> Hold {
    Hold {
        body: id,
        rotation: holder.facing().inverse() * body.pose.rotation,
        extent: extent_of(world, holder, id, body, memory),
        stray: None,
        was_inside: false,
        aim: None,
    }
}

/// How far the body reaches from its centre of mass, up to `hold_distance`.
fn extent_of<T: Types>(
    world: &impl Backend<T>,
    holder: &Holder<'_>,
    id: BodyId,
    body: &BodyState,
    memory: &mut Memory,
) -> f32 {
    let (config, world) = (holder.subject.config, (world, PhantomData));
    let most = config.hold_distance();
    let frame = Frame::new(widen(body.centre_of_mass), &body.pose.rotation);
    memory.with(&world, config, holder.filter(), frame, |around| {
        // What cannot be read there is some other body's, and does not matter here.
        let _ = around.gather(V3::zeros(), Region::default().grown(most));
        let pieces = around.pieces().iter();
        let own = pieces.filter(|(tag, _)| around.owner(*tag).body == Some(id));
        let reach = own.map(|(_, piece)| match piece {
            Piece::Convex(shape) => (0..3)
                .flat_map(|i| [V3::ith(i, 1.0), V3::ith(i, -1.0)])
                .fold(0.0, |reach, direction| {
                    shape.point(direction).norm().max(reach)
                }),
            Piece::HalfSpace { .. } => most,
        });
        reach.fold(0.0, f32::max).min(most)
    })
}
