//! Every move and surface, in a yard that is tilted, moves and turns. The hero is predicted, and is
//! corrected from a state of its own.

use std::collections::VecDeque;

use charctl_rapier::prelude::*;
use charctl_rapier::{Mode, Prediction};

use crate::stage::{DT, SHAPES, Stage, block, restless, turn, v};

const SURFACES: [Surface; 7] = [
    Surface::Solid,
    Surface::Water,
    Surface::Climbable,
    Surface::Slippery(0.1),
    Surface::OneWay,
    Surface::Conveyor(Vector::Z),
    Surface::NotSteppable,
];

/// Each part's `user_data` is its index in [`SURFACES`].
fn parts() -> Vec<ColliderBuilder> {
    let mut parts = vec![
        block(v(-4.0, -3.0, -4.0), v(1.0, 0.0, 2.0)),
        block(v(-4.0, -3.0, 2.0), v(1.0, 0.0, 4.0)).user_data(3),
        block(v(1.0, -4.0, -4.0), v(4.0, -3.0, 4.0)),
        block(v(1.0, -3.0, -4.0), v(4.0, -0.2, 4.0))
            .sensor(true)
            .user_data(1),
        block(v(-4.0, 0.0, -4.0), v(-2.0, 2.0, -1.0)),
        block(v(-1.0, 0.9, -4.0), v(1.0, 1.0, -2.0)).user_data(4),
        block(v(-2.0, 0.0, -1.0), v(0.0, 0.2, 0.5)).user_data(5),
        block(v(-4.0, 0.0, 0.0), v(-3.0, 0.2, 1.0)).user_data(6),
        block(v(-4.0, 6.0, -4.0), v(4.0, 7.0, 4.0)),
    ];
    for (side, surface) in [
        (Vector::X, 0),
        (-Vector::X, 0),
        (Vector::Z, 2),
        (-Vector::Z, 0),
    ] {
        let half = 9.0 - side.abs() * 8.0;
        parts.push(block(side * 5.0 - half, side * 5.0 + half).user_data(surface));
    }
    parts
}

pub(crate) fn play(report: &mut String) {
    let mut modes = Vec::new();
    for (player, shape) in (0..).zip(SHAPES) {
        let mut stage = Stage::new(format!("yard, {shape:?}"), report);
        let tilt = turn(v(0.3, 0.1, -0.5) * player as f32);
        let up = tilt * Vector::Y;
        stage.world.gravity = up * -9.81;
        let deck =
            RigidBodyBuilder::kinematic_velocity_based().pose(Pose::from_parts(Vector::ZERO, tilt));
        let deck = stage
            .world
            .insert_body(deck.linvel(v(2.0, 0.3, 0.0)).angvel(up * 0.1));
        for part in parts() {
            stage.world.insert_collider(part, Some(deck));
        }
        let config = Config::builder()
            .shape(shape)
            .air_jumps(1)
            .dash_speed(12.0)
            .wall_slide_speed(Some(1.0))
            .wall_jump_speed(4.0)
            .mantle_height(1.0)
            .max_drop(Some(0.5))
            .perch_distance(Some(0.1));
        let mut hero = stage.spawn(config, tilt * v(0.0, 0.1, 1.5));
        hero.set_up(&mut stage.world, up).unwrap();
        hero.set_surfaces(|touch| SURFACES[touch.user_data as usize]);

        let (mut prediction, mut states) = (Prediction::new(30), VecDeque::new());
        for tick in 0..3600 {
            let (world, mut input) = (&mut stage.world, restless(player, tick));
            input.direction = tilt * input.direction;
            let input = match tick % 600 {
                500..520 => input.free(true),
                520..540 => input.acceleration(v(3.0, 0.0, 1.0)).gravity_scale(0.5),
                540..560 => input.root_motion(input.direction * 0.02),
                _ => input,
            };
            world.step();
            let outcome = prediction
                .predict(&mut hero, world, tick.into(), input, DT)
                .unwrap();
            let state = hero.export(world, |_| Some(0));
            states.push_back((tick, state));
            let due = (states.len() > 10).then(|| states.pop_front()).flatten();
            let correction = due.filter(|(tick, _)| tick % 20 == 0).map(|(tick, state)| {
                prediction
                    .reconcile(&mut hero, world, tick.into(), &state, |_| Some(deck))
                    .unwrap()
            });
            stage.note(&correction);
            stage.note_stored(&state);
            stage.note_move(&hero, &outcome);
            stage.end_tick();
            modes.extend(Some(outcome.mode).filter(|mode| !modes.contains(mode)));
        }
    }
    use Mode::{Climbing, Dashing, Flying, Mantling, Swimming, WallSliding};
    for mode in [Climbing, Dashing, Flying, Mantling, Swimming, WallSliding] {
        assert!(modes.contains(&mode), "nobody was {mode:?}");
    }
}
