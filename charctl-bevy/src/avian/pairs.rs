//! Spares Avian the contacts between a character and the ground, which nobody uses and which on a
//! mesh cost more than its move.

use avian3d::collider_tree::{
    ColliderTreeProxy, ColliderTreeProxyFlags, ColliderTreeProxyKey, ColliderTreeType,
    ColliderTrees, MovedProxies,
};
use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::avatar::AvatarBody;

#[derive(SystemParam)]
pub(super) struct Needs<'w, 's> {
    trees: Res<'w, ColliderTrees>,
    characters: Query<'w, 's, (), With<AvatarBody>>,
    listeners: Query<'w, 's, (), With<CollidingEntities>>,
}

impl Needs<'_, '_> {
    fn is_character(&self, proxy: &ColliderTreeProxy) -> bool {
        proxy.is_sensor() && self.characters.contains(proxy.collider)
    }

    fn listens(&self, proxy: &ColliderTreeProxy) -> bool {
        proxy.flags.contains(ColliderTreeProxyFlags::CONTACT_EVENTS)
            || self.listeners.contains(proxy.collider)
    }

    /// Whether it is a character that has not asked to hear of its contacts.
    fn is_quiet(&self, key: ColliderTreeProxyKey) -> bool {
        (self.trees.get_proxy(key))
            .is_some_and(|proxy| self.is_character(proxy) && !self.listens(proxy))
    }

    /// Whether it must be paired even with a quiet character.
    fn needs_pair(&self, key: ColliderTreeProxyKey) -> bool {
        let is_mobile = key.is_dynamic() || key.is_kinematic();
        self.trees.get_proxy(key).is_some_and(|proxy| {
            self.listens(proxy) || ((is_mobile || proxy.is_sensor()) && !self.is_character(proxy))
        })
    }
}

/// The broad phase makes pairs only around the colliders on its list of moved ones. So a character
/// is taken off that list, and the colliders near it that need a pair are put on in its place.
pub(super) fn skip_unused(
    needs: Needs,
    mut moved: ResMut<MovedProxies>,
    mut quiet: Local<Vec<ColliderTreeProxyKey>>,
) {
    quiet.extend(moved.proxies().iter().filter(|&&key| needs.is_quiet(key)));
    for key in quiet.drain(..) {
        moved.remove(&key);
        let Some(leaf) = needs
            .trees
            .tree_for_type(key.tree_type())
            .get_proxy_aabb(key.id())
        else {
            continue;
        };
        for kind in ColliderTreeType::ALL {
            needs.trees.tree_for_type(kind).aabb_traverse(leaf, |id| {
                let other = ColliderTreeProxyKey::new(id, kind);
                if needs.needs_pair(other) {
                    moved.insert(other);
                }
                true
            });
        }
    }
}

/// Ground that has just been added is on that list too, and has been paired with everyone on it.
pub(super) fn drop_unused(
    needs: Needs,
    moved: Res<MovedProxies>,
    keys: Query<&ColliderTreeProxyKey>,
    mut contacts: ResMut<ContactGraph>,
    mut unused: Local<Vec<Entity>>,
) {
    let solids = moved
        .proxies()
        .iter()
        .filter(|&&key| !needs.needs_pair(key));
    for solid in solids.filter_map(|&key| Some(needs.trees.get_proxy(key)?.collider)) {
        // One that is touching has told of that, and must be left to tell of its end.
        let others = contacts
            .contact_edges_with(solid)
            .filter(|edge| !edge.is_touching());
        let others = others.map(|edge| {
            if edge.collider1 == solid {
                edge.collider2
            } else {
                edge.collider1
            }
        });
        unused
            .extend(others.filter(|&other| keys.get(other).is_ok_and(|&key| needs.is_quiet(key))));
        for character in unused.drain(..) {
            contacts.remove_edge(solid, character);
        }
    }
}
