//! What the phases of a move share, and keeping the pieces gathered as the character goes.

use super::neighbour::Neighbour;
use super::plan::{Lists, Plan, Request, Subject};
use super::scratch::Work;
use super::stance::Standing;
use crate::backend::{BodyId, BodyKind, BodyState, ColliderId, Owner, Region, Source};
use crate::ground::{Verdicts, Walker, one_way_holds};
use crate::math::{V3, V3d, across, capped, is_finite, narrow};
use crate::surroundings::{Convoy, Filter, Limit, Obstacles, Stop, Surroundings};

/// The longest move, in radii.
const MAX_MOVE: f32 = 2000.0;
/// One gather reaches this many substeps ahead. A longer move gathers again, so that its cost
/// follows its length and not its bounding box.
const SUBSTEPS_AHEAD: f32 = 8.0;
/// Loose ground of under this share of `push_mass` is debris.
pub(crate) const DEBRIS: f32 = 0.05;
/// Ground that tips faster than this, in rad/s, is tumbling.
const TUMBLING: f32 = 5.0;

/// A move in progress. Positions and directions are in the frame of `around`.
pub(super) struct Mover<'a, 'm, 'w> {
    pub subject: &'a Subject<'a>,
    pub request: &'a Request,
    pub around: &'a mut Surroundings<'m, 'w>,
    pub walker: Walker,
    pub verdicts: &'a mut Verdicts,
    pub neighbours: &'a mut Vec<Neighbour>,
    pub plan: &'a mut Plan,
    pub lists: &'a mut Lists,
    /// What blocks in the present phase.
    pub obstacles: Obstacles,
}

impl<'w> Mover<'_, '_, 'w> {
    /// Runs `task` on a move that has not begun.
    #[inline]
    pub(super) fn with<R>(
        world: &'w dyn Source,
        subject: &Subject<'_>,
        request: &Request,
        Work {
            memory,
            verdicts,
            neighbours,
            ..
        }: &mut Work,
        plan: &mut Plan,
        lists: &mut Lists,
        task: impl FnOnce(&mut Mover<'_, '_, 'w>) -> R,
    ) -> R {
        let (stance, frame) = (subject.stance, subject.stance.frame());
        let filter = Filter {
            sensors: true,
            dt: request.dt,
            ..subject.filter
        };
        memory.with(world, subject.config, filter, frame, |around| {
            let footing = stance.ground.as_ref().map(|g| g.footing.in_frame(&frame));
            task(&mut Mover {
                subject,
                request,
                around,
                walker: Walker {
                    shape: subject.shape(),
                    feet: V3::zeros(),
                    footing,
                },
                verdicts,
                neighbours,
                plan,
                lists,
                obstacles: Obstacles::All,
            })
        })
    }

    #[inline]
    pub(super) fn feet_in_world(&self) -> V3d {
        self.around.frame().point_out(self.walker.feet)
    }

    /// Puts the feet at a point of the world, whatever is on the way.
    pub(super) fn put_at(&mut self, feet: V3d) {
        let frame = self.around.frame();
        self.walker.feet = frame.vector_in(narrow(feet - frame.origin));
    }

    /// The body that it stands on or hangs from.
    pub(super) fn carrier(&self) -> Option<BodyId> {
        match (&self.walker.footing, &self.plan.stance.anchor) {
            (Some(footing), _) => footing.body,
            (None, anchor) => anchor.as_ref().map(|anchor| anchor.body),
        }
    }

    pub(super) fn owner_of(&self, collider: ColliderId) -> Option<&Owner> {
        let mut owners = self.around.owners().iter();
        owners.find(|owner| owner.collider == collider)
    }

    /// How far apart the velocities in one convoy may be, in m/s.
    pub(super) fn convoy_spread(&self) -> f32 {
        2.0 * self.around.tolerance.slop / self.request.dt
    }

    /// The immovable bodies that move with the character's frame.
    pub(super) fn vehicle(&self) -> Convoy {
        Convoy {
            velocity: self.around.frame().vector_in(self.plan.start_velocity)
                - self.walker.footing.map_or(V3::zeros(), |f| f.conveyor),
            spread: self.convoy_spread(),
            leader: self.carrier(),
            ground: None,
        }
    }

    /// `motion`, cut to the longest move.
    #[inline]
    pub(super) fn limited(&mut self, motion: V3) -> V3 {
        let allowed = capped(motion, MAX_MOVE * self.walker.shape.radius());
        if allowed != motion {
            self.plan.limit = Some(Limit::Length);
        }
        allowed
    }

    /// Takes the height that was asked for, if there is room.
    #[inline]
    pub(super) fn resize(&mut self) {
        let Walker { shape, feet, .. } = self.walker;
        if self.request.height != shape.height() && self.has_room() {
            self.walker.shape = shape.with_height(self.request.height);
            if self.plan.crushed {
                self.keep_centre_from(shape.centre(feet));
            }
        }
    }

    /// Whether there is room for the height that was asked for.
    pub(super) fn has_room(&self) -> bool {
        let Walker { shape, feet, .. } = &self.walker;
        self.around
            .has_headroom(shape, *feet, self.request.height - shape.height())
    }

    /// Takes the character back toward where its centre was, as far as it takes to cross no wall
    /// on the way from there.
    #[cold]
    pub(super) fn keep_centre_from(&mut self, before: V3) {
        let Walker { shape, feet, .. } = &mut self.walker;
        let motion = shape.centre(*feet) - before;
        let share = self
            .around
            .share_on_this_side(before, shape.radius() / 2.0, motion);
        *feet -= motion * (1.0 - share);
    }

    pub(super) fn choose_obstacles(&mut self, obstacles: Obstacles) {
        let walker = &self.walker;
        self.obstacles = obstacles;
        self.around.choose_obstacles(obstacles, |around, index| {
            one_way_holds(around, walker, index)
        });
    }

    /// Lets the character stay as far inside each obstacle as it is now.
    pub(super) fn allow_overlaps(&mut self) {
        let Walker { shape, feet, .. } = &self.walker;
        self.around.allow_overlaps(shape, *feet, |_, _| true);
    }

    /// Gets ready for a substep of `motion`, in a move that has `rest` still to go. This may move
    /// the frame's origin to the feet.
    #[inline(always)]
    pub(super) fn cover(&mut self, motion: V3, rest: V3) -> Result<(), Stop> {
        if self.around.is_spent() {
            return Err(Stop::Limit(Limit::Iterations));
        }
        if !self
            .around
            .covers(&self.range(self.walker.feet).swept(motion))
        {
            return self.gather_ahead(motion, rest);
        }
        if self.around.has_one_way() {
            self.choose_obstacles(self.obstacles);
        }
        // As after a gather. Otherwise the result would depend on when the move gathers.
        if self.around.allows_overlaps() {
            self.allow_overlaps();
        }
        Ok(())
    }

    /// Gathers `margin` farther on every side than a substep needs. This may move the origin too.
    pub(super) fn cover_around(&mut self, margin: f32) -> Result<(), Stop> {
        if self
            .around
            .covers(&self.range(self.walker.feet).grown(margin))
        {
            return Ok(());
        }
        self.gather(self.range(V3::zeros()).grown(margin))
    }

    /// Gathers for a move that came by `behind` and has `rest` to go. If `behind` is too long for
    /// one gather, it is left out. This moves the origin too.
    pub(super) fn cover_both_ways(&mut self, behind: V3, rest: V3) -> Result<(), Stop> {
        let most = SUBSTEPS_AHEAD * self.around.limits.substep;
        let region = self
            .range(V3::zeros())
            .swept(-behind)
            .swept(capped(rest, most));
        if behind.norm() <= most && self.gather(region).is_ok() {
            return Ok(());
        }
        self.cover(V3::zeros(), rest)
    }

    /// Whether all that is beside the way from the feet by `motion` has been gathered.
    pub(super) fn covers(&self, motion: V3) -> bool {
        self.around
            .covers(&self.range(self.walker.feet).swept(motion))
    }

    /// All that a solver or a probe can meet in a substep that ends at `feet`.
    #[inline]
    fn range(&self, feet: V3) -> Region {
        let (limits, shape) = (&self.around.limits, &self.walker.shape);
        let height = shape.height().max(self.request.height);
        let side = limits.side;
        Region::new(
            feet - V3::new(side, limits.depth, side),
            feet + V3::new(side, height + limits.skin + limits.max_lift, side),
        )
    }

    #[inline]
    fn gather_ahead(&mut self, motion: V3, rest: V3) -> Result<(), Stop> {
        let (range, substep) = (self.range(V3::zeros()), self.around.limits.substep);
        let ahead = capped(rest, SUBSTEPS_AHEAD * substep);
        match self.gather(range.swept(ahead)) {
            // There may be few enough pieces for this substep alone.
            Err(Stop::Limit(_)) if ahead.norm() > substep => self.gather(range.swept(motion)),
            result => result,
        }
    }

    /// Moves the origin to the feet, and gathers `region` around them.
    pub(super) fn gather(&mut self, region: Region) -> Result<(), Stop> {
        // The slack keeps a small recovery or a rounding from costing another gather.
        let region = region.grown(self.around.tolerance.probe);
        self.around
            .gather(std::mem::take(&mut self.walker.feet), region)?;
        if self.around.has_one_way() || self.obstacles != Obstacles::All {
            self.choose_obstacles(self.obstacles);
        }
        // The pieces have new ids.
        if self.around.allows_overlaps() {
            self.allow_overlaps();
        }
        Ok(())
    }

    /// Completes the plan, along the world's axes.
    #[inline]
    pub(super) fn finish(&mut self) {
        let feet = self.feet_in_world();
        // Only a world with NaN in it fails this. Staying put is the safe answer then.
        if is_finite(narrow(feet)) {
            self.plan.translation = narrow(feet - self.plan.stance.feet);
            self.plan.stance.feet = feet;
            self.plan.stance.height = self.walker.shape.height();
            self.plan.stance.ground = self.standing(narrow(feet));
        }
        if self.plan.stance.ground.is_some() {
            self.plan.stance.last_carrier = None;
        } else if let Some(left) = &self.subject.stance.ground {
            self.plan.stance.last_carrier = left.footing.body;
        }
        let around = &*self.around;
        self.plan.stance.was_busy.0 |=
            around.has_motion() || around.has_sensors() || around.has_one_way();
        (self.plan).complete(self.walker.shape.radius(), self.request.dt, self.lists);
    }

    /// What to remember of the ground until the next move.
    #[inline]
    fn standing(&self, feet: V3) -> Option<Standing> {
        let (frame, world) = (self.around.frame(), self.around.world());
        let footing = self.walker.footing?.in_world(frame);
        let body = footing.body.and_then(|id| world.body(id));
        let velocity = match &body {
            Some(body) if self.is_tumbling_debris(body) => Some(self.plan.start_velocity),
            Some(body)
                if self.is_debris(body)
                    && self.subject.stance.carrier().map(|(id, _)| id) != footing.body =>
            {
                // Debris that falls past the toes must not lend its speed, to be dealt to the floor.
                let (velocity, up) = (
                    body.velocity_at(feet + footing.offset),
                    self.subject.stance.up,
                );
                Some(velocity + up * (self.plan.start_velocity - velocity).dot(&up).max(0.0))
            }
            Some(body) => Some(body.velocity_at(feet + footing.offset)),
            None if self.around.has_motion() => self.frame_velocity_of(footing.collider),
            None => None,
        };
        Some(Standing {
            footing,
            pose: body.map(|body| body.pose),
            velocity: footing.conveyor + velocity.filter(|v| is_finite(*v)).unwrap_or_default(),
        })
    }

    /// Whether `ground` is a light body that flips underfoot. It carries nothing, because that would
    /// give the character a momentum that the body never had.
    #[inline]
    pub(super) fn is_tumbling_debris(&self, ground: &BodyState) -> bool {
        self.is_debris(ground) && across(ground.spin, self.subject.stance.up).norm() > TUMBLING
    }

    #[inline]
    fn is_debris(&self, body: &BodyState) -> bool {
        body.kind == BodyKind::Dynamic && body.mass < DEBRIS * self.subject.config.push_mass()
    }

    /// Another character carries nothing by its own moves, but both ride on what it rides on.
    fn frame_velocity_of(&self, collider: ColliderId) -> Option<V3> {
        let owner = self.owner_of(collider)?;
        (owner.kind == BodyKind::Character).then(|| self.around.frame().vector_out(owner.velocity))
    }
}
