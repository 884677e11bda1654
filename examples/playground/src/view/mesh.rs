//! Turns Rapier's shapes into triangles to draw.

use charctl_rapier::prelude::{Pose, Shape, TypedShape, Vector};
use macroquad::prelude::*;

use super::to_view;
use crate::level::{Paint, Pattern};

/// macroquad silently cuts a mesh of 5,000 indices or more. This is a whole number of triangles.
const MOST_INDICES: usize = 4_998;
/// A round shape of a smaller radius, in metres, gets fewer triangles.
const SMALL: f32 = 0.2;

/// Three vertices for each triangle of `shape` at `pose`. A vertex's `normal.w` is its pattern.
pub(super) fn triangles(shape: &dyn Shape, pose: Pose, paint: Paint) -> Vec<Vertex> {
    let (points, faces) = match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
        TypedShape::Ball(ball) if ball.radius < SMALL => ball.to_trimesh(8, 5),
        TypedShape::Ball(ball) => ball.to_trimesh(20, 12),
        TypedShape::Capsule(capsule) if capsule.radius < SMALL => capsule.to_trimesh(12, 6),
        TypedShape::Capsule(capsule) => capsule.to_trimesh(24, 12),
        TypedShape::Cylinder(tube) => tube.to_trimesh(if tube.radius > SMALL { 48 } else { 16 }),
        TypedShape::Cone(cone) => cone.to_trimesh(8),
        TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
        TypedShape::HeightField(field) => field.to_trimesh(),
        TypedShape::TriMesh(mesh) => (mesh.vertices().to_vec(), mesh.indices().to_vec()),
        _ => unimplemented!("no level of the playground has a {:?}", shape.shape_type()),
    };
    let half_size = shape.compute_local_aabb().half_extents();
    let mut vertices = Vec::with_capacity(3 * faces.len());
    for face in faces {
        let corners = face.map(|index| points[index as usize]);
        let [a, b, c] = corners;
        let Some(flat) = (b - a).cross(c - a).try_normalize() else {
            continue;
        };
        vertices.extend(corners.map(|point| {
            // The shader takes a normal to be on the side that the winding faces.
            let normal = round_normal(shape, point).map_or(flat, |n| n * n.dot(flat).signum());
            let uv = match paint.pattern {
                Pattern::Crate => flatten(point / half_size, flat),
                _ => flatten(pose * point, pose.rotation * flat),
            };
            Vertex {
                position: to_view(pose * point),
                uv,
                color: Color::from_hex(paint.color).into(),
                normal: to_view(pose.rotation * normal).extend(f32::from(paint.pattern as u8)),
            }
        }));
    }
    vertices
}

fn round_normal(shape: &dyn Shape, point: Vector) -> Option<Vector> {
    let half = match shape.as_typed_shape() {
        TypedShape::Ball(_) => 0.0,
        TypedShape::Capsule(capsule) => capsule.half_height(),
        _ => return None,
    };
    (point - Vector::Y * point.y.clamp(-half, half)).try_normalize()
}

/// The two coordinates of `point` that lie most nearly across `normal`.
fn flatten(point: Vector, normal: Vector) -> Vec2 {
    match normal.abs().max_position() {
        0 => vec2(point.z, point.y),
        1 => vec2(point.x, point.z),
        _ => vec2(point.x, point.y),
    }
}

pub(super) fn moved(vertices: &[Vertex], pose: Pose) -> impl Iterator<Item = Vertex> {
    let turn = Mat3::from_quat(Quat::from_array(pose.rotation.to_array()));
    vertices.iter().map(move |vertex| Vertex {
        position: turn * vertex.position + to_view(pose.translation),
        normal: (turn * vertex.normal.truncate()).extend(vertex.normal.w),
        ..*vertex
    })
}

/// Meshes that each fit in one of macroquad's draw calls.
pub(super) fn batches(vertices: &[Vertex]) -> Vec<Mesh> {
    let batch = |vertices: &[Vertex]| Mesh {
        vertices: vertices.to_vec(),
        indices: (0..vertices.len() as u16).collect(),
        texture: None,
    };
    vertices.chunks(MOST_INDICES).map(batch).collect()
}
