//! Makes `PhysicsWorld` and [`Sets`] backends, and adds what only Rapier has.

use charctl_core::CharacterShape;
use charctl_core::backend::{
    Avatar, Backend, BodyChange, BodyId, BodyState, ColliderId, Gather, Placement, Press, Query,
    Shortlist, Types,
};
use charctl_core::nalgebra::Vector3;
use rapier3d::prelude::*;

use self::sealed::Access;
use crate::names::Handles;
use crate::read::Reader;
use crate::refresh::Reweigh;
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
    /// Lets characters see the world as the next step will: colliders that were added, moved or
    /// enabled since the last one, bodies that were teleported, and masses that were set.
    ///
    /// It visits every collider. A spawn or a teleport, and the first move after it, look for
    /// new and moved colliders by themselves. In a large world each does so once between two steps,
    /// and after that only if the number of colliders has grown.
    fn refresh_queries(&mut self) {
        self.sets().show_all(Reweigh::All);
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
        let sets = sets_with(self, world)?;
        sets.colliders[self.collider()].set_collision_groups(groups);
        Ok(())
    }

    fn set_user_data(&self, world: &mut impl RapierWorld, user_data: u128) -> Result<(), Error> {
        let sets = sets_with(self, world)?;
        sets.bodies[self.body()].user_data = user_data;
        sets.colliders[self.collider()].user_data = user_data;
        Ok(())
    }
}

/// The sets of a world that has `character` in it.
fn sets_with<'w>(
    character: &Character,
    world: &'w mut impl RapierWorld,
) -> Result<Sets<'w>, Error> {
    let (body, collider) = (character.body(), character.collider());
    let avatar = Avatar::new(Rapier::body_id(body), Rapier::collider_id(collider));
    let sets = world.sets();
    let is_present = sets.reader().has_avatar(avatar) && sets.bodies.contains(body);
    is_present.then_some(sets).ok_or(Error::CharacterRemoved)
}

macro_rules! reader {
    ($world:expr) => {
        Reader::new(
            &$world.bodies,
            &$world.colliders,
            &$world.broad_phase,
            &$world.multibody_joints,
        )
    };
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
                reader!(self).gather(&self.impulse_joints, query, &Handles, out);
            }

            #[inline(always)]
            fn body(&self, body: BodyId) -> Option<BodyState> {
                reader!(self).body(body)
            }

            fn change_body(&mut self, body: BodyId, change: &BodyChange) {
                self.sets().change(body, change);
            }

            #[inline]
            fn gravity(&self) -> Vector3<f32> {
                self.gravity.into()
            }

            #[inline]
            fn length_unit(&self) -> f32 {
                self.integration_parameters.length_unit
            }

            fn has_shape(&self, shape: CharacterShape) -> bool {
                use CharacterShape::{Box, Capsule, Cylinder};
                matches!(shape, Capsule | Cylinder | Box)
            }

            #[inline]
            fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool {
                reader!(self).has_solid(Rapier::body(body), Rapier::collider(collider))
            }

            #[inline]
            fn may_hide_velocity(&self, body: BodyId) -> bool {
                let step = &self.integration_parameters;
                step.max_ccd_substeps > 1
                    && reader!(self).may_hide_velocity(Rapier::body(body), step.dt)
            }

            fn insert_avatar(&mut self, placement: &Placement, like: Option<Avatar>) -> Avatar {
                self.sets().insert(placement, like)
            }

            fn adopt_avatar(&mut self, avatar: Avatar, placement: &Placement) -> bool {
                self.sets().adopt(avatar, placement)
            }

            #[inline]
            fn place_avatar(&mut self, avatar: Avatar, placement: &Placement) {
                self.sets().place(avatar, placement);
            }

            fn shortlist(&self, list: &mut Shortlist) -> bool {
                reader!(self).shortlist(&Handles, list)
            }

            fn set_press(&mut self, avatar: Avatar, press: Option<&Press>) {
                self.sets().set_press(avatar, press);
            }

            fn press(&self, avatar: Avatar) -> Option<Press> {
                reader!(self).press(avatar)
            }

            fn remove_avatar(&mut self, avatar: Avatar) {
                let body = Rapier::body(avatar.body);
                if reader!(self).is_avatars(body) {
                    self.sets().remove(body);
                }
            }

            #[inline]
            fn has_avatar(&self, avatar: Avatar) -> bool {
                reader!(self).has_avatar(avatar)
            }

            #[inline]
            fn is_avatar_enabled(&self, avatar: Avatar) -> bool {
                reader!(self).is_avatar_enabled(avatar)
            }

            fn avatar_size(&self, avatar: Avatar) -> Option<Vector3<f32>> {
                let collider = self.colliders.get(Rapier::collider(avatar.collider))?;
                Some(collider.shape().compute_local_aabb().extents().into())
            }

            fn refresh(&mut self) {
                self.sets().show_new(false);
            }

            fn refresh_for_first_move(&mut self, avatar: Avatar) {
                let mut sets = self.sets();
                if !sets.is_shown_by_a_step(Rapier::body(avatar.body)) {
                    sets.show_new(false);
                }
            }

            fn refresh_for_teleport(&mut self) {
                self.sets().show_new(true);
            }

            fn set_weight(
                &mut self,
                avatar: Avatar,
                body: BodyId,
                force: Vector3<f32>,
                torque: Vector3<f32>,
            ) -> bool {
                self.sets().weigh(
                    avatar.into(),
                    Rapier::body(body),
                    [force.into(), torque.into()],
                );
                true
            }

            fn has_weight(&self, avatar: Avatar, body: BodyId) -> bool {
                is_recorded(
                    (&self.bodies, &self.impulse_joints),
                    avatar.into(),
                    Rapier::body(body),
                )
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
                    .filter(|&other| reader!(self).is_enabled(other))
                    .for_each(|other| visit(Rapier::body_id(other)));
            }
        }
    };
}

backend!(PhysicsWorld);
backend!(Sets<'_>);
backend!(crate::StepSets<'_>);
