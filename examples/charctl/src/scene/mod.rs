//! The scene file: a world, a character, a script of input and what should come of it.
//!
//! Units are metres, seconds and kilograms. Keys that hold their default are not written.

mod check;
mod expect;
mod io;
mod level_file;
mod rigid;
mod shape;

use std::collections::BTreeMap;

use glam::DVec3;
use serde::{Deserialize, Serialize};

pub use check::{MAX_BODIES, MAX_HULL_POINTS, MAX_MAGNITUDE, MAX_NESTING, MAX_PIECES, MAX_TICKS};
pub use expect::{AxisRanges, Expectation, Range};
pub use level_file::LevelFile;
pub use rigid::Rigid;
pub use shape::{Heightfield, Lathe, Mesh, ObjFile, Part, Shape, Voxels};

/// A point or a vector, `[x, y, z]`.
pub type Triple = [f64; 3];

/// A rotation, `[x, y, z, w]`, of any length but zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quaternion(pub [f64; 4]);

impl Default for Quaternion {
    fn default() -> Self {
        Self([0.0, 0.0, 0.0, 1.0])
    }
}

/// A whole scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// What the scene shows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub about: String,
    /// The length of a tick, in seconds.
    #[serde(default = "default_dt")]
    pub dt: f64,
    /// The direction of the capsule, of any length.
    #[serde(default = "default_up")]
    pub up: Triple,
    /// The pull against `up`, in m/s².
    #[serde(default = "default_gravity")]
    pub gravity: f64,
    /// The character's size and start.
    #[serde(default)]
    pub character: Capsule,
    /// The options of every character.
    #[serde(default)]
    pub config: Options,
    /// Everything else in the world.
    pub bodies: Vec<Body>,
    /// The input, step by step.
    pub script: Vec<Step>,
    /// What the trace must show.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Vec<Expectation>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            about: String::new(),
            dt: default_dt(),
            up: default_up(),
            gravity: default_gravity(),
            character: Capsule::default(),
            config: Options::default(),
            bodies: Vec::new(),
            script: Vec::new(),
            expect: Vec::new(),
        }
    }
}

impl Scene {
    /// `up` as a unit vector.
    pub fn unit_up(&self) -> DVec3 {
        DVec3::from(self.up).normalize()
    }

    /// How many ticks the script lasts.
    pub fn tick_count(&self) -> u64 {
        self.script.iter().map(|step| u64::from(step.ticks)).sum()
    }

    /// Each tick's step, and whether the tick is that step's first.
    pub fn ticks(&self) -> impl Iterator<Item = (&Step, bool)> {
        self.script
            .iter()
            .flat_map(|step| (0..step.ticks).map(move |tick| (step, tick == 0)))
    }

    /// Whether every body is fixed and has an ordinary surface.
    pub fn is_still(&self) -> bool {
        self.bodies.iter().all(|body| {
            body.kind == Kind::Fixed && !body.one_way && body.surface_velocity == [0.0; 3]
        })
    }

    /// The index of the body called `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.bodies
            .iter()
            .position(|body| body.name.as_deref() == Some(name))
    }
}

/// The character as it starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Capsule {
    /// Its lowest point.
    pub feet: Triple,
    /// Its radius.
    pub radius: f64,
    /// Its whole length.
    pub height: f64,
    /// The way that it faces, of any length.
    #[serde(skip_serializing_if = "is_default")]
    pub facing: Option<Triple>,
}

impl Default for Capsule {
    fn default() -> Self {
        Self {
            feet: [0.0, 0.02, 0.0],
            radius: 0.3,
            height: 1.8,
            facing: None,
        }
    }
}

/// The controller's options.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The gap kept to every solid.
    pub skin_width: f64,
    /// The steepest walkable slope.
    pub max_slope_degrees: f64,
    /// The tallest step.
    pub max_step_height: f64,
    /// The narrowest tread.
    pub min_step_width: f64,
    /// How far ground is followed down.
    pub snap_distance: f64,
    /// The mass that pushes bodies.
    pub push_mass: f64,
    /// The mass that presses on dynamic ground.
    pub weight: f64,
    /// Any other option of the controller, by its name and in its unit.
    #[serde(flatten)]
    pub others: BTreeMap<String, serde_json::Value>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            skin_width: 0.02,
            max_slope_degrees: 45.0,
            max_step_height: 0.3,
            min_step_width: 0.1,
            snap_distance: 0.3,
            push_mass: 80.0,
            weight: 0.0,
            others: BTreeMap::new(),
        }
    }
}

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Nothing.
    #[default]
    Fixed,
    /// Its velocities, which it keeps.
    Kinematic,
    /// The solver.
    Dynamic,
    /// A controller of its own, which wants to walk at the body's `velocity`.
    Character,
}

/// One body of the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Body {
    /// Its name in the trace. Needed unless it is fixed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// What moves it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Kind,
    /// Its shape.
    pub shape: Shape,
    /// Where it starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Triple,
    /// How it is turned at the start.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: Quaternion,
    /// Its starting velocity.
    #[serde(default, skip_serializing_if = "is_default")]
    pub velocity: Triple,
    /// Its starting angular velocity, in rad/s about the world's axes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spin: Triple,
    /// Its mass if it is dynamic: 1 if not given. For a character it replaces `push_mass`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mass: Option<f64>,
    /// Its coefficient of friction: 0.5 if not given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub friction: Option<f64>,
    /// A trigger volume, which blocks nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sensor: bool,
    /// Solid, but on the character's ignore list.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ignored: bool,
    /// The velocity at which it carries what stands on it, as a conveyor.
    #[serde(default, skip_serializing_if = "is_default")]
    pub surface_velocity: Triple,
    /// Blocks only feet that come from above.
    #[serde(default, skip_serializing_if = "is_default")]
    pub one_way: bool,
    /// A sensor that is swum in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub water: bool,
    /// Its walls are ladders.
    #[serde(default, skip_serializing_if = "is_default")]
    pub climbable: bool,
    /// Under 1, its surface is slippery.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grip: Option<f64>,
    /// May be picked up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grabbable: bool,
    /// May be stuck into.
    #[serde(default, skip_serializing_if = "is_default")]
    pub penetrable: bool,
    /// The point that makes it a tool.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tip: Option<Tip>,
}

impl Body {
    /// A fixed, nameless body.
    pub fn new(shape: Shape, pose: Rigid) -> Self {
        Self {
            name: None,
            kind: Kind::Fixed,
            shape,
            position: pose.translation.into(),
            rotation: pose.quaternion(),
            velocity: [0.0; 3],
            spin: [0.0; 3],
            mass: None,
            friction: None,
            sensor: false,
            ignored: false,
            surface_velocity: [0.0; 3],
            one_way: false,
            water: false,
            climbable: false,
            grip: None,
            grabbable: false,
            penetrable: false,
            tip: None,
        }
    }

    /// Its starting pose.
    pub fn pose(&self) -> Rigid {
        Rigid::from_arrays(self.position, self.rotation)
    }

    /// Whether the character must stay out of it whatever happens.
    pub fn is_barrier(&self) -> bool {
        self.kind != Kind::Dynamic && !(self.sensor || self.ignored || self.one_way)
    }
}

/// How a tip decides that it sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TipModel {
    /// The tip must be the tool's leading point.
    LeadingSupport,
    /// The tip must be the first point to arrive.
    StrictPredictive,
}

/// A point that can stick in a target. An option that is not given has the library's default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tip {
    /// The point, in the body's frame.
    pub point: Triple,
    /// The direction that it points in, in the body's frame.
    pub axis: Triple,
    /// The capture model.
    #[serde(alias = "capture_model")]
    pub model: Option<TipModel>,
    /// The greatest angle at impact.
    pub max_angle_degrees: Option<f64>,
    /// How far short the leading point may be.
    pub capture_gap: Option<f64>,
    /// How deep it may already be.
    pub capture_overlap: Option<f64>,
    /// How far the tip may be from the tool's own surface.
    pub tip_surface_tolerance: Option<f64>,
    /// The reach of the ray along the axis.
    pub probe_length: Option<f64>,
    /// The fastest spin, in rad/s.
    pub max_spin: Option<f64>,
    /// The force against sinking and pulling out, in newtons.
    pub resistance: Option<f64>,
    /// The deepest entry.
    pub max_depth: Option<f64>,
}

/// The input for some ticks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// How long it lasts.
    #[serde(deserialize_with = "io::whole")]
    pub ticks: u32,
    /// The wanted velocity.
    #[serde(default, skip_serializing_if = "is_default")]
    pub walk: Triple,
    /// The upward speed to take on the first tick, if grounded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub jump: Option<f64>,
    /// The wanted height from now on. Growing is retried until there is room.
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: Option<f64>,
    /// No gravity on the character.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fly: bool,
    /// New velocities for kinematic bodies, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub drive: BTreeMap<String, Triple>,
    /// The look direction from now on, of any length.
    #[serde(default, skip_serializing_if = "is_default")]
    pub look: Option<Triple>,
    /// Pick up what is looked at, on the first tick.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grab: bool,
    /// Let go, on the first tick.
    #[serde(default, skip_serializing_if = "is_default")]
    pub drop: bool,
    /// Throw at this speed, on the first tick.
    #[serde(default, skip_serializing_if = "is_default")]
    pub throw: Option<f64>,
    /// What the controller's motor plays, in place of `walk`, `jump`, `height` and `fly`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub input: Option<Buttons>,
    /// A velocity to add to the motor's, on the first tick.
    #[serde(default, skip_serializing_if = "is_default")]
    pub knock_back: Option<Triple>,
    /// A velocity to replace the motor's, on the first tick. It is relative to the ground, or to the
    /// ground that was left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub set_velocity: Option<Triple>,
    /// The facing from now on, of any length.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: Option<Triple>,
    /// What the motors of other characters play from now on, by name, in place of their walk.
    #[serde(default, skip_serializing_if = "is_default")]
    pub others: BTreeMap<String, Buttons>,
}

/// What the player holds down during a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Buttons {
    /// Which way to go. A length under 1 asks for that share of the speed.
    #[serde(skip_serializing_if = "is_default")]
    pub direction: Triple,
    /// Run.
    #[serde(skip_serializing_if = "is_default")]
    pub run: bool,
    /// Jump.
    #[serde(skip_serializing_if = "is_default")]
    pub jump: bool,
    /// Crouch.
    #[serde(skip_serializing_if = "is_default")]
    pub crouch: bool,
    /// Dash.
    #[serde(skip_serializing_if = "is_default")]
    pub dash: bool,
    /// Move in any direction, with no gravity.
    #[serde(skip_serializing_if = "is_default")]
    pub free: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn default_dt() -> f64 {
    1.0 / 60.0
}

fn default_up() -> Triple {
    [0.0, 1.0, 0.0]
}

fn default_gravity() -> f64 {
    9.81
}
