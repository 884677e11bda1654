//! The same game in metres and in centimetres.

use crate::fixture::*;

/// A scene whose lengths are given and read in metres, whatever the world's unit.
struct Scaled {
    scene: Scene,
    unit: f32,
}

impl Scaled {
    fn new(unit: f32) -> Self {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.length_unit = unit;
        world.gravity *= unit;
        let floor = between(v(-50.0, -1.0, -50.0) * unit, v(50.0, 0.0, 50.0) * unit);
        world.insert_collider(floor, None);
        let config = Config::default().scaled(unit).unwrap();
        let hero = Character::spawn(&mut world, config, Y * SKIN * unit).unwrap();
        let events = Vec::new();
        let scene = Scene {
            world,
            hero,
            events,
        };
        Self { scene, unit }
    }

    fn ball(&mut self, at: Vector, mass: f32) -> RigidBodyHandle {
        let ball = ColliderBuilder::ball(0.25 * self.unit).mass(mass);
        self.scene.floating(at * self.unit, ball)
    }

    fn grab(&mut self, body: RigidBodyHandle) {
        let scene = &mut self.scene;
        scene.settle();
        let look = scene.position(body) - scene.hero.eye();
        scene.hero.set_look(look).unwrap();
        assert_eq!(scene.hero.grab(&scene.world, |_| true), Ok(Ok(body)));
    }

    /// The feet and `body` after each tick of `input`.
    fn trace(&mut self, seconds: f32, input: Input, body: RigidBodyHandle) -> Vec<Vector> {
        let ticks = (0..self.scene.ticks(seconds)).flat_map(|_| {
            self.scene.tick(input);
            [self.scene.feet(), self.scene.position(body)].map(|place| place / self.unit)
        });
        ticks.collect()
    }
}

#[track_caller]
fn assert_same_in_centimetres(play: impl Fn(Scaled) -> Vec<Vector>) {
    let [metres, centimetres] = [1.0, 100.0].map(|unit| play(Scaled::new(unit)));
    assert_eq!(metres.len(), centimetres.len());
    for (wanted, found) in metres.into_iter().zip(centimetres) {
        near(found, wanted, 3e-3);
    }
}

#[test]
fn a_body_is_lifted_carried_and_thrown_alike() {
    assert_same_in_centimetres(|mut game| {
        let ball = game.ball(v(0.0, 0.5, -2.0), 40.0);
        game.grab(ball);
        game.scene.hero.set_look(X).unwrap();
        let mut path = game.trace(1.0, go(X).jump(true), ball);
        let thrown = game.scene.hero.throw(&mut game.scene.world);
        assert_eq!(thrown, Ok(Some(ball)));
        path.extend(game.trace(0.2, go(STILL), ball));
        path
    });
}

#[test]
fn a_grip_is_kept_and_lost_alike() {
    assert_same_in_centimetres(|mut game| {
        let (ball, unit) = (game.ball(v(0.0, 1.6, -1.5), 5.0), game.unit);
        game.grab(ball);
        game.scene
            .block(v(-3.0, 0.0, -0.9) * unit, v(3.0, 4.0, -0.8) * unit);
        let mut path = Vec::new();
        for (seconds, is_held) in [(0.2, true), (0.6, false)] {
            path.extend(game.trace(seconds, go(Z), ball));
            path.extend(game.trace(1.0, go(STILL), ball));
            assert_eq!(game.scene.hero.held().is_some(), is_held);
        }
        path
    });
}

#[test]
fn a_shove_wears_off_alike() {
    assert_same_in_centimetres(|mut game| {
        let ball = game.ball(v(2.0, 1.0, 0.0), 80.0);
        game.scene.launch(ball, X * -5.0 * game.unit);
        let path = game.trace(2.0, go(STILL), ball);
        in_range(game.scene.feet().x / game.unit, ..-0.1);
        path
    });
}

#[test]
fn a_fast_push_is_alike() {
    assert_same_in_centimetres(|mut game| {
        let ball = game.ball(v(0.7, 1.0, 0.0), 5.0);
        game.scene.settle();
        game.scene.glide(X * 30.0 * game.unit);
        in_range(game.scene.velocity(ball).x / game.unit, 25.0..);
        game.trace(0.1, go(STILL), ball)
    });
}

#[test]
fn stairs_a_ramp_and_a_wall_are_met_alike() {
    assert_same_in_centimetres(|mut game| {
        let unit = game.unit;
        for step in [1.0, 2.0, 3.0] {
            let low = v(0.7 + 0.3 * step, 0.0, -9.0);
            game.scene
                .block(low * unit, v(9.0, 0.18 * step, 9.0) * unit);
        }
        let corners = [v(3.0, 0.54, -9.0), v(3.0, 0.54, 9.0), v(9.0, 3.0, 0.0)];
        let ramp = ColliderBuilder::trimesh(corners.map(|p| p * unit).into(), vec![[0, 1, 2]]);
        game.scene.add(ramp.unwrap());
        game.scene
            .block(v(5.0, 0.0, -9.0) * unit, v(6.0, 9.0, 9.0) * unit);
        let far = game.ball(Y * 20.0, 1.0);
        let mut path = game.trace(1.5, go(X + Z * 0.2), far);
        path.extend(game.trace(1.0, go(X + Z * 0.2).jump(true), far));
        path
    });
}

#[test]
fn a_ray_reaches_as_far() {
    assert_same_in_centimetres(|mut game| {
        game.ball(v(0.0, 1.62, -300.0), 1.0);
        game.scene.settle();
        let hit = game.scene.hero.look_ray(&game.scene.world, f32::INFINITY);
        vec![hit.unwrap().expect("a hit").point / game.unit]
    });
}
