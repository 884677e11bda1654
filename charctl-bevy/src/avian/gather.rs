//! Finds the colliders near a character in Avian's own trees.

use avian3d::collider_tree::{ColliderTree, ColliderTreeProxy};
use avian3d::prelude::*;
use charctl_core::backend::{Bounds, ColliderInfo, Gather, Query as Search, Types};
use charctl_parry::{add_shape, isometry};

use super::world::AvianWorld;
use crate::{Bevy, surface};

impl AvianWorld<'_, '_> {
    pub(super) fn gather_colliders<'w>(&'w self, query: &Search<'_>, out: &mut Gather<'_, 'w>) {
        let asker = self.layers.get(Bevy::collider(query.asker().collider)).ok();
        let (trees, tight, wide) = (
            &*self.trees,
            aabb(query.fixed_bounds()),
            aabb(query.bounds()),
        );
        let mut search = |tree: &ColliderTree, bounds: ColliderAabb| {
            tree.aabb_traverse(bounds.into(), |id| {
                if let Some(proxy) = tree.get_proxy(id)
                    && !proxy
                        .body
                        .is_some_and(|body| query.leaves_out(Bevy::body_id(body)))
                    && asker.is_none_or(|asker| asker.interacts_with(proxy.layers))
                {
                    self.add(proxy, (query.wants_sensors(), &tight), out);
                }
                !out.is_full()
            });
        };
        search(&trees.static_tree, tight);
        search(&trees.standalone_tree, tight);
        search(&trees.kinematic_tree, wide);
        search(&trees.dynamic_tree, wide);
    }

    fn add<'w>(
        &'w self,
        proxy: &ColliderTreeProxy,
        (wants_sensors, tight): (bool, &ColliderAabb),
        out: &mut Gather<'_, 'w>,
    ) -> Option<()> {
        let mut is_sensor = proxy.is_sensor();
        if is_sensor && let Ok((bounds, _, true)) = self.leaves.get(proxy.collider) {
            // It is a character, whose leaf is much larger than it is.
            if !bounds.intersects(tight) {
                return None;
            }
            is_sensor = false;
        }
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
        info.sensor = is_sensor;
        info.restitution = restitution.unwrap_or(&self.restitution.0).coefficient;
        surface::describe(&self.surfaces, &mut info);
        add_shape(&mut out.collider(&info), shape.shape_scaled());
        Some(())
    }
}

fn aabb(bounds: Bounds) -> ColliderAabb {
    ColliderAabb {
        min: bounds.min.into(),
        max: bounds.max.into(),
    }
}
