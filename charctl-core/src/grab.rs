//! Picking up a loose body, carrying it and throwing it.
//!
//! A held body stays an ordinary dynamic body, steered by its velocity alone. Nothing about it is
//! switched off, so there is nothing to undo however it is let go.

use std::marker::PhantomData;

use nalgebra::{Rotation3, UnitQuaternion};
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::backend::{Backend, BodyChange, BodyId, BodyKind, BodyState, Frame, Region, Types};
use crate::geometry::capsule::{Axis, Proximity};
use crate::geometry::pieces::Piece;
use crate::math::{V3, across, capped, is_finite, narrow, turn_from_y, unit, widen};
use crate::mover::{Scratch, Work};
use crate::{Character, Error, check};

/// A body this far from the hold point, in metres, that has not closed in for this long, in
/// seconds, is stuck.
const STRAY_DISTANCE: f32 = 0.5;
const STRAY_TIME: f32 = 0.5;
/// Closing in means getting this much nearer than before, in metres.
const PROGRESS: f32 = 0.02;
/// The most speed that the hold adds to its holder's, in m/s, and the fastest turn, in rad/s. They
/// bound how hard a held body presses on a wall.
const PULL_SPEED: f32 = 12.0;
const TURN_SPEED: f32 = 20.0;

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

    /// Notes the distance to the hold point, and tells whether the body is stuck.
    fn is_stuck(&mut self, distance: f32, dt: f32) -> bool {
        self.stray = (distance > STRAY_DISTANCE).then_some(match self.stray {
            Some((nearest, time)) if distance > nearest - PROGRESS => {
                (nearest.max(distance), time + dt)
            }
            _ => (distance, 0.0),
        });
        self.stray.is_some_and(|(_, time)| time >= STRAY_TIME)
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

    /// Steers the held body for the next step, after a move by `moved`. Returns whether the hold
    /// lasts, or `None` if there is none.
    #[inline]
    pub(crate) fn steer_held(
        &mut self,
        world: &mut impl Backend<T>,
        moved: V3,
        dt: f32,
        work: &mut Work,
    ) -> Option<bool> {
        let Hands::Holding(mut hold) = self.state.hands else {
            self.state.hands = Hands::Empty;
            return None;
        };
        let lasts = self.steer(world, &mut hold, moved, dt, work).is_some();
        self.state.hands = Hands::Holding(hold);
        Some(lasts)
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

    /// From the feet to where the body's centre of mass belongs, which is never in the holder.
    fn hold_point(&self, extent: f32) -> V3 {
        let (config, stance) = (&self.state.config, &self.state.stance);
        let point =
            narrow(self.exact_eye() - stance.feet) + self.state.gaze.look * config.hold_distance();
        let clear = config.radius() + config.skin_width() + extent;
        let above = (point.dot(&stance.up) - (stance.height - config.radius())).max(0.0);
        let least = (clear * clear - above * above)
            .max(0.0)
            .sqrt()
            .min(config.hold_distance());
        point
            + self.state.gaze.heading(stance.up)
                * (least - across(point, stance.up).norm()).max(0.0)
    }

    fn steer(
        &self,
        world: &mut impl Backend<T>,
        hold: &mut Hold,
        moved: V3,
        dt: f32,
        work: &mut Work,
    ) -> Option<()> {
        let (config, stance) = (&self.state.config, &self.state.stance);
        let body = loose_body(world, hold.body)?;
        let error = self.hold_point(hold.extent) - narrow(widen(body.centre_of_mass) - stance.feet);
        let mut step = capped(error, PULL_SPEED * dt);
        let spin = self.spin_for(hold, &body, dt);

        // Turning may swing a corner this much nearer.
        let reach = config.radius() + config.skin_width() + hold.extent * spin.norm() * dt;
        let nearest = self.nearest_part(world, hold.body, reach + step.norm(), work);
        let is_inside =
            nearest.is_some_and(|part| part.distance < config.radius() - config.skin_width());
        if hold.is_stuck(error.norm(), dt) || (is_inside && hold.was_inside) {
            return None;
        }
        hold.was_inside = is_inside;
        if let Some(part) = nearest {
            let excess = step.dot(&part.normal) - (part.distance - reach);
            if excess > 0.0 {
                // Going straight at the holder would stall there, so it goes around.
                let around = across(step, part.normal);
                let aside = unit(around)
                    .or(unit(part.normal.cross(&stance.up)))
                    .unwrap_or_default();
                let aside = aside * (excess - around.norm()).clamp(0.0, error.norm() / 2.0);
                step += aside - part.normal * excess;
            }
        }

        // The body moves in the next step and its holder after that, likely as it just has.
        let sag = world.gravity() * (dt / 2.0);
        set_motion(world, hold.body, &body, (step + moved) / dt - sag, spin);
        Some(())
    }

    /// The angular velocity that turns the body to how it is held.
    fn spin_for(&self, hold: &mut Hold, body: &BodyState, dt: f32) -> V3 {
        let facing = self.facing();
        if let Some(turn) = hold.aiming(&(facing * hold.rotation), self.state.gaze.look) {
            let aimed = facing.inverse() * turn * facing * hold.rotation;
            hold.rotation = UnitQuaternion::new_normalize(aimed.into_inner());
        }
        let turn = facing * hold.rotation * body.pose.rotation.inverse();
        capped(turn.imag() * (2.0 * turn.w.signum()), TURN_SPEED * dt) / dt
    }

    /// The held body's nearest point to the holder's axis, with its normal along the world's axes.
    fn nearest_part(
        &self,
        world: &impl Backend<T>,
        id: BodyId,
        within: f32,
        work: &mut Work,
    ) -> Option<Proximity> {
        let (stance, radius) = (&self.state.stance, self.state.config.radius());
        let frame = Frame::new(stance.feet, &turn_from_y(stance.up));
        let axis = Axis {
            base: V3::y() * radius,
            length: stance.height - 2.0 * radius,
        };
        let region = Region {
            low: axis.base,
            high: axis.at(axis.length),
        }
        .grown(within);
        let (source, search) = ((world, PhantomData), self.search(frame, region));
        work.with_scene(|scene| {
            let _ = scene.gather(&source, &search);
            let mut nearest: Option<Proximity> = None;
            let is_held = |owner: u32| scene.owners[owner as usize].body == Some(id);
            scene.pieces.near(&axis, within, is_held, |_, _, part| {
                if nearest.is_none_or(|best| part.distance < best.distance) {
                    nearest = Some(part);
                }
            });
            nearest.map(|part| Proximity {
                normal: frame.vector_out(part.normal),
                ..part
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
