//! Characters on Avian.

mod avatar;
mod backend;
mod bodies;
mod gather;
mod leaves;
mod pairs;
mod solver;
mod upkeep;
mod world;

use avian3d::collider_tree::{ColliderTreeSystems, update_moved_collider_aabbs};
use avian3d::physics_transform::PhysicsTransformSystems;
use avian3d::prelude::*;
use bevy::prelude::*;

pub(crate) use self::world::AvianWorld;
use crate::engine::{Engine, Phases};
use crate::{CharctlSystems, life, tick};

pub(crate) const ENGINE: Engine = Engine {
    plugin: "Avian's PhysicsPlugins",
    phases: || Phases {
        first: PhysicsSystems::First.intern(),
        sync: PhysicsSystems::Prepare.intern(),
        propagate: PhysicsTransformSystems::Propagate.intern(),
        read_poses: PhysicsTransformSystems::TransformToPosition.intern(),
        step: PhysicsSystems::StepSimulation.intern(),
        writeback: PhysicsSystems::Writeback.intern(),
    },
    equip: |entity| {
        // Adopting the collider gives it its shape.
        entity.try_insert(avatar::bundle(Collider::default(), default()));
    },
    install: |schedules, stepping, _| {
        let (prepare, step) = (PhysicsSystems::Prepare, PhysicsSystems::StepSimulation);
        let after_step = (upkeep::show_children, upkeep::track_kinematic_bodies);
        schedules.add_systems(
            stepping,
            (
                upkeep::undo_scale.after(prepare).before(step),
                // Avian would show what was added or moved only in the step.
                (
                    upkeep::show_children,
                    update_moved_collider_aabbs::<Collider>,
                )
                    .chain()
                    .run_if(upkeep::is_anyone_boarding)
                    .after(prepare)
                    .before(tick::board),
                (solver::take_out_still, solver::put_back_carried)
                    .after(life::adopt)
                    .before(step),
                after_step
                    .after(step)
                    .before(CharctlSystems::Move)
                    .before(PhysicsSystems::Writeback),
            ),
        );
        let weigh = upkeep::apply_weights.in_set(ForceSystems::ApplyConstantForces);
        let skip_pairs = pairs::skip_unused
            .after(ColliderTreeSystems::UpdateAabbs)
            .before(BroadPhaseSystems::CollectCollisions);
        let drop_pairs = pairs::drop_unused
            .after(BroadPhaseSystems::CollectCollisions)
            .before(BroadPhaseSystems::Last);
        schedules.add_systems(
            PhysicsSchedule,
            (weigh, skip_pairs, drop_pairs).ambiguous_with_all(),
        );
    },
};
