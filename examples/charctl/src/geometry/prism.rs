//! A cylinder or a box, and how far it is from a piece.

use glam::DVec3;

use super::tree::Bounds;
use super::{Near, Piece, convex};

/// Unit normals that are nearer than this are the same.
const SAME_NORMAL: f64 = 1e-10;
/// How often a prism that is in a piece is thinned, by twice as much each time, to find its way out.
const THINNINGS: i32 = 13;
/// The most that it is thinned by, as a share of its least half extent.
const THINNEST: f64 = 0.99;

/// A shape with a flat bottom and top, and sharp edges.
#[derive(Clone, Copy, Debug)]
pub struct Prism {
    pub(super) centre: DVec3,
    /// Unit vectors beside it, up, and along its facing.
    pub(super) axes: [DVec3; 3],
    /// Half its extent along each of those.
    pub(super) half: DVec3,
    pub(super) is_round: bool,
}

impl Prism {
    /// Its farthest point along `direction`.
    pub(super) fn farthest(&self, direction: DVec3) -> DVec3 {
        let local = DVec3::from(self.axes.map(|axis| axis.dot(direction)));
        let mut reach = local.signum();
        if self.is_round {
            reach = local.with_y(0.0).normalize_or_zero().with_y(reach.y);
        }
        let ([x, y, z], reach) = (self.axes, reach * self.half);
        self.centre + x * reach.x + y * reach.y + z * reach.z
    }

    /// Without all that is within `depth` of its surface.
    pub(super) fn thinned(self, depth: f64) -> Self {
        Self {
            half: self.half - depth,
            ..self
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        let directions = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        Bounds::of(directions.map(|direction| self.farthest(direction)))
    }

    pub(super) fn meets(&self, piece: &Piece) -> bool {
        let nearest = piece.nearest(self.centre);
        !self.is_beyond(nearest, 0.0) && self.contact(piece, nearest).is_none()
    }

    /// How `piece` lies to it, if that is within `reach`.
    pub(super) fn near<'a>(&self, piece: &'a Piece, reach: f64) -> Option<Near<'a>> {
        let nearest = piece.nearest(self.centre);
        if self.is_beyond(nearest, reach) {
            return None;
        }
        let size = self.half.min_element();
        let thinned = |round: i32| self.thinned(THINNEST * size * 0.5_f64.powi(round));
        let (point, normal, distance) = match self.contact(piece, nearest) {
            Some(contact) => contact,
            None => (0..THINNINGS)
                .rev()
                .find_map(|round| thinned(round).contact(piece, nearest))
                .map(|(point, normal, _)| {
                    (point, normal, self.gap(point, normal).clamp(-size, 0.0))
                })
                .unwrap_or((nearest, DVec3::ZERO, -size)),
        };
        (distance <= reach).then_some(Near {
            piece,
            point,
            normal,
            distance,
        })
    }

    /// How far it is in front of the plane through `point`.
    fn gap(&self, point: DVec3, normal: DVec3) -> f64 {
        (self.farthest(-normal) - point).dot(normal)
    }

    /// Whether it is surely out of `reach` of the piece whose `nearest` point to the centre this is.
    /// All of a convex piece is behind the plane through that point.
    fn is_beyond(&self, nearest: DVec3, reach: f64) -> bool {
        let outward = outward(self.centre, nearest, self.half.min_element());
        outward.is_some_and(|normal| self.gap(nearest, normal) > reach)
    }

    /// The closest point of `piece`, the normal there and the distance, unless the two meet.
    /// `nearest` is the piece's nearest point to the centre.
    fn contact(&self, piece: &Piece, nearest: DVec3) -> Option<(DVec3, DVec3, f64)> {
        let size = self.half.min_element();
        let from = |own: DVec3| {
            let point = piece.nearest(own);
            let distance = own.distance(point);
            (distance > convex::MEETING * size).then(|| (point, (own - point) / distance, distance))
        };
        // Over one face the answer is exact, however large the face is.
        let outward = outward(self.centre, nearest, size)?;
        let leading = self.farthest(-outward);
        let over_face = from(leading).filter(|found| found.1.distance(outward) < SAME_NORMAL);
        if over_face.is_some() || !piece.is_bounded() {
            return over_face;
        }
        let extremes = |direction: DVec3| (self.farthest(-direction), piece.farthest(direction));
        from(convex::closest((self.centre, nearest), size, extremes)?.0)
    }
}

/// The unit vector to `centre` from a piece's `nearest` point to it, unless only rounding parts them.
fn outward(centre: DVec3, nearest: DVec3, size: f64) -> Option<DVec3> {
    (centre.distance(nearest) > convex::MEETING * size).then(|| (centre - nearest).normalize())
}
