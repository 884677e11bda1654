//! What a character passes through, and what can change between moves.

use crate::fixture::*;

#[test]
fn groups_choose_what_blocks_from_the_next_move() {
    let mut scene = Scene::floor();
    let wall = scene.wall(1.0);
    scene.world.colliders[wall].set_collision_groups(groups(Group::GROUP_2, Group::ALL));
    scene.walk(1.0, X);
    near(scene.feet().x, 1.0 - REACH, 1e-3);

    let ghost = groups(Group::ALL, Group::GROUP_1);
    scene.hero.set_groups(&mut scene.world, ghost).unwrap();
    assert!(scene.walk(1.0, X).grounded);
    in_range(scene.feet().x, 3.0..);

    scene
        .hero
        .set_groups(&mut scene.world, InteractionGroups::all())
        .unwrap();
    scene.walk(2.0, -X);
    near(scene.feet().x, 1.2 + REACH, 1e-3);
}

#[test]
fn an_ignored_body_is_ignored_by_that_character_alone() {
    let mut scene = Scene::floor();
    let door = scene.kinematic(v(1.5, 1.0, 0.0), v(0.1, 1.0, 5.0), STILL);
    let mut other = scene.other(v(0.0, SKIN, 2.0));
    scene.hero.ignore(&scene.world, door).unwrap();
    (0..60).for_each(|_| scene.tick_with(go(X), &mut other, go(X)));
    in_range(scene.feet().x, 3.0..);
    near(other.feet().x, 1.4 - REACH, 1e-3);

    assert!(scene.hero.stop_ignoring(door));
    assert!(!scene.hero.stop_ignoring(door));
    scene.walk(2.0, -X);
    near(scene.feet().x, 1.6 + REACH, 1e-3);
}

#[test]
fn ignoring_the_ground_drops_through_it() {
    let (mut scene, platform) = Scene::platform(X);
    scene.hero.ignore(&scene.world, platform).unwrap();
    assert!(!scene.wait(1.0).grounded);
    in_range(scene.feet().y, ..-4.0);
}

#[test]
fn sensors_and_disabled_things_block_nothing() {
    let mut scene = Scene::floor();
    let (sensor, disabled) = (scene.wall(1.0), scene.wall(2.0));
    let asleep = scene.kinematic(v(3.0, 1.0, 0.0), Vector::splat(0.5), STILL);
    scene.world.step();
    scene.world.colliders[sensor].set_sensor(true);
    scene.world.colliders[disabled].set_enabled(false);
    scene.world.bodies[asleep].set_enabled(false);
    let outcome = scene.hero.move_by(&mut scene.world, X * 5.0, DT).unwrap();
    near(outcome.translation, X * 5.0, 1e-3);
}

#[test]
fn turning_up_makes_a_wall_the_floor() {
    let mut scene = Scene::floor();
    let wall = scene.wall(3.0);
    scene.hero.set_up(&mut scene.world, X * -7.0).unwrap();
    assert_eq!(scene.hero.up(), -X);
    assert_eq!(scene.wait(1.5).ground.unwrap().collider, wall);
    near(scene.feet().x, 3.0 - SKIN, 1e-3);
}

#[test]
fn flipping_up_does_not_swing_through_a_thin_floor() {
    let mut scene = Scene::void();
    scene.add(grid(10.0, 2));
    scene.block(v(-5.0, 4.0, -5.0), v(5.0, 5.0, 5.0));
    scene.settle();
    scene.hero.set_up(&mut scene.world, -Y).unwrap();
    assert!(scene.wait(1.5).grounded);
    near(scene.feet().y, 4.0 - SKIN, 1e-3);
}

#[test]
fn a_new_config_holds_from_the_next_move() {
    let mut scene = Scene::floor();
    scene.block(v(1.0, 0.0, -2.0), v(9.0, 0.5, 2.0));
    scene.walk(1.0, X);
    near(scene.feet().y, SKIN, 1e-3);
    scene.configure(|c| c.max_step_height(0.6));
    scene.walk(1.0, X);
    near(scene.feet().y, 0.5 + SKIN, 1e-3);
}

#[test]
fn a_new_slope_limit_holds_from_the_next_move() {
    let mut scene = Scene::floor();
    scene.ramp(1.0, 30.0);
    scene.walk(1.0, X);
    scene.configure(|c| c.max_slope(20_f32.to_radians()));
    assert!(scene.wait(0.1).sliding);
}

#[test]
fn a_larger_radius_moves_it_off_the_wall_and_resizes_its_collider() {
    let mut scene = Scene::floor();
    scene.wall(1.0);
    scene.walk(1.0, X);
    scene.configure(|c| c.radius(0.5).height(2.2));
    scene.tick(go(STILL));
    near(scene.feet(), v(0.5 - SKIN, SKIN, 0.0), 1e-3);
    let bounds = scene.world.colliders[scene.hero.collider()].compute_aabb();
    near(bounds.extents(), v(1.0, 2.2, 1.0), 1e-4);
}

#[test]
fn growing_is_refused_until_there_is_room() {
    let mut scene = Scene::floor();
    assert_eq!(scene.hero.set_height(&mut scene.world, 1.0), Ok(true));
    scene.block(v(-1.0, 1.5, -1.0), v(1.0, 2.0, 1.0));
    scene.glide(STILL);
    assert_eq!(scene.hero.set_height(&mut scene.world, 1.8), Ok(false));
    assert_eq!(scene.hero.height(), 1.0);
    scene.glide(X * 2.0 / DT);
    assert_eq!(scene.hero.set_height(&mut scene.world, 1.8), Ok(true));
    near(scene.feet().y, SKIN, 1e-4);
}
