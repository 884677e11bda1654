//! Picking up, carrying, letting go and throwing.

use charctl_rapier::GrabRefusal;

use crate::fixture::*;

const EYE: f32 = 1.6 + SKIN;
const HALF: f32 = 0.2;

fn parcel() -> ColliderBuilder {
    cuboid(Vector::splat(HALF)).mass(5.0)
}

fn grab(scene: &mut Scene, look: Vector) -> Result<RigidBodyHandle, GrabRefusal> {
    scene.world.step();
    scene.hero.set_look(look).unwrap();
    scene.hero.grab(&scene.world, |_| true).unwrap()
}

/// The hero looks along X, and has picked a parcel off the floor.
pub(crate) fn holding() -> (Scene, RigidBodyHandle) {
    let mut scene = Scene::floor();
    let body = scene.loose(v(1.5, HALF, 0.0), parcel());
    assert_eq!(grab(&mut scene, v(1.5, HALF - EYE, 0.0)), Ok(body));
    scene.hero.set_look(X).unwrap();
    scene.wait(1.0);
    (scene, body)
}

/// Puts `body` in the hero's way, and tells whether it blocks.
fn is_solid(scene: &mut Scene, body: RigidBodyHandle) -> bool {
    let ahead = scene.feet() + Y - Z;
    scene.world.bodies[body].set_translation(ahead, true);
    scene.world.refresh_queries();
    let outcome = scene.hero.preview(&scene.world, -Z, DT).unwrap();
    outcome.contacts().any(|contact| contact.body == Some(body))
}

#[test]
fn reach_is_measured_from_the_eye() {
    for (gap, is_taken) in [(2.95, true), (3.05, false)] {
        let mut scene = Scene::floor();
        let body = scene.floating(v(gap + HALF, EYE, 0.0), parcel());
        let wanted = is_taken.then_some(body).ok_or(GrabRefusal::NothingInReach);
        assert_eq!(grab(&mut scene, X), wanted);
        assert_eq!(scene.hero.held(), wanted.ok());
    }
}

#[test]
fn the_game_and_the_mass_limit_can_refuse() {
    let mut scene = Scene::floor().with(|c| c.max_grab_mass(4.0));
    let body = scene.floating(v(2.0, EYE, 0.0), parcel());
    let refusal = grab(&mut scene, X).unwrap_err();
    assert!(matches!(refusal, GrabRefusal::TooHeavy { limit: 4.0, .. }));
    scene.configure(|c| c.max_grab_mass(6.0));
    let refused = scene.hero.grab(&scene.world, |asked| asked != body);
    assert_eq!(
        (refused, scene.hero.held()),
        (Ok(Err(GrabRefusal::NotAllowed)), None)
    );
}

#[test]
fn nothing_is_grabbed_through_a_wall() {
    let mut scene = Scene::floor();
    scene.floating(v(2.0, EYE, 0.0), parcel());
    scene.wall(1.0);
    assert_eq!(grab(&mut scene, X), Err(GrabRefusal::NotLoose));
}

#[test]
fn what_it_stands_on_is_not_grabbed() {
    let mut scene = Scene::floor();
    scene.cube(0.0, 5.0);
    scene.teleport(Y * 1.05);
    scene.wait(0.5);
    assert_eq!(grab(&mut scene, -Y), Err(GrabRefusal::Underfoot));
}

#[test]
fn it_holds_one_thing_at_a_time() {
    let (mut scene, body) = holding();
    scene.floating(v(0.0, EYE, 2.0), parcel());
    assert_eq!(grab(&mut scene, Z), Err(GrabRefusal::HandsFull));
    scene.world.remove_body(body);
    assert!(grab(&mut scene, Z).is_ok());
}

#[test]
fn the_centre_of_mass_is_held_at_the_hold_point() {
    for hertz in [30.0, 60.0, 240.0] {
        let mut scene = Scene::floor().at_rate(hertz);
        let body = scene.floating(v(2.5, EYE, 1.0), parcel().translation(-Z));
        grab(&mut scene, X).unwrap();
        scene.world.bodies[body].set_gravity_scale(1.0, true);
        scene.hero.set_look(v(4.0, 3.0, 0.0)).unwrap();
        scene.wait(1.0);
        near(
            scene.world.bodies[body].center_of_mass(),
            v(1.2, EYE + 0.9, 0.0),
            0.01,
        );
    }
}

#[test]
fn a_held_body_keeps_up_with_a_run_and_a_jump() {
    let (mut scene, body) = holding();
    for tick in 0..180 {
        scene.tick(go(X).run(true).jump(tick > 60));
        near(scene.position(body), scene.hero.eye() + X * 1.5, 0.1);
    }
    near(scene.hero.velocity().x, 7.2, 1e-3);
    assert_eq!(scene.hero.held(), Some(body));
}

#[test]
fn a_body_held_at_the_feet_is_not_lost_by_running() {
    let (mut scene, body) = holding();
    scene.hero.set_look(v(0.2, -1.0, 0.0)).unwrap();
    scene.wait(0.5);
    for direction in [X, -X, Z, STILL] {
        scene.hold(1.0, go(direction).run(true));
        assert_eq!(scene.hero.held(), Some(body));
    }
}

#[test]
fn a_sudden_long_move_does_not_fling_a_held_body() {
    let (mut scene, body) = holding();
    scene.glide(Z * 5.0 / DT);
    for _ in 0..60 {
        scene.tick(go(STILL));
        in_range(scene.position(body).z, ..5.5);
    }
    near(scene.position(body), scene.hero.eye() + X * 1.5, 0.01);
}

#[test]
fn a_held_body_is_carried_on_a_fast_platform() {
    let (mut scene, platform) = Scene::platform(STILL);
    let body = scene.floating(v(1.5, EYE, 0.0), parcel());
    grab(&mut scene, X).unwrap();
    for tick in 0..240 {
        scene.launch(platform, X * (tick as f32 / 3.0).min(60.0));
        scene.tick(go(STILL));
        near(scene.position(body), scene.hero.eye() + X * 1.5, 0.05);
    }
    assert_eq!(scene.hero.held(), Some(body));
}

#[test]
fn a_held_body_turns_with_the_yaw_and_not_the_pitch() {
    let (mut scene, body) = holding();
    for look in [v(0.0, 1.0, -1.0), v(0.0, -0.5, -1.0), Y] {
        scene.hero.set_look(look).unwrap();
        scene.wait(1.0);
        let turn = *scene.world.bodies[body].rotation();
        near(turn * X, -Z, 0.01);
        near(turn * Y, Y, 0.01);
    }
}

#[test]
fn a_held_body_stays_out_of_its_holder_however_it_looks() {
    let (mut scene, body) = holding();
    for look in [-X, v(0.01, -1.0, 0.0), Y, -Y, Z, -Z] {
        scene.hero.set_look(look).unwrap();
        for _ in 0..45 {
            scene.tick(go(STILL));
            let colliders = &scene.world.colliders;
            let held = &colliders[scene.world.bodies[body].colliders()[0]];
            let ends = scene.hero.capsule().ends;
            let axis = (0..=20).map(|i| ends[0].lerp(ends[1], i as f32 / 20.0));
            let gaps = axis.map(|at| held.shape().distance_to_point(held.position(), at, true));
            in_range(gaps.fold(f32::MAX, f32::min), RADIUS..);
        }
        assert_eq!(scene.hero.held(), Some(body), "looking along {look}");
    }
}

#[test]
fn a_held_body_is_ignored_by_its_holder_alone() {
    let (mut scene, body) = holding();
    let other = scene.other(v(1.5, SKIN, 2.0));
    let outcome = other.preview(&scene.world, Z * -2.0, DT).unwrap();
    assert!(outcome.contacts().any(|contact| contact.body == Some(body)));
    assert_eq!(scene.hero.look_ray(&scene.world, 9.0), Ok(None));
    assert!(!is_solid(&mut scene, body));
}

#[test]
fn a_held_body_stops_at_a_wall() {
    let (mut scene, body) = holding();
    scene.wall(2.0);
    (0..36).for_each(|_| _ = scene.glide(X));
    scene.wait(2.0);
    near(scene.position(body).x, 2.0 - HALF, 0.02);
    assert_eq!(scene.hero.held(), Some(body));
}

#[test]
fn a_body_that_is_stuck_for_half_a_second_is_let_go() {
    let (mut scene, body) = holding();
    scene.block(v(1.0, 0.0, 0.25), v(3.0, 4.0, 0.5));
    scene.glide(Z * 0.9 / DT);
    scene.wait(0.4);
    assert_eq!(scene.hero.held(), Some(body));
    scene.wait(0.25);
    assert_eq!(scene.hero.held(), None);
    assert!(scene.events.contains(&Event::LostGrip(body)));
    assert!(is_solid(&mut scene, body));
}

#[test]
fn a_body_that_is_far_but_closing_in_is_kept() {
    let mut scene = Scene::floor().with(|c| c.grab_reach(30.0));
    let body = scene.floating(v(25.0, EYE, 0.0), parcel());
    grab(&mut scene, X).unwrap();
    scene.wait(3.0);
    near(scene.position(body).x, 1.5, 0.01);
    assert_eq!(scene.hero.held(), Some(body));
}

#[test]
fn a_body_that_is_squeezed_into_its_holder_is_let_go() {
    let (mut scene, body) = holding();
    scene.wall(2.0);
    scene.until(go(X), |scene, _| scene.hero.held().is_none());
    assert!(scene.events.contains(&Event::LostGrip(body)));
    in_range(scene.feet().x, 1.2..);
    scene.wait(2.0);
    in_range(scene.position(body).x, ..2.0);
    in_range(scene.feet().x, 0.5..2.0 - RADIUS);
    assert!(scene.hero.is_grounded() && is_solid(&mut scene, body));
}

#[test]
fn a_dropped_body_falls() {
    let (mut scene, body) = holding();
    assert_eq!(scene.hero.drop_held(), Some(body));
    assert_eq!(scene.hero.drop_held(), None);
    scene.wait(2.0);
    near(scene.position(body), v(1.5, HALF, 0.0), 0.02);
}

#[test]
fn a_throw_goes_along_the_look_and_leaves_the_thrower_alone() {
    for steps_first in [false, true] {
        let (mut scene, body) = holding();
        if steps_first {
            scene.world.step();
        }
        scene.hero.set_look(v(4.0, 3.0, 0.0)).unwrap();
        assert_eq!(scene.hero.throw(&mut scene.world), Ok(Some(body)));
        assert_eq!(scene.hero.throw(&mut scene.world), Ok(None));
        scene.hero.drive(&mut scene.world, go(STILL), DT).unwrap();
        near(scene.velocity(body), v(9.6, 7.2, 0.0), 1e-3);
        scene.wait(1.0);
        near(scene.feet(), Y * SKIN, 1e-4);
    }
}

#[test]
fn every_way_of_letting_go_makes_it_solid_and_keeps_the_ignored_set() {
    let ways: [fn(&mut Scene); 4] = [
        |scene| _ = scene.hero.drop_held(),
        |scene| _ = scene.hero.throw(&mut scene.world),
        |scene| scene.teleport(v(9.0, SKIN, 9.0)),
        |scene| {
            let body = &mut scene.world.bodies[scene.hero.held().unwrap()];
            body.set_body_type(RigidBodyType::Fixed, true);
        },
    ];
    for (way, is_ignored) in ways.into_iter().flat_map(|way| [(way, false), (way, true)]) {
        let (mut scene, body) = holding();
        if is_ignored {
            scene.hero.ignore(&scene.world, body).unwrap();
        }
        way(&mut scene);
        scene.tick(go(STILL));
        assert_eq!(scene.hero.held(), None);
        assert!(scene.hero.ignored().eq(is_ignored.then_some(body)));
        assert_eq!(is_solid(&mut scene, body), !is_ignored);
    }
}

#[test]
fn removing_the_holder_lets_the_body_fall() {
    let (
        Scene {
            mut world, hero, ..
        },
        body,
    ) = holding();
    hero.remove(&mut world);
    (0..120).for_each(|_| world.step());
    near(world.bodies[body].translation(), v(1.5, HALF, 0.0), 0.02);
}

#[test]
fn an_aimed_body_points_along_the_look() {
    let (mut scene, body) = holding();
    assert!(matches!(
        scene.hero.aim_held(STILL),
        Err(Error::ZeroDirection { name: "axis", .. })
    ));
    scene.hero.aim_held(Y * 3.0).unwrap();
    let look = v(1.0, 0.5, 0.3).normalize();
    scene.hero.set_look(look).unwrap();
    scene.wait(0.5);
    near(*scene.world.bodies[body].rotation() * Y, look, 0.01);
}
