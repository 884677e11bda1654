//! A throwing range. Walls face -X, and tools fly along +X unless they are turned.

use charctl_rapier::prelude::*;
use charctl_rapier::{Rejection, Release};

pub(crate) const DT: f32 = 1.0 / 60.0;
pub(crate) const MASS: f32 = 0.2;
/// Of every tool, in its own frame. Its axis is X.
pub(crate) const TIP: Vector = Vector::new(0.15, 0.0, 0.0);
pub(crate) const MODELS: [CaptureModel; 2] =
    [CaptureModel::LeadingSupport, CaptureModel::StrictPredictive];

pub(crate) fn config(model: CaptureModel) -> Config {
    Config::builder().capture_model(model).build().unwrap()
}

/// Blunt, with its tip in the middle of its front face.
pub(crate) fn rod() -> ColliderBuilder {
    ColliderBuilder::cuboid(0.15, 0.01, 0.01).mass(MASS)
}

/// A handle, a blade and a point.
pub(crate) fn knife() -> ColliderBuilder {
    let base = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
    let mut point = base
        .map(|[y, z]| Vector::new(0.07, y * 0.008, z * 0.002))
        .to_vec();
    point.push(TIP);
    ColliderBuilder::compound(vec![
        (
            Pose::translation(-0.1, 0.0, 0.0),
            SharedShape::cuboid(0.05, 0.012, 0.01),
        ),
        (
            Pose::translation(0.01, 0.0, 0.0),
            SharedShape::cuboid(0.06, 0.008, 0.002),
        ),
        (Pose::IDENTITY, SharedShape::convex_hull(&point).unwrap()),
    ])
    .mass(MASS)
}

pub(crate) fn shape_for(model: CaptureModel) -> ColliderBuilder {
    if model == CaptureModel::LeadingSupport {
        rod()
    } else {
        knife()
    }
}

/// With its face at `x`.
pub(crate) fn wall(x: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid(0.25, 20.0, 20.0).translation(Vector::X * (x + 0.25))
}

/// With its top at 0.
pub(crate) fn floor() -> ColliderBuilder {
    ColliderBuilder::cuboid(30.0, 0.5, 30.0).translation(Vector::Y * -0.5)
}

/// A tool's body, with its tip at `tip`, flying point first at `velocity`.
pub(crate) fn flying(tip: Vector, velocity: Vector) -> RigidBodyBuilder {
    let rotation = Rotation::from_rotation_arc(Vector::X, velocity.normalize_or(Vector::X));
    let pose = Pose::from_parts(tip - rotation * TIP, rotation);
    RigidBodyBuilder::dynamic()
        .pose(pose)
        .linvel(velocity)
        .ccd_enabled(true)
}

pub(crate) struct Range {
    pub(crate) world: PhysicsWorld,
    pub(crate) tips: Tips,
    /// Every event so far.
    pub(crate) log: Vec<CaptureEvent>,
}

impl Range {
    pub(crate) fn new() -> Self {
        Self {
            world: PhysicsWorld::new(),
            tips: Tips::new(),
            log: Vec::new(),
        }
    }

    pub(crate) fn weightless() -> Self {
        let mut range = Self::new();
        range.world.gravity = Vector::ZERO;
        range
    }

    pub(crate) fn solid(&mut self, collider: ColliderBuilder) -> ColliderHandle {
        self.world.insert_collider(collider, None)
    }

    /// A penetrable collider with no body.
    pub(crate) fn target(&mut self, collider: ColliderBuilder) -> ColliderHandle {
        let collider = self.solid(collider);
        self.tips
            .set_penetrable(&self.world, collider, 1.0)
            .unwrap();
        collider
    }

    pub(crate) fn target_on(
        &mut self,
        body: RigidBodyBuilder,
        collider: ColliderBuilder,
    ) -> (RigidBodyHandle, ColliderHandle) {
        let (body, collider) = self.world.insert(body, collider);
        self.tips
            .set_penetrable(&self.world, collider, 1.0)
            .unwrap();
        (body, collider)
    }

    pub(crate) fn tool(
        &mut self,
        body: RigidBodyBuilder,
        shape: ColliderBuilder,
        config: Config,
    ) -> RigidBodyHandle {
        let (body, _) = self.world.insert(body, shape);
        self.tips
            .insert(&self.world, body, TIP, Vector::X, config)
            .unwrap();
        body
    }

    pub(crate) fn throw(
        &mut self,
        model: CaptureModel,
        tip: Vector,
        velocity: Vector,
    ) -> RigidBodyHandle {
        self.tool(flying(tip, velocity), shape_for(model), config(model))
    }

    /// A rod from the origin along X.
    pub(crate) fn throw_rod(&mut self, speed: f32) -> RigidBodyHandle {
        self.throw(
            CaptureModel::LeadingSupport,
            Vector::ZERO,
            Vector::X * speed,
        )
    }

    pub(crate) fn run(&mut self, ticks: usize) {
        self.run_with(ticks, &(), &());
    }

    pub(crate) fn run_with(
        &mut self,
        ticks: usize,
        hooks: &dyn PhysicsHooks,
        events: &dyn EventHandler,
    ) {
        for _ in 0..ticks {
            self.tips
                .step_with_events(&mut self.world, hooks, events)
                .unwrap();
            self.log.extend(self.tips.events());
        }
    }

    pub(crate) fn body(&mut self, body: RigidBodyHandle) -> &mut RigidBody {
        &mut self.world.bodies[body]
    }

    pub(crate) fn tip(&self, tool: RigidBodyHandle) -> Vector {
        self.world.bodies[tool].position() * TIP
    }

    pub(crate) fn stuck_in(&self, tool: RigidBodyHandle) -> Option<ColliderHandle> {
        self.tips.stuck(tool).map(|stuck| stuck.target)
    }

    /// Puts a tool's tip at `tip`, flying point first.
    pub(crate) fn relaunch(&mut self, tool: RigidBodyHandle, tip: Vector, velocity: Vector) {
        let model = flying(tip, velocity).build();
        self.body(tool).set_position(*model.position(), true);
        self.body(tool).set_vels(*model.vels(), true);
    }

    pub(crate) fn rejections(&self) -> Vec<Rejection> {
        let reason = |event: &CaptureEvent| match *event {
            CaptureEvent::Rejected { reason, .. } => Some(reason),
            _ => None,
        };
        self.log.iter().filter_map(reason).collect()
    }

    pub(crate) fn releases(&self) -> Vec<Release> {
        let cause = |event: &CaptureEvent| match *event {
            CaptureEvent::Released { cause, .. } => Some(cause),
            _ => None,
        };
        self.log.iter().filter_map(cause).collect()
    }
}

/// The pose and velocities of every body, to the bit.
pub(crate) fn bits(world: &PhysicsWorld) -> Vec<u32> {
    let numbers = world.bodies.iter().flat_map(|(_, body)| {
        let vectors = [body.translation(), body.linvel(), body.angvel()];
        vectors
            .into_iter()
            .flat_map(|v| v.to_array())
            .chain(body.rotation().to_array())
    });
    numbers.map(f32::to_bits).collect()
}

#[track_caller]
pub(crate) fn assert_near(found: Vector, wanted: Vector, tolerance: f32) {
    assert!(
        found.distance(wanted) <= tolerance,
        "{found} is not within {tolerance} of {wanted}"
    );
}
