//! Every kind of Rapier shape is a wall and a floor.

use std::sync::atomic::{AtomicUsize, Ordering};

use charctl_rapier::rapier3d::parry::bounding_volume::BoundingSphere;
use charctl_rapier::rapier3d::parry::query::{PointProjection, RayIntersection};
use charctl_rapier::rapier3d::parry::shape::{SupportMap, TypedShape};
use charctl_rapier::rapier3d::parry::utils::Array2;
use charctl_rapier::{Rapier, Types};

use crate::fixture::*;

/// A game's own shape: a cube 2 m wide, which may hide its support map.
#[derive(Clone)]
struct Own {
    cube: Cuboid,
    is_readable: bool,
    /// Counts how often its bounds are asked for.
    visits: Option<&'static AtomicUsize>,
}

pub(crate) fn own_shape(is_readable: bool) -> ColliderBuilder {
    ColliderBuilder::new(SharedShape::new(Own {
        cube: Cuboid::new(Vector::ONE),
        is_readable,
        visits: None,
    }))
}

pub(crate) fn counted_shape(visits: &'static AtomicUsize) -> ColliderBuilder {
    ColliderBuilder::new(SharedShape::new(Own {
        cube: Cuboid::new(Vector::ONE),
        is_readable: true,
        visits: Some(visits),
    }))
}

impl PointQuery for Own {
    fn project_local_point(&self, point: Vector, solid: bool) -> PointProjection {
        self.cube.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vector) -> (PointProjection, FeatureId) {
        self.cube.project_local_point_and_get_feature(point)
    }
}

impl RayCast for Own {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        most: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        self.cube.cast_local_ray_and_get_normal(ray, most, solid)
    }
}

impl Shape for Own {
    fn compute_local_aabb(&self) -> Aabb {
        if let Some(visits) = self.visits {
            visits.fetch_add(1, Ordering::Relaxed);
        }
        self.cube.compute_local_aabb()
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.cube.compute_local_bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, _: Vector, _: u32) -> Option<Box<dyn Shape>> {
        None
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        self.cube.mass_properties(density)
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn ccd_thickness(&self) -> f32 {
        self.cube.ccd_thickness()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.cube.ccd_angular_thickness()
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        self.is_readable.then_some(&self.cube)
    }
}

/// Shapes whose top is 1 m above their origin.
fn every_kind() -> Vec<(&'static str, ColliderBuilder)> {
    type B = ColliderBuilder;
    let corners = |half| Aabb::from_half_extents(STILL, Vector::splat(half)).vertices();
    let face = |y| [v(-3.0, y, -2.0), v(3.0, y, -2.0), v(0.0, y, 3.0)];
    let ([a, b, c], [d, e, f]) = (face(1.0), face(0.8));
    let cells = [-1, 0]
        .into_iter()
        .flat_map(|x| [-1, 0].map(|z| IVector::new(x, 0, z)));
    let level = || Array2::new(3, 3, vec![1.0; 9]);
    let child = |y: f32, shape| (Pose::from_translation(Y * y), shape);
    vec![
        ("ball", B::ball(1.0)),
        ("cuboid", B::cuboid(1.0, 1.0, 1.0)),
        ("capsule", B::capsule_y(0.4, 0.6)),
        ("lying capsule", B::capsule_x(2.0, 1.0)),
        ("cylinder", B::cylinder(1.0, 0.7)),
        ("cone", B::cone(1.0, 1.5)),
        ("segment", B::segment(Y - Z, Y + Z)),
        ("triangle", B::triangle(a, b, c)),
        ("hull", B::convex_hull(&corners(1.0)).unwrap()),
        ("round cuboid", B::round_cuboid(0.8, 0.8, 0.8, 0.2)),
        ("round cylinder", B::round_cylinder(0.8, 0.7, 0.2)),
        ("round cone", B::round_cone(0.8, 1.5, 0.2)),
        ("round triangle", B::round_triangle(d, e, f, 0.2)),
        (
            "round hull",
            B::round_convex_hull(&corners(0.8), 0.2).unwrap(),
        ),
        (
            "half-space",
            B::new(SharedShape::halfspace(Y)).translation(Y),
        ),
        ("polyline", B::polyline(vec![X - Z, Y - Z, Y + Z], None)),
        ("mesh", B::trimesh(vec![a, b, c], vec![[0, 1, 2]]).unwrap()),
        ("heightfield", B::heightfield(level(), v(5.0, 1.0, 5.0))),
        ("voxels", B::voxels(Vector::ONE, &cells.collect::<Vec<_>>())),
        (
            "compound",
            B::compound(vec![
                child(-1.0, SharedShape::ball(1.0)),
                child(0.5, SharedShape::cuboid(1.0, 0.5, 1.0)),
            ]),
        ),
        ("custom", own_shape(true)),
    ]
}

/// A scene with the top of `shape` at `top`, facing along `turn * Y`.
fn scene_with(shape: ColliderBuilder, top: Vector, turn: Rotation) -> (Scene, ColliderHandle) {
    let mut scene = Scene::void();
    let body = RigidBodyBuilder::fixed().pose(Pose::from_parts(top - turn * Y, turn));
    let (_, collider) = scene.world.insert(body, shape);
    (scene, collider)
}

#[test]
fn every_kind_of_shape_is_landed_on() {
    for (name, shape) in every_kind() {
        println!("{name}");
        let (mut scene, collider) = scene_with(shape, Y * -2.0, Rotation::IDENTITY);
        let ground = scene.wait(1.5).ground.expect("it stands");
        assert_eq!(ground.collider, collider);
        near(scene.feet(), Y * (SKIN - 2.0), 2e-3);
    }
}

#[test]
fn every_kind_of_shape_stops_a_fast_move() {
    for (name, shape) in every_kind() {
        println!("{name}");
        let turn = Rotation::from_rotation_z(90_f32.to_radians());
        let (mut scene, collider) = scene_with(shape, v(3.0, 0.9, 0.0), turn);
        let outcome = scene.glide(X * 3.0 / DT);
        near(scene.feet().x, 3.0 - REACH, 2e-3);
        assert!(
            outcome
                .contacts()
                .any(|contact| contact.collider == collider)
        );
    }
}

#[test]
fn every_kind_of_shape_with_an_area_is_seen() {
    let has_area = |(name, _): &(&str, _)| !["segment", "polyline"].contains(name);
    for (name, shape) in every_kind().into_iter().filter(has_area) {
        println!("{name}");
        let (mut scene, collider) = scene_with(shape, Y * -5.0, Rotation::IDENTITY);
        scene.world.refresh_queries();
        scene.hero.set_look(-Y).unwrap();
        let hit = scene
            .hero
            .look_ray(&scene.world, 10.0)
            .unwrap()
            .expect("a hit");
        assert_eq!(hit.collider, collider);
        near(hit.point, Y * -5.0, 2e-3);
    }
}

#[test]
fn an_unreadable_shape_is_reported_before_it_is_reached() {
    let mut scene = Scene::floor();
    let unreadable = scene.add(own_shape(false).translation(v(5.0, 1.0, 0.0)));
    scene.world.step();
    let mut moves = (0..100).map(|_| scene.hero.move_by(&mut scene.world, X * 0.1, DT));
    let error = moves.find_map(Result::err).expect("an error");
    let Error::UnreadableShape { collider, .. } = error else {
        panic!("{error}")
    };
    assert_eq!(Rapier::collider(collider), unreadable);
    in_range(scene.feet().x, 3.0..4.0 - RADIUS);
}

#[test]
fn an_unreadable_shape_that_is_filtered_out_is_no_error() {
    let mut scene = Scene::floor();
    let unseen = groups(Group::GROUP_1, Group::NONE);
    scene.add(own_shape(false).translation(Y).collision_groups(unseen));
    in_range(scene.walk(0.5, X).translation.x, 0.06..);
}
