//! The lowest ledge ahead that the character can get onto.
//!
//! ```text
//!        ----o            1. Send a probe forward at one height after another.
//!        ----o____        2. Where it gets past the face that it met below, drop it to find a top.
//!        --o|             3. Sweep the character straight up and then forward, to stand there.
//!        --o|
//! ```

use super::asker::{Asker, is_barrier};
use crate::Error;
use crate::backend::{BodyKind, Plain, Surface, Types};
use crate::math::{V3, narrow};
use crate::shape::{Figure, Volume};
use crate::surroundings::{Hit, Surroundings};
use crate::tuning::MAX_SETTING;

// All in radii.
/// The radius of the probe, and the height between two of its passes.
const PROBE: f32 = 0.125;
const PASS: f32 = 0.5;
/// The least way past the edge that the feet go, and the most that a leaning face may recede.
const LEAST_INSET: f32 = 0.25;
const MOST_LEAN: f32 = 2.0;
/// The heights over the top that are tried. A top that slopes down from its edge needs the second.
const CLEARANCES: [f32; 2] = [0.02, 0.3];

/// A ledge that a character has room to climb onto.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ledge<T: Types = Plain> {
    /// The point of its top that the character would stand on, in metres.
    pub top: T::Vector,
    /// The top's unit normal.
    pub normal: T::Vector,
    /// How far `top` is above the feet, in metres.
    pub height: f32,
    /// From the feet to just above `top`, in metres. The way is free if the part along `up` comes
    /// first.
    pub way: T::Vector,
    /// The top's collider.
    pub collider: T::Collider,
    /// Its body, if it has one.
    pub body: Option<T::Body>,
}

impl Asker<'_> {
    /// The ledge within `distance` along the level unit vector `direction`, and up to `height`.
    pub(crate) fn ledge<T: Types>(
        &mut self,
        direction: V3,
        distance: f32,
        height: f32,
    ) -> Result<Option<Ledge<T>>, Error> {
        let (shape, feet) = (self.subject.shape(), self.subject.stance.feet);
        let (radius, frame) = (shape.radius(), self.frame(feet));
        let [distance, height] = [distance, height].map(|length| length.min(MAX_SETTING * radius));
        let direction = frame.vector_in(direction);
        let inset = self
            .subject
            .config
            .limits()
            .min_width
            .max(LEAST_INSET * radius);
        let farthest = shape.reach_along(direction) + distance + MOST_LEAN * radius + inset;
        let region = shape.padded(V3::zeros()).bounds();
        let region = region
            .swept(direction * farthest)
            .swept(V3::y() * (height + 2.0 * radius));
        self.around(feet, region, |around| {
            let search = Search {
                around,
                shape,
                direction,
                distance,
                inset,
                farthest,
            };
            let (Hit { tag, at, .. }, way) = search.run(height)?;
            let owner = around.owner(tag);
            Some(Ledge {
                top: narrow(frame.point_out(at.point)).into(),
                normal: frame.vector_out(at.normal).into(),
                height: at.point.y,
                way: frame.vector_out(way).into(),
                collider: T::collider(owner.collider),
                body: owner.body.map(T::body),
            })
        })
    }
}

/// With the feet at the origin. Distances are along `direction`, from the axis.
struct Search<'a, 'm, 'w> {
    around: &'a Surroundings<'m, 'w>,
    shape: Figure,
    direction: V3,
    distance: f32,
    inset: f32,
    farthest: f32,
}

impl Search<'_, '_, '_> {
    /// The top, and the way there.
    fn run(&self, highest: f32) -> Option<(Hit, V3)> {
        let (around, radius) = (self.around, self.shape.radius());
        let (ball, pass) = (PROBE * radius, PASS * radius);
        // The body finds a slab that is thin enough to lie between two passes.
        let mut face = self.face_at_the_body();
        let mut deepest = face;
        for number in 0..=(highest / pass) as usize + 2 {
            let probe = Volume::ball(V3::y() * (ball + pass * number as f32), ball);
            let hit = around.sweep_fully(&probe, self.direction * self.farthest, is_barrier);
            let free = hit.map_or(self.farthest, |hit| hit.share * self.farthest);
            // A rung or a rail has no top of its own, but the wall behind it may.
            let behind = deepest.filter(|_| deepest > face);
            let overs = face.into_iter().chain(behind).map(|face| face + self.inset);
            let mut overs = overs.filter(|&over| over <= free);
            if let Some(found) = overs.find_map(|over| self.top(&probe, over, highest)) {
                return Some(found);
            }
            let is_in_reach = face.is_some()
                || free + ball <= self.shape.reach_along(self.direction) + self.distance;
            if hit.is_some_and(|hit| hit.at.normal.y < around.limits.walkable) && is_in_reach {
                // A wall that stands back from a slab is not yet the face of that slab.
                let is_far_back = face.is_some_and(|face| free > face + radius);
                face = if is_far_back { face } else { Some(free + ball) };
                deepest = if face > deepest { face } else { deepest };
            }
        }
        None
    }

    fn face_at_the_body(&self) -> Option<f32> {
        let touch = self.around.tolerance.touch;
        let way = self.direction * (self.distance + 4.0 * touch);
        let Hit { at, .. } = self.sweep_body(V3::zeros(), way)?;
        let level = V3::new(at.normal.x, 0.0, at.normal.z);
        let face = at.point.dot(&level) / self.direction.dot(&level);
        (at.normal.y < self.around.limits.walkable && face <= self.farthest).then_some(face)
    }

    /// The top just under `probe` at the distance `over`, if the character can get there.
    fn top(&self, probe: &Volume, over: f32, highest: f32) -> Option<(Hit, V3)> {
        let (around, radius) = (self.around, self.shape.radius());
        let forward = self.direction * over;
        let drop = V3::y() * (-(PASS + PROBE) * radius);
        let hit = around.sweep_fully(&probe.shifted(forward), drop, is_barrier)?;
        let (at, owner) = (&hit.at, around.owner(hit.tag));
        let is_top = at.normal.y >= around.limits.walkable
            && (0.0..=highest + around.tolerance.slop).contains(&at.point.y)
            && owner.kind != BodyKind::Character
            && owner.surface != Surface::NotSteppable;
        is_top.then_some(())?;
        let plane = at.point.y + at.normal.xz().dot(&(at.point - forward).xz()) / at.normal.y;
        let rest = plane + self.shape.height_on_plane(at.normal);
        let ups = CLEARANCES.map(|clearance| V3::y() * (rest + clearance * radius));
        let is_free = |up: &V3| {
            self.sweep_body(V3::zeros(), *up).is_none() && self.sweep_body(*up, forward).is_none()
        };
        ups.into_iter().find(is_free).map(|up| (hit, up + forward))
    }

    fn sweep_body(&self, feet: V3, motion: V3) -> Option<Hit> {
        let body = self
            .shape
            .padded(feet)
            .grown(-2.0 * self.around.tolerance.touch);
        self.around.sweep_fully(&body, motion, is_barrier)
    }
}
