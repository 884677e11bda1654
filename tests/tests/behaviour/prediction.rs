//! A client that runs ahead of a server.

use std::collections::VecDeque;

use charctl_rapier::{Backend, Command, Correction, PortableState, Prediction, Rapier};

use crate::allocation::bytes_allocated;
use crate::fixture::*;

/// How many ticks a state takes to reach the client.
const LAG: usize = 20;

/// Two scenes that were built alike, so a body's index serves as its id.
struct Pair<C = Input> {
    server: Scene,
    client: Scene,
    prediction: Prediction<C>,
    on_the_way: VecDeque<(u64, PortableState)>,
    tick: u64,
}

fn export(scene: &Scene) -> PortableState {
    (scene.hero).export(&scene.world, |body| Some(body.into_raw_parts().0.into()))
}

fn body_of(id: u64) -> Option<RigidBodyHandle> {
    Some(RigidBodyHandle::from_raw_parts(id as u32, 0))
}

impl<C: Command<Rapier> + Copy> Pair<C> {
    fn new(build: impl Fn() -> Scene) -> Self {
        Self {
            server: build(),
            client: build(),
            prediction: Prediction::new(2 * LAG),
            on_the_way: VecDeque::new(),
            tick: 0,
        }
    }

    fn both(&mut self, change: impl Fn(&mut Scene)) {
        change(&mut self.server);
        change(&mut self.client);
    }

    fn predict(&mut self, command: C) {
        self.tick += 1;
        self.both(|scene| scene.world.step());
        let Scene { world, hero, .. } = &mut self.server;
        command.play(hero, world, DT).unwrap();
        self.on_the_way.push_back((self.tick, export(&self.server)));
        let Scene { world, hero, .. } = &mut self.client;
        self.prediction
            .predict(hero, world, self.tick, command, DT)
            .unwrap();
    }

    fn reconcile(&mut self, (tick, state): (u64, PortableState)) -> Option<Correction> {
        let Scene { world, hero, .. } = &mut self.client;
        self.prediction
            .reconcile(hero, world, tick, &state, body_of)
            .unwrap()
    }

    /// Plays a tick, and gives the offset of its correction.
    fn play(&mut self, command: C) -> Vector {
        self.predict(command);
        if self.on_the_way.len() <= LAG {
            return STILL;
        }
        let oldest = self.on_the_way.pop_front().unwrap();
        let correction = self.reconcile(oldest).unwrap();
        assert!(correction.missing.is_empty() && correction.replayed == LAG);
        correction.offset
    }
}

#[test]
fn a_replay_meets_moving_bodies_where_they_were() {
    // A turning platform goes to and fro beside a fixed quay, and the hero hops between them.
    let mut pair = Pair::new(|| {
        let mut scene = Scene::void();
        let platform = scene.kinematic(Y * -0.25, v(3.0, 0.25, 9.0), STILL);
        scene.world.bodies[platform].set_angvel(Y * 0.01, true);
        scene.block(v(3.0, -1.0, -30.0), v(30.0, 0.1, 30.0));
        scene
    });
    let (platform, mut grounds) = (body_of(1).unwrap(), vec![]);
    for tick in 0..900 {
        let speed = if (tick + 20) % 80 < 40 { 5.0 } else { -5.0 };
        pair.both(|scene| scene.launch(platform, Z * speed));
        let way = if tick % 200 < 100 { X } else { -X };
        near(pair.play(go(way).jump(tick % 160 < 10)), STILL, 1e-4);
        grounds.extend(pair.client.hero.ground().map(|ground| ground.body));
        grounds.dedup();
    }
    assert!(grounds.len() >= 5, "{grounds:?}");
}

#[test]
fn a_rider_is_right_on_a_platform_that_the_client_has_elsewhere() {
    let mut pair = Pair::new(|| Scene::platform(X * 4.0).0);
    // The client's world is half a second behind.
    pair.client.wait(0.1);
    pair.server.wait(0.6);
    for tick in 0..300 {
        let way = if tick % 60 < 30 { Z } else { -Z };
        near(pair.play(go(way).jump(tick % 90 > 70)), STILL, 1e-3);
    }
    near(pair.server.feet() - pair.client.feet(), X * 2.0, 1e-3);
}

#[test]
fn a_replay_pushes_nothing_and_repeats_no_event() {
    let build = || {
        let mut scene = Scene::floor();
        scene.cube(1.5, 20.0);
        scene.add(between(v(0.8, 0.0, -1.0), v(1.2, 2.0, 1.0)).sensor(true));
        scene
    };
    let (mut pair, mut plain) = (Pair::new(build), build());
    let cube = body_of(1).unwrap();
    for tick in 0..150 {
        let input = go(X).jump(tick == 70);
        near(pair.play(input), STILL, 1e-4);
        plain.tick(input);
        let client = &pair.client;
        near(client.velocity(cube), plain.velocity(cube), 1e-3);
        assert_eq!(
            client.hero.events().len(),
            plain.hero.events().len(),
            "at {tick}"
        );
        assert!(client.hero.motor_events().eq(plain.hero.motor_events()));
    }
    assert!(plain.position(cube).x > 3.0 && plain.events.len() >= 5);
}

#[test]
fn a_correction_tells_how_far_the_hero_and_its_picture_moved() {
    let mut pair = Pair::new(Scene::floor);
    pair.server.hero.knock_back(v(0.0, 4.0, 5.0)).unwrap();
    (0..LAG).for_each(|_| pair.predict(go(X)));
    let (feet, drawn) = (pair.client.feet(), pair.client.hero.drawn_pose(0.5).feet);
    let offset = pair.reconcile(pair.on_the_way[0]).unwrap().offset;
    assert_eq!(pair.client.feet(), pair.server.feet());
    in_range(offset.length(), 1.0..);
    near(feet + offset, pair.client.feet(), 1e-5);
    near(drawn + offset, pair.client.hero.drawn_pose(0.5).feet, 1e-5);
    let body = pair.client.hero.body();
    assert_eq!(pair.client.position(body), pair.server.position(body));
}

#[test]
fn old_states_are_ignored_and_ticks_must_rise() {
    let mut pair = Pair::new(Scene::floor);
    (0..2 * LAG + 5).for_each(|_| pair.predict(go(X)));
    let states = pair.on_the_way.clone();
    assert_eq!(
        pair.reconcile(states[3]),
        None,
        "tick 5 has left the history"
    );
    assert_eq!(pair.reconcile(states[9]).unwrap().replayed, 2 * LAG - 5);
    assert_eq!(
        [pair.reconcile(states[9]), pair.reconcile(states[8])],
        [None; 2]
    );
    assert!(
        pair.prediction
            .unconfirmed()
            .map(|(tick, _)| tick)
            .eq(11..=pair.tick)
    );

    // A client that has fallen behind jumps to the server's state.
    pair.server.walk(1.0, Z);
    assert_eq!(
        pair.reconcile((500, export(&pair.server)))
            .unwrap()
            .replayed,
        0
    );
    assert_eq!(pair.client.feet(), pair.server.feet());
    let Scene { world, hero, .. } = &mut pair.client;
    let error = pair
        .prediction
        .predict(hero, world, 500, go(X), DT)
        .unwrap_err();
    assert!(matches!(error, Error::TickOutOfOrder { latest: 500, .. }));
    assert!(
        pair.prediction
            .predict(hero, world, 501, go(Vector::NAN), DT)
            .is_err()
    );
    assert_eq!(pair.prediction.unconfirmed().count(), 0);
}

#[test]
fn a_history_as_long_as_the_lag_is_enough() {
    let mut pair = Pair::new(|| Scene::platform(X * 4.0).0);
    pair.prediction = Prediction::new(LAG);
    for tick in 0..120 {
        near(pair.play(go(Z * 0.2).jump(tick > 40)), STILL, 1e-3);
    }
}

#[test]
fn clearing_recovers_from_a_state_with_a_wrong_number() {
    let mut pair = Pair::new(Scene::floor);
    (0..LAG).for_each(|_| pair.predict(go(X)));
    pair.reconcile((1000, pair.on_the_way[0].1)).unwrap();
    pair.prediction.clear();
    (0..2).for_each(|_| pair.predict(go(X)));
    assert_eq!(pair.reconcile(pair.on_the_way[LAG]).unwrap().replayed, 1);
    assert_eq!(pair.client.feet(), pair.server.feet());
}

#[test]
fn a_jumper_is_right_on_a_sinking_lift_that_the_client_has_elsewhere() {
    let mut pair = Pair::new(|| Scene::platform(Y * -2.0).0);
    pair.client.wait(0.3);
    pair.server.wait(0.6);
    for tick in 0..200 {
        near(pair.play(go(STILL).jump(tick % 100 > 30)), STILL, 1e-3);
    }
}

#[derive(Clone, Copy)]
struct Hand {
    look: Vector,
    is_closed: bool,
}

impl Command<Rapier> for Hand {
    fn play(
        &self,
        hero: &mut Character,
        world: &mut impl Backend<Rapier>,
        dt: f32,
    ) -> Result<Outcome, Error> {
        hero.set_look(self.look)?;
        hero.set_facing(world, self.look)?;
        if !self.is_closed {
            hero.throw(world)?;
        } else if hero.held().is_none() {
            let _ = hero.grab(world, |_| true)?;
        }
        hero.drive(world, go(self.look * 0.2), dt)
    }
}

#[test]
fn a_command_of_the_games_own_grabs_and_throws_once() {
    let mut pair = Pair::new(|| {
        let mut scene = Scene::floor();
        scene.floating(v(0.0, 1.6, -1.5), ColliderBuilder::ball(0.3).mass(1.0));
        scene
    });
    let ball = body_of(1).unwrap();
    for tick in 0..150 {
        let is_closed = (25..90).contains(&tick);
        let look = v(tick as f32 * 0.002, 0.0, -1.0);
        near(pair.play(Hand { look, is_closed }), STILL, 1e-5);
        assert_eq!(
            pair.client.hero.held(),
            Some(ball).filter(|_| is_closed),
            "at {tick}"
        );
        assert_eq!(pair.client.hero.facing(), pair.server.hero.facing());
        near(pair.client.velocity(ball), pair.server.velocity(ball), 1e-3);
    }
}

#[test]
fn a_prediction_follows_a_shift_of_the_origin() {
    let (mut pair, origin) = (Pair::new(|| Scene::platform(X * 4.0).0), v(64.0, 8.0, 0.0));
    for tick in 0..120 {
        if tick == 50 {
            pair.both(|scene| crate::origin::shift(scene, origin));
            pair.prediction.shift_origin(origin).unwrap();
            for (_, state) in &mut pair.on_the_way {
                state.shift_origin(origin).unwrap();
            }
        }
        near(pair.play(go(Z * 0.2).jump(tick > 40)), STILL, 1e-3);
    }
}

#[test]
fn a_warm_replay_allocates_nothing() {
    let mut pair = Pair::new(|| Scene::platform(X).0);
    (0..5 * LAG).for_each(|_| _ = pair.play(go(Z * 0.1)));
    pair.predict(go(Z * 0.1));
    let oldest = pair.on_the_way[0];
    assert_eq!(
        bytes_allocated(|| assert!(pair.reconcile(oldest).is_some())),
        0
    );
}
