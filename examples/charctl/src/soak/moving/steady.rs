//! Whether a room in steady motion gives the same paths, events and throws as at rest.
//!
//! Three things are left out.
//!
//! - **The engine's own chaos.** With no character in it, a tumbling crate already ends elsewhere
//!   in a moving room. So after each step the bodies are put where the step at rest left them. What
//!   the controller then does to them is compared on every tick. Its continuous collision detection
//!   is off, as `room.rs` explains. What happens to a tool within a step cannot be put right, so a
//!   play ends if a bounce, or the load from a tumbling target, leaves it stuck in one room only.
//! - **Ties.** At the very edge of a ledge, rounding may rightly decide either way. So a difference
//!   counts only if it stays at other speeds, and rounding alone does not cause one at rest. The
//!   rest of a play with a tie is not counted as checked.
//! - **What follows a crush.** Fixed geometry wins over kinematic bodies then, and a moving room
//!   has none.

use charctl_rapier::prelude::*;
use glam::DVec3;

use super::room::{Motion, runner};
use super::view::View;
use crate::random::Random;
use crate::runner::Runner;
use crate::scene::{Rigid, Scene};
use crate::soak::{Property, Violation, answer};
use crate::stage::Stage;

/// How many replays of each of the two kinds must agree that a difference is no tie.
const REPLAYS: usize = 12;
/// The share by which a replay may be faster. A slower one would shrink a real fault out of sight.
const SPEED_CHANGE: f64 = 0.1;
/// How far a replay at rest shakes each body, in metres and in m/s: from a fraction of the rounding
/// in a moving room to several times that.
const SHAKE: [f64; 2] = [1e-6, 1e-4];
/// Rounding is the cause if shaking moves a character by this share of what counts as a difference.
/// With the whole of it, a drift that ends just past the limit in motion would pass for a fault.
const SHAKEN_SHARE: f64 = 0.5;
/// The least change of a spin that single precision keeps, as a share of it and in rad/s.
const TOUCH: f32 = 1e-6;
/// Queries find a body that was put less than this far from where it was, in metres.
const QUERY_MARGIN: f32 = 1e-3;

/// Changes the controller's answer after a tick in a room of this velocity.
pub type Tamper<'a> = &'a dyn Fn(&mut Runner<'_>, DVec3);

/// Checks a moving scene, and returns for how many of its ticks it could tell.
pub fn check(scene: &Scene) -> Result<u64, Violation> {
    check_with(scene, &|_, _| {})
}

/// As [`check`], with a controller that `tamper` breaks. This is how the check itself is tested.
pub fn check_with(scene: &Scene, tamper: Tamper<'_>) -> Result<u64, Violation> {
    let motion = Motion::of(scene).unwrap_or_default();
    let mut record = Record::new(motion.undo(scene), tamper)?;
    let violation = match record.replay(scene, motion, 0.0)? {
        Replay::Same(ticks) => return Ok(ticks),
        Replay::Differs(violation) => violation,
    };
    record.ticks.truncate(violation.tick as usize);
    if record.is_tie(motion)? {
        return Ok(violation.tick - 1);
    }
    Err(violation)
}

enum Replay {
    /// For this many ticks, after which there is no more to compare.
    Same(u64),
    Differs(Violation),
}

/// A play at rest.
struct Record<'a> {
    scene: Scene,
    ticks: Vec<Tick>,
    tamper: Tamper<'a>,
}

struct Tick {
    /// Every body but the characters', as the engine's step left it.
    stepped: Vec<Stepped>,
    /// After the characters' moves.
    view: View,
}

struct Stepped {
    handle: RigidBodyHandle,
    pose: Pose,
    velocity: Vector,
    spin: Vector,
}

impl<'a> Record<'a> {
    fn new(scene: Scene, tamper: Tamper<'a>) -> Result<Self, Violation> {
        let (mut runner, mut ticks) = (answer(0, || runner(&scene))?, Vec::new());
        let avatars: Vec<_> = runner.characters().map(Character::body).collect();
        for (number, (step, first)) in (1..).zip(scene.ticks()) {
            answer(number, || runner.step_world(step, first))?;
            touch_tools(&scene, runner.stage_mut());
            let Stage { world, handles } = runner.stage();
            let handles = handles.iter().flatten().filter(|h| !avatars.contains(h));
            let stepped = handles.map(|&handle| Stepped::new(world, handle)).collect();
            answer(number, || runner.move_characters(step, first))?;
            tamper(&mut runner, DVec3::ZERO);
            let view = View::new(&runner, DVec3::ZERO, DVec3::ZERO);
            if view.has_crush() {
                break;
            }
            ticks.push(Tick { stepped, view });
        }
        drop(runner);
        Ok(Self {
            scene,
            ticks,
            tamper,
        })
    }

    /// Plays `scene`, which is the recorded one in `motion`, up to its first difference.
    fn replay(&self, scene: &Scene, motion: Motion, shake: f64) -> Result<Replay, Violation> {
        let (mut runner, mut random) = (answer(0, || runner(scene))?, Random::new(shake.to_bits()));
        // The room must keep time with the controller, whose tick is in single precision.
        let dt = f64::from(scene.dt as f32);
        for ((number, (step, first)), tick) in (1..).zip(scene.ticks()).zip(&self.ticks) {
            let origin = motion.after(number as f64 * dt);
            answer(number, || runner.step_world(step, first))?;
            let (world, mut is_stale) = (&mut runner.stage_mut().world, false);
            for body in &tick.stepped {
                let mut error = || random.in_box(DVec3::splat(shake));
                is_stale |= body.put(world, origin + error(), motion.velocity + error());
            }
            if is_stale {
                world.refresh_queries();
            }
            answer(number, || runner.move_characters(step, first))?;
            (self.tamper)(&mut runner, motion.velocity);
            let view = View::new(&runner, origin, motion.velocity);
            if view.parts_by_the_engine(&tick.view) {
                return Ok(Replay::Same(number - 1));
            }
            let share = if shake > 0.0 { SHAKEN_SHARE } else { 1.0 };
            if let Some(figures) = view.difference(&tick.view, dt, share) {
                return Ok(Replay::Differs(Violation {
                    property: Property::SameWhenMoving,
                    tick: number,
                    figures,
                }));
            }
        }
        Ok(Replay::Same(self.ticks.len() as u64))
    }

    /// Whether the difference that `motion` makes by the last tick is rounding's.
    fn is_tie(&self, motion: Motion) -> Result<bool, Violation> {
        let mut random = Random::new(0);
        for _ in 0..REPLAYS {
            let other = Motion {
                start: motion.start + random.direction(),
                velocity: motion.velocity * (1.0 + random.range(0.0, SPEED_CHANGE)),
            };
            if let Replay::Same(_) = self.replay(&other.apply(&self.scene), other, 0.0)? {
                return Ok(true);
            }
            let still = Motion {
                velocity: DVec3::ZERO,
                ..other
            };
            let shifted = self.scene.moved(Rigid::at(still.start));
            let shake = random.magnitude(SHAKE[0], SHAKE[1]);
            if let Replay::Differs(_) = self.replay(&shifted, still, shake)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// A tip forgets its bounces when the game sets its body, as every replay does. So the play at rest
/// must set it too, by a turn that is too slow to matter.
fn touch_tools(scene: &Scene, Stage { world, handles }: &mut Stage) {
    for (body, handle) in scene.bodies.iter().zip(handles) {
        if let (Some(_), Some(handle)) = (body.tip, handle) {
            let tool = &mut world.bodies[*handle];
            tool.set_angvel(tool.angvel() * (1.0 + TOUCH) + TOUCH, false);
        }
    }
}

impl Stepped {
    fn new(world: &PhysicsWorld, handle: RigidBodyHandle) -> Self {
        let body = &world.bodies[handle];
        Self {
            handle,
            pose: *body.position(),
            velocity: body.linvel(),
            spin: body.angvel(),
        }
    }

    /// Puts the body in a room at `origin` and `velocity`. Returns whether queries may now miss it.
    fn put(&self, world: &mut PhysicsWorld, origin: DVec3, velocity: DVec3) -> bool {
        let body = &mut world.bodies[self.handle];
        let position = (self.pose.translation.as_dvec3() + origin).as_vec3();
        let is_near = body.translation().distance(position) < QUERY_MARGIN
            && body
                .rotation()
                .abs_diff_eq(self.pose.rotation, QUERY_MARGIN);
        body.set_position(Pose::from_parts(position, self.pose.rotation), true);
        body.set_linvel((self.velocity.as_dvec3() + velocity).as_vec3(), true);
        body.set_angvel(self.spin, true);
        !is_near
    }
}
