//! The fields of a game's own struct change how its character moves.

use charctl_rapier::Character;
use charctl_rapier::rapier3d::prelude::*;
use charctl_test_rapier_only::{Hero, HeroConfig};

const DT: f32 = 1.0 / 60.0;
const SPEED: f32 = 2.0;

fn config(foot: f32, mass: f32) -> HeroConfig {
    let hero = Hero {
        name: "Ada".into(),
        foot,
        mass,
        climb: 50.0,
        knee: 30,
        snap_distance: 0.3,
    };
    HeroConfig::try_from(&hero).unwrap()
}

/// Adds fixed ground that starts at `x` and has its top at `top`.
fn add_ground(world: &mut PhysicsWorld, x: f32, top: f32) {
    let centre = Vector::new(x + 10.0, top - 1.0, 0.0);
    world.insert_collider(
        ColliderBuilder::cuboid(10.0, 1.0, 10.0).translation(centre),
        None,
    );
}

/// Walks along x for two seconds, and gives where the feet end up.
fn walk(world: &mut PhysicsWorld, mut character: Character) -> Vector {
    for _ in 0..120 {
        world.step();
        character
            .move_by(world, Vector::new(SPEED, -1.0, 0.0) * DT, DT)
            .unwrap();
    }
    character.feet()
}

#[test]
fn a_long_foot_does_not_fit_a_narrow_stair() {
    let climb = |foot| {
        let mut world = PhysicsWorld::new();
        for (x, top) in [(-5.0, 0.0), (1.0, 0.25), (1.3, 0.5)] {
            add_ground(&mut world, x, top);
        }
        let character = Character::spawn(&mut world, config(foot, 80.0), Vector::ZERO).unwrap();
        walk(&mut world, character)
    };
    let (short, long) = (climb(0.2), climb(0.5));
    assert!(
        short.x > 3.0 && short.y > 0.49,
        "a short foot ended at {short}"
    );
    assert!(long.x < 1.0 && long.y < 0.05, "a long foot ended at {long}");
}

#[test]
fn a_heavy_hero_pushes_a_crate_faster() {
    const CRATE_MASS: f32 = 60.0;
    for mass in [40.0, 150.0] {
        let mut world = PhysicsWorld::new();
        add_ground(&mut world, -5.0, 0.0);
        let (body, _) = world.insert(
            RigidBodyBuilder::dynamic().translation(Vector::new(1.5, 0.5, 0.0)),
            ColliderBuilder::cuboid(0.5, 0.5, 0.5)
                .mass(CRATE_MASS)
                .friction(0.0)
                .friction_combine_rule(CoefficientCombineRule::Min),
        );
        let config = config(0.2, mass);
        let by_reference = &config;
        let character = Character::spawn(&mut world, by_reference, Vector::ZERO).unwrap();
        walk(&mut world, character);

        let (speed, expected) = (
            world.bodies[body].linvel().x,
            SPEED * mass / (mass + CRATE_MASS),
        );
        assert!(
            (speed - expected).abs() < 0.05,
            "{mass} kg gave {speed} m/s, not {expected}"
        );
    }
}
