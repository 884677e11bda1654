//! `max_step_height` and `min_step_width` hold at any speed, angle and tick rate, whatever the step
//! is made of.

use charctl_rapier::prelude::*;

const RATES: [f32; 4] = [20.0, 60.0, 144.0, 500.0];
/// In m/s.
const SPEEDS: [f32; 4] = [0.4, 3.0, 9.0, 40.0];
/// From square on, in degrees.
const ANGLES: [f32; 4] = [0.0, 25.0, 55.0, 80.0];
/// How far on either side of a limit it is tried, in metres.
const MARGIN: f32 = 0.004;
/// The step's face is at this X.
const FACE: f32 = 0.45;

#[derive(Clone, Copy, Debug)]
enum Material {
    Cuboid,
    Hull,
    Mesh,
}

impl Material {
    const ALL: [Self; 3] = [Self::Cuboid, Self::Hull, Self::Mesh];

    /// A block from `x` on, with its top at `top`.
    fn block(self, x: f32, top: f32) -> ColliderBuilder {
        let half = Vector::new(10.0, 2.0, 25.0);
        let (corners, triangles) = Cuboid::new(half).to_trimesh();
        let block = match self {
            Self::Cuboid => ColliderBuilder::cuboid(half.x, half.y, half.z),
            Self::Hull => ColliderBuilder::convex_hull(&corners).unwrap(),
            Self::Mesh => ColliderBuilder::trimesh(corners, triangles).unwrap(),
        };
        block.translation(Vector::new(x + half.x, top - half.y, 0.0))
    }
}

/// Walks at the blocks in every way, and checks the height of what it ends up standing on.
#[track_caller]
fn assert_ends_at(wanted: f32, config: Config, blocks: impl Fn(Material) -> Vec<ColliderBuilder>) {
    for material in Material::ALL {
        let mut world = PhysicsWorld::new();
        for block in blocks(material)
            .into_iter()
            .chain([material.block(-5.0, 0.0)])
        {
            world.insert_collider(block, None);
        }
        let start = Vector::Y * config.skin_width();
        let mut hero = Character::spawn(&mut world, config, start).unwrap();
        let ways = RATES
            .iter()
            .flat_map(|&r| SPEEDS.iter().flat_map(move |&s| ANGLES.map(|a| (r, s, a))));
        for (rate, speed, angle) in ways {
            let (dt, (sin, cos)) = (1.0 / rate, angle.to_radians().sin_cos());
            hero.teleport(&mut world, start).unwrap();
            hero.move_by(&mut world, Vector::ZERO, dt).unwrap();
            for _ in 0..(1.2 / (speed * cos * dt)).ceil() as u32 {
                let velocity = Vector::new(speed * cos, -9.81 * dt, speed * sin);
                let outcome = hero.move_by(&mut world, velocity * dt, dt).unwrap();
                assert!(
                    outcome.grounded,
                    "{material:?}, {rate} Hz, {speed} m/s, {angle}°: left the ground"
                );
            }
            let stood = hero.ground().unwrap().point.y;
            assert!(
                (stood - wanted).abs() < 1e-3,
                "{material:?}, {rate} Hz, {speed} m/s, {angle}°: it stands at {stood}, not {wanted}"
            );
        }
    }
}

#[test]
fn a_step_just_under_the_limit_is_climbed_and_one_just_over_is_not() {
    for limit in [0.02, 0.1, 0.3, 0.32, 0.7] {
        let config = Config::builder().max_step_height(limit).build().unwrap();
        let (low, high) = (limit - MARGIN, limit + MARGIN);
        assert_ends_at(low, config, |material| vec![material.block(FACE, low)]);
        assert_ends_at(0.0, config, |material| vec![material.block(FACE, high)]);
    }
}

#[test]
fn a_ledge_just_wide_enough_is_climbed_and_one_just_too_narrow_is_not() {
    for (rise, width) in [(0.25, 0.1), (0.25, 0.5), (0.06, 0.2), (0.45, 0.15)] {
        let config = Config::builder()
            .max_step_height(0.5)
            .min_step_width(width)
            .build()
            .unwrap();
        // The round bottom first touches the nose from this far, and the wall behind from `reach`.
        let reach = config.radius() + config.skin_width();
        let touches = (reach * reach - (reach - rise).max(0.0).powi(2)).sqrt();
        let ledge = |room: f32| {
            move |material: Material| {
                let wall = FACE - touches + room + reach;
                vec![material.block(FACE, rise), material.block(wall, 3.0)]
            }
        };
        assert_ends_at(rise, config, ledge(width + MARGIN));
        assert_ends_at(0.0, config, ledge(width - MARGIN));
    }
}

#[test]
fn a_rounded_kerb_a_pipe_and_a_fence_are_stepped_over_only_if_low() {
    for (top, passes) in [(0.25, true), (0.5, false)] {
        let kerb = ColliderBuilder::round_cuboid(0.2, 0.9, 9.0, 0.1).translation(Vector::new(
            1.0,
            top - 1.0,
            0.0,
        ));
        let pipe = ColliderBuilder::capsule_z(9.0, top / 2.0).translation(Vector::new(
            1.0,
            top / 2.0,
            0.0,
        ));
        let fence = ColliderBuilder::triangle(
            Vector::new(1.0, top, -9.0),
            Vector::new(1.0, top, 9.0),
            Vector::new(1.0, -9.0, 0.0),
        );
        for (name, obstacle) in [("kerb", kerb), ("pipe", pipe), ("fence", fence)] {
            for speed in SPEEDS {
                let mut world = PhysicsWorld::new();
                world.insert_collider(Material::Cuboid.block(-5.0, 0.0), None);
                world.insert_collider(obstacle.clone(), None);
                let mut hero =
                    Character::spawn(&mut world, Config::default(), Vector::Y * 0.02).unwrap();
                let stride = Vector::new(speed, -0.16, 0.0) / 60.0;
                for _ in 0..(3.0 / stride.x).ceil() as u32 {
                    let outcome = hero.move_by(&mut world, stride, 1.0 / 60.0).unwrap();
                    assert!(
                        outcome.grounded,
                        "a {name} of {top} m at {speed} m/s: left the ground"
                    );
                }
                assert_eq!(
                    hero.feet().x > 2.99,
                    passes,
                    "a {name} of {top} m at {speed} m/s: {}",
                    hero.feet()
                );
            }
        }
    }
}

#[test]
fn a_drop_is_followed_up_to_the_snap_distance_and_no_farther() {
    for (drop, follows) in [(0.4 - MARGIN, true), (0.4 + MARGIN, false)] {
        for material in Material::ALL {
            for speed in SPEEDS {
                let mut world = PhysicsWorld::new();
                world.insert_collider(material.block(-19.5, 0.0), None);
                world.insert_collider(material.block(-5.0, -drop), None);
                let config = Config::builder().snap_distance(0.4).build().unwrap();
                let mut hero = Character::spawn(&mut world, config, Vector::Y * 0.02).unwrap();
                let stride = Vector::new(speed, -0.16, 0.0) / 60.0;
                let mut grounded = (0..(2.0 / stride.x).ceil() as u32).map(|_| {
                    hero.move_by(&mut world, stride, 1.0 / 60.0)
                        .unwrap()
                        .grounded
                });
                assert_eq!(
                    grounded.all(|g| g),
                    follows,
                    "{material:?}, a drop of {drop} m at {speed} m/s"
                );
            }
        }
    }
}

/// With steps higher than the radius, a wall is only a wall where it is touched above the limit.
#[test]
fn a_wall_at_the_top_of_a_ramp_is_slid_along_when_steps_are_high() {
    let mut world = PhysicsWorld::new();
    let ramp = Vector::new(-0.68, 0.73, 0.0).normalize();
    world.insert_collider(ColliderBuilder::new(SharedShape::halfspace(ramp)), None);
    world.insert_collider(Material::Mesh.block(FACE, 3.0), None);
    for limit in (25..60).map(|centimetres| centimetres as f32 / 100.0) {
        let config = Config::builder().max_step_height(limit).build().unwrap();
        let mut hero = Character::spawn(&mut world, config, Vector::Y * 0.1).unwrap();
        for _ in 0..30 {
            hero.move_by(&mut world, Vector::new(0.07, -0.003, 0.07), 1.0 / 60.0)
                .unwrap();
        }
        assert!(
            (hero.feet().z - 2.1).abs() < 0.01,
            "with steps of {limit} m: {}",
            hero.feet()
        );
        hero.remove(&mut world);
    }
}
