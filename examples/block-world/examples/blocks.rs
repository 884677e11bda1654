//! A character climbs stairs, rides a platform, pushes a crate, and picks it up and throws it, in a
//! world with no physics engine: `cargo run --example blocks`.

use std::error::Error;

use block_world::{Block, BlockWorld};
use charctl_core::backend::BodyKind::{Dynamic, Fixed, Kinematic};
use charctl_core::nalgebra::Vector3;
use charctl_core::{Character, ControllerConfig, Input};

const DT: f32 = 1.0 / 60.0;

#[derive(ControllerConfig)]
struct Porter {
    #[controller(walk_speed)]
    pace: f32,
    #[controller(max_grab_mass)]
    strength: f32,
}

struct Game {
    world: BlockWorld,
    hero: Character,
}

impl Game {
    /// Walks along X at a share of full speed.
    fn play(&mut self, share: f32, seconds: f32) -> Result<(), charctl_core::Error> {
        for _ in 0..(seconds / DT).round() as u32 {
            self.world.step(DT);
            let input = Input::new(Vector3::x() * share);
            self.hero.drive(&mut self.world, input, DT)?;
        }
        Ok(())
    }
}

fn tell(what: &str, place: Vector3<f32>) {
    println!("{what:<40} x {:5.2} m, y {:5.2} m", place.x, place.y);
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = BlockWorld::new(Vector3::y() * -9.81);
    world.insert(Block::new(Fixed, [0.0, -0.5, 0.0], [3.0, 0.5, 2.0]));
    for step in [1.0, 2.0, 3.0] {
        let (front, top) = (1.0 + 0.4 * step, 0.2 * step);
        let centre = [front + 0.2, top / 2.0, 0.0];
        world.insert(Block::new(Fixed, centre, [0.2, top / 2.0, 2.0]));
    }
    let ferry = world.insert(Block::new(Kinematic, [3.6, 0.5, 0.0], [1.0, 0.1, 1.0]));
    world.insert(Block::new(Fixed, [27.6, 2.1, 0.0], [20.0, 0.5, 2.0]));
    let cargo = world.insert(Block {
        mass: 20.0,
        ..Block::new(Dynamic, [9.5, 3.0, 0.0], [0.4; 3])
    });

    let porter = Porter {
        pace: 2.0,
        strength: 30.0,
    };
    let config = PorterConfig::try_from(&porter)?;
    let hero = Character::spawn(&mut world, config, Vector3::zeros())?;
    let mut game = Game { world, hero };
    let cargo_place = |game: &Game| game.world.get(cargo).map(Block::centre).ok_or("no crate");

    game.play(1.0, 1.8)?;
    tell("Up the stairs and onto the platform:", game.hero.feet());

    for (velocity, seconds) in [([1.5, 1.0, 0.0], 2.0), ([0.0; 3], 0.2)] {
        game.world.get_mut(ferry).ok_or("no platform")?.velocity = velocity.into();
        game.play(0.0, seconds)?;
    }
    tell("Carried across the gap:", game.hero.feet());

    game.play(1.0, 2.5)?;
    game.play(0.0, 1.0)?;
    tell("The crate, pushed from x 9.50 m:", cargo_place(&game)?);

    game.hero.set_look(cargo_place(&game)? - game.hero.eye())?;
    game.hero.grab(&game.world, |_| true)??;
    game.hero.set_look(Vector3::x())?;
    game.play(0.0, 1.0)?;
    tell("The crate, held:", cargo_place(&game)?);

    game.hero.throw(&mut game.world)?;
    game.play(0.0, 4.0)?;
    tell("The crate, thrown:", cargo_place(&game)?);
    Ok(())
}

#[test]
fn it_runs_to_the_end() {
    main().unwrap();
}
