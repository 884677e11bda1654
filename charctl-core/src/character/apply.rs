//! Writes a solved move to the character and the world.

use super::company::{Companion, InCompany};
use super::events::{Event, MotorChanges};
use super::moving::Solved;
use super::recoil;
use super::state::Character;
use super::weight::Ride;
use crate::backend::{Backend, Types};
use crate::grab::{self, Hands};
use crate::math::V3;
use crate::mover::{Lists, Plan, Subject, Work, share};

impl<T: Types> Character<T> {
    /// `IS_PLACED` says that its body is already where `plan` ends. `company` is those nearby
    /// that have no body.
    #[inline]
    pub(super) fn apply<const IS_PLACED: bool>(
        &mut self,
        (world, company): (&mut impl Backend<T>, &[Companion]),
        Solved { request, motor }: &Solved,
        plan: &Plan,
        lists: &Lists,
        work: &mut Work,
    ) {
        self.motor_changes = MotorChanges::of(&self.state.stance, plan.jumped);
        if request.is_pause(&self.state.stance) {
            return self.events.clear();
        }
        let pushes = share(&lists.pushes, &plan.pushes);
        if !pushes.is_empty() && self.state.avatar.is_enabled(world) {
            let subject = Subject {
                stance: &plan.stance,
                ..self.subject()
            };
            for push in pushes {
                recoil::push(
                    &mut InCompany { world, company },
                    (&subject, plan.start_velocity, request.dt),
                    push,
                    &mut work.memory,
                );
            }
        }
        let state = &mut self.state;
        let (before, events) = (&state.stance, &mut self.events);
        state.history.update(before, request, plan, lists, events);
        let has_weight = state.config.weight() > 0.0;
        let earlier = if has_weight { before.ground } else { None };

        self.trail.advance(&state.config, plan, request.dt);
        state.stance = plan.stance;
        state.motor = *motor;
        self.duck_drawn_eye(world, &mut work.memory);
        self.take_blow(world);
        if !IS_PLACED {
            self.place(world);
        }
        if plan.press.is_some() {
            self.state.press = plan.press;
            if !IS_PLACED {
                self.tell_again(world);
            }
        }
        if request.dt > 0.0 {
            let ride = Ride {
                earlier: earlier.as_ref(),
                carried: plan.translation - plan.travelled,
            };
            self.press(world, ride, request.dt, &mut work.memory);
            let world = &mut InCompany { world, company };
            self.steer_held(world, plan.translation, request.dt, work);
        }
    }

    /// Shares the momentum of the tools that have just stuck in it, as a body of `push_mass` would.
    #[inline]
    fn take_blow(&mut self, world: &mut impl Backend<T>) {
        if !self.state.avatar.is_stand_in()
            && let Some((mass, momentum)) = world.take_blow(self.state.avatar)
        {
            // Only a world with NaN in it makes this fail.
            let _ = self.knock_back((momentum / (mass + self.state.config.push_mass())).into());
        }
    }

    #[inline]
    fn steer_held(&mut self, world: &mut impl Backend<T>, moved: V3, dt: f32, work: &mut Work) {
        let Hands::Holding(hold) = self.state.hands else {
            self.state.hands = Hands::Empty;
            return;
        };
        let kept = Some(hold)
            .filter(|_| self.state.avatar.is_enabled(world))
            .and_then(|hold| grab::steer(world, &self.holder(), hold, moved, dt, &mut work.memory));
        self.state.hands = kept.map_or(Hands::Empty, Hands::Holding);
        if kept.is_none() {
            self.events.push(Event::LostGrip(hold.body));
        }
    }
}
