//! How the suite builds in Rapier, for both forms of its world.

use charctl_core::Backend;
use charctl_core::backend::BodyKind;
use charctl_core::capture::CaptureBackend;
use charctl_core::conformance::{CaptureHarness, Feature, Form, Harness, TestBody};
use charctl_core::nalgebra::Vector3;
use charctl_rapier::{Rapier, Sets};
use rapier3d::prelude::*;

pub(crate) struct AsWorld(pub PhysicsWorld);

pub(crate) struct AsSets(pub AsWorld);

impl AsWorld {
    pub(crate) fn new(gravity: Vector3<f32>) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = gravity.into();
        Self(world)
    }

    fn weld(&self, first: RigidBodyHandle, second: RigidBodyHandle) -> FixedJointBuilder {
        let [first, second] = [first, second].map(|body| self.0.bodies[body].position());
        FixedJointBuilder::new().local_frame1(first.inv_mul(second))
    }
}

fn collider(form: Form) -> ColliderBuilder {
    let points = |vertices: &[[f32; 3]]| -> Vec<_> { vertices.iter().map(|&p| p.into()).collect() };
    match form {
        Form::Cuboid { half_extents: h } => ColliderBuilder::cuboid(h.x, h.y, h.z),
        Form::Sphere { radius } => ColliderBuilder::ball(radius),
        Form::Capsule {
            half_height,
            radius,
        } => ColliderBuilder::capsule_y(half_height, radius),
        Form::Cylinder {
            half_height,
            radius,
        } => ColliderBuilder::cylinder(half_height, radius),
        Form::Cone {
            half_height,
            radius,
        } => ColliderBuilder::cone(half_height, radius),
        Form::Hull { vertices } => ColliderBuilder::convex_hull(&points(vertices)).unwrap(),
        Form::Mesh {
            vertices,
            triangles,
        } => ColliderBuilder::trimesh(points(vertices), triangles.to_vec()).unwrap(),
        _ => unreachable!("{form:?} is not among the features"),
    }
}

impl Harness<Rapier> for AsWorld {
    const FEATURES: &'static [Feature] = &[
        Feature::Spheres,
        Feature::Capsules,
        Feature::Cylinders,
        Feature::Cones,
        Feature::Hulls,
        Feature::Meshes,
        Feature::Rotation,
        Feature::Kinematic,
        Feature::Dynamic,
        Feature::Spin,
        Feature::Sensors,
        Feature::Joints,
        Feature::Disabling,
    ];

    fn add(&mut self, body: &TestBody) -> (ColliderHandle, Option<RigidBodyHandle>) {
        let builder = match body.kind {
            BodyKind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
            BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
            _ => RigidBodyBuilder::fixed(),
        };
        let (body, collider) = self.0.insert(
            builder
                .pose(body.pose.into())
                .linvel(body.velocity.into())
                .angvel(body.spin.into()),
            collider(body.form).mass(body.mass).sensor(body.sensor),
        );
        (collider, Some(body))
    }

    fn remove(&mut self, _: ColliderHandle, body: Option<RigidBodyHandle>) {
        self.0.remove_body(body.unwrap()).unwrap();
    }

    fn step(&mut self, dt: f32) {
        self.0.integration_parameters.dt = dt;
        self.0.step();
    }

    fn backend(&mut self) -> impl Backend<Rapier> {
        &mut self.0
    }

    fn join(&mut self, first: RigidBodyHandle, second: RigidBodyHandle) {
        let joint = self.weld(first, second);
        self.0.insert_impulse_joint(first, second, joint);
    }

    fn set_enabled(&mut self, body: RigidBodyHandle, enabled: bool) {
        self.0.bodies[body].set_enabled(enabled);
    }
}

impl CaptureHarness<Rapier> for AsWorld {
    fn capture_backend(&mut self) -> &mut impl CaptureBackend<Rapier> {
        &mut self.0
    }
}

impl CaptureHarness<Rapier> for AsSets {
    fn capture_backend(&mut self) -> &mut impl CaptureBackend<Rapier> {
        self.0.capture_backend()
    }
}

/// Here fixed colliders have no body and joints make multibodies, so that both ways of building a
/// level are tried.
impl Harness<Rapier> for AsSets {
    const FEATURES: &'static [Feature] = AsWorld::FEATURES;

    fn add(&mut self, body: &TestBody) -> (ColliderHandle, Option<RigidBodyHandle>) {
        if body.kind != BodyKind::Fixed {
            return self.0.add(body);
        }
        let collider = collider(body.form).position(body.pose.into());
        (
            self.0.0.colliders.insert(collider.sensor(body.sensor)),
            None,
        )
    }

    fn remove(&mut self, collider: ColliderHandle, body: Option<RigidBodyHandle>) {
        match body {
            Some(_) => self.0.remove(collider, body),
            None => drop(self.0.0.remove_collider(collider)),
        }
    }

    fn step(&mut self, dt: f32) {
        self.0.step(dt);
    }

    fn backend(&mut self) -> impl Backend<Rapier> {
        let world = &mut self.0.0;
        Sets {
            gravity: world.gravity,
            integration_parameters: &world.integration_parameters,
            islands: &mut world.islands,
            broad_phase: &mut world.broad_phase,
            bodies: &mut world.bodies,
            colliders: &mut world.colliders,
            impulse_joints: &mut world.impulse_joints,
            multibody_joints: &mut world.multibody_joints,
            soft_bodies: &mut world.soft_bodies,
        }
    }

    fn join(&mut self, first: RigidBodyHandle, second: RigidBodyHandle) {
        let joint = self.0.weld(first, second);
        self.0
            .0
            .insert_multibody_joint(first, second, joint)
            .unwrap();
    }

    fn set_enabled(&mut self, body: RigidBodyHandle, enabled: bool) {
        self.0.set_enabled(body, enabled);
    }
}
