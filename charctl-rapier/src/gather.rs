//! Hands the core the colliders near a character.

use charctl_core::backend::{Bounds, ColliderInfo, Gather, Query, Shortlist, Types};
use charctl_parry::{Probe, add_collider, isometry};
use rapier3d::parry::partitioning::BvhNode;
use rapier3d::prelude::*;

use crate::names::Names;
use crate::read::Reader;
use crate::stuck::is_in_character;
use crate::{Rapier, identity, pending};

/// One search of the broad phase.
struct Search<'a, 'w, N> {
    bodies: &'w RigidBodySet,
    colliders: &'w ColliderSet,
    joints: &'a ImpulseJointSet,
    query: &'a Query<'a>,
    names: &'a N,
    filter: QueryFilter<'a>,
    /// Enough for fixed colliders and characters.
    tight: Probe,
}

impl<'w> Reader<'w> {
    #[inline]
    pub(crate) fn gather(
        self,
        joints: &ImpulseJointSet,
        query: &Query<'_>,
        names: &impl Names,
        out: &mut Gather<'_, 'w>,
    ) {
        let asker = names.asker(query);
        let own = Rapier::collider(asker.collider);
        let groups = self.colliders.get(own).map(Collider::collision_groups);
        let search = Search {
            bodies: self.bodies,
            colliders: self.colliders,
            joints,
            query,
            names,
            filter: QueryFilter {
                flags: if query.wants_sensors() {
                    QueryFilterFlags::empty()
                } else {
                    QueryFilterFlags::EXCLUDE_SENSORS
                },
                groups,
                exclude_collider: Some(own),
                exclude_rigid_body: Some(Rapier::body(asker.body)),
                predicate: None,
            },
            tight: Probe::from(query.fixed_bounds()),
        };
        // The asker's own leaf is always met, and need not be fetched for the filter to refuse it.
        let own_slot = groups.map_or(u32::MAX, |_| own.into_raw_parts().0);
        let mut visit = |slot, leaf: &BvhNode| slot == own_slot || search.visit(slot, leaf, out);
        let tree = self.tree();
        let Some(listed) = query.listed() else {
            return Probe::from(query.bounds()).each_leaf(tree, visit);
        };
        let mut slots = listed.map(|collider| names.handle(collider).into_raw_parts().0);
        slots.all(|slot| tree.leaf_node(slot).is_none_or(|leaf| visit(slot, leaf)));
    }

    pub(crate) fn shortlist(self, names: &impl Names, list: &mut Shortlist) -> bool {
        let mut is_whole = true;
        let tight = Probe::from(list.fixed_bounds());
        Probe::from(list.bounds()).each_leaf(self.tree(), |leaf, node| {
            let Some((collider, handle)) = self.colliders.get_unknown_gen(leaf) else {
                return true;
            };
            let is_character = identity::is_marked(collider);
            let may_be_swept = !is_character && collider.parent().is_some();
            if may_be_swept || tight.touches(node) {
                let own = is_character.then(|| own_bounds(collider)).flatten();
                let Aabb { mins, maxs } = own.unwrap_or_else(|| node.aabb());
                let (min, max) = (mins.into(), maxs.into());
                match names.sole_id(handle, collider.user_data) {
                    Some(id) => list.add(id, Bounds { min, max }, may_be_swept),
                    None => is_whole = false,
                }
            }
            is_whole && !list.is_full()
        });
        is_whole
    }
}

impl<'w, N: Names> Search<'_, 'w, N> {
    /// Hands over the collider in `slot`, if it is wanted. Returns whether there is room for more.
    #[inline(never)]
    fn visit(&self, slot: u32, leaf: &BvhNode, out: &mut Gather<'_, 'w>) -> bool {
        let Some((collider, handle)) = self.colliders.get_unknown_gen(slot) else {
            return true;
        };
        let is_close = self.tight.touches(leaf);
        // This needs no body, which in a crowd would be a cache miss.
        if identity::is_marked(collider) && !(is_close && self.is_near(collider)) {
            return true;
        }
        let body = collider.parent().and_then(|body| self.bodies.get(body));
        if is_close || body.is_some_and(|body| !body.is_fixed()) {
            self.add(handle, collider, body, out);
        }
        !out.is_full()
    }

    #[inline(never)]
    fn is_near(&self, character: &Collider) -> bool {
        own_bounds(character).is_none_or(|own| self.tight.touches(&BvhNode::leaf(own, 0)))
    }

    #[inline(always)]
    fn add(
        &self,
        handle: ColliderHandle,
        collider: &'w Collider,
        body: Option<&RigidBody>,
        out: &mut Gather<'_, 'w>,
    ) {
        let Self { query, names, .. } = self;
        let parent = collider.parent().map(|body| names.body(body, self.bodies));
        let passes_tools = !self.joints.is_empty() && query.is_for_a_move();
        // A disabled collider stays in the tree until the next step.
        let is_wanted = collider.is_enabled()
            && body.is_none_or(RigidBody::is_enabled)
            && self.filter.test(self.bodies, handle, collider)
            && !parent.is_some_and(|body| query.leaves_out(body))
            && !(passes_tools
                && (collider.parent()).is_some_and(|body| is_in_character(self.joints, body)));
        if !is_wanted {
            return;
        }
        let pose = isometry(&pending::pose(collider, body));
        let mut info = ColliderInfo::new(Rapier::collider_id(handle), parent, pose);
        info.fixed = body.is_none_or(RigidBody::is_fixed);
        info.sensor = collider.is_sensor();
        info.restitution = collider.restitution();
        info.user_data = collider.user_data;
        names.describe(&mut info);
        add_collider(out, &info, collider.shared_shape());
    }
}

/// The box around a character that is a capsule. Its leaf is much larger.
#[inline(always)]
fn own_bounds(character: &Collider) -> Option<Aabb> {
    Some(character.shape().as_capsule()?.aabb(character.position()))
}
