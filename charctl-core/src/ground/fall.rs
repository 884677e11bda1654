//! The downward part of a substep, and the footing at its end.
//!
//! `highest_ledge` is the height above which an edge is no ground. Without it, a character could
//! fall onto a step that it was refused.

use super::footing::{Footing, FootingKind, Walker};
use super::probe::ledge_top;
use crate::math::{V3, unit};
use crate::solver::{self, Place};
use crate::surroundings::{Contact, Contacts, Surroundings};
use crate::tolerance::{SIDEWAYS, Tolerance};

/// How far a wedge is pressed to see if it holds, in units of the touching distance.
const PRESS: f32 = 4.0;

/// What a fall ended with.
pub(crate) struct Fallen<'m> {
    pub contacts: Contacts<'m>,
    /// It rests on something that is too steep to stand on.
    pub is_sliding: bool,
}

/// Falls by `drop`, and takes footing on what stops it.
pub(crate) fn fall<'m>(
    around: &Surroundings<'m, '_>,
    walker: &mut Walker,
    drop: f32,
    highest_ledge: f32,
) -> Fallen<'m> {
    let Place { feet, contacts } = slide_down(around, walker, drop, highest_ledge);
    walker.feet = feet;
    walker.footing = footing_among(around, feet, &contacts, highest_ledge)
        .or_else(|| wedge_among(around, walker, &contacts, highest_ledge));
    Fallen {
        is_sliding: walker.footing.is_none() && contacts.iter().any(|c| bears(around, c)),
        contacts,
    }
}

/// Where a fall by `drop` ends. It slides down steep surfaces, and stops on ledges.
pub(crate) fn slide_down<'m>(
    around: &Surroundings<'m, '_>,
    walker: &Walker,
    drop: f32,
    highest_ledge: f32,
) -> Place<'m> {
    let is_ledge = |contact: &Contact| top_of(around, contact, highest_ledge).is_some();
    solver::slide_vertically(around, &walker.shape, walker.feet, -drop, &is_ledge)
}

/// The walkable ground or the ledge among `contacts` that feet at `feet` rest on.
pub(crate) fn footing_among(
    around: &Surroundings<'_, '_>,
    feet: V3,
    contacts: &[Contact],
    highest_ledge: f32,
) -> Option<Footing> {
    let Tolerance { slop, touch, .. } = around.tolerance;
    let top_of = |contact: &Contact| top_of(around, contact, highest_ledge);
    let is_floor = |c: &&Contact| c.gap <= touch && c.at.normal.y >= around.limits.walkable;
    // A face wins a tie with the edge beside it.
    let rank = |contact: &Contact| contact.gap - if contact.at.on_face { slop } else { 0.0 };
    let floors = contacts.iter().filter(is_floor);
    if let Some(floor) = floors.min_by(|a, b| rank(a).total_cmp(&rank(b))) {
        let kind = if floor.at.on_face {
            FootingKind::Face
        } else {
            FootingKind::Bend
        };
        let top = around.pieces().is_sharp(floor.piece).then(|| top_of(floor));
        let normal = top.flatten().unwrap_or(floor.at.normal);
        return Some(Footing::on(around, floor, feet, kind, normal));
    }
    let mut edges = contacts.iter().filter(|contact| bears(around, contact));
    edges.find_map(|edge| {
        Some(Footing::on(
            around,
            edge,
            feet,
            FootingKind::Step,
            top_of(edge)?,
        ))
    })
}

/// The footing on steep surfaces that between them push back as walkable ground would.
fn wedge_among(
    around: &Surroundings<'_, '_>,
    walker: &Walker,
    contacts: &[Contact],
    highest_ledge: f32,
) -> Option<Footing> {
    let slopes = contacts.iter().filter(|contact| bears(around, contact));
    let slope = slopes.min_by(|a, b| a.at.point.y.total_cmp(&b.at.point.y))?;
    // Press down by much more than the slop, so that the answer is clear however slow the fall.
    let (Walker { shape, feet, .. }, touch) = (walker, around.tolerance.touch);
    let (press, hop) = (touch * PRESS, shape.radius() / 2.0);
    let pressed = feet - V3::y() * press;
    let is_ledge = |contact: &Contact| top_of(around, contact, highest_ledge).is_some();
    let free = solver::nearest_free(around, shape, pressed, 2.0 * press, hop, &is_ledge)?.feet;
    let normal = unit(free - pressed)?;
    let sank = normal.dot(&(feet - free));
    (normal.y >= around.limits.walkable && sank <= touch / 2.0)
        .then(|| Footing::on(around, slope, *feet, FootingKind::Wedge, normal))
}

fn top_of(around: &Surroundings<'_, '_>, contact: &Contact, highest_ledge: f32) -> Option<V3> {
    (contact.at.point.y <= highest_ledge).then(|| ledge_top(around, contact))?
}

/// Whether a contact is under the character, within touching distance straight down.
fn bears(around: &Surroundings<'_, '_>, contact: &Contact) -> bool {
    let upward = contact.at.normal.y;
    upward > SIDEWAYS && contact.gap <= around.tolerance.touch * upward / 2.0
}
