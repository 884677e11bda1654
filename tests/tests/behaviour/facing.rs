//! The facing, and the body that takes it.

use std::f32::consts::FRAC_PI_2;

use crate::fixture::*;

fn forward_of_body(scene: &Scene) -> Vector {
    *scene.world.bodies[scene.hero.body()].rotation() * -Z
}

#[test]
fn it_turns_with_the_ground_and_the_body_takes_it_only_once_it_is_set() {
    let (mut scene, table) = Scene::platform(STILL);
    scene.world.bodies[table].set_angvel(Y * FRAC_PI_2, true);
    scene.wait(1.0);
    near(scene.hero.facing(), -X, 1e-3);
    assert_eq!(forward_of_body(&scene), -Z);
    scene
        .hero
        .set_facing(&mut scene.world, v(0.0, 5.0, 2.0))
        .unwrap();
    near(forward_of_body(&scene), Z, 1e-6);
    scene.wait(1.0);
    near(scene.hero.facing(), X, 1e-3);
    near(forward_of_body(&scene), X, 1e-3);
}

#[test]
fn it_stays_across_up_and_outlasts_a_teleport() {
    let mut scene = Scene::void();
    scene.hero.set_facing(&mut scene.world, X + Z).unwrap();
    scene.hero.set_up(&mut scene.world, X).unwrap();
    scene.teleport(Y * 9.0);
    let turned = (Z - Y).normalize();
    near(scene.hero.facing(), turned, 1e-6);
    near(forward_of_body(&scene), turned, 1e-6);
    near(
        *scene.world.bodies[scene.hero.body()].rotation() * Y,
        X,
        1e-6,
    );
    scene.hero.set_up(&mut scene.world, -X).unwrap();
    near(scene.hero.facing(), turned, 1e-6);
}

#[test]
fn an_attached_collider_is_found_where_the_move_left_it() {
    let mut scene = Scene::floor();
    let shield = ColliderBuilder::ball(0.1).translation(-Z).sensor(true);
    let shield = scene.world.insert_collider(shield, Some(scene.hero.body()));
    for tick in 0..60 {
        let facing = Rotation::from_rotation_y(tick as f32) * X;
        scene.world.step();
        scene.hero.set_facing(&mut scene.world, facing).unwrap();
        scene.hero.move_by(&mut scene.world, X * 0.5, DT).unwrap();
        let ray = Ray::new(scene.feet() + facing + Y * 2.0, -Y);
        let hit = scene.world.cast_ray(&ray, 1.5, true, QueryFilter::new());
        assert_eq!(
            hit.map(|(collider, _)| collider),
            Some(shield),
            "at tick {tick}"
        );
    }
}
