//! The bodies of a generated world: a floor, perhaps walls, and things to be caught on.
//!
//! Y is up here, and sizes follow the character's own, so that its limits are often just met.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};

use crate::random::Random;
use crate::scene::{Body, Heightfield, Kind, Lathe, Mesh, Part, Rigid, Scene, Shape, Voxels};

/// Half the side of the square that is furnished, in radii.
pub(super) const ARENA: f64 = 14.0;

/// Shapes that belong together, each at its pose.
pub(super) type Parts = Vec<(Shape, Rigid)>;

pub(super) struct Workshop<'a> {
    pub(super) random: &'a mut Random,
    /// Holds the character.
    pub(super) scene: &'a Scene,
}

impl Workshop<'_> {
    /// The bodies, and the places of those that are worth walking into.
    pub(super) fn furnish(&mut self) -> (Vec<Body>, Vec<DVec3>) {
        let mut parts = self.floor();
        if self.random.chance(0.75) {
            parts.extend(self.walls());
        }
        let mut sights = Vec::new();
        for _ in 0..3 + self.random.below(14) {
            let place = self.place();
            let mut feature = self.feature();
            if self.random.chance(0.1) {
                feature.extend(feature.clone());
            }
            if self.random.chance(0.2) {
                let children = feature
                    .into_iter()
                    .map(|(shape, pose)| Part::new(shape, pose));
                feature = vec![(Shape::Compound(children.collect()), Rigid::IDENTITY)];
            }
            parts.extend(
                feature
                    .into_iter()
                    .map(|(shape, pose)| (shape, place * pose)),
            );
            sights.push(place.translation);
        }
        let mut bodies: Vec<_> = parts
            .into_iter()
            .map(|(shape, pose)| Body::new(shape, pose))
            .collect();
        if self.random.chance(0.12) {
            bodies.extend((0..1 + self.random.below(3)).map(|index| self.mover(index)));
        }
        (bodies, sights)
    }

    pub(super) fn radius(&self) -> f64 {
        self.scene.character.radius
    }

    /// A length of `low` to `high` radii.
    pub(super) fn size(&mut self, low: f64, high: f64) -> f64 {
        self.radius() * self.random.magnitude(low, high)
    }

    /// A value a little or a lot to either side of `limit`, but never a tie with it.
    pub(super) fn about(&mut self, limit: f64) -> f64 {
        limit * (1.0 + self.random.pick(&[-1.0, 1.0]) * self.random.magnitude(0.01, 0.7))
    }

    fn place(&mut self) -> Rigid {
        let yaw = if self.random.chance(0.3) {
            DQuat::IDENTITY
        } else {
            self.random.yaw()
        };
        Rigid::new(
            self.random
                .in_box(DVec3::new(ARENA, 0.0, ARENA) * self.radius()),
            yaw,
        )
    }

    fn floor(&mut self) -> Parts {
        let side = 3.0 * ARENA * self.radius();
        let below = |half: DVec3| Rigid::at(-DVec3::Y * half.y);
        match self.random.below(9) {
            0 => vec![(Shape::HalfSpace([0.0, 1.0, 0.0]), Rigid::IDENTITY)],
            1 => {
                let half = DVec3::new(
                    self.size(30.0, 2000.0),
                    self.size(0.01, 30.0),
                    self.size(30.0, 2000.0),
                );
                vec![(self.slab(half), below(half))]
            }
            2 => {
                let half = DVec3::new(side / 10.0, self.size(0.05, 2.0), side / 10.0);
                let tile = |tile: i32| {
                    DVec3::new(f64::from(tile % 5 - 2), 0.0, f64::from(tile / 5 - 2)) * side / 5.0
                };
                (0..25)
                    .map(|index| {
                        (
                            Shape::Cuboid(half.into()),
                            Rigid::at(tile(index)) * below(half),
                        )
                    })
                    .collect()
            }
            3..=5 => vec![(self.terrain(side), Rigid::IDENTITY)],
            6 => vec![(self.voxels(side, true), Rigid::IDENTITY)],
            _ => {
                let half = DVec3::new(side / 2.0, self.size(0.05, 3.0), side / 2.0);
                let tilt = if self.random.chance(0.3) {
                    self.random.range(0.0, 0.3)
                } else {
                    0.0
                };
                vec![(
                    self.slab(half),
                    Rigid::new(DVec3::ZERO, DQuat::from_rotation_x(tilt)) * below(half),
                )]
            }
        }
    }

    /// Four thin walls, too tall to get over.
    fn walls(&mut self) -> Parts {
        let reach = 1.2 * ARENA * self.radius();
        let wall = |side: i32| {
            let half = DVec3::new(self.size(0.002, 1.0), 4.0 * reach, 1.2 * reach);
            let turn = Rigid::new(
                DVec3::ZERO,
                DQuat::from_rotation_y(f64::from(side) * FRAC_PI_2),
            );
            (self.slab(half), turn * Rigid::at(DVec3::X * reach))
        };
        (0..4).map(wall).collect()
    }

    fn feature(&mut self) -> Parts {
        match self.random.below(15) {
            0 | 1 => self.stairs(),
            2 | 3 => vec![self.ramp()],
            4 => self.corner(),
            5 => self.corridor(),
            6 => vec![self.ceiling()],
            7 => self.crevice(),
            8 => self.building().parts,
            _ => vec![self.prop()],
        }
    }

    /// A box in one of the forms that levels give it: a cuboid, a hull or a mesh.
    pub(super) fn slab(&mut self, half: DVec3) -> Shape {
        let sign = |corner: u32, bit: u32| if corner & bit == 0 { -1.0 } else { 1.0 };
        let corners = (0..8).map(|corner| {
            (half * DVec3::new(sign(corner, 1), sign(corner, 2), sign(corner, 4))).into()
        });
        let faces = [
            [0, 4, 6, 2],
            [1, 3, 7, 5],
            [0, 1, 5, 4],
            [2, 6, 7, 3],
            [0, 2, 3, 1],
            [4, 5, 7, 6],
        ];
        match self.random.below(4) {
            0 if half.min_element() > 0.005 * half.max_element() => Shape::Hull(corners.collect()),
            1 => {
                let triangles = faces
                    .iter()
                    .flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]])
                    .collect();
                Shape::Mesh(Mesh {
                    vertices: corners.collect(),
                    triangles,
                })
            }
            _ => Shape::Cuboid(half.into()),
        }
    }

    fn stairs(&mut self) -> Parts {
        let options = self.scene.config.clone();
        let rise = self.about(options.max_step_height.max(0.1 * self.radius()));
        let treads = [
            self.about(options.min_step_width.max(0.1 * self.radius())),
            self.size(0.5, 3.0),
        ];
        let (tread, steps) = (self.random.pick(&treads), 1 + self.random.below(5));
        let (length, width) = (
            steps as f64 * tread + self.size(0.05, 5.0),
            self.size(1.0, 6.0),
        );
        let step = |step: usize| {
            let half = DVec3::new(
                (length - step as f64 * tread) / 2.0,
                rise * (step + 1) as f64 / 2.0,
                width,
            );
            (self.slab(half), Rigid::at([length - half.x, half.y, 0.0]))
        };
        (0..steps).map(step).collect()
    }

    /// A board that is tilted by `angle` about a line along Z through the origin.
    fn board(&mut self, angle: f64) -> (Shape, Rigid) {
        let half = DVec3::new(
            self.size(2.0, 8.0),
            self.size(0.01, 1.0),
            self.size(2.0, 8.0),
        );
        let tilt = Rigid::new(DVec3::ZERO, DQuat::from_rotation_z(angle));
        (
            self.slab(half),
            tilt * Rigid::at([0.9 * half.x, -half.y, 0.0]),
        )
    }

    fn ramp(&mut self) -> (Shape, Rigid) {
        let angle = self.about(self.scene.config.max_slope_degrees).to_radians();
        self.board(angle)
    }

    /// Two ramps that face each other, with their crease level or rising.
    fn crevice(&mut self) -> Parts {
        let pitch = if self.random.chance(0.5) {
            0.0
        } else {
            self.random.range(0.0, 0.6)
        };
        let side = |yaw: f64| {
            let (shape, pose) = self.ramp();
            (
                shape,
                Rigid::new(
                    DVec3::ZERO,
                    DQuat::from_rotation_x(pitch) * DQuat::from_rotation_y(yaw),
                ) * pose,
            )
        };
        [0.0, PI].map(side).into()
    }

    /// A wall from the origin along X, with one face in the plane z = 0 and the rest on `side`.
    fn wall(&mut self, side: f64) -> (Shape, Rigid) {
        let half = DVec3::new(
            self.size(2.0, 8.0),
            self.size(1.0, 8.0),
            self.size(0.01, 1.0),
        );
        (
            self.slab(half),
            Rigid::at(half * DVec3::new(1.0, 0.9, side)),
        )
    }

    fn corner(&mut self) -> Parts {
        let opening = Rigid::new(
            DVec3::ZERO,
            DQuat::from_rotation_y(self.random.magnitude(0.1, 3.1)),
        );
        let (shape, pose) = self.wall(-1.0);
        vec![self.wall(1.0), (shape, opening * pose)]
    }

    fn corridor(&mut self) -> Parts {
        let skin = self.about(self.scene.config.skin_width);
        let half_width = self.radius() + skin * self.random.pick(&[-0.2, 1.0, 1.0, 3.0]);
        let side = |side: f64| {
            let (shape, pose) = self.wall(side);
            (shape, Rigid::at(DVec3::Z * side * half_width) * pose)
        };
        [-1.0, 1.0].map(side).into()
    }

    /// A level or sloping roof at about head height.
    fn ceiling(&mut self) -> (Shape, Rigid) {
        let half = DVec3::new(
            self.size(1.0, 8.0),
            self.size(0.01, 1.0),
            self.size(1.0, 8.0),
        );
        let tilt = if self.random.chance(0.4) {
            0.0
        } else {
            self.random.magnitude(0.02, 1.2)
        };
        let height = self.about(self.scene.character.height + 2.0 * self.scene.config.skin_width);
        (
            self.slab(half),
            Rigid::new(DVec3::Y * height, DQuat::from_rotation_z(tilt))
                * Rigid::at(DVec3::Y * half.y),
        )
    }

    /// Any shape, of any size from tiny to large, upright or not, and often part buried.
    fn prop(&mut self) -> (Shape, Rigid) {
        let mut extent = || {
            if self.random.chance(0.15) {
                self.size(0.003, 0.3)
            } else {
                self.size(0.3, 6.0)
            }
        };
        let half = DVec3::new(extent(), extent(), extent());
        let lathe = Lathe {
            half_height: half.y,
            radius: half.x,
        };
        let shape = match self.random.below(10) {
            0 => Shape::Ball(half.x),
            1 => Shape::Capsule(lathe),
            2 => Shape::Cylinder(lathe),
            3 => Shape::Cone(lathe),
            4 | 5 => {
                let half = half.max(DVec3::splat(0.01 * half.max_element()));
                Shape::Hull(
                    (0..4 + self.random.below(20))
                        .map(|_| (self.random.direction() * half).into())
                        .collect(),
                )
            }
            6 => self.soup(half),
            7 => self.voxels(half.x.max(self.radius()) * 2.0, false),
            8 => self.terrain(half.x.max(self.radius()) * 2.0),
            _ => self.slab(half),
        };
        let rotation = if self.random.chance(0.5) {
            DQuat::IDENTITY
        } else {
            self.random.rotation()
        };
        let heights = [0.0, half.y, self.radius() * self.random.range(-1.0, 6.0)];
        (
            shape,
            Rigid::new(DVec3::Y * self.random.pick(&heights), rotation),
        )
    }

    /// Loose triangles, among them slivers, lines, points and duplicates.
    fn soup(&mut self, half: DVec3) -> Shape {
        let mut triangles = Vec::new();
        for _ in 0..1 + self.random.below(8) {
            let [a, b, c] = [(); 3].map(|()| self.random.in_box(half));
            match self.random.below(8) {
                0 => triangles.push([a, a, a]),
                1 => triangles.push([a, b, b]),
                2 => triangles.push([a, b, a.midpoint(b)]),
                3 => triangles.push([a, b, a.midpoint(b).lerp(c, 1e-4)]),
                4 => triangles.extend([[a, b, c], [a, b, c], [c, b, a]]),
                _ => triangles.push([a, b, c]),
            }
        }
        Shape::Mesh(Mesh::from_corners(triangles))
    }

    /// A flat, rolling or rough square, as a heightfield or as a mesh.
    fn terrain(&mut self, side: f64) -> Shape {
        let cells = 1 + self
            .random
            .below(((side / self.radius()) as usize).clamp(6, 20));
        let cell = side / cells as f64;
        let heights = [
            0.0,
            self.size(0.2, 4.0).min(side / 4.0),
            cell.min(2.0 * self.radius()) * self.random.magnitude(0.01, 1.0),
        ];
        let [swell, roughness] = [1, 2].map(|kind| self.random.pick(&[heights[0], heights[kind]]));
        let wave = self.size(2.0, 8.0);
        let field = Heightfield::sampled(cells, side, |x, z| {
            swell * (x / wave).sin() * (z / wave).cos() + roughness * self.random.range(-0.5, 0.5)
        });
        if self.random.chance(0.5) {
            Shape::Mesh(field.to_mesh())
        } else {
            Shape::Heightfield(field)
        }
    }

    /// Columns of cubes over a square: a whole layer under y = 0 if `is_floor`, and some above it.
    fn voxels(&mut self, side: f64, is_floor: bool) -> Shape {
        let size = self
            .about(self.scene.config.max_step_height.max(0.3 * self.radius()))
            .max(side / 20.0);
        let (reach, share) = (
            (side / size / 2.0).ceil() as i32,
            if is_floor { 0.05 } else { 0.5 },
        );
        let mut cells = vec![[0, -1, 0]];
        for (i, k) in (-reach..reach).flat_map(|i| (-reach..reach).map(move |k| (i, k))) {
            let top = if self.random.chance(share) {
                1 + self.random.below(2) as i32
            } else {
                0
            };
            cells.extend((-i32::from(is_floor)..top).map(|j| [i, j, k]));
        }
        Shape::Voxels(Voxels { size, cells })
    }

    /// A piston or a loose box, to press the character against the fixed bodies.
    fn mover(&mut self, index: usize) -> Body {
        let half = DVec3::new(
            self.size(0.5, 5.0),
            self.size(0.5, 4.0),
            self.size(0.5, 5.0),
        );
        let mut body = Body::new(
            Shape::Cuboid(half.into()),
            self.place() * Rigid::at(DVec3::Y * 1.5 * half.y),
        );
        body.name = Some(format!("mover-{index}"));
        body.kind = self
            .random
            .pick(&[Kind::Kinematic, Kind::Kinematic, Kind::Dynamic]);
        body.mass = (body.kind == Kind::Dynamic).then(|| self.random.magnitude(1.0, 2000.0));
        if self.random.chance(0.3) {
            body.spin = (self.random.direction() * self.random.range(0.0, 2.0)).into();
        }
        body
    }
}
