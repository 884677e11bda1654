//! A scene's bodies, put into a Rapier world.

use charctl_rapier::prelude::*;
use glam::DVec3;
use rapier3d::parry::utils::Array2;

use crate::file::Fault;
use crate::scene::{self, Body, Kind, Rigid, Scene, Triple};

const DEFAULT_MASS: f64 = 1.0;
const DEFAULT_FRICTION: f64 = 0.5;

/// A vector of a scene, in Rapier's precision.
pub fn vector(triple: Triple) -> Vector {
    DVec3::from(triple).as_vec3()
}

/// Rapier's shapes for the bodies of a scene. They are slow to make and cheap to share.
#[derive(Clone)]
pub struct Shapes(Vec<Vec<(Pose, SharedShape)>>);

impl Shapes {
    /// Makes the shapes of a checked scene.
    pub fn new(scene: &Scene) -> Result<Self, Fault> {
        let shapes = scene.bodies.iter().enumerate().map(|(index, body)| {
            colliders(&body.shape)
                .map_err(|cause| Fault::new(format!("bodies[{index}].shape"), cause))
        });
        shapes.collect::<Result<_, _>>().map(Self)
    }
}

/// A world that holds every body of a scene but its characters.
pub struct Stage {
    /// The world.
    pub world: PhysicsWorld,
    /// The handle of each body of the scene, in order, or `None` for a character.
    pub handles: Vec<Option<RigidBodyHandle>>,
}

impl Stage {
    /// Builds the world of a checked scene.
    pub fn new(scene: &Scene) -> Result<Self, Fault> {
        Ok(Self::with_shapes(scene, &Shapes::new(scene)?))
    }

    /// Builds it from the shapes of a scene with the same bodies, in any pose.
    pub fn with_shapes(scene: &Scene, shapes: &Shapes) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = (scene.unit_up() * -scene.gravity).as_vec3();
        world.integration_parameters.dt = scene.dt as f32;
        // Rapier would slow a body to 400 m/s.
        world.integration_parameters.normalized_max_linear_velocity = f32::MAX;
        let bodies = scene.bodies.iter().zip(&shapes.0);
        let handles = bodies
            .map(|(body, shapes)| insert(&mut world, body, shapes))
            .collect();
        Self { world, handles }
    }

    /// The hook for [`Character::set_surfaces`] that makes the scene's conveyors and one-way bodies.
    ///
    /// `None` if there are none.
    pub fn surfaces(
        &self,
        scene: &Scene,
    ) -> Option<impl Fn(&Touch) -> Surface + Clone + Send + Sync + use<>> {
        let mut special = Vec::new();
        for (body, handle) in scene.bodies.iter().zip(&self.handles) {
            let surface = match body {
                Body { one_way: true, .. } => Surface::OneWay,
                Body { water: true, .. } => Surface::Water,
                Body {
                    climbable: true, ..
                } => Surface::Climbable,
                Body {
                    grip: Some(grip), ..
                } if *grip < 1.0 => Surface::Slippery(*grip as f32),
                Body {
                    surface_velocity: [0.0, 0.0, 0.0],
                    ..
                } => continue,
                _ => Surface::Conveyor(vector(body.surface_velocity)),
            };
            let colliders = handle
                .iter()
                .flat_map(|&handle| self.world.bodies[handle].colliders());
            special.extend(colliders.map(|&collider| (collider, surface)));
        }
        (!special.is_empty()).then_some(move |touch: &Touch| {
            let found = special
                .iter()
                .find(|(collider, _)| *collider == touch.collider);
            found.map_or(Surface::Solid, |&(_, surface)| surface)
        })
    }
}

fn insert(
    world: &mut PhysicsWorld,
    body: &Body,
    shapes: &[(Pose, SharedShape)],
) -> Option<RigidBodyHandle> {
    let moving = |builder: RigidBodyBuilder| {
        builder
            .linvel(vector(body.velocity))
            .angvel(vector(body.spin))
            .allow_fast_rotation(true)
    };
    let builder = match body.kind {
        Kind::Fixed => RigidBodyBuilder::fixed(),
        Kind::Kinematic => moving(RigidBodyBuilder::kinematic_velocity_based()).can_sleep(false),
        Kind::Dynamic => moving(RigidBodyBuilder::dynamic()).ccd_enabled(body.tip.is_some()),
        Kind::Character => return None,
    };
    let handle = world.insert_body(builder.pose(body.pose().to_pose()));
    for ((pose, shape), mass) in shapes.iter().zip(masses(body, shapes)) {
        let collider = ColliderBuilder::new(shape.clone())
            .position(*pose)
            .friction(body.friction.unwrap_or(DEFAULT_FRICTION) as f32)
            .sensor(body.sensor);
        world.insert_collider(
            mass.map_or(collider.clone().density(0.0), |mass| collider.mass(mass)),
            Some(handle),
        );
    }
    if body.kind == Kind::Dynamic {
        world.bodies[handle].recompute_mass_properties_from_colliders(&world.colliders);
    }
    Some(handle)
}

/// A dynamic body's mass, shared by volume. Others have none, so that they spin about their origin.
fn masses(body: &Body, shapes: &[(Pose, SharedShape)]) -> Vec<Option<f32>> {
    if body.kind != Kind::Dynamic {
        return vec![None; shapes.len()];
    }
    let volumes: Vec<f64> = (shapes.iter())
        .map(|(_, shape)| f64::from(shape.mass_properties(1.0).mass().max(f32::MIN_POSITIVE)))
        .collect();
    let density = body.mass.unwrap_or(DEFAULT_MASS) / volumes.iter().sum::<f64>();
    volumes
        .iter()
        .map(|volume| Some((volume * density) as f32))
        .collect()
}

/// The colliders of a shape. A Rapier compound holds only bounded convex parts, so the rest of a
/// compound become colliders of their own.
fn colliders(shape: &scene::Shape) -> Result<Vec<(Pose, SharedShape)>, String> {
    let leaves = shape.leaves(Rigid::IDENTITY).into_iter();
    let leaves = leaves.map(|(pose, leaf)| Ok((pose.to_pose(), shared_shape(leaf)?)));
    let leaves = leaves.collect::<Result<Vec<_>, String>>()?;
    if !matches!(shape, scene::Shape::Compound(_)) {
        return Ok(leaves);
    }
    let (convex, mut rest): (Vec<_>, Vec<_>) = leaves
        .into_iter()
        .partition(|(_, leaf)| leaf.as_support_map().is_some());
    if !convex.is_empty() {
        rest.push((Pose::IDENTITY, SharedShape::compound(convex)));
    }
    Ok(rest)
}

fn shared_shape(leaf: &scene::Shape) -> Result<SharedShape, String> {
    use scene::Shape::*;
    let vectors = |points: &[Triple]| points.iter().copied().map(vector).collect::<Vec<_>>();
    let trimesh = |mesh: &scene::Mesh| {
        SharedShape::trimesh(vectors(&mesh.vertices), mesh.triangles.clone())
            .map_err(|error| error.to_string())
    };
    Ok(match leaf {
        Cuboid(half) => SharedShape::new(rapier3d::prelude::Cuboid::new(vector(*half))),
        Ball(radius) => SharedShape::ball(*radius as f32),
        Capsule(size) => SharedShape::capsule_y(size.half_height as f32, size.radius as f32),
        Cylinder(size) => SharedShape::cylinder(size.half_height as f32, size.radius as f32),
        Cone(size) => SharedShape::cone(size.half_height as f32, size.radius as f32),
        Hull(points) => SharedShape::convex_hull(&vectors(points))
            .ok_or("the hull's points enclose no volume")?,
        Mesh(mesh) => trimesh(mesh)?,
        Obj(file) => trimesh(&file.mesh)?,
        Level(file) => trimesh(&file.mesh)?,
        Heightfield(field) => {
            let (rows, columns) = (field.heights.len(), field.heights[0].len());
            let by_column = (0..columns)
                .flat_map(|column| field.heights.iter().map(move |row| row[column] as f32));
            let scale = vector([field.size[0], 1.0, field.size[1]]);
            SharedShape::heightfield(Array2::new(rows, columns, by_column.collect()), scale)
        }
        Voxels(voxels) => {
            let cells: Vec<_> = voxels.cells.iter().copied().map(IVector::from).collect();
            SharedShape::voxels(Vector::splat(voxels.size as f32), &cells)
        }
        HalfSpace(normal) => SharedShape::halfspace(DVec3::from(*normal).normalize().as_vec3()),
        Compound(_) => unreachable!("a compound is not a leaf"),
    })
}
