//! What a hit is judged on, and the result.

use crate::backend::ColliderId;
use crate::capture::event::Rejection;
use crate::capture::find::survey::{Contact, Entry, Near};
use crate::capture::pose::Pose;
use crate::capture::state::memory::{Memory, Refusal};
use crate::math::{V3d, narrow};

/// The longest ray along an axis, and the farthest that a strict tip is followed, in metres.
pub(crate) const MAX_REACH: f64 = 4.0;

/// What a hit is judged on, beside the survey.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Case<'a> {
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
pub(crate) struct Hit {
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
pub(crate) struct Fault {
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
    pub(crate) fn blocked(by: &Near<'_>) -> Self {
        Self {
            reason: Rejection::Blocked,
            blocker: Some(by.collider),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Verdict {
    /// There is no hit yet.
    Wait,
    Capture(Hit),
    /// With the surfaces that it bars, the one that was touched first.
    Reject(Fault, Vec<Refusal>),
}

impl Verdict {
    pub(crate) fn on(contact: &Contact<'_>, ruling: Result<Hit, Fault>) -> Self {
        ruling.map_or_else(
            |fault| Self::Reject(fault, vec![refusal(contact)]),
            Self::Capture,
        )
    }
}

pub(crate) fn refusal(contact: &Contact<'_>) -> Refusal {
    Refusal {
        collider: contact.near.collider,
        normal: narrow(contact.gap.normal),
    }
}

pub(crate) fn refusal_at(entry: &Entry<'_>) -> Refusal {
    Refusal {
        collider: entry.near.collider,
        normal: narrow(entry.normal),
    }
}
