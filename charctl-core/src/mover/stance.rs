//! What the mover keeps from one move to the next.

use nalgebra::{Isometry3, UnitQuaternion};

use super::mode::Mode;
use crate::backend::{BodyId, BodyState, Frame};
use crate::ground::Footing;
use crate::math::{V3, V3d, heading, is_finite, narrow, turn_from_y, turn_to, unit, widen};
use crate::shape::Figure;
use crate::tuning::Tuning;

/// Where a character is and what it stands on. Vectors are along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stance {
    /// Double precision lets tiny moves add up far from the origin.
    pub feet: V3d,
    pub up: V3,
    pub height: f32,
    /// A unit vector across `up`.
    pub facing: V3,
    /// The game has set the facing, so the body in the engine takes it.
    pub is_faced: bool,
    /// The facing that a box has been asked for, and has not reached.
    pub turning_to: Option<V3>,
    pub ground: Option<Standing>,
    /// Never set together with `ground`.
    pub anchor: Option<Anchor>,
    /// In the air, the body that it last stood on or hung from, which an exported place is relative
    /// to. No path depends on it.
    pub last_carrier: Option<BodyId>,
    pub mode: Mode,
    /// How far the surface of water is above the feet, or 0.
    pub water_depth: f32,
    /// It is in the air because it walked off something, so `max_drop` still guards it.
    pub walked_off: bool,
    /// The velocity that the character's own is relative to: that of the ground, or in the air of
    /// its anchor or the ground that it left.
    pub frame_velocity: V3,
    /// After walking off the ground, the height above the feet of the highest edge that it could
    /// have stepped onto. Falling does not make a higher one ground.
    pub catch_height: Option<f32>,
    /// The velocity at which a loose body was shoving it in the last move.
    pub shove_velocity: V3,
    /// It has not moved since it was spawned or teleported.
    pub just_placed: bool,
    /// Its last move met more than open ground, so the shortcut is not worth trying.
    pub was_busy: Hint,
}

/// A guess that only saves time. It is not stored, and makes no two stances differ.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hint(pub bool);

impl PartialEq for Hint {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Standing {
    pub footing: Footing,
    /// Where the ground's body was, to tell how far it has moved since.
    pub pose: Option<Isometry3<f32>>,
    /// Of the surface underfoot, a conveyor's included.
    pub velocity: V3,
}

/// A body that carries the character in the air, as the ground would.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Anchor {
    pub body: BodyId,
    pub pose: Isometry3<f32>,
    /// The game set it, so the motor's moves do not let go of it.
    pub is_games: bool,
}

impl Stance {
    /// Of a character that has just been put at `feet`.
    pub(crate) fn new(feet: V3, up: V3, height: f32) -> Self {
        Self {
            feet: widen(feet),
            up,
            height,
            facing: turn_from_y(up) * -V3::z(),
            is_faced: false,
            turning_to: None,
            ground: None,
            anchor: None,
            last_carrier: None,
            mode: Mode::Falling,
            water_depth: 0.0,
            walked_off: false,
            frame_velocity: V3::zeros(),
            catch_height: None,
            shove_velocity: V3::zeros(),
            just_placed: true,
            was_busy: Hint(false),
        }
    }

    /// The same character, just put at `feet`.
    pub(crate) fn put_at(&self, feet: V3) -> Self {
        Self {
            facing: self.turning_to.unwrap_or(self.facing),
            is_faced: self.is_faced,
            mode: self.mode,
            ..Self::new(feet, self.up, self.height)
        }
    }

    /// The same with another `up`. The facing goes along by the shortest turn.
    pub(crate) fn with_up(self, up: V3) -> Self {
        let halfway = unit(self.up + up).unwrap_or_default();
        let turned = self.facing - halfway * (2.0 * self.facing.dot(&halfway));
        let facing = heading(turned, up).unwrap_or_else(|| turn_from_y(up) * -V3::z());
        let turning_to = self.turning_to.and_then(|wanted| heading(wanted, up));
        Self {
            up,
            facing,
            turning_to,
            ..self
        }
    }

    /// The body that carries it, and where that was.
    #[inline]
    pub(crate) fn carrier(&self) -> Option<(BodyId, &Isometry3<f32>)> {
        match (&self.ground, &self.anchor) {
            (Some(ground), _) => ground.footing.body.zip(ground.pose.as_ref()),
            (None, anchor) => anchor.as_ref().map(|anchor| (anchor.body, &anchor.pose)),
        }
    }

    /// Takes `body` as its frame while it is in the air, or with none the fixed world. Returns what
    /// keeps a velocity that is relative to the frame as it is in the world.
    pub(crate) fn hang_from(&mut self, body: Option<(BodyId, BodyState)>, is_games: bool) -> V3 {
        let velocity = body.map_or(V3::zeros(), |(_, state)| {
            state.velocity_at(narrow(self.feet))
        });
        if self.ground.is_some() || !is_finite(velocity) {
            return V3::zeros();
        }
        self.anchor = body.map(|(body, state)| Anchor {
            body,
            pose: state.pose,
            is_games,
        });
        self.last_carrier = body.map(|(body, _)| body);
        std::mem::replace(&mut self.frame_velocity, velocity) - velocity
    }

    /// The frame with its origin at the feet and Y along `up`.
    #[inline(always)]
    pub(crate) fn frame(&self) -> Frame {
        Frame::new(self.feet, &turn_from_y(self.up))
    }

    /// Its shape, along the axes of its [`frame`](Self::frame).
    #[inline(always)]
    pub(crate) fn figure(&self, config: &Tuning) -> Figure {
        let figure = config.figure().with_height(self.height);
        if !figure.turns() {
            figure
        } else if self.up == V3::y() {
            figure.with_facing(self.facing)
        } else {
            figure.with_facing(turn_from_y(self.up).inverse() * self.facing)
        }
    }

    /// The turn of its body in the engine.
    #[inline]
    pub(crate) fn rotation(&self, config: &Tuning) -> UnitQuaternion<f32> {
        if self.is_faced || config.figure().turns() {
            turn_to(self.up, self.facing)
        } else {
            turn_from_y(self.up)
        }
    }

    /// The middle of the character.
    #[inline]
    pub(crate) fn centre(&self) -> V3d {
        self.above_feet(self.height / 2.0)
    }

    /// Where the origin of the character's own `body` belongs.
    #[inline]
    pub(crate) fn origin_of(&self, body: &BodyState) -> V3d {
        if body.origin_at_feet {
            self.feet
        } else {
            self.centre()
        }
    }

    /// The point that is `height` above the feet.
    #[inline]
    pub(crate) fn above_feet(&self, height: f32) -> V3d {
        self.feet + widen(self.up * height)
    }
}
