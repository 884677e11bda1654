//! Ordinary places that a person could walk: stairwells, ditches, kerbs and decks.

use crate::fixture::*;

const RATES: [f32; 4] = [30.0, 60.0, 144.0, 240.0];
/// In m/s.
const SPEEDS: [f32; 3] = [0.5, 3.0, 7.0];

/// Walks `distance` along X from `start` at each rate and speed, grounded all the way, and checks
/// how far it got.
#[track_caller]
fn assert_covers(wanted: f32, distance: f32, start: Vector, build: impl Fn(&mut Scene)) {
    for (rate, speed) in RATES.into_iter().flat_map(|r| SPEEDS.map(|s| (r, s))) {
        let mut scene = Scene::void().at_rate(rate);
        build(&mut scene);
        scene.teleport(start);
        scene.wait(0.5);
        let (from, ticks) = (scene.feet().x, scene.ticks(distance.abs() / speed));
        let velocity = X * (distance * rate / ticks as f32) - Y * (GRAVITY / rate);
        for tick in 0..ticks {
            assert!(
                scene.glide(velocity).grounded,
                "{rate} Hz, {speed} m/s, tick {tick}"
            );
        }
        let went = scene.feet().x - from;
        assert!(
            (went - wanted).abs() < 0.01,
            "{rate} Hz, {speed} m/s: it went {went}"
        );
    }
}

/// A mesh 20 m wide with this side view.
fn profile(points: &[(f32, f32)]) -> ColliderBuilder {
    let vertices = points
        .iter()
        .flat_map(|&(x, y)| [v(x, y, -10.0), v(x, y, 10.0)]);
    let triangles = (0..2 * (points.len() as u32 - 1)).map(|i| [i, i + 1, i + 2]);
    ColliderBuilder::trimesh(vertices.collect(), triangles.collect()).unwrap()
}

/// Stairs of 0.18 by 0.28 m from x = 1, with `headroom` over the line of their noses.
fn stairwell(headroom: f32) -> impl Fn(&mut Scene) {
    move |scene| {
        scene.block(v(-5.0, -1.0, -5.0), v(9.0, 0.0, 5.0));
        for step in (0..16_u8).map(f32::from) {
            scene.block(
                v(1.0 + 0.28 * step, 0.0, -5.0),
                v(9.0, 0.18 * (step + 1.0), 5.0),
            );
        }
        let over = |x: f32| (x, 0.18 + headroom + (x - 1.0) * 0.18 / 0.28);
        scene.add(profile(&[over(0.8), over(6.0)]));
    }
}

#[test]
fn stairs_are_climbed_wherever_the_real_path_fits() {
    // The two round ends each need their reach square to the slope.
    let needed = 1.2 + 2.0 * REACH * 0.18_f32.hypot(0.28) / 0.28;
    near(needed, 1.961, 1e-3);
    assert_covers(4.0, 4.0, Y * SKIN, stairwell(1.97));
    let mut scene = Scene::void();
    stairwell(1.9)(&mut scene);
    scene.walk(2.0, X);
    in_range(scene.feet().x, ..1.3);
}

/// A ditch along X whose sides rise at 55° across it, and whose crease rises by `degrees`.
fn ditch(degrees: f32) -> impl Fn(&mut Scene) {
    move |scene| {
        let (grade, side) = (degrees.to_radians().tan(), 55_f32.to_radians().tan());
        let rows = (-5..=5_i8).map(f32::from);
        let vertices =
            rows.flat_map(|x| [-3.0, 0.0, 3.0].map(|z: f32| v(x, x * grade + z.abs() * side, z)));
        let quads = (0..10).flat_map(|row| [3 * row, 3 * row + 1]);
        let triangles = quads.flat_map(|i| [[i, i + 1, i + 3], [i + 1, i + 4, i + 3]]);
        scene.add(ColliderBuilder::trimesh(vertices.collect(), triangles.collect()).unwrap());
    }
}

#[test]
fn a_crease_within_the_slope_limit_is_walked_at_full_pace_both_ways() {
    for degrees in [0.0, 0.5, 20.0, 44.0] {
        for distance in [3.0, -3.0] {
            assert_covers(distance, distance, Y * 0.4, ditch(degrees));
        }
    }
}

#[test]
fn a_steeper_crease_is_a_wall() {
    let mut scene = Scene::floor();
    ditch(47.0)(&mut scene);
    scene.teleport(v(-2.0, SKIN, 0.0));
    near(scene.peak(2.0, go(X)), 0.0, 1e-3);
}

#[test]
fn a_crease_is_no_way_onto_a_step_that_is_too_high() {
    let mut scene = Scene::floor().with(|c| c.max_step_height(0.1));
    scene.block(v(-5.0, 0.0, 0.4), v(20.0, 3.0, 1.0));
    let kerb = cuboid(v(20.0, 0.2, 1.0)).rotation(Y * -0.05);
    scene.add(kerb.translation(v(0.0, 0.0, -1.4)));
    near(scene.peak(3.0, go(X)), 0.0, 1e-3);
}

#[test]
fn a_slot_that_it_rests_in_is_walked_out_of() {
    // Around here its rims are met at the slope limit.
    for half_width in [0.21, 0.22, 0.223, 0.226, 0.24] {
        assert_covers(1.0, 1.0, STILL, |scene| {
            scene.block(v(-5.0, -1.0, -5.0), v(-half_width, 0.0, 5.0));
            scene.block(v(half_width, -1.0, -5.0), v(5.0, 0.0, 5.0));
        });
    }
}

#[test]
fn a_kerb_on_a_slope_is_judged_alike_at_any_rate_and_speed() {
    let kerb = |degrees: f32, height: f32| {
        move |scene: &mut Scene| {
            let on = |x: f32, lift: f32| (x, x * degrees.to_radians().tan() + lift);
            scene.add(profile(&[
                on(-5.0, 0.0),
                on(1.5, 0.0),
                on(1.5, height),
                on(9.0, height),
            ]));
        }
    };
    // From where it stands when it first touches them, these are 0.292 and 0.312 m high.
    assert_covers(3.0, 3.0, Y * 0.1, kerb(30.0, 0.2));
    assert_covers(1.5 - REACH, 3.0, Y * 0.1, kerb(30.0, 0.22));
}

#[test]
fn a_kerb_on_a_tilting_deck_does_not_lift_the_character_off_it() {
    for rate in RATES {
        let mut scene = Scene::void().at_rate(rate);
        let deck = scene.kinematic(Y * -0.15, v(8.0, 0.15, 8.0), STILL);
        let kerb = cuboid(v(0.1, 0.1, 8.0)).translation(v(-0.42, 0.25, 0.0));
        scene.world.insert_collider(kerb, Some(deck));
        scene.settle();
        scene.world.bodies[deck].set_angvel(Z * -0.3, true);
        for tick in 0..scene.ticks(2.0) {
            assert!(scene.tick(go(STILL)).grounded, "{rate} Hz, tick {tick}");
        }
    }
}
