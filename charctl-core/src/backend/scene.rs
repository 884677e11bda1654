//! What one gather found, in the frame of whoever asked.

use nalgebra::{Matrix3, UnitQuaternion};
use wide::f32x4;

use super::{
    Avatar, Backend, BodyId, BodyKind, BodyState, ColliderId, Gather, Press, Query, Surface, Touch,
    Types,
};
use crate::Error;
use crate::geometry::capsule::Triangle;
use crate::geometry::pieces::Pieces;
use crate::math::{Affine, V3, V3d, from_lanes, matrix, narrow, to_lanes, widen};

/// The most convex pieces that one gather holds. A move that finds more stops short.
pub const MAX_PIECES: usize = 65_536;
/// Bounds grow by this share of their distance from the origin: a few times single precision.
pub(super) const ROUNDING: f32 = 4e-7;
const RESERVED_OWNERS: usize = 128;

pub(crate) type SurfaceHook = dyn Fn(&Touch) -> Surface + Send + Sync;

/// A [`Backend`] that is only read, without its type parameter, so that the solver compiles once.
pub(crate) trait Source {
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>);
    fn body(&self, body: BodyId) -> Option<BodyState>;
    fn length_unit(&self) -> f32;
    fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool;

    fn is_avatar_enabled(&self, _: Avatar) -> bool {
        true
    }

    fn press(&self, _: Avatar) -> Option<Press> {
        None
    }
}

impl<T: Types, B: Backend<T>> Source for (&B, std::marker::PhantomData<T>) {
    #[inline]
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
        self.0.gather(query, out);
    }

    #[inline(always)]
    fn body(&self, body: BodyId) -> Option<BodyState> {
        self.0.body(body)
    }

    fn length_unit(&self) -> f32 {
        super::length_unit(self.0)
    }

    fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool {
        self.0.has_solid(body, collider)
    }

    fn is_avatar_enabled(&self, avatar: Avatar) -> bool {
        avatar.is_enabled(self.0)
    }

    fn press(&self, avatar: Avatar) -> Option<Press> {
        self.0.press(avatar)
    }
}

/// Coordinates centred on the asker, where single precision is enough anywhere in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub origin: V3d,
    /// The frame's axes in the world, as columns; `None` if they are the world's own.
    pub axes: Option<Matrix3<f64>>,
}

impl Frame {
    #[inline(always)]
    pub(crate) fn new(origin: V3d, rotation: &UnitQuaternion<f32>) -> Self {
        let is_turned = rotation.imag() != V3::zeros();
        Self {
            origin,
            axes: is_turned.then(|| matrix(rotation)),
        }
    }

    #[inline(always)]
    pub(crate) fn vector_in(&self, world: V3) -> V3 {
        match &self.axes {
            None => world,
            Some(axes) => narrow(axes.tr_mul(&widen(world))),
        }
    }

    #[inline(always)]
    pub(crate) fn vector_out(&self, local: V3) -> V3 {
        match &self.axes {
            None => local,
            Some(axes) => narrow(axes * widen(local)),
        }
    }

    #[inline(always)]
    pub(crate) fn point_in(&self, world: V3) -> V3 {
        self.vector_in(narrow(widen(world) - self.origin))
    }

    #[inline(always)]
    pub(crate) fn point_out(&self, local: V3) -> V3d {
        match &self.axes {
            None => self.origin + widen(local),
            Some(axes) => self.origin + axes * widen(local),
        }
    }

    /// A pose that is measured from the origin along the world's axes, in this frame.
    #[inline(always)]
    pub(super) fn turned_in(&self, pose: Affine) -> Affine {
        let Some(axes) = &self.axes else {
            return pose;
        };
        Affine {
            linear: axes.tr_mul(&pose.linear),
            shift: axes.tr_mul(&pose.shift),
        }
    }
}

/// A box along a [`Frame`]'s axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Region {
    /// Each as `[x, y, z, 0]`.
    low: f32x4,
    high: f32x4,
}

impl Region {
    #[inline(always)]
    pub(crate) fn new(low: V3, high: V3) -> Self {
        Self {
            low: to_lanes(low),
            high: to_lanes(high),
        }
    }

    /// The box around a triangle.
    #[inline(always)]
    pub(super) fn around(&Triangle([a, b, c]): &Triangle) -> Self {
        Self {
            low: a.fast_min(b).fast_min(c),
            high: a.fast_max(b).fast_max(c),
        }
    }

    /// Its least and its greatest corner.
    #[inline(always)]
    pub(crate) fn corners(&self) -> [V3; 2] {
        [from_lanes(self.low), from_lanes(self.high)]
    }

    /// The box that holds this one as it moves by `motion`.
    #[inline(always)]
    pub(crate) fn swept(&self, motion: V3) -> Self {
        let motion = to_lanes(motion);
        Self {
            low: self.low + motion.fast_min(f32x4::ZERO),
            high: self.high + motion.fast_max(f32x4::ZERO),
        }
    }

    #[inline(always)]
    pub(crate) fn grown(&self, margin: f32) -> Self {
        let margin = to_lanes(V3::repeat(margin));
        Self {
            low: self.low - margin,
            high: self.high + margin,
        }
    }

    #[inline(always)]
    pub(crate) fn contains(&self, other: &Self) -> bool {
        (self.low.simd_le(other.low) & other.high.simd_le(self.high)).all()
    }

    #[inline(always)]
    pub(super) fn touches(&self, other: &Self) -> bool {
        (self.low.simd_le(other.high) & other.low.simd_le(self.high)).all()
    }

    /// The square of the distance between the two.
    #[inline(always)]
    pub(super) fn gap_squared(&self, other: &Self) -> f32 {
        let gap = (self.low - other.high)
            .fast_max(other.low - self.high)
            .fast_max(f32x4::ZERO);
        let [x, y, z, _] = (gap * gap).to_array();
        x + y + z
    }

    /// The same box, measured from the world's origin and not from `origin`, and grown to cover
    /// the rounding of that.
    #[inline(always)]
    pub(super) fn placed_at(&self, origin: V3d) -> Self {
        let origin = to_lanes(narrow(origin));
        let (low, high) = (self.low + origin, self.high + origin);
        let error = (origin.abs() + (self.high - self.low)) * ROUNDING;
        Self {
            low: low - error,
            high: high + error,
        }
    }

    /// The box around this one, once that is turned about the origin to lie along `axes`.
    #[inline]
    pub(super) fn turned(&self, axes: &Matrix3<f64>) -> Self {
        let (centre, half) = (
            axes * widen(self.centre()),
            axes.abs() * widen(self.half_size()),
        );
        Self::new(narrow(centre - half), narrow(centre + half))
    }

    #[inline(always)]
    pub(crate) fn centre(&self) -> V3 {
        from_lanes((self.low + self.high) * 0.5)
    }

    #[inline(always)]
    pub(crate) fn half_size(&self) -> V3 {
        from_lanes((self.high - self.low) * 0.5)
    }
}

/// What to gather.
#[derive(Clone, Copy)]
pub(crate) struct Search<'s> {
    pub frame: Frame,
    pub region: Region,
    /// The region's edges are rounded by this radius, in metres.
    pub rounding: f32,
    /// The asker's usual regions are within this many metres of the origin. A huge triangle is cut
    /// down alike for all of those, so that its distances do not depend on the region.
    pub usual_reach: f32,
    /// How far outside the region to look for bodies that crossed it in the last step, in metres.
    pub lookback: f32,
    /// The length of that step, in seconds.
    pub dt: f32,
    /// How far the asker's frame took it in that step, along the axes of `frame`.
    pub carried: V3,
    /// The point of the world at which a turning body's velocity is taken.
    pub asker_at: V3d,
    /// Whose collider and groups to filter by.
    pub asker: Avatar,
    /// Sorted.
    pub ignored: &'s [BodyId],
    pub held: Option<BodyId>,
    pub sensors: bool,
    pub hook: Option<&'s SurfaceHook>,
    /// Bodies to take as moved by so much, along the world's axes.
    pub shifts: &'s [(BodyId, V3)],
}

impl Search<'_> {
    /// Every solid in `region` that `asker`'s groups allow, but for `asker`.
    #[inline]
    pub(crate) fn new(frame: Frame, region: Region, asker: Avatar) -> Self {
        Self {
            frame,
            region,
            rounding: 0.0,
            usual_reach: 0.0,
            lookback: 0.0,
            dt: 0.0,
            carried: V3::zeros(),
            asker_at: frame.origin,
            asker,
            ignored: &[],
            held: None,
            sensors: false,
            hook: None,
            shifts: &[],
        }
    }
}

/// What the pieces of one collider, with one kind of surface, share.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Owner {
    pub collider: ColliderId,
    pub body: Option<BodyId>,
    pub kind: BodyKind,
    pub sensor: bool,
    pub surface: Surface,
    pub restitution: f32,
    /// Of the body as it passes the asker, along the frame's axes. A character's is that of its
    /// ground, or of the ground that it left.
    pub velocity: V3,
    /// Whether it blocks just now. The mover switches this as it goes.
    pub solid: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Scene<'w> {
    pub pieces: Pieces<'w>,
    pub owners: Vec<Owner>,

    /// There were more than [`MAX_PIECES`], so some are missing.
    pub overflowed: bool,
    /// Some body that was handed over is moving.
    pub has_motion: bool,
    pub(super) unreadable: Option<ColliderId>,
}

impl Scene<'static> {
    /// Runs `task` on this memory, which may borrow from a world until that returns.
    #[inline(always)]
    pub(crate) fn lend<'w, R>(&mut self, task: impl FnOnce(&mut Scene<'w>) -> R) -> R {
        let mut scene: Scene<'w> = std::mem::take(self);
        let result = task(&mut scene);
        // What stood in its place holds no memory, which a drop would take time to find.
        std::mem::forget(std::mem::replace(self, scene.recycle()));
        result
    }
}

impl<'w> Scene<'w> {
    pub(crate) fn reserved() -> Self {
        Self {
            pieces: Pieces::reserved(),
            owners: Vec::with_capacity(RESERVED_OWNERS),

            ..Self::default()
        }
    }

    /// The same memory, emptied of pieces, for another borrow of the world.
    #[inline]
    pub(crate) fn recycle<'v>(self) -> Scene<'v> {
        Scene {
            pieces: self.pieces.recycle(),
            owners: self.owners,

            overflowed: false,
            has_motion: false,
            unreadable: None,
        }
    }

    /// Replaces the contents with what `search` finds.
    #[inline(always)]
    pub(crate) fn gather(
        &mut self,
        world: &'w dyn Source,
        search: &Search<'_>,
    ) -> Result<(), Error> {
        self.pieces.clear();
        self.owners.clear();

        (self.overflowed, self.has_motion) = (false, false);
        world.gather(&Query::new(search), &mut Gather::new(self, world, search));
        self.pieces.pack();
        match self.unreadable.take() {
            Some(collider) => Err(Error::UnreadableShape { collider }),
            None => Ok(()),
        }
    }
}
