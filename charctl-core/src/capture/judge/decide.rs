//! Picks the hit to judge, and hands it to the tip's model.

use super::verdict::{Failure, HitContext, Verdict, surface_entered, surface_touched};
use super::{leading_support, strict_predictive};
use crate::capture::event::{Rejection, SearchBound};
use crate::capture::find::forecast::{impenetrable_hit, standoff_time};
use crate::capture::find::survey::{Nearby, Survey, earliest};
use crate::capture::state::memory::{Memory, RejectedSurface};
use crate::math::{narrow, widen};

/// Judges the hit on a target that the engine would act on before the step can next be split.
pub(crate) fn judge(survey: &Survey<'_>, context: &HitContext<'_>) -> Verdict {
    let end = context.due_within + standoff_time(survey.speed() / survey.tool.unit);
    let hits = survey.hits(end, |near| near.penetrable);
    let contact = earliest(hits.filter(|contact| !contact.was_rejected(context.memory)));
    let mut verdict = match contact {
        Some(contact) if !survey.complete => Verdict::on(
            &contact,
            Err(Rejection::Unverified(SearchBound::Geometry).into()),
        ),
        Some(contact) if survey.tool.options.is_strict() => {
            strict_predictive::judge(survey, context, &contact, end)
        }
        Some(contact) => Verdict::on(&contact, leading_support::judge(survey, context, &contact)),
        None if survey.complete => leading_support::judge_early(survey, context),
        None => Verdict::Wait,
    };
    // A touch on a seam has an edge's normal, which would not match a later touch. So also look up
    // and remember the face that the axis enters.
    let face = match (&verdict, contact) {
        (Verdict::Capture(hit), _) => Some(RejectedSurface {
            collider: hit.target,
            normal: narrow(hit.normal),
        }),
        (Verdict::Reject(..), Some(contact)) => {
            let is_touched = |near: &Nearby<'_>| near.collider == contact.near.collider;
            survey
                .entry(contact.time, survey.tool.radius(), is_touched)
                .as_ref()
                .map(surface_entered)
        }
        _ => None,
    };
    if face.is_some_and(|face| {
        context
            .memory
            .has_rejected(face.collider, widen(face.normal))
    }) {
        return Verdict::Wait;
    }
    if let Verdict::Reject(_, rejected) = &mut verdict {
        rejected.extend(face);
    }
    verdict
}

/// Says why a hit on something that is not penetrable, up to `end`, does not stick.
pub(crate) fn judge_impenetrable(survey: &Survey<'_>, memory: &Memory, end: f64) -> Verdict {
    let Some(contact) = impenetrable_hit(survey, memory, end) else {
        return Verdict::Wait;
    };
    let probe = survey.tool.probe_length();
    let first = survey.entry(contact.time, probe, |_| true);
    let target = survey.entry(contact.time, probe, |near| near.penetrable);
    match first.filter(|first| !first.near.penetrable).zip(target) {
        Some((first, target)) => Verdict::Reject(
            Failure::blocked(first.near),
            vec![surface_touched(&contact), surface_entered(&target)],
        ),
        None => Verdict::on(&contact, Err(Rejection::NotPenetrable.into())),
    }
}
