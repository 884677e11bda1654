//! Bad input gets an error that names the cause, and changes nothing.

use crate::fixture::*;
use crate::grabbing::holding;

const NOT_FINITE: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

type Call<A> = fn(&mut Character, &mut PhysicsWorld, A) -> Option<Error>;

#[track_caller]
fn refused<A>(scene: &mut Scene, call: Call<A>, argument: A) -> Error {
    let before = scene.bytes();
    let error = call(&mut scene.hero, &mut scene.world, argument).expect("an error");
    assert!(
        scene.bytes() == before,
        "something changed despite: {error}"
    );
    error
}

const TAKE_A_VECTOR: [(&str, Call<Vector>); 9] = [
    ("translation", |hero, world, bad| {
        hero.move_by(world, bad, DT).err()
    }),
    ("translation", |hero, world, bad| {
        hero.preview(world, bad, DT).err()
    }),
    ("direction", |hero, world, bad| {
        hero.drive(world, go(bad).jump(true), DT).err()
    }),
    ("feet", |_, world, bad| {
        Character::spawn(world, Config::default(), bad).err()
    }),
    ("feet", |hero, world, bad| hero.teleport(world, bad).err()),
    ("feet", |hero, world, bad| hero.duplicate(world, bad).err()),
    ("look", |hero, _, bad| hero.set_look(bad).err()),
    ("up", |hero, world, bad| hero.set_up(world, bad).err()),
    ("velocity", |hero, _, bad| hero.knock_back(bad).err()),
];

#[test]
fn a_vector_that_is_not_finite_is_refused_by_name() {
    let (mut scene, _) = holding();
    for (name, call) in TAKE_A_VECTOR {
        for bad in NOT_FINITE
            .into_iter()
            .flat_map(|x| [X.with_x(x), X.with_y(x), X.with_z(x)])
        {
            let error = refused(&mut scene, call, bad);
            assert_eq!(error.to_string(), format!("`{name}` holds NaN or infinity"));
        }
    }
}

#[test]
fn a_zero_direction_and_a_place_too_far_are_refused() {
    let (mut scene, _) = holding();
    for (name, call) in TAKE_A_VECTOR {
        if let "look" | "up" = name {
            let error = refused(&mut scene, call, STILL);
            assert!(matches!(error, Error::ZeroDirection { name: found, .. } if found == name));
        } else if let "feet" | "velocity" = name {
            let error = refused(&mut scene, call, X * 1e20);
            assert!(matches!(error, Error::OutOfRange { name: found, .. } if found == name));
        }
    }
}

#[test]
fn a_direction_of_any_other_length_is_fine() {
    let mut scene = Scene::floor();
    for length in [1e-40, f32::MAX] {
        scene.hero.set_look(v(length, 0.0, length)).unwrap();
        scene.hero.set_up(&mut scene.world, Y * length).unwrap();
        near(scene.hero.look(), (X + Z).normalize(), 1e-6);
        assert!(
            scene
                .walk(0.2, v(length, 0.0, length))
                .translation
                .is_finite()
        );
    }
}

#[test]
fn a_negative_or_nan_number_is_refused_by_name() {
    let (mut scene, _) = holding();
    let calls: [(&str, Call<f32>); 5] = [
        ("`dt`", |hero, world, dt| hero.move_by(world, X, dt).err()),
        ("`dt`", |hero, world, dt| hero.preview(world, X, dt).err()),
        ("`dt`", |hero, world, dt| hero.drive(world, go(X), dt).err()),
        ("`height`", |hero, world, height| {
            hero.set_height(world, height).err()
        }),
        ("`max_distance`", |hero, world, most| {
            hero.look_ray(world, most).err()
        }),
    ];
    for (name, call) in calls {
        for bad in [-DT, f32::NAN, f32::NEG_INFINITY] {
            assert!(refused(&mut scene, call, bad).to_string().starts_with(name));
        }
    }
}

#[test]
fn gravity_that_is_not_finite_is_refused() {
    let mut scene = Scene::floor();
    scene.world.gravity = Vector::NAN;
    let error = refused(
        &mut scene,
        |hero, world, ()| hero.drive(world, go(X), DT).err(),
        (),
    );
    assert!(matches!(
        error,
        Error::NotFinite {
            name: "gravity",
            ..
        }
    ));
}

#[test]
fn a_paused_game_goes_on_as_if_it_had_not_been() {
    let [mut paused, mut running] = [(); 2].map(|()| crate::rollback::busy_scene());
    for tick in 0..300 {
        for scene in [&mut paused, &mut running] {
            scene.world.step();
            crate::rollback::script(scene, tick);
        }
        for _ in 0..2 {
            let outcome = paused
                .hero
                .drive(&mut paused.world, go(X).crouch(true), 0.0)
                .unwrap();
            assert_eq!(
                (outcome.translation, paused.hero.events().len()),
                (STILL, 0)
            );
        }
        assert!(paused.bytes() == running.bytes(), "at tick {tick}");
    }
}

#[test]
fn a_move_in_no_time_is_still_blocked_and_pushes_nothing() {
    let mut scene = Scene::floor();
    let cube = scene.cube(2.0, 1.0);
    scene.settle();
    let before = scene.velocity(cube);
    scene.hero.move_by(&mut scene.world, X * 5.0, 0.0).unwrap();
    near(scene.feet().x, 1.5 - REACH, 1e-3);
    assert_eq!(scene.velocity(cube), before);
}

#[test]
fn a_removed_character_is_refused_even_when_its_slot_is_reused() {
    let calls: [Call<()>; 13] = [
        |hero, world, ()| hero.move_by(world, X, DT).err(),
        |hero, world, ()| hero.preview(world, X, DT).err(),
        |hero, world, ()| hero.drive(world, go(X), DT).err(),
        |hero, world, ()| hero.teleport(world, X).err(),
        |hero, world, ()| hero.duplicate(world, X).err(),
        |hero, world, ()| hero.set_up(world, X).err(),
        |hero, world, ()| hero.set_height(world, 1.0).err(),
        |hero, world, ()| hero.set_config(world, Config::default()).err(),
        |hero, world, ()| hero.set_groups(world, InteractionGroups::none()).err(),
        |hero, world, ()| hero.set_user_data(world, 1).err(),
        |hero, world, ()| hero.look_ray(world, 1.0).err(),
        |hero, world, ()| hero.grab(world, |_| true).err(),
        |hero, world, ()| hero.throw(world).err(),
    ];
    let (mut scene, _) = holding();
    scene.world.remove_body(scene.hero.body());
    let heir = Character::spawn(&mut scene.world, Config::default(), X * 5.0).unwrap();
    assert_eq!(
        heir.body().into_raw_parts().0,
        scene.hero.body().into_raw_parts().0
    );
    for call in calls {
        assert_eq!(refused(&mut scene, call, ()), Error::CharacterRemoved);
    }
    scene.hero.remove(&mut scene.world);
    assert!(scene.world.bodies.contains(heir.body()));
}

#[test]
fn a_character_whose_collider_was_removed_is_refused_and_can_be_removed() {
    let mut scene = Scene::floor();
    scene.world.remove_collider(scene.hero.collider());
    let error = refused(
        &mut scene,
        |hero, world, ()| hero.move_by(world, X, DT).err(),
        (),
    );
    assert_eq!(error, Error::CharacterRemoved);
    scene.hero.remove(&mut scene.world);
    assert!(scene.world.bodies.is_empty());
}

#[test]
fn a_removed_body_cannot_be_ignored_and_its_heir_is_not() {
    let mut scene = Scene::floor();
    let old = scene.cube(2.0, 1.0);
    scene.hero.ignore(&scene.world, old).unwrap();
    scene.world.remove_body(old);
    scene.kinematic(v(2.0, 0.5, 0.0), Vector::splat(0.5), STILL);
    let error = refused(
        &mut scene,
        |hero, world, old| hero.ignore(world, old).err(),
        old,
    );
    assert!(matches!(error, Error::BodyRemoved { .. }));
    scene.walk(1.0, X);
    near(scene.feet().x, 1.5 - REACH, 1e-3);
}

#[test]
fn losing_the_platform_is_a_fall_whatever_takes_its_slot() {
    let (mut scene, platform) = Scene::platform(STILL);
    scene.world.remove_body(platform);
    scene.kinematic(X * 50.0, Vector::ONE, X * 9.0);
    scene.wait(1.0);
    near(scene.feet(), Y * (SKIN - GRAVITY / 2.0), 1e-3);
    assert!(scene.events.contains(&Event::LeftGround));
}

#[test]
fn losing_the_held_body_is_an_event_whatever_takes_its_slot() {
    let (mut scene, body) = holding();
    scene.world.remove_body(body);
    let heir = scene.floating(v(1.0, 1.0, 0.0), ColliderBuilder::ball(0.1));
    scene.wait(0.5);
    assert_eq!((scene.hero.held(), scene.velocity(heir)), (None, STILL));
    assert!(scene.events.contains(&Event::LostGrip(body)));
}

#[test]
fn throwing_a_removed_body_throws_nothing() {
    let (mut scene, body) = holding();
    scene.world.remove_body(body);
    let heir = scene.floating(v(1.0, 1.0, 0.0), ColliderBuilder::ball(0.1));
    assert_eq!(scene.hero.throw(&mut scene.world), Ok(None));
    assert_eq!((scene.hero.held(), scene.velocity(heir)), (None, STILL));
}

#[test]
fn an_unreadable_shape_late_in_a_move_undoes_all_of_it() {
    let mut scene = Scene::floor();
    let cube = scene.cube(1.0, 1.0);
    scene.add(crate::shapes::own_shape(false).translation(v(0.0, 1.0, 9.0)));
    scene.settle();
    let before = (scene.hero.snapshot(), scene.velocity(cube));
    let moved = scene.hero.move_by(&mut scene.world, X + Z * 9.0, DT);
    assert!(matches!(moved, Err(Error::UnreadableShape { .. })));
    assert_eq!((scene.hero.snapshot(), scene.velocity(cube)), before);
}
