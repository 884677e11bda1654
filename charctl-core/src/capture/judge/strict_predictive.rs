//! The exact model: the tip's true path is followed to the surface.

use std::f64::consts::PI;

use super::entry::{admit, find_entry, tip_velocity};
use super::rules;
use super::verdict::{Case, Fault, Hit, MAX_REACH, Verdict};
use crate::capture::event::{Rejection, SearchBound};
use crate::capture::find::survey::{Contact, Near, Survey, earliest};
use crate::capture::find::sweep::{Encounter, Gap, Level};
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
    case: &Case<'_>,
    contact: &Contact<'_>,
    end: f64,
) -> Verdict {
    let (bound, limit) = tightest_bound(survey, contact.near);
    let end = end.min(limit);
    let ruling = match crossing(survey, end) {
        Ok(Some(crossing)) => verify(survey, case, &crossing),
        // The next segment sees the whole of a hit that this one sees only the start of.
        Ok(None) if contact.time > case.urgent.max((case.urgent + end) / 2.0) => {
            return Verdict::Wait;
        }
        Ok(None) if contact.time > end => Err(Rejection::Unverified(bound).into()),
        Ok(None) => Err(why_no_crossing(survey, contact).into()),
        Err(bound) => Err(Rejection::Unverified(bound).into()),
    };
    Verdict::on(contact, ruling)
}

/// How far ahead the tip may be followed, in seconds, and what limits that.
fn tightest_bound(survey: &Survey<'_>, near: &Near<'_>) -> (SearchBound, f64) {
    let speed = tip_meets(survey, near)
        .velocity(survey.blade.tip, 0.0)
        .norm();
    let turn = f64::from(MAX_PATH_PIECES) * PIECE_TURN;
    let others = [
        (SearchBound::Reach, MAX_REACH / speed),
        (SearchBound::Turn, turn / turning_rate(survey, near)),
    ];
    others.into_iter().fold(
        (SearchBound::Time, MAX_TIME),
        |a, b| if b.1 < a.1 { b } else { a },
    )
}

fn turning_rate(survey: &Survey<'_>, near: &Near<'_>) -> f64 {
    (survey.blade.flight.spin - near.flight.spin).norm()
}

fn tip_meets(survey: &Survey<'_>, near: &Near<'_>) -> Encounter {
    Encounter {
        pivot: survey.blade.tip,
        swing: 0.0,
        ..survey.blade.meets(near)
    }
}

/// Where the tip's path first crosses a target, up to `end`.
fn crossing<'s>(survey: &'s Survey<'s>, end: f64) -> Result<Option<Contact<'s>>, SearchBound> {
    let on_path = |near: &&Near<'_>| near.penetrable && is_candidate(survey, near, end);
    let candidates = survey.pieces.iter().filter(on_path);
    if candidates.clone().nth(MAX_CANDIDATES).is_some() {
        return Err(SearchBound::Candidates);
    }
    // A tip that is already through a mesh has no path left to cross it on.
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

/// Whether the piece is as near to the chord of the tip's path as the path can bend.
fn is_candidate(survey: &Survey<'_>, near: &Near<'_>, end: f64) -> bool {
    let (encounter, tip) = (tip_meets(survey, near), survey.blade.tip);
    let chord = Shape::Segment([tip, place(&encounter.pose(end), tip)].map(narrow));
    let bend = (encounter.whirl(end) + encounter.tool.acceleration.norm()) * end * end / 8.0;
    Gap::between(&chord.into(), &near.piece).distance <= bend + AT_SURFACE
}

fn follow_tip<'s>(survey: &Survey<'_>, near: &'s Near<'s>, end: f64) -> Option<Contact<'s>> {
    let (encounter, tip) = (
        tip_meets(survey, near),
        Shape::Point(narrow(survey.blade.tip)).into(),
    );
    let pieces = (turning_rate(survey, near) * end / PIECE_TURN).ceil() as u32;
    let pieces = pieces.clamp(1, MAX_PATH_PIECES);
    let (time, gap) = (0..pieces).find_map(|piece| {
        let span = [piece, piece + 1].map(|i| end * f64::from(i) / f64::from(pieces));
        encounter.first_touch(&tip, &near.piece, Level::at(0.0), span)
    })?;
    Some(Contact { near, time, gap })
}

/// Checks every rule afresh, with the tool as it is at the crossing.
fn verify(survey: &Survey<'_>, case: &Case<'_>, crossing: &Contact<'_>) -> Result<Hit, Fault> {
    if let Some(owed) = case.owed {
        return Err(Rejection::MustRetreat {
            distance: owed as f32,
        }
        .into());
    }
    let entry = find_entry(survey, crossing, AT_SURFACE)?;
    let angle = rules::angle(entry.axis, entry.normal, &survey.blade.options)?;
    let mut predicted = case
        .predicted
        .iter()
        .filter(|(of, _)| *of == entry.near.collider)
        .peekable();
    if predicted.peek().is_some() && !predicted.any(|(_, part)| *part == entry.near.part) {
        return Err(Rejection::OtherPart.into());
    }

    rules::depth(
        (entry.point() - entry.tip).dot(&entry.normal),
        rules::STRICT_DEPTH,
    )?;
    rules::tip_leads(survey.blade.lead(&entry.pose, entry.normal))?;
    let speed = rules::motion(tip_velocity(survey, &entry), entry.axis, entry.normal)?;
    admit(survey, &entry, angle, speed)
}

/// The reason for a touch that the tip has no part in.
fn why_no_crossing(survey: &Survey<'_>, contact: &Contact<'_>) -> Rejection {
    let (blade, normal) = (&survey.blade, contact.gap.normal);
    let pose = blade.meets(contact.near).pose(contact.time);
    let angle = rules::angle(pose.rotation * blade.axis, normal, &blade.options);
    let ruling = angle.and_then(|_| rules::tip_leads(blade.lead(&pose, normal)));
    ruling.err().unwrap_or(Rejection::NoEntry)
}
