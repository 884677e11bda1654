//! The checks must catch a wrong move of a flat shape, and let the right one beside it pass. The
//! traces are made up.

use charctl_cli::scene::{Scene, Step};
use charctl_cli::soak::{Property, Watch};
use charctl_cli::trace::Line;
use glam::DVec3;
use serde_json::{Value, json};

/// The default skin, which is the height of feet that rest on the floor.
const SKIN: f64 = 0.02;
const SHAPES: [&str; 2] = ["cylinder", "box"];

/// A tick on the ground. Facings are in degrees from X toward Z.
#[derive(Clone, Copy, Default)]
struct Tick {
    /// The translation asked for along X.
    asked: f64,
    /// From where the feet start.
    feet: [f64; 3],
    wanted_facing: f64,
    facing: f64,
}

fn walk(asked: f64, x: f64, y: f64) -> Tick {
    Tick {
        asked,
        feet: [x, y, 0.0],
        ..Tick::default()
    }
}

fn turn(facing: f64, feet: [f64; 3]) -> Tick {
    Tick {
        asked: 0.0,
        feet,
        wanted_facing: facing,
        facing,
    }
}

/// The first property that `ticks` break, from the origin of a floor with `bodies` on it.
fn broken(config: Value, bodies: &[Value], ticks: &[Tick]) -> Option<Property> {
    broken_by(json!({"facing": [1, 0, 0]}), config, bodies, ticks)
}

fn broken_by(
    character: Value,
    config: Value,
    bodies: &[Value],
    ticks: &[Tick],
) -> Option<Property> {
    let bodies = [&[json!({"shape": {"half_space": [0, 1, 0]}})], bodies].concat();
    let scene = json!({"character": character, "config": config, "bodies": bodies, "script": []});
    let scene: Scene = serde_json::from_value(scene).unwrap();
    let solid = Watch::solid_of(&scene);
    let mut watch = Watch::new(&scene, &solid);
    let way = |degrees: f64| Some([degrees.to_radians().cos(), 0.0, degrees.to_radians().sin()]);
    let landing = walk(1e-9, 0.0, 0.0);
    [&[landing], ticks].concat().into_iter().find_map(|tick| {
        let step = Step {
            walk: [tick.asked / scene.dt, 0.0, 0.0],
            facing: way(tick.wanted_facing),
            ..Step::default()
        };
        let wanted = DVec3::new(tick.asked, -scene.gravity * scene.dt * scene.dt, 0.0);
        let line = Line {
            feet: (DVec3::from(tick.feet) + DVec3::Y * SKIN).into(),
            grounded: true,
            facing: way(tick.facing),
            ..Line::start(&scene)
        };
        Some(watch.see(&step, wanted, &line).err()?.property)
    })
}

/// Asserts what each flat shape breaks.
#[track_caller]
fn assert_breaks(bodies: &[Value], ticks: &[Tick], property: Option<Property>) {
    for shape in SHAPES {
        assert_eq!(
            broken(json!({"shape": shape}), bodies, ticks),
            property,
            "{shape}"
        );
    }
}

/// What a box that is 2.4 m long breaks.
fn broken_by_long_box(bodies: &[Value], ticks: &[Tick]) -> Option<Property> {
    broken(json!({"shape": "box", "length": 2.4}), bodies, ticks)
}

/// A box on the floor from `x` on, and right across the way.
fn block(x: f64, depth: f64, height: f64) -> Value {
    json!({"shape": {"cuboid": [depth / 2.0, height, 9]}, "position": [x + depth / 2.0, 0, 0]})
}

/// Ground that rises along X from `x` on.
fn slope(x: f64, degrees: f64) -> Value {
    let (sin, cos) = degrees.to_radians().sin_cos();
    json!({"shape": {"half_space": [-sin, cos, 0]}, "position": [x, 0, 0]})
}

/// How far an edge that is `past` the foot of a slope is lifted.
fn lift(past: f64, degrees: f64) -> f64 {
    let angle = degrees.to_radians();
    (past * angle.tan() + SKIN / angle.cos() - SKIN).max(0.0)
}

/// Ticks of 1 cm along X, with the feet lifted as `lift` says for each place of the front.
fn ride(lift: impl Fn(f64) -> f64) -> Vec<Tick> {
    let places = (1..100).map(|tick| f64::from(tick) / 100.0);
    places.map(|x| walk(0.01, x, lift(x + 0.3))).collect()
}

#[test]
fn an_overlap_of_the_bottom_edge() {
    let kerb = [block(0.35, 1.0, 0.05)];
    assert_breaks(&kerb, &[walk(0.06, 0.03, 0.0)], None);
    assert_breaks(&kerb, &[walk(0.06, 0.055, 0.0)], Some(Property::EndsClear));
}

#[test]
fn a_way_through_a_thin_wall_but_not_round_a_post() {
    let post = json!({"shape": {"cuboid": [0.005, 9, 0.005]}, "position": [1, 0, 0]});
    let leap = [walk(3.0, 2.5, 0.0)];
    assert_breaks(&[post], &leap, None);
    assert_breaks(
        &[block(1.0, 0.01, 9.0)],
        &leap,
        Some(Property::CrossesNothing),
    );
}

#[test]
fn a_stride_that_is_too_long_or_too_short() {
    assert_breaks(&[], &[walk(0.1, 0.1, 0.0)], None);
    assert_breaks(&[], &[walk(0.1, 0.101, 0.0)], Some(Property::NoFarther));
    assert_breaks(&[], &[walk(0.1, 0.099, 0.0)], Some(Property::NeverStuck));
}

#[test]
fn a_catch_on_a_seam_in_the_floor_or_in_a_wall() {
    let tile = |x: f64| json!({"shape": {"cuboid": [1, 1, 1]}, "position": [x, -1, 0]});
    let panel = |x: f64| json!({"shape": {"cuboid": [1, 2, 1]}, "position": [x, 0, 1.32]});
    for seam in [[-0.65, 1.35].map(tile), [-0.65, 1.35].map(panel)] {
        assert_breaks(&seam, &[walk(0.1, 0.1, 0.0)], None);
        assert_breaks(&seam, &[walk(0.1, 0.03, 0.0)], Some(Property::NeverStuck));
    }
}

#[test]
fn creeping() {
    let idle = |speed: f64| {
        (0..60)
            .map(|tick| walk(0.0, speed * f64::from(tick), 0.0))
            .collect::<Vec<_>>()
    };
    assert_breaks(&[], &idle(0.0), None);
    assert_breaks(&[], &idle(5e-5), Some(Property::Rests));
}

#[test]
fn a_climb_up_a_slope_that_is_too_steep() {
    for (degrees, property) in [(44.0, None), (48.0, Some(Property::NoFreeHeight))] {
        assert_breaks(
            &[slope(0.5, degrees)],
            &ride(|front| lift(front - 0.5, degrees)),
            property,
        );
    }
}

#[test]
fn a_whole_step_at_once_unless_it_is_too_high() {
    for (height, property) in [(0.29, None), (0.32, Some(Property::NoFreeHeight))] {
        let ticks = ride(|front| if front > 0.505 - SKIN { height } else { 0.0 });
        assert_breaks(&[block(0.505, 3.0, height)], &ticks, property);
    }
}

#[test]
fn a_jump_onto_an_edge_but_not_a_lift_by_nothing() {
    let scene = |bodies: Value| -> Scene {
        let scene = json!({"config": {"shape": "cylinder", "max_step_height": 0}, "bodies": bodies, "script": []});
        serde_json::from_value(scene).unwrap()
    };
    let floor = json!({"shape": {"half_space": [0, 1, 0]}});
    for (bodies, property) in [
        (json!([floor, block(0.32, 3.0, 0.04)]), None),
        (json!([floor]), Some(Property::NoFreeHeight)),
    ] {
        let scene = scene(bodies);
        let solid = Watch::solid_of(&scene);
        let line = Line {
            feet: [0.05, SKIN + 0.215, 0.0],
            ..Line::start(&scene)
        };
        let seen = Watch::new(&scene, &solid).see(&Step::default(), [0.05, 0.2, 0.0].into(), &line);
        assert_eq!(seen.err().map(|violation| violation.property), property);
    }
}

#[test]
fn a_turn_through_a_post_but_not_past_one() {
    let post = |at: f64| {
        [1.0, -1.0].map(
            |side| json!({"shape": {"cuboid": [0.01, 9, 0.01]}, "position": [at, 0, at * side]}),
        )
    };
    let quarter = [turn(90.0, [0.0; 3])];
    assert_eq!(broken_by_long_box(&post(0.95), &quarter), None);
    assert_eq!(
        broken_by_long_box(&post(0.4), &quarter),
        Some(Property::TurnsThroughNothing)
    );
}

/// A box that is spawned with no facing takes its first at once, so that is no turn.
#[test]
fn a_turn_through_a_post_after_the_first_facing() {
    let posts =
        [0.4, -0.4].map(|z| json!({"shape": {"cuboid": [0.01, 9, 0.01]}, "position": [0.4, 0, z]}));
    let broken = |ticks: &[Tick]| {
        broken_by(
            json!({}),
            json!({"shape": "box", "length": 2.4}),
            &posts,
            ticks,
        )
    };
    assert_eq!(broken(&[]), None);
    assert_eq!(
        broken(&[turn(90.0, [0.0; 3])]),
        Some(Property::TurnsThroughNothing)
    );
}

#[test]
fn a_turn_right_round_in_a_corridor() {
    let corridor = |half_width: f64| {
        [1.0, -1.0].map(|side| json!({"shape": {"half_space": [0, 0, -side]}, "position": [0, 0, side * half_width]}))
    };
    let half = [turn(180.0, [0.0; 3])];
    assert_eq!(broken_by_long_box(&corridor(1.3), &half), None);
    assert_eq!(
        broken_by_long_box(&corridor(0.4), &half),
        Some(Property::TurnsThroughNothing)
    );
}

#[test]
fn a_turn_moves_a_box_only_out_from_something() {
    let wall = json!({"shape": {"half_space": [0, 0, -1]}, "position": [0, 0, 0.32]});
    let out = [turn(90.0, [0.0, 0.0, -0.9])];
    assert_eq!(broken_by_long_box(&[wall], &out), None);
    assert_eq!(broken_by_long_box(&[], &out), Some(Property::NoFarther));
}

#[test]
fn a_turn_raises_a_box_only_on_a_walkable_slope() {
    // The front's corner swings forward as it turns.
    for (degrees, property) in [(40.0, None), (70.0, Some(Property::NoFreeHeight))] {
        let ticks: Vec<_> = (1..=28)
            .map(|tick| {
                let facing = f64::from(tick) / 2.0;
                let (sin, cos) = facing.to_radians().sin_cos();
                turn(
                    facing,
                    [0.0, lift(1.2 * cos + 0.3 * sin - 1.22, degrees), 0.0],
                )
            })
            .collect();
        assert_eq!(
            broken_by_long_box(&[slope(1.22, degrees)], &ticks),
            property
        );
    }
}

#[test]
fn a_turn_that_is_refused_with_room_for_it() {
    let refused = [Tick {
        wanted_facing: 90.0,
        ..Tick::default()
    }];
    assert_eq!(broken_by_long_box(&[block(1.23, 1.0, 3.0)], &refused), None);
    assert_eq!(
        broken_by_long_box(&[], &refused),
        Some(Property::NeverStuck)
    );
}
