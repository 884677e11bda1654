//! Turns a tick's input into a move: walking, running, crouching, jumping and falling.

mod input;

pub use input::Input;

use crate::backend::Types;
use crate::math::{V3, across, capped, unit};
use crate::mover::{Lists, Plan, Request, Stance, share};
use crate::shape::CharacterShape;
use crate::{Config, Error, check};

/// No part of the motor's velocity grows past this, in m/s.
pub(crate) const MAX_SPEED: f32 = 1e6;
/// Lets a time limit that is a whole number of ticks include its last tick, in seconds.
const TIME_TOLERANCE: f32 = 1e-5;

/// What the motor keeps between ticks. Velocities are in m/s along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motor {
    /// Across `up`, and relative to the ground. Input steers this.
    pub steered: V3,
    /// Across `up`, from ground that was left or a knock in the air. Input does not brake it.
    pub momentum: V3,
    /// Along `up`.
    pub rise: f32,
    /// The level normal of the wall that it last leant on, or zero.
    pub wall: V3,
    /// Seconds left in which a jump is allowed off the ground, and in which a press still counts.
    pub coyote: Option<f32>,
    pub buffered: Option<f32>,
    pub jump_was_down: bool,
    /// The rise is a jump's, which letting go cuts short.
    pub is_jumping: bool,
}

/// The motor's state for this tick, and the move that it asks for.
pub(crate) struct Decision {
    motor: Motor,
    gravity: f32,
    pub request: Request,
}

impl Motor {
    /// The sum of its velocities, for a character with this `up`.
    pub(crate) fn velocity(&self, up: V3) -> V3 {
        self.steered + self.momentum + up * self.rise
    }

    pub(crate) fn knock_back(&mut self, stance: &Stance, velocity: V3) {
        self.rise = (self.rise + velocity.dot(&stance.up)).clamp(-MAX_SPEED, MAX_SPEED);
        self.is_jumping = false;
        let stays_down = stance.ground.is_some() && self.rise <= 0.0;
        let part = if stays_down {
            &mut self.steered
        } else {
            &mut self.momentum
        };
        *part = capped(*part + across(velocity, stance.up), MAX_SPEED);
    }

    /// What to ask of the mover for `dt` seconds of `input`, under the world's `gravity`.
    pub(crate) fn decide<T: Types>(
        &self,
        config: &Config,
        stance: &Stance,
        gravity: V3,
        input: &Input<T>,
        dt: f32,
    ) -> Result<Decision, Error> {
        let direction = capped(check::finite("direction", input.direction)?, 1.0);
        let gravity = if input.free {
            0.0
        } else {
            gravity_on(config, check::finite("gravity", gravity)?)
        };
        let mut motor = *self;
        let mut request = Request {
            translation: V3::zeros(),
            dt,
            height: stance.height,
            snaps: !input.free,
        };
        if dt > 0.0 {
            let crouched = (config.height() * config.crouch_height_factor())
                .max(CharacterShape::min_height(config));
            request.height = if input.crouch {
                crouched
            } else {
                config.height()
            };
            let speed = config.walk_speed()
                * match (input.crouch || stance.height < config.height(), input.run) {
                    (true, _) => config.crouch_speed_factor(),
                    (false, true) => config.run_factor(),
                    (false, false) => 1.0,
                };
            let rise = if input.free {
                motor.fly(config, stance.up, direction * speed, dt)
            } else {
                let level =
                    unit(across(direction, stance.up)).filter(|level| level.dot(&direction) > 1e-3);
                motor.steer(
                    config,
                    stance,
                    level.unwrap_or_default() * (direction.norm() * speed),
                    dt,
                );
                motor.jump(config, stance, input.jump, gravity, dt);
                motor.fall(config, gravity, dt)
            };
            motor.jump_was_down = input.jump;
            request.translation = (motor.steered + motor.momentum) * dt + stance.up * rise;
        }
        Ok(Decision {
            motor,
            gravity,
            request,
        })
    }

    /// Takes on the decision, corrected by what the move from `before` met.
    pub(crate) fn follow(
        &mut self,
        decision: &Decision,
        before: &Stance,
        plan: &Plan,
        lists: &Lists,
    ) {
        if decision.request.dt == 0.0 {
            return;
        }
        let up = before.up;
        let mut motor = decision.motor;
        motor.wall = V3::zeros();
        for touch in share(&lists.touches, &plan.touches)
            .iter()
            .filter(|touch| touch.blocks)
        {
            if let Some(normal) =
                unit(across(touch.normal, up)).filter(|n| n.dot(&touch.normal) > 0.5)
            {
                motor.momentum -= normal * motor.momentum.dot(&normal).min(0.0);
                if normal.dot(&motor.steered) < motor.wall.dot(&motor.steered) {
                    motor.wall = normal;
                }
            }
        }

        if plan.head_hit {
            motor.rise = motor.rise.min(0.0);
        } else if motor.rise > 0.0 {
            // Height that a ramp gave comes out of the jump.
            let given = (plan.climbed - decision.request.translation.dot(&up)).max(0.0);
            motor.rise = (motor.rise * motor.rise - 2.0 * decision.gravity * given)
                .max(0.0)
                .sqrt();
        }
        match (before.ground.is_some(), &plan.stance.ground) {
            (was_grounded, Some(ground)) => {
                let landed_on = if was_grounded {
                    V3::zeros()
                } else {
                    across(ground.velocity, up)
                };
                motor.steered = capped(motor.steered + motor.momentum - landed_on, MAX_SPEED);
                motor.momentum = V3::zeros();
                // A lift that is rising faster has caught it up.
                let caught = if was_grounded {
                    0.0
                } else {
                    ground.velocity.dot(&up).max(0.0)
                };
                motor.rise = (motor.rise - caught).max(0.0);
            }
            (true, None) => {
                let ground = capped(plan.start_velocity, MAX_SPEED);
                motor.momentum = capped(motor.momentum + across(ground, up), MAX_SPEED);
                motor.rise = (motor.rise + ground.dot(&up).max(0.0)).min(MAX_SPEED);
            }
            (false, None) => {}
        }
        motor.is_jumping &= motor.rise > 0.0;
        if plan.sliding {
            motor.coyote = None;
        }
        *self = motor;
    }

    fn steer(&mut self, config: &Config, stance: &Stance, wanted: V3, dt: f32) {
        // Speed into a wall lasts only while it is wanted, so that leaving the wall costs nothing.
        let unwanted = wanted.dot(&self.wall).min(0.0) - self.steered.dot(&self.wall);
        self.steered += self.wall * unwanted.max(0.0);
        let control = if stance.ground.is_some() {
            1.0
        } else {
            config.air_control()
        };
        self.steered = approach(config, self.steered, wanted, control * dt);
    }

    /// Steers the whole velocity, and returns the distance along `up`.
    fn fly(&mut self, config: &Config, up: V3, wanted: V3, dt: f32) -> f32 {
        let velocity = approach(
            config,
            self.steered + self.momentum + up * self.rise,
            wanted,
            dt,
        );
        *self = Self {
            steered: across(velocity, up),
            rise: velocity.dot(&up),
            ..Self::default()
        };
        self.rise * dt
    }

    fn jump(&mut self, config: &Config, stance: &Stance, is_down: bool, gravity: f32, dt: f32) {
        let count_down = |left: Option<f32>| left.map(|t| t - dt).filter(|&t| t >= -TIME_TOLERANCE);
        let is_standing = stance.ground.is_some() && self.rise <= 0.0;
        self.coyote = if is_standing {
            Some(config.coyote_time())
        } else {
            count_down(self.coyote)
        };
        let is_pressed = is_down && !self.jump_was_down;
        self.buffered = if is_pressed {
            Some(config.jump_buffer())
        } else {
            count_down(self.buffered)
        };

        if self.coyote.is_some() && self.buffered.is_some() {
            self.rise = self.rise.max(0.0) + (2.0 * gravity * config.jump_height()).sqrt();
            (self.coyote, self.buffered, self.is_jumping) = (None, None, true);
        } else if self.is_jumping && !is_down {
            self.rise *= config.jump_cut();
            self.is_jumping = false;
        }
    }

    /// Applies gravity, and returns the distance along `up`, which is exact at any tick rate.
    fn fall(&mut self, config: &Config, gravity: f32, dt: f32) -> f32 {
        let before = self.rise;
        self.rise = (before - gravity * dt).max(-config.max_fall_speed());
        if before > 0.0 && self.rise < 0.0 && gravity > 0.0 {
            // This tick ends at the peak, so that a slow tick rate does not skip it.
            return before * before / (2.0 * gravity);
        }
        (before.max(-config.max_fall_speed()) + self.rise) / 2.0 * dt
    }

    pub(crate) fn stop(&mut self) {
        *self = Self {
            jump_was_down: self.jump_was_down,
            ..Self::default()
        };
    }

    /// Follows a change of `up`: on the ground the pace turns with it, and in the air the velocity
    /// stays as it is in the world.
    pub(crate) fn turn(&mut self, from: V3, to: V3, is_grounded: bool) {
        if from == to {
            return;
        }
        if is_grounded {
            self.steered = unit(across(self.steered, to)).unwrap_or_default() * self.steered.norm();
        } else {
            let carried = self.momentum + from * self.rise;
            self.rise = (carried + self.steered).dot(&to);
            self.steered = across(self.steered, to);
            self.momentum = carried;
        }
        self.momentum = across(self.momentum, to);
        self.wall = V3::zeros();
    }
}

/// The strength of the `world`'s gravity on a character, in m/s².
pub(crate) fn gravity_on(config: &Config, world: V3) -> f32 {
    config
        .gravity()
        .unwrap_or_else(|| world.norm().min(MAX_SPEED))
}

/// `velocity`, changed toward `wanted` for `time` seconds.
fn approach(config: &Config, velocity: V3, wanted: V3, time: f32) -> V3 {
    let change = wanted - velocity;
    let slows = velocity.norm_squared() > wanted.norm_squared() || velocity.dot(&wanted) < 0.0;
    let rate = if slows {
        config.braking()
    } else {
        config.acceleration()
    };
    velocity + capped(change, rate * time)
}
