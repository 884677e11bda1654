//! Before a move: from a tick's input to what is asked of the mover.

use super::input::Input;
use super::moves::{air_jump, dash, ice, ladder, mantle, swim, wall};
use super::state::{Action, Motor};
use super::tick::Tick;
use crate::backend::Types;
use crate::math::{V3, across};
use crate::mover::{Jump, Request, Stance};
use crate::shape::Figure;
use crate::{Config, Error};

/// The motor's state for this tick, and the move that it asks for.
pub(crate) struct Decision<'a> {
    pub(super) motor: Motor,
    pub(super) tick: Tick<'a>,
    pub(super) jumped: Option<Jump>,
    pub request: Request,
}

impl Motor {
    /// What to ask of the mover for `dt` seconds of `input`, under the world's `gravity`.
    pub(crate) fn decide<'a, T: Types>(
        &self,
        config: &'a Config,
        stance: &'a Stance,
        gravity: V3,
        input: &Input<T>,
        dt: f32,
    ) -> Result<Decision<'a>, Error> {
        let tick = Tick::new(config, stance, gravity, input, dt)?;
        let (mut motor, mut jumped) = (*self, None);
        let mut request = Request {
            translation: V3::zeros(),
            air_velocity: stance.frame_velocity,
            downward_carry: config.downward_carry(),
            dt,
            height: stance.height,
            snaps: !input.free,
            is_set_down: false,
        };
        if dt > 0.0 {
            request.height = wanted_height(config, input.crouch);
            let is_mantling = matches!(self.action, Action::Mantle(_));
            if is_mantling {
                // The way onto the ledge has room for the height that it began with.
                request.height = request.height.min(stance.height);
            }
            (request.translation, jumped) = if input.free {
                (motor.fly(&tick), None)
            } else {
                motor.advance(&tick)
            };
            request.snaps &= matches!(motor.action, Action::None | Action::Dash { .. });
            request.is_set_down = is_mantling && !input.free;
            (motor.jump_was_down, motor.dash_was_down) = (input.jump, input.dash);
            motor.is_scripted = false;
        }
        Ok(Decision {
            motor,
            tick,
            jumped,
            request,
        })
    }

    /// The tick's translation, by the action that is under way or else on foot.
    fn advance(&mut self, tick: &Tick<'_>) -> (V3, Option<Jump>) {
        self.time_jump(tick);
        dash::start(self, tick);
        // A press in a dash waits for its end. Otherwise the dash would outlast `jump_buffer`.
        let must_wait = matches!(self.action, Action::Dash { .. }) && self.is_jump_pressed(tick);
        let jumped = swim::jump(self, tick);
        ladder::let_go(self, tick);
        let advanced = match self.action {
            Action::Dash { direction, left } => (dash::advance(self, tick, direction, left), None),
            Action::Mantle(way) => (mantle::advance(self, tick, way), None),
            Action::Climb { normal, is_at_top } => {
                (ladder::advance(self, tick, normal, is_at_top), None)
            }
            Action::Swim => (swim::advance(self, tick), None),
            Action::None => self.on_foot(tick, jumped),
        };
        self.is_jump_queued = must_wait;
        advanced
    }

    fn on_foot(&mut self, tick: &Tick<'_>, jumped: Option<Jump>) -> (V3, Option<Jump>) {
        self.drift(tick, ice::pull(tick));
        self.walk(tick);
        let jumped = jumped
            .or_else(|| self.jump(tick))
            .or_else(|| wall::jump(self, tick))
            .or_else(|| air_jump::jump(self, tick));
        if jumped.is_none() {
            self.cut_jump(tick);
        }
        let level = across(self.velocity, tick.up) * tick.dt;
        let animated = tick
            .input
            .root_motion
            .map_or(0.0, |motion| motion.dot(&tick.up));
        let rise = self.fall(tick, wall::slowest_fall(self, tick)) + animated;
        (level + tick.up * rise, jumped)
    }

    /// What to ask of the mover for a game's own `translation`, which in the air is the world's.
    ///
    /// A game may add the velocity of the ground that was left to it, or not. Whichever is more
    /// like the last move tells whether the character is still in that frame. The first move after
    /// `drive` need not be like the last, so it stays in the frame if the motor could have made it.
    #[inline]
    pub(crate) fn script(
        &self,
        config: &Config,
        stance: &Stance,
        translation: V3,
        dt: f32,
    ) -> Request {
        let mut request = Request {
            translation,
            dt,
            ..Request::none(stance.height)
        };
        let is_adrift = stance.ground.is_none() && stance.anchor.is_none();
        if is_adrift && stance.frame_velocity != V3::zeros() && !stance.just_placed {
            let (carried, change) = (stance.frame_velocity * dt, translation - self.velocity * dt);
            let own = translation - carried;
            let is_in_reach = !self.is_scripted
                && across(own, stance.up).norm() <= config.walk_speed() * config.run_factor() * dt
                && own.dot(&stance.up).abs() <= config.max_fall_speed() * dt;
            if is_in_reach || (change - carried).norm() <= change.norm() {
                request.translation = own;
                request.air_velocity = stance.frame_velocity;
            }
        }
        request
    }
}

fn wanted_height(config: &Config, crouch: bool) -> f32 {
    if crouch {
        (config.height() * config.crouch_height_factor()).max(Figure::min_height(config))
    } else {
        config.height()
    }
}
