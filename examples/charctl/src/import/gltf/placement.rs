//! Where a glTF node is in its parent, and where its instances are in it.

use glam::{DAffine3, DMat4, DQuat, DVec3};
use gltf::json::accessor::Type;
use gltf::json::{Accessor, Index, Node};
use serde::Deserialize;

use super::accessors::Accessors;
use super::document::from_value;
use super::extensions::INSTANCING;
use crate::file::Fault;

/// The node's transform in its parent's frame.
pub(super) fn of_node(node: &Node) -> DAffine3 {
    if let Some(matrix) = &node.matrix {
        return DAffine3::from_mat4(DMat4::from_cols_array(&matrix.map(f64::from)));
    }
    compose(
        node.translation.map(|parts| parts.map(f64::from)),
        node.rotation.map(|rotation| rotation.0.map(f64::from)),
        node.scale.map(|parts| parts.map(f64::from)),
    )
}

/// The transform of each copy of the node's mesh, in the node's frame. `place` names the node.
pub(super) fn of_instances(
    node: &Node,
    accessors: &mut Accessors,
    place: &str,
) -> Result<impl ExactSizeIterator<Item = DAffine3> + use<>, Fault> {
    let place = format!("{place}.extensions.{INSTANCING}");
    let extension = (node.extensions.as_ref()).and_then(|all| all.others.get(INSTANCING));
    let Instancing { attributes } = (extension.map(from_value).transpose())
        .map_err(|fault| fault.within(&place))?
        .unwrap_or_default();
    let mut count = None;
    let mut read = |key: &str, index: Option<Index<Accessor>>, kind: Type| {
        let Some(index) = index else { return Ok(None) };
        let place = format!("{place}.attributes.{key}");
        let numbers = accessors.read(index, kind, &place)?;
        let own = numbers.len() / kind.multiplicity();
        match count.replace(own) {
            Some(other) if other != own => Err(Fault::new(
                place,
                format!("has {own} instances, and another attribute has {other}"),
            )),
            _ => Ok(Some(numbers)),
        }
    };
    let translations = read("TRANSLATION", attributes.translation, Type::Vec3)?;
    let rotations = read("ROTATION", attributes.rotation, Type::Vec4)?;
    let scales = read("SCALE", attributes.scale, Type::Vec3)?;
    Ok((0..count.unwrap_or(1)).map(move |index| {
        compose(
            translations.as_ref().map(|all| all.as_chunks().0[index]),
            rotations.as_ref().map(|all| all.as_chunks().0[index]),
            scales.as_ref().map(|all| all.as_chunks().0[index]),
        )
    }))
}

#[derive(Default, Deserialize)]
struct Instancing {
    attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct Attributes {
    translation: Option<Index<Accessor>>,
    rotation: Option<Index<Accessor>>,
    scale: Option<Index<Accessor>>,
}

fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DAffine3 {
    // A rounded or quantised rotation is not of unit length, and would stretch the mesh.
    let rotation = match rotation {
        Some(parts) if parts != [0.0; 4] => DQuat::from_array(parts).normalize(),
        _ => DQuat::IDENTITY,
    };
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation,
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}
