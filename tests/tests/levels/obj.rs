//! Concave polygons and foreign names in OBJ files.

use glam::{DQuat, DVec3};

use crate::fixture::*;

/// An OBJ file of one face.
fn face(corners: impl IntoIterator<Item = DVec3>) -> String {
    let (mut vertices, mut face) = (String::new(), String::from("f"));
    for (index, DVec3 { x, y, z }) in corners.into_iter().enumerate() {
        vertices += &format!("v {x} {y} {z}\n");
        face += &format!(" {}", index + 1);
    }
    vertices + &face
}

#[test]
fn a_concave_polygon_keeps_its_area_and_its_side() {
    #[rustfmt::skip]
    let outlines: [(&[[i32; 2]], f64); _] = [
        // A dart, a U with a corner in a line and another given twice, and a frame with a slit.
        (&[[0, 0], [2, 1], [4, 0], [2, 3]], 4.0),
        (&[[0, 0], [1, 0], [3, 0], [3, 3], [2, 3], [2, 1], [2, 1], [1, 1], [1, 3], [0, 3]], 7.0),
        (&[[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]], 8.0),
    ];
    let normals = [DVec3::X, DVec3::Y, DVec3::Z, DVec3::new(0.48, 0.6, 0.64)];
    for (outline, area) in outlines {
        for normal in normals.into_iter().flat_map(|normal| [normal, -normal]) {
            let turn = DQuat::from_rotation_arc(DVec3::Z, normal);
            for first in 0..outline.len() {
                let corners = (outline.iter().cycle().skip(first).take(outline.len()))
                    .map(|&[x, y]| turn * DVec3::new(x.into(), y.into(), 100.0));
                let mesh = read("concave.obj", face(corners)).unwrap();
                let unsigned: f64 = areas(&mesh).map(DVec3::length).sum();
                let signed = areas(&mesh).sum::<DVec3>().dot(normal);
                assert!(
                    (unsigned - area).abs() < 1e-9 && (signed - area).abs() < 1e-9,
                    "{outline:?} from {first}, facing {normal}: {unsigned} and {signed}"
                );
            }
        }
    }
}

#[test]
fn a_concave_polygon_has_a_limit() {
    let star = |count: u32| {
        face((0..count).map(|index| {
            let angle = std::f64::consts::TAU * f64::from(index) / f64::from(count);
            DQuat::from_rotation_y(angle) * DVec3::X * f64::from(1 + index % 2)
        }))
    };
    assert!(areas(&read("star.obj", star(10_000)).unwrap()).all(|area| area.y > 0.0));
    assert_refused(
        "star.obj",
        star(10_002),
        "line 10003: a concave face of 10002 corners",
    );
}

#[test]
fn a_name_that_ends_in_the_byte_of_a_backslash_joins_no_line() {
    let plain = "v 0 0 0\nv 0 0 1\nv 1 0 1\nf 1 2 3\n";
    // 表 in Shift-JIS, and a Windows folder.
    for name in [&b"\x95\x5c"[..], b"C:\\maps\\"] {
        for keyword in ["o ", "g ", "usemtl ", "mtllib ", "# "] {
            let named = [keyword.as_bytes(), name, b"\r\n"].concat();
            let lines = (plain.split_inclusive('\n')).flat_map(|line| [&named, line.as_bytes()]);
            let file = lines.collect::<Vec<_>>().concat();
            assert_eq!(read("named.obj", file), read("plain.obj", plain));
        }
    }
    let continued = format!("g walls \\\n floors\n{plain}");
    assert_eq!(read("continued.obj", continued), read("plain.obj", plain));
}
