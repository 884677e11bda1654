//! The axis against any convex shape, by GJK that starts from its last answer.
//!
//! The memory lasts for one gather only, so it cannot make a replay differ.

use std::cell::RefCell;

use super::{Axis, Proximity};
use crate::geometry::Support;
use crate::geometry::gjk::closest_within;
use crate::geometry::simplex::{Simplex, Vertex};
use crate::math::{V3d, narrow, widen};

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
    pub(crate) fn proximity(&self, axis: &Axis, within: f32) -> Option<Proximity> {
        let memory = &mut *self.memory.borrow_mut();
        let ends = [widen(axis.base), widen(axis.at(axis.length))];
        let within = f64::from(within);
        let guess = match memory.behind {
            Some((normal, offset)) => {
                if normal.dot(&ends[usize::from(normal.y < 0.0)]) - offset > within {
                    return None;
                }
                normal
            }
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
        let pair = |d: V3d| Vertex {
            a: ends[usize::from(d.y > 0.0)],
            b: self.support.core_point(-d),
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
