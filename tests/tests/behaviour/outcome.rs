//! What a move reports.

use crate::fixture::*;

#[test]
fn the_translation_is_how_far_the_feet_went() {
    let mut scene = Scene::floor();
    scene.wall(1.0);
    let outcome = scene.glide(v(2.0, -1.0, 1.0) / DT);
    near(outcome.translation, v(1.0 - REACH, 0.0, 1.0), 1e-3);
    near(scene.feet(), outcome.translation + Y * SKIN, 1e-4);
    assert_eq!((outcome.limit, outcome.crushed), (None, false));
}

#[test]
fn the_ground_has_its_normal_point_and_collider() {
    let mut scene = Scene::floor();
    let ramp = scene.ramp(1.0, 30.0);
    let outcome = scene.walk(1.0, X);
    let ground = outcome.ground.unwrap();
    assert!(outcome.grounded && !outcome.sliding && !outcome.head_hit);
    assert_eq!(
        (ground.collider, ground.body, ground.velocity),
        (ramp, None, STILL)
    );
    near(ground.normal, v(-0.5, 0.75_f32.sqrt(), 0.0), 1e-4);
    near(
        ground.point,
        scene.feet() + Y * RADIUS - ground.normal * REACH,
        1e-3,
    );
    assert_eq!(scene.hero.ground(), Some(ground));
}

#[test]
fn the_ground_has_the_velocity_of_the_point_underfoot() {
    let (mut scene, platform) = Scene::platform(Y);
    scene.teleport(v(2.0, SKIN, 0.0));
    scene.world.bodies[platform].set_angvel(Y * 0.5, true);
    let outcome = scene.wait(0.5);
    let ground = outcome.ground.unwrap();
    assert_eq!(ground.body, Some(platform));
    near(ground.velocity, Y + (Y * 0.5).cross(ground.point), 1e-3);
    near(outcome.turned, 0.5 * DT, 1e-5);
}

#[test]
fn a_move_with_no_vertical_part_reports_the_ground() {
    assert!(Scene::floor().glide(X).grounded);
    assert!(Scene::floor().glide(STILL).grounded);
}

#[test]
fn a_steep_slope_is_reported_as_sliding() {
    let mut scene = Scene::floor();
    scene.ramp(1.0, 60.0);
    scene.teleport(v(4.0, 6.0, 0.0));
    let outcome = scene.until(go(STILL), |_, outcome| outcome.contacts().len() > 0);
    assert!(outcome.sliding && !outcome.grounded && outcome.ground.is_none());
    assert!(!scene.wait(3.0).sliding);
}

#[test]
fn a_ceiling_is_a_head_hit_and_a_wall_is_not() {
    let mut scene = Scene::floor();
    scene.wall(0.4);
    scene.block(v(-2.0, 2.5, -2.0), v(2.0, 3.0, 2.0));
    assert!(!scene.glide(v(0.3, 0.3, 0.0) / DT).head_hit);
    assert!(scene.glide(Y / DT).head_hit);
}

#[test]
fn less_the_height_stepped_a_step_is_no_steeper_than_a_slope() {
    let mut scene = Scene::floor();
    scene.block(v(1.0, 0.0, -2.0), v(4.0, 0.25, 2.0));
    for sign in [1.0, -1.0] {
        let outcomes: Vec<_> = (0..60).map(|_| scene.glide(X * 2.0 * sign)).collect();
        in_range(outcomes.iter().map(|o| o.stepped * sign).sum(), 0.15..0.255);
        for outcome in outcomes {
            near(outcome.translation.y, outcome.stepped, 2.0 * DT);
        }
    }
}

#[test]
fn a_ramp_is_not_a_step() {
    let mut scene = Scene::floor();
    scene.ramp(1.0, 30.0);
    assert!((0..60).all(|_| scene.glide(X * 4.0).stepped == 0.0));
    in_range(scene.feet().y, 1.0..);
}

#[test]
fn the_contacts_name_each_thing_touched() {
    let mut scene = Scene::floor();
    let wall = scene.kinematic(v(1.5, 1.0, 0.0), v(0.5, 1.0, 2.0), STILL);
    let outcome = scene.walk(1.0, X);
    assert_eq!(outcome.contacts().len(), 2);
    let contact = outcome.contacts().find(|c| c.body == Some(wall)).unwrap();
    assert_eq!(contact.collider, scene.world.bodies[wall].colliders()[0]);
    near(contact.normal, -X, 1e-4);
    near(contact.point.x, 1.0, 1e-4);
}

#[test]
fn a_contact_names_the_child_of_a_compound() {
    let mut scene = Scene::floor();
    let post = |x| {
        (
            Pose::translation(x, 1.0, 0.0),
            SharedShape::cuboid(0.2, 1.0, 1.0),
        )
    };
    let posts = scene.add(ColliderBuilder::compound(vec![post(-1.0), post(1.0)]));
    for (direction, part) in [(X, 1), (-X, 0)] {
        let outcome = scene.walk(1.0, direction);
        assert!(
            outcome
                .contacts()
                .any(|c| (c.collider, c.part) == (posts, part))
        );
    }
}

#[test]
fn the_normal_on_a_nose_is_that_of_its_top_however_it_got_there() {
    let mut scene = Scene::floor();
    scene.block(v(-2.0, 0.0, -2.0), v(0.0, 0.28, 2.0));
    scene.teleport(v(-0.3, 0.3, 0.0));
    for _ in 0..120 {
        near(
            scene.glide(v(0.4, -0.2, 0.0)).ground.unwrap().normal,
            Y,
            1e-4,
        );
    }
    scene.teleport(v(0.15, 0.4, 0.0));
    near(scene.wait(0.5).ground.unwrap().normal, Y, 1e-4);
}
