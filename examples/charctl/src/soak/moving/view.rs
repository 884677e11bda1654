//! What can be seen of a play after a tick, from inside its room.

use charctl_rapier::prelude::*;
use charctl_rapier::{Mode, Release};
use glam::DVec3;

use crate::runner::Runner;

/// How far apart two places may be, in metres. A room at 100 m/s is soon 250 m from the origin,
/// where each tick rounds its place by 0.015 mm.
const PLACE: f64 = 0.003;
/// How far apart two speeds may be, in m/s.
const SPEED: f64 = 0.05;
/// How far apart two forces may be: in newtons, and as a share of their size.
const FORCE: f64 = 5.0;
const FORCE_SHARE: f64 = 0.05;

pub(super) struct View {
    characters: Vec<CharacterView>,
    bodies: Vec<BodyView>,
}

struct CharacterView {
    feet: DVec3,
    height: f32,
    grounded: bool,
    facing: DVec3,
    /// Standing and walking are one, as only a threshold parts them.
    mode: Option<Mode>,
    held: Option<RigidBodyHandle>,
    events: Vec<Event>,
}

/// All that the controller can change about a loose body.
struct BodyView {
    /// Its place among the scene's bodies.
    index: usize,
    position: DVec3,
    velocity: DVec3,
    force: DVec3,
    stuck_in: Option<ColliderHandle>,
    /// It is a tool whose fate in this step the engine's contacts had a say in.
    was_jostled: bool,
}

impl View {
    /// As seen from a room whose origin is at `origin`, and moves at `velocity`.
    pub(super) fn new(runner: &Runner<'_>, origin: DVec3, velocity: DVec3) -> Self {
        let characters = runner.characters().map(|character| CharacterView {
            feet: character.feet().as_dvec3() - origin,
            height: character.height(),
            grounded: character.is_grounded(),
            facing: character.facing().as_dvec3(),
            mode: Some(character.mode())
                .filter(|mode| !matches!(mode, Mode::Standing | Mode::Walking)),
            held: character.held(),
            events: character.events().collect(),
        });
        let stage = runner.stage();
        let bodies = stage
            .handles
            .iter()
            .enumerate()
            .filter_map(|(index, &handle)| {
                let body = &stage.world.bodies[handle?];
                body.is_dynamic().then_some(BodyView {
                    index,
                    position: body.translation().as_dvec3() - origin,
                    velocity: body.linvel().as_dvec3() - velocity,
                    force: body.user_force().as_dvec3(),
                    stuck_in: runner.tips().stuck(handle?).map(|stuck| stuck.target),
                    was_jostled: (runner.tips().events().iter())
                        .any(|event| jostled(&stage.world, event) == handle),
                })
            });
        Self {
            characters: characters.collect(),
            bodies: bodies.collect(),
        }
    }

    pub(super) fn has_crush(&self) -> bool {
        (self.characters.iter()).any(|character| character.events.contains(&Event::Crushed))
    }

    /// Whether a tool is stuck in one of the two views only, after a step in which any was jostled.
    /// That splits the step elsewhere for all of them, which can put a hit in the next one.
    pub(super) fn parts_by_the_engine(&self, rest: &Self) -> bool {
        let pairs = || self.bodies.iter().zip(&rest.bodies);
        pairs().any(|(a, b)| a.stuck_in != b.stuck_in)
            && pairs().any(|(a, b)| a.was_jostled || b.was_jostled)
    }

    /// The first way in which this differs from the view at `rest`, after a tick of `dt` seconds.
    /// Characters count as apart from this `share` of the usual distance.
    pub(super) fn difference(&self, rest: &Self, dt: f64, share: f64) -> Option<String> {
        let mut characters = self.characters.iter().zip(&rest.characters).enumerate();
        let mut bodies = self.bodies.iter().zip(&rest.bodies);
        let of_character = characters.find_map(|(number, (moving, rest))| {
            Some(format!(
                "character {number} {}",
                moving.difference(rest, share * PLACE)?
            ))
        });
        of_character.or_else(|| {
            bodies.find_map(|(moving, rest)| {
                Some(format!(
                    "bodies[{}] {}",
                    rest.index,
                    moving.difference(rest, dt)?
                ))
            })
        })
    }
}

impl CharacterView {
    fn difference(&self, rest: &Self, most: f64) -> Option<String> {
        // The order of a move's events follows that of the engine's tree, which is its own affair.
        let has_events = self.events.len() == rest.events.len()
            && (self.events.iter()).all(|a| rest.events.iter().any(|b| is_same_event(a, b)));
        apart("is at", self.feet, rest.feet, most)
            .or_else(|| unequal("has grounded", self.grounded, rest.grounded))
            .or_else(|| unequal("has the mode", self.mode, rest.mode))
            .or_else(|| apart("faces", self.facing, rest.facing, PLACE))
            .or_else(|| unequal("has the height", self.height, rest.height))
            .or_else(|| unequal("holds", self.held, rest.held))
            .or_else(|| (!has_events).then(|| words("has the events", &self.events, &rest.events)))
    }
}

impl BodyView {
    fn difference(&self, rest: &Self, dt: f64) -> Option<String> {
        // A hold makes up within a tick for where its holder is, and for how far that went.
        let speed = SPEED + 2.0 * PLACE / dt;
        let force = FORCE + FORCE_SHARE * rest.force.length();
        unequal("is stuck in", self.stuck_in, rest.stuck_in)
            .or_else(|| apart("is at", self.position, rest.position, 2.0 * PLACE))
            .or_else(|| apart("moves at", self.velocity, rest.velocity, speed))
            .or_else(|| apart("bears", self.force, rest.force, force))
    }
}

/// The tool that `event` tells of, if it bounced, was torn from a tumbling body, or stuck in another
/// place after a bounce and has been put back by the check.
fn jostled(world: &PhysicsWorld, event: &CaptureEvent) -> Option<RigidBodyHandle> {
    match *event {
        CaptureEvent::Rejected { tool, .. } => Some(tool),
        CaptureEvent::Released {
            tool,
            target,
            cause,
            ..
        } => {
            let target = world.colliders.get(target).and_then(Collider::parent);
            let is_loose = target.is_some_and(|body| world.bodies[body].is_dynamic());
            (cause == Release::Moved || (cause == Release::Pulled && is_loose)).then_some(tool)
        }
        _ => None,
    }
}

fn is_same_event(a: &Event, b: &Event) -> bool {
    match (a, b) {
        (Event::Landed { speed: a, .. }, Event::Landed { speed: b, .. }) => {
            f64::from(a - b).abs() <= SPEED
        }
        _ => a == b,
    }
}

fn apart(what: &str, moving: DVec3, rest: DVec3, most: f64) -> Option<String> {
    let is_near = moving.distance(rest) <= most;
    (!is_near).then(|| format!("{what} {moving:.4} in motion, and {rest:.4} at rest"))
}

fn unequal<T: PartialEq + std::fmt::Debug>(what: &str, moving: T, rest: T) -> Option<String> {
    (moving != rest).then(|| words(what, &moving, &rest))
}

fn words<T: std::fmt::Debug>(what: &str, moving: &T, rest: &T) -> String {
    format!("{what} {moving:?} in motion, and {rest:?} at rest")
}
