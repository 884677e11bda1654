//! Characters that are cylinders and boxes.

use charctl_rapier::{CharacterShape, Mode};

use crate::fixture::*;

const FLAT: [CharacterShape; 2] = [CharacterShape::Cylinder, CharacterShape::Box];
const ALL: [CharacterShape; 3] = [CharacterShape::Capsule, FLAT[0], FLAT[1]];

fn on_floor(shape: CharacterShape) -> Scene {
    Scene::floor().with(|config| config.shape(shape))
}

/// A box 2.4 m long, which faces along X.
fn horse() -> Scene {
    let mut scene = on_floor(CharacterShape::Box).with(|config| config.length(Some(2.4)));
    scene.hero.set_facing(&mut scene.world, X).unwrap();
    scene.settle();
    scene
}

/// Two walls along X, 1.2 m apart, about `z`.
fn corridor(scene: &mut Scene, z: f32) {
    for side in [-0.65, 0.6] {
        scene.block(v(-9.0, 0.0, z + side), v(9.0, 3.0, z + side + 0.05));
    }
}

#[test]
fn it_keeps_its_height_until_its_last_part_leaves_a_ledge() {
    for shape in FLAT {
        let mut scene = Scene::void().with(|config| config.shape(shape));
        scene.block(v(-5.0, -1.0, -5.0), v(1.0, 0.0, 5.0));
        scene.settle();
        while scene.feet().x < 1.0 + RADIUS - 0.02 {
            assert!(scene.tick(go(X * 0.1)).grounded);
            near(scene.feet().y, SKIN, 1e-4);
        }
        assert!(!scene.walk(0.5, X).grounded);
    }
}

#[test]
fn each_stair_is_reported_and_costs_no_pace() {
    for shape in FLAT {
        let (mut scene, mut level) = (on_floor(shape), on_floor(shape));
        for step in [1.0, 2.0, 3.0, 4.0] {
            scene.block(v(1.0 + 0.3 * step, 0.0, -2.0), v(20.0, 0.2 * step, 2.0));
        }
        let rises: Vec<f32> = (0..90).map(|_| scene.tick(go(X)).stepped).collect();
        level.walk(1.5, X);
        assert_eq!(rises.iter().filter(|&&rise| rise > 0.1).count(), 4);
        near(rises.iter().sum(), 0.8, 0.01);
        near(scene.feet().x, level.feet().x, 0.01);
    }
}

#[test]
fn pressing_into_a_wall_of_triangles_changes_no_jump() {
    for shape in FLAT {
        for cells in [7, 16, 41] {
            let mut scene = on_floor(shape);
            let free = scene.peak(1.5, go(STILL).jump(true));
            scene.add(
                grid(10.0, cells)
                    .rotation(Z * std::f32::consts::FRAC_PI_2)
                    .translation(X),
            );
            scene.walk(1.0, X);
            near(scene.peak(1.5, go(X + Z * 0.3).jump(true)), free, 1e-3);
        }
    }
}

#[test]
fn characters_of_any_two_shapes_block_each_other() {
    for (own, others) in ALL
        .into_iter()
        .flat_map(|own| ALL.map(|other| (own, other)))
    {
        let mut scene = on_floor(own);
        let config = Config::builder().shape(others).build().unwrap();
        let mut other = Character::spawn(&mut scene.world, config, v(2.0, SKIN, 0.0)).unwrap();
        (0..40).for_each(|_| scene.tick_with(go(X), &mut other, go(-X)));
        near(other.feet().x - scene.feet().x, RADIUS + REACH, 0.005);
    }
}

#[test]
fn a_crowd_of_boxes_that_walks_to_one_point_never_overlaps() {
    let mut scene = on_floor(CharacterShape::Box);
    let place = |i: u8| Rotation::from_rotation_y(f32::from(i) * 0.5) * X * 3.0 + Y * SKIN;
    let mut members: Vec<_> = (0..12).map(|i| scene.other(place(i))).collect();
    let mut crowd = Crowd::new();
    for _ in 0..120 {
        scene.world.step();
        let inputs: Vec<_> = members.iter().map(|member| go(-member.feet())).collect();
        crowd
            .drive(&mut scene.world, &mut members, &inputs, DT)
            .unwrap();
        for (index, one) in members.iter().enumerate() {
            for other in &members[..index] {
                let apart = (one.feet() - other.feet()).abs().max_element();
                in_range(apart, 2.0 * RADIUS..);
            }
        }
    }
    assert!(members.iter().any(|member| member.feet().length() < 0.7));
}

#[test]
fn its_collider_and_its_debug_lines_have_its_shape() {
    let scene = horse();
    let bounds = scene.world.colliders[scene.hero.collider()].compute_aabb();
    let ends = scene.hero.debug_lines().flat_map(|line| line.ends);
    for corner in [bounds.maxs, ends.fold(Vector::MIN, Vector::max)] {
        near(corner, v(1.2, 1.8 + SKIN, RADIUS), 1e-4);
    }
}

#[test]
fn a_box_moves_out_from_a_wall_to_turn() {
    let mut scene = horse();
    scene.block(v(-9.0, 0.0, 0.4), v(9.0, 3.0, 0.45));
    scene.hero.set_facing(&mut scene.world, Z).unwrap();
    scene.wait(0.5);
    near(scene.hero.facing(), Z, 1e-5);
    in_range(scene.feet().z, -0.9..=0.4 - 1.2);
}

#[test]
fn a_box_that_cannot_turn_goes_on_turning_once_it_can() {
    let mut scene = horse();
    corridor(&mut scene, 0.0);
    scene.hero.set_facing(&mut scene.world, -X).unwrap();
    scene.wait(0.5);
    in_range(scene.hero.facing().x, 0.95..0.99);
    scene.walk(4.0, X);
    near(scene.hero.facing(), -X, 1e-5);
}

#[test]
fn a_box_that_is_teleported_stands_as_asked_only_if_it_must() {
    let mut scene = horse();
    corridor(&mut scene, 5.0);
    scene.hero.set_facing(&mut scene.world, Z).unwrap();
    scene.wait(0.1);
    for wanted in [X, -X] {
        scene.teleport(Z * 5.0);
        scene.hero.set_facing(&mut scene.world, wanted).unwrap();
        scene.wait(0.1);
        near(scene.feet(), v(0.0, SKIN, 5.0), 0.05);
        in_range(scene.hero.facing().x, 0.95..);
    }
}

#[test]
fn a_snapshot_keeps_a_turn_that_is_not_done() {
    let mut scene = horse();
    corridor(&mut scene, 0.0);
    scene.hero.set_facing(&mut scene.world, Z).unwrap();
    scene.wait(0.1);
    let saved = serde_json::to_string(&scene.hero.snapshot()).unwrap();
    let snapshot = serde_json::from_str(&saved).unwrap();
    scene.hero = Character::from_snapshot(&scene.world, &snapshot).unwrap();
    scene.walk(4.0, X);
    near(scene.hero.facing(), Z, 1e-5);
}

#[test]
fn a_box_turns_with_a_turntable() {
    let (scene, platform) = Scene::platform(STILL);
    let mut scene = scene.with(|config| config.shape(CharacterShape::Box).length(Some(2.0)));
    scene.world.bodies[platform].set_angvel(Y, true);
    scene.wait(1.0);
    let collider = &scene.world.colliders[scene.hero.collider()];
    for facing in [scene.hero.facing(), collider.rotation() * -Z] {
        near(facing, Rotation::from_rotation_y(1.0) * -Z, 0.02);
    }
}

#[test]
fn it_carries_a_parcel_clear_of_itself() {
    for shape in FLAT {
        let (scene, parcel) = crate::grabbing::holding();
        let mut scene = scene.with(|config| config.shape(shape));
        scene.walk(1.0, X + Z);
        scene.wait(1.0);
        assert_eq!(scene.hero.held(), Some(parcel));
        in_range(scene.position(parcel).x - scene.feet().x, 0.5..2.0);
    }
}

#[test]
fn it_mantles_onto_a_ledge() {
    for shape in FLAT {
        let mut scene = on_floor(shape).with(|config| config.mantle_height(1.5));
        scene.block(v(1.0, 0.0, -2.0), v(9.0, 2.0, 2.0));
        scene.walk(0.5, X);
        scene.until(go(X).jump(true), |scene, _| {
            scene.hero.mode() == Mode::Mantling
        });
        scene.until(go(X), |_, outcome| outcome.grounded);
        near(scene.feet().y, 2.0 + SKIN, 0.005);
    }
}

#[test]
fn steps_down_are_reported() {
    for shape in FLAT {
        let mut scene = on_floor(shape);
        for step in 0..5_u8 {
            let step = f32::from(step);
            scene.block(
                v(1.0 + 0.28 * step, 0.0, -5.0),
                v(9.0, 0.18 * (step + 1.0), 5.0),
            );
        }
        scene.settle();
        scene.walk(1.0, X * 4.0);
        let mut stepped = 0.0;
        for _ in 0..70 {
            scene.world.step();
            let outcome = scene.hero.drive(&mut scene.world, Input::new(-X), DT);
            stepped += outcome.unwrap().stepped;
        }
        near(scene.hero.feet().y, SKIN, 1e-3);
        near(stepped, -0.9, 0.1);
    }
}

#[test]
fn a_new_shape_with_no_room_is_not_lifted_over_the_walls() {
    let mut scene = Scene::floor();
    scene.block(v(-9.0, 0.0, 0.6), v(9.0, 3.0, 0.7));
    scene.block(v(-9.0, 0.0, -0.7), v(9.0, 3.0, -0.6));
    scene.settle();
    scene.configure(|config| config.shape(CharacterShape::Box).length(Some(2.4)));
    scene.world.step();
    let outcome = scene.hero.drive(&mut scene.world, Input::default(), DT);
    assert!(outcome.unwrap().crushed);
    in_range(scene.hero.feet().y, ..0.1);
}
