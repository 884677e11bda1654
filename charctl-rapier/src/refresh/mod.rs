//! Shows queries what the game has changed since the last step.
//!
//! Rapier's list of changes cannot be read, so every collider is visited. In a large world a `stamp`
//! keeps a wave of spawns from doing that for each of them.

mod stamp;

use rapier3d::data::HasModifiedFlag;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use self::stamp::Stamp;
pub(crate) use self::stamp::{is_stamped, keep_stamp};
use crate::{Sets, pending};

/// Up to this many colliders, a search costs too little to skip.
const SMALL_WORLD: usize = 256;
/// How many colliders are checked in place of a search, to notice a level that took another's slots.
const SAMPLES: usize = 16;
/// How many slots on either side of a new character's are looked at, for each added collider.
const NEAR_SLOTS: u32 = 4;

/// Whose mass a search works out again. For a hull or a mesh that is slow.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reweigh {
    All,
    /// Bodies with an additional mass, and those with a collider that queries would have missed.
    Likely,
}

impl Sets<'_> {
    /// Notes that a character has been inserted, so that the next refresh is known to be its own.
    pub(crate) fn note_spawn(&mut self, own: ColliderHandle) {
        if self.colliders.len() > SMALL_WORLD {
            let (holder, mut stamp) = Stamp::find(self.bodies, self.colliders);
            stamp.colliders += 1;
            stamp.is_spawning = true;
            let added = self.colliders.len().saturating_sub(stamp.colliders);
            if stamp.is_searched != [false; 2] && self.show_added_beside(own, added) {
                stamp.colliders += added;
            }
            stamp.store(self.bodies, holder);
        }
    }

    /// As [`Self::note_spawn`], for a character whose collider the game has added.
    pub(crate) fn note_adoption(&mut self) {
        if self.colliders.len() > SMALL_WORLD {
            let (holder, mut stamp) = Stamp::find(self.bodies, self.colliders);
            stamp.is_spawning = true;
            stamp.store(self.bodies, holder);
        }
    }

    /// Shows the `added` colliders, if all are in slots near that of `own`. Those that came with a
    /// character usually are, so a wave in which each brings a prop needs no more searches.
    fn show_added_beside(&mut self, own: ColliderHandle, added: usize) -> bool {
        let (slot, reach) = (
            own.into_raw_parts().0,
            NEAR_SLOTS.saturating_mul(added as u32),
        );
        let slots = slot.saturating_sub(reach)..=slot.saturating_add(reach);
        let unseen = |sets: &Self, slot: u32| {
            let (collider, handle) = sets.colliders.get_unknown_gen(slot)?;
            let is_unseen =
                sets.is_in_play(collider) && sets.reader().tree().leaf_node(slot).is_none();
            is_unseen.then_some((handle, collider.parent()))
        };
        if slots.clone().filter_map(|slot| unseen(self, slot)).count() < added {
            return false;
        }
        for slot in slots {
            match unseen(self, slot) {
                Some((_, Some(body))) if self.bodies.contains(body) => {
                    self.show_body(body, Reweigh::Likely);
                }
                Some((handle, _)) => _ = self.show(handle),
                None => {}
            }
        }
        true
    }

    /// Between two steps, searches once for all spawns and teleports, once for all first moves, and again
    /// whenever there are plainly new colliders.
    pub(crate) fn show_new(&mut self, is_for_teleport: bool) {
        let count = self.colliders.len();
        if count <= SMALL_WORLD {
            return self.show_all(Reweigh::Likely);
        }
        let (holder, mut stamp) = Stamp::find(self.bodies, self.colliders);
        if count > stamp.colliders || self.has_misplaced_sample() {
            stamp.is_searched = [false; 2];
        }
        let purpose = usize::from(std::mem::take(&mut stamp.is_spawning) || is_for_teleport);
        if !std::mem::replace(&mut stamp.is_searched[purpose], true) {
            self.show_all(Reweigh::Likely);
        }
        stamp.colliders = count;
        stamp.store(self.bodies, holder);
    }

    /// Whether a large world has been stepped since `character` was placed, and plainly has nothing
    /// new.
    pub(crate) fn is_shown_by_a_step(&self, character: RigidBodyHandle) -> bool {
        let count = self.colliders.len();
        count > SMALL_WORLD
            && (self.bodies.get(character)).is_some_and(|body| !body.has_modified_flag())
            && self.reader().tree().leaf_count() as usize == count
            && !self.has_misplaced_sample()
    }

    fn has_misplaced_sample(&self) -> bool {
        let count = self.colliders.len();
        let mut samples = (0..count).step_by((count / SAMPLES).max(1));
        samples.any(|slot| self.is_misplaced(slot as u32))
    }

    fn is_misplaced(&self, slot: u32) -> bool {
        let found = self.colliders.get_unknown_gen(slot);
        let leaf = self.reader().tree().leaf_node(slot);
        found.zip(leaf).is_some_and(|((collider, _), leaf)| {
            let bounds = collider.compute_aabb();
            let is_valid = bounds.mins.cmple(bounds.maxs).all();
            is_valid && self.is_in_play(collider) && !leaf.aabb().intersects(&bounds)
        })
    }

    pub(crate) fn show_all(&mut self, reweigh: Reweigh) {
        let (mut left, mut slots) = (self.colliders.len(), 0..u32::MAX);
        // By slot, because an iterator would borrow the set that is to be changed.
        while left > 0
            && let Some(slot) = slots.next()
        {
            let Some((collider, handle)) = self.colliders.get_unknown_gen(slot) else {
                continue;
            };
            left -= 1;
            let parent = (collider.parent()).and_then(|id| Some((id, self.bodies.get(id)?)));
            // Most of a level is as the step left it, and bounds are slow to work out.
            let is_lone_and_still = |body: &RigidBody| {
                body.is_fixed() && !body.has_modified_flag() && body.colliders().len() == 1
            };
            if !collider.has_modified_flag()
                && parent.is_none_or(|(_, body)| is_lone_and_still(body))
                && self.reader().tree().leaf_node(slot).is_some()
            {
                continue;
            }
            match parent {
                None => _ = self.show(handle),
                Some((parent, body))
                    if body.is_enabled() && body.colliders().first() == Some(&handle) =>
                {
                    self.show_body(parent, reweigh);
                }
                Some(_) => {}
            }
        }
    }

    /// Brings an enabled body's colliders and mass up to date.
    fn show_body(&mut self, handle: RigidBodyHandle, reweigh: Reweigh) {
        let mut was_missed = false;
        for index in 0..self.bodies[handle].colliders().len() {
            let collider = self.bodies[handle].colliders()[index];
            self.enable_with_parent(collider);
            was_missed |= self.show(collider);
        }
        let body = &self.bodies[handle];
        let is_likely = was_missed || body.mass_properties().additional_local_mprops.is_some();
        if body.body_type() == RigidBodyType::Dynamic && (is_likely || reweigh == Reweigh::All) {
            self.bodies[handle].recompute_mass_properties_from_colliders(self.colliders);
        }
    }

    /// Enables a collider that is off only because its body was.
    fn enable_with_parent(&mut self, handle: ColliderHandle) {
        let Some(collider) = self
            .colliders
            .get(handle)
            .filter(|collider| !collider.is_enabled())
        else {
            return;
        };
        // Only one that the game disabled itself answers to this.
        let mut copy = collider.clone();
        copy.set_enabled(true);
        if !copy.is_enabled() {
            let collider = &mut self.colliders[handle];
            collider.set_enabled(false);
            collider.set_enabled(true);
        }
    }

    /// Brings a moved body's colliders along, for queries before the next step.
    pub(crate) fn show_colliders(&mut self, body: RigidBodyHandle) {
        for index in 0..self.bodies[body].colliders().len() {
            self.show(self.bodies[body].colliders()[index]);
        }
    }

    /// Puts a collider and its leaf where the next step will, and tells whether the leaf had to move.
    pub(crate) fn show(&mut self, handle: ColliderHandle) -> bool {
        let Some(collider) = self.colliders.get(handle).filter(|c| self.is_in_play(c)) else {
            return false;
        };
        let body = collider.parent().and_then(|body| self.bodies.get(body));
        let pose = pending::pose(collider, body);
        if pose != *collider.position() {
            self.colliders[handle].set_position(pose);
        }
        let bounds = self.colliders[handle]
            .compute_broad_phase_aabb(self.integration_parameters, self.bodies);
        let leaf = self.reader().tree().leaf_node(handle.into_raw_parts().0);
        let must_move = bounds.mins.is_finite()
            && bounds.maxs.is_finite()
            && !leaf.is_some_and(|leaf| leaf.aabb().contains(&bounds));
        if must_move {
            self.broad_phase
                .set_aabb(self.integration_parameters, handle, bounds);
        }
        must_move
    }

    /// Rapier's queries skip a disabled collider only because it has no leaf, so it must get none.
    fn is_in_play(&self, collider: &Collider) -> bool {
        let body = collider.parent().and_then(|body| self.bodies.get(body));
        collider.is_enabled() && body.is_none_or(RigidBody::is_enabled)
    }
}
