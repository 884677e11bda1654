//! A wrong glTF file gets one message, with the place and the cause.

use serde_json::{Value, json};

use crate::fixture::*;

#[test]
fn a_wrong_value_is_named() {
    let sparse = |count: u32, indices: u32| {
        let indices = json!({"bufferView": 1, "componentType": indices});
        json!({"count": count, "indices": indices, "values": {"bufferView": 0}})
    };
    #[rustfmt::skip]
    let cases = [
        ("/asset/version", json!("1.0"), "asset.version: this is glTF 1.0"),
        ("/asset", json!({}), "not a glTF file"),
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "extensionsRequired: Draco compression"),
        ("/extensionsRequired", json!(["EXT_meshopt_compression"]), "extensionsRequired: meshopt compression"),
        ("/extensionsRequired", json!(["KHR_meshopt_compression"]), "extensionsRequired: meshopt compression"),
        ("/extensionsRequired", json!(["X_bend"]), "extensionsRequired: the extension X_bend is not read"),
        ("/scene", json!(1), "scene: there is no scenes[1]"),
        ("/scenes/0/nodes", json!([3]), "scenes[0].nodes: there is no nodes[3]"),
        ("/nodes/0/children", json!([0]), "nodes[0].children: nodes[0] is reached twice"),
        ("/nodes/0/mesh", json!(1), "nodes[0].mesh: there is no meshes[1]"),
        ("/nodes/0/mesh", json!("floor"), "nodes[0]: invalid type: string"),
        ("/nodes/0/scale", json!([1e30, 1, 1]), "nodes[0]: its transform puts a vertex at"),
        ("/meshes/0/primitives/0/mode", json!(1), "scenes[0].nodes: no triangles"),
        ("/meshes/0/primitives/0/mode", json!(9), "meshes[0].primitives[0]: has an unknown `mode`"),
        ("/meshes/0/primitives/0/indices", json!(0), "meshes[0].primitives[0].indices: accessors[0] is not a SCALAR"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(2), "meshes[0].primitives[0].attributes.POSITION: there is no accessors[2]"),
        ("/accessors/0/count", json!(3), "meshes[0].primitives[0].indices: there is no vertex 3"),
        ("/accessors/1/count", json!(5), "meshes[0].primitives[0]: 5 corners do not make whole triangles"),
        ("/accessors/0/count", json!(5), "accessors[0]: ends at byte 60, and its buffer view has 48"),
        ("/accessors/0/count", json!(1_u64 << 40), "accessors[0]: takes the accessors past the limit"),
        ("/accessors/0/componentType", json!(1), "accessors[0]: has an unknown `componentType`"),
        ("/accessors/0/sparse", sparse(5, UNSIGNED_BYTE), "accessors[0].sparse: replaces 5 elements of 4"),
        ("/accessors/0/sparse", sparse(1, UNSIGNED_SHORT), "accessors[0].sparse.indices: there is no element 256"),
        ("/bufferViews/0/byteStride", json!(4), "accessors[0]: an element has 12 bytes"),
        ("/bufferViews/0/byteOffset", json!(40), "bufferViews[0]: ends at byte 88, and its buffer has 56"),
        ("/buffers/0/byteLength", json!(57), "buffers[0]: cut short"),
        ("/buffers/0/byteLength", json!(1 << 30), "buffers[0]: takes the buffers past the limit of 256 MiB"),
    ];
    for (pointer, value, message) in cases {
        assert_refused(
            "wrong.glb",
            Gltf::square().with(pointer, value).glb(),
            message,
        );
    }
}

#[test]
fn compression_is_named_though_it_is_not_listed_as_required() {
    let using = |name: &str| Gltf::square().with("/extensionsUsed", json!([name]));
    let draco = using("KHR_draco_mesh_compression").without("/accessors/0/bufferView");
    assert_refused("draco.glb", draco.glb(), "accessors[0]: Draco compression");
    let meshopt = using("EXT_meshopt_compression").json.to_string();
    assert_refused("meshopt.gltf", meshopt, "buffers[0]: meshopt compression");
}

#[test]
fn a_buffer_that_is_not_at_hand_is_refused() {
    let file = Gltf::square();
    saved("short.bin", &file.buffer[..10]);
    for (uri, cause) in [
        ("https:level.bin", "is not a local file or a data URI"),
        ("asset:level.bin", "is not a local file or a data URI"),
        ("//", "is not a local file or a data URI"),
        ("%5C%5C", "is not a local file or a data URI"),
        ("file://", "is not a local file or a data URI"),
        ("data:;base64,!", "not valid base64"),
        ("absent.bin", "absent.bin: "),
        ("short.bin", "cut short"),
        (".", "not an ordinary file"),
    ] {
        let error = read("wrong.gltf", file.text(uri)).unwrap_err();
        assert!(
            error.contains("wrong.gltf: buffers[0]: ") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_position_that_is_not_a_number_is_refused() {
    let mut file = Gltf::square();
    file.buffer[12..16].copy_from_slice(&f32::NAN.to_le_bytes());
    let message = "meshes[0].primitives[0].attributes.POSITION: vertex 1 is [NaN";
    assert_refused("wrong.glb", file.glb(), message);
}

#[test]
fn instances_count_towards_the_limit_and_must_agree() {
    let instanced = |attributes: Value| {
        let mut file = Gltf::square();
        file.floats("VEC3", &[[0.0; 3]]);
        let extensions = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
        file.with("/nodes/0/extensions", extensions)
    };
    let many = instanced(json!({"TRANSLATION": 2}))
        .without("/accessors/2/bufferView")
        .with("/accessors/2/count", json!(2_000_001));
    let message = "nodes[0]: takes the level past the limit of 4000000 triangles";
    assert_refused("many.glb", many.glb(), message);
    let uneven = instanced(json!({"TRANSLATION": 0, "SCALE": 2}));
    let message = "nodes[0].extensions.EXT_mesh_gpu_instancing.attributes.SCALE: has 1 instances";
    assert_refused("uneven.glb", uneven.glb(), message);
}

#[test]
fn a_file_of_another_kind_is_told_apart() {
    let mut old = Gltf::square().glb();
    old[4] = 1;
    assert_refused("old.glb", old, "this is glTF 1");
    assert_refused("page.GLB", "<html>", "not a GLB file");
    assert_refused("page.gltf", "<html>", "line 1, column 1: not glTF in JSON");
    assert_refused(
        "lfs.glb",
        "version https://git-lfs.github.com/spec/v1\n",
        "a Git LFS pointer",
    );
    let message = "not a text file: it holds zero bytes (a level is a .glb, .gltf or .obj file)";
    assert_refused("town.fbx", "Kaydara FBX Binary  \0", message);
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let (glb, text) = (Gltf::square().glb(), Gltf::square().embedded());
    (4..glb.len()).for_each(|end| assert_refused("cut.glb", &glb[..end], "cut short"));
    (0..text.len()).for_each(|end| assert_refused("cut.gltf", &text[..end], "line "));
}

#[test]
fn no_damaged_byte_causes_a_panic() {
    let glb = Gltf::square().glb();
    for index in 0..glb.len() {
        for byte in [0, b'0', b'9', 0xff] {
            let mut damaged = glb.clone();
            damaged[index] = byte;
            let _ = read("damaged.glb", damaged);
        }
    }
}

#[test]
fn no_extreme_number_causes_a_panic() {
    for object in [
        "/accessors/0",
        "/accessors/1",
        "/bufferViews/0",
        "/buffers/0",
    ] {
        for key in [
            "count",
            "byteOffset",
            "byteLength",
            "byteStride",
            "buffer",
            "bufferView",
        ] {
            for number in [0, u32::MAX.into(), u64::MAX] {
                let file = Gltf::square().with(&format!("{object}/{key}"), number.into());
                let _ = read("extreme.glb", file.glb());
            }
        }
    }
}
