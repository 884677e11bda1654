//! Reads each of parry's shapes as convex pieces.

use std::any::Any;

use charctl_core::backend::{ColliderInfo, Gather, Parts};
use charctl_core::geometry::{Custom, Hull, Shape as Convex, Support};
use charctl_core::nalgebra::Vector3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Vector;
use parry3d::shape::{self, SharedShape, TypedShape};

use crate::pose::isometry;
use crate::tree::Probe;

/// How many triangles are handed over at once.
const BATCH: usize = 64;

/// Adds the pieces of a collider's `shape` that `out` wants.
#[inline(always)]
pub fn add_collider<'w>(out: &mut Gather<'_, 'w>, info: &ColliderInfo, shape: &'w SharedShape) {
    // The commonest shape is spared the call, and its `Parts` never has to be in memory.
    match shape.as_typed_shape() {
        TypedShape::Cuboid(s) => out.collider(info).convex(0, cuboid(s)),
        _ => add_other(out, info, shape),
    }
}

#[inline(never)]
fn add_other<'w>(out: &mut Gather<'_, 'w>, info: &ColliderInfo, shape: &'w SharedShape) {
    add_part(&mut out.collider(info), shape, None);
}

/// All that is inside a compound's child takes the child's number, `child`.
fn add_part<'w>(out: &mut Parts<'_, 'w>, shape: &'w SharedShape, child: Option<u32>) {
    let part = |own: u32| child.unwrap_or(own);
    let (core, rounding) = match shape.as_typed_shape() {
        TypedShape::Cuboid(s) => return out.convex(part(0), cuboid(s)),
        TypedShape::Ball(s) => (Convex::Sphere { radius: s.radius }, 0.0),
        TypedShape::Capsule(s) => (segment(&s.segment), s.radius),
        TypedShape::Segment(s) => (segment(s), 0.0),
        TypedShape::Triangle(s) => (triangle(s), 0.0),
        TypedShape::Cylinder(s) => (cylinder(s), 0.0),
        TypedShape::Cone(s) => (cone(s), 0.0),
        TypedShape::ConvexPolyhedron(s) => (hull(s), 0.0),
        TypedShape::RoundCuboid(s) => (cuboid(&s.inner_shape), s.border_radius),
        TypedShape::RoundTriangle(s) => (triangle(&s.inner_shape), s.border_radius),
        TypedShape::RoundCylinder(s) => (cylinder(&s.inner_shape), s.border_radius),
        TypedShape::RoundCone(s) => (cone(&s.inner_shape), s.border_radius),
        TypedShape::RoundConvexPolyhedron(s) => (hull(&s.inner_shape), s.border_radius),
        TypedShape::HalfSpace(s) => return out.half_space(part(0), s.normal.into()),
        TypedShape::TriMesh(s) => return add_mesh(out, s, part),
        TypedShape::HeightField(s) => return add_heightfield(out, s, part),
        TypedShape::Polyline(s) => return add_polyline(out, s, part),
        TypedShape::Voxels(s) => return add_voxels(out, s, part),
        TypedShape::Compound(s) => return add_compound(out, s, child),
        TypedShape::Custom(_) => return add_custom(out, shape, part(0)),
    };
    out.convex(part(0), Support::new(core).rounded(rounding));
}

#[inline(never)]
fn add_mesh(out: &mut Parts<'_, '_>, mesh: &shape::TriMesh, part: impl Fn(u32) -> u32) {
    // Fetching corners apart from the search lets their cache misses overlap.
    let (mut found, mut len) = ([0; BATCH], 0);
    Probe::from(out.bounds()).each_leaf(mesh.bvh(), |index, _| {
        found[len % BATCH] = index;
        len += 1;
        len % BATCH != 0 || add_triangles(out, mesh, &found, &part)
    });
    add_triangles(out, mesh, &found[..len % BATCH], &part);
}

/// Returns whether there is room for more.
#[inline(never)]
fn add_triangles(
    out: &mut Parts<'_, '_>,
    mesh: &shape::TriMesh,
    found: &[u32],
    part: impl Fn(u32) -> u32,
) -> bool {
    let (vertices, indices) = (mesh.vertices(), mesh.indices());
    out.triangles(found.iter().map(|&index| {
        let corners = indices[index as usize].map(|i| vertices[i as usize].to_array());
        (part(index), corners)
    }));
    !out.is_full()
}

#[inline(never)]
fn add_heightfield(out: &mut Parts<'_, '_>, field: &shape::HeightField, part: impl Fn(u32) -> u32) {
    let (mut found, mut len) = ([(0, [[0.0; 3]; 3]); BATCH], 0);
    field.map_elements_in_local_aabb(&bounds(out), &mut |index, triangle| {
        found[len % BATCH] = (
            part(index),
            triangle.vertices().map(|corner| corner.to_array()),
        );
        len += 1;
        if len % BATCH == 0 {
            out.triangles(found);
        }
    });
    out.triangles(found[..len % BATCH].iter().copied());
}

fn add_polyline(out: &mut Parts<'_, '_>, line: &shape::Polyline, part: impl Fn(u32) -> u32) {
    for index in line.bvh().intersect_aabb(&bounds(out)) {
        out.convex(part(index), segment(&line.segment(index)));
        if out.is_full() {
            return;
        }
    }
}

#[inline(never)]
fn add_voxels(out: &mut Parts<'_, '_>, voxels: &shape::Voxels, part: impl Fn(u32) -> u32) {
    let half_extents = (voxels.voxel_size() / 2.0).into();
    // Far bounds would overflow the grid's integers.
    let Some(bounds) = bounds(out).intersection(&voxels.local_aabb()) else {
        return;
    };
    let bounds = bounds.loosened(voxels.voxel_size().abs().min_element() / 64.0);
    let solid = voxels
        .voxels_intersecting_local_aabb(&bounds)
        .filter(|voxel| !voxel.state.is_empty());
    out.cuboids(
        half_extents,
        solid.map(|voxel| (part(voxel.linear_id.flat_id() as u32), voxel.center.into())),
    );
}

fn add_compound<'w>(out: &mut Parts<'_, 'w>, compound: &'w shape::Compound, child: Option<u32>) {
    for index in compound.bvh().intersect_aabb(&bounds(out)) {
        let (pose, shape) = &compound.shapes()[index as usize];
        add_part(
            &mut out.child(&isometry(pose)),
            shape,
            child.or(Some(index)),
        );
        if out.is_full() {
            return;
        }
    }
}

fn add_custom<'w>(out: &mut Parts<'_, 'w>, shape: &'w SharedShape, part: u32) {
    if shape.as_support_map().is_some() {
        out.convex(part, Convex::Custom(Custom::with_data(shape, custom_point)));
    } else if bounds(out).intersects(&shape.compute_local_aabb()) {
        out.unreadable(part);
    }
}

fn custom_point(shape: &dyn Any, direction: Vector3<f32>) -> Vector3<f32> {
    let map = shape
        .downcast_ref::<SharedShape>()
        .and_then(|shape| shape.as_support_map());
    map.map_or(Vector::ZERO, |map| {
        map.local_support_point_toward(direction.into())
    })
    .into()
}

#[inline]
fn bounds(out: &Parts<'_, '_>) -> Aabb {
    let bounds = out.bounds();
    Aabb::new(bounds.min.into(), bounds.max.into())
}

#[inline]
fn cuboid(s: &shape::Cuboid) -> Convex<'static> {
    Convex::Cuboid {
        half_extents: s.half_extents.into(),
    }
}

fn segment(s: &shape::Segment) -> Convex<'static> {
    Convex::Segment([s.a.into(), s.b.into()])
}

fn triangle(s: &shape::Triangle) -> Convex<'static> {
    Convex::Triangle([s.a.into(), s.b.into(), s.c.into()])
}

fn cylinder(s: &shape::Cylinder) -> Convex<'static> {
    Convex::Cylinder {
        half_height: s.half_height,
        radius: s.radius,
    }
}

fn cone(s: &shape::Cone) -> Convex<'static> {
    Convex::Cone {
        half_height: s.half_height,
        radius: s.radius,
    }
}

/// parry keeps adjacency through faces, not as neighbour lists, so its hulls are scanned.
fn hull(s: &shape::ConvexPolyhedron) -> Convex<'_> {
    Convex::Hull(Hull::new(bytemuck::cast_slice(s.points())))
}
