//! The downward part of a substep, and the footing at its end.

use super::footing::Walker;
use super::support::{bears, ledge_below, resting_support};
use crate::math::V3;
use crate::solver::{self, Place};
use crate::surroundings::{Contact, Contacts, Surroundings};

/// How far a jam is pressed to see if it holds, in units of the touching distance.
const PRESS: f32 = 4.0;

/// What a fall ended with.
pub(crate) struct Fallen<'m> {
    pub contacts: Contacts<'m>,
    /// It rests on something that is too steep to stand on.
    pub is_sliding: bool,
}

/// Falls by `drop`, and takes footing on what stops it. No edge above `highest_ledge` is ground.
pub(crate) fn fall<'m>(
    around: &Surroundings<'m, '_>,
    walker: &mut Walker,
    drop: f32,
    highest_ledge: f32,
) -> Fallen<'m> {
    let Place { feet, contacts } = slide_down(around, walker, drop, highest_ledge);
    let has_stalled = walker.feet.y - feet.y <= around.tolerance.slop;
    let support = resting_support(around, &contacts, highest_ledge).or_else(|| {
        has_stalled.then(|| {
            jam(
                around,
                &Walker { feet, ..*walker },
                &contacts,
                highest_ledge,
            )
        })?
    });
    walker.arrive(around, feet, support.as_ref());
    Fallen {
        is_sliding: support.is_none() && contacts.iter().any(|contact| bears(around, contact)),
        contacts,
    }
}

/// The support of a character that cannot fall although no contact shows why, as in a tight taper or
/// where an edge is a ledge from one side only. It must be grounded there, or it could never jump out.
fn jam(
    around: &Surroundings<'_, '_>,
    walker: &Walker,
    contacts: &[Contact],
    highest_ledge: f32,
) -> Option<Contact> {
    let under = contacts.iter().find(|contact| bears(around, contact))?;
    let press = PRESS * around.tolerance.touch;
    let sank = walker.feet.y - slide_down(around, walker, press, highest_ledge).feet.y;
    (sank <= around.tolerance.slop).then(|| solver::wedge(under, V3::y(), 0.0))
}

/// Where a fall by `drop` ends. It slides down steep surfaces, and stops on ledges.
pub(crate) fn slide_down<'m>(
    around: &Surroundings<'m, '_>,
    walker: &Walker,
    drop: f32,
    highest_ledge: f32,
) -> Place<'m> {
    let is_ledge = |contact: &Contact| ledge_below(around, contact, highest_ledge).is_some();
    solver::slide_vertically(around, &walker.shape, walker.feet, -drop, &is_ledge)
}
