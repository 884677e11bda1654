//! The forgiving model: nearness is measured from the tool's farthest point into the surface.

use super::entry::{check_blockers, find_entry, tip_velocity};
use super::rules;
use super::verdict::{Failure, Hit, HitContext, Verdict};
use crate::capture::find::forecast::is_within_gap;
use crate::capture::find::survey::{BLOCKING_DEPTH, Contact, Entry, FLUSH, MAX_REACH, Survey};
use crate::capture::find::sweep::Gap;
use crate::capture::pose::shifted;
use crate::math::widen;

/// Judges the tool as it is at `contact`.
pub(crate) fn judge(
    survey: &Survey<'_>,
    context: &HitContext<'_>,
    contact: &Contact<'_>,
) -> Result<Hit, Failure> {
    let (tool, options) = (&survey.tool, &survey.tool.options);
    let entry = find_entry(survey, contact, tool.probe_length())?;
    let angle = rules::angle(entry.axis, entry.normal, options)?;

    let support = leading_support(survey, &entry);
    let nearness = rules::nearness(support.distance, options, tool.unit);
    if nearness.is_err() && contact.near.collider != entry.near.collider {
        return Err(Failure::blocked(contact.near));
    }
    nearness?;
    rules::agreement(support.normal, entry.normal)?;
    rules::front_region(
        (entry.tip - support.point).dot(&entry.axis),
        tool.reach(-tool.axis),
        tool.unit,
    )?;

    let velocity = tip_velocity(survey, &entry);
    let speed = rules::motion(velocity, entry.axis, entry.normal, tool.unit)?;
    rules::slip(velocity, entry.axis, entry.normal, options, tool.unit)?;
    let spin = context
        .memory
        .clear_spin
        .map_or(tool.flight.spin, |clear_spin| widen(clear_spin.spin));
    rules::spin(spin - entry.near.flight.spin, options)?;
    check_blockers(survey, &entry, angle, speed)
}

/// Judges a slow tool that is within `capture_gap` as it is now. It has not hit anything yet, so a
/// rule that fails is no rejection.
pub(crate) fn judge_early(survey: &Survey<'_>, context: &HitContext<'_>) -> Verdict {
    let pairs = survey.pairs(|near| near.penetrable).map(|(_, now)| now);
    let within = pairs.filter(|now| is_within_gap(survey, context.memory, now));
    let nearest = within.min_by(|a, b| a.gap.distance.total_cmp(&b.gap.distance));
    let hit = nearest.and_then(|now| judge(survey, context, &now).ok());
    hit.map_or(Verdict::Wait, Verdict::Capture)
}

/// The tool's point that meets the target first along the entry's normal, and the surface there.
///
/// The tool is lifted clear and lowered again, so that an overlap with the seams of a mesh does
/// not bend the normal.
fn leading_support(survey: &Survey<'_>, entry: &Entry<'_>) -> Gap {
    let (tool, normal) = (&survey.tool, entry.normal);
    let over_plane = (entry.tip - entry.point()).dot(&normal) - tool.lead(&entry.pose, normal);
    let lift = (-over_plane).max(0.0) + BLOCKING_DEPTH * tool.unit;
    let lifted = shifted(&entry.pose, normal * lift);
    let path = (-normal, lift + over_plane.max(0.0) + MAX_REACH * tool.unit);
    let landings = survey
        .pieces
        .iter()
        .filter(|near| near.collider == entry.near.collider)
        .filter_map(|near| {
            tool.slide(&lifted, path, &near.piece, |gap| {
                (gap > BLOCKING_DEPTH * tool.unit / 2.0).then_some(0.0)
            })
        });
    let fall_back = Gap {
        distance: over_plane,
        normal,
        point: entry.tip,
    };
    // On a seam, a face and its neighbour's edge are hit at the same distance. Prefer the face.
    let rank = |(drop, gap): &(f64, Gap)| drop - FLUSH * tool.unit * gap.normal.dot(&normal);
    landings
        .min_by(|a, b| rank(a).total_cmp(&rank(b)))
        .map_or(fall_back, |(drop, gap)| Gap {
            distance: drop - lift,
            point: gap.point + normal * (drop - lift),
            ..gap
        })
}
