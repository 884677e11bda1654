//! When a flying tool must next be judged.

use super::survey::{Contact, Near, Survey, earliest};
use super::sweep::{Gap, Level};
use crate::backend::{BodyKind, ColliderId};
use crate::capture::state::memory::Memory;

/// The free flight over the standoff may add this much time, in seconds, and this much distance,
/// in metres, whichever is less. A slow or a glancing tool needs most.
const GRACE: (f64, f64) = (0.025, 0.15);

/// The time past the end of a slice in which a tool at `speed` crosses the standoff.
pub(crate) fn grace(speed: f64) -> f64 {
    GRACE.0.min(GRACE.1 / speed)
}

/// How far a step reaches, in seconds from now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// To the next point where the step can be split.
    pub slice: f64,
    /// To its end.
    pub rest: f64,
}

impl Span {
    /// How long before a touch an engine that already has the contact may take the velocity. Rapier
    /// ends each substep by slowing what would touch in the next.
    fn warning(&self) -> f64 {
        1.5 * self.slice
    }

    /// How far ahead a forecast for a tool at `speed` looks.
    pub(crate) fn horizon(&self, speed: f64) -> f64 {
        self.rest + self.warning() + grace(speed)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Forecast {
    /// From when the engine may take the tool's velocity at a target, if that is in this step.
    pub deadline: Option<f64>,
    /// The sub-shapes of targets that it may hit.
    pub parts: Vec<(ColliderId, u32)>,
    /// Its tip is closing on a target that is within `capture_gap`.
    pub is_within_gap: bool,
    /// It is within the standoff of a target.
    pub is_touching: bool,
    /// It will hit a target that is near enough for the engine to have a contact with it.
    pub is_expected: bool,
    /// It first hits something that is not penetrable, within so many seconds.
    pub wall: Option<f64>,
}

impl Forecast {
    /// Whether a target must be judged before the step can next be split.
    pub(crate) fn meets_target(&self, span: Span) -> bool {
        self.is_within_gap || self.deadline.is_some_and(|deadline| deadline <= span.slice)
    }

    pub(crate) fn is_due(&self, span: Span) -> bool {
        self.wall.is_some() || self.meets_target(span)
    }

    /// A hit up to this many seconds ahead cannot be left for the next segment.
    pub(crate) fn urgent(&self, span: Span) -> f64 {
        span.slice
            + if self.is_expected {
                span.warning()
            } else {
                0.0
            }
    }

    fn note(&mut self, near: &Near<'_>, deadline: f64, span: Span) {
        if deadline <= span.rest {
            self.deadline = Some(self.deadline.map_or(deadline, |other| other.min(deadline)));
        }
        self.parts.push((near.collider, near.part));
    }
}

/// Looks ahead over the rest of the step. `gravity` is its strength, in m/s².
pub(crate) fn forecast(survey: &Survey<'_>, memory: &Memory, span: Span, gravity: f64) -> Forecast {
    let speed = survey.blade.flight.velocity.norm();
    let horizon = span.horizon(speed);
    let mut forecast = Forecast::default();
    for (part, now) in survey.pairs(|near| near.penetrable) {
        let near = now.near;
        let reach = |level| {
            survey
                .touch(part, near, level, horizon)
                .filter(|contact| !contact.is_refused(memory))
        };
        forecast.is_within_gap |= is_within_gap(survey, memory, &now);
        if now.gap.distance <= near.standoff {
            // That alone is no deadline: a tool that lies on a target must not split every step.
            forecast.is_touching = true;
        } else if let Some(contact) = reach(Level {
            gap: near.standoff,
            doubt: doubt(survey, near, gravity),
        }) {
            forecast.note(near, contact.time, span);
        }
        if now.gap.distance <= near.standoff + near.margin
            && let Some(hit) = reach(Level::at(0.0)).filter(|hit| survey.blade.is_closing(hit))
        {
            forecast.is_expected = true;
            forecast.note(near, (hit.time - span.warning()).max(0.0), span);
        }
    }
    // A hit just after the step may be stopped in it. Its refusal must outlast the wait.
    let after = span.warning().min(survey.blade.radius() / speed);
    let end = forecast.deadline.unwrap_or(span.rest + after);
    forecast.wall = wall_hit(survey, memory, end).map(|_| end);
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
pub(crate) fn is_within_gap(survey: &Survey<'_>, memory: &Memory, now: &Contact<'_>) -> bool {
    let options = &survey.blade.options;
    !options.is_strict()
        && now.gap.distance <= options.capture_gap.into()
        && survey.blade.is_closing(&Contact {
            gap: Gap {
                point: survey.blade.tip,
                ..now.gap
            },
            ..*now
        })
        && !now.is_refused(memory)
}

/// The first new hit, up to `end`, on something that is not penetrable.
pub(crate) fn wall_hit<'s>(
    survey: &'s Survey<'s>,
    memory: &Memory,
    end: f64,
) -> Option<Contact<'s>> {
    let hits = survey.hits(end, |near| !near.penetrable && !near.is_loose_tool);
    earliest(hits.filter(|contact| !contact.is_refused(memory)))
}

/// Forgets the refusals of surfaces that the tool has left, by more than it needs to turn round in.
pub(crate) fn lift_refusals(survey: Option<&Survey<'_>>, memory: &mut Memory) {
    let Some(survey) = survey else {
        return memory.refusals.clear();
    };
    let room = survey.blade.radius();
    memory.refusals.retain(|refusal| {
        survey
            .pairs(|near| near.collider == refusal.collider)
            .any(|(_, now)| {
                now.gap.distance <= now.near.standoff + room
                    && refusal.is_of(now.near.collider, now.gap.normal)
            })
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::capture::find::fixture::{Throw, wall};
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
