//! Keeps account of the energy in a room where nobody gives input. All is relative to the room.
//!
//! A character has no mass in the engine, and loose ground carries it for nothing. So one sum for
//! everything would not hold, and there are two accounts.
//!
//! - The loose bodies together have no more than they began with, and what the characters had to
//!   give. That is counted once, so a loop that gains a little on each round shows.
//! - Each character has no more, for its mass, than it began with or a loose body beside it has.

use std::collections::BTreeMap;

use charctl_rapier::Mode;
use charctl_rapier::prelude::*;
use charctl_rapier::rapier3d::parry::bounding_volume::BoundingVolume;
use glam::DVec3;

use super::room::ROOM;
use crate::runner::Runner;
use crate::scene::Scene;

/// A press may be kept for this long, in seconds, and a hold may take this long to get its body to
/// where the last look put it. Both are input still.
const PRESS_TIME: f64 = 0.15;
const HOLD_TIME: f64 = 1.0;
/// A held body that is slower than this beside its holder for a `WINDOW` has arrived, in m/s. One
/// that a landing has swung past its place is slow for a moment, before it comes back.
const ARRIVED: f64 = 0.1;
/// Anything may be this far from where its motion would take it, in metres. Contacts are soft, and a
/// character keeps a skin between itself and what comes near.
const PLAY: f64 = 0.05;
/// A character's speed is taken over this long, in seconds, so that it does not follow the tick rate.
const WINDOW: f64 = 0.1;
/// A body that meets a round character at a slant can send it off this many times as fast.
const WEDGE: f64 = 2.0;

/// Energy that came from nowhere.
pub(super) enum Gain {
    /// The loose bodies have this much too much, counted from the tick `since`.
    Bodies {
        joules: f64,
        since: u64,
    },
    Character(String),
}

pub(super) struct Account {
    room: Option<RigidBodyHandle>,
    dt: f64,
    /// The last tick with input.
    last_input: u64,
    /// The tick from which the loose bodies are counted, and their energy then, in joules.
    since: u64,
    opening: f64,
    is_open: bool,
    /// The last tick on which a held body had not arrived.
    hold_busy: Option<u64>,
    characters: Vec<Entry>,
    /// Where each body was after the last tick, by its handle.
    places: BTreeMap<(u32, u32), DVec3>,
}

/// What is known of one character. Energies are for each kilogram, in J/kg.
struct Entry {
    feet: DVec3,
    height: f32,
    /// The most that has lain on its head, in kilograms. Loose ground carries that for nothing too.
    load: f32,
    /// It has stood since its last input.
    has_landed: bool,
    /// Where the present window began.
    window_feet: DVec3,
    /// The most energy that it may have.
    allowed: f64,
    /// The most energy that it has had, and its least potential energy.
    most: f64,
    least: f64,
}

/// The room, as a frame.
#[derive(Clone, Copy)]
struct Frame {
    origin: DVec3,
    velocity: DVec3,
    gravity: DVec3,
}

impl Frame {
    fn of(world: &PhysicsWorld, room: Option<RigidBodyHandle>) -> Self {
        let room = room.map(|room| &world.bodies[room]);
        Self {
            origin: room.map_or(DVec3::ZERO, |room| room.translation().as_dvec3()),
            velocity: room.map_or(DVec3::ZERO, |room| room.linvel().as_dvec3()),
            gravity: world.gravity.as_dvec3(),
        }
    }

    fn place(self, point: Vector) -> DVec3 {
        point.as_dvec3() - self.origin
    }

    fn speed(self, velocity: Vector) -> f64 {
        velocity.as_dvec3().distance(self.velocity)
    }

    /// Of a kilogram at `place` and `speed`, in joules.
    fn energy(self, place: DVec3, speed: f64) -> f64 {
        speed * speed / 2.0 - self.gravity.dot(place)
    }
}

fn loose(world: &PhysicsWorld) -> impl Iterator<Item = &RigidBody> {
    let bodies = world.bodies.iter().map(|(_, body)| body);
    bodies.filter(|body| body.is_dynamic())
}

/// The kinetic and potential energy of the loose bodies, in joules.
pub(super) fn loose_energy(world: &PhysicsWorld, room: Option<RigidBodyHandle>) -> f64 {
    let frame = Frame::of(world, room);
    let energy = |body: &RigidBody| {
        let (place, speed) = (
            frame.place(body.center_of_mass()),
            frame.speed(body.linvel()),
        );
        let inertia = body
            .mass_properties()
            .local_mprops
            .reconstruct_inertia_matrix();
        let spin = body.rotation().inverse() * body.angvel();
        f64::from(body.mass()) * frame.energy(place, speed)
            + f64::from(spin.dot(inertia * spin)) / 2.0
    };
    loose(world).map(energy).sum()
}

impl Account {
    /// After `last_input`, the last tick of the script.
    pub(super) fn open(scene: &Scene, runner: &Runner<'_>, last_input: u64) -> Self {
        let room = scene.find(ROOM).and_then(|i| runner.stage().handles[i]);
        let frame = Frame::of(&runner.stage().world, room);
        let entry = |character: &Character| Entry {
            feet: frame.place(character.feet()),
            height: character.height(),
            window_feet: frame.place(character.feet()),
            load: 0.0,
            has_landed: false,
            allowed: 0.0,
            most: 0.0,
            least: 0.0,
        };
        Self {
            room,
            dt: scene.dt,
            last_input,
            since: last_input,
            opening: 0.0,
            is_open: false,
            hold_busy: None,
            places: BTreeMap::new(),
            characters: runner.characters().map(entry).collect(),
        }
    }

    /// Takes in a tick, and tells of any gain.
    pub(super) fn update(&mut self, runner: &Runner<'_>, tick: u64) -> Option<Gain> {
        let world = &runner.stage().world;
        let frame = Frame::of(world, self.room);
        // Standing up when there is room at last is the end of a crouch's input. A dash and a mantle
        // run to their end from one press, and parting after a crush is the end of what caused that.
        let is_busy =
            |character: &Character| matches!(character.mode(), Mode::Dashing | Mode::Mantling);
        let mut pairs = runner.characters().zip(&self.characters);
        if runner.is_leaving_a_crush()
            || pairs
                .any(|(character, entry)| character.height() != entry.height || is_busy(character))
        {
            (self.last_input, self.is_open) = (tick, false);
        }
        let seconds = (tick - self.last_input) as f64 * self.dt;
        let window = (WINDOW / self.dt).ceil() as u64;
        let window_end = tick
            .is_multiple_of(window)
            .then_some(window as f64 * self.dt);
        let lenders = self.lenders(runner, frame);
        let (mut gain, mut given, mut is_hold_busy) = (None, 0.0, false);
        for (number, (character, entry)) in
            runner.characters().zip(&mut self.characters).enumerate()
        {
            let velocity = (frame.place(character.feet()) - entry.feet) / self.dt;
            let held = character.held().and_then(|held| world.bodies.get(held));
            is_hold_busy |= held.is_some_and(|held| {
                let relative = held.linvel().as_dvec3() - frame.velocity - velocity;
                (relative + frame.gravity * self.dt / 2.0).length() > ARRIVED
            });
            let lent = lent_speed(world, &lenders, character);
            let speeds = (velocity.length(), lent);
            let figures = entry.update(frame, character, speeds, (self.dt, window_end));
            if seconds <= PRESS_TIME {
                entry.restart(frame, velocity.length() + frame.gravity.length() * self.dt);
            } else if let Some(figures) = figures {
                gain = Some(Gain::Character(format!("character {number} {figures}")));
            }
            let config = character.config();
            entry.load = entry.load.max(load_on(world, &lenders, character));
            let mass = config.push_mass().max(config.weight())
                + held.map_or(0.0, RigidBody::mass)
                + entry.load;
            given += f64::from(mass) * (entry.most - entry.least);
            // A held body follows its holder at once, and not a window later. It goes as far again
            // to make up for the move that it missed.
            let following = 2.0 * velocity.length();
            given += f64::from(held.map_or(0.0, RigidBody::mass)) * following * following / 2.0;
        }

        let energy = loose_energy(world, self.room);
        if !self.is_open {
            (self.since, self.opening) = (tick, energy);
            self.hold_busy = is_hold_busy.then_some(tick).or(self.hold_busy);
            let has_arrived = self.hold_busy.is_none_or(|busy| tick - busy >= window);
            self.is_open = seconds > PRESS_TIME && (has_arrived || seconds > HOLD_TIME);
        }
        let mass: f32 = loose(world).map(RigidBody::mass).sum();
        let joules =
            energy - self.opening - given - f64::from(mass) * frame.gravity.length() * PLAY;
        let since = self.since;
        gain.or((joules > 0.0).then_some(Gain::Bodies { joules, since }))
    }
}

impl Entry {
    fn restart(&mut self, frame: Frame, speed: f64) {
        self.allowed = frame.energy(self.feet, speed);
        (self.most, self.least) = (self.allowed, frame.energy(self.feet, 0.0));
        (self.window_feet, self.has_landed) = (self.feet, false);
    }

    /// Takes in a tick of `dt` at `speed`, beside what could give it the speed `lent`. The tick may
    /// end a window of so many seconds. Tells of any gain.
    fn update(
        &mut self,
        frame: Frame,
        character: &Character,
        (speed, lent): (f64, f64),
        (dt, window_end): (f64, Option<f64>),
    ) -> Option<String> {
        (self.feet, self.height) = (frame.place(character.feet()), character.height());
        self.least = self.least.min(frame.energy(self.feet, 0.0));
        // Legs that are still braking keep their pace up a slope or a step. In a jump, air control
        // takes back the walk that it began with, which may have been against the ground's motion.
        self.has_landed |= character.is_grounded();
        let is_walking = character.is_grounded() && character.velocity() != Vector::ZERO;
        let is_braking = is_walking || !self.has_landed;
        let own = if is_braking { speed } else { 0.0 };
        let mut allowed = frame.energy(self.feet, own + lent);
        if !is_braking {
            // A lender lifts it no faster than it moves, so one that only trembles lends nothing.
            allowed = allowed.min(self.allowed + lent * (lent / 2.0 + frame.gravity.length() * dt));
        }
        self.allowed = self.allowed.max(allowed);

        let seconds = window_end?;

        let from = std::mem::replace(&mut self.window_feet, self.feet);
        let (way, lowest) = (
            from.distance(self.feet),
            [from, self.feet].map(|at| frame.energy(at, 0.0)),
        );
        let speed = (way - PLAY).max(0.0) / seconds;
        let energy = lowest[0].min(lowest[1]) + speed * speed / 2.0;
        self.most = self.most.max(frame.energy(self.feet, way / seconds));
        let excess = energy - self.allowed - frame.gravity.length() * PLAY;
        if character.is_grounded() && !is_braking && speed == 0.0 {
            // It has come to rest, and what it had is spent.
            self.allowed = self.allowed.min(frame.energy(self.feet, lent));
        }
        (excess > 0.0).then(|| {
            format!("has {excess:.2} J/kg too much, and went {way:.3} m in {seconds:.2} s")
        })
    }
}

/// Something that may set a character moving: a loose body, a character that one carries or that
/// falls, one that is still braking and pushes or carries others as it does, or one that any of
/// those presses against another.
struct Lender {
    body: RigidBodyHandle,
    bounds: Aabb,
    /// Of its fastest part, in m/s.
    speed: f64,
}

impl Account {
    fn lenders(&mut self, runner: &Runner<'_>, frame: Frame) -> Vec<Lender> {
        let world = &runner.stage().world;
        let is_adrift = |character: &&Character| match character.ground() {
            None => true,
            Some(ground) => ground.body.is_some_and(|b| world.bodies[b].is_dynamic()),
        };
        let pushes_on = |character: &&Character| {
            character.config().pushes_characters() && character.velocity() != Vector::ZERO
        };
        let adrift: Vec<_> = runner
            .characters()
            .filter(|character| is_adrift(character) || pushes_on(character))
            .map(Character::body)
            .collect();
        let lender = |(handle, body): (RigidBodyHandle, &RigidBody)| {
            // Continuous detection moves a body without changing its velocity, so both count.
            let place = frame.place(body.center_of_mass());
            let before = self.places.insert(handle.into_raw_parts(), place);
            let moved = before.map_or(0.0, |before| before.distance(place) / self.dt);
            let speed = if body.is_dynamic() {
                moved.max(frame.speed(body.linvel()))
            } else {
                moved
            };
            let boxes = body
                .colliders()
                .iter()
                .map(|&c| world.colliders[c].compute_aabb());
            let bounds = boxes.reduce(|a, b| a.merged(&b))?;
            let speed = speed + f64::from(body.angvel().length() * bounds.half_extents().length());
            Some(Lender {
                body: handle,
                bounds: bounds.loosened((PLAY + speed * self.dt) as f32),
                speed,
            })
        };
        let (mut lenders, others): (Vec<_>, Vec<_>) = (world.bodies.iter().filter_map(lender))
            .partition(|it| world.bodies[it.body].is_dynamic() || adrift.contains(&it.body));
        let passing_on = |other: Lender| {
            let character = runner.characters().find(|it| it.body() == other.body)?;
            let speed = other.speed.min(lent_speed(world, &lenders, character));
            Some(Lender { speed, ..other })
        };
        let passed_on: Vec<_> = others.into_iter().filter_map(passing_on).collect();
        lenders.extend(passed_on);
        lenders
    }
}

/// The mass of the loose bodies that lie on a character's head, in kilograms.
fn load_on(world: &PhysicsWorld, lenders: &[Lender], character: &Character) -> f32 {
    let own = world.colliders[character.collider()].compute_aabb();
    let touching = lenders.iter().filter(|it| it.bounds.intersects(&own));
    let is_overhead = |body: &&RigidBody| {
        (body.center_of_mass() - character.feet()).dot(character.up()) > character.height()
    };
    let bodies = touching.map(|it| &world.bodies[it.body]);
    let loads = bodies.filter(|body| body.is_dynamic()).filter(is_overhead);
    loads.map(RigidBody::mass).sum()
}

/// The speed that the lenders whose bounds touch a character's can give it, in m/s.
fn lent_speed(world: &PhysicsWorld, lenders: &[Lender], character: &Character) -> f64 {
    let own = world.colliders[character.collider()].compute_aabb();
    let is_beside =
        |lender: &&Lender| lender.body != character.body() && lender.bounds.intersects(&own);
    let speeds = lenders.iter().filter(is_beside).map(|lender| lender.speed);
    WEDGE * speeds.fold(0.0, f64::max)
}
