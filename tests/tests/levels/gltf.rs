//! The ways in which glTF files hold their triangles.

use serde_json::json;

use crate::fixture::*;

const UNIT: [[f64; 3]; 2] = [[0.0; 3], [1.0, 0.0, 1.0]];
const PRIMITIVE: &str = "/meshes/0/primitives/0";

#[test]
fn a_level_reads_the_same_in_every_container() {
    let file = Gltf::square();
    assert_floor(&file.mesh(), UNIT, 1.0);
    let beside = saved("data/sol é.bin", &file.buffer);
    saved("50%20.bin", &file.buffer);
    let absolute = beside.to_str().unwrap().replace('\\', "/");
    let text = file.embedded();
    let forms: [(&str, Vec<u8>); _] = [
        ("LEVEL.GLB", file.glb()),
        ("no-extension", file.glb()),
        ("binary.gltf", file.glb()),
        ("trailing.glb", [file.glb(), vec![0; 3]].concat()),
        ("LEVEL.GLTF", text.clone().into()),
        ("text.glb", text.clone().into()),
        (
            "marked.gltf",
            format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        ),
        ("unpadded.gltf", text.replace('=', "").into()),
        (
            "reals.gltf",
            text.replace("\": 0", "\": 0.0")
                .replace("\": 6", "\": 6e0")
                .into(),
        ),
        ("encoded.gltf", file.text("data/sol%20%C3%A9.bin").into()),
        ("plain.gltf", file.text("./data/sol é.bin").into()),
        ("windows.gltf", file.text("data\\sol é.bin").into()),
        ("percent.gltf", file.text("50%20.bin").into()),
        (
            "file.gltf",
            file.text(&format!("file:///{}", absolute.trim_start_matches('/')))
                .into(),
        ),
    ];
    for (name, bytes) in forms {
        assert_eq!(read(name, bytes), Ok(file.mesh()), "{name}");
    }
}

#[test]
fn what_is_not_geometry_may_be_missing_or_unknown() {
    let mut file = Gltf::square()
        .with("/images", json!([{"uri": "absent.png"}]))
        .with(
            "/textures",
            json!([{"extensions": {"KHR_texture_basisu": {"source": 0}}}]),
        )
        .with(
            "/animations",
            json!([{"channels": [{"target": {"path": "pointer"}}]}]),
        )
        .with(
            "/extensionsRequired",
            json!(["KHR_texture_basisu", "KHR_materials_unlit"]),
        )
        .with(&format!("{PRIMITIVE}/material"), json!(7))
        .with(&format!("{PRIMITIVE}/attributes/_CUSTOM"), json!(0));
    let buffers = file.json["buffers"].as_array_mut().unwrap();
    buffers.push(json!({"uri": "absent.bin", "byteLength": 4}));
    assert_floor(&file.mesh(), UNIT, 1.0);
}

#[test]
fn compression_with_a_plain_copy_is_read() {
    let used = json!(["KHR_draco_mesh_compression", "EXT_meshopt_compression"]);
    assert_floor(
        &Gltf::square().with("/extensionsUsed", used).mesh(),
        UNIT,
        1.0,
    );
}

#[test]
fn a_child_is_placed_in_its_parent() {
    let nodes = json!([
        {"children": [1], "translation": [10, 1, 0], "rotation": [0, 0.707, 0, 0.707], "scale": [2, 1, 1]},
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 3, 0, 1, 1, 0, 1]},
    ]);
    let mesh = Gltf::square().with("/nodes", nodes).mesh();
    assert_floor(&mesh, [[10.0, 2.0, -4.0], [13.0, 2.0, -2.0]], 6.0);
}

#[test]
fn a_mirrored_floor_is_still_a_floor() {
    let mirrored = |parent: [i32; 3]| {
        let nodes = json!([{"children": [1], "scale": parent}, {"mesh": 0, "scale": [-1, 1, 1]}]);
        Gltf::square().with("/nodes", nodes).mesh()
    };
    assert_floor(
        &mirrored([1, 1, 1]),
        [[-1.0, 0.0, 0.0], [0.0, 0.0, 1.0]],
        1.0,
    );
    assert_floor(&mirrored([1, 1, -1]), [[-1.0, 0.0, -1.0], [0.0; 3]], 1.0);
}

#[test]
fn a_mesh_is_placed_once_for_each_node_that_shows_it() {
    let nodes = json!([
        {"mesh": 0, "children": [1, 2]},
        {"mesh": 0, "translation": [2, 0, 0]},
        {"mesh": 0, "translation": [9, 0, 0], "scale": [0, 0, 0]},
    ]);
    let mesh = Gltf::square().with("/nodes", nodes).mesh();
    assert_floor(&mesh, [[0.0; 3], [3.0, 0.0, 1.0]], 2.0);
}

#[test]
fn instances_are_placed_in_their_node() {
    let mut file = Gltf::square();
    let attributes = json!({
        "TRANSLATION": file.floats("VEC3", &[[0.0; 3], [5.0, 0.0, 0.0]]),
        "ROTATION": file.accessor("VEC4", BYTE, 2, &[0, 0, 0, 127, 0, 127, 0, 0]),
        "SCALE": file.floats("VEC3", &[[1.0; 3], [-2.0, 1.0, 1.0]]),
    });
    let extensions = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    let file = file
        .with("/accessors/3/normalized", json!(true))
        .with("/extensionsRequired", json!(["EXT_mesh_gpu_instancing"]))
        .with("/nodes/0/scale", json!([2, 1, 1]))
        .with("/nodes/0/extensions", extensions);
    assert_floor(&file.mesh(), [[0.0, 0.0, -1.0], [14.0, 0.0, 1.0]], 6.0);
}

#[test]
fn the_default_scene_is_read_or_else_the_first_or_else_every_node() {
    let file = Gltf::square()
        .with(
            "/nodes",
            json!([{"mesh": 0}, {"children": [2], "translation": [0, 5, 0]}, {"mesh": 0}]),
        )
        .with(
            "/scenes",
            json!([{"nodes": [0]}, {"nodes": [1]}, {"name": "empty"}]),
        )
        .with("/scene", json!(1));
    assert_floor(&file.mesh(), [[0.0, 5.0, 0.0], [1.0, 5.0, 1.0]], 1.0);
    let file = file.without("/scene");
    assert_floor(&file.mesh(), UNIT, 1.0);
    assert_floor(
        &file.without("/scenes").mesh(),
        [[0.0; 3], [1.0, 5.0, 1.0]],
        2.0,
    );
}

#[test]
fn nodes_may_nest_to_any_depth() {
    let chain = (1..50_000).map(|child| json!({"children": [child]}));
    let nodes = chain.chain([json!({"mesh": 0})]).collect();
    assert_floor(&Gltf::square().with("/nodes", nodes).mesh(), UNIT, 1.0);
}

#[test]
fn strips_and_fans_make_triangles_and_points_and_lines_do_not() {
    let mut file = Gltf::square();
    let shorts = [1_u16, 2, 0, 3].map(u16::to_le_bytes);
    let strip = file.accessor("SCALAR", UNSIGNED_SHORT, 4, shorts.as_flattened());
    let words = [1_u32, 1, 1, 2, 0, 3, 3].map(u32::to_le_bytes);
    let joined = file.accessor("SCALAR", UNSIGNED_INT, 7, words.as_flattened());
    let unindexed = file.floats("VEC3", &[0, 1, 2, 0, 2, 3].map(|corner| SQUARE[corner]));
    for primitive in [
        json!({"attributes": {"POSITION": 0}, "mode": 5, "indices": strip}),
        json!({"attributes": {"POSITION": 0}, "mode": 5, "indices": joined}),
        json!({"attributes": {"POSITION": 0}, "mode": 6}),
        json!({"attributes": {"POSITION": unindexed}}),
    ] {
        let skipped = (0..4).map(|mode| json!({"attributes": {"POSITION": 0}, "mode": mode}));
        let primitives = skipped
            .chain([json!({"attributes": {}}), primitive])
            .collect();
        let mesh = file.clone().with("/meshes/0/primitives", primitives).mesh();
        assert_floor(&mesh, UNIT, 1.0);
    }
}

#[test]
fn primitives_that_share_positions_take_only_their_own() {
    let mut file = Gltf::square();
    let halves = [[0, 1, 2], [0, 2, 3]].map(|half| {
        let indices = file.accessor("SCALAR", UNSIGNED_BYTE, 3, &half);
        json!({"attributes": {"POSITION": 0}, "indices": indices})
    });
    let mesh = file.with("/meshes/0/primitives", json!(halves)).mesh();
    assert_floor(&mesh, UNIT, 1.0);
    assert_eq!(mesh.vertices.len(), 6);
}

#[test]
fn positions_may_be_quantised_and_interleaved() {
    let mut file = Gltf::square();
    let shorts = SQUARE.map(|[x, y, z]| [7.0, -x, y, -z].map(|part| (part * 32767.0) as i16));
    let bytes: Vec<_> = (shorts.as_flattened().iter())
        .flat_map(|part| part.to_le_bytes())
        .collect();
    let positions = file.accessor("VEC3", SHORT, 4, &bytes);
    let file = file
        .with("/extensionsRequired", json!(["KHR_mesh_quantization"]))
        .with(
            &format!("{PRIMITIVE}/attributes/POSITION"),
            json!(positions),
        )
        .with("/bufferViews/2/byteStride", json!(8))
        .with("/accessors/2/byteOffset", json!(2));
    assert_floor(
        &file.mesh(),
        [[-32767.0, 0.0, -32767.0], [0.0; 3]],
        32767.0 * 32767.0,
    );
    let file = file.with("/accessors/2/normalized", json!(true));
    assert_floor(&file.mesh(), [[-1.0, 0.0, -1.0], [0.0; 3]], 1.0);
}

#[test]
fn a_sparse_accessor_replaces_elements_of_its_view_or_of_zeros() {
    let mut file = Gltf::square();
    let sparse = json!({
        "count": 2,
        "indices": {"bufferView": file.view(&[1, 2]), "componentType": UNSIGNED_BYTE},
        "values": {"bufferView": file.view(&float_bytes(&[[0.0, 0.0, 4.0], [1.0, 0.0, 4.0]]))},
    });
    let file = file.with("/accessors/0/sparse", sparse);
    let bounds = [[0.0; 3], [1.0, 0.0, 4.0]];
    assert_floor(&file.mesh(), bounds, 4.0);
    assert_floor(&file.without("/accessors/0/bufferView").mesh(), bounds, 2.0);
}
