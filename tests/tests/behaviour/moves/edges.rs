//! The ledge guard and the perch.

use charctl_cli::random::Random;

use super::yard::*;

fn cliff(yard: &mut Yard, drop: f32) {
    yard.block(v(-9.0, -9.0, -30.0), v(1.0, 0.0, 30.0));
    yard.block(v(1.0, -9.0, -30.0), v(30.0, -drop, 30.0));
    yard.start(STILL);
}

#[test]
fn it_slides_along_a_greater_drop_and_goes_down_a_lesser() {
    for (drop, end) in [(0.53, 0.0), (0.47, -0.47)] {
        everywhere(
            |c| c.max_drop(Some(0.5)),
            |yard| {
                cliff(yard, drop);
                yard.hold(2.0, go(X + Z).run(true));
                let outcome = yard.tick(go(X + Z).run(true));
                near(yard.feet().y, end, 0.01);
                assert_eq!(outcome.at_edge, end == 0.0);
                near(outcome.relative_velocity.dot(yard.along(Z)), 5.09, 0.02);
            },
        );
    }
}

#[test]
fn a_jump_passes_the_guard() {
    everywhere(
        |c| c.max_drop(Some(0.5)),
        |yard| {
            cliff(yard, 2.0);
            yard.hold(1.0, go(X));
            yard.hold(2.0, go(X).jump(true));
            near(yard.feet().y, -2.0, 1e-3);
        },
    );
}

#[test]
fn the_guard_crosses_cracks_and_walks_down_slopes() {
    everywhere(
        |c| c.max_drop(Some(0.0)),
        |yard| {
            yard.block(v(-9.0, -9.0, -9.0), v(1.0, 0.0, 9.0));
            yard.block(v(1.3, -9.0, -9.0), v(3.0, 0.0, 9.0));
            let tilt = Rotation::from_rotation_z(-0.6);
            let centre = X * 3.0 + tilt * v(10.0, -0.5, 0.0);
            yard.add(cuboid(v(10.0, 0.5, 9.0)).position(Pose::from_parts(centre, tilt)));
            yard.start(STILL);
            yard.hold(2.0, go(X));
            in_range(yard.feet().x, 7.5..);
        },
    );
}

#[test]
fn no_walk_among_terraces_and_walls_falls_farther_than_max_drop() {
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let mut number = |low, high| random.range(low, high) as f32;
        let max_drop = number(0.1, 0.8);
        let mut scene = Scene::void().with(|c| c.max_drop(Some(max_drop)));
        scene.block(v(-0.5, -9.0, -0.5), v(0.5, 0.0, 0.5));
        for _ in 0..12 {
            let half = v(number(0.05, 1.2), 5.0, number(0.4, 1.2));
            let centre = v(number(-3.0, 3.0), number(-7.0, -4.0), number(-3.0, 3.0));
            if centre.with_y(0.0).length() > 1.5 {
                scene.add(
                    cuboid(half)
                        .translation(centre)
                        .rotation(Y * number(0.0, 3.0)),
                );
            }
        }
        scene.settle();
        let mut stood_at = 0.0;
        for _ in 0..20 {
            let velocity = Rotation::from_rotation_y(number(0.0, 6.3)) * X * number(1.0, 12.0);
            for _ in 0..20 {
                let ground = scene.glide(velocity - Y * 4.0).ground;
                in_range(stood_at - scene.feet().y, ..max_drop + REACH);
                stood_at = ground.map_or(stood_at, |ground| ground.point.y);
            }
        }
    }
}

#[test]
fn it_perches_within_the_distance_and_slides_off_beyond() {
    for (overhang, end) in [(0.08, 0.0), (0.12, -3.0)] {
        everywhere(
            |c| c.perch_distance(Some(0.1)),
            |yard| {
                cliff(yard, 3.0);
                yard.start(X * (1.0 + overhang));
                yard.hold(2.0, idle());
                near(yard.feet().y, end, 0.02);
            },
        );
    }
}

#[test]
fn with_a_perch_a_jump_mounts_only_what_it_clears() {
    for (perch, height, end) in [
        (None, 1.4, 1.4),
        (Some(0.1), 1.4, 0.0),
        (Some(0.1), 1.15, 1.15),
    ] {
        everywhere(
            |c| c.perch_distance(perch),
            |yard| {
                yard.floor();
                yard.block(v(1.0, 0.0, -9.0), v(30.0, height, 9.0));
                yard.hold(0.5, go(X));
                yard.hold(2.0, go(X).jump(true));
                near(yard.feet().y, end, 1e-3);
            },
        );
    }
}

#[test]
fn with_a_perch_stairs_are_climbed_and_stood_on_anywhere() {
    everywhere(
        |c| c.perch_distance(Some(0.0)),
        |yard| {
            yard.floor();
            for step in (1..=10).map(|step| step as f32) {
                yard.block(v(0.3 * step, 0.0, -2.0), v(30.0, 0.2 * step, 2.0));
            }
            for way in [X, -X].into_iter().flat_map(|way| [way; 14]) {
                yard.hold(0.1, go(way));
                yard.hold(0.1, idle());
                assert_eq!(yard.tick(idle()).mode, Mode::Standing);
            }
            assert!(!yard.scene.events.contains(&Event::LeftGround));
        },
    );
}

#[test]
fn with_a_perch_steep_stairs_are_walked_down_slowly() {
    for (perch, rise) in [(0.15, 0.25), (0.15, 0.28), (0.0, 0.25)] {
        everywhere(
            |c| c.perch_distance(Some(perch)),
            |yard| {
                yard.block(v(-9.0, -1.0, -9.0), v(30.0, 0.0, 9.0));
                for step in (1..=8).map(|step| step as f32) {
                    yard.block(v(-9.0, 0.0, -3.0), v(3.4 - 0.3 * step, rise * step, 3.0));
                }
                yard.start(Y * 8.0 * rise);
                yard.hold(4.0, go(X * 0.4));
                near(yard.feet().y, 0.0, 1e-3);
                assert_eq!(yard.modes(), [Mode::Walking]);
            },
        );
    }
}

#[test]
fn turning_back_from_an_edge_costs_nothing() {
    everywhere(
        |c| c.max_drop(Some(0.5)),
        |yard| {
            cliff(yard, 3.0);
            yard.hold(1.0, go(X));
            let outcome = yard.tick(go(-X));
            assert!(!outcome.at_edge);
            in_range(outcome.relative_velocity.dot(yard.along(X)), ..-0.05);
        },
    );
}
