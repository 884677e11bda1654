//! Wall slides, wall jumps, mantles and ladders.

use super::yard::*;

fn wall(yard: &mut Yard, height: f32, kind: u128) -> RigidBodyHandle {
    yard.add(between(v(REACH, 0.0, -5.0), v(9.0, height, 5.0)).user_data(kind))
}

#[test]
fn pressing_into_a_wall_caps_the_fall_and_letting_go_does_not() {
    everywhere(
        |c| c.wall_slide_speed(Some(1.5)).jump_height(6.0),
        |yard| {
            yard.floor();
            wall(yard, 20.0, 0);
            yard.until(Mode::WallSliding, go(X).jump(true));
            near(yard.feet().y, 6.0, 0.05);
            yard.hold(0.5, go(X));
            near(
                yard.tick(go(X)).relative_velocity,
                yard.along(Y * -1.5),
                0.02,
            );
            yard.hold(0.3, idle());
            assert_eq!(yard.mode(), Mode::Falling);
            in_range(yard.tick(idle()).relative_velocity.length(), 4.0..);
        },
    );
}

#[test]
fn a_wall_that_rises_takes_a_clinging_character_along() {
    let mut scene = Scene::floor().with(|c| c.wall_slide_speed(Some(0.0)));
    scene.kinematic(X * (REACH + 0.5), v(0.5, 30.0, 5.0), Y * 2.0);
    scene.hold(1.0, go(X).jump(true));
    near(scene.tick(go(X)).velocity, Y * 2.0, 0.01);
}

#[test]
fn wall_jumps_climb_a_shaft_and_refill_the_air_jump() {
    everywhere(
        |c| c.wall_jump_speed(5.0).air_jumps(1),
        |yard| {
            yard.floor();
            wall(yard, 30.0, 0);
            yard.block(v(-9.0, 0.0, -5.0), v(-1.5, 30.0, 5.0));
            yard.hold(0.5, go(X).jump(true));
            for way in [-X, X, -X] {
                yard.tick(go(-way));
                let from = yard.feet().y;
                near(yard.hold(0.5, go(way).jump(true)) - from, JUMP, 0.02);
            }
            near(yard.feet().x, REACH - 1.5, 0.01);
            assert_eq!(
                yard.jumps(),
                [Jump::Ground, Jump::Wall, Jump::Wall, Jump::Wall]
            );
            yard.hold(0.2, go(X));
            yard.tick(go(X).jump(true));
            assert_eq!(yard.jumps().last(), Some(&Jump::Air));
        },
    );
}

#[test]
fn a_ledge_within_reach_is_mantled_in_its_time_and_landed_on_with_no_speed() {
    everywhere(
        |c| c.mantle_height(1.0),
        |yard| {
            yard.floor();
            wall(yard, 2.1, 0);
            yard.until(Mode::Mantling, go(X).jump(true));
            yard.scene.events.clear();
            yard.hold(0.36, idle());
            assert_eq!(yard.mode(), Mode::Mantling);
            yard.hold(0.08, idle());
            assert!(yard.scene.hero.is_grounded());
            yard.hold(0.5, idle());
            near(yard.feet(), v(REACH + 0.1, 2.1, 0.0), 0.01);
            let speeds = yard.scene.landing_speeds().into_iter();
            near(speeds.reduce(f32::max).unwrap(), 0.0, 1e-3);
        },
    );
}

#[test]
fn thin_slabs_and_windows_are_mantled() {
    for (low, lintel) in [(1.97, 9.0), (0.0, 3.9)] {
        everywhere(
            |c| c.mantle_height(1.0),
            |yard| {
                yard.floor();
                yard.block(v(0.5, low, -5.0), v(9.0, 2.0, 5.0));
                yard.block(v(0.5, lintel, -5.0), v(9.0, 10.0, 5.0));
                yard.hold(1.5, go(X).jump(true));
                near(yard.feet().y, 2.0, 1e-3);
            },
        );
    }
}

#[test]
fn a_ledge_that_is_high_roofed_or_marked_is_not() {
    for (height, roof, kind) in [(2.3, 9.0, 0), (2.0, 3.7, 0), (2.0, 9.0, SMOOTH)] {
        everywhere(
            |c| c.mantle_height(1.0),
            |yard| {
                yard.floor();
                wall(yard, height, kind);
                yard.block(v(REACH, roof, -5.0), v(9.0, 10.0, 5.0));
                near(yard.hold(1.5, go(X).jump(true)), JUMP, 0.02);
            },
        );
    }
}

#[test]
fn a_mantle_ends_at_what_comes_in_its_way() {
    everywhere(
        |c| c.mantle_height(1.0),
        |yard| {
            yard.floor();
            wall(yard, 2.1, 0);
            yard.until(Mode::Mantling, go(X).jump(true));
            yard.block(v(-5.0, 3.4, -5.0), v(5.0, 4.0, 5.0));
            in_range(yard.hold(1.5, idle()), ..3.4 - 1.8);
            near(yard.feet(), STILL, 0.01);
        },
    );
}

#[test]
fn a_mantle_follows_a_ledge_that_starts_to_move_and_turn() {
    let mut scene = Scene::floor().with(|c| c.mantle_height(1.0));
    let tower = scene.kinematic(v(REACH + 1.0, 1.0, 0.0), v(1.0, 1.0, 1.0), STILL);
    scene.until(go(X).jump(true), |_, outcome| {
        outcome.mode == Mode::Mantling
    });
    scene.launch(tower, v(3.0, 1.0, -4.0));
    scene.world.bodies[tower].set_angvel(Y * 2.0, true);
    scene.wait(1.0);
    let on_tower = scene.world.bodies[tower].position().inverse() * scene.feet();
    near(on_tower, v(-0.9, 1.0 + SKIN, 0.0), 0.02);
}

#[test]
fn a_ladder_is_climbed_hung_from_gone_down_and_topped_out() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            wall(yard, 4.0, LADDER);
            yard.until(Mode::Climbing, go(X));
            near(yard.hold(1.0, go(X)), 2.0, 0.01);
            yard.hold(1.0, idle());
            near(yard.feet(), Y * 2.0, 0.01);
            near(yard.until(Mode::Standing, go(-Y)), 1.0, 0.05);
            yard.until(Mode::Mantling, go(X));
            yard.hold(1.0, idle());
            near(yard.feet(), v(REACH + 0.1, 4.0, 0.0), 0.01);
        },
    );
}

#[test]
fn a_jump_lets_go_of_a_ladder_even_while_it_is_pressed_into() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            wall(yard, 9.0, LADDER);
            yard.hold(1.5, go(X));
            let from = yard.feet().y;
            in_range(yard.hold(0.7, go(X).jump(true)), ..from);
            assert_eq!(yard.mode(), Mode::Falling);
            yard.until(Mode::Climbing, go(X));
        },
    );
}

#[test]
fn a_leaning_ladder_is_climbed_along_its_length() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            let lean = Rotation::from_rotation_z(-0.3);
            let pose = Pose::from_parts(X + lean * Y * 5.0, lean);
            yard.add(cuboid(v(0.05, 5.0, 0.3)).position(pose).user_data(LADDER));
            yard.until(Mode::Climbing, go(X));
            yard.hold(1.0, go(X));
            near(
                yard.tick(go(X)).relative_velocity,
                yard.along(lean * Y * 2.0),
                0.05,
            );
            let place = yard.feet();
            yard.hold(1.0, idle());
            near(yard.feet(), place, 0.005);
        },
    );
}

#[test]
fn a_ladder_that_is_removed_drops_the_climber() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            let ladder = wall(yard, 9.0, LADDER);
            yard.hold(1.0, go(X));
            yard.scene.world.remove_body(ladder);
            yard.hold(1.0, idle());
            near(yard.feet(), STILL, 0.05);
            assert_eq!(yard.scene.hero.anchor(), None);
        },
    );
}

#[test]
fn a_ladder_with_no_way_off_its_top_is_hung_from_there() {
    for lintel in [4.0, 5.3] {
        everywhere(
            |c| c,
            |yard| {
                yard.floor();
                wall(yard, 4.0, LADDER);
                yard.block(v(REACH, lintel, -5.0), v(9.0, 9.0, 5.0));
                let top = yard.hold(4.0, go(X));
                in_range(top, 3.4..4.0);
                for input in [idle(), go(X), go(Y)].repeat(20) {
                    yard.tick(input);
                }
                near(yard.feet().y, top, 1e-3);
                assert_eq!(yard.modes(), [Mode::Climbing]);
                near(yard.hold(0.5, go(-Y)) - yard.feet().y, 1.0, 0.1);
                // A crouch fits under the higher lintel.
                yard.hold(1.0, go(X));
                yard.hold(1.5, go(X).crouch(true));
                assert_eq!(yard.scene.hero.is_grounded(), lintel > 5.0);
            },
        );
    }
}

#[test]
fn a_ladder_that_bends_away_is_climbed_to_its_top() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            let outline = [(0.5, 0.0), (0.5, 2.0), (1.5, 4.0), (20.0, 4.0), (20.0, 0.0)];
            let corners = outline.map(|(x, y)| [v(x, y, -5.0), v(x, y, 5.0)]);
            let rock = ColliderBuilder::convex_hull(corners.as_flattened()).unwrap();
            yard.add(rock.user_data(LADDER));
            yard.hold(4.0, go(X));
            near(yard.feet().y, 4.0, 0.01);
        },
    );
}

#[test]
fn a_slide_is_steady_on_a_wall_that_leans() {
    for degrees in [-15.0_f32, 8.0, 15.0, 19.0] {
        for cap in [0.0, 1.0, 3.0] {
            everywhere(
                |c| c.wall_slide_speed(Some(cap)),
                |yard| {
                    println!("{degrees} degrees, capped at {cap}");
                    yard.block(v(-0.5, -0.1, -0.5), v(0.0, 0.0, 0.5));
                    let lean = Rotation::from_rotation_z(-degrees.to_radians());
                    let pose = Pose::from_parts(X * 2.0, lean);
                    yard.add(cuboid(v(0.3, 50.0, 9.0)).position(pose));
                    yard.start(X * -0.1);
                    yard.until(Mode::WallSliding, go(X));
                    yard.hold(0.5, go(X));
                    let from = yard.feet().y;
                    yard.hold(2.0, go(X));
                    // A wall that leans away turns the fall along itself.
                    let share = degrees.max(0.0).to_radians().cos().powi(2);
                    near(from - yard.feet().y, 2.0 * cap * share, 0.02);
                    let slides = yard.modes().into_iter().filter(|&m| m == Mode::WallSliding);
                    assert_eq!((slides.count(), yard.mode()), (1, Mode::WallSliding));
                },
            );
        }
    }
}

#[test]
fn a_cling_rides_a_wall_that_rolls_turns_or_speeds_up() {
    let motions: [fn(f32) -> (Vector, Vector); 3] = [
        |time| (STILL, v(time.cos(), 0.0, (1.3 * time).cos()) * 0.02),
        |_| (STILL, Y * 0.5),
        |time| (Z * 3.0 * time, STILL),
    ];
    for motion in motions {
        let mut scene = Scene::floor().with(|c| c.wall_slide_speed(Some(0.0)));
        let wall = scene.kinematic(X * (REACH + 1.0), v(1.0, 9.0, 3.0), STILL);
        scene.hold(1.0, go(X).jump(true));
        let on_wall = |scene: &Scene| scene.world.bodies[wall].position().inverse() * scene.feet();
        let from = on_wall(&scene);
        for tick in 0..400 {
            let (velocity, spin) = motion(tick as f32 * DT);
            scene.launch(wall, velocity);
            scene.world.bodies[wall].set_angvel(spin, true);
            let turn = Rotation::from_rotation_y(spin.y * DT * (tick + 1) as f32);
            assert_eq!(scene.tick(go(turn * X)).mode, Mode::WallSliding);
        }
        near(on_wall(&scene), from, 0.1);
        scene.wait(0.1);
        assert_eq!(scene.hero.anchor(), None);
    }
}

#[test]
fn a_mantle_with_forward_held_ends_in_a_walk() {
    everywhere(
        |c| c.mantle_height(1.0),
        |yard| {
            yard.floor();
            wall(yard, 2.0, 0);
            yard.hold(1.5, go(X).jump(true));
            assert_eq!(yard.modes(), [Mode::Falling, Mode::Mantling, Mode::Walking]);
        },
    );
}

#[test]
fn a_mantle_into_a_low_tunnel_stays_crouched() {
    everywhere(
        |c| c.mantle_height(1.0),
        |yard| {
            yard.floor();
            wall(yard, 2.0, 0);
            yard.block(v(REACH, 3.3, -5.0), v(9.0, 5.0, 5.0));
            yard.until(Mode::Mantling, go(X).jump(true).crouch(true));
            yard.hold(1.0, go(X));
            near(yard.feet().y, 2.0, 1e-3);
        },
    );
}

#[test]
fn rungs_that_end_below_the_top_are_topped_out_of() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            yard.block(v(1.0, 0.0, -5.0), v(30.0, 4.0, 5.0));
            for height in (1..14).map(|rung| 0.3 * rung as f32) {
                let rung = between(v(0.85, height, -0.3), v(0.89, height + 0.04, 0.3));
                yard.add(rung.user_data(LADDER));
            }
            yard.hold(4.0, go(X));
            near(yard.feet().y, 4.0, 1e-3);
        },
    );
}

#[test]
fn it_hangs_on_at_the_top_of_a_ladder_whose_wall_leans_over_it() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            let lean = Rotation::from_rotation_z(0.06);
            for (height, kind) in [(2.0, LADDER), (6.0, 0)] {
                let pose = Pose::from_parts(X + lean * Y * height, lean);
                yard.add(cuboid(v(0.5, 2.0, 5.0)).position(pose).user_data(kind));
            }
            yard.until(Mode::Climbing, go(X));
            yard.motor_events.clear();
            yard.hold(4.0, go(X));
            in_range(yard.feet().y, 3.4..4.0);
            assert_eq!(yard.modes(), []);
        },
    );
}

#[test]
fn a_knock_throws_it_off_a_ladder_that_it_presses_into() {
    everywhere(
        |c| c,
        |yard| {
            yard.floor();
            wall(yard, 9.0, LADDER);
            yard.hold(1.5, go(X));
            let knock = yard.along(X * -6.0);
            yard.scene.hero.knock_back(knock).unwrap();
            yard.hold(0.2, go(X));
            assert_eq!(yard.mode(), Mode::Falling);
            in_range(yard.feet().x, ..-0.5);
        },
    );
}
