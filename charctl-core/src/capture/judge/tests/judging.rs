//! Judges a throw of the fixture.

use crate::backend::ColliderId;
use crate::capture::event::Rejection;
use crate::capture::find::fixture::Throw;
use crate::capture::find::survey::Near;
use crate::capture::judge::decide::judge;
use crate::capture::judge::verdict::{Case, Hit, Verdict};
use crate::capture::state::memory::Memory;

pub(crate) trait Judged {
    /// `None` if there is no hit yet.
    fn ruling(
        &self,
        pieces: Vec<Near<'static>>,
        memory: &Memory,
        predicted: &[(ColliderId, u32)],
    ) -> Option<Result<Hit, Rejection>>;

    fn judge(&self, pieces: Vec<Near<'static>>) -> Result<Hit, Rejection> {
        self.ruling(pieces, &Memory::default(), &[])
            .expect("the tool should hit something")
    }
}

impl Judged for Throw {
    fn ruling(
        &self,
        pieces: Vec<Near<'static>>,
        memory: &Memory,
        predicted: &[(ColliderId, u32)],
    ) -> Option<Result<Hit, Rejection>> {
        match judge(
            &self.at(pieces),
            &Case {
                memory,
                urgent: self.slice,
                owed: None,
                predicted,
            },
        ) {
            Verdict::Wait => None,
            Verdict::Capture(hit) => Some(Ok(hit)),
            Verdict::Reject(fault, _) => Some(Err(fault.reason)),
        }
    }
}
