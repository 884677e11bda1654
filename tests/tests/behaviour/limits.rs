//! Huge moves, dense meshes and extreme configs end on the safe side, in bounded memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::Rng as _;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::allocation::bytes_allocated;
use crate::fixture::*;

#[test]
fn a_huge_move_stops_short_and_says_so() {
    for length in [1e9, f32::MAX] {
        for direction in [X, Y, v(-1.0, -1.0, 1.0)] {
            let mut scene = Scene::floor();
            let outcome = scene
                .hero
                .move_by(&mut scene.world, direction * length, DT)
                .unwrap();
            assert_eq!(outcome.limit, Some(Limit::Length));
            in_range(outcome.translation.length(), 100.0..=2001.0 * RADIUS);
        }
    }
}

#[test]
fn a_huge_move_is_stopped_by_a_wall_and_gives_a_finite_push() {
    let mut scene = Scene::floor();
    let cube = scene.cube(50.0, 10.0);
    scene.settle();
    scene.hero.move_by(&mut scene.world, X * 1e9, DT).unwrap();
    near(scene.feet().x, 49.5 - REACH, 1e-3);
    in_range(scene.velocity(cube).x, 1.0..=1000.0);
}

#[test]
fn a_million_triangles_within_reach_stop_the_move_in_bounded_memory() {
    let mut scene = Scene::floor();
    scene.add(grid(0.5, 708).translation(v(3.0, 0.5, 0.0)));
    scene.world.refresh_queries();
    let bytes = bytes_allocated(|| {
        for _ in 0..3 {
            let outcome = scene.hero.move_by(&mut scene.world, X * 9.0, DT).unwrap();
            assert_eq!(outcome.limit, Some(Limit::Pieces));
        }
    });
    assert!(bytes < 40 << 20, "{bytes} bytes");
    in_range(scene.feet().x, 1.0..2.75 - RADIUS);
    let back = scene.hero.move_by(&mut scene.world, -X, DT).unwrap();
    near(back.translation, -X, 1e-3);

    scene.teleport(v(3.0, SKIN, 0.0));
    let outcome = scene.hero.move_by(&mut scene.world, X, DT).unwrap();
    assert_eq!(
        (outcome.translation, outcome.limit),
        (STILL, Some(Limit::Pieces))
    );
}

#[test]
fn a_long_move_over_a_dense_mesh_visits_pieces_in_proportion_to_its_length() {
    let mut scene = Scene::void();
    scene.add(grid(100.0, 200));
    let visits = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&visits);
    scene.hero.set_surfaces(move |_| {
        counter.fetch_add(1, Ordering::Relaxed);
        Surface::Solid
    });
    scene.settle();
    let [short, long] = [5.0, 40.0].map(|length| {
        visits.store(0, Ordering::Relaxed);
        let outcome = scene
            .hero
            .preview(&scene.world, (X + Z) * length, DT)
            .unwrap();
        near(outcome.translation, (X + Z) * length, 0.01);
        visits.load(Ordering::Relaxed) as f32
    });
    in_range(long / short, 6.0..10.0);
}

/// A valid config with each option at its least, its most or its default.
fn extreme_config(random: &mut TestRng) -> Config {
    let mut pick = |values: [f32; 3]| values[random.next_u32() as usize % 3];
    let radius = pick([0.005, 0.3, 100.0]);
    let steepest = 89_f32.to_radians();
    Config::builder()
        .radius(radius)
        .height(pick([2.0 * radius, 6.0 * radius, 1000.0]))
        .skin_width(pick([0.0001, radius / 15.0, radius]))
        .max_slope(pick([0.0, 0.8, steepest]))
        .max_step_height(pick([0.0, 0.3, 1000.0]))
        .min_step_width(pick([0.0, 0.1, 100.0]))
        .snap_distance(pick([0.0, 0.3, 1000.0]))
        .push_mass(pick([0.0, 80.0, 1e9]))
        .weight(pick([0.0, 80.0, 1e9]))
        .max_impact_speed(pick([0.0, 50.0, 1000.0]))
        .walk_speed(pick([0.0, 4.0, 1000.0]))
        .run_factor(pick([0.0, 1.8, 100.0]))
        .crouch_height_factor(pick([0.0, 0.6, 1.0]))
        .acceleration(pick([0.0, 40.0, 1e9]))
        .braking(pick([0.0, 50.0, 1e9]))
        .max_fall_speed(pick([0.0, 55.0, 10_000.0]))
        .gravity(Some(pick([0.0, GRAVITY, 10_000.0])))
        .jump_height(pick([0.0, 1.2, 1000.0]))
        .eye_height_factor(pick([0.0, 0.9, 1.0]))
        .grab_reach(pick([0.0, 3.0, 1000.0]))
        .hold_distance(pick([0.0, 1.5, 1000.0]))
        .throw_speed(pick([0.0, 12.0, 1000.0]))
        .build()
        .unwrap()
}

#[test]
fn extreme_configs_and_ticks_give_finite_results_and_snapshots_that_load() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for _ in 0..150 {
        let mut scene = crate::rollback::busy_scene();
        let config = extreme_config(&mut random);
        scene.hero.set_config(&mut scene.world, config).unwrap();
        for _ in 0..12 {
            let bits = random.next_u32();
            let is = |bit: u32| bits >> bit & 3 == 0;
            let dt = [DT, DT, DT, 0.0, 1e-40, 1e-9, 1.0, 3600.0][bits as usize % 8];
            let [x, y, z] = [16, 20, 24].map(|bit| (bits >> bit & 15) as f32 - 7.5);
            let input = go(v(x, y, z))
                .run(is(3))
                .jump(is(5))
                .crouch(is(7))
                .free(is(9));
            scene.world.step();
            scene.hero.set_look(v(z, x, y)).unwrap();
            if is(11) && is(13) {
                scene.hero.throw(&mut scene.world).unwrap();
            }
            _ = scene.hero.grab(&scene.world, |_| true).unwrap();
            let outcome = scene.hero.drive(&mut scene.world, input, dt).unwrap();

            let told = format!("{outcome:?} {:?}", scene.hero.events().collect::<Vec<_>>());
            assert!(
                !told.contains("NaN") && !told.contains("inf"),
                "{told} with {config:?}"
            );
            let saved = bincode::serialize(&scene.hero.snapshot()).unwrap();
            bincode::deserialize::<charctl_rapier::Snapshot>(&saved).unwrap();
            for (_, body) in scene.world.bodies.iter() {
                assert!((body.linvel() + body.angvel() + body.user_force()).is_finite());
            }
        }
    }
}
