//! What a hold cannot do: lift its holder, bulldoze, or go through a wall.

use charctl_rapier::GrabRefusal;

use crate::fixture::*;
use crate::troop::{MANNERS, Troop};

const EYE: f32 = 1.6 + SKIN;

fn grab(scene: &mut Scene, look: Vector) -> Result<RigidBodyHandle, GrabRefusal> {
    scene.hero.set_look(look).unwrap();
    scene.hero.grab(&scene.world, |_| true).unwrap()
}

/// A plank along X under `count` mats at the origin, and the height of the top one.
fn plank_under_mats(scene: &mut Scene, count: usize) -> (RigidBodyHandle, f32) {
    let plank = scene.loose(v(1.2, 0.05, 0.0), cuboid(v(2.0, 0.05, 0.6)).mass(20.0));
    for mat in 1..=count {
        let centre = Y * (0.05 + 0.1 * mat as f32);
        scene.loose(centre, cuboid(v(0.4, 0.05, 0.4)).mass(2.0));
    }
    (plank, 0.1 * (count + 1) as f32)
}

#[test]
fn what_bears_the_ground_is_not_grabbed() {
    for count in [1, 2, 6] {
        let mut scene = Scene::floor();
        let (_, top) = plank_under_mats(&mut scene, count);
        scene.teleport(Y * (top + SKIN));
        scene.wait(0.5);
        assert_eq!(
            grab(&mut scene, v(1.0, -1.5, 0.0)),
            Err(GrabRefusal::Underfoot)
        );
    }
}

#[test]
fn what_is_joined_to_the_ground_is_not_grabbed() {
    let mut scene = Scene::floor();
    let mut last = scene.cube(0.0, 5.0);
    for x in [1.2, 2.4] {
        let next = scene.cube(x, 5.0);
        let joint = FixedJointBuilder::new().local_anchor1(X * 1.2);
        scene.world.impulse_joints.insert(last, next, joint, true);
        last = next;
    }
    scene.teleport(Y * (1.0 + SKIN));
    scene.wait(0.5);
    assert_eq!(
        grab(&mut scene, v(2.4, -EYE, 0.0)),
        Err(GrabRefusal::Underfoot)
    );
}

#[test]
fn jumping_does_not_let_it_lift_what_it_will_land_on() {
    let mut scene = Scene::floor();
    let (_, top) = plank_under_mats(&mut scene, 1);
    scene.teleport(Y * (top + SKIN));
    for tick in 0..600 {
        let _ = grab(&mut scene, v(1.0, -1.5, 0.0));
        scene.hero.set_look(v(1.0, -0.8, 0.0)).unwrap();
        scene.tick(go(STILL).jump(tick % 70 < 60));
        in_range(scene.feet().y, ..top + 1.3);
    }
}

#[test]
fn two_characters_cannot_lift_each_other() {
    for manner in MANNERS {
        println!("{manner:?}");
        let mut scene = Scene::floor().with(|c| c.hold_distance(2.0));
        let plank = || cuboid(v(1.5, 0.05, 0.3)).mass(10.0);
        scene.loose(v(0.0, 0.05, 0.0), plank());
        scene.loose(v(0.0, 0.05, 1.4), plank());
        let mut troop = Troop::new(scene, manner);
        troop.add(v(-0.5, 0.1, 0.0));
        troop.add(v(0.5, 0.1, 1.4));
        for tick in 0..300 {
            troop.tick(|_, _| go(STILL));
            for (character, side) in troop.members.iter_mut().zip([1.0, -1.0]) {
                character.set_look(v(0.0, -1.6, 1.4 * side)).unwrap();
                if tick == 10 {
                    let _ = character.grab(&troop.world, |_| true).unwrap();
                }
                character.set_look(v(0.5 * side, -1.0, 1.4 * side)).unwrap();
                in_range(character.feet().y, ..0.2);
            }
        }
    }
}

#[test]
fn cargo_is_lifted_off_a_raft_with_what_is_on_it() {
    let mut scene = Scene::floor();
    scene.loose(Y * 0.1, cuboid(v(3.0, 0.1, 3.0)).mass(200.0));
    let tray = scene.loose(v(1.5, 0.25, 0.0), cuboid(v(0.5, 0.05, 0.5)).mass(5.0));
    scene.loose(v(1.8, 0.35, 0.0), cuboid(Vector::splat(0.05)).mass(0.2));
    scene.teleport(Y * (0.2 + SKIN));
    scene.wait(0.5);
    assert_eq!(grab(&mut scene, v(1.3, -1.5, 0.0)), Ok(tray));
    scene.hero.set_look(X).unwrap();
    scene.wait(1.0);
    near(scene.position(tray), scene.hero.eye() + X * 1.5, 0.02);
}

#[test]
fn pressing_on_its_own_cart_does_not_drive_it() {
    let mut scene = Scene::floor();
    let cart = scene.loose(Y * 0.1, slippery(cuboid(v(3.0, 0.1, 3.0))).mass(30.0));
    let wall = between(v(1.4, 0.1, -2.0), v(1.6, 3.0, 2.0)).mass(1.0);
    scene.world.insert_collider(wall, Some(cart));
    scene.teleport(Y * (0.2 + SKIN));
    scene.wait(0.5);
    let parcel = scene.floating(
        v(1.0, EYE + 0.2, 0.0),
        cuboid(Vector::splat(0.2)).mass(20.0),
    );
    scene.world.step();
    assert_eq!(grab(&mut scene, X), Ok(parcel));
    scene.wait(3.0);
    assert_eq!(scene.hero.held(), Some(parcel));
    near(scene.velocity(cart), STILL, 0.05);
}

/// The hero on a cart that slides freely, with a wall 1.9 m along X. The deck is 0.2 m up.
fn on_cart() -> (Scene, RigidBodyHandle) {
    let mut scene = Scene::floor();
    let cart = scene.loose(Y * 0.1, slippery(cuboid(v(3.0, 0.1, 3.0))).mass(100.0));
    let wall = between(v(1.9, 0.1, -2.0), v(2.1, 5.0, 2.0)).mass(0.0);
    scene.world.insert_collider(wall, Some(cart));
    scene.teleport(Y * (0.2 + SKIN));
    (scene, cart)
}

/// The first member holds a ball along X for three seconds.
fn hold_out(troop: &mut Troop, mass: f32) {
    troop.walk(0.5, &[]);
    let place = RigidBodyBuilder::dynamic().translation(troop.feet()[0] + v(0.9, 1.42, 0.0));
    let (ball, _) = (troop.world).insert(place, ColliderBuilder::ball(0.2).mass(mass));
    troop.walk(DT, &[]);
    let holder = &mut troop.members[0];
    holder.set_look(v(1.0, -0.2, 0.0)).unwrap();
    assert_eq!(holder.grab(&troop.world, |_| true), Ok(Ok(ball)));
    troop.walk(3.0, &[]);
    assert_eq!(troop.members[0].held(), Some(ball));
}

#[test]
fn pressing_on_another_rider_does_not_drive_the_cart() {
    for (manner, mass) in MANNERS.into_iter().flat_map(|m| [(m, 1.0), (m, 20.0)]) {
        println!("{mass} kg, {manner:?}");
        let (scene, cart) = on_cart();
        let mut troop = Troop::new(scene, manner);
        troop.add(Y * 0.2);
        troop.add(v(1.55, 0.2, 0.0));
        hold_out(&mut troop, mass);
        near(troop.world.bodies[cart].linvel(), STILL, 0.05);
    }
}

#[test]
fn pressing_on_the_cart_from_a_riders_head_does_not_drive_it() {
    for manner in MANNERS {
        println!("{manner:?}");
        let (scene, cart) = on_cart();
        let mut troop = Troop::new(scene, manner);
        troop.add(v(0.5, 2.0 + SKIN, 0.0));
        troop.add(v(0.5, 0.2, 0.0));
        hold_out(&mut troop, 20.0);
        near(troop.world.bodies[cart].linvel(), STILL, 0.05);
    }
}

#[test]
fn what_bears_a_tower_is_not_grabbed_from_its_top() {
    let mut scene = Scene::floor().with(|c| c.grab_reach(5.0));
    let (_, top) = plank_under_mats(&mut scene, 0);
    let mut bearer = scene.other(Y * (top + SKIN));
    scene.teleport(Y * (top + 1.8 + 2.0 * SKIN));
    (0..30).for_each(|_| scene.tick_with(go(STILL), &mut bearer, go(STILL)));
    let look = v(1.0, top, 0.0) - scene.hero.eye();
    assert_eq!(grab(&mut scene, look), Err(GrabRefusal::Underfoot));
}

#[test]
fn a_held_box_pushes_a_light_crate_and_not_a_heavy_one() {
    for hertz in [30.0, 60.0, 240.0] {
        for (mass, moved) in [(60.0, 3.0..30.0), (2000.0, -0.01..0.3)] {
            let mut scene = Scene::floor().at_rate(hertz);
            let block = scene.loose(v(4.0, 1.0, 0.0), cuboid(v(1.5, 1.0, 2.0)).mass(mass));
            scene.floating(v(1.5, EYE, 0.0), cuboid(Vector::splat(0.2)).mass(40.0));
            scene.world.step();
            grab(&mut scene, X).unwrap();
            while scene.hero.held().is_some() && scene.feet().x < 10.0 {
                scene.tick(go(X * 0.5));
            }
            in_range(scene.position(block).x - 4.0, moved);
        }
    }
}

#[test]
fn a_small_body_that_is_swung_along_a_thin_wall_stays_on_its_side() {
    let looks = [
        v(0.89, -0.43, -0.14),
        v(0.75, -0.06, 0.66),
        v(0.6, 0.5, -0.6),
        X,
    ];
    for hertz in [30.0, 60.0, 240.0] {
        for velocity in [STILL, X * -30.0, v(20.0, 0.0, 40.0)] {
            for period in [3, 7, 10] {
                println!("a new look every {period} ticks, at {hertz} Hz and {velocity} m/s");
                let mut scene = Scene::void().at_rate(hertz);
                let room = scene.kinematic(Y * -0.25, v(9.0, 0.25, 9.0), STILL);
                let wall = between(v(3.0, 0.0, -9.0), v(3.02, 6.0, 9.0));
                scene.world.insert_collider(wall, Some(room));
                scene.settle();
                scene.launch(room, velocity);
                scene.settle();
                let cube = cuboid(Vector::splat(0.03)).mass(2.0);
                let cube = scene.floating(scene.hero.eye() + X * 1.5, cube);
                scene.launch(cube, velocity);
                scene.world.refresh_queries();
                grab(&mut scene, X).unwrap();
                for tick in 0..scene.ticks(1.5) {
                    scene.hero.set_look(looks[tick / period % 4]).unwrap();
                    scene.tick(go(X).run(true));
                    in_range(scene.position(cube).x - scene.position(room).x, ..3.0);
                }
            }
        }
    }
}

#[test]
fn two_characters_cannot_climb_by_jumping_on_what_the_other_holds() {
    for (period, pitch) in [25, 40, 60]
        .into_iter()
        .flat_map(|n| [(n, -1.0), (n, -2.0)])
    {
        let mut scene = Scene::floor();
        for x in [0.0, 1.2] {
            scene.loose(v(x, 0.1, 0.0), cuboid(v(0.55, 0.1, 0.8)).mass(20.0));
        }
        scene.teleport(Y * (0.2 + SKIN));
        let mut other = scene.other(v(1.2, 0.2 + SKIN, 0.0));
        for tick in 0..600 {
            let input = go(STILL).jump(tick > 20 && tick % period < period / 2);
            scene.tick_with(input, &mut other, input);
            for (one, x, side) in [(&mut scene.hero, 1.2, 1.0), (&mut other, 0.0, -1.0)] {
                if tick == 29 {
                    one.set_look(v(x, 0.2, 0.0) - one.eye()).unwrap();
                    let _ = one.grab(&scene.world, |_| true).unwrap();
                }
                one.set_look(v(side, pitch, 0.0)).unwrap();
                in_range(one.feet().y, ..3.0);
            }
        }
    }
}
