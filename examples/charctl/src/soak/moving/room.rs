//! Sets a scene in steady motion, and brings it to rest again.
//!
//! A moving scene is an ordinary one. What was fixed is kinematic in it, and has a name that begins
//! with "room". The body of just that name tells the motion.

use glam::DVec3;

use crate::file::Fault;
use crate::runner::Runner;
use crate::scene::{Kind, Rigid, Scene, Triple};

pub(super) const ROOM: &str = "room";

/// A steady motion of a whole scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// Where the origin of the scene at rest starts, in metres.
    pub start: DVec3,
    /// In m/s.
    pub velocity: DVec3,
}

impl Motion {
    /// The motion that is at the origin half-way through the script, where rounding is least.
    pub fn through_origin(velocity: DVec3, scene: &Scene) -> Self {
        Self {
            start: velocity * (scene.tick_count() as f64 * scene.dt / -2.0),
            velocity,
        }
    }

    /// The motion of a scene's room, if it has one.
    pub fn of(scene: &Scene) -> Option<Self> {
        let room = &scene.bodies[scene.find(ROOM)?];
        (room.kind == Kind::Kinematic).then(|| Self {
            start: room.position.into(),
            velocity: room.velocity.into(),
        })
    }

    /// Where the origin is after `seconds`.
    pub fn after(self, seconds: f64) -> DVec3 {
        self.start + self.velocity * seconds
    }

    /// The same scene in this motion. Its first fixed body, which must be at the origin, is the room.
    pub fn apply(self, at_rest: &Scene) -> Scene {
        let mut scene = at_rest.moved(Rigid::at(self.start));
        let fixed = scene.bodies.iter_mut().filter(|b| b.kind == Kind::Fixed);
        for (number, body) in fixed.enumerate() {
            body.kind = Kind::Kinematic;
            body.name = Some(match number {
                0 => ROOM.to_owned(),
                _ => format!("{ROOM}-{number}"),
            });
        }
        add_velocity(&mut scene, self.velocity);
        scene
    }

    /// The inverse of [`Self::apply`].
    pub fn undo(self, moving: &Scene) -> Scene {
        let mut scene = moving.moved(Rigid::at(-self.start));
        add_velocity(&mut scene, -self.velocity);
        for body in &mut scene.bodies {
            let is_named = body.name.as_ref().is_some_and(|n| n.starts_with(ROOM));
            if is_named && body.kind == Kind::Kinematic {
                body.kind = Kind::Fixed;
            }
        }
        scene
    }
}

/// Sets a scene up with the engine's continuous collision detection off. That sweeps a body's path
/// in the world against walls that stand still, so in a fast room it stops a knife in open air.
pub(super) fn runner(scene: &Scene) -> Result<Runner<'_>, Fault> {
    let mut runner = Runner::new(scene)?;
    runner
        .stage_mut()
        .world
        .integration_parameters
        .max_ccd_substeps = 0;
    Ok(runner)
}

fn add_velocity(scene: &mut Scene, velocity: DVec3) {
    let add = |own: &mut Triple| *own = (DVec3::from(*own) + velocity).into();
    // A character's `velocity` is its walk, which is relative to its ground.
    let bodies = scene
        .bodies
        .iter_mut()
        .filter(|b| b.kind != Kind::Character);
    bodies.map(|body| &mut body.velocity).for_each(add);
    let steps = scene.script.iter_mut();
    steps.flat_map(|step| step.drive.values_mut()).for_each(add);
}
