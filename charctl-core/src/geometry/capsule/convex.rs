//! The axis against any convex shape, by GJK that starts from its last answer.
//!
//! The memory lasts for one gather only, so it cannot make a replay differ.

use std::cell::{Cell, RefCell};

use super::{Axis, Proximity};
use crate::geometry::Support;
use crate::geometry::gjk::closest_within;
use crate::geometry::simplex::{Simplex, Vertex};
use crate::math::{V3d, narrow, widen};

/// Unit vectors that differ by less than the root of this are one direction.
const SAME_DIRECTION: f64 = 1e-24;

#[derive(Debug)]
pub(crate) struct Convex<'a> {
    pub support: Support<'a>,
    memory: RefCell<Memory>,
}

#[derive(Debug, Default)]
struct Memory {
    /// The last simplex: each vertex's point on the shape, and whether it met the axis's top.
    vertices: [(V3d, bool); 3],
    len: usize,
    /// A plane that has the whole core behind it, as normal and offset.
    behind: Option<(V3d, f64)>,
    /// The last direction that the shape was asked about, and its answer.
    farthest: Cell<(V3d, V3d)>,
}

impl<'a> Convex<'a> {
    #[inline]
    pub(crate) fn new(support: Support<'a>) -> Self {
        Self {
            support,
            memory: RefCell::default(),
        }
    }

    /// The distance to the shape's core.
    #[inline]
    pub(crate) fn proximity(&self, axis: &Axis, within: f32) -> Option<Proximity> {
        if let Some((normal, offset)) = self.memory.borrow().behind {
            let end = axis.at(if normal.y < 0.0 { axis.length } else { 0.0 });
            if normal.dot(&widen(end)) - offset > f64::from(within) {
                return None;
            }
        }
        self.search(axis, within)
    }

    #[inline(never)]
    fn search(&self, axis: &Axis, within: f32) -> Option<Proximity> {
        let memory = &mut *self.memory.borrow_mut();
        let ends = [widen(axis.base), widen(axis.at(axis.length))];
        let within = f64::from(within);
        let guess = match memory.behind {
            Some((normal, _)) => normal,
            None => {
                let origin = self.support.origin();
                widen(axis.nearest(narrow(origin))) - origin
            }
        };

        let mut simplex = Simplex::default();
        for &(b, at_top) in &memory.vertices[..memory.len] {
            simplex.push(Vertex {
                a: ends[usize::from(at_top)],
                b,
            });
        }
        let pair = |d: V3d| {
            // On the same face as last time, this spares the search of a hull.
            let (last, mut b) = memory.farthest.get();
            if (d - last).norm_squared() > SAME_DIRECTION {
                b = self.support.core_point(-d);
                memory.farthest.set((d, b));
            }
            let a = ends[usize::from(d.y > 0.0)];
            Vertex { a, b }
        };
        let result = closest_within(pair, &mut simplex, guess, within);

        let (Ok(found) | Err(found)) = result;
        memory.behind = Some((found.normal, found.normal.dot(&found.points.b)));
        memory.len = simplex.len.min(3);
        for (slot, vertex) in memory.vertices.iter_mut().zip(&simplex.vertices) {
            *slot = (vertex.b, vertex.a.y > ends[0].y);
        }
        let [(p, _), (q, _), (r, _)] = memory.vertices;
        (result.is_ok() && found.distance <= within).then(|| Proximity {
            distance: found.distance as f32,
            normal: narrow(found.normal),
            point: narrow(found.points.b),
            on_face: memory.len == 3 && p != q && q != r && r != p,
        })
    }
}
