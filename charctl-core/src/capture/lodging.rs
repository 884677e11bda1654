//! A tool in a target: pinning it, keeping it in its seat, and finding when it comes loose.

use nalgebra::Isometry3;

use super::flight::{Pose, narrow_pose, place, shifted, widen_pose};
use super::sinking::Sinking;
use super::tool::Tool;
use super::verdict::Hit;
use super::view::Path;
use super::{CaptureBackend, ColliderState, Motion, Pin, Release};
use crate::backend::{BodyId, BodyKind, BodyState, ColliderId, Types};
use crate::math::{V3, V3d, narrow, widen};

/// A tool that has drifted this far from its seat is put back, in metres and in radians.
const DRIFT: f64 = 2e-4;
/// Single precision adds this share of the distance from the origin to a drift.
const ROUNDING: f64 = 3e-7;
/// A tool this far from its seat between steps was put there by the game, in metres and radians.
const TELEPORT: f64 = 0.02;

/// A tool that passes through one collider: because it is stuck in it, or not yet clear of it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lodging {
    pub target: ColliderId,
    pub target_body: Option<BodyId>,
    /// Where the tip went in, in the target's frame.
    pub point: V3,
    pub normal: V3,
    /// The tool's colliders that are filtered only for this.
    pub watched: Vec<ColliderId>,
    pub grip: Option<Grip>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Grip {
    pub pin: Pin,
    /// The tool's pose at a depth of 0, in the target's frame.
    pub entry: Isometry3<f32>,
    /// In the tool's frame.
    pub axis: V3,
    pub depth: f32,
    pub sinking: Option<Sinking>,
    pub resistance: f32,
    /// The target's pose and the tool's velocity as the last step left them.
    pub target_pose: Isometry3<f32>,
    pub velocity: V3,
    /// The step before the last ended with a pull above `resistance`.
    pub was_strained: bool,
    /// The game has let it go, which the next step carries out.
    pub is_released: bool,
}

impl Lodging {
    /// Pins `tool` where `hit` leaves it after `rest` seconds. Its velocity is not changed.
    pub(super) fn begin<T: Types>(
        world: &mut impl CaptureBackend<T>,
        (tool, path): (&Tool, &Path),
        hit: &Hit,
        resistance: f32,
        rest: f64,
    ) -> Option<Self> {
        let target = world.collider(hit.target)?;
        let to_target = shifted(&widen_pose(&target.pose), -path.origin).inverse();
        let now = Pose::from_parts(V3d::zeros().into(), path.rotation);
        let entry = narrow_pose(&(to_target * shifted(&(hit.pose * now), hit.axis * hit.ahead)));
        let pin = world.pin(None, tool.body, hit.target, &entry)?;

        let mass = |body| {
            world
                .body(body)
                .filter(|body| body.kind == BodyKind::Dynamic)
                .map(|body| body.mass)
        };
        let masses = (
            mass(tool.body).unwrap_or_default(),
            target.body.and_then(mass),
        );
        let sinking = Sinking {
            speed: hit.speed,
            braking: Sinking::braking(resistance, masses),
            room: hit.room,
            clock: -hit.time - hit.ahead / hit.speed,
        };
        let mut grip = Grip {
            pin,
            entry,
            axis: tool.tip.axis,
            depth: 0.0,
            sinking: Some(sinking),
            resistance,
            target_pose: target.pose,
            velocity: V3::zeros(),
            was_strained: false,
            is_released: false,
        };
        grip.advance(world, tool.body, (hit.target, &target), rest);
        Some(Self {
            target: hit.target,
            target_body: target.body,
            point: narrow(place(&to_target, hit.point)),
            normal: narrow(to_target.rotation * hit.normal),
            watched: world.watch_pairs(tool.body),
            grip: Some(grip),
        })
    }

    /// Whether a sleeping tool needs nothing before a step, given its target as it is now.
    #[inline]
    pub(super) fn is_undisturbed(&self, target: &ColliderState) -> bool {
        let is_quiet = |grip: &Grip| !grip.is_released && grip.is_settled(target);
        target.can_hold(self.target_body) && self.grip.as_ref().is_some_and(is_quiet)
    }

    /// Readies a stuck tool for a step of `dt` seconds, or says why it comes loose.
    #[inline]
    pub(super) fn before_step<T: Types>(
        &mut self,
        world: &mut impl CaptureBackend<T>,
        (body, motion): (BodyId, &Motion),
        dt: f32,
    ) -> Result<(), Release> {
        let Some(grip) = &mut self.grip else {
            return Ok(());
        };
        if grip.is_released {
            return Err(Release::Called);
        }
        let target = world
            .collider(self.target)
            .filter(|target| target.can_hold(self.target_body));
        let target = target.ok_or(Release::Removed)?;

        let load = world.pin_load(grip.pin, body).ok_or(Release::Removed)?;
        let is_away = |pose| grip.is_off_seat(pose, &motion.state, TELEPORT);
        if motion.state.kind != BodyKind::Dynamic
            || (is_away(&grip.target_pose) && is_away(&target.pose))
        {
            return Err(Release::Moved);
        }
        let carrier = self.target_body.and_then(|body| world.motion(body, dt));
        if grip.is_pulled(load) || grip.is_yanked(&motion.state, carrier.as_ref(), dt) {
            return Err(Release::Pulled);
        }
        if !grip.is_settled(&target) {
            grip.advance(world, body, (self.target, &target), dt.into());
        }
        Ok(())
    }

    /// Undoes what the joint has let slip in a step.
    #[inline]
    pub(super) fn after_step<T: Types>(
        &mut self,
        world: &mut impl CaptureBackend<T>,
        body: BodyId,
    ) {
        let Some(grip) = &mut self.grip else {
            return;
        };
        if world.is_asleep(body) {
            grip.velocity = V3::zeros();
        } else if let Some((tool, target)) = world.body(body).zip(world.collider(self.target)) {
            grip.velocity = tool.velocity;
            grip.target_pose = target.pose;
            if grip.is_off_seat(&target.pose, &tool, DRIFT) {
                world.set_pose(body, &narrow_pose(&grip.seat_in_world(&target.pose)));
            }
        }
    }

    /// Takes the pin away, and tells whether there was one. The tool still passes through the target.
    pub(super) fn loosen<T: Types>(
        &mut self,
        world: &mut impl CaptureBackend<T>,
        body: BodyId,
    ) -> bool {
        self.grip
            .take()
            .map(|grip| world.unpin(grip.pin, body))
            .is_some()
    }
}

impl ColliderState {
    /// Whether it is still a solid on the body that a tool was pinned to.
    #[inline]
    fn can_hold(&self, body: Option<BodyId>) -> bool {
        self.solid && self.body == body
    }
}

impl Grip {
    #[inline]
    fn is_settled(&self, target: &ColliderState) -> bool {
        self.sinking.is_none() && target.pose == self.target_pose
    }

    fn seat(&self) -> Pose {
        let entry = widen_pose(&self.entry);
        shifted(
            &entry,
            entry.rotation * widen(self.axis) * f64::from(self.depth),
        )
    }

    fn seat_in_world(&self, target: &Isometry3<f32>) -> Pose {
        widen_pose(target) * self.seat()
    }

    fn is_off_seat(&self, target: &Isometry3<f32>, tool: &BodyState, limit: f64) -> bool {
        let seat = self.seat_in_world(target);
        let error = seat.inv_mul(&widen_pose(&tool.pose));
        let far = seat
            .translation
            .vector
            .amax()
            .max(target.translation.vector.amax().into());
        error.translation.vector.norm() > limit + ROUNDING * far
            || 2.0 * error.rotation.imag().norm() > limit
    }

    /// Moves the pin and the tool to the depth that it has after `seconds` more.
    fn advance<T: Types>(
        &mut self,
        world: &mut impl CaptureBackend<T>,
        body: BodyId,
        (id, target): (ColliderId, &ColliderState),
        seconds: f64,
    ) {
        if let Some(sinking) = &mut self.sinking {
            sinking.clock += seconds;
            self.depth = sinking.depth() as f32;
        }
        self.sinking = self.sinking.filter(|sinking| !sinking.is_over());
        self.target_pose = target.pose;
        self.pin = world
            .pin(Some(self.pin), body, id, &narrow_pose(&self.seat()))
            .unwrap_or(self.pin);
        world.set_pose(body, &narrow_pose(&self.seat_in_world(&target.pose)));
    }

    /// A pull must last two steps, so that the jolt of a target that lands shakes nothing out.
    fn is_pulled(&mut self, load: V3) -> bool {
        let is_strained = -load.dot(&self.axis) > self.resistance;
        std::mem::replace(&mut self.was_strained, is_strained) && is_strained
    }

    /// Whether the game has given the tool more outward momentum than `resistance` takes in a step.
    fn is_yanked(&self, tool: &BodyState, carrier: Option<&Motion>, dt: f32) -> bool {
        let outward = tool.pose.rotation * -self.axis;
        let carried = carrier.map_or_else(V3::zeros, |carrier| {
            carrier.state.velocity_at(tool.centre_of_mass)
        });
        let gained = (tool.velocity - self.velocity)
            .dot(&outward)
            .min((tool.velocity - carried).dot(&outward));
        dt > 0.0 && tool.mass * gained > self.resistance * dt
    }
}
