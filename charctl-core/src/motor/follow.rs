//! After a move: the motor takes in what became of it.

use super::aftermath::Aftermath;
use super::decide::Decision;
use super::moves::{self, ice, wall};
use super::state::{MAX_SPEED, Motor};
use crate::Config;
use crate::backend::Source;
use crate::math::{V3, across, capped};
use crate::mover::{Lists, Mode, Plan, Stance, Subject, share};
use crate::surroundings::Memory;

impl Decision<'_> {
    /// The motor after the move, corrected by what that met. Its moves may change the `plan`'s mode
    /// and frame.
    pub(crate) fn follow(
        &self,
        world: &dyn Source,
        subject: Subject<'_>,
        plan: &mut Plan,
        lists: &Lists,
        memory: &mut Memory,
    ) -> Motor {
        let mut motor = self.motor;
        if self.request.dt == 0.0 {
            return motor;
        }
        plan.jumped = self.jumped;
        let after = &mut Aftermath {
            world,
            subject,
            tick: &self.tick,
            asked: self.request.translation,
            touches: share(&lists.touches, &plan.touches),
            plan,
            memory,
        };
        motor.take_contacts(after);
        if self.tick.input.free {
            after.plan.stance.mode = Mode::Flying;
        } else {
            moves::follow(&mut motor, after);
        }
        moves::release(&motor, after.plan);
        motor
    }
}

impl Motor {
    fn take_contacts(&mut self, after: &Aftermath<'_>) {
        let (tick, plan, is_grounded) = (after.tick, &*after.plan, after.is_grounded());
        let (before, up) = (tick.stance, tick.up);
        let rise = self.rise(up);
        if rise > 0.0 {
            // Height that a ramp gave comes out of the jump.
            let given = (plan.travelled - after.asked).dot(&up).max(0.0);
            let left = rise * rise - 2.0 * tick.downward_pull().max(0.0) * given;
            self.set_rise(up, left.max(0.0).sqrt());
        }
        let is_driven = across(tick.input.acceleration, up) + ice::pull(tick) != V3::zeros();
        if before.ground.is_none() || !is_grounded || rise > 0.0 || is_driven {
            self.stop_at_walls(up, after);
            self.stop_at_ceilings(up, after);
        }
        if plan.sliding {
            // Turning a capped fall along a leaning wall would throw it off that wall.
            if wall::slowest_fall(self, tick).is_none() {
                self.slide(up, after);
            }
            self.coyote = None;
        }
        if plan.slips {
            self.slip(up, after);
        }
        self.lean_on_wall(up, after);

        self.add_momentum(up, change_of_frame(before, plan));
        if is_grounded {
            if !is_driven {
                self.neutral = V3::zeros();
            }
            self.set_rise(up, self.rise(up).max(0.0));
        }
        let is_rising = self.rise(up) > 0.0;
        self.is_jumping &= is_rising;
        self.is_rise_forced &= is_rising;
    }

    /// Carries on from a move of `dt` seconds that the game made by itself.
    #[inline]
    pub(crate) fn follow_script(
        &mut self,
        config: &Config,
        before: &Stance,
        plan: &mut Plan,
        dt: f32,
    ) {
        if dt == 0.0 {
            return;
        }
        self.stop();
        self.is_scripted = true;
        moves::release(self, plan);
        self.dash_wait = (self.dash_wait - dt).max(0.0);
        let mut velocity = plan.travelled * dt.recip() + change_of_frame(before, plan);
        if plan.stance.ground.is_some() {
            velocity = across(velocity, before.up);
            self.air_jumps_used = 0;
        }
        // A move that is faster than the motor can run or fall only put the character somewhere.
        let fastest = (config.walk_speed() * config.run_factor()).max(config.max_fall_speed());
        if velocity.norm_squared() <= fastest * fastest {
            self.velocity = velocity;
        }
    }
}

/// What keeps the velocity as it is in the world, when a move from the air ends in another frame.
/// From the ground nothing is added, because feet take on the speed of what they step onto.
#[inline]
fn change_of_frame(before: &Stance, plan: &Plan) -> V3 {
    if before.ground.is_some() {
        return V3::zeros();
    }
    capped(plan.start_velocity, MAX_SPEED) - capped(plan.stance.frame_velocity, MAX_SPEED)
}
