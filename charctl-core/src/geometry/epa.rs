//! The depth of two overlapping cores, by the expanding polytope algorithm, on the stack.

use super::gjk::Closest;
use super::simplex::{Simplex, Vertex};
use crate::math::{V3d, perpendicular};

/// The search ends when the depth is known to within this, in metres.
const DEPTH_TOLERANCE: f64 = 1e-6;
/// A difference thinner than this, in metres, is flat, and has no depth across that direction.
const FLAT: f64 = 1e-9;
const MAX_VERTICES: usize = 96;
/// A closed surface of triangles has under twice as many faces as vertices.
const MAX_FACES: usize = 2 * MAX_VERTICES;

#[derive(Clone, Copy, Default)]
struct Face {
    corners: [usize; 3],
    normal: V3d,
    depth: f64,
}

struct Polytope {
    vertices: [Vertex; MAX_VERTICES],
    vertex_count: usize,
    faces: [Face; MAX_FACES],
    face_count: usize,
    /// A point inside, which tells a face's outer side.
    centre: V3d,
}

/// The shortest way out, given a simplex that touches or encloses the origin.
#[cold]
pub(super) fn deepest(pair: &dyn Fn(V3d) -> Vertex, simplex: &mut Simplex) -> Closest {
    let touching = simplex.witnesses();
    let mut grown = std::mem::take(simplex);
    if let Err(normal) = grow_to_tetrahedron(pair, &mut grown) {
        return Closest {
            distance: 0.0,
            normal,
            points: touching,
        };
    }
    let mut polytope = Polytope::new(&grown.vertices);
    // Each support point gives a depth that is sure to free the shapes; keep the least.
    let mut best = (f64::INFINITY, V3d::y(), touching);
    while let Some(face) = polytope.shallowest() {
        let vertex = pair(face.normal);
        let depth = vertex.point().dot(&face.normal);
        if depth <= best.0 + DEPTH_TOLERANCE {
            best = (depth, face.normal, polytope.witnesses(&face));
        }
        if depth - face.depth <= DEPTH_TOLERANCE || polytope.expand(vertex).is_none() {
            break;
        }
    }
    Closest {
        distance: if best.0.is_finite() { -best.0 } else { 0.0 },
        normal: -best.1,
        points: best.2,
    }
}

/// Adds vertices until there are four. Fails with the direction in which the difference is flat.
fn grow_to_tetrahedron(pair: &dyn Fn(V3d) -> Vertex, simplex: &mut Simplex) -> Result<(), V3d> {
    if simplex.len == 0 {
        simplex.push(pair(V3d::y()));
    }
    while simplex.len < 4 {
        let [a, b, c, _] = simplex.vertices.map(|v| v.point());
        let out = match simplex.len {
            1 => Some(V3d::x()),
            2 => (b != a).then(|| perpendicular(b - a)),
            _ => (b - a).cross(&(c - a)).try_normalize(0.0),
        };
        let out = out.ok_or_else(V3d::y)?;
        let mut both_ways = [out, -out].into_iter().map(pair);
        let vertex = both_ways.find(|v| (v.point() - a).dot(&out).abs() > FLAT);
        simplex.push(vertex.ok_or(out)?);
    }
    Ok(())
}

impl Polytope {
    fn new(corners: &[Vertex; 4]) -> Self {
        let mut polytope = Self {
            vertices: [Vertex::default(); MAX_VERTICES],
            vertex_count: 4,
            faces: [Face::default(); MAX_FACES],
            face_count: 0,
            centre: corners.iter().map(Vertex::point).sum::<V3d>() / 4.0,
        };
        polytope.vertices[..4].copy_from_slice(corners);
        for face in [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]] {
            polytope.add_face(face);
        }
        polytope
    }

    fn add_face(&mut self, corners: [usize; 3]) -> Option<()> {
        let [a, b, c] = corners.map(|i| self.vertices[i].point());
        let normal = (b - a).cross(&(c - a)).try_normalize(0.0)?;
        let normal = if normal.dot(&(a - self.centre)) < 0.0 {
            -normal
        } else {
            normal
        };
        *self.faces.get_mut(self.face_count)? = Face {
            corners,
            normal,
            depth: normal.dot(&a),
        };
        self.face_count += 1;
        Some(())
    }

    fn shallowest(&self) -> Option<Face> {
        let faces = self.faces[..self.face_count].iter().copied();
        faces.min_by(|a, b| a.depth.total_cmp(&b.depth))
    }

    /// The points on each shape where the origin projects onto the plane of `face`.
    fn witnesses(&self, face: &Face) -> Vertex {
        let areas_in = |face: &Face| {
            let p = face.corners.map(|i| self.vertices[i].point());
            [0, 1, 2].map(|i| p[(i + 1) % 3].cross(&p[(i + 2) % 3]).dot(&face.normal))
        };
        // A flat side is several faces, and only in the right one are the points on the shapes.
        let holds_origin = |other: &&Face| {
            let areas = areas_in(other);
            other.depth <= face.depth + DEPTH_TOLERANCE
                && (other.normal - face.normal).norm() <= DEPTH_TOLERANCE
                && (areas.iter().all(|&a| a >= 0.0) || areas.iter().all(|&a| a <= 0.0))
        };
        let mut faces = [face].into_iter().chain(&self.faces[..self.face_count]);
        let face = faces.find(holds_origin).unwrap_or(face);
        let (corners, areas) = (face.corners.map(|i| self.vertices[i]), areas_in(face));
        let total: f64 = areas.iter().sum();
        let mut sum = Vertex::default();
        for (corner, area) in corners.iter().zip(areas) {
            sum.a += corner.a * (area / total);
            sum.b += corner.b * (area / total);
        }
        sum
    }

    /// Replaces the faces that `vertex` can see with a fan to it. Fails when full.
    fn expand(&mut self, vertex: Vertex) -> Option<()> {
        let apex = self.vertex_count;
        *self.vertices.get_mut(apex)? = vertex;
        self.vertex_count += 1;

        let mut horizon = [[0; 2]; MAX_FACES];
        let mut edges = 0;
        for index in (0..self.face_count).rev() {
            let Face {
                corners: [a, b, c],
                normal,
                depth,
            } = self.faces[index];
            if normal.dot(&vertex.point()) - depth <= FLAT {
                continue;
            }
            self.face_count -= 1;
            self.faces[index] = self.faces[self.face_count];
            for edge in [[a, b], [b, c], [c, a]].map(|[i, j]| [i.min(j), i.max(j)]) {
                // An edge between two removed faces is inside the hole.
                if let Some(twin) = horizon[..edges].iter().position(|&e| e == edge) {
                    edges -= 1;
                    horizon[twin] = horizon[edges];
                } else {
                    *horizon.get_mut(edges)? = edge;
                    edges += 1;
                }
            }
        }
        horizon[..edges]
            .iter()
            .try_for_each(|&[a, b]| self.add_face([a, b, apex]))
    }
}
