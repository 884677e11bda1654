//! Bodies that are tied to each other.

use super::bench::{Bench, Checked, cube, expect, expect_within};
use super::{Duty, Feature, Harness, Suite};
use crate::backend::{Backend, BodyId, BodyKind, Types};
use crate::math::{V3, across};

const SPOT: V3 = V3::new(3.0, 20.0, -5.0);

pub(super) fn run<T: Types, H: Harness<T>>(suite: &mut Suite<'_, H>) {
    suite.check(Duty::Joints, "a body that only bears a weight", unjoined);
    if H::FEATURES.contains(&Feature::Joints) {
        suite.check(Duty::Joints, "a chain of three", chain);
        suite.check(Duty::Joints, "a push on either of a pair", pushed);
    }
}

fn expect_joined<T: Types, H: Harness<T>>(
    bench: &mut Bench<T, H>,
    body: BodyId,
    expected: &[BodyId],
) -> Checked {
    let (mut found, mut expected) = (Vec::new(), expected.to_vec());
    bench
        .world
        .backend()
        .each_joined(body, &mut |other| found.push(other));
    found.sort_unstable();
    found.dedup();
    expected.sort_unstable();
    expect(
        found == expected,
        format!("`each_joined` to name {expected:?}"),
        format!("{found:?}"),
    )
}

/// Cubes in a row along X, each joined to the one before.
fn add_chain<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>, count: u8) -> Checked<Vec<BodyId>> {
    let places = (0..count).map(|index| SPOT + V3::x() * (2.0 * f32::from(index)));
    let bodies = places.map(|place| bench.add_moving(&cube(BodyKind::Dynamic, place)));
    let bodies = bodies.collect::<Checked<Vec<_>>>()?;
    for pair in bodies.windows(2) {
        bench.world.join(T::body(pair[0]), T::body(pair[1]));
    }
    bench.step(1);
    Ok(bodies)
}

/// A backend may keep a weight in a joint of its own.
fn unjoined<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let (body, avatar) = (add_chain(bench, 1)?[0], bench.asker.avatar());
    bench
        .world
        .backend()
        .set_weight(avatar, body, -V3::y(), V3::zeros());
    expect_joined(bench, body, &[])
}

fn chain<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let bodies = add_chain(bench, 3)?;
    expect_joined(bench, bodies[0], &[bodies[1]])?;
    expect_joined(bench, bodies[1], &[bodies[0], bodies[2]])
}

fn pushed<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    const SLACK: f32 = 0.02;
    let (bodies, mut expected) = (add_chain(bench, 2)?, V3::zeros());
    for &pushed in &bodies {
        bench.change(pushed, |change| change.velocity = V3::x() * 4.0);
        expected += V3::x() * 2.0;
        bench.step(10);
        for &body in &bodies {
            let found = across(bench.body(body)?.velocity, V3::y());
            expect_within(
                "the level velocity that the two share",
                found,
                expected,
                SLACK,
            )?;
        }
    }
    Ok(())
}
