//! The downward part of a substep, and the footing at its end.

use super::footing::Walker;
use super::perch::overhangs;
use super::support::{bears, ledge_below, resting_support};
use crate::math::V3;
use crate::solver::{self, Hold, NO_LEDGES, Place};
use crate::surroundings::{Contact, Contacts, Role, Surroundings};

/// How far a stalled fall is pressed to see if it holds, in units of the touching distance.
const PRESS: f32 = 4.0;

/// What a fall ended with.
pub(crate) struct Fallen<'m> {
    pub contacts: Contacts<'m>,
    /// It rests on something that is too steep to stand on.
    pub is_sliding: bool,
    /// Its flat bottom is slipping off a perch.
    pub slips: bool,
}

/// Falls by `drop`, and takes footing on what stops it. No edge above `highest_ledge` is ground.
pub(crate) fn fall<'m>(
    around: &Surroundings<'m, '_>,
    walker: &mut Walker,
    drop: f32,
    highest_ledge: f32,
) -> Fallen<'m> {
    let mut place = slide_down(around, walker, drop, highest_ledge);
    let mut support = resting_support(around, &place.contacts, highest_ledge);
    let (slop, press) = (around.tolerance.slop, PRESS * around.tolerance.touch);
    let under = || place.contacts.iter().find(|contact| bears(around, contact));
    let is_tipping = |edge: &&Contact| bears(around, edge) && overhangs(around, edge);
    let tipping = (walker.shape.is_flat() && support.is_none())
        .then(|| place.contacts.iter().find(is_tipping)?.outward());
    let slips = tipping.flatten().is_some();
    if let Some(outward) = tipping.flatten() {
        // A flat bottom has no slope to slide off by, so it goes outward as far as it would fall.
        let left = (drop - (walker.feet.y - place.feet.y)).max(0.0);
        place = slide_off(around, walker, place, outward * left);
    } else if support.is_none()
        && walker.feet.y - place.feet.y <= slop
        && let Some(&under) = under()
    {
        // It did not fall and no contact shows why, as in a tight taper or on an edge that is a
        // ledge from one side only. It must slide on or be grounded, or it could never jump out.
        let pressed = slide_down(around, walker, press, highest_ledge);
        if walker.feet.y - pressed.feet.y <= slop {
            support = Some(solver::wedge(&under, V3::y(), 0.0));
        } else if drop > press {
            place = pressed;
        }
    }
    let Place { feet, contacts } = place;
    walker.arrive(around, feet, support.as_ref());
    Fallen {
        is_sliding: slips
            || (support.is_none() && contacts.iter().any(|contact| bears(around, contact))),
        slips,
        contacts,
    }
}

fn slide_off<'m>(
    around: &Surroundings<'m, '_>,
    walker: &Walker,
    from: Place<'m>,
    motion: V3,
) -> Place<'m> {
    let (shape, range) = (&walker.shape, motion.norm());
    let slid = solver::nearest_free(
        around,
        shape,
        from.feet + motion,
        range,
        shape.radius() / 2.0,
        NO_LEDGES,
    );
    slid.unwrap_or(from)
}

/// Where a fall by `drop` ends. It slides down steep surfaces, and stops on ledges.
pub(crate) fn slide_down<'m>(
    around: &Surroundings<'m, '_>,
    walker: &Walker,
    drop: f32,
    highest_ledge: f32,
) -> Place<'m> {
    let holds = |contact: &Contact| {
        if overhangs(around, contact) {
            Hold::Never
        } else if contact.role == Role::Wall
            && ledge_below(around, contact, highest_ledge).is_some()
        {
            Hold::Always
        } else {
            Hold::BySlope
        }
    };
    solver::slide_vertically(around, &walker.shape, walker.feet, -drop, &holds)
}
