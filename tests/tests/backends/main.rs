//! The conformance suite on sound and broken backends, and the same walk in two engines.

mod broken;
mod forgetful;
mod rapier;
mod same_path;

use block_world::BlockWorld;
use charctl_core::conformance::{self, Duty, Feature, Verdict};

use crate::rapier::{AsSets, AsWorld};

#[test]
fn a_rapier_world_passes_with_nothing_skipped() {
    let report = conformance::run(AsWorld::new);
    report.assert_passed();
    assert_eq!(report.skipped().count(), 0);
}

#[test]
fn rapiers_sets_pass_with_nothing_skipped() {
    let report = conformance::run(|gravity| AsSets(AsWorld::new(gravity)));
    report.assert_passed();
    assert_eq!(report.skipped().count(), 0);
}

#[test]
fn rapier_passes_the_checks_of_capture_with_nothing_skipped() {
    for report in [
        conformance::run_capture(AsWorld::new),
        conformance::run_capture(|gravity| AsSets(AsWorld::new(gravity))),
    ] {
        report.assert_passed();
        assert_eq!(report.skipped().count(), 0);
        assert!(report.checks().iter().any(|check| check.duty == Duty::Pins));
    }
}

#[test]
fn the_block_world_passes_and_skips_only_what_it_lacks() {
    use Feature::{Cones, Cylinders, Hulls, Meshes, Sensors, Spin};

    let report = conformance::run(BlockWorld::new);
    report.assert_passed();
    let lacks = [Cylinders, Cones, Hulls, Meshes, Sensors, Spin].map(Verdict::Skipped);
    assert!(report.skipped().all(|check| lacks.contains(&check.verdict)));
    for lack in lacks {
        assert!(report.skipped().any(|check| check.verdict == lack));
    }

    let text = report.to_string();
    assert!(text.contains("skipped  nothing near is missed: a mesh: needs Meshes"));
    let (all, skipped) = (report.checks().len(), report.skipped().count());
    let totals = format!("{} passed, 0 failed, {skipped} skipped", all - skipped);
    assert!(text.ends_with(&totals), "{text}");
}
