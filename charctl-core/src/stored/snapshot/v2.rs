//! Format version 2 of a snapshot. Once a release has written them, never change these types.
//!
//! Binary formats depend on the order of fields and variants, and text formats on their names.

use serde::{Deserialize, Serialize};

pub(super) use super::v1::{
    Avatar, Company, Footing, FootingKind, Gaze, Hands, Hold, Load, Standing, Wrench,
};
use crate::Config;
use crate::stored::exact::Exact;
use crate::stored::plain::{BodyId, Vector};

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
}
