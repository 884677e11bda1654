//! Weight on loose ground.

use crate::fixture::*;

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
