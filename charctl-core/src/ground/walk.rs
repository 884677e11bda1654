//! The level part of a substep, and the footing at its end.

use super::footing::{Footing, FootingKind, Walker};
use super::step::{StepRules, Verdicts};
use crate::math::V3;
use crate::solver::{self, BySlope, Landing, Walk};
use crate::surroundings::{Contact, Contacts, Role, Surroundings};
use crate::tolerance::MIN_SUPPORT_Y;

/// Whether to take steps, and what share of the motion. Each is tried if the last had no answer.
const ATTEMPTS: [(bool, f32); 4] = [(true, 1.0), (false, 1.0), (true, 0.25), (false, 0.25)];

/// What a walk ended with.
pub(crate) struct Walked<'m> {
    pub contacts: Contacts<'m>,
    /// It is on the ground, and need not fall.
    pub is_held: bool,
    /// How far steps raised it.
    pub stepped: f32,
}

/// Stays on the face that it stood on, if it still rests there. That needs no solving.
#[inline]
pub(crate) fn stand<'m>(
    around: &Surroundings<'m, '_>,
    walker: &mut Walker,
) -> Option<Contacts<'m>> {
    let footing = walker.footing.filter(|f| f.kind == FootingKind::Face)?;
    let contacts = around.contacts(&walker.shape, walker.feet);
    let support = contacts.iter().find(|contact| {
        contact.role == Role::Floor
            && contact.at.on_face
            && contact.gap.abs() <= around.tolerance.slop
            && around.owner(contact.tag).collider == footing.collider
    })?;
    let (kind, normal) = (FootingKind::Face, support.at.normal);
    walker.footing = Some(Footing::on(around, support, walker.feet, kind, normal));
    Some(contacts)
}

/// Goes `motion` across `up` and lets the height follow. From the ground it follows the ground down
/// by `snap`, or by the `drop` that was asked for if that is more.
pub(crate) fn walk<'m>(
    around: &Surroundings<'m, '_>,
    walker: &mut Walker,
    verdicts: &mut Verdicts,
    motion: V3,
    snap: f32,
    drop: f32,
) -> Walked<'m> {
    let (shape, from) = (walker.shape, walker.feet);
    for (may_step, share) in ATTEMPTS {
        let motion = motion * share;
        let snapped = walker.footing.as_ref().and_then(|footing| {
            solve(
                around,
                walker,
                verdicts,
                motion,
                from.y - snap.max(drop),
                may_step,
            )
            .filter(|landing| keeps_ground(around, from, footing, landing, snap, drop))
        });
        if let Some(landing) = snapped {
            return arrive(around, walker, landing);
        }
        if let Some(landing) = solve(around, walker, verdicts, motion, from.y, may_step) {
            return arrive(around, walker, landing);
        }
    }
    Walked {
        contacts: around.contacts(&shape, from),
        // A wedge holds only while falling does not get out of it.
        is_held: walker.footing.is_some_and(|f| f.kind != FootingKind::Wedge),
        stepped: 0.0,
    }
}

/// Walks by `motion`, looking for ground down to `lowest`.
#[inline(always)]
fn solve<'m>(
    around: &Surroundings<'m, '_>,
    walker: &Walker,
    verdicts: &mut Verdicts,
    motion: V3,
    lowest: f32,
    may_step: bool,
) -> Option<Landing<'m>> {
    let (shape, from) = (&walker.shape, walker.feet);
    let Some(footing) = &walker.footing else {
        let walk = Walk {
            from,
            motion,
            guess: from.y,
            lowest,
        };
        return solver::walk(around, shape, &walk, &mut BySlope);
    };
    let guess = expected_height(around, walker, footing, motion).max(lowest);
    let walk = &Walk {
        from,
        motion,
        guess,
        lowest,
    };
    let verdicts = verdicts.cleared();
    let mut rules = StepRules {
        around,
        shape,
        walk,
        footing,
        may_step,
        verdicts,
    };
    solver::walk(around, shape, walk, &mut rules)
}

/// The height after `motion` if the ground goes on as it is, so that one iteration mostly suffices.
#[inline]
fn expected_height(
    around: &Surroundings<'_, '_>,
    walker: &Walker,
    footing: &Footing,
    motion: V3,
) -> f32 {
    let (normal, most) = (footing.contact_normal, around.limits.substep);
    let rise = match footing.kind {
        FootingKind::Wedge => 0.0,
        FootingKind::Step => walker.shape.rise_on_edge(normal, motion),
        FootingKind::Face | FootingKind::Bend => -normal.dot(&motion) / normal.y.max(MIN_SUPPORT_Y),
    };
    walker.feet.y + rise.max(-most).min(most)
}

/// Whether a landing is within snapping distance. Rolling off a ledge has already lowered the feet,
/// so from an edge that distance is measured between the contacts.
#[inline]
fn keeps_ground(
    around: &Surroundings<'_, '_>,
    from: V3,
    footing: &Footing,
    landing: &Landing<'_>,
    snap: f32,
    drop: f32,
) -> bool {
    landing.support.as_ref().is_some_and(|support| {
        footing.kind == FootingKind::Face
            || from.y - landing.feet.y <= drop + around.tolerance.slop
            || from.y + footing.offset.y - support.at.point.y <= snap + around.tolerance.touch
    })
}

/// Moves to the landing, and takes footing there.
#[inline(always)]
fn arrive<'m>(
    around: &Surroundings<'m, '_>,
    walker: &mut Walker,
    landing: Landing<'m>,
) -> Walked<'m> {
    let support = landing.support.as_ref();
    let footing = support.map(|support| footing_after(around, walker, support, landing.feet));
    let is_step = |footing: &Option<Footing>| footing.is_some_and(|f| f.kind == FootingKind::Step);
    let took_step = footing.is_some() && (is_step(&footing) || is_step(&walker.footing));
    let rise = landing.feet.y - walker.feet.y;
    (walker.feet, walker.footing) = (landing.feet, footing);
    Walked {
        contacts: landing.contacts,
        is_held: footing.is_some(),
        stepped: if took_step { rise } else { 0.0 },
    }
}

#[inline(always)]
fn footing_after(
    around: &Surroundings<'_, '_>,
    before: &Walker,
    support: &Contact,
    feet: V3,
) -> Footing {
    let last = before.footing.as_ref();
    // Rolling over the edge of a face, the surface is still that face, whatever the contact says.
    let is_its_edge = |last: &Footing| {
        let moved = support.at.point - (before.feet + last.offset);
        moved.dot(&last.normal).abs() <= around.tolerance.slop
            && around.pieces().is_sharp(support.piece)
    };
    let (kind, normal) = match (support.role, last) {
        (Role::Step(top), _) => (FootingKind::Step, top.normal),
        _ if support.at.on_face => (FootingKind::Face, support.at.normal),
        (_, Some(last)) if last.kind == FootingKind::Step => (FootingKind::Step, last.normal),
        (_, Some(last)) if is_its_edge(last) => (FootingKind::Bend, last.normal),
        _ => (FootingKind::Bend, support.at.normal),
    };
    let mut footing = Footing::on(around, support, feet, kind, normal);
    if let (Role::Step(top), Some(last)) = (support.role, last)
        && !top.is_ground
        && support.at.normal.y < around.limits.walkable
    {
        footing.base = footing.base.min(last.base + before.feet.y - feet.y);
    }
    footing
}
