//! Soft bodies, whose solver ignores solver groups and would give a character infinite mass.
//!
//! A pair is dropped only if neither collider asks for contacts between dynamic and kinematic bodies.
//! So that flag is taken from a character and from each soft surface that it comes near. Every other
//! collider still has it, and meets both as before.

use charctl_core::backend::Bounds;
use charctl_parry::Probe;
use rapier3d::prelude::*;

use crate::Sets;

const MEETS: ActiveCollisionTypes = ActiveCollisionTypes::DYNAMIC_KINEMATIC;

impl Sets<'_> {
    /// Keeps the solver from pairing `character` with the soft surfaces within `reach` of `centre`.
    #[inline(never)]
    pub(crate) fn part_from_soft_bodies(
        &mut self,
        character: ColliderHandle,
        centre: Vector,
        reach: f32,
    ) {
        let probe = Probe::from(Bounds {
            min: (centre - reach).into(),
            max: (centre + reach).into(),
        });
        let meets = |handle: ColliderHandle| {
            self.colliders[handle]
                .active_collision_types()
                .contains(MEETS)
        };
        let mut paired = Vec::new();
        probe.each_leaf(self.reader().tree(), |leaf, _| {
            if let Some((collider, handle)) = self.colliders.get_unknown_gen(leaf)
                && collider.deformable_mesh_ref().is_some()
            {
                paired.extend(
                    [handle, character]
                        .into_iter()
                        .filter(|&handle| meets(handle)),
                );
            }
            true
        });
        for handle in paired {
            let collider = &mut self.colliders[handle];
            collider.set_active_collision_types(collider.active_collision_types() - MEETS);
        }
    }

    /// Adds a velocity and a shift to the loose particles of the cluster that `proxy` stands for.
    pub(crate) fn push_cluster(
        &mut self,
        proxy: RigidBodyHandle,
        velocity: Vector,
        shift: Vector,
    ) -> Option<()> {
        let proxy = self.bodies.get(proxy)?;
        let (soft, cluster) = (
            self.soft_bodies.get_mut(proxy.soft_body()?)?,
            proxy.soft_cluster()?,
        );
        for member in 0..soft.cluster(cluster)?.particles().len() {
            let index = soft.cluster(cluster)?.particles()[member] as usize;
            if soft.particles()[index].is_pinned() {
                continue;
            }
            soft.set_particle_velocity(index, soft.particle_velocity(index) + velocity);
            if shift != Vector::ZERO {
                soft.set_particle_position(index, soft.particle_position(index) + shift);
            }
        }
        Some(())
    }
}
