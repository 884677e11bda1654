//! The backend's duties that only read the world.

use charctl_core::backend::{BodyId, BodyKind, BodyState, ColliderInfo, Gather, Query, Types};
use rapier3d::parry::partitioning::{Bvh, BvhNode};
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::prelude::*;

use crate::Rapier;
use crate::shapes::add_shape;
use crate::stuck::is_in_character;
use crate::tree::Probe;
use crate::types::isometry;

/// The parts of a world that a query needs.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'w> {
    bodies: &'w RigidBodySet,
    colliders: &'w ColliderSet,
    broad_phase: &'w BroadPhaseBvh,
}

impl<'w> Reader<'w> {
    #[inline]
    pub(crate) fn new(
        bodies: &'w RigidBodySet,
        colliders: &'w ColliderSet,
        broad_phase: &'w BroadPhaseBvh,
    ) -> Self {
        Self {
            bodies,
            colliders,
            broad_phase,
        }
    }

    #[inline]
    pub(crate) fn tree(self) -> &'w Bvh {
        let Self {
            bodies,
            colliders,
            broad_phase,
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
        out: &mut Gather<'_, 'w>,
    ) {
        let asker = query.asker();
        // A disabled collider stays in the tree until the next step.
        let is_wanted = |_, collider: &Collider| {
            collider.is_enabled()
                && collider
                    .parent()
                    .is_none_or(|body| !query.leaves_out(Rapier::body_id(body)))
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
        Probe::from(query.bounds()).each_leaf(
            self.tree(),
            #[inline(never)]
            |leaf, node| {
                if let Some((collider, handle)) = self.colliders.get_unknown_gen(leaf)
                    && (collider.parent().is_some() || tight.touches(node))
                    && filter.test(self.bodies, handle, collider)
                    && !is_far_character(collider, &tight, node)
                    && !collider.parent().is_some_and(is_passed)
                {
                    self.add(handle, collider, tight.touches(node), out);
                }
                !out.is_full()
            },
        );
    }

    #[inline]
    fn add(
        self,
        handle: ColliderHandle,
        collider: &'w Collider,
        is_close: bool,
        out: &mut Gather<'_, 'w>,
    ) {
        let body = collider.parent().and_then(|body| self.bodies.get(body));
        if body.is_some_and(|body| !body.is_enabled())
            || (!is_close && body.is_none_or(RigidBody::is_fixed))
        {
            return;
        }
        // A collider follows its body only at the next step, and the game may have moved the body.
        let pose = match (body, collider.position_wrt_parent()) {
            (Some(body), Some(offset)) if !body.is_soft_frame() => body.position() * offset,
            _ => *collider.position(),
        };
        let mut info = ColliderInfo::new(
            Rapier::collider_id(handle),
            collider.parent().map(Rapier::body_id),
            isometry(&pose),
        );
        info.sensor = collider.is_sensor();
        info.restitution = collider.restitution();
        info.user_data = collider.user_data;
        add_shape(&mut out.collider(&info), collider.shared_shape());
    }

    #[inline]
    pub(crate) fn body(self, id: BodyId) -> Option<BodyState> {
        let body = self.bodies.get(Rapier::body(id))?;
        let kind = match body.body_type() {
            RigidBodyType::Fixed => {
                return Some(BodyState::new(BodyKind::Fixed, isometry(body.position())));
            }
            RigidBodyType::Dynamic => BodyKind::Dynamic,
            RigidBodyType::KinematicVelocityBased if self.is_avatar(body) => BodyKind::Character,
            _ => BodyKind::Kinematic,
        };
        let mut state = BodyState::new(kind, isometry(body.position()));
        state.centre_of_mass = body.center_of_mass().into();
        state.velocity = body.linvel().into();
        state.spin = body.angvel().into();
        if kind == BodyKind::Dynamic {
            state.mass = body.mass();
            state.force = body.user_force().into();
            state.torque = body.user_torque().into();
        }
        Some(state)
    }

    pub(crate) fn is_character(self, body: RigidBodyHandle) -> bool {
        let state = self.body(Rapier::body_id(body));
        state.is_some_and(|state| state.kind == BodyKind::Character)
    }

    /// The user data is the game's, so a character is known by its first collider.
    #[inline]
    fn is_avatar(self, body: &RigidBody) -> bool {
        let first = body.colliders().first();
        first
            .and_then(|&first| self.colliders.get(first))
            .and_then(avatar_capsule)
            .is_some()
    }
}

/// A character's collider is a capsule that the solver is told to leave alone.
#[inline]
fn avatar_capsule(collider: &Collider) -> Option<&Capsule> {
    let is_unsolved = collider.solver_groups() == InteractionGroups::none();
    is_unsolved.then(|| collider.shape().as_capsule()).flatten()
}

/// Tells without fetching the collider's body, which in a crowd is a cache miss.
#[inline]
fn is_far_character(collider: &Collider, tight: &Probe, leaf: &BvhNode) -> bool {
    // A character's leaf is much larger than it is.
    avatar_capsule(collider).is_some_and(|capsule| {
        !tight.touches(leaf) || !tight.touches(&BvhNode::leaf(capsule.aabb(collider.position()), 0))
    })
}
