//! What a tool that is not stuck remembers from one step to the next.

use crate::backend::{BodyState, ColliderId};
use crate::math::{V3, V3d, narrow, widen};

/// How far a tool must draw back from a blocker to try again, in metres.
const RETREAT: f64 = 0.01;
/// How long the spin from before an impact stands in for the spin after it, in seconds.
const EVIDENCE_LIFE: f32 = 0.05;
/// The cosine of the angle within which two normals of one collider are of one surface.
const SAME_SURFACE: f64 = 0.7;
/// A tool can touch only a few surfaces at once.
pub(crate) const MAX_REFUSALS: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Memory {
    /// The body as the last step left it, to tell what the game has done since.
    pub left: Option<Stamp>,
    pub evidence: Option<Evidence>,
    /// Surfaces that have rejected the tool, and that it has not left. Without them, a tool would
    /// be judged anew at each tumble and jitter of one bounce.
    pub refusals: Vec<Refusal>,
    pub block: Option<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stamp {
    pub position: V3,
    pub rotation: [f32; 4],
    pub velocity: V3,
    pub spin: V3,
}

impl Stamp {
    pub(crate) fn of(body: &BodyState) -> Self {
        Self {
            position: body.pose.translation.vector,
            rotation: body.pose.rotation.coords.into(),
            velocity: body.velocity,
            spin: body.spin,
        }
    }
}

/// The tool's spin when it was last clear of every target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Evidence {
    pub spin: V3,
    pub age: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Refusal {
    pub collider: ColliderId,
    pub normal: V3,
}

impl Refusal {
    pub(crate) fn is_of(&self, collider: ColliderId, normal: V3d) -> bool {
        self.collider == collider && widen(self.normal).dot(&normal) > SAME_SURFACE
    }
}

/// A blocker that a strict tip has seen, and must draw back from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Block {
    pub blocker: ColliderId,
    /// The tip's axis then.
    pub direction: V3,
    /// The farthest that the tip has been along it, in the world.
    pub farthest: V3,
}

impl Block {
    /// How far a tip at `tip` has yet to draw back.
    pub(crate) fn owed(&self, tip: V3d) -> f64 {
        (RETREAT + (tip - widen(self.farthest)).dot(&widen(self.direction))).min(RETREAT)
    }

    /// The block once the tip has moved to `tip`, or `None` if that lifts it.
    pub(crate) fn followed(self, tip: V3d) -> Option<Self> {
        let owed = self.owed(tip);
        let farthest = if owed < RETREAT {
            self.farthest
        } else {
            narrow(tip)
        };
        (owed > 0.0).then_some(Self { farthest, ..self })
    }
}

impl Memory {
    /// Forgets what no longer describes the body, because the game has moved or pushed it.
    pub(crate) fn notice(&mut self, body: &BodyState) {
        let was_set = self.left.is_some_and(|left| left != Stamp::of(body));
        if was_set {
            self.refusals.clear();
        }
        if was_set || body.force != V3::zeros() || body.torque != V3::zeros() {
            self.evidence = None;
        }
    }

    /// Keeps `spin` as evidence, unless the tool is touching a target: then it may be the impact's.
    pub(crate) fn witness(&mut self, spin: V3, is_touching: bool) {
        if !is_touching {
            self.evidence = Some(Evidence { spin, age: 0.0 });
        }
    }

    /// Ends a step of `dt` seconds.
    pub(crate) fn leave(&mut self, body: &BodyState, dt: f32) {
        self.left = Some(Stamp::of(body));
        // What was seen at the start of this step is fresh, however long the step.
        let is_fresh =
            |evidence: &Evidence| evidence.age == 0.0 || evidence.age + dt <= EVIDENCE_LIFE;
        let aged = |evidence: Evidence| Evidence {
            age: evidence.age + dt,
            ..evidence
        };
        self.evidence = self.evidence.filter(is_fresh).map(aged);
    }

    pub(crate) fn bars(&self, collider: ColliderId, normal: V3d) -> bool {
        self.refusals
            .iter()
            .any(|refusal| refusal.is_of(collider, normal))
    }

    pub(crate) fn refuse(&mut self, refusal: Refusal) {
        if self.refusals.len() == MAX_REFUSALS {
            self.refusals.remove(0);
        }
        self.refusals.push(refusal);
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::Isometry3;

    use super::*;
    use crate::backend::BodyKind;

    fn witnessed() -> (Memory, BodyState) {
        let (mut memory, body) = (
            Memory::default(),
            BodyState::new(BodyKind::Dynamic, Isometry3::identity()),
        );
        memory.witness(V3::zeros(), false);
        memory.leave(&body, 0.02);
        (memory, body)
    }

    #[test]
    fn evidence_lasts_a_short_time() {
        let (mut memory, body) = witnessed();
        let mut touch = || {
            memory.notice(&body);
            memory.witness(V3::x(), true);
            memory.leave(&body, 0.02);
            memory.evidence.map(|evidence| evidence.spin)
        };
        assert_eq!([touch(), touch()], [Some(V3::zeros()), None]);
    }

    #[test]
    fn anything_that_the_game_does_to_the_body_voids_the_evidence() {
        let changes: [fn(&mut BodyState); 6] = [
            |body| body.pose.translation.x = 1e-4,
            |body| body.pose = Isometry3::rotation(V3::x() * 1e-3),
            |body| body.velocity.y = 1e-4,
            |body| body.spin.z = 1e-4,
            |body| body.force.x = 1e-4,
            |body| body.torque.x = 1e-4,
        ];
        for change in changes {
            let (mut memory, mut body) = witnessed();
            change(&mut body);
            memory.notice(&body);
            assert_eq!(memory.evidence, None);
        }
    }

    #[test]
    fn a_block_lifts_only_once_the_tip_draws_back_from_its_farthest() {
        let block = Block {
            blocker: ColliderId(0),
            direction: V3::x(),
            farthest: V3::zeros(),
        };
        let pushed_on = block.followed(V3d::new(3.0, 1.0, 0.0)).unwrap();
        assert!(pushed_on.followed(V3d::x() * 2.991).is_some());
        assert_eq!(pushed_on.followed(V3d::x() * 2.989), None);
    }
}
