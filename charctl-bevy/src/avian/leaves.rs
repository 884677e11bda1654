//! Keeps Avian's trees up to date between its steps, so that moves and rays find what has moved.

use avian3d::collision::collider::EnlargedAabb;
use avian3d::prelude::*;
use bevy::prelude::*;

use super::world::AvianWorld;

/// Avian's own bounds are larger than a shape by less than this, in metres.
const TOLERANCE: f32 = 0.01;

/// What a leaf that has to move is given besides its bounds, in metres, so that it seldom has to.
#[derive(Clone, Copy, Default)]
pub(super) struct Room {
    pub ahead: Vec3,
    pub around: f32,
}

impl AvianWorld<'_, '_> {
    /// Makes the leaf of `collider` hold the box from `min` to `max`.
    pub(super) fn keep_in_tree(&mut self, collider: Entity, [min, max]: [Vec3; 2], room: Room) {
        let Ok((mut bounds, mut leaf, _)) = self.leaves.get_mut(collider) else {
            return;
        };
        let tolerance = TOLERANCE * self.length_unit.0;
        let (min, max) = (min - tolerance, max + tolerance);
        if !(min.is_finite() && max.is_finite()) {
            return;
        }
        *bounds = ColliderAabb { min, max };
        if leaf.contains(&bounds) {
            return;
        }
        *leaf = EnlargedAabb::new(ColliderAabb {
            min: min + room.ahead.min(Vec3::ZERO) - room.around,
            max: max + room.ahead.max(Vec3::ZERO) + room.around,
        });
        let key = self.keys.get(collider).ok().copied();
        let Some(key) = key.filter(|&key| self.trees.get_proxy(key).is_some()) else {
            return;
        };
        let tree = self.trees.tree_for_type_mut(key.tree_type());
        tree.bvh.init_primitives_to_nodes_if_uninit();
        tree.resize_proxy_aabb(key.id(), leaf.get().into());
        // The broad phase looks for new pairs only around the proxies on these lists.
        if self.moved.insert(key) {
            tree.moved_proxies.push(key.id());
        }
    }

    /// Brings along the colliders of a body that has been moved, but for `except`.
    pub(super) fn show_colliders(&mut self, body: Entity, except: Option<Entity>) {
        let nth = |world: &Self, index| world.attached.get(body).ok()?.iter().nth(index);
        for index in 0.. {
            match nth(self, index) {
                None => return,
                Some(collider) if Some(collider) == except => {}
                Some(collider) => self.show(collider, body),
            }
        }
    }

    /// Puts a collider and its leaf where its body has taken it.
    pub(super) fn show(&mut self, collider: Entity, body: Entity) {
        let Some(pose) = self.collider_pose(collider, Some(body)) else {
            return;
        };
        if (collider == body || self.set_pose(collider, pose))
            && let Ok((shape, _)) = self.shapes.get(collider)
        {
            let bounds = shape.shape_scaled().compute_aabb(&pose);
            self.keep_in_tree(collider, [bounds.mins, bounds.maxs], Room::default());
        }
    }
}
