//! The characters and the walls beside a character, as level directions and gaps.

use crate::backend::{Avatar, BodyKind, Owner, Press};
use crate::math::{V3, is_finite, level, narrow, unit};
use crate::mover::neighbour::{Neighbour, Side};
use crate::mover::state::Mover;
use crate::solver::is_hidden;
use crate::surroundings::is_immovable;
use crate::tolerance::{MIN_PUSH_HEADING, MIN_WALL_HEADING, SAME_CONTACT};

/// How far past the skin a neighbour is felt, in radii. Every gather reaches that far.
const RANGE: f32 = 0.5;
/// A neighbour whose normal has less Y than this is on top of the character.
const OVERHEAD: f32 = -0.5;

pub(super) struct Wall {
    /// The level unit vector from it toward the character.
    pub away: V3,
    pub gap: f32,
    /// How far it came that way in the last step, as seen from the character's frame, in metres.
    pub advance: f32,
}

/// Refills `found`, in the order of their ids. Ties between them go by that order, and the engine's
/// own changes as the world moves.
pub(super) fn list_neighbours(mover: &Mover<'_, '_, '_>, found: &mut Vec<Neighbour>) {
    found.clear();
    let (around, shape, feet) = (&*mover.around, &mover.walker.shape, mover.walker.feet);
    let (frame, world) = (around.frame(), around.world());
    let near = shape.padded(feet).grown(RANGE * shape.radius());
    around.each_overlap(
        &near,
        |_, owner| avatar_of(owner).is_some(),
        &mut |tag, at| {
            let owner = around.owner(tag);
            let Some(avatar) = avatar_of(owner) else {
                return;
            };
            let press = (around.limits.pushes_characters)
                .then(|| world.press(avatar).filter(is_usable))
                .flatten()
                .map(|press| Press {
                    velocity: frame.vector_in(press.velocity),
                    wanted: level(frame.vector_in(press.wanted)),
                    ..press
                });
            let (heading, gap) = (level(at.normal), shape.gap(&at));
            let is_ground = (mover.walker.footing).is_some_and(|f| f.collider == owner.collider);
            let is_in_air = mover.walker.footing.is_none();
            let (side, away, gap) =
                if is_ground || (is_in_air && at.normal.y >= around.limits.walkable) {
                    // On a flat head the normal shows no way off.
                    let centre = world
                        .body(avatar.body)
                        .map(|body| body.pose.translation.vector);
                    let outward = centre.map(|centre| narrow(mover.feet_in_world()) - centre);
                    let outward = outward.map(|outward| level(frame.vector_in(outward)));
                    let outward = outward.filter(|outward| outward.norm() > around.tolerance.touch);
                    let facing = frame.vector_in(mover.subject.stance.facing);
                    (Side::Under, outward.and_then(unit).unwrap_or(facing), gap)
                } else if at.normal.y < OVERHEAD && press.is_some_and(|press| press.is_riding) {
                    (Side::Over, V3::zeros(), gap)
                } else if heading.norm() > MIN_PUSH_HEADING {
                    (Side::Beside, heading.normalize(), gap / heading.norm())
                } else {
                    return;
                };
            // Its body has its ground's velocity of this tick if it has moved, and else of the last.
            // Whichever is nearer is taken, so that a jolt of ground that both ride is no push.
            let [now, before] = [
                mover.plan.start_velocity,
                mover.subject.stance.frame_velocity,
            ]
            .map(|own| (owner.velocity - frame.vector_in(own)).dot(&away));
            let carried = if now.abs() < before.abs() {
                now
            } else {
                before
            };
            found.push(Neighbour {
                body: avatar.body,
                side,
                away,
                gap,
                press,
                speed: press.map_or(0.0, |press| press.velocity.dot(&away) + carried),
            });
        },
    );
    found.sort_unstable_by_key(|neighbour| neighbour.body);
}

/// The immovable walls within a substep that are too high to be steps.
pub(super) fn each_wall(mover: &Mover<'_, '_, '_>, mut visit: impl FnMut(&Wall)) {
    let (around, shape) = (&*mover.around, &mover.walker.shape);
    let [low, high] = shape.axis_heights();
    let lift = around.limits.max_step.min((high - low) / 2.0);
    let (upper, feet) = (shape.with_height(shape.height() - lift), mover.walker.feet);
    let contacts = around.contacts_within(&upper, feet + V3::y() * lift, around.limits.substep);
    let mut last = V3::zeros();
    for contact in contacts.iter() {
        let (owner, heading) = (around.owner(contact.tag), level(contact.at.normal));
        if !is_immovable(owner)
            || contact.at.normal.y >= around.limits.walkable
            || heading.norm() <= MIN_WALL_HEADING
            || contact.at.normal.dot(&last) > SAME_CONTACT
            || is_hidden(around, contact, &contacts)
        {
            continue;
        }
        last = contact.at.normal;
        let away = heading.normalize();
        let is_vehicle = owner.body.is_some() && owner.body == mover.carrier();
        let motion = around.relative_motion(owner.velocity);
        visit(&Wall {
            away,
            gap: contact.gap / heading.norm(),
            advance: if is_vehicle { 0.0 } else { motion.dot(&away) },
        });
    }
}

pub(super) fn is_character(owner: &Owner) -> bool {
    owner.kind == BodyKind::Character && !owner.sensor
}

pub(super) fn avatar_of(owner: &Owner) -> Option<Avatar> {
    let body = owner.body.filter(|_| is_character(owner))?;
    Some(Avatar::new(body, owner.collider))
}

/// The game may have written over what a backend keeps.
fn is_usable(press: &Press) -> bool {
    let masses = [press.mass, press.own_mass];
    is_finite(press.velocity)
        && is_finite(press.wanted)
        && masses
            .iter()
            .all(|mass| (0.0..f32::INFINITY).contains(mass))
}
