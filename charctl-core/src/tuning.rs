//! A config together with the limits and tolerances that a move works out from it.

use std::cell::Cell;
use std::ops::Deref;
use std::sync::Arc;

use crate::Config;
use crate::math::V3;
use crate::shape::Figure;
use crate::tolerance::{SLOPE_ROUNDING, Tolerance};

/// Steps, snapping, drops and ledges are honoured up to this many radii, which bounds a gather.
pub(crate) const MAX_SETTING: f32 = 64.0;
/// How far past the skin, and past `max_drop`, the ledge guard looks, in radii.
pub(crate) const GUARD_RANGE: f32 = 2.0;

/// The most width that a flat bottom needs of a step, if the game asks for none, in radii.
const FOOTHOLD: f32 = 1.0 / 16.0;

thread_local! {
    static LAST: Cell<Option<Tuning>> = const { Cell::new(None) };
}

/// How steep, how high and how far a move may go. All in metres, unless said.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub skin: f32,
    /// The least Y of a walkable normal.
    pub walkable: f32,
    /// The rise of the steepest walkable slope, per metre across.
    pub gradient: f32,
    pub max_step: f32,
    pub min_width: f32,
    pub snap: f32,
    /// The longest part of a move that is solved at once.
    pub substep: f32,
    /// How far past the skin the top of a step is looked for.
    pub lookahead: f32,
    /// The most that one substep can lift.
    pub max_lift: f32,
    pub max_drop: Option<f32>,
    pub perch: Option<f32>,
    pub pushes_characters: bool,
    /// How far from the axis, and how far under the feet, a substep can meet anything.
    pub side: f32,
    pub depth: f32,
    /// All that a move of one substep gathers is within this of the feet.
    pub usual_reach: f32,
}

impl Limits {
    fn new(config: &Config, shape: &Figure) -> Self {
        let setting = |value: f32| value.min(MAX_SETTING * shape.radius());
        let max_step = setting(config.max_step_height());
        // A flat bottom could stand by its skin on any bump of a wall, and climb those as a ladder.
        let least_width = if shape.is_flat() {
            config.skin_width().min(FOOTHOLD * shape.radius())
        } else {
            0.0
        };
        let min_width = setting(config.min_step_width()).max(least_width);
        let substep = shape.max_substep(config.skin_width(), max_step);
        let walkable = libm::cosf(config.max_slope()) - SLOPE_ROUNDING;
        let (snap, max_drop) = (
            setting(config.snap_distance()),
            config.max_drop().map(setting),
        );
        let (radius, skin, perch) = (shape.radius(), config.skin_width(), config.perch_distance());
        let lookahead = min_width.max(radius / 2.0);
        // The ledge guard and the perch look for ground that no other rule needs.
        let guarded = max_drop.map_or(0.0, |drop| {
            drop + GUARD_RANGE * (shape.outer_reach() - skin)
        });
        let perched = perch.map_or(0.0, |_| max_step);
        let side = shape.outer_reach()
            + (radius - shape.rounding())
            + lookahead.max(guarded.min(GUARD_RANGE * radius));
        let depth = skin + snap.max(guarded).max(perched) + substep;
        let max_lift = max_step + radius + skin + substep;
        let tallest = depth.max(shape.height() + skin + max_lift);
        Self {
            max_drop,
            perch,
            pushes_characters: config.pushes_characters(),
            side,
            depth,
            usual_reach: V3::new(side, tallest, side).norm() + 2.0 * substep,
            skin: config.skin_width(),
            walkable,
            gradient: (1.0 - walkable * walkable).sqrt() / walkable,
            max_step,
            min_width,
            snap,
            substep,
            lookahead,
            max_lift,
        }
    }
}

/// A [`Config`] that is ready for moves. Characters that are spawned one after another with equal
/// configs share one, which keeps a crowd small.
#[derive(Clone, Debug)]
pub(crate) struct Tuning(Arc<(Config, Limits, Tolerance, Figure)>);

impl Tuning {
    pub(crate) fn new(config: Config) -> Self {
        let last = LAST.try_with(Cell::take).ok().flatten();
        let tuning = last.filter(|last| **last == config).unwrap_or_else(|| {
            let shape = Figure::new(&config);
            let tolerance = Tolerance::new(shape.radius(), config.skin_width());
            Self(Arc::new((
                config,
                Limits::new(&config, &shape),
                tolerance,
                shape,
            )))
        });
        // This fails only while the thread is shutting down.
        let _ = LAST.try_with(|last| last.set(Some(tuning.clone())));
        tuning
    }

    #[inline]
    pub(crate) fn limits(&self) -> &Limits {
        &self.0.1
    }

    /// Standing, and facing -Z.
    #[inline]
    pub(crate) fn figure(&self) -> &Figure {
        &self.0.3
    }

    #[inline]
    pub(crate) fn tolerance(&self) -> &Tolerance {
        &self.0.2
    }
}

impl Deref for Tuning {
    type Target = Config;

    #[inline]
    fn deref(&self) -> &Config {
        &self.0.0
    }
}

impl PartialEq for Tuning {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}
