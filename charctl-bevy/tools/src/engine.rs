//! A headless app on either engine, with the bodies of a scene in it.

use std::time::Duration;

use avian3d::prelude as avian;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_rapier3d::prelude as rapier;
use bevy_rapier3d::rapier::prelude::{Collider, RigidBody, RigidBodyType};
use charctl_bevy::prelude::*;
use charctl_cli::file::Fault;
use charctl_cli::scene::Scene;
use charctl_cli::stage::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Resource, clap::ValueEnum)]
pub(crate) enum Engine {
    Rapier,
    Avian,
}

impl Engine {
    /// An app with `plugins`, in which each update is one tick of `scene` in `FixedPostUpdate`, and
    /// the entity of each of the scene's bodies. Those of its characters are empty.
    pub(crate) fn app(
        self,
        scene: &Scene,
        plugins: impl FnOnce(&mut App),
    ) -> Result<(App, Vec<Entity>), Fault> {
        let tick = Duration::try_from_secs_f64(scene.dt)
            .ok()
            .filter(|tick| !tick.is_zero());
        let tick = tick.ok_or_else(|| Fault::new("dt", "a fixed tick must have a length"))?;
        let Stage { world, handles } = Stage::new(scene)?;

        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin))
            .insert_resource(self)
            .insert_resource(Time::<Fixed>::from_duration(tick))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        match self {
            Self::Rapier => {
                let context = rapier::RapierContextInitialization::InitializeDefaultRapierContext {
                    integration_parameters: world.integration_parameters,
                    rapier_configuration: rapier::RapierConfiguration {
                        gravity: world.gravity,
                        ..rapier::RapierConfiguration::new(1.0)
                    },
                    broad_phase_optimization_strategy: default(),
                };
                let plugin = rapier::RapierPhysicsPlugin::<()>::default()
                    .with_custom_initialization(context);
                app.insert_resource(rapier::TimestepMode::Fixed {
                    dt: scene.dt as f32,
                    substeps: 1,
                })
                .add_plugins(plugin.in_schedule(FixedPostUpdate));
            }
            Self::Avian => {
                app.add_plugins(avian::PhysicsPlugins::default())
                    .insert_resource(avian::Gravity(world.gravity));
            }
        }
        plugins(&mut app);
        app.finish();
        app.cleanup();
        // No time passes in the first update.
        app.update();

        let entities = handles.iter().map(|handle| {
            let mut entity = app.world_mut().spawn_empty();
            if let Some(body) = handle.map(|handle| &world.bodies[handle]) {
                self.add_body(&mut entity, body);
                for &collider in body.colliders() {
                    entity.with_children(|body| {
                        self.add_collider(&mut body.spawn_empty(), &world.colliders[collider])
                    });
                }
            }
            entity.id()
        });
        let entities = entities.collect();
        Ok((app, entities))
    }

    pub(crate) fn plugin(self) -> CharctlPlugin {
        match self {
            Self::Rapier => CharctlPlugin::rapier(),
            Self::Avian => CharctlPlugin::avian(),
        }
    }

    pub(crate) fn velocity(self, body: EntityRef) -> Vec3 {
        let velocity = match self {
            Self::Rapier => body
                .get::<rapier::Velocity>()
                .map(|velocity| velocity.linear),
            Self::Avian => body
                .get::<avian::LinearVelocity>()
                .map(|velocity| velocity.0),
        };
        velocity.unwrap_or_default()
    }

    pub(crate) fn set_velocity(self, mut body: EntityWorldMut, linear: Vec3) {
        match self {
            Self::Rapier => body.insert(rapier::Velocity {
                linear,
                ..body.get().copied().unwrap_or_default()
            }),
            Self::Avian => body.insert(avian::LinearVelocity(linear)),
        };
    }

    fn add_body(self, entity: &mut EntityWorldMut, body: &RigidBody) {
        let (linear, angular) = (body.linvel(), body.angvel());
        if self == Self::Avian && body.is_kinematic() {
            // One that has slept would start a tick later than the scene says.
            entity.insert(avian::SleepingDisabled);
        }
        entity.insert(
            Transform::from_translation(body.translation()).with_rotation(*body.rotation()),
        );
        match (self, body.body_type()) {
            (Self::Rapier, RigidBodyType::Fixed) => entity.insert(rapier::RigidBody::Fixed),
            (Self::Rapier, kind) => entity.insert((
                rapier::RigidBody::from(kind),
                rapier::Velocity { linear, angular },
            )),
            (Self::Avian, RigidBodyType::Fixed) => entity.insert(avian::RigidBody::Static),
            (Self::Avian, kind) => entity.insert((
                if kind.is_dynamic() {
                    avian::RigidBody::Dynamic
                } else {
                    avian::RigidBody::Kinematic
                },
                (
                    avian::LinearVelocity(linear),
                    avian::AngularVelocity(angular),
                ),
                (
                    avian::CenterOfMass(body.local_center_of_mass()),
                    avian::NoAutoCenterOfMass,
                ),
            )),
        };
    }

    fn add_collider(self, entity: &mut EntityWorldMut, collider: &Collider) {
        let (shape, friction, density) = (
            collider.shared_shape().clone(),
            collider.friction(),
            collider.density(),
        );
        let offset = collider.position_wrt_parent().copied().unwrap_or_default();
        entity
            .insert(Transform::from_translation(offset.translation).with_rotation(offset.rotation));
        match self {
            Self::Rapier => entity.insert((
                rapier::Collider::from(shape),
                rapier::Friction::new(friction),
                rapier::ColliderMassProperties::Density(density),
            )),
            Self::Avian => entity.insert((
                avian::Collider::from(shape),
                avian::Friction::new(friction),
                avian::ColliderDensity(density),
            )),
        };
        match (self, collider.is_sensor()) {
            (Self::Rapier, true) => _ = entity.insert(rapier::Sensor),
            (Self::Avian, true) => _ = entity.insert(avian::Sensor),
            (_, false) => {}
        }
    }
}
