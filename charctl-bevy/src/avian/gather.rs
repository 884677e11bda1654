//! Finds the colliders near a character in Avian's own trees.

use avian3d::collider_tree::{ColliderTreeProxy, ColliderTreeProxyKey, ColliderTreeType};
use avian3d::prelude::*;
use charctl_core::backend::{Bounds, ColliderInfo, Gather, Query as Search, Shortlist, Types};
use charctl_parry::{add_collider, isometry};

use super::world::AvianWorld;
use crate::{Bevy, surface};

impl AvianWorld<'_, '_> {
    pub(super) fn gather_colliders<'w>(&'w self, query: &Search<'_>, out: &mut Gather<'_, 'w>) {
        let asker = self.layers.get(Bevy::collider(query.asker().collider)).ok();
        let tight = aabb(query.fixed_bounds());
        let mut visit = |key| {
            if let Some(proxy) = self.trees.get_proxy(key)
                && !proxy
                    .body
                    .is_some_and(|body| query.leaves_out(Bevy::body_id(body)))
                && asker.is_none_or(|asker| asker.interacts_with(proxy.layers))
            {
                self.add(
                    (proxy, key.tree_type()),
                    (query.wants_sensors(), &tight),
                    out,
                );
            }
            !out.is_full()
        };
        match query.listed() {
            Some(listed) => {
                let mut keys = listed.filter_map(|id| self.keys.get(Bevy::collider(id)).ok());
                keys.all(|&key| visit(key));
            }
            None => self.search(tight, aabb(query.bounds()), visit),
        }
    }

    pub(super) fn list_colliders(&self, list: &mut Shortlist) {
        let tight = aabb(list.fixed_bounds());
        self.search(tight, aabb(list.bounds()), |key| {
            let tree = self.trees.tree_for_type(key.tree_type());
            let Some((proxy, leaf)) = tree.get_proxy(key.id()).zip(tree.get_proxy_aabb(key.id()))
            else {
                return true;
            };
            let id = Bevy::collider_id(proxy.collider);
            match self.character_bounds(proxy) {
                Some(own) if own.intersects(&tight) => {
                    let [min, max] = [own.min, own.max].map(Into::into);
                    list.add(id, Bounds { min, max }, false);
                }
                Some(_) => {}
                None => {
                    let [min, max] = [leaf.min, leaf.max].map(|corner| corner.to_array().into());
                    list.add(id, Bounds { min, max }, is_mobile(key.tree_type()));
                }
            }
            !list.is_full()
        });
    }

    /// Calls `visit` with what is fixed in `tight` or moves in `wide`, until that returns `false`.
    #[inline]
    fn search(
        &self,
        tight: ColliderAabb,
        wide: ColliderAabb,
        mut visit: impl FnMut(ColliderTreeProxyKey) -> bool,
    ) {
        for kind in ColliderTreeType::ALL {
            let bounds = if is_mobile(kind) { wide } else { tight };
            let tree = self.trees.tree_for_type(kind);
            tree.aabb_traverse(bounds.into(), |id| {
                visit(ColliderTreeProxyKey::new(id, kind))
            });
        }
    }

    /// The box around it, if it is a character. Its leaf is much larger.
    #[inline]
    fn character_bounds(&self, proxy: &ColliderTreeProxy) -> Option<&ColliderAabb> {
        let (bounds, _, is_character) = proxy
            .is_sensor()
            .then(|| self.leaves.get(proxy.collider).ok())??;
        is_character.then_some(bounds)
    }

    fn add<'w>(
        &'w self,
        (proxy, kind): (&ColliderTreeProxy, ColliderTreeType),
        (wants_sensors, tight): (bool, &ColliderAabb),
        out: &mut Gather<'_, 'w>,
    ) -> Option<()> {
        let is_sensor = match self.character_bounds(proxy) {
            Some(bounds) if !bounds.intersects(tight) => return None,
            Some(_) => false,
            None => proxy.is_sensor(),
        };
        if (is_sensor && !wants_sensors) || proxy.body.is_some_and(|body| !self.is_enabled(body)) {
            return None;
        }
        let (shape, restitution) = self.shapes.get(proxy.collider).ok()?;
        let pose = isometry(&self.collider_pose(proxy.collider, proxy.body)?);
        let mut info = ColliderInfo::new(
            Bevy::collider_id(proxy.collider),
            proxy.body.map(Bevy::body_id),
            pose,
        );
        info.fixed = !is_mobile(kind);
        info.sensor = is_sensor;
        info.restitution = restitution.unwrap_or(&self.restitution.0).coefficient;
        surface::describe(&self.surfaces, &mut info);
        add_collider(out, &info, shape.shape_scaled());
        Some(())
    }
}

fn is_mobile(kind: ColliderTreeType) -> bool {
    kind.is_dynamic() || kind.is_kinematic()
}

fn aabb(bounds: Bounds) -> ColliderAabb {
    ColliderAabb {
        min: bounds.min.into(),
        max: bounds.max.into(),
    }
}
