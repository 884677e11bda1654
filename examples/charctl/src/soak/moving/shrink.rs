//! Makes a failure's scene small enough to read, while the same property still fails in it.

use super::checked_ticks;
use super::room::ROOM;
use crate::scene::{Buttons, Scene, Step};
use crate::soak::Failure;

/// Each makes a step plainer.
const SIMPLER: [fn(&mut Step); 4] = [
    |step| (step.set_velocity, step.facing) = (None, None),
    |step| (step.knock_back, step.look, step.throw, step.grab) = (None, None, None, false),
    |step| {
        step.others
            .values_mut()
            .for_each(|input| *input = Buttons::default())
    },
    |step| step.input = step.input.map(|_| Buttons::default()),
];

pub(super) fn shrink(failure: &mut Failure) {
    cut(failure);
    for index in (0..failure.scene.bodies.len()).rev() {
        // Out of its room, a character has nothing to tell it the room's motion.
        let body = &failure.scene.bodies[index];
        let is_shell = |name: &String| name == ROOM || (name.starts_with(ROOM) && body.penetrable);
        if !body.name.as_ref().is_some_and(is_shell) {
            attempt(failure, |scene| remove_body(scene, index));
        }
    }
    for index in (0..failure.scene.script.len()).rev() {
        for simplify in SIMPLER {
            attempt(failure, |scene| {
                scene
                    .script
                    .iter_mut()
                    .skip(index)
                    .take(1)
                    .for_each(simplify)
            });
        }
    }
    failure.scene.about = failure.violation.to_string();
}

/// Makes the `change`, if the same property still fails on the same tick after it.
fn attempt(failure: &mut Failure, change: impl FnOnce(&mut Scene)) {
    let mut scene = failure.scene.clone();
    change(&mut scene);
    if scene != failure.scene
        && let Err(violation) = checked_ticks(&scene)
        && violation.property == failure.violation.property
        // At another tick it is likely another fault, such as falling out of an opened room.
        && violation.tick == failure.violation.tick
    {
        (failure.scene, failure.violation) = (scene, violation);
    }
}

/// Ends the script with the tick that fails.
fn cut(failure: &mut Failure) {
    let mut left = failure.violation.tick;
    failure.scene.script.retain_mut(|step| {
        step.ticks = u64::from(step.ticks).min(left) as u32;
        left -= u64::from(step.ticks);
        step.ticks > 0
    });
}

fn remove_body(scene: &mut Scene, index: usize) {
    if let Some(name) = scene.bodies.remove(index).name {
        for step in &mut scene.script {
            step.drive.remove(&name);
            step.others.remove(&name);
        }
    }
}
