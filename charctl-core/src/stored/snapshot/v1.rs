//! Format version 1 of a snapshot. Never change these types.
//!
//! Binary formats depend on the order of fields and variants, and text formats on their names. A
//! [`Config`] is stored by key name, so it needs no frozen form.

use serde::{Deserialize, Serialize};

use crate::Config;
use crate::stored::plain::{BodyId, ColliderId, Isometry, Quaternion, Vector};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct State {
    pub config: Config,
    pub avatar: Avatar,
    pub stance: Stance,
    pub ignored: Vec<BodyId>,
    pub company: Company,
    pub load: Option<Load>,
    pub motor: Motor,
    pub gaze: Gaze,
    pub hands: Hands,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Avatar {
    pub body: BodyId,
    pub collider: ColliderId,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stance {
    pub feet: Vector<f64>,
    pub up: Vector,
    pub height: f32,
    pub ground: Option<Standing>,
    pub catch_height: Option<f32>,
    pub shoved: Vector,
    pub fresh: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Standing {
    pub footing: Footing,
    pub pose: Option<Isometry>,
    pub velocity: Vector,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Footing {
    pub collider: ColliderId,
    pub body: Option<BodyId>,
    pub kind: FootingKind,
    pub offset: Vector,
    pub contact_normal: Vector,
    pub normal: Vector,
    pub base: f32,
    pub conveyor: Vector,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FootingKind {
    Face,
    Bend,
    Step,
    Wedge,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Company {
    pub touching: Vec<ColliderId>,
    pub sensors: Vec<ColliderId>,
    pub crushed: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Load {
    pub body: BodyId,
    pub ours: Wrench,
    pub others: Wrench,
    pub habit: i8,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Wrench {
    pub force: Vector,
    pub torque: Vector,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Motor {
    pub stride: Vector,
    pub momentum: Vector,
    pub rise: f32,
    pub wall: Vector,
    pub coyote: Option<f32>,
    pub buffered: Option<f32>,
    pub jump_was_down: bool,
    pub is_jumping: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Gaze {
    pub look: Vector,
    pub heading: Vector,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Hands {
    Empty,
    Holding(Hold),
    Threw(BodyId),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Hold {
    pub body: BodyId,
    pub rotation: Quaternion,
    pub extent: f32,
    pub stray: Option<(f32, f32)>,
    pub was_inside: bool,
    pub aim: Option<Vector>,
}
