//! The convex pieces near a character, each stored in the form that its kernel wants.

use super::capsule::{
    Axis, Convex, Cuboid, Proximity, Triangle, TrianglePack, to_half_space, to_segment,
};
use super::prism::{Prism, to_convex, to_triangle, to_upright_cuboid};
use super::{CastHit, Shape, Support, cast};
use crate::math::{Affine, V3, V3d, to_lanes, widen};

/// Room for a busy gather, so that a warm move does not allocate.
const RESERVED_TRIANGLES: usize = 1024;
const RESERVED_CUBOIDS: usize = 512;
const RESERVED_SOLIDS: usize = 128;

/// Names a piece until the next gather. Triangles are numbered first, then boxes, then the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PieceId(u32);

/// Whose a piece is: an index into the gather's owners, and the collider's own sub-shape number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tag {
    pub owner: u32,
    pub part: u32,
}

#[derive(Debug)]
#[expect(
    clippy::large_enum_variant,
    reason = "boxing would allocate in every move"
)]
pub(crate) enum Solid<'a> {
    Segment([V3; 2]),
    /// The points with `normal · x <= offset`.
    HalfSpace {
        normal: V3,
        offset: f32,
    },
    Convex(Convex<'a>),
}

/// A piece in the general form, for queries that are not a capsule's.
#[derive(Debug)]
pub(crate) enum Piece<'a> {
    Convex(Support<'a>),
    /// The points with `normal · x <= offset`. It has no support function.
    HalfSpace {
        normal: V3,
        offset: f32,
    },
}

/// A shape, grown by `radius`.
#[derive(Debug)]
struct Entry<S> {
    shape: S,
    radius: f32,
    tag: Tag,
}

#[derive(Debug, Default)]
pub(crate) struct Pieces<'a> {
    triangles: Vec<Triangle>,
    tags: Vec<Tag>,
    packs: Vec<TrianglePack>,
    cuboids: Vec<Entry<Cuboid>>,
    solids: Vec<Entry<Solid<'a>>>,
}

impl<'a> Pieces<'a> {
    pub(crate) fn reserved() -> Self {
        Self {
            triangles: Vec::with_capacity(RESERVED_TRIANGLES),
            tags: Vec::with_capacity(RESERVED_TRIANGLES),
            packs: Vec::with_capacity(RESERVED_TRIANGLES / 4),
            cuboids: Vec::with_capacity(RESERVED_CUBOIDS),
            solids: Vec::with_capacity(RESERVED_SOLIDS),
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.triangles.clear();
        self.tags.clear();
        self.packs.clear();
        self.cuboids.clear();
        self.solids.clear();
    }

    /// The same memory, emptied, for pieces that borrow from another world.
    #[inline]
    pub(crate) fn recycle<'b>(mut self) -> Pieces<'b> {
        self.clear();
        Pieces {
            triangles: self.triangles,
            tags: self.tags,
            packs: self.packs,
            cuboids: self.cuboids,
            // Collecting into items of the same size keeps the allocation.
            solids: self.solids.into_iter().map_while(|_| None).collect(),
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.triangles.len() + self.cuboids.len() + self.solids.len()
    }

    /// Whether any is neither a triangle nor a box.
    #[inline]
    pub(crate) fn has_solids(&self) -> bool {
        !self.solids.is_empty()
    }

    /// Whether it is all flat faces and edges, with no curves.
    pub(crate) fn is_sharp(&self, piece: PieceId) -> bool {
        let Some(index) = (piece.0 as usize).checked_sub(self.triangles.len()) else {
            return true;
        };
        match index
            .checked_sub(self.cuboids.len())
            .map(|index| &self.solids[index])
        {
            None => self.cuboids[index].radius == 0.0,
            Some(Entry {
                shape: Solid::Convex(convex),
                radius,
                ..
            }) => *radius == 0.0 && matches!(convex.support.shape, Shape::Hull(_)),
            Some(_) => false,
        }
    }

    #[inline(always)]
    pub(crate) fn add_triangle(&mut self, triangle: Triangle, tag: Tag) {
        self.triangles.push(triangle);
        self.tags.push(tag);
    }

    /// Adds `cuboid`, grown by `radius`.
    #[inline(always)]
    pub(crate) fn add_cuboid(&mut self, cuboid: Cuboid, radius: f32, tag: Tag) {
        self.cuboids.push(Entry {
            shape: cuboid,
            radius,
            tag,
        });
    }

    /// Adds `solid`, grown by `radius`.
    #[inline]
    pub(crate) fn add_solid(&mut self, solid: Solid<'a>, radius: f32, tag: Tag) {
        self.solids.push(Entry {
            shape: solid,
            radius,
            tag,
        });
    }

    /// Must follow the last triangle, before [`Self::near`].
    #[inline]
    pub(crate) fn pack(&mut self) {
        if !self.triangles.is_empty() {
            self.packs
                .extend(self.triangles.chunks(4).map(TrianglePack::new));
        }
    }

    /// Calls `found` for each piece within `within` of `axis` whose owner is `wanted`.
    #[inline(always)]
    pub(crate) fn near(
        &self,
        axis: &Axis,
        within: f32,
        wanted: impl Fn(u32) -> bool,
        mut found: impl FnMut(PieceId, Tag, Proximity),
    ) {
        for (first, pack) in (0..).step_by(4).zip(&self.packs) {
            pack.proximities(&self.triangles[first..], axis, within, |lane, proximity| {
                let tag = self.tags[first + lane];
                if wanted(tag.owner) {
                    found(PieceId((first + lane) as u32), tag, proximity);
                }
            });
        }
        let first = self.triangles.len() as u32;
        for (index, entry) in (first..).zip(&self.cuboids) {
            if let Some(proximity) = entry.shape.proximity(axis, within + entry.radius)
                && wanted(entry.tag.owner)
            {
                found(PieceId(index), entry.tag, proximity.rounded(entry.radius));
            }
        }
        let first = first + self.cuboids.len() as u32;
        for (index, entry) in (first..).zip(&self.solids) {
            if !wanted(entry.tag.owner) {
                continue;
            }
            let within = within + entry.radius;
            let proximity = match &entry.shape {
                Solid::Segment(ends) => Some(to_segment(axis, *ends)),
                Solid::HalfSpace { normal, offset } => Some(to_half_space(axis, *normal, *offset)),
                Solid::Convex(convex) => convex.proximity(axis, within),
            };
            if let Some(proximity) = proximity.filter(|p| p.distance <= within) {
                found(PieceId(index), entry.tag, proximity.rounded(entry.radius));
            }
        }
    }

    /// As [`Self::near`], for a flat shape. A negative `within` asks for an overlap that deep.
    #[inline(never)]
    pub(crate) fn near_prism(
        &self,
        prism: &Prism,
        within: f32,
        wanted: &dyn Fn(u32) -> bool,
        found: &mut dyn FnMut(PieceId, Tag, Proximity),
    ) {
        let [low, high] = prism.corners();
        let (centre, half) = ((low + high) / 2.0, (high - low) / 2.0);
        let margin = V3::repeat(within.max(0.0));
        let (low, high) = (to_lanes(low - margin), to_lanes(high + margin));
        for (index, (triangle, &tag)) in (0..).zip(self.triangles.iter().zip(&self.tags)) {
            let [a, b, c] = triangle.0;
            let touches =
                a.fast_min(b).fast_min(c).simd_le(high) & low.simd_le(a.fast_max(b).fast_max(c));
            if touches.all()
                && wanted(tag.owner)
                && let Some(proximity) = to_triangle(prism, triangle.corners(), within)
            {
                found(PieceId(index), tag, proximity);
            }
        }
        let first = self.triangles.len() as u32;
        for (index, Entry { shape, radius, tag }) in (first..).zip(&self.cuboids) {
            let within = within + radius;
            if !shape.may_touch(centre, half, within.max(0.0)) || !wanted(tag.owner) {
                continue;
            }
            let proximity = match shape.upright(prism.base) {
                Some(upright) => to_upright_cuboid(prism, &upright, within),
                None => {
                    let [low, high] = shape.planes();
                    let inside = (shape.axes().tr_mul(&centre)).sup(&low).inf(&high);
                    to_convex(prism, shape.support(), widen(shape.axes() * inside), within)
                }
            };
            if let Some(proximity) = proximity {
                found(PieceId(index), *tag, proximity.rounded(*radius));
            }
        }
        let first = first + self.cuboids.len() as u32;
        for (index, Entry { shape, radius, tag }) in (first..).zip(&self.solids) {
            let within = within + radius;
            let proximity = match shape {
                _ if !wanted(tag.owner) => None,
                &Solid::Segment([a, b]) => to_triangle(prism, [a, b, b], within),
                Solid::HalfSpace { normal, offset } => Some(prism.to_half_space(*normal, *offset)),
                Solid::Convex(Convex { support, .. }) => {
                    to_convex(prism, |d| support.core_point(d), support.origin(), within)
                }
            };
            if let Some(proximity) = proximity.filter(|p| p.distance <= within) {
                found(PieceId(index), *tag, proximity.rounded(*radius));
            }
        }
    }

    /// Every piece in the general form.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Tag, Piece<'a>)> + '_ {
        self.of(|_| true)
    }

    /// As [`Self::iter`], for the owners that are `wanted`.
    pub(crate) fn of(
        &self,
        wanted: impl Fn(u32) -> bool + Copy,
    ) -> impl Iterator<Item = (Tag, Piece<'a>)> {
        let triangles = self.tags.iter().zip(&self.triangles);
        let cuboids = self.cuboids.iter().filter(move |e| wanted(e.tag.owner));
        let solids = self.solids.iter().filter(move |e| wanted(e.tag.owner));
        triangles
            .filter(move |(tag, _)| wanted(tag.owner))
            .map(|(tag, t)| (*tag, Piece::Convex(Shape::Triangle(t.corners()).into())))
            .chain(cuboids.map(|entry| (entry.tag, entry.piece())))
            .chain(solids.map(|entry| (entry.tag, entry.piece())))
    }
}

impl<'a> Entry<Solid<'a>> {
    fn piece(&self) -> Piece<'a> {
        Piece::Convex(match &self.shape {
            &Solid::HalfSpace { normal, offset } => return Piece::HalfSpace { normal, offset },
            Solid::Convex(convex) => convex.support.clone(),
            Solid::Segment(ends) => Support::new(Shape::Segment(*ends)).rounded(self.radius),
        })
    }
}

impl Entry<Cuboid> {
    fn piece<'a>(&self) -> Piece<'a> {
        let [low, high] = self.shape.planes();
        let half_extents = (high - low) / 2.0;
        // The nearer face of each pair is the exact one; rounding goes to the other.
        let centre = V3d::from_fn(|i, _| {
            let [low, high, half] = [low[i], high[i], half_extents[i]].map(f64::from);
            if low.abs() < high.abs() {
                low + half
            } else {
                high - half
            }
        });
        let linear = self.shape.axes().cast();
        let shape = Support::new(Shape::Cuboid { half_extents }).rounded(self.radius);
        Piece::Convex(shape.mapped(&Affine {
            linear,
            shift: linear * centre,
        }))
    }
}

impl Piece<'_> {
    /// Where the straight path from `origin` by `motion` first meets it: at 0 if it starts inside.
    pub(crate) fn ray(&self, origin: V3, motion: V3) -> Option<CastHit> {
        match *self {
            Self::Convex(ref support) => cast(&Shape::Point(origin).into(), motion, support),
            Self::HalfSpace { normal, offset } => {
                let height = (widen(normal).dot(&widen(origin)) as f32 - offset).max(0.0);
                let closing = -normal.dot(&motion);
                let fraction = if height > 0.0 { height / closing } else { 0.0 };
                (0.0..=1.0).contains(&fraction).then(|| CastHit {
                    fraction,
                    normal,
                    point: origin + motion * fraction,
                })
            }
        }
    }
}
