//! The energy check catches a controller that is broken, and passes the one that is not.

use std::cell::Cell;
use std::path::Path;

use charctl_cli::runner::Runner;
use charctl_cli::scene::Scene;
use charctl_cli::soak::Property;
use charctl_cli::soak::moving::energy::{self, Tamper};
use charctl_rapier::prelude::*;
use serde_json::json;

const ROOM_VELOCITY: [f32; 3] = [30.0, 0.0, -10.0];

/// A character with weight on a slab, and a ball some way off, on a floor that moves.
fn scene() -> Scene {
    let scene = json!({
        "config": {"weight": 80},
        "character": {"feet": [0, 0.22, 0]},
        "bodies": [
            {"name": "room", "kind": "kinematic", "velocity": ROOM_VELOCITY,
             "shape": {"cuboid": [50, 0.5, 50]}, "position": [0, -0.5, 0]},
            {"name": "slab", "kind": "dynamic", "velocity": ROOM_VELOCITY, "mass": 50,
             "shape": {"cuboid": [1, 0.1, 1]}, "position": [0, 0.1, 0]},
            {"name": "ball", "kind": "dynamic", "velocity": ROOM_VELOCITY, "mass": 20,
             "shape": {"ball": 0.2}, "position": [0, 0.2, 5]}
        ],
        "script": [{"ticks": 30, "input": {}}]
    });
    serde_json::from_value(scene).unwrap()
}

fn failure(tamper: Tamper<'_>) -> Option<Property> {
    let result = energy::check_with(&scene(), tamper);
    result.err().map(|violation| violation.property)
}

fn body<'r>(runner: &'r mut Runner<'_>, index: usize) -> &'r mut RigidBody {
    let stage = runner.stage_mut();
    &mut stage.world.bodies[stage.handles[index].unwrap()]
}

#[test]
fn a_sound_controller_passes() {
    assert_eq!(failure(&|_| {}), None);
}

#[test]
fn a_body_that_is_driven_on_is_caught() {
    let drive = |runner: &mut Runner<'_>| body(runner, 2).apply_impulse(Vector::Z * 0.5, true);
    assert_eq!(failure(&drive), Some(Property::NoFreeEnergy));
}

#[test]
fn a_character_that_is_thrown_is_caught() {
    let ticks = Cell::new(0);
    let throw = |runner: &mut Runner<'_>| {
        if ticks.replace(ticks.get() + 1) == 60 {
            runner.hero_mut().knock_back(Vector::Y * 2.5).unwrap();
        }
    };
    assert_eq!(failure(&throw), Some(Property::NoFreeEnergy));
}

#[test]
fn a_character_that_is_thrown_beside_a_body_that_creeps_is_caught() {
    let mut scene = scene();
    scene.character.feet = [4.0, 0.02, 0.0];
    let post = json!({
        "name": "post", "kind": "dynamic", "mass": 500, "position": [4.63, 1, 0],
        "velocity": ROOM_VELOCITY, "shape": {"cuboid": [0.3, 1, 1]},
    });
    scene.bodies.push(serde_json::from_value(post).unwrap());
    let creep = |runner: &mut Runner<'_>| body(runner, 3).apply_impulse(Vector::Z * 0.5, true);
    assert_eq!(energy::check_with(&scene, &creep).err(), None);
    let ticks = Cell::new(0);
    let throw = |runner: &mut Runner<'_>| {
        creep(runner);
        if ticks.replace(ticks.get() + 1) == 60 {
            runner.hero_mut().knock_back(Vector::Y * 2.5).unwrap();
        }
    };
    let violation = energy::check_with(&scene, &throw).unwrap_err();
    assert_eq!(violation.property, Property::NoFreeEnergy);
}

/// One that brakes lends its speed to its neighbours. One that stands must lend nothing.
#[test]
fn a_character_that_is_thrown_beside_one_that_pushes_is_caught() {
    let mut scene = scene();
    (scene.config.others).insert("pushes_characters".to_owned(), true.into());
    scene.character.feet = [4.0, 0.02, 0.0];
    let other = json!({
        "name": "other", "kind": "character", "position": [4.63, 0.92, 0],
        "shape": {"capsule": {"half_height": 0.6, "radius": 0.3}},
    });
    scene.bodies.push(serde_json::from_value(other).unwrap());
    assert_eq!(energy::check(&scene).err(), None);
    let ticks = Cell::new(0);
    let throw = |runner: &mut Runner<'_>| {
        if ticks.replace(ticks.get() + 1) == 60 {
            runner.hero_mut().knock_back(Vector::Y * 2.5).unwrap();
        }
    };
    let violation = energy::check_with(&scene, &throw).unwrap_err();
    assert_eq!(violation.property, Property::NoFreeEnergy);
}

#[test]
fn a_weight_that_counts_twice_is_caught() {
    let add = |runner: &mut Runner<'_>| body(runner, 1).add_force(Vector::Y * -785.0, true);
    assert_eq!(failure(&add), Some(Property::NoForceLeft));
}

#[test]
fn a_small_force_that_is_left_behind_is_caught() {
    let ticks = Cell::new(0);
    let leave = |runner: &mut Runner<'_>| {
        if ticks.replace(ticks.get() + 1) == 60 {
            body(runner, 1).add_force(Vector::Y * 0.01, true);
        }
    };
    assert_eq!(failure(&leave), Some(Property::NoForceLeft));
}

/// Why the check takes off what the engine gains by itself.
#[test]
fn the_engine_gains_energy_with_no_character_in_it() {
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::cuboid(9.0, 0.5, 9.0), None);
    let sunk = RigidBodyBuilder::dynamic().translation(Vector::Y * 0.6);
    let (cube, _) = world.insert(sunk, ColliderBuilder::cuboid(0.4, 0.4, 0.4));
    (0..60).for_each(|_| world.step());
    assert!(world.bodies[cube].translation().y > 0.85);
}

/// Each was once a failure of the check, which its `about` describes.
#[test]
fn nothing_is_gained_in_the_saved_cases() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/properties/energy");
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let result = energy::check(&Scene::read(&path).unwrap());
        assert_eq!(result.err(), None, "{}", path.display());
    }
}
