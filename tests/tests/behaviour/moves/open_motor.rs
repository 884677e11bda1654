//! What a game can read from the motor, and do to it.

use super::yard::*;

#[test]
fn a_double_jump_from_a_set_velocity_rises_one_jump_and_keeps_its_pace() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            yard.hold(0.5, go(X));
            yard.hold(0.2, go(X).jump(true));
            let (from, up, hero) = (yard.feet().y, yard.along(Y), &mut yard.scene.hero);
            let level = hero.own_velocity().reject_from(up);
            hero.set_own_velocity(level + up * TAKE_OFF).unwrap();
            near(yard.hold(0.6, go(X)) - from, JUMP, 0.01);
            near(
                yard.tick(go(X)).relative_velocity.dot(yard.along(X)),
                4.0,
                0.02,
            );
        },
    );
}

#[test]
fn setting_the_velocity_that_was_read_changes_nothing() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            yard.hold(0.5, go(X));
            yard.tick(go(X).jump(true));
            let from = yard.feet().x;
            for _ in 0..yard.scene.ticks(0.4) {
                let hero = &mut yard.scene.hero;
                hero.set_velocity(hero.velocity()).unwrap();
                yard.tick(idle());
            }
            in_range(yard.feet().x - from, 0.45..0.55);
            in_range(yard.feet().y, ..0.4);
        },
    );
}

#[test]
fn input_does_not_brake_a_launch() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            let launch = yard.along(v(10.0, 5.0, 0.0));
            yard.scene.hero.set_own_velocity(launch).unwrap();
            yard.hold(0.9, idle());
            near(yard.feet().x, 9.0, 0.01);
        },
    );
}

#[test]
fn wind_moves_a_standing_character_and_can_be_walked_against() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            yard.hold(1.0, idle().acceleration(X * 3.0));
            near(yard.feet().x, 1.5, 0.06);
            yard.hold(1.0, go(-X).acceleration(X * 3.0));
            near(
                yard.tick(go(-X).acceleration(X * 3.0)).relative_velocity,
                yard.along(-X),
                0.02,
            );
            yard.hold(0.2, idle());
            assert_eq!(yard.mode(), Mode::Standing);
        },
    );
}

#[test]
fn an_updraught_lifts_it_once_it_is_stronger_than_gravity() {
    for (strength, height) in [(9.0, 0.0), (GRAVITY + 2.0, 1.0)] {
        everywhere(
            |c| c,
            |yard| {
                yard.floor();
                near(
                    yard.hold(1.0, idle().acceleration(Y * strength)),
                    height,
                    0.01,
                );
            },
        );
    }
}

#[test]
fn the_scales_change_one_tick_each() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            yard.hold(0.5, go(X).speed_scale(0.5));
            near(
                yard.tick(go(X).speed_scale(0.5)).relative_velocity.length(),
                2.0,
                0.02,
            );
            near(
                yard.hold(2.5, idle().jump(true).gravity_scale(0.5)),
                2.0 * JUMP,
                0.01,
            );
            yard.tick(idle());
            near(yard.hold(1.0, idle().jump(true)), JUMP, 0.01);
        },
    );
}

#[test]
fn root_motion_takes_the_place_of_steering_and_still_collides() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            yard.block(v(9.0, 0.0, -9.0), v(10.0, 3.0, 9.0));
            let stride = go(Z).root_motion(X * (7.0 * yard.scene.dt()));
            yard.hold(1.0, stride);
            near(yard.feet(), X * 7.0, 0.01);
            yard.hold(1.0, stride);
            near(yard.feet(), X * (9.0 - REACH), 0.01);
        },
    );
}

#[test]
fn a_jump_on_demand_is_whole_with_no_button_and_uses_up_a_press() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            yard.scene.hero.jump();
            near(yard.hold(0.5, idle()), JUMP, 0.01);
            let from = yard.feet().y;
            yard.scene.hero.jump();
            yard.tick(idle().jump(true));
            in_range(yard.hold(2.0, idle()) - from, 0.3..0.5);
            assert_eq!(yard.jumps(), [Jump::Forced; 2]);
        },
    );
}

#[test]
fn coyote_time_can_be_read_and_spent() {
    everywhere(
        |c| c,
        |yard| {
            yard.block(v(-9.0, -1.0, -9.0), v(0.5, 0.0, 9.0));
            yard.start(STILL);
            assert_eq!(yard.scene.hero.coyote_time_left(), Some(0.1));
            yard.until(Mode::Falling, go(X));
            yard.tick(go(X));
            in_range(yard.scene.hero.coyote_time_left().unwrap(), 0.05..0.1);
            assert!(yard.scene.hero.spend_coyote_time());
            assert!(!yard.scene.hero.spend_coyote_time());
            yard.tick(go(X).jump(true));
            assert_eq!(yard.jumps(), []);
        },
    );
}

#[test]
fn the_real_velocity_and_the_mode_follow_what_happened() {
    let (mut scene, _) = Scene::platform(Z * 6.0);
    scene.block(v(2.0, 0.0, -50.0), v(3.0, 5.0, 50.0));
    let walking = scene.walk(0.3, X);
    near(walking.velocity, v(4.0, 0.0, 6.0), 0.01);
    near(walking.relative_velocity, X * 4.0, 0.01);
    assert_eq!(walking.mode, Mode::Walking);
    let blocked = scene.walk(1.0, X);
    near(blocked.relative_velocity, STILL, 0.01);
    assert_eq!(blocked.mode, Mode::Standing);
    assert_eq!(scene.hero.motor_events().count(), 0);

    scene.tick(go(X).jump(true));
    let events: Vec<_> = scene.hero.motor_events().collect();
    assert!(matches!(
        events[..],
        [
            MotorEvent::Jumped(Jump::Ground),
            MotorEvent::ModeChanged {
                from: Mode::Standing,
                to: Mode::Falling,
                ..
            }
        ]
    ));
    assert_eq!(scene.tick(go(Y).free(true)).mode, Mode::Flying);
}

#[test]
fn an_anchor_carries_it_until_it_is_let_go() {
    for is_after_a_step in [false, true] {
        let (mut scene, _) = Scene::platform(X * 5.0);
        let crane = scene.kinematic(Y * 9.0, Vector::ONE, X * 5.0);
        scene.hold(0.5, idle().jump(true));
        let offset = scene.feet() - scene.position(crane);
        let hang = idle().gravity_scale(0.0);
        if is_after_a_step {
            scene.world.step();
        }
        scene
            .hero
            .set_anchor(&mut scene.world, Some(crane))
            .unwrap();
        scene.hero.set_own_velocity(STILL).unwrap();
        scene.hero.drive(&mut scene.world, hang, DT).unwrap();
        scene.launch(crane, v(0.0, 2.0, 3.0));
        scene.hold(1.0, hang);
        near(scene.feet() - scene.position(crane), offset, 1e-3);
        scene.hero.set_anchor(&mut scene.world, None).unwrap();
        scene.launch(crane, STILL);
        near(scene.tick(hang).velocity, v(0.0, 2.0, 3.0), 0.01);
    }
}

#[test]
fn bad_numbers_are_refused_by_name_and_change_nothing() {
    let mut scene = Scene::floor();
    let (before, bad) = (scene.bytes(), Vector::NAN);
    let Scene { world, hero, .. } = &mut scene;
    for (name, result) in [
        (
            "acceleration",
            hero.drive(world, idle().acceleration(bad), DT).map(drop),
        ),
        (
            "root_motion",
            hero.drive(world, idle().root_motion(bad), DT).map(drop),
        ),
        (
            "speed_scale",
            hero.drive(world, idle().speed_scale(-1.0), DT).map(drop),
        ),
        (
            "gravity_scale",
            hero.drive(world, idle().gravity_scale(f32::NAN), DT)
                .map(drop),
        ),
        ("velocity", hero.set_velocity(bad)),
        ("velocity", hero.set_own_velocity(X * 1e9)),
        ("facing", hero.set_facing(world, Y)),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
    assert!(scene.bytes() == before);
}
