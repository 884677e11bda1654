//! The backend's duties that only read the world.

use charctl_core::backend::{
    Avatar, BodyId, BodyKind, BodyState, Bounds, ColliderInfo, Gather, Press, Query, Shortlist,
    Types,
};
use charctl_parry::{Probe, add_shape, isometry};
use rapier3d::parry::partitioning::{Bvh, BvhNode};
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::prelude::*;

use crate::names::Names;
use crate::stuck::is_in_character;
use crate::{Rapier, identity, links, pending, press};

/// The parts of a world that a query needs.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'w> {
    bodies: &'w RigidBodySet,
    colliders: &'w ColliderSet,
    broad_phase: &'w BroadPhaseBvh,
    links: &'w MultibodyJointSet,
}

impl<'w> Reader<'w> {
    #[inline]
    pub(crate) fn new(
        bodies: &'w RigidBodySet,
        colliders: &'w ColliderSet,
        broad_phase: &'w BroadPhaseBvh,
        links: &'w MultibodyJointSet,
    ) -> Self {
        Self {
            bodies,
            colliders,
            broad_phase,
            links,
        }
    }

    #[inline]
    pub(crate) fn tree(self) -> &'w Bvh {
        let Self {
            bodies,
            colliders,
            broad_phase,
            ..
        } = self;
        broad_phase
            .as_query_pipeline(
                &DefaultQueryDispatcher,
                bodies,
                colliders,
                QueryFilter::new(),
            )
            .bvh
    }

    pub(crate) fn gather(
        self,
        joints: &ImpulseJointSet,
        query: &Query<'_>,
        names: &impl Names,
        out: &mut Gather<'_, 'w>,
    ) {
        let asker = names.asker(query);
        // A disabled collider stays in the tree until the next step.
        let is_wanted = |_, collider: &Collider| {
            let is_left_out = |body| query.leaves_out(names.body(body, self.bodies));
            collider.is_enabled() && !collider.parent().is_some_and(is_left_out)
        };
        let own = Rapier::collider(asker.collider);
        let filter = QueryFilter {
            flags: if query.wants_sensors() {
                QueryFilterFlags::empty()
            } else {
                QueryFilterFlags::EXCLUDE_SENSORS
            },
            groups: self.colliders.get(own).map(Collider::collision_groups),
            exclude_collider: Some(own),
            exclude_rigid_body: Some(Rapier::body(asker.body)),
            predicate: Some(&is_wanted),
        };

        let is_passed =
            |body| query.is_for_a_move() && !joints.is_empty() && is_in_character(joints, body);
        let tight = Probe::from(query.fixed_bounds());
        each_candidate(
            self.tree(),
            query,
            #[inline(never)]
            |leaf, node| {
                if let Some((collider, handle)) = self.colliders.get_unknown_gen(leaf)
                    && (collider.parent().is_some() || tight.touches(node))
                    && filter.test(self.bodies, handle, collider)
                    && !is_far_character(collider, &tight, node)
                    && !collider.parent().is_some_and(is_passed)
                {
                    self.add(handle, collider, tight.touches(node), names, out);
                }
                !out.is_full()
            },
        );
    }

    pub(crate) fn shortlist(self, list: &mut Shortlist) {
        let tight = Probe::from(list.fixed_bounds());
        Probe::from(list.bounds()).each_leaf(self.tree(), |leaf, node| {
            let Some((collider, handle)) = self.colliders.get_unknown_gen(leaf) else {
                return true;
            };
            let is_character = identity::is_marked(collider);
            let may_be_swept = !is_character && collider.parent().is_some();
            if may_be_swept || tight.touches(node) {
                // A character's leaf is much larger than it is.
                let capsule = collider.shape().as_capsule().filter(|_| is_character);
                let Aabb { mins, maxs } =
                    capsule.map_or(node.aabb(), |capsule| capsule.aabb(collider.position()));
                let (min, max) = (mins.into(), maxs.into());
                list.add(
                    Rapier::collider_id(handle),
                    Bounds { min, max },
                    may_be_swept,
                );
            }
            !list.is_full()
        });
    }

    #[inline]
    fn add(
        self,
        handle: ColliderHandle,
        collider: &'w Collider,
        is_close: bool,
        names: &impl Names,
        out: &mut Gather<'_, 'w>,
    ) {
        let body = collider.parent().and_then(|body| self.bodies.get(body));
        if body.is_some_and(|body| !body.is_enabled())
            || (!is_close && body.is_none_or(RigidBody::is_fixed))
        {
            return;
        }
        let pose = pending::pose(collider, body);
        let parent = collider.parent().map(|body| names.body(body, self.bodies));
        let mut info = ColliderInfo::new(Rapier::collider_id(handle), parent, isometry(&pose));
        info.sensor = collider.is_sensor();
        info.restitution = collider.restitution();
        info.user_data = collider.user_data;
        names.describe(&mut info);
        add_shape(&mut out.collider(&info), collider.shared_shape());
    }

    #[inline]
    pub(crate) fn body(self, id: BodyId) -> Option<BodyState> {
        let body = self.bodies.get(Rapier::body(id))?;
        if !body.is_fixed() {
            return self.moving_body(id, body);
        }
        let mut state = BodyState::new(BodyKind::Fixed, isometry(body.position()));
        state.enabled = body.is_enabled();
        Some(state)
    }

    /// Apart, so that fixed ground does not pay for it.
    #[inline(never)]
    fn moving_body(self, id: BodyId, body: &RigidBody) -> Option<BodyState> {
        let kind = match body.body_type() {
            RigidBodyType::Dynamic => BodyKind::Dynamic,
            // A cluster that is pinned has no mass, and goes where the game takes it.
            RigidBodyType::SoftFrame if body.mass() > 0.0 => BodyKind::Dynamic,
            RigidBodyType::KinematicVelocityBased
                if identity::is_character(body, self.colliders) =>
            {
                BodyKind::Character
            }
            _ => BodyKind::Kinematic,
        };
        let mut state = BodyState::new(kind, isometry(body.position()));
        state.enabled = body.is_enabled();
        let mut twist = [body.linvel(), body.angvel()];
        if kind == BodyKind::Dynamic {
            twist = links::twist(self.links, Rapier::body(id), body);
            state.mass = body.mass();
            state.force = body.user_force().into();
            state.torque = body.user_torque().into();
        }
        state.centre_of_mass = body.center_of_mass().into();
        [state.velocity, state.spin] = twist.map(Into::into);
        state.soft = body.is_soft_frame();
        state.origin_at_feet =
            kind == BodyKind::Character && identity::is_adopted(body, self.colliders);
        Some(state)
    }

    pub(crate) fn is_character(self, body: RigidBodyHandle) -> bool {
        let state = self.body(Rapier::body_id(body));
        state.is_some_and(|state| state.kind == BodyKind::Character)
    }

    /// Whether the handles are still a character's. In another world they may be anything's.
    #[inline]
    pub(crate) fn has_avatar(self, avatar: Avatar) -> bool {
        let body = Rapier::body(avatar.body);
        let collider = self.colliders.get(Rapier::collider(avatar.collider));
        collider.is_some_and(|collider| {
            collider.parent() == Some(body)
                && (identity::is_marked(collider) || self.is_avatars(body))
        })
    }

    /// Whether a body was made for a character, whatever the game has done to it since.
    pub(crate) fn is_avatars(self, body: RigidBodyHandle) -> bool {
        (self.bodies.get(body)).is_some_and(|body| identity::is_character(body, self.colliders))
    }

    pub(crate) fn press(self, avatar: Avatar) -> Option<Press> {
        let (body, own) = (
            self.bodies.get(Rapier::body(avatar.body))?,
            Rapier::collider(avatar.collider),
        );
        let collider = self.colliders.get(own)?;
        press::read(body, collider)
            .filter(|_| identity::is_marked(collider) || body.colliders().first() == Some(&own))
    }

    pub(crate) fn is_avatar_enabled(self, avatar: Avatar) -> bool {
        let collider = self.colliders.get(Rapier::collider(avatar.collider));
        collider.is_some_and(Collider::is_enabled) && self.is_enabled(Rapier::body(avatar.body))
    }

    /// When continuous detection splits a step, a position-based body arrives in the first part,
    /// and keeps the velocity of the last. Its time at rest then shows whether it moved at all.
    pub(crate) fn may_hide_velocity(self, body: RigidBodyHandle, dt: f32) -> bool {
        /// The parts of a step add up to more than this share of it, despite rounding.
        const WHOLE: f32 = 0.999;
        self.bodies.get(body).is_some_and(|body| {
            body.body_type() == RigidBodyType::KinematicPositionBased
                && body.activation().time_since_can_sleep < WHOLE * dt
        })
    }

    pub(crate) fn has_solid(self, body: RigidBodyHandle, collider: ColliderHandle) -> bool {
        let is_solid = |c: &Collider| c.parent() == Some(body) && c.is_enabled() && !c.is_sensor();
        self.colliders.get(collider).is_some_and(is_solid) && self.is_enabled(body)
    }

    pub(crate) fn is_enabled(self, body: RigidBodyHandle) -> bool {
        self.bodies.get(body).is_some_and(RigidBody::is_enabled)
    }
}

/// Calls `visit` with each leaf that `query` may want, for as long as that returns `true`.
#[inline]
fn each_candidate(tree: &Bvh, query: &Query<'_>, mut visit: impl FnMut(u32, &BvhNode) -> bool) {
    let Some(listed) = query.listed() else {
        return Probe::from(query.bounds()).each_leaf(tree, visit);
    };
    let mut leaves = listed.map(|collider| Rapier::collider(collider).into_raw_parts().0);
    leaves.all(|leaf| tree.leaf_node(leaf).is_none_or(|node| visit(leaf, node)));
}

/// Tells without fetching the collider's body, which in a crowd is a cache miss.
#[inline]
fn is_far_character(collider: &Collider, tight: &Probe, leaf: &BvhNode) -> bool {
    // A character's leaf is much larger than it is.
    let is_clear =
        |capsule: &Capsule| !tight.touches(&BvhNode::leaf(capsule.aabb(collider.position()), 0));
    identity::is_marked(collider)
        && (!tight.touches(leaf) || collider.shape().as_capsule().is_some_and(is_clear))
}
