//! The same throws in metres and in centimetres.

use std::mem::discriminant;

use charctl_rapier::prelude::*;

use crate::range::*;

/// A spike that flies at a wall, `degrees` off its normal, in a world where a metre is `unit` long.
fn throw(unit: f32, model: CaptureModel, speed: f32, degrees: f32) -> (Range, RigidBodyHandle) {
    let mut range = Range::new();
    range.world.integration_parameters.length_unit = unit;
    range.world.gravity *= unit / 10.0;
    let wall = ColliderBuilder::cuboid(0.25 * unit, 5.0 * unit, 5.0 * unit);
    range.target(wall.translation(Vector::X * 1.28 * unit));

    let base = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)];
    let base = base.map(|(y, z)| Vector::new(-0.15, y * 0.01, z * 0.01));
    let points: Vec<_> = base.iter().chain([&TIP]).map(|p| *p * unit).collect();
    let turn = Rotation::from_rotation_y(degrees.to_radians());
    let body = RigidBodyBuilder::dynamic().pose(Pose::from_rotation(turn));
    let body = body
        .linvel(turn * Vector::X * speed * unit)
        .ccd_enabled(true);
    let spike = ColliderBuilder::convex_hull(&points).unwrap().mass(MASS);
    let (tool, _) = range.world.insert(body, spike);
    let config = config(model).scaled(unit).unwrap();
    let Range { tips, world, .. } = &mut range;
    tips.insert(world, tool, TIP * unit, Vector::X, config)
        .unwrap();
    range.run(50);
    (range, tool)
}

#[test]
fn a_throw_ends_alike() {
    for model in MODELS {
        for speed in [2.0, 7.0, 18.0, 33.0, 61.0, 120.0] {
            for degrees in [0.0, 17.0, 35.0, 50.0] {
                let [wanted, found] = [1.0, 100.0].map(|unit| {
                    let (range, tool) = throw(unit, model, speed, degrees);
                    let reason = range.rejections().first().map(discriminant);
                    (
                        range.tips.stuck(tool).map(|stuck| stuck.depth / unit),
                        reason,
                    )
                });
                let case = format!("{model:?} at {speed} m/s and {degrees}°: {found:?}");
                assert_eq!(wanted.0.is_some(), degrees < 40.0, "{case}");
                assert_eq!(
                    (found.0.is_some(), found.1),
                    (wanted.0.is_some(), wanted.1),
                    "{case}"
                );
                let [a, b] = [found.0, wanted.0].map(Option::unwrap_or_default);
                assert!((a - b).abs() < 1e-4, "{case}");
            }
        }
    }
}

#[test]
fn a_stuck_tool_bears_a_nudge_and_is_eased_out_alike() {
    let [wanted, found] = [1.0, 100.0].map(|unit| {
        let (mut range, tool) = throw(unit, CaptureModel::LeadingSupport, 30.0, 0.0);
        let nudged = range.body(tool).translation() + Vector::Y * 0.01 * unit;
        range.body(tool).set_translation(nudged, true);
        range.run(5);
        assert!(range.tips.release(tool));
        range.run(3);
        range.body(tool).translation() / unit
    });
    assert_near(found, wanted, 2e-3);
}
