//! The closest points of two convex sets that are known by their farthest points (Gilbert, Johnson
//! and Keerthi's method).

use glam::DVec3;

use super::segment::Pair;

/// The search ends when the distance is known to this share of the `size` that it is given.
const PRECISION: f64 = 1e-12;
/// Sets that are nearer than this share of it meet.
pub(super) const MEETING: f64 = 1e-9;
/// The most rounds. Only curved sets take more than a few.
const MAX_ROUNDS: usize = 100;

/// The closest points of two sets, or `None` if they meet.
///
/// `extremes` gives the first set's farthest point against a direction and the second's along it.
/// `start` is a point of each.
pub(super) fn closest(start: Pair, size: f64, extremes: impl Fn(DVec3) -> Pair) -> Option<Pair> {
    let (mut simplex, mut best, mut is_apart) = (vec![start], start, false);
    let mut between = start.0 - start.1;
    for _ in 0..MAX_ROUNDS {
        let distance = between.length();
        if distance <= MEETING * size {
            return None;
        }
        let next = extremes(between);
        let least = (next.0 - next.1).dot(between) / distance;
        is_apart |= least > MEETING * size;
        if distance - least <= PRECISION * size {
            break;
        }
        if !is_apart && encloses_origin(&simplex, next) {
            return None;
        }
        // Only rounding keeps a round from getting nearer.
        let Some(nearer) = nearest_face(&simplex, next).filter(|f| f.between.length() < distance)
        else {
            break;
        };
        (simplex, best, between) = (nearer.corners, nearer.pair, nearer.between);
    }
    Some(best)
}

/// A corner, edge or triangle of differences between the sets, and its point nearest the origin.
struct Face {
    corners: Vec<Pair>,
    pair: Pair,
    between: DVec3,
}

/// The nearest of the faces that have `newest` and up to two corners of `simplex`.
fn nearest_face(simplex: &[Pair], newest: Pair) -> Option<Face> {
    let mut best = Face::onto(&[newest]);
    let mut offer = |corners: &[Pair]| {
        let length = |face: &Face| face.between.length_squared();
        let is_nearer = |face: &Face| best.as_ref().is_none_or(|best| length(face) < length(best));
        if let Some(face) = Face::onto(corners).filter(is_nearer) {
            best = Some(face);
        }
    };
    for (index, &one) in simplex.iter().enumerate() {
        offer(&[newest, one]);
        for &other in &simplex[..index] {
            offer(&[newest, one, other]);
        }
    }
    best
}

impl Face {
    /// `None` if the origin's projection is outside the face, or the face is degenerate.
    fn onto(corners: &[Pair]) -> Option<Self> {
        let at = |index: usize| corners[index].0 - corners[index].1;
        let (weights, between) = match corners.len() {
            1 => ([1.0, 0.0, 0.0], at(0)),
            2 => {
                let edge = at(1) - at(0);
                let share = -at(0).dot(edge) / edge.length_squared();
                // Cross products keep the direction square to an edge, however long that is.
                let between = edge.cross(at(0).cross(edge)) / edge.length_squared();
                ([1.0 - share, share, 0.0], between)
            }
            _ => {
                let (u, v) = (at(1) - at(0), at(2) - at(0));
                let normal = u.cross(v);
                let areas = [v.cross(at(0)), at(0).cross(u)];
                let [b, c] = areas.map(|area| area.dot(normal) / normal.length_squared());
                ([1.0 - b - c, b, c], at(0).project_onto(normal))
            }
        };
        let blend = |side: fn(&Pair) -> DVec3| {
            let points = corners.iter().map(side).zip(weights);
            points.map(|(point, weight)| point * weight).sum()
        };
        weights.iter().all(|&weight| weight >= 0.0).then(|| Self {
            corners: corners.to_vec(),
            pair: (blend(|pair| pair.0), blend(|pair| pair.1)),
            between,
        })
    }
}

fn encloses_origin(simplex: &[Pair], newest: Pair) -> bool {
    let &[a, b, c] = simplex else {
        return false;
    };
    let [a, b, c, d] = [a, b, c, newest].map(|(one, other)| one - other);
    let volumes = [[b, c, d], [a, d, c], [a, b, d], [a, c, b]].map(|[x, y, z]| x.dot(y.cross(z)));
    let whole: f64 = volumes.iter().sum();
    whole != 0.0 && volumes.iter().all(|volume| volume * whole >= 0.0)
}
