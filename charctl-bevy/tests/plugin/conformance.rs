//! The core's suite for backends, on Avian.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use charctl_bevy::{Backend, Bevy, CharacterWorld, CharctlPlugin};
use charctl_core::backend::BodyKind;
use charctl_core::conformance::{self, Feature, Form, Harness, TestBody, Verdict};

use crate::fixture;

struct Avian {
    app: App,
    state: SystemState<CharacterWorld<'static, 'static>>,
}

impl Avian {
    fn new(gravity: Vec3) -> Self {
        let mut app = fixture::app(|app| {
            app.add_plugins((PhysicsPlugins::default(), CharctlPlugin::avian()))
                .insert_resource(Gravity(gravity));
        });
        let state = SystemState::new(app.world_mut());
        Self { app, state }
    }

    /// The world, with the backend's commands applied.
    fn world(&mut self) -> &mut World {
        self.state.apply(self.app.world_mut());
        self.app.world_mut()
    }
}

fn collider(form: Form) -> Collider {
    let points =
        |vertices: &[[f32; 3]]| vertices.iter().copied().map(Vec3::from).collect::<Vec<_>>();
    match form {
        Form::Cuboid { half_extents: half } => {
            Collider::cuboid(2.0 * half.x, 2.0 * half.y, 2.0 * half.z)
        }
        Form::Sphere { radius } => Collider::sphere(radius),
        Form::Capsule {
            half_height,
            radius,
        } => Collider::capsule(radius, 2.0 * half_height),
        Form::Cylinder {
            half_height,
            radius,
        } => Collider::cylinder(radius, 2.0 * half_height),
        Form::Cone {
            half_height,
            radius,
        } => Collider::cone(radius, 2.0 * half_height),
        Form::Hull { vertices } => Collider::convex_hull(&points(vertices)).unwrap(),
        Form::Mesh {
            vertices,
            triangles,
        } => Collider::trimesh(points(vertices), triangles.to_vec()),
        _ => unreachable!("its feature is not listed"),
    }
}

impl Harness<Bevy> for Avian {
    const FEATURES: &'static [Feature] = {
        use Feature::*;
        &[
            Spheres, Capsules, Cylinders, Cones, Hulls, Meshes, Rotation, Kinematic, Dynamic, Spin,
            Sensors, Joints, Disabling,
        ]
    };

    fn add(&mut self, body: &TestBody) -> (Entity, Option<Entity>) {
        let (collider, pose) = (collider(body.form), body.pose);
        let kind = match body.kind {
            BodyKind::Dynamic => RigidBody::Dynamic,
            BodyKind::Kinematic => RigidBody::Kinematic,
            _ => RigidBody::Static,
        };
        let mut entity = self.world().spawn((
            kind,
            ColliderDensity(body.mass / collider.shape().mass_properties(1.0).mass().max(1e-6)),
            collider,
            Transform::from_translation(pose.translation.vector.into())
                .with_rotation(pose.rotation.into()),
            (
                LinearVelocity(body.velocity.into()),
                AngularVelocity(body.spin.into()),
            ),
        ));
        if body.sensor {
            entity.insert(Sensor);
        }
        (entity.id(), Some(entity.id()))
    }

    fn remove(&mut self, collider: Entity, _: Option<Entity>) {
        self.world().despawn(collider);
    }

    fn step(&mut self, dt: f32) {
        let (world, dt) = (self.world(), Duration::from_secs_f32(dt));
        world.resource_mut::<Time<Fixed>>().set_timestep(dt);
        world.insert_resource(TimeUpdateStrategy::ManualDuration(dt));
        self.app.update();
    }

    fn backend(&mut self) -> impl Backend<Bevy> {
        self.world();
        // The backend borrows from the parameter, which has nowhere else to live.
        Box::leak(Box::new(self.state.get_mut(self.app.world_mut()).unwrap())).backend()
    }

    fn join(&mut self, first: Entity, second: Entity) {
        let anchor = self.world().get::<Position>(first).unwrap().0;
        self.world()
            .spawn(FixedJoint::new(first, second).with_anchor(anchor));
    }

    fn set_enabled(&mut self, body: Entity, enabled: bool) {
        let mut body = self.world().entity_mut(body);
        if enabled {
            body.remove::<RigidBodyDisabled>();
        } else {
            body.insert(RigidBodyDisabled);
        }
    }
}

#[test]
fn avian_passes_every_check() {
    let report = conformance::run(|gravity| Avian::new(gravity.into()));
    report.assert_passed();
    assert!(
        report
            .checks()
            .iter()
            .all(|check| check.verdict == Verdict::Passed),
        "{report}"
    );
}
