//! What a character reports as it happens, and being crushed.

use crate::fixture::*;

#[test]
fn walking_over_seams_is_no_event() {
    let mut scene = Scene::void();
    scene.add(grid(40.0, 80));
    scene.settle();
    scene.walk(2.0, X + Z * 0.3);
    assert_eq!(scene.events, []);
}

#[test]
fn a_contact_begins_and_ends_once() {
    let mut scene = Scene::floor();
    let wall = scene.wall(1.0);
    scene.walk(1.0, X + Z);
    scene.wait(0.5);
    assert_eq!(scene.events, [Event::ContactBegan(wall)]);
    scene.walk(0.5, -X);
    assert_eq!(scene.events[1..], [Event::ContactEnded(wall)]);
}

#[test]
fn a_body_that_bounces_off_is_a_contact() {
    let mut scene = Scene::floor();
    let ball = scene.floating(
        v(2.0, 1.0, 0.0),
        ColliderBuilder::ball(0.1).restitution(1.0),
    );
    scene.launch(ball, X * -30.0);
    scene.wait(0.5);
    let ball = scene.world.bodies[ball].colliders()[0];
    assert_eq!(
        scene.events,
        [Event::ContactBegan(ball), Event::ContactEnded(ball)]
    );
}

#[test]
fn a_jump_leaves_the_ground_and_lands_with_its_speed() {
    let mut scene = Scene::floor();
    scene.hold(2.0, go(STILL).jump(true));
    assert_eq!(
        scene
            .events
            .iter()
            .filter(|&&e| e == Event::LeftGround)
            .count(),
        1
    );
    let speeds = scene.landing_speeds();
    assert_eq!(speeds.len(), 1);
    near(speeds[0], (2.0 * GRAVITY * 1.2).sqrt(), GRAVITY * DT);
}

#[test]
fn the_landing_speed_is_relative_to_the_ground() {
    let (mut scene, _) = Scene::platform(Y * 2.0);
    scene.teleport(Y * 3.0);
    (0..60).for_each(|_| _ = scene.glide(Y * -3.0));
    near(scene.landing_speeds()[0], 5.0, 1e-3);
}

#[test]
fn the_landing_speed_after_a_slide_is_how_fast_it_really_sank() {
    let mut scene = Scene::floor();
    scene.ramp(1.0, 50.0);
    scene.teleport(v(6.0, 6.2, 0.0));
    let mut fastest = 0.0_f32;
    while !scene.hero.is_grounded() {
        fastest = fastest.max(-scene.tick(go(STILL)).translation.y / DT);
    }
    near(scene.landing_speeds()[0], fastest, 0.3);
}

#[test]
fn stairs_are_walked_without_leaving_the_ground() {
    let mut scene = Scene::floor();
    for step in 1..6 {
        scene.block(
            v(step as f32 * 0.4, 0.0, -2.0),
            v(9.0, step as f32 * 0.25, 2.0),
        );
    }
    scene.walk(1.0, X);
    scene.walk(1.5, -X);
    assert!(!scene.events.contains(&Event::LeftGround));
}

#[test]
fn a_sensor_on_any_kind_of_body_is_entered_and_left() {
    for kind in [
        RigidBodyType::Fixed,
        RigidBodyType::KinematicPositionBased,
        RigidBodyType::Dynamic,
    ] {
        let mut scene = Scene::floor();
        let body = RigidBodyBuilder::new(kind)
            .translation(v(3.0, 1.0, 0.0))
            .gravity_scale(0.0);
        let (_, gate) = scene
            .world
            .insert(body, ColliderBuilder::ball(0.5).sensor(true));
        scene.until(go(X), |scene, _| !scene.events.is_empty());
        near(scene.feet().x, 2.5 - RADIUS, 4.0 * DT);
        scene.walk(1.0, X);
        assert_eq!(
            scene.events,
            [Event::SensorEntered(gate), Event::SensorLeft(gate)]
        );
    }
}

#[test]
fn a_sensor_that_is_crossed_in_one_move_is_entered_and_left() {
    let mut scene = Scene::floor();
    let gate = scene.add(between(v(5.0, 0.0, -1.0), v(5.01, 2.0, 1.0)).sensor(true));
    scene.glide(X * 10.0 / DT);
    assert_eq!(
        scene.events,
        [Event::SensorEntered(gate), Event::SensorLeft(gate)]
    );
}

#[test]
fn a_sensor_that_appears_and_is_removed_is_entered_and_left() {
    let mut scene = Scene::floor();
    let gas = scene.add(ColliderBuilder::ball(9.0).sensor(true));
    scene.wait(0.2);
    scene.world.remove_collider(gas);
    scene.wait(0.2);
    assert_eq!(
        scene.events,
        [Event::SensorEntered(gas), Event::SensorLeft(gas)]
    );
}

#[test]
fn a_piston_crushes_it_against_a_thin_wall_and_never_through() {
    for speed in [0.5, 5.0, 40.0] {
        let mut scene = Scene::floor();
        let upright = Rotation::from_rotation_z(90_f32.to_radians());
        scene.add(grid(20.0, 4).position(Pose::from_parts(X, upright)));
        let piston = scene.kinematic(v(-6.0, 0.0, 0.0), v(5.0, 9.0, 9.0), X * speed);
        while scene.position(piston).x < -3.0 {
            scene.tick(go(STILL));
            in_range(scene.feet().x, ..=1.0 - RADIUS);
            in_range(scene.feet().y, 0.0..);
        }
        assert_eq!(
            scene
                .events
                .iter()
                .filter(|&&e| e == Event::Crushed)
                .count(),
            1
        );
    }
}

#[test]
fn a_press_never_puts_it_through_a_thin_floor_and_frees_it_after() {
    let mut scene = Scene::void();
    scene.add(grid(20.0, 4));
    let press = scene.kinematic(Y * 3.0, v(9.0, 1.0, 9.0), -Y);
    for tick in 0..200 {
        scene.launch(press, Y * if tick < 90 { -1.0 } else { 1.0 });
        let outcome = scene.tick(go(STILL));
        in_range(scene.feet().y, 0.0..);
        assert!(
            outcome.crushed || !(20..160).contains(&tick),
            "at tick {tick}"
        );
    }
    assert!(!scene.tick(go(STILL)).crushed);
    near(scene.feet(), Y * SKIN, 0.01);
}

#[test]
fn a_lift_never_puts_it_through_a_thin_ceiling() {
    let (mut scene, _) = Scene::platform(Y * 2.0);
    scene.add(grid(20.0, 4).translation(Y * 3.0));
    for _ in 0..180 {
        scene.tick(go(STILL));
        in_range(scene.feet().y + 1.8, ..=3.0);
    }
    assert!(scene.events.contains(&Event::Crushed));
}

#[test]
fn a_truck_never_puts_it_through_a_wall() {
    let mut scene = Scene::floor();
    scene.wall(1.0);
    let truck = scene.floating(v(-3.0, 1.1, 0.0), cuboid(v(1.0, 1.0, 3.0)).mass(5000.0));
    scene.launch(truck, X * 15.0);
    for _ in 0..120 {
        scene.tick(go(STILL));
        in_range(scene.feet().x, ..=1.0 - RADIUS);
        in_range(scene.feet().y, 0.0..);
    }
    assert!(scene.events.contains(&Event::Crushed));
}
