//! The independent geometry and the Rapier world of a scene must be the same shapes.

use charctl_cli::geometry::{Build, Figure, Segment, ShapeKind, Solid};
use charctl_cli::random::Random;
use charctl_cli::scene::{Rigid, Scene};
use charctl_cli::stage::Stage;
use charctl_rapier::rapier3d::parry::query;
use charctl_rapier::rapier3d::prelude::SharedShape;
use glam::DVec3;
use serde_json::{Value, json};

/// What parry's projections are good to on shapes of this size, in metres.
const TOLERANCE: f64 = 2e-3;
const SAMPLES: u32 = 1000;
/// How far a closest pair may be from the plane that proves it so, in metres.
const EXACT: f64 = 1e-5;
/// How much too far parry's search may put two curved shapes, in metres.
const STOPS_SHORT: f64 = 0.02;

fn shapes() -> Vec<Value> {
    let lathe = json!({"half_height": 0.7, "radius": 0.4});
    let mesh = json!({"mesh": {"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 1], [-1, 0.5, 0]], "triangles": [[0, 1, 2], [0, 2, 3]]}});
    vec![
        json!({"cuboid": [0.3, 0.6, 0.9]}),
        json!({"ball": 0.6}),
        json!({"capsule": lathe}),
        json!({"cylinder": lathe}),
        json!({"cone": lathe}),
        json!({"hull": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0.8, 0.8, 0.8], [0.3, 0.3, 0.3]]}),
        json!({"heightfield": {"size": [3, 2], "heights": [[0, 0.9, 0.1, 0.4], [0.7, -0.5, 0.6, 0], [0.2, 0.8, -0.3, 1]]}}),
        json!({"voxels": {"size": 0.5, "cells": [[0, 0, 0], [1, 0, 0], [-1, 2, -2]]}}),
        json!({"half_space": [1, 2, 0]}),
        json!({"compound": [
            {"shape": {"compound": [{"shape": {"cone": lathe}, "position": [0, 1, 0]}]}, "rotation": [1, 0, 0, 2]},
            {"shape": mesh, "position": [1, 0, 0]},
        ]}),
        mesh,
    ]
}

/// A scene of `shape` in a random pose, and its solid.
fn placed(shape: &Value, random: &mut Random) -> (Scene, Solid) {
    let motion = Rigid::new(random.direction() * 0.5, random.rotation());
    let scene = crate::scene(json!({"bodies": [{"shape": shape}], "script": []})).moved(motion);
    let solid = Solid::new([(scene.bodies[0].pose(), &scene.bodies[0].shape)]);
    (scene, solid)
}

/// A random flat shape: as a figure, and as Rapier has it.
fn prism(random: &mut Random) -> (Figure, Rigid, SharedShape) {
    let [x, y, z] = [(); 3].map(|()| random.range(0.1, 0.8));
    let pose = Rigid::new(random.in_box(DVec3::splat(2.0)), random.rotation());
    let (kind, shape) = if random.chance(0.5) {
        (
            ShapeKind::Box,
            SharedShape::cuboid(x as f32, y as f32, z as f32),
        )
    } else {
        (
            ShapeKind::Cylinder,
            SharedShape::cylinder(y as f32, x as f32),
        )
    };
    let build = Build {
        kind,
        radius: x,
        length: Some(2.0 * z),
    };
    let [up, facing] = [DVec3::Y, DVec3::Z].map(|axis| pose.rotation * axis);
    (
        build.at(pose.point(-DVec3::Y * y), up, facing, 2.0 * y),
        pose,
        shape,
    )
}

#[test]
fn flat_shapes_are_as_far_from_convex_ones_as_in_rapier() {
    let mut random = Random::new(1);
    for shape in &shapes()[..6] {
        let (scene, solid) = placed(shape, &mut random);
        let world = Stage::new(&scene).unwrap().world;
        let (_, collider) = world.colliders.iter().next().unwrap();
        for _ in 0..100 {
            let (figure, pose, own) = prism(&mut random);
            let theirs = query::distance(
                &pose.to_pose(),
                &*own,
                collider.position(),
                collider.shape(),
            );
            let (ours, theirs) = (
                solid.distance(figure, 10.0),
                f64::from(theirs.unwrap().distance),
            );
            assert!(
                (-EXACT..STOPS_SHORT).contains(&(theirs - ours.max(0.0))),
                "{shape}: {ours} and {theirs} from {figure:?}"
            );
        }
    }
}

/// Two convex sets are at least as far apart as two planes that they are behind.
#[test]
fn a_flat_shape_and_its_closest_point_are_parted_by_their_normal() {
    let mut random = Random::new(2);
    let rail = json!({"cuboid": [2000, 0.1, 0.1]});
    for shape in shapes().into_iter().chain([rail]) {
        let ((_, solid), mut apart) = (placed(&shape, &mut random), 0);
        for _ in 0..200 {
            let (figure, ..) = prism(&mut random);
            for near in solid
                .near(figure, 10.0)
                .iter()
                .filter(|near| near.distance > 0.01)
            {
                let gap = (figure.farthest(-near.normal) - near.point).dot(near.normal);
                let behind = near.piece.nearest(near.point + near.normal);
                assert!(
                    (gap - near.distance).abs() < EXACT,
                    "{shape}: {gap} from {figure:?} to {near:?}"
                );
                assert!(behind.distance(near.point) < EXACT, "{shape}: {near:?}");
                apart += 1;
            }
        }
        assert!(apart > 0, "{shape}");
    }
}

#[test]
fn distances_match_rapiers_on_every_shape() {
    let mut random = Random::new(0);
    for shape in shapes() {
        let (scene, solid) = placed(&shape, &mut random);
        let world = Stage::new(&scene).unwrap().world;
        for _ in 0..20 {
            let start = random.in_box([2.0; 3].into());
            let segment = Segment::new(start, start + random.direction() * random.range(0.0, 1.5));
            let points = (0..=SAMPLES)
                .map(|sample| segment.at(f64::from(sample) / f64::from(SAMPLES)).as_vec3());
            let theirs = points.flat_map(|point| {
                let colliders = world.colliders.iter();
                colliders.map(move |(_, collider)| {
                    collider
                        .shape()
                        .distance_to_point(collider.position(), point, true)
                })
            });
            let (ours, theirs) = (
                solid.distance(segment, 10.0),
                f64::from(theirs.fold(f32::MAX, f32::min)),
            );
            assert!(
                (ours - theirs).abs() < TOLERANCE,
                "{shape}: {ours} and {theirs} from {segment:?}"
            );
        }
    }
}
