//! Whether a held body bears its own holder.
//!
//! A character has no mass in the engine, so nothing pushes back on a hold. If a hold could press
//! on what the holder rides, through any chain of contacts and joints, the two would fly away.

use super::chain::{BEARS, Chain, RANGE, each_touched, is_loose, under_hit, underfoot};
use super::holder::Holder;
use crate::backend::{Backend, BodyId, BodyKind, Owner, Types};
use crate::math::V3;
use crate::shape::Volume;
use crate::surroundings::{Surroundings, is_immovable};

/// The loose bodies that the holder rides: its ground, and all that touches or is joined to that.
pub(super) struct Ridden {
    chain: Chain,
    /// The other characters that are on or over them.
    riders: Chain,
    /// The held body is under one of them, or joined to one.
    pub is_borne_by_held: bool,
}

impl Ridden {
    /// The chain for a holder of `held`, which reaches `extent` from `centre` in the holder's frame.
    pub(super) fn find<T: Types>(
        world: &impl Backend<T>,
        holder: &Holder<'_>,
        (held, centre, extent): (BodyId, V3, f32),
        around: &mut Surroundings<'_, '_>,
    ) -> Self {
        let is_loose = |id| is_loose(world, id);
        let (shape, ground) = (holder.subject.shape(), holder.subject.stance.ground);
        // Only a loose anchor counts, as a fixed ladder or pool gives none at all.
        let anchor = holder.subject.stance.anchor.map(|anchor| anchor.body);
        let anchor = anchor.filter(|&body| is_loose(body)).map(Some);
        let ground = ground.map(|ground| underfoot(around, &shape, &ground.footing));
        let ground = ground.or(anchor);
        // Another character's ground drives the holder too, if that one can push it.
        let is_pushed = around.limits.pushes_characters;
        if !is_pushed && ground.is_some_and(|body| !body.is_some_and(is_loose)) {
            return Self::none();
        }
        let range = RANGE * shape.height();
        let near = Volume::ball(centre / 2.0, centre.norm() / 2.0 + extent + range);
        // What cannot be read there bears nothing.
        let _ = around.gather(V3::zeros(), near.bounds());
        // In the air, it rides what it would land on.
        let under = ground.or_else(|| {
            let is_other = |_, owner: &Owner| owner.body != Some(held);
            let hit = around.sweep_against(&shape.bare(V3::zeros()), -V3::y() * range, is_other)?;
            let body = under_hit(around, &shape, &hit);
            // Looking under a tower gathers elsewhere.
            if !around.covers(&near.bounds()) {
                let _ = around.gather(V3::zeros(), near.bounds());
            }
            Some(body)
        });
        let (mut chain, mut riders) = (Chain::none(), Chain::none());
        match under {
            Some(Some(body)) if is_loose(body) => chain.add(body),
            Some(_) if !is_pushed => return Self::none(),
            _ => {}
        }
        // Two characters could otherwise lift each other.
        let is_character = |_, owner: &Owner| owner.kind == BodyKind::Character;
        around.each_overlap(&near, is_character, &mut |tag, _| {
            if let Some(character) = around.owner(tag).body
                && add_under(&mut chain, around, character, (shape.radius(), range))
            {
                riders.add(character);
            }
        });
        chain.grow(|chain, link| {
            if link != held {
                chain.add_joined(world, link);
                chain.add_touched(around, link, |body, _| body != held);
            }
        });
        let mut bears = chain.bodies().contains(&held);
        each_touched(around, held, |body| chain.has(body), &mut |_, normal| {
            bears |= normal.y < -BEARS;
        });
        if chain.is_full {
            world.each_joined(held, &mut |body| bears |= is_loose(body));
        }
        Self {
            chain,
            riders,
            is_borne_by_held: bears,
        }
    }

    pub(super) fn none() -> Self {
        Self {
            chain: Chain::none(),
            riders: Chain::none(),
            is_borne_by_held: false,
        }
    }

    pub(super) fn has(&self, body: BodyId) -> bool {
        self.chain.has(body)
    }

    /// Whether this character would pass a push on to them.
    pub(super) fn has_rider(&self, character: BodyId) -> bool {
        self.riders.has(character)
    }
}

/// Adds the loose bodies that another `character` stands on. If there are none, it adds those that
/// it could land on: within `radius` of its axis and `range` of its middle, above any firm floor.
/// Returns whether it found any.
fn add_under(
    chain: &mut Chain,
    around: &Surroundings<'_, '_>,
    character: BodyId,
    (radius, range): (f32, f32),
) -> bool {
    let mut stands = false;
    each_touched(around, character, |_| true, &mut |body, normal| {
        if normal.y > BEARS {
            stands = true;
            chain.add(body);
        }
    });
    let Some(body) = around.world().body(character).filter(|_| !stands) else {
        return stands;
    };
    let frame = around.frame();
    let middle = frame.point_in(body.pose.translation.vector);
    let (ball, way) = (Volume::ball(middle, radius), -V3::y() * range);
    let is_firm = |_, owner: &Owner| is_immovable(owner);
    let floor = around.sweep_against(&Volume::ball(middle, radius / 2.0), way, is_firm);
    let way = way * floor.map_or(1.0, |hit| hit.share);
    let (loose, mut is_over) = (around.owners().iter(), false);
    for owner in loose.filter(|owner| owner.kind == BodyKind::Dynamic) {
        let is_own = |_, other: &Owner| other.collider == owner.collider;
        if let Some(body) = owner.body
            && around.sweep_against(&ball, way, is_own).is_some()
        {
            is_over = true;
            chain.add(body);
        }
    }
    is_over
}
