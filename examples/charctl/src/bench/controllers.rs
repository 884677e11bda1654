//! The controllers that are timed, each alone in a world of its own.

use std::error::Error;

use charctl_rapier::prelude::*;
use rapier3d::control::KinematicCharacterController;

use super::HeapMeter;
use super::levels::Level;
use super::wander::DT;
use crate::peer;
use crate::scene::Scene;
use crate::stage::{Shapes, Stage};

/// The gap under the feet at the start of a walk, in metres: enough to clear a slope.
const START_GAP: f32 = 0.15;

pub(super) type Fallible<T> = Result<T, Box<dyn Error>>;

pub(super) trait Controller {
    fn step(&mut self);
    fn feet(&self) -> Vector;
    fn teleport(&mut self, feet: Vector) -> Fallible<()>;
    /// The timed part. Returns whether the character is grounded.
    fn move_by(&mut self, translation: Vector) -> Fallible<bool>;
}

pub(super) struct Ours {
    world: PhysicsWorld,
    character: Character,
    /// Where Rapier's own allocations are being counted apart: the meter, and the count.
    pub(super) engine: Option<(HeapMeter, f64)>,
}

impl Controller for Ours {
    fn step(&mut self) {
        self.world.step();
        if let Some((meter, count)) = &mut self.engine {
            let (bodies, body) = (&mut self.world.bodies, self.character.body());
            *count += meter(&mut || _ = bodies.get_mut(body)).allocations as f64;
        }
    }

    fn feet(&self) -> Vector {
        self.character.feet()
    }

    fn teleport(&mut self, feet: Vector) -> Fallible<()> {
        Ok(self.character.teleport(&mut self.world, feet)?)
    }

    fn move_by(&mut self, translation: Vector) -> Fallible<bool> {
        Ok(self
            .character
            .move_by(&mut self.world, translation, DT)?
            .grounded)
    }
}

/// Rapier's controller, which pushes nothing.
pub(super) struct Theirs {
    /// With none it is at its cheapest: there is nothing to update or to filter out.
    body: Option<RigidBodyHandle>,
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    shape: SharedShape,
    height: f32,
    feet: Vector,
}

impl Theirs {
    fn new(world: PhysicsWorld, config: &Config) -> Self {
        let controller = peer::controller(config);
        Self {
            body: None,
            world,
            controller,
            shape: peer::shape(config),
            height: config.height(),
            feet: Vector::ZERO,
        }
    }

    fn with_body(mut self) -> Self {
        let body = self
            .world
            .bodies
            .insert(RigidBodyBuilder::kinematic_position_based());
        let collider = ColliderBuilder::new(self.shape.clone());
        (self.world.colliders).insert_with_parent(collider, body, &mut self.world.bodies);
        self.body = Some(body);
        self
    }

    fn pose(&self, feet: Vector) -> Pose {
        Pose::from_translation(feet + Vector::Y * (self.height / 2.0))
    }

    /// Where to start from below `spot`, if there is ground and room.
    pub(super) fn start_below(&self, spot: Vector) -> Option<Vector> {
        let (_, drop) = self.world.cast_ray(
            &Ray::new(spot, -Vector::Y),
            f32::MAX,
            true,
            QueryFilter::default(),
        )?;
        let feet = spot + Vector::Y * (START_GAP - drop);
        let queries = self.world.query_pipeline();
        queries
            .intersect_shape(self.pose(feet), &*self.shape)
            .next()
            .is_none()
            .then_some(feet)
    }
}

impl Controller for Theirs {
    fn step(&mut self) {
        self.world.step();
    }

    fn feet(&self) -> Vector {
        self.feet
    }

    fn teleport(&mut self, feet: Vector) -> Fallible<()> {
        self.feet = feet;
        if let Some(body) = self.body {
            let pose = self.pose(feet);
            self.world.bodies[body].set_position(pose, true);
        }
        Ok(())
    }

    fn move_by(&mut self, translation: Vector) -> Fallible<bool> {
        let filter = QueryFilter {
            exclude_rigid_body: self.body,
            ..QueryFilter::default()
        };
        let (queries, pose) = (
            self.world.query_pipeline_with_filter(filter),
            self.pose(self.feet),
        );
        let moved =
            self.controller
                .move_shape(DT, &queries, &*self.shape, &pose, translation, |_| {});
        self.feet += moved.translation;
        if let Some(body) = self.body {
            self.world.bodies[body]
                .set_next_kinematic_translation(pose.translation + moved.translation);
        }
        Ok(moved.grounded)
    }
}

/// charctl's, and Rapier's without a body and with one.
pub(super) fn controllers(level: &Level, config: Config) -> Fallible<(Ours, [Theirs; 2])> {
    let scene = Scene {
        bodies: level.bodies.clone(),
        ..Scene::default()
    };
    let shapes = Shapes::new(&scene)?;
    let [mut world, bare, bodied] = [(); 3].map(|()| {
        let mut world = Stage::with_shapes(&scene, &shapes).world;
        world.step();
        world
    });
    let theirs = [
        Theirs::new(bare, &config),
        Theirs::new(bodied, &config).with_body(),
    ];
    let character = Character::spawn(&mut world, config, Vector::ZERO)?;
    Ok((
        Ours {
            world,
            character,
            engine: None,
        },
        theirs,
    ))
}
