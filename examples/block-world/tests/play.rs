//! The mover, the motor, grabbing and the derive, in a world with no physics engine.

use block_world::{Block, BlockWorld};
use charctl_core::backend::BodyId;
use charctl_core::backend::BodyKind::{Dynamic, Fixed, Kinematic};
use charctl_core::nalgebra::Vector3;
use charctl_core::{Character, Config, ControllerConfig, Crowd, GrabRefusal, Input, Surface};

const DT: f32 = 1.0 / 60.0;
const SKIN: f32 = 0.02;
/// From the capsule's axis to a wall that it leans on.
const REACH: f32 = 0.3 + SKIN;

/// A character at the origin, on a floor.
struct Game {
    world: BlockWorld,
    hero: Character,
}

impl Game {
    fn new(config: impl Into<Config>) -> Self {
        let mut world = BlockWorld::new(Vector3::y() * -9.81);
        world.insert(Block::new(Fixed, [0.0, -0.5, 0.0], [50.0, 0.5, 50.0]));
        let hero = Character::spawn(&mut world, config, Vector3::y() * SKIN).unwrap();
        Self { world, hero }
    }

    fn add_crate(&mut self, x: f32, mass: f32) -> BodyId {
        let block = Block::new(Dynamic, [x, 0.4, 0.0], [0.4; 3]);
        self.world.insert(Block { mass, ..block })
    }

    fn play(&mut self, input: Input, ticks: u32) {
        for _ in 0..ticks {
            self.world.step(DT);
            self.hero.drive(&mut self.world, input, DT).unwrap();
        }
    }

    fn block(&self, id: BodyId) -> Block {
        *self.world.get(id).unwrap()
    }

    fn grab(&mut self, id: BodyId) -> Result<BodyId, GrabRefusal> {
        let look = self.block(id).centre() - self.hero.eye();
        self.hero.set_look(look).unwrap();
        self.hero.grab(&self.world, |_| true).unwrap()
    }
}

fn forward() -> Input {
    Input::new(Vector3::x())
}

#[track_caller]
fn assert_near(found: Vector3<f32>, wanted: [f32; 3], by: f32) {
    let error = (found - Vector3::from(wanted)).norm();
    assert!(error <= by, "{found:?} is {error} from {wanted:?}");
}

#[test]
fn the_mover_slides_along_a_wall() {
    let Game {
        mut world,
        mut hero,
    } = Game::new(Config::default());
    world.insert(Block::new(Fixed, [1.5, 1.0, 0.0], [0.5, 1.0, 10.0]));
    let outcome = hero.move_by(&mut world, Vector3::new(2.0, -0.1, 2.0), DT);
    assert!(outcome.unwrap().grounded);
    assert_near(hero.feet(), [1.0 - REACH, SKIN, 2.0], 2e-3);
}

#[test]
fn the_motor_walks_and_runs_at_its_speeds() {
    let mut game = Game::new(Config::default());
    for (run, speed) in [(false, 4.0), (true, 7.2)] {
        game.play(forward().run(run), 30);
        let start = game.hero.feet();
        game.play(forward().run(run), 60);
        assert_near(game.hero.feet() - start, [speed, 0.0, 0.0], 1e-2);
    }
}

#[test]
fn the_motor_jumps_to_its_height_and_lands() {
    let mut game = Game::new(Config::default());
    game.play(Input::default(), 2);
    let mut peak = 0.0_f32;
    for _ in 0..90 {
        game.play(Input::default().jump(true), 1);
        peak = peak.max(game.hero.feet().y - SKIN);
    }
    assert!((peak - 1.2).abs() < 1e-2, "it rose {peak} m");
    assert!(game.hero.is_grounded());
}

#[test]
fn a_platform_carries_it() {
    let mut game = Game::new(Config::default());
    let platform = Block::new(Kinematic, [0.0, 1.0, 0.0], [1.0, 0.1, 1.0]);
    let platform = game.world.insert(platform);
    let top = Vector3::y() * (1.1 + SKIN);
    game.hero.teleport(&mut game.world, top).unwrap();
    game.play(Input::default(), 2);
    game.world.get_mut(platform).unwrap().velocity = Vector3::new(2.0, 0.5, -1.0);
    game.play(Input::default(), 120);
    assert_near(game.hero.feet() - top, [4.0, 1.0, -2.0], 2e-3);
}

#[test]
fn it_pushes_a_crate_at_their_shared_pace() {
    let mut game = Game::new(Config::default());
    let cargo = game.add_crate(1.0, 20.0);
    game.play(forward(), 90);
    assert_near(game.block(cargo).velocity, [3.2, 0.0, 0.0], 0.1);
    assert!(game.block(cargo).centre().x - game.hero.feet().x > 0.7);
}

#[test]
fn it_carries_a_crate_and_throws_it() {
    let mut game = Game::new(Config::default());
    let cargo = game.add_crate(1.5, 20.0);
    assert_eq!(game.grab(cargo), Ok(cargo));
    game.hero.set_look(Vector3::x()).unwrap();
    game.play(forward(), 60);
    game.play(Input::default(), 30);
    let from_eye = game.block(cargo).centre() - game.hero.eye();
    assert_near(from_eye, [1.5, 0.0, 0.0], 0.02);

    assert_eq!(game.hero.throw(&mut game.world), Ok(Some(cargo)));
    assert_near(game.block(cargo).velocity, [12.0, 0.0, 0.0], 1e-3);
}

#[test]
fn it_cannot_lift_a_heavy_crate() {
    let mut game = Game::new(Config::default());
    let cargo = game.add_crate(1.5, 200.0);
    let refusal = game.grab(cargo).unwrap_err();
    assert!(matches!(refusal, GrabRefusal::TooHeavy { .. }), "{refusal}");
}

#[test]
fn it_stops_at_another_character() {
    let mut game = Game::new(Config::default());
    let place = Vector3::new(2.0, SKIN, 0.0);
    game.hero.duplicate(&mut game.world, place).unwrap();
    game.play(forward(), 60);
    assert_near(game.hero.feet(), [1.7 - REACH, SKIN, 0.0], 5e-3);
}

/// When this package is tested alone, the core has no `parallel` feature.
#[test]
fn each_of_a_crowd_walks_as_it_would_alone() {
    let mut alone = Game::new(Config::default());
    alone.play(forward(), 30);

    let Game { mut world, hero } = Game::new(Config::default());
    let lanes: Vec<_> = (-45..45_i8).map(f32::from).collect();
    let mut walkers: Vec<_> = (lanes.iter())
        .map(|&z| {
            hero.duplicate(&mut world, Vector3::new(0.0, SKIN, z))
                .unwrap()
        })
        .collect();
    hero.remove(&mut world);
    let (mut crowd, inputs) = (Crowd::new(), vec![forward(); lanes.len()]);
    for _ in 0..30 {
        world.step(DT);
        crowd.drive(&mut world, &mut walkers, &inputs, DT).unwrap();
    }
    for (walker, z) in walkers.iter().zip(lanes) {
        assert_near(walker.feet(), [alone.hero.feet().x, SKIN, z], 1e-3);
    }
}

#[test]
fn a_derived_config_decides_what_it_steps_onto() {
    #[derive(ControllerConfig)]
    struct Walker {
        #[controller(max_step_height)]
        knee: f32,
    }

    for (knee, height) in [(0.3, 0.0), (0.5, 0.4)] {
        let mut game = Game::new(WalkerConfig::try_from(&Walker { knee }).unwrap());
        let ledge = Block::new(Fixed, [6.0, 0.2, 0.0], [5.0, 0.2, 5.0]);
        game.world.insert(ledge);
        game.play(forward(), 60);
        let found = game.hero.feet().y - SKIN;
        assert!((found - height).abs() < 2e-3, "{knee} m: {found} m");
    }
}

#[test]
fn it_climbs_a_ladder_and_then_mantles_a_ledge() {
    let mut game = Game::new(Config::builder().mantle_height(1.0).build().unwrap());
    let ladder = (game.world).insert(Block::new(Fixed, [11.0, 1.5, 0.0], [10.0, 1.5, 5.0]));
    game.world
        .insert(Block::new(Fixed, [13.0, 4.0, 0.0], [10.0, 1.0, 5.0]));
    game.hero.set_surfaces(move |touch| match touch.body {
        Some(body) if body == ladder => Surface::Climbable,
        _ => Surface::Solid,
    });
    game.play(Input::new(Vector3::x()), 180);
    assert!((game.hero.feet().y - 3.0 - SKIN).abs() < 1e-3);
    game.play(Input::new(Vector3::x()).jump(true), 90);
    assert!((game.hero.feet().y - 5.0 - SKIN).abs() < 1e-3);
}
