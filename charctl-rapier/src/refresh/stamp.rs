//! The record of the searches since the last step.
//!
//! It is kept in the world, so that it is saved and restored with that, on one character's body. The
//! figures are in its `angular_damping`, too small to have any effect. They count only while its next
//! rotation is the negative of its rotation. That is the same turn, and the next step overwrites it.

use std::cell::Cell;

use rapier3d::prelude::*;

use crate::identity::is_character;

/// The damping's bits are this plus the figures, which makes it under 1e-25.
const BASE: u32 = 0x0080_0000;
const FLAG_BITS: u32 = 3;
/// The most colliders that fit beside the flags. A larger world is always searched.
const MAX_COLLIDERS: usize = 1 << 25;

thread_local! {
    /// The body to look at first. It saves time, and never changes the answer.
    static LAST_HOLDER: Cell<RigidBodyHandle> = Cell::new(RigidBodyHandle::invalid());
}

#[derive(Clone, Copy, Default)]
pub(super) struct Stamp {
    /// How many there are if the game has added none.
    pub colliders: usize,
    /// Whether there has been a search for a first move, and for a spawn or teleport.
    pub is_searched: [bool; 2],
    /// A character has been inserted, and not yet refreshed for.
    pub is_spawning: bool,
}

#[inline]
pub(crate) fn is_stamped(body: &RigidBody) -> bool {
    body.next_position().rotation == -*body.rotation()
}

/// Stamps a body again, after setting its pose has wiped that.
#[inline]
pub(crate) fn keep_stamp(body: &mut RigidBody) {
    body.set_next_kinematic_rotation(-*body.rotation());
}

impl Stamp {
    /// The stamp and its holder. With none, a blank one and a body that can hold it, if any.
    pub(super) fn find(
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
    ) -> (Option<RigidBodyHandle>, Self) {
        let can_hold = |body: &RigidBody| {
            body.body_type() == RigidBodyType::KinematicVelocityBased
                && body.is_enabled()
                && is_character(body, colliders)
        };
        let last = LAST_HOLDER.get();
        let mut candidates = bodies
            .get(last)
            .map(|body| (last, body))
            .into_iter()
            .chain(bodies.iter());
        match candidates.find(|(_, body)| is_stamped(body) && can_hold(body)) {
            Some((holder, body)) => (Some(holder), Self::read(body)),
            None => {
                let first = bodies.iter().find(|(_, body)| can_hold(body));
                (first.map(|(holder, _)| holder), Self::default())
            }
        }
    }

    fn read(body: &RigidBody) -> Self {
        let bits = body.angular_damping().to_bits().saturating_sub(BASE);
        let flag = |index: u32| bits >> index & 1 == 1;
        Self {
            colliders: (bits >> FLAG_BITS) as usize,
            is_searched: [flag(0), flag(1)],
            is_spawning: flag(2),
        }
    }

    pub(super) fn store(self, bodies: &mut RigidBodySet, holder: Option<RigidBodyHandle>) {
        let Some(holder) = holder else { return };
        let flags = [self.is_spawning, self.is_searched[1], self.is_searched[0]];
        let count = self.colliders.min(MAX_COLLIDERS) as u32;
        let bits = flags
            .into_iter()
            .fold(count, |bits, flag| bits << 1 | u32::from(flag));
        let body = &mut bodies[holder];
        body.set_angular_damping(f32::from_bits(BASE + bits));
        keep_stamp(body);
        LAST_HOLDER.set(holder);
    }
}
