//! The last two poses of a character, smoothed for drawing.

use crate::Config;
use crate::math::{V3, V3d};
use crate::mover::{Plan, Stance};

/// Smoothing lags by at most this many steps, so that fast stairs do not bury the model.
const MOST_STEPS_BEHIND: f32 = 2.0;

/// The smoothed poses after the last two moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trail(pub [Key; 2]);

#[derive(Clone, Copy, Debug)]
pub(super) struct Key {
    pub feet: V3d,
    /// How far above the real feet the drawn ones are.
    pub lag: f32,
    pub height: f32,
    pub up: V3,
    pub facing: V3,
}

impl Key {
    #[inline]
    fn of(stance: &Stance) -> Self {
        Self {
            feet: stance.feet,
            lag: 0.0,
            height: stance.height,
            up: stance.up,
            facing: stance.facing,
        }
    }
}

impl Trail {
    pub(super) fn at(stance: &Stance) -> Self {
        Self([Key::of(stance); 2])
    }

    pub(super) fn shift(&mut self, by: V3d) {
        self.0.iter_mut().for_each(|key| key.feet += by);
    }

    /// Takes in a move of `dt` seconds.
    #[inline]
    pub(super) fn advance(&mut self, config: &Config, plan: &Plan, dt: f32) {
        let (last, mut new) = (self.0[1], Key::of(&plan.stance));
        let (lag, stretch) = (last.lag - plan.stepped, last.height - new.height);
        if lag != 0.0 || stretch != 0.0 {
            // `max` turns the NaN of no time in no time into no smoothing.
            let kept = (config.smoothing_time() / (config.smoothing_time() + dt)).max(0.0);
            let (least, most) = (
                config.skin_width() / 64.0,
                MOST_STEPS_BEHIND * config.max_step_height(),
            );
            let eased = |error: f32| {
                if error.abs() > least {
                    error * kept
                } else {
                    0.0
                }
            };
            new.lag = eased(lag).clamp(-most, most);
            new.height += eased(stretch);
        }
        self.0 = [last, new];
    }
}
