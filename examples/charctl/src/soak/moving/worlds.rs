//! Random closed rooms, at rest and with no script yet.

use glam::{DQuat, DVec3};

use super::piles::pile_up;
use crate::geometry::ShapeKind;
use crate::random::Random;
use crate::scene::{Body, Kind, Lathe, Mesh, Part, Rigid, Scene, Shape, Tip, TipModel};
use crate::soak::builds;

/// The fastest that a room moves, in m/s.
const MAX_SPEED: f64 = 100.0;
/// The floor is cut into squares this wide, in metres, and each starts with one thing at most.
const CELL: f64 = 1.6;
/// The share of rooms whose props and knives start on, under and aimed at the characters.
const PILED_SHARE: f64 = 0.4;
/// The share of rooms with some of the moves turned on.
const MOVES_SHARE: f64 = 0.5;
/// The share of rooms whose characters push each other. They are more, and of many masses.
const PUSHING_SHARE: f64 = 0.25;
/// The longest box, in metres. It must fit in a square of the floor.
const LONGEST: f64 = 1.0;
const RATES: [f64; 6] = [20.0, 30.0, 60.0, 60.0, 120.0, 240.0];

/// A room, and a velocity at which it must play the same. Its first body is at the origin.
pub(super) fn generate(random: &mut Random, kind: ShapeKind) -> (Scene, DVec3) {
    // This takes nothing from `random`, so the other rooms are the same with it as without.
    let is_pushing = Random::new(!random.clone().bits()).chance(PUSHING_SHARE);
    let cells = 3 + random.below(3);
    let half = CELL * cells as f64 / 2.0;
    let mut room = Room {
        scene: Scene {
            dt: 1.0 / random.pick(&RATES),
            ..Scene::default()
        },
        free: (0..cells * cells)
            .map(|cell| [cell % cells, cell / cells].map(|i| (i as f64 + 0.5) * CELL - half))
            .map(|[x, z]| DVec3::new(x, 0.0, z))
            .collect(),
        random,
    };
    room.options();
    builds::reshape(&mut room.scene, kind, LONGEST, room.random);
    let has_moves = room.random.chance(MOVES_SHARE);
    if has_moves {
        room.moves();
    }
    room.shell(half);
    room.scene.character.feet = room.standing_place().unwrap_or_default().into();
    room.some(3, Room::character);
    if is_pushing {
        room.throng();
    }
    room.some(2, Room::vehicle);
    room.some(4, Room::prop);
    room.some(2, Room::knife);
    room.some(6, Room::fitting);
    if has_moves {
        room.surfaces(half);
    }
    if room.random.chance(PILED_SHARE) {
        pile_up(&mut room.scene, room.random);
    }
    let velocity = room.velocity();
    let turn = if room.random.chance(0.5) {
        room.random.rotation()
    } else {
        DQuat::IDENTITY
    };
    (
        room.scene.moved(Rigid::new(DVec3::ZERO, turn)),
        turn * velocity,
    )
}

/// A room in the making, with Y up and its floor through the origin.
struct Room<'a> {
    random: &'a mut Random,
    scene: Scene,
    /// The middles of the cells that hold nothing yet.
    free: Vec<DVec3>,
}

impl Room<'_> {
    fn some(&mut self, most: usize, add: fn(&mut Self) -> Option<()>) {
        for _ in 0..self.random.below(most + 1) {
            add(self);
        }
    }

    fn set(&mut self, option: &str, value: f64) {
        (self.scene.config.others).insert(option.to_owned(), value.into());
    }

    fn options(&mut self) {
        self.scene.character.radius = self.random.range(0.2, 0.4);
        self.scene.config.weight = self.random.pick(&[0.0, 80.0]);
        for (option, low, high) in [
            ("walk_speed", 1.0, 8.0),
            ("air_control", 0.0, 1.0),
            ("jump_height", 0.3, 2.5),
            ("braking", 5.0, 100.0),
        ] {
            if self.random.chance(0.3) {
                let value = self.random.range(low, high);
                self.set(option, value);
            }
        }
    }

    fn moves(&mut self) {
        if self.random.chance(0.5) {
            let count = 1 + self.random.below(2);
            (self.scene.config.others).insert("air_jumps".to_owned(), count.into());
        }
        for (option, low, high) in [
            ("dash_speed", 5.0, 25.0),
            ("wall_slide_speed", 0.0, 3.0),
            ("wall_jump_speed", 1.0, 7.0),
            ("mantle_height", 0.4, 2.0),
            ("max_drop", 0.1, 0.8),
            ("perch_distance", 0.0, 0.25),
        ] {
            if self.random.chance(0.5) {
                let value = self.random.range(low, high);
                self.set(option, value);
            }
        }
    }

    /// Makes ladders and ice of some plain bodies, and may flood the room.
    fn surfaces(&mut self, half: f64) {
        for body in &mut self.scene.bodies {
            let is_plain = !body.one_way && !body.sensor && body.surface_velocity == [0.0; 3];
            match self.random.below(5) {
                _ if !is_plain || body.kind == Kind::Character => {}
                0 => body.climbable = true,
                1 => body.grip = Some(self.random.range(0.0, 0.5)),
                _ => {}
            }
        }
        if self.random.chance(0.3) {
            let size = DVec3::new(
                half * self.random.range(0.3, 1.0),
                self.random.range(0.6, 2.5),
                half,
            );
            self.scene.bodies.push(Body {
                sensor: true,
                water: true,
                ..Body::new(cuboid(size), Rigid::IDENTITY)
            });
        }
    }

    fn velocity(&mut self) -> DVec3 {
        let speed = match self.random.below(3) {
            0 => self.random.magnitude(0.1, MAX_SPEED),
            1 => self.random.range(0.0, MAX_SPEED),
            _ => MAX_SPEED,
        };
        if self.random.chance(0.4) {
            return self.random.heading() * speed;
        }
        // By default a jump drops the ground's downward speed, which a room's rise or fall changes.
        self.set("downward_carry", 1.0);
        self.random.direction() * speed
    }

    /// The floor, the walls and the ceiling: one compound, one mesh, or a body each.
    fn shell(&mut self, half: f64) {
        let half = DVec3::new(half, self.random.range(1.4, 3.0), half);
        let (centre, thickness) = (DVec3::Y * half.y, self.random.magnitude(0.02, 0.3));
        let sides = [DVec3::Y, DVec3::X, DVec3::Z]
            .into_iter()
            .flat_map(|n| [-n, n]);
        let slab = |side: DVec3| {
            let size = half + thickness - side.abs() * (half + thickness / 2.0);
            part(cuboid(size), centre + side * (half + thickness / 2.0))
        };
        let face = |side: DVec3| {
            let [u, v] = [[1, 2, 0], [2, 0, 1]].map(|axes| DVec3::from(axes.map(|i| side[i])));
            let [a, b, c, d] = [u + v, u - v, -u - v, v - u].map(|to| centre + (side + to) * half);
            [[a, b, c], [a, c, d]]
        };
        let shapes = match self.random.below(3) {
            0 => vec![Shape::Compound(sides.map(slab).collect())],
            1 => vec![Shape::Mesh(Mesh::from_corners(
                sides.flat_map(face).collect(),
            ))],
            _ => sides
                .map(|side| Shape::Compound(vec![slab(side)]))
                .collect(),
        };
        for shape in shapes {
            self.scene.bodies.push(Body {
                penetrable: true,
                ..Body::new(shape, Rigid::IDENTITY)
            });
        }
    }

    /// Takes a free cell, and returns a point on its floor.
    fn place(&mut self) -> Option<DVec3> {
        let index = (!self.free.is_empty()).then(|| self.random.below(self.free.len()))?;
        Some(self.free.swap_remove(index) + self.random.in_box(DVec3::new(0.2, 0.0, 0.2)))
    }

    fn standing_place(&mut self) -> Option<DVec3> {
        Some(self.place()? + DVec3::Y * self.random.pick(&[0.0, 0.02, 0.15]))
    }

    /// Adds a body with its origin `height` above the floor of a free cell.
    fn add(&mut self, kind: Kind, name: &str, shape: Shape, height: f64) -> Option<&mut Body> {
        let pose = Rigid::new(self.place()? + DVec3::Y * height, self.random.yaw());
        let number = self.scene.bodies.len();
        self.scene.bodies.push(Body {
            kind,
            name: (kind != Kind::Fixed).then(|| format!("{name}-{number}")),
            ..Body::new(shape, pose)
        });
        self.scene.bodies.last_mut()
    }

    fn character(&mut self) -> Option<()> {
        let (radius, half_height) = (self.random.range(0.2, 0.4), self.random.range(0.1, 0.6));
        let height = radius + half_height + self.random.range(0.0, 0.15);
        let shape = Shape::Capsule(Lathe {
            half_height,
            radius,
        });
        let penetrable = self.random.chance(0.5);
        self.add(Kind::Character, "walker", shape, height)?
            .penetrable = penetrable;
        Some(())
    }

    fn throng(&mut self) {
        self.character();
        self.some(4, Self::character);
        let stands = self.random.chance(0.7);
        for (option, value) in [
            ("pushes_characters", true),
            ("stands_on_characters", stands),
        ] {
            (self.scene.config.others).insert(option.to_owned(), value.into());
        }
        for body in &mut self.scene.bodies {
            if body.kind == Kind::Character && self.random.chance(0.5) {
                body.mass = Some(self.random.magnitude(1.0, 5000.0));
            }
        }
    }

    /// A kinematic body. The player steers those that do not spin.
    fn vehicle(&mut self) -> Option<()> {
        let (half, spin) = match self.random.below(4) {
            0 => (DVec3::new(0.7, 0.1, 0.7), self.random.range(-2.0, 2.0)),
            1 => (DVec3::new(0.03, 1.0, 0.6), self.random.pick(&[0.0, 1.5])),
            _ => (DVec3::new(0.7, self.random.range(0.03, 0.25), 0.6), 0.0),
        };
        let one_way = half.y < 0.5 && self.random.chance(0.2);
        let body = self.add(Kind::Kinematic, "vehicle", cuboid(half), half.y)?;
        (body.spin, body.one_way, body.penetrable) = ([0.0, spin, 0.0], one_way, true);
        Some(())
    }

    fn prop(&mut self) -> Option<()> {
        let size = self.random.range(0.08, 0.4);
        let (shape, height) = match self.random.below(3) {
            0 => (Shape::Ball(size), size),
            1 => (cuboid(DVec3::new(0.6, 0.06, 0.4)), 0.06),
            _ => (cuboid(DVec3::splat(size)), size),
        };
        let (mass, is_thrown) = (self.random.magnitude(0.01, 500.0), self.random.chance(0.3));
        let velocity = self.random.direction() * self.random.magnitude(1.0, 20.0);
        let body = self.add(Kind::Dynamic, "prop", shape, height + f64::from(is_thrown))?;
        (body.mass, body.grabbable, body.penetrable) = (Some(mass), true, true);
        body.velocity = (velocity * f64::from(is_thrown)).into();
        Some(())
    }

    fn knife(&mut self) -> Option<()> {
        let point = DVec3::X * 0.15;
        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
        let base = corners.map(|[y, z]| [-0.15, 0.03 * y, 0.02 * z]);
        let shape = Shape::Hull(base.into_iter().chain([point.into()]).collect());
        let model = (self.random).pick(&[TipModel::LeadingSupport, TipModel::StrictPredictive]);
        let speed = self.random.pick(&[0.0, 0.0, 8.0, 25.0]);
        let height = if speed > 0.0 { 1.2 } else { 0.04 };
        let body = self.add(Kind::Dynamic, "knife", shape, height)?;
        body.velocity = (body.pose().rotation * DVec3::X * speed).into();
        (body.mass, body.grabbable) = (Some(0.2), true);
        body.tip = Some(Tip {
            point: point.into(),
            axis: DVec3::X.into(),
            model: Some(model),
            ..Tip::default()
        });
        Some(())
    }

    /// Something that is fixed to the room.
    fn fitting(&mut self) -> Option<()> {
        let height = self.random.magnitude(0.1, 1.2);
        let slab = |half_height| cuboid(DVec3::new(0.6, half_height, 0.6));
        let kind = self.random.below(9);
        let (shape, centre) = match kind {
            0 => (slab(0.02), height + 0.3),
            1 => (slab(0.03), 0.03),
            2 => (slab(1.0), height),
            3 => (slab(height / 2.0), height / 2.0),
            4 => (cuboid(DVec3::new(0.01, 1.0, 0.6)), 1.0),
            5 => (Shape::Ball(0.55), height - 0.6),
            6 => (stairs(height / 4.0), 0.0),
            _ => (wedge(self.random.range(15.0, 60.0)), 0.0),
        };
        let belt = self.random.heading() * 2.0;
        let body = self.add(Kind::Fixed, "", shape, centre)?;
        match kind {
            0 => body.one_way = true,
            1 => body.surface_velocity = belt.into(),
            2 => body.sensor = true,
            _ => {}
        }
        Some(())
    }
}

fn cuboid(half: DVec3) -> Shape {
    Shape::Cuboid(half.into())
}

fn part(shape: Shape, position: DVec3) -> Part {
    Part {
        shape,
        position: position.into(),
        rotation: Default::default(),
    }
}

fn stairs(rise: f64) -> Shape {
    let step = |number: f64| {
        let half = DVec3::new(0.15, rise * number / 2.0, 0.5);
        part(cuboid(half), DVec3::new(0.3 * number - 0.75, half.y, 0.0))
    };
    Shape::Compound([1.0, 2.0, 3.0, 4.0].map(step).into())
}

fn wedge(degrees: f64) -> Shape {
    let height = 1.2 * degrees.to_radians().tan();
    let side = |z| [[-0.6, 0.0, z], [0.6, 0.0, z], [0.6, height, z]];
    Shape::Hull([side(-0.5), side(0.5)].concat())
}
