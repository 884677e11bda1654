//! A world with one character in it, so that a test reads as a scene.

pub(crate) use charctl_rapier::prelude::*;
pub(crate) use charctl_rapier::{ConfigBuilder, Error};

pub(crate) const X: Vector = Vector::X;
pub(crate) const Y: Vector = Vector::Y;
pub(crate) const Z: Vector = Vector::Z;
pub(crate) const STILL: Vector = Vector::ZERO;

pub(crate) const DT: f32 = 1.0 / 60.0;
pub(crate) const GRAVITY: f32 = 9.81;
pub(crate) const RADIUS: f32 = 0.3;
pub(crate) const SKIN: f32 = 0.02;
/// From the capsule's axis to a wall that it leans on.
pub(crate) const REACH: f32 = RADIUS + SKIN;

pub(crate) struct Scene {
    pub world: PhysicsWorld,
    pub hero: Character,
    /// Every event since the start.
    pub events: Vec<Event>,
}

impl Scene {
    /// The hero above the origin, and nothing else.
    pub(crate) fn void() -> Self {
        let mut world = PhysicsWorld::new();
        let hero = Character::spawn(&mut world, Config::default(), Y * SKIN).unwrap();
        Self {
            world,
            hero,
            events: Vec::new(),
        }
    }

    /// The hero standing at the origin of a wide floor.
    pub(crate) fn floor() -> Self {
        let mut scene = Self::void();
        scene.block(v(-200.0, -1.0, -200.0), v(200.0, 0.0, 200.0));
        scene.settle();
        scene
    }

    /// The hero on a platform 8 m wide, whose top starts level with the origin.
    pub(crate) fn platform(velocity: Vector) -> (Self, RigidBodyHandle) {
        let mut scene = Self::void();
        let platform = scene.kinematic(Y * -0.25, v(4.0, 0.25, 4.0), STILL);
        scene.settle();
        scene.world.bodies[platform].set_linvel(velocity, true);
        (scene, platform)
    }

    pub(crate) fn with(mut self, edit: impl FnOnce(ConfigBuilder) -> ConfigBuilder) -> Self {
        self.configure(edit);
        self
    }

    pub(crate) fn at_rate(mut self, hertz: f32) -> Self {
        self.world.integration_parameters.dt = 1.0 / hertz;
        self
    }

    pub(crate) fn configure(&mut self, edit: impl FnOnce(ConfigBuilder) -> ConfigBuilder) {
        let config = edit(self.hero.config().to_builder()).build().unwrap();
        self.hero.set_config(&mut self.world, config).unwrap();
    }

    pub(crate) fn add(&mut self, collider: ColliderBuilder) -> ColliderHandle {
        self.world.insert_collider(collider, None)
    }

    /// A fixed box between two corners.
    pub(crate) fn block(&mut self, low: Vector, high: Vector) -> ColliderHandle {
        self.add(between(low, high))
    }

    /// A fixed wall whose near face is at `x`.
    pub(crate) fn wall(&mut self, x: f32) -> ColliderHandle {
        self.block(v(x, 0.0, -20.0), v(x + 0.2, 5.0, 20.0))
    }

    /// A slope that rises along X from the floor at `x`.
    pub(crate) fn ramp(&mut self, x: f32, degrees: f32) -> ColliderHandle {
        let turn = Rotation::from_rotation_z(degrees.to_radians());
        let centre = X * x + turn * v(20.0, -0.5, 0.0);
        self.add(cuboid(v(20.0, 0.5, 20.0)).position(Pose::from_parts(centre, turn)))
    }

    /// A loose cube, 1 m wide, that stands on the floor and slides without friction.
    pub(crate) fn cube(&mut self, x: f32, mass: f32) -> RigidBodyHandle {
        self.loose(
            v(x, 0.5, 0.0),
            slippery(cuboid(Vector::splat(0.5))).mass(mass),
        )
    }

    pub(crate) fn loose(&mut self, at: Vector, collider: ColliderBuilder) -> RigidBodyHandle {
        self.world
            .insert(RigidBodyBuilder::dynamic().translation(at), collider)
            .0
    }

    /// A loose body that gravity leaves alone.
    pub(crate) fn floating(&mut self, at: Vector, collider: ColliderBuilder) -> RigidBodyHandle {
        let body = self.loose(at, collider);
        self.world.bodies[body].set_gravity_scale(0.0, true);
        body
    }

    pub(crate) fn kinematic(
        &mut self,
        at: Vector,
        half: Vector,
        velocity: Vector,
    ) -> RigidBodyHandle {
        let body = RigidBodyBuilder::kinematic_velocity_based();
        self.world
            .insert(body.translation(at).linvel(velocity), cuboid(half))
            .0
    }

    /// Another character like the hero.
    pub(crate) fn other(&mut self, feet: Vector) -> Character {
        self.hero.duplicate(&mut self.world, feet).unwrap()
    }

    pub(crate) fn teleport(&mut self, feet: Vector) {
        self.hero.teleport(&mut self.world, feet).unwrap();
    }

    pub(crate) fn launch(&mut self, body: RigidBodyHandle, velocity: Vector) {
        self.world.bodies[body].set_linvel(velocity, true);
    }

    pub(crate) fn dt(&self) -> f32 {
        self.world.integration_parameters.dt
    }

    pub(crate) fn ticks(&self, seconds: f32) -> usize {
        (seconds / self.dt()).round() as usize
    }

    pub(crate) fn feet(&self) -> Vector {
        self.hero.feet()
    }

    pub(crate) fn position(&self, body: RigidBodyHandle) -> Vector {
        self.world.bodies[body].translation()
    }

    pub(crate) fn velocity(&self, body: RigidBodyHandle) -> Vector {
        self.world.bodies[body].linvel()
    }

    /// One tick of the motor.
    pub(crate) fn tick(&mut self, input: Input) -> Outcome {
        let dt = self.dt();
        self.world.step();
        let outcome = self.hero.drive(&mut self.world, input, dt).unwrap();
        self.events.extend(self.hero.events());
        outcome
    }

    /// One tick at exactly `velocity`, without the motor.
    pub(crate) fn glide(&mut self, velocity: Vector) -> Outcome {
        let dt = self.dt();
        self.world.step();
        let outcome = self
            .hero
            .move_by(&mut self.world, velocity * dt, dt)
            .unwrap();
        self.events.extend(self.hero.events());
        outcome
    }

    /// Holds `input`, and gives the last outcome.
    pub(crate) fn hold(&mut self, seconds: f32, input: Input) -> Outcome {
        (1..self.ticks(seconds)).for_each(|_| _ = self.tick(input));
        self.tick(input)
    }

    pub(crate) fn walk(&mut self, seconds: f32, direction: Vector) -> Outcome {
        self.hold(seconds, Input::new(direction))
    }

    pub(crate) fn wait(&mut self, seconds: f32) -> Outcome {
        self.walk(seconds, STILL)
    }

    /// Lets the hero find its feet, and forgets the events of that.
    pub(crate) fn settle(&mut self) {
        self.wait(0.1);
        self.events.clear();
    }

    /// Holds `input` until `is_done`, which must be within ten seconds.
    #[track_caller]
    pub(crate) fn until(
        &mut self,
        input: Input,
        is_done: impl Fn(&Self, &Outcome) -> bool,
    ) -> Outcome {
        for _ in 0..self.ticks(10.0) {
            let outcome = self.tick(input);
            if is_done(self, &outcome) {
                return outcome;
            }
        }
        panic!("it never happened; the feet are at {}", self.feet());
    }

    /// Holds `input`, and gives the most that the feet rose.
    pub(crate) fn peak(&mut self, seconds: f32, input: Input) -> f32 {
        let start = self.feet().y;
        (0..self.ticks(seconds)).fold(0.0, |peak, _| {
            self.tick(input);
            peak.max(self.feet().y - start)
        })
    }

    /// One tick of the hero and another character.
    pub(crate) fn tick_with(&mut self, input: Input, other: &mut Character, others: Input) {
        self.tick(input);
        other.drive(&mut self.world, others, DT).unwrap();
    }

    /// The character and the world, to the bit.
    pub(crate) fn bytes(&self) -> Vec<u8> {
        bincode::serialize(&(self.hero.snapshot(), &self.world)).unwrap()
    }

    pub(crate) fn landing_speeds(&self) -> Vec<f32> {
        let speed = |event: &Event| match event {
            Event::Landed { speed, .. } => Some(*speed),
            _ => None,
        };
        self.events.iter().filter_map(speed).collect()
    }
}

pub(crate) fn v(x: f32, y: f32, z: f32) -> Vector {
    Vector::new(x, y, z)
}

pub(crate) fn go(direction: Vector) -> Input {
    Input::new(direction)
}

pub(crate) fn cuboid(half: Vector) -> ColliderBuilder {
    ColliderBuilder::cuboid(half.x, half.y, half.z)
}

pub(crate) fn between(low: Vector, high: Vector) -> ColliderBuilder {
    cuboid((high - low) / 2.0).translation((low + high) / 2.0)
}

pub(crate) fn slippery(collider: ColliderBuilder) -> ColliderBuilder {
    collider
        .friction(0.0)
        .friction_combine_rule(CoefficientCombineRule::Min)
}

/// A level mesh at the height of the origin, `width` metres and `cells` squares a side.
pub(crate) fn grid(width: f32, cells: u32) -> ColliderBuilder {
    let along = |i: u32| width * (i as f32 / cells as f32 - 0.5);
    let squares = |n: u32| (0..n).flat_map(move |i| (0..n).map(move |j| (i, j)));
    let vertices = squares(cells + 1).map(|(i, j)| v(along(i), 0.0, along(j)));
    let triangles = squares(cells).flat_map(|(i, j)| {
        let (a, b) = (i * (cells + 1) + j, (i + 1) * (cells + 1) + j);
        [[a, a + 1, b], [a + 1, b + 1, b]]
    });
    ColliderBuilder::trimesh(vertices.collect(), triangles.collect()).unwrap()
}

/// Groups that are a member of `own` and meet `meets`.
pub(crate) fn groups(own: Group, meets: Group) -> InteractionGroups {
    InteractionGroups::all()
        .with_memberships(own)
        .with_filter(meets)
}

/// A number or a vector.
pub(crate) trait Measure: Copy + std::fmt::Display {
    fn distance_to(self, other: Self) -> f32;
}

impl Measure for f32 {
    fn distance_to(self, other: Self) -> f32 {
        (self - other).abs()
    }
}

impl Measure for Vector {
    fn distance_to(self, other: Self) -> f32 {
        self.distance(other)
    }
}

#[track_caller]
pub(crate) fn near<M: Measure>(found: M, wanted: M, within: f32) {
    assert!(
        found.distance_to(wanted) <= within,
        "{found} is not within {within} of {wanted}"
    );
}

#[track_caller]
pub(crate) fn in_range(found: f32, range: impl std::ops::RangeBounds<f32> + std::fmt::Debug) {
    assert!(range.contains(&found), "{found} is not in {range:?}");
}
