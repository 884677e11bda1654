//! After a move: the motor takes in what became of it.

use super::contacts::Blockers;
use super::decide::Decision;
use super::state::{MAX_SPEED, Motor};
use crate::Config;
use crate::backend::Source;
use crate::math::{V3, across, capped};
use crate::mover::{Lists, Plan, Stance, share};

impl Motor {
    /// Takes on the decision, corrected by what the move from `before` met.
    pub(crate) fn follow(
        &mut self,
        world: &dyn Source,
        decision: &Decision,
        before: &Stance,
        plan: &Plan,
        lists: &Lists,
    ) {
        if decision.request.dt == 0.0 {
            return;
        }
        *self = decision.motor;
        let (up, is_grounded) = (before.up, plan.stance.ground.is_some());
        let touches = share(&lists.touches, &plan.touches);
        let blockers = Blockers {
            world,
            plan,
            touches,
        };
        let rise = self.rise(up);
        if rise > 0.0 {
            // Height that a ramp gave comes out of the jump.
            let given = (plan.travelled - decision.request.translation)
                .dot(&up)
                .max(0.0);
            let left = rise * rise - 2.0 * decision.gravity * given;
            self.set_rise(up, left.max(0.0).sqrt());
        }
        if before.ground.is_none() || !is_grounded || rise > 0.0 {
            self.stop_at_walls(up, &blockers);
            self.stop_at_ceilings(up, &blockers);
        }
        if plan.sliding {
            self.slide(up, &blockers);
            self.coyote = None;
        }
        self.lean_on_wall(up, &blockers);

        self.add_momentum(up, change_of_frame(before, plan));
        if is_grounded {
            self.neutral = V3::zeros();
            self.set_rise(up, self.rise(up).max(0.0));
        }
        self.is_jumping &= self.rise(up) > 0.0;
    }

    /// Carries on from a move of `dt` seconds that the game made by itself.
    #[inline]
    pub(crate) fn follow_script(&mut self, config: &Config, before: &Stance, plan: &Plan, dt: f32) {
        if dt == 0.0 {
            return;
        }
        self.stop();
        let mut velocity = plan.travelled * dt.recip() + change_of_frame(before, plan);
        if plan.stance.ground.is_some() {
            velocity = across(velocity, before.up);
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
