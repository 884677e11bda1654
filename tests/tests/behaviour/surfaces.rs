//! The hook that says how to treat a surface.

use crate::fixture::*;

fn mark(scene: &mut Scene, collider: ColliderHandle, surface: Surface) {
    scene.hero.set_surfaces(move |touch| {
        if touch.collider == collider {
            surface
        } else {
            Surface::Solid
        }
    });
}

fn shelf(scene: &mut Scene, top: f32) {
    let shelf = scene.block(v(-1.0, top - 0.1, -1.0), v(1.0, top, 1.0));
    mark(scene, shelf, Surface::OneWay);
}

#[test]
fn an_ignored_surface_is_solid_again_without_the_hook() {
    let mut scene = Scene::floor();
    let wall = scene.wall(1.0);
    mark(&mut scene, wall, Surface::Ignored);
    scene.walk(1.0, X);
    scene.hero.clear_surfaces();
    scene.walk(2.0, -X);
    near(scene.feet().x, 1.2 + REACH, 1e-3);
}

#[test]
fn the_hook_can_choose_by_user_data_and_part() {
    let mut scene = Scene::floor();
    let pane = |x| {
        (
            Pose::translation(x, 1.0, 0.0),
            SharedShape::cuboid(0.1, 1.0, 1.0),
        )
    };
    scene.add(ColliderBuilder::compound(vec![pane(1.0), pane(2.0)]).user_data(7));
    scene
        .hero
        .set_surfaces(|touch| match (touch.user_data, touch.part) {
            (7, 0) => Surface::Ignored,
            _ => Surface::Solid,
        });
    scene.walk(1.0, X);
    near(scene.feet().x, 1.9 - REACH, 1e-3);
}

#[test]
fn a_one_way_shelf_is_jumped_through_and_stood_on() {
    let mut scene = Scene::floor().with(|c| c.jump_height(2.5));
    shelf(&mut scene, 2.2);
    near(scene.peak(2.0, go(STILL).jump(true)), 2.5, 0.025);
    near(scene.feet(), Y * (2.2 + SKIN), 1e-3);
}

#[test]
fn a_jump_that_falls_short_of_a_one_way_shelf_comes_back_down() {
    let mut scene = Scene::floor();
    shelf(&mut scene, 1.4);
    near(scene.peak(2.0, go(STILL).jump(true)), 1.2, 0.012);
    near(scene.feet(), Y * SKIN, 1e-3);
}

#[test]
fn a_one_way_shelf_is_walked_through_and_stood_up_in() {
    let mut scene = Scene::floor();
    shelf(&mut scene, 1.4);
    scene.teleport(v(-2.0, SKIN, 0.0));
    scene.hold(1.0, go(X).crouch(true));
    scene.tick(go(X));
    assert_eq!(scene.hero.height(), 1.8);
    scene.walk(1.0, X);
    in_range(scene.feet().x, 3.0..);
}

#[test]
fn a_one_way_shelf_catches_a_fast_fall() {
    let mut scene = Scene::floor();
    shelf(&mut scene, 3.0);
    scene.teleport(Y * 20.0);
    assert!(scene.glide(Y * -30.0 / DT).grounded);
    near(scene.feet().y, 3.0 + SKIN, 1e-3);
}

#[test]
fn a_conveyor_carries_what_stands_on_it_and_launches_what_jumps() {
    let mut scene = Scene::floor();
    let floor = scene.hero.ground().unwrap().collider;
    mark(&mut scene, floor, Surface::Conveyor(X * 2.0));
    let outcome = scene.wait(0.5);
    near(outcome.translation / DT, X * 2.0, 1e-3);
    near(outcome.ground.unwrap().velocity, X * 2.0, 1e-5);
    near(scene.walk(0.5, -X).translation / DT, X * -2.0, 1e-3);
    scene.wait(0.5);
    for _ in 0..90 {
        near(
            scene.tick(go(STILL).jump(true)).translation.x / DT,
            2.0,
            1e-3,
        );
    }
}

#[test]
fn two_on_a_conveyor_keep_their_distance() {
    for ahead in [0.63, -0.63] {
        let mut scene = Scene::floor();
        let floor = scene.hero.ground().unwrap().collider;
        mark(&mut scene, floor, Surface::Conveyor(X * 8.0));
        let mut other = scene.other(v(ahead * 3.0, SKIN, 0.0));
        (0..90).for_each(|_| scene.tick_with(go(X * ahead), &mut other, go(STILL)));
        (0..30).for_each(|_| scene.tick_with(go(STILL), &mut other, go(STILL)));
        let before = (scene.feet(), other.feet());
        (0..60).for_each(|_| scene.tick_with(go(STILL), &mut other, go(STILL)));
        near(scene.feet() - before.0, X * 8.0, 0.01);
        near(other.feet() - before.1, X * 8.0, 0.01);
        in_range(scene.feet().distance(other.feet()), 2.0 * RADIUS..0.8);
    }
}

#[test]
fn a_conveyor_does_not_carry_through_a_wall() {
    let mut scene = Scene::floor();
    let floor = scene.hero.ground().unwrap().collider;
    mark(&mut scene, floor, Surface::Conveyor(X * 50.0));
    scene.wall(2.0);
    scene.wait(1.0);
    near(scene.feet().x, 2.0 - REACH, 1e-3);
}

#[test]
fn what_is_not_steppable_is_a_wall_that_can_be_jumped_onto() {
    for height in [0.05, 0.15, 0.25] {
        let mut scene = Scene::floor();
        let kerb = scene.block(v(1.0, 0.0, -2.0), v(20.0, height, 2.0));
        mark(&mut scene, kerb, Surface::NotSteppable);
        scene.walk(1.0, X);
        in_range(scene.feet().x, ..1.0);
        near(scene.feet().y, SKIN, 1e-3);
        assert_eq!(
            scene.hold(1.5, go(X).jump(true)).ground.unwrap().collider,
            kerb
        );
    }
}

#[test]
fn a_follower_on_a_conveyor_does_not_nudge_the_one_ahead() {
    let mut scene = Scene::floor();
    scene.hero.set_surfaces(|touch| match touch.body {
        None => Surface::Conveyor(X * 3.0),
        Some(_) => Surface::Solid,
    });
    let mut ahead = scene
        .hero
        .duplicate(&mut scene.world, v(0.7, SKIN, 0.0))
        .unwrap();
    for _ in 0..30 {
        scene.tick_with(go(STILL), &mut ahead, go(STILL));
    }
    let start = ahead.feet();
    for _ in 0..60 {
        scene.tick_with(go(X), &mut ahead, go(STILL));
    }
    near(ahead.feet(), start + X * 3.0, 1e-3);
}
