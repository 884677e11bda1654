//! What a character is doing, for a game to animate from.

/// What a character was doing in its last move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// On the ground, and not moving over it. A wall may be holding it up.
    Standing,
    /// On the ground, and moving over it at any pace.
    Walking,
    /// In the air, on the way up or down.
    Falling,
    /// On something that is too steep to stand on.
    Sliding,
    /// In [free mode](field@crate::Input::free).
    Flying,
    /// In a dash.
    Dashing,
    /// Pressing into a wall that slows its fall.
    WallSliding,
    /// Pulling itself onto a ledge, from the air, a ladder or water.
    Mantling,
    /// In water that is too deep to wade.
    Swimming,
    /// On a ladder, whether or not it moves.
    Climbing,
}

impl Mode {
    /// Whether what it holds on to or floats in is its frame. If that is fixed, it has no anchor.
    #[inline]
    pub(crate) fn hangs(self) -> bool {
        use Mode::{Climbing, Mantling, Swimming, WallSliding};
        matches!(self, WallSliding | Mantling | Swimming | Climbing)
    }
}

/// What a jump was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Jump {
    /// The ground, or within `coyote_time` of it.
    Ground,
    /// One of the `air_jumps`.
    Air,
    /// A wall.
    Wall,
    /// The surface of water.
    Water,
    /// [`Character::jump`](crate::Character::jump).
    Forced,
}
