//! What a tool that is not stuck remembers from one step to the next.

use crate::backend::{BodyState, ColliderId};
use crate::math::{V3, V3d, narrow, widen};

/// How far a tool must draw back from a blocker to try again, in metres.
const RETREAT: f64 = 0.01;
/// For how long after a touch the spin from before it is judged instead, in seconds.
const SPIN_SAMPLE_LIFE: f32 = 0.05;
/// Two normals of one collider count as one surface if their dot product is above this.
const SAME_SURFACE: f64 = 0.7;
/// A tool can touch only a few surfaces at once.
pub(crate) const MAX_REJECTED: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Memory {
    /// The body at the end of the last step. If it differs now, the game has set it.
    pub last_state: Option<BodyStamp>,
    pub clear_spin: Option<SpinSample>,
    /// Surfaces that have rejected the tool and are still near it. They are not judged again.
    /// Otherwise each touch of one bounce would give an event, and another chance to stick.
    pub rejected: Vec<RejectedSurface>,
    pub block: Option<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodyStamp {
    pub position: V3,
    pub rotation: [f32; 4],
    pub velocity: V3,
    pub spin: V3,
}

impl BodyStamp {
    pub(crate) fn of(body: &BodyState) -> Self {
        Self {
            position: body.pose.translation.vector,
            rotation: body.pose.rotation.coords.into(),
            velocity: body.velocity,
            spin: body.spin,
        }
    }
}

/// The tool's spin when it was last clear of every target. A touch makes a tool spin, which must
/// not count against the hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SpinSample {
    pub spin: V3,
    /// In seconds.
    pub age: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RejectedSurface {
    pub collider: ColliderId,
    pub normal: V3,
}

impl RejectedSurface {
    pub(crate) fn matches(&self, collider: ColliderId, normal: V3d) -> bool {
        self.collider == collider && widen(self.normal).dot(&normal) > SAME_SURFACE
    }
}

/// A solid that has blocked a strict tip. The tip must draw back before it can stick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Block {
    pub blocker: ColliderId,
    /// The tip's axis when it was blocked.
    pub direction: V3,
    /// The farthest that the tip has been along it, in the world.
    pub farthest: V3,
}

impl Block {
    /// How far a tip at `tip` has yet to draw back. A metre is `unit` long.
    pub(crate) fn retreat_left(&self, tip: V3d, unit: f64) -> f64 {
        let retreat = RETREAT * unit;
        (retreat + (tip - widen(self.farthest)).dot(&widen(self.direction))).min(retreat)
    }

    /// The block once the tip has moved to `tip`, or `None` if it has drawn back far enough.
    pub(crate) fn after_move(self, tip: V3d, unit: f64) -> Option<Self> {
        let retreat_left = self.retreat_left(tip, unit);
        let farthest = if retreat_left < RETREAT * unit {
            self.farthest
        } else {
            narrow(tip)
        };
        (retreat_left > 0.0).then_some(Self { farthest, ..self })
    }
}

impl Memory {
    /// Forgets what no longer describes the body, because the game has moved or pushed it.
    pub(crate) fn forget_if_disturbed(&mut self, body: &BodyState) {
        let was_set = self
            .last_state
            .is_some_and(|last_state| last_state != BodyStamp::of(body));
        if was_set {
            self.rejected.clear();
        }
        if was_set || body.force != V3::zeros() || body.torque != V3::zeros() {
            self.clear_spin = None;
        }
    }

    /// Records `spin`, unless the tool is touching a target, which may have caused it.
    pub(crate) fn record_spin(&mut self, spin: V3, is_touching: bool) {
        if !is_touching {
            self.clear_spin = Some(SpinSample { spin, age: 0.0 });
        }
    }

    /// Ends a step of `dt` seconds.
    pub(crate) fn end_step(&mut self, body: &BodyState, dt: f32) {
        self.last_state = Some(BodyStamp::of(body));
        // Always keep a sample from this step. Otherwise a long step would expire it unused.
        let is_fresh =
            |sample: &SpinSample| sample.age == 0.0 || sample.age + dt <= SPIN_SAMPLE_LIFE;
        let aged = |sample: SpinSample| SpinSample {
            age: sample.age + dt,
            ..sample
        };
        self.clear_spin = self.clear_spin.filter(is_fresh).map(aged);
    }

    pub(crate) fn has_rejected(&self, collider: ColliderId, normal: V3d) -> bool {
        self.rejected
            .iter()
            .any(|surface| surface.matches(collider, normal))
    }

    pub(crate) fn add_rejected(&mut self, surface: RejectedSurface) {
        if self.rejected.len() == MAX_REJECTED {
            self.rejected.remove(0);
        }
        self.rejected.push(surface);
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::Isometry3;

    use super::*;
    use crate::backend::BodyKind;

    fn with_recorded_spin() -> (Memory, BodyState) {
        let (mut memory, body) = (
            Memory::default(),
            BodyState::new(BodyKind::Dynamic, Isometry3::identity()),
        );
        memory.record_spin(V3::zeros(), false);
        memory.end_step(&body, 0.02);
        (memory, body)
    }

    #[test]
    fn a_spin_sample_lasts_a_short_time() {
        let (mut memory, body) = with_recorded_spin();
        let mut touch = || {
            memory.forget_if_disturbed(&body);
            memory.record_spin(V3::x(), true);
            memory.end_step(&body, 0.02);
            memory.clear_spin.map(|sample| sample.spin)
        };
        assert_eq!([touch(), touch()], [Some(V3::zeros()), None]);
    }

    #[test]
    fn anything_that_the_game_does_to_the_body_drops_the_spin_sample() {
        let changes: [fn(&mut BodyState); 6] = [
            |body| body.pose.translation.x = 1e-4,
            |body| body.pose = Isometry3::rotation(V3::x() * 1e-3),
            |body| body.velocity.y = 1e-4,
            |body| body.spin.z = 1e-4,
            |body| body.force.x = 1e-4,
            |body| body.torque.x = 1e-4,
        ];
        for change in changes {
            let (mut memory, mut body) = with_recorded_spin();
            change(&mut body);
            memory.forget_if_disturbed(&body);
            assert_eq!(memory.clear_spin, None);
        }
    }

    #[test]
    fn a_block_lifts_only_once_the_tip_draws_back_from_its_farthest() {
        let block = Block {
            blocker: ColliderId(0),
            direction: V3::x(),
            farthest: V3::zeros(),
        };
        let pushed_on = block.after_move(V3d::new(3.0, 1.0, 0.0), 1.0).unwrap();
        assert!(pushed_on.after_move(V3d::x() * 2.991, 1.0).is_some());
        assert_eq!(pushed_on.after_move(V3d::x() * 2.989, 1.0), None);
    }
}
