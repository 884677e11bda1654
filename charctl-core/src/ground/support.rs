//! Which contact bears a character that no walk has set down: after a fall, or in a pit.
//!
//! `highest_ledge` is the height above which an edge is no ground. Without it, a character could
//! fall onto a step that it was refused.

use super::perch::overhangs;
use super::probe::ledge_top;
use crate::solver::{is_hidden, wedge_floor};
use crate::surroundings::{Contact, Role, Surroundings, Top};
use crate::tolerance::{SAME_CONTACT, SIDEWAYS, Tolerance};

/// A floor among `contacts`, or else a ledge, or else a wedge.
pub(super) fn resting_support(
    around: &Surroundings<'_, '_>,
    contacts: &[Contact],
    highest_ledge: f32,
) -> Option<Contact> {
    let Tolerance { slop, touch, .. } = around.tolerance;
    let touching = contacts
        .iter()
        .filter(|contact| contact.gap <= touch && !is_hidden(around, contact, contacts));
    // A face wins a tie with the edge beside it.
    let rank = |contact: &Contact| contact.gap - if contact.at.on_face { slop } else { 0.0 };
    let floor = touching
        .clone()
        .filter(|contact| {
            contact.at.normal.y >= around.limits.walkable && !overhangs(around, contact)
        })
        .min_by(|a, b| rank(a).total_cmp(&rank(b)))
        .map(|floor| (floor, Role::Floor));
    let ledge = || {
        let edges = touching
            .clone()
            .filter(|contact| bears(around, contact) && !overhangs(around, contact));
        // The one that is most under it, whatever order the engine found them in.
        edges
            .filter_map(|edge| Some((edge, Role::Step(ledge_below(around, edge, highest_ledge)?))))
            .min_by(|(a, _), (b, _)| b.at.normal.y.total_cmp(&a.at.normal.y))
    };
    match floor.or_else(ledge) {
        Some((contact, role)) => Some(Contact { role, ..*contact }),
        // One edge that it slides off makes no wedge by itself.
        None => wedge_floor(around, touching.clone()).filter(|floor| {
            let is_alone = |edge: &Contact| edge.at.normal.dot(&floor.at.normal) > SAME_CONTACT;
            !(touching.clone()).any(|edge| is_alone(edge) && overhangs(around, edge))
        }),
    }
}

pub(super) fn ledge_below(
    around: &Surroundings<'_, '_>,
    contact: &Contact,
    highest_ledge: f32,
) -> Option<Top> {
    (contact.at.point.y <= highest_ledge).then(|| ledge_top(around, contact))?
}

/// Whether a contact is under the character, within touching distance straight down.
pub(super) fn bears(around: &Surroundings<'_, '_>, contact: &Contact) -> bool {
    let upward = contact.at.normal.y;
    upward > SIDEWAYS && contact.gap <= around.tolerance.touch * upward / 2.0
}
