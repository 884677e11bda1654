//! Searching parry's bounding-volume trees.

use charctl_core::backend::Bounds;
use glamx::Vec3A;
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh, BvhNode, TraversalAction};

/// A box to test nodes against. parry's own test is not inlined across crates.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    min: Vec3A,
    max: Vec3A,
}

impl From<Bounds> for Probe {
    #[inline]
    fn from(bounds: Bounds) -> Self {
        Self {
            min: Vector::from(bounds.min).into(),
            max: Vector::from(bounds.max).into(),
        }
    }
}

impl Probe {
    /// Whether it shares a point with the bounds of `node`.
    #[inline(always)]
    pub fn touches(&self, node: &BvhNode) -> bool {
        (Vec3A::from(node.mins()).cmple(self.max) & self.min.cmple(node.maxs().into())).all()
    }

    /// Calls `visit` with each leaf of `tree` that it touches, for as long as that returns `true`.
    #[inline]
    pub fn each_leaf(self, tree: &Bvh, mut visit: impl FnMut(u32, &BvhNode) -> bool) {
        tree.traverse(
            #[inline(always)]
            |node| {
                if !self.touches(node) {
                    TraversalAction::Prune
                } else if node.leaf_data().is_none_or(|leaf| visit(leaf, node)) {
                    TraversalAction::Continue
                } else {
                    TraversalAction::EarlyExit
                }
            },
        );
    }
}
