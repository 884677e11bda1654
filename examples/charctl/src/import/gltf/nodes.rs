//! Walks the nodes of a glTF scene, and gathers their meshes into one.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DVec3};
use gltf::json::{Index, Node};

use super::accessors::Accessors;
use super::document::Document;
use super::{meshes, placement};
use crate::file::Fault;
use crate::scene::{MAX_MAGNITUDE, Mesh};

/// A node that is yet to be visited.
struct Visit {
    index: Index<Node>,
    /// The key that lists it.
    named_at: String,
    parent: DAffine3,
}

/// Every triangle of the default scene, in the scene's frame.
pub(super) fn flatten(document: &Document, accessors: &mut Accessors) -> Result<Mesh, Fault> {
    let (roots, scene) = roots(document)?;
    let (mut level, mut triangles) = (Mesh::default(), 0_usize);
    let (mut visited, mut read_meshes) = (BTreeSet::new(), BTreeMap::new());
    // A list in place of recursion, so that no depth overflows the stack.
    let mut pending: Vec<_> = visits(&roots, &scene, DAffine3::IDENTITY).collect();
    while let Some(visit) = pending.pop() {
        let node = document.nodes.get(visit.index, &visit.named_at)?;
        let place = format!("nodes[{}]", visit.index);
        if !visited.insert(visit.index) {
            let cause =
                format!("{place} is reached twice: it has two parents, or is its own ancestor");
            return Err(Fault::new(visit.named_at, cause));
        }
        let transform = visit.parent * placement::of_node(node);
        if let Some(children) = &node.children {
            pending.extend(visits(children, &format!("{place}.children"), transform));
        }

        let Some(index) = node.mesh else { continue };
        let source = document.meshes.get(index, format_args!("{place}.mesh"))?;
        let instances = placement::of_instances(node, accessors, &place)?;
        if instances.len() == 0 {
            continue;
        }
        let mesh = match read_meshes.entry(index) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let place = format!("meshes[{index}]");
                entry.insert(meshes::read(&source.primitives, accessors, &place)?)
            }
        };
        if mesh.triangles.is_empty() {
            continue;
        }
        triangles = triangles.saturating_add(mesh.triangles.len().saturating_mul(instances.len()));
        meshes::check_count(triangles, &place)?;
        for instance in instances {
            append(&mut level, mesh, transform * instance)
                .map_err(|cause| Fault::new(&place, cause))?;
        }
    }
    if level.triangles.is_empty() {
        let cause = "no triangles in the scene (points and lines are skipped)";
        return Err(Fault::new(scene, cause));
    }
    Ok(level)
}

/// The top nodes, and the key that lists them: the default scene's, or else the first scene's, or
/// else all that have no parent.
fn roots(document: &Document) -> Result<(Vec<Index<Node>>, String), Fault> {
    if document.scenes.items.is_empty() {
        let nodes = &document.nodes.items;
        let children: BTreeSet<_> = (nodes.iter())
            .flat_map(|node| node.children.iter().flatten())
            .collect();
        let all = (0..nodes.len() as u32).map(Index::new);
        let roots = all.filter(|index| !children.contains(index)).collect();
        return Ok((roots, "nodes".into()));
    }
    let index = document.scene.unwrap_or(Index::new(0));
    let scene = document.scenes.get(index, "scene")?;
    Ok((scene.nodes.clone(), format!("scenes[{index}].nodes")))
}

/// Last first, so that they leave the stack in the file's order.
fn visits(nodes: &[Index<Node>], named_at: &str, parent: DAffine3) -> impl Iterator<Item = Visit> {
    nodes.iter().rev().map(move |&index| Visit {
        index,
        named_at: named_at.to_owned(),
        parent,
    })
}

fn append(level: &mut Mesh, mesh: &Mesh, transform: DAffine3) -> Result<(), String> {
    let first = level.vertices.len() as u32;
    for &vertex in &mesh.vertices {
        let vertex = transform.transform_point3(vertex.into()).to_array();
        if !meshes::is_bounded(&vertex) {
            return Err(format!(
                "its transform puts a vertex at {vertex:?}, not within ±{MAX_MAGNITUDE:e}"
            ));
        }
        level.vertices.push(vertex);
    }
    // A mirror reverses the winding, which is what tells a floor from a ceiling.
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    for &[a, b, c] in &mesh.triangles {
        let triangle = if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|index| first + index);
        let [a, b, c] = triangle.map(|index| DVec3::from(level.vertices[index as usize]));
        // The joins of a strip, and a node that is hidden by a scale of zero, would be unseen walls.
        if (b - a).cross(c - a) != DVec3::ZERO {
            level.triangles.push(triangle);
        }
    }
    Ok(())
}
