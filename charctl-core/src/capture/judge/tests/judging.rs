//! Judges a throw of the fixture.

use crate::backend::ColliderId;
use crate::capture::event::Rejection;
use crate::capture::find::fixture::Throw;
use crate::capture::find::survey::Nearby;
use crate::capture::judge::decide::judge;
use crate::capture::judge::verdict::{Hit, HitContext, Verdict};
use crate::capture::state::memory::Memory;

pub(crate) trait Judged {
    /// `None` if there is no hit yet.
    fn result(
        &self,
        pieces: Vec<Nearby<'static>>,
        memory: &Memory,
        predicted: &[(ColliderId, u32)],
    ) -> Option<Result<Hit, Rejection>>;

    fn judge(&self, pieces: Vec<Nearby<'static>>) -> Result<Hit, Rejection> {
        self.result(pieces, &Memory::default(), &[])
            .expect("the tool should hit something")
    }
}

impl Judged for Throw {
    fn result(
        &self,
        pieces: Vec<Nearby<'static>>,
        memory: &Memory,
        predicted: &[(ColliderId, u32)],
    ) -> Option<Result<Hit, Rejection>> {
        match judge(
            &self.at(pieces),
            &HitContext {
                memory,
                due_within: self.to_split,
                retreat_left: None,
                predicted,
            },
        ) {
            Verdict::Wait => None,
            Verdict::Capture(hit) => Some(Ok(hit)),
            Verdict::Reject(failure, _) => Some(Err(failure.reason)),
        }
    }
}
