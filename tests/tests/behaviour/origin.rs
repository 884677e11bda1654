//! Shifting the world's origin.

use crate::fixture::*;

const FAR: Vector = Vector::new(2048.0, 0.0, -1024.0);

/// As a game does it.
pub(crate) fn shift(scene: &mut Scene, origin: Vector) {
    for (_, body) in scene.world.bodies.iter_mut() {
        body.set_translation(body.translation() - origin, false);
    }
    for (_, collider) in scene.world.colliders.iter_mut() {
        if collider.parent().is_none() {
            collider.set_translation(collider.translation() - origin);
        }
    }
    scene.world.refresh_queries();
    scene.hero.shift_origin(origin).unwrap();
}

#[test]
fn a_rider_that_jumps_hangs_and_holds_does_not_notice() {
    let build = || {
        let (mut scene, platform) = Scene::platform(v(2.0, 0.5, 0.0));
        scene.world.bodies[platform].set_angvel(Y * 0.3, true);
        scene.floating(v(0.0, 1.6, -1.2), ColliderBuilder::ball(0.2).mass(1.0));
        scene.world.refresh_queries();
        scene.hero.grab(&scene.world, |_| true).unwrap().unwrap();
        (scene, platform)
    };
    let ((mut plain, platform), (mut shifted, _)) = (build(), build());
    let mut origin = STILL;
    for tick in 0..240 {
        let input = go(Z * 0.1).jump(tick % 100 > 60);
        let mut outcomes = Vec::new();
        for (scene, is_shifted) in [(&mut plain, false), (&mut shifted, true)] {
            // Both before a step, and between that and the move.
            for phase in 0..2 {
                if is_shifted && tick % 7 == phase {
                    let by = v(16.0, -4.0, 8.0) * if origin == STILL { 1.0 } else { -1.0 };
                    shift(scene, by);
                    origin += by;
                }
                if phase == 0 {
                    scene.world.step();
                }
            }
            outcomes.push(scene.hero.drive(&mut scene.world, input, DT).unwrap().mode);
            if tick == 170 {
                scene
                    .hero
                    .set_anchor(&mut scene.world, Some(platform))
                    .unwrap();
                assert_eq!(scene.hero.anchor(), Some(platform));
            }
        }
        assert_eq!(outcomes[0], outcomes[1]);
        assert_eq!(shifted.hero.events().len(), plain.hero.events().len());
        near(shifted.feet() + origin, plain.feet(), 1e-3);
        near(shifted.hero.velocity(), plain.hero.velocity(), 1e-3);
        near(
            shifted.hero.drawn_pose(0.0).feet + origin,
            plain.hero.drawn_pose(0.0).feet,
            1e-3,
        );
        let held = shifted.hero.held().unwrap();
        near(shifted.position(held) + origin, plain.position(held), 1e-3);
    }
}

#[test]
fn a_knife_does_not_notice_in_flight_sinking_or_stuck() {
    let boards = [
        None,
        Some(RigidBodyBuilder::fixed()),
        Some(RigidBodyBuilder::kinematic_velocity_based().linvel(Z * 0.5)),
    ];
    // Gives the number of events, the depth, the place in the board and the velocity out of it.
    let throw = |board: &Option<RigidBodyBuilder>, shift_at: Option<usize>| {
        let (mut scene, mut tips) = (Scene::void(), Tips::new());
        let (shape, at) = (cuboid(v(0.2, 2.0, 2.0)), FAR + X * 0.6);
        let board = match board.clone() {
            Some(body) => scene.world.insert(body.translation(at), shape).1,
            None => scene.add(shape.translation(at)),
        };
        scene.world.integration_parameters.dt = 1.0 / 480.0;
        tips.set_penetrable(&scene.world, board, 1.0).unwrap();
        let knife = scene.loose(FAR, cuboid(v(0.15, 0.01, 0.01)).mass(0.2));
        scene.launch(knife, X * 12.0);
        tips.insert(&scene.world, knife, X * 0.15, X, Config::default())
            .unwrap();
        let mut events = 0;
        for tick in 0..200 {
            if shift_at == Some(tick) {
                shift(&mut scene, FAR);
                tips.shift_origin(FAR).unwrap();
            }
            tips.step(&mut scene.world).unwrap();
            events += tips.events().len();
        }
        let place = scene.position(knife) - scene.world.colliders[board].translation();
        let slip = scene.velocity(knife).with_z(0.0);
        (events, tips.stuck(knife).unwrap().depth, place, slip)
    };
    for board in &boards {
        let (events, depth, place, _) = throw(board, None);
        for tick in (5..20).chain([100]) {
            let found = throw(board, Some(tick));
            assert_eq!(found.0, events, "shifted at tick {tick}");
            near(found.1, depth, 1e-3);
            near(found.2, place, 2e-3);
            near(found.3, STILL, 1e-3);
        }
    }
}

#[test]
fn a_bad_origin_is_refused() {
    let mut scene = Scene::floor();
    let before = scene.hero.snapshot();
    for origin in [Vector::NAN, X * 1e10] {
        assert!(scene.hero.shift_origin(origin).is_err());
        assert!(Tips::new().shift_origin(origin).is_err());
    }
    assert_eq!(scene.hero.snapshot(), before);
}
