//! The checks that both models share: where the axis enters, and what is in the way.

use super::rules;
use super::verdict::{Fault, Hit};
use crate::capture::event::Rejection;
use crate::capture::find::survey::{BRUSH, Contact, Entry, Near, Survey, in_the_way};
use crate::math::V3d;

/// Where the axis enters a target at the time of `contact`, up to `ahead` of the tip.
pub(crate) fn find_entry<'s>(
    survey: &'s Survey<'s>,
    contact: &Contact<'_>,
    ahead: f64,
) -> Result<Entry<'s>, Fault> {
    match survey.entry(contact.time, ahead, |_| true) {
        Some(entry) if entry.near.penetrable => Ok(entry),
        found => {
            // An axis that points away from the surface is better told by its angle.
            let pose = survey.blade.meets(contact.near).pose(contact.time);
            rules::angle(
                pose.rotation * survey.blade.axis,
                contact.gap.normal,
                &survey.blade.options,
            )?;
            Err(found.map_or(Rejection::NoEntry.into(), |entry| {
                Fault::blocked(entry.near)
            }))
        }
    }
}

/// The velocity of the tip relative to what it enters.
pub(crate) fn tip_velocity(survey: &Survey<'_>, entry: &Entry<'_>) -> V3d {
    survey
        .blade
        .meets(entry.near)
        .velocity(entry.tip, entry.time)
}

/// Makes a hit of an entry that passed its model's rules, unless a solid is in the way.
pub(crate) fn admit(
    survey: &Survey<'_>,
    entry: &Entry<'_>,
    angle: f64,
    speed: f64,
) -> Result<Hit, Fault> {
    if let Some(obstacle) = survey.obstacle(entry.time) {
        return Err(Fault::blocked(obstacle.near));
    }
    let mut room = f64::from(survey.blade.options.max_depth);
    let stops = |near: &&Near<'_>| near.collider != entry.near.collider && !near.is_loose_tool;
    for near in survey.pieces.iter().filter(stops) {
        let pose = survey.blade.meets(near).pose(entry.time);
        let path = (pose.rotation * survey.blade.axis, entry.ahead + room);
        let stop = survey
            .blade
            .slide(&pose, path, &near.piece, |gap| Some(in_the_way(gap)));
        if let Some((travel, _)) = stop {
            if travel < entry.ahead {
                return Err(Fault::blocked(near));
            }
            room = room.min((travel - entry.ahead - BRUSH).max(0.0));
        }
    }
    Ok(Hit {
        target: entry.near.collider,
        pose: entry.pose,
        time: entry.time,
        axis: entry.axis,
        ahead: entry.ahead,
        point: entry.point(),
        normal: entry.normal,
        angle,
        speed,
        room,
    })
}
