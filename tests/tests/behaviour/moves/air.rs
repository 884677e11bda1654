//! Air jumps and dashes.

use super::yard::*;

#[test]
fn each_air_jump_rises_a_whole_jump_until_the_ground_refills_them() {
    everywhere(
        |c| c.air_jumps(2),
        |yard| {
            yard.floor();
            for _ in 0..2 {
                let mut peaks = vec![0.0];
                for _ in 0..4 {
                    let from = yard.feet().y;
                    peaks.push(yard.hold(0.5, idle().jump(true)) - from);
                    yard.tick(idle());
                }
                peaks[1..4].iter().for_each(|&rise| near(rise, JUMP, 0.02));
                in_range(peaks[4], ..0.0);
                yard.until(Mode::Standing, idle());
            }
            assert_eq!(yard.jumps(), [Jump::Ground, Jump::Air, Jump::Air].repeat(2));
        },
    );
}

#[test]
fn an_air_jump_can_be_cut() {
    everywhere(
        |c| c.air_jumps(1),
        |yard| {
            yard.floor();
            yard.hold(0.5, idle().jump(true));
            yard.tick(idle());
            yard.tick(idle().jump(true));
            in_range(yard.hold(0.5, idle()) - JUMP, 0.2..0.5);
        },
    );
}

#[test]
fn a_dash_covers_the_same_way_on_the_ground_and_in_the_air() {
    everywhere(
        |c| {
            c.dash_speed(15.0)
                .dash_time(0.21)
                .braking(1e4)
                .air_control(1.0)
        },
        |yard| {
            yard.floor();
            assert_eq!(yard.tick(go(X).dash(true)).mode, Mode::Dashing);
            yard.hold(1.0, idle());
            near(yard.feet(), X * 3.15, 0.01);

            yard.hold(0.3, idle().jump(true));
            let from = yard.feet();
            yard.tick(go(Z).dash(true));
            yard.hold(0.17, idle());
            near(yard.feet().y, from.y, 1e-3);
            yard.hold(1.0, idle());
            near(yard.feet(), v(3.15, 0.0, 3.15), 0.01);
        },
    );
}

#[test]
fn a_dash_with_no_input_follows_the_facing_and_waits_for_its_cooldown() {
    everywhere(
        |c| c.dash_speed(10.0),
        |yard| {
            yard.floor();
            let (facing, Scene { world, hero, .. }) = (yard.along(-X), &mut yard.scene);
            hero.set_facing(world, facing).unwrap();
            for (wait, way) in [(0.6, 2.0), (0.2, 2.0), (0.5, 4.0)] {
                yard.tick(idle().dash(true));
                yard.hold(wait, idle());
                near(yard.feet(), X * -way, 0.01);
            }
        },
    );
}

#[test]
fn a_dash_ends_at_the_pace_that_is_asked_for() {
    everywhere(
        |c| c.dash_speed(20.0),
        |yard| {
            yard.floor();
            yard.tick(go(X).dash(true));
            yard.until(Mode::Walking, go(X));
            near(
                yard.tick(go(X)).relative_velocity,
                yard.along(X * 4.0),
                0.02,
            );
        },
    );
}

#[test]
fn the_buttons_do_nothing_until_the_options_are_set() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            yard.block(v(REACH, 0.0, -5.0), v(5.0, 1.9, 5.0));
            yard.hold(0.3, go(X).jump(true));
            yard.tick(go(X));
            near(yard.hold(2.0, go(X).jump(true).dash(true)), 1.07, 0.15);
            near(yard.feet(), STILL, 1e-3);
            assert_eq!(yard.jumps(), [Jump::Ground]);
        },
    );
}

#[test]
fn a_dash_that_is_cut_short_keeps_no_more_than_the_pace() {
    type Cut = fn(&mut Yard);
    let cuts: [(Cut, Input, f32); 4] = [
        (|yard| yard.scene.hero.jump(), go(X), 4.0),
        (|yard| yard.scene.hero.jump(), idle(), 0.0),
        (|_| {}, go(X).free(true), 4.0),
        (
            |yard| {
                let knock = yard.along(v(-3.0, 2.0, 0.0));
                yard.scene.hero.knock_back(knock).unwrap();
            },
            idle(),
            -3.0,
        ),
    ];
    for (cut, input, speed) in cuts {
        everywhere(
            |c| c.dash_speed(15.0),
            |yard| {
                yard.floor();
                yard.hold(0.05, go(X).dash(true));
                cut(yard);
                let velocity = yard.tick(input).relative_velocity;
                near(velocity.dot(yard.along(X)), speed, 0.02);
            },
        );
    }
}

#[test]
fn a_jump_that_is_pressed_in_a_dash_is_made_at_its_end() {
    // On the ground, off the end of it, and in the air.
    for (floor, rise, jumps) in [
        (9.0, 0.0, &[Jump::Ground][..]),
        (1.0, 0.0, &[Jump::Ground]),
        (9.0, 0.4, &[Jump::Ground, Jump::Air]),
    ] {
        everywhere(
            |c| c.dash_speed(15.0).air_jumps(1),
            |yard| {
                yard.block(v(-9.0, -1.0, -9.0), v(floor, 0.0, 9.0));
                yard.start(STILL);
                yard.hold(rise, idle().jump(rise > 0.0));
                yard.tick(go(X).dash(true));
                yard.hold(0.1, idle().jump(true));
                yard.hold(0.1, idle().jump(true));
                let from = yard.feet().y;
                near(yard.hold(0.6, idle().jump(true)) - from, JUMP, 0.2);
                near(yard.feet().x, 3.0, 0.02);
                assert_eq!(yard.jumps(), jumps);
            },
        );
    }
}
