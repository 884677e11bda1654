//! What the mover keeps from one move to the next.

use nalgebra::Isometry3;

use crate::backend::Frame;
use crate::ground::Footing;
use crate::math::{V3, V3d, turn_from_y, widen};

/// Where a character is and what it stands on. Vectors are along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stance {
    /// Double precision lets tiny moves add up far from the origin.
    pub feet: V3d,
    pub up: V3,
    pub height: f32,
    pub ground: Option<Standing>,
    /// The velocity that the character's own is relative to: that of the ground, or in the air of
    /// the ground that it left.
    pub frame_velocity: V3,
    /// After walking off the ground, the height above the feet of the highest edge that it could
    /// have stepped onto. Falling does not make a higher one ground.
    pub catch_height: Option<f32>,
    /// The velocity at which a loose body was shoving it in the last move.
    pub shove_velocity: V3,
    /// It has not moved since it was spawned or teleported.
    pub just_placed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Standing {
    pub footing: Footing,
    /// Where the ground's body was, to tell how far it has moved since.
    pub pose: Option<Isometry3<f32>>,
    /// Of the surface underfoot, a conveyor's included.
    pub velocity: V3,
}

impl Stance {
    /// Of a character that has just been put at `feet`.
    pub(crate) fn new(feet: V3, up: V3, height: f32) -> Self {
        Self {
            feet: widen(feet),
            up,
            height,
            ground: None,
            frame_velocity: V3::zeros(),
            catch_height: None,
            shove_velocity: V3::zeros(),
            just_placed: true,
        }
    }

    /// The frame with its origin at the feet and Y along `up`.
    #[inline]
    pub(crate) fn frame(&self) -> Frame {
        Frame::new(self.feet, &turn_from_y(self.up))
    }

    /// The middle of the character.
    #[inline]
    pub(crate) fn centre(&self) -> V3d {
        self.above_feet(self.height / 2.0)
    }

    /// The point that is `height` above the feet.
    #[inline]
    pub(crate) fn above_feet(&self, height: f32) -> V3d {
        self.feet + widen(self.up * height)
    }
}
