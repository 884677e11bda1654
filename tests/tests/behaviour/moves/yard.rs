//! A place to try a move in, at several tick rates, turned any way and in steady motion.

pub(super) use charctl_rapier::{Jump, Mode, MotorEvent};

pub(super) use crate::fixture::*;

/// A flat jump's height and take-off speed.
pub(super) const JUMP: f32 = 1.2;
pub(super) const TAKE_OFF: f32 = 4.852;

/// Places and directions are the yard's own, with Y up.
pub(super) struct Yard {
    pub scene: Scene,
    pub motor_events: Vec<MotorEvent>,
    /// It is at the yard's origin, and touches nothing.
    marker: RigidBodyHandle,
    turn: Rotation,
    velocity: Vector,
}

/// Runs `test` in each setting, with the options that `edit` gives.
pub(super) fn everywhere(edit: impl Fn(ConfigBuilder) -> ConfigBuilder, test: impl Fn(&mut Yard)) {
    let tilted = Rotation::from_scaled_axis(v(0.9, -0.4, 1.7));
    for (hertz, turn, velocity) in [
        (60.0, Rotation::IDENTITY, STILL),
        (30.0, tilted, STILL),
        (240.0, Rotation::IDENTITY, v(7.0, 0.0, -3.0)),
        (60.0, tilted, v(-12.0, 5.0, 8.0)),
    ] {
        println!("at {hertz} Hz and {velocity} m/s, turned by {turn}");
        let mut scene = Scene::void().at_rate(hertz).with(&edit);
        scene.world.gravity = turn * Y * -GRAVITY;
        scene.hero.set_up(&mut scene.world, turn * Y).unwrap();
        scene.hero.set_surfaces(surface_of);
        let marker = RigidBodyBuilder::kinematic_velocity_based().linvel(turn * velocity);
        test(&mut Yard {
            marker: scene.world.insert_body(marker),
            scene,
            motor_events: Vec::new(),
            turn,
            velocity,
        });
    }
}

pub(super) const WATER: u128 = 1;
pub(super) const LADDER: u128 = 2;
pub(super) const ICE: u128 = 3;
pub(super) const SMOOTH: u128 = 4;

pub(super) fn surface_of(touch: &Touch) -> Surface {
    match touch.user_data {
        WATER => Surface::Water,
        LADDER => Surface::Climbable,
        ICE => Surface::Slippery(0.1),
        SMOOTH => Surface::NotSteppable,
        _ => Surface::Solid,
    }
}

impl Yard {
    /// Adds a body that moves with the yard.
    pub(super) fn add(&mut self, collider: ColliderBuilder) -> RigidBodyHandle {
        let body = match self.velocity {
            STILL => RigidBodyBuilder::fixed(),
            velocity => RigidBodyBuilder::kinematic_velocity_based().linvel(self.turn * velocity),
        };
        let pose = Pose::from_parts(self.scene.position(self.marker), self.turn);
        let (body, _) = self.scene.world.insert(body.pose(pose), collider);
        self.scene.world.refresh_queries();
        body
    }

    pub(super) fn block(&mut self, low: Vector, high: Vector) -> RigidBodyHandle {
        self.add(between(low, high))
    }

    /// A wide floor with its top at the origin, and the hero standing there.
    pub(super) fn floor(&mut self) {
        self.block(v(-40.0, -1.0, -40.0), v(40.0, 0.0, 40.0));
        self.start(STILL);
    }

    /// Puts the hero down on the ground at `ground`.
    pub(super) fn start(&mut self, ground: Vector) {
        self.scene.teleport(self.to_world(ground + Y * SKIN));
        self.scene.settle();
        self.motor_events.clear();
    }

    pub(super) fn to_world(&self, place: Vector) -> Vector {
        self.scene.position(self.marker) + self.turn * place
    }

    pub(super) fn along(&self, direction: Vector) -> Vector {
        self.turn * direction
    }

    /// The point of the ground that the hero would stand on.
    pub(super) fn feet(&self) -> Vector {
        self.turn.inverse() * (self.scene.feet() - self.scene.position(self.marker)) - Y * SKIN
    }

    pub(super) fn mode(&self) -> Mode {
        self.scene.hero.mode()
    }

    pub(super) fn in_world(&self, mut input: Input) -> Input {
        input.direction = self.turn * input.direction;
        input.acceleration = self.turn * input.acceleration;
        input.root_motion = input.root_motion.map(|motion| self.turn * motion);
        input
    }

    pub(super) fn tick(&mut self, input: Input) -> Outcome {
        let outcome = self.scene.tick(self.in_world(input));
        self.motor_events.extend(self.scene.hero.motor_events());
        outcome
    }

    /// Holds `input`, and gives the highest that the feet were.
    pub(super) fn hold(&mut self, seconds: f32, input: Input) -> f32 {
        (0..self.scene.ticks(seconds).max(1)).fold(f32::MIN, |peak, _| {
            self.tick(input);
            peak.max(self.feet().y)
        })
    }

    /// Holds `input` until it is in `mode`, which must be within ten seconds. Gives the seconds.
    #[track_caller]
    pub(super) fn until(&mut self, mode: Mode, input: Input) -> f32 {
        let ticks = (1..self.scene.ticks(10.0)).find(|_| self.tick(input).mode == mode);
        let ticks =
            ticks.unwrap_or_else(|| panic!("it was never {mode:?}, and is at {}", self.feet()));
        ticks as f32 * self.scene.dt()
    }

    /// The modes that it has changed to, in order.
    pub(super) fn modes(&self) -> Vec<Mode> {
        let mode = |event: &MotorEvent| match event {
            MotorEvent::ModeChanged { to, .. } => Some(*to),
            _ => None,
        };
        self.motor_events.iter().filter_map(mode).collect()
    }

    pub(super) fn jumps(&self) -> Vec<Jump> {
        let jump = |event: &MotorEvent| match event {
            MotorEvent::Jumped(jump) => Some(*jump),
            _ => None,
        };
        self.motor_events.iter().filter_map(jump).collect()
    }
}

pub(super) fn idle() -> Input {
    go(STILL)
}
