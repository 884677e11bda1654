//! The judgement of one hit, and the checks that end it in both models.

use super::flight::Pose;
use super::forecast::wall_hit;
use super::memory::{Memory, Refusal};
use super::survey::{BRUSH, Contact, Entry, Near, Survey, earliest, in_the_way};
use super::{Rejection, SearchBound, leading_support, rules, strict_predictive};
use crate::backend::ColliderId;
use crate::math::{V3d, narrow, widen};

/// The longest ray along an axis, and the farthest that a strict tip is followed, in metres.
pub(super) const MAX_REACH: f64 = 4.0;
/// The free flight over the standoff may add this much time, in seconds, and this much distance,
/// in metres, whichever is less. A slow or a glancing tool needs most.
const GRACE: (f64, f64) = (0.025, 0.15);

/// What a hit is judged on, beside the survey.
#[derive(Clone, Copy, Debug)]
pub(super) struct Case<'a> {
    pub memory: &'a Memory,
    /// A hit up to this many seconds ahead cannot be left for the next segment.
    pub urgent: f64,
    /// How far a blocked tip has yet to draw back.
    pub owed: Option<f64>,
    /// The sub-shapes that the tool was forecast to hit, earlier in this step.
    pub predicted: &'a [(ColliderId, u32)],
}

/// A hit that sticks. Points and directions are where the target is now.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub target: ColliderId,
    /// The tool's flight up to the hit.
    pub pose: Pose,
    pub time: f64,
    pub axis: V3d,
    /// From the tip to `point`, at the hit.
    pub ahead: f64,
    pub point: V3d,
    pub normal: V3d,
    pub angle: f64,
    pub speed: f64,
    /// How deep the tip can go before `max_depth` or another solid stops the tool.
    pub room: f64,
}

/// A rule that failed, and the blocker if that was why.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fault {
    pub reason: Rejection,
    pub blocker: Option<ColliderId>,
}

impl From<Rejection> for Fault {
    fn from(reason: Rejection) -> Self {
        Self {
            reason,
            blocker: None,
        }
    }
}

impl Fault {
    pub(super) fn blocked(by: &Near<'_>) -> Self {
        Self {
            reason: Rejection::Blocked,
            blocker: Some(by.collider),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Verdict {
    /// There is no hit yet.
    Wait,
    Capture(Hit),
    /// With the surfaces that it bars, the one that was touched first.
    Reject(Fault, Vec<Refusal>),
}

impl Verdict {
    pub(super) fn on(contact: &Contact<'_>, ruling: Result<Hit, Fault>) -> Self {
        ruling.map_or_else(
            |fault| Self::Reject(fault, vec![refusal(contact)]),
            Self::Capture,
        )
    }
}

fn refusal(contact: &Contact<'_>) -> Refusal {
    Refusal {
        collider: contact.near.collider,
        normal: narrow(contact.gap.normal),
    }
}

fn refusal_at(entry: &Entry<'_>) -> Refusal {
    Refusal {
        collider: entry.near.collider,
        normal: narrow(entry.normal),
    }
}

/// The time past the end of a slice in which a tool at `speed` crosses the standoff.
pub(super) fn grace(speed: f64) -> f64 {
    GRACE.0.min(GRACE.1 / speed)
}

/// Judges the hit on a target that the engine would act on within the next slice of the step.
pub(super) fn judge(survey: &Survey<'_>, case: &Case<'_>) -> Verdict {
    let end = case.urgent + grace(survey.blade.flight.velocity.norm());
    let hits = survey.hits(end, |near| near.penetrable);
    let contact = earliest(hits.filter(|contact| !case.memory.has_refused(contact)));
    let mut verdict = match contact {
        Some(contact) if !survey.complete => Verdict::on(
            &contact,
            Err(Rejection::Unverified(SearchBound::Geometry).into()),
        ),
        Some(contact) if survey.blade.options.is_strict() => {
            strict_predictive::judge(survey, case, &contact, end)
        }
        Some(contact) => Verdict::on(&contact, leading_support::judge(survey, case, &contact)),
        None if survey.complete => leading_support::judge_early(survey, case),
        None => Verdict::Wait,
    };
    // A touch on a seam has the normal of an edge, so refusals go by the face that the axis enters too.
    let face = match (&verdict, contact) {
        (Verdict::Capture(hit), _) => Some(Refusal {
            collider: hit.target,
            normal: narrow(hit.normal),
        }),
        (Verdict::Reject(..), Some(contact)) => {
            let is_touched = |near: &Near<'_>| near.collider == contact.near.collider;
            survey
                .entry(contact.time, survey.blade.radius(), is_touched)
                .as_ref()
                .map(refusal_at)
        }
        _ => None,
    };
    if face.is_some_and(|face| case.memory.bars(face.collider, widen(face.normal))) {
        return Verdict::Wait;
    }
    if let Verdict::Reject(_, refusals) = &mut verdict {
        refusals.extend(face);
    }
    verdict
}

/// Says why a hit on something that is not penetrable, up to `end`, does not stick.
pub(super) fn judge_wall(survey: &Survey<'_>, memory: &Memory, end: f64) -> Verdict {
    let Some(contact) = wall_hit(survey, memory, end) else {
        return Verdict::Wait;
    };
    let probe = f64::from(survey.blade.options.probe_length).min(MAX_REACH);
    let first = survey.entry(contact.time, probe, |_| true);
    let target = survey.entry(contact.time, probe, |near| near.penetrable);
    match first.filter(|first| !first.near.penetrable).zip(target) {
        Some((first, target)) => Verdict::Reject(
            Fault::blocked(first.near),
            vec![refusal(&contact), refusal_at(&target)],
        ),
        None => Verdict::on(&contact, Err(Rejection::NotPenetrable.into())),
    }
}

/// Where the axis enters a target at the time of `contact`, up to `ahead` of the tip.
pub(super) fn entry<'s>(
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
pub(super) fn tip_velocity(survey: &Survey<'_>, entry: &Entry<'_>) -> V3d {
    survey
        .blade
        .meets(entry.near)
        .velocity(entry.tip, entry.time)
}

/// Makes a hit of an entry that passed its model's rules, unless a solid is in the way.
pub(super) fn admit(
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
