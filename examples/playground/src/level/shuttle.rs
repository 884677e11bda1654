//! Platforms and vehicles that go to and fro.

use charctl_rapier::prelude::*;

/// The share of each half of a round trip that is spent waiting, half of it at each end.
const WAITING: f32 = 0.44;
/// The share of a run that is spent speeding up, and as much again slowing down.
const SPEEDING_UP: f32 = 0.2;

/// A kinematic body that goes to and fro, and waits at each end.
pub(crate) struct Shuttle {
    pub(super) body: RigidBodyHandle,
    pub(super) home: Vector,
    pub(super) travel: Vector,
    /// Of a round trip, in seconds.
    pub(super) period: f32,
}

impl Shuttle {
    /// Gives it the velocity that takes it, in `dt`, to where it belongs at `time`.
    pub(crate) fn drive(&self, world: &mut PhysicsWorld, time: f64, dt: f32) {
        let phase = (time / f64::from(self.period)).fract() as f32;
        let outward = 1.0 - (2.0 * phase - 1.0).abs();
        let run = ((outward - WAITING / 2.0) / (1.0 - WAITING)).clamp(0.0, 1.0);
        let velocity = (self.travel * covered(run) - self.offset(world)) / dt;
        world.bodies[self.body].set_linvel(velocity, true);
    }

    /// How far it is from home.
    pub(super) fn offset(&self, world: &PhysicsWorld) -> Vector {
        world.bodies[self.body].translation() - self.home
    }
}

/// The share of the way that is covered in this share of a run. The middle is at a steady speed.
fn covered(run: f32) -> f32 {
    if run > 0.5 {
        return 1.0 - covered(1.0 - run);
    }
    let speeding_up = run.min(SPEEDING_UP);
    (speeding_up * speeding_up / (2.0 * SPEEDING_UP) + run - speeding_up) / (1.0 - SPEEDING_UP)
}
