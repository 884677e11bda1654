//! The checks that both models share: where the axis enters, and what is in the way.

use super::rules;
use super::verdict::{Failure, Hit};
use crate::capture::event::Rejection;
use crate::capture::find::survey::{BLOCKING_DEPTH, Contact, Entry, Nearby, Survey};
use crate::math::V3d;

/// Where the axis enters a target at the time of `contact`, up to `ahead` of the tip.
pub(crate) fn find_entry<'s>(
    survey: &'s Survey<'s>,
    contact: &Contact<'_>,
    ahead: f64,
) -> Result<Entry<'s>, Failure> {
    match survey.entry(contact.time, ahead, |_| true) {
        Some(entry) if entry.near.penetrable => Ok(entry),
        found => {
            // If the axis points away from the surface, `Angle` tells the game more than `NoEntry`.
            let pose = survey.tool.relative_to(contact.near).pose(contact.time);
            rules::angle(
                pose.rotation * survey.tool.axis,
                contact.gap.normal,
                &survey.tool.options,
            )?;
            Err(found.map_or(Rejection::NoEntry.into(), |entry| {
                Failure::blocked(entry.near)
            }))
        }
    }
}

/// The velocity of the tip relative to what it enters.
pub(crate) fn tip_velocity(survey: &Survey<'_>, entry: &Entry<'_>) -> V3d {
    survey
        .tool
        .relative_to(entry.near)
        .velocity(entry.tip, entry.time)
}

/// Makes a hit of an entry that passed its model's rules, unless a solid is in the way.
pub(crate) fn check_blockers(
    survey: &Survey<'_>,
    entry: &Entry<'_>,
    angle: f64,
    speed: f64,
) -> Result<Hit, Failure> {
    if let Some(obstacle) = survey.obstacle(entry.time) {
        return Err(Failure::blocked(obstacle.near));
    }
    let mut depth_limit = f64::from(survey.tool.options.max_depth);
    let stops = |near: &&Nearby<'_>| near.collider != entry.near.collider && !near.is_free_tool;
    for near in survey.pieces.iter().filter(stops) {
        let pose = survey.tool.relative_to(near).pose(entry.time);
        let path = (pose.rotation * survey.tool.axis, entry.ahead + depth_limit);
        let stop = survey.tool.slide(&pose, path, &near.piece, |gap| {
            Some(survey.tool.blocking_gap(gap))
        });
        if let Some((travel, _)) = stop {
            if travel < entry.ahead {
                return Err(Failure::blocked(near));
            }
            depth_limit = depth_limit
                .min((travel - entry.ahead - BLOCKING_DEPTH * survey.tool.unit).max(0.0));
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
        depth_limit,
    })
}
