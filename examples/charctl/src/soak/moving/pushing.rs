//! Whether characters that push each other stay out of walls and off heads.

use charctl_rapier::MotorEvent;
use charctl_rapier::prelude::*;
use glam::DVec3;

use super::room::{Motion, runner};
use crate::geometry::{Build, Solid};
use crate::runner::Runner;
use crate::scene::Scene;
use crate::soak::watch::Watch;
use crate::soak::{Property, Violation, answer};

/// How far a character may be inside a fixed solid, in metres.
const OVERLAP: f64 = 0.002;

/// Changes the controller's answer after a tick.
pub type Tamper<'a> = &'a dyn Fn(&mut Runner<'_>);

/// Checks a scene with its room at rest, if its characters push. It can tell for every tick.
pub fn check(scene: &Scene) -> Result<u64, Violation> {
    check_with(scene, &|_| {})
}

/// As [`check`], with a controller that `tamper` breaks. This is how the check itself is tested.
pub fn check_with(scene: &Scene, tamper: Tamper<'_>) -> Result<u64, Violation> {
    if scene.config.others.get("pushes_characters") != Some(&true.into()) {
        return Ok(u64::MAX);
    }
    let scene = Motion::of(scene).unwrap_or_default().undo(scene);
    let (solid, mut runner) = (Watch::solid_of(&scene), answer(0, || runner(&scene))?);
    let mut before = standings(&scene, &solid, &runner);
    for (tick, (step, first)) in (1..).zip(scene.ticks()) {
        answer(tick, || runner.tick(step, first))?;
        tamper(&mut runner);
        let after = standings(&scene, &solid, &runner);
        for (number, (from, to)) in before.iter().zip(&after).enumerate() {
            let bodies = &runner.stage().world.bodies;
            let lift = from.ground.map_or(DVec3::ZERO, |(body, place)| {
                bodies[body].translation().as_dvec3() - place
            });
            if let Some((property, what)) = fault(&scene, [from, to], lift) {
                return Err(Violation {
                    property,
                    tick,
                    figures: format!(
                        "character {number} {what}, from {:.4} to {:.4}",
                        from.feet, to.feet
                    ),
                });
            }
        }
        before = after;
    }
    Ok(u64::MAX)
}

struct Standing {
    feet: DVec3,
    is_clear: bool,
    /// `None` in the air.
    is_on_a_head: Option<bool>,
    /// At a low tick rate, a jump can end on a head in the tick that it began.
    has_jumped: bool,
    /// The body that it stands on, and where that is.
    ground: Option<(RigidBodyHandle, DVec3)>,
}

fn standings(scene: &Scene, solid: &Solid, runner: &Runner<'_>) -> Vec<Standing> {
    let standing = |character: &Character| {
        let build = Build {
            radius: character.config().radius().into(),
            ..Build::of(scene)
        };
        let (feet, facing) = (character.feet().as_dvec3(), character.facing().as_dvec3());
        let figure = build.at(feet, scene.unit_up(), facing, character.height().into());
        let is_head = |collider| {
            runner
                .characters()
                .any(|other| other.collider() == collider)
        };
        Standing {
            feet,
            is_clear: !solid.intrudes(figure, build.rounding(), OVERLAP),
            has_jumped: (character.motor_events()).any(|it| matches!(it, MotorEvent::Jumped(_))),
            is_on_a_head: character.ground().map(|ground| is_head(ground.collider)),
            ground: (character.ground().and_then(|ground| ground.body)).map(|body| {
                (
                    body,
                    runner.stage().world.bodies[body].translation().as_dvec3(),
                )
            }),
        }
    };
    runner.characters().map(standing).collect()
}

/// Its ground has moved by `lift`, and may rightly have raised it to a head.
fn fault(
    scene: &Scene,
    [from, to]: [&Standing; 2],
    lift: DVec3,
) -> Option<(Property, &'static str)> {
    let [rise, lift] = [to.feet - from.feet, lift].map(|way| way.dot(scene.unit_up()));
    let has_risen = rise - lift.max(0.0) > scene.config.skin_width;
    if from.is_clear && !to.is_clear {
        Some((Property::EndsClear, "went into a fixed solid"))
    } else if has_risen
        && !to.has_jumped
        && (from.is_on_a_head, to.is_on_a_head) == (Some(false), Some(true))
    {
        Some((Property::OffHeads, "went up from the ground onto another"))
    } else {
        None
    }
}
