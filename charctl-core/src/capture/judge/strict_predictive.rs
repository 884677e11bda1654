//! The exact model: the tip's true path is followed to the surface.

use std::f64::consts::PI;

use super::entry::{check_blockers, find_entry, tip_velocity};
use super::rules;
use super::verdict::{Failure, Hit, HitContext, Verdict};
use crate::capture::event::{Rejection, SearchBound};
use crate::capture::find::survey::{Contact, MAX_REACH, Nearby, Survey, earliest};
use crate::capture::find::sweep::{Gap, RelativeFlight, Threshold};
use crate::capture::pose::place;
use crate::geometry::Shape;
use crate::math::narrow;

const MAX_CANDIDATES: usize = 32;
/// In seconds.
const MAX_TIME: f64 = 0.05;
const MAX_PATH_PIECES: u32 = 8;
/// The most that a tool turns along one piece of its path, in radians.
const PIECE_TURN: f64 = PI / 8.0;
/// At the crossing, the surface must be this near ahead of the tip, in metres.
const AT_SURFACE: f64 = 1e-3;

/// Judges a tool that first touches a target at `contact`, looking no further than `end`.
pub(crate) fn judge(
    survey: &Survey<'_>,
    context: &HitContext<'_>,
    contact: &Contact<'_>,
    end: f64,
) -> Verdict {
    let (bound, limit) = tightest_bound(survey, contact.near);
    let end = end.min(limit);
    let result = match crossing(survey, end) {
        Ok(Some(crossing)) => verify(survey, context, &crossing),
        // The touch is late, so the tip may cross after `end`. The next segment can still judge it.
        Ok(None) if contact.time > context.due_within.max((context.due_within + end) / 2.0) => {
            return Verdict::Wait;
        }
        Ok(None) if contact.time > end => Err(Rejection::Unverified(bound).into()),
        Ok(None) => Err(why_no_crossing(survey, contact).into()),
        Err(bound) => Err(Rejection::Unverified(bound).into()),
    };
    Verdict::on(contact, result)
}

/// How far ahead the tip may be followed, in seconds, and what limits that.
fn tightest_bound(survey: &Survey<'_>, near: &Nearby<'_>) -> (SearchBound, f64) {
    let speed = tip_relative_to(survey, near)
        .velocity(survey.tool.tip, 0.0)
        .norm();
    let turn = f64::from(MAX_PATH_PIECES) * PIECE_TURN;
    let others = [
        (SearchBound::Reach, MAX_REACH * survey.tool.unit / speed),
        (SearchBound::Turn, turn / turning_rate(survey, near)),
    ];
    others.into_iter().fold(
        (SearchBound::Time, MAX_TIME),
        |a, b| if b.1 < a.1 { b } else { a },
    )
}

fn turning_rate(survey: &Survey<'_>, near: &Nearby<'_>) -> f64 {
    (survey.tool.flight.spin - near.flight.spin).norm()
}

fn tip_relative_to(survey: &Survey<'_>, near: &Nearby<'_>) -> RelativeFlight {
    RelativeFlight {
        pivot: survey.tool.tip,
        spin_speed: 0.0,
        ..survey.tool.relative_to(near)
    }
}

/// Where the tip's path first crosses a target, up to `end`.
fn crossing<'s>(survey: &'s Survey<'s>, end: f64) -> Result<Option<Contact<'s>>, SearchBound> {
    let on_path = |near: &&Nearby<'_>| near.penetrable && is_candidate(survey, near, end);
    let candidates = survey.pieces.iter().filter(on_path);
    if candidates.clone().nth(MAX_CANDIDATES).is_some() {
        return Err(SearchBound::Candidates);
    }
    // A tip that is already through a mesh will never cross it, so look behind the tip first.
    if let Some(behind) = survey.entry(0.0, 0.0, |near| near.penetrable) {
        let gap = Gap {
            distance: behind.ahead,
            normal: behind.normal,
            point: behind.tip,
        };
        return Ok(Some(Contact {
            near: behind.near,
            time: 0.0,
            gap,
        }));
    }
    Ok(earliest(
        candidates.filter_map(|near| follow_tip(survey, near, end)),
    ))
}

/// Whether the tip may reach the piece. Its curved path stays within `bend` of the chord.
fn is_candidate(survey: &Survey<'_>, near: &Nearby<'_>, end: f64) -> bool {
    let (relative, tip) = (tip_relative_to(survey, near), survey.tool.tip);
    let chord = Shape::Segment([tip, place(&relative.pose(end), tip)].map(narrow));
    let bend =
        (relative.turning_acceleration(end) + relative.tool.acceleration.norm()) * end * end / 8.0;
    Gap::between(&chord.into(), &near.piece).distance <= bend + AT_SURFACE * survey.tool.unit
}

fn follow_tip<'s>(survey: &Survey<'_>, near: &'s Nearby<'s>, end: f64) -> Option<Contact<'s>> {
    let (relative, tip) = (
        tip_relative_to(survey, near),
        Shape::Point(narrow(survey.tool.tip)).into(),
    );
    let pieces = (turning_rate(survey, near) * end / PIECE_TURN).ceil() as u32;
    let pieces = pieces.clamp(1, MAX_PATH_PIECES);
    let (time, gap) = (0..pieces).find_map(|piece| {
        let interval = [piece, piece + 1].map(|i| end * f64::from(i) / f64::from(pieces));
        relative.first_touch(&tip, &near.piece, Threshold::at(0.0), interval)
    })?;
    Some(Contact { near, time, gap })
}

/// Checks every rule afresh, with the tool as it is at the crossing.
fn verify(
    survey: &Survey<'_>,
    context: &HitContext<'_>,
    crossing: &Contact<'_>,
) -> Result<Hit, Failure> {
    if let Some(retreat_left) = context.retreat_left {
        return Err(Rejection::MustRetreat {
            distance: retreat_left as f32,
        }
        .into());
    }
    let unit = survey.tool.unit;
    let entry = find_entry(survey, crossing, AT_SURFACE * unit)?;
    let angle = rules::angle(entry.axis, entry.normal, &survey.tool.options)?;
    let mut predicted = context
        .predicted
        .iter()
        .filter(|(of, _)| *of == entry.near.collider)
        .peekable();
    if predicted.peek().is_some() && !predicted.any(|(_, part)| *part == entry.near.part) {
        return Err(Rejection::OtherPart.into());
    }

    rules::depth(
        (entry.point() - entry.tip).dot(&entry.normal),
        rules::STRICT_DEPTH * unit,
        unit,
    )?;
    rules::tip_leads(survey.tool.lead(&entry.pose, entry.normal), unit)?;
    let speed = rules::motion(tip_velocity(survey, &entry), entry.axis, entry.normal, unit)?;
    check_blockers(survey, &entry, angle, speed)
}

/// The reason to give when the tool touches a target but its tip does not cross it.
fn why_no_crossing(survey: &Survey<'_>, contact: &Contact<'_>) -> Rejection {
    let (tool, normal) = (&survey.tool, contact.gap.normal);
    let pose = tool.relative_to(contact.near).pose(contact.time);
    let angle = rules::angle(pose.rotation * tool.axis, normal, &tool.options);
    let result = angle.and_then(|_| rules::tip_leads(tool.lead(&pose, normal), tool.unit));
    result.err().unwrap_or(Rejection::NoEntry)
}
