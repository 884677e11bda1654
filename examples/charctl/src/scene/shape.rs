//! The shapes of a scene.

use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{LevelFile, Quaternion, Rigid, Triple, io, is_default};
use crate::random::Random;

/// A shape, in its body's frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// A box, by its half extents.
    Cuboid(Triple),
    /// A ball, by its radius.
    Ball(f64),
    /// A capsule along Y. `half_height` is of its straight part.
    Capsule(Lathe),
    /// A cylinder along Y.
    Cylinder(Lathe),
    /// A cone with its apex towards +Y.
    Cone(Lathe),
    /// The convex hull of some points.
    Hull(Vec<Triple>),
    /// Two-sided triangles.
    Mesh(Mesh),
    /// A mesh kept in a file, with Y up and in metres.
    Obj(ObjFile),
    /// A mesh kept in a `.glb`, `.gltf` or `.obj` file, in any unit and with Y or Z up.
    Level(LevelFile),
    /// A grid of heights.
    Heightfield(Heightfield),
    /// Cubes on a grid.
    Voxels(Voxels),
    /// All that lies behind a plane through the origin, by its outward normal.
    HalfSpace(Triple),
    /// Several shapes.
    Compound(Vec<Part>),
}

impl Shape {
    /// Every shape in this one that is not a compound, with its pose when this one is at `pose`.
    pub fn leaves(&self, pose: Rigid) -> Vec<(Rigid, &Shape)> {
        match self {
            Self::Compound(parts) => parts
                .iter()
                .flat_map(|part| part.shape.leaves(pose * part.pose()))
                .collect(),
            leaf => vec![(pose, leaf)],
        }
    }
}

/// The size of a shape that is round about Y.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lathe {
    /// Half its length along Y.
    pub half_height: f64,
    /// Its radius.
    pub radius: f64,
}

/// Triangles that share vertices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mesh {
    /// The points.
    pub vertices: Vec<Triple>,
    /// Three indices into `vertices` each, counted from 0.
    #[serde(deserialize_with = "io::whole_triples")]
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Triangles that share no vertices.
    pub fn from_corners(triangles: Vec<[DVec3; 3]>) -> Self {
        Self {
            vertices: triangles.iter().flatten().map(DVec3::to_array).collect(),
            triangles: (0..triangles.len() as u32)
                .map(|index| [0, 1, 2].map(|corner| 3 * index + corner))
                .collect(),
        }
    }

    /// The corners of each triangle.
    pub fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles
            .iter()
            .map(|triangle| triangle.map(|index| self.vertices[index as usize].into()))
    }

    /// `count` points spread evenly over the faces that are within 30° of level, if there are any.
    ///
    /// The winding tells floors from ceilings, unless it makes every level face a ceiling.
    pub fn floor_points(&self, random: &mut Random, count: usize) -> Vec<DVec3> {
        let floors = |up: DVec3| -> Vec<_> {
            let normals = self
                .corners()
                .map(|[a, b, c]| ([a, b, c], (b - a).cross(c - a)));
            let level = normals
                .filter(|(_, normal)| normal.dot(up) > normal.length() * 30f64.to_radians().cos());
            let mut area = 0.0;
            level
                .map(|(corners, normal)| {
                    (corners, {
                        area += normal.length();
                        area
                    })
                })
                .collect()
        };
        let floors = Some(floors(DVec3::Y))
            .filter(|floors| !floors.is_empty())
            .unwrap_or_else(|| floors(-DVec3::Y));
        let Some(&(_, whole_area)) = floors.last() else {
            return Vec::new();
        };
        let point = |_| {
            let share = random.range(0.0, whole_area);
            let ([a, b, c], _) = floors[floors.partition_point(|&(_, area)| area < share)];
            a.lerp(
                b.lerp(c, random.range(0.0, 1.0)),
                random.range(0.0, 1.0).sqrt(),
            )
        };
        (0..count).map(point).collect()
    }
}

/// A level file, written in a scene as its path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ObjFile {
    /// Its path from the scene's folder.
    pub path: PathBuf,
    /// What it holds. [`Scene::read`](super::Scene::read) fills this in.
    #[serde(skip)]
    pub mesh: Arc<Mesh>,
}

/// A grid of heights, centred on its body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Heightfield {
    /// Its whole extent along X and Z.
    pub size: [f64; 2],
    /// Rows advance along Z, and columns along X.
    pub heights: Vec<Vec<f64>>,
}

impl Heightfield {
    /// A square of `cells` by `cells`, `side` wide, whose height is a function of x and z.
    pub fn sampled(cells: usize, side: f64, mut height: impl FnMut(f64, f64) -> f64) -> Self {
        let at = |index: usize| (index as f64 / cells as f64 - 0.5) * side;
        let heights = (0..=cells).map(|row| {
            (0..=cells)
                .map(|column| height(at(column), at(row)))
                .collect()
        });
        Self {
            size: [side; 2],
            heights: heights.collect(),
        }
    }

    /// The same surface as triangles. Each cell is cut from its -X +Z corner to its +X -Z corner.
    pub fn to_mesh(&self) -> Mesh {
        let (rows, columns) = (self.heights.len(), self.heights[0].len());
        let along = |index: usize, count: usize| index as f64 / (count - 1) as f64 - 0.5;
        let mut mesh = Mesh::default();
        for (row, heights) in self.heights.iter().enumerate() {
            for (column, &y) in heights.iter().enumerate() {
                mesh.vertices.push([
                    along(column, columns) * self.size[0],
                    y,
                    along(row, rows) * self.size[1],
                ]);
                if row + 1 < rows && column + 1 < columns {
                    let [near, far] = [row, row + 1].map(|row| (row * columns + column) as u32);
                    mesh.triangles
                        .extend([[near, far, near + 1], [far, far + 1, near + 1]]);
                }
            }
        }
        mesh
    }
}

/// Cubes on a grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Voxels {
    /// The side of a cube.
    pub size: f64,
    /// Cell `[i, j, k]` spans `size * [i, j, k]` to `size * [i + 1, j + 1, k + 1]`.
    #[serde(deserialize_with = "io::whole_triples")]
    pub cells: Vec<[i32; 3]>,
}

/// One shape of a compound.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// The shape.
    pub shape: Shape,
    /// Where it is in the compound.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Triple,
    /// How it is turned in the compound.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: Quaternion,
}

impl Part {
    /// `shape` at `pose`.
    pub fn new(shape: Shape, pose: Rigid) -> Self {
        Self {
            shape,
            position: pose.translation.into(),
            rotation: pose.quaternion(),
        }
    }

    /// Its pose in the compound.
    pub fn pose(&self) -> Rigid {
        Rigid::from_arrays(self.position, self.rotation)
    }
}
