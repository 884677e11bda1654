//! An upright capsule with a skin. Positions are of the feet, in a frame with Y along `up`.

use super::volume::Volume;
use crate::Config;
use crate::geometry::capsule::{Axis, Proximity};
use crate::geometry::{Shape, separation};
use crate::math::V3;
use crate::tolerance::NO_HEADING;

/// All in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CharacterShape {
    radius: f32,
    height: f32,
    /// How far the axis is kept from solids: the radius and the skin.
    reach: f32,
}

impl CharacterShape {
    #[inline]
    pub(crate) fn new(config: &Config, height: f32) -> Self {
        Self {
            radius: config.radius(),
            height,
            reach: config.radius() + config.skin_width(),
        }
    }

    /// The least height that this config's shape can have.
    pub(crate) fn min_height(config: &Config) -> f32 {
        2.0 * config.radius()
    }

    #[inline]
    pub(crate) fn with_height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    #[inline]
    pub(crate) fn with_skin(self, skin: f32) -> Self {
        Self {
            reach: self.radius + skin,
            ..self
        }
    }

    /// Half its width.
    #[inline]
    pub(crate) fn radius(&self) -> f32 {
        self.radius
    }

    /// Half its width, with the skin.
    #[inline]
    pub(crate) fn reach(&self) -> f32 {
        self.reach
    }

    #[inline]
    pub(crate) fn height(&self) -> f32 {
        self.height
    }

    /// How far above the feet an edge can still be under the shape, and hold it up.
    #[inline]
    pub(crate) fn bottom_height(&self) -> f32 {
        self.radius
    }

    /// The heights above the feet of the two ends of its axis.
    #[inline]
    pub(crate) fn axis_heights(&self) -> [f32; 2] {
        [self.radius, self.height - self.radius]
    }

    /// The longest substep that is safe to solve at its end alone.
    pub(crate) fn max_substep(&self, skin: f32, max_step: f32) -> f32 {
        // The straight line across a substep must cut no corner by more than the skin, and must
        // skip no edge that is too high for a step.
        let cuts_no_corner = 6.0 * self.reach * skin;
        let skips_no_edge = 1.5 * self.reach * max_step.max(self.radius / 100.0);
        let length = cuts_no_corner.min(skips_no_edge).sqrt();
        // Within half a radius the axis cannot cross anything, so nothing tunnels.
        length.max(self.radius / 16.0).min(self.radius / 2.0)
    }

    #[inline]
    fn axis(&self, feet: V3) -> Axis {
        Axis {
            base: V3::new(feet.x, feet.y + self.radius, feet.z),
            length: self.height - 2.0 * self.radius,
        }
    }

    /// The shape with its skin.
    #[inline]
    pub(crate) fn padded(&self, feet: V3) -> Volume {
        Volume::new(self.axis(feet), self.reach)
    }

    /// The shape without its skin.
    #[inline]
    pub(crate) fn bare(&self, feet: V3) -> Volume {
        Volume::new(self.axis(feet), self.radius)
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
        Volume::new(path, self.reach)
    }

    /// How much nearer a piece may come before it is in the skin.
    #[inline]
    pub(crate) fn gap(&self, at: &Proximity) -> f32 {
        at.distance - self.reach
    }

    /// Whether a piece is outside the bare shape, give or take `error`.
    #[inline]
    pub(crate) fn is_clear_of(&self, at: &Proximity, error: f32) -> bool {
        at.distance + error >= self.radius
    }

    /// Whether a piece with this gap has reached the axis, so that it shows no reliable way out.
    #[inline]
    pub(crate) fn is_pierced(&self, gap: f32) -> bool {
        gap <= -self.reach
    }

    /// The most that the gap to a piece can have grown, once the feet go from `feet` to `height`.
    #[inline]
    pub(crate) fn gap_gained(&self, at: &Proximity, feet: V3, height: f32) -> f32 {
        // The contact point is part of the piece, so the distance to it never invents an overlap.
        // The tangent plane at a seam would. With no rise, rounding must not change the gap.
        if at.distance > 0.0 && height != feet.y {
            let axis = self.axis(V3::new(feet.x, height, feet.z));
            (axis.nearest(at.point) - at.point).norm() - at.distance
        } else {
            at.normal.y * (height - feet.y)
        }
    }

    /// The height of feet above `place` that rest on `point` and stay `reach` from the axis, if
    /// the point is under the shape there.
    #[inline]
    pub(crate) fn height_on_point(&self, place: V3, point: V3, reach: f32) -> Option<f32> {
        let room = reach * reach - (place - point).xz().norm_squared();
        (room > 0.0).then(|| point.y + room.sqrt() - self.radius)
    }

    /// How far above a plane with this `normal` the feet rest.
    pub(crate) fn height_on_plane(&self, normal: V3) -> f32 {
        self.reach / normal.y - self.radius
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
        if room > 0.0 && outward != 0.0 {
            room.sqrt() - self.reach * normal.y
        } else {
            0.0
        }
    }

    /// How far from the axis a point `height` above the feet must be, to be `margin` from the skin.
    /// Below the head it keeps clear of the whole width.
    pub(crate) fn clearance_at(&self, height: f32, margin: f32) -> f32 {
        let clear = self.reach + margin;
        let above_axis = (height - (self.height - self.radius)).max(0.0);
        (clear * clear - above_axis * above_axis).max(0.0).sqrt()
    }

    /// Whether its skin overlaps that of `other`, whose feet are at `offset` from its own. Each
    /// stands along its own `up`.
    pub(crate) fn meets(&self, up: V3, other: &Self, other_up: V3, offset: V3) -> bool {
        let a = self.axis_heights().map(|height| up * height);
        let b = other
            .axis_heights()
            .map(|height| offset + other_up * height);
        let room = self.reach + other.reach;
        let gap = (a[0].inf(&a[1]) - b[0].sup(&b[1])).sup(&(b[0].inf(&b[1]) - a[0].sup(&a[1])));
        gap.max() < room
            && separation(&Shape::Segment(a).into(), &Shape::Segment(b).into()).distance < room
    }
}
