//! Parts of buildings that are legal or not by construction: stairwells, ledges, doorways with
//! sills, ramps with lips, kerbs on slopes, slots and ditches.
//!
//! Each is met walking along X on ground through the origin, and lies beyond x = 0.
//!
//! From the side, the front of a flat shape with its skin is a ball as small as the skin. So one
//! construction serves every shape, in terms of the front: a capsule's axis, or the leading edge.

use glam::{DQuat, DVec2, DVec3};

use super::shapes::{Parts, Workshop};
use super::site::FINEST;
use crate::geometry::{Build, level_facing};
use crate::scene::{Capsule, Mesh, Rigid, Scene, Shape};

/// Half the width of a building, and the run-up to it, in radii.
pub(super) const HALF_WIDTH: f64 = 12.0;
pub(super) const RUN_UP: f64 = 3.0;
/// A size within this share of its limit, or a slope within this many degrees, is a tie.
const TIE: f64 = 0.03;
const SLOPE_TIE: f64 = 0.5;

pub(super) struct Building {
    pub(super) name: &'static str,
    pub(super) parts: Parts,
    /// The slope of the ground before it, in radians.
    pub(super) approach: f64,
    /// How far along X it has been passed.
    pub(super) end: f64,
    pub(super) answer: Answer,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    /// From any direction.
    Passed,
    PassedHeadOn,
    /// From any direction, and at its full height with the axis this far along X.
    Bridged(f64),
    /// Climbed by at least this much.
    Mounted(f64),
    /// With the front no farther along X than this.
    Refused(f64),
}

/// How far a flat bottom reaches from its middle along `way`, times the length of that. A capsule
/// has none.
pub(super) fn flat_extent(scene: &Scene, way: DVec3) -> f64 {
    let Capsule { height, facing, .. } = scene.character;
    let figure = Build::of(scene).at(
        DVec3::ZERO,
        DVec3::Y,
        level_facing(facing, DVec3::Y),
        height,
    );
    figure.farthest(way).dot(way)
}

impl Workshop<'_> {
    pub(super) fn building(&mut self) -> Building {
        loop {
            let building = match self.random.below(8) {
                0 | 1 => self.stairwell(),
                2 => self.ledge(),
                3 => self.doorway(),
                4 => self.ramp_with_lip(),
                5 => self.kerb_on_slope(),
                6 => self.slot(),
                _ => self.ditch(),
            };
            if let Some(building) = building {
                return building;
            }
        }
    }

    fn build(&self) -> Build {
        Build::of(self.scene)
    }

    /// The radius of the bottom's edge, with the skin.
    fn reach(&self) -> f64 {
        self.build().rounding() + self.scene.config.skin_width
    }

    /// Half the width, with the skin.
    fn girth(&self) -> f64 {
        self.radius() + self.scene.config.skin_width
    }

    /// From the axis to the front.
    fn nose(&self) -> f64 {
        flat_extent(self.scene, DVec3::X)
    }

    /// From the axis to the side, without the skin. `None` for a box that is askew, which a door
    /// or a ditch would push aside.
    fn flank(&self) -> Option<f64> {
        let facing = level_facing(self.scene.character.facing, DVec3::Y);
        (facing.x * facing.z == 0.0)
            .then(|| flat_extent(self.scene, DVec3::Z) + self.build().rounding())
    }

    /// Where the ground before a building begins.
    fn start(&self) -> f64 {
        -2.0 * (RUN_UP * self.radius() + self.nose())
    }

    /// How far before a riser of this height the front is when it first touches.
    fn standoff(&self, rise: f64) -> f64 {
        let reach = self.reach();
        (reach.powi(2) - (reach - rise).max(0.0).powi(2)).sqrt()
    }

    /// A rise to either side of `max_step_height`.
    fn rise(&mut self) -> f64 {
        self.about(self.scene.config.max_step_height.max(0.1 * self.radius()))
    }

    /// Whether `size` is under `limit`, unless that is a tie.
    fn is_under(&self, size: f64, limit: f64) -> Option<bool> {
        ((size - limit).abs() > TIE * limit.max(0.1 * self.radius())).then_some(size < limit)
    }

    fn is_low(&self, rise: f64) -> Option<bool> {
        self.is_under(rise, self.scene.config.max_step_height)
    }

    fn is_walkable(&self, angle: f64) -> Option<bool> {
        let over = angle.abs().to_degrees() - self.scene.config.max_slope_degrees;
        (over.abs() > SLOPE_TIE && angle.abs() < 1.5).then_some(over < 0.0)
    }

    /// Ground with this side view, as one mesh or as a solid under each of its edges.
    fn ground(&mut self, profile: &[DVec2]) -> Parts {
        let width = HALF_WIDTH * self.radius();
        let sides = |point: DVec2| [point.extend(-width), point.extend(width)];
        if self.random.chance(0.4) {
            let triangles = profile.windows(2).flat_map(|edge| {
                let ([a, b], [c, d]) = (sides(edge[0]), sides(edge[1]));
                [[a, b, c], [b, d, c]]
            });
            return vec![(
                Shape::Mesh(Mesh::from_corners(triangles.collect())),
                Rigid::IDENTITY,
            )];
        }
        let bottom = profile.iter().map(|point| point.y).fold(0.0, f64::min) - self.radius();
        let solid = |edge: &[DVec2]| {
            let (a, b) = (edge[0], edge[1]);
            if a.y == b.y {
                return self.block(a.with_y(bottom).extend(-width), b.extend(width));
            }
            let corners = [a, b, a.with_y(bottom), b.with_y(bottom)].map(sides);
            let corners = corners.as_flattened().iter().map(DVec3::to_array);
            (Shape::Hull(corners.collect()), Rigid::IDENTITY)
        };
        profile
            .windows(2)
            .filter(|edge| edge[0].x < edge[1].x)
            .map(solid)
            .collect()
    }

    fn block(&mut self, low: DVec3, high: DVec3) -> (Shape, Rigid) {
        (self.slab((high - low) / 2.0), Rigid::at(low.midpoint(high)))
    }

    /// Flat ground up to x = 0, and then `profile`.
    fn on_the_flat(&mut self, name: &'static str, profile: &[DVec2], answer: Answer) -> Building {
        let start = [DVec2::X * self.start(), DVec2::ZERO];
        Building {
            name,
            parts: self.ground(&[&start, profile].concat()),
            approach: 0.0,
            end: profile[profile.len() - 1].x - self.landing() / 2.0,
            answer,
        }
    }

    /// The length of the ground after a building.
    fn landing(&self) -> f64 {
        4.0 * self.radius() + 2.0 * self.nose()
    }

    /// Stairs, often under a ceiling that only just clears the character's real path.
    fn stairwell(&mut self) -> Option<Building> {
        let (rise, tread, reach) = (self.rise(), self.size(0.3, 3.0), self.reach());
        let steps = (1 + self.random.below(4)) as f64;
        // The height of the centre of the bottom's front edge, at each place.
        let path = |x: f64| {
            let on_step = |step: f64| {
                let before = (step * tread - x).max(0.0);
                (before <= reach)
                    .then(|| (step + 1.0) * rise + (reach.powi(2) - before.powi(2)).sqrt())
            };
            (0..steps as u32)
                .filter_map(|step| on_step(step.into()))
                .fold(reach, f64::max)
        };
        // From the floor, the first tread may have less room than the later ones.
        let (first, least) = (-self.standoff(rise), self.scene.config.min_step_width);
        let room = (1.0 + TIE) * least.max(0.1 * self.girth());
        let on_first = DVec2::new(
            first + room,
            rise + (reach.powi(2) - (first + room).min(0.0).powi(2)).sqrt(),
        );
        let has_room = on_first.distance(DVec2::new(tread, on_first.y.min(2.0 * rise))) > reach;
        (steps == 1.0 || (tread > room && has_room)).then_some(())?;

        let corners = (0..steps as u32).map(f64::from).flat_map(|step| {
            let end = (step + 1.0) * tread
                + if step + 1.0 == steps {
                    self.landing()
                } else {
                    0.0
                };
            [step * tread, end].map(|x| DVec2::new(x, (step + 1.0) * rise))
        });
        let profile: Vec<_> = corners.collect();
        let answer = if self.is_low(rise)? {
            Answer::Passed
        } else {
            Answer::Refused(first)
        };
        let mut building = self.on_the_flat("a stairwell", &profile, answer);
        if self.random.chance(0.6) {
            let (pitch, half) = (
                rise.atan2(tread),
                DVec3::new(
                    steps * tread.hypot(rise) / 2.0,
                    0.2 * self.girth(),
                    HALF_WIDTH * self.radius(),
                ),
            );
            let (along, normal) = (DVec2::from_angle(pitch), DVec2::from_angle(pitch).perp());
            let axis = self.scene.character.height - 2.0 * self.build().rounding();
            // A flat shape is up a step as soon as it touches, and the back of its top is nearest.
            let early = if self.build().is_flat() { reach } else { 0.0 };
            let head = |x: f64| DVec2::new(x - 2.0 * self.nose(), path(x + early) + axis);
            let places =
                (0..=400).map(|i| -reach + (steps * tread + 2.0 * reach) * f64::from(i) / 400.0);
            let highest = places.map(|x| normal.dot(head(x))).fold(0.0, f64::max);
            let offset = highest + reach + self.size(0.05, 0.5) + half.y;
            // It begins over x = 0.
            let centre = DVec2::Y * (offset - half.y) / normal.y + normal * half.y + along * half.x;
            let pose = Rigid::new(centre.extend(0.0), DQuat::from_rotation_z(pitch));
            building.parts.push((self.slab(half), pose));
        }
        Some(building)
    }

    /// A step with a wall behind it.
    fn ledge(&mut self) -> Option<Building> {
        let (rise, least, reach) = (self.rise(), self.scene.config.min_step_width, self.reach());
        let (room, first) = (
            self.about(least.max(0.1 * self.girth())),
            -self.standoff(rise),
        );
        let finest = (1.0 + TIE) * FINEST * self.radius();
        (rise > finest && first + room + reach > finest).then_some(())?;
        let (wall, top) = (
            first + room + reach,
            rise + 2.0 * self.scene.character.height + self.scene.config.max_step_height,
        );
        let risen = rise - reach + (reach.powi(2) - (first + room).min(0.0).powi(2)).sqrt();
        let answer = if self.is_low(rise)? && !self.is_under(room, least)? {
            Answer::Mounted(risen)
        } else {
            Answer::Refused(first)
        };
        let profile = [
            [0.0, rise],
            [wall, rise],
            [wall, top],
            [wall + self.landing(), top],
        ];
        Some(self.on_the_flat("a ledge", &profile.map(DVec2::from), answer))
    }

    /// A door whose sill, width or lintel may each be beyond the limit.
    fn doorway(&mut self) -> Option<Building> {
        let (radius, flank, height) = (self.radius(), self.flank()?, self.scene.character.height);
        let skin = self.scene.config.skin_width;
        let (sill, depth) = (self.rise(), self.size(0.1, 2.0));
        let (is_narrow, is_squat) = (self.random.chance(0.15), self.random.chance(0.15));
        let half_width = if is_narrow {
            flank * self.random.range(0.5, 0.98)
        } else {
            flank + skin + self.size(0.01, 1.0)
        };
        let lintel = if is_squat {
            sill + height * self.random.range(0.6, 0.98)
        } else {
            sill + height + 2.0 * skin + self.size(0.01, 1.0)
        };
        let answer = if !self.is_low(sill)? {
            Answer::Refused(-self.standoff(sill))
        } else if is_narrow && !self.build().turns() {
            // A round front goes part of the way in.
            Answer::Refused(self.nose())
        } else if is_narrow || is_squat {
            Answer::Refused(0.0)
        } else {
            Answer::PassedHeadOn
        };
        let profile = [
            [0.0, sill],
            [depth, sill],
            [depth, 0.0],
            [depth + self.landing(), 0.0],
        ];
        let mut building = self.on_the_flat("a doorway", &profile.map(DVec2::from), answer);
        let (top, width) = (
            lintel + height + self.scene.config.max_step_height,
            HALF_WIDTH * radius,
        );
        for (low, high) in [
            ([0.0, 0.0, -width], [depth, top, -half_width]),
            ([0.0, 0.0, half_width], [depth, top, width]),
            ([0.0, lintel, -half_width], [depth, top, half_width]),
        ] {
            building.parts.push(self.block(low.into(), high.into()));
        }
        Some(building)
    }

    /// A gap in the floor that a flat bottom bridges, and a round one sinks into but cannot fall through.
    fn slot(&mut self) -> Option<Building> {
        let is_flat = self.build().is_flat();
        let span = if is_flat { self.nose() } else { self.reach() };
        let (width, depth) = (span * self.random.range(0.1, 1.9), -2.0 * self.girth());
        let rise = if self.random.chance(0.5) {
            0.0
        } else {
            self.rise()
        };
        (rise == 0.0 || self.is_low(rise)?).then_some(())?;
        let profile = [
            [0.0, depth],
            [width, depth],
            [width, rise],
            [width + self.landing(), rise],
        ];
        let answer = if is_flat && rise == 0.0 {
            Answer::Bridged(width / 2.0)
        } else {
            Answer::Passed
        };
        Some(self.on_the_flat("a slot", &profile.map(DVec2::from), answer))
    }

    fn ramp_with_lip(&mut self) -> Option<Building> {
        let (options, reach) = (self.scene.config.clone(), self.reach());
        let angle = self.about(options.max_slope_degrees).to_radians();
        let lip = if self.random.chance(0.3) {
            0.0
        } else {
            self.rise()
        };
        // Under this lip the character meets the slope before it meets the edge.
        let sunk = reach * (1.0 - angle.cos());
        let first = if lip > sunk {
            -self.standoff(lip)
        } else {
            (sunk - lip) / angle.tan() - reach * angle.sin()
        };
        let is_legal =
            self.is_walkable(angle)? && (lip <= sunk * (1.0 - TIE) || self.is_low(lip)?);
        if lip > 0.0 && !is_legal {
            self.is_under(lip, sunk)?;
        }
        let top = lip + options.max_step_height + 2.0 * self.girth() * angle.sin();
        let run = (top - lip) / angle.tan();
        let profile = [[0.0, lip], [run, top], [run + self.landing(), top]];
        let answer = if is_legal {
            Answer::Passed
        } else {
            Answer::Refused(first)
        };
        (run < 8.0 * self.girth())
            .then(|| self.on_the_flat("a ramp with a lip", &profile.map(DVec2::from), answer))
    }

    fn kerb_on_slope(&mut self) -> Option<Building> {
        let limit = self.scene.config.max_slope_degrees.min(60.0) - 2.0 * SLOPE_TIE;
        let angle = (limit * self.random.range(-1.0, 1.0)).to_radians();
        let (kerb, reach) = (self.rise() * self.random.range(0.5, 1.0), self.reach());
        let (sine, cosine) = angle.sin_cos();
        // The point that it stands on when it first touches: the kerb's edge, or else its face.
        let on_edge = DVec2::from_angle(angle) * (kerb * sine - self.standoff(kerb * cosine));
        let on_face = DVec2::new(1.0, angle.tan()) * -reach * (1.0 - sine);
        let meets_edge = kerb * cosine < reach && on_edge.y + reach * cosine > kerb;
        let stood = if meets_edge { on_edge } else { on_face };
        let first = stood.x - reach * sine;
        // Downhill a flat bottom stands on its back edge, so a kerb may be that much higher.
        let overhang = 2.0 * self.nose() * (-angle.tan()).max(0.0);
        let answer = if overhang > 0.0 {
            // It first touches with its front between the kerb's face and a skin before that.
            let is_low = self.is_low(kerb)?;
            (is_low == self.is_low(kerb - on_face.y)?).then_some(())?;
            if is_low {
                Answer::Passed
            } else {
                Answer::Refused(0.0)
            }
        } else if self.is_low(kerb - stood.y)? {
            Answer::Passed
        } else {
            Answer::Refused(first)
        };
        let (start, end, kerb) = (self.start(), self.landing(), kerb + overhang);
        let profile = [(start, 0.0), (0.0, 0.0), (0.0, kerb), (end, kerb)];
        Some(Building {
            name: "a kerb on a slope",
            parts: self.ground(&profile.map(|(x, y)| DVec2::new(x, y + x * angle.tan()))),
            approach: angle,
            end: end / 2.0,
            answer,
        })
    }

    /// Two steep sides, whose crease rises through the floor and takes the character's weight at x = 0.
    fn ditch(&mut self) -> Option<Building> {
        let (options, reach) = (self.scene.config.clone(), self.reach());
        let grades = [
            self.about(options.max_slope_degrees),
            self.random.magnitude(0.1, 10.0),
        ];
        let grade = self.random.pick(&grades).to_radians();
        let across = self.random.range(10.0, 80.0).to_radians().tan();
        let steepest = across.hypot(grade.tan());
        let is_legal = self.is_walkable(grade)?;
        (!self.is_walkable(steepest.atan())? && grade < 1.2).then_some(())?;
        let (nose, girth) = (self.nose(), self.flank()? + options.skin_width);
        let flat = flat_extent(self.scene, DVec3::new(grade.tan(), 0.0, across));
        let sunk = reach * (steepest.hypot(1.0) - 1.0) + flat - nose * grade.tan();
        let (start, end) = (
            self.start(),
            self.landing() + options.max_step_height / grade.tan().max(0.3),
        );
        let half_width = 2.0 * girth + 2.0 * options.max_step_height / across;
        let point = |x: f64, z: f64| DVec3::new(x, x * grade.tan() + z.abs() * across - sunk, z);
        let answer = if is_legal {
            Answer::PassedHeadOn
        } else {
            Answer::Refused(0.0)
        };
        let mut building = self.on_the_flat(
            "a ditch",
            &[DVec2::X * (end + self.landing() / 2.0 - 2.0 * self.girth() - nose)],
            answer,
        );
        let is_mesh = self.random.chance(0.5);
        for side in [-half_width, half_width] {
            let [a, b, c, d] =
                [(start, 0.0), (start, side), (end, 0.0), (end, side)].map(|(x, z)| point(x, z));
            let shape = if is_mesh {
                Shape::Mesh(Mesh::from_corners(vec![[a, b, c], [b, d, c]]))
            } else {
                let corners = [a, b, c, d, b.with_y(a.y - girth), d.with_y(c.y - girth)];
                Shape::Hull(corners.map(Into::into).into())
            };
            building.parts.push((shape, Rigid::IDENTITY));
        }
        Some(building)
    }
}
