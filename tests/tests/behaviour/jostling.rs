//! Characters that push each other, and stand on each other.

use charctl_rapier::{CharacterShape, Mode, Snapshot};

use crate::crowds::on_threads;
use crate::fixture::*;
use crate::troop::{MANNERS, Manner, Troop};

const PACE: f32 = 4.0;
/// From one axis to the next in a queue.
const PITCH: f32 = RADIUS + REACH;
const SHAPES: [CharacterShape; 3] = [
    CharacterShape::Capsule,
    CharacterShape::Cylinder,
    CharacterShape::Box,
];

/// Runs `test` in each manner, and names the one in which it fails.
fn in_each_manner(test: impl Fn(Manner)) {
    for manner in MANNERS {
        println!("{manner:?}");
        test(manner);
    }
}

fn open() -> Scene {
    Scene::floor().with(|c| c.pushes_characters(true))
}

/// A passage along X in which nobody can pass.
fn passage() -> Scene {
    let mut scene = open();
    scene.block(v(-50.0, 0.0, 0.33), v(50.0, 5.0, 1.0));
    scene.block(v(-50.0, 0.0, -1.0), v(50.0, 5.0, -0.33));
    scene
}

fn queue(scene: Scene, manner: Manner, masses: &[f32]) -> Troop {
    let mut troop = Troop::new(scene, manner);
    for (index, &mass) in masses.iter().enumerate() {
        troop.add_with(X * PITCH * index as f32, |c| c.push_mass(mass));
    }
    troop
}

fn all_on_the_floor(troop: &Troop) {
    troop
        .feet()
        .iter()
        .for_each(|feet| near(feet.y, SKIN, 2e-3));
}

#[test]
fn a_push_follows_the_rule_for_bodies_for_every_shape_and_tick_rate() {
    in_each_manner(|manner| {
        for (shape, hertz) in SHAPES
            .into_iter()
            .flat_map(|s| [20.0, 60.0, 240.0].map(|h| (s, h)))
        {
            for [ours, theirs] in [[80.0, 80.0], [80.0, 720.0], [5000.0, 1.0], [0.0, 1.0]] {
                println!("{shape:?} at {hertz} Hz, {ours} kg on {theirs}");
                let scene = passage().at_rate(hertz).with(|c| c.shape(shape));
                let mut troop = queue(scene, manner, &[ours, theirs]);
                for velocity in troop.velocities(&[X]) {
                    near(velocity, X * PACE * ours / (ours + theirs), 0.03);
                }
                assert_eq!(troop.members[1].mode(), Mode::Standing);
            }
        }
    });
}

#[test]
fn one_without_the_option_neither_pushes_nor_is_pushed() {
    in_each_manner(|manner| {
        for [first, second] in [[true, false], [false, true]] {
            let mut troop = Troop::new(passage(), manner);
            troop.add_with(STILL, |c| c.pushes_characters(first));
            troop.add_with(X * PITCH, |c| c.pushes_characters(second));
            troop.walk(1.0, &[X]);
            near(troop.feet()[1].x, PITCH, 1e-4);
        }
    });
}

#[test]
fn head_on_the_heavier_side_wins_by_its_share() {
    let sides: [(&[f32], &[f32]); 5] = [
        (&[80.0], &[80.0]),
        (&[90.0], &[80.0]),
        (&[80.0], &[240.0]),
        (&[80.0, 80.0], &[80.0, 80.0]),
        (&[80.0, 80.0], &[80.0]),
    ];
    in_each_manner(|manner| {
        for (left, right) in sides {
            println!("{left:?} against {right:?}");
            let mut troop = queue(passage(), manner, &[left, right].concat());
            let directions = [vec![X; left.len()], vec![-X; right.len()]].concat();
            let [left, right] = [left, right].map(|side| side.iter().sum::<f32>());
            for velocity in troop.velocities(&directions) {
                near(velocity, X * PACE * (left - right) / (left + right), 0.05);
            }
        }
    });
}

#[test]
fn a_push_passes_along_a_queue() {
    in_each_manner(|manner| {
        let mut troop = queue(passage(), manner, &[80.0; 5]);
        for velocity in troop.velocities(&[X]) {
            near(velocity, X * PACE / 5.0, 0.03);
        }
        in_range(troop.closest(), 2.0 * RADIUS..);
    });
}

/// A tick takes these farther than a rat feels a push from.
#[test]
fn a_boss_keeps_its_pace_behind_small_rats_in_any_order() {
    let orders = [
        [0, 1, 2, 3],
        [3, 2, 1, 0],
        [0, 2, 1, 3],
        [2, 0, 3, 1],
        [1, 3, 0, 2],
    ];
    in_each_manner(|manner| {
        for (order, hertz) in orders.into_iter().flat_map(|o| [(o, 30.0), (o, 60.0)]) {
            println!("{order:?} at {hertz} Hz");
            let mut troop = Troop::new(open().at_rate(hertz), manner);
            for place in order {
                let (radius, mass) = if place == 0 {
                    (0.3, 5000.0)
                } else {
                    (0.1, 1.0)
                };
                let x = if place == 0 {
                    0.0
                } else {
                    0.2 + 0.25 * place as f32
                };
                troop.add_with(X * x, |c| {
                    c.shape(CharacterShape::Box).radius(radius).push_mass(mass)
                });
            }
            let directions = order.map(|place| if place == 0 { X } else { STILL });
            for velocity in troop.velocities(&directions) {
                near(velocity, X * PACE, 0.03);
            }
        }
    });
}

#[test]
fn a_rat_holds_a_boss_up_or_turns_it_aside_for_a_tick_at_most() {
    let meetings = [
        (0.0, -X),
        (0.02, STILL),
        (0.02, -X),
        (0.2, STILL),
        (0.2, -X),
    ];
    in_each_manner(|manner| {
        for (shape, boss) in SHAPES.into_iter().flat_map(|s| [(s, 0), (s, 1)]) {
            for (aside, rat_goes) in meetings {
                println!("{shape:?}, with boss {boss} and a rat {aside} m aside going {rat_goes}");
                let mut troop = Troop::new(open().with(|c| c.shape(shape)), manner);
                let mut add = |is_boss| match is_boss {
                    true => troop.add_with(STILL, |c| c.radius(0.6).push_mass(5000.0)),
                    false => troop.add_with(v(3.0, 0.0, aside), |c| c.radius(0.15).push_mass(1.0)),
                };
                (0..2).for_each(|index| add(index == boss));
                troop.walk(
                    2.0,
                    &[0, 1].map(|index| if index == boss { X } else { rat_goes }),
                );
                let feet = troop.feet()[boss];
                near(feet.z, 0.0, PACE * DT);
                in_range(feet.x, 7.7..);
            }
        }
    });
}

#[test]
fn one_that_is_pushed_at_a_wall_goes_right_up_to_it() {
    in_each_manner(|manner| {
        let mut scene = passage();
        scene.wall(2.0);
        let mut troop = queue(scene, manner, &[80.0, 10.0]);
        troop.walk_checked(1.0, &[X], all_on_the_floor);
        near(troop.feet()[1].x, 2.0 - REACH, 1e-3);
    });
}

#[test]
fn a_piston_pushes_a_whole_queue() {
    in_each_manner(|manner| {
        for speed in [0.05, 1.0, 3.0] {
            let mut scene = passage();
            let piston = scene.kinematic(v(-REACH - 0.5, 1.0, 0.0), v(0.5, 1.0, 0.3), X * speed);
            let mut troop = queue(scene, manner, &[80.0, 1.0, 5000.0, 80.0, 80.0, 80.0]);
            troop.walk_checked(2.0, &[], |troop| {
                let face = troop.world.bodies[piston].translation().x + 0.5;
                in_range(troop.feet()[0].x - face, RADIUS..REACH + 0.01);
                in_range(troop.closest(), 2.0 * RADIUS - 1.5 * speed * DT..);
                all_on_the_floor(troop);
            });
            in_range(troop.closest(), 2.0 * RADIUS..);
            near(
                troop.feet()[5].x,
                5.0 * PITCH + 2.0 * speed,
                0.01 + 6.0 * speed * DT,
            );
        }
    });
}

#[test]
fn a_piston_that_squeezes_a_queue_crushes_it_and_puts_nobody_in_the_wall() {
    in_each_manner(|manner| {
        let mut scene = passage();
        scene.wall(2.0);
        scene.kinematic(v(-REACH - 0.5, 1.0, 0.0), v(0.5, 1.0, 0.3), X);
        let mut troop = queue(scene, manner, &[80.0; 3]);
        let is_crushed = std::cell::Cell::new(false);
        troop.walk_checked(1.5, &[], |troop| {
            all_on_the_floor(troop);
            in_range(troop.feet()[2].x, ..2.0 - RADIUS);
            let mut events = troop.members.iter().flat_map(Character::events);
            is_crushed.set(is_crushed.get() || events.any(|event| event == Event::Crushed));
        });
        assert!(is_crushed.get());
    });
}

#[test]
fn a_giant_pushes_a_rat_to_a_wall_and_does_not_climb_it() {
    in_each_manner(|manner| {
        let mut scene = open();
        scene.wall(6.0);
        let mut troop = Troop::new(scene, manner);
        troop.add_with(STILL, |c| c.radius(1.5).height(4.0).push_mass(5000.0));
        troop.add_with(X * 2.0, |c| c.radius(0.1).height(0.2).push_mass(1.0));
        troop.walk_checked(3.0, &[X], all_on_the_floor);
        near(troop.feet()[0].x, 6.0 - 1.5 - SKIN, 0.01);
        in_range(troop.feet()[1].x, ..5.9);
    });
}

#[test]
fn a_push_is_the_same_on_moving_ground() {
    in_each_manner(|manner| {
        for deck_velocity in [X * 30.0, v(-7.0, 2.0, 3.0)] {
            let mut scene =
                Scene::void().with(|c| c.pushes_characters(true).shape(CharacterShape::Box));
            let deck = scene.kinematic(Y * -0.25, v(20.0, 0.25, 20.0), STILL);
            let mut troop = queue(scene, manner, &[80.0; 2]);
            troop.walk(0.1, &[]);
            // A jolt of the ground is no push.
            troop.world.bodies[deck].set_linvel(deck_velocity.clamp_length_max(1.0), true);
            troop.walk(0.2, &[]);
            near(troop.feet()[1] - troop.feet()[0], X * PITCH, 0.005);
            for step in 1..=60 {
                let velocity = deck_velocity.clamp_length_max(1.0 + step as f32 / 2.0);
                troop.world.bodies[deck].set_linvel(velocity, true);
                troop.walk(DT, &[]);
            }
            for velocity in troop.velocities(&[X]) {
                near(velocity - deck_velocity, X * PACE / 2.0, 0.03);
            }
        }
    });
}

#[test]
fn a_character_carries_one_on_its_head() {
    in_each_manner(|manner| {
        for (shape, rider) in SHAPES
            .into_iter()
            .flat_map(|shape| [(shape, 0), (shape, 1)])
        {
            println!("{shape:?}, with rider {rider}");
            let mut troop = Troop::new(open().with(|c| c.shape(shape)), manner);
            (0..2).for_each(|index| {
                troop.add(if index == rider {
                    v(0.1, 1.85, 0.0)
                } else {
                    STILL
                })
            });
            troop.walk(0.5, &[]);
            let offset = |troop: &Troop| troop.feet()[rider] - troop.feet()[1 - rider];
            let before = offset(&troop);
            for tick in 0..120 {
                troop.tick(|index, _| {
                    if index == rider {
                        go(STILL)
                    } else {
                        go(X).jump(tick > 40)
                    }
                });
                near(offset(&troop), before, 0.15);
            }
            troop.walk(1.0, &[]);
            near(offset(&troop), before, 0.01);
            in_range(troop.feet()[rider].x, 7.0..);
            let ground = troop.members[rider].ground().unwrap();
            assert_eq!(ground.body, Some(troop.members[1 - rider].body()));
        }
    });
}

#[test]
fn a_crowd_moves_a_tower_from_its_foot() {
    for manner in [Manner::AsCrowd, Manner::WithoutBodies] {
        let mut troop = Troop::new(open().with(|c| c.shape(CharacterShape::Cylinder)), manner);
        [3.0, 2.0, 1.0, 0.0]
            .map(|level| Y * 1.83 * level)
            .into_iter()
            .for_each(|place| troop.add(place));
        troop.walk(0.5, &[]);
        troop.walk_checked(1.0, &[STILL, STILL, STILL, X], |troop| {
            near(troop.feet()[0].x, troop.feet()[3].x, 1e-3);
        });
        in_range(troop.feet()[0].x, 3.0..);
    }
}

#[test]
fn a_head_that_is_unwalkable_gives_no_footing_and_is_slid_off() {
    in_each_manner(|manner| {
        for (shape, pushes) in SHAPES
            .into_iter()
            .flat_map(|shape| [(shape, false), (shape, true)])
        {
            println!("{shape:?}, pushing: {pushes}");
            let scene = Scene::floor().with(|c| {
                c.shape(shape)
                    .pushes_characters(pushes)
                    .stands_on_characters(false)
            });
            let mut troop = Troop::new(scene, manner);
            troop.add(STILL);
            troop.add(Y * 2.0);
            for _ in 0..120 {
                troop.tick(|index, feet| go(if index == 1 { -feet.with_y(0.0) } else { STILL }));
                let faller = &troop.members[1];
                assert!(
                    !faller.is_grounded() || faller.feet().y < 0.1,
                    "{}",
                    faller.feet()
                );
            }
            all_on_the_floor(&troop);
        }
    });
}

/// Rows of 20 before a wall with a door that is 1.2 m wide.
fn before_a_door(manner: Manner, count: usize) -> Troop {
    let mut scene = open();
    scene.block(v(0.0, 0.0, 0.6), v(0.2, 3.0, 50.0));
    scene.block(v(0.0, 0.0, -50.0), v(0.2, 3.0, -0.6));
    let mut troop = Troop::new(scene, manner);
    for i in 0..count {
        troop.add(v(
            -2.0 - (i / 20) as f32 * 0.8,
            0.0,
            (i % 20) as f32 * 0.8 - 7.6,
        ));
    }
    troop
}

fn to_the_door(_: usize, feet: Vector) -> Input {
    go(if feet.x < 0.3 {
        (X * 0.6 - feet).normalize()
    } else {
        X
    })
}

#[test]
fn two_hundred_that_head_for_one_narrow_door_all_get_through() {
    for manner in [Manner::InOrder, Manner::AsCrowd] {
        let (mut troop, mut ticks) = (before_a_door(manner, 200), 0);
        while let left @ 1.. = troop.feet().iter().filter(|feet| feet.x < 0.2).count() {
            ticks += 1;
            assert!(ticks < 60 * 60, "{left} are left, {manner:?}");
            troop.tick(to_the_door);
            in_range(troop.closest(), 2.0 * RADIUS..);
            all_on_the_floor(&troop);
            for feet in troop.feet() {
                let beside = (0.6 - feet.z.abs()).max(0.0);
                in_range((feet.x - feet.x.clamp(0.0, 0.2)).hypot(beside), RADIUS..);
            }
        }
        println!("{manner:?}: {:.1} s", ticks as f32 * DT);
    }
}

#[test]
fn a_crowd_of_many_masses_and_paces_gets_through_a_door_in_every_shape() {
    for (shape, manner) in
        SHAPES
            .into_iter()
            .zip([Manner::AsCrowd, Manner::InReverse, Manner::WithoutBodies])
    {
        let mut troop = before_a_door(manner, 40);
        for (i, member) in troop.members.iter_mut().enumerate() {
            let config = member
                .config()
                .to_builder()
                .shape(shape)
                .push_mass([40.0, 80.0, 200.0][i % 3]);
            let config = config
                .walk_speed([1.2, 3.0, 4.0, 2.4][i % 4])
                .build()
                .unwrap();
            member.set_config(&mut troop.world, config).unwrap();
        }
        let is_through = (0..60 * 60).any(|_| {
            troop.tick(to_the_door);
            all_on_the_floor(&troop);
            troop.feet().iter().all(|feet| feet.x > 0.2)
        });
        assert!(is_through, "{shape:?}");
    }
}

#[test]
fn one_that_is_much_faster_or_heavier_pushes_a_walker_from_behind() {
    in_each_manner(|manner| {
        for (mass, slower, speed) in [(80.0, 0.25, 2.0), (320.0, 0.6, 3.2), (80.0, 0.75, 3.0)] {
            let mut troop = queue(passage(), manner, &[mass, 80.0]);
            for velocity in troop.velocities(&[X, X * slower]) {
                near(velocity, X * speed, 0.03);
            }
        }
    });
}

/// With `--nocapture` it prints how many have come through the other side.
#[test]
fn twenty_against_twenty_in_a_corridor_never_overlap() {
    for (pushes, keeps_right) in [(false, 0.0), (true, 0.0), (false, 0.2), (true, 0.2)] {
        let mut scene = Scene::floor().with(|c| c.pushes_characters(pushes));
        scene.block(v(-150.0, 0.0, 1.5), v(150.0, 3.0, 2.0));
        scene.block(v(-150.0, 0.0, -2.0), v(150.0, 3.0, -1.5));
        let mut troop = Troop::new(scene, Manner::AsCrowd);
        let sides: Vec<_> = (0..40).map(|i| if i < 20 { 1.0 } else { -1.0 }).collect();
        for (i, side) in sides.iter().enumerate() {
            let across = (i % 4) as f32 * 0.72 - 1.12 + (i * 31 % 9) as f32 * 0.01;
            troop.add(v(-side * (2.0 + (i % 20 / 4) as f32 * 0.8), 0.0, across));
        }
        let directions: Vec<_> = sides
            .iter()
            .map(|side| (X + Z * keeps_right) * *side)
            .collect();
        troop.walk_checked(20.0, &directions, |troop| {
            in_range(troop.closest(), 2.0 * RADIUS..);
            all_on_the_floor(troop);
        });
        let feet = troop.feet();
        // A plug that one side drives back has let nobody pass.
        let has_passed = |&i: &usize| {
            let blocks = |j: usize| {
                sides[i] != sides[j] && (0.0..5.0).contains(&((feet[j] - feet[i]).x * sides[i]))
            };
            feet[i].x * sides[i] > 10.0 && !(0..40).any(blocks)
        };
        let passed = (0..40).filter(has_passed).count();
        println!("pushing: {pushes}, keeping right by {keeps_right}: {passed} of 40 pass");
    }
}

#[test]
fn a_jam_replays_to_the_bit_from_a_saved_game_on_any_number_of_threads() {
    for manner in [Manner::InOrder, Manner::AsCrowd, Manner::WithoutBodies] {
        let mut troop = before_a_door(manner, 80);
        (0..120).for_each(|_| troop.tick(to_the_door));
        let saved = troop.bytes();
        let play = |troop: &mut Troop| {
            (0..60).for_each(|_| troop.tick(to_the_door));
            troop
                .members
                .iter()
                .map(Character::snapshot)
                .collect::<Vec<_>>()
        };
        let first = on_threads(1, || play(&mut troop));

        let (snapshots, world): (Vec<Snapshot>, _) = bincode::deserialize(&saved).unwrap();
        (troop.world, troop.crowd) = (world, Crowd::new());
        let load = |snapshot| Character::from_snapshot(&troop.world, snapshot).unwrap();
        troop.members = snapshots.iter().map(load).collect();
        assert!(on_threads(3, || play(&mut troop)) == first, "{manner:?}");
    }
}

#[test]
fn a_pusher_that_is_teleported_or_loses_the_option_stops_pushing() {
    for is_teleported in [true, false] {
        let mut troop = queue(passage(), Manner::InReverse, &[80.0; 2]);
        troop.walk(0.5, &[X]);
        let [pusher, other] = &mut troop.members[..] else {
            unreachable!()
        };
        if is_teleported {
            pusher.teleport(&mut troop.world, pusher.feet()).unwrap();
        } else {
            pusher
                .set_config(&mut troop.world, Config::default())
                .unwrap();
        }
        let outcome = other.drive(&mut troop.world, go(STILL), DT).unwrap();
        near(outcome.translation, STILL, 1e-5);
    }
}
