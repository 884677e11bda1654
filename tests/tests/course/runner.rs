//! A scene's bodies must be what the scene says, whatever Rapier's defaults are.

use charctl_cli::stage::Stage;
use charctl_cli::{judge, runner};
use serde_json::json;

#[test]
fn bodies_keep_their_stated_motion() {
    let lopsided = json!({"compound": [{"shape": {"ball": 0.5}, "position": [2, 0, 0]}]});
    let scene = crate::scene(json!({
        "gravity": 0,
        "bodies": [
            {"name": "slow", "kind": "kinematic", "shape": {"ball": 1}, "position": [0, 9, 0], "velocity": [0.002, 0, 0]},
            {"name": "crank", "kind": "kinematic", "shape": lopsided, "position": [0, 0, 9], "spin": [0, 2, 0]},
            {"name": "shot", "kind": "dynamic", "shape": {"ball": 0.1}, "position": [9, 0, 0], "velocity": [900, 0, 0]},
        ],
        "script": [{"ticks": 300}],
        "expect": [
            {"body": "slow", "position": {"x": [0.0099, 0.0101]}},
            {"body": "shot", "velocity": {"x": [899, 901]}, "ticks": [1, 300]},
        ],
    }));
    assert_eq!(
        judge::faults(&scene, &runner::run(&scene).unwrap()),
        [""; 0]
    );
}

#[test]
fn a_body_has_its_stated_mass_before_the_first_step() {
    let sheet =
        json!({"mesh": {"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "triangles": [[0, 1, 2]]}});
    for shape in [
        json!({"ball": 2}),
        json!({"compound": [{"shape": {"ball": 1}}, {"shape": sheet}]}),
        sheet,
    ] {
        let body = json!({"name": "it", "kind": "dynamic", "mass": 7, "shape": shape});
        let stage = Stage::new(&crate::scene(json!({"bodies": [body], "script": []}))).unwrap();
        let mass = stage.world.bodies[stage.handles[0].unwrap()].mass();
        assert!((mass - 7.0).abs() < 1e-4, "{shape} weighs {mass}");
    }
}

#[test]
fn the_motor_plays_a_step_with_input_by_the_named_options() {
    let mut scene = crate::scene(json!({
        "config": {"walk_speed": 2, "braking": 10, "crouch_height_factor": 0.5},
        "bodies": [{"shape": {"half_space": [0, 1, 0]}}],
        "script": [
            {"ticks": 30, "input": {"direction": [1, 0, 0]}},
            {"ticks": 30, "input": {"crouch": true}},
            {"ticks": 90, "input": {}, "knock_back": [0, 0, 10]},
        ],
        "expect": [
            {"speed": [1.99, 2.01], "ticks": [20, 30]},
            {"height": 0.9, "ticks": [31, 60]},
            {"feet": {"z": [4.9, 5.1]}},
        ],
    }));
    assert_eq!(
        judge::faults(&scene, &runner::run(&scene).unwrap()),
        [""; 0]
    );

    scene.config.others.insert("braking".into(), json!(-1));
    let fault = runner::run(&scene).unwrap_err().to_string();
    assert!(fault.contains("braking"), "{fault}");
}
