//! A rider cannot drive the loose body that it rides by pushing on it.

use crate::fixture::*;
use crate::troop::{MANNERS, Troop};

/// The hero on a cart that slides freely. Its deck is 0.4 m up, and it has a wall 3 m along X.
fn on_cart(mass: f32) -> (Scene, RigidBodyHandle) {
    let mut scene = Scene::void();
    scene.add(slippery(between(
        v(-500.0, -1.0, -50.0),
        v(500.0, 0.0, 50.0),
    )));
    let cart = scene.loose(Y * 0.2, cuboid(v(4.0, 0.2, 3.0)).mass(mass));
    let wall = between(v(3.0, 0.2, -3.0), v(3.2, 3.5, 3.0)).mass(0.0);
    scene.world.insert_collider(wall, Some(cart));
    scene.teleport(Y * (0.4 + SKIN));
    (scene, cart)
}

fn add_crate(scene: &mut Scene, z: f32) -> RigidBodyHandle {
    scene.loose(v(2.0, 0.8, z), cuboid(Vector::splat(0.4)).mass(20.0))
}

#[test]
fn pushing_cargo_against_the_wall_does_not_drive_the_cart() {
    for (mass, has_mat) in [(300.0, false), (10.0, false), (300.0, true)] {
        println!("{mass} kg; mat: {has_mat}");
        let (mut scene, cart) = on_cart(mass);
        let cargo = add_crate(&mut scene, 0.0);
        if has_mat {
            scene.world.bodies[cargo].set_translation(v(2.6, 0.8, 0.0), true);
            scene.loose(v(1.5, 0.41, 0.0), cuboid(v(0.6, 0.01, 0.6)).mass(0.5));
        }
        scene.walk(4.0, X);
        near(scene.position(cargo).x - scene.position(cart).x, 2.6, 0.05);
        let momentum = scene.velocity(cart) * mass + scene.velocity(cargo) * 20.0;
        near(momentum.x / (mass + 20.0), 0.0, 0.05);
    }
}

#[test]
fn pushing_a_latched_door_does_not_drive_the_cart() {
    for is_multibody in [false, true] {
        let (mut scene, cart) = on_cart(300.0);
        let door = scene.loose(v(1.5, 1.5, 0.0), cuboid(v(0.05, 1.0, 1.0)).mass(20.0));
        let hinge = RevoluteJointBuilder::new(Y).limits([-0.01, 0.01]);
        let hinge = hinge.local_anchor1(v(1.5, 1.3, 1.0)).local_anchor2(Z);
        if is_multibody {
            scene.world.insert_multibody_joint(cart, door, hinge);
        } else {
            scene.world.insert_impulse_joint(cart, door, hinge);
        }
        scene.walk(4.0, X);
        in_range(scene.feet().x - scene.position(cart).x, 1.0..1.5);
        near(scene.velocity(cart).x, 0.0, 0.05);
        near(scene.world.bodies[cart].angvel().y, 0.0, 0.05);
    }
}

#[test]
fn jumping_against_its_wall_does_not_drive_the_cart() {
    let (mut scene, cart) = on_cart(300.0);
    for tick in 0..360 {
        scene.tick(go(X).jump(tick % 70 < 40));
    }
    near(scene.feet().x - scene.position(cart).x, 3.0 - REACH, 0.01);
    near(scene.velocity(cart).x, 0.0, 0.02);
}

#[test]
fn pushing_cargo_off_centre_does_not_spin_a_turntable_up() {
    let (mut scene, table) = on_cart(300.0);
    scene.world.bodies[table].set_enabled_translations(false, true, false, true);
    add_crate(&mut scene, 2.0);
    scene.teleport(v(0.0, 0.4 + SKIN, 2.0));
    for _ in 0..240 {
        scene.tick(go(scene.world.bodies[table].rotation() * X));
    }
    near(scene.world.bodies[table].angvel().y, 0.0, 0.05);
}

#[test]
fn a_mat_stays_under_whoever_pushes_a_crate_beside_it() {
    let mut scene = Scene::floor();
    let mat = scene.loose(Y * 0.01, cuboid(v(1.0, 0.01, 1.0)).mass(0.5));
    let cube = scene.cube(1.5, 40.0);
    scene.teleport(Y * (0.02 + SKIN));
    scene.walk(1.0, X);
    near(scene.position(mat).x, 0.0, 0.01);
    in_range(scene.position(cube).x, 3.0..);
}

#[test]
fn a_tower_does_not_drive_the_cart() {
    // Whether they push, how many there are, the lowest that walks, and whether the top one jumps.
    let towers = [
        (false, 2, 1, false),
        (false, 3, 2, true),
        (true, 2, 1, true),
        (true, 3, 2, false),
        (true, 2, 0, false),
        (true, 3, 0, true),
    ];
    for (manner, hertz) in MANNERS.into_iter().zip([30.0, 144.0, 60.0, 60.0]) {
        for tower @ (pushes, floors, first_walker, jumps) in towers {
            println!("{tower:?}, {manner:?} at {hertz} Hz");
            let (scene, cart) = on_cart(100.0);
            let scene = scene.at_rate(hertz).with(|c| c.pushes_characters(pushes));
            let mut troop = Troop::new(scene, manner);
            let mast = between(v(3.0, 3.5, -3.0), v(3.2, 9.0, 3.0)).mass(0.0);
            troop.world.insert_collider(mast, Some(cart));
            let x = if first_walker == 0 { 2.2 } else { 2.6 };
            (0..floors).for_each(|floor| troop.add(v(x, 0.4 + 1.82 * floor as f32, 0.0)));
            troop.walk(0.2, &[]);
            for tick in 0..(3.0 * hertz) as usize {
                let is_up = jumps && (tick as f32 / hertz) % 1.3 < 0.6;
                troop.tick(|floor, _| {
                    go(X * f32::from(floor >= first_walker)).jump(is_up && floor + 1 == floors)
                });
            }
            in_range(troop.feet()[floors - 1].y, 2.0..);
            near(troop.world.bodies[cart].linvel().x, 0.0, 0.05);
            near(troop.world.bodies[cart].translation().x, 0.0, 0.05);
        }
    }
}
