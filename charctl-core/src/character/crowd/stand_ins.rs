//! Members that have no body. The crowd shows them to each move as the engine shows the rest.

use std::cell::Cell;

use nalgebra::Vector3;

use super::grid::{Grid, bounds_of};
use super::plans::{Member, Slot};
use crate::backend::{
    Avatar, Backend, BodyChange, BodyId, BodyState, Bounds, ColliderId, Gather, Placement, Press,
    Query, Shortlist, Types,
};
use crate::character::company::{Companion, body_at, hand_over};
use crate::character::state::{State, carried_at, placement};
use crate::grab::chain::RANGE;
use crate::math::{V3, narrow, widen};

/// How far a member's bearer is looked for, in the member's heights.
const BEARER_RANGE: f32 = 1.0;

/// Where the members with no body are, at one point of a call.
pub(super) struct StandIns<'a, M> {
    pub members: &'a [M],
    pub dt: f32,
    /// Where they began, if there are any.
    pub starts: Option<&'a Grid>,
    pub placed: Option<Placed<'a>>,
}

/// The members that have been put at the ends of their plans.
pub(super) struct Placed<'a> {
    pub ends: &'a Grid,
    pub slots: &'a [Slot],
    /// True for those that have not.
    pub waits: &'a [bool],
}

/// The world as one member sees it. It is only read.
pub(super) struct Among<'a, B, M> {
    world: &'a B,
    others: &'a StandIns<'a, M>,
    asker: usize,
    list: Option<&'a Shortlist>,
    /// The stand-in that was found last, which is mostly the one that is asked about next.
    last: Cell<usize>,
}

/// Refills `starts` with the members that have no body.
pub(super) fn find_starts<T: Types>(
    starts: &mut Grid,
    members: &[impl Member<T>],
    up: V3,
    dt: f32,
) {
    let states = (0..).zip(members.iter().map(|member| &member.get().state));
    let boxes = states
        .filter(|(_, state)| state.avatar.is_stand_in())
        .map(|(index, state)| {
            let centre = state.stance.centre() + widen(carried_at(&state.stance) * dt);
            (index, bounds_of(&state.config, &state.stance, centre))
        });
    starts.fill(up, members.len(), boxes);
}

/// Adds to `company` the members with no body that a push or a hold by `asker` can meet.
pub(super) fn find_company<T: Types>(
    company: &mut Vec<Companion>,
    (members, asker): (&[impl Member<T>], usize),
    (slots, ends): (&[Slot], &Grid),
) {
    let (config, stance) = (
        &members[asker].get().state.config,
        &slots[asker].plan.stance,
    );
    let mut near = bounds_of(config, stance, stance.centre());
    let range = V3::repeat(RANGE * stance.height + config.hold_distance().max(config.grab_reach()));
    (near.min, near.max) = (near.min - range, near.max + range);
    ends.each_touching(&near, |member| {
        let (state, stance) = (&members[member].get().state, &slots[member].plan.stance);
        if member != asker && state.avatar.is_stand_in() {
            company.push(Companion {
                avatar: state.avatar,
                placement: placement(&state.config, stance),
                bounds: bounds_of(&state.config, stance, stance.centre()),
            });
        }
    });
}

impl<'a, M> StandIns<'a, M> {
    #[inline]
    pub(super) fn seen_by<B>(
        &'a self,
        world: &'a B,
        asker: usize,
        list: Option<&'a Shortlist>,
    ) -> Among<'a, B, M> {
        Among {
            world,
            others: self,
            asker,
            list,
            last: Cell::new(asker),
        }
    }

    fn state<T: Types>(&self, member: usize) -> &'a State
    where
        M: Member<T>,
    {
        &self.members[member].get().state
    }

    #[inline]
    fn slot(&self, member: usize) -> Option<&Slot> {
        let placed = self.placed.as_ref()?;
        (!placed.waits[member]).then(|| &placed.slots[member])
    }

    #[inline]
    fn each_touching<T: Types>(&self, bounds: &Bounds, mut visit: impl FnMut(usize))
    where
        M: Member<T>,
    {
        let Some(starts) = self.starts else { return };
        starts.each_touching(bounds, |member| {
            if self.slot(member).is_none() {
                visit(member);
            }
        });
        if let Some(placed) = &self.placed {
            placed.ends.each_touching(bounds, |member| {
                if !placed.waits[member] && self.state(member).avatar.is_stand_in() {
                    visit(member);
                }
            });
        }
    }

    /// Until its move, it is where a step would have taken a body of its own.
    #[inline]
    fn placement<T: Types>(&self, member: usize) -> Placement
    where
        M: Member<T>,
    {
        let state = self.state(member);
        if let Some(slot) = self.slot(member) {
            return placement(&state.config, &slot.plan.stance);
        }
        let mut placement = placement(&state.config, &state.stance);
        let drift = widen(placement.carried_at * self.dt);
        placement.pose.translation.vector = narrow(state.stance.centre() + drift);
        placement
    }
}

impl<B, M> Among<'_, B, M> {
    /// The member near the asker that has this stand-in's id.
    fn find<T: Types>(&self, body: BodyId) -> Option<usize>
    where
        M: Member<T>,
    {
        let is_it = |member: usize| self.others.state(member).avatar.body == body;
        let mut found = [self.last.get(), self.asker]
            .into_iter()
            .find(|&member| is_it(member));
        if found.is_none() {
            let State { config, stance, .. } = self.others.state(self.asker);
            let centre = stance.centre() + widen(carried_at(stance) * self.others.dt);
            let mut near = bounds_of(config, stance, centre);
            let range = V3::repeat(BEARER_RANGE * stance.height);
            (near.min, near.max) = (near.min - range, near.max + range);
            (self.others).each_touching(&near, |member| {
                found = found.or(is_it(member).then_some(member))
            });
        }
        self.last.set(found?);
        found
    }
}

impl<T: Types, B: Backend<T>, M: Member<T>> Backend<T> for Among<'_, B, M> {
    #[inline]
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
        self.world.gather(&query.with_list(self.list), out);
        self.others.each_touching(&query.fixed_bounds(), |member| {
            if member != self.asker {
                self.last.set(member);
                let avatar = self.others.state(member).avatar;
                hand_over(out, avatar, &self.others.placement(member));
            }
        });
    }

    #[inline]
    fn body(&self, body: BodyId) -> Option<BodyState> {
        if !body.is_stand_in() {
            return self.world.body(body);
        }
        let member = self.find(body).filter(|&member| member != self.asker)?;
        Some(body_at(&self.others.placement(member)))
    }

    fn press(&self, avatar: Avatar) -> Option<Press> {
        if !avatar.is_stand_in() {
            return self.world.press(avatar);
        }
        let member = self.find(avatar.body)?;
        let planned = self.others.slot(member).and_then(|slot| slot.plan.press);
        planned.or(self.others.state(member).press)
    }

    fn change_body(&mut self, _: BodyId, _: &BodyChange) {}

    #[inline]
    fn gravity(&self) -> Vector3<f32> {
        self.world.gravity()
    }

    #[inline]
    fn length_unit(&self) -> f32 {
        self.world.length_unit()
    }

    #[inline]
    fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool {
        body.is_stand_in() || self.world.has_solid(body, collider)
    }

    #[inline]
    fn may_hide_velocity(&self, body: BodyId) -> bool {
        !body.is_stand_in() && self.world.may_hide_velocity(body)
    }

    #[inline]
    fn has_avatar(&self, avatar: Avatar) -> bool {
        self.world.has_avatar(avatar)
    }

    #[inline]
    fn is_avatar_enabled(&self, avatar: Avatar) -> bool {
        self.world.is_avatar_enabled(avatar)
    }
}
