//! Many characters in one call.

use charctl_rapier::{CrowdError, Intent};

use crate::fixture::*;
use crate::shapes::own_shape;

/// On one thread a crowd runs the very code that it runs without the `parallel` feature.
pub(crate) fn on_threads<R: Send>(count: usize, task: impl FnOnce() -> R + Send) -> R {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build();
    pool.unwrap().install(task)
}

struct Throng {
    world: PhysicsWorld,
    members: Vec<Character>,
    crowd: Crowd,
}

impl Throng {
    /// Characters like the hero, in its place.
    fn new(mut scene: Scene, places: impl IntoIterator<Item = Vector>) -> Self {
        let members = places
            .into_iter()
            .map(|at| scene.other(at + Y * SKIN))
            .collect();
        scene.hero.remove(&mut scene.world);
        Self {
            world: scene.world,
            members,
            crowd: Crowd::new(),
        }
    }

    /// Rows of 20, from 2 m before the origin.
    fn rows(scene: Scene, count: usize) -> Self {
        let place = |i: usize| {
            v(
                -2.0 - (i / 20) as f32 * 0.8,
                0.0,
                (i % 20) as f32 * 0.8 - 7.6,
            )
        };
        Self::new(scene, (0..count).map(place))
    }

    fn tick(&mut self, input: impl Fn(usize, Vector) -> Input) {
        let members = self.members.iter().enumerate();
        let inputs: Vec<_> = members
            .map(|(index, member)| input(index, member.feet()))
            .collect();
        self.world.step();
        self.crowd
            .drive(&mut self.world, &mut self.members, &inputs, DT)
            .unwrap();
    }

    fn move_by(&mut self, translations: &[Vector]) -> Result<(), CrowdError> {
        self.crowd
            .move_by(&mut self.world, &mut self.members, translations, DT)
    }

    /// The least distance between two axes.
    fn closest(&self) -> f32 {
        let feet: Vec<_> = self.members.iter().map(Character::feet).collect();
        let gap = |d: Vector| d.with_y((d.y.abs() - 1.2).max(0.0)).length();
        let pairs = (0..feet.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        pairs
            .map(|(i, j)| gap(feet[i] - feet[j]))
            .fold(f32::MAX, f32::min)
    }

    fn bytes(&self) -> Vec<u8> {
        let snapshots: Vec<_> = self.members.iter().map(Character::snapshot).collect();
        bincode::serialize(&(snapshots, &self.world)).unwrap()
    }
}

#[test]
fn the_result_is_the_same_to_the_bit_on_any_number_of_threads() {
    let run = || {
        let mut scene = Scene::floor().with(|c| c.weight(80.0));
        scene.ramp(3.0, 20.0);
        scene.cube(0.0, 10.0);
        scene.loose(v(0.0, 0.1, 3.0), cuboid(v(1.0, 0.1, 1.0)).mass(30.0));
        scene.kinematic(v(0.0, 0.1, -4.0), v(1.0, 0.1, 2.0), Z * 0.5);
        let mut throng = Throng::rows(scene, 260);
        let mut outcomes = Vec::new();
        for tick in 0..120 {
            throng.tick(|index, feet| go(X - feet / 4.0).jump((index + tick) % 97 < 9));
            outcomes.extend(throng.crowd.outcomes());
        }
        (throng.bytes(), outcomes)
    };
    let alone = on_threads(1, run);
    for threads in [2, 5] {
        assert!(on_threads(threads, run) == alone, "{threads} threads");
    }
}

#[test]
fn characters_far_apart_move_as_they_would_one_by_one() {
    let [mut together, mut singly] = [(); 2].map(|()| {
        let mut scene = Scene::floor();
        scene.ramp(1.0, 20.0);
        Throng::new(scene, (0..5).map(|i| Z * 3.0 * i as f32))
    });
    for tick in 0..90 {
        let input = go(X).jump(tick > 20).crouch(tick > 60);
        together.tick(|_, _| input);
        singly.world.step();
        let members = singly.members.iter_mut();
        let outcomes = members.map(|member| member.drive(&mut singly.world, input, DT).unwrap());
        assert!(together.crowd.outcomes().eq(outcomes), "at tick {tick}");
        for (a, b) in together.members.iter().zip(&singly.members) {
            assert!(a.events().eq(b.events()));
        }
    }
}

#[test]
fn a_crowd_over_an_iterator_mixes_inputs_and_translations() {
    let [mut together, mut singly] =
        [(); 2].map(|()| Throng::new(Scene::floor(), (0..5).map(|i| Z * 3.0 * i as f32)));
    let intent = |index: usize| match index % 4 {
        0 => Intent::Input(go(X)),
        _ => Intent::Translation(X * -0.05),
    };
    for tick in 0..30 {
        together.world.step();
        let members = together.members.iter_mut().enumerate().rev().step_by(2);
        let members = members.map(|(index, member)| (member, intent(index)));
        (together.crowd)
            .move_each(&mut together.world, members, DT)
            .unwrap();

        let world = &mut singly.world;
        world.step();
        let outcomes = [
            singly.members[4].drive(world, go(X), DT).unwrap(),
            singly.members[2].move_by(world, X * -0.05, DT).unwrap(),
            singly.members[0].drive(world, go(X), DT).unwrap(),
        ];
        assert!(together.crowd.outcomes().eq(outcomes), "at tick {tick}");
    }
    for (a, b) in together.members.iter().zip(&singly.members) {
        assert_eq!(a.snapshot(), b.snapshot());
    }
}

#[test]
fn two_that_step_into_one_gap_do_not_overlap() {
    for gap in [0.02, 0.1, 0.25, 1.0, 10.0] {
        for (first, second) in [(1.0, 1.0), (0.2, 1.0), (1.0, 0.2), (3.0, 3.0)] {
            let mut throng = Throng::new(Scene::floor(), [STILL, X * (0.62 + gap)]);
            throng
                .move_by(&[X * gap * first, X * -gap * second])
                .unwrap();
            near(throng.closest(), RADIUS + REACH, SKIN);
            in_range(
                throng.members[1].feet().x - throng.members[0].feet().x,
                0.0..,
            );
        }
    }
}

#[test]
fn two_hundred_that_squeeze_through_a_doorway_never_overlap_or_cross_the_wall() {
    let mut scene = Scene::floor();
    scene.block(v(0.0, 0.0, 1.0), v(0.1, 3.0, 50.0));
    scene.block(v(0.0, 0.0, -50.0), v(0.1, 3.0, -1.0));
    let mut throng = Throng::rows(scene, 200);
    for tick in 0..1800 {
        // Characters cannot push each other, so all step back now and then to break an arch.
        throng.tick(|index, feet| {
            let sign = if (tick + index % 8) % 60 < 15 {
                -1.0
            } else {
                1.0
            };
            let inward = (X * 0.6 - feet).normalize() * sign;
            go(if feet.x < 0.3 {
                inward
            } else {
                feet.normalize() + X
            })
        });
        in_range(throng.closest(), 2.0 * RADIUS..);
        for feet in throng.members.iter().map(Character::feet) {
            let to_wall = (feet.x - feet.x.clamp(0.0, 0.1)).hypot((1.0 - feet.z.abs()).max(0.0));
            assert!(to_wall >= RADIUS && feet.y < 0.1, "{feet} at tick {tick}");
        }
    }
    let through = throng
        .members
        .iter()
        .filter(|member| member.feet().x > 0.0)
        .count();
    assert!(through >= 100, "only {through} got through");
}

#[test]
fn riders_in_a_crowd_keep_their_places() {
    let (scene, platform) = Scene::platform(STILL);
    let places = [STILL, X * 0.65, X * -0.65, Z * 0.65];
    let mut throng = Throng::new(scene, places);
    throng.tick(|_, _| go(STILL));
    for speed in [5.0, 30.0, -30.0, 0.0] {
        throng.world.bodies[platform].set_linvel(X * speed, true);
        for _ in 0..20 {
            throng.tick(|_, _| go(STILL));
            let top = throng.world.bodies[platform].translation() + Y * (0.25 + SKIN);
            for (member, place) in throng.members.iter().zip(places) {
                near(member.feet(), top + place, 2e-3);
            }
        }
    }
}

#[test]
fn two_that_push_one_body_do_not_double_its_speed() {
    let mut scene = Scene::floor();
    let body = scene.floating(
        v(REACH + 0.5, 1.0, 0.0),
        cuboid(v(0.5, 0.5, 3.0)).mass(80.0),
    );
    let mut throng = Throng::new(scene, [Z, -Z]);
    throng.move_by(&[X * 3.0 * DT; 2]).unwrap();
    near(throng.world.bodies[body].linvel(), X * 1.5, 1e-3);
}

#[test]
fn one_refused_move_changes_nothing_and_is_named() {
    let mut throng = Throng::rows(Scene::floor(), 150);
    throng.tick(|_, _| go(X));
    let mut moves = vec![X * 0.1; 150];
    (moves[70], moves[140]) = (Vector::NAN, Vector::NAN);
    let before = throng.bytes();
    let error = throng.move_by(&moves).unwrap_err();
    assert_eq!(
        error.to_string(),
        "character 70: `translation` holds NaN or infinity"
    );
    assert_eq!(throng.crowd.outcomes().count(), 0);
    let error = throng.move_by(&moves[..3]).unwrap_err();
    assert_eq!(error.to_string(), "there are 150 characters but 3 moves");
    assert!(throng.bytes() == before);

    throng.world.remove_body(throng.members[149].body());
    let before = throng.bytes();
    let error = throng.move_by(&[X; 150]).unwrap_err();
    assert!(matches!(
        error,
        CrowdError::Character {
            index: 149,
            cause: Error::CharacterRemoved,
            ..
        }
    ));
    assert!(throng.bytes() == before);
}

#[test]
fn a_crowd_can_shrink_to_nobody() {
    let mut throng = Throng::rows(Scene::floor(), 150);
    for count in [150, 65, 1, 0] {
        throng.members.truncate(count);
        throng.tick(|_, _| go(X));
        assert_eq!(throng.crowd.outcomes().count(), count);
    }
}

#[test]
fn a_move_that_is_refused_only_when_solved_again_moves_nobody() {
    let mut scene = Scene::floor();
    let mut runner = scene.other(v(-4.0, SKIN, 0.0));
    scene.add(own_shape(false).translation(v(4.0, 1.0, 0.0)));
    scene.tick_with(go(STILL), &mut runner, go(STILL));
    let Scene {
        mut world, hero, ..
    } = scene;
    // The hero stands between the runner and the unreadable shape, until it steps aside.
    let (mut members, moves) = ([hero, runner], [Z * 2.0, X * 9.0]);
    members[1].preview(&world, moves[1], DT).unwrap();
    let state = |world: &PhysicsWorld, members: &[Character; 2]| {
        let place = |member: &Character| world.bodies[member.body()].translation();
        members
            .each_ref()
            .map(|member| (member.snapshot(), place(member)))
    };
    let before = state(&world, &members);

    let mut crowd = Crowd::new();
    let error = crowd
        .move_by(&mut world, &mut members, &moves, DT)
        .unwrap_err();
    let CrowdError::Character {
        index: 1, cause, ..
    } = error
    else {
        panic!("{error}")
    };
    assert!(matches!(cause, Error::UnreadableShape { .. }));
    assert_eq!(state(&world, &members), before);
    assert_eq!(crowd.outcomes().count(), 0);
}
