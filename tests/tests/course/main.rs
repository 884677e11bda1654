//! Scenes, and the parts of the `charctl` command that read, play and judge them.

mod files;
mod geometry;
mod judge;
mod runner;
mod scenes;
mod tour;

use charctl_cli::scene::Scene;

/// A checked scene from its JSON.
fn scene(json: serde_json::Value) -> Scene {
    let scene: Scene = serde_json::from_value(json).unwrap();
    scene.check().unwrap();
    scene
}
