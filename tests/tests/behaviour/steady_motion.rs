//! A room in steady motion plays as it does at rest.

use std::fmt::Debug;

use charctl_rapier::Snapshot;

use crate::fixture::*;

/// Half the width of the room, and its height.
const HALF: f32 = 3.0;
const HEIGHT: f32 = 4.0;
const VELOCITIES: [Vector; 5] = [
    Vector::new(5.0, 0.0, 0.0),
    Vector::new(20.0, 0.0, 0.0),
    Vector::new(-80.0, 0.0, 60.0),
    Vector::new(0.0, 20.0, 0.0),
    Vector::new(30.0, -90.0, 10.0),
];

/// A closed room with walls 2 cm thick, each a body of its own, and the hero put down in it.
/// Places and directions are the room's own, with Y up.
struct Room {
    scene: Scene,
    floor: RigidBodyHandle,
    turn: Rotation,
    velocity: Vector,
}

impl Room {
    fn new(velocity: Vector, hertz: f32, turn: Rotation) -> Self {
        let falls = velocity.y < 0.0;
        let mut scene = Scene::void()
            .at_rate(hertz)
            .with(|c| c.downward_carry(f32::from(falls)));
        scene.world.gravity = turn * Y * -GRAVITY;
        let mut room = Self {
            scene,
            floor: RigidBodyHandle::invalid(),
            turn,
            velocity,
        };
        room.floor = room.fit(between(v(-HALF, -0.02, -HALF), v(HALF, 0.0, HALF)));
        room.fit(between(
            v(-HALF, HEIGHT, -HALF),
            v(HALF, HEIGHT + 0.02, HALF),
        ));
        for (side, along) in [(X, Z), (-X, Z), (Z, X), (-Z, X)] {
            let half = side.abs() * 0.01 + along * HALF + Y * HEIGHT;
            room.fit(cuboid(half).translation(side * (HALF + 0.01)));
        }
        let Scene { world, hero, .. } = &mut room.scene;
        hero.teleport(world, turn * Y * SKIN).unwrap();
        hero.set_up(world, turn * Y).unwrap();
        room
    }

    /// Adds a body that moves with the room, before the first tick.
    fn fit(&mut self, collider: ColliderBuilder) -> RigidBodyHandle {
        self.insert(
            RigidBodyBuilder::kinematic_velocity_based(),
            STILL,
            collider,
        )
    }

    fn insert(
        &mut self,
        body: RigidBodyBuilder,
        at: Vector,
        collider: ColliderBuilder,
    ) -> RigidBodyHandle {
        let body = body.pose(Pose::from_parts(self.turn * at, self.turn));
        let world = &mut self.scene.world;
        let handle = world
            .insert(body.linvel(self.turn * self.velocity), collider)
            .0;
        world.refresh_queries();
        handle
    }

    fn other(&mut self, feet: Vector) -> Character {
        let feet = self.scene.position(self.floor) + self.turn * feet;
        self.scene.other(feet)
    }

    fn place(&self, point: Vector) -> Vector {
        self.turn.inverse() * (point - self.scene.position(self.floor))
    }

    fn feet(&self) -> Vector {
        self.place(self.scene.feet())
    }

    fn input(&self, mut input: Input) -> Input {
        input.direction = self.turn * input.direction;
        input
    }

    /// Holds `input`, and gives the feet after each tick.
    fn hold(&mut self, seconds: f32, input: Input) -> Vec<Vector> {
        let ticks = 0..self.scene.ticks(seconds);
        let tick = |_| {
            self.scene.tick(self.input(input));
            self.feet()
        };
        ticks.map(tick).collect()
    }
}

/// Checks that `play` gives the same figures at rest and in motion, at any tick rate and with any
/// `up`. Returns those at rest and 60 Hz.
#[track_caller]
fn same_as_at_rest<M: Measure + Debug>(within: f32, play: impl Fn(&mut Room) -> Vec<M>) -> Vec<M> {
    let turned = Rotation::from_scaled_axis(v(1.0, 0.5, 2.0));
    for (hertz, turn) in [(60.0, Rotation::IDENTITY), (20.0, turned), (144.0, turned)] {
        let at_rest = play(&mut Room::new(STILL, hertz, turn));
        for velocity in VELOCITIES {
            println!("{velocity} at {hertz} Hz");
            let moving = play(&mut Room::new(velocity, hertz, turn));
            assert_eq!(moving.len(), at_rest.len());
            (moving.iter().zip(&at_rest)).for_each(|(&found, &wanted)| near(found, wanted, within));
        }
    }
    play(&mut Room::new(STILL, 60.0, Rotation::IDENTITY))
}

fn last(path: &[Vector]) -> Vector {
    path[path.len() - 1]
}

#[test]
fn a_jump_against_any_wall_lands_at_its_foot() {
    for way in [X, -X] {
        let path = same_as_at_rest(0.02, |room| {
            let run_up = room.hold(0.3, go(way).run(true));
            [run_up, room.hold(1.2, go(way).run(true).jump(true))].concat()
        });
        near(last(&path), way * (HALF - REACH) + Y * SKIN, 1e-3);
    }
}

#[test]
fn a_door_that_is_its_own_body_blocks_whatever_the_impact_limit() {
    let path = same_as_at_rest(0.01, |room| {
        room.scene.configure(|c| c.max_impact_speed(1.0));
        room.fit(between(v(-1.1, 0.0, -1.0), v(-1.0, 2.0, 1.0)));
        room.hold(1.0, go(-X))
    });
    near(last(&path).x, REACH - 1.0, 1e-3);
}

#[test]
fn a_jump_has_its_height_its_time_and_its_landing_speed() {
    let figures = same_as_at_rest(0.02, |room| {
        room.hold(0.1, go(STILL));
        let path = room.hold(1.2, go(STILL).jump(true));
        let peak = path.iter().fold(0.0, |peak, feet| feet.y.max(peak));
        let ticks = path.iter().filter(|feet| feet.y > SKIN + 0.01).count();
        [vec![peak - SKIN, ticks as f32], room.scene.landing_speeds()].concat()
    });
    near(figures[0], 1.2, 0.012);
    assert_eq!(figures[1], 59.0);
    near(figures[3], (2.0 * GRAVITY * 1.2).sqrt(), 0.1);
}

#[test]
fn a_ceiling_and_an_early_release_end_a_rise_alike() {
    same_as_at_rest(0.02, |room| {
        room.fit(between(v(-1.0, 2.3, -1.0), v(1.0, 2.4, 1.0)));
        let inputs = [(0.1, go(STILL)), (0.6, go(STILL).jump(true)), (0.6, go(X))];
        let tap = [(0.1, go(STILL).jump(true)), (0.6, go(STILL))];
        let steps = inputs.into_iter().chain(tap);
        steps
            .flat_map(|(seconds, input)| room.hold(seconds, input))
            .collect()
    });
}

#[test]
fn a_knock_into_a_wall_and_a_slide_down_a_roof_are_the_same() {
    same_as_at_rest(0.03, |room| {
        let roof = [-2.0, 2.0].map(|z| [v(1.0, 0.0, z), v(3.0, 0.0, z), v(3.0, 2.6, z)]);
        room.fit(ColliderBuilder::convex_hull(roof.as_flattened()).unwrap());
        room.hold(0.1, go(STILL));
        room.scene
            .hero
            .knock_back(room.turn * v(5.0, 6.0, 0.0))
            .unwrap();
        room.hold(1.8, go(STILL))
    });
}

#[test]
fn a_fast_wall_sweeps_it_along_by_their_relative_speed() {
    let path = same_as_at_rest(0.02, |room| {
        let wall = room.fit(between(v(2.0, 0.0, -1.0), v(2.02, 2.0, 1.0)));
        room.scene
            .launch(wall, room.turn * (room.velocity - X * 20.0));
        room.hold(0.2, go(STILL))
    });
    near(last(&path).x, -2.0 - REACH, 1e-3);
}

#[test]
fn a_ball_bounces_off_by_their_relative_speed() {
    let velocities = same_as_at_rest(0.05, |room| {
        let ball = ColliderBuilder::ball(0.1).mass(0.5).restitution(0.1);
        let ball = room.insert(
            RigidBodyBuilder::dynamic().gravity_scale(0.0),
            v(2.5, 1.0, 0.0),
            ball,
        );
        room.scene
            .launch(ball, room.turn * (room.velocity - X * 20.0));
        room.hold(0.25, go(STILL).jump(true));
        vec![room.turn.inverse() * room.scene.velocity(ball) - room.velocity]
    });
    in_range(velocities[0].x, 1.0..2.0);
}

#[test]
fn a_grab_after_the_step_and_a_throw_are_relative_to_the_thrower() {
    for (walk, wanted) in [(STILL, X * 12.0), (-Z, v(12.0, 0.0, -4.0))] {
        let velocities = same_as_at_rest(0.02, |room| {
            let floating = RigidBodyBuilder::dynamic().gravity_scale(0.0);
            let ball = room.insert(floating, v(1.5, 1.62, 0.0), ColliderBuilder::ball(0.1));
            room.hold(0.1, go(STILL));
            let Scene { world, hero, .. } = &mut room.scene;
            world.step();
            hero.set_look(room.turn * X).unwrap();
            assert_eq!(hero.grab(world, |_| true), Ok(Ok(ball)));
            hero.drive(world, go(STILL), world.integration_parameters.dt)
                .unwrap();
            room.hold(0.3, go(walk));
            room.scene.hero.throw(&mut room.scene.world).unwrap();
            vec![room.turn.inverse() * room.scene.velocity(ball) - room.velocity]
        });
        near(velocities[0], wanted, 1e-3);
    }
}

#[test]
fn put_down_before_or_after_a_step_it_rides_at_once() {
    for (height, is_after) in [(0.0, false), (0.2, false), (0.0, true), (0.2, true)] {
        let path = same_as_at_rest(0.01, |room| {
            room.hold(0.1, go(STILL));
            let dt = room.scene.dt();
            if is_after {
                room.scene.world.step();
            }
            let mut other = room.other(v(2.0, height, 0.0));
            room.scene
                .teleport(room.scene.position(room.floor) + room.turn * Y * height);
            for tick in 0..room.scene.ticks(0.5) {
                if tick > 0 || !is_after {
                    room.scene.world.step();
                }
                for character in [&mut room.scene.hero, &mut other] {
                    character
                        .drive(&mut room.scene.world, go(STILL), dt)
                        .unwrap();
                }
            }
            vec![room.feet(), room.place(other.feet()) - X * 2.0]
        });
        path.into_iter().for_each(|feet| near(feet, Y * SKIN, 1e-3));
    }
}

#[test]
fn ground_that_it_is_told_to_pass_through_takes_it_nowhere() {
    let (mut scene, platform) = Scene::platform(X * 30.0);
    scene.teleport(Y * SKIN);
    scene.hero.ignore(&scene.world, platform).unwrap();
    scene.wait(0.2);
    assert_eq!(scene.feet().x, 0.0);
}

#[test]
fn a_game_that_adds_the_grounds_velocity_in_the_air_stays_in_the_room() {
    let path = same_as_at_rest(0.02, |room| {
        room.hold(0.1, go(STILL));
        let (dt, mut rise) = (room.scene.dt(), 5.0);
        let tick = |_| {
            let carried = room.velocity * f32::from(!room.scene.hero.is_grounded());
            rise -= GRAVITY * dt;
            room.scene.glide(room.turn * (v(-6.0, rise, 0.0) + carried));
            room.feet()
        };
        (0..(1.2 / dt) as usize).map(tick).collect()
    });
    near(last(&path), v(REACH - HALF, SKIN, 0.0), 1e-3);
}

#[test]
fn a_cutscene_in_the_air_hands_back_the_frame_of_a_slow_deck_too() {
    let landing = |deck: Vector, own: Vector| {
        let (mut scene, platform) = Scene::platform(deck);
        scene.walk(0.3, X);
        scene.hold(0.1, go(X).jump(true));
        (0..15).for_each(|_| _ = scene.glide(own + deck));
        scene.until(go(STILL), |_, outcome| outcome.grounded);
        scene.feet() - scene.position(platform)
    };
    for own in [v(2.0, 1.0, 0.0), v(-3.0, 0.0, 2.0), STILL] {
        for deck in [X, X * 3.0, X * -3.0, X * 10.0, v(0.5, 1.0, -1.0)] {
            near(landing(deck, own), landing(STILL, own), 2e-3);
        }
    }
}

#[test]
fn a_game_that_does_not_add_it_is_left_behind_as_it_asks() {
    let (mut scene, _) = Scene::platform(X * 20.0);
    scene.wait(0.1);
    scene.glide(Y * 30.0);
    let start = scene.feet();
    scene.wall(start.x + REACH + 0.05);
    (0..10).for_each(|_| _ = scene.glide(STILL));
    scene.world.step();
    near(scene.feet(), start, 1e-4);
    near(scene.position(scene.hero.body()).x, start.x, 1e-4);
}

#[test]
fn a_jumping_crowd_is_the_same() {
    same_as_at_rest(0.03, |room| {
        let places = (0..8).map(|i| v((i % 4) as f32 * 1.3 - 2.0, 0.0, (i / 4) as f32 * 3.0 - 1.5));
        let mut walkers: Vec<_> = places.map(|place| room.other(place)).collect();
        let inputs = [X, -X]
            .repeat(4)
            .into_iter()
            .map(|way| room.input(go(way).jump(true)));
        let (inputs, mut crowd, dt) = (inputs.collect::<Vec<_>>(), Crowd::new(), room.scene.dt());
        for _ in 0..room.scene.ticks(0.5) {
            room.scene.tick(go(STILL));
            crowd
                .drive(&mut room.scene.world, &mut walkers, &inputs, dt)
                .unwrap();
        }
        walkers
            .iter()
            .map(|walker| room.place(walker.feet()))
            .collect()
    });
}

#[test]
fn it_stands_on_another_riders_head() {
    let path = same_as_at_rest(0.01, |room| {
        let mut top = room.other(Y * (1.8 + 2.0 * SKIN));
        let dt = room.scene.dt();
        for _ in 0..room.scene.ticks(0.2) {
            room.scene.tick(go(STILL));
            top.drive(&mut room.scene.world, go(STILL), dt).unwrap();
        }
        vec![room.place(top.feet())]
    });
    near(path[0], Y * (1.8 + 2.0 * SKIN), 1e-3);
}

#[test]
fn a_snapshot_in_mid_jump_keeps_the_frame() {
    let path = same_as_at_rest(0.02, |room| {
        room.hold(0.1, go(STILL));
        room.hold(0.3, go(STILL).jump(true));
        let saved = bincode::serialize(&room.scene.hero.snapshot()).unwrap();
        let snapshot: Snapshot = bincode::deserialize(&saved).unwrap();
        room.scene.hero = Character::from_snapshot(&room.scene.world, &snapshot).unwrap();
        room.hold(1.0, go(STILL).jump(true))
    });
    near(last(&path), Y * SKIN, 1e-3);
}

#[test]
fn a_sensor_is_crossed_only_by_relative_motion() {
    let counts = same_as_at_rest(0.0, |room| {
        room.fit(
            cuboid(v(0.05, 1.0, 1.0))
                .translation(v(-0.6, 1.0, 0.0))
                .sensor(true),
        );
        room.hold(0.3, go(STILL));
        let count = |room: &Room| {
            let is_entry = |event: &&Event| matches!(event, Event::SensorEntered(_));
            room.scene.events.iter().filter(is_entry).count() as f32
        };
        let standing = count(room);
        room.hold(0.5, go(-X));
        vec![standing, count(room)]
    });
    assert_eq!(counts, [0.0, 1.0]);
}

#[test]
fn free_mode_moves_with_the_room_but_not_with_a_ship_that_has_gone() {
    same_as_at_rest(0.02, |room| {
        let rise = room.hold(0.4, go(Y).free(true));
        [rise, room.hold(0.6, go(STILL).free(true))].concat()
    });
    let (mut scene, _) = Scene::platform(X * 10.0);
    scene.hold(2.0, go(Z).free(true));
    near(
        scene.hold(0.5, go(STILL).free(true)).translation,
        STILL,
        1e-6,
    );
}

#[test]
fn a_jump_from_a_train_stops_at_a_fixed_wall_and_drops() {
    for speed in [5.0, 100.0] {
        let (mut scene, _) = Scene::platform(X * speed);
        scene.block(v(speed / 3.0, 0.05, -9.0), v(speed / 3.0 + 0.01, 9.0, 9.0));
        scene.hold(0.6, go(STILL).jump(true));
        near(scene.feet().x, speed / 3.0 - REACH, 1e-3);
        near(scene.hero.velocity().x, 0.0, 1e-3);
    }
}

#[test]
fn it_comes_down_after_leaving_a_lift_that_outruns_its_fall() {
    let (scene, _) = Scene::platform(Y * 10.0);
    let mut scene = scene.with(|c| c.max_fall_speed(5.0));
    scene.until(go(X), |_, outcome| !outcome.grounded);
    near(scene.wait(3.0).translation.y / DT, -5.0, 1e-2);
}

#[test]
fn a_piston_crushes_it_against_a_wall_and_not_through() {
    for velocity in [STILL].into_iter().chain(VELOCITIES) {
        let mut room = Room::new(velocity, 60.0, Rotation::IDENTITY);
        let piston = room.fit(between(v(-1.5, 0.1, -HALF), v(-1.0, 3.0, HALF)));
        room.scene.launch(piston, velocity + X * 2.0);
        for _ in 0..150 {
            room.scene.tick(go(STILL));
            let feet = room.scene.feet() - room.scene.position(room.floor);
            in_range(feet.x, ..HALF - RADIUS + 1e-3);
        }
        assert!(room.scene.events.contains(&Event::Crushed));
    }
}

#[test]
fn turning_up_crosses_no_wall_of_a_vehicle() {
    for velocity in [STILL].into_iter().chain(VELOCITIES) {
        let mut room = Room::new(velocity, 60.0, Rotation::IDENTITY);
        room.fit(between(v(0.4, 0.0, -HALF), v(0.42, HEIGHT, HALF)));
        room.scene.settle();
        let Scene { world, hero, .. } = &mut room.scene;
        world.step();
        for degrees in (9..=63).step_by(9) {
            let (sine, cosine) = (degrees as f32).to_radians().sin_cos();
            hero.set_up(world, v(sine, cosine, 0.0)).unwrap();
        }
        hero.drive(world, go(STILL), DT).unwrap();
        let centre = hero.feet() + hero.up() * hero.height() / 2.0;
        in_range(centre.x - room.scene.position(room.floor).x, ..0.4);
    }
}
