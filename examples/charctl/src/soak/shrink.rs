//! Makes a failure's scene small enough to read, while the same property still fails in it.

use glam::DVec3;

use super::{Failure, Property, builds, check};
use crate::geometry::{Build, Segment};
use crate::runner::Runner;
use crate::scene::{Mesh, Scene, Shape, Step};
use crate::trace::Line;

/// How many ticks before the failure a later start is tried, from the most hopeful.
const RUN_UPS: [usize; 7] = [1, 2, 3, 8, 20, 80, 300];

pub(super) fn shrink(failure: &mut Failure) {
    for body in &mut failure.scene.bodies {
        if let Shape::Obj(file) = &body.shape {
            body.shape = Shape::Mesh(Mesh::clone(&file.mesh));
        }
    }
    // The expectation holds for the building as it was made.
    if failure.violation.property == Property::LegalIsWalked {
        failure.scene.about += &format!(" {}", failure.violation);
        return;
    }
    failure.scene.expect.clear();
    let lines = lines(&failure.scene);
    let last = failure.violation.tick as usize;
    let mut starts = RUN_UPS.iter().filter_map(|&ticks| last.checked_sub(ticks));
    starts.any(|start| {
        (1..lines.len()).contains(&start)
            && adopt(failure, started_after(&failure.scene, start, &lines[start]))
    });
    for index in (0..failure.scene.bodies.len()).rev() {
        let mut smaller = failure.scene.clone();
        if let Some(name) = smaller.bodies.remove(index).name {
            smaller
                .script
                .iter_mut()
                .for_each(|step| _ = step.drive.remove(&name));
        }
        adopt(failure, smaller);
    }
    adopt(failure, cropped(&failure.scene));
    failure.scene.about = failure.violation.to_string();
}

/// Takes `scene` in place of the failure's own, if the same property fails in it.
fn adopt(failure: &mut Failure, scene: Scene) -> bool {
    let violation = scene.check().and_then(|()| check(&scene)).ok().flatten();
    let Some(violation) =
        violation.filter(|violation| violation.property == failure.violation.property)
    else {
        return false;
    };
    (failure.scene, failure.violation) = (scene, violation);
    true
}

/// The start and the end of each tick, for as long as the controller answers.
fn lines(scene: &Scene) -> Vec<Line> {
    let mut lines = vec![Line::start(scene)];
    // A tick that fails ends the list, and what it was is already known.
    let _ = super::answer(0, || {
        let mut runner = Runner::new(scene)?;
        scene
            .ticks()
            .try_for_each(|(step, first)| runner.tick(step, first).map(|line| lines.push(line)))
    });
    lines
}

/// The scene without its first `ticks`, after which it was at `line`.
fn started_after(scene: &Scene, ticks: usize, line: &Line) -> Scene {
    let mut later = scene.clone();
    later.character = builds::resumed(scene, line);
    for body in &mut later.bodies {
        if let Some(state) = body.name.as_ref().and_then(|name| line.bodies.get(name)) {
            (body.position, body.rotation, body.velocity) =
                (state.position, state.rotation, state.velocity);
        }
    }
    later.script.clear();
    for (step, first) in scene.ticks().skip(ticks) {
        match later.script.last_mut() {
            Some(last) if !first => last.ticks += 1,
            _ => later.script.push(Step {
                ticks: 1,
                jump: step.jump.filter(|_| first),
                ..step.clone()
            }),
        }
    }
    // A box may still be turning to a facing that it was asked for before.
    let wanted = scene
        .ticks()
        .take(ticks)
        .filter_map(|(step, _)| step.facing)
        .last();
    if let Some(first) = later
        .script
        .first_mut()
        .filter(|_| Build::of(scene).turns())
    {
        first.facing = first.facing.or(wanted);
        // Asked for before the first move, the turn would be made at once.
        if first.facing.is_some() {
            let wait = Step {
                ticks: 1,
                fly: first.fly,
                ..Step::default()
            };
            later.script.insert(0, wait);
        }
    }
    later
}

/// The scene without the triangles that the character is never near.
fn cropped(scene: &Scene) -> Scene {
    let path: Vec<DVec3> = lines(scene).iter().map(|line| line.feet.into()).collect();
    let reach = scene.character.height + Build::of(scene).corner() + scene.config.max_step_height;
    let mut cropped = scene.clone();
    for body in &mut cropped.bodies {
        let frame = body.pose().inverse();
        if let Shape::Mesh(mesh) = &mut body.shape {
            let strides = path
                .windows(2)
                .map(|ends| Segment::new(frame.point(ends[0]), frame.point(ends[1])));
            let is_near = |[a, b, c]: &[DVec3; 3]| {
                let (low, high) = (a.min(*b).min(*c) - reach, a.max(*b).max(*c) + reach);
                strides
                    .clone()
                    .any(|Segment { a, b }| a.max(b).cmpge(low).all() && a.min(b).cmple(high).all())
            };
            let kept: Vec<_> = mesh.corners().filter(is_near).collect();
            if !kept.is_empty() && kept.len() < mesh.triangles.len() {
                *mesh = Mesh::from_corners(kept);
            }
        }
    }
    cropped
}
