//! A test suite for [`Backend`]s. Needs the `conformance` feature.
//!
//! Implement [`Harness`] to say how to build a small world in your engine, and call [`run`] from a
//! test. It checks each [`Duty`] of a backend, and then walks a character about. A check that needs
//! a [`Feature`] that the engine lacks is reported as skipped.
//!
//! ```no_run
//! # use charctl_core::{conformance::{self, Harness}, nalgebra::Vector3};
//! # fn test<H: Harness>(new_world: fn(Vector3<f32>) -> H) {
//! conformance::run(new_world).assert_passed();
//! # }
//! ```

mod absence;
mod avatars;
mod bench;
mod bodies;
mod capture;
mod gathering;
mod harness;
mod joints;
mod report;
mod walks;

use nalgebra::Vector3;

pub use harness::{CaptureHarness, Feature, Form, Harness, TestBody};
pub use report::{Check, Duty, Report, Verdict};

use self::bench::{Bench, Checked};
#[cfg(doc)]
use crate::Backend;
use crate::backend::Types;

/// Runs every check, each in a world of its own.
///
/// `new_world` makes an empty world with the given gravity, in m/s².
pub fn run<T: Types, H: Harness<T>>(new_world: impl Fn(Vector3<f32>) -> H) -> Report {
    let mut suite = Suite {
        new_world: &new_world,
        checks: Vec::new(),
    };
    gathering::run(&mut suite);
    bodies::run(&mut suite);
    avatars::run(&mut suite);
    joints::run(&mut suite);
    absence::run(&mut suite);
    walks::run(&mut suite);
    Report {
        checks: suite.checks,
    }
}

/// Runs the checks of a [`CaptureBackend`](crate::capture::CaptureBackend), which [`run`] leaves out.
///
/// `new_world` is as for [`run`].
pub fn run_capture<T: Types, H: CaptureHarness<T>>(
    new_world: impl Fn(Vector3<f32>) -> H,
) -> Report {
    let mut suite = Suite {
        new_world: &new_world,
        checks: Vec::new(),
    };
    capture::run(&mut suite);
    Report {
        checks: suite.checks,
    }
}

struct Suite<'a, H> {
    new_world: &'a dyn Fn(Vector3<f32>) -> H,
    checks: Vec<Check>,
}

impl<H> Suite<'_, H> {
    fn check<T: Types>(
        &mut self,
        duty: Duty,
        name: &'static str,
        check: impl FnOnce(&mut Bench<T, H>) -> Checked,
    ) where
        H: Harness<T>,
    {
        let world = (self.new_world)(bench::GRAVITY);
        let result = Bench::new(world).and_then(|mut bench| check(&mut bench));
        self.checks.push(Check {
            duty,
            name,
            verdict: result.err().unwrap_or(Verdict::Passed),
        });
    }
}
