//! Keeps the pieces around the character gathered, and says which of them block.

use super::size::MAX_MOVE;
use super::{Limit, Mover, Stop};
use crate::backend::{BodyId, BodyKind, Owner, Region, Search, Surface};
use crate::math::{V3, capped};

/// One gather reaches this many strides ahead. A longer move gathers again, so that its cost
/// follows its length and not its bounding box.
const STRIDES_AHEAD: f32 = 8.0;
/// The most distances that one move may find.
const MAX_WORK: usize = 30_000_000;

/// What blocks in the present phase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Obstacles {
    All,
    /// All but the bodies that are shoving the character.
    Bystanders,
    /// What nothing can push, but for this body.
    Firm(Option<BodyId>),
    Fixed,
}

impl Mover<'_, '_> {
    /// `motion`, cut to the longest move.
    #[inline]
    pub(super) fn limited(&mut self, motion: V3) -> V3 {
        let allowed = capped(motion, MAX_MOVE * self.size.radius);
        if allowed != motion {
            self.plan.limit = Some(Limit::Length);
        }
        allowed
    }

    #[inline]
    pub(super) fn is_spent(&self) -> bool {
        self.work_done > MAX_WORK
    }

    #[inline]
    pub(super) fn surroundings(&self) -> Region {
        self.size
            .surroundings(self.feet, self.height.max(self.request.height))
    }

    /// Gets ready for a stride of `step`, in a move that has `rest` still to go. This may move the
    /// frame's origin to the feet.
    #[inline(always)]
    pub(super) fn cover(&mut self, step: V3, rest: V3) -> Result<(), Stop> {
        if self.is_spent() {
            return Err(Stop::Limit(Limit::Iterations));
        }
        if !self
            .gathered
            .is_some_and(|region| region.contains(&self.surroundings().swept(step)))
        {
            return self.gather_ahead(step, rest);
        }
        if self.has_one_way {
            self.choose_obstacles(self.obstacles);
        }
        Ok(())
    }

    #[inline]
    fn gather_ahead(&mut self, step: V3, rest: V3) -> Result<(), Stop> {
        let ahead = capped(rest, STRIDES_AHEAD * self.size.stride);
        match self.gather(|around| around.swept(ahead)) {
            Err(Stop::Limit(_)) if ahead.norm() > self.size.stride => {
                self.gather(|around| around.swept(step))
            }
            result => result,
        }
    }

    /// Makes sure of all within `margin` of the surroundings. This may move the frame's origin.
    pub(super) fn cover_around(&mut self, margin: f32) -> Result<(), Stop> {
        let needed = self.surroundings().grown(margin);
        if self.gathered.is_some_and(|region| region.contains(&needed)) {
            return Ok(());
        }
        self.gather(|around| around.grown(margin))
    }

    #[inline]
    fn gather(&mut self, extend: impl Fn(Region) -> Region) -> Result<(), Stop> {
        self.frame.origin = self.frame.point_out(self.feet);
        self.feet = V3::zeros();
        // The slack keeps a small recovery or a rounding from costing another gather.
        self.gather_region(extend(self.surroundings()).grown(self.size.probe))
    }

    fn gather_region(&mut self, region: Region) -> Result<(), Stop> {
        let (subject, request) = (&self.subject, &self.request);
        let search = Search {
            frame: self.frame,
            region,
            wake: subject.config.max_impact_speed() * request.dt,
            dt: request.dt,
            asker: subject.avatar,
            ignored: subject.ignored,
            held: subject.held,
            sensors: true,
            hook: subject.hook,
            shifts: &self.buffers.shifts,
        };
        self.gathered = None;
        self.sensed = None;
        self.scene
            .gather(self.world, &search)
            .map_err(Stop::Error)?;
        self.work_done += self.scene.pieces.len();
        if self.scene.overflowed {
            return Err(Stop::Limit(Limit::Pieces));
        }
        self.gathered = Some(region);
        self.has_one_way = self
            .scene
            .owners
            .iter()
            .any(|o| o.surface == Surface::OneWay);
        self.has_sensors = self.scene.owners.iter().any(|o| o.sensor);
        if self.has_one_way || self.obstacles != Obstacles::All {
            self.choose_obstacles(self.obstacles);
        }
        // Pieces have new ids.
        if !self.buffers.allowances.is_empty() {
            self.allow_overlaps(|_, _| true);
        }
        Ok(())
    }

    pub(super) fn choose_obstacles(&mut self, obstacles: Obstacles) {
        self.obstacles = obstacles;
        self.sensed = None;
        for index in 0..self.scene.owners.len() {
            let owner = &self.scene.owners[index];
            let solid = self.is_obstacle(owner)
                && (owner.surface != Surface::OneWay || self.is_underfoot(index));
            self.scene.owners[index].solid = solid;
        }
    }

    fn is_obstacle(&self, owner: &Owner) -> bool {
        !owner.sensor
            && match (self.obstacles, owner.kind) {
                (Obstacles::All, _) | (Obstacles::Fixed, BodyKind::Fixed) => true,
                (Obstacles::Bystanders, _) => !self.is_shoving(owner.body),
                (Obstacles::Firm(but), BodyKind::Fixed | BodyKind::Kinematic) => {
                    but.is_none() || owner.body != but
                }
                _ => false,
            }
    }

    /// Whether the feet are over a one-way surface, and not on their way through it.
    fn is_underfoot(&mut self, owner: usize) -> bool {
        let within = self.reach + self.size.snap + 2.0 * self.size.stride;
        let Some(nearest) = self.nearest(&self.axis(self.feet), within, |index, _| index == owner)
        else {
            return false;
        };
        let is_ground = self
            .footing
            .is_some_and(|f| f.collider == self.scene.owners[owner].collider);
        // A rising lift may have come this far into the feet since the last move.
        let risen = (self.scene.owners[owner].velocity.y * self.request.dt).max(0.0);
        let is_clear = nearest.distance + risen >= self.size.radius;
        let is_above = nearest.normal.y >= self.size.walkable || nearest.point.y <= self.feet.y;
        (is_ground && nearest.normal.y > 0.0) || (is_clear && is_above)
    }
}
