//! Throws that the `LeadingSupport` model judges.

use super::judging::Judged;
use crate::capture::event::Rejection;
use crate::capture::find::fixture::{Throw, ball, block, heading, impenetrable, plate, wall};
use crate::capture::state::memory::{Memory, SpinSample};
use crate::math::{V3, V3d};

#[test]
fn a_corner_may_land_before_the_tip() {
    let hit = Throw::rod().turned(30.0).judge(vec![wall(0.03)]).unwrap();
    assert!((hit.angle - 30_f64.to_radians()).abs() < 1e-6);
    assert!((hit.ahead - 0.01 * 30_f64.to_radians().tan()).abs() < 1e-4);
}

#[test]
fn the_back_and_the_side_are_told_by_their_angle() {
    for (degrees, distance) in [(180.0, 0.32), (90.0, 0.03)] {
        let throw = Throw {
            velocity: V3d::x() * 10.0,
            ..Throw::rod().turned(degrees)
        };
        let Err(Rejection::Angle { angle, .. }) = throw.judge(vec![wall(distance)]) else {
            panic!("{degrees}° was not rejected for its angle");
        };
        assert!((f64::from(angle) - degrees.to_radians()).abs() < 1e-4);
    }
}

#[test]
fn the_surface_ends_at_its_edge() {
    let edge_at = |z: f64| vec![block([0.28, 0.0, z + 1.0], [0.25, 1.0, 1.0])];
    assert!(Throw::rod().judge(edge_at(-0.002)).is_ok());
    assert_eq!(
        Throw::rod().judge(edge_at(0.002)).err(),
        Some(Rejection::NoEntry)
    );
}

#[test]
fn the_probe_must_reach_the_entry() {
    let mut throw = Throw::rod().turned(30.0);
    throw.options.probe_length = 0.006;
    assert!(throw.judge(vec![wall(0.03)]).is_ok());
    throw.options.probe_length = 0.005;
    assert_eq!(
        throw.judge(vec![wall(0.03)]).err(),
        Some(Rejection::NoEntry)
    );
}

#[test]
fn a_tool_that_starts_inside_may_be_capture_overlap_deep() {
    assert!(Throw::rod().judge(vec![wall(-0.009)]).is_ok());
    assert!(matches!(
        Throw::rod().judge(vec![wall(-0.011)]),
        Err(Rejection::TooDeep { .. })
    ));
}

#[test]
fn a_slow_tool_sticks_from_capture_gap_and_no_farther() {
    let slow = Throw {
        velocity: V3d::x() * 0.05,
        ..Throw::rod()
    };
    assert!(slow.judge(vec![wall(0.009)]).is_ok());
    assert!(
        slow.result(vec![wall(0.011)], &Memory::default(), &[])
            .is_none()
    );
}

#[test]
fn a_tight_curve_gives_normals_that_disagree() {
    let glancing = |radius: f64| {
        let centre = V3d::x() * 0.03 + heading(25.0) * radius;
        Throw::rod().judge(vec![ball(centre, radius)])
    };
    assert!(glancing(1.0).is_ok());
    assert!(matches!(
        glancing(0.04),
        Err(Rejection::NormalsDisagree { .. })
    ));
}

#[test]
fn a_guard_that_lands_first_must_be_near_the_front() {
    let with_guard = |behind: f32| {
        let throw = Throw::rod()
            .turned(35.0)
            .with_block([-behind, 0.0, 0.0], [0.005, 0.005, 0.2]);
        throw.judge(vec![wall(0.08)])
    };
    assert!(with_guard(0.09).is_ok());
    assert!(matches!(
        with_guard(0.12),
        Err(Rejection::NotLeading { .. })
    ));
}

#[test]
fn a_solid_in_the_way_of_any_part_blocks() {
    assert_eq!(
        Throw::rod().judge(vec![wall(0.03), plate(0.02)]).err(),
        Some(Rejection::Blocked)
    );
    let beside = |z: f64| {
        let post = impenetrable(block([0.015, 0.0, z + 0.1], [0.005, 1.0, 0.1]));
        Throw::rod().judge(vec![wall(0.03), post])
    };
    assert_eq!(beside(0.005).err(), Some(Rejection::Blocked));
    assert!(beside(0.0101).is_ok());
}

#[test]
fn a_solid_behind_the_surface_limits_the_depth() {
    let hit = Throw::rod().judge(vec![wall(0.03), plate(0.07)]).unwrap();
    assert!((hit.depth_limit - 0.04).abs() < 1e-4);
}

#[test]
fn a_spin_sample_replaces_the_spin_and_nothing_else() {
    let clear_spin = Some(SpinSample {
        spin: V3::zeros(),
        age: 0.01,
    });
    let memory = Memory {
        clear_spin,
        ..Memory::default()
    };
    let spinning = Throw {
        spin: V3d::x() * 5.0,
        ..Throw::rod()
    };
    assert!(matches!(
        spinning.judge(vec![wall(0.0)]),
        Err(Rejection::Spin { .. })
    ));
    assert!(
        spinning
            .result(vec![wall(0.0)], &memory, &[])
            .unwrap()
            .is_ok()
    );
    assert!(
        spinning
            .turned(45.0)
            .result(vec![wall(0.01)], &memory, &[])
            .unwrap()
            .is_err()
    );
}
