//! Moving ground: the character keeps its place on the body that it stands on.

use super::gather::Obstacles;
use super::{Mover, Standing, Stop};
use crate::math::{Affine, V3, is_finite, narrow};

impl Mover<'_, '_> {
    /// How far the ground has taken the feet since the last move, by its real change of pose.
    #[inline]
    pub(super) fn ground_motion(&mut self) -> V3 {
        let stance = self.subject.stance;
        let Some(ground) = &stance.ground else {
            return V3::zeros();
        };
        self.plan.start_velocity = ground.footing.conveyor;
        let (Some(id), Some(before)) = (ground.footing.body, &ground.pose) else {
            return V3::zeros();
        };
        let is_ignored = self.subject.ignored.binary_search(&id).is_ok();
        let Some(body) = self.world.body(id).filter(|_| !is_ignored) else {
            self.footing = None;
            return V3::zeros();
        };
        if body.pose == *before {
            return V3::zeros();
        }
        let feet = Affine::of(&body.pose).apply(Affine::of(before).undo(stance.feet));
        let (motion, velocity) = (narrow(feet - stance.feet), body.velocity_at(narrow(feet)));
        if !(is_finite(motion) && is_finite(velocity)) {
            self.footing = None;
            return V3::zeros();
        }
        let turn = body.pose.rotation * before.rotation.inverse();
        let (sine, cosine) = (turn.imag().dot(&stance.up) * turn.w.signum(), turn.w.abs());
        self.plan.turned = 2.0 * libm::atan2f(sine, cosine);
        self.plan.start_velocity += velocity;
        let motion = self.limited(motion);
        self.frame.vector_in(motion)
    }

    /// How far the ground has strayed from where its last velocity would have taken it. The bodies
    /// of other riders went by that velocity, so until they move they may be this far out of place.
    pub(super) fn jolt(&self) -> f32 {
        self.subject.stance.ground.map_or(0.0, |ground| {
            (self.plan.start_velocity - ground.velocity).norm() * self.request.dt
        })
    }

    /// Goes along with the ground. Loose bodies and other characters may be riding it too, so only
    /// firm things hold the character back; recovery deals with the rest.
    #[inline]
    pub(super) fn carry(&mut self, motion: V3) -> Result<(), Stop> {
        if motion == V3::zeros() {
            return Ok(());
        }
        let ground = self.footing.and_then(|footing| footing.body);
        self.force(motion, Obstacles::Firm(ground))
    }

    /// A move that the character did not ask for. It takes no steps and keeps its footing.
    pub(super) fn force(&mut self, motion: V3, obstacles: Obstacles) -> Result<(), Stop> {
        self.choose_obstacles(obstacles);
        self.allow_overlaps(|_, _| true);
        let result = self.drift(motion);
        self.forget_overlaps();
        self.choose_obstacles(Obstacles::All);
        result
    }

    /// What to remember of the ground until the next move.
    #[inline]
    pub(super) fn standing(&self, feet: V3) -> Option<Standing> {
        let footing = self.footing?.mapped(|v| self.frame.vector_out(v));
        let body = footing.body.and_then(|id| self.world.body(id));
        let velocity = body.map(|body| body.velocity_at(feet + footing.offset));
        Some(Standing {
            footing,
            pose: body.map(|body| body.pose),
            velocity: footing.conveyor + velocity.filter(|v| is_finite(*v)).unwrap_or_default(),
        })
    }
}
