//! Tells the characters' share of a body's added force, or torque, from the game's.
//!
//! Rapier keeps one sum of both, which the game may add to or reset, and it records neither. So the
//! ledger records the sum as it was left, and makes each component differ from the game's share.
//! Any component that the game leaves alone then shows whether there was a reset.

use rapier3d::prelude::Vector;

/// Stands in for a zero, in newtons or N·m. It is far too small to move anything.
const SEAL: f32 = 1e-12;
/// Taking a force off and adding it again changes a sum by less than this share of it.
const ROUNDING: f32 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ledger {
    /// The sum, as the characters left it.
    pub left: Vector,
    /// The game's share of that.
    pub game: Vector,
}

impl Ledger {
    /// For a body that bears no weight.
    pub(super) fn new(game: Vector) -> Self {
        Self { left: game, game }
    }

    /// With `weight` on top of the game's share.
    pub(super) fn with_weight(game: Vector, weight: Vector) -> Self {
        let sum = game + weight;
        let left = Vector::select(sum.cmpeq(Vector::ZERO), Vector::splat(SEAL), sum);
        Self { left, game }
    }

    /// The game's share of `sum`, or `None` if it has changed every component. Adding a force and
    /// resetting to another can give the same sum then, so nothing can tell which it did.
    pub(super) fn game_share(&self, sum: Vector) -> Option<Vector> {
        let is_ours = self.left.cmpne(self.game);
        let is_kept = !is_ours.any() || (is_ours & sum.cmpeq(self.left)).any();
        let is_cleared = is_ours & self.game.cmpeq(Vector::ZERO) & sum.cmpeq(Vector::ZERO);
        let is_wholly_reset = sum == Vector::ZERO || sum == self.game;
        if is_kept {
            Some(self.share_if_kept(sum))
        } else if is_wholly_reset {
            Some(sum)
        } else if sum.abs_diff_eq(self.left, ROUNDING * self.left.abs().max_element()) {
            Some(self.game)
        } else {
            is_cleared.any().then_some(sum)
        }
    }

    /// The game's share of `sum`, if it has only added to what was left.
    pub(super) fn share_if_kept(&self, sum: Vector) -> Vector {
        self.game + (sum - self.left)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WEIGHT: Vector = Vector::new(0.0, -800.0, 0.0);

    #[test]
    fn one_untouched_component_tells_an_added_force_from_a_reset() {
        let ledger = Ledger::with_weight(Vector::ZERO, WEIGHT);
        for own in [
            WEIGHT * 1.01,
            -WEIGHT,
            Vector::new(3.0, 900.0, 0.0),
            Vector::X,
        ] {
            assert_eq!(ledger.game_share(ledger.left + own), Some(own));
            assert_eq!(ledger.game_share(own), Some(own));
        }
    }

    /// A reset to the very same force as the weight gives this sum too, and is taken for this.
    #[test]
    fn a_force_that_is_added_and_taken_off_again_is_no_reset() {
        let ledger = Ledger::with_weight(Vector::ZERO, WEIGHT);
        let wind = Vector::new(5.0, 0.0, 7.0);
        let share = ledger.game_share(ledger.left + wind - wind).unwrap();
        assert!(share.length() < 1e-9);
    }

    #[test]
    fn a_change_to_every_component_cannot_be_told() {
        let ledger = Ledger::with_weight(Vector::ZERO, WEIGHT);
        assert_eq!(ledger.game_share(Vector::new(1.0, 2.0, 3.0)), None);
    }
}
