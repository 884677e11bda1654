//! The level part of a substep, and the footing at its end.

use super::footing::{Footing, FootingKind, Walker};
use super::perch::overhangs;
use super::probe::is_ramp;
use super::rehearsal::Rehearsal;
use super::step::{StepRules, Verdicts};
use super::support::resting_support;
use crate::math::{V3, level};
use crate::shape::Figure;
use crate::solver::{self, Landing, Walk};
use crate::surroundings::{Contact, Contacts, Role, Surroundings};
use crate::tolerance::{NO_HEADING, Tolerance};

/// A walk that has no answer is halved, down to this share of it.
const SHORTEST_SHARE: f32 = 0.125;

/// A share of a walk, with its share of what walls may add to it.
#[derive(Clone, Copy)]
struct Part {
    motion: V3,
    pushback: f32,
}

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
    walker.arrive(around, walker.feet, Some(support));
    Some(contacts)
}

/// Leaves an overlap by up to `range`, along the ground. Returns whether it could.
pub(crate) fn give_way(
    around: &Surroundings<'_, '_>,
    walker: &mut Walker,
    verdicts: &mut Verdicts,
    range: f32,
) -> bool {
    let (shape, from) = (&walker.shape, walker.feet);
    let Some(footing) = &walker.footing else {
        return false;
    };
    let walk = &Walk {
        from,
        motion: V3::zeros(),
        guess: from.y,
        lowest: from.y - range,
        pushback: range,
        margin: around.limits.substep,
    };
    let verdicts = verdicts.cleared();
    let rules = StepRules {
        around,
        shape,
        walk,
        footing,
        verdicts,
    };
    let landing = rules.solve_without_new_steps();
    let landing = landing
        .filter(|landing| landing.support.is_some() && (landing.feet - from).norm() <= range);
    landing.map(|landing| walker.feet = landing.feet).is_some()
}

/// Settles a walker whose shape has just turned: onto steps and slopes that a corner has swung over,
/// and out from walls by up to `range`. Returns whether there was room.
pub(crate) fn turn_in_place(
    around: &Surroundings<'_, '_>,
    walker: &mut Walker,
    verdicts: &mut Verdicts,
    range: f32,
) -> bool {
    let part = Part {
        motion: V3::zeros(),
        pushback: range,
    };
    let Some(landing) = land(around, walker, verdicts, part, around.limits.snap, 0.0) else {
        return false;
    };
    // A turn lands nobody: that is for the fall.
    let support = landing.support.filter(|_| walker.footing.is_some());
    walker.arrive(around, landing.feet, support.as_ref());
    true
}

/// Goes `motion` across `up` and lets the height follow. From the ground it follows the ground down
/// by `snap`, or by the `drop` that was asked for if that is more.
#[inline]
pub(crate) fn walk<'m>(
    around: &Surroundings<'m, '_>,
    walker: &mut Walker,
    verdicts: &mut Verdicts,
    motion: V3,
    snap: f32,
    drop: f32,
) -> Walked<'m> {
    // It goes no farther than was asked, but a wall that was within the slop may push back.
    let pushback = motion.norm().min(2.0 * around.tolerance.slop);
    let (mut left, mut share, mut stepped) = (1.0, 1.0, 0.0);
    loop {
        let from = walker.feet;
        let part = Part {
            motion: motion * share,
            pushback: pushback * share,
        };
        let may_split = share > SHORTEST_SHARE && motion != V3::zeros();
        let landing = land(around, walker, verdicts, part, snap, drop);
        let landing = landing.filter(|landing| {
            !(may_split && is_between_steps(around, walker, part.motion, landing))
        });
        let Some(Landing {
            feet,
            support,
            contacts,
        }) = landing
        else {
            if may_split {
                share /= 2.0;
                continue;
            }
            return Walked {
                contacts: around.contacts(&walker.shape, from),
                // A wedge holds only while falling does not get out of it.
                is_held: walker.footing.is_some_and(|f| f.kind != FootingKind::Wedge),
                stepped,
            };
        };
        // Going toward an edge is stepping onto it, as from the bottom of a gap.
        let support = support.filter(|edge| {
            !overhangs(around, edge)
                || edge
                    .outward()
                    .is_some_and(|outward| outward.dot(&motion) < -NO_HEADING * motion.norm())
        });
        // A flat bottom leaves an edge all at once, and so is never seen on it going down.
        let is_step_down = || {
            let Tolerance {
                contact_margin,
                touch,
                ..
            } = around.tolerance;
            from.y - feet.y > part.motion.norm() * around.limits.gradient + contact_margin + touch
        };
        let was_on_step = (walker.footing.as_ref()).is_some_and(|footing| {
            footing.is_on_step() || (walker.shape.is_flat() && is_step_down())
        });
        walker.arrive(around, feet, support.as_ref());
        let footing = walker.footing.as_ref();
        if footing.is_some_and(|footing| was_on_step || footing.is_on_step()) {
            stepped += feet.y - from.y;
        }
        left -= share;
        if left <= 0.0 {
            return Walked {
                contacts,
                is_held: footing.is_some(),
                stepped,
            };
        }
    }
}

/// Where `part` ends: on the ground if that is within reach, and else at the same height.
#[inline(always)]
fn land<'m>(
    around: &Surroundings<'m, '_>,
    walker: &Walker,
    verdicts: &mut Verdicts,
    part: Part,
    snap: f32,
    drop: f32,
) -> Option<Landing<'m>> {
    let from = walker.feet;
    let Some(footing) = &walker.footing else {
        return solve(around, walker, verdicts, part, from.y);
    };
    let snapped = solve(around, walker, verdicts, part, from.y - snap.max(drop))
        .filter(|landing| keeps_ground(around, from, footing, landing, snap, drop));
    snapped.or_else(|| {
        let mut landing = solve(around, walker, verdicts, part, from.y)?;
        // A pit holds without a floor, and a ledge that is almost beside the character holds it by
        // less than the slop.
        let highest_ledge = from.y + footing.base + around.limits.max_step + around.tolerance.slop;
        landing.support = landing
            .support
            .or_else(|| resting_support(around, &landing.contacts, highest_ledge));
        Some(landing)
    })
}

/// Whether a walk got onto a higher step and then stopped short. From there, what stopped it may be
/// a step too.
#[inline]
fn is_between_steps(
    around: &Surroundings<'_, '_>,
    walker: &Walker,
    motion: V3,
    landing: &Landing<'_>,
) -> bool {
    let (Some(support), Some(footing)) = (&landing.support, &walker.footing) else {
        return false;
    };
    let touch = around.tolerance.touch;
    matches!(support.role, Role::Step(_))
        && support.at.point.y > walker.feet.y + footing.offset.y + touch
        && level(landing.feet - walker.feet - motion).norm() > touch
}

/// Walks by `motion`, looking for ground down to `lowest`.
#[inline(always)]
fn solve<'m>(
    around: &Surroundings<'m, '_>,
    walker: &Walker,
    verdicts: &mut Verdicts,
    Part { motion, pushback }: Part,
    lowest: f32,
) -> Option<Landing<'m>> {
    let (shape, from) = (&walker.shape, walker.feet);
    let Some(footing) = &walker.footing else {
        let walk = Walk {
            from,
            motion,
            guess: from.y,
            lowest,
            pushback,
            margin: around.tolerance.contact_margin,
        };
        let role = |contact: &Contact| match contact.role {
            Role::Floor if overhangs(around, contact) || is_sunk_in(around, shape, contact) => {
                Role::Wall
            }
            role => role,
        };
        return solver::walk(around, shape, &walk, &mut Rehearsal { around, role });
    };
    let guess = expected_height(around, walker, footing, motion).max(lowest);
    let walk = &Walk {
        from,
        motion,
        guess,
        lowest,
        pushback,
        margin: around.tolerance.contact_margin,
    };
    let verdicts = verdicts.cleared();
    let mut rules = StepRules {
        around,
        shape,
        walk,
        footing,
        verdicts,
    };
    solver::walk(around, shape, walk, &mut rules)
}

/// Whether a flat bottom in the air has been moved into the side of a ledge. The shortest way out
/// may be up, but that would be a step.
#[inline]
fn is_sunk_in(around: &Surroundings<'_, '_>, shape: &Figure, contact: &Contact) -> bool {
    shape.is_flat() && contact.at.distance < 0.0 && !contact.at.on_face && !is_ramp(around, contact)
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
        FootingKind::Step => walker.shape.rise_on_edge(normal, motion),
        _ => footing.rise_along(motion),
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
