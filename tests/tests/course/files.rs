//! Scene and OBJ files as people save them, and wrong ones.

use std::fs;
use std::path::PathBuf;

use charctl_cli::file::MAX_FILE_BYTES;
use charctl_cli::obj;
use charctl_cli::scene::Scene;

const SQUARE: &str = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3\nf 1 3 4\n";
const SCENE: &str = r#"{
  "bodies": [{"name": "sol é", "shape": {"cuboid": [5.0, 0.5, 5.0]}}],
  "script": [{"ticks": 3, "walk": [1.0, 0.0, 0.0]}]
}"#;

fn saved(name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("files");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(name), bytes).unwrap();
    folder.join(name)
}

/// The same text in the encodings, line ends and spacing of various editors.
fn resaved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    vec![
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n\n\t").into(),
        text.trim_end().into(),
    ]
}

#[test]
fn a_scene_reads_the_same_however_it_is_saved() {
    let plain = Scene::read(&saved("plain.json", SCENE)).unwrap();
    let numbers = [SCENE.replace(".0", ""), SCENE.replace("3,", "3.0,")].map(String::into_bytes);
    for bytes in resaved(SCENE).into_iter().chain(numbers) {
        assert_eq!(Scene::read(&saved("resaved.json", bytes)).unwrap(), plain);
    }
}

#[test]
fn an_obj_reads_the_same_however_it_is_saved() {
    let plain = obj::read(&saved("plain.obj", SQUARE)).unwrap();
    assert_eq!(plain.triangles, [[0, 1, 2], [0, 2, 3]]);
    let faces = |faces: &str| SQUARE.replace("f 1 2 3\nf 1 3 4", faces);
    let forms = [
        SQUARE.replace(' ', "\t"),
        format!("# é\nmtllib missing.mtl\n{}", SQUARE.replace('\n', " # note\n")),
        SQUARE.replace("v 0 0 1", "v 0.0 +0 1e0 0.5 0.5 0.5"),
        faces("f 1 2 3 4"),
        faces("f 1 2 \\\n 3 4"),
        faces("f -4 -3 -2 -1"),
        faces("vt 0 0\nvn 0 1 0\nf 1/1/1 2/1/1 3/1/1\nf 1//1 3//1 4/1"),
        "o a\nv 0 0 0\nv 0 0 1\nv 1 0 1\nusemtl m\nf -3 -2 -1\no b\ns off\nv 1 0 0\nf 1 3 -1\nl 1 2".into(),
    ];
    for bytes in resaved(SQUARE)
        .into_iter()
        .chain(forms.map(String::into_bytes))
    {
        assert_eq!(obj::read(&saved("resaved.obj", bytes)).unwrap(), plain);
    }
}

#[test]
fn a_wrong_obj_is_refused_with_its_place_and_cause() {
    for (line, message) in [
        ("v 1 2", "line 7: a vertex needs three coordinates"),
        (
            "v 1,5 0 0",
            "line 7: `1,5` is not a number: write decimals with a point",
        ),
        ("v nan 0 0", "line 7: `nan` is not a number within"),
        ("f 1 2", "line 7: a face needs three corners"),
        ("f 0 1 2", "line 7: there is no vertex 0"),
        ("f 1 2 5", "line 7: there is no vertex 5"),
        ("f 1 2 -5", "line 7: there is no vertex -5"),
        ("f 1 2 x", "line 7: `x` is not a vertex number"),
        ("solid cube", "line 7: `solid` is not a statement"),
        ("\0", "not a text file"),
    ] {
        let error = obj::read(&saved("wrong.obj", SQUARE.to_owned() + line))
            .unwrap_err()
            .to_string();
        assert!(error.contains(&format!("wrong.obj: {message}")), "{error}");
    }
    assert!(
        obj::read(&saved("empty.obj", ""))
            .unwrap_err()
            .to_string()
            .contains("no faces")
    );
}

#[test]
fn a_wrong_scene_is_refused_with_its_place_and_cause() {
    let cuboid = r#"{"cuboid": [5.0, 0.5, 5.0]}"#;
    let nested = |depth| {
        (0..depth).fold(cuboid.to_owned(), |inner, _| {
            format!(r#"{{"compound": [{{"shape": {inner}}}]}}"#)
        })
    };
    for (from, to, message) in [
        (
            "\"walk\"",
            "\"wlak\"",
            "line 3, column 32: unknown field `wlak`",
        ),
        ("3,", "2.5,", "expected a whole number"),
        ("3,", "-3,", "-3 is out of range"),
        (
            "3,",
            "2000000,",
            "script: 2000000 ticks, and the limit is 1000000",
        ),
        (
            "3,",
            r#"3, "drive": {"lift": [0, 1, 0]},"#,
            "script[0].drive: no kinematic body is called \"lift\"",
        ),
        ("\n}", ",\n}", "line 4, column 1: not a scene in JSON"),
        ("\n}", r#", "up": [0, 0, 0]}"#, "up: must not be zero"),
        (
            "\n}",
            r#", "expect": [{"ticks": [1, 4]}]}"#,
            "expect[0].ticks: 1 to 4 is not within",
        ),
        (
            "\n}",
            r#", "config": {"max_slope_degrees": 100}}"#,
            "config.max_slope_degrees: must be from 0",
        ),
        (
            "\n}",
            r#", "config": {"wings": 2}}"#,
            "config.wings: the controller has no such option",
        ),
        (
            "\n}",
            r#", "config": {"radius": 2}}"#,
            "config.radius: belongs in `character`",
        ),
        ("0.5", "-0.5", "bodies[0].shape.cuboid: -0.5 is not between"),
        (
            "0.5",
            "1e300",
            "bodies[0].shape.cuboid: 1e300 is not between",
        ),
        (
            r#""name": "sol é""#,
            r#""kind": "dynamic""#,
            "bodies[0].name: a body that is not fixed needs a name",
        ),
        (
            cuboid,
            r#"{"mesh": {"vertices": [[0, 0, 0]], "triangles": [[0, 0, 1]]}}"#,
            "mesh.triangles[0]: there is no vertex 1",
        ),
        (
            cuboid,
            r#"{"heightfield": {"size": [1, 1], "heights": [[0, 0], [0]]}}"#,
            "heightfield.heights[1]: is not as long",
        ),
        (cuboid, r#"{"obj": "absent.obj"}"#, "absent.obj: "),
        (
            cuboid,
            &nested(9),
            "9 compounds in one another, and the limit is 8",
        ),
        (cuboid, &nested(1000), "nested too deeply"),
    ] {
        let error = Scene::read(&saved("wrong.json", SCENE.replace(from, to)))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("wrong.json: ") && error.contains(message),
            "{error}"
        );
    }
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let path = saved("large.json", "");
    fs::File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_len(MAX_FILE_BYTES + 1)
        .unwrap();
    let error = Scene::read(&path).unwrap_err().to_string();
    fs::remove_file(path).unwrap();
    assert!(
        error.contains("larger than the limit of 256 MiB"),
        "{error}"
    );
}

#[test]
fn every_scene_is_written_as_it_was_read() {
    for entry in PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join("scenes")
        .read_dir()
        .unwrap()
    {
        let (scene, copy) = (
            Scene::read(&entry.unwrap().path()).unwrap(),
            saved("copy.json", ""),
        );
        scene.write(&copy).unwrap();
        assert_eq!(Scene::read(&copy).unwrap(), scene);
    }
}
