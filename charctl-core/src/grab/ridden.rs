//! Whether a held body bears its own holder.
//!
//! A character has no mass in the engine, so nothing pushes back on a hold. If a hold could press
//! on what the holder rides, through any chain of contacts and joints, the two would fly away.

use super::holder::Holder;
use crate::backend::{Backend, BodyId, BodyKind, Owner, Region, Types};
use crate::math::V3;
use crate::surroundings::Surroundings;

/// With more bodies than this in a chain, every loose body counts as part of it.
const MAX_RIDDEN: usize = 64;
/// How far under and around the holder the chain is followed, in its heights.
const RANGE: f32 = 2.0;
/// A contact whose normal has more than this along `up` bears weight.
const BEARS: f32 = 0.2;

/// The loose bodies that the holder rides: its ground, and all that touches or is joined to that.
pub(super) struct Ridden {
    bodies: [BodyId; MAX_RIDDEN],
    len: usize,
    is_full: bool,
    /// The held body is under one of them, or joined to one.
    pub is_borne_by_held: bool,
}

impl Ridden {
    /// The chain for a holder of `held`, whose centre is at `centre` in the holder's frame.
    pub(super) fn find<T: Types>(
        world: &impl Backend<T>,
        holder: &Holder<'_>,
        (held, centre): (BodyId, V3),
        around: &mut Surroundings<'_, '_>,
    ) -> Self {
        let mut ridden = Self::none();
        let is_loose = |id| world.body(id).is_some_and(|b| b.kind == BodyKind::Dynamic);
        let (shape, ground) = (holder.subject.shape(), holder.subject.stance.ground);
        let anchor = holder.subject.stance.anchor.map(|anchor| Some(anchor.body));
        let ground = ground.map(|ground| ground.footing.body).or(anchor);
        if ground.is_some_and(|body| !body.is_some_and(is_loose)) {
            return ridden;
        }
        let range = RANGE * shape.height();
        // What cannot be read there bears nothing.
        let _ = around.gather(V3::zeros(), Region::default().swept(centre).grown(range));
        // In the air, it rides what it would land on.
        let under = ground.unwrap_or_else(|| {
            let is_other = |_, owner: &Owner| owner.body != Some(held);
            let hit = around.sweep_against(&shape.bare(V3::zeros()), -V3::y() * range, is_other)?;
            around.owner(hit.tag).body
        });
        let Some(under) = under.filter(|&body| is_loose(body)) else {
            return ridden;
        };
        ridden.add(under);
        // Two characters could otherwise lift each other.
        let characters = around.owners().iter();
        let characters = characters.filter(|owner| owner.kind == BodyKind::Character);
        for character in characters.filter_map(|owner| owner.body) {
            each_touched(around, character, |_| true, &mut |body, normal| {
                if normal.y > BEARS {
                    ridden.add(body);
                }
            });
        }
        let mut next = 0;
        while next < ridden.len && !ridden.is_full {
            let link = ridden.bodies[next];
            next += 1;
            if link == held {
                ridden.is_borne_by_held = true;
                continue;
            }
            world.each_joined(link, &mut |body| {
                if is_loose(body) {
                    ridden.add(body);
                }
            });
            let known = (ridden.bodies, ridden.len);
            let is_new = |body| body != held && !known.0[..known.1].contains(&body);
            each_touched(around, link, is_new, &mut |body, _| ridden.add(body));
        }
        let mut bears = false;
        each_touched(around, held, |body| ridden.has(body), &mut |_, normal| {
            bears |= normal.y < -BEARS;
        });
        if ridden.is_full {
            world.each_joined(held, &mut |body| bears |= is_loose(body));
        }
        ridden.is_borne_by_held |= bears;
        ridden
    }

    pub(super) fn none() -> Self {
        Self {
            bodies: [BodyId(0); MAX_RIDDEN],
            len: 0,
            is_full: false,
            is_borne_by_held: false,
        }
    }

    pub(super) fn has(&self, body: BodyId) -> bool {
        self.is_full || self.bodies[..self.len].contains(&body)
    }

    fn add(&mut self, body: BodyId) {
        if self.has(body) {
            return;
        }
        self.is_full = self.len == MAX_RIDDEN;
        if !self.is_full {
            self.bodies[self.len] = body;
            self.len += 1;
        }
    }
}

/// Calls `found` with each `wanted` loose body that touches `body`, and the way out of it.
fn each_touched(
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
