//! A place to walk in: the built-in yard, or the user's own mesh.

mod builder;
mod paint;
mod shuttle;
mod stations;
mod user;
mod yard;

use std::collections::HashMap;

use charctl_cli::level::Sign;
use charctl_cli::scene::Scene;
use charctl_cli::stage::Stage;
use charctl_rapier::prelude::*;

pub(crate) use paint::{Paint, Pattern};
use shuttle::Shuttle;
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
    /// Where each station's key goes, and any others. There is at least one.
    pub spots: Vec<Spot>,
    /// The index of the spot to start at.
    pub start: usize,
    pub surfaces: Option<SurfaceHook>,
    pub shuttles: Vec<Shuttle>,
    /// Where knives lie at the start.
    pub knives: Vec<Pose>,
    /// The corners of the ground that other characters wander on.
    pub meadow: Option<[Vector; 2]>,
    /// The doors that a crowd goes through.
    pub doors: Vec<Door>,
    /// The height of the lowest thing in it, in metres.
    pub bottom: f32,
}

/// Somewhere to stand, and the way to face: anticlockwise from -Z, in radians.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub feet: Vector,
    pub yaw: f32,
    /// The index of the shuttle that it is on. `feet` is then for that shuttle at home.
    shuttle: Option<usize>,
}

impl Spot {
    fn new(feet: Vector, yaw: f32) -> Self {
        Self {
            feet,
            yaw,
            shuttle: None,
        }
    }

    pub(crate) fn ahead(self) -> Vector {
        Rotation::from_rotation_y(self.yaw) * Vector::NEG_Z
    }
}

/// The floor in the middle of a doorway. The way through is along its X.
#[derive(Clone, Copy)]
pub(crate) struct Door(pub Pose);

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
            doors: Vec::new(),
        };
        Ok((place, handles))
    }

    /// Whether a collider is a solid part of the level, and not loose or a character.
    pub(crate) fn is_wall(&self, handle: ColliderHandle) -> bool {
        let collider = &self.world.colliders[handle];
        let is_loose = (collider.parent()).is_some_and(|body| self.world.bodies[body].is_dynamic());
        self.paints.contains_key(&handle) && !collider.is_sensor() && !is_loose
    }

    /// Where the spot at `index` is just now.
    pub(crate) fn spot(&self, index: usize) -> Spot {
        let mut spot = self.spots[index];
        if let Some(shuttle) = spot.shuttle {
            spot.feet += self.shuttles[shuttle].offset(&self.world);
        }
        spot
    }
}
