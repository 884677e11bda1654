//! The soak in moving rooms, and that its check catches a controller that ignores the motion.

use std::path::Path;

use charctl_cli::runner::Runner;
use charctl_cli::scene::Scene;
use charctl_cli::soak::moving::{self, Motion, pushing, steady};
use charctl_cli::soak::{self, Property};
use charctl_cli::stage::Stage;
use charctl_cli::{runner, trace::Line};
use charctl_rapier::prelude::*;
use glam::DVec3;
use serde_json::{Value, json};

const MOVES: u64 = 30_000;

/// A floor and these `props`, moving at `velocity`.
fn room(velocity: [f64; 3], props: &[Value], script: Value) -> Scene {
    let floor = json!({"shape": {"compound": [{"shape": {"cuboid": [9, 0.5, 9]}, "position": [0, -0.5, 0]}]}});
    let bodies = [&[floor], props].concat();
    let scene: Scene = serde_json::from_value(json!({"bodies": bodies, "script": script})).unwrap();
    Motion::through_origin(velocity.into(), &scene).apply(&scene)
}

fn jump() -> Value {
    json!([{"ticks": 5, "input": {}}, {"ticks": 70, "input": {"jump": true}}])
}

#[test]
fn hold_in_generated_rooms() {
    let mut failures = Vec::new();
    moving::run(MOVES, 1, None, |failure| {
        let path = crate::scratch().join(format!("{}.json", failure.name));
        failures.push(format!("{}: {}", path.display(), failure.violation));
        failure.scene.write(&path)
    })
    .unwrap();
    assert_eq!(failures, [""; 0]);
}

/// Each was once a failure of the check, which its `about` describes.
#[test]
fn the_saved_cases_play_as_at_rest() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/properties/rooms");
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let scene = Scene::read(&path).unwrap();
        let result = pushing::check(&scene).and_then(|_| steady::check(&scene));
        assert_eq!(result.err(), None, "{}", path.display());
    }
}

#[test]
fn a_knife_that_comes_out_of_a_moving_wall_is_caught() {
    let knife = json!({
        "name": "knife", "kind": "dynamic", "shape": {"cuboid": [0.1, 0.02, 0.02]}, "position": [2, 1, 3],
        "velocity": [15, 0, 0], "tip": {"point": [0.1, 0, 0], "axis": [1, 0, 0]},
    });
    let wall = json!({"shape": {"cuboid": [0.2, 2, 2]}, "position": [4, 2, 3], "penetrable": true});
    let scene = room(
        [0.0, 0.0, 9.0],
        &[knife, wall],
        json!([{"ticks": 30, "input": {}}]),
    );
    assert_eq!(steady::check(&scene), Ok(30));
    let loses = |runner: &mut Runner<'_>, velocity: DVec3| {
        let Stage { world, .. } = runner.stage_mut();
        let pin = world.impulse_joints.iter().next().map(|(pin, _)| pin);
        if let Some(pin) = pin.filter(|_| velocity != DVec3::ZERO) {
            world.impulse_joints.remove(pin, true);
        }
    };
    let violation = steady::check_with(&scene, &loses).unwrap_err();
    assert!(violation.figures.contains("is stuck in"), "{violation}");
}

#[test]
fn a_jump_that_loses_a_little_of_the_rooms_velocity_is_caught() {
    let scene = room([20.0, 0.0, 0.0], &[], jump());
    assert_eq!(steady::check(&scene), Ok(75));
    let loses = |runner: &mut Runner<'_>, velocity: DVec3| {
        let hero = runner.hero_mut();
        if hero.events().any(|event| event == Event::LeftGround) {
            hero.knock_back(velocity.as_vec3() / -1000.0).unwrap();
        }
    };
    let violation = steady::check_with(&scene, &loses).unwrap_err();
    assert_eq!(violation.property, Property::SameWhenMoving);
}

#[test]
fn a_throw_that_is_relative_to_the_world_is_caught() {
    let ball = json!({"name": "ball", "kind": "dynamic", "grabbable": true, "shape": {"ball": 0.2}, "position": [2, 0.2, 0]});
    let script = json!([
        {"ticks": 5, "input": {}},
        {"ticks": 30, "input": {}, "look": [2, -1.42, 0], "grab": true},
        {"ticks": 1, "input": {}, "throw": 12},
    ]);
    let scene = room([0.0, 0.0, 3.0], &[ball], script);
    assert_eq!(steady::check(&scene), Ok(36));
    let was_holding = std::cell::Cell::new(None);
    let forgets = |runner: &mut Runner<'_>, velocity: DVec3| {
        let held = runner.hero_mut().held();
        if let (Some(ball), None) = (was_holding.replace(held), held) {
            let ball = &mut runner.stage_mut().world.bodies[ball];
            ball.set_linvel(ball.linvel() - velocity.as_vec3(), true);
        }
    };
    let violation = steady::check_with(&scene, &forgets).unwrap_err();
    assert!(violation.figures.contains("moves at"), "{violation}");
}

#[test]
fn a_falling_room_fails_from_its_file_until_jumps_keep_its_speed() {
    let mut scene = room([0.0, -20.0, 0.0], &[], jump());
    let path = crate::scratch().join("falling-room.json");
    scene.write(&path).unwrap();
    let violation = soak::check(&Scene::read(&path).unwrap()).unwrap().unwrap();
    assert_eq!(
        (violation.property, violation.tick),
        (Property::SameWhenMoving, 7)
    );
    scene
        .config
        .others
        .insert("downward_carry".into(), json!(1));
    assert_eq!(soak::check(&scene), Ok(None));
}

/// Why the check puts loose bodies where they were at rest. The character is out of their way.
#[test]
fn the_engine_alone_plays_a_moving_room_differently() {
    let knife = json!({
        "name": "knife", "kind": "dynamic", "shape": {"cuboid": [0.1, 0.02, 0.02]}, "position": [5, 1, 0],
        "velocity": [0, -9, 0], "spin": [3, 2, 9], "tip": {"point": [0.1, 0, 0], "axis": [1, 0, 0]},
    });
    let end = |velocity| {
        let scene = room(
            velocity,
            std::slice::from_ref(&knife),
            json!([{"ticks": 60, "input": {}}]),
        );
        let Line { bodies, .. } = runner::run(&scene).unwrap().pop().unwrap();
        DVec3::from(bodies["knife"].position) - DVec3::from(bodies["room"].position)
    };
    assert!(end([50.0, 0.0, 0.0]).distance(end([0.0; 3])) > 0.1);
}

#[test]
fn a_push_into_a_wall_or_onto_a_head_is_caught() {
    let wall = json!({"shape": {"cuboid": [0.5, 2, 2]}, "position": [-1.5, 2, 0]});
    let other = json!({
        "name": "other", "kind": "character", "position": [1, 0.42, 0],
        "shape": {"capsule": {"half_height": 0.1, "radius": 0.3}},
    });
    let mut scene = room([0.0; 3], &[wall, other], json!([{"ticks": 9, "input": {}}]));
    (scene.config.others).insert("pushes_characters".to_owned(), true.into());
    assert!(pushing::check(&scene).is_ok());
    for (place, moves, property) in [
        (Vector::new(-0.8, 0.02, 0.0), 0, Property::EndsClear),
        (Vector::new(1.0, 0.85, 0.0), 1, Property::OffHeads),
    ] {
        let ticks = std::cell::Cell::new(0);
        let misplaces = |runner: &mut Runner<'_>| {
            if ticks.replace(ticks.get() + 1) == 5 {
                let mut world = std::mem::take(&mut runner.stage_mut().world);
                let hero = runner.hero_mut();
                hero.teleport(&mut world, place).unwrap();
                for _ in 0..moves {
                    hero.move_by(&mut world, Vector::Y * -0.1, 0.01).unwrap();
                }
                runner.stage_mut().world = world;
            }
        };
        let violation = pushing::check_with(&scene, &misplaces).unwrap_err();
        assert_eq!(violation.property, property);
    }
}
