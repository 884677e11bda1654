//! The checks must catch a wrong move, and let the right one beside it pass. The traces are made up.

use charctl_cli::scene::{Scene, Step};
use charctl_cli::soak::{Property, Watch};
use charctl_cli::trace::Line;
use serde_json::{Value, json};

/// The height of feet that rest on the floor.
const REST: f64 = 0.02;

/// A tick: the translation asked for along X, then the feet's x and y, and whether grounded.
type Tick = (f64, [f64; 2], bool);

/// The first property that `ticks` break, from the origin of a floor with `bodies` on it.
fn broken(bodies: &[Value], ticks: &[Tick]) -> Option<Property> {
    let bodies = [&[json!({"shape": {"half_space": [0, 1, 0]}})], bodies].concat();
    let scene: Scene = serde_json::from_value(json!({"bodies": bodies, "script": []})).unwrap();
    let solid = Watch::solid_of(&scene);
    let mut watch = Watch::new(&scene, &solid);
    let landing = (1e-9, [0.0, REST], true);
    [&[landing], ticks]
        .concat()
        .into_iter()
        .find_map(|(asked, [x, y], grounded)| {
            let step = Step {
                walk: [asked / scene.dt, 0.0, 0.0],
                ..Step::default()
            };
            let wanted = [asked, -scene.gravity * scene.dt * scene.dt, 0.0].into();
            let line = Line {
                feet: [x, y, 0.0],
                grounded,
                ..Line::start(&scene)
            };
            watch
                .see(&step, wanted, &line)
                .err()
                .map(|violation| violation.property)
        })
}

/// A box on the floor from `x` on, `height` tall and `width` across the way.
fn block(x: f64, depth: f64, height: f64, width: f64) -> Value {
    json!({"shape": {"cuboid": [depth / 2.0, height, width / 2.0]}, "position": [x + depth / 2.0, 0, 0]})
}

#[test]
fn an_overlap() {
    let wall = [block(0.35, 1.0, 3.0, 9.0)];
    assert_eq!(broken(&wall, &[(0.06, [0.03, REST], true)]), None);
    assert_eq!(
        broken(&wall, &[(0.06, [0.055, REST], true)]),
        Some(Property::EndsClear)
    );
}

#[test]
fn a_way_through_a_thin_wall_but_not_round_a_post() {
    let leap = [(3.0, [2.5, REST], true)];
    assert_eq!(broken(&[block(1.0, 0.01, 9.0, 0.01)], &leap), None);
    assert_eq!(
        broken(&[block(1.0, 0.01, 9.0, 9.0)], &leap),
        Some(Property::CrossesNothing)
    );
}

#[test]
fn a_stride_that_is_too_long() {
    assert_eq!(broken(&[], &[(0.05, [0.05, REST], true)]), None);
    assert_eq!(
        broken(&[], &[(0.05, [0.051, REST], true)]),
        Some(Property::NoFarther)
    );
}

#[test]
fn a_wall_that_holds_on() {
    let wall = [block(0.32, 1.0, 3.0, 9.0)];
    assert_eq!(broken(&wall, &[(0.01, [0.0, REST], true)]), None);
    assert_eq!(
        broken(&wall, &[(-0.01, [0.0, REST], true)]),
        Some(Property::NeverStuck)
    );
}

#[test]
fn creeping_flickering_and_hanging() {
    let idle = |tick: fn(u32) -> ([f64; 2], bool)| {
        (0..60)
            .map(tick)
            .map(|(feet, grounded)| (0.0, feet, grounded))
            .collect::<Vec<_>>()
    };
    assert_eq!(broken(&[], &idle(|_| ([0.0, REST], true))), None);
    assert_eq!(
        broken(&[], &idle(|tick| ([5e-5 * f64::from(tick), REST], true))),
        Some(Property::Rests)
    );
    assert_eq!(
        broken(&[], &idle(|tick| ([0.0, REST], tick % 2 == 0))),
        Some(Property::Rests)
    );
    assert_eq!(
        broken(&[], &idle(|_| ([0.0, REST], false))),
        Some(Property::Rests)
    );
}

/// Ticks of 1 cm along X, with the feet at the height that `lift` gives for each x.
fn ride(lift: impl Fn(f64) -> f64) -> Vec<Tick> {
    (1..100)
        .map(|tick| f64::from(tick) / 100.0)
        .map(|x| (0.01, [x, REST + lift(x).max(0.0)], true))
        .collect()
}

#[test]
fn a_climb_up_a_slope_that_is_too_steep() {
    let climb = |degrees: f64| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let slope = json!({"shape": {"half_space": [-sin, cos, 0]}, "position": [0.5, 0, 0]});
        broken(&[slope], &ride(|x| ((x - 0.5) * sin + 0.32) / cos - 0.32))
    };
    assert_eq!(climb(44.0), None);
    assert_eq!(climb(48.0), Some(Property::NoFreeHeight));
}

#[test]
fn a_climb_up_a_step_that_is_too_high() {
    let climb = |height: f64| {
        let over_the_nose =
            |x: f64| (0.32f64.powi(2) - (0.505 - x).max(0.0).powi(2)).sqrt() + height - 0.32;
        broken(&[block(0.505, 3.0, height, 9.0)], &ride(over_the_nose))
    };
    assert_eq!(climb(0.29), None);
    assert_eq!(climb(0.33), Some(Property::NoFreeHeight));
}

#[test]
fn floating_up() {
    assert_eq!(
        broken(&[], &ride(|x| x / 10.0)),
        Some(Property::NoFreeHeight)
    );
}

#[test]
fn a_small_loss_of_pace_on_a_floor_or_a_slope() {
    assert_eq!(
        broken(&[], &[(0.1, [0.099, REST], true)]),
        Some(Property::NeverStuck)
    );
    let (sin, cos) = 30_f64.to_radians().sin_cos();
    let slope = [json!({"shape": {"half_space": [-sin, cos, 0]}, "position": [0.5, 0, 0]})];
    let height = |x: f64| ((x - 0.5) * sin + 0.32) / cos - 0.32;
    let then_to = |x: f64| [ride(height), vec![(0.1, [x, REST + height(x)], true)]].concat();
    assert_eq!(broken(&slope, &then_to(1.09)), None);
    assert_eq!(broken(&slope, &then_to(1.089)), Some(Property::NeverStuck));
}

#[test]
fn two_steps_in_one_move_but_only_if_both_are_there() {
    let leap = [(0.14, [0.14, 0.41], true)];
    let (low, high) = (block(0.32, 3.0, 0.28, 9.0), block(0.42, 3.0, 0.55, 9.0));
    assert_eq!(broken(&[low, high.clone()], &leap), None);
    assert_eq!(broken(&[high], &leap), Some(Property::NoFreeHeight));
}

#[test]
fn a_climb_up_a_crease_that_is_too_steep() {
    let climb = |degrees: f64| {
        let grade = degrees.to_radians().tan();
        let sunk = 0.32 * ((grade * grade + 5.0).sqrt() - 1.0);
        let side =
            |z: f64| json!({"shape": {"half_space": [-grade, 1, z]}, "position": [0.5, -sunk, 0]});
        broken(&[side(2.0), side(-2.0)], &ride(|x| (x - 0.5) * grade))
    };
    assert_eq!(climb(44.0), None);
    assert_eq!(climb(48.0), Some(Property::NoFreeHeight));
}

#[test]
fn a_climb_up_the_seams_of_a_steep_mesh() {
    let (sin, cos) = 50_f64.to_radians().sin_cos();
    let rows = (0..40).map(|row| f64::from(row) * 0.05);
    let vertices: Vec<_> = rows
        .flat_map(|s| [-2.0, 2.0].map(|z| [0.5 + s * cos, s * sin, z]))
        .collect();
    let triangles: Vec<_> = (0..78).map(|i| [i, i + 1, i + 2]).collect();
    let mesh = json!({"shape": {"mesh": {"vertices": vertices, "triangles": triangles}}});
    assert_eq!(
        broken(&[mesh], &ride(|x| ((x - 0.5) * sin + 0.32) / cos - 0.32)),
        Some(Property::NoFreeHeight)
    );
}
