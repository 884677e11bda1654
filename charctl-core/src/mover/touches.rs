//! The record of what a move touched, and of the sensors that it was in.

use super::plan::Touched;
use super::state::Mover;
use crate::backend::{BodyId, BodyKind, Frame, Owner, Surface};
use crate::math::narrow;
use crate::surroundings::{Contact, Contacts, Obstacles, Role};
use crate::tolerance::{CEILING, SAME_CONTACT, Tolerance};

const MAX_TOUCHES: usize = 32;

/// Adds the `contacts` that are touching to the move's record.
pub(super) fn note_touches(mover: &mut Mover<'_, '_, '_>, contacts: Contacts<'_>) {
    let (around, touches) = (&*mover.around, &mut mover.lists.touches);
    let (frame, tolerance) = (around.frame(), &around.tolerance);
    for contact in contacts.iter().filter(|c| c.gap <= tolerance.touch) {
        mover.plan.head_hit |= contact.at.normal.y < CEILING;
        let mut touch = touched(contact, around.owner(contact.tag), frame, tolerance);
        touch.blocks |= contact.role == Role::Unjudged && is_part_of_a_wall(contact, &contacts);
        mover.plan.stance.was_busy.0 |= touch.blocks;
        note(touches, mover.plan.touches.start, touch);
    }
}

/// Of several pieces of one wall, the solver judges only the first that it runs into, and rounding
/// decides which that is.
#[inline(never)]
fn is_part_of_a_wall(contact: &Contact, all: &[Contact]) -> bool {
    all.iter().any(|other| {
        other.role == Role::Wall
            && other.tag.owner == contact.tag.owner
            && other.at.normal.dot(&contact.at.normal) > SAME_CONTACT
    })
}

#[inline(always)]
pub(super) fn touched(
    contact: &Contact,
    owner: &Owner,
    frame: &Frame,
    tolerance: &Tolerance,
) -> Touched {
    Touched {
        collider: owner.collider,
        body: owner.body.unwrap_or(BodyId(0)),
        has_body: owner.body.is_some(),
        part: contact.tag.part,
        point: narrow(frame.point_out(contact.at.point)),
        normal: frame.vector_out(contact.at.normal),
        is_tight: contact.gap <= tolerance.slop,
        blocks: contact.role == Role::Wall,
        is_loose: owner.kind == BodyKind::Dynamic,
        is_character: owner.kind == BodyKind::Character,
        is_climbable: matches!(owner.surface, Surface::Climbable),
    }
}

/// Adds `touch` to a move's, which begin at `first`, or puts it in place of one that is the same.
#[inline(always)]
pub(super) fn note(touches: &mut Vec<Touched>, first: u32, touch: Touched) {
    let known = &mut touches[first as usize..];
    let count = known.len();
    let is_same = |other: &&mut Touched| {
        other.collider == touch.collider && other.normal.dot(&touch.normal) > SAME_CONTACT
    };
    match known.iter_mut().find(is_same) {
        Some(same) if touch.is_tight || !same.is_tight => *same = touch,
        None if count < MAX_TOUCHES => touches.push(touch),
        _ => {}
    }
}

/// Notes which sensors the character is in.
#[inline(always)]
pub(super) fn note_sensors(mover: &mut Mover<'_, '_, '_>) {
    let (around, sensors) = (&*mover.around, &mut mover.lists.sensors);
    let first = mover.plan.sensors.start as usize;
    for (_, is_inside) in &mut sensors[first..] {
        *is_inside = false;
    }
    if !around.has_sensors() {
        return;
    }
    let body = mover.walker.shape.bare(mover.walker.feet);
    // A path that is seen from one convoy says nothing of sensors that move otherwise.
    let is_crossed = |_, owner: &Owner| match mover.obstacles {
        Obstacles::Convoy(convoy) => owner.sensor && convoy.contains(owner),
        Obstacles::Beside(_) => false,
        _ => owner.sensor,
    };
    around.each_overlap(&body, is_crossed, &mut |tag, _| {
        let collider = around.owner(tag).collider;
        match sensors[first..].iter_mut().find(|(id, _)| *id == collider) {
            Some((_, is_inside)) => *is_inside = true,
            None => sensors.push((collider, true)),
        }
    });
}
