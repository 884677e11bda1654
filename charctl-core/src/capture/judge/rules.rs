//! The rules that a hit must pass, each a pure function of a few figures.
//!
//! `axis` is the tip's and `normal` the surface's, outward. Both are unit vectors. A metre is
//! `unit` long.

use crate::capture::event::Rejection;
use crate::capture::find::survey::RESTING_SPEED;
use crate::capture::state::options::Options;
use crate::math::V3d;

/// The slip that is allowed however slow the hit is, in m/s.
const LEAST_SLIP_LIMIT: f64 = 0.25;
/// The slip limit grows with the tangent of `max_angle` only up to this.
const WIDEST_SLIP_ANGLE: f64 = 80_f64.to_radians();
/// How far the normals at the touch and at the entry may differ. A flat face has one normal, so
/// this only affects curved and faceted targets.
const NORMAL_AGREEMENT: f64 = 8_f64.to_radians();
/// The front region of a tool, as a share of its length behind the tip.
const FRONT_SHARE: f64 = 1.0 / 3.0;
/// How far a strict tip may be from its tool's leading surface, in metres.
const STRICT_LEAD: f64 = 1e-5;
/// How deep a strict tip may already be, in metres.
pub(crate) const STRICT_DEPTH: f64 = 0.002;
/// The error that a sweep leaves in a distance, in metres.
const MEASURING_ERROR: f64 = 2e-5;
/// What single precision adds to an angle, in radians.
const ANGLE_ERROR: f64 = 1e-6;

pub(crate) type RuleResult<T = ()> = Result<T, Rejection>;

fn between(a: V3d, b: V3d) -> f64 {
    libm::atan2(a.cross(&b).norm(), a.dot(&b))
}

fn at_most(value: f64, limit: f64, slack: f64, reject: fn(f32, f32) -> Rejection) -> RuleResult {
    if value <= limit + slack {
        Ok(())
    } else {
        Err(reject(value as f32, limit as f32))
    }
}

/// Gives the angle.
pub(crate) fn angle(axis: V3d, normal: V3d, options: &Options) -> RuleResult<f64> {
    let angle = between(axis, -normal);
    let reject = |angle, limit| Rejection::Angle { angle, limit };
    at_most(angle, options.max_angle.into(), ANGLE_ERROR, reject).map(|()| angle)
}

/// Gives the speed along the axis.
pub(crate) fn motion(velocity: V3d, axis: V3d, normal: V3d, unit: f64) -> RuleResult<f64> {
    let (axial, inward) = (velocity.dot(&axis), -velocity.dot(&normal));
    if axial > RESTING_SPEED * unit && inward > RESTING_SPEED * unit {
        Ok(axial)
    } else {
        Err(Rejection::Motion {
            axial: axial as f32,
            inward: inward as f32,
        })
    }
}

pub(crate) fn slip(
    velocity: V3d,
    axis: V3d,
    normal: V3d,
    options: &Options,
    unit: f64,
) -> RuleResult {
    let slower = velocity.dot(&axis).min(-velocity.dot(&normal));
    let spread = libm::tan(f64::from(options.max_angle).min(WIDEST_SLIP_ANGLE));
    let limit = (slower * spread).max(LEAST_SLIP_LIMIT * unit);
    let reject = |speed, limit| Rejection::Slip { speed, limit };
    at_most(outside_wedge(velocity, axis, -normal), limit, 0.0, reject)
}

/// The distance from `v` to the flat wedge between the unit vectors `a` and `b`.
fn outside_wedge(v: V3d, a: V3d, b: V3d) -> f64 {
    let off_edge = |edge: V3d| (v - edge * v.dot(&edge).max(0.0)).norm();
    let is_between = |across: &V3d| a.cross(&v).dot(across) > 0.0 && v.cross(&b).dot(across) > 0.0;
    match a.cross(&b).try_normalize(ANGLE_ERROR).filter(is_between) {
        Some(across) => v.dot(&across).abs(),
        None => off_edge(a).min(off_edge(b)),
    }
}

pub(crate) fn spin(relative: V3d, options: &Options) -> RuleResult {
    let reject = |spin, limit| Rejection::Spin { spin, limit };
    at_most(relative.norm(), options.max_spin.into(), 0.0, reject)
}

/// `gap` is the leading support's, and negative inside the surface.
pub(crate) fn nearness(gap: f64, options: &Options, unit: f64) -> RuleResult {
    let too_far = |gap, limit| Rejection::TooFar { gap, limit };
    at_most(
        gap,
        options.capture_gap.into(),
        MEASURING_ERROR * unit,
        too_far,
    )?;
    depth(-gap, options.capture_overlap.into(), unit)
}

pub(crate) fn depth(depth: f64, limit: f64, unit: f64) -> RuleResult {
    at_most(depth, limit, MEASURING_ERROR * unit, |depth, limit| {
        Rejection::TooDeep { depth, limit }
    })
}

pub(crate) fn agreement(at_touch: V3d, at_entry: V3d) -> RuleResult {
    let reject = |angle, limit| Rejection::NormalsDisagree { angle, limit };
    at_most(between(at_touch, at_entry), NORMAL_AGREEMENT, 0.0, reject)
}

/// The support is `behind` the tip along the axis, and the tool's back end is `length` behind it.
pub(crate) fn front_region(behind: f64, length: f64, unit: f64) -> RuleResult {
    at_most(
        behind,
        length * FRONT_SHARE,
        MEASURING_ERROR * unit,
        not_leading,
    )
}

/// The tool's leading surface is `lead` nearer to the target than its tip.
pub(crate) fn tip_leads(lead: f64, unit: f64) -> RuleResult {
    at_most(lead.abs(), STRICT_LEAD * unit, 0.0, not_leading)
}

fn not_leading(distance: f32, limit: f32) -> Rejection {
    Rejection::NotLeading { distance, limit }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::capture::find::fixture::{heading, options};

    const WALL: V3d = V3d::new(-1.0, 0.0, 0.0);

    #[test]
    fn the_angle_is_taken_from_the_inward_normal() {
        let passes = |degrees| angle(heading(degrees), WALL, &options()).is_ok();
        assert!(passes(0.0) && passes(39.9) && passes(-39.9));
        assert!(!passes(40.1) && !passes(90.0) && !passes(180.0));
    }

    #[test]
    fn motion_must_go_both_along_the_axis_and_into_the_surface() {
        let passes = |degrees| motion(heading(degrees), heading(30.0), WALL, 1.0).is_ok();
        assert!(passes(89.0) && passes(-59.0));
        assert!(!passes(91.0) && !passes(-61.0));
        assert!(motion(V3d::zeros(), V3d::x(), WALL, 1.0).is_err());
    }

    #[test]
    fn slip_is_limited_by_the_slower_part_of_the_motion() {
        let passes = |x, z| slip(V3d::new(x, 0.0, z), V3d::x(), WALL, &options(), 1.0).is_ok();
        assert!(passes(2.0, 1.67) && !passes(2.0, 1.69));
        assert!(passes(0.1, 0.24) && !passes(0.1, 0.26));
    }

    #[test]
    fn the_slip_limit_stops_growing_at_80_degrees() {
        let wide = Options {
            max_angle: 89_f32.to_radians(),
            ..options()
        };
        let passes = |z| slip(V3d::new(1.0, 0.0, z), V3d::x(), WALL, &wide, 1.0).is_ok();
        assert!(passes(5.6) && !passes(5.7));
    }

    #[test]
    fn motion_inside_the_wedge_is_no_slip() {
        let outside = |v| outside_wedge(v, heading(35.0), V3d::x());
        assert!(outside(heading(10.0) * 100.0) < 1e-12);
        assert!((outside(heading(10.0) + V3d::y() * 0.3) - 0.3).abs() < 1e-12);
        assert!((outside(heading(65.0)) - 0.5).abs() < 1e-12);
        assert!((outside(heading(-30.0)) - 0.5).abs() < 1e-12);
    }

    #[test]
    fn each_plain_limit_passes_just_under_and_fails_just_over() {
        let options = options();
        let rules: [(&dyn Fn(f64) -> RuleResult, f64); 8] = [
            (&|x| spin(V3d::z() * x, &options), 0.5),
            (&|x| nearness(x, &options, 1.0), 0.01),
            (&|x| nearness(x, &options, 1.0), -0.01),
            (&|x| depth(x, STRICT_DEPTH, 1.0), 0.002),
            (&|x| agreement(heading(x), V3d::x()), 8.0),
            (&|x| front_region(x, 0.3, 1.0), 0.1),
            (&|x| tip_leads(x, 1.0), 1e-5),
            (&|x| tip_leads(x, 1.0), -1e-5),
        ];
        for (rule, limit) in rules {
            assert_eq!(rule(limit * 0.98), Ok(()), "under {limit}");
            assert!(rule(limit * 1.02).is_err(), "over {limit}");
            assert!(rule(f64::NAN).is_err());
        }
    }
}
