//! What a gather must hand over, and what it must leave out.

use std::collections::BTreeSet;

use nalgebra::UnitQuaternion;

use super::bench::{Bench, Checked, DT, Ids, cube, expect, failure};
use super::{Duty, Feature, Form, Harness, Suite, TestBody};
use crate::backend::{Backend, BodyKind, Bounds, Region, Search, Shortlist, Types};
use crate::geometry::{Hull, Shape, Support};
use crate::math::{V3, unit};

const SPOT: V3 = V3::new(3.0, 2.0, -5.0);
/// A lopsided tetrahedron, so that a mirrored or swapped axis shows.
const VERTICES: &[[f32; 3]] = &[
    [0.1, 1.2, 0.0],
    [1.0, -0.4, 0.1],
    [-0.5, -0.3, 0.9],
    [-0.6, -0.5, -0.7],
];
const TRIANGLES: &[[u32; 3]] = &[[0, 2, 1], [0, 3, 2], [0, 1, 3], [1, 2, 3]];
const MESH: Form = Form::Mesh {
    vertices: VERTICES,
    triangles: TRIANGLES,
};

pub(super) fn run<T: Types, H: Harness<T>>(suite: &mut Suite<'_, H>) {
    use Duty::{AskerLeftOut, IgnoredLeftOut, NothingMissed, Refresh, Sensors, StableIds};

    for (name, form, shape) in forms() {
        suite.check(NothingMissed, name, |bench| true_shape(bench, form, shape));
    }
    suite.check(NothingMissed, "the corner of a vast floor", vast_floor);
    suite.check(NothingMissed, "512 boxes at once", many_boxes);
    suite.check(NothingMissed, "a sleeping body", sleeper);
    suite.check(NothingMissed, "a body that has just flown past", flown_past);
    suite.check(NothingMissed, "a shortlist, if it makes one", shortlisted);
    suite.check(Refresh, "a box added since the last step", |bench| {
        newcomer(bench, |bench| bench.world.backend().refresh())
    });
    suite.check(Refresh, "the same, before a teleport", |bench| {
        newcomer(bench, |bench| bench.world.backend().refresh_for_teleport())
    });
    suite.check(Refresh, "the same, before a first move", |bench| {
        let asker = bench.asker.avatar();
        newcomer(bench, |bench| {
            bench.world.backend().refresh_for_first_move(asker)
        })
    });
    suite.check(Refresh, "a box that replaced one of hundreds", replacement);
    suite.check(AskerLeftOut, "its own capsule", own_capsule);
    suite.check(IgnoredLeftOut, "a kinematic body", |bench| {
        left_out(bench, BodyKind::Kinematic)
    });
    suite.check(IgnoredLeftOut, "a dynamic body", |bench| {
        left_out(bench, BodyKind::Dynamic)
    });
    suite.check(IgnoredLeftOut, "another character", ignored_character);
    suite.check(Sensors, "a sensor beside a solid", sensor);
    suite.check(StableIds, "while others come and go", lasting_ids);
    suite.check(StableIds, "after a removal", fresh_ids);
    suite.check(StableIds, "the triangles of a mesh", lasting_parts);
}

/// Each form, and the shape that it should be handed over as.
fn forms() -> [(&'static str, Form, Shape<'static>); 7] {
    let (half_extents, half_height, radius) = (V3::new(0.4, 0.7, 1.1), 0.8, 0.45);
    macro_rules! alike {
        ($name:literal, $($shape:tt)*) => { ($name, Form::$($shape)*, Shape::$($shape)*) };
    }
    let tetrahedron = || Shape::Hull(Hull::new(VERTICES));
    [
        alike!("a box", Cuboid { half_extents }),
        alike!("a sphere", Sphere { radius }),
        alike!(
            "a capsule",
            Capsule {
                half_height,
                radius
            }
        ),
        alike!(
            "a cylinder",
            Cylinder {
                half_height,
                radius
            }
        ),
        alike!(
            "a cone",
            Cone {
                half_height,
                radius
            }
        ),
        ("a hull", Form::Hull { vertices: VERTICES }, tetrahedron()),
        ("a mesh", MESH, tetrahedron()),
    ]
}

/// Feels for the farthest point in each of 26 directions. Those are what wrong bounds lose first.
fn true_shape<T: Types, H: Harness<T>>(
    bench: &mut Bench<T, H>,
    form: Form,
    shape: Shape<'_>,
) -> Checked {
    let mut body = TestBody {
        form,
        ..cube(BodyKind::Fixed, SPOT)
    };
    if bench.need(Feature::Rotation).is_ok() {
        body.pose.rotation = UnitQuaternion::new_normalize([0.3, -0.5, 0.2, 0.8].into());
    }
    bench.add(&body)?;
    bench.step(1);
    let shape = Support::new(shape).transformed(&body.pose);
    for outward in grid(3).filter_map(|cell| unit(cell.add_scalar(-1.0))) {
        bench.expect_surface(shape.point(outward), outward)?;
    }
    Ok(())
}

/// The whole-numbered points of a cube with `side` of them along each edge.
fn grid(side: u16) -> impl Iterator<Item = V3> {
    let cell = move |i: u16| [i % side, i / side % side, i / side / side];
    (0..side.pow(3)).map(move |i| cell(i).map(f32::from).into())
}

fn vast_floor<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let half = V3::new(250.0, 0.5, 250.0);
    bench.add(&TestBody::cuboid(BodyKind::Fixed, V3::y() * -0.5, half))?;
    bench.step(1);
    bench.expect_surface(V3::new(249.5, 0.0, -249.5), V3::y())?;
    Ok(())
}

fn many_boxes<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    for centre in grid(8) {
        bench.add(&TestBody::cuboid(BodyKind::Fixed, centre, V3::repeat(0.25)))?;
    }
    bench.step(1);
    let count = bench.around(V3::repeat(3.5), 4.0)?.len();
    expect(count >= 512, "all 512", count)
}

fn sleeper<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    bench.add_sleeper()?;
    let seen = bench.around(V3::y(), 0.2)?;
    expect(!seen.is_empty(), "the body at rest", "nothing")
}

/// It is outside `fixed_bounds`, but went through them in the last step.
fn flown_past<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let kind = match bench.need(Feature::Kinematic) {
        Ok(()) => BodyKind::Kinematic,
        Err(_) => BodyKind::Dynamic,
    };
    bench.add(&TestBody {
        velocity: V3::x() * (0.75 / DT),
        ..TestBody::cuboid(kind, SPOT, V3::repeat(0.1))
    })?;
    bench.step(1);
    let seen = bench.gather(&Search {
        lookback: 1.0,
        dt: DT,
        ..bench.search(SPOT, 0.2)
    })?;
    let expected = "a moving body inside `Query::bounds`, by the velocity that `body` tells";
    expect(!seen.is_empty(), expected, "nothing")
}

fn shortlisted<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    bench.add(&cube(BodyKind::Fixed, SPOT + V3::x()))?;
    bench.add(&cube(BodyKind::Fixed, SPOT - V3::x()))?;
    bench.step(1);
    let (min, max) = (SPOT.add_scalar(-2.0), SPOT.add_scalar(2.0));
    let (bounds, mut list) = (Bounds { min, max }, Shortlist::new());
    list.reset(bounds, 0.0);
    if !bench.world.backend().shortlist(&mut list) {
        return Ok(());
    }
    let region = Region::new(bounds.min, bounds.max);
    let listed: BTreeSet<_> = list.within(region, region).collect();
    let seen = bench.around(SPOT, 2.0)?;
    let gathered: BTreeSet<_> = seen.iter().map(|seen| seen.ids.collider).collect();
    expect(
        gathered.is_subset(&listed),
        format!("{gathered:?}, as in a gather"),
        format!("{listed:?}"),
    )
}

fn newcomer<T: Types, H: Harness<T>>(
    bench: &mut Bench<T, H>,
    refresh: impl FnOnce(&mut Bench<T, H>),
) -> Checked {
    bench.step(1);
    bench.add(&cube(BodyKind::Fixed, SPOT))?;
    refresh(bench);
    bench.expect_surface(SPOT + V3::y() * 0.5, V3::y())?;
    Ok(())
}

fn own_capsule<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    bench.need(Feature::Avatars)?;
    bench.step(1);
    let seen = bench.around(bench.asker.feet().into(), 2.0)?;
    expect(
        seen.is_empty(),
        "nothing around a character that is alone",
        "a collider",
    )
}

fn left_out<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>, kind: BodyKind) -> Checked {
    let id = bench.add_moving(&cube(kind, SPOT + V3::x()))?;
    bench.add(&cube(kind, SPOT - V3::x()))?;
    bench.step(1);
    let plain = bench.search(SPOT, 2.0);
    let ignored = &[id];
    let held = Some(id);
    for (role, search) in [
        ("ignored", Search { ignored, ..plain }),
        ("held", Search { held, ..plain }),
    ] {
        let seen = bench.gather(&search)?;
        let is_out = seen.iter().all(|seen| seen.ids.body != Some(id));
        expect(is_out, format!("the {role} body to be left out"), "it")?;
        expect(!seen.is_empty(), "the body beside it", "nothing")?;
    }
    let is_back = bench.gather(&plain)?.iter().any(|s| s.ids.body == Some(id));
    expect(is_back, "the body once it is no longer ignored", "no sign")
}

fn ignored_character<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    bench.need(Feature::Avatars)?;
    let other = bench.spawn(SPOT)?;
    bench.step(1);
    let seen = bench.gather(&Search {
        ignored: &[other.avatar().body],
        ..bench.search(SPOT, 2.0)
    })?;
    expect(seen.is_empty(), "the ignored body to be left out", "it")
}

fn sensor<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    bench.add(&TestBody {
        sensor: true,
        ..cube(BodyKind::Fixed, SPOT)
    })?;
    bench.add(&cube(BodyKind::Fixed, SPOT + V3::x() * 2.0))?;
    bench.step(1);
    for (sensors, wanted) in [(true, &[true, false][..]), (false, &[false])] {
        let search = Search {
            sensors,
            ..bench.search(SPOT, 3.0)
        };
        let mut seen = bench.gather(&search)?;
        seen.dedup_by_key(|seen| seen.ids);
        let found: Vec<bool> = seen.iter().map(|seen| seen.sensor).collect();
        expect(
            found == wanted,
            format!("colliders whose `sensor` is {wanted:?} when `wants_sensors` is {sensors}"),
            format!("{found:?}"),
        )?;
    }
    Ok(())
}

fn lasting_ids<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let centre = |place: u8| SPOT + V3::x() * (3.0 * f32::from(place));
    let mut living = Vec::new();
    for place in 0..8 {
        living.push((place, bench.add(&cube(BodyKind::Fixed, centre(place)))?));
        bench.step(1);
        if place % 3 == 2 {
            bench.remove(living.remove(0).1);
        }
        let distinct: BTreeSet<_> = living.iter().map(|(_, ids)| ids.collider).collect();
        let is_distinct = distinct.len() == living.len();
        expect(is_distinct, "an id for each collider", "one that two share")?;
        for &(place, ids) in &living {
            let seen = bench.expect_surface(centre(place) + V3::y() * 0.5, V3::y())?;
            expect(
                seen.ids == ids,
                format!("the ids that it was added with, {ids:?}"),
                format!("{:?}", seen.ids),
            )?;
        }
    }
    Ok(())
}

fn fresh_ids<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let mut removed: Vec<Ids> = Vec::new();
    for _ in 0..4 {
        let new = bench.add(&cube(BodyKind::Fixed, SPOT))?;
        bench.step(1);
        for old in &removed {
            let is_reused =
                new.collider == old.collider || (new.body.is_some() && new.body == old.body);
            let found = format!("{new:?}, after {old:?} was removed");
            expect(!is_reused, "ids that were never used before", found)?;
            if let Some(body) = old.body.and_then(|id| bench.world.backend().body(id)) {
                let found = format!("a {:?} body", body.kind);
                return Err(failure("a removed body's id to name nothing", found));
            }
        }
        bench.remove(new);
        removed.push(new);
    }
    Ok(())
}

/// A gather that takes only some of the triangles must number them as one that takes them all.
fn lasting_parts<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    bench.add(&TestBody {
        form: MESH,
        ..cube(BodyKind::Fixed, SPOT)
    })?;
    bench.step(1);
    let mut parts = BTreeSet::new();
    for triangle in TRIANGLES {
        let [a, b, c] = triangle.map(|i| SPOT + V3::from(VERTICES[i as usize]));
        let (middle, outward) = ((a + b + c) / 3.0, (b - a).cross(&(c - a)).normalize());
        let part = bench.expect_surface(middle, outward)?.part;
        let among_all = bench.around(middle, 4.0)?.first().map(|seen| seen.part);
        expect(
            among_all == Some(part),
            format!("part {part} to keep its number in a wider gather"),
            format!("{among_all:?}"),
        )?;
        parts.insert(part);
    }
    let count = parts.len();
    expect(count == TRIANGLES.len(), "4 part numbers", count)
}

fn replacement<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let place = |index: u16| V3::new(100.0 + 2.0 * f32::from(index), 0.0, 0.0);
    let boxes = (0..400).map(|index| bench.add(&cube(BodyKind::Fixed, place(index))));
    let old = boxes.collect::<Checked<Vec<_>>>()?[1];
    bench.step(1);
    bench
        .world
        .remove(T::collider(old.collider), old.body.map(T::body));
    bench.add(&cube(BodyKind::Fixed, V3::zeros()))?;
    bench.world.backend().refresh();
    bench.expect_surface(V3::y() * 0.5, V3::y())?;
    Ok(())
}
