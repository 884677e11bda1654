//! State that travels between worlds, and inputs through serde.

use charctl_rapier::{Mode, PortableState};
use serde_json::{Value, json};

use crate::fixture::*;

const DECK: u64 = 11;
const CRATE: u64 = 12;
const AWAY: Vector = Vector::new(32.0, 0.0, 0.0);

/// A deck that moves and turns, with a crate floating ahead of the hero.
struct Level {
    scene: Scene,
    deck: RigidBodyHandle,
    cargo: RigidBodyHandle,
}

impl Level {
    /// When `is_rebuilt`, each thing has the handle of another.
    fn new(is_rebuilt: bool, pose: Pose, velocity: Vector) -> Self {
        let mut world = PhysicsWorld::new();
        let (mut hero, mut deck, mut cargo) = (None, None, None);
        for part in if is_rebuilt { [2, 0, 1] } else { [0, 1, 2] } {
            if part == 0 {
                hero = Character::spawn(&mut world, Config::default(), v(1.0, SKIN, 0.0)).ok();
            } else if part == 1 {
                let body = RigidBodyBuilder::kinematic_velocity_based().pose(pose);
                let body = body.linvel(velocity).user_data(DECK.into());
                deck = Some(
                    world
                        .insert(body, between(v(-6.0, -0.5, -6.0), v(6.0, 0.0, 6.0)))
                        .0,
                );
            } else {
                let body = RigidBodyBuilder::dynamic().translation(pose * v(1.0, 1.6, -1.2));
                let body = body
                    .linvel(velocity)
                    .gravity_scale(0.0)
                    .user_data(CRATE.into());
                cargo = Some(world.insert(body, cuboid(Vector::splat(0.2)).mass(2.0)).0);
            }
        }
        let scene = Scene {
            world,
            hero: hero.unwrap(),
            events: Vec::new(),
        };
        Self {
            scene,
            deck: deck.unwrap(),
            cargo: cargo.unwrap(),
        }
    }

    /// The hero has ridden for a while.
    fn first() -> Self {
        let mut level = Self::new(false, Pose::IDENTITY, X * 3.0);
        level.scene.wait(1.0);
        level
    }

    fn save(&self) -> PortableState {
        let Scene { world, hero, .. } = &self.scene;
        let state = hero.export(world, |body| Some(world.bodies[body].user_data as u64));
        postcard::from_bytes(&postcard::to_allocvec(&state).unwrap()).unwrap()
    }

    fn load(&mut self, state: &PortableState) {
        let (deck, cargo) = (self.deck, self.cargo);
        let body_of = |id| Some(if id == DECK { deck } else { cargo });
        let missing = self
            .scene
            .hero
            .import(&mut self.scene.world, state, body_of);
        assert!(missing.unwrap().is_empty());
    }

    fn feet_on_deck(&self) -> Vector {
        self.scene.world.bodies[self.deck].position().inverse() * self.scene.feet()
    }

    fn grab(&mut self) {
        let grabbed = self.scene.hero.grab(&self.scene.world, |_| true);
        assert_eq!(grabbed, Ok(Ok(self.cargo)));
    }
}

#[test]
fn a_game_saved_in_mid_jump_on_a_platform_loads_into_a_rebuilt_level() {
    let elsewhere = Pose::from_parts(v(-40.0, 7.0, 3.0), Rotation::from_rotation_y(2.0));
    for place in [None, Some(Pose::IDENTITY), Some(elsewhere)] {
        let mut first = Level::first();
        first.scene.hold(0.3, go(Z).jump(true));
        assert_eq!(first.scene.hero.mode(), Mode::Falling);
        let pose = place.unwrap_or(*first.scene.world.bodies[first.deck].position());
        let mut second = Level::new(true, pose, pose.rotation * X * 3.0);
        assert_ne!(second.deck, first.deck);
        second.load(&first.save());
        near(second.scene.hero.facing(), pose.rotation * -Z, 1e-5);

        for _ in 0..60 {
            let wanted = first.scene.tick(go(Z * 0.5).jump(true));
            let found = second.scene.tick(go(pose.rotation * Z * 0.5).jump(true));
            assert_eq!(found.mode, wanted.mode);
            let within = if place.is_none() { 0.0 } else { 1e-3 };
            near(second.feet_on_deck(), first.feet_on_deck(), within);
        }
        assert_eq!(second.scene.hero.ground().unwrap().body, Some(second.deck));
    }
}

/// How far an import takes the hero from its place, when `body` alone has been moved by `AWAY`.
/// Every body has an id, and the state goes through a snapshot and an earlier import.
fn follows(scene: &mut Scene, body: RigidBodyHandle) -> Vector {
    let Scene { world, hero, .. } = scene;
    let stored = bincode::serialize(&hero.snapshot()).unwrap();
    let snapshot = bincode::deserialize(&stored).unwrap();
    hero.restore(world, &snapshot).unwrap();
    let id_of = |body: RigidBodyHandle| Some(body.into_raw_parts().0.into());
    let body_of = |id| Some(RigidBodyHandle::from_raw_parts(id as u32, 0));
    let (state, feet) = (hero.export(world, id_of), hero.feet());
    hero.import(world, &state, body_of).unwrap();
    assert_eq!(hero.export(world, id_of), state);

    let place = world.bodies[body].translation();
    world.bodies[body].set_translation(place + AWAY, false);
    assert!(hero.import(world, &state, body_of).unwrap().is_empty());
    let moved = hero.feet() - feet;
    world.bodies[body].set_translation(place, false);
    hero.import(world, &state, body_of).unwrap();
    moved
}

#[test]
fn a_jump_stays_over_the_body_that_it_left_however_that_moves() {
    let kinematic = RigidBodyBuilder::kinematic_velocity_based;
    for body in [
        RigidBodyBuilder::fixed(),
        kinematic(),
        kinematic().linvel(X * 2.0),
        kinematic().linvel(Y * -2.0),
        kinematic().angvel(Y),
    ] {
        let mut scene = Scene::void();
        // A neighbour with the same velocity, and a lower id.
        let half = v(2.0, 0.25, 2.0);
        let beside = body.clone().translation(v(1.0, -0.25, 6.0));
        scene.world.insert(beside, cuboid(half));
        let body = body.translation(v(1.0, -0.25, 0.0));
        let (deck, _) = scene.world.insert(body, cuboid(half));
        scene.wait(0.3);
        for tick in 0..40 {
            assert!(scene.tick(go(STILL).jump(true)).ground.is_none());
            near(follows(&mut scene, deck), AWAY, 1e-4);
            if tick == 20 {
                scene.launch(deck, STILL);
            }
        }
    }
}

#[test]
fn the_body_that_was_left_is_forgotten_far_away_and_after_a_landing_or_a_teleport() {
    let jumping = || {
        let (mut scene, deck) = Scene::platform(X);
        scene.hold(0.2, go(STILL).jump(true));
        near(follows(&mut scene, deck), AWAY, 1e-4);
        (scene, deck)
    };
    let (mut scene, deck) = jumping();
    scene.launch(deck, Z * 40.0);
    scene.wait(1.5);
    assert_eq!(follows(&mut scene, deck), STILL);

    let (mut scene, deck) = jumping();
    scene.teleport(Y * 3.0);
    assert_eq!(follows(&mut scene, deck), STILL);

    let (mut scene, deck) = jumping();
    scene.block(v(-3.0, 0.1, -3.0), v(3.0, 0.2, 3.0));
    assert!(scene.wait(1.0).ground.is_some());
    assert!(scene.hold(0.2, go(STILL).jump(true)).ground.is_none());
    assert_eq!(follows(&mut scene, deck), STILL);
}

#[test]
fn ground_or_an_anchor_that_the_game_took_away_is_still_followed() {
    let (mut scene, deck) = Scene::platform(X);
    scene.hero.set_up(&mut scene.world, -Y).unwrap();
    near(follows(&mut scene, deck), AWAY, 1e-4);

    let mut scene = Scene::void();
    let hook = scene.kinematic(Y * 3.0, Vector::splat(0.2), X);
    scene.wait(0.1);
    for anchor in [Some(hook), None] {
        scene.hero.set_anchor(&mut scene.world, anchor).unwrap();
    }
    near(follows(&mut scene, hook), AWAY, 1e-4);
}

#[test]
fn a_climber_follows_a_fixed_ladder() {
    let mut scene = Scene::floor();
    let rungs = between(v(1.0, 0.0, -1.0), v(2.0, 9.0, 1.0)).user_data(1);
    let (ladder, _) = scene.world.insert(RigidBodyBuilder::fixed(), rungs);
    scene.hero.set_surfaces(|touch| match touch.user_data {
        1 => Surface::Climbable,
        _ => Surface::Solid,
    });
    assert_eq!(scene.walk(1.0, X).mode, Mode::Climbing);
    near(follows(&mut scene, ladder), AWAY, 1e-4);

    let Scene { world, hero, .. } = &mut scene;
    let state = hero.export(world, |_| Some(DECK));
    let missing = hero.import(world, &state, |_| None).unwrap();
    assert_eq!((missing.anchor, hero.mode()), (Some(DECK), Mode::Falling));
}

#[test]
fn a_carrier_cannot_take_the_hero_where_it_could_not_be_saved() {
    let mut level = Level::first();
    let mut stored = serde_json::to_value(level.save()).unwrap();
    stored["state"]["carrier"]["position"][0] = json!(5e36);
    let error = serde_json::from_value::<PortableState>(stored.clone()).unwrap_err();
    assert!(error.to_string().contains("`carrier.pose`"), "{error}");

    // Each is within bounds, but the way from one to the other is not.
    stored["state"]["carrier"]["position"][0] = json!(9e11);
    stored["state"]["feet"][0] = json!("-9e11");
    let state = serde_json::from_value(stored).unwrap();
    let Scene { world, hero, .. } = &mut level.scene;
    let before = hero.snapshot();
    let result = hero.import(world, &state, |_| Some(level.deck));
    assert!(matches!(result, Err(Error::OutOfRange { .. })));
    assert_eq!(hero.snapshot(), before);
}

#[test]
fn a_rider_is_on_its_ground_with_what_it_held() {
    let mut first = Level::first();
    first.grab();
    first.scene.hero.set_look(v(0.3, 0.1, -1.0)).unwrap();
    first.scene.walk(0.3, X);
    let mut second = Level::new(true, Pose::from_translation(Y * 9.0), X * 3.0);
    second.load(&first.save());
    let hero = &second.scene.hero;
    assert_eq!(hero.ground().unwrap().body, Some(second.deck));
    assert_eq!(
        (hero.held(), hero.look()),
        (Some(second.cargo), first.scene.hero.look())
    );
    assert_eq!(hero.velocity(), first.scene.hero.velocity());
    near(
        second.scene.position(hero.body()),
        hero.feet() + Y * 0.9,
        1e-5,
    );

    second.scene.wait(1.0);
    first.scene.wait(1.0);
    near(second.feet_on_deck(), first.feet_on_deck(), 1e-4);
    let in_hand = |level: &Level| level.scene.position(level.cargo) - level.scene.feet();
    near(in_hand(&second), in_hand(&first), 0.01);
    assert!(
        !second
            .scene
            .events
            .iter()
            .any(|e| matches!(e, Event::Landed { .. }))
    );
}

fn hanging() -> Level {
    let mut level = Level::first();
    level.grab();
    level.scene.hold(0.2, go(X).jump(true));
    let Scene { world, hero, .. } = &mut level.scene;
    hero.set_anchor(world, Some(level.deck)).unwrap();
    level
}

#[test]
fn an_anchor_goes_on_carrying() {
    let (first, mut second) = (
        hanging(),
        Level::new(true, Pose::from_translation(Z * 9.0), X),
    );
    second.load(&first.save());
    near(second.feet_on_deck(), first.feet_on_deck(), 1e-5);
    second.scene.tick(go(STILL));
    assert_eq!(second.scene.hero.anchor(), Some(second.deck));
}

#[test]
fn unknown_ids_are_reported_and_dropped() {
    let mut standing = Level::first();
    standing.grab();
    for (first, is_hanging) in [(standing, false), (hanging(), true)] {
        let mut scene = Scene::floor();
        // Neither a removed body nor its own will do.
        let (removed, own) = (scene.cube(50.0, 1.0), scene.hero.body());
        scene.world.remove_body(removed);
        for body in [None, Some(removed), Some(own)] {
            let missing = scene
                .hero
                .import(&mut scene.world, &first.save(), |_| body)
                .unwrap();
            assert_eq!(missing.ground, Some(DECK).filter(|_| !is_hanging));
            assert_eq!(missing.anchor, Some(DECK).filter(|_| is_hanging));
            assert_eq!(missing.held, Some(CRATE));
            let hero = &scene.hero;
            assert_eq!(
                (hero.ground(), hero.anchor(), hero.held()),
                (None, None, None)
            );
            assert_eq!(scene.feet(), first.scene.feet());
            assert!(scene.wait(2.0).ground.is_some());
        }
    }
}

#[test]
fn ground_with_no_id_is_found_by_its_place_if_it_is_there() {
    let mut first = Scene::floor();
    first.walk(0.5, X);
    let state = first.hero.export(&first.world, |_| None);
    for has_floor in [true, false] {
        let mut second = Scene::void();
        second.wall(first.feet().x + REACH);
        let floor = has_floor.then(|| second.block(v(-5.0, -1.0, -5.0), v(5.0, 0.0, 5.0)));
        second
            .hero
            .import(&mut second.world, &state, |_| None)
            .unwrap();
        assert_eq!(second.hero.ground().map(|ground| ground.collider), floor);
        assert_eq!(second.hero.mode() == Mode::Walking, has_floor);
    }
}

#[test]
fn an_import_that_fails_changes_nothing() {
    let (state, mut second) = (Level::first().save(), Level::first());
    let Scene { world, hero, .. } = &mut second.scene;
    world.bodies[second.deck].set_translation(Vector::NAN, false);
    let before = hero.snapshot();
    let result = hero.import(world, &state, |_| Some(second.deck));
    assert!(matches!(result, Err(Error::NotFinite { .. })));
    assert_eq!(hero.snapshot(), before);
    world.remove_body(hero.body());
    assert_eq!(
        hero.import(world, &state, |_| None),
        Err(Error::CharacterRemoved)
    );
}

#[test]
fn a_walking_state_is_under_128_bytes() {
    let mut level = Level::first();
    level.scene.world.bodies[level.deck].set_angvel(Y * 0.3, true);
    level
        .scene
        .hero
        .set_facing(&mut level.scene.world, X)
        .unwrap();
    assert_eq!(level.scene.walk(0.5, Z).mode, Mode::Walking);
    in_range(
        postcard::to_allocvec(&level.save()).unwrap().len() as f32,
        ..128.0,
    );
}

#[test]
fn a_damaged_or_newer_state_is_refused_with_its_cause() {
    let mut level = Level::first();
    level.grab();
    let good = serde_json::to_value(level.save()).unwrap();
    for (path, value, cause) in [
        ("/version", json!(2), "format version 2"),
        ("/state/feet/0", json!("NaN"), "`feet`"),
        ("/state/height", json!(-1.0), "`height`"),
        ("/state/facing", json!({"y": 1.0}), "`facing along up`"),
        ("/state/flags", json!(2048), "unknown bit"),
        ("/state/velocity", json!({"y": 1e30}), "`motor`"),
        ("/state/dash_wait", json!(-1.0), "`dash_wait`"),
        (
            "/state/ground/normal",
            json!([0.0, 0.0, 0.0]),
            "`ground.normal`",
        ),
        (
            "/state/carrier/tie",
            json!("anchor"),
            "both ground and an anchor",
        ),
        (
            "/state/carrier/rotation",
            json!([0.0, 0.0, 0.0, 0.0]),
            "`carrier.pose`",
        ),
        ("/state/held/look", json!([0.0, 0.0, 3.0]), "`look`"),
    ] {
        let mut bad: Value = good.clone();
        *bad.pointer_mut(path).unwrap() = value;
        let error = serde_json::from_value::<PortableState>(bad).unwrap_err();
        assert!(error.to_string().contains(cause), "{path}: {error}");
    }
}

#[test]
fn any_damaged_byte_is_refused_or_harmless() {
    let mut standing = Level::first();
    standing.grab();
    let mut accepted = 0;
    for good in [standing, hanging()].map(|level| postcard::to_allocvec(&level.save()).unwrap()) {
        for (index, flip) in (0..good.len()).flat_map(|i| [1, 0x40, 0xff].map(|flip| (i, flip))) {
            let mut bytes = good.clone();
            bytes[index] ^= flip;
            let Ok(state) = postcard::from_bytes(&bytes) else {
                continue;
            };
            let Level {
                mut scene,
                deck,
                cargo,
            } = Level::new(true, Pose::IDENTITY, X);
            let body_of = |id| Some(if id == DECK { deck } else { cargo });
            if scene.hero.import(&mut scene.world, &state, body_of).is_ok() {
                accepted += 1;
                scene.walk(0.05, X);
                let again = scene.hero.export(&scene.world, |_| None);
                let again = postcard::to_allocvec(&again).unwrap();
                let loaded = postcard::from_bytes::<PortableState>(&again);
                assert!(loaded.is_ok(), "byte {index} ^ {flip}");
                assert!(scene.position(cargo).is_finite(), "byte {index} ^ {flip}");
            }
        }
    }
    assert!(accepted > 100);
}

#[test]
fn an_input_goes_through_serde_and_is_checked() {
    let windy = go(X * 3.0)
        .dash(true)
        .crouch(true)
        .acceleration(Z)
        .root_motion(Y);
    for input in [
        go(Z).run(true),
        go(Y).jump(true).free(true),
        windy.speed_scale(2.0).gravity_scale(0.5),
    ] {
        assert_eq!(
            postcard::from_bytes(&postcard::to_allocvec(&input).unwrap()),
            Ok(input)
        );
        assert_eq!(toml::from_str(&toml::to_string(&input).unwrap()), Ok(input));
    }
    assert_eq!(postcard::to_allocvec(&go(X).jump(true)).unwrap().len(), 19);
    assert!(
        postcard::from_bytes::<Input>(&postcard::to_allocvec(&go(Vector::NAN)).unwrap()).is_err()
    );
    let text = serde_json::to_string(&go(X).speed_scale(-1.0)).unwrap();
    let error = serde_json::from_str::<Input>(&text).unwrap_err();
    assert!(error.to_string().contains("`speed_scale` is -1"), "{error}");
}

/// The files hold every field and variant of version 1. Never regenerate them.
#[test]
fn version_1_stays_as_it_was_written() {
    type Pinned = (Vec<PortableState>, Vec<Input>);
    let (text, bytes) = (
        include_str!("portable-1.json"),
        include_bytes!("portable-1.bin"),
    );
    let pinned: Pinned = serde_json::from_str(text).unwrap();
    assert_eq!(postcard::from_bytes::<Pinned>(bytes).unwrap(), pinned);
    assert_eq!(postcard::to_allocvec(&pinned).unwrap(), bytes);
    let written: Value = serde_json::from_str(&serde_json::to_string(&pinned).unwrap()).unwrap();
    assert_eq!(written, serde_json::from_str::<Value>(text).unwrap());

    let mut level = Level::new(true, Pose::from_translation(Y * 5.0), STILL);
    level.load(&pinned.0[0]);
    assert_eq!(level.scene.hero.ground().unwrap().body, Some(level.deck));
    near(level.scene.feet(), v(1.5, 5.0 + SKIN, -2.0), 1e-6);
    assert_eq!(
        (level.scene.hero.velocity(), level.scene.hero.facing()),
        (X * 4.0, X)
    );
    assert_eq!(pinned.1[0], go(X).run(true));
}

#[test]
fn a_queue_that_pushes_goes_on_alike() {
    let build = || {
        let mut scene = Scene::floor().with(|config| config.pushes_characters(true));
        let ahead = scene.other(v(1.0, SKIN, 0.0));
        (scene, ahead)
    };
    let ((mut first, mut ahead), (mut second, mut twin)) = (build(), build());
    (0..40).for_each(|_| first.tick_with(go(X), &mut ahead, go(STILL)));
    for (from, to) in [(&first.hero, &mut second.hero), (&ahead, &mut twin)] {
        let bytes = postcard::to_allocvec(&from.export(&first.world, |_| None)).unwrap();
        let state = postcard::from_bytes(&bytes).unwrap();
        to.import(&mut second.world, &state, |_| None).unwrap();
    }
    for _ in 0..20 {
        first.tick_with(go(X), &mut ahead, go(STILL));
        second.tick_with(go(X), &mut twin, go(STILL));
        assert_eq!((second.feet(), twin.feet()), (first.feet(), ahead.feet()));
    }
    in_range(ahead.feet().x, 1.5..);
}
