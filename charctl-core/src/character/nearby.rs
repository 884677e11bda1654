//! The bodies around a character that can move.

use std::cell::RefCell;

use super::state::Character;
use crate::backend::{
    Backend, BodyId, BodyKind, BodyState, Bounds, ColliderId, Gather, Query, Region, Source, Types,
};
use crate::math::{V3, narrow};
use crate::mover::Scratch;
use crate::surroundings::Filter;

/// How far to look on every side, and how much farther below, in the character's full heights.
const AROUND: f32 = 2.0;
const BELOW: f32 = 10.0;

/// Sorted by id.
pub(super) type Bodies = Vec<(BodyId, BodyState)>;

type Visit<'v> = dyn FnMut(BodyId, &BodyState) + 'v;

impl<T: Types> Character<T> {
    /// Replaces `found` with the bodies that are not fixed and whose bounds are near or below it.
    pub(super) fn nearby(&self, world: &impl Backend<T>, found: &mut Bodies) {
        found.clear();
        self.each_nearby(world, &mut |id, body| {
            if body.kind != BodyKind::Fixed {
                found.push((id, *body));
            }
        });
        found.sort_unstable_by_key(|(id, _)| *id);
        found.dedup_by_key(|(id, _)| *id);
    }

    /// Whether the bounds of `body`, which must not be fixed, are near or below it.
    pub(super) fn is_near(&self, world: &impl Backend<T>, body: BodyId) -> bool {
        let mut is_near = false;
        self.each_nearby(world, &mut |id, _| is_near |= id == body);
        is_near
    }

    /// A body may be visited more than once.
    fn each_nearby(&self, world: &impl Backend<T>, visit: &mut Visit<'_>) {
        let (subject, height) = (self.subject(), self.config().height());
        let top = narrow(subject.stance.centre());
        let bottom = top - subject.stance.up * (BELOW * height);
        let listener = Listener {
            world: &(world, std::marker::PhantomData),
            bounds: Bounds {
                min: top.inf(&bottom).add_scalar(-AROUND * height),
                max: top.sup(&bottom).add_scalar(AROUND * height),
            },
            visit: RefCell::new(visit),
        };
        let filter = Filter {
            held: None,
            hook: None,
            sensors: true,
            ..subject.filter
        };
        Scratch::with(|scratch| {
            let (memory, frame) = (&mut scratch.work.memory, subject.stance.frame());
            // No piece is wanted, so the region is a point and unreadable shapes do not matter.
            memory.with(&listener, subject.config, filter, frame, |around| {
                let _ = around.gather(V3::zeros(), Region::default());
            });
        });
    }
}

/// Gathers from `bounds`, and notes the body of each collider as the gather asks for it.
struct Listener<'a, 'v> {
    world: &'a dyn Source,
    bounds: Bounds,
    visit: RefCell<&'a mut Visit<'v>>,
}

impl Source for Listener<'_, '_> {
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
        self.world.gather(&query.reaching(self.bounds), out);
    }

    fn body(&self, id: BodyId) -> Option<BodyState> {
        let body = self.world.body(id)?;
        (self.visit.borrow_mut())(id, &body);
        Some(body)
    }

    fn length_unit(&self) -> f32 {
        self.world.length_unit()
    }

    fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool {
        self.world.has_solid(body, collider)
    }
}
