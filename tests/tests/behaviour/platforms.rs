//! Riding moving ground, and leaving it.

use crate::fixture::*;

#[test]
fn a_jump_keeps_the_platforms_velocity_and_lands_where_it_began() {
    let (mut scene, platform) = Scene::platform(v(5.0, 0.0, -2.0));
    scene.wait(0.5);
    let place = scene.feet() - scene.position(platform);
    scene.hold(2.0, go(STILL).jump(true));
    near(scene.feet() - scene.position(platform), place, 0.01);
}

#[test]
fn walking_off_keeps_the_platforms_velocity() {
    let (mut scene, _) = Scene::platform(X * 5.0);
    scene.until(go(Z), |_, outcome| !outcome.grounded);
    near(scene.walk(1.0, Z).translation.x / DT, 5.0, 0.01);
}

#[test]
fn a_rising_lift_adds_to_a_jump_and_a_sinking_one_takes_nothing() {
    let takeoff = (2.0 * GRAVITY * 1.2).sqrt();
    for (lift, kept) in [(3.0, 3.0), (-3.0, 0.0)] {
        let (mut scene, _) = Scene::platform(Y * lift);
        scene.wait(0.5);
        scene.hold(0.1, go(STILL).jump(true));
        near(
            scene.hero.velocity().y,
            takeoff + kept - GRAVITY * 0.1,
            0.01,
        );
    }
}

#[test]
fn leaving_a_turntable_keeps_the_velocity_of_its_rim() {
    let (mut scene, platform) = Scene::platform(STILL);
    scene.teleport(v(3.0, SKIN, 0.0));
    scene.world.bodies[platform].set_angvel(Y, true);
    scene.wait(0.5);
    scene.tick(go(STILL).jump(true));
    near(
        scene.hero.velocity().with_y(0.0),
        Y.cross(scene.feet()),
        0.01,
    );
}

#[test]
fn a_platform_that_is_moved_by_position_carries_and_launches_too() {
    let (mut scene, platform) = Scene::platform(STILL);
    scene.world.bodies[platform].set_body_type(RigidBodyType::KinematicPositionBased, true);
    for tick in 0..120 {
        let next = scene.position(platform) + X * 3.0 * DT;
        scene.world.bodies[platform].set_next_kinematic_translation(next);
        scene.tick(go(STILL).jump(tick > 30));
        near(scene.feet().x, next.x, 0.01);
    }
}

#[test]
fn two_riders_keep_their_places_on_a_fast_platform() {
    for ahead in [0.65, -0.65] {
        let (mut scene, platform) = Scene::platform(STILL);
        let mut other = scene.other(v(ahead, SKIN, 0.0));
        scene.tick_with(go(STILL), &mut other, go(STILL));
        for velocity in [X * 20.0, v(-20.0, 5.0, 0.0), STILL] {
            scene.launch(platform, velocity);
            for _ in 0..30 {
                scene.tick_with(go(STILL), &mut other, go(STILL));
                let top = scene.position(platform) + Y * (0.25 + SKIN);
                near(scene.feet(), top, 2e-3);
                near(other.feet(), top + X * ahead, 2e-3);
            }
        }
    }
}

#[test]
fn a_platform_does_not_carry_a_rider_through_a_bystander() {
    let (mut scene, _) = Scene::platform(X * 2.0);
    scene.configure(|c| c.gravity(Some(0.0)));
    let place = v(1.0, 0.5, 0.0);
    let mut other = scene.other(place);
    for _ in 0..60 {
        scene.tick_with(go(STILL), &mut other, go(STILL));
        in_range(other.feet().x - scene.feet().x, 2.0 * RADIUS..);
        near(other.feet(), place, 1e-3);
    }
}

#[test]
fn riders_block_each_other_on_a_moving_platform() {
    let (mut scene, platform) = Scene::platform(STILL);
    let mut other = scene.other(v(2.0, SKIN, 0.0));
    scene.tick_with(go(STILL), &mut other, go(STILL));
    scene.launch(platform, X * 10.0);
    (0..90).for_each(|_| scene.tick_with(go(X), &mut other, go(STILL)));
    near(other.feet().x - scene.position(platform).x, 2.0, 2e-3);
    near(other.feet().x - scene.feet().x, RADIUS + REACH, 2e-3);
}

#[test]
fn a_sinking_lift_takes_its_share_from_a_jump_if_asked() {
    for share in [0.5, 1.0] {
        let mut scene = Scene::platform(Y * -3.0)
            .0
            .with(|c| c.downward_carry(share));
        scene.wait(0.5);
        scene.hold(0.1, go(STILL).jump(true));
        let takeoff = (2.0 * GRAVITY * 1.2).sqrt() - 3.0 * share;
        near(scene.hero.velocity().y, takeoff - GRAVITY * 0.1, 0.01);
    }
}

/// The feet after each tick on a deck that is steered by its pose. The hero jumps in the tick in
/// which a far bullet hits a wall, and that splits the step if Rapier may.
fn ride_past_a_bullet(max_ccd_substeps: usize, spin: f32) -> Vec<Vector> {
    let mut scene = Scene::void();
    scene.world.integration_parameters.max_ccd_substeps = max_ccd_substeps;
    let deck = RigidBodyBuilder::kinematic_position_based().translation(v(1.0, -0.25, 0.0));
    let (deck, _) = scene.world.insert(deck, cuboid(v(4.0, 0.25, 4.0)));
    scene.block(v(0.0, 50.0, -5.0), v(0.2, 60.0, 5.0));
    let ticks = (0..60).map(|tick| {
        let body = &mut scene.world.bodies[deck];
        body.set_next_kinematic_translation(body.translation() + X * 5.0 * DT);
        body.set_next_kinematic_rotation(Rotation::from_rotation_y(spin * DT) * *body.rotation());
        if [10, 20].contains(&tick) {
            let bullet = scene.floating(
                v(-0.7, 55.0, tick as f32 / 10.0),
                ColliderBuilder::ball(0.05),
            );
            scene.launch(bullet, X * 120.0);
        }
        scene.tick(go(STILL).jump(tick >= 20));
        if tick == 20 {
            assert_eq!(scene.velocity(deck).x < 0.1, max_ccd_substeps > 1);
        }
        scene.feet()
    });
    ticks.collect()
}

#[test]
fn a_step_that_continuous_detection_splits_hides_no_motion_of_the_ground() {
    for spin in [0.0, 1.0] {
        let [whole, split] = [1, 4].map(|substeps| ride_past_a_bullet(substeps, spin));
        for (wanted, found) in whole.into_iter().zip(split) {
            near(found, wanted, 1e-3);
        }
    }
}

#[test]
fn ground_that_is_teleported_has_no_velocity_where_steps_may_be_split() {
    let mut scene = Scene::void();
    scene.world.integration_parameters.max_ccd_substeps = 4;
    let deck = RigidBodyBuilder::kinematic_position_based().translation(Y * -0.25);
    let (deck, _) = scene.world.insert(deck, cuboid(v(4.0, 0.25, 4.0)));
    scene.settle();
    scene.world.bodies[deck].set_translation(v(10.0, -0.25, 0.0), true);
    scene.hold(0.5, go(STILL).jump(true));
    near(scene.feet().x, 10.0, 1e-3);
}

#[test]
fn a_jump_lands_where_it_began_while_every_step_is_split() {
    for (speed, input) in [(6.0, STILL), (40.0, STILL), (40.0, X)] {
        let mut scene = Scene::void();
        scene.world.integration_parameters.max_ccd_substeps = 4;
        let deck = RigidBodyBuilder::kinematic_position_based();
        let floor = between(v(-30.0, -0.5, -3.0), v(30.0, 0.0, 3.0));
        let (deck, _) = scene.world.insert(deck, floor);
        let wall = between(v(REACH, 0.0, -3.0), v(1.0, 4.0, 3.0));
        scene.world.insert_collider(wall, Some(deck));
        scene.block(v(0.0, 50.0, -5.0), v(0.2, 60.0, 5.0));
        scene.settle();
        for tick in 0..120 {
            let body = &mut scene.world.bodies[deck];
            body.set_next_kinematic_translation(body.translation() + X * speed * DT);
            let bullet = scene.floating(v(-0.7, 55.0, 0.0), ColliderBuilder::ball(0.05));
            scene.launch(bullet, X * 120.0);
            scene.tick(go(input).jump(tick >= 20));
            scene.world.remove_body(bullet);
            near(scene.velocity(deck).x, 0.0, 0.1);
        }
        near(scene.feet() - scene.position(deck), Y * SKIN, 0.01);
    }
}

#[test]
fn a_deck_at_rest_is_seen_at_rest_where_steps_may_be_split() {
    let skids = [1, 4].map(|substeps| {
        let (mut scene, _) = Scene::platform(X * 20.0);
        scene.world.integration_parameters.max_ccd_substeps = substeps;
        let quay = between(v(8.0, -0.5, -3.0), v(90.0, 0.1, 3.0));
        let quay_body = RigidBodyBuilder::kinematic_position_based();
        scene.world.insert(quay_body, quay);
        scene.tick(go(STILL));
        scene.hold(3.0, go(STILL).jump(true));
        scene.feet()
    });
    near(skids[1], skids[0], 1e-3);
}

#[test]
fn a_new_character_rides_a_deck_that_starts_in_the_next_step() {
    let mut world = PhysicsWorld::new();
    let floor = between(v(-3.0, -0.5, -3.0), v(3.0, 0.0, 3.0));
    let (deck, _) = world.insert(RigidBodyBuilder::kinematic_position_based(), floor);
    let mut hero = Character::spawn(&mut world, Config::default(), Y * SKIN).unwrap();
    assert_eq!(hero.anchor(), None);
    for tick in 1..30 {
        world.bodies[deck].set_next_kinematic_translation(X * tick as f32);
        world.step();
        hero.drive(&mut world, go(STILL), DT).unwrap();
        near(hero.feet(), v(tick as f32, SKIN, 0.0), 1e-3);
    }
}

#[test]
fn a_character_rides_a_train_that_was_put_there_just_before_it() {
    for is_new in [false, true] {
        let (mut scene, mut train) = Scene::platform(X * 60.0);
        scene.settle();
        if is_new {
            train = scene.kinematic(Z * 50.0, v(4.0, 0.25, 4.0), X * 60.0);
        } else {
            scene.world.bodies[train].set_translation(Z * 50.0, true);
        }
        scene.teleport(v(0.0, 0.25 + SKIN, 50.0));
        scene.wait(0.5);
        near(scene.feet().x, scene.position(train).x, 1e-3);
    }
}

#[test]
fn a_deck_that_gains_speed_past_the_impact_limit_is_no_teleport_in_split_steps() {
    let mut scene = Scene::void().with(|c| c.max_impact_speed(10.0));
    scene.world.integration_parameters.max_ccd_substeps = 4;
    let floor = between(v(-30.0, -0.5, -3.0), v(30.0, 0.0, 3.0));
    let deck = RigidBodyBuilder::kinematic_position_based();
    let (deck, _) = scene.world.insert(deck, floor);
    scene.block(v(0.0, 50.0, -5.0), v(0.2, 60.0, 5.0));
    scene.settle();
    for tick in 0..120 {
        let (body, speed) = (&mut scene.world.bodies[deck], tick.min(20) as f32);
        body.set_next_kinematic_translation(body.translation() + X * speed * DT);
        let bullet = scene.floating(v(-0.7, 55.0, 0.0), ColliderBuilder::ball(0.05));
        scene.launch(bullet, X * 120.0);
        scene.tick(go(STILL).jump(tick >= 30));
        scene.world.remove_body(bullet);
    }
    near(scene.feet() - scene.position(deck), Y * SKIN, 0.01);
}
