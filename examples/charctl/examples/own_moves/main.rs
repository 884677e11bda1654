//! Two moves that a game writes for itself: a wall run over a pit, and then a grappling hook onto a
//! crane. It plays them again from a saved state in the middle of each, and gets the same result.

mod grapple;
mod wall_run;

use std::error::Error;

use charctl_rapier::prelude::*;

use crate::grapple::Grapple;
use crate::wall_run::WallRun;

const TICKS: u32 = 330;
const JUMP_AT: u32 = 30;
const FIRE_AT: u32 = 240;

struct Game {
    world: PhysicsWorld,
    hero: Character,
    moves: (WallRun, Grapple),
    crane: RigidBodyHandle,
}

impl Game {
    /// Two floors with a pit from 4 to 17 m, a wall beside it, and a crane that goes by overhead.
    fn new() -> Result<Self, Box<dyn Error>> {
        let mut world = PhysicsWorld::new();
        for (half, centre) in [
            ([4.0, 0.5, 9.0], [0.0, -0.5, 0.0]),
            ([20.0, 0.5, 9.0], [37.0, -0.5, 0.0]),
            ([9.0, 5.0, 0.5], [11.0, 0.0, -0.85]),
        ] {
            let block = ColliderBuilder::cuboid(half[0], half[1], half[2]);
            world.insert_collider(block.translation(centre.into()), None);
        }
        let crane = RigidBodyBuilder::kinematic_velocity_based()
            .translation(Vector::new(20.0, 14.0, 0.0))
            .linvel(Vector::X * 4.0);
        let (crane, _) = world.insert(crane, ColliderBuilder::cuboid(2.0, 0.5, 2.0));
        let hero = Character::spawn(&mut world, Config::default(), Vector::ZERO)?;
        Ok(Self {
            world,
            hero,
            moves: Default::default(),
            crane,
        })
    }

    fn tick(&mut self, tick: u32) -> Result<Vector, Box<dyn Error>> {
        let Self {
            world,
            hero,
            moves: (wall_run, grapple),
            crane,
        } = self;
        if tick == FIRE_AT {
            hero.set_look(world.bodies[*crane].translation() - hero.eye())?;
            grapple.fire(world, hero)?;
        }
        let input = Input::new(Vector::X)
            .run(true)
            .jump((JUMP_AT..JUMP_AT + 40).contains(&tick));
        // The moves look at the world before the step, while it is as the hero's last move saw it.
        let input = wall_run.steer(world, hero, input)?;
        let input = grapple.steer(world, hero, input)?;
        world.step();
        let dt = world.integration_parameters.dt;
        hero.drive(world, input, dt)?;
        Ok(hero.feet())
    }
}

/// The path of the feet. Before the tick `rollback`, it plays on to the end and then goes back.
fn play(rollback: Option<u32>) -> Result<Vec<Vector>, Box<dyn Error>> {
    let (mut game, mut path) = (Game::new()?, Vec::new());
    for tick in 0..TICKS {
        if rollback == Some(tick) {
            let (world, hero, moves) = (
                bincode::serialize(&game.world)?,
                game.hero.snapshot(),
                game.moves,
            );
            for ahead in tick..TICKS {
                game.tick(ahead)?;
            }
            (game.world, game.moves) = (bincode::deserialize(&world)?, moves);
            game.hero.restore(&game.world, &hero)?;
        }
        path.push(game.tick(tick)?);
    }
    Ok(path)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = play(None)?;
    let (beyond, top) = (
        path[FIRE_AT as usize],
        path.iter().fold(0.0, |top, feet| feet.y.max(top)),
    );
    println!("The wall run crossed the pit, to {beyond:.2}. The hook lifted it to {top:.1} m.");
    if beyond.x < 17.0 || beyond.y < 0.0 || top < 10.0 {
        return Err("a move fell short".into());
    }
    for tick in [JUMP_AT + 60, FIRE_AT + 30] {
        if play(Some(tick))? != path {
            return Err(format!("a rollback to tick {tick} changed the path").into());
        }
        println!("A rollback to tick {tick} gave the same path.");
    }
    Ok(())
}

#[test]
fn both_moves_work_and_survive_rollback() {
    main().unwrap();
}
