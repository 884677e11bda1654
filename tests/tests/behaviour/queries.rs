//! Questions with the character's own shape and filters.

use crate::fixture::*;

#[test]
fn room_depends_on_the_place_the_height_and_the_filters() {
    let mut scene = Scene::floor();
    let beam = scene.kinematic(v(3.0, 1.7, 0.0), v(0.5, 0.2, 5.0), STILL);
    scene.world.step();
    let has_room =
        |scene: &Scene, feet, height| scene.hero.has_room(&scene.world, feet, height).unwrap();
    assert!(has_room(&scene, STILL, 1.8));
    assert!(has_room(&scene, X * 3.0, 1.45));
    assert!(!has_room(&scene, X * 3.0, 1.55));
    assert!(!has_room(&scene, Y * -0.05, 1.8));
    scene.hero.ignore(&scene.world, beam).unwrap();
    assert!(has_room(&scene, X * 3.0, 1.8));
}

#[test]
fn a_sweep_goes_along_a_floor_of_many_seams_to_a_far_wall() {
    let mut scene = Scene::void();
    scene.add(grid(100.0, 300));
    let wall = scene.wall(40.0);
    scene.settle();
    let hit = scene
        .hero
        .sweep(&scene.world, scene.feet(), X * 1e9)
        .unwrap()
        .unwrap();
    assert_eq!((hit.collider, hit.walkable), (wall, false));
    near(hit.distance, 40.0 - REACH, 2e-3);
    near(hit.normal, -X, 1e-4);
    assert_eq!(
        scene.hero.sweep(&scene.world, scene.feet(), X * 39.0),
        Ok(None)
    );
}

#[test]
fn a_camera_boom_passes_its_owner_and_sensors() {
    let mut scene = Scene::floor();
    scene.wall(4.0);
    scene.add(ColliderBuilder::ball(2.0).translation(X * 2.0).sensor(true));
    scene.settle();
    for radius in [0.0, 0.25] {
        let hit = scene
            .hero
            .sweep_ball(&scene.world, scene.hero.eye(), radius, X * 6.0);
        near(hit.unwrap().unwrap().distance, 4.0 - radius, 1e-3);
    }
}

#[test]
fn the_ground_below_comes_with_its_drop() {
    let mut scene = Scene::floor();
    scene.ramp(5.0, 60.0);
    let shelf = scene.block(v(-4.0, 1.9, -1.0), v(-2.0, 2.0, 1.0));
    scene.hero.set_surfaces(move |touch| {
        if touch.collider == shelf {
            Surface::OneWay
        } else {
            Surface::Solid
        }
    });
    scene.settle();
    let below = |point, range| {
        let hit = scene.hero.ground_below(&scene.world, point, range).unwrap();
        hit.map(|hit| ((hit.distance * 100.0).round() / 100.0, hit.walkable))
    };
    assert_eq!(below(Y * 30.0, f32::INFINITY), Some((30.0, true)));
    assert_eq!(below(Y * 30.0, 29.0), None);
    assert_eq!(below(STILL, 1.0), Some((0.0, true)));
    assert_eq!(below(v(6.0, 2.0, 0.0), 1.0), Some((0.27, false)));
    assert_eq!(below(v(-3.0, 3.0, 0.0), 9.0), Some((1.0, true)));
    assert_eq!(
        scene.hero.sweep(&scene.world, v(-3.0, SKIN, 0.0), Y * 5.0),
        Ok(None)
    );
}

#[test]
fn the_ledge_ahead_has_a_top_and_a_free_way_there() {
    let mut scene = Scene::floor();
    let block = scene.block(v(1.0, 0.0, -5.0), v(5.0, 1.5, 5.0));
    scene.settle();
    let ahead = |direction, distance, height| {
        scene
            .hero
            .ledge_ahead(&scene.world, direction, distance, height)
            .unwrap()
    };
    assert_eq!(
        [ahead(X, 0.5, 2.0), ahead(X, 1.0, 1.4), ahead(-X, 9.0, 9.0)],
        [None; 3]
    );
    let ledge = ahead(X, 1.0, 2.0).unwrap();
    assert_eq!(ledge.collider, block);
    near(ledge.top, v(1.1, 1.5, 0.0), 1e-3);
    near(ledge.height, 1.5 - SKIN, 1e-3);
    scene
        .hero
        .move_by(&mut scene.world, Y * ledge.way.y, DT)
        .unwrap();
    scene
        .hero
        .move_by(&mut scene.world, ledge.way.with_y(0.0), DT)
        .unwrap();
    near(scene.feet(), ledge.top + Y * SKIN, 0.01);
}

#[test]
fn a_long_preview_finds_no_ground_across_a_pit() {
    for (gap, is_grounded) in [(0.2, true), (1.0, false), (3.0, false)] {
        let mut scene = Scene::void();
        scene.block(v(-5.0, -1.0, -5.0), v(2.0, 0.0, 5.0));
        scene.block(v(2.0 + gap, -1.0, -5.0), v(20.0, 0.0, 5.0));
        scene.settle();
        for fall in [0.0, 0.01, 0.1] {
            let outcome = scene
                .hero
                .preview(&scene.world, v(8.0, -fall, 0.0), DT)
                .unwrap();
            assert_eq!(
                outcome.grounded, is_grounded,
                "over {gap} m with {fall} m of fall"
            );
        }
    }
}

#[test]
fn bad_arguments_are_refused_by_name() {
    let Scene { world, hero, .. } = &Scene::floor();
    for (name, result) in [
        ("feet", hero.has_room(world, Vector::NAN, 1.8).map(drop)),
        ("height", hero.has_room(world, STILL, 0.1).map(drop)),
        (
            "motion",
            hero.sweep(world, STILL, Vector::INFINITY).map(drop),
        ),
        ("radius", hero.sweep_ball(world, STILL, -1.0, X).map(drop)),
        (
            "max_drop",
            hero.ground_below(world, STILL, f32::NAN).map(drop),
        ),
        ("direction", hero.ledge_ahead(world, Y, 1.0, 1.0).map(drop)),
        (
            "max_height",
            hero.ledge_ahead(world, X, 1.0, -1.0).map(drop),
        ),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
}

#[test]
fn a_one_way_platform_stops_a_ball_only_from_above() {
    let mut scene = Scene::void();
    scene.block(v(-9.0, 2.0, -9.0), v(9.0, 2.1, 9.0));
    scene.hero.set_surfaces(|_| Surface::OneWay);
    scene.world.step();
    let sweep = |height: f32, motion| {
        let hit = scene.hero.sweep_ball(&scene.world, Y * height, 0.2, motion);
        hit.unwrap().map(|hit| hit.distance)
    };
    assert_eq!(sweep(1.0, Y * 3.0), None);
    for height in [1.9, 2.05, 2.2] {
        assert_eq!(
            [sweep(height, X * 4.0), sweep(height, X * 4.0 - Y)],
            [None; 2]
        );
    }
    near(sweep(3.0, Y * -3.0).unwrap(), 0.7, 1e-3);
}

#[test]
fn a_preview_finds_a_pit_that_is_barely_wider_than_the_character() {
    for (gap, is_grounded) in [(0.4, true), (0.5, true), (0.8, false), (0.85, false)] {
        for edge in (0..8).map(|shift| 1.0 + 0.02 * shift as f32) {
            let mut scene = Scene::void();
            scene.block(v(-5.0, -1.0, -5.0), v(edge, 0.0, 5.0));
            scene.block(v(edge + gap, -1.0, -5.0), v(20.0, 0.0, 5.0));
            scene.settle();
            let outcome = scene.hero.preview(&scene.world, X * 6.0, 6.0).unwrap();
            assert_eq!(outcome.grounded, is_grounded, "over {gap} m from {edge} m");
        }
    }
}
