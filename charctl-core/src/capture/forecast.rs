//! When a flying tool must next be judged.

use super::flight::Level;
use super::memory::{Memory, RETREAT};
use super::survey::{Contact, Near, Survey, earliest};
use crate::backend::{BodyKind, ColliderId};

/// How far a step reaches, in seconds from now.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    /// To the next point where the step can be split.
    pub slice: f64,
    /// To its end.
    pub rest: f64,
}

impl Span {
    /// A hit this long before a split may fall on the other side of it.
    fn caution(&self) -> f64 {
        self.slice / 2.0
    }

    /// How far ahead a forecast looks.
    pub(super) fn horizon(&self) -> f64 {
        self.rest + self.caution()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Forecast {
    /// From when the engine may take the tool's velocity at a target, if that is in this step.
    pub deadline: Option<f64>,
    /// The sub-shapes of targets that it may hit.
    pub parts: Vec<(ColliderId, u32)>,
    /// It is closing on a target that is within `capture_gap`.
    pub is_within_gap: bool,
    /// It is within the standoff of a target.
    pub is_touching: bool,
    /// It hits something that is not penetrable first.
    pub hits_wall: bool,
}

impl Forecast {
    /// Whether a target must be judged before the step can next be split.
    pub(super) fn meets_target(&self, span: Span) -> bool {
        self.is_within_gap || self.deadline.is_some_and(|deadline| deadline <= span.slice)
    }

    pub(super) fn is_due(&self, span: Span) -> bool {
        self.hits_wall || self.meets_target(span)
    }
}

/// Looks ahead over the rest of the step. `gravity` is its strength, in m/s².
pub(super) fn forecast(survey: &Survey<'_>, memory: &Memory, span: Span, gravity: f64) -> Forecast {
    let blade = &survey.blade;
    let mut forecast = Forecast::default();
    for (part, now) in survey.pairs(|near| near.penetrable) {
        let near = now.near;
        let is_touching = now.gap.distance <= near.standoff;
        forecast.is_touching |= is_touching;
        forecast.is_within_gap |= is_within_gap(survey, memory, &now);
        let contact = if is_touching {
            // A tool that lies on a target must not split every step.
            let touch = survey.touch(part, near, Level::at(0.0), span.horizon());
            let hit = touch.filter(|contact| blade.is_closing(contact));
            hit.map(|hit| Contact {
                time: (hit.time - span.caution()).max(0.0),
                ..hit
            })
        } else {
            let level = Level {
                gap: near.standoff,
                doubt: doubt(survey, near, gravity),
            };
            survey.touch(part, near, level, span.rest)
        };
        if let Some(contact) = contact.filter(|contact| !memory.has_refused(contact)) {
            forecast.deadline = Some(
                forecast
                    .deadline
                    .map_or(contact.time, |t| t.min(contact.time)),
            );
            forecast.parts.push((near.collider, near.part));
        }
    }
    forecast.hits_wall = wall_hit(survey, memory, forecast.deadline.unwrap_or(span.rest)).is_some();
    forecast
}

/// The acceleration that free flight leaves out: the engine's own way of integrating, the wobble
/// of a spinning body, and the fall of a loose target.
fn doubt(survey: &Survey<'_>, near: &Near<'_>, gravity: f64) -> f64 {
    let flight = &survey.blade.flight;
    let fall = if near.kind == BodyKind::Dynamic {
        gravity
    } else {
        0.0
    };
    flight.acceleration.norm() + flight.spin.norm() * survey.blade.swing() + fall
}

/// Whether `LeadingSupport` may take `now` as a hit without waiting for the touch.
pub(super) fn is_within_gap(survey: &Survey<'_>, memory: &Memory, now: &Contact<'_>) -> bool {
    let options = &survey.blade.options;
    !options.is_strict()
        && now.gap.distance <= options.capture_gap.into()
        && survey.blade.is_closing(now)
        && !memory.has_refused(now)
}

/// The first new hit, up to `end`, on something that is not penetrable.
pub(super) fn wall_hit<'s>(
    survey: &'s Survey<'s>,
    memory: &Memory,
    end: f64,
) -> Option<Contact<'s>> {
    let hits = survey.hits(end, |near| !near.penetrable && !near.is_loose_tool);
    earliest(hits.filter(|contact| !memory.has_refused(contact)))
}

/// Forgets the refusals of surfaces that the tool has left.
pub(super) fn lift_refusals(survey: Option<&Survey<'_>>, memory: &mut Memory) {
    let Some(survey) = survey else {
        return memory.refusals.clear();
    };
    let gap = f64::from(survey.blade.options.capture_gap);
    memory.refusals.retain(|refusal| {
        survey
            .pairs(|near| near.collider == refusal.collider)
            .any(|(_, now)| {
                now.gap.distance <= now.near.standoff.max(gap) + RETREAT && refusal.covers(&now)
            })
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::capture::fixture::{Throw, wall};
    use crate::math::V3d;

    const STEP: Span = Span {
        slice: 0.004,
        rest: 0.016,
    };

    fn deadline(throw: &Throw, distance: f64) -> Option<f64> {
        forecast(
            &throw.at(vec![wall(distance)]),
            &Memory::default(),
            STEP,
            0.0,
        )
        .deadline
    }

    #[test]
    fn the_deadline_is_a_standoff_short_of_the_surface() {
        assert!((deadline(&Throw::rod(), 0.107).unwrap() - 0.01).abs() < 1e-5);
        assert_eq!(deadline(&Throw::rod(), 0.168), None);
    }

    #[test]
    fn a_tool_that_slides_along_a_target_has_no_deadline() {
        let sliding = Throw {
            velocity: V3d::z() * 5.0,
            ..Throw::rod()
        };
        assert_eq!(deadline(&sliding, 0.0), None);
    }
}
