//! The lengths and tolerances of one move, all scaled to the character.

use crate::Config;
use crate::backend::Region;
use crate::math::V3;

/// The longest move, in radii.
pub(super) const MAX_MOVE: f32 = 2000.0;
/// Step height, step width and snapping are honoured up to this many radii, which bounds a gather.
const MAX_SETTING: f32 = 64.0;
/// Lets a slope of exactly `max_slope` count as walkable, despite rounding.
const SLOPE_TOLERANCE: f32 = 2e-5;

/// All in metres, unless said.
#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    pub radius: f32,
    pub skin: f32,
    /// The least Y of a walkable normal.
    pub walkable: f32,
    /// The rise of the steepest walkable slope, per metre across.
    pub gradient: f32,
    pub max_step: f32,
    pub min_width: f32,
    pub snap: f32,
    /// The longest piece of a move that is solved at once.
    pub stride: f32,
    /// A gap or overlap under this is none.
    pub tolerance: f32,
    /// A piece within this of the skin is a contact.
    pub touch: f32,
    /// How far past the skin the first look at a position reaches.
    pub glance: f32,
    /// How far from an edge its top is sampled.
    pub probe: f32,
    /// How far past the capsule the top of a step is looked for.
    pub lookahead: f32,
    /// The most that one stride can lift.
    pub climb: f32,
}

impl Size {
    pub(super) fn new(config: &Config) -> Self {
        let (radius, skin) = (config.radius(), config.skin_width());
        let reach = radius + skin;
        let setting = |value: f32| value.min(MAX_SETTING * radius);
        let (max_step, min_width) = (
            setting(config.max_step_height()),
            setting(config.min_step_width()),
        );
        // A stride is short enough that the straight line across it cuts no corner by more than the
        // skin, and skips no edge that is too high for a step. Half a radius keeps the axis from
        // crossing anything, so there is no tunnelling to test for.
        let cuts_no_corner = 6.0 * reach * skin;
        let skips_no_edge = 1.5 * reach * max_step.max(radius / 100.0);
        let stride = cuts_no_corner
            .min(skips_no_edge)
            .sqrt()
            .max(radius / 16.0)
            .min(radius / 2.0);
        let walkable = libm::cosf(config.max_slope()) - SLOPE_TOLERANCE;
        let tolerance = (radius * 1e-4).max(1e-5).min(skin / 4.0);
        Self {
            radius,
            skin,
            walkable,
            gradient: (1.0 - walkable * walkable).sqrt() / walkable,
            max_step,
            min_width,
            snap: setting(config.snap_distance()),
            stride,
            tolerance,
            touch: (skin / 16.0).min(radius / 256.0).max(2.0 * tolerance),
            glance: radius / 16.0,
            probe: radius / 32.0,
            lookahead: min_width.max(radius / 2.0),
            climb: max_step + reach + stride,
        }
    }

    /// All that a stride can meet, for a capsule of this `height` with its feet at `feet`.
    #[inline]
    pub(super) fn surroundings(&self, feet: V3, height: f32) -> Region {
        let side = self.radius + self.skin + self.lookahead;
        Region::new(
            feet - V3::new(side, self.skin + self.snap + self.stride, side),
            feet + V3::new(side, height + self.skin + self.climb, side),
        )
    }
}
