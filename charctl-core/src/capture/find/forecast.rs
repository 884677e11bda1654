//! When a flying tool must next be judged.

use super::survey::{Contact, Nearby, Survey, earliest};
use super::sweep::{Gap, Threshold};
use crate::backend::{BodyKind, ColliderId};
use crate::capture::state::memory::Memory;

/// The most time that a tool is given to cross the standoff, in seconds.
const MAX_STANDOFF_TIME: f64 = 0.025;
/// The most that it may travel meanwhile, in metres. A glancing tool travels farthest.
const MAX_STANDOFF_TRAVEL: f64 = 0.15;

/// A hit is judged before the tool reaches the standoff. This is how much longer a tool at `speed` m/s
/// is followed, so that it reaches the surface.
pub(crate) fn standoff_time(speed: f64) -> f64 {
    MAX_STANDOFF_TIME.min(MAX_STANDOFF_TRAVEL / speed)
}

/// What is left of a step, in seconds from now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeLeft {
    /// To the next point where the step can be split.
    pub to_split: f64,
    /// To its end.
    pub to_end: f64,
}

impl TimeLeft {
    /// How long before a touch an engine that already has the contact may slow the tool. Rapier
    /// ends each substep by slowing what would touch in the next.
    fn braking_lead(&self) -> f64 {
        1.5 * self.to_split
    }

    /// How far ahead a forecast for a tool at `speed` m/s looks.
    pub(crate) fn horizon(&self, speed: f64) -> f64 {
        self.to_end + self.braking_lead() + standoff_time(speed)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Forecast {
    /// The earliest time at which a target may slow the tool, if that is in this step.
    pub deadline: Option<f64>,
    /// The sub-shapes of targets that it may hit.
    pub parts: Vec<(ColliderId, u32)>,
    /// Its tip is closing on a target that is within `capture_gap`.
    pub is_within_gap: bool,
    /// It is within the standoff of a target.
    pub is_touching: bool,
    /// It will hit a target that is near enough for the engine to have a contact with it.
    pub has_engine_contact: bool,
    /// It first hits something that is not penetrable, within so many seconds.
    pub impenetrable_within: Option<f64>,
}

impl Forecast {
    /// Whether a target must be judged before the step can next be split.
    pub(crate) fn is_target_due(&self, time_left: TimeLeft) -> bool {
        self.is_within_gap
            || self
                .deadline
                .is_some_and(|deadline| deadline <= time_left.to_split)
    }

    pub(crate) fn is_due(&self, time_left: TimeLeft) -> bool {
        self.impenetrable_within.is_some() || self.is_target_due(time_left)
    }

    /// A hit up to this many seconds ahead cannot be left for the next segment.
    pub(crate) fn due_within(&self, time_left: TimeLeft) -> f64 {
        time_left.to_split
            + if self.has_engine_contact {
                time_left.braking_lead()
            } else {
                0.0
            }
    }

    fn add_hit(&mut self, near: &Nearby<'_>, deadline: f64, time_left: TimeLeft) {
        if deadline <= time_left.to_end {
            self.deadline = Some(self.deadline.map_or(deadline, |other| other.min(deadline)));
        }
        self.parts.push((near.collider, near.part));
    }
}

/// Looks ahead over the rest of the step. `gravity` is its strength, in m/s².
pub(crate) fn forecast(
    survey: &Survey<'_>,
    memory: &Memory,
    time_left: TimeLeft,
    gravity: f64,
) -> Forecast {
    let speed = survey.speed();
    let horizon = time_left.horizon(speed / survey.tool.unit);
    let mut forecast = Forecast::default();
    for (part, now) in survey.pairs(|near| near.penetrable) {
        let near = now.near;
        let first_contact = |threshold| {
            survey
                .touch(part, near, threshold, horizon)
                .filter(|contact| !contact.was_rejected(memory))
        };
        forecast.is_within_gap |= is_within_gap(survey, memory, &now);
        if now.gap.distance <= near.standoff {
            // Set no deadline. Otherwise a tool that lies on a target would split every step.
            forecast.is_touching = true;
        } else if let Some(contact) = first_contact(Threshold {
            gap: near.standoff,
            acceleration_error: acceleration_error(survey, near, gravity),
        }) {
            forecast.add_hit(near, contact.time, time_left);
        }
        if now.gap.distance <= near.standoff + near.margin
            && let Some(hit) =
                first_contact(Threshold::at(0.0)).filter(|hit| survey.tool.is_closing(hit))
        {
            forecast.has_engine_contact = true;
            forecast.add_hit(
                near,
                (hit.time - time_left.braking_lead()).max(0.0),
                time_left,
            );
        }
    }
    // Look a little past the step, because the engine may slow the tool before it touches. Stay
    // within the tool's radius. Otherwise the rejection would be forgotten before the hit.
    let after = time_left.braking_lead().min(survey.tool.radius() / speed);
    let end = forecast.deadline.unwrap_or(time_left.to_end + after);
    forecast.impenetrable_within = impenetrable_hit(survey, memory, end).map(|_| end);
    forecast
}

/// The acceleration that free flight leaves out: the engine's own way of integrating, the wobble
/// of a spinning body, and the fall of a loose target.
fn acceleration_error(survey: &Survey<'_>, near: &Nearby<'_>, gravity: f64) -> f64 {
    let flight = &survey.tool.flight;
    let fall = if near.kind == BodyKind::Dynamic {
        gravity
    } else {
        0.0
    };
    flight.acceleration.norm() + flight.spin.norm() * survey.tool.spin_speed() + fall
}

/// Whether `LeadingSupport` may take `now` as a hit without waiting for the touch.
pub(crate) fn is_within_gap(survey: &Survey<'_>, memory: &Memory, now: &Contact<'_>) -> bool {
    let options = &survey.tool.options;
    !options.is_strict()
        && now.gap.distance <= options.capture_gap.into()
        && survey.tool.is_closing(&Contact {
            gap: Gap {
                point: survey.tool.tip,
                ..now.gap
            },
            ..*now
        })
        && !now.was_rejected(memory)
}

/// The first new hit, up to `end`, on something that is not penetrable.
pub(crate) fn impenetrable_hit<'s>(
    survey: &'s Survey<'s>,
    memory: &Memory,
    end: f64,
) -> Option<Contact<'s>> {
    let hits = survey.hits(end, |near| !near.penetrable && !near.is_free_tool);
    earliest(hits.filter(|contact| !contact.was_rejected(memory)))
}

/// Forgets each rejected surface once the tool is far enough from it to turn freely.
pub(crate) fn forget_left_surfaces(survey: Option<&Survey<'_>>, memory: &mut Memory) {
    let Some(survey) = survey else {
        return memory.rejected.clear();
    };
    let turning_room = survey.tool.radius();
    memory.rejected.retain(|surface| {
        survey
            .pairs(|near| near.collider == surface.collider)
            .any(|(_, now)| {
                now.gap.distance <= now.near.standoff + turning_room
                    && surface.matches(now.near.collider, now.gap.normal)
            })
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::capture::find::fixture::{Throw, wall};
    use crate::math::V3d;

    const STEP: TimeLeft = TimeLeft {
        to_split: 0.004,
        to_end: 0.016,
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
