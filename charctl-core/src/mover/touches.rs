//! The record of what a move touched, and of the sensors that it was in.

use super::plan::Touched;
use super::state::Mover;
use crate::backend::{BodyId, BodyKind, Owner, Surface};
use crate::math::narrow;
use crate::surroundings::{Contacts, Obstacles, Role};
use crate::tolerance::{CEILING, SAME_CONTACT};

const MAX_TOUCHES: usize = 32;

/// Adds the `contacts` that are touching to the move's record.
pub(super) fn note_touches(mover: &mut Mover<'_, '_, '_>, contacts: Contacts<'_>) {
    let (around, touches) = (&*mover.around, &mut mover.lists.touches);
    let (frame, tolerance) = (around.frame(), &around.tolerance);
    for contact in contacts.iter().filter(|c| c.gap <= tolerance.touch) {
        let owner = around.owner(contact.tag);
        mover.plan.head_hit |= contact.at.normal.y < CEILING;
        let touch = Touched {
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
            is_climbable: owner.surface == Surface::Climbable,
        };
        let known = &mut touches[mover.plan.touches.start as usize..];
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
