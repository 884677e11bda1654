//! The engine's world, as one backend whichever engine it is.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use charctl_core::backend::{
    Avatar, Backend, BodyChange, BodyId, BodyState, ColliderId, Gather, Placement, Press,
    Query as Search, Shortlist,
};
use nalgebra::Vector3;

#[cfg(feature = "avian")]
use crate::avian::AvianWorld;
use crate::engine::Setup;
#[cfg(feature = "rapier")]
use crate::rapier::{RapierBackend, RapierWorld};
use crate::{Bevy, CharacterShape};

/// The physics world, for the methods of a [`CharacterState`](crate::CharacterState) that take one.
///
/// It borrows the engine mutably. In one system, put it in a `ParamSet` with the engine's own
/// queries, or with Avian's `Position`, velocities and `Collider`.
#[derive(SystemParam)]
pub struct CharacterWorld<'w, 's> {
    setup: Option<Res<'w, Setup>>,
    #[cfg(feature = "avian")]
    avian: Option<AvianWorld<'w, 's>>,
    #[cfg(feature = "rapier")]
    rapier: Option<RapierWorld<'w, 's>>,
    state: std::marker::PhantomData<&'s ()>,
}

impl CharacterWorld<'_, '_> {
    /// What to pass as a method's `world`. With no engine it is empty, and the method fails with
    /// [`Error::CharacterRemoved`](crate::Error::CharacterRemoved).
    pub fn backend(&mut self) -> impl Backend<Bevy> + Sync {
        let plugin = self.plugin();
        #[cfg(feature = "avian")]
        if let Some(avian) = &mut self.avian
            && plugin == crate::avian::ENGINE.plugin
        {
            return Either::Avian(avian);
        }
        #[cfg(feature = "rapier")]
        if let Some(rapier) = &mut self.rapier
            && plugin == crate::rapier::ENGINE.plugin
        {
            return Either::Rapier(rapier.backend());
        }
        Either::Neither(Nowhere, std::marker::PhantomData)
    }

    /// How long the engine's last run simulated, in seconds, or `None` while it is paused.
    pub(crate) fn step_length(&self) -> Option<f32> {
        #[cfg(feature = "avian")]
        if self.plugin() == crate::avian::ENGINE.plugin {
            return self.avian.as_ref()?.step_length();
        }
        #[cfg(feature = "rapier")]
        if self.plugin() == crate::rapier::ENGINE.plugin {
            return self.rapier.as_ref()?.step_length();
        }
        None
    }

    fn plugin(&self) -> &'static str {
        self.setup.as_ref().map_or("", |setup| setup.engine.plugin)
    }
}

/// A world with nothing in it.
pub(crate) struct Nowhere;

impl Backend<Bevy> for Nowhere {
    fn gather<'w>(&'w self, _: &Search<'_>, _: &mut Gather<'_, 'w>) {}

    fn body(&self, _: BodyId) -> Option<BodyState> {
        None
    }

    fn change_body(&mut self, _: BodyId, _: &BodyChange) {}

    fn gravity(&self) -> Vector3<f32> {
        Vector3::zeros()
    }

    fn has_avatar(&self, avatar: Avatar) -> bool {
        avatar == Avatar::NONE
    }
}

enum Either<'a, 'w, 's> {
    #[cfg(feature = "avian")]
    Avian(&'a mut AvianWorld<'w, 's>),
    #[cfg(feature = "rapier")]
    Rapier(RapierBackend<'a, 'w, 's>),
    Neither(Nowhere, std::marker::PhantomData<&'a (&'w (), &'s ())>),
}

macro_rules! pass_on {
    ($(fn $name:ident $(<$life:lifetime>)? ($this:ty $(, $argument:ident: $kind:ty)*) $(-> $result:ty)?;)*) => {$(
        #[inline]
        fn $name $(<$life>)? (self: $this $(, $argument: $kind)*) $(-> $result)? {
            match self {
                #[cfg(feature = "avian")]
                Self::Avian(world) => world.$name($($argument),*),
                #[cfg(feature = "rapier")]
                Self::Rapier(world) => world.$name($($argument),*),
                Self::Neither(world, _) => world.$name($($argument),*),
            }
        }
    )*};
}

#[warn(clippy::missing_trait_methods)]
impl Backend<Bevy> for Either<'_, '_, '_> {
    pass_on! {
        fn gather<'w>(&'w Self, query: &Search<'_>, out: &mut Gather<'_, 'w>);
        fn shortlist(&Self, list: &mut Shortlist) -> bool;
        fn body(&Self, body: BodyId) -> Option<BodyState>;
        fn change_body(&mut Self, body: BodyId, change: &BodyChange);
        fn gravity(&Self) -> Vector3<f32>;
        fn length_unit(&Self) -> f32;
        fn has_solid(&Self, body: BodyId, collider: ColliderId) -> bool;
        fn may_hide_velocity(&Self, body: BodyId) -> bool;
        fn insert_avatar(&mut Self, placement: &Placement, like: Option<Avatar>) -> Avatar;
        fn adopt_avatar(&mut Self, avatar: Avatar, placement: &Placement) -> bool;
        fn has_shape(&Self, shape: CharacterShape) -> bool;
        fn place_avatar(&mut Self, avatar: Avatar, placement: &Placement);
        fn set_press(&mut Self, avatar: Avatar, press: Option<&Press>);
        fn press(&Self, avatar: Avatar) -> Option<Press>;
        fn remove_avatar(&mut Self, avatar: Avatar);
        fn has_avatar(&Self, avatar: Avatar) -> bool;
        fn is_avatar_enabled(&Self, avatar: Avatar) -> bool;
        fn avatar_size(&Self, avatar: Avatar) -> Option<Vector3<f32>>;
        fn refresh(&mut Self);
        fn refresh_for_first_move(&mut Self, avatar: Avatar);
        fn refresh_for_teleport(&mut Self);
        fn set_weight(&mut Self, avatar: Avatar, body: BodyId, force: Vector3<f32>, torque: Vector3<f32>) -> bool;
        fn has_weight(&Self, avatar: Avatar, body: BodyId) -> bool;
        fn each_joined(&Self, body: BodyId, visit: &mut dyn FnMut(BodyId));
        fn take_blow(&mut Self, avatar: Avatar) -> Option<(f32, Vector3<f32>)>;
    }
}
