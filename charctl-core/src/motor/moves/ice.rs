//! `Surface::Slippery`: sliding down a slope that could be stood on. `steer` applies the grip.

use crate::math::{V3, across};
use crate::motor::tick::Tick;
use crate::tolerance::NO_HEADING;

/// The level acceleration down the ground's slope, with its grip as the coefficient of friction.
pub(crate) fn pull(tick: &Tick<'_>) -> V3 {
    let Some(ground) = tick.stance.ground.as_ref().filter(|g| g.footing.grip < 1.0) else {
        return V3::zeros();
    };
    let normal = ground.footing.normal;
    let (downhill, cosine) = (across(normal, tick.up), normal.dot(&tick.up));
    let unheld = downhill.norm() - ground.footing.grip * cosine;
    // With no grip at all, rounding in a level floor's normal must not set it going.
    if unheld <= NO_HEADING {
        return V3::zeros();
    }
    downhill.normalize() * (tick.downward_pull().max(0.0) * unheld * cosine)
}
