//! The command as a user runs it: what it prints, and how it exits.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");

/// Whether it succeeded, its output and its errors.
fn charctl(args: &[&str]) -> (bool, String, String) {
    let done = Command::new(env!("CARGO_BIN_EXE_charctl"))
        .args(args)
        .current_dir(FOLDER)
        .output()
        .unwrap();
    (
        done.status.success(),
        String::from_utf8(done.stdout).unwrap(),
        String::from_utf8(done.stderr).unwrap(),
    )
}

fn json_lines(args: &[&str]) -> Vec<Value> {
    let (succeeded, out, errors) = charctl(args);
    assert!(succeeded, "{errors}");
    out.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn the_tour_writes_its_side_view() {
    let svg = Path::new(FOLDER).join("tour.svg");
    let _ = fs::remove_file(&svg);
    let (succeeded, out, errors) = charctl(&[]);
    assert!(succeeded && out.contains("stairs"), "{out}{errors}");
    assert!(fs::read_to_string(svg).unwrap().starts_with("<svg"));
}

#[test]
fn trace_prints_a_line_a_tick() {
    let scene = r#"{"bodies": [{"shape": {"half_space": [0, 1, 0]}}], "script": [{"ticks": 30, "walk": [2, 0, 0]}]}"#;
    fs::write(Path::new(FOLDER).join("walk.json"), scene).unwrap();
    let lines = json_lines(&["trace", "walk.json"]);
    assert_eq!(lines.len(), 30);
    assert!((lines[29]["feet"][0].as_f64().unwrap() - 1.0).abs() < 1e-3);
}

#[test]
fn a_missing_file_is_one_message_and_a_failure() {
    for command in ["trace", "bench", "soak"] {
        let (succeeded, out, errors) = charctl(&[command, "absent"]);
        let messages = errors
            .lines()
            .filter(|line| line.starts_with("charctl: absent: "));
        assert!(
            !succeeded && out.is_empty() && messages.count() == 1,
            "{errors}"
        );
    }
}

#[test]
fn a_level_may_have_another_unit_and_z_up() {
    let floor = "v 0 0 0\nv 2000 0 0\nv 2000 2000 0\nv 0 2000 0\nf 1 2 3 4";
    fs::write(Path::new(FOLDER).join("z-up.obj"), floor).unwrap();
    let flags = ["--scale", "0.01", "--z-up"];
    for command in [["soak", "--moves", "0"], ["bench", "--only", "z-up"]] {
        let (succeeded, _, errors) = charctl(&[&command[..], &["z-up.obj"]].concat());
        assert!(!succeeded && errors.contains("--z-up"), "{errors}");
        let (succeeded, _, errors) = charctl(&[&command[..], &flags].concat());
        assert!(!succeeded && errors.contains("<LEVEL>"), "{errors}");
        let (succeeded, _, errors) = charctl(&[&command[..], &flags, &["z-up.obj"]].concat());
        assert!(succeeded, "{errors}");
    }
}

#[test]
fn a_warm_move_allocates_nothing() {
    for shape in ["capsule", "cylinder", "box"] {
        let row = &json_lines(&["bench", "--json", "--only", "boxes", "--shape", shape])[0];
        assert_eq!(
            (row["scene"].as_str(), row["allocations"].as_f64()),
            (Some("boxes"), Some(0.0)),
            "{shape}"
        );
        assert!(
            row["charctl_pace"].as_f64().unwrap() > 3.0,
            "{shape}: {row}"
        );
    }
}

#[test]
fn a_crowd_walks_and_its_memory_is_counted() {
    let report = &json_lines(&["bench", "--json", "--crowd", "50"])[0];
    assert_eq!(report["characters"], 50);
    assert!(
        report["pace"].as_f64().unwrap() > 2.0 && report["bytes_each"].as_f64().unwrap() > 0.0,
        "{report}"
    );
}
