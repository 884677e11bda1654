//! The point of a simplex that is nearest the origin: the inner step of GJK.

use crate::math::V3d;

/// Below this squared sine of its sharpest corner, a triangle is taken as a line.
const FLAT_SINE_SQUARED: f64 = 1e-20;

/// A point of the Minkowski difference `a - b`, with the points that made it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Vertex {
    pub a: V3d,
    pub b: V3d,
}

impl Vertex {
    #[inline]
    pub(super) fn point(&self) -> V3d {
        self.a - self.b
    }
}

/// Up to four vertices, and the weights of the point nearest the origin.
#[derive(Clone, Debug, Default)]
pub(super) struct Simplex {
    pub vertices: [Vertex; 4],
    pub weights: [f64; 4],
    pub len: usize,
}

/// The nearest point of some of the vertices, and the weight of each in it.
struct Nearest {
    point: V3d,
    weights: [f64; 4],
}

impl Simplex {
    #[inline]
    pub(super) fn push(&mut self, vertex: Vertex) {
        self.vertices[self.len] = vertex;
        self.len += 1;
    }

    /// The nearest point on each shape.
    pub(super) fn witnesses(&self) -> Vertex {
        let mut sum = Vertex::default();
        for (vertex, weight) in self.vertices[..self.len].iter().zip(self.weights) {
            sum.a += vertex.a * weight;
            sum.b += vertex.b * weight;
        }
        sum
    }

    /// Returns the point nearest the origin, and drops the vertices that play no part in it.
    /// Four are left only if they enclose the origin.
    pub(super) fn reduce(&mut self) -> V3d {
        if self.len == 1 {
            self.weights[0] = 1.0;
            return self.vertices[0].point();
        }
        let [a, b, c, d] = &self.vertices;
        let p = [a.point(), b.point(), c.point(), d.point()];
        let nearest = match self.len {
            2 => on_segment(&p, 0, 1),
            3 => on_triangle(&p, [0, 1, 2]),
            _ => on_tetrahedron(&p),
        };
        let mut kept = 0;
        for i in 0..self.len {
            if nearest.weights[i] > 0.0 {
                self.vertices[kept] = self.vertices[i];
                self.weights[kept] = nearest.weights[i];
                kept += 1;
            }
        }
        self.len = kept;
        nearest.point
    }
}

#[inline]
fn on_segment(p: &[V3d; 4], i: usize, j: usize) -> Nearest {
    let edge = p[j] - p[i];
    let (along, length) = (-p[i].dot(&edge), edge.norm_squared());
    let t = if along > 0.0 {
        (along / length).min(1.0)
    } else {
        0.0
    };
    let mut weights = [0.0; 4];
    weights[j] = t;
    weights[i] = 1.0 - t;
    Nearest {
        point: p[i] + edge * t,
        weights,
    }
}

#[inline]
fn on_triangle(p: &[V3d; 4], [i, j, k]: [usize; 3]) -> Nearest {
    let (ab, ac) = (p[j] - p[i], p[k] - p[i]);
    let normal = ab.cross(&ac);
    let area = normal.norm_squared();
    let is_flat = area <= FLAT_SINE_SQUARED * ab.norm_squared() * ac.norm_squared();
    let lever = p[i].cross(&normal);
    let (v, w) = (lever.dot(&ac), -lever.dot(&ab));
    let shares = [area - v - w, v, w];
    if !is_flat && shares.iter().all(|&share| share > 0.0) {
        let mut weights = [0.0; 4];
        for (index, share) in [i, j, k].into_iter().zip(shares) {
            weights[index] = share / area;
        }
        // Projecting along the normal keeps the direction exact on a huge face.
        let point = normal * (normal.dot(&p[i]) / area);
        return Nearest { point, weights };
    }
    let mut best: Option<Nearest> = None;
    for (share, (from, to)) in shares.into_iter().zip([(j, k), (k, i), (i, j)]) {
        if is_flat || share <= 0.0 {
            best = nearer(best, on_segment(p, from, to));
        }
    }
    best.unwrap_or_else(|| on_segment(p, i, j))
}

fn on_tetrahedron(p: &[V3d; 4]) -> Nearest {
    let mut best = None;
    let mut weights = [0.0; 4];
    for (apex, face) in [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]]
        .into_iter()
        .enumerate()
    {
        let base = p[face[0]];
        let normal = (p[face[1]] - base).cross(&(p[face[2]] - base));
        let rise = p[apex] - base;
        let height = normal.dot(&rise);
        let is_flat =
            height * height <= FLAT_SINE_SQUARED * normal.norm_squared() * rise.norm_squared();
        weights[apex] = -normal.dot(&base) / height;
        if is_flat || weights[apex] <= 0.0 {
            best = nearer(best, on_triangle(p, face));
        }
    }
    best.unwrap_or(Nearest {
        point: V3d::zeros(),
        weights,
    })
}

#[inline]
fn nearer(best: Option<Nearest>, other: Nearest) -> Option<Nearest> {
    match best {
        Some(best) if best.point.norm_squared() <= other.point.norm_squared() => Some(best),
        _ => Some(other),
    }
}
