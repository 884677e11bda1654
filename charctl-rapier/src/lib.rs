#![doc = include_str!("../README.md")]
//!
//! Start at [`Character`], which lists its methods by task. Its options are a [`Config`]. A game
//! that owns Rapier's sets itself passes [`Sets`] as the world.

mod capture;
mod change;
mod gather;
mod identity;
mod links;
mod names;
mod outline;
mod pending;
mod press;
mod read;
mod refresh;
mod sets;
mod soft;
mod stuck;
mod types;
mod weight;
mod world;

pub use rapier3d;

pub use capture::StepSets;
pub use charctl_core::backend::{BodyId, ColliderId, MAX_PIECES, Types};
pub use charctl_core::capture::{Rejection, Release, SearchBound};
pub use charctl_core::{Backend, Command, Missing, PortableState};
pub use charctl_core::{CrowdError, Error, GrabRefusal, Limit, Snapshot, self_hit_skip};
pub use charctl_core::{DebugKind, GroundState, Jump, Mode, MotorEvent};
pub use names::Names;
pub use sets::Sets;
pub use types::Rapier;
pub use world::{CharacterExt, RapierWorld};

pub use charctl_core::{
    CaptureModel, CharacterShape, Config, ConfigBuilder, ConfigError, Field, Rule, Setting, Unit,
    Value, Violation,
};

#[doc(hidden)]
pub use charctl_core::__derive;
// The trait alone. The core's derive of the same name needs the game to depend on the core.
#[doc(inline)]
pub use charctl_core::__derive::ControllerConfig;
pub use charctl_macros::RapierControllerConfig as ControllerConfig;

/// A character that walks through a Rapier world.
///
/// # Methods by task
///
/// - **Spawn and remove:** [`spawn`](Self::spawn),
///   [`spawn_without_body`](Self::spawn_without_body), [`adopt`](Self::adopt),
///   [`duplicate`](Self::duplicate), [`teleport`](Self::teleport), [`remove`](Self::remove)
/// - **Move:** [`drive`](Self::drive), [`move_by`](Self::move_by), [`preview`](Self::preview)
/// - **Find where it is:** [`feet`](Self::feet), [`eye`](Self::eye), [`up`](Self::up),
///   [`height`](Self::height), [`capsule`](Self::capsule), [`ground`](Self::ground),
///   [`is_grounded`](Self::is_grounded), [`body`](Self::body), [`collider`](Self::collider)
/// - **Find what happened:** [`events`](Self::events), [`motor_events`](Self::motor_events),
///   [`mode`](Self::mode), [`water_depth`](Self::water_depth)
/// - **Look and turn:** [`set_look`](Self::set_look), [`look`](Self::look),
///   [`look_ray`](Self::look_ray), [`set_facing`](Self::set_facing), [`facing`](Self::facing)
/// - **Draw:** [`drawn_pose`](Self::drawn_pose), [`debug_lines`](Self::debug_lines)
/// - **Write a move of your own:** [`velocity`](Self::velocity),
///   [`own_velocity`](Self::own_velocity), [`set_velocity`](Self::set_velocity),
///   [`set_own_velocity`](Self::set_own_velocity), [`knock_back`](Self::knock_back),
///   [`jump`](Self::jump), [`coyote_time_left`](Self::coyote_time_left),
///   [`spend_coyote_time`](Self::spend_coyote_time), [`set_anchor`](Self::set_anchor),
///   [`anchor`](Self::anchor)
/// - **Ask about the world:** [`has_room`](Self::has_room), [`sweep`](Self::sweep),
///   [`sweep_ball`](Self::sweep_ball), [`ground_below`](Self::ground_below),
///   [`ledge_ahead`](Self::ledge_ahead)
/// - **Grab and throw:** [`grab`](Self::grab), [`held`](Self::held), [`aim_held`](Self::aim_held),
///   [`drop_held`](Self::drop_held), [`throw`](Self::throw)
/// - **Change its settings:** [`config`](Self::config), [`set_config`](Self::set_config),
///   [`set_height`](Self::set_height), [`set_up`](Self::set_up),
///   [`set_user_data`](CharacterExt::set_user_data)
/// - **Filter what it meets:** [`set_groups`](CharacterExt::set_groups), [`ignore`](Self::ignore),
///   [`stop_ignoring`](Self::stop_ignoring), [`ignored`](Self::ignored),
///   [`set_surfaces`](Self::set_surfaces), [`clear_surfaces`](Self::clear_surfaces)
/// - **Save and send:** [`export`](Self::export), [`import`](Self::import)
/// - **Roll back:** [`snapshot`](Self::snapshot), [`snapshot_into`](Self::snapshot_into),
///   [`restore`](Self::restore), [`rewind`](Self::rewind), [`from_snapshot`](Self::from_snapshot)
/// - **Shift the origin:** [`shift_origin`](Self::shift_origin)
// rustdoc's search has no entries for an alias's methods, so their names lead here.
#[doc(alias("spawn", "spawn_without_body", "adopt", "duplicate", "teleport"))]
#[doc(alias("remove", "drive", "move_by", "preview", "feet", "eye", "up"))]
#[doc(alias("height", "capsule", "ground", "is_grounded", "body", "collider"))]
#[doc(alias("events", "motor_events", "mode", "water_depth", "set_look"))]
#[doc(alias("look", "look_ray", "set_facing", "facing", "drawn_pose"))]
#[doc(alias("debug_lines", "velocity", "own_velocity", "set_velocity"))]
#[doc(alias("set_own_velocity", "knock_back", "jump", "coyote_time_left"))]
#[doc(alias("spend_coyote_time", "set_anchor", "anchor", "has_room", "sweep"))]
#[doc(alias("sweep_ball", "ground_below", "ledge_ahead", "grab", "held"))]
#[doc(alias("aim_held", "drop_held", "throw", "config", "set_config"))]
#[doc(alias("set_height", "set_up", "ignore", "stop_ignoring", "ignored"))]
#[doc(alias("set_surfaces", "clear_surfaces", "export", "import", "snapshot"))]
#[doc(alias("snapshot_into", "restore", "rewind", "from_snapshot"))]
#[doc(alias("shift_origin"))]
pub type Character = charctl_core::Character<Rapier>;
/// Moves many characters in one call. See [`charctl_core::Crowd`].
pub type Crowd = charctl_core::Crowd<Rapier>;
/// What the player wants this tick.
pub type Input = charctl_core::Input<Rapier>;
/// How one character of a [`Crowd`] is to move.
pub type Intent = charctl_core::Intent<Rapier>;
/// Runs one character ahead of a server. Its methods are those of [`charctl_core::Prediction`].
pub type Prediction<C = Input> = charctl_core::Prediction<Rapier, C>;
/// What a server's state changed in a [`Prediction`].
pub type Correction = charctl_core::Correction<Rapier>;
/// The result of one move.
pub type Outcome = charctl_core::Outcome<Rapier>;
/// What a character stands on.
pub type Ground = charctl_core::Ground<Rapier>;
/// A place where a character touched the world.
pub type Contact = charctl_core::Contact<Rapier>;
/// Something that happened in a move.
pub type Event = charctl_core::Event<Rapier>;
/// A ledge that a character has room to climb onto.
pub type Ledge = charctl_core::Ledge<Rapier>;
/// Where to draw a character.
pub type DrawnPose = charctl_core::DrawnPose<Rapier>;
/// What a ray or a sweep met.
pub type RayHit = charctl_core::RayHit<Rapier>;
/// A capsule in the world, for [`self_hit_skip`].
pub type Capsule = charctl_core::Capsule<Rapier>;
/// A line that shows a character or its last move.
pub type DebugLine = charctl_core::DebugLine<Rapier>;
/// A piece of the world that a character is about to touch.
pub type Touch = charctl_core::Touch<Rapier>;
/// How a character treats a surface.
pub type Surface = charctl_core::Surface<Rapier>;
/// The tools that can stick in a Rapier world, and their targets. Its methods are those of
/// [`charctl_core::capture::Tips`].
pub type Tips = charctl_core::capture::Tips<Rapier>;
/// Something that happened to a tool in a step.
pub type CaptureEvent = charctl_core::capture::CaptureEvent<Rapier>;
/// Where a tool is stuck.
pub type Stuck = charctl_core::capture::Stuck<Rapier>;

/// All that a game mostly needs, Rapier's own prelude included.
pub mod prelude {
    #[doc(no_inline)]
    pub use rapier3d::prelude::*;

    pub use crate::{
        CaptureEvent, CaptureModel, Character, CharacterExt, Config, ControllerConfig, Crowd,
        Event, Input, Limit, Outcome, RapierWorld, Sets, Surface, Tips, Touch,
    };
}
