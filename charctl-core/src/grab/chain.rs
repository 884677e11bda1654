//! A set of loose bodies that contacts and joints link, and finding those links.

use crate::backend::{Backend, BodyId, BodyKind, Owner, Types};
use crate::math::V3;
use crate::surroundings::Surroundings;

/// With more bodies than this in a chain, every loose body counts as part of it.
const MAX_LINKS: usize = 64;
/// How far under and around a character a chain is followed, in its heights.
pub(crate) const RANGE: f32 = 2.0;
/// A contact whose normal has more than this along a force bears that force.
pub(crate) const BEARS: f32 = 0.2;

#[derive(Clone, Copy)]
pub(crate) struct Chain {
    bodies: [BodyId; MAX_LINKS],
    len: usize,
    pub is_full: bool,
}

impl Chain {
    pub(crate) fn none() -> Self {
        Self {
            bodies: [BodyId(0); MAX_LINKS],
            len: 0,
            is_full: false,
        }
    }

    /// `first`, and all that `follow` adds for each body in turn.
    pub(crate) fn from(first: BodyId, follow: impl FnMut(&mut Self, BodyId)) -> Self {
        let mut chain = Self::none();
        chain.add(first);
        chain.grow(follow);
        chain
    }

    /// Calls `follow` once with each body, those that it adds included.
    pub(crate) fn grow(&mut self, mut follow: impl FnMut(&mut Self, BodyId)) {
        let mut next = 0;
        while next < self.len && !self.is_full {
            follow(self, self.bodies[next]);
            next += 1;
        }
    }

    /// In the order in which they were added.
    pub(crate) fn bodies(&self) -> &[BodyId] {
        &self.bodies[..self.len]
    }

    pub(crate) fn has(&self, body: BodyId) -> bool {
        self.is_full || self.bodies().contains(&body)
    }

    pub(crate) fn add(&mut self, body: BodyId) {
        if self.has(body) {
            return;
        }
        self.is_full = self.len == MAX_LINKS;
        if !self.is_full {
            self.bodies[self.len] = body;
            self.len += 1;
        }
    }

    /// Adds the loose bodies that a joint ties to `link`.
    pub(crate) fn add_joined<T: Types>(&mut self, world: &impl Backend<T>, link: BodyId) {
        world.each_joined(link, &mut |body| {
            if is_loose(world, body) {
                self.add(body);
            }
        });
    }

    /// Adds the loose bodies that touch `link`, where `counts` the body and the way out of it.
    pub(crate) fn add_touched(
        &mut self,
        around: &Surroundings<'_, '_>,
        link: BodyId,
        counts: impl Fn(BodyId, V3) -> bool,
    ) {
        let known = *self;
        each_touched(
            around,
            link,
            |body| !known.has(body),
            &mut |body, normal| {
                if counts(body, normal) {
                    self.add(body);
                }
            },
        );
    }
}

pub(crate) fn is_loose<T: Types>(world: &impl Backend<T>, id: BodyId) -> bool {
    (world.body(id)).is_some_and(|body| body.kind == BodyKind::Dynamic)
}

/// Calls `found` with each `wanted` loose body that touches `body`, and the way out of it.
pub(crate) fn each_touched(
    around: &Surroundings<'_, '_>,
    body: BodyId,
    wanted: impl Fn(BodyId) -> bool,
    found: &mut dyn FnMut(BodyId, V3),
) {
    // A character rests a skin above its ground.
    let margin = 2.0 * around.limits.skin;
    let is_wanted =
        |owner: &Owner| owner.kind == BodyKind::Dynamic && owner.body.is_some_and(&wanted);
    around.each_pair(body, is_wanted, &mut |owner, pair| {
        if let Some((other, gap)) = owner.body.zip(pair.separation())
            && gap.distance <= margin
        {
            found(other, gap.normal);
        }
    });
}
