//! Surfaces as components.

use bevy::prelude::*;
use charctl_core::backend::{ColliderInfo, Types};

use crate::{Bevy, Surface, report};

/// How characters treat this entity's collider: as ice, water, a ladder and so on. On a body, it
/// also covers each of the body's colliders that has none of its own. A hook from `set_surfaces`
/// overrules it, unless that answers `Solid`.
#[derive(Clone, Component, Copy, Debug, Deref, DerefMut, PartialEq)]
pub struct CharacterSurface(pub Surface);

impl CharacterSurface {
    fn is_finite(self) -> bool {
        match self.0 {
            Surface::Conveyor(velocity) => velocity.is_finite(),
            Surface::Slippery(grip) => grip.is_finite(),
            _ => true,
        }
    }
}

pub(crate) type Surfaces<'w, 's> = Query<'w, 's, &'static CharacterSurface>;

/// Gives a collider that has an entity's id its surface.
#[inline]
pub(crate) fn describe(surfaces: &Surfaces, info: &mut ColliderInfo) {
    let own = surfaces.get(Bevy::collider(info.id)).ok();
    let surface = own.or_else(|| surfaces.get(Bevy::body(info.body?)).ok());
    if let Some(surface) = surface.filter(|surface| surface.is_finite()) {
        info.set_surface(surface.0);
    }
}

pub(crate) fn check(surfaces: Query<(NameOrEntity, &CharacterSurface), Changed<CharacterSurface>>) {
    for (name, _) in surfaces.iter().filter(|(_, surface)| !surface.is_finite()) {
        report::error(
            &name,
            "its surface holds NaN or infinity, and is taken as solid",
        );
    }
}
