//! Every threshold at which a move takes "nearly" for "exactly".
//!
//! Bounds on a loop stay beside that loop, and the game's own limits are in `tuning`.

/// The tolerances that are lengths, in metres. They scale with the character.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tolerance {
    /// A gap or a penetration under this counts as none.
    pub slop: f32,
    /// A piece within this of the skin is touching.
    pub touch: f32,
    /// How far past the skin contacts are listed, until a solver needs more.
    pub contact_margin: f32,
    /// How far from an edge its top is sampled.
    pub probe: f32,
}

impl Tolerance {
    pub(crate) fn new(radius: f32, skin: f32) -> Self {
        let slop = (radius * 1e-4).max(1e-5).min(skin / 4.0);
        Self {
            slop,
            touch: (skin / 16.0).min(radius / 256.0).max(2.0 * slop),
            contact_margin: radius / 16.0,
            probe: radius / 32.0,
        }
    }
}

// The Y of a unit normal.

/// Lets a slope of exactly `max_slope` count as walkable, despite rounding.
pub(crate) const SLOPE_ROUNDING: f32 = 2e-5;
/// A contact within this of 0 is beside the character. It bears no weight and is no overhang.
pub(crate) const SIDEWAYS: f32 = 0.04;
/// The least that a supporting normal is taken to have, because an edge's gradient has no bound.
pub(crate) const MIN_SUPPORT_Y: f32 = 0.1;
/// A normal below this, about 6° under level, is a ceiling's.
pub(crate) const CEILING: f32 = -0.1;

// The length of a unit vector's part across `up`.

/// A vector with less points along `up`, and has no heading.
pub(crate) const NO_HEADING: f32 = 1e-3;
/// A contact with less is on top of a body or under it, and does not push it.
pub(crate) const MIN_PUSH_HEADING: f32 = 0.1;
/// A blocking contact with more is a wall to the motor, which is stopped across `up` by it.
pub(crate) const MIN_WALL_HEADING: f32 = 0.5;

// The dot product of two unit normals.

/// They face the same way, to about 25°.
pub(crate) const SAME_WAY: f32 = 0.9;
/// On one collider they are one contact, to about 8°.
pub(crate) const SAME_CONTACT: f32 = 0.99;
/// They are one plane's, to about a quarter of a degree.
pub(crate) const SAME_PLANE: f32 = 0.999_99;

// Shares of a motion.

/// A rise under this share of the level part is rounding in a level move, and not a jump.
pub(crate) const LEVEL_MOVE: f32 = 1e-3;
/// A rise under this share of the motor's speed is rounding in a level velocity.
pub(crate) const LEVEL_VELOCITY: f32 = 1e-5;
/// Speeds that differ by less than this share are one pace.
pub(crate) const SAME_PACE: f32 = 1e-4;
/// A level part under this share of the rest is rounding in a move along `up`.
pub(crate) const VERTICAL_MOVE: f32 = 1e-6;
/// Sliding around a curve lengthens a substep by up to this share, which is then taken back.
pub(crate) const CURVE_STRETCH: f32 = 0.1;
/// A trial substep that gains less than this share of its length is blocked.
pub(crate) const STALLED: f32 = 0.1;
/// Lets a body at exactly `max_impact_speed` count, despite rounding and a tick of gravity.
pub(crate) const IMPACT_SPEED_ALLOWANCE: f32 = 1.05;

// Speeds, in m/s.

/// A rise, or closing on a surface, by less than this is rounding.
pub(crate) const SPEED_SLOP: f32 = 1e-4;
