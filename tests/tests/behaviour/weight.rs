//! Weight on loose ground.

use charctl_rapier::CharacterShape;

use crate::fixture::*;
use crate::troop::{Manner, Troop};

const WEIGHT: f32 = 80.0 * GRAVITY;

/// The hero, of 80 kg, on a loose slab whose top is 0.5 m up.
fn on_slab(mass: f32) -> (Scene, RigidBodyHandle) {
    let mut scene = Scene::floor().with(|c| c.weight(80.0));
    let slab = scene.loose(Y * 0.25, cuboid(v(3.0, 0.25, 3.0)).mass(mass));
    scene.teleport(v(1.0, 0.5 + SKIN, 0.0));
    (scene, slab)
}

fn force(scene: &Scene, body: RigidBodyHandle) -> Vector {
    scene.world.bodies[body].user_force()
}

/// A game that clears the forces on `body` after a step, and then adds its own.
fn step_and_reset(scene: &mut Scene, body: RigidBodyHandle, own: Option<Vector>) {
    scene.world.step();
    if let Some(own) = own {
        let body = &mut scene.world.bodies[body];
        body.reset_forces(false);
        body.reset_torques(false);
        body.add_force(own, false);
    }
}

#[test]
fn there_is_no_weight_by_default() {
    let (scene, slab) = on_slab(50.0);
    let mut scene = scene.with(|c| c.weight(Config::default().weight()));
    assert_eq!(scene.wait(1.0).ground.unwrap().body, Some(slab));
    assert_eq!(force(&scene, slab), STILL);
}

#[test]
fn weight_is_a_force_at_the_contact_point() {
    let (mut scene, slab) = on_slab(50.0);
    scene.wait(1.0);
    near(force(&scene, slab), Y * -WEIGHT, 2.0);
    near(scene.world.bodies[slab].user_torque(), Z * -WEIGHT, 5.0);
}

#[test]
fn a_flat_bottom_weighs_under_its_axis_or_just_inside_the_edge_that_it_overhangs() {
    for shape in [CharacterShape::Cylinder, CharacterShape::Box] {
        for (feet, lever) in [
            (v(1.0, 0.0, -0.5), v(1.0, 0.0, -0.5)),
            (v(3.2, 0.0, 0.5), v(3.0 - SKIN, 0.0, 0.5)),
        ] {
            let (scene, slab) = on_slab(500.0);
            let mut scene = scene.with(|c| c.shape(shape));
            scene.teleport(feet + Y * (0.5 + SKIN));
            scene.wait(1.0);
            near(force(&scene, slab), Y * -WEIGHT, 2.0);
            let torque = scene.world.bodies[slab].user_torque();
            near(torque, lever.cross(Y * -WEIGHT), 10.0);
        }
    }
}

#[test]
fn a_light_crate_stays_calm_and_falls_asleep() {
    for mass in [0.5, 2.0, 20.0] {
        let mut scene = Scene::floor().with(|c| c.weight(80.0));
        let cube = scene.loose(Y * 0.5, cuboid(Vector::splat(0.5)).mass(mass));
        scene.teleport(v(0.2, 1.0 + SKIN, 0.1));
        for _ in 0..300 {
            assert!(scene.tick(go(STILL)).grounded);
            near(scene.position(cube), Y * 0.5, 0.05);
        }
        assert!(scene.world.bodies[cube].is_sleeping(), "{mass} kg");
    }
}

#[test]
fn weight_tips_a_see_saw() {
    let mut scene = Scene::floor().with(|c| c.weight(80.0));
    scene.block(v(-0.1, 0.0, -1.0), v(0.1, 0.5, 1.0));
    let plank = scene.loose(Y * 0.55, cuboid(v(3.0, 0.05, 0.5)).mass(20.0));
    scene.teleport(v(2.0, 0.6 + SKIN, 0.0));
    assert_eq!(scene.wait(3.0).ground.unwrap().body, Some(plank));
    in_range(scene.feet().y, ..0.35);
}

#[test]
fn every_way_of_leaving_takes_the_weight_off_and_leaves_the_games_force() {
    let ways: [fn(Scene) -> PhysicsWorld; 5] = [
        |mut scene| {
            scene.walk(2.0, X);
            scene.world
        },
        |mut scene| {
            scene.tick(go(STILL).jump(true));
            scene.world
        },
        |mut scene| {
            scene.teleport(X * 20.0);
            scene.world
        },
        |mut scene| {
            scene.configure(|c| c.weight(0.0));
            scene.tick(go(STILL));
            scene.world
        },
        |mut scene| {
            scene.hero.remove(&mut scene.world);
            scene.world
        },
    ];
    for way in ways {
        let (mut scene, slab) = on_slab(500.0);
        scene.wait(0.5);
        // The game adds a lasting force while it is stood on.
        scene.world.bodies[slab].add_force(Y * 1000.0, true);
        scene.wait(0.5);
        let world = way(scene);
        near(world.bodies[slab].user_force(), Y * 1000.0, 0.1);
        near(world.bodies[slab].user_torque(), STILL, 0.1);
    }
}

#[test]
fn weight_counts_once_when_the_game_resets_forces() {
    for own in [STILL, Y * 2000.0, Y * -2000.0] {
        let (mut scene, slab) = on_slab(500.0);
        for tick in 0..90 {
            let own = own * (1.0 + (tick as f32 / 9.0).sin() / 4.0);
            step_and_reset(&mut scene, slab, Some(own));
            scene.hero.drive(&mut scene.world, go(Z * 0.2), DT).unwrap();
            if tick > 30 {
                near(force(&scene, slab), own - Y * WEIGHT, 20.0);
            }
        }
    }
}

#[test]
fn two_weights_add_up_however_often_forces_are_reset() {
    let masses = [(10.0, 80.0), (500.0, 80.0), (500.0, 120.0), (500.0, 30.0)];
    for (mass, others) in masses {
        for (period, arrives) in [1, 17, usize::MAX]
            .into_iter()
            .flat_map(|p| [(p, 0), (p, 20)])
        {
            for leads in [false, true] {
                println!(
                    "{others} kg on {mass} kg at tick {arrives}; reset every {period}; {leads}"
                );
                two_on_a_slab(mass, others, period, arrives, leads);
            }
        }
    }
}

/// The other character, of `others` kg, moves from the tick `arrives`, and first if it `leads`.
fn two_on_a_slab(mass: f32, others: f32, period: usize, arrives: usize, leads: bool) {
    let (mut scene, slab) = on_slab(mass);
    let mut other = scene.other(v(-1.0, 0.5 + SKIN, 0.5));
    let config = other.config().to_builder().weight(others).build().unwrap();
    other.set_config(&mut scene.world, config).unwrap();
    for tick in 0..120 {
        step_and_reset(&mut scene, slab, (tick % period == 0).then_some(STILL));
        let mut order = vec![&mut scene.hero];
        order.extend((tick >= arrives).then_some(&mut other));
        if leads {
            order.reverse();
        }
        for character in order {
            character.drive(&mut scene.world, go(Z * 0.2), DT).unwrap();
        }
        if tick > 60 {
            near(force(&scene, slab).y, -WEIGHT - others * GRAVITY, 100.0);
        }
    }
    step_and_reset(&mut scene, slab, (period == 1).then_some(STILL));
    other.remove(&mut scene.world);
    scene.teleport(X * 20.0);
    near(force(&scene, slab), STILL, 0.1);
    near(scene.world.bodies[slab].user_torque(), STILL, 0.1);
}

/// Characters of 80 kg in a row on a 200 kg deck, in a world that is turned by `turn`.
fn crew(count: usize, turn: Rotation) -> (PhysicsWorld, RigidBodyHandle, Vec<Character>) {
    let mut world = PhysicsWorld::new();
    world.gravity = turn * world.gravity;
    let at = |height: f32| Pose::from_parts(turn * Y * height, turn);
    world.insert_collider(cuboid(v(50.0, 0.5, 50.0)).position(at(-0.5)), None);
    let deck = cuboid(v(6.0, 0.1, 6.0)).mass(200.0);
    let (deck, _) = world.insert(RigidBodyBuilder::dynamic().pose(at(0.1)), deck);
    let config = Config::builder().weight(80.0).build().unwrap();
    let spawn = |i| {
        let feet = turn * v(i as f32 - 1.5, 0.2 + SKIN, 0.0);
        let mut character = Character::spawn(&mut world, config, feet).unwrap();
        character.set_up(&mut world, turn * Y).unwrap();
        character
    };
    let crew = (0..count).map(spawn).collect();
    (world, deck, crew)
}

#[test]
fn a_crew_that_jumps_weighs_what_stands_and_leaves_nothing_behind() {
    for turn in [
        Rotation::IDENTITY,
        Rotation::from_scaled_axis(v(0.4, 1.0, -2.0)),
    ] {
        for period in [1, 7, usize::MAX] {
            let (mut world, deck, mut crew) = crew(4, turn);
            let mut crowd = Crowd::new();
            for tick in 1..300 {
                world.step();
                if tick % period == 0 {
                    world.bodies[deck].reset_forces(false);
                }
                let inputs = [60, 999, 75, 60].map(|from| go(STILL).jump(tick >= from));
                crowd.drive(&mut world, &mut crew, &inputs, DT).unwrap();
                let standing = crew.iter().filter(|one| one.is_grounded()).count() as f32;
                in_range(
                    world.bodies[deck].user_force().length(),
                    ..standing * WEIGHT + 1.0,
                );
            }
            near(
                world.bodies[deck].user_force(),
                turn * Y * -4.0 * WEIGHT,
                4.0,
            );
            crew.into_iter().for_each(|one| one.remove(&mut world));
            assert_eq!(world.bodies[deck].user_force(), STILL);
            assert_eq!(world.bodies[deck].user_torque(), STILL);
            assert!(world.impulse_joints.is_empty());
        }
    }
}

#[test]
fn a_body_that_stops_being_dynamic_keeps_no_weight() {
    for kind in [RigidBodyType::KinematicVelocityBased, RigidBodyType::Fixed] {
        let (mut scene, slab) = on_slab(500.0);
        scene.world.bodies[slab].add_force(X * 10.0, true);
        scene.wait(0.5);
        scene.world.bodies[slab].set_body_type(kind, true);
        scene.wait(0.1);
        assert_eq!(scene.world.bodies[slab].body_type(), kind);
        scene.world.bodies[slab].set_body_type(RigidBodyType::Dynamic, true);
        assert_eq!(force(&scene, slab), X * 10.0);
    }
}

#[test]
fn a_character_whose_body_the_game_removed_leaves_no_weight() {
    for count in [1, 2] {
        let (mut world, deck, mut crew) = crew(count, Rotation::IDENTITY);
        for _ in 0..30 {
            world.step();
            for one in &mut crew {
                one.drive(&mut world, go(STILL), DT).unwrap();
            }
        }
        let gone = crew.remove(0);
        world.remove_body(gone.body());
        gone.remove(&mut world);
        near(
            world.bodies[deck].user_force(),
            Y * -WEIGHT * crew.len() as f32,
            1.0,
        );
    }
}

/// The game bears a raft and its crew with a force that wavers. Where it does so along every axis,
/// the sum of forces never shows whether it was reset.
#[test]
fn weight_is_exact_under_a_force_that_changes_along_every_axis() {
    let crews = [
        (Manner::AsCrowd, 1),
        (Manner::AsCrowd, 3),
        (Manner::WithoutBodies, 1),
        (Manner::WithoutBodies, 3),
    ];
    let swells = [v(7.0, 90.0, 5.0), v(70.0, 900.0, 50.0), Y * 900.0];
    for (manner, count) in crews {
        for (swell, resets) in swells.into_iter().flat_map(|s| [(s, false), (s, true)]) {
            println!("{count} {manner:?} in a swell of {swell}; resets: {resets}");
            let mut scene = Scene::void().with(|c| c.weight(80.0));
            let raft = scene.loose(Y * -0.25, cuboid(v(3.0, 0.25, 3.0)).mass(5000.0));
            scene.world.bodies[raft].lock_rotations(true, true);
            let mut troop = Troop::new(scene, manner);
            (0..count).for_each(|i| troop.add(X * i as f32));
            let (world, mut crew) = (&mut troop.world, troop.members);
            let lift = Y * (5000.0 * GRAVITY + count as f32 * WEIGHT);
            let (mut own, mut at_start) = (STILL, 0.0);
            for tick in 0..240 {
                world.step();
                let wave = (tick as f32 * std::f32::consts::TAU / 4.0 + 0.5).sin();
                let before = std::mem::replace(&mut own, lift + swell * wave);
                let body = &mut world.bodies[raft];
                if resets {
                    body.reset_forces(false);
                }
                body.add_force(if resets { own } else { own - before }, true);
                (troop
                    .crowd
                    .drive(world, &mut crew, &[go(STILL); 3][..count], DT))
                .unwrap();
                if tick == 39 {
                    at_start = world.bodies[raft].linvel().y;
                }
            }
            // A newton too many or too few would change this by 0.7 mm/s.
            near(world.bodies[raft].linvel().y, at_start, 1e-3);
            crew.into_iter().for_each(|one| one.remove(world));
            near(world.bodies[raft].user_force(), own, 1.0);
            assert!(world.impulse_joints.is_empty());
        }
    }
}

#[test]
fn a_light_pallet_lies_still_under_characters_with_no_body() {
    let mut scene = Scene::floor().with(|c| c.weight(80.0));
    let pallet = scene.loose(Y * 0.1, cuboid(v(2.0, 0.1, 2.0)).mass(10.0));
    let mut troop = Troop::new(scene, Manner::WithoutBodies);
    [-X, X].into_iter().for_each(|x| troop.add(x + Y * 0.2));
    for tick in 0..60 {
        let body = &mut troop.world.bodies[pallet];
        body.reset_forces(false);
        body.add_force(v(0.01, 0.02, 0.03) * (1 + tick % 2) as f32, true);
        troop.walk(DT, &[]);
        in_range(troop.world.bodies[pallet].linvel().length(), ..0.05);
    }
}

#[test]
fn ground_can_be_removed_from_under_characters_with_no_body() {
    let (scene, slab) = on_slab(500.0);
    let mut troop = Troop::new(scene, Manner::WithoutBodies);
    (0..3).for_each(|i| troop.add(v(i as f32, 0.5, 0.0)));
    troop.walk(0.5, &[]);
    near(
        troop.world.bodies[slab].user_force(),
        Y * -3.0 * WEIGHT,
        3.0,
    );
    troop.world.remove_body(slab);
    troop.walk(1.0, &[]);
    assert!(troop.world.impulse_joints.is_empty() && troop.world.bodies.is_empty());
    near(troop.feet()[2], v(2.0, SKIN, 0.0), 1e-3);
}

#[test]
fn props_from_ten_grams_up_stay_calm_underfoot() {
    let shapes = [
        v(0.15, 0.02, 0.15),
        Vector::splat(0.05),
        Vector::splat(0.12),
        v(0.6, 0.01, 0.1),
    ];
    for hertz in [30.0, 60.0, 240.0] {
        for (half, mass) in shapes
            .into_iter()
            .flat_map(|h| [0.01, 0.5, 5.0].map(|m| (h, m)))
        {
            for aside in [0.0, 0.08] {
                println!("{mass} kg of {half}, {aside} m aside, at {hertz} Hz");
                let mut scene = Scene::void().at_rate(hertz).with(|c| c.weight(80.0));
                scene.add(grid(16.0, 4));
                let prop = scene.loose(v(1.5, half.y, aside), cuboid(half).mass(mass));
                for _ in 0..scene.ticks(2.5) {
                    let outcome = scene.tick(go(X * 0.375));
                    in_range(outcome.translation.length() * hertz, ..5.0 + hertz / 10.0);
                    in_range(scene.velocity(prop).length(), ..4.0);
                    in_range(scene.position(prop).y, 0.0..0.5);
                    in_range(scene.feet().y, ..0.5);
                }
            }
        }
    }
}

#[test]
fn a_light_mat_passes_the_weight_on_to_what_is_under_it() {
    let (mut scene, slab) = on_slab(500.0);
    let mat = scene.loose(v(1.0, 0.51, 0.0), cuboid(v(0.4, 0.01, 0.4)).mass(0.02));
    scene.teleport(v(1.0, 0.52 + SKIN, 0.0));
    assert_eq!(scene.wait(1.0).ground.unwrap().body, Some(mat));
    near(force(&scene, slab), Y * -WEIGHT, 2.0);
}

#[test]
fn weight_tips_a_raft_alike_whether_or_not_the_sum_of_forces_can_hold_it() {
    let tilt = |ripple: Vector| {
        let mut scene = Scene::void().with(|c| c.weight(80.0));
        let raft = scene.floating(Y * -0.25, cuboid(v(3.0, 0.25, 3.0)).mass(5000.0));
        scene.teleport(v(2.0, SKIN, 1.0));
        for _ in 0..60 {
            scene.world.bodies[raft].add_force(ripple, true);
            scene.tick(go(STILL));
        }
        let body = &scene.world.bodies[raft];
        (body.linvel(), body.angvel(), body.user_force().y)
    };
    let (plain, rippled) = (tilt(STILL), tilt(Vector::splat(0.01)));
    in_range(plain.2, ..-700.0);
    in_range(rippled.2, 0.0..);
    near(rippled.0, plain.0, plain.0.length() / 50.0);
    near(rippled.1, plain.1, plain.1.length() / 50.0);
}

#[test]
fn a_raft_that_impulses_float_bears_the_whole_weight() {
    let mut scene = Scene::void().with(|c| c.weight(80.0));
    let raft = scene.loose(Y * -0.2, cuboid(v(3.0, 0.2, 3.0)).mass(100.0));
    scene.world.bodies[raft].set_linear_damping(2.0);
    for _ in 0..600 {
        let lift = 100.0 * GRAVITY - (scene.position(raft).y + 0.2) * 5000.0;
        scene.world.bodies[raft].apply_impulse(Y * lift * DT, true);
        scene.tick(go(STILL));
    }
    near(force(&scene, raft).y, -WEIGHT, 5.0);
}

#[test]
fn a_light_plate_on_a_spring_bears_the_whole_weight() {
    let mut scene = Scene::void().with(|c| c.weight(80.0));
    let base = RigidBodyBuilder::fixed().translation(Y * -0.1);
    let base = scene.world.insert_body(base);
    let plate = scene.loose(Y * -0.1, cuboid(v(1.0, 0.1, 1.0)).mass(10.0));
    let spring = PrismaticJointBuilder::new(Y).motor_model(MotorModel::ForceBased);
    let spring = spring.motor_position(10.0 * GRAVITY / 5000.0, 5000.0, 100.0);
    scene.world.insert_impulse_joint(base, plate, spring);
    scene.wait(10.0);
    near(force(&scene, plate).y, -WEIGHT, 5.0);
}

#[test]
fn a_swing_gains_nothing_under_an_idle_rider() {
    for (hertz, mass) in [(30.0, 30.0), (60.0, 30.0), (60.0, 100.0)] {
        let mut scene = Scene::void().at_rate(hertz).with(|c| c.weight(80.0));
        let beam = RigidBodyBuilder::fixed().translation(Y * 4.0);
        let beam = scene.world.insert_body(beam);
        let seat = scene.loose(STILL, cuboid(v(1.0, 0.05, 1.0)).mass(mass));
        let ropes = RevoluteJointBuilder::new(Z).local_anchor2(Y * 4.0);
        scene.world.insert_impulse_joint(beam, seat, ropes);
        scene.teleport(v(0.5, 0.05 + SKIN, 0.0));
        let top_speeds = [(); 5].map(|()| {
            (0..scene.ticks(60.0)).fold(0.0, |top: f32, _| {
                scene.tick(go(STILL));
                top.max(scene.velocity(seat).length())
            })
        });
        in_range(top_speeds[4], ..=top_speeds[0]);
    }
}

#[test]
fn the_end_of_a_light_sprung_plank_bears_the_whole_weight() {
    let mut scene = Scene::void().with(|c| c.weight(80.0));
    let base = RigidBodyBuilder::fixed().translation(v(-1.8, -0.05, 0.0));
    let base = scene.world.insert_body(base);
    let plank = scene.loose(v(-1.8, -0.05, 0.0), cuboid(v(2.0, 0.05, 0.5)).mass(10.0));
    let spring = RevoluteJointBuilder::new(Z).motor_model(MotorModel::ForceBased);
    let spring = spring.motor_position(0.0, 20_000.0, 20.0);
    scene.world.insert_impulse_joint(base, plank, spring);
    scene.wait(15.0);
    for _ in 0..30 {
        scene.tick(go(STILL));
        near(force(&scene, plank).y, -WEIGHT, 5.0);
    }
}
