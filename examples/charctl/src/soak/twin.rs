//! Plays a scene a second time with the shortcuts off, which must change nothing.

use super::{Property, Violation, answer};
use crate::file::Fault;
use crate::runner::Runner;
use crate::scene::{Scene, Step};
use crate::stage::Shapes;

/// A scene in play, in which every move takes the full solver.
pub(super) struct Twin<'a>(Runner<'a>);

impl<'a> Twin<'a> {
    pub(super) fn new(scene: &'a Scene, shapes: &Shapes) -> Result<Self, Fault> {
        let mut runner = Runner::with_shapes(scene, shapes)?;
        runner.take_no_shortcuts();
        Ok(Self(runner))
    }

    /// Plays the tick that `other` has just played, which is the `tick`th.
    pub(super) fn follow(
        &mut self,
        other: &Runner<'_>,
        (step, first): (&Step, bool),
        tick: u64,
    ) -> Result<(), Violation> {
        answer(tick, || self.0.tick(step, first))?;
        let differ = |figures| Violation {
            property: Property::SameWithoutShortcuts,
            tick,
            figures,
        };
        let (full, short) = (self.0.outcome(), other.outcome());
        if full != short {
            return Err(differ(format!(
                "the solver gives {full:?}, and a shortcut {short:?}"
            )));
        }
        for (full, short) in self.0.characters().zip(other.characters()) {
            if full.snapshot() != short.snapshot() || !full.events().eq(short.events()) {
                return Err(differ(format!(
                    "the solver leaves {full:?}, and a shortcut {short:?}"
                )));
            }
        }
        Ok(())
    }
}

/// Checks that a scene of any kind plays the same to the bit without shortcuts.
pub fn check_shortcuts(scene: &Scene) -> Result<Option<Violation>, Fault> {
    let shapes = Shapes::new(scene)?;
    let (mut runner, mut twin) = (
        Runner::with_shapes(scene, &shapes)?,
        Twin::new(scene, &shapes)?,
    );
    for (tick, (step, first)) in (1..).zip(scene.ticks()) {
        runner.tick(step, first)?;
        if let Err(violation) = twin.follow(&runner, (step, first), tick) {
            return Ok(Some(violation));
        }
    }
    Ok(None)
}
