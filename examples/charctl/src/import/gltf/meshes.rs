//! The triangles of one glTF mesh, in its own frame.

use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::accessors::Accessors;
use crate::file::Fault;
use crate::scene::{MAX_MAGNITUDE, MAX_PIECES, Mesh, Triple};

/// Joins a mesh's primitives, leaving out points and lines. `place` names the mesh.
pub(super) fn read(
    primitives: &[Primitive],
    accessors: &mut Accessors,
    place: &str,
) -> Result<Mesh, Fault> {
    let mut mesh = Mesh::default();
    for (index, primitive) in primitives.iter().enumerate() {
        let place = format!("{place}.primitives[{index}]");
        add(&mut mesh, primitive, accessors, &place)?;
    }
    Ok(mesh)
}

/// Refuses a level of more than [`MAX_PIECES`] triangles.
pub(super) fn check_count(triangles: usize, place: &str) -> Result<(), Fault> {
    if triangles > MAX_PIECES {
        let cause = format!("takes the level past the limit of {MAX_PIECES} triangles");
        return Err(Fault::new(place, cause));
    }
    Ok(())
}

/// Whether a point is finite, and near enough to compute with.
pub(super) fn is_bounded(point: &Triple) -> bool {
    point.iter().all(|value| value.abs() <= MAX_MAGNITUDE)
}

fn add(
    mesh: &mut Mesh,
    primitive: &Primitive,
    accessors: &mut Accessors,
    place: &str,
) -> Result<(), Fault> {
    let topology = match primitive.mode {
        Checked::Valid(Mode::Triangles) => Topology::List,
        Checked::Valid(Mode::TriangleStrip) => Topology::Strip,
        Checked::Valid(Mode::TriangleFan) => Topology::Fan,
        Checked::Valid(_) => return Ok(()),
        Checked::Invalid => return Err(Fault::new(place, "has an unknown `mode`")),
    };
    // The format says to skip a primitive that has no positions.
    let Some(&positions) = (primitive.attributes).get(&Checked::Valid(Semantic::Positions)) else {
        return Ok(());
    };
    let positions_at = format!("{place}.attributes.POSITION");
    let positions = accessors.read(positions, Type::Vec3, &positions_at)?;
    let positions: &[Triple] = positions.as_chunks().0;
    let indices_at = format!("{place}.indices");
    let indices = (primitive.indices)
        .map(|indices| accessors.read(indices, Type::Scalar, &indices_at))
        .transpose()?;

    let corners = indices.as_deref().map_or(positions.len(), Vec::len);
    let count = (topology.count(corners)).map_err(|cause| Fault::new(place, cause))?;
    check_count(mesh.triangles.len() + count, place)?;
    if count == 0 {
        return Ok(());
    }
    let vertices: Vec<u32> = match indices {
        Some(indices) => (indices.iter().map(|&index| vertex(index, positions.len())))
            .collect::<Result<_, _>>()
            .map_err(|cause| Fault::new(indices_at, cause))?,
        None => (0..corners as u32).collect(),
    };

    // Primitives may share one long list of positions, so each takes only those that it uses.
    let mut used = vertices.clone();
    used.sort_unstable();
    used.dedup();
    let first = mesh.vertices.len();
    for &index in &used {
        let position = positions[index as usize];
        if !is_bounded(&position) {
            let cause = format!("vertex {index} is {position:?}, not within ±{MAX_MAGNITUDE:e}");
            return Err(Fault::new(positions_at, cause));
        }
        mesh.vertices.push(position);
    }
    let renumbered =
        |corner: usize| (first + used.partition_point(|&index| index < vertices[corner])) as u32;
    (mesh.triangles).extend((0..count).map(|index| topology.corners(index).map(renumbered)));
    Ok(())
}

fn vertex(index: f64, count: usize) -> Result<u32, String> {
    if index.fract() == 0.0 && (0.0..count as f64).contains(&index) {
        Ok(index as u32)
    } else {
        Err(format!(
            "there is no vertex {index}: there are {count}, counted from 0"
        ))
    }
}

/// How a run of corners makes triangles.
#[derive(Clone, Copy)]
enum Topology {
    List,
    Strip,
    Fan,
}

impl Topology {
    fn count(self, corners: usize) -> Result<usize, String> {
        match self {
            Self::List if corners.is_multiple_of(3) => Ok(corners / 3),
            Self::List => Err(format!("{corners} corners do not make whole triangles")),
            Self::Strip | Self::Fan => Ok(corners.saturating_sub(2)),
        }
    }

    fn corners(self, triangle: usize) -> [usize; 3] {
        match self {
            Self::List => [0, 1, 2].map(|corner| 3 * triangle + corner),
            // Every other triangle of a strip is reversed, so that all face one way.
            Self::Strip if triangle % 2 == 1 => [triangle, triangle + 2, triangle + 1],
            Self::Strip => [triangle, triangle + 1, triangle + 2],
            Self::Fan => [0, triangle + 1, triangle + 2],
        }
    }
}
