//! Swimming.

use super::yard::*;

const FLOATING: f32 = -0.75 * 1.8 - SKIN;

/// A bank that ends at X = 0, `bank` above the surface of a pool 6 m deep. The hero floats in it.
fn pool(yard: &mut Yard, bank: f32) {
    yard.block(v(-9.0, -7.0, -20.0), v(0.0, bank, 20.0));
    yard.block(v(0.0, -7.0, -20.0), v(30.0, -6.0, 20.0));
    let water = between(v(-1.0, -6.0, -20.0), v(30.0, 0.0, 20.0));
    yard.add(water.sensor(true).user_data(WATER));
    yard.start(v(-1.0, bank, 0.0));
    yard.until(Mode::Swimming, go(X));
    yard.hold(6.0, idle());
}

#[test]
fn it_floats_swims_dives_and_comes_up() {
    everywhere(
        |c| c,
        |yard| {
            pool(yard, 0.3);
            near(yard.feet().y, FLOATING, 0.01);
            near(yard.scene.hero.water_depth(), 1.35, 0.01);
            near(yard.hold(1.0, go(X + Y * 0.01)), FLOATING, 0.01);
            near(
                yard.tick(go(X)).relative_velocity,
                yard.along(X * 2.5),
                0.03,
            );
            near(yard.hold(1.0, go(Y)), FLOATING, 0.01);
            yard.hold(3.0, go(-Y));
            near(yard.feet().y, -6.0, 0.01);
            assert_eq!(yard.mode(), Mode::Swimming);
            in_range(yard.hold(8.0, idle()), ..FLOATING + 0.05);
            near(yard.feet().y, FLOATING, 0.01);
        },
    );
}

#[test]
fn it_mantles_onto_a_bank_only_with_the_option() {
    for (height, end) in [(0.5, 0.3), (0.0, FLOATING)] {
        everywhere(
            |c| c.mantle_height(height),
            |yard| {
                pool(yard, 0.3);
                yard.hold(2.5, go(-X));
                near(yard.feet().y, end, 0.01);
            },
        );
    }
}

#[test]
fn it_wades_out_by_steps_under_water() {
    everywhere(
        |c| c,
        |yard| {
            pool(yard, 0.0);
            for step in 1..=8 {
                let step = step as f32;
                yard.block(
                    v(0.0, -6.0, 3.0 + 0.35 * step),
                    v(30.0, 0.2 * step - 1.55, 20.0),
                );
            }
            yard.hold(4.0, go(Z));
            near(yard.feet().y, 0.05, 1e-3);
            assert_eq!(yard.mode(), Mode::Walking);
        },
    );
}

#[test]
fn it_jumps_from_the_surface_only_and_gets_its_air_jumps_back() {
    everywhere(
        |c| c.air_jumps(1),
        |yard| {
            pool(yard, 3.0);
            for _ in 0..2 {
                near(yard.hold(0.5, idle().jump(true)), FLOATING + JUMP, 0.03);
                yard.tick(idle());
                yard.hold(0.5, idle().jump(true));
                yard.hold(6.0, idle());
            }
            yard.hold(1.0, go(-Y));
            yard.hold(0.2, idle().jump(true));
            assert_eq!(yard.jumps(), [Jump::Water, Jump::Air].repeat(2));
        },
    );
}

#[test]
fn still_water_stops_one_who_jumps_in_from_a_ship() {
    let (mut scene, _) = Scene::platform(X * 8.0);
    scene.add(
        between(v(-99.0, -20.0, -99.0), v(99.0, -0.5, 99.0))
            .sensor(true)
            .user_data(WATER),
    );
    scene.hero.set_surfaces(surface_of);
    scene.until(go(Z), |_, outcome| outcome.mode == Mode::Swimming);
    near(scene.wait(5.0).velocity, STILL, 0.01);
}

#[test]
fn a_ladder_leads_out_of_the_water_and_back_into_it() {
    for (dive, down) in [(0.0, -Y), (1.0, -X)] {
        everywhere(
            |c| c,
            |yard| {
                pool(yard, 0.3);
                yard.add(between(v(5.0, -6.0, -9.0), v(9.0, 20.0, 9.0)).user_data(LADDER));
                yard.hold(2.5, go(X));
                yard.hold(dive * 4.0, go(X * 0.4 - Y * 0.9));
                yard.motor_events.clear();
                in_range(yard.hold(4.0, go(X)), 1.0..);
                assert_eq!(yard.mode(), Mode::Climbing);
                yard.until(Mode::Swimming, go(down));
                near(yard.feet().y, FLOATING, 0.1);
                in_range(yard.modes().len() as f32, ..=2.0);
                yard.hold(3.0, idle());
                near(yard.feet().y, FLOATING, 0.01);
            },
        );
    }
}

#[test]
fn a_forced_jump_rises_a_whole_jump_at_any_depth() {
    for dive in [0.0, 1.0] {
        everywhere(
            |c| c,
            |yard| {
                pool(yard, 3.0);
                yard.hold(dive, go(-Y));
                let from = yard.feet().y;
                yard.scene.hero.jump();
                near(yard.hold(0.5, idle()) - from, JUMP, 0.02);
                yard.hold(1.0, idle());
                assert_eq!(yard.mode(), Mode::Swimming);
            },
        );
    }
}
