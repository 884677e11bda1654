//! One level and one script give one path, whatever the engine.

use block_world::BlockWorld;
use charctl_core::backend::{BodyKind, Types};
use charctl_core::conformance::{Harness, TestBody};
use charctl_core::nalgebra::{UnitQuaternion, Vector3};
use charctl_core::{Character, Config, Input};

use crate::rapier::{AsSets, AsWorld};

const DT: f32 = 1.0 / 60.0;
const TICKS: u32 = 1000;

/// Along X: stairs up to a terrace, a ramp down, a slanted wall, a tunnel, and a rising platform.
fn level() -> Vec<TestBody> {
    let block = |centre: [f32; 3], half: [f32; 3], turn: [f32; 3]| {
        let mut body = TestBody::cuboid(BodyKind::Fixed, centre.into(), half.into());
        body.pose.rotation = UnitQuaternion::new(turn.into());
        body
    };
    let mut platform = block([30.0, -0.6, 0.0], [6.0, 0.25, 12.0], [0.0; 3]);
    platform.kind = BodyKind::Kinematic;
    platform.velocity = Vector3::new(0.0, 0.06, 0.3);
    let mut level = vec![
        block([20.0, -0.5, 0.0], [40.0, 0.5, 40.0], [0.0; 3]),
        block([9.8, 0.19, 0.0], [2.0, 0.2, 4.0], [0.0, 0.0, -0.3]),
        block([15.0, 1.0, 0.5], [0.2, 1.0, 2.0], [0.0, 0.8, 0.0]),
        block([20.5, 1.8, 0.0], [1.0, 0.5, 10.0], [0.0; 3]),
        platform,
    ];
    level.extend([1.0, 2.0, 3.0, 4.0, 5.0].map(|step| {
        let half = [3.0 - 0.15 * step, 0.1 * step, 4.0];
        block([8.0 - half[0], half[1], 0.0], half, [0.0; 3])
    }));
    level
}

/// It depends on the tick alone, so that no difference is steered away.
fn input<T: Types>(tick: u32) -> Input<T> {
    let direction = match tick {
        0..560 => Vector3::new(1.0, 0.0, 0.1 * (tick as f32 / 20.0).sin()),
        560..700 => Vector3::zeros(),
        _ => Vector3::new((tick as f32 / 30.0).cos(), 0.0, (tick as f32 / 30.0).sin()),
    };
    Input::new(direction.into())
        .run((700..800).contains(&tick))
        .crouch((370..420).contains(&tick))
        .jump((85..100).contains(&tick) || (620..660).contains(&tick))
}

#[derive(Default)]
struct Walk {
    path: Vec<Vector3<f32>>,
    /// The blocks that it touched, by their place in the level.
    touched: Vec<usize>,
}

fn walk<T: Types, H: Harness<T>>(new_world: impl Fn(Vector3<f32>) -> H) -> Walk {
    let mut world = new_world(Vector3::y() * -9.81);
    let colliders: Vec<_> = level().iter().map(|body| world.add(body).0).collect();
    let start = Vector3::new(0.0, 0.5, 0.0).into();
    let mut hero = Character::spawn(&mut world.backend(), Config::default(), start).unwrap();
    let mut walk = Walk::default();
    for tick in 0..TICKS {
        world.step(DT);
        let outcome = hero.drive(&mut world.backend(), input(tick), DT).unwrap();
        walk.path.push(hero.feet().into());
        let place = |collider| colliders.iter().position(|&c| c == collider).unwrap();
        let touched = outcome.contacts().map(|contact| place(contact.collider));
        walk.touched.extend(touched);
    }
    walk.touched.sort_unstable();
    walk.touched.dedup();
    walk
}

#[test]
fn both_engines_give_the_same_path_within_a_millimetre() {
    let blocks = walk(BlockWorld::new);
    let end = blocks.path.last().unwrap();
    let everything: Vec<_> = (0..level().len()).collect();
    assert_eq!(blocks.touched, everything, "it ended at {end:?}");

    for rapier in [
        walk(AsWorld::new),
        walk(|gravity| AsSets(AsWorld::new(gravity))),
    ] {
        let mut worst = 0.0_f32;
        for (tick, (a, b)) in blocks.path.iter().zip(&rapier.path).enumerate() {
            let gap = (a - b).norm();
            assert!(gap <= 1e-3, "at tick {tick}, {a:?} is {gap} m from {b:?}");
            worst = worst.max(gap);
        }
        println!("the paths are at most {worst:e} m apart");
    }
}
