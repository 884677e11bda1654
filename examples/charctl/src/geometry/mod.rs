//! Distances from a character to a scene's shapes, in double precision.
//!
//! This is the second opinion that the controller is checked against, so it shares no code with
//! the controller or with Rapier, and prefers the plain method to the fast one.

mod convex;
mod figure;
mod piece;
mod prism;
mod segment;
mod tree;

use glam::DVec3;

pub use figure::{Build, Figure, ShapeKind, level_facing};
pub use piece::Piece;
pub use prism::Prism;
pub use segment::Segment;

use crate::scene::{Rigid, Shape};
use tree::{Bounds, Tree};

/// The nearest point of one piece to a figure.
#[derive(Clone, Copy, Debug)]
pub struct Near<'a> {
    /// The piece.
    pub piece: &'a Piece,
    /// Its point that is nearest to the figure.
    pub point: DVec3,
    /// The unit vector from there to the figure, or zero if the piece meets its middle.
    pub normal: DVec3,
    /// How far apart they are: 0 if it meets an axis, and less if it is inside a prism.
    pub distance: f64,
}

/// Shapes cut into convex pieces, which can be looked up by place.
#[derive(Debug)]
pub struct Solid {
    tree: Tree<Piece>,
    extent: f64,
}

impl Solid {
    /// The union of these shapes, each at its pose.
    pub fn new<'a>(shapes: impl IntoIterator<Item = (Rigid, &'a Shape)>) -> Self {
        let leaves = shapes
            .into_iter()
            .flat_map(|(pose, shape)| shape.leaves(pose));
        let pieces = leaves.flat_map(|(pose, leaf)| Piece::all_of(leaf, pose));
        let pieces: Vec<_> = pieces.map(|piece| (piece.bounds(), piece)).collect();
        let corners = pieces
            .iter()
            .flat_map(|(bounds, _)| [bounds.low, bounds.high]);
        let extent = corners
            .filter(|corner| corner.is_finite())
            .map(DVec3::length)
            .fold(0.0, f64::max);
        Self {
            tree: Tree::new(pieces),
            extent,
        }
    }

    /// How far from the origin the shapes reach, half-spaces apart.
    pub fn extent(&self) -> f64 {
        self.extent
    }

    /// Every piece that is within `reach` of `figure`.
    pub fn near(&self, figure: impl Into<Figure>, reach: f64) -> Vec<Near<'_>> {
        let (figure, mut found) = (figure.into(), Vec::new());
        self.tree.visit(figure.bounds().grown(reach), &mut |piece| {
            found.extend(figure.near(piece, reach))
        });
        found
    }

    /// The nearest piece to `figure`, if one is within `reach`.
    pub fn nearest(&self, figure: impl Into<Figure>, reach: f64) -> Option<Near<'_>> {
        self.near(figure, reach)
            .into_iter()
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The distance from `figure` to the nearest piece, or `reach` if that is less.
    pub fn distance(&self, figure: impl Into<Figure>, reach: f64) -> f64 {
        self.nearest(figure, reach)
            .map_or(reach, |near| near.distance)
    }

    /// Whether a piece is more than `depth` inside the character that is within `rounding` of
    /// `figure`. That is quicker to tell than how deep it is.
    pub fn intrudes(&self, figure: Figure, rounding: f64, depth: f64) -> bool {
        let Figure::Prism(prism) = figure else {
            return self.distance(figure, rounding - depth) < rounding - depth;
        };
        let (thin, mut meets) = (prism.thinned(depth), false);
        (self.tree).visit(thin.bounds(), &mut |piece| {
            meets = meets || thin.meets(piece)
        });
        meets
    }

    /// Whether `segment` goes from one side of a mesh's or a heightfield's triangle to the other.
    pub fn is_pierced_by(&self, segment: Segment) -> bool {
        let mut pierced = false;
        self.tree
            .visit(Bounds::of([segment.a, segment.b]), &mut |piece| {
                pierced |= piece.is_pierced_by(segment)
            });
        pierced
    }
}
