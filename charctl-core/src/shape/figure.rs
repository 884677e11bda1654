//! An upright capsule, cylinder or box with a skin. Positions are of the feet, in a frame with Y
//! along `up`.

use nalgebra::Isometry3;

use super::volume::Volume;
use crate::geometry::capsule::{Axis, Proximity};
use crate::geometry::pieces::{PieceId, Pieces, Tag};
use crate::geometry::prism::{Footprint, V2};
use crate::geometry::{Shape, Support, separation};
use crate::math::{V3, turn_from_y, turn_to};
use crate::tolerance::{NO_HEADING, SAME_CONTACT, SIDEWAYS};
use crate::{CharacterShape, Config};

/// A core, grown by `rounding` and then by the skin. All in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Figure {
    /// Half its least width, in any direction. Tolerances and substeps scale with it.
    radius: f32,
    height: f32,
    /// A capsule's radius. A flat shape has none.
    rounding: f32,
    /// How far the core is kept from solids: the rounding and the skin.
    reach: f32,
    /// Of a flat shape's core. A capsule's core is its axis.
    footprint: Option<Footprint>,
}

impl Figure {
    /// Standing, and facing -Z.
    pub(crate) fn new(config: &Config) -> Self {
        let radius = config.radius();
        let half = V2::new(
            radius,
            config.length().map_or(radius, |length| length / 2.0),
        );
        let (footprint, least) = match config.shape() {
            CharacterShape::Capsule => (None, radius),
            CharacterShape::Cylinder => (Some(Footprint::Disc { radius }), radius),
            CharacterShape::Box => (
                Some(Footprint::Rectangle {
                    half,
                    facing: -V2::y(),
                }),
                half.min(),
            ),
        };
        let rounding = if footprint.is_none() { radius } else { 0.0 };
        Self {
            radius: least.min(Self::min_height(config) / 2.0),
            height: config.height(),
            rounding,
            reach: rounding + config.skin_width(),
            footprint,
        }
    }

    /// The least height that this config's shape can have.
    pub(crate) fn min_height(config: &Config) -> f32 {
        match config.shape() {
            CharacterShape::Capsule => 2.0 * config.radius(),
            _ => (2.0 * config.radius()).min(config.height() / 2.0),
        }
    }

    #[inline]
    pub(crate) fn is_flat(&self) -> bool {
        self.footprint.is_some()
    }

    /// Whether its facing changes the room that it takes.
    #[inline]
    pub(crate) fn turns(&self) -> bool {
        matches!(self.footprint, Some(Footprint::Rectangle { .. }))
    }

    /// The same, facing the level unit vector `direction`.
    #[inline]
    pub(crate) fn with_facing(mut self, direction: V3) -> Self {
        if let Some(Footprint::Rectangle { facing, .. }) = &mut self.footprint {
            *facing = direction.xz().normalize();
        }
        self
    }

    #[inline]
    pub(crate) fn with_height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    #[inline]
    pub(crate) fn with_skin(self, skin: f32) -> Self {
        Self {
            reach: self.rounding + skin,
            ..self
        }
    }

    /// Half its least width.
    #[inline]
    pub(crate) fn radius(&self) -> f32 {
        self.radius
    }

    /// How far its bare surface is from its core.
    #[inline]
    pub(crate) fn rounding(&self) -> f32 {
        self.rounding
    }

    /// How far its skin is from its core, which is also the radius of the skin's sharpest curve.
    #[inline]
    pub(crate) fn reach(&self) -> f32 {
        self.reach
    }

    /// The farthest that its skin is from its axis, whichever way it faces.
    #[inline]
    pub(crate) fn outer_reach(&self) -> f32 {
        self.reach + self.footprint.map_or(0.0, |outline| outline.outer_radius())
    }

    /// How far its skin reaches from its axis along a level unit vector.
    pub(crate) fn reach_along(&self, direction: V3) -> f32 {
        self.reach
            + self
                .footprint
                .map_or(0.0, |outline| outline.extent(direction.xz()))
    }

    /// Half its width, and half its length.
    #[inline]
    pub(crate) fn half_size(&self) -> V2 {
        match self.footprint {
            None => V2::repeat(self.rounding),
            Some(Footprint::Disc { radius }) => V2::repeat(radius),
            Some(Footprint::Rectangle { half, .. }) => half,
        }
    }

    #[inline]
    pub(crate) fn height(&self) -> f32 {
        self.height
    }

    /// How far above the feet an edge can still be under the shape, and hold it up.
    #[inline]
    pub(crate) fn bottom_height(&self) -> f32 {
        self.rounding
    }

    /// How much farther than the feet a contact may move along an edge. Against a flat bottom that
    /// is nearly parallel to the edge, a short move takes it a long way.
    #[inline]
    pub(crate) fn contact_drift(&self) -> f32 {
        (self.radius - self.rounding) / 2.0
    }

    /// The heights above the feet of the two ends of its core.
    #[inline]
    pub(crate) fn axis_heights(&self) -> [f32; 2] {
        [self.rounding, self.height - self.rounding]
    }

    /// The longest substep that is safe to solve at its end alone.
    pub(crate) fn max_substep(&self, skin: f32, max_step: f32) -> f32 {
        // The straight line across a substep must cut no corner by more than the skin, and must
        // skip no edge that is too high for a step.
        let cuts_no_corner = 6.0 * (self.radius + skin) * skin;
        let skips_no_edge = 1.5 * (self.radius + skin) * max_step.max(self.radius / 100.0);
        let length = cuts_no_corner.min(skips_no_edge).sqrt();
        // Within half a radius the axis cannot cross anything, so nothing tunnels.
        length.max(self.radius / 16.0).min(self.radius / 2.0)
    }

    #[inline(always)]
    fn axis(&self, feet: V3) -> Axis {
        Axis {
            base: V3::new(feet.x, feet.y + self.rounding, feet.z),
            length: self.height - 2.0 * self.rounding,
        }
    }

    #[inline]
    fn around(&self, axis: Axis, radius: f32) -> Volume {
        match self.footprint {
            None => Volume::round(axis, radius),
            Some(footprint) => Volume::flat(axis, footprint, radius, self.radius),
        }
    }

    /// The shape with its skin.
    #[inline(always)]
    pub(crate) fn padded(&self, feet: V3) -> Volume {
        self.around(self.axis(feet), self.reach)
    }

    /// As `padded(feet).grown(margin).overlaps(..)`, with nothing kept in memory.
    #[inline(always)]
    pub(crate) fn overlaps(
        &self,
        (feet, margin): (V3, f32),
        pieces: &Pieces<'_>,
        found: impl FnMut(PieceId, Tag, Proximity),
    ) {
        if self.is_flat() {
            (self.padded(feet).grown(margin)).flat_overlaps(pieces, found);
        } else {
            pieces.near(&self.axis(feet), self.reach + margin, |_| true, found);
        }
    }

    /// The shape without its skin.
    #[inline]
    pub(crate) fn bare(&self, feet: V3) -> Volume {
        self.around(self.axis(feet), self.rounding)
    }

    /// The middle of the shape.
    #[inline]
    pub(crate) fn centre(&self, feet: V3) -> V3 {
        feet + V3::y() * (self.height / 2.0)
    }

    /// All that the head passes through as it goes up by `rise`, with its skin.
    pub(crate) fn head_path(&self, feet: V3, rise: f32) -> Volume {
        let axis = self.axis(feet);
        let path = Axis {
            base: axis.at(axis.length),
            length: rise,
        };
        self.around(path, self.reach)
    }

    /// How much nearer a piece may come before it is in the skin.
    #[inline]
    pub(crate) fn gap(&self, at: &Proximity) -> f32 {
        at.distance - self.reach
    }

    /// Whether a piece is outside the bare shape, give or take `error`.
    #[inline]
    pub(crate) fn is_clear_of(&self, at: &Proximity, error: f32) -> bool {
        at.distance + error >= self.rounding
    }

    /// Whether a piece with this gap has reached the middle, so that it shows no reliable way out.
    #[inline]
    pub(crate) fn is_pierced(&self, gap: f32) -> bool {
        gap <= self.rounding - self.reach - self.radius
    }

    /// The most that the gap to a piece can have grown, once the feet go from `feet` to `height`.
    #[inline]
    pub(crate) fn gap_gained(&self, at: &Proximity, feet: V3, height: f32) -> f32 {
        // The contact point is part of the piece, so the distance to it never invents an overlap.
        // The tangent plane at a seam would. With no rise, rounding must not change the gap.
        if at.distance > 0.0 && height != feet.y {
            let core = self.bare(V3::new(feet.x, height, feet.z));
            (core.nearest(at.point) - at.point).norm() - at.distance
        } else {
            at.normal.y * (height - feet.y)
        }
    }

    /// The height of feet above `place` that rest on `point` and stay `reach` from the core, if
    /// the point is under the shape there.
    #[inline]
    pub(crate) fn height_on_point(&self, place: V3, point: V3, reach: f32) -> Option<f32> {
        let offset = (point - place).xz();
        let outside = offset
            - self
                .footprint
                .map_or(V2::zeros(), |outline| outline.nearest(offset));
        let room = reach * reach - outside.norm_squared();
        (room > 0.0).then(|| point.y + room.sqrt() - self.rounding)
    }

    /// How far above a plane with this `normal` the feet rest.
    pub(crate) fn height_on_plane(&self, normal: V3) -> f32 {
        let uphill = self
            .footprint
            .map_or(0.0, |outline| outline.extent(normal.xz()));
        (self.reach + uphill) / normal.y - self.rounding
    }

    /// How far the feet rise in a level `motion`, resting on an edge that they touch with `normal`.
    /// It is 0 if they leave the edge.
    #[inline]
    pub(crate) fn rise_on_edge(&self, normal: V3, motion: V3) -> f32 {
        let (outward, sine) = (normal.dot(&motion), normal.xz().norm());
        let away = if sine > NO_HEADING {
            outward / sine
        } else {
            0.0
        };
        let overhang = self.reach * sine + away;
        let room = self.reach * self.reach - overhang * overhang;
        if room > 0.0 && outward != 0.0 && !self.is_flat() {
            room.sqrt() - self.reach * normal.y
        } else {
            0.0
        }
    }

    /// The shape with its skin, drawn out past the end that an edge with this `normal` touches. The
    /// shortest way out of that edge is then sideways.
    pub(crate) fn drawn_out(&self, feet: V3, normal: V3) -> Volume {
        let (mut axis, extra) = (self.axis(feet), self.radius);
        axis.length += extra;
        if normal.y > 0.0 {
            axis.base.y -= extra;
        }
        self.around(axis, self.reach)
    }

    /// For an edge that a flat bottom or top has been moved onto, the same contact as one beside the
    /// figure at `feet`. The edge's own normal shows no way off it, and `deep`, which is measured
    /// from [`Self::drawn_out`], does.
    pub(crate) fn beside(&self, at: &Proximity, deep: &Proximity, feet: V3) -> Option<Proximity> {
        // A face that it is well onto shows no way off, and a rim shows its own.
        let is_on_rim = at.normal.xz().norm() > SIDEWAYS && deep.distance >= 0.0;
        if is_on_rim || deep.normal.dot(&at.normal) > SAME_CONTACT {
            return None;
        }
        let way = deep.normal.xz().try_normalize(SIDEWAYS)?;
        let depth = if deep.normal.y.abs() <= NO_HEADING {
            -deep.distance
        } else {
            // A piece that widens past the edge overstates the depth.
            self.footprint?.extent(way) + way.dot(&(at.point - feet).xz())
        };
        (depth < self.radius).then_some(Proximity {
            // Between two faces that overlap, the point may lie just outside.
            distance: -depth.max(0.0),
            normal: V3::new(way.x, 0.0, way.y),
            on_face: false,
            ..*at
        })
    }

    /// How far from the axis a point `height` above the feet must be, to be `margin` from the skin.
    /// Below the head it keeps clear of the whole width.
    pub(crate) fn clearance_at(&self, height: f32, margin: f32) -> f32 {
        let clear = self.reach + margin;
        let above_core = (height - (self.height - self.rounding)).max(0.0);
        let room = clear * clear - above_core * above_core;
        if room > 0.0 {
            room.sqrt() + self.outer_reach() - self.reach
        } else {
            0.0
        }
    }

    /// Whether its skin overlaps that of `other`, whose feet are at `offset` from its own. Each
    /// stands along its own `up`.
    pub(crate) fn meets(&self, up: V3, other: &Self, other_up: V3, offset: V3) -> bool {
        if up == other_up && !self.is_flat() && !other.is_flat() {
            // Between parallel axes, the distance is that across them and that between their ends.
            let ([low, high], along) = (self.axis_heights(), offset.dot(&up));
            let [bottom, top] = other.axis_heights().map(|height| height + along);
            let apart = (bottom - high).max(low - top).max(0.0);
            return (offset - up * (along - apart)).norm() < self.reach + other.reach;
        }
        let a = self.axis_heights().map(|height| up * height);
        let b = other
            .axis_heights()
            .map(|height| offset + other_up * height);
        let gap = (a[0].inf(&a[1]) - b[0].sup(&b[1])).sup(&(b[0].inf(&b[1]) - a[0].sup(&a[1])));
        gap.max() < self.outer_reach() + other.outer_reach()
            && separation(&self.core(a, up), &other.core(b, other_up)).distance
                < self.reach + other.reach
    }

    /// Its core between these `ends`, along the world's axes.
    fn core(&self, ends: [V3; 2], up: V3) -> Support<'static> {
        let (half_height, tilt) = (self.height / 2.0, turn_from_y(up));
        let (shape, turn) = match self.footprint {
            None => return Shape::Segment(ends).into(),
            Some(Footprint::Disc { radius }) => (
                Shape::Cylinder {
                    half_height,
                    radius,
                },
                tilt,
            ),
            Some(Footprint::Rectangle { half, facing }) => (
                Shape::Cuboid {
                    half_extents: V3::new(half.x, half_height, half.y),
                },
                turn_to(up, tilt * V3::new(facing.x, 0.0, facing.y)),
            ),
        };
        let centre = (ends[0] + ends[1]) / 2.0;
        Support::new(shape).transformed(&Isometry3::from_parts(centre.into(), turn))
    }
}
