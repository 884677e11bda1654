//! The backend's duties that only read the world.

use charctl_core::backend::{Avatar, BodyId, BodyKind, BodyState, Press, Types};
use charctl_parry::isometry;
use rapier3d::parry::partitioning::Bvh;
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::prelude::*;

use crate::{Rapier, identity, links, press};

/// The parts of a world that a query needs.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'w> {
    pub bodies: &'w RigidBodySet,
    pub colliders: &'w ColliderSet,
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

    #[inline(always)]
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
