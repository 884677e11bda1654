//! Tools in a character's hands, and under its feet.

use charctl_rapier::Release;
use charctl_rapier::prelude::*;

use crate::range::*;

struct Game {
    range: Range,
    hero: Character,
}

impl Game {
    fn new() -> Self {
        let mut range = Range::new();
        range.solid(floor());
        let hero = Character::spawn(&mut range.world, Config::default(), Vector::Y * 0.02).unwrap();
        Self { range, hero }
    }

    fn play(&mut self, ticks: usize, direction: Vector) {
        for _ in 0..ticks {
            self.range.tips.watch(&mut self.hero);
            self.range.run(1);
            self.hero
                .drive(&mut self.range.world, Input::new(direction), DT)
                .unwrap();
        }
    }

    fn grab(&mut self, tool: RigidBodyHandle) {
        let handle = self.range.body(tool).position() * (Vector::X * -0.1);
        self.hero.set_look(handle - self.hero.eye()).unwrap();
        assert_eq!(self.hero.grab(&self.range.world, |_| true), Ok(Ok(tool)));
        self.hero.set_look(Vector::X).unwrap();
    }

    /// A tool on the floor that points away from the wall, picked up.
    fn with_tool(model: CaptureModel, wall_at: f32) -> (Self, RigidBodyHandle, ColliderHandle) {
        let mut game = Self::new();
        let wall = game.range.target(wall(wall_at));
        let tool = game.range.throw(
            model,
            Vector::new(1.0, 0.015, 0.0),
            Vector::new(-1e-3, 0.0, 3e-4),
        );
        game.play(30, Vector::ZERO);
        game.grab(tool);
        (game, tool, wall)
    }
}

#[test]
fn a_knife_is_thrown_point_first_sticks_and_is_pulled_out_again() {
    for model in MODELS {
        let (mut game, tool, wall) = Game::with_tool(model, 2.8);
        for round in 1..=2 {
            game.play(40, Vector::ZERO);
            assert_near(
                *game.range.body(tool).rotation() * Vector::X,
                Vector::X,
                0.01,
            );
            game.hero.throw(&mut game.range.world).unwrap();
            game.play(90, Vector::ZERO);
            assert_eq!(
                game.range.stuck_in(tool),
                Some(wall),
                "{:?}",
                game.range.log
            );

            game.grab(tool);
            game.play(20, Vector::ZERO);
            assert_eq!(game.range.releases(), vec![Release::Pulled; round]);
            assert_near(
                game.range.body(tool).center_of_mass(),
                game.hero.eye() + Vector::X * 1.5,
                0.02,
            );
        }
    }
}

#[test]
fn a_throw_straight_after_the_grab_goes_point_first_too() {
    let (mut game, tool, wall) = Game::with_tool(CaptureModel::LeadingSupport, 2.8);
    game.play(4, Vector::ZERO);
    assert!((*game.range.body(tool).rotation() * Vector::X).x < 0.5);
    game.hero.throw(&mut game.range.world).unwrap();
    game.play(30, Vector::ZERO);
    assert_eq!(
        game.range.stuck_in(tool),
        Some(wall),
        "{:?}",
        game.range.log
    );
}

#[test]
fn a_held_tool_does_not_stick() {
    for model in MODELS {
        let (mut game, tool, _) = Game::with_tool(model, 2.8);
        game.play(40, Vector::ZERO);
        game.range.log.clear();
        game.play(25, Vector::X);
        assert!(game.hero.feet().x > 1.3 && game.range.tip(tool).x > 2.7);
        assert_eq!(
            (game.hero.held(), &game.range.log[..]),
            (Some(tool), &[][..])
        );
    }
}

#[test]
fn a_character_can_stand_on_a_stuck_spear() {
    let mut game = Game::new();
    game.range.target(wall(4.0));
    let shaft = ColliderBuilder::cuboid(1.0, 0.03, 0.03)
        .translation(Vector::X * -0.85)
        .mass(2.0);
    let spear = game.range.tool(
        flying(Vector::new(3.5, 2.0, 0.0), Vector::X * 30.0),
        shaft,
        Config::default(),
    );
    game.play(10, Vector::ZERO);
    let (pose, heavy) = (
        *game.range.body(spear).position(),
        Config::builder().weight(80.0).build().unwrap(),
    );
    game.hero.set_config(&mut game.range.world, heavy).unwrap();
    game.hero
        .teleport(&mut game.range.world, Vector::new(2.4, 2.3, 0.0))
        .unwrap();
    game.play(300, Vector::ZERO);
    assert_eq!(
        game.hero.ground().and_then(|ground| ground.body),
        Some(spear)
    );
    assert_near(
        game.hero.feet(),
        Vector::new(2.4, pose.translation.y + 0.05, 0.0),
        2e-3,
    );
    assert!(game.range.stuck_in(spear).is_some());
}

#[test]
fn a_character_in_the_way_blocks() {
    let mut game = Game::new();
    game.range.target(wall(0.33));
    let tool = game.range.throw(
        CaptureModel::LeadingSupport,
        Vector::new(-2.0, 1.0, 0.0),
        Vector::X * 40.0,
    );
    game.play(30, Vector::ZERO);
    assert_eq!(game.range.stuck_in(tool), None, "{:?}", game.range.log);
}

#[derive(Clone, Copy, ControllerConfig)]
struct Knife {
    #[controller(capture_model)]
    model: CaptureModel,
    #[controller(max_depth)]
    blade: f32,
}

#[test]
fn a_games_own_struct_gives_a_tip_its_options() {
    let mut range = Range::weightless();
    range.target(wall(1.0));
    let config = KnifeConfig::try_from(&Knife {
        model: CaptureModel::StrictPredictive,
        blade: 0.02,
    })
    .unwrap();
    let (tool, _) = range.world.insert(
        flying(Vector::ZERO, Vector::X * 30.0).angvel(Vector::X * 9.0),
        knife(),
    );
    range
        .tips
        .insert(&range.world, tool, TIP, Vector::X, config)
        .unwrap();
    range.run(10);
    assert_eq!(range.tips.stuck(tool).map(|stuck| stuck.depth), Some(0.02));
}

#[test]
fn a_stuck_spear_stops_a_character_and_stays_in() {
    let mut game = Game::new();
    game.range.target(wall(1.2));
    let shaft = ColliderBuilder::cuboid(1.0, 0.03, 0.03)
        .translation(Vector::X * -0.85)
        .mass(2.0);
    let spear = game.range.tool(
        flying(Vector::new(1.0, 1.0, 2.0), Vector::X * 30.0),
        shaft,
        Config::default(),
    );
    game.play(120, Vector::Z);
    assert_near(game.hero.feet(), Vector::new(0.0, 0.02, 1.65), 5e-3);
    assert!(game.range.stuck_in(spear).is_some(), "{:?}", game.range.log);
}

impl Game {
    /// Throws a rod of `mass` at the hero's chest along X, and plays until it sticks.
    fn impale(&mut self, mass: f32, speed: f32) -> RigidBodyHandle {
        let Range { world, tips, .. } = &mut self.range;
        tips.set_penetrable(world, self.hero.collider(), 1.0)
            .unwrap();
        let from = self.hero.feet() + Vector::new(-1.0, 1.2, 0.0);
        let body = flying(from, Vector::X * speed);
        let tool = self.range.tool(body, rod().mass(mass), Config::default());
        for _ in 0..10 {
            self.play(1, Vector::ZERO);
            if self.range.stuck_in(tool).is_some() {
                return tool;
            }
        }
        panic!("it did not stick: {:?}", self.range.log);
    }
}

#[test]
fn a_tool_in_a_character_gives_its_momentum_once() {
    for (mass, speed) in [(0.2, 20.0), (5.0, 30.0)] {
        let mut game = Game::new();
        game.play(5, Vector::ZERO);
        let tool = game.impale(mass, speed);
        let shared = mass * speed / (mass + 80.0);
        assert_near(game.hero.velocity(), Vector::X * shared, shared / 20.0);
        game.play(180, Vector::ZERO);
        assert_near(game.hero.feet(), Vector::Y * 0.02, 0.05);
        assert_eq!(game.range.stuck_in(tool), Some(game.hero.collider()));
    }
}

#[test]
fn a_tool_in_a_character_rides_along_and_pushes_nothing() {
    let mut game = Game::new();
    let tool = game.impale(MASS, 20.0);
    game.play(30, Vector::ZERO);
    let offset = game.range.tip(tool) - game.hero.feet();
    // The handle goes through this, and the hero passes it by.
    let place = RigidBodyBuilder::dynamic().translation(Vector::new(-0.9, 1.0, 3.0));
    let (post, _) = game
        .range
        .world
        .insert(place, ColliderBuilder::cuboid(0.5, 1.0, 0.5));
    for _ in 0..90 {
        game.play(1, Vector::Z);
        assert_near(game.range.tip(tool), game.hero.feet() + offset, 1e-3);
    }
    assert!(game.hero.feet().z > 5.0);
    assert_near(
        game.range.body(post).translation(),
        Vector::new(-0.9, 1.0, 3.0),
        0.01,
    );

    let far = Vector::new(20.0, 0.02, 0.0);
    game.hero.teleport(&mut game.range.world, far).unwrap();
    game.play(5, Vector::ZERO);
    assert_near(game.range.tip(tool), far + offset, 1e-3);
    assert_eq!(game.range.releases(), []);
}

#[test]
fn a_tool_that_is_released_from_a_character_drops_and_does_not_move_it() {
    let mut game = Game::new();
    let tool = game.impale(MASS, 20.0);
    game.play(30, Vector::ZERO);
    let feet = game.hero.feet();
    game.range.tips.release(tool);
    game.play(60, Vector::ZERO);
    assert_near(game.hero.feet(), feet, 0.005);
    assert!(game.range.tip(tool).y < 0.4);
}

#[test]
fn a_tool_rides_in_a_character_on_a_train_at_any_rate_and_through_a_saved_game() {
    let train = Vector::new(-15.0, 3.0, 40.0);
    for hertz in [30.0, 240.0] {
        let mut range = Range::new();
        range.world.integration_parameters.dt = 1.0 / hertz;
        range.world.insert(
            RigidBodyBuilder::kinematic_velocity_based().linvel(train),
            floor(),
        );
        let hero = Character::spawn(&mut range.world, Config::default(), Vector::Y * 0.02);
        let (mut heroes, mut crowd) = ([hero.unwrap()], Crowd::new());
        let (mut tool, mut blows) = (None, 0.0);
        for tick in 0..hertz as usize {
            range.run(1);
            // Saved between the step and the move, where a blow is on its way.
            let saved = bincode::serialize(&(&range.world, &range.tips, heroes[0].snapshot()));
            let snapshot;
            (range.world, range.tips, snapshot) = bincode::deserialize(&saved.unwrap()).unwrap();
            heroes[0].restore(&range.world, &snapshot).unwrap();
            let inputs = [Input::default()];
            crowd
                .drive(&mut range.world, &mut heroes, &inputs, 1.0 / hertz)
                .unwrap();
            blows += heroes[0].velocity().x;
            if tick == 3 {
                let Range { world, tips, .. } = &mut range;
                tips.set_penetrable(world, heroes[0].collider(), 1.0)
                    .unwrap();
                let from = heroes[0].feet() + Vector::new(-1.0, 1.2, 0.0);
                let body = flying(from, Vector::X).linvel(train + Vector::X * 20.0);
                tool = Some(range.tool(body, rod(), Config::default()));
            }
        }
        assert_eq!(range.stuck_in(tool.unwrap()), Some(heroes[0].collider()));
        assert!((blows - 0.05).abs() < 0.005, "{blows} m/s");
        assert_near(heroes[0].feet(), train + Vector::Y * 0.02, 0.01);
        let tip = range.tip(tool.unwrap()) - heroes[0].feet();
        assert_near(tip, Vector::new(-0.2, 1.2, 0.0), 0.05);
    }
}
