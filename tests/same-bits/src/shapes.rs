//! Each shape of character meets each shape of collider, and asks every query about it.

use charctl_rapier::prelude::*;
use charctl_rapier::rapier3d::parry::utils::Array2;

use crate::stage::{DT, SHAPES, Stage, noise, turn, v};

const SPACING: f32 = 20.0;

fn every_kind() -> Vec<ColliderBuilder> {
    type B = ColliderBuilder;
    let points: Vec<_> = (0..24)
        .map(|i| v(noise(i, 0), noise(i, 1), noise(i, 2)))
        .collect();
    let [a, b, c] = [v(-1.0, 0.0, -2.0), v(1.0, 1.2, 0.0), v(-1.0, 0.2, 2.0)];
    let heights = Array2::new(5, 5, (0..25).map(|i| noise(i, 3) + 1.0).collect());
    let cells = [(-1, 0, 0), (0, 0, 0), (0, 1, 0), (0, 0, -1), (-1, 0, -1)];
    vec![
        B::ball(1.0),
        B::cuboid(1.0, 0.2, 1.0),
        B::capsule_z(1.0, 0.6),
        B::cylinder(1.0, 0.7),
        B::cone(1.0, 2.5),
        B::segment(v(0.0, 0.8, -2.0), v(0.2, 0.5, 2.0)),
        B::triangle(a, b, c),
        B::convex_hull(&points).unwrap(),
        B::round_cuboid(0.8, 0.8, 0.8, 0.2),
        B::round_cylinder(0.3, 0.7, 0.2),
        B::round_cone(0.8, 1.5, 0.2),
        B::round_triangle(a, b, c, 0.2),
        B::round_convex_hull(&points, 0.2).unwrap(),
        B::polyline(vec![a, b, c], None),
        B::trimesh(
            vec![a, b, c, v(3.0, 0.0, 0.0)],
            vec![[0, 2, 1], [1, 2, 3], [0, 1, 3]],
        )
        .unwrap(),
        B::heightfield(heights, v(5.0, 0.4, 5.0)),
        B::voxels(
            v(1.0, 0.25, 1.0),
            &cells.map(|(x, y, z)| IVector::new(x, y, z)),
        ),
        B::compound(vec![
            (Pose::IDENTITY, SharedShape::ball(0.7)),
            (
                Pose::from_translation(Vector::X),
                SharedShape::cuboid(0.5, 1.5, 1.0),
            ),
        ]),
    ]
}

pub(crate) fn play(report: &mut String) {
    for shape in SHAPES {
        let mut stage = Stage::new(format!("shapes, {shape:?}"), report);
        let floor = ColliderBuilder::new(SharedShape::halfspace(Vector::Y));
        stage.world.insert_collider(floor, None);
        let mut walkers = Vec::new();
        for (index, kind) in (0..).zip(every_kind()) {
            let centre = Vector::X * (SPACING * index as f32);
            let tilt = turn(v(noise(index, 4), noise(index, 5), noise(index, 6)) * 0.05);
            let collider = stage
                .world
                .insert_collider(kind.position(Pose::from_parts(centre, tilt)), None);
            let config = Config::builder().shape(shape).mantle_height(1.0);
            walkers.push((
                stage.spawn(config, centre + v(-3.5, 0.5, 0.1)),
                centre,
                collider,
                false,
            ));
        }
        for tick in 0..300 {
            stage.world.step();
            for (walker, centre, collider, has_met) in &mut walkers {
                let world = &mut stage.world;
                let aim = *centre + v(noise(tick / 40, 7), 0.0, noise(tick / 40, 8)) * 0.8;
                let (feet, way) = (
                    walker.feet(),
                    (aim - walker.feet()).with_y(0.0) + v(0.01, 0.0, 0.0),
                );
                walker.set_facing(world, way).unwrap();
                walker.set_look(way - Vector::Y).unwrap();
                let outcome = walker
                    .drive(world, Input::new(way * 2.0).jump(tick % 100 > 70), DT)
                    .unwrap();
                *has_met |= walker
                    .events()
                    .any(|event| event == Event::ContactBegan(*collider));
                let answers = (tick % 10 == 0).then(|| {
                    (
                        walker.look_ray(world, 5.0),
                        walker.sweep(world, feet, way),
                        walker.sweep_ball(world, walker.eye(), 0.2, way - Vector::Y),
                        walker.ground_below(world, aim + Vector::Y * 3.0, 4.0),
                        walker.ledge_ahead(world, way, 1.0, 2.0),
                        walker.has_room(world, aim, 1.8),
                    )
                });
                stage.note(&answers);
                stage.note_move(walker, &outcome);
            }
            stage.end_tick();
        }
        assert!(
            walkers.iter().all(|(.., has_met)| *has_met),
            "a shape was missed"
        );
    }
}
