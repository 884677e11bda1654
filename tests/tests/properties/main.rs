//! The controller's guarantees on generated worlds: a short soak for each of some seeds.

mod energy;
mod flat;
mod rooms;
mod teeth;
mod walks;

use std::path::{Path, PathBuf};

use charctl_cli::scene::{Scene, Shape};
use charctl_cli::soak::{self, UserLevel};

const MOVES: u64 = 30_000;

fn scratch() -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR"))
}

fn assert_clean(seed: u64, levels: &[UserLevel]) {
    let mut failures = Vec::new();
    soak::run(MOVES, seed, None, levels, |failure| {
        let path = scratch().join(format!("{}.json", failure.name));
        failures.push(format!("{}: {}", path.display(), failure.violation));
        failure.scene.write(&path)
    })
    .unwrap();
    assert!(
        failures.is_empty(),
        "`charctl trace` replays these:\n{}",
        failures.join("\n")
    );
}

#[test]
fn hold_on_generated_worlds() {
    for seed in 1..=3 {
        assert_clean(seed, &[]);
    }
}

#[test]
fn hold_on_a_level_from_a_file() {
    let room = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/properties/room.obj");
    assert_clean(4, &[UserLevel::read(&room).unwrap()]);
}

#[test]
fn a_saved_scene_is_checked_unless_its_hull_is_too_large() {
    let mut scene =
        Scene::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes/stairs-up.json")).unwrap();
    assert_eq!(soak::check(&scene), Ok(None));
    scene.bodies[0].shape = Shape::Hull(vec![[0.0; 3]; 1000]);
    assert!(
        soak::check(&scene)
            .unwrap_err()
            .cause
            .contains("cannot be checked")
    );
}

/// These have what the soak's still worlds lack: the motor, sensors, surfaces and other characters.
#[test]
fn shortcuts_change_nothing_in_any_scene() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes");
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut played = 0;
    for path in paths.filter(|path| path.extension().is_some_and(|end| end == "json")) {
        let scene = Scene::read(&path).unwrap();
        assert_eq!(
            soak::check_shortcuts(&scene),
            Ok(None),
            "{}",
            path.display()
        );
        played += 1;
    }
    assert!(played > 0);
}

/// Each was once a failure of the soak, which its `about` describes.
#[test]
fn hold_in_the_saved_cases() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/properties/cases");
    let paths: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!paths.is_empty());
    for path in paths {
        let scene = Scene::read(&path).unwrap();
        assert_eq!(soak::check(&scene), Ok(None), "{}", path.display());
    }
}
