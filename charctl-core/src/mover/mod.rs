//! One move, solved on gathered pieces. It only reads the world.
//!
//! The phases are carry, shove, recover, resize, travel (walk and fall, a stride at a time) and
//! push. The frame has its origin at the feet and Y along `up`.
//!
//! A stride is not swept. It is so short that nothing can be crossed, so the mover goes to its end
//! and finds the nearest place that is free. Seams cannot catch that way: inside a flat wall, the
//! deepest contact is always the face and never an inner edge.

mod carry;
mod fall;
mod footing;
mod gather;
mod plan;
mod project;
mod push;
mod recover;
mod scratch;
mod sense;
mod shove;
mod size;
mod stance;
mod steps;
mod touches;
mod travel;
mod tuning;
mod walk;

pub use plan::Limit;
pub(crate) use plan::{Lists, Plan, Request, Subject, Touched, share};
pub(crate) use scratch::{Scratch, Work};
pub(crate) use stance::{Stance, Standing};
pub(crate) use tuning::Tuning;

use self::gather::Obstacles;
use self::scratch::Buffers;
use self::size::Size;
use self::stance::Footing;
use self::walk::level;
use crate::Error;
use crate::backend::{Frame, Region, Scene, Source};
use crate::math::{V3, is_finite, narrow, turn_from_y};

/// Why a move ended early.
#[derive(Clone, Copy, Debug)]
enum Stop {
    Limit(Limit),
    Error(Error),
}

/// The state of one move. Positions and directions are in `frame`.
struct Mover<'a, 'w> {
    world: &'w dyn Source,
    subject: Subject<'a>,
    request: Request,
    size: Size,
    scene: &'a mut Scene<'w>,
    buffers: &'a mut Buffers,
    lists: &'a mut Lists,
    plan: Plan,

    frame: Frame,
    /// What `scene` covers, if it has been gathered.
    gathered: Option<Region>,
    obstacles: Obstacles,
    has_one_way: bool,
    has_sensors: bool,

    feet: V3,
    height: f32,
    /// How far the axis is kept from solids: the radius, and as much of the skin as has room.
    reach: f32,
    footing: Option<Footing>,
    /// No edge above this height is ground to fall onto.
    highest_ledge: f32,
    /// The position and look that `buffers.near` is good for.
    sensed: Option<(V3, f32)>,
    /// Distances found so far.
    work_done: usize,
}

/// Solves a move, and appends its lists to `lists`.
pub(crate) fn solve(
    world: &dyn Source,
    subject: Subject<'_>,
    request: Request,
    work: &mut Work,
    lists: &mut Lists,
) -> Result<Plan, Error> {
    work.with_buffers(|scene, buffers| {
        let mut mover = Mover::new(world, subject, request, scene, buffers, lists);
        match mover.run() {
            Ok(()) => {}
            Err(Stop::Limit(limit)) => mover.plan.limit = Some(limit),
            Err(Stop::Error(error)) => return Err(error),
        }
        mover.finish();
        Ok(mover.plan)
    })
}

/// Whether the character has room to be `request.height` tall, where its ground has carried it.
pub(crate) fn has_room(
    world: &dyn Source,
    subject: Subject<'_>,
    request: Request,
    scratch: &mut Scratch,
) -> Result<bool, Error> {
    scratch.lists.clear();
    scratch.work.with_buffers(|scene, buffers| {
        let mut mover = Mover::new(world, subject, request, scene, buffers, &mut scratch.lists);
        mover.feet = mover.ground_motion();
        match mover.cover(V3::zeros(), V3::zeros()) {
            Ok(()) => Ok(mover.has_room()),
            Err(Stop::Limit(_)) => Ok(false),
            Err(Stop::Error(error)) => Err(error),
        }
    })
}

impl<'a, 'w> Mover<'a, 'w> {
    #[inline]
    fn new(
        world: &'w dyn Source,
        subject: Subject<'a>,
        request: Request,
        scene: &'a mut Scene<'w>,
        buffers: &'a mut Buffers,
        lists: &'a mut Lists,
    ) -> Self {
        let stance = subject.stance;
        let frame = Frame::new(stance.feet, &turn_from_y(stance.up));
        let size = *subject.config.size();
        buffers.allowances.clear();
        buffers.shifts.clear();
        Self {
            plan: Plan::staying(stance, lists),
            world,
            subject,
            request,
            size,
            scene,
            buffers,
            lists,
            frame,
            gathered: None,
            obstacles: Obstacles::All,
            has_one_way: false,
            has_sensors: false,
            feet: V3::zeros(),
            height: stance.height,
            reach: size.radius + size.skin,
            footing: stance
                .ground
                .map(|ground| ground.footing.mapped(|v| frame.vector_in(v))),
            highest_ledge: f32::INFINITY,
            sensed: None,
            work_done: 0,
        }
    }

    fn run(&mut self) -> Result<(), Stop> {
        let carried = self.ground_motion();
        let conveyed = self
            .footing
            .map_or(V3::zeros(), |f| f.conveyor * self.request.dt);
        let wanted = self.limited(self.request.translation);
        let wanted = self.frame.vector_in(wanted);
        let conveyed = self.limited(level(conveyed));

        self.cover(V3::zeros(), carried + wanted + conveyed)?;
        self.carry(carried)?;
        self.shove(carried)?;
        self.recover()?;
        self.resize();

        let start = self.frame.point_out(self.feet);
        let travelled = self.travel(wanted + conveyed);
        let walked = narrow(self.frame.point_out(self.feet) - start);
        self.plan.climbed = walked.dot(&self.subject.stance.up);
        self.push();
        travelled
    }

    fn has_room(&mut self) -> bool {
        self.has_headroom(self.feet, self.request.height - self.height)
    }

    fn resize(&mut self) {
        if self.request.height != self.height && self.has_room() {
            self.height = self.request.height;
            self.sensed = None;
        }
    }

    /// Turns the result back to the world's axes.
    fn finish(&mut self) {
        let feet = self.frame.point_out(self.feet);
        // Only a world with NaN in it gets here; staying put is the safe answer.
        if is_finite(narrow(feet)) {
            self.plan.translation = narrow(feet - self.plan.stance.feet);
            self.plan.stance.feet = feet;
            self.plan.stance.height = self.height;
            self.plan.stance.ground = self.standing(narrow(feet));
        }
        self.plan.touches.end = self.lists.touches.len() as u32;
        self.plan.pushes.end = self.lists.pushes.len() as u32;
        self.plan.sensors.end = self.lists.sensors.len() as u32;
    }
}
