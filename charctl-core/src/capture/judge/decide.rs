//! Picks the hit to judge, and hands it to the tip's model.

use super::verdict::{Case, Fault, MAX_REACH, Verdict, refusal, refusal_at};
use super::{leading_support, strict_predictive};
use crate::capture::event::{Rejection, SearchBound};
use crate::capture::find::forecast::{grace, wall_hit};
use crate::capture::find::survey::{Near, Survey, earliest};
use crate::capture::state::memory::{Memory, Refusal};
use crate::math::{narrow, widen};

/// Judges the hit on a target that the engine would act on within the next slice of the step.
pub(crate) fn judge(survey: &Survey<'_>, case: &Case<'_>) -> Verdict {
    let end = case.urgent + grace(survey.blade.flight.velocity.norm());
    let hits = survey.hits(end, |near| near.penetrable);
    let contact = earliest(hits.filter(|contact| !contact.is_refused(case.memory)));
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
pub(crate) fn judge_wall(survey: &Survey<'_>, memory: &Memory, end: f64) -> Verdict {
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
