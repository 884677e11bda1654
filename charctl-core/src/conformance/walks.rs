//! A character in the backend's world, as a game would use it.

use nalgebra::UnitQuaternion;

use super::bench::{Bench, Checked, DT, accepted, cube, expect, expect_within};
use super::{Duty, Harness, Suite, TestBody};
use crate::Character;
use crate::backend::{BodyKind, Types};
use crate::math::V3;

/// The walking speed, and the speed at which the character is pressed down, in m/s.
const PACE: f32 = 2.0;
/// How far a walk may end from its goal, in metres.
const NEAR: f32 = 0.02;

pub(super) fn run<T: Types, H: Harness<T>>(suite: &mut Suite<'_, H>) {
    suite.check(Duty::Walking, "up stairs to a wall", stairs);
    suite.check(Duty::Walking, "up a slope", slope);
    suite.check(Duty::Walking, "on a moving platform", platform);
    suite.check(Duty::Walking, "behind a crate", pushed_crate);
}

/// Starts at the origin and walks along X at `speed` for `seconds`, never leaving the ground.
/// Returns where its feet end, less the skin.
fn walk<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>, speed: f32, seconds: u32) -> Checked<V3> {
    let skin = V3::y() * bench.asker.config().skin_width();
    bench.step(1);
    let mut walker: Character<T> = bench.spawn(skin)?;
    let stride = V3::new(speed, -PACE, 0.0) * DT;
    for tick in 0..=seconds * 60 {
        // The first move only finds the ground.
        let stride = if tick == 0 {
            V3::y() * stride.y
        } else {
            bench.step(1);
            stride
        };
        let outcome = accepted(walker.move_by(&mut bench.world.backend(), stride.into(), DT))?;
        let found = format!("none at tick {tick}");
        expect(outcome.grounded, "ground under it all the way", found)?;
    }
    Ok(walker.feet().into() - skin)
}

fn stairs<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    bench.add_floor()?;
    let mut add_step = |front: f32, top: f32| {
        let half = V3::new(3.0, top / 2.0, 2.0);
        let centre = V3::new(front + half.x, half.y, 0.0);
        bench.add(&TestBody::cuboid(BodyKind::Fixed, centre, half))
    };
    for step in [1.0, 2.0, 3.0, 4.0, 5.0] {
        add_step(1.0 + 0.3 * step, 0.18 * step)?;
    }
    let wall = 4.0;
    add_step(wall, 4.0)?;
    let config = *bench.asker.config();
    let goal = V3::new(wall - config.radius() - config.skin_width(), 0.9, 0.0);
    expect_within("its feet", walk(bench, PACE, 3)?, goal, NEAR)
}

fn slope<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    bench.add_floor()?;
    let rotation = UnitQuaternion::new_normalize([0.0, 0.0, 0.2, 1.0].into());
    let (foot, normal) = (V3::x(), rotation * V3::y());
    let half = V3::new(10.0, 0.5, 2.0);
    let mut ramp = TestBody::cuboid(BodyKind::Fixed, foot - normal * half.y, half);
    ramp.pose.rotation = rotation;
    bench.add(&ramp)?;

    let feet = walk(bench, PACE, 2)?;
    expect_within("the level distance covered", feet.x, 2.0 * PACE, NEAR)?;
    let reach = bench.asker.config().radius() + bench.asker.config().skin_width();
    let clearance = (feet + V3::y() * reach - foot).dot(&normal) - reach;
    expect_within("its gap to the slope", clearance, 0.0, NEAR)
}

fn platform<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let velocity = V3::new(1.0, 0.5, -1.5);
    let half = V3::new(1.0, 0.25, 1.0);
    // Its top comes to the origin in the step before the character does.
    let centre = V3::y() * -half.y - velocity * DT;
    bench.add(&TestBody {
        velocity,
        ..TestBody::cuboid(BodyKind::Kinematic, centre, half)
    })?;
    expect_within("its feet", walk(bench, 0.0, 2)?, velocity * 2.0, NEAR)
}

fn pushed_crate<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    bench.add_floor()?;
    let start = V3::new(1.0, 0.5, 0.0);
    let id = bench.add_moving(&cube(BodyKind::Dynamic, start))?;
    let feet = walk(bench, PACE, 2)?;
    let place = bench.body(id)?.pose.translation.x;
    let (pushed, most) = (place - start.x, 2.0 * PACE);
    expect(
        (most / 2.0..most).contains(&pushed),
        format!("it to be pushed {} to {most} m", most / 2.0),
        format!("{pushed:.3} m"),
    )?;
    let found = format!("it {:.3} m ahead", place - feet.x);
    expect(place - feet.x > 0.5, "the crate to stay in front", found)
}
