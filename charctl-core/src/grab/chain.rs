//! A set of loose bodies that contacts and joints link, and finding those links.

use crate::backend::{Backend, BodyId, BodyKind, Owner, Types};
use crate::ground::Footing;
use crate::math::V3;
use crate::shape::{Figure, Volume};
use crate::surroundings::{Hit, Surroundings};

/// With more bodies than this in a chain, every loose body counts as part of it.
const MAX_LINKS: usize = 64;
/// How far under and around a character a chain is followed, in its heights.
pub(crate) const RANGE: f32 = 2.0;
/// How far down a tower of characters its ground is looked for, in the top one's heights.
const TOWER: f32 = 12.0;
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

/// The body that is stood on with `footing`. On a head, it is the one under the tower. It may gather
/// anew.
pub(crate) fn underfoot(
    around: &mut Surroundings<'_, '_>,
    shape: &Figure,
    footing: &Footing,
) -> Option<BodyId> {
    let body = footing.body.and_then(|id| around.world().body(id));
    if body.is_some_and(|body| body.kind != BodyKind::Character) {
        return footing.body;
    }
    let contact = around.frame().vector_in(footing.offset);
    let near = Volume::ball(contact, around.limits.skin);
    around.gather(V3::zeros(), near.bounds()).ok()?;
    let mut owners = around.owners().iter();
    let owner = owners.find(|owner| owner.collider == footing.collider)?;
    let bearer = owner.body.filter(|_| owner.kind == BodyKind::Character)?;
    under_tower(around, shape, bearer)
}

/// The body that would be stood on after a fall that ends in `hit`. It may gather anew.
pub(crate) fn under_hit(
    around: &mut Surroundings<'_, '_>,
    shape: &Figure,
    hit: &Hit,
) -> Option<BodyId> {
    let Owner { kind, body, .. } = *around.owner(hit.tag);
    if kind == BodyKind::Character {
        under_tower(around, shape, body?)
    } else {
        body
    }
}

/// The body that a tower stands on, from the `bearer` of one of this `shape` down.
pub(crate) fn under_tower(
    around: &mut Surroundings<'_, '_>,
    shape: &Figure,
    bearer: BodyId,
) -> Option<BodyId> {
    let (frame, bearer) = (around.frame(), around.world().body(bearer)?);
    let origin = frame.point_in(bearer.pose.translation.vector);
    // The origin may be at the feet.
    let radius = shape.radius() / 2.0;
    let ball = Volume::ball(origin + V3::y() * radius, radius);
    let way = -V3::y() * (TOWER * shape.height());
    around.gather(V3::zeros(), ball.bounds().swept(way)).ok()?;
    let is_ground = |_, owner: &Owner| owner.solid && owner.kind != BodyKind::Character;
    let hit = around.sweep_against(&ball, way, is_ground)?;
    around.owner(hit.tag).body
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
