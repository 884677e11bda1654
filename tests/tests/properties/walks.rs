//! The checks on a whole walk must pass the real controller, and catch one that is broken. A broken
//! one is the real one, playing with other limits than the scene says.

use charctl_cli::runner;
use charctl_cli::scene::Scene;
use charctl_cli::soak::{self, Property};
use serde_json::{Value, json};

const SHAPES: [&str; 3] = ["capsule", "cylinder", "box"];

/// A floor with a step of this height from x = 1 on, and a walk along X from `start`.
fn scene(shape: &str, height: f64, start: [f64; 2], speeds: &[f64], expect: Value) -> Scene {
    let step = json!({"shape": {"cuboid": [5, height, 5]}, "position": [6, 0, 0]});
    let walks = speeds
        .iter()
        .map(|speed| json!({"ticks": 200, "walk": [speed, 0, 0]}));
    let script: Vec<_> = [json!({"ticks": 1})].into_iter().chain(walks).collect();
    let scene = json!({
        "dt": 0.01,
        "config": {"shape": shape},
        "character": {"feet": [start[0], start[1] + 0.02, 0]},
        "bodies": [{"shape": {"half_space": [0, 1, 0]}}, step],
        "script": script,
        "expect": expect,
    });
    serde_json::from_value(scene).unwrap()
}

/// The property that fails with a controller that `tamper` has changed the scene for.
fn broken(scene: &Scene, tamper: impl Fn(&mut Scene)) -> Option<Property> {
    let controller = |scene: &Scene| {
        let mut scene = scene.clone();
        tamper(&mut scene);
        Ok(runner::run(&scene).unwrap())
    };
    let violation = soak::check_walk(scene, &controller).err()?;
    Some(violation.property)
}

#[test]
fn a_legal_step_that_is_refused_and_a_high_one_that_is_climbed() {
    for shape in SHAPES {
        let path = |range: [f64; 2]| json!([{"path": range, "ticks": [2, 201]}]);
        let low = scene(shape, 0.28, [0.0; 2], &[1.0], path([1.99, 2.01]));
        let high = scene(shape, 0.32, [0.0; 2], &[1.0], path([0.0, 0.69]));
        for (scene, wrong_limit) in [(low, 0.27), (high, 0.33)] {
            assert_eq!(broken(&scene, |_| {}), None);
            assert_eq!(
                broken(&scene, |scene| scene.config.max_step_height = wrong_limit),
                Some(Property::LegalIsWalked)
            );
        }
    }
}

#[test]
fn a_step_that_is_a_wall_at_one_rate_or_speed_but_not_at_a_tie() {
    for shape in SHAPES {
        let weaker_if = |is_weak: fn(&Scene) -> bool, by: f64| {
            move |scene: &mut Scene| {
                scene.config.max_step_height -= if is_weak(scene) { by } else { 0.0 }
            }
        };
        let fast_ticks: fn(&Scene) -> bool = |scene| scene.dt < 0.005;
        let slow_walk: fn(&Scene) -> bool = |scene| scene.script[1].walk[0] < 0.6;
        let walk = |height| scene(shape, height, [0.0; 2], &[1.0], json!([]));
        assert_eq!(broken(&walk(0.2), |_| {}), None);
        for is_weak in [fast_ticks, slow_walk] {
            assert_eq!(
                broken(&walk(0.2), weaker_if(is_weak, 0.2)),
                Some(Property::AnyRate)
            );
            assert_eq!(broken(&walk(0.299), weaker_if(is_weak, 0.002)), None);
        }
    }
}

#[test]
fn a_step_that_is_only_gone_down_but_not_a_drop_that_is_too_high() {
    for shape in SHAPES {
        let down_and_back = |height| {
            let mut scene = scene(shape, height, [2.0, height], &[-1.0, 1.0], json!([]));
            scene.config.snap_distance = 0.6;
            scene
        };
        assert_eq!(broken(&down_and_back(0.25), |_| {}), None);
        assert_eq!(broken(&down_and_back(0.35), |_| {}), None);
        assert_eq!(
            broken(&down_and_back(0.25), |scene| scene.config.max_step_height =
                0.2),
            Some(Property::WayBack)
        );
    }
}
