//! Picking up a loose body, carrying it and throwing it.
//!
//! A held body stays an ordinary dynamic body, steered by its velocity alone. Nothing about it is
//! switched off, so there is nothing to undo however it is let go.

mod steer;

use std::marker::PhantomData;

use nalgebra::{Rotation3, UnitQuaternion};
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::backend::{Backend, BodyChange, BodyId, BodyKind, BodyState, Frame, Region, Types};
use crate::geometry::pieces::Piece;
use crate::math::{V3, is_finite, turn_from_y, unit, widen};
use crate::mover::Scratch;
use crate::{Character, Error, check};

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
    /// The character stands on it.
    #[error("it stands on that body")]
    Underfoot,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hands {
    #[default]
    Empty,
    Holding(Hold),
    /// Until the next move.
    Threw(BodyId),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Hold {
    body: BodyId,
    /// The body's rotation, relative to the way that the holder faces.
    rotation: UnitQuaternion<f32>,
    /// How far it reaches from its centre of mass, in metres.
    extent: f32,
    /// The nearest that it has been to the hold point since it strayed, and for how many seconds it
    /// has not bettered that.
    stray: Option<(f32, f32)>,
    /// It was inside the holder after the last move too.
    was_inside: bool,
    /// A direction in the body's frame that is kept along the look, such as a knife's point.
    aim: Option<V3>,
}

impl Hands {
    #[inline]
    pub(crate) fn held(&self) -> Option<BodyId> {
        if let Self::Holding(hold) = self {
            Some(hold.body)
        } else {
            None
        }
    }

    #[inline]
    pub(crate) fn thrown(&self) -> Option<BodyId> {
        if let Self::Threw(body) = self {
            Some(*body)
        } else {
            None
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let Self::Holding(hold) = self else {
            return Ok(());
        };
        let (nearest, time) = hold.stray.unwrap_or_default();
        check::finite("hold", V3::new(hold.extent, nearest, time))?;
        check::unit_length("hold.aim", hold.aim.map_or(1.0, |aim| aim.norm()))?;
        check::unit_length("hold.rotation", hold.rotation.coords.norm())
    }
}

impl Hold {
    /// The shortest turn that points a body at `rotation` along `look`, if it is aimed.
    fn aiming(&self, rotation: &UnitQuaternion<f32>, look: V3) -> Option<UnitQuaternion<f32>> {
        let from = turn_from_y(unit(rotation * self.aim?)?);
        Some(from * turn_from_y(from.inverse() * look) * from.inverse())
    }
}

impl<T: Types> Character<T> {
    /// Picks up the dynamic body that it [looks](Self::set_look) at, if `allow` says yes to it.
    /// Each move then steers the body to `hold_distance` from the eye, and passes through it.
    ///
    /// The inner result is the body, or why there was none to take.
    ///
    /// # Errors
    ///
    /// As for [`look_ray`](Self::look_ray).
    pub fn grab(
        &mut self,
        world: &impl Backend<T>,
        allow: impl FnOnce(T::Body) -> bool,
    ) -> Result<Result<T::Body, GrabRefusal>, Error> {
        let hit = self.look_ray(world, self.state.config.grab_reach())?;
        let (id, body) = match self.choose(world, hit.map(|hit| hit.body), allow) {
            Ok(chosen) => chosen,
            Err(refusal) => return Ok(Err(refusal)),
        };
        self.state.hands = Hands::Holding(Hold {
            body: id,
            rotation: self.facing().inverse() * body.pose.rotation,
            extent: self.extent_of(world, id, &body),
            stray: None,
            was_inside: false,
            aim: None,
        });
        Ok(Ok(T::body(id)))
    }

    /// The body that it holds.
    pub fn held(&self) -> Option<T::Body> {
        self.state.hands.held().map(T::body)
    }

    /// Lets go, and returns what it held. The body keeps its velocity.
    pub fn drop_held(&mut self) -> Option<T::Body> {
        let held = self.held()?;
        self.state.hands = Hands::Empty;
        Some(held)
    }

    /// Throws what it holds along the look at `throw_speed`, without spin, and returns it.
    ///
    /// # Errors
    ///
    /// If the character's body has been removed.
    pub fn throw(&mut self, world: &mut impl Backend<T>) -> Result<Option<T::Body>, Error> {
        self.check_present(world)?;
        let Hands::Holding(hold) = self.state.hands else {
            return Ok(None);
        };
        self.state.hands = Hands::Empty;
        let (id, look) = (hold.body, self.state.gaze.look);
        let Some(body) = world.body(id) else {
            return Ok(None);
        };
        set_motion(
            world,
            id,
            &body,
            look * self.state.config.throw_speed(),
            V3::zeros(),
        );
        // The hold may not have brought it round yet.
        if let Some(turn) = hold.aiming(&body.pose.rotation, look) {
            world.change_body(
                id,
                &BodyChange {
                    turn,
                    ..Default::default()
                },
            );
        }
        self.state.hands = Hands::Threw(id);
        Ok(Some(T::body(id)))
    }

    /// Keeps `axis`, a unit vector in the held body's frame, along the look until it is let go.
    pub(crate) fn aim_held(&mut self, axis: V3) {
        if let Hands::Holding(hold) = &mut self.state.hands {
            hold.aim = Some(axis);
        }
    }

    fn choose(
        &self,
        world: &impl Backend<T>,
        looked_at: Option<Option<T::Body>>,
        allow: impl FnOnce(T::Body) -> bool,
    ) -> Result<(BodyId, BodyState), GrabRefusal> {
        if self
            .state
            .hands
            .held()
            .is_some_and(|id| loose_body(world, id).is_some())
        {
            return Err(GrabRefusal::HandsFull);
        }
        let handle = looked_at
            .ok_or(GrabRefusal::NothingInReach)?
            .ok_or(GrabRefusal::NotLoose)?;
        let id = T::body_id(handle);
        let body = loose_body(world, id).ok_or(GrabRefusal::NotLoose)?;
        let limit = self.state.config.max_grab_mass();
        if !allow(handle) {
            Err(GrabRefusal::NotAllowed)
        } else if body.mass > limit {
            Err(GrabRefusal::TooHeavy {
                mass: body.mass,
                limit,
            })
        } else if self
            .ground()
            .is_some_and(|ground| ground.body == Some(handle))
        {
            Err(GrabRefusal::Underfoot)
        } else {
            Ok((id, body))
        }
    }

    /// The holder's turn about `up`, which leaves out the look's pitch.
    fn facing(&self) -> UnitQuaternion<f32> {
        let up = self.state.stance.up;
        let heading = self.state.gaze.heading(up);
        UnitQuaternion::from_rotation_matrix(&Rotation3::from_basis_unchecked(&[
            heading,
            up,
            heading.cross(&up),
        ]))
    }

    /// How far the body reaches from its centre of mass, up to `hold_distance`.
    fn extent_of(&self, world: &impl Backend<T>, id: BodyId, body: &BodyState) -> f32 {
        let most = self.state.config.hold_distance();
        let frame = Frame::new(widen(body.centre_of_mass), &body.pose.rotation);
        let search = self.search(frame, Region::default().grown(most));
        let source = (world, PhantomData);
        Scratch::with(|scratch| {
            scratch.work.with_scene(|scene| {
                // What cannot be read there is some other body's, and does not matter here.
                let _ = scene.gather(&source, &search);
                let own = scene
                    .pieces
                    .iter()
                    .filter(|(tag, _)| scene.owners[tag.owner as usize].body == Some(id));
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
        })
    }
}

fn loose_body<T: Types>(world: &impl Backend<T>, id: BodyId) -> Option<BodyState> {
    world.body(id).filter(|body| body.kind == BodyKind::Dynamic)
}

fn set_motion<T: Types>(
    world: &mut impl Backend<T>,
    id: BodyId,
    body: &BodyState,
    velocity: V3,
    spin: V3,
) {
    let (velocity, spin) = (velocity - body.velocity, spin - body.spin);
    if is_finite(velocity) && is_finite(spin) {
        world.change_body(
            id,
            &BodyChange {
                velocity,
                spin,
                ..Default::default()
            },
        );
    }
}
