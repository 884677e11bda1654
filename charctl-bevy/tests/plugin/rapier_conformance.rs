//! The core's suite for backends, on the wrapper that gives Rapier's handles the names of entities.
//!
//! `charctl-rapier` is checked on every shape by its own tests, so boxes are enough here.

use bevy::ecs::system::SystemState;
use bevy_rapier3d::prelude::*;
use charctl_bevy::{Backend, Bevy};
use charctl_core::backend::BodyKind;
use charctl_core::conformance::{self, Feature, Form, Harness, TestBody};

use crate::fixture::{self, *};

struct Rapier {
    app: App,
    state: SystemState<CharacterWorld<'static, 'static>>,
}

impl Rapier {
    fn new(gravity: Vec3) -> Self {
        let mut app =
            fixture::app(|app| Engine::Rapier.add_to(app.add_plugins(CharctlPlugin::rapier())));
        let world = app.world_mut();
        let mut configs = world.query::<&mut RapierConfiguration>();
        configs.single_mut(world).unwrap().gravity = gravity;
        let state = SystemState::new(world);
        Self { app, state }
    }

    /// The world, with the backend's commands applied.
    fn world(&mut self) -> &mut World {
        self.state.apply(self.app.world_mut());
        self.app.world_mut()
    }

    fn set_active(&mut self, is_active: bool) {
        let world = self.world();
        let mut configs = world.query::<&mut RapierConfiguration>();
        configs.single_mut(world).unwrap().physics_pipeline_active = is_active;
    }

    /// Has bevy_rapier take up the components, with no step.
    fn sync(&mut self) {
        self.set_active(false);
        self.app.update();
        self.set_active(true);
    }
}

impl Harness<Bevy> for Rapier {
    const FEATURES: &'static [Feature] = {
        use Feature::*;
        &[Rotation, Kinematic, Dynamic, Spin, Sensors]
    };

    fn add(&mut self, body: &TestBody) -> (Entity, Option<Entity>) {
        let Form::Cuboid { half_extents: half } = body.form else {
            unreachable!("its feature is not listed")
        };
        let kind = match body.kind {
            BodyKind::Dynamic => RigidBody::Dynamic,
            BodyKind::Kinematic => RigidBody::KinematicVelocityBased,
            _ => RigidBody::Fixed,
        };
        let mut entity = self.world().spawn((
            (kind, Collider::cuboid(half.x, half.y, half.z)),
            ColliderMassProperties::Mass(body.mass),
            Transform::from_translation(body.pose.translation.vector.into())
                .with_rotation(body.pose.rotation.into()),
            Velocity {
                linear: body.velocity.into(),
                angular: body.spin.into(),
            },
        ));
        if body.sensor {
            entity.insert(Sensor);
        }
        let entity = entity.id();
        self.sync();
        (entity, Some(entity))
    }

    fn remove(&mut self, collider: Entity, _: Option<Entity>) {
        self.world().despawn(collider);
        self.sync();
    }

    fn step(&mut self, dt: f32) {
        self.world()
            .insert_resource(TimestepMode::Fixed { dt, substeps: 1 });
        self.app.update();
    }

    fn backend(&mut self) -> impl Backend<Bevy> {
        self.world();
        // The backend borrows from the parameter, which has nowhere else to live.
        Box::leak(Box::new(self.state.get_mut(self.app.world_mut()).unwrap())).backend()
    }
}

#[test]
fn the_wrapper_passes() {
    conformance::run(|gravity| Rapier::new(gravity.into())).assert_passed();
}
