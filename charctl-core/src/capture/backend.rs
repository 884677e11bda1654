//! What capture needs from an engine, beyond what walking needs.

use nalgebra::{Isometry3, Vector3};

use super::step::stepper::Stepper;
use super::world::{ColliderState, Inertia, Motion, Pin, Segment, Timing, World};
use crate::backend::{Backend, BodyId, Bounds, ColliderId, Gather, Plain, Types};

/// A world that [`Tips`](super::Tips) can step, and pin tools in.
pub trait CaptureBackend<T: Types = Plain>: Backend<T> {
    /// The game's hooks into a step, or `()`.
    type Hooks<'a>: ?Sized;
    /// The game's receiver of the engine's events, or `()`.
    type Events<'a>: ?Sized;

    /// Advances the world by each segment that [`Step::next_segment`] gives, until it gives none.
    ///
    /// Pairs that [`Step::passes_through`] names must not collide. Other bodies must not notice
    /// that the step is split.
    fn run(
        &mut self,
        step: &mut Step<'_, T>,
        callbacks: Option<(&Self::Hooks<'_>, &Self::Events<'_>)>,
    );

    /// The length and grain of a step.
    fn timing(&self) -> Timing;

    /// How a body is about to move, with `seconds` of the step left, or `None` if it has been
    /// removed.
    fn motion(&self, body: BodyId, seconds: f32) -> Option<Motion>;

    /// Whether a body is in the world, and the step will leave it alone unless something wakes it.
    /// It is asked of every stuck tool at every step, so it should be quick.
    fn is_asleep(&self, body: BodyId) -> bool {
        let _ = body;
        false
    }

    /// How a body answers an impulse, or `None` if it has been removed.
    fn inertia(&self, body: BodyId) -> Option<Inertia>;

    /// A collider as it is now, or `None` if it has been removed.
    fn collider(&self, collider: ColliderId) -> Option<ColliderState>;

    /// The box in the world around a collider, where it is now.
    fn collider_bounds(&self, collider: ColliderId) -> Option<Bounds>;

    /// The box in a body's own frame around its solid colliders, or `None` if it has none.
    fn body_bounds(&self, body: BodyId) -> Option<Bounds>;

    /// Hands `out` a body's solid colliders, each with no body and with its pose in the body's own
    /// frame.
    fn gather_body<'w>(&'w self, body: BodyId, out: &mut Gather<'_, 'w>);

    /// Teleports a dynamic body, and does not wake it. The next gather must see it there.
    fn set_pose(&mut self, body: BodyId, pose: &Isometry3<f32>);

    /// Sets a dynamic body's velocity (m/s) and spin (rad/s), and does not wake it.
    fn set_velocity(&mut self, body: BodyId, velocity: Vector3<f32>, spin: Vector3<f32>);

    /// Fixes `tool` at `seat` in the frame of `target`, and wakes both. With `old`, moves that pin
    /// instead. Gives `None` if either is gone.
    fn pin(
        &mut self,
        old: Option<Pin>,
        tool: BodyId,
        target: ColliderId,
        seat: &Isometry3<f32>,
    ) -> Option<Pin>;

    /// The force on the pin at the end of the last step, in newtons along the tool's own axes, as
    /// the tool pulls on it. Gives `None` if the pin no longer holds `tool`.
    fn pin_load(&self, pin: Pin, tool: BodyId) -> Option<Vector3<f32>>;

    /// Removes what is left of a pin, and wakes the tool.
    fn unpin(&mut self, pin: Pin, tool: BodyId);

    /// For an engine that filters only the pairs of marked colliders: marks all of a body's, and
    /// gives those that the game had not marked itself.
    fn watch_pairs(&mut self, body: BodyId) -> Vec<ColliderId> {
        let _ = body;
        Vec::new()
    }

    /// Takes back the marks that [`Self::watch_pairs`] added.
    fn unwatch_pairs(&mut self, colliders: &[ColliderId]) {
        let _ = colliders;
    }
}

/// A step under way, as [`CaptureBackend::run`] sees it.
#[derive(Debug)]
pub struct Step<'a, T: Types = Plain>(pub(super) Stepper<'a, T>);

impl<T: Types> Step<'_, T> {
    /// Captures and rejects the hits that cannot wait, and gives the next part of the step to
    /// advance `world` by. `collide` says whether the engine would stop the first collider at the
    /// second, for reasons that a gather does not know, such as the game's hooks.
    pub fn next_segment<W: CaptureBackend<T>>(
        &mut self,
        world: &mut W,
        collide: &dyn Fn(&W, ColliderId, ColliderId) -> bool,
    ) -> Option<Segment> {
        self.0.next_segment(world, collide)
    }

    /// Whether `tool` is in `collider`, or is stuck in a character, so that the two must not collide.
    #[inline]
    pub fn passes_through(&self, tool: BodyId, collider: ColliderId) -> bool {
        self.0.passes_through(tool, collider)
    }

    /// The pin that holds `tool`, if it is stuck.
    #[inline]
    pub fn pin(&self, tool: BodyId) -> Option<Pin> {
        Some(self.0.embedding(tool)?.attachment.as_ref()?.pin)
    }

    /// Whether [`CaptureBackend::watch_pairs`] marked this collider of `tool`, and the game did not.
    #[inline]
    pub fn watches(&self, tool: BodyId, collider: ColliderId) -> bool {
        self.0
            .embedding(tool)
            .is_some_and(|embedding| embedding.watched.contains(&collider))
    }
}

impl<T: Types, W: CaptureBackend<T>> World<T> for W {
    fn motion(&self, body: BodyId, seconds: f32) -> Option<Motion> {
        CaptureBackend::motion(self, body, seconds)
    }

    fn is_asleep(&self, body: BodyId) -> bool {
        CaptureBackend::is_asleep(self, body)
    }

    fn inertia(&self, body: BodyId) -> Option<Inertia> {
        CaptureBackend::inertia(self, body)
    }

    fn collider(&self, collider: ColliderId) -> Option<ColliderState> {
        CaptureBackend::collider(self, collider)
    }

    fn collider_bounds(&self, collider: ColliderId) -> Option<Bounds> {
        CaptureBackend::collider_bounds(self, collider)
    }

    fn body_bounds(&self, body: BodyId) -> Option<Bounds> {
        CaptureBackend::body_bounds(self, body)
    }

    fn gather_body<'w>(&'w self, body: BodyId, out: &mut Gather<'_, 'w>) {
        CaptureBackend::gather_body(self, body, out)
    }

    fn set_pose(&mut self, body: BodyId, pose: &Isometry3<f32>) {
        CaptureBackend::set_pose(self, body, pose)
    }

    fn set_velocity(&mut self, body: BodyId, velocity: Vector3<f32>, spin: Vector3<f32>) {
        CaptureBackend::set_velocity(self, body, velocity, spin)
    }

    fn pin(
        &mut self,
        old: Option<Pin>,
        tool: BodyId,
        target: ColliderId,
        seat: &Isometry3<f32>,
    ) -> Option<Pin> {
        CaptureBackend::pin(self, old, tool, target, seat)
    }

    fn pin_load(&self, pin: Pin, tool: BodyId) -> Option<Vector3<f32>> {
        CaptureBackend::pin_load(self, pin, tool)
    }

    fn unpin(&mut self, pin: Pin, tool: BodyId) {
        CaptureBackend::unpin(self, pin, tool)
    }

    fn watch_pairs(&mut self, body: BodyId) -> Vec<ColliderId> {
        CaptureBackend::watch_pairs(self, body)
    }

    fn unwatch_pairs(&mut self, colliders: &[ColliderId]) {
        CaptureBackend::unwatch_pairs(self, colliders)
    }
}
