//! Bodies that fly at a character.

use crate::fixture::*;

fn ball(mass: f32, restitution: f32) -> ColliderBuilder {
    ColliderBuilder::ball(0.1)
        .mass(mass)
        .restitution(restitution)
}

#[test]
fn a_ball_bounces_off_at_any_speed_up_to_the_limit() {
    for hertz in [30.0, 60.0, 240.0] {
        for (limit, speed) in [(50.0, 2.0), (50.0, 12.0), (50.0, 50.0), (300.0, 300.0)] {
            // Each start puts the hit at another moment of a step.
            for start in (0..8).map(|i| 2.0 + speed / hertz * i as f32 / 8.0) {
                println!("{speed} m/s from {start} m at {hertz} Hz");
                let mut scene = Scene::floor()
                    .at_rate(hertz)
                    .with(|c| c.max_impact_speed(limit));
                let body = scene.floating(v(start, 1.0, 0.0), ball(0.5, 0.6));
                scene.launch(body, X * -speed);
                for _ in 0..scene.ticks(start / speed + 0.1) {
                    scene.tick(go(STILL));
                    in_range(scene.position(body).x, RADIUS + 0.1..);
                }
                let wanted = speed * (0.6 * 80.0 - 0.5) / 80.5;
                near(scene.velocity(body), X * wanted, speed / 100.0);
                near(scene.feet(), Y * SKIN, 0.01);
            }
        }
    }
}

#[test]
fn a_body_bounces_as_off_one_of_push_mass() {
    for (own, mass, restitution) in [
        (80.0, 1.0, 0.0),
        (80.0, 1.0, 1.0),
        (80.0, 40.0, 1.0),
        (10.0, 40.0, 0.5),
    ] {
        let mut scene = Scene::floor().with(|c| c.push_mass(own));
        let body = scene.floating(v(2.0, 1.0, 0.0), ball(mass, restitution));
        scene.launch(body, X * -10.0);
        scene.until(go(STILL), |scene, _| scene.velocity(body).x != -10.0);
        near(
            scene.velocity(body).x,
            10.0 * (restitution * own - mass) / (own + mass),
            0.05,
        );
    }
}

#[test]
fn a_glancing_ball_is_turned_aside() {
    let mut scene = Scene::floor();
    let offset = (REACH + 0.1) / 2_f32.sqrt();
    let body = scene.floating(v(3.0, 1.0, offset), ball(0.01, 1.0));
    scene.launch(body, X * -30.0);
    scene.wait(0.3);
    near(scene.velocity(body), Z * 30.0, 0.5);
}

#[test]
fn a_ball_that_misses_is_left_alone() {
    let mut scene = Scene::floor();
    let body = scene.floating(v(3.0, 1.0, REACH + 0.11), ball(0.5, 1.0));
    scene.launch(body, X * -30.0);
    scene.wait(0.3);
    assert_eq!(scene.velocity(body), X * -30.0);
}

#[test]
fn a_ball_bounces_off_the_head() {
    let mut scene = Scene::floor();
    let body = scene.loose(Y * 4.0, ball(0.5, 0.8));
    scene.until(go(STILL), |scene, _| scene.velocity(body).y > 4.0);
    in_range(scene.position(body).y, 1.9..2.1);
    near(scene.feet(), Y * SKIN, 1e-3);
}

#[test]
fn a_ball_bounces_off_a_character_that_runs_at_it_or_away() {
    for direction in [X, -X] {
        let mut scene = Scene::floor();
        scene.walk(0.5, direction);
        let body = scene.floating(scene.feet() + v(5.0, 1.0, 0.0), ball(0.5, 0.5));
        scene.launch(body, X * -40.0);
        for _ in 0..20 {
            scene.tick(go(direction));
            in_range(scene.position(body).x - scene.feet().x, RADIUS + 0.1..);
        }
        in_range(scene.velocity(body).x, 10.0..30.0);
    }
}

#[test]
fn a_ball_does_not_pass_through_by_bouncing_off_a_wall_behind() {
    for start in (0..8).map(|i| 2.0 + i as f32 / 10.0) {
        let mut scene = Scene::floor().at_rate(30.0);
        scene.wall(-0.8);
        let body = scene.floating(v(start, 1.0, 0.0), ball(0.5, 0.5));
        scene.launch(body, X * -50.0);
        scene.wait(0.5);
        in_range(scene.position(body).x, RADIUS..);
    }
}

#[test]
fn a_ball_that_is_launched_from_beside_it_after_its_move_is_no_hit() {
    let mut scene = Scene::floor();
    let body = scene.floating(v(0.45, 1.0, 0.0), ball(0.5, 0.5));
    scene.launch(body, X * 50.0);
    scene.wait(0.2);
    assert_eq!(scene.velocity(body), X * 50.0);
}

#[test]
fn a_heavy_crate_that_falls_on_its_head_crushes_it_against_the_floor() {
    let mut scene = Scene::floor();
    scene.loose(Y * 5.0, cuboid(v(2.0, 0.5, 2.0)).mass(2000.0));
    for _ in 0..120 {
        scene.tick(go(STILL));
        in_range(scene.feet().y, 0.0..);
    }
    assert!(scene.events.contains(&Event::Crushed));
}

#[test]
fn a_light_crate_rests_on_its_head() {
    let mut scene = Scene::floor();
    let body = scene.loose(Y * 2.5, cuboid(Vector::splat(0.3)).mass(5.0));
    scene.wait(3.0);
    near(scene.position(body), Y * (1.8 + SKIN + 0.3), 0.03);
    assert!(!scene.events.contains(&Event::Crushed));
}

#[test]
fn a_truck_shoves_the_character_and_is_hardly_slowed() {
    for speed in [2.0, 10.0, 50.0] {
        let mut scene = Scene::floor();
        let truck = scene.floating(v(3.0, 1.1, 0.0), cuboid(v(1.0, 1.0, 2.0)).mass(2000.0));
        scene.launch(truck, X * -speed);
        scene.until(go(STILL), |scene, _| scene.feet().x < -0.01);
        for _ in 0..15 {
            assert!(!scene.tick(go(STILL)).crushed);
            in_range(scene.position(truck).x - scene.feet().x, 1.0 + RADIUS..);
        }
        in_range(-scene.velocity(truck).x / speed, 0.88..0.97);
    }
}

#[test]
fn a_fast_thin_moving_wall_takes_the_character_along() {
    let mut scene = Scene::floor();
    let wall = scene.kinematic(v(3.0, 1.0, 0.0), v(0.02, 1.0, 3.0), X * -50.0);
    scene.wait(0.5);
    near(scene.position(wall).x - scene.feet().x, 0.02 + REACH, 0.01);
}

#[test]
fn an_ignored_body_flies_through() {
    let mut scene = Scene::floor();
    let body = scene.floating(v(3.0, 1.0, 0.0), ball(5.0, 1.0));
    scene.hero.ignore(&scene.world, body).unwrap();
    scene.launch(body, X * -10.0);
    scene.wait(1.0);
    assert_eq!(scene.velocity(body), X * -10.0);
}

#[test]
fn a_load_of_any_mass_rests_on_the_head_or_slides_off() {
    for (hertz, velocity) in [
        (30.0, STILL),
        (60.0, STILL),
        (240.0, STILL),
        (60.0, v(20.0, 5.0, 0.0)),
    ] {
        for (mass, aside) in [
            (50.0, 0.0),
            (50.0, 0.3),
            (50.0, 0.55),
            (500.0, 0.1),
            (5000.0, 0.0),
        ] {
            println!("{mass} kg, {aside} m aside, at {hertz} Hz and {velocity} m/s");
            let (scene, platform) = Scene::platform(velocity);
            let mut scene = scene.at_rate(hertz);
            scene.settle();
            let above = scene.feet() + v(aside, 2.3, 0.0);
            let load = scene.loose(above, cuboid(v(0.4, 0.25, 0.4)).mass(mass));
            scene.launch(load, velocity);
            for _ in 0..scene.ticks(3.0) {
                let outcome = scene.tick(go(STILL));
                near(outcome.translation * hertz, velocity, 3.0);
            }
            if aside < 0.4 {
                near(
                    scene.position(load).y - scene.feet().y,
                    1.8 + SKIN + 0.25,
                    0.03,
                );
                near(
                    scene.feet(),
                    scene.position(platform) + Y * (0.25 + SKIN),
                    0.4,
                );
            }
            assert_eq!(scene.events.contains(&Event::Crushed), mass > 800.0);
        }
    }
}

#[test]
fn a_crate_that_pins_it_to_a_wall_stops_there() {
    for (mass, speed) in [(20.0, 10.0), (200.0, 3.0), (600.0, 8.0)] {
        let mut scene = Scene::floor();
        scene.wall(1.0);
        let body = scene.cube(-1.0, mass);
        scene.launch(body, X * speed);
        scene.wait(2.0);
        assert!(!scene.events.contains(&Event::Crushed), "{mass} kg");
        near(scene.feet() * v(0.0, 1.0, 1.0), Y * SKIN, 1e-3);
        in_range(scene.feet().x - scene.position(body).x, 0.5 + RADIUS..);
    }
}
