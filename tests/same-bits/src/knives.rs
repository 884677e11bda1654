//! Knives of both models that stick in, or bounce off, fixed, loose and walking targets. Halfway
//! through, the origin is shifted.

use charctl_rapier::CaptureModel;
use charctl_rapier::prelude::*;

use crate::stage::{DT, Stage, block, noise, turn, v};

pub(crate) fn play(report: &mut String) {
    for model in [CaptureModel::LeadingSupport, CaptureModel::StrictPredictive] {
        let (mut stage, mut tips) = (
            Stage::new(format!("knives, {model:?}"), report),
            Tips::new(),
        );
        let mut victim = stage.spawn(Config::builder(), v(3.0, 0.02, 6.0));
        let world = &mut stage.world;
        world.insert_collider(block(v(-50.0, -1.0, -50.0), v(50.0, 0.0, 50.0)), None);
        let loose = RigidBodyBuilder::dynamic().translation(v(3.0, 1.0, 2.0));
        let turning = RigidBodyBuilder::kinematic_velocity_based().translation(v(3.0, 1.0, 4.0));
        let targets = [
            world.insert_collider(block(v(3.0, 0.0, -1.0), v(3.3, 2.0, 1.0)), None),
            world
                .insert(loose, ColliderBuilder::cuboid(0.4, 1.0, 0.7).mass(15.0))
                .1,
            world
                .insert(
                    turning.angvel(Vector::Y * 0.2),
                    ColliderBuilder::cylinder(1.0, 0.7),
                )
                .1,
            victim.collider(),
        ];
        for target in targets {
            tips.set_penetrable(world, target, 1.0).unwrap();
        }
        let config = Config::builder().capture_model(model).build().unwrap();
        let point = Vector::X * 0.15;
        let hilt = [
            (0.02, 0.005),
            (0.02, -0.005),
            (-0.02, 0.005),
            (-0.02, -0.005),
        ];
        let mut corners = hilt.map(|(y, z)| v(-0.15, y, z)).to_vec();
        corners.push(point);

        let (mut knives, mut origin, mut has_bounced) = (Vec::new(), Vector::ZERO, false);
        for tick in 0..480 {
            let (world, throw) = (&mut stage.world, tick / 15);
            if tick % 15 == 0 {
                let at = v(
                    0.0,
                    1.3 + 0.4 * noise(throw, 0),
                    (throw % 4 * 2) as f32 + 0.2 * noise(throw, 1),
                );
                let tilt = turn(
                    v(noise(throw, 2), noise(throw, 3), noise(throw, 4)) * 0.01 * throw as f32,
                );
                let body = RigidBodyBuilder::dynamic().pose(Pose::from_parts(at - origin, tilt));
                let body = body
                    .linvel(Vector::X * (20.0 + 8.0 * noise(throw, 5)))
                    .ccd_enabled(true);
                let spin = Vector::Z * if throw % 5 == 4 { 12.0 } else { 0.0 };
                let blade = ColliderBuilder::convex_hull(&corners).unwrap().mass(0.2);
                let (knife, _) = world.insert(body.angvel(spin), blade);
                tips.insert(world, knife, point, Vector::X, config).unwrap();
                knives.push(knife);
            }
            if tick == 250 {
                origin = v(10.5, 0.0, -3.25);
                shift(world, origin);
                tips.shift_origin(origin).unwrap();
                victim.shift_origin(origin).unwrap();
                tips.release(knives[0]);
            }
            tips.step(world).unwrap();
            let outcome = victim
                .drive(world, Input::new(Vector::X * 0.05), DT)
                .unwrap();
            has_bounced |=
                (tips.events().iter()).any(|event| matches!(event, CaptureEvent::Rejected { .. }));
            stage.note(&tips.events());
            stage.note_stored(&tips);
            stage.note_move(&victim, &outcome);
            stage.end_tick();
        }
        assert!(has_bounced, "every knife stuck");
        for target in targets {
            let mut stuck = knives.iter().filter_map(|&knife| tips.stuck(knife));
            assert!(
                stuck.any(|stuck| stuck.target == target),
                "no knife is in {target:?}"
            );
        }
    }
}

fn shift(world: &mut PhysicsWorld, origin: Vector) {
    for (_, body) in world.bodies.iter_mut() {
        body.set_translation(body.translation() - origin, false);
    }
    for (_, collider) in world.colliders.iter_mut() {
        if collider.parent().is_none() {
            collider.set_translation(collider.translation() - origin);
        }
    }
}
