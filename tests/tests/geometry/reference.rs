//! Values from other implementations, where `../shared/reference` is beside the checkout:
//! crashcat 0.0.5's support function, and gg-web-engine's self-hit skip.

use std::collections::BTreeMap;
use std::path::Path;

use charctl_core::geometry::{Hull, Shape, Support};
use charctl_core::nalgebra::{Isometry3, UnitQuaternion};
use charctl_core::{Capsule, self_hit_skip};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::*;

fn load<T: DeserializeOwned>(name: &str) -> T {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/reference");
    let text = std::fs::read_to_string(folder.join(name)).expect(name);
    serde_json::from_str(&text).unwrap()
}

#[derive(Deserialize)]
struct Supports {
    shapes: BTreeMap<String, Kind>,
    cases: Vec<SupportCase>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Kind {
    Box { half_extents: V3 },
    Sphere { radius: f32 },
    Capsule { half_height: f32, radius: f32 },
    Cylinder { half_height: f32, radius: f32 },
    Hull { points: Vec<[f32; 3]> },
    Triangle { a: V3, b: V3, c: V3 },
    Point { position: V3 },
}

#[derive(Deserialize)]
struct SupportCase {
    shape: String,
    mode: Option<String>,
    scale: Option<V3>,
    transform: Option<Transform>,
    add_radius: f32,
    previous_direction: Option<V3>,
    direction: V3,
    point: V3,
    convex_radius: f32,
}

#[derive(Deserialize)]
struct Transform {
    rotation_xyzw: [f32; 4],
    translation: V3,
}

impl SupportCase {
    fn check(&self, shape: Shape<'_>) {
        let mut support = Support::new(shape).with_extra_radius(self.add_radius);
        if self.mode.as_deref() == Some("exclude") {
            support = support.excluding_radius();
        }
        if let Some(scale) = self.scale {
            support = support.scaled(scale);
        }
        if let Some(transform) = &self.transform {
            let rotation = UnitQuaternion::new_normalize(transform.rotation_xyzw.into());
            let pose = Isometry3::from_parts(transform.translation.into(), rotation);
            support = support.transformed(&pose);
        }
        if let Some(direction) = self.previous_direction {
            support.point(direction);
        }
        assert_near(support.point(self.direction), self.point, 1e-5);
        assert_close(support.convex_radius(), self.convex_radius, 1e-6);
    }
}

#[test]
#[ignore = "needs ../shared/reference; run it with --ignored"]
fn support_points_match() {
    let Supports { shapes, cases } = load("support.json");
    assert!(!cases.is_empty());
    for case in cases {
        match shapes[&case.shape] {
            Kind::Box { half_extents } => case.check(Shape::Cuboid { half_extents }),
            Kind::Sphere { radius } => case.check(Shape::Sphere { radius }),
            Kind::Capsule {
                half_height,
                radius,
            } => case.check(Shape::Capsule {
                half_height,
                radius,
            }),
            Kind::Cylinder {
                half_height,
                radius,
            } => case.check(Shape::Cylinder {
                half_height,
                radius,
            }),
            Kind::Triangle { a, b, c } => case.check(Shape::Triangle([a, b, c])),
            Kind::Point { position } => case.check(Shape::Point(position)),
            Kind::Hull { ref points } => {
                let (hull, (offsets, neighbours)) = (Hull::new(points), neighbour_lists(points));
                case.check(Shape::Hull(hull.clone()));
                case.check(Shape::Hull(hull.with_neighbours(&offsets, &neighbours)));
            }
        }
    }
}

#[derive(Deserialize)]
struct SkipCase {
    origin: V3,
    direction: V3,
    center: V3,
    up: V3,
    radius: f32,
    centers_distance: f32,
    max_distance: f32,
    skin: f32,
    result: f32,
}

#[test]
#[ignore = "needs ../shared/reference; run it with --ignored"]
fn self_hit_skips_match() {
    let cases = load::<Vec<SkipCase>>("self_hit_skip.json");
    assert!(!cases.is_empty());
    for case in cases {
        let half = case.up.normalize() * (case.centers_distance / 2.0);
        let capsule: Capsule = Capsule::new([case.center - half, case.center + half], case.radius);
        let skip = self_hit_skip(
            case.origin,
            case.direction,
            &capsule,
            case.max_distance,
            case.skin,
        );
        // The reference traces spheres, and is itself only this near the exact exit.
        assert_close(skip.unwrap(), case.result, 1.1e-4);
    }
}
