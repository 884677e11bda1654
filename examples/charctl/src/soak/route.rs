//! A walk at one building, which must be passed if it is legal and refused if it is not.
//!
//! The scene carries that as its expectations, so the judge is all that it takes to check it.

use glam::{DQuat, DVec3};

use super::buildings::{Answer, Building, HALF_WIDTH, RUN_UP, flat_extent};
use super::shapes::Workshop;
use super::worlds::{character, placement};
use super::{Property, Violation};
use crate::geometry::{Build, ShapeKind};
use crate::judge;
use crate::random::Random;
use crate::scene::{Body, Expectation, Scene, Step};
use crate::trace::Line;

/// How far a path or a height may be from the constructed one, in radii.
const MARGIN: f64 = 0.02;
/// The most ticks of one walk.
const MAX_TICKS: f64 = 250.0;

/// A random character that walks at a random building, the whole turned and shifted at random.
pub(super) fn generate(random: &mut Random, kind: ShapeKind) -> Scene {
    let radius = random.magnitude(0.1, 1.0);
    let mut scene = character(random, radius, kind);
    // Going down must keep it grounded, because a step is not climbed from the air.
    scene.config.snap_distance = scene.config.max_step_height + 2.0 * radius;
    let Building {
        name,
        parts,
        approach,
        end,
        answer,
    } = Workshop {
        random,
        scene: &scene,
    }
    .building();
    scene.about = format!("It walks at {name}.");
    scene.bodies = parts
        .into_iter()
        .map(|(shape, pose)| Body::new(shape, pose))
        .collect();

    let (rounding, nose) = (Build::of(&scene).rounding(), flat_extent(&scene, DVec3::X));
    let (run_up, reach) = (
        radius * random.range(RUN_UP - 1.0, RUN_UP),
        rounding + scene.config.skin_width,
    );
    let aside = if matches!(answer, Answer::Passed | Answer::Bridged(_)) && random.chance(0.6) {
        random.range(-1.0, 1.0) * (HALF_WIDTH - 3.0) * radius
    } else {
        0.0
    };
    // A flat bottom rests on its uphill edge.
    let uphill = if approach < 0.0 {
        run_up + 2.0 * nose
    } else {
        run_up
    };
    let height = reach / approach.cos() - rounding - uphill * approach.tan();
    scene.character.feet = [-run_up - nose, height, -aside];
    let way = DVec3::new(run_up + nose + end, 0.0, 2.0 * aside);
    let ticks = (way.length() / (radius * random.magnitude(0.02, 3.0)))
        .ceil()
        .clamp(2.0, MAX_TICKS);
    let leg = |ticks: f64, walk: DVec3| Step {
        ticks: ticks as u32,
        walk: walk.into(),
        ..Step::default()
    };
    scene.script = vec![leg(1.0, DVec3::ZERO), leg(ticks, way / (ticks * scene.dt))];

    let motion = placement(random, radius);
    let mut scene = scene.moved(motion);
    let margin = MARGIN * radius;
    let floor = (DQuat::inverse(motion.rotation) * motion.translation).y + height;
    let mut expected = Expectation {
        ticks: Some([2, 1 + ticks as u32]),
        grounded: Some(true),
        ..Expectation::default()
    };
    match answer {
        Answer::Passed | Answer::PassedHeadOn | Answer::Bridged(_) => {
            expected.path = Some([way.length() - margin, way.length() + margin]);
        }
        Answer::Mounted(rise) => {
            expected.peak = Some([floor + rise - margin, floor + rise + radius])
        }
        Answer::Refused(x) => expected.path = Some([0.0, run_up + x + margin]),
    }
    scene.expect = vec![expected];
    if let Answer::Bridged(x) = answer {
        let tick = 1 + ((run_up + nose + x) / way.x * ticks).round() as u32;
        scene.expect.push(Expectation {
            ticks: Some([tick; 2]),
            peak: Some([floor - margin, floor + margin]),
            ..Expectation::default()
        });
    }
    scene
}

/// Checks the `trace` of a scene against the scene's own expectations.
pub(super) fn check(scene: &Scene, trace: &[Line]) -> Result<(), Violation> {
    let faults = (!scene.expect.is_empty()).then(|| judge::faults(scene, trace));
    match faults.into_iter().flatten().next() {
        Some(figures) => Err(Violation {
            property: Property::LegalIsWalked,
            tick: scene.tick_count(),
            figures,
        }),
        None => Ok(()),
    }
}
