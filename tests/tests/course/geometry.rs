//! The independent geometry and the Rapier world of a scene must be the same shapes.

use charctl_cli::geometry::{Segment, Solid};
use charctl_cli::random::Random;
use charctl_cli::scene::Rigid;
use charctl_cli::stage::Stage;
use serde_json::json;

/// What parry's projections are good to on shapes of this size, in metres.
const TOLERANCE: f64 = 2e-3;
const SAMPLES: u32 = 1000;

#[test]
fn distances_match_rapiers_on_every_shape() {
    let lathe = json!({"half_height": 0.7, "radius": 0.4});
    let mesh = json!({"mesh": {"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 1], [-1, 0.5, 0]], "triangles": [[0, 1, 2], [0, 2, 3]]}});
    let shapes = [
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
    ];
    let mut random = Random::new(0);
    for shape in shapes {
        let motion = Rigid::new(random.direction() * 0.5, random.rotation());
        let scene = crate::scene(json!({"bodies": [{"shape": shape}], "script": []})).moved(motion);
        let solid = Solid::new([(scene.bodies[0].pose(), &scene.bodies[0].shape)]);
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
