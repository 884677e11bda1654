//! The tour tells what happened, not what was planned.

use charctl_cli::tour;

#[test]
fn every_station_passes() {
    let visits = tour::run(&tour::level()).unwrap().visits;
    let failed: Vec<_> = visits.iter().filter(|visit| !visit.passed).collect();
    assert!(!visits.is_empty() && failed.is_empty(), "{failed:#?}");
}

#[test]
fn a_wall_across_the_level_fails_the_stations_behind_it() {
    let mut level = tour::level();
    level.block([4.5, 0.0, -9.0], [4.7, 9.0, 9.0]);
    let visits = tour::run(&level).unwrap().visits;
    let passed: Vec<_> = visits
        .iter()
        .filter(|visit| visit.passed)
        .map(|visit| visit.station)
        .collect();
    assert_eq!(passed, ["stairs"]);
}

#[test]
fn names_in_the_side_view_stay_text() {
    let mut level = tour::level();
    level.sign("</text><b>R&D\u{1}", [0.0; 3]);
    assert!(
        tour::run(&level)
            .unwrap()
            .svg
            .contains(">&lt;/text&gt;&lt;b&gt;R&amp;D </text>")
    );
}
