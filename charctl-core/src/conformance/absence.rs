//! Bodies that the game switches off, as an object pool does.

use super::bench::{Bench, Checked, DT, accepted, cube, expect, failure};
use super::{Duty, Feature, Harness, Suite};
use crate::backend::{Backend, BodyKind, Types};
use crate::math::V3;

const SPOT: V3 = V3::new(3.0, 2.0, -5.0);

pub(super) fn run<T: Types, H: Harness<T>>(suite: &mut Suite<'_, H>) {
    suite.check(
        Duty::Absence,
        "a body that was never switched off",
        |bench| switched(bench, &[]),
    );
    if H::FEATURES.contains(&Feature::Disabling) {
        suite.check(Duty::Absence, "switched off and on", |bench| {
            switched(bench, &[false, true])
        });
        suite.check(
            Duty::Absence,
            "a character that is moved while off",
            character,
        );
    }
}

/// Each switch must show before the next step, and after it.
fn switched<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>, switches: &[bool]) -> Checked {
    let ids = bench.add(&cube(BodyKind::Kinematic, SPOT))?;
    let body = ids
        .body
        .ok_or_else(|| failure("`add` to return a body for what moves", "none"))?;
    let expect_told = |bench: &mut Bench<T, H>, enabled: bool| {
        let told = [
            bench.body(body)?.enabled,
            bench.world.backend().has_solid(body, ids.collider),
        ];
        expect(
            told == [enabled; 2],
            format!("`enabled` and `has_solid` to be {enabled}"),
            format!("{told:?}"),
        )
    };
    bench.step(1);
    expect_told(bench, true)?;
    for &enabled in switches {
        bench.world.set_enabled(T::body(body), enabled);
        bench.world.backend().refresh();
        for _ in 0..2 {
            expect_told(bench, enabled)?;
            let count = bench.around(SPOT, 1.0)?.len();
            let expected = usize::from(enabled);
            expect(
                count == expected,
                format!("a gather to find {expected}"),
                count,
            )?;
            bench.step(1);
        }
    }
    Ok(())
}

fn character<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    bench.need(Feature::Avatars)?;
    let mut character = bench.spawn(SPOT)?;
    bench.world.set_enabled(character.body(), false);
    bench.step(1);
    accepted(character.move_by(&mut bench.world.backend(), V3::x().into(), DT))?;
    let is_gone = bench.around(SPOT, 3.0)?.is_empty();
    expect(is_gone, "nothing where it is", "a collider")
}
