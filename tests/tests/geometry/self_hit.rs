//! `self_hit_skip`: where a ray from inside a capsule may safely start.

use charctl_core::{Capsule, Error, self_hit_skip};
use proptest::prelude::*;

use crate::*;

const RADIUS: f32 = 0.3;
const EYE: V3 = V3::new(0.0, 1.6, 0.0);

fn upright() -> Capsule {
    Capsule::new([V3::y() * 0.3, V3::y() * 1.5], RADIUS)
}

/// How far `point` is outside the capsule.
fn clearance(point: V3, capsule: &Capsule) -> f32 {
    let [a, b] = capsule.ends;
    let share = (point - a).dot(&(b - a)) / (b - a).norm_squared().max(f32::MIN_POSITIVE);
    (point - a.lerp(&b, share.clamp(0.0, 1.0))).norm() - capsule.radius
}

#[test]
fn it_is_the_exit_plus_the_skin_at_every_pitch() {
    for height in [0.01, 0.3, 0.9, 1.5, 1.6, 1.79] {
        for tenths in -900..=900_i16 {
            let (sine, cosine) = (f32::from(tenths) / 10.0).to_radians().sin_cos();
            let (eye, look) = (V3::y() * height, V3::new(0.6 * cosine, sine, 0.8 * cosine));
            let exit = self_hit_skip(eye, look * 5.0, &upright(), 100.0, None).unwrap() - 0.05;
            assert!(exit > 0.0);
            assert_close(clearance(eye + look * exit, &upright()), 0.0, 1e-5);
        }
    }
}

#[test]
fn looking_straight_down_skips_the_whole_body() {
    let skip = self_hit_skip(EYE, -V3::y(), &upright(), 100.0, 0.01);
    assert_close(skip.unwrap(), 1.61, 1e-6);
}

#[test]
fn a_ray_just_under_the_wall_runs_its_whole_length() {
    let origin = V3::new(RADIUS - 1e-5, 1.5, 0.0);
    let skip = self_hit_skip(origin, -V3::y(), &upright(), 100.0, 0.0);
    assert_close(skip.unwrap(), 1.2 + (2.0 * RADIUS * 1e-5_f32).sqrt(), 1e-4);
}

#[test]
fn from_outside_it_is_the_skin_whichever_way_the_ray_goes() {
    for look in [V3::x(), -V3::x()] {
        let skip = self_hit_skip(EYE + V3::x(), look, &upright(), f32::INFINITY, None);
        assert_eq!(skip, Ok(0.05));
    }
}

#[test]
fn a_tenth_of_the_ray_is_always_left() {
    for (origin, length) in [(EYE, 1.0), (EYE + V3::x(), 0.02), (EYE, 0.0)] {
        let skip = self_hit_skip(origin, -V3::y(), &upright(), length, None);
        assert_eq!(skip, Ok(0.9 * length));
    }
}

#[test]
fn bad_input_is_refused_by_name() {
    let (good, x, nan) = (upright(), V3::x(), V3::repeat(f32::NAN));
    let [lost, inverted]: [Capsule; 2] =
        [Capsule::new([x, nan], RADIUS), Capsule::new([x; 2], -1.0)];
    let results: [(Result<f32, Error>, &str); 8] = [
        (self_hit_skip(nan, x, &good, 1.0, None), "origin"),
        (self_hit_skip(EYE, nan, &good, 1.0, None), "direction"),
        (self_hit_skip(EYE, x * 0.0, &good, 1.0, None), "direction"),
        (self_hit_skip(EYE, x, &lost, 1.0, None), "capsule"),
        (
            self_hit_skip(EYE, x, &inverted, 1.0, None),
            "capsule.radius",
        ),
        (self_hit_skip(EYE, x, &good, -1.0, None), "max_distance"),
        (self_hit_skip(EYE, x, &good, f32::NAN, None), "max_distance"),
        (self_hit_skip(EYE, x, &good, 1.0, -0.1), "skin"),
    ];
    for (result, name) in results {
        let message = result.unwrap_err().to_string();
        assert!(message.starts_with(&format!("`{name}`")), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn any_ray_leaves_any_capsule_at_its_wall(
        end in vector(5.0), axis in prop_oneof![Just(V3::zeros()), vector(2.0)],
        share in 0.0..=1.0_f32, aside in vector(RADIUS / 2.0), look in direction(),
    ) {
        let capsule = Capsule::new([end, end + axis], RADIUS);
        let origin = end + axis * share + aside;
        let exit = self_hit_skip(origin, look, &capsule, 100.0, 0.0).unwrap();
        prop_assert!(exit > 0.0);
        assert_close(clearance(origin + look * exit, &capsule), 0.0, 1e-5);
    }
}
