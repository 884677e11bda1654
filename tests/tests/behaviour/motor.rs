//! Walking, crouching, falling, knock-back and free mode.

use crate::fixture::*;

fn speed(outcome: Outcome) -> f32 {
    outcome.translation.length() / DT
}

#[test]
fn it_walks_runs_and_crouches_at_the_stated_speeds() {
    for (input, wanted) in [
        (go(X), 4.0),
        (go(X).run(true), 7.2),
        (go(X).crouch(true), 2.0),
        (go(X).crouch(true).run(true), 2.0),
        (go(X + Z), 4.0),
        (go(X * 0.25), 1.0),
        (go((X - Y * 2.0).normalize()), 4.0),
        (go(-Y), 0.0),
    ] {
        near(speed(Scene::floor().hold(1.0, input)), wanted, 1e-3);
    }
}

#[test]
fn it_gains_and_loses_speed_at_the_stated_rates() {
    let mut scene = Scene::floor().with(|c| c.acceleration(2.0).braking(6.0));
    near(speed(scene.walk(1.0, X)), 2.0, 0.01);
    near(speed(scene.walk(2.0, X)), 4.0, 0.01);
    near(speed(scene.wait(0.5)), 1.0, 0.01);
    assert_eq!(speed(scene.wait(0.5)), 0.0);
}

#[test]
fn it_leaves_a_wall_at_once() {
    let mut scene = Scene::floor();
    scene.wall(2.0);
    scene.hold(1.0, go(X).run(true));
    in_range(scene.tick(go(-X)).translation.x, ..0.0);
}

#[test]
fn air_control_is_a_share_of_the_acceleration() {
    for share in [0.0, 0.25, 1.0] {
        let mut scene = Scene::void().with(|c| c.acceleration(2.0).air_control(share));
        near(scene.walk(1.0, X).translation.x / DT, 2.0 * share, 0.01);
    }
}

#[test]
fn a_crouch_lowers_the_head_and_not_the_feet() {
    let mut scene = Scene::floor();
    scene.tick(go(STILL).crouch(true));
    near(scene.hero.height(), 1.8 * 0.6, 1e-5);
    near(scene.feet(), Y * SKIN, 1e-4);
    near(scene.hero.eye().y, SKIN + 1.6 * 0.6, 1e-4);
}

#[test]
fn standing_up_is_retried_until_there_is_room() {
    let mut scene = Scene::floor();
    scene.block(v(1.0, 1.3, -2.0), v(5.0, 2.0, 2.0));
    scene.hold(1.0, go(X).crouch(true));
    near(speed(scene.hold(0.5, go(X).run(true))), 2.0, 1e-3);
    in_range(scene.hero.height(), ..1.1);
    scene.until(go(X), |scene, _| scene.hero.height() == 1.8);
    in_range(scene.feet().x, 5.2..5.5);
}

#[test]
fn a_fall_follows_the_worlds_gravity_or_the_override() {
    for (own, wanted) in [(None, 3.0), (Some(20.0), 20.0), (Some(0.0), 0.0)] {
        let mut scene = Scene::void().with(|c| c.gravity(own));
        scene.world.gravity = Y * -3.0;
        scene.wait(1.0);
        near(scene.feet().y, SKIN - wanted / 2.0, 1e-3);
    }
}

#[test]
fn a_fall_has_a_top_speed() {
    near(
        speed(Scene::void().with(|c| c.max_fall_speed(7.0)).wait(2.0)),
        7.0,
        1e-3,
    );
}

#[test]
fn it_walks_and_jumps_all_round_a_small_planet() {
    let (centre, radius) = (Y * -5.0, 5.0);
    let mut scene = Scene::void();
    scene.add(ColliderBuilder::ball(radius).translation(centre));
    let mut tick = |pace: f32, jump: bool| {
        let up = (scene.feet() - centre).normalize();
        scene.hero.set_up(&mut scene.world, up).unwrap();
        let outcome = scene.tick(go(up.cross(Z) * pace).jump(jump));
        (outcome, scene.feet().distance(centre) - radius - SKIN)
    };
    (0..30).for_each(|_| _ = tick(1.0, false));
    // More than once around.
    for _ in 0..600 {
        let (outcome, height) = tick(1.0, false);
        assert!(outcome.grounded);
        near(height, 0.0, 2e-3);
        near(speed(outcome), 4.0, 0.02);
    }
    (0..30).for_each(|_| _ = tick(0.0, false));
    near(
        (0..90).map(|_| tick(0.0, true).1).fold(0.0, f32::max),
        1.2,
        0.012,
    );
    assert!(tick(0.0, false).0.grounded);
}

#[test]
fn a_knock_on_the_ground_wears_off_by_braking() {
    let mut scene = Scene::floor().with(|c| c.braking(10.0));
    scene.hero.knock_back(X * 10.0).unwrap();
    assert_eq!(scene.hero.velocity(), X * 10.0);
    assert_eq!(speed(scene.wait(1.5)), 0.0);
    near(scene.feet().x, 5.0, 0.1);
}

#[test]
fn a_knock_upward_throws_it_in_an_arc() {
    let mut scene = Scene::floor();
    scene.hero.knock_back(v(3.0, GRAVITY / 2.0, 0.0)).unwrap();
    near(scene.peak(1.0, go(STILL)), GRAVITY / 8.0, 0.012);
    near(scene.feet().x, 3.0, 0.06);
}

#[test]
fn a_knock_adds_to_the_velocity() {
    let mut scene = Scene::floor();
    scene.walk(0.5, X);
    scene.hero.knock_back(v(1.0, 2.0, 3.0)).unwrap();
    near(scene.hero.velocity(), v(5.0, 2.0, 3.0), 1e-4);
}

#[test]
fn a_wall_takes_a_knock_for_good() {
    let mut scene = Scene::floor();
    scene.block(v(0.5, 0.0, -2.0), v(9.0, 1.0, 2.0));
    scene.hero.knock_back(v(10.0, 8.0, 0.0)).unwrap();
    scene.wait(3.0);
    in_range(scene.feet().x, ..0.5);
}

#[test]
fn free_mode_moves_in_any_direction_with_no_gravity() {
    let mut scene = Scene::floor();
    let direction = v(1.0, 2.0, -2.0) / 3.0;
    near(
        scene.hold(1.0, go(direction).free(true)).translation / DT,
        direction * 4.0,
        1e-3,
    );
    assert_eq!(speed(scene.hold(1.0, go(STILL).free(true).jump(true))), 0.0);
    assert!(scene.wait(2.0).grounded);
}

#[test]
fn free_mode_does_not_snap_down_a_step() {
    let mut scene = Scene::floor();
    scene.block(v(-1.0, 0.0, -1.0), v(1.0, 0.2, 1.0));
    scene.teleport(Y * 0.22);
    scene.settle();
    assert!(!scene.hold(1.0, go(X).free(true)).grounded);
    near(scene.feet().y, 0.22, 1e-3);
}

#[test]
fn free_mode_climbs_along_a_wall_and_is_stopped_by_it() {
    let mut scene = Scene::floor();
    scene.wall(0.5);
    scene.hold(1.0, go(X + Y).free(true));
    near(scene.feet().x, 0.5 - REACH, 1e-3);
    in_range(scene.feet().y, 2.5..);
}

#[test]
fn a_slide_keeps_its_speed_when_the_roof_ends() {
    for hertz in [30.0, 60.0, 240.0] {
        for input in [go(STILL), go(-X)] {
            let mut scene = Scene::void().at_rate(hertz);
            let height = 3.0 * 50_f32.to_radians().tan();
            let roof = [-5.0, 5.0].map(|z| [v(-3.0, height, z), v(-3.0, 0.0, z), Z * z]);
            scene.add(ColliderBuilder::convex_hull(roof.as_flattened()).unwrap());
            scene.teleport(v(-2.0, 2.6, 0.0));
            let on_roof = scene.until(input, |scene, _| scene.feet().x > -0.2);
            assert!(on_roof.sliding);
            in_range(on_roof.translation.x * hertz, 3.5..4.5);
            in_range(scene.wait(0.5).translation.x * hertz, 4.0..5.0);
        }
    }
}

#[test]
fn a_slide_lands_as_fast_as_it_was_really_falling() {
    let mut scene = Scene::floor();
    scene.ramp(1.0, 60.0);
    scene.teleport(v(3.0, 3.9, 0.0));
    let before = scene.until(go(STILL), |scene, _| scene.feet().y < 0.15);
    scene.until(go(STILL), |_, outcome| outcome.grounded);
    let Some(Event::Landed { speed, .. }) = scene.events.last() else {
        panic!("{:?}", scene.events);
    };
    near(*speed, -before.translation.y / DT, 0.3);
}

#[test]
fn drive_carries_on_from_a_scripted_move() {
    let mut scene = Scene::floor();
    scene.hold(0.1, go(X).jump(true));
    (0..30).for_each(|_| _ = scene.glide(v(0.0, -3.0, 2.0)));
    near(scene.hero.velocity(), Z * 2.0, 1e-3);
    near(scene.tick(go(Z * 0.5)).translation / DT, Z * 2.0, 1e-3);
    near(scene.peak(1.0, go(STILL)), 0.0, 1e-4);

    (0..3).for_each(|_| _ = scene.glide(Y * 4.0));
    near(scene.peak(1.0, go(STILL)), 16.0 / (2.0 * GRAVITY), 0.01);
}

#[test]
fn a_wall_that_comes_on_in_the_air_gives_its_speed() {
    let mut scene = Scene::void().with(|c| c.gravity(Some(0.0)));
    let wall = scene.kinematic(v(1.0, 1.0, 0.0), v(0.05, 2.0, 2.0), X * -6.0);
    scene.wait(0.3);
    scene.launch(wall, STILL);
    near(scene.wait(0.3).translation / DT, X * -6.0, 1e-3);
}
