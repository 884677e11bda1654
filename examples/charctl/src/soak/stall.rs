//! Whether a move stopped short on a way that was free.

use glam::DVec3;

use super::site::{Move, Place, Site, Stance, mm};
use crate::geometry::Near;

/// The share of a free way that may be lost to rounding.
const LOST: f64 = 1e-3;
/// The longest way that is checked, in radii, and how many places in a radius are looked at.
const WAY_RADII: f64 = 8.0;
const WAY_SAMPLES: f64 = 16.0;
/// A normal within this sine of square to a way is not in that way.
const GRAZING: f64 = 1e-3;
/// A piece that stands out from a wall by less than this share of the noise is part of that wall.
const FLUSH: f64 = 0.1;
/// A steep contact whose normal is against the walk by more than this cosine is taken to block it.
const HEAD_ON: f64 = 0.2;

pub(super) fn check(site: &Site, motion: &Move) -> Option<String> {
    let &Move {
        from,
        to,
        walk,
        rise,
        ..
    } = motion;
    let (heading, asked) = (walk.try_normalize()?, walk.length());
    let went = motion.way().dot(heading);
    let fell_short = went < (1.0 - LOST) * asked - 3.0 * (from.squeeze + site.noise);
    (fell_short
        && asked > site.noise
        && from.grounded
        && rise <= 0.0
        && is_free(site, from, to.place.facing, walk).is_some())
    .then(|| {
        format!(
            "it went {} of {} along a free, walkable way",
            mm(went),
            mm(asked)
        )
    })
}

/// `Some` if all along `walk` the character rests on walkable faces, and closes in on nothing else.
fn is_free(site: &Site, from: &Stance, facing: DVec3, walk: DVec3) -> Option<()> {
    // Most moves that stop short are pressing on a wall, which is quick to see.
    let is_wall_ahead = |touch: &Near| {
        !site.is_walkable(touch.normal)
            && touch.normal.dot(walk) < -HEAD_ON * walk.length()
            && !is_flush(site, touch, &from.touches, walk)
    };
    (!from.touches.iter().any(is_wall_ahead)).then_some(())?;
    let radii = walk.length() / site.radius;
    let samples = (radii <= WAY_RADII).then_some((radii * WAY_SAMPLES).ceil())?;
    let (step, mut feet) = (walk / samples, from.place.feet);
    let place = |feet: DVec3| Place {
        feet,
        facing,
        ..from.place
    };
    for _ in 0..=samples as u32 {
        let around = site.near(place(feet), step.length());
        let lift = |floor: &Near| site.depth(floor) / floor.normal.dot(site.up);
        let floors = around.iter().filter(|near| site.is_floor(near));
        let floor = floors.max_by(|a, b| lift(a).total_cmp(&lift(b)))?;
        feet += site.up * lift(floor);
        // Past that it leaves the ground, and this is no longer its way.
        let has_dropped = (from.place.feet - feet).dot(site.up) > site.scene.config.snap_distance;
        let along = step - site.up * (step.dot(floor.normal) / floor.normal.dot(site.up));
        let ahead = site.near(place(feet), along.length());
        let is_in_the_way = |touch: &Near| {
            // It may be touched between this place and the next.
            let closing = -touch.normal.dot(along);
            let is_closing =
                closing > GRAZING * along.length() && site.depth(touch) + closing > -site.skin;
            let is_in_skin = site.depth(touch) > from.squeeze + site.noise;
            (touch.point - floor.point).dot(floor.normal) > site.noise
                && (is_in_skin || (is_closing && !is_flush(site, touch, &ahead, along)))
                && !site.is_floor(touch)
        };
        if has_dropped
            || lift(floor).abs() > 2.0 * step.length() * site.gradient + site.skin
            || ahead.iter().any(is_in_the_way)
        {
            return None;
        }
        feet += along;
    }
    Some(())
}

/// Whether `touch` is the next piece of one of the `walls` that a flat side runs along by `way`.
/// Its corner lies ahead, but must not catch.
fn is_flush(site: &Site, touch: &Near, walls: &[Near], way: DVec3) -> bool {
    let is_behind = |wall: &Near| {
        wall.normal != DVec3::ZERO
            && -wall.normal.dot(way) <= GRAZING * way.length()
            && (touch.point - wall.point).dot(wall.normal) <= FLUSH * site.noise
    };
    site.build.is_flat() && walls.iter().any(is_behind)
}
