//! Walking into loose bodies.

use crate::fixture::*;

/// A floating cube that touches the hero's skin.
fn against(mass: f32) -> (Scene, RigidBodyHandle) {
    let mut scene = Scene::floor();
    let cube = scene.floating(
        v(REACH + 0.5, 0.9, 0.0),
        cuboid(Vector::splat(0.5)).mass(mass),
    );
    scene.world.step();
    (scene, cube)
}

#[test]
fn the_new_speed_follows_the_formula() {
    for (own, mass) in [(80.0, 1.0), (80.0, 80.0), (80.0, 2000.0), (5.0, 20.0)] {
        for speed in [-5.0_f32, -0.5, 0.0, 1.0, 2.99] {
            println!("{own} kg meets {mass} kg at {speed} m/s");
            let (scene, cube) = against(mass);
            let mut scene = scene.with(|c| c.push_mass(own));
            scene.launch(cube, X * speed);
            scene
                .hero
                .move_by(&mut scene.world, X * 3.0 * DT, DT)
                .unwrap();
            let (pace, shared) = (3.0 * own, 3.0 * own + speed * mass);
            let wanted = speed.max(pace.min(shared) / (own + mass));
            near(scene.velocity(cube), X * wanted, 1e-3);
        }
    }
}

#[test]
fn only_the_speed_toward_the_body_counts() {
    let (mut scene, cube) = against(80.0);
    scene.glide(v(2.0, -9.0, 3.0));
    near(scene.velocity(cube), X, 1e-3);
}

#[test]
fn a_push_is_level_and_gives_no_spin() {
    let mut scene = Scene::floor();
    let ball = scene.floating(v(1.0, 1.9, 0.2), ColliderBuilder::ball(0.5).mass(10.0));
    scene.until(go(X), |scene, _| scene.velocity(ball) != STILL);
    near(scene.velocity(ball).y, 0.0, 1e-5);
    assert_eq!(scene.world.bodies[ball].angvel(), STILL);
}

#[test]
fn a_locked_axis_stays_locked() {
    let (mut scene, cube) = against(10.0);
    let body = &mut scene.world.bodies[cube];
    body.set_locked_axes(
        LockedAxes::TRANSLATION_LOCKED_Z | LockedAxes::ROTATION_LOCKED,
        true,
    );
    body.set_rotation(Rotation::from_rotation_y(0.5), true);
    body.set_translation(v(1.5, 0.9, 0.0), true);
    scene.until(go(X), |scene, _| scene.velocity(cube).x > 0.1);
    assert_eq!(scene.velocity(cube).z, 0.0);
    scene.walk(0.5, X);
    near(scene.position(cube).z, 0.0, 1e-5);
}

#[test]
fn a_body_locked_in_place_is_a_wall() {
    let (mut scene, cube) = against(1.0);
    scene.world.bodies[cube].set_locked_axes(LockedAxes::all(), true);
    scene.walk(1.0, X);
    near(scene.feet().x, 0.0, 1e-3);
    near(scene.position(cube).x, REACH + 0.5, 1e-5);
}

#[test]
fn a_push_wakes_a_sleeping_body() {
    let mut scene = Scene::floor();
    let cube = scene.cube(2.0, 10.0);
    scene.until(go(STILL), |scene, _| scene.world.bodies[cube].is_sleeping());
    scene.walk(1.0, X);
    in_range(scene.position(cube).x, 3.0..);
}

#[test]
fn standing_beside_a_body_lets_it_sleep() {
    let mut scene = Scene::floor();
    let cube = scene.cube(REACH + 0.5, 10.0);
    scene.until(go(STILL), |scene, _| scene.world.bodies[cube].is_sleeping());
}

#[test]
fn with_no_push_mass_nothing_pushes_not_even_the_solver() {
    let mut scene = Scene::floor().with(|c| c.push_mass(0.0));
    let cube = scene.cube(2.0, 0.1);
    scene.walk(2.0, X);
    near(scene.position(cube).x, 2.0, 1e-3);
    near(scene.feet().x, 1.5 - REACH, 5e-3);
}

#[test]
fn a_body_of_several_colliders_is_pushed_once() {
    let (mut scene, cube) = against(40.0);
    scene
        .world
        .insert_collider(cuboid(Vector::splat(0.5)).mass(40.0), Some(cube));
    scene.glide(X * 3.0);
    near(scene.velocity(cube), X * 1.5, 1e-3);
}

#[test]
fn a_light_crate_nearly_keeps_up_and_a_heavy_one_barely_moves() {
    for (mass, pace) in [(4.0, 3.4..4.0), (4000.0, 0.0..0.1)] {
        let mut scene = Scene::floor();
        scene.loose(v(1.0, 0.5, 0.0), cuboid(Vector::splat(0.5)).mass(mass));
        scene.walk(1.0, X);
        let start = scene.feet().x;
        scene.walk(1.0, X);
        in_range(scene.feet().x - start + 1e-3, pace);
    }
}
