//! Format version 2 of a snapshot. Once a release has written them, never change these types.
//!
//! Binary formats depend on the order of fields and variants, and text formats on their names.

use serde::{Deserialize, Serialize};

pub(super) use super::v1::{
    Avatar, Company, Footing, FootingKind, Gaze, Hands, Hold, Load, Standing, Wrench,
};
use crate::Config;
use crate::stored::exact::Exact;
use crate::stored::plain::{BodyId, Isometry, Vector};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct State {
    pub config: Config,
    pub avatar: Avatar,
    pub stance: Stance,
    pub ignored: Vec<BodyId>,
    pub history: Company,
    pub load: Option<Load>,
    pub motor: Motor,
    pub look: Gaze,
    pub hands: Hands,
    pub press: Option<Press>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Press {
    pub velocity: Vector,
    pub mass: f32,
    pub wanted: Vector,
    pub own_mass: f32,
    pub is_riding: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stance {
    pub feet: Vector<Exact>,
    pub up: Vector,
    pub height: f32,
    pub ground: Option<Standing>,
    pub frame_velocity: Vector,
    pub catch_height: Option<f32>,
    pub shove_velocity: Vector,
    pub just_placed: bool,
    /// Of the ground, or 1.
    pub grip: f32,
    pub facing: Vector,
    pub is_faced: bool,
    pub turning_to: Option<Vector>,
    pub anchor: Option<Anchor>,
    pub last_carrier: Option<BodyId>,
    pub mode: Mode,
    pub water_depth: f32,
    pub walked_off: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Anchor {
    pub body: BodyId,
    pub pose: Isometry,
    pub is_games: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Mode {
    Standing,
    Walking,
    Falling,
    Sliding,
    Flying,
    Dashing,
    WallSliding,
    Mantling,
    Swimming,
    Climbing,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Motor {
    pub velocity: Vector,
    pub neutral: Vector,
    pub wall: Vector,
    pub coyote: Option<f32>,
    pub buffered: Option<f32>,
    pub jump_was_down: bool,
    pub is_jumping: bool,
    pub moves: Moves,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Moves {
    pub must_jump: bool,
    pub action: Action,
    pub air_jumps_used: u32,
    pub dash_was_down: bool,
    pub dash_wait: f32,
    pub wall_contact: Option<WallContact>,
    pub has_let_go: bool,
    pub is_rise_forced: bool,
    pub is_jump_queued: bool,
    pub is_scripted: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Action {
    #[default]
    None,
    Dash {
        direction: Vector,
        left: f32,
    },
    Mantle {
        rise: f32,
        rise_speed: f32,
        forward: Vector,
        forward_speed: f32,
    },
    Climb {
        normal: Vector,
        is_at_top: bool,
    },
    Swim,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WallContact {
    pub normal: Vector,
    pub velocity: Vector,
    pub age: f32,
}
