//! The judge must notice each way in which a trace can be wrong.

use charctl_cli::judge::faults;
use charctl_cli::trace::Line;
use serde_json::{Value, json};

/// The faults of a two-tick walk to `end`, beside a sheet at x = 2 and a lift that rises.
fn judged(expect: Value, end: [f64; 3], lift_height: f64) -> Vec<String> {
    let scene = crate::scene(json!({
        "dt": 0.5,
        "bodies": [
            {"shape": {"half_space": [0, 1, 0]}},
            {"shape": {"mesh": {"vertices": [[2, -9, -9], [2, -9, 9], [2, 9, 0]], "triangles": [[0, 1, 2]]}}},
            {"name": "lift", "kind": "kinematic", "shape": {"ball": 1}, "position": [-9, 0, 0], "velocity": [0, 1, 0]},
        ],
        "script": [{"ticks": 2}],
        "expect": [expect],
    }));
    let line = |feet: [f64; 3], y: f64| -> Line {
        let lift = json!({"position": [-9, y, 0], "rotation": [0, 0, 0, 1], "velocity": [0, 1, 0]});
        serde_json::from_value(
            json!({"feet": feet, "grounded": true, "height": 1.8, "bodies": {"lift": lift}}),
        )
        .unwrap()
    };
    faults(
        &scene,
        &[line([0.5, 0.02, 0.0], 0.5), line(end, lift_height)],
    )
}

#[test]
fn each_expectation_passes_when_met_and_fails_when_not() {
    for (met, missed) in [
        (
            json!({"feet": {"x": [0.9, 1.1]}}),
            json!({"feet": {"x": [0.9, 1.1]}, "ticks": [1, 2]}),
        ),
        (json!({"grounded": true}), json!({"grounded": false})),
        (json!({"holding": null}), json!({"holding": "lift"})),
        (json!({"height": 1.8}), json!({"height": 1.801})),
        (json!({"speed": [0.9, 1.1]}), json!({"speed": [0, 0.9]})),
        (
            json!({"path": [0.9, 1.1], "ticks": [1, 2]}),
            json!({"path": [0.9, 1.1]}),
        ),
        (json!({"peak": [0, 0.03]}), json!({"peak": [0.03, 1]})),
        (
            json!({"still": 0.6, "ticks": [1, 2]}),
            json!({"still": 0.6, "ticks": [1, 2], "on": "lift"}),
        ),
        (
            json!({"body": "lift", "position": {"y": [1, 1]}}),
            json!({"body": "lift", "position": {"z": [1, 1]}}),
        ),
        (
            json!({"body": "lift", "velocity": {"y": [1, 1]}}),
            json!({"body": "lift", "velocity": {"x": [1, 1]}}),
        ),
        (
            json!({"body": "lift", "offset": {"x": [-10, -10]}}),
            json!({"body": "lift", "offset": {"x": [-9, -9]}}),
        ),
        (
            json!({"body": "lift", "stuck_in": null}),
            json!({"body": "lift", "stuck_in": "wall"}),
        ),
        (json!({}), json!({"body": "lift", "depth": [0, 1]})),
    ] {
        assert_eq!(judged(met.clone(), [1.0, 0.02, 0.0], 1.0), [""; 0], "{met}");
        assert_eq!(
            judged(missed.clone(), [1.0, 0.02, 0.0], 1.0).len(),
            1,
            "{missed}"
        );
    }
}

#[test]
fn every_scene_is_checked_for_overlap_crossing_and_slip() {
    assert_eq!(
        judged(json!({}), [1.0, -0.003, 0.0], 1.0),
        ["tick 2: 3.0 mm inside body 0"]
    );
    assert_eq!(
        judged(json!({"overlap": 0.004}), [1.0, -0.003, 0.0], 1.0),
        [""; 0]
    );
    assert_eq!(
        judged(json!({}), [3.0, 0.02, 0.0], 1.0),
        ["tick 2: passed through body 1"]
    );
    assert_eq!(
        judged(json!({}), [1.0, 0.02, 0.0], 0.5),
        ["tick 2: lift does not move as the scene says"]
    );
}

/// The faults of one tick at the origin with this `config` and `facing`, beside `body`.
fn judged_beside(config: Value, facing: Value, body: Value) -> Vec<String> {
    let scene = json!({"config": config, "bodies": [body], "script": [{"ticks": 1}]});
    let state =
        json!({"position": body["position"], "rotation": [0, 0, 0, 1], "velocity": [0, 0, 0]});
    let line = json!({"feet": [0, 0, 0], "grounded": true, "height": 1.8, "facing": facing, "bodies": {"other": state}});
    // The judge needs no controller, so the options are not held to its rules.
    faults(
        &serde_json::from_value(scene).unwrap(),
        &[serde_json::from_value(line).unwrap()],
    )
}

#[test]
fn each_shape_overlaps_what_is_in_its_own_outline() {
    let kerb = json!({"shape": {"cuboid": [1, 0.1, 1]}, "position": [1.295, 0, 0]});
    let post = json!({"shape": {"cuboid": [0.1, 1, 0.1]}, "position": [0.395, 1, 0.39]});
    let inside = ["tick 1: 5.0 mm inside body 0"];
    for (shape, at_kerb, at_post) in [
        ("capsule", &[][..], &[][..]),
        ("cylinder", &inside, &[]),
        ("box", &inside, &inside),
    ] {
        let beside =
            |body: &Value| judged_beside(json!({"shape": shape}), json!([1, 0, 0]), body.clone());
        assert_eq!(beside(&kerb), at_kerb, "{shape}");
        assert_eq!(beside(&post), at_post, "{shape}");
    }
}

#[test]
fn a_box_is_judged_by_its_real_facing() {
    let wall = json!({"shape": {"half_space": [-1, 0, 0]}, "position": [0.9, 0, 0]});
    let facing = |way| judged_beside(json!({"shape": "box", "length": 2}), way, wall.clone());
    assert_eq!(facing(json!([0, 0, 1])), [""; 0]);
    assert_eq!(facing(json!([1, 0, 0])), ["tick 1: 100.0 mm inside body 0"]);
    assert_eq!(facing(json!(null)), ["tick 1: the box has no facing"]);
}

#[test]
fn another_character_has_the_shape_of_the_config() {
    let other = json!({
        "name": "other", "kind": "character", "position": [0.59, 0.9, 0.58],
        "shape": {"capsule": {"half_height": 0.6, "radius": 0.3}},
    });
    let shaped = |shape| judged_beside(json!({"shape": shape}), json!([1, 0, 0]), other.clone());
    assert_eq!(shaped("cylinder"), [""; 0]);
    assert_eq!(shaped("box"), ["tick 1: 10.0 mm inside other"]);
}
