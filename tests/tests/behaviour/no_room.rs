//! A character that has no room stays on its side of fixed solids, and leaves other characters.

use crate::fixture::*;

/// Half the width of the cell, whose floor is at 0.
const HALF: f32 = 0.5;
const CEILING: f32 = 2.0;

/// The hero in a closed cell with walls of this `thickness`.
fn cell(thickness: f32) -> Scene {
    let mut scene = Scene::void();
    let (low, high) = (v(-HALF, 0.0, -HALF), v(HALF, CEILING, HALF));
    for axis in [X, Y, Z] {
        let (outer_low, outer_high, across) =
            (low - thickness, high + thickness, Vector::ONE - axis);
        scene.block(outer_low, outer_high * across + low * axis);
        scene.block(outer_low * across + high * axis, outer_high);
    }
    scene.settle();
    scene
}

#[track_caller]
fn assert_in_the_cell(scene: &Scene) {
    let centre = scene.feet() + scene.hero.up() * scene.hero.height() / 2.0;
    let is_inside =
        centre.x.abs() < HALF && centre.z.abs() < HALF && (0.0..CEILING).contains(&centre.y);
    assert!(is_inside, "the centre is at {centre}");
}

#[test]
fn turning_up_crosses_no_wall() {
    for thickness in [0.002, 0.1, 1.0] {
        for (degrees, turns_a_tick) in [(3.0, 1), (9.0, 1), (9.0, 10), (45.0, 1)] {
            for input in [go(STILL), go(Y + Z).jump(true), go(-Y).crouch(true)] {
                let (mut scene, mut angle) = (cell(thickness), 0.0_f32);
                for _ in 0..120 {
                    for _ in 0..turns_a_tick {
                        angle = (angle + degrees).min(90.0);
                        let (sine, cosine) = angle.to_radians().sin_cos();
                        scene
                            .hero
                            .set_up(&mut scene.world, v(sine, cosine, 0.0))
                            .unwrap();
                    }
                    scene.tick(input);
                    assert_in_the_cell(&scene);
                }
                assert!(scene.tick(input).crushed);
            }
        }
    }
}

#[test]
fn growing_crosses_no_wall_and_shrinking_again_frees_it() {
    for thickness in [0.002, 0.1, 1.0] {
        for radius in [0.6, 1.5, 4.0] {
            let mut scene = cell(thickness).with(|c| c.radius(radius).height(2.0 * radius + 0.5));
            for tick in 0..60 {
                assert!(scene.tick(go(X + Z).jump(tick % 2 == 0)).crushed);
                assert_in_the_cell(&scene);
            }
            scene.configure(|_| Config::builder());
            let outcome = scene.wait(1.0);
            assert!(
                outcome.grounded && !outcome.crushed,
                "{thickness}, {radius}"
            );
            assert_in_the_cell(&scene);
        }
    }
}

#[test]
fn characters_that_are_put_in_one_place_spread_out() {
    for (count, is_corridor, is_crowd) in [
        (5, false, false),
        (5, false, true),
        (40, false, false),
        (6, true, true),
    ] {
        let mut scene = Scene::floor();
        if is_corridor {
            scene.wall(0.4);
            scene.wall(-0.6);
        }
        let mut all: Vec<_> = (0..count).map(|_| scene.other(Y * SKIN)).collect();
        scene.teleport(Z * 100.0);
        let (mut crowd, inputs) = (Crowd::new(), vec![go(STILL); count]);
        for _ in 0..120 {
            scene.world.step();
            if is_crowd {
                crowd
                    .drive(&mut scene.world, &mut all, &inputs, DT)
                    .unwrap();
            } else {
                all.iter_mut()
                    .for_each(|one| _ = one.drive(&mut scene.world, go(STILL), DT).unwrap());
            }
        }
        for (index, one) in all.iter().enumerate() {
            assert!(
                !one.preview(&scene.world, STILL, DT).unwrap().crushed,
                "one of {count}"
            );
            near(one.feet().y, SKIN, 1e-3);
            in_range(one.feet().length(), ..5.0);
            assert!(!is_corridor || one.feet().x.abs() < 0.11);
            for other in &all[..index] {
                in_range(one.feet().distance(other.feet()), 2.0 * RADIUS - 1e-3..);
            }
        }
    }
}
