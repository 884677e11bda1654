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
