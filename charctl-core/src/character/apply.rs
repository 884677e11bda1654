//! Writes a solved move to the character and the world.

use super::Character;
use crate::backend::{Backend, BodyChange, Types};
use crate::math::V3;
use crate::mover::{Lists, Plan, Request, Work, share};

impl<T: Types> Character<T> {
    #[inline]
    pub(super) fn apply(
        &mut self,
        world: &mut impl Backend<T>,
        request: &Request,
        plan: &Plan,
        lists: &Lists,
        work: &mut Work,
    ) {
        if self.is_paused(request) {
            return self.events.clear();
        }
        for push in share(&lists.pushes, &plan.pushes) {
            // The body is read again, as another character in a crowd may have pushed it since.
            let Some(body) = world.body(push.body) else {
                continue;
            };
            let velocity =
                push.direction * (push.speed - body.velocity.dot(&push.direction)).max(0.0);
            if velocity != V3::zeros() {
                world.change_body(
                    push.body,
                    &BodyChange {
                        velocity,
                        shift: push.shift,
                        ..Default::default()
                    },
                );
            }
        }
        self.note_events(request, plan, lists);
        let before = &self.state.stance;
        let ground_velocity = before.ground.as_ref().map(|ground| ground.velocity);

        self.state.stance = plan.stance;
        self.place(world);
        if request.dt > 0.0 {
            self.press(world, ground_velocity, request.dt);
            if self
                .steer_held(world, plan.translation, request.dt, work)
                .is_some_and(|kept| !kept)
            {
                self.lose_held();
            }
        }
    }
}
