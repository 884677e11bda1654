//! Throws that the `StrictPredictive` model judges.

use super::judging::Judged;
use crate::capture::event::{Rejection, SearchBound};
use crate::capture::find::fixture::{TARGET, Throw, block, plate, wall};
use crate::capture::find::survey::Nearby;
use crate::capture::state::memory::Memory;
use crate::math::V3d;

fn unverified(bound: SearchBound) -> Option<Rejection> {
    Some(Rejection::Unverified(bound))
}

#[test]
fn a_spinning_point_is_judged_as_it_arrives() {
    let spinning = |spin: f64| {
        let throw = Throw {
            spin: V3d::y() * spin,
            to_split: 0.02,
            ..Throw::spike().turned(-30.0)
        };
        Throw {
            velocity: V3d::x() * 10.0,
            ..throw
        }
        .judge(vec![wall(0.15)])
    };
    assert!(spinning(-30.0).unwrap().angle < 10_f64.to_radians());
    assert!(matches!(spinning(20.0), Err(Rejection::Angle { .. })));
}

#[test]
fn a_broad_face_passes_only_if_the_tip_is_on_its_leading_surface() {
    let blunt = |degrees| {
        Throw::rod()
            .strict()
            .turned(degrees)
            .judge(vec![wall(0.03)])
    };
    assert!(blunt(0.05).is_ok());
    assert!(matches!(blunt(0.07), Err(Rejection::NotLeading { .. })));
}

#[test]
fn capture_overlap_does_not_widen_the_depth() {
    let mut throw = Throw::spike();
    throw.options.capture_overlap = 0.05;
    assert!(throw.judge(vec![wall(-0.0019)]).is_ok());
    assert!(matches!(
        throw.judge(vec![wall(-0.0021)]),
        Err(Rejection::TooDeep { .. })
    ));
}

#[test]
fn capture_gap_does_not_bring_the_crossing_nearer() {
    let slow = Throw {
        velocity: V3d::x() * 0.05,
        ..Throw::spike()
    };
    assert!(
        slow.result(vec![wall(0.009)], &Memory::default(), &[])
            .is_none()
    );
}

#[test]
fn over_32_candidates_fail_closed() {
    let layers = |count| Throw::spike().judge((0..count).map(|_| wall(0.03)).collect());
    assert!(layers(32).is_ok());
    assert_eq!(layers(33).err(), unverified(SearchBound::Candidates));
}

#[test]
fn over_50_ms_fails_closed() {
    let throw = Throw {
        to_split: 0.1,
        ..Throw::spike()
    };
    assert!(throw.judge(vec![wall(0.49)]).is_ok());
    assert_eq!(
        throw.judge(vec![wall(0.51)]).err(),
        unverified(SearchBound::Time)
    );
}

#[test]
fn over_4_m_fails_closed() {
    let throw = Throw {
        velocity: V3d::x() * 300.0,
        to_split: 0.02,
        ..Throw::spike()
    };
    assert!(throw.judge(vec![wall(3.9)]).is_ok());
    assert_eq!(
        throw.judge(vec![wall(4.1)]).err(),
        unverified(SearchBound::Reach)
    );
}

#[test]
fn over_8_pieces_of_path_fail_closed() {
    let rifled = |spin| Throw {
        spin: V3d::x() * spin,
        to_split: 0.02,
        ..Throw::spike()
    };
    assert!(rifled(310.0).judge(vec![wall(0.1)]).is_ok());
    assert_eq!(
        rifled(320.0).judge(vec![wall(0.1)]).err(),
        unverified(SearchBound::Turn)
    );
}

#[test]
fn the_neighbour_of_the_predicted_part_is_not_the_same() {
    let predicting = |part| {
        let child = |part, z| Nearby {
            part,
            ..block([0.28, 0.0, z], [0.25, 1.0, 1.0])
        };
        let compound = vec![child(0, 0.9), child(1, -1.1)];
        Throw::spike()
            .result(compound, &Memory::default(), &[(TARGET, part)])
            .unwrap()
    };
    assert!(predicting(0).is_ok());
    assert_eq!(predicting(1).err(), Some(Rejection::OtherPart));
}

#[test]
fn a_plate_in_front_blocks() {
    let result = Throw::spike().judge(vec![wall(0.03), plate(0.02)]);
    assert_eq!(result.err(), Some(Rejection::Blocked));
}
