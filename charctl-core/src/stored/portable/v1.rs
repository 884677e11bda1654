//! Format version 1 of a portable state. Once a release has written them, never change these types.
//!
//! Binary formats depend on the order of fields and variants, and text formats on their names. To
//! keep a packet short, a field is `None` while it has its usual value, which is zero unless it says.

use serde::{Deserialize, Serialize};

use crate::stored::exact::Exact;
use crate::stored::plain::{Quaternion, Vector};

/// The bits of [`State::flags`]. The first seven fit one byte of postcard.
pub(super) mod flag {
    pub(in crate::stored) const IS_FACED: u16 = 1;
    pub(in crate::stored) const JUMP_WAS_DOWN: u16 = 1 << 1;
    pub(in crate::stored) const DASH_WAS_DOWN: u16 = 1 << 2;
    pub(in crate::stored) const IS_JUMPING: u16 = 1 << 3;
    pub(in crate::stored) const WALKED_OFF: u16 = 1 << 4;
    pub(in crate::stored) const HAS_LET_GO: u16 = 1 << 5;
    pub(in crate::stored) const IS_JUMP_QUEUED: u16 = 1 << 6;
    pub(in crate::stored) const MUST_JUMP: u16 = 1 << 7;
    pub(in crate::stored) const IS_RISE_FORCED: u16 = 1 << 8;
    pub(in crate::stored) const JUST_PLACED: u16 = 1 << 9;
    pub(in crate::stored) const IS_SCRIPTED: u16 = 1 << 10;
    pub(in crate::stored) const ALL: u16 = (1 << 11) - 1;
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct State {
    pub feet: Vector<Exact>,
    /// Usually +Y.
    pub up: Option<Vector>,
    pub height: f32,
    pub facing: Short,
    pub mode: Mode,
    pub flags: u16,
    pub velocity: Short,
    pub frame_velocity: Short,
    pub wall: Short,
    pub coyote: Option<f32>,
    pub dash_wait: Option<f32>,
    pub ground: Option<Ground>,
    pub carrier: Option<Carrier>,
    pub held: Option<Held>,
    pub press: Option<Press>,
    /// Usually its default.
    pub rest: Option<Rest>,
}

/// A vector without the zeros that it often has.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Short {
    #[default]
    Zero,
    Y(f32),
    Xz(f32, f32),
    Xyz(Vector),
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
pub(super) struct Ground {
    pub kind: GroundKind,
    pub offset: Short,
    /// Usually `up`.
    pub normal: Option<Vector>,
    /// Usually `normal`.
    pub contact_normal: Option<Vector>,
    /// Usually the Y of `offset`.
    pub base: Option<f32>,
    /// A conveyor's velocity and the grip, which is usually 1.
    pub surface: Option<(Vector, f32)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum GroundKind {
    Face,
    Bend,
    Step,
    Wedge,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Carrier {
    pub id: u64,
    pub tie: Tie,
    pub position: Vector,
    /// Usually no turn.
    pub rotation: Option<Quaternion>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Tie {
    Ground,
    Anchor,
    GamesAnchor,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Held {
    pub id: u64,
    pub rotation: Quaternion,
    pub extent: f32,
    pub stray: Option<(f32, f32)>,
    pub was_inside: bool,
    pub aim: Option<Vector>,
    pub look: Vector,
    pub heading: Vector,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Press {
    pub wanted: Short,
    pub own_mass: f32,
    /// Usually `wanted`.
    pub velocity: Option<Vector>,
    /// Usually `own_mass`.
    pub mass: Option<f32>,
    pub is_riding: bool,
}

/// What a walk on dry ground seldom has.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rest {
    pub neutral: Short,
    pub shove_velocity: Short,
    pub turning_to: Option<Vector>,
    pub catch_height: Option<f32>,
    pub water_depth: Option<f32>,
    pub buffered: Option<f32>,
    pub air_jumps_used: u32,
    pub action: Option<Action>,
    pub wall_contact: Option<WallContact>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Action {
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
