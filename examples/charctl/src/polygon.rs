//! Splits a polygon into triangles that cover it and nothing else.

use earcut::Earcut;
use glam::DVec3;

use crate::scene::Triple;

/// The most corners of a polygon that a fan does not cover. Clipping ears is slow for more.
const MAX_CONCAVE_CORNERS: usize = 10_000;

/// The triangles of a polygon with three or more `corners`, wound as it is.
pub(crate) fn split(corners: &[u32], vertices: &[Triple]) -> Result<Vec<[u32; 3]>, String> {
    let point = |corner: u32| DVec3::from(vertices[corner as usize]);
    let area = |&[a, b, c]: &[u32; 3]| (point(b) - point(a)).cross(point(c) - point(a));
    let fan: Vec<_> = (corners[1..].windows(2))
        .map(|edge| [corners[0], edge[0], edge[1]])
        .collect();
    let normal: DVec3 = fan.iter().map(area).sum();
    let is_backward = |triangle: &[u32; 3]| area(triangle).dot(normal) < 0.0;
    // A fan leaves the outline only where it doubles back.
    if !fan.iter().any(is_backward) {
        return Ok(fan);
    }
    if corners.len() > MAX_CONCAVE_CORNERS {
        return Err(format!(
            "a concave face of {} corners, and the limit is {MAX_CONCAVE_CORNERS}",
            corners.len()
        ));
    }
    // Dropping an axis rounds nothing, so corners in a line stay in one.
    let dropped = normal.abs().max_position();
    let outline =
        (corners.iter()).map(|&corner| [1, 2].map(|offset| point(corner)[(dropped + offset) % 3]));
    let mut ears = Vec::<usize>::new();
    Earcut::new().earcut(outline, &[], &mut ears);
    let wound = |ear: &[usize; 3]| {
        let [a, b, c] = ear.map(|index| corners[index]);
        if area(&[a, b, c])[dropped] * normal[dropped] < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    };
    Ok(ears.as_chunks().0.iter().map(wound).collect())
}
