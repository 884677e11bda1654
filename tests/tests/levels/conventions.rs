//! Other units and up axes, and level files in scenes.

use charctl_cli::import::{self, Convention, Scale};
use charctl_cli::runner::Runner;
use charctl_cli::scene::{Scene, Shape};
use serde_json::{Value, json};

use crate::fixture::*;

/// A floor of 2 by 3 m, 1 m up, in centimetres and with Z up.
const FLOOR: &str = "v 0 0 100\nv 200 0 100\nv 200 300 100\nv 0 300 100\nf 1 2 3 4";
const BOUNDS: [[f64; 3]; 2] = [[0.0, 1.0, -3.0], [2.0, 1.0, 0.0]];

fn scene(shapes: &[Value]) -> Result<Scene, String> {
    saved("floor.obj", FLOOR);
    saved("square.glb", Gltf::square().glb());
    let bodies: Vec<_> = shapes.iter().map(|shape| json!({"shape": shape})).collect();
    let scene = json!({
        "character": {"feet": [1, 1.2, -1]},
        "bodies": bodies,
        "script": [{"ticks": 60}],
    });
    Scene::read(&saved("scene.json", scene.to_string())).map_err(|error| error.to_string())
}

#[test]
fn a_level_is_scaled_and_turned_but_not_mirrored() {
    let convention = Convention {
        scale: "0.01".parse().unwrap(),
        z_up: true,
    };
    let mesh = import::read(&saved("floor.obj", FLOOR), convention).unwrap();
    assert_floor(&mesh, BOUNDS, 6.0);
}

#[test]
fn a_scale_is_a_finite_number_above_zero() {
    for text in ["0", "-1", "nan", "inf", "0,01", "cm"] {
        assert!(text.parse::<Scale>().is_err(), "{text}");
    }
}

#[test]
fn a_scene_takes_a_level_in_either_form_and_writes_it_back() {
    let scene = scene(&[
        json!({"level": {"path": "floor.obj", "scale": 0.01, "z_up": true}}),
        json!({"level": "square.glb"}),
        json!({"level": {"path": "square.glb", "scale": 2}}),
        json!({"obj": "square.glb"}),
    ])
    .unwrap();
    let mesh = |body: usize| match &scene.bodies[body].shape {
        Shape::Level(file) => &file.mesh,
        Shape::Obj(file) => &file.mesh,
        shape => panic!("{shape:?}"),
    };
    assert_floor(mesh(0), BOUNDS, 6.0);
    assert_floor(mesh(1), [[0.0; 3], [1.0, 0.0, 1.0]], 1.0);
    assert_floor(mesh(2), [[0.0; 3], [2.0, 0.0, 2.0]], 4.0);
    assert_eq!(mesh(3), mesh(1));

    let mut runner = Runner::new(&scene).unwrap();
    let lines = (scene.ticks()).map(|(step, first)| runner.tick(step, first).unwrap());
    let feet = lines.last().unwrap().feet;
    assert!((feet[1] - 1.0).abs() < 0.05, "{feet:?}");

    let copy = saved("copy.json", "");
    scene.write(&copy).unwrap();
    assert_eq!(Scene::read(&copy).unwrap(), scene);
}

#[test]
fn a_wrong_level_in_a_scene_is_refused() {
    for (level, message) in [
        (
            json!({"path": "floor.obj", "zup": true}),
            "unknown field `zup`",
        ),
        (json!({"path": "floor.obj", "scale": 0}), "a scale must be"),
        (
            json!({"path": "floor.obj", "scale": 1e11}),
            "floor.obj: a scale of",
        ),
        (json!({"scale": 2}), "missing field `path`"),
        (json!(3), "expected a path, or an object"),
        (json!("absent.glb"), "bodies[0].shape: "),
    ] {
        let error = scene(&[json!({"level": level})]).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}
