//! Following a shift of the world's origin.

use super::portable::PortableState;
use super::state::Character;
use crate::Error;
use crate::backend::Types;
use crate::check::{self, MAX_COORDINATE};
use crate::math::{V3, widen};
use crate::mover::Stance;

impl<T: Types> Character<T> {
    /// Follows the world when the game makes the point `origin` (metres) its new origin. The
    /// character keeps its ground, its velocity and what it holds.
    ///
    /// Before or after this, subtract `origin` from the position of everything in the world, the
    /// character's own body included.
    ///
    /// # Errors
    ///
    /// If a coordinate is not finite or is beyond 1e9 m.
    pub fn shift_origin(&mut self, origin: T::Vector) -> Result<(), Error> {
        let origin = check::bounded("origin", origin, MAX_COORDINATE)?;
        shift(&mut self.state.stance, origin);
        self.trail.shift(-widen(origin));
        Ok(())
    }
}

impl PortableState {
    /// Makes it fit a world whose origin is at the point `origin` (metres) of the one that it is
    /// from.
    ///
    /// # Errors
    ///
    /// If a coordinate is not finite or is beyond 1e9 m.
    pub fn shift_origin(&mut self, origin: impl Into<V3>) -> Result<(), Error> {
        let origin = check::bounded("origin", origin, MAX_COORDINATE)?;
        shift(&mut self.stance, origin);
        if let Some(carrier) = &mut self.carrier {
            carrier.pose.translation.vector -= origin;
        }
        Ok(())
    }
}

fn shift(stance: &mut Stance, origin: V3) {
    stance.feet -= widen(origin);
    // In single precision, as the game does it, so that ground at rest is seen not to have moved.
    let ground = (stance.ground.as_mut()).and_then(|ground| ground.pose.as_mut());
    if let Some(pose) = ground.or(stance.anchor.as_mut().map(|anchor| &mut anchor.pose)) {
        pose.translation.vector -= origin;
    }
}
