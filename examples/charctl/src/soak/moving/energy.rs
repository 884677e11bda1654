//! Whether energy grows when nobody gives input, and whether any force is left behind.
//!
//! Once at the start and once after the script, everything is let go of: no buttons, and vehicles
//! and belts stand still in the room. `Account` watches the quiet that follows. At its end the
//! characters are removed, and no body may have a force on it.
//!
//! One thing is left out: **the engine's own gain**. Its solver pushes overlapping bodies apart, as
//! after a vehicle has run a prop into a wall. So a gain of the loose bodies counts only beyond what
//! the same world gains from the same moment with no character in it.

use std::borrow::Cow;

use charctl_rapier::prelude::*;
use glam::DVec3;

use super::account::{Account, Gain, loose_energy};
use super::room::{Motion, ROOM};
use crate::geometry::Build;
use crate::runner::Runner;
use crate::scene::{Buttons, Kind, Scene, Step};
use crate::soak::{Property, Violation, answer};

/// How long nobody gives input, in seconds.
const QUIET: f64 = 2.5;
/// The share by which a sum of weights may be out.
const WEIGHT_ROUNDING: f64 = 2e-3;
/// A world plays a little differently without its characters, so the engine is allowed this many
/// times its own gain.
const ENGINE_MARGIN: f64 = 2.0;

/// Changes the controller's answer after a tick.
pub type Tamper<'a> = &'a dyn Fn(&mut Runner<'_>);

/// Checks a scene, and returns how many quiet ticks it watched.
pub fn check(scene: &Scene) -> Result<u64, Violation> {
    check_with(scene, &|_| {})
}

/// As [`check`], with a controller that `tamper` breaks. This is how the check itself is tested.
pub fn check_with(scene: &Scene, tamper: Tamper<'_>) -> Result<u64, Violation> {
    let unplayed = Scene {
        script: Vec::new(),
        ..scene.clone()
    };
    Ok(quiet_after(&unplayed, tamper)? + quiet_after(scene, tamper)?)
}

/// Plays the script and then the quiet, and returns how many ticks that had.
fn quiet_after(scene: &Scene, tamper: Tamper<'_>) -> Result<u64, Violation> {
    let play = Play::new(scene, tamper);
    let mut runner = play.until(scene.tick_count())?;
    let mut account = Account::open(&play.scene, &runner, scene.tick_count());
    let (mut watched, mut engine_gain) = (0, None);
    for tick in scene.tick_count() + 1..=play.scene.tick_count() {
        play.tick(&mut runner, tick)?;
        watched += 1;
        let figures = match account.update(&runner, tick) {
            None => continue,
            Some(Gain::Character(figures)) => figures,
            Some(Gain::Bodies { joules, since }) => {
                let own = match engine_gain {
                    Some((from, own)) if from == since => own,
                    _ => engine_gain.insert((since, play.engine_gain(since)?)).1,
                };
                if joules <= ENGINE_MARGIN * own {
                    continue;
                }
                format!(
                    "the loose bodies have {joules:.2} J too much since tick {since}; \
                     with no character they gain {own:.2} J"
                )
            }
        };
        return Err(violation(Property::NoFreeEnergy, tick, figures));
    }
    let (world, _) = runner.without_characters();
    let left = world
        .bodies
        .iter()
        .map(|(_, b)| (b.user_force(), b.user_torque()));
    match { left }.find(|&left| left != (Vector::ZERO, Vector::ZERO)) {
        None => Ok(watched),
        Some((force, torque)) => Err(violation(
            Property::NoForceLeft,
            play.scene.tick_count(),
            format!("with every character removed, a body has {force} N and {torque} N·m"),
        )),
    }
}

fn violation(property: Property, tick: u64, figures: String) -> Violation {
    Violation {
        property,
        tick,
        figures,
    }
}

/// A scene with the quiet added to its script.
struct Play<'a> {
    scene: Scene,
    /// The first tick of the quiet.
    quiet_from: u64,
    tamper: Tamper<'a>,
}

impl<'a> Play<'a> {
    fn new(played: &Scene, tamper: Tamper<'a>) -> Self {
        let mut scene = played.clone();
        let velocity = Motion::of(played).unwrap_or_default().velocity;
        let mut quiet = Step {
            ticks: (QUIET / scene.dt).min(1e5) as u32,
            input: Some(Buttons::default()),
            ..Step::default()
        };
        for body in &mut scene.bodies {
            // A belt cannot be switched off, so it never runs. Nor is there water, which lifts.
            (body.surface_velocity, body.water) = (DVec3::ZERO.into(), false);
            match (body.kind, body.name.clone()) {
                (Kind::Character, Some(name)) => _ = quiet.others.insert(name, Buttons::default()),
                (Kind::Kinematic, Some(name)) if name != ROOM => {
                    quiet.drive.insert(name, velocity.into());
                }
                _ => {}
            }
        }
        scene.script.push(quiet);
        Self {
            scene,
            quiet_from: played.tick_count() + 1,
            tamper,
        }
    }

    /// Plays from the start, up to and with the tick `last`.
    fn until(&self, last: u64) -> Result<Runner<'_>, Violation> {
        let mut runner = answer(0, || Runner::new(&self.scene))?;
        (1..=last).try_for_each(|tick| self.tick(&mut runner, tick))?;
        Ok(runner)
    }

    fn tick(&self, runner: &mut Runner<'_>, tick: u64) -> Result<(), Violation> {
        let mut first = 1;
        let step = self.scene.script.iter().find(|step| {
            let is_over = tick >= first + u64::from(step.ticks);
            first += u64::from(step.ticks) * u64::from(is_over);
            !is_over
        });
        let Some(step) = step else { return Ok(()) };
        let mut step = Cow::Borrowed(step);
        if tick == self.quiet_from {
            // A turn that a box is still trying to make is input.
            if Build::of(&self.scene).turns() {
                step.to_mut().facing = Some(runner.hero_mut().facing().as_dvec3().into());
            }
            let bodies = runner.stage_mut().world.bodies.iter_mut();
            for (_, body) in bodies.filter(|(_, body)| body.is_kinematic()) {
                body.set_angvel(Vector::ZERO, true);
            }
        }
        answer(tick, || runner.step_world(&step, tick == first))?;
        answer(tick, || runner.move_characters(&step, tick == first))?;
        (self.tamper)(runner);
        self.check_forces(runner, tick)
    }

    /// The bodies bear no more than the characters that stand on loose ground weigh.
    fn check_forces(&self, runner: &Runner<'_>, tick: u64) -> Result<(), Violation> {
        let bodies = &runner.stage().world.bodies;
        let ground = |character: &Character| bodies.get(character.ground()?.body?);
        let weight = |character: &Character| {
            let config = character.config();
            f64::from(config.weight()) * config.gravity().map_or(self.scene.gravity, f64::from)
        };
        let standing = runner.characters();
        let standing = standing.filter(|one| ground(one).is_some_and(RigidBody::is_dynamic));
        let most: f64 = standing.map(weight).sum();
        let forces = bodies.iter().map(|(_, body)| body.user_force().length());
        let borne = f64::from(forces.sum::<f32>());
        if borne <= most * (1.0 + WEIGHT_ROUNDING) {
            return Ok(());
        }
        let figures = format!("the bodies bear {borne:.1} N, and what stands weighs {most:.1} N");
        Err(violation(Property::NoForceLeft, tick, figures))
    }

    /// The most that the loose bodies gain if the characters are removed after the tick `from`.
    fn engine_gain(&self, from: u64) -> Result<f64, Violation> {
        let runner = self.until(from)?;
        let room = self
            .scene
            .find(ROOM)
            .and_then(|i| runner.stage().handles[i]);
        let (mut world, mut tips) = runner.without_characters();
        let (mut least, mut gain) = (loose_energy(&world, room), 0.0_f64);
        for _ in from..self.scene.tick_count() {
            // It took the same step with the characters in it.
            let _ = tips.step(&mut world);
            let energy = loose_energy(&world, room);
            least = least.min(energy);
            gain = gain.max(energy - least);
        }
        Ok(gain)
    }
}
