//! The rules and limits of a scene, beyond what its types say.

use std::collections::BTreeMap;

use charctl_rapier::{Config, ControllerConfig};

use super::{AxisRanges, Body, Expectation, Heightfield, Kind, Mesh, Scene, Shape, Step};
use crate::file::Fault;

/// The most ticks in a script.
pub const MAX_TICKS: u64 = 1_000_000;
/// The most bodies in a scene.
pub const MAX_BODIES: usize = 200_000;
/// The most triangles, cells and other convex pieces in a scene.
pub const MAX_PIECES: usize = 4_000_000;
/// The most points in one hull.
pub const MAX_HULL_POINTS: usize = 10_000;
/// How deep compounds may be inside one another.
pub const MAX_NESTING: usize = 8;
/// The greatest size of a number. Products of a few must still fit Rapier's 32-bit floats.
pub const MAX_MAGNITUDE: f64 = 1e12;
/// The least size of a length or direction that must not be zero.
const MIN_MAGNITUDE: f64 = 1e-9;
/// The greatest voxel index. Beyond it, 32-bit floats cannot tell neighbouring cells apart.
const MAX_CELL: u32 = 1 << 22;

type Checked = Result<(), Fault>;
type Kinds<'a> = BTreeMap<&'a str, Kind>;

impl Scene {
    /// Finds the first thing that makes the scene meaningless or too large.
    ///
    /// The controller's options are left to the controller's own rules.
    pub fn check(&self) -> Checked {
        not_negative("dt", self.dt)?;
        direction("up", &self.up)?;
        bounded("gravity", &[self.gravity])?;
        // The controller would answer in radians, which the file does not use.
        let is_slope = (0.0..90.0).contains(&self.config.max_slope_degrees);
        require(
            "config.max_slope_degrees",
            is_slope,
            "must be from 0 to under 90",
        )?;
        (self.config.others.keys()).try_for_each(|name| check_option(name))?;
        bounded("character.feet", &self.character.feet)?;
        (self.character.facing).map_or(Ok(()), |facing| direction("character.facing", &facing))?;
        at_most(
            "bodies",
            self.bodies.len() as u64,
            MAX_BODIES as u64,
            "bodies",
        )?;
        at_most("script", self.tick_count(), MAX_TICKS, "ticks")?;
        let (mut kinds, mut pieces) = (Kinds::new(), 0);
        each("bodies", &self.bodies, |body| {
            pieces += check_shape(&body.shape, 0).map_err(|fault| fault.within("shape"))?;
            at_most(
                "shape",
                pieces as u64,
                MAX_PIECES as u64,
                "triangles, cells and other pieces",
            )?;
            check_body(body)?;
            match body
                .name
                .as_deref()
                .filter(|name| kinds.insert(name, body.kind).is_some())
            {
                Some(name) => Err(Fault::new(
                    "name",
                    format!("an earlier body is also called {name:?}"),
                )),
                None => Ok(()),
            }
        })?;
        each("script", &self.script, |step| check_step(step, &kinds))?;
        let ticks = self.tick_count();
        each("expect", &self.expect, |expectation| {
            check_expectation(expectation, ticks, &kinds)
        })
    }
}

fn check_option(name: &str) -> Checked {
    let cause = match name {
        "radius" | "height" => "belongs in `character`",
        "max_slope" => "is given as `max_slope_degrees`",
        _ if Config::FIELDS.iter().any(|field| field.name() == name) => return Ok(()),
        _ => "the controller has no such option",
    };
    Err(Fault::new(format!("config.{name:.100}"), cause))
}

fn check_body(body: &Body) -> Checked {
    require(
        "name",
        body.kind == Kind::Fixed || body.name.is_some(),
        "a body that is not fixed needs a name",
    )?;
    let is_capsule = matches!(body.shape, Shape::Capsule(_));
    require(
        "shape",
        body.kind != Kind::Character || is_capsule,
        "a character must be a capsule",
    )?;
    bounded("position", &body.position)?;
    direction("rotation", &body.rotation.0)?;
    bounded("velocity", &body.velocity)?;
    bounded("spin", &body.spin)?;
    bounded("surface_velocity", &body.surface_velocity)?;
    check_surface(body)?;
    body.mass.map_or(Ok(()), |mass| positive("mass", &[mass]))?;
    body.friction
        .map_or(Ok(()), |friction| not_negative("friction", friction))?;
    body.tip.map_or(Ok(()), |tip| {
        bounded("tip.point", &tip.point).and(direction("tip.axis", &tip.axis))
    })
}

fn check_surface(body: &Body) -> Checked {
    require(
        "water",
        body.sensor || !body.water,
        "water must be a sensor",
    )?;
    let grip = body.grip.unwrap_or(1.0);
    not_negative("grip", grip)?;
    // Released scenes may have both of the first two, and then the belt does not run.
    let is_old_kind = body.one_way || body.surface_velocity != [0.0; 3];
    let kinds = [is_old_kind, body.water, body.climbable, grip < 1.0];
    let count = kinds.iter().filter(|&&kind| kind).count();
    require(
        "surface",
        count <= 1,
        "a body may have one of one_way, surface_velocity, water, climbable and grip",
    )
}

/// Returns how many pieces the shape has.
fn check_shape(shape: &Shape, depth: usize) -> Result<usize, Fault> {
    match shape {
        Shape::Cuboid(half) => half
            .iter()
            .try_for_each(|&half| not_negative("cuboid", half))?,
        Shape::Ball(radius) => positive("ball", &[*radius])?,
        Shape::Capsule(size) => not_negative("capsule.half_height", size.half_height)
            .and(positive("capsule.radius", &[size.radius]))?,
        Shape::Cylinder(size) => positive("cylinder", &[size.half_height, size.radius])?,
        Shape::Cone(size) => positive("cone", &[size.half_height, size.radius])?,
        Shape::HalfSpace(normal) => direction("half_space", normal)?,
        Shape::Hull(points) => {
            require("hull", points.len() >= 4, "needs four points or more")?;
            at_most(
                "hull",
                points.len() as u64,
                MAX_HULL_POINTS as u64,
                "points",
            )?;
            each("hull", points, |point| bounded("", point))?;
            return Ok(points.len());
        }
        Shape::Mesh(mesh) => return check_mesh(mesh).map_err(|fault| fault.within("mesh")),
        Shape::Obj(file) => return check_mesh(&file.mesh).map_err(|fault| fault.within("obj")),
        Shape::Level(file) => return check_mesh(&file.mesh).map_err(|fault| fault.within("level")),
        Shape::Heightfield(field) => {
            return check_heightfield(field).map_err(|fault| fault.within("heightfield"));
        }
        Shape::Voxels(voxels) => {
            positive("voxels.size", &[voxels.size])?;
            require("voxels.cells", !voxels.cells.is_empty(), "needs a cell")?;
            each("voxels.cells", &voxels.cells, |cell| {
                cell.iter().try_for_each(|index| {
                    at_most(
                        "",
                        index.unsigned_abs().into(),
                        MAX_CELL.into(),
                        "cells from the origin",
                    )
                })
            })?;
            return Ok(voxels.cells.len());
        }
        Shape::Compound(parts) => {
            at_most(
                "compound",
                depth as u64 + 1,
                MAX_NESTING as u64,
                "compounds in one another",
            )?;
            require("compound", !parts.is_empty(), "needs a part")?;
            let mut pieces = 0;
            each("compound", parts, |part| {
                pieces +=
                    check_shape(&part.shape, depth + 1).map_err(|fault| fault.within("shape"))?;
                bounded("position", &part.position).and(direction("rotation", &part.rotation.0))
            })?;
            return Ok(pieces);
        }
    }
    Ok(1)
}

fn check_mesh(mesh: &Mesh) -> Result<usize, Fault> {
    let count = mesh.vertices.len();
    require("triangles", !mesh.triangles.is_empty(), "needs a triangle")?;
    each("vertices", &mesh.vertices, |vertex| bounded("", vertex))?;
    each("triangles", &mesh.triangles, |triangle| {
        match triangle.iter().find(|&&index| index as usize >= count) {
            Some(index) => Err(Fault::new(
                "",
                format!("there is no vertex {index}: there are {count}, counted from 0"),
            )),
            None => Ok(()),
        }
    })?;
    Ok(mesh.triangles.len())
}

fn check_heightfield(field: &Heightfield) -> Result<usize, Fault> {
    let (rows, columns) = (
        field.heights.len(),
        field.heights.first().map_or(0, Vec::len),
    );
    positive("size", &field.size)?;
    require(
        "heights",
        rows > 1 && columns > 1,
        "needs two rows and two columns",
    )?;
    each("heights", &field.heights, |row| {
        require("", row.len() == columns, "is not as long as the first row").and(bounded("", row))
    })?;
    Ok(2 * (rows - 1) * (columns - 1))
}

fn check_step(step: &Step, kinds: &Kinds) -> Checked {
    bounded("walk", &step.walk)?;
    bounded("jump", step.jump.as_slice())?;
    positive("height", step.height.as_slice())?;
    step.throw
        .map_or(Ok(()), |speed| not_negative("throw", speed))?;
    step.look.map_or(Ok(()), |look| direction("look", &look))?;
    step.facing
        .map_or(Ok(()), |facing| direction("facing", &facing))?;
    bounded("set_velocity", &step.set_velocity.unwrap_or_default())?;
    bounded("knock_back", &step.knock_back.unwrap_or_default())?;
    bounded("input.direction", &step.input.unwrap_or_default().direction)?;
    for (name, input) in &step.others {
        let cause = format!("no character is called {name:?}");
        require(
            "others",
            kinds.get(name.as_str()) == Some(&Kind::Character),
            &cause,
        )?;
        bounded("others", &input.direction)?;
    }
    step.drive
        .iter()
        .try_for_each(|(name, velocity)| match kinds.get(name.as_str()) {
            Some(Kind::Kinematic) => bounded("drive", velocity),
            _ => Err(Fault::new(
                "drive",
                format!("no kinematic body is called {name:?}"),
            )),
        })
}

fn check_expectation(expectation: &Expectation, ticks: u64, kinds: &Kinds) -> Checked {
    let [first, last] = expectation
        .ticks
        .map_or([ticks; 2], |window| window.map(u64::from));
    if !(1 <= first && first <= last && last <= ticks) {
        return Err(Fault::new(
            "ticks",
            format!("{first} to {last} is not within the script's 1 to {ticks}"),
        ));
    }
    for (key, name) in [("body", &expectation.body), ("on", &expectation.on)] {
        if let Some(name) = name
            .as_deref()
            .filter(|name| kinds.get(name).is_none_or(|&kind| kind == Kind::Fixed))
        {
            return Err(Fault::new(
                key,
                format!("no body that moves is called {name:?}"),
            ));
        }
    }
    let about_a_body = [
        expectation.position,
        expectation.velocity,
        expectation.offset,
    ] != [AxisRanges::default(); 3]
        || expectation.stuck_in.is_some()
        || expectation.depth.is_some();
    require(
        "body",
        !about_a_body || expectation.body.is_some(),
        "is needed to say which body is meant",
    )
}

fn each<'a, T>(key: &str, items: &'a [T], mut check: impl FnMut(&'a T) -> Checked) -> Checked {
    (items.iter().enumerate()).try_for_each(|(index, item)| {
        check(item).map_err(|fault| fault.within(format_args!("{key}[{index}]")))
    })
}

fn require(key: &str, holds: bool, cause: &str) -> Checked {
    if holds {
        Ok(())
    } else {
        Err(Fault::new(key, cause))
    }
}

fn at_most(key: &str, count: u64, limit: u64, things: &str) -> Checked {
    if count <= limit {
        Ok(())
    } else {
        Err(Fault::new(
            key,
            format!("{count} {things}, and the limit is {limit}"),
        ))
    }
}

fn within(key: &str, values: &[f64], least: f64) -> Checked {
    match values
        .iter()
        .find(|value| !(least..=MAX_MAGNITUDE).contains(value))
    {
        Some(value) => Err(Fault::new(
            key,
            format!("{value:?} is not between {least:?} and {MAX_MAGNITUDE:e}"),
        )),
        None => Ok(()),
    }
}

fn bounded(key: &str, values: &[f64]) -> Checked {
    within(key, values, -MAX_MAGNITUDE)
}

fn positive(key: &str, values: &[f64]) -> Checked {
    within(key, values, MIN_MAGNITUDE)
}

fn not_negative(key: &str, value: f64) -> Checked {
    within(key, &[value], 0.0)
}

fn direction(key: &str, values: &[f64]) -> Checked {
    bounded(key, values)?;
    require(
        key,
        values.iter().any(|value| value.abs() >= MIN_MAGNITUDE),
        "must not be zero",
    )
}
