//! What the motor keeps between ticks, and what a game can do to it then.

use crate::Config;
use crate::math::{V3, across, capped, heading, unit};
use crate::mover::Stance;
use crate::tolerance::{LEVEL_VELOCITY, SAME_PACE, SPEED_SLOP};

/// The motor's velocity never grows past this, in m/s.
pub(crate) const MAX_SPEED: f32 = 1e6;

/// Vectors are along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motor {
    /// In m/s, relative to the stance's frame.
    pub velocity: V3,
    /// The level velocity that input steers from and brakes to. In the air, a knock, a slide or a
    /// moving wall changes it with `velocity`, so input cannot undo them. On the ground only wind
    /// and an icy slope do.
    pub neutral: V3,
    /// The level normal of the wall that it last leant on, or zero.
    pub wall: V3,
    /// Seconds left in which a jump is allowed off the ground, and in which a press still counts.
    pub coyote: Option<f32>,
    pub buffered: Option<f32>,
    pub jump_was_down: bool,
    /// The rise is a jump's, which letting go cuts short.
    pub is_jumping: bool,
    /// The game has asked for a jump in the next tick.
    pub must_jump: bool,
    /// The rise is that of such a jump, which water does not slow.
    pub is_rise_forced: bool,
    /// Jump was pressed in a dash, and counts as pressed until the tick after it.
    pub is_jump_queued: bool,
    /// The last move was the game's own.
    pub is_scripted: bool,

    pub action: Action,
    pub air_jumps_used: u32,
    pub dash_was_down: bool,
    /// Seconds until the next dash.
    pub dash_wait: f32,
    pub wall_contact: Option<WallContact>,
    /// It jumped off a ladder, and the button is still down.
    pub has_let_go: bool,
}

/// A move that takes the place of walking and falling while it lasts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Action {
    #[default]
    None,
    /// Along a level unit vector, for so many more seconds.
    Dash {
        direction: V3,
        left: f32,
    },
    Mantle(Mantle),
    /// On a surface with this normal.
    Climb {
        normal: V3,
        /// Another tick upward would take it off the end.
        is_at_top: bool,
    },
    Swim,
}

/// What is left of a mantle: straight up, and then forward. In metres and m/s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mantle {
    pub rise: f32,
    pub rise_speed: f32,
    pub forward: V3,
    pub forward_speed: f32,
}

/// A wall that it touched in the air, and can slide on or jump from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WallContact {
    /// A level unit vector.
    pub normal: V3,
    /// Of its surface, relative to the stance's frame.
    pub velocity: V3,
    /// Seconds since the touch.
    pub age: f32,
}

impl Motor {
    /// Its speed along `up`.
    pub(super) fn rise(&self, up: V3) -> f32 {
        rise_of(self.velocity, up)
    }

    pub(super) fn set_rise(&mut self, up: V3, rise: f32) {
        self.velocity = across(self.velocity, up) + up * rise;
    }

    /// The part of its level velocity that input has given it.
    pub(super) fn steered(&self, up: V3) -> V3 {
        across(self.velocity, up) - self.neutral
    }

    /// Adds a velocity that input does not brake in the air.
    pub(crate) fn add_momentum(&mut self, up: V3, change: V3) {
        self.velocity = capped(self.velocity + change, MAX_SPEED);
        self.neutral = capped(self.neutral + across(change, up), MAX_SPEED);
    }

    /// Its velocity without what goes into the wall that it leans on.
    pub(crate) fn unblocked_velocity(&self) -> V3 {
        self.velocity - self.wall * (self.velocity - self.neutral).dot(&self.wall).min(0.0)
    }

    pub(crate) fn knock_back(&mut self, stance: &Stance, velocity: V3) {
        self.cut_dash(0.0);
        self.add_momentum(stance.up, velocity);
        self.interrupt();
        if self.rise(stance.up) <= 0.0 {
            if stance.ground.is_some() {
                self.neutral = V3::zeros();
            }
        } else if rise_of(velocity, stance.up) > 0.0 {
            // Being launched uses up the jump.
            self.coyote = None;
        }
    }

    pub(crate) fn coyote_time_left(&self, config: &Config, stance: &Stance) -> Option<f32> {
        if stance.ground.is_some() && self.rise(stance.up) <= 0.0 {
            Some(config.coyote_time())
        } else {
            self.coyote.map(|left| left.max(0.0))
        }
    }

    /// Replaces the velocity. The part of it that input had given stays input's to take back, so
    /// that changing only the rise leaves the steering as it was.
    pub(crate) fn set_velocity(&mut self, stance: &Stance, velocity: V3) {
        let (up, level) = (stance.up, across(velocity, stance.up));
        let is_kept =
            (level - across(self.velocity, up)).norm() <= SPEED_SLOP.max(SAME_PACE * level.norm());
        let way = unit(level).unwrap_or_default();
        let steered = way * self.steered(up).dot(&way).clamp(0.0, level.norm());
        let (rise, before) = (rise_of(velocity, up), self.rise(up));
        // A game that changes only the level part, as on every tick, must not end the jump.
        let is_same_rise = (rise - before).abs() <= SPEED_SLOP.max(SAME_PACE * velocity.norm());
        let is_jumping = self.is_jumping && is_same_rise;
        let is_rise_forced = self.is_rise_forced && is_same_rise;
        self.interrupt();
        if stance.ground.is_some() && rise <= 0.0 && !is_kept {
            self.neutral = V3::zeros();
        } else if !is_kept {
            self.neutral = level - steered;
        }
        (self.velocity, self.is_jumping) = (velocity, is_jumping);
        self.is_rise_forced = is_rise_forced;
        self.coyote = self.coyote.filter(|_| rise <= 0.0);
    }

    /// Makes the next tick jump. A dash is ended then, when the pace that is asked for is known.
    pub(crate) fn force_jump(&mut self) {
        if !matches!(self.action, Action::Dash { .. }) {
            self.interrupt();
        }
        self.must_jump = true;
    }

    /// Ends a dash early, if there is one, at no more than `pace`. The cooldown starts now.
    pub(super) fn cut_dash(&mut self, pace: f32) {
        if let Action::Dash { left, .. } = self.action {
            self.action = Action::None;
            self.velocity = capped(self.velocity - self.neutral, pace) + self.neutral;
            self.dash_wait = (self.dash_wait - left).max(0.0);
        }
    }

    /// Ends what the game's own velocity would fight with. Water goes on slowing it.
    fn interrupt(&mut self) {
        (self.is_jumping, self.is_rise_forced) = (false, false);
        self.cut_dash(f32::INFINITY);
        if self.action != Action::Swim {
            self.action = Action::None;
        }
    }

    /// Leaves it at rest, with the buttons and what it has used up as they were.
    #[inline]
    pub(crate) fn stop(&mut self) {
        *self = Self {
            jump_was_down: self.jump_was_down,
            dash_was_down: self.dash_was_down,
            dash_wait: self.dash_wait,
            air_jumps_used: self.air_jumps_used,
            ..Self::default()
        };
    }

    /// Follows a change of `up`: on the ground the pace turns with it, and in the air the velocity
    /// stays as it is in the world.
    pub(crate) fn turn(&mut self, from: V3, to: V3, is_grounded: bool) {
        if from == to {
            return;
        }
        let (steered, rise) = (self.steered(from), self.rise(from));
        if is_grounded {
            self.neutral = across(self.neutral, to);
            let pace = unit(across(steered, to)).unwrap_or_default() * steered.norm();
            self.velocity = pace + self.neutral + to * rise;
        } else {
            self.neutral = across(self.neutral + from * rise, to);
        }
        (self.wall, self.wall_contact) = (V3::zeros(), None);
        match &mut self.action {
            Action::Dash { direction, .. } => {
                *direction = heading(*direction, to).unwrap_or_default()
            }
            Action::Mantle(mantle) => mantle.forward = across(mantle.forward, to),
            _ => {}
        }
    }
}

/// The part of `velocity` along `up`, which is exactly 0 if it is level but for rounding.
fn rise_of(velocity: V3, up: V3) -> f32 {
    let rise = velocity.dot(&up);
    if rise.abs() > SPEED_SLOP.max(LEVEL_VELOCITY * velocity.norm()) {
        rise
    } else {
        0.0
    }
}
