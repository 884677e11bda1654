//! The kinds of convex shape, each in its own frame.

use std::any::Any;
use std::cell::Cell;
use std::fmt;

use nalgebra::Vector3;
use wide::bytemuck::cast;
use wide::f32x4;

use crate::math::{V3, V3d, greater, lesser, narrow, widen};

/// Up to this many vertices, a scan is quicker than a climb.
const SCAN_LIMIT: usize = 32;

/// A convex shape in its own frame, in metres. Shapes with an axis lie along Y, centred.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape<'a> {
    /// One point.
    Point(Vector3<f32>),
    /// The straight line between two points. Rounded, it is a capsule along any axis.
    Segment([Vector3<f32>; 2]),
    /// A ball.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// All points within `radius` of a segment.
    Capsule {
        /// Half the segment's length, in metres.
        half_height: f32,
        /// In metres.
        radius: f32,
    },
    /// A box.
    Cuboid {
        /// Half its size along each axis, in metres.
        half_extents: Vector3<f32>,
    },
    /// A cylinder with flat ends.
    Cylinder {
        /// In metres.
        half_height: f32,
        /// In metres.
        radius: f32,
    },
    /// A cone with its apex toward +Y.
    Cone {
        /// In metres.
        half_height: f32,
        /// Of the base, in metres.
        radius: f32,
    },
    /// A triangle, solid from both sides.
    Triangle([Vector3<f32>; 3]),
    /// The convex hull of borrowed vertices.
    Hull(Hull<'a>),
    /// Any convex shape, given by its support function.
    Custom(Custom<'a>),
}

/// Single precision counts exactly up to this.
const COUNTABLE: usize = 1 << 24;

/// A borrowed support function: the farthest point of a convex shape along a unit vector, in metres
/// in the shape's own frame.
#[derive(Clone, Copy)]
pub struct Custom<'a>(Function<'a>);

#[derive(Clone, Copy)]
enum Function<'a> {
    Closure(&'a dyn Fn(V3) -> V3),
    WithData(&'a dyn Any, fn(&dyn Any, V3) -> V3),
}

impl<'a> Custom<'a> {
    /// From a closure.
    pub fn new(support: &'a dyn Fn(Vector3<f32>) -> Vector3<f32>) -> Self {
        Self(Function::Closure(support))
    }

    /// From a shape that the world owns, where there is nowhere to keep a closure. `support` is
    /// given `shape` to downcast.
    pub fn with_data(
        shape: &'a dyn Any,
        support: fn(&dyn Any, Vector3<f32>) -> Vector3<f32>,
    ) -> Self {
        Self(Function::WithData(shape, support))
    }

    fn point(&self, direction: V3) -> V3 {
        match self.0 {
            Function::Closure(support) => support(direction),
            Function::WithData(shape, support) => support(shape, direction),
        }
    }
}

impl fmt::Debug for Custom<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Custom").finish_non_exhaustive()
    }
}

impl Shape<'_> {
    /// The radius that [`Self::core_point`] leaves out.
    pub(super) fn radius(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            _ => 0.0,
        }
    }

    /// The farthest point along `d` of the shape without its round skin.
    #[inline(always)]
    pub(super) fn core_point(&self, d: V3d) -> V3d {
        let end = |half: f32, along: f64| f64::from(if along < 0.0 { -half } else { half });
        let rim = |radius: f32| {
            let out = V3d::new(d.x, 0.0, d.z).try_normalize(0.0);
            out.unwrap_or_else(V3d::x) * f64::from(radius)
        };
        let farther = |a: V3d, b: V3d| if b.dot(&d) > a.dot(&d) { b } else { a };
        match self {
            Self::Point(point) => widen(*point),
            Self::Segment([a, b]) => farther(widen(*a), widen(*b)),
            Self::Sphere { .. } => V3d::zeros(),
            Self::Capsule { half_height, .. } => V3d::y() * end(*half_height, d.y),
            Self::Cuboid { half_extents } => half_extents.zip_map(&d, end),
            Self::Cylinder {
                half_height,
                radius,
            } => rim(*radius) + V3d::y() * end(*half_height, d.y),
            Self::Cone {
                half_height,
                radius,
            } => {
                let apex = V3d::y() * f64::from(*half_height);
                farther(apex, rim(*radius) - apex)
            }
            Self::Triangle([a, b, c]) => farther(farther(widen(*a), widen(*b)), widen(*c)),
            Self::Hull(hull) => widen(hull.farthest(narrow(d))),
            Self::Custom(shape) => {
                widen(shape.point(narrow(d.try_normalize(0.0).unwrap_or_else(V3d::x))))
            }
        }
    }
}

/// The borrowed vertices of a convex hull, with or without their neighbours.
#[derive(Clone, Debug)]
pub struct Hull<'a> {
    vertices: &'a [[f32; 3]],
    offsets: &'a [u32],
    neighbours: &'a [u32],
    last_winner: Cell<u32>,
}

impl<'a> Hull<'a> {
    /// A hull that is searched by a scan. Vertices are in metres; with none it is the origin.
    pub fn new(vertices: &'a [[f32; 3]]) -> Self {
        Self {
            vertices,
            offsets: &[],
            neighbours: &[],
            last_winner: Cell::new(0),
        }
    }

    /// Lets a large hull be searched by climbing from the last winner.
    ///
    /// Vertex `i` shares an edge with each of `neighbours[offsets[i]..offsets[i + 1]]`, and every
    /// vertex must be a corner of the hull. Lists that do not fit the vertices are not used.
    #[must_use]
    pub fn with_neighbours(self, offsets: &'a [u32], neighbours: &'a [u32]) -> Self {
        Self {
            offsets,
            neighbours,
            ..self
        }
    }

    #[inline]
    fn farthest(&self, d: V3) -> V3 {
        let can_climb =
            self.vertices.len() > SCAN_LIMIT && self.offsets.len() == self.vertices.len() + 1;
        let climbed = if can_climb { self.climb(d) } else { None };
        climbed.unwrap_or_else(|| self.scan(d)).into()
    }

    /// Four vertices at a time. Of several that are as high, it gives the first.
    fn scan(&self, d: V3) -> [f32; 3] {
        let vertices = self.vertices;
        let Some(last) = vertices
            .last_chunk::<4>()
            .filter(|_| vertices.len() < COUNTABLE)
        else {
            let higher = |a: [f32; 3], b| if height(&b, d) > height(&a, d) { b } else { a };
            return vertices.iter().copied().reduce(higher).unwrap_or_default();
        };
        let weights = [
            [d.x, d.y, d.z, d.x],
            [d.y, d.z, d.x, d.y],
            [d.z, d.x, d.y, d.z],
        ];
        let (mut tops, mut winners) = (f32x4::NEG_INFINITY, f32x4::ZERO);
        let mut visit = |four: &[[f32; 3]; 4], indices: f32x4| {
            let rows: [f32x4; 3] = cast(*four);
            let row = |i: usize| (rows[i] * f32x4::from_array(weights[i])).to_array();
            let (a, b, c) = (row(0), row(1), row(2));
            let heights = f32x4::from_array([a[0], a[3], b[2], c[1]])
                + f32x4::from_array([a[1], b[0], b[3], c[2]])
                + f32x4::from_array([a[2], b[1], c[0], c[3]]);
            // Indices only grow, so the greatest is the latest.
            winners = (heights.simd_gt(tops) & indices).fast_max(winners);
            tops = heights.fast_max(tops);
        };
        let lanes = f32x4::from_array([0.0, 1.0, 2.0, 3.0]);
        let mut indices = lanes;
        for four in vertices[..vertices.len() - 1].as_chunks().0 {
            visit(four, indices);
            indices += f32x4::splat(4.0);
        }
        visit(last, lanes + (vertices.len() - 4) as i32 as f32);
        let [a, b, c, d] = tops.to_array();
        let top = f32x4::splat(greater(greater(a, b), greater(c, d)));
        let [a, b, c, d] = tops
            .simd_eq(top)
            .select(winners, f32x4::INFINITY)
            .to_array();
        let winner = lesser(lesser(a, b), lesser(c, d)) as i32;
        vertices.get(winner as usize).copied().unwrap_or_default()
    }

    /// On a convex hull, a vertex with no higher neighbour is the highest.
    fn climb(&self, d: V3) -> Option<[f32; 3]> {
        let mut best = self.last_winner.get();
        let mut top = height(self.vertices.get(best as usize)?, d);
        loop {
            let from = best;
            let [first, end] = [0, 1].map(|i| self.offsets[from as usize + i] as usize);
            let around = self.neighbours.get(first..end).filter(|n| !n.is_empty())?;
            for &next in around {
                let height = height(self.vertices.get(next as usize)?, d);
                if height > top {
                    (best, top) = (next, height);
                }
            }
            if best == from {
                self.last_winner.set(best);
                return Some(self.vertices[best as usize]);
            }
        }
    }
}

#[inline]
fn height(vertex: &[f32; 3], d: V3) -> f32 {
    vertex[0] * d.x + vertex[1] * d.y + vertex[2] * d.z
}
