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
