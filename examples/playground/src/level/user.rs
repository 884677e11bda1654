//! The user's own level, and finding somewhere to stand in it.

use std::f32::consts::TAU;
use std::path::Path;

use charctl_cli::level::Level;
use charctl_cli::obj;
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
/// How many ways a spot is looked out from, and how far, in metres.
const BEARINGS: usize = 12;
const SIGHT: f32 = 8.0;

/// Reads an OBJ file. Knives stick in all of it.
pub(crate) fn from_obj(path: &Path) -> Fallible<Place> {
    let mesh = obj::read(path)?;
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
        let cause = "no level floor with room to stand on it; Y must be up, and the unit a metre";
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
    // A ray that dips finds floor as well as room, so the edge of a roof scores little.
    let views = (0..BEARINGS).map(|bearing| {
        let yaw = TAU * bearing as f32 / BEARINGS as f32;
        let way = Rotation::from_rotation_y(yaw) * Vector::new(0.0, -1.0 / SIGHT, -1.0);
        let hit = world.cast_ray(&Ray::new(centre, way), 2.0 * SIGHT, true, filter);
        (hit.map_or(0.0, |(_, distance)| distance.min(SIGHT)), yaw)
    });
    let score = views.clone().map(|(distance, _)| distance.sqrt()).sum();
    let (_, yaw) = views.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((score, Spot { feet, yaw }))
}
