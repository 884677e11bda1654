//! The shortcut over open ground: it is taken, and no change to the world can tell it from the solver.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use charctl_cli::random::Random;
use charctl_rapier::CharacterShape as Shape;

use crate::fixture::*;

/// Gentle hills, 16 m wide, in cells of 0.5 m.
fn hills(height: f32) -> SharedShape {
    let vertex = |i: u32| {
        let [x, z] = [i % 33, i / 33].map(|n| n as f32 / 2.0 - 8.0);
        v(x, height * x.sin() * z.cos(), z)
    };
    let cells = (0..32 * 33).filter(|i| i % 33 < 32);
    let triangles = cells.flat_map(|i| [[i, i + 33, i + 1], [i + 1, i + 33, i + 34]]);
    SharedShape::trimesh((0..33 * 33).map(vertex).collect(), triangles.collect()).unwrap()
}

fn voxel_floor() -> SharedShape {
    let cells: Vec<_> = (0..1024)
        .map(|i| IVector::new(i % 32 - 16, -1, i / 32 - 16))
        .collect();
    SharedShape::voxels(v(0.5, 0.1, 0.5), &cells)
}

/// A world that changes around its hero, by the numbers that it is given.
struct Play {
    scene: Scene,
    floor: ColliderHandle,
    props: Vec<ColliderHandle>,
    random: Random,
    input: Input,
}

impl Play {
    fn new(seed: u64, takes_shortcuts: bool) -> Self {
        let mut scene = Scene::void();
        let shape =
            [Shape::Capsule, Shape::Capsule, Shape::Cylinder, Shape::Box][seed as usize % 4];
        scene.configure(|config| config.shape(shape));
        scene.hero.take_shortcuts(takes_shortcuts);
        scene.hero.set_surfaces(|touch| match touch.user_data {
            1 => Surface::Water,
            2 => Surface::OneWay,
            3 => Surface::Slippery(0.2),
            4 => Surface::Conveyor(X),
            _ => Surface::Solid,
        });
        let shapes = [hills(0.1), voxel_floor(), SharedShape::halfspace(Y)];
        let floor = ColliderBuilder::new(shapes[seed as usize % shapes.len()].clone());
        let (_, floor) = scene.world.insert(RigidBodyBuilder::fixed(), floor);
        let (random, input) = (Random::new(seed), Input::new(STILL));
        Self {
            scene,
            floor,
            props: Vec::new(),
            random,
            input,
        }
    }

    fn edit(&mut self) {
        let (scene, random) = (&mut self.scene, &mut self.random);
        let feet = scene.feet();
        let near = feet + random.heading().as_vec3() * 0.6 + Y * random.range(-0.2, 2.4) as f32;
        let floor = &mut scene.world.colliders[self.floor];
        match random.below(9) {
            0 => {
                let prop = [cuboid(Vector::splat(0.25)), ColliderBuilder::cone(0.2, 0.3)];
                let (shape, surface) = (random.below(2), random.below(3) as u128);
                let prop = prop[shape].clone().user_data(surface).sensor(surface == 1);
                self.props.push(scene.add(prop.translation(near)));
            }
            1 if !self.props.is_empty() => _ = scene.world.remove_collider(self.props.remove(0)),
            2 if !self.props.is_empty() => {
                scene.world.colliders[self.props[0]].set_translation(near)
            }
            3 => match floor.shape_mut().as_voxels_mut() {
                Some(voxels) => {
                    let cell = IVector::new((feet.x * 2.0) as i32, 0, (feet.z * 2.0) as i32);
                    voxels.set_voxel(cell, random.chance(0.5));
                }
                None => floor.set_shape(hills(random.range(0.0, 0.2) as f32)),
            },
            4 => floor.user_data = random.pick(&[0, 0, 0, 3, 4]),
            5 => {
                let body = floor.parent().unwrap();
                scene.world.bodies[body]
                    .set_translation(Y * random.range(-0.02, 0.02) as f32, true);
            }
            6 => {
                // Rapier panics if a shape is swapped under a contact that it is solving.
                let ball = ColliderBuilder::ball(0.1).solver_groups(InteractionGroups::none());
                let ball = scene.floating(feet + Y + X * 3.0, ball.mass(5.0));
                scene.world.bodies[ball].set_linvel(X * -random.range(10.0, 52.0) as f32, true);
            }
            _ => {
                let way = random.heading().as_vec3() - feet.with_y(0.0) / 4.0;
                let input = Input::new(way * random.pick(&[0.0, 1.0, 1.0]));
                self.input = input.crouch(random.chance(0.2)).jump(random.chance(0.1));
            }
        }
    }

    fn tick(&mut self) -> (Outcome, charctl_rapier::Snapshot) {
        // The game may change the world on either side of a step.
        for is_stepped in [true, false] {
            if self.random.chance(0.05) {
                self.edit();
            }
            if is_stepped {
                self.scene.world.step();
            }
        }
        let Scene { world, hero, .. } = &mut self.scene;
        (hero.drive(world, self.input, DT).unwrap(), hero.snapshot())
    }
}

#[test]
fn it_gives_the_solvers_answer_while_the_world_is_edited() {
    for seed in 0..48 {
        let [mut short, mut full] = [true, false].map(|takes| Play::new(seed, takes));
        for tick in 0..600 {
            assert_eq!(short.tick(), full.tick(), "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn it_sees_water_just_over_a_flat_head() {
    let depth = |takes_shortcuts: bool| {
        let mut scene = Scene::floor().with(|config| config.shape(Shape::Cylinder));
        let water = ColliderBuilder::cuboid(1.0, 0.5, 1.0)
            .sensor(true)
            .user_data(1);
        scene.add(water.translation(X * 4.0 + Y * 2.45));
        scene.hero.take_shortcuts(takes_shortcuts);
        scene.hero.set_surfaces(|touch| match touch.user_data {
            1 => Surface::Water,
            _ => Surface::Solid,
        });
        scene.settle();
        scene.walk(1.0, X * 4.0);
        scene.hero.water_depth()
    };
    assert!(depth(false) > 0.0);
    assert_eq!(depth(true), depth(false));
}

#[test]
fn it_looks_at_fewer_triangles() {
    let triangles_seen = |takes_shortcuts: bool| {
        let mut scene = Scene::void();
        scene.add(ColliderBuilder::new(hills(0.1)));
        scene.settle();
        let seen = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&seen);
        scene.hero.take_shortcuts(takes_shortcuts);
        scene.hero.set_surfaces(move |_| {
            count.fetch_add(1, Ordering::Relaxed);
            Surface::Solid
        });
        scene.walk(1.0, X * 4.0);
        seen.load(Ordering::Relaxed)
    };
    assert!(3 * triangles_seen(true) < 2 * triangles_seen(false));
}
