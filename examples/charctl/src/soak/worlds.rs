//! The worlds of a soak: generated ones, and the user's levels with generated characters.

use std::path::Path;
use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::shapes::{ARENA, Workshop};
use super::{Watch, builds};
use crate::file::{Fault, FileError};
use crate::geometry::{Build, ShapeKind, Solid, level_facing};
use crate::import::{self, Convention};
use crate::random::Random;
use crate::scene::{Body, Capsule, ObjFile, Options, Rigid, Scene, Shape};
use crate::stage::Shapes;

/// How many places in a user's level are tried as starts.
const LEVEL_STARTS: usize = 2000;
/// The longest box, in radii.
const LONGEST: f64 = 6.0;
/// Half the side of a square that fits in the default capsule, in metres.
const SLIM_RADIUS: f64 = 0.2;

/// A scene with no script yet, and all that is made from its bodies.
pub(super) struct World {
    pub(super) scene: Scene,
    pub(super) shapes: Shapes,
    pub(super) solid: Arc<Solid>,
    pub(super) arena: Arena,
}

/// Where a world is worth walking.
#[derive(Clone, Default)]
pub(super) struct Arena {
    /// The middle, at the height of the lowest floor.
    pub(super) centre: DVec3,
    pub(super) reach: f64,
    /// Places to head for.
    pub(super) sights: Vec<DVec3>,
}

impl World {
    pub(super) fn new(scene: Scene) -> Result<Self, Fault> {
        let (shapes, solid) = (Shapes::new(&scene)?, Arc::new(Watch::solid_of(&scene)));
        Ok(Self {
            scene,
            shapes,
            solid,
            arena: Arena::default(),
        })
    }

    /// A random character among random bodies, the whole turned and shifted at random.
    pub(super) fn generate(random: &mut Random, kind: ShapeKind) -> Self {
        // Rapier refuses a few of the thinnest hulls, and a few worlds have no room to start in.
        loop {
            let radius = if random.chance(0.5) {
                random.range(0.2, 0.5)
            } else {
                random.magnitude(0.04, 2.0)
            };
            let mut scene = character(random, radius, kind);
            let (bodies, sights) = Workshop {
                random,
                scene: &scene,
            }
            .furnish();
            scene.bodies = bodies;
            let motion = placement(random, radius);
            let Ok(mut world) = Self::new(scene.moved(motion)) else {
                continue;
            };
            let sights = sights
                .into_iter()
                .map(|sight| motion.point(sight))
                .collect();
            world.arena = Arena {
                centre: motion.translation,
                reach: ARENA * radius,
                sights,
            };
            let mut starts = (1..40).map(|attempt| {
                let spot = random.in_box(DVec3::new(0.8, 0.0, 0.8) * ARENA)
                    + DVec3::Y * f64::from(attempt) / 4.0;
                motion.point(spot * radius)
            });
            if let Some(feet) = starts.find(|&feet| has_room(&world.scene, &world.solid, feet)) {
                world.scene.character.feet = feet.into();
                return world;
            }
        }
    }
}

/// A level from a glTF or OBJ file.
pub struct UserLevel {
    world: World,
    /// Places where the default character has room.
    starts: Vec<DVec3>,
}

impl UserLevel {
    /// Reads a file that has Y up and is in metres, and finds places to start from.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::read_in(path, Convention::default())
    }

    /// As [`read`](Self::read), for a file that is written in `convention`.
    pub fn read_in(path: &Path, convention: Convention) -> Result<Self, FileError> {
        let mesh = Arc::new(import::read(path, convention)?);
        let body = Body::new(
            Shape::Obj(ObjFile {
                path: path.to_owned(),
                mesh: mesh.clone(),
            }),
            Rigid::IDENTITY,
        );
        let mut world = World::new(Scene {
            bodies: vec![body],
            ..Scene::default()
        })
        .map_err(|fault| FileError::whole(path, fault.cause))?;
        let floors = mesh
            .floor_points(&mut Random::new(0), LEVEL_STARTS)
            .into_iter();
        let starts = floors
            .map(|floor| floor + DVec3::Y * 0.2)
            .filter(|&feet| has_room(&world.scene, &world.solid, feet));
        let starts: Vec<_> = starts.collect();
        if starts.is_empty() {
            return Err(FileError::whole(
                path,
                "found no level floor with room to stand on (check --scale and --z-up)",
            ));
        }
        let corners = || mesh.corners().flatten();
        let (low, high) = (
            corners().fold(DVec3::MAX, DVec3::min),
            corners().fold(DVec3::MIN, DVec3::max),
        );
        world.arena = Arena {
            centre: low.midpoint(high).with_y(low.y),
            reach: low.distance(high) / 2.0,
            sights: Vec::new(),
        };
        Ok(Self { world, starts })
    }

    /// The level with a character of about human size at one of its starts.
    pub(super) fn world(&self, random: &mut Random, kind: ShapeKind) -> World {
        let World {
            scene: level,
            shapes,
            solid,
            arena,
        } = &self.world;
        let (mut feet, radius) = (random.pick(&self.starts), random.range(0.15, 0.5));
        let generated =
            Some(character(random, radius, kind)).filter(|scene| has_room(scene, solid, feet));
        // The default capsule has room at every start, and so has any shape that is inside it.
        let mut scene = generated.unwrap_or_else(|| {
            let mut scene = Scene::default();
            if kind != ShapeKind::Capsule {
                let end = scene.character.radius;
                (scene.character.radius, scene.character.height) =
                    (SLIM_RADIUS, scene.character.height - 2.0 * end);
                Build {
                    kind,
                    ..Build::of(&scene)
                }
                .apply(&mut scene);
                feet.y += end;
            }
            scene
        });
        (scene.character.feet, scene.bodies) = (feet.into(), level.bodies.clone());
        World {
            scene,
            shapes: shapes.clone(),
            solid: solid.clone(),
            arena: arena.clone(),
        }
    }
}

fn has_room(scene: &Scene, solid: &Solid, feet: DVec3) -> bool {
    let (build, up) = (Build::of(scene), scene.unit_up());
    let Capsule { height, facing, .. } = scene.character;
    let figure = build.at(feet, up, level_facing(facing, up), height);
    solid
        .near(figure, build.rounding() + scene.config.skin_width)
        .is_empty()
}

/// An empty scene with a random tick rate, gravity and valid config.
pub(super) fn character(random: &mut Random, radius: f64, kind: ShapeKind) -> Scene {
    let mut length = |most: f64| {
        if random.chance(0.1) {
            0.0
        } else {
            radius * random.range(0.0, most)
        }
    };
    let (height, max_step_height) = (2.0 * radius + length(6.0), length(2.0));
    let (min_step_width, snap_distance) = (length(1.2), length(2.5));
    let slopes = [45.0, random.range(30.0, 60.0), random.range(5.0, 85.0)];
    let rates = [
        60.0,
        random.range(20.0, 120.0),
        random.magnitude(20.0, 500.0),
    ];
    let mut scene = Scene {
        dt: 1.0 / random.pick(&rates),
        gravity: random.magnitude(5.0, 30.0) * (radius / 0.3).sqrt(),
        character: Capsule {
            radius,
            height,
            ..Capsule::default()
        },
        config: Options {
            skin_width: radius * random.magnitude(0.015, 0.25),
            max_slope_degrees: random.pick(&slopes),
            max_step_height,
            min_step_width,
            snap_distance,
            ..Options::default()
        },
        ..Scene::default()
    };
    builds::reshape(&mut scene, kind, LONGEST * radius, random);
    scene
}

/// Leaves some worlds square to the axes, where ties are exact, and gives the rest any `up`.
pub(super) fn placement(random: &mut Random, radius: f64) -> Rigid {
    let rotation = match random.below(6) {
        0 | 1 => DQuat::IDENTITY,
        2 => DQuat::from_rotation_arc(DVec3::Y, random.pick(&[DVec3::Z, DVec3::X, -DVec3::Y])),
        _ => random.rotation(),
    };
    let distance = if random.chance(0.4) {
        0.0
    } else {
        radius * random.magnitude(1.0, 1500.0)
    };
    Rigid::new(random.direction() * distance, rotation)
}
