//! The course's scenes, as they are and turned to other angles, where `../shared/course/capture`
//! is beside the checkout.

use std::path::Path;

use charctl_cli::random::Random;
use charctl_cli::scene::{Rigid, Scene};
use charctl_cli::{judge, runner};

const TURNS: u64 = 8;
/// The greatest shift along an axis, in metres.
const SHIFT: f64 = 150.0;

#[test]
#[ignore = "needs ../shared/course/capture; run it with --ignored"]
fn the_course_passes_at_any_angle() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/course/capture");
    let files: Vec<_> = folder
        .read_dir()
        .expect("../shared/course/capture")
        .collect();
    assert!(!files.is_empty());
    let mut faults = Vec::new();
    for path in files.into_iter().map(|file| file.unwrap().path()) {
        let scene = Scene::read(&path).unwrap();
        let turned = (0..TURNS)
            .map(Random::new)
            .map(|mut random| Rigid::new(random.in_box([SHIFT; 3].into()), random.rotation()));
        for (turn, motion) in [Rigid::IDENTITY].into_iter().chain(turned).enumerate() {
            let trace = runner::run(&scene.moved(motion)).unwrap();
            let trace: Vec<_> = trace
                .into_iter()
                .map(|line| line.moved(motion.inverse()))
                .collect();
            let found = judge::faults(&scene, &trace);
            faults.extend(
                found
                    .iter()
                    .map(|fault| format!("{}, turn {turn}: {fault}", path.display())),
            );
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
