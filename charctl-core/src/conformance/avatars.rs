//! The bodies that a backend may give to characters.

use nalgebra::UnitQuaternion;

use super::bench::{Bench, Checked, DT, accepted, cube, expect, expect_near};
use super::{Duty, Feature, Harness, Suite};
use crate::backend::{Avatar, Backend, BodyKind, Placement, Press, Types};
use crate::math::{V3, across};
use crate::{Character, CharacterShape, Config, Error};

const SPOT: V3 = V3::new(3.0, 2.0, -5.0);

pub(super) fn run<T: Types, H: Harness<T>>(suite: &mut Suite<'_, H>) {
    suite.check(Duty::Avatars, "a new one", |bench| {
        inserted(bench)?;
        told(bench)
    });
    suite.check(Duty::Avatars, "moved, turned and resized", placed);
    suite.check(Duty::Shapes, "a cylinder, or a refusal", |bench| {
        flat(bench, CharacterShape::Cylinder)
    });
    suite.check(Duty::Shapes, "a box, or a refusal", |bench| {
        flat(bench, CharacterShape::Box)
    });
    suite.check(Duty::Avatars, "carried by its ground", carried);
    suite.check(Duty::Avatars, "inside a dynamic body", pushes_nothing);
    suite.check(Duty::Avatars, "a removed one", removed);
    suite.check(Duty::Forces, "the weights of two characters", weights);
    suite.check(Duty::Forces, "a weight off centre", turning_weight);
    suite.check(Duty::Blows, "none with no tool", no_blow);
}

fn upright() -> Placement {
    with_feet(Placement {
        pose: SPOT.into(),
        feet: V3::zeros(),
        shape: CharacterShape::Capsule,
        half_height: 0.6,
        radius: 0.3,
        half_length: 0.3,
        carried_at: V3::zeros(),
    })
}

/// A capsule's placement, with the feet that follow from the rest.
fn with_feet(placement: Placement) -> Placement {
    let down = V3::y() * -(placement.half_height + placement.radius);
    let feet = placement.pose.translation.vector + placement.pose.rotation * down;
    Placement { feet, ..placement }
}

fn insert<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked<Avatar> {
    bench.need(Feature::Avatars)?;
    Ok(bench.world.backend().insert_avatar(&upright(), None))
}

/// Its size and its press, if the backend tells them.
fn told<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let avatar = insert(bench)?;
    let press = Press {
        velocity: V3::new(1.0, 0.0, -2.0),
        mass: 160.0,
        ..Press::default()
    };
    bench.world.backend().set_press(avatar, Some(&press));
    bench.step(1);
    let mut backend = bench.world.backend();
    expect(
        backend.is_avatar_enabled(avatar),
        "an enabled body",
        "a disabled one",
    )?;
    if let Some(size) = backend.avatar_size(avatar) {
        expect_near("a size", size, V3::new(0.6, 1.8, 0.6))?;
    }
    if let Some(kept) = backend.press(avatar) {
        expect_near("a press's velocity", kept.velocity, press.velocity)?;
        expect_near("a press's mass", kept.mass, press.mass)?;
    }
    backend.set_press(avatar, None);
    expect(
        backend.press(avatar).is_none(),
        "no press once it is cleared",
        "one",
    )
}

fn expect_capsule<T: Types, H: Harness<T>>(
    bench: &mut Bench<T, H>,
    avatar: Avatar,
    placement: &Placement,
) -> Checked {
    let Placement { pose, radius, .. } = *placement;
    let centre = pose.translation.vector;
    for (axis, reach) in [(V3::x(), radius), (V3::y(), placement.half_height + radius)] {
        let outward = pose.rotation * axis;
        let ids = bench.expect_surface(centre + outward * reach, outward)?.ids;
        expect(
            (ids.collider, ids.body) == (avatar.collider, Some(avatar.body)),
            format!("the ids of {avatar:?}"),
            format!("{ids:?}"),
        )?;
    }
    let body = bench.body(avatar.body)?;
    let origin = if body.origin_at_feet {
        with_feet(*placement).feet
    } else {
        centre
    };
    expect_near("its body's place", body.pose.translation.vector, origin)
}

fn inserted<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let avatar = insert(bench)?;
    let is_there = bench.world.backend().has_avatar(avatar);
    expect(is_there, "`has_avatar` to be true", false)?;
    expect_capsule(bench, avatar, &upright())?;
    let kind = bench.body(avatar.body)?.kind;
    let found = format!("a {kind:?} body");
    expect(kind == BodyKind::Character, "a Character body", found)
}

fn placed<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let avatar = insert(bench)?;
    bench.step(1);
    let mut placement = Placement {
        pose: (SPOT + V3::x() * 10.0).into(),
        half_height: 0.2,
        radius: 0.4,
        half_length: 0.4,
        ..upright()
    };
    if bench.need(Feature::Rotation).is_ok() {
        placement.pose.rotation = UnitQuaternion::new_normalize([0.0, 0.0, 0.6, 0.8].into());
    }
    let placement = with_feet(placement);
    bench.world.backend().place_avatar(avatar, &placement);
    expect_capsule(bench, avatar, &placement)?;
    bench.step(10);
    expect_capsule(bench, avatar, &placement)
}

/// Spawns a flat character, and looks for its rim, where a capsule has nothing.
fn flat<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>, shape: CharacterShape) -> Checked {
    let options = Config::builder().shape(shape).length(Some(2.0));
    let config = options.build().unwrap_or_default();
    let spawned = Character::<T>::spawn(&mut bench.world.backend(), config, SPOT.into());
    if bench.need(Feature::Avatars).is_err() {
        return accepted(spawned).map(drop);
    }
    if !bench.world.backend().has_shape(shape) {
        let is_refused = matches!(spawned, Err(Error::UnsupportedShape { .. }));
        return expect(
            is_refused,
            "a shape that it lacks to be refused",
            "a character",
        );
    }
    let mut character = accepted(spawned)?;
    let rim = V3::new(
        config.radius(),
        0.0,
        if shape == CharacterShape::Box {
            1.0
        } else {
            0.0
        },
    );
    bench.expect_surface(SPOT + rim, -V3::y())?;
    bench.expect_surface(SPOT + rim + V3::y() * config.height(), V3::y())?;

    // A change of shape comes through `place_avatar`.
    accepted(character.set_config(&mut bench.world.backend(), Config::default()))?;
    let left = bench.around(SPOT + rim, config.radius() / 2.0)?;
    let is_gone = left
        .iter()
        .all(|seen| seen.distance > config.radius() / 4.0);
    expect(is_gone, "no rim once it is a capsule", "one")
}

fn carried<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let avatar = insert(bench)?;
    bench.need(Feature::Kinematic)?;
    let mut placement = Placement {
        carried_at: V3::new(6.0, 3.0, 0.0),
        ..upright()
    };
    bench.world.backend().place_avatar(avatar, &placement);
    bench.step(1);
    placement.pose.translation.vector += placement.carried_at * DT;
    expect_capsule(bench, avatar, &placement)
}

fn pushes_nothing<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    insert(bench)?;
    let start = SPOT + V3::x() * 0.6;
    let id = bench.add_moving(&cube(BodyKind::Dynamic, start))?;
    bench.step(10);
    let drift = across(bench.body(id)?.pose.translation.vector - start, V3::y());
    expect_near("the body's sideways drift", drift, V3::zeros())
}

fn removed<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let avatar = insert(bench)?;
    bench.step(1);
    // The second must do no harm.
    for _ in 0..2 {
        bench.world.backend().remove_avatar(avatar);
    }
    let is_gone = bench.around(SPOT, 1.0)?.is_empty();
    expect(is_gone, "nothing where it was", "a collider")?;
    insert(bench)?;
    let is_there = bench.world.backend().has_avatar(avatar);
    expect(!is_there, "`has_avatar` to be false", true)
}

/// The forces are level, so that what they add is not mixed with a fall.
fn weights<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let avatars = [insert(bench)?, insert(bench)?];
    let id = bench.add_moving(&cube(BodyKind::Dynamic, SPOT + V3::y() * 20.0))?;
    bench.step(1);
    let (weight, own) = (V3::x() * 100.0, V3::z() * 50.0);
    for weights in [[1.0, 2.0], [1.0, 2.0], [0.0, 3.0], [0.0, 0.0]] {
        // The game's own force, unless the engine has kept it.
        let force = own - V3::z() * bench.body(id)?.force.z;
        bench.change(id, |change| change.force = force);
        for (avatar, share) in avatars.into_iter().zip(weights) {
            let mut world = bench.world.backend();
            if !world.set_weight(avatar, id, weight * share, V3::zeros()) {
                // The core keeps the weights then, through the forces that are checked apart.
                let has_weight = world.has_weight(avatar, id);
                return expect(
                    !has_weight,
                    "`has_weight` to be false where none is set",
                    true,
                );
            }
            let (expected, found) = (share > 0.0, world.has_weight(avatar, id));
            expect(
                found == expected,
                format!("`has_weight` to be {expected}"),
                found,
            )?;
        }
        let before = bench.body(id)?;
        bench.step(1);
        let gained = across(bench.body(id)?.velocity - before.velocity, V3::y());
        let expected = (own + weight * (weights[0] + weights[1])) * (DT / before.mass);
        expect_near(
            "what the weights and the game's force add",
            gained,
            expected,
        )?;
    }
    Ok(())
}

fn turning_weight<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let avatar = insert(bench)?;
    bench.need(Feature::Spin)?;
    let id = bench.add_moving(&cube(BodyKind::Dynamic, SPOT + V3::y() * 20.0))?;
    bench.step(1);
    let (force, torque) = (V3::x() * 100.0, V3::y() * 40.0);
    for share in [1.0, 1.0, 0.0] {
        if !bench
            .world
            .backend()
            .set_weight(avatar, id, force * share, torque * share)
        {
            return Ok(());
        }
        let before = bench.body(id)?;
        bench.step(1);
        let inertia_of_a_unit_cube = before.mass / 6.0;
        let expected = torque * (share * DT / inertia_of_a_unit_cube);
        expect_near(
            "the spin that it adds",
            bench.body(id)?.spin - before.spin,
            expected,
        )?;
    }
    Ok(())
}

fn no_blow<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let avatar = insert(bench)?;
    bench.step(1);
    let blow = bench.world.backend().take_blow(avatar);
    expect(
        blow.is_none(),
        "`take_blow` to be `None`",
        format!("{blow:?}"),
    )
}
