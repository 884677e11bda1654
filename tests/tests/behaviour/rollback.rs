//! Previews, snapshots and replay.

use charctl_rapier::Snapshot;
use serde_json::{Value, json};

use crate::fixture::*;

/// Written by version 1 of the format. It must never be edited, and must always load.
const VERSION_1: &str = include_str!("snapshot-1.json");

/// The hero, with weight, holds a ball on a turntable in a walled yard of crates.
pub(crate) fn busy_scene() -> Scene {
    let mut scene = Scene::floor().with(|c| c.weight(80.0));
    let table = scene.kinematic(Y * 0.05, v(1.5, 0.05, 1.5), STILL);
    scene.world.bodies[table].set_angvel(Y * 0.4, true);
    for side in [X, -X, Z, -Z] {
        scene.add(cuboid(v(8.0, 0.5, 8.0) - side.abs() * 7.5).translation(side * 7.0 + Y * 0.5));
        let across = Y.cross(side);
        scene.loose(side * 3.0 + Y * 0.4, cuboid(Vector::splat(0.4)).mass(15.0));
        scene.loose(
            (side + across) * 3.0 + Y * 0.1,
            cuboid(v(1.0, 0.1, 1.0)).mass(40.0),
        );
    }
    scene.add(ColliderBuilder::ball(1.0).translation(X * 2.0).sensor(true));
    scene.floating(v(0.0, 1.7, -1.5), ColliderBuilder::ball(0.15).mass(2.0));
    scene.teleport(Y * 0.12);
    scene.settle();
    scene.hero.grab(&scene.world, |_| true).unwrap().unwrap();
    scene
}

/// The hero's part of a tick: it loops through the yard, and throws at last.
pub(crate) fn script(scene: &mut Scene, tick: usize) -> Outcome {
    let time = tick as f32 * DT;
    let goal = v((time * 0.9).sin(), 0.0, (time * 1.3).sin()) * 4.0;
    scene
        .hero
        .set_look(v(time.sin(), 0.1, -time.cos()))
        .unwrap();
    if tick == 900 {
        scene.hero.throw(&mut scene.world).unwrap();
    }
    let input = go(goal - scene.feet())
        .jump(tick % 170 > 150)
        .crouch(tick % 230 > 200);
    scene.hero.drive(&mut scene.world, input, DT).unwrap()
}

/// All that happens over `ticks`, with the character and every body to the bit.
fn play(scene: &mut Scene, ticks: std::ops::Range<usize>) -> Vec<(Outcome, Vec<Event>, Vec<u8>)> {
    let one = |tick| {
        scene.world.step();
        let outcome = script(scene, tick);
        let bodies = scene.world.bodies.iter();
        let bodies: Vec<_> = bodies
            .map(|(_, b)| (b.position(), b.linvel(), b.angvel()))
            .collect();
        let bytes = bincode::serialize(&(scene.hero.snapshot(), bodies)).unwrap();
        (outcome, scene.hero.events().collect(), bytes)
    };
    ticks.map(one).collect()
}

#[test]
fn a_thousand_ticks_replay_to_the_bit() {
    for start in [0, 75, 160, 333] {
        let mut scene = busy_scene();
        play(&mut scene, 0..start);
        assert!(scene.hero.held().is_some());
        let saved = scene.bytes();
        let first = play(&mut scene, start..start + 1000);

        let kind =
            |body: Option<RigidBodyHandle>| body.map(|body| scene.world.bodies[body].body_type());
        let grounds: Vec<_> = first
            .iter()
            .filter_map(|tick| kind(tick.0.ground?.body))
            .collect();
        assert!(grounds.contains(&RigidBodyType::KinematicVelocityBased));
        assert!(grounds.contains(&RigidBodyType::Dynamic));
        let mut contacts = first.iter().flat_map(|tick| tick.0.contacts());
        assert!(contacts.any(|c| c.normal.y < 0.1 && kind(c.body) == Some(RigidBodyType::Dynamic)));

        let (snapshot, world): (Snapshot, _) = bincode::deserialize(&saved).unwrap();
        scene.world = world;
        scene.hero.restore(&scene.world, &snapshot).unwrap();
        let again = play(&mut scene, start..start + 1000);
        assert_eq!(first.iter().zip(&again).position(|(a, b)| a != b), None);

        // A new thread has cold working memory.
        let cold = std::thread::spawn(move || {
            let (snapshot, world): (Snapshot, _) = bincode::deserialize(&saved).unwrap();
            let hero = Character::from_snapshot(&world, &snapshot).unwrap();
            play(
                &mut Scene {
                    world,
                    hero,
                    events: Vec::new(),
                },
                start..start + 1000,
            )
        });
        assert!(cold.join().unwrap() == first);
    }
}

#[test]
fn a_preview_changes_nothing_and_foretells_the_move() {
    let mut scene = busy_scene();
    for tick in 0..200 {
        scene.world.step();
        let translation = v(0.05, -0.02, if tick < 100 { 0.0 } else { 0.05 });
        let before = scene.bytes();
        scene.hero.preview(&scene.world, Z * 9.0, DT).unwrap();
        let foretold = scene.hero.preview(&scene.world, translation, DT);
        assert!(scene.bytes() == before);
        assert_eq!(
            scene.hero.move_by(&mut scene.world, translation, DT),
            foretold
        );
    }
}

#[test]
fn a_snapshot_is_the_same_after_any_format() {
    let mut scene = busy_scene();
    for tick in 0..300 {
        play(&mut scene, tick..tick + 1);
        let snapshot = scene.hero.snapshot();
        let (json, ron) = (serde_json::to_string(&snapshot), ron::to_string(&snapshot));
        assert_eq!(
            serde_json::from_str::<Snapshot>(&json.unwrap()).unwrap(),
            snapshot
        );
        assert_eq!(ron::from_str::<Snapshot>(&ron.unwrap()).unwrap(), snapshot);
    }
}

#[test]
fn a_snapshot_of_a_character_that_is_not_in_the_world_is_refused() {
    let mut scene = Scene::floor();
    let other = scene.other(X * 5.0);
    let snapshot = other.snapshot();
    other.remove(&mut scene.world);
    scene.other(X * 5.0);
    let before = scene.bytes();
    assert_eq!(
        scene.hero.restore(&scene.world, &snapshot),
        Err(Error::CharacterRemoved)
    );
    assert!(Character::from_snapshot(&scene.world, &snapshot).is_err());
    assert!(scene.bytes() == before);
}

/// The world that the stored snapshot was taken in: the hero walks on a slab, holding a ball.
fn stored_scene() -> (Scene, [RigidBodyHandle; 3]) {
    let mut scene = Scene::floor().with(|c| c.weight(80.0));
    let slab = scene.loose(Y * 0.25, cuboid(v(3.0, 0.25, 3.0)).mass(200.0));
    let ball = scene.floating(v(0.0, 2.1, -1.5), ColliderBuilder::ball(0.15).mass(2.0));
    let door = scene.kinematic(X * 9.0, Vector::ONE, STILL);
    scene.add(ColliderBuilder::ball(5.0).sensor(true));
    scene.teleport(Y * 0.52);
    scene.settle();
    scene.hero.ignore(&scene.world, door).unwrap();
    scene.hero.grab(&scene.world, |_| true).unwrap().unwrap();
    scene.walk(0.25, X);
    (scene, [slab, ball, door])
}

#[test]
fn the_stored_version_1_snapshot_loads_and_plays_on() {
    let (mut scene, [slab, ball, door]) = stored_scene();
    let snapshot: Snapshot = serde_json::from_str(VERSION_1).unwrap();
    scene.hero = Character::from_snapshot(&scene.world, &snapshot).unwrap();
    near(scene.feet(), v(0.83, 0.52, 0.0), 0.01);
    near(scene.hero.velocity(), X * 4.0, 1e-3);
    assert_eq!(scene.hero.ground().unwrap().body, Some(slab));
    assert_eq!(scene.hero.held(), Some(ball));
    assert!(scene.hero.ignored().eq([door]));

    scene.wait(0.5);
    assert_eq!(scene.events, []);
    near(
        scene.world.bodies[slab].user_force(),
        Y * -80.0 * GRAVITY,
        10.0,
    );
    near(scene.position(ball), scene.hero.eye() - Z * 1.5, 0.01);
}

#[test]
fn the_weight_that_a_version_1_snapshot_left_on_a_body_is_taken_off() {
    let (mut scene, [slab, ..]) = stored_scene();
    // Version 1 kept the force, and no record in the world.
    scene.world.impulse_joints = ImpulseJointSet::new();
    let mut stored: Value = serde_json::from_str(VERSION_1).unwrap();
    let ours = stored["character"]["load"]["ours"].take();
    let [force, torque] = ["force", "torque"]
        .map(|key| Vector::from_array(serde_json::from_value(ours[key].clone()).unwrap()));
    let body = &mut scene.world.bodies[slab];
    body.reset_forces(true);
    body.reset_torques(true);
    body.add_force(force, true);
    body.add_torque(torque, true);

    let snapshot: Snapshot = serde_json::from_str(VERSION_1).unwrap();
    scene.hero = Character::from_snapshot(&scene.world, &snapshot).unwrap();
    scene.wait(0.5);
    near(
        scene.world.bodies[slab].user_force(),
        Y * -80.0 * GRAVITY,
        10.0,
    );
    scene.hero.remove(&mut scene.world);
    near(scene.world.bodies[slab].user_force(), STILL, 0.01);
    near(scene.world.bodies[slab].user_torque(), STILL, 0.01);
}

/// The hero in mid-jump on a train, after a knock from the side.
fn stored_jump() -> (Scene, RigidBodyHandle) {
    let (mut scene, train) = Scene::platform(v(20.0, 2.0, 0.0));
    scene.hold(0.25, go(STILL).jump(true));
    scene.hero.knock_back(Z).unwrap();
    (scene, train)
}

/// The heroes of `stored_scene` and `stored_jump`, as version 2 of the format wrote them. The files
/// must never be edited, and must always load.
fn version_2() -> [[Snapshot; 2]; 2] {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/behaviour");
    let file = |name| std::fs::read(folder.join(name)).unwrap();
    [
        ron::de::from_bytes(&file("snapshots-2.ron")).unwrap(),
        bincode::deserialize(&file("snapshots-2.bincode")).unwrap(),
    ]
}

#[test]
fn the_stored_version_2_snapshots_load_and_play_on() {
    let [text, binary] = version_2();
    assert_eq!(text, binary);
    let [walking, jumping] = text;

    let (mut scene, [slab, ball, door]) = stored_scene();
    scene.hero = Character::from_snapshot(&scene.world, &walking).unwrap();
    near(scene.hero.velocity(), X * 4.0, 1e-3);
    assert_eq!(scene.hero.ground().unwrap().body, Some(slab));
    assert!(scene.hero.ignored().eq([door]));
    scene.wait(0.5);
    assert_eq!(scene.hero.held(), Some(ball));
    near(
        scene.world.bodies[slab].user_force(),
        Y * -80.0 * GRAVITY,
        10.0,
    );

    let (mut scene, train) = stored_jump();
    scene.hero = Character::from_snapshot(&scene.world, &jumping).unwrap();
    let export = |scene: &Scene, id| scene.hero.export(&scene.world, |_| id);
    assert_ne!(export(&scene, Some(1)), export(&scene, None));
    scene.hold(1.0, go(STILL).jump(true));
    near(
        scene.feet() - scene.position(train),
        v(0.0, 0.27, 0.75),
        0.02,
    );
}

fn load_edited(pointer: &str, value: Value) -> Result<Snapshot, serde_json::Error> {
    let mut stored: Value = serde_json::from_str(VERSION_1).unwrap();
    *stored.pointer_mut(pointer).expect(pointer) = value;
    serde_json::from_str(&stored.to_string())
}

#[test]
fn a_newer_snapshot_is_refused_by_its_version_whatever_it_holds() {
    for newer in [
        r#"{"version": 99, "character": {"wings": true}}"#,
        r#"{"character_99": {"wings": true}, "version": 99}"#,
    ] {
        let error = serde_json::from_str::<Snapshot>(newer)
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("the snapshot has format version 99;"),
            "{error}"
        );
    }
    assert!(load_edited("/version", json!(0)).is_err());
}

#[test]
fn an_invalid_snapshot_is_refused_with_the_cause() {
    for (place, value, cause) in [
        ("config/radius", json!(-1), "radius"),
        ("stance/feet/0", json!(1e300), "feet"),
        ("stance/up", json!([0, 0, 0]), "up"),
        ("stance/height", json!(0.1), "height"),
        (
            "stance/ground/footing/normal",
            json!([0, 5, 0]),
            "ground.normal",
        ),
        (
            "stance/ground/pose/rotation",
            json!([0, 0, 0, 0]),
            "ground.pose",
        ),
        ("ignored", json!([5, 4]), "ignored"),
        ("load/ours/force/1", json!(1e39), "load"),
        ("motor/rise", json!(1e30), "motor"),
        ("gaze/look", json!([0, 0, 0]), "look"),
        (
            "hands/holding/rotation",
            json!([9, 0, 0, 0]),
            "hold.rotation",
        ),
        ("motor", json!({}), "missing field"),
    ] {
        let error = load_edited(&format!("/character/{place}"), value)
            .expect_err(place)
            .to_string();
        assert!(
            error.contains(cause) || error.contains("out of range"),
            "{place}: {error}"
        );
    }
}

#[test]
fn a_corrupt_snapshot_is_refused_or_harmless() {
    let (scene, _) = stored_scene();
    let bytes = bincode::serialize(&scene.hero.snapshot()).unwrap();
    let world = bincode::serialize(&scene.world).unwrap();
    for (index, flip) in (0..bytes.len()).flat_map(|i| [(i, 0x01), (i, 0x40), (i, 0xff)]) {
        assert!(bincode::deserialize::<Snapshot>(&bytes[..index]).is_err());
        let mut damaged = bytes.clone();
        damaged[index] ^= flip;
        let Ok(snapshot) = bincode::deserialize::<Snapshot>(&damaged) else {
            continue;
        };
        let mut world: PhysicsWorld = bincode::deserialize(&world).unwrap();
        let Ok(mut hero) = Character::from_snapshot(&world, &snapshot) else {
            continue;
        };
        for _ in 0..3 {
            let outcome = hero.drive(&mut world, go(X), DT).unwrap();
            assert!(outcome.translation.is_finite(), "byte {index} ^ {flip}");
            let is_finite =
                |body: &RigidBody| body.linvel().is_finite() && body.user_force().is_finite();
            assert!(
                world.bodies.iter().all(|(_, body)| is_finite(body)),
                "byte {index} ^ {flip}"
            );
        }
    }
}

#[test]
fn a_snapshot_is_exact_through_a_reader_of_json_that_rounds_carelessly() {
    let (scene, _) = stored_jump();
    let saved = scene.hero.snapshot();
    let text = crate::json::misread(serde_json::to_value(&saved).unwrap());
    assert_eq!(
        serde_json::from_value::<charctl_rapier::Snapshot>(text).unwrap(),
        saved
    );
}
