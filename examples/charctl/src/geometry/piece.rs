//! The convex pieces that shapes are cut into.

use glam::{DVec3, IVec3};

use super::segment::{Pair, Segment, Triangle, closest};
use super::tree::Bounds;
use crate::scene::{Lathe, Mesh, Rigid, Shape};

/// How far in front of a hull's face, as a share of the hull's size, a point is still on it.
const COPLANAR: f64 = 1e-10;

/// A convex solid, or a triangle.
#[derive(Clone, Debug)]
pub struct Piece(Form);

#[derive(Clone, Debug)]
enum Form {
    Triangle(Triangle),
    /// Faces with outward normals. They may overlap.
    Hull(Vec<Triangle>),
    Posed {
        pose: Rigid,
        inverse: Rigid,
        primitive: Primitive,
    },
}

#[derive(Clone, Copy, Debug)]
enum Primitive {
    Cuboid(DVec3),
    Capsule(Lathe),
    Cylinder(Lathe),
    Cone(Lathe),
    HalfSpace(DVec3),
}

impl Piece {
    /// The pieces of a shape that is not a compound.
    pub(super) fn all_of(leaf: &Shape, pose: Rigid) -> Vec<Self> {
        let posed = |pose: Rigid, primitive| {
            Self(Form::Posed {
                pose,
                inverse: pose.inverse(),
                primitive,
            })
        };
        let triangles = |mesh: &Mesh| {
            let placed = mesh
                .corners()
                .map(|corners| Triangle::new(corners.map(|corner| pose.point(corner))));
            placed
                .map(|triangle| Self(Form::Triangle(triangle)))
                .collect()
        };
        let primitive = match leaf {
            Shape::Cuboid(half) => Primitive::Cuboid((*half).into()),
            Shape::Ball(radius) => Primitive::Capsule(Lathe {
                half_height: 0.0,
                radius: *radius,
            }),
            Shape::Capsule(size) => Primitive::Capsule(*size),
            Shape::Cylinder(size) => Primitive::Cylinder(*size),
            Shape::Cone(size) => Primitive::Cone(*size),
            Shape::HalfSpace(normal) => Primitive::HalfSpace(DVec3::from(*normal).normalize()),
            Shape::Hull(points) => {
                let points: Vec<_> = points
                    .iter()
                    .map(|&point| pose.point(point.into()))
                    .collect();
                return vec![Self(Form::Hull(hull_faces(&points)))];
            }
            Shape::Mesh(mesh) => return triangles(mesh),
            Shape::Obj(file) => return triangles(&file.mesh),
            Shape::Level(file) => return triangles(&file.mesh),
            Shape::Heightfield(field) => return triangles(&field.to_mesh()),
            Shape::Voxels(voxels) => {
                let centres = voxels
                    .cells
                    .iter()
                    .map(|&cell| (IVec3::from(cell).as_dvec3() + 0.5) * voxels.size);
                let cube = Primitive::Cuboid(DVec3::splat(voxels.size / 2.0));
                return centres
                    .map(|centre| posed(pose * Rigid::at(centre), cube))
                    .collect();
            }
            Shape::Compound(_) => unreachable!("a compound is not a leaf"),
        };
        vec![posed(pose, primitive)]
    }

    /// Its nearest point to `point`, which is that point itself if it is inside.
    pub fn nearest(&self, point: DVec3) -> DVec3 {
        match &self.0 {
            Form::Triangle(triangle) => triangle.nearest(point),
            Form::Hull(faces) => closest_on_hull(faces, Segment::new(point, point)).1,
            Form::Posed {
                pose,
                inverse,
                primitive,
            } => pose.point(primitive.nearest(inverse.point(point))),
        }
    }

    pub(super) fn is_bounded(&self) -> bool {
        !matches!(
            self.0,
            Form::Posed {
                primitive: Primitive::HalfSpace(_),
                ..
            }
        )
    }

    /// The farthest point of a bounded piece along `direction`.
    pub(super) fn farthest(&self, direction: DVec3) -> DVec3 {
        match &self.0 {
            Form::Triangle(triangle) => farthest(triangle.corners, direction),
            Form::Hull(faces) => farthest(faces.iter().flat_map(|face| face.corners), direction),
            Form::Posed {
                pose,
                inverse,
                primitive,
            } => pose.point(primitive.farthest(inverse.rotation * direction)),
        }
    }

    /// The closest points of `segment` and this piece, if they are within `reach`.
    pub(super) fn closest(&self, segment: Segment, reach: f64) -> Option<Pair> {
        let beyond = |face: &Triangle, side: f64| {
            (side * face.height(segment.a)).min(side * face.height(segment.b)) > reach
        };
        let pair = match &self.0 {
            Form::Triangle(triangle) if beyond(triangle, 1.0) || beyond(triangle, -1.0) => {
                return None;
            }
            Form::Triangle(triangle) => triangle.closest(segment),
            Form::Hull(faces) if faces.iter().any(|face| beyond(face, 1.0)) => return None,
            Form::Hull(faces) => closest_on_hull(faces, segment),
            Form::Posed {
                pose,
                inverse,
                primitive,
            } => {
                let local = Segment::new(inverse.point(segment.a), inverse.point(segment.b));
                let middle = local.at(0.5);
                if middle.distance(primitive.nearest(middle)) > reach + middle.distance(local.a) {
                    return None;
                }
                let (on_segment, on_piece) =
                    local.closest_by_search(|point| primitive.nearest(point));
                (pose.point(on_segment), pose.point(on_piece))
            }
        };
        (pair.0.distance(pair.1) <= reach).then_some(pair)
    }

    pub(super) fn is_pierced_by(&self, segment: Segment) -> bool {
        matches!(&self.0, Form::Triangle(triangle) if triangle.piercing(segment).is_some())
    }

    pub(super) fn bounds(&self) -> Bounds {
        let (pose, half) = match &self.0 {
            Form::Triangle(triangle) => return Bounds::of(triangle.corners),
            Form::Hull(faces) => return Bounds::of(faces.iter().flat_map(|face| face.corners)),
            Form::Posed {
                pose, primitive, ..
            } => match *primitive {
                Primitive::HalfSpace(_) => return Bounds::EVERYWHERE,
                Primitive::Cuboid(half) => (pose, half),
                Primitive::Capsule(size) => (pose, DVec3::Y * size.half_height + size.radius),
                Primitive::Cylinder(size) | Primitive::Cone(size) => {
                    (pose, DVec3::new(size.radius, size.half_height, size.radius))
                }
            },
        };
        let half: DVec3 = DVec3::AXES
            .iter()
            .map(|&axis| (pose.rotation * (axis * half)).abs())
            .sum();
        Bounds {
            low: pose.translation - half,
            high: pose.translation + half,
        }
    }
}

impl Primitive {
    fn farthest(self, direction: DVec3) -> DVec3 {
        let rim = |size: Lathe| direction.with_y(0.0).normalize_or_zero() * size.radius;
        let end = |size: Lathe| DVec3::Y * size.half_height.copysign(direction.y);
        match self {
            Self::Cuboid(half) => half * direction.signum(),
            Self::Capsule(size) => end(size) + direction.normalize_or_zero() * size.radius,
            Self::Cylinder(size) => end(size) + rim(size),
            Self::Cone(size) => {
                let apex = DVec3::Y * size.half_height;
                farthest([apex, rim(size) - apex], direction)
            }
            Self::HalfSpace(_) => unreachable!("a half-space has no farthest point"),
        }
    }

    fn nearest(self, point: DVec3) -> DVec3 {
        match self {
            Self::Cuboid(half) => point.clamp(-half, half),
            Self::HalfSpace(normal) => point - normal * point.dot(normal).max(0.0),
            Self::Capsule(Lathe {
                half_height,
                radius,
            }) => {
                let core = DVec3::Y * point.y.clamp(-half_height, half_height);
                core + (point - core).clamp_length_max(radius)
            }
            Self::Cylinder(Lathe {
                half_height,
                radius,
            }) => point
                .with_y(0.0)
                .clamp_length_max(radius)
                .with_y(point.y.clamp(-half_height, half_height)),
            Self::Cone(Lathe {
                half_height,
                radius,
            }) => {
                // The nearest point is in the cone's section through its axis and `point`.
                let rim = point.with_y(0.0).normalize_or(DVec3::X) * radius;
                let apex = DVec3::Y * half_height;
                Triangle::new([apex, rim - apex, -rim - apex]).nearest(point)
            }
        }
    }
}

fn farthest(points: impl IntoIterator<Item = DVec3>, direction: DVec3) -> DVec3 {
    let points = points.into_iter();
    (points.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))).unwrap_or(DVec3::NAN)
}

/// Every triangle of three points that has all the others behind it. Too slow for large hulls.
fn hull_faces(points: &[DVec3]) -> Vec<Triangle> {
    let bounds = Bounds::of(points.iter().copied());
    let slack = COPLANAR * bounds.low.distance(bounds.high);
    let mut faces = Vec::new();
    for (i, &a) in points.iter().enumerate() {
        for (j, &b) in points[..i].iter().enumerate() {
            let sides = points[..j]
                .iter()
                .flat_map(|&c| [[a, b, c], [a, c, b]])
                .map(Triangle::new);
            let is_outer =
                |face: &Triangle| points.iter().all(|&point| face.height(point) <= slack);
            faces.extend(sides.filter(|face| face.normal != DVec3::ZERO && is_outer(face)));
        }
    }
    faces
}

fn closest_on_hull(faces: &[Triangle], segment: Segment) -> Pair {
    let is_inside = |&end: &DVec3| faces.iter().all(|face| face.height(end) < 0.0);
    if let Some(end) = [segment.a, segment.b].into_iter().find(is_inside) {
        return (end, end);
    }
    let seen = faces
        .iter()
        .filter(|face| face.height(segment.a).max(face.height(segment.b)) >= 0.0);
    closest(seen.map(|face| face.closest(segment)))
}
