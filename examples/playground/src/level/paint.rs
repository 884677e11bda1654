//! How things look.

/// What is drawn over a colour. The shader knows these by number.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pattern {
    Plain = 0,
    /// Squares of a metre.
    Grid = 1,
    /// Arrows that run along the body's X.
    Belt = 2,
    /// A box's faces have a frame and a brace.
    Crate = 3,
    /// See-through, with no shadow.
    Glass = 4,
    /// The same, with ripples.
    Water = 5,
}

#[derive(Clone, Copy)]
pub(crate) struct Paint {
    /// As 0xRRGGBB.
    pub color: u32,
    pub pattern: Pattern,
}

impl Paint {
    pub(crate) const FLOOR: Self = Self::grid(0xd5d2cb);
    pub(crate) const STONE: Self = Self::grid(0x8fa3bf);
    /// What the character gets up, and what it does not, in two shades.
    pub(crate) const WALKABLE: [Self; 2] = [Self::plain(0x5fcdb5), Self::plain(0x38ab9d)];
    pub(crate) const TOO_MUCH: [Self; 2] = [Self::plain(0xf58572), Self::RED];
    pub(crate) const RED: Self = Self::plain(0xe65a56);
    pub(crate) const MOVING: Self = Self::grid(0xf6c445);
    pub(crate) const ONE_WAY: Self = Self::plain(0xa585ee);
    pub(crate) const BELT: Self = Self::new(0x414a5c, Pattern::Belt);
    pub(crate) const LIGHT_CRATE: Self = Self::new(0xe6ae68, Pattern::Crate);
    pub(crate) const HEAVY_CRATE: Self = Self::new(0x69788f, Pattern::Crate);
    pub(crate) const WOOD: Self = Self::plain(0xb98552);
    pub(crate) const STEEL: Self = Self::plain(0xc9d4e0);
    pub(crate) const GRIP: Self = Self::plain(0x1f6fe0);
    pub(crate) const DARK: Self = Self::plain(0x333b4a);
    pub(crate) const WHITE: Self = Self::plain(0xf7f3e8);
    pub(crate) const LADDER: Self = Self::plain(0xf2a03d);
    pub(crate) const CABIN: Self = Self::plain(0xd9534a);
    pub(crate) const ICE: Self = Self::grid(0xc4ecff);
    pub(crate) const TILES: Self = Self::grid(0xe4f3f7);
    pub(crate) const GLASS: Self = Self::new(0xbfe6ff, Pattern::Glass);
    pub(crate) const WATER: Self = Self::new(0x2b9fe0, Pattern::Water);
    pub(crate) const GRASS: Self = Self::plain(0x8dbf6a);
    pub(crate) const LEAVES: Self = Self::plain(0x449468);

    pub(crate) const fn plain(color: u32) -> Self {
        Self::new(color, Pattern::Plain)
    }

    pub(crate) fn is_clear(self) -> bool {
        matches!(self.pattern, Pattern::Glass | Pattern::Water)
    }

    const fn grid(color: u32) -> Self {
        Self::new(color, Pattern::Grid)
    }

    const fn new(color: u32, pattern: Pattern) -> Self {
        Self { color, pattern }
    }
}
