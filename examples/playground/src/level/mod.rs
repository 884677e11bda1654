//! A place to walk in: the built-in yard, or the user's own mesh.

mod builder;
mod paint;
mod stations;
mod user;
mod yard;

use std::collections::HashMap;
use std::f32::consts::TAU;

use charctl_cli::level::Sign;
use charctl_cli::scene::Scene;
use charctl_cli::stage::Stage;
use charctl_rapier::prelude::*;

pub(crate) use paint::{Paint, Pattern};
pub(crate) use stations::BELT_SPEED;
pub(crate) use user::from_file;
pub(crate) use yard::yard;

use crate::Fallible;

type SurfaceHook = Box<dyn Fn(&Touch) -> Surface + Send + Sync>;

/// A world, and what the game and the view need to know of it.
pub(crate) struct Place {
    pub world: PhysicsWorld,
    pub tips: Tips,
    /// Every collider but the characters'.
    pub paints: HashMap<ColliderHandle, Paint>,
    /// The names of the stations, and the lesser signs in them.
    pub names: Vec<Sign>,
    pub signs: Vec<Sign>,
    /// Bodies that show their mass.
    pub weighed: Vec<RigidBodyHandle>,
    /// Where each number key goes, and any others. There is at least one.
    pub spots: Vec<Spot>,
    /// The index of the spot to start at.
    pub start: usize,
    pub surfaces: Option<SurfaceHook>,
    pub shuttles: Vec<Shuttle>,
    /// Where knives lie at the start.
    pub knives: Vec<Pose>,
    /// The corners of the ground that other characters wander on.
    pub meadow: Option<[Vector; 2]>,
    /// The height of the lowest thing in it, in metres.
    pub bottom: f32,
}

/// Somewhere to stand, and the way to face: anticlockwise from -Z, in radians.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub feet: Vector,
    pub yaw: f32,
}

/// A platform that goes to and fro, and waits at each end.
pub(crate) struct Shuttle {
    body: RigidBodyHandle,
    home: Vector,
    travel: Vector,
    /// Of a round trip, in seconds.
    period: f32,
}

impl Place {
    /// The world of `scene`, whose bodies have `paints`, and their handles in the same order.
    fn new(scene: &Scene, paints: &[Paint]) -> Fallible<(Self, Vec<RigidBodyHandle>)> {
        let stage = Stage::new(scene)?;
        let tips = charctl_cli::tips::tips(scene, &stage)?;
        let surfaces = stage.surfaces(scene).map(|hook| Box::new(hook) as _);
        let handles: Vec<_> = stage.handles.into_iter().flatten().collect();
        let mut world = stage.world;
        world.refresh_queries();
        let painted = handles.iter().zip(paints).flat_map(|(&body, &paint)| {
            let colliders = world.bodies[body].colliders().iter();
            colliders.map(move |&collider| (collider, paint))
        });
        let lows = (world.colliders.iter()).map(|(_, collider)| collider.compute_aabb().mins.y);
        let place = Self {
            paints: painted.collect(),
            bottom: lows.fold(f32::MAX, f32::min),
            world,
            tips,
            surfaces,
            names: Vec::new(),
            signs: Vec::new(),
            weighed: Vec::new(),
            spots: Vec::new(),
            start: 0,
            shuttles: Vec::new(),
            knives: Vec::new(),
            meadow: None,
        };
        Ok((place, handles))
    }

    /// Whether a collider is a solid part of the level, and not loose or a character.
    pub(crate) fn is_wall(&self, handle: ColliderHandle) -> bool {
        let collider = &self.world.colliders[handle];
        let is_loose = (collider.parent()).is_some_and(|body| self.world.bodies[body].is_dynamic());
        self.paints.contains_key(&handle) && !collider.is_sensor() && !is_loose
    }

    /// Gives each shuttle the velocity that takes it, in `dt`, to where it belongs at `time`.
    pub(crate) fn drive_shuttles(&mut self, time: f64, dt: f32) {
        for shuttle in &self.shuttles {
            let phase = (time / f64::from(shuttle.period)).fract() as f32;
            // Clipping the wave makes the waits, and the cubic eases in and out of them.
            let share = (0.5 - 0.65 * (phase * TAU).cos()).clamp(0.0, 1.0);
            let target = shuttle.home + shuttle.travel * (share * share * (3.0 - 2.0 * share));
            let body = &mut self.world.bodies[shuttle.body];
            body.set_linvel((target - body.translation()) / dt, true);
        }
    }
}
