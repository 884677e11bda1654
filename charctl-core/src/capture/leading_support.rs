//! The forgiving model: nearness is measured from the tool's farthest point into the surface.

use super::flight::{Gap, shifted};
use super::forecast::is_within_gap;
use super::rules;
use super::survey::{BRUSH, Contact, Entry, FLUSH, Survey};
use super::verdict::{self, Case, Fault, Hit, MAX_REACH, Verdict};
use crate::math::widen;

/// Judges the tool as it is at `contact`.
pub(super) fn judge(
    survey: &Survey<'_>,
    case: &Case<'_>,
    contact: &Contact<'_>,
) -> Result<Hit, Fault> {
    let (blade, options) = (&survey.blade, &survey.blade.options);
    let entry = verdict::entry(
        survey,
        contact,
        f64::from(options.probe_length).min(MAX_REACH),
    )?;
    let angle = rules::angle(entry.axis, entry.normal, options)?;

    let support = leading_support(survey, &entry);
    let nearness = rules::nearness(support.distance, options);
    if nearness.is_err() && contact.near.collider != entry.near.collider {
        return Err(Fault::blocked(contact.near));
    }
    nearness?;
    rules::agreement(support.normal, entry.normal)?;
    rules::front_region(
        (entry.tip - support.point).dot(&entry.axis),
        blade.reach(-blade.axis),
    )?;

    let velocity = verdict::tip_velocity(survey, &entry);
    let speed = rules::motion(velocity, entry.axis, entry.normal)?;
    rules::slip(velocity, entry.axis, entry.normal, options)?;
    let spin = case
        .memory
        .evidence
        .map_or(blade.flight.spin, |evidence| widen(evidence.spin));
    rules::spin(spin - entry.near.flight.spin, options)?;
    verdict::admit(survey, &entry, angle, speed)
}

/// Judges a slow tool that is within `capture_gap` as it is now. It has not hit anything yet, so a
/// rule that fails is no rejection.
pub(super) fn judge_early(survey: &Survey<'_>, case: &Case<'_>) -> Verdict {
    let pairs = survey.pairs(|near| near.penetrable).map(|(_, now)| now);
    let within = pairs.filter(|now| is_within_gap(survey, case.memory, now));
    let nearest = within.min_by(|a, b| a.gap.distance.total_cmp(&b.gap.distance));
    let hit = nearest.and_then(|now| judge(survey, case, &now).ok());
    hit.map_or(Verdict::Wait, Verdict::Capture)
}

/// The tool's point that meets the target first along the entry's normal, and the surface there.
///
/// The tool is lifted clear and lowered again, so that an overlap with the seams of a mesh does
/// not bend the normal.
fn leading_support(survey: &Survey<'_>, entry: &Entry<'_>) -> Gap {
    let (blade, normal) = (&survey.blade, entry.normal);
    let over_plane = (entry.tip - entry.point()).dot(&normal) - blade.lead(&entry.pose, normal);
    let lift = (-over_plane).max(0.0) + BRUSH;
    let lifted = shifted(&entry.pose, normal * lift);
    let path = (-normal, lift + over_plane.max(0.0) + MAX_REACH);
    let landings = survey
        .pieces
        .iter()
        .filter(|near| near.collider == entry.near.collider)
        .filter_map(|near| {
            blade.slide(&lifted, path, &near.piece, |gap| {
                (gap > BRUSH / 2.0).then_some(0.0)
            })
        });
    let fall_back = Gap {
        distance: over_plane,
        normal,
        point: entry.tip,
    };
    // On a seam, the face and its neighbour's edge are met together. The face is the surface.
    let rank = |(drop, gap): &(f64, Gap)| drop - FLUSH * gap.normal.dot(&normal);
    landings
        .min_by(|a, b| rank(a).total_cmp(&rank(b)))
        .map_or(fall_back, |(drop, gap)| Gap {
            distance: drop - lift,
            point: gap.point + normal * (drop - lift),
            ..gap
        })
}

#[cfg(test)]
mod tests {
    use crate::capture::Rejection;
    use crate::capture::fixture::{Throw, ball, block, heading, plate, wall};
    use crate::capture::memory::{Evidence, Memory};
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
            slow.ruling(vec![wall(0.011)], &Memory::default(), &[])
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
            let post = block([0.015, 0.0, z + 0.1], [0.005, 1.0, 0.1]).impenetrable();
            Throw::rod().judge(vec![wall(0.03), post])
        };
        assert_eq!(beside(0.005).err(), Some(Rejection::Blocked));
        assert!(beside(0.0101).is_ok());
    }

    #[test]
    fn a_solid_behind_the_surface_limits_the_depth() {
        let hit = Throw::rod().judge(vec![wall(0.03), plate(0.07)]).unwrap();
        assert!((hit.room - 0.04).abs() < 1e-4);
    }

    #[test]
    fn evidence_replaces_the_spin_and_nothing_else() {
        let evidence = Some(Evidence {
            spin: V3::zeros(),
            age: 0.01,
        });
        let memory = Memory {
            evidence,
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
                .ruling(vec![wall(0.0)], &memory, &[])
                .unwrap()
                .is_ok()
        );
        assert!(
            spinning
                .turned(45.0)
                .ruling(vec![wall(0.01)], &memory, &[])
                .unwrap()
                .is_err()
        );
    }
}
