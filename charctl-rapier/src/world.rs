//! Makes `PhysicsWorld` and [`Sets`] backends, and adds what only Rapier has.

use charctl_core::backend::{
    Avatar, Backend, BodyChange, BodyId, BodyState, Gather, Placement, Query, Types,
};
use charctl_core::nalgebra::Vector3;
use rapier3d::prelude::*;

use self::sealed::Access;
use crate::read::Reader;
use crate::weight::{is_record, is_recorded};
use crate::{Character, Error, Rapier, Sets};

pub(crate) mod sealed {
    /// Not nameable outside, so that [`RapierWorld`](super::RapierWorld) can grow.
    pub trait Access {
        /// The world as its sets.
        fn sets(&mut self) -> crate::Sets<'_>;
    }
}

/// A Rapier world in either form: a `PhysicsWorld`, or [`Sets`].
pub trait RapierWorld: Backend<Rapier> + Access {
    /// Lets characters see colliders that were added, and bodies that were teleported, since the
    /// last step. Rapier's queries otherwise find them only after the next one.
    ///
    /// It visits every collider. A character's first move after a spawn or a teleport does this by
    /// itself for a newly built level. In a large world it may not notice a few replaced colliders.
    fn refresh_queries(&mut self) {
        self.sets().show_all();
    }
}

/// What a [`Character`] has on Rapier alone.
pub trait CharacterExt: Sized + private::Sealed {
    /// Sets the collision groups of its collider, which are also the filter for its moves and rays.
    ///
    /// # Errors
    ///
    /// If the character's body has been removed.
    fn set_groups(
        &self,
        world: &mut impl RapierWorld,
        groups: InteractionGroups,
    ) -> Result<(), Error>;

    /// Sets the `user_data` of its body and its collider.
    ///
    /// # Errors
    ///
    /// If the character's body has been removed.
    fn set_user_data(&self, world: &mut impl RapierWorld, user_data: u128) -> Result<(), Error>;
}

mod private {
    pub trait Sealed {}
    impl Sealed for crate::Character {}
}

impl CharacterExt for Character {
    fn set_groups(
        &self,
        world: &mut impl RapierWorld,
        groups: InteractionGroups,
    ) -> Result<(), Error> {
        let sets = world.sets();
        sets.colliders
            .get_mut(self.collider())
            .ok_or(Error::CharacterRemoved)?
            .set_collision_groups(groups);
        Ok(())
    }

    fn set_user_data(&self, world: &mut impl RapierWorld, user_data: u128) -> Result<(), Error> {
        let sets = world.sets();
        let both = sets
            .bodies
            .get_mut(self.body())
            .zip(sets.colliders.get_mut(self.collider()));
        let (body, collider) = both.ok_or(Error::CharacterRemoved)?;
        (body.user_data, collider.user_data) = (user_data, user_data);
        Ok(())
    }
}

/// Both forms have fields of the same names, so one body of code serves them.
macro_rules! backend {
    ($world:ty) => {
        impl RapierWorld for $world {}

        impl Access for $world {
            #[inline]
            fn sets(&mut self) -> Sets<'_> {
                Sets {
                    gravity: self.gravity,
                    integration_parameters: &self.integration_parameters,
                    islands: &mut self.islands,
                    broad_phase: &mut self.broad_phase,
                    bodies: &mut self.bodies,
                    colliders: &mut self.colliders,
                    impulse_joints: &mut self.impulse_joints,
                    multibody_joints: &mut self.multibody_joints,
                    soft_bodies: &mut self.soft_bodies,
                }
            }
        }

        impl Backend<Rapier> for $world {
            #[inline]
            fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
                Reader::new(&self.bodies, &self.colliders, &self.broad_phase).gather(
                    &self.impulse_joints,
                    query,
                    out,
                );
            }

            #[inline]
            fn body(&self, body: BodyId) -> Option<BodyState> {
                Reader::new(&self.bodies, &self.colliders, &self.broad_phase).body(body)
            }

            fn change_body(&mut self, body: BodyId, change: &BodyChange) {
                self.sets().change(body, change);
            }

            #[inline]
            fn gravity(&self) -> Vector3<f32> {
                self.gravity.into()
            }

            fn insert_avatar(&mut self, placement: &Placement, like: Option<Avatar>) -> Avatar {
                self.sets().insert(placement, like)
            }

            #[inline]
            fn place_avatar(&mut self, avatar: Avatar, placement: &Placement) {
                self.sets().place(avatar, placement);
            }

            fn remove_avatar(&mut self, avatar: Avatar) {
                self.sets().remove(Rapier::body(avatar.body));
            }

            #[inline]
            fn has_avatar(&self, avatar: Avatar) -> bool {
                self.colliders
                    .get(Rapier::collider(avatar.collider))
                    .is_some_and(|collider| collider.parent() == Some(Rapier::body(avatar.body)))
            }

            fn refresh(&mut self) {
                self.sets().show_new();
            }

            fn set_weight(
                &mut self,
                avatar: Avatar,
                body: BodyId,
                force: Vector3<f32>,
                torque: Vector3<f32>,
            ) -> bool {
                let (character, ground) = (Rapier::body(avatar.body), Rapier::body(body));
                self.sets()
                    .weigh(character, ground, [force.into(), torque.into()]);
                true
            }

            fn has_weight(&self, avatar: Avatar, body: BodyId) -> bool {
                let (character, ground) = (Rapier::body(avatar.body), Rapier::body(body));
                is_recorded((&self.bodies, &self.impulse_joints), character, ground)
            }

            #[inline]
            fn take_blow(&mut self, avatar: Avatar) -> Option<(f32, Vector3<f32>)> {
                if self.impulse_joints.is_empty() {
                    return None;
                }
                let (mass, momentum) = self.sets().stop_tools(Rapier::body(avatar.body))?;
                Some((mass, momentum.into()))
            }

            fn each_joined(&self, body: BodyId, visit: &mut dyn FnMut(BodyId)) {
                let body = Rapier::body(body);
                let joints = self.impulse_joints.attached_joints(body);
                joints
                    .filter(|(.., joint)| joint.data.is_enabled() && !is_record(joint))
                    .map(|(first, second, ..)| if first == body { second } else { first })
                    .chain(self.multibody_joints.attached_bodies(body))
                    .for_each(|other| visit(Rapier::body_id(other)));
            }
        }
    };
}

backend!(PhysicsWorld);
backend!(Sets<'_>);
backend!(crate::StepSets<'_>);
