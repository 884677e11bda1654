//! Saving tips with Rapier's own snapshot, and replaying from there.

use charctl_rapier::Snapshot;
use charctl_rapier::prelude::*;
use ron::ser::PrettyConfig;
use serde_json::{Value, json};

use crate::range::*;

/// Written by the first release. It must load for ever.
const VERSION_1: &str = include_str!("tips-version-1.json");
const VERSION_1_BINARY: &[u8] = include_bytes!("tips-version-1.bin");
/// With the names of structs, which RON can write and then checks.
const VERSION_1_RON: &str = include_str!("tips-version-1.ron");

/// A hero who rides a platform, pushes a crate and carries a parcel, while knives fly.
struct Game {
    range: Range,
    hero: Character,
    cast: Cast,
}

#[derive(Clone)]
struct Cast {
    deck: RigidBodyHandle,
    parcel: RigidBodyHandle,
    pushed: RigidBodyHandle,
    knives: Vec<RigidBodyHandle>,
}

impl Game {
    fn new() -> Self {
        let mut range = Range::new();
        range.solid(floor());
        range.target(wall(8.0));
        let deck = RigidBodyBuilder::kinematic_position_based().translation(Vector::Y * 0.1);
        let (deck, _) = range.target_on(deck, ColliderBuilder::cuboid(3.0, 0.1, 3.0));
        let cube = |x, y, z| RigidBodyBuilder::dynamic().translation(Vector::new(x, y, z));
        let (pushed, _) = range.target_on(
            cube(1.0, 0.6, 0.0),
            ColliderBuilder::cuboid(0.4, 0.4, 0.4).mass(10.0),
        );
        let (parcel, _) = range.world.insert(
            cube(0.0, 1.8, 1.5),
            ColliderBuilder::cuboid(0.1, 0.1, 0.1).mass(1.0),
        );
        range.target_on(
            cube(6.0, 1.5, -4.0),
            ColliderBuilder::cuboid(0.5, 1.5, 1.0).mass(40.0),
        );
        let knives = (0..6)
            .map(|i| {
                range.throw(
                    MODELS[i % 2],
                    Vector::new(-6.0, 1.0, i as f32),
                    Vector::ZERO,
                )
            })
            .collect();
        let mut hero =
            Character::spawn(&mut range.world, Config::default(), Vector::Y * 0.22).unwrap();
        hero.set_look(Vector::Z).unwrap();
        assert_eq!(hero.grab(&range.world, |_| true), Ok(Ok(parcel)));
        Self {
            range,
            hero,
            cast: Cast {
                deck,
                parcel,
                pushed,
                knives,
            },
        }
    }

    /// Plays a tick whose input depends only on its number, and gives all that can be seen of it.
    fn tick(&mut self, tick: usize) -> (Vec<u32>, Vec<CaptureEvent>) {
        let (range, time) = (&mut self.range, tick as f32 * DT);
        range
            .body(self.cast.deck)
            .set_next_kinematic_translation(Vector::new(0.0, 0.1, 0.5 * time.sin()));
        let (turn, knife) = (tick / 17, self.cast.knives[tick / 17 % 6]);
        if tick.is_multiple_of(17) {
            let from = Vector::new(2.0, 1.0 + (turn % 3) as f32, -4.0 - (turn % 5) as f32 * 0.7);
            range.relaunch(
                knife,
                from,
                Vector::new(15.0, 1.0, if turn % 7 == 6 { -20.0 } else { 0.0 }),
            );
        }
        if tick % 101 == 50 {
            range.tips.release(self.cast.knives[(turn + 4) % 6]);
        }
        range.tips.watch(&mut self.hero);
        range.run(1);
        let walk = Vector::X * 0.3 * (time * 0.9).cos();
        self.hero
            .drive(&mut range.world, Input::new(walk), DT)
            .unwrap();
        (bits(&range.world), range.tips.events().to_vec())
    }

    fn save(&self) -> Vec<u8> {
        bincode::serialize(&(&self.range.world, &self.range.tips, self.hero.snapshot())).unwrap()
    }

    fn load(saved: &[u8], cast: &Cast) -> Self {
        let (world, tips, hero): (PhysicsWorld, Tips, Snapshot) =
            bincode::deserialize(saved).unwrap();
        let hero = Character::from_snapshot(&world, &hero).unwrap();
        Self {
            range: Range {
                world,
                tips,
                log: Vec::new(),
            },
            hero,
            cast: cast.clone(),
        }
    }
}

#[test]
fn the_next_1000_ticks_replay_bit_for_bit() {
    let mut game = Game::new();
    (0..90).for_each(|tick| drop(game.tick(tick)));
    assert!(
        game.range.body(game.cast.knives[5]).linvel().x > 14.0,
        "a knife should be in flight"
    );
    let (saved, in_memory) = (game.save(), game.range.tips.clone());
    let (mut loaded, mut cloned) = (
        Game::load(&saved, &game.cast),
        Game::load(&saved, &game.cast),
    );
    cloned.range.tips.clone_from(&in_memory);
    for tick in 90..1090 {
        let seen = game.tick(tick);
        assert!(
            loaded.tick(tick) == seen && cloned.tick(tick) == seen,
            "tick {tick}"
        );
    }
    assert!(game.range.releases().len() > 20 && !game.range.rejections().is_empty());
    assert_eq!(game.hero.held(), Some(game.cast.parcel));
    assert!(game.range.body(game.cast.pushed).translation().x > 1.2);
}

#[test]
fn any_tick_can_be_saved_and_loaded() {
    let (mut game, mut reloaded) = (Game::new(), Game::new());
    for tick in 0..300 {
        assert!(reloaded.tick(tick) == game.tick(tick), "tick {tick}");
        reloaded = Game::load(&reloaded.save(), &game.cast);
    }
}

/// One tool in flight, one sinking, one blocked and one on its way out.
fn every_state() -> (Range, Vec<RigidBodyHandle>) {
    let mut range = Range::weightless();
    range.target(wall(1.0));
    range.solid(ColliderBuilder::cuboid(0.01, 0.2, 0.2).translation(Vector::new(0.95, 2.0, 0.0)));
    let tools = vec![
        range.throw_rod(1.0),
        range.tool(
            flying(Vector::new(0.9, 1.0, 0.0), Vector::X * 2.0),
            rod().mass(8.0),
            Config::default(),
        ),
        range.throw(
            CaptureModel::StrictPredictive,
            Vector::new(0.8, 2.0, 0.0),
            Vector::X * 2.0,
        ),
        range.throw(
            CaptureModel::StrictPredictive,
            Vector::new(0.0, 3.0, 0.0),
            Vector::X * 40.0,
        ),
    ];
    range.run(4);
    assert!(range.tips.release(tools[3]));
    range.run(1);
    (range, tools)
}

#[test]
fn version_1_still_loads_and_plays_on() {
    let from_text: Tips = serde_json::from_str(VERSION_1).unwrap();
    assert_eq!(
        bincode::deserialize::<Tips>(VERSION_1_BINARY).unwrap(),
        from_text
    );
    let (mut range, tools) = every_state();
    range.tips = from_text;
    assert!((range.tips.stuck(tools[1]).unwrap().depth - 0.0528).abs() < 1e-3);
    range.run(70);
    let depths: Vec<_> = tools
        .iter()
        .map(|&tool| range.tips.stuck(tool).map(|s| (s.depth * 1e4).round()))
        .collect();
    assert_eq!(depths, [Some(5.0), Some(800.0), None, None]);
    assert_eq!(range.releases().len(), 1);
}

/// This holds for as long as version 1 is what is written.
#[test]
fn every_state_is_written_as_the_first_release_wrote_it() {
    let tips: Tips = ron::from_str(VERSION_1_RON).unwrap();
    assert_eq!(bincode::serialize(&tips).unwrap(), VERSION_1_BINARY);
    assert_eq!(serde_json::to_string(&tips).unwrap(), VERSION_1.trim_end());
    let named = PrettyConfig::new().struct_names(true).depth_limit(3);
    assert_eq!(
        ron::ser::to_string_pretty(&tips, named).unwrap(),
        VERSION_1_RON.trim_end()
    );
}

#[test]
fn the_version_and_the_tips_must_each_be_there_once() {
    let tips = r#""tips": {"targets": [], "tools": []}"#;
    let version = r#""version": 1"#;
    let cases: [(&[&str], &str); 6] = [
        (&[tips], "missing field `version`"),
        (&[version], "missing field `tips`"),
        (&[version, tips, version], "duplicate field `version`"),
        (&[tips, version, tips], "duplicate field `tips`"),
        (&[version, tips, r#""what": 1"#], "unknown field `what`"),
        (&[r#""version": 2"#, r#""tips": 0"#], "format version 2"),
    ];
    for (fields, words) in cases {
        let saved = format!("{{{}}}", fields.join(","));
        let message = serde_json::from_str::<Tips>(&saved)
            .unwrap_err()
            .to_string();
        assert!(message.contains(words), "{saved}: {message}");
    }
}

#[test]
fn a_vector_with_an_extra_number_is_refused() {
    let tips: Tips = serde_json::from_str(VERSION_1).unwrap();
    let saved = toml::to_string(&tips).unwrap();
    assert_eq!(toml::from_str::<Tips>(&saved).unwrap(), tips);
    let decimal_comma = saved.replace("[0.15,", "[0,15,");
    assert!(toml::from_str::<Tips>(&decimal_comma).is_err());
}

#[test]
fn text_formats_round_trip() {
    let (mut range, _) = every_state();
    range.run(1);
    let tips = range.tips;
    assert_eq!(
        ron::from_str::<Tips>(&ron::to_string(&tips).unwrap()).unwrap(),
        tips
    );
    assert_eq!(
        serde_json::from_value::<Tips>(serde_json::to_value(&tips).unwrap()).unwrap(),
        tips
    );
}

#[test]
fn a_newer_or_invalid_snapshot_is_refused_with_its_cause() {
    let cases = [
        (
            "/version",
            json!(2),
            "format version 2; this charctl reads 1 to 1",
        ),
        (
            "/tips/tools/0/body",
            json!(99),
            "`tools` is not in rising order",
        ),
        ("/tips/targets/0/toughness", json!(0), "`toughness` is 0"),
        (
            "/tips/tools/0/tip/axis",
            json!([0, 0, 0]),
            "`tip.axis` is 0",
        ),
        (
            "/tips/tools/0/tip/options/max_angle",
            json!(40),
            "max_angle",
        ),
        (
            "/tips/tools/1/lodging/grip/entry/rotation",
            json!([0, 0, 0, 0]),
            "`grip.entry` is 0",
        ),
        (
            "/tips/tools/1/lodging/grip/sinking/speed",
            json!(-1),
            "`sinking.speed` is -1",
        ),
        (
            "/tips/tools/2/memory/block/direction",
            json!([9, 0, 0]),
            "`block.direction` is 9",
        ),
        (
            "/tips/tools/3/lodging",
            json!({"what": 1}),
            "unknown field `what`",
        ),
    ];
    for (pointer, value, words) in cases {
        let mut saved: Value = serde_json::from_str(VERSION_1).unwrap();
        *saved.pointer_mut(pointer).unwrap() = value;
        let message = serde_json::from_value::<Tips>(saved)
            .unwrap_err()
            .to_string();
        assert!(message.contains(words), "{pointer}: {message}");
    }
}

#[test]
fn a_corrupt_snapshot_is_refused_or_harmless() {
    let mut refused = 0;
    for at in 0..VERSION_1_BINARY.len() {
        assert!(bincode::deserialize::<Tips>(&VERSION_1_BINARY[..at]).is_err());
        let mut bytes = VERSION_1_BINARY.to_vec();
        bytes[at] ^= [0x01, 0x40, 0xff][at % 3];
        let Ok(tips) = bincode::deserialize(&bytes) else {
            refused += 1;
            continue;
        };
        let (mut range, _) = every_state();
        range.tips = tips;
        range.run(4);
        assert!(
            range
                .world
                .bodies
                .iter()
                .all(|(_, body)| body.translation().is_finite()),
            "byte {at}"
        );
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn a_sinking_tool_is_exact_through_a_reader_of_json_that_rounds_carelessly() {
    let mut range = Range::weightless();
    range.target(wall(0.1));
    let soft = Config::builder().resistance(3.0).build().unwrap();
    let tool = range.tool(flying(Vector::ZERO, Vector::X * 1.3), rod(), soft);
    range.run(7);
    assert!(range.tips.stuck(tool).is_some());
    let saved = serde_json::to_value(&range.tips).unwrap();
    assert!(saved.to_string().contains("braking"));
    let loaded: Tips = serde_json::from_value(crate::json::misread(saved.clone())).unwrap();
    assert_eq!(serde_json::to_value(loaded).unwrap(), saved);
}
