//! What a hit is judged on, and the result.

use crate::backend::ColliderId;
use crate::capture::event::Rejection;
use crate::capture::find::survey::{Contact, Entry, Nearby};
use crate::capture::pose::Pose;
use crate::capture::state::memory::{Memory, RejectedSurface};
use crate::math::{V3d, narrow};

/// What a hit is judged on, beside the survey.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HitContext<'a> {
    pub memory: &'a Memory,
    /// A hit up to this many seconds ahead cannot be left for the next segment.
    pub due_within: f64,
    /// How far a blocked tip has yet to draw back.
    pub retreat_left: Option<f64>,
    /// The sub-shapes that the tool was forecast to hit, earlier in this step.
    pub predicted: &'a [(ColliderId, u32)],
}

/// A hit that sticks. Points and directions are where the target is now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub target: ColliderId,
    /// The tool's displacement up to the hit.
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
    pub depth_limit: f64,
}

/// A rule that failed, and the blocker if that was why.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Failure {
    pub reason: Rejection,
    pub blocker: Option<ColliderId>,
}

impl From<Rejection> for Failure {
    fn from(reason: Rejection) -> Self {
        Self {
            reason,
            blocker: None,
        }
    }
}

impl Failure {
    pub(crate) fn blocked(by: &Nearby<'_>) -> Self {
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
    /// With the surfaces to remember as rejected. The first is the one that was touched.
    Reject(Failure, Vec<RejectedSurface>),
}

impl Verdict {
    pub(crate) fn on(contact: &Contact<'_>, result: Result<Hit, Failure>) -> Self {
        result.map_or_else(
            |failure| Self::Reject(failure, vec![surface_touched(contact)]),
            Self::Capture,
        )
    }
}

pub(crate) fn surface_touched(contact: &Contact<'_>) -> RejectedSurface {
    RejectedSurface {
        collider: contact.near.collider,
        normal: narrow(contact.gap.normal),
    }
}

pub(crate) fn surface_entered(entry: &Entry<'_>) -> RejectedSurface {
    RejectedSurface {
        collider: entry.near.collider,
        normal: narrow(entry.normal),
    }
}
