//! A game that a release saved in mid-play must open and play on in every later version.
//!
//! Each folder is named after the commit that wrote it. Never edit or regenerate its files.

use std::path::Path;

use charctl_core::Backend;
use charctl_core::backend::{BodyKind, Types};
use charctl_rapier::prelude::*;
use charctl_rapier::{Rapier, Snapshot};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const RELEASE: &str = "0a99ad0";
const DT: f32 = 1.0 / 60.0;
/// How far from the stored feet a character may end, in metres. The solver may improve, so this is
/// not exact.
const FEET_TOLERANCE: f32 = 0.01;

/// The saved game's own options.
#[derive(Debug, PartialEq, ControllerConfig)]
struct Hero {
    #[controller(max_slope, degrees, default = 50.0)]
    climb: f32,
    #[controller(push_mass, range = 40.0..=150.0)]
    mass: f32,
    #[controller(capture_model)]
    knives: CaptureModel,
}

/// The `game.*` files hold a tuple of these, in this order.
type Stored = (Vec<Snapshot>, Tips, Config, HeroConfig, RigidBodyHandle);

#[derive(Clone, Copy, Debug)]
enum Format {
    Bincode,
    Json,
    Ron,
}

impl Format {
    const ALL: [Self; 3] = [Self::Bincode, Self::Json, Self::Ron];

    fn saved_game(self) -> Vec<u8> {
        file(match self {
            Self::Bincode => "game.bincode",
            Self::Json => "game.json",
            Self::Ron => "game.ron",
        })
    }

    fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> T {
        match self {
            Self::Bincode => bincode::deserialize(bytes).unwrap(),
            Self::Json => serde_json::from_slice(bytes).unwrap(),
            Self::Ron => ron::de::from_bytes(bytes).unwrap(),
        }
    }

    fn write(self, value: &impl Serialize) -> Vec<u8> {
        match self {
            Self::Bincode => bincode::serialize(value).unwrap(),
            Self::Json => serde_json::to_vec(value).unwrap(),
            Self::Ron => ron::to_string(value).unwrap().into_bytes(),
        }
    }

    fn open(self) -> Stored {
        self.read(&self.saved_game())
    }
}

fn file(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
    std::fs::read(folder.join(RELEASE).join(name)).unwrap()
}

#[test]
fn the_saved_game_plays_on_to_the_stored_feet() {
    let stored_feet: [[f32; 3]; 4] = Format::Json.read(&file("feet-30-ticks-later.json"));
    for format in Format::ALL {
        let (snapshots, mut tips, _, _, knife) = format.open();
        let mut world: PhysicsWorld = Format::Bincode.read(&file("world.bincode"));
        let [mut rider, mut on_crate, mut jumper, mut crouched] =
            [0, 1, 2, 3].map(|i| Character::from_snapshot(&world, &snapshots[i]).unwrap());
        let (parcel, stuck) = (rider.held(), tips.stuck(knife));
        assert!(parcel.is_some() && stuck.is_some(), "{format:?}");

        let jump = Input::new(Vector::Z).jump(true);
        let creep = Input::new(Vector::NEG_X).crouch(true);
        for _ in 0..30 {
            tips.step(&mut world).unwrap();
            rider.drive(&mut world, Input::default(), DT).unwrap();
            on_crate.drive(&mut world, Input::default(), DT).unwrap();
            jumper.drive(&mut world, jump, DT).unwrap();
            crouched.drive(&mut world, creep, DT).unwrap();
        }

        assert_eq!((rider.held(), tips.stuck(knife)), (parcel, stuck));
        let feet = [rider, on_crate, jumper, crouched].map(|character| character.feet());
        for (feet, stored) in feet.into_iter().zip(stored_feet.map(Vector::from)) {
            let error = feet.distance(stored);
            assert!(error < FEET_TOLERANCE, "{format:?}: {feet}, not {stored}");
        }
    }
}

#[test]
fn the_saved_characters_are_known_as_characters_before_and_after_a_resize() {
    let mut world: PhysicsWorld = Format::Bincode.read(&file("world.bincode"));
    for snapshot in Format::Bincode.open().0 {
        let mut character = Character::from_snapshot(&world, &snapshot).unwrap();
        let body = Rapier::body_id(character.body());
        assert_eq!(world.body(body).unwrap().kind, BodyKind::Character);
        assert_eq!(character.set_height(&mut world, 0.9), Ok(true));
        world.colliders[character.collider()].set_shape(SharedShape::cuboid(0.3, 0.45, 0.3));
        assert_eq!(world.body(body).unwrap().kind, BodyKind::Character);
    }
}

#[test]
fn the_saved_configs_keep_their_values() {
    let config = Config::builder()
        .radius(0.35)
        .weight(70.0)
        .gravity(Some(14.0))
        .jump_height(1.5)
        .build()
        .unwrap();
    let hero = HeroConfig::try_from(&Hero {
        climb: 41.5,
        mass: 90.0,
        knives: CaptureModel::StrictPredictive,
    })
    .unwrap();
    let from_toml: Config = toml::from_slice(&file("config.toml")).unwrap();
    assert_eq!(from_toml, config);
    for format in Format::ALL {
        let (_, _, saved_config, saved_hero, _) = format.open();
        assert_eq!((&saved_config, &saved_hero), (&config, &hero), "{format:?}");
    }
}

/// This holds for as long as version 1 of the tips is what is written.
#[test]
fn tips_are_written_as_the_release_wrote_them() {
    for format in Format::ALL {
        let (_, tips, ..) = format.open();
        let saved = format.saved_game();
        let is_in_file = |part: Vec<u8>| saved.windows(part.len()).any(|bytes| bytes == part);
        assert!(is_in_file(format.write(&tips)), "{format:?}");
    }
}

#[test]
fn a_migrated_snapshot_is_saved_again_without_loss() {
    for format in Format::ALL {
        let (snapshots, ..) = format.open();
        let again: Vec<Snapshot> = format.read(&format.write(&snapshots));
        assert_eq!(again, snapshots, "{format:?}");
    }
}

/// `serde_json::Value` sorts keys, which puts `version` after the data that it describes.
#[test]
fn the_order_of_keys_does_not_matter() {
    let sorted: serde_json::Value = Format::Json.read(&Format::Json.saved_game());
    assert_eq!(Stored::deserialize(sorted).unwrap(), Format::Json.open());
}
