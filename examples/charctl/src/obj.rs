//! Wavefront OBJ files, read for their triangles alone.

use std::path::Path;

use crate::file::{Fault, FileError, read_text};
use crate::polygon;
use crate::scene::{MAX_MAGNITUDE, MAX_PIECES, Mesh, Triple};

/// The format's statements that say nothing about where a polygon is.
const SKIPPED: &[&str] = &[
    "vt",
    "vn",
    "vp",
    "o",
    "g",
    "s",
    "l",
    "p",
    "mg",
    "mtllib",
    "usemtl",
    "maplib",
    "usemap",
    "lod",
    "bevel",
    "c_interp",
    "d_interp",
    "shadow_obj",
    "trace_obj",
    "ctech",
    "stech",
    "cstype",
    "deg",
    "bmat",
    "step",
    "curv",
    "curv2",
    "parm",
    "end",
];

/// Reads every object of an OBJ file into one mesh.
///
/// Polygons are split into triangles, concave ones too. Materials are never opened.
pub fn read(path: &Path) -> Result<Mesh, FileError> {
    parse(&read_text(path)?).map_err(|fault| fault.in_file(path))
}

pub(crate) fn parse(text: &str) -> Result<Mesh, Fault> {
    let mut mesh = Mesh::default();
    let mut statement = String::new();
    let mut lines = (text.lines().chain([""]))
        .map(|line| line.split('#').next().unwrap_or_default().trim_end())
        .enumerate()
        .peekable();
    while let Some((index, line)) = lines.next() {
        // The backslash's byte also ends some letters of Shift-JIS, GBK and Big5, and so some
        // names. It never joins a line that is a statement of its own.
        let continued = (line.strip_suffix('\\'))
            .filter(|_| lines.peek().is_some_and(|(_, next)| !is_statement(next)));
        statement.extend([continued.unwrap_or(line), " "]);
        if continued.is_none() {
            add(&mut mesh, &statement)
                .map_err(|cause| Fault::new(format!("line {}", index + 1), cause))?;
            statement.clear();
        }
    }
    if mesh.triangles.is_empty() {
        return Err(Fault::new("", "no faces (`f` lines) in the file"));
    }
    Ok(mesh)
}

fn is_statement(line: &str) -> bool {
    (line.split_whitespace().next())
        .is_some_and(|word| matches!(word, "v" | "f") || SKIPPED.contains(&word))
}

fn add(mesh: &mut Mesh, statement: &str) -> Result<(), String> {
    let mut words = statement.split_whitespace();
    match words.next() {
        Some("v") => mesh.vertices.push(vertex(words)?),
        Some("f") => add_face(mesh, words)?,
        Some(word) if !SKIPPED.contains(&word) => {
            return Err(format!(
                "`{word:.40}` is not a statement of a polygon OBJ file"
            ));
        }
        _ => {}
    }
    Ok(())
}

/// The first three numbers. A weight or a colour may follow.
fn vertex<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<Triple, String> {
    let mut coordinate = || {
        let word = words.next().ok_or("a vertex needs three coordinates")?;
        match word.parse::<f64>() {
            Ok(value) if value.abs() <= MAX_MAGNITUDE => Ok(value),
            Ok(_) => Err(format!(
                "`{word:.40}` is not a number within ±{MAX_MAGNITUDE:e}"
            )),
            Err(_) if word.contains(',') => Err(format!(
                "`{word:.40}` is not a number: write decimals with a point"
            )),
            Err(_) => Err(format!("`{word:.40}` is not a number")),
        }
    };
    Ok([coordinate()?, coordinate()?, coordinate()?])
}

fn add_face<'a>(mesh: &mut Mesh, words: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let corners: Vec<u32> = words
        .map(|word| corner(word, mesh.vertices.len()))
        .collect::<Result<_, _>>()?;
    if corners.len() < 3 {
        return Err(format!(
            "a face needs three corners, and this has {}",
            corners.len()
        ));
    }
    mesh.triangles
        .extend(polygon::split(&corners, &mesh.vertices)?);
    if mesh.triangles.len() > MAX_PIECES {
        return Err(format!("more than the limit of {MAX_PIECES} triangles"));
    }
    Ok(())
}

/// The vertex of a `v`, `v/vt`, `v//vn` or `v/vt/vn` corner, counted from 0.
fn corner(word: &str, vertices: usize) -> Result<u32, String> {
    let number: i64 = (word.split('/').next().unwrap_or_default().parse())
        .map_err(|_| format!("`{word:.40}` is not a vertex number"))?;
    let index = if number < 0 {
        vertices as i64 + number
    } else {
        number - 1
    };
    u32::try_from(index).ok().filter(|&index| (index as usize) < vertices).ok_or_else(|| {
        format!("there is no vertex {number}: they count from 1, and {vertices} come before this line")
    })
}
