//! The user's own level, and finding somewhere to stand in it.

use std::f32::consts::TAU;
use std::path::Path;

use charctl_cli::import::{self, Convention};
use charctl_cli::level::Level;
use charctl_cli::random::Random;
use charctl_cli::scene::{Body, Rigid, Shape};
use charctl_rapier::prelude::*;

use super::{Paint, Place, Spot};
use crate::Fallible;

/// How many points of the floor are tried, and how many are kept for the number keys.
const TRIED: usize = 300;
const KEPT: usize = 10;
/// The gap under the feet at a spot, in metres: enough to clear a slope.
const GAP: f32 = 0.15;
/// How many ways a spot is looked out from, and how far its floor counts, in metres.
const BEARINGS: usize = 24;
const SIGHT: f32 = 8.0;

/// Reads a glTF or OBJ file. Knives stick in all of it.
pub(crate) fn from_file(path: &Path, convention: Convention) -> Fallible<Place> {
    let mesh = import::read(path, convention)?;
    let points = mesh.floor_points(&mut Random::new(0), TRIED);
    let mut level = Level::default();
    level
        .add(Body::new(Shape::Mesh(mesh), Rigid::IDENTITY))
        .penetrable = true;
    let in_file = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
    let (mut place, _) =
        Place::new(&level.scene, &[Paint::FLOOR]).map_err(|error| in_file(&error))?;

    let mut spots: Vec<_> = (points.iter())
        .filter_map(|point| spot(&place.world, point.as_vec3() + Vector::Y * GAP))
        .collect();
    if spots.is_empty() {
        let cause = "no level floor with room to stand on it (check --scale and --z-up)";
        return Err(in_file(&cause).into());
    }
    spots.sort_by(|a, b| b.0.total_cmp(&a.0));
    place.spots = spots.iter().take(KEPT).map(|&(_, spot)| spot).collect();
    Ok(place)
}

/// If there is room at `feet`: a score for it, and a spot that faces the longest view.
fn spot(world: &PhysicsWorld, feet: Vector) -> Option<(f32, Spot)> {
    let (config, filter) = (Config::default(), QueryFilter::default());
    let capsule = Capsule::new_y(config.height() / 2.0 - config.radius(), config.radius());
    let centre = feet + Vector::Y * (config.height() / 2.0);
    let mut overlaps = world.intersect_shape(Pose::from_translation(centre), &capsule, filter);
    if overlaps.next().is_some() {
        return None;
    }
    // A ray that meets nothing counts for nothing, so that a roof's edge or the sky is no view.
    let view = |yaw: f32, dip: f32| {
        let way = Rotation::from_rotation_y(yaw) * Vector::new(0.0, -dip, -1.0);
        let hit = world.cast_ray(&Ray::new(centre, way), f32::MAX, true, filter);
        hit.map_or(0.0, |(_, distance)| distance)
    };
    let yaws = (0..BEARINGS).map(|bearing| TAU * bearing as f32 / BEARINGS as f32);
    let room = |yaw| view(yaw, 1.0 / SIGHT).min(SIGHT).sqrt();
    let score = yaws.clone().map(room).sum();
    let yaw = yaws.max_by(|&a, &b| view(a, 0.0).total_cmp(&view(b, 0.0)))?;
    Some((score, Spot::new(feet, yaw)))
}
