//! Gives a portable state the handles of a character's own world.

use std::marker::PhantomData;

use nalgebra::Isometry3;

use super::state::{Missing, PortableState, Tie};
use crate::backend::{Backend, BodyId, BodyKind, BodyState, Owner, Types};
use crate::character::events::MotorChanges;
use crate::character::state::Character;
use crate::character::trail::Trail;
use crate::grab::{Hands, Hold};
use crate::math::{Affine, V3, heading, narrow, spun, turn_about};
use crate::motor::Action;
use crate::mover::{Anchor, Mode, Scratch, Stance, Standing};
use crate::shape::Figure;
use crate::surroundings::{Filter, Stop};
use crate::tolerance::SIDEWAYS;
use crate::{Error, check};

impl<T: Types> Character<T> {
    /// Goes on from `state`, which may be from another world, and takes its body along. Build the
    /// level, and set the character's config and filters, first.
    ///
    /// `body_of` gives the body that has one of the game's ids. Where the ground or the anchor is now
    /// elsewhere, the character is there with it. An id that is unknown is dropped, and returned.
    /// The next move reports the contacts and sensors that have changed, as after a teleport.
    ///
    /// # Errors
    ///
    /// If the character's body has been removed, the ground's pose is not finite or takes it beyond
    /// 1e12 m, or a shape within reach cannot be read.
    pub fn import(
        &mut self,
        world: &mut impl Backend<T>,
        state: &PortableState,
        body_of: impl Fn(u64) -> Option<T::Body>,
    ) -> Result<Missing, Error> {
        self.check_present(world)?;
        world.refresh_for_teleport();
        let missing = self.take_on(world, state, body_of)?;
        self.unload(world);
        self.events.clear();
        self.motor_changes = MotorChanges::of(&self.state.stance, None);
        self.trail = Trail::at(&self.state.stance);
        self.place(world);
        self.tell_again(world);
        Ok(missing)
    }

    /// The part of [`Self::import`] that only reads the world.
    pub(in crate::character) fn take_on(
        &mut self,
        world: &impl Backend<T>,
        state: &PortableState,
        body_of: impl Fn(u64) -> Option<T::Body>,
    ) -> Result<Missing, Error> {
        let find = |id| {
            let body = T::body_id(body_of(id)?);
            let found = world.body(body).filter(|_| body != self.state.avatar.body);
            Some((body, found.filter(|found| found.enabled)?))
        };
        let (mut state, mut missing) = (*state, Missing::default());
        self.fit(&mut state.stance);

        let carrier = state.carrier.and_then(|carrier| find(carrier.id));
        match (state.carrier, carrier) {
            (None, _) => {}
            (Some(saved), Some((body, BodyState { pose, .. }))) => {
                if pose != saved.pose {
                    carry(&mut state, &saved.pose, &pose)?;
                }
                if let Tie::Anchor { is_games } = saved.tie {
                    state.stance.anchor = Some(Anchor {
                        body,
                        pose,
                        is_games,
                    });
                }
            }
            (Some(saved), None) => {
                let was_hanging = state.stance.ground.is_none() && state.stance.mode.hangs();
                (state.stance.ground, state.stance.mode) = (None, Mode::Falling);
                if saved.tie == Tie::Ground && !was_hanging {
                    missing.ground = Some(saved.id);
                } else {
                    (missing.anchor, state.motor.action) = (Some(saved.id), Action::None);
                }
            }
        }

        let held = state.held.and_then(|held| {
            let found =
                find(held.id).filter(|(_, body)| body.kind == BodyKind::Dynamic && !body.soft);
            missing.held = found.is_none().then_some(held.id);
            found.map(|(body, _)| Hold { body, ..held.hold })
        });
        let mut stance = state.stance;
        if let Some(saved) = stance.ground {
            let held = held.map(|hold| hold.body);
            stance.ground = self.find_ground(world, &stance, saved, carrier, held)?;
            match &stance.ground {
                Some(ground) => stance.frame_velocity = ground.velocity,
                None => stance.mode = Mode::Falling,
            }
        }

        if stance.ground.is_none() {
            stance.last_carrier = carrier.map(|(body, _)| body);
        }

        (self.state.stance, self.state.motor) = (stance, state.motor);
        self.state.press = state.press.filter(|_| self.config().pushes_characters());
        self.state.hands = held.map_or(Hands::Empty, Hands::Holding);
        self.state.look = state.held.map_or(self.state.look, |held| held.look);
        Ok(missing)
    }

    /// Makes a stance one that this character's shape can have.
    fn fit(&self, stance: &mut Stance) {
        stance.height = stance.height.max(Figure::min_height(self.config()));
        if !self.state.config.figure().turns() {
            stance.facing = stance.turning_to.take().unwrap_or(stance.facing);
        }
    }

    /// The `saved` ground, on the collider that is nearest to its contact point. Finding that by
    /// its place spares the game an id for every piece of a level.
    fn find_ground(
        &self,
        world: &impl Backend<T>,
        stance: &Stance,
        saved: Standing,
        carrier: Option<(BodyId, BodyState)>,
        held: Option<BodyId>,
    ) -> Result<Option<Standing>, Error> {
        let (config, frame) = (&self.state.config, stance.frame());
        let filter = Filter {
            held,
            ..self.subject().filter
        };
        let (source, point) = ((world, PhantomData), frame.vector_in(saved.footing.offset));
        let range = (stance.figure(config).padded(V3::zeros())).grown(config.limits().substep);
        let is_wanted = |_, owner: &Owner| carrier.is_none_or(|(id, _)| owner.body == Some(id));
        let owner = Scratch::with(|scratch| {
            (scratch.work.memory).with(&source, config, filter, frame, |around| {
                (around.gather(V3::zeros(), range.bounds())).map_err(Stop::into_error)?;
                let mut nearest: Option<(f32, Owner)> = None;
                around.each_overlap(&range, is_wanted, &mut |tag, at| {
                    let distance = (at.point - point).norm();
                    if at.normal.y > SIDEWAYS && nearest.is_none_or(|(least, _)| distance < least) {
                        nearest = Some((distance, *around.owner(tag)));
                    }
                });
                Ok(nearest.map(|(_, owner)| owner))
            })
        })?;
        let Some(owner) = owner else {
            return Ok(None);
        };
        let mut footing = saved.footing;
        footing.collider = owner.collider;
        // Another character is a carrier only if it was one.
        footing.body =
            (owner.body).filter(|_| owner.kind != BodyKind::Character || carrier.is_some());
        let velocity = carrier.map_or(stance.frame_velocity, |(_, body)| {
            footing.conveyor + body.velocity_at(narrow(stance.feet) + footing.offset)
        });
        Ok(Some(Standing {
            footing,
            pose: footing.body.and_then(|id| Some(world.body(id)?.pose)),
            velocity: check::finite("the ground's velocity", velocity)?,
        }))
    }
}

/// Takes `state` along with a body that has gone from one pose to another. As on any ground, the
/// character stays upright and turns only about its `up`.
fn carry(
    state: &mut PortableState,
    from: &Isometry3<f32>,
    to: &Isometry3<f32>,
) -> Result<(), Error> {
    let PortableState { stance, motor, .. } = state;
    stance.feet = Affine::of(to).apply(Affine::of(from).undo(stance.feet));
    check::place("the ground's pose", narrow(stance.feet))?;
    if from.rotation == to.rotation {
        return Ok(());
    }
    let (turn, up) = (to.rotation * from.rotation.inverse(), stance.up);
    let angle = turn_about(&turn, up);
    let spin = |v: &mut V3| *v = spun(*v, up, angle);
    for facing in stance.turning_to.iter_mut().chain([&mut stance.facing]) {
        *facing = heading(spun(*facing, up, angle), up).unwrap_or(*facing);
    }
    if let Some(Standing { footing, .. }) = &mut stance.ground {
        *footing = footing.mapped(&|v| spun(v, up, angle));
    }
    [&mut stance.frame_velocity, &mut stance.shove_velocity]
        .into_iter()
        .for_each(spin);
    [&mut motor.velocity, &mut motor.neutral, &mut motor.wall]
        .into_iter()
        .for_each(spin);
    if let Some(wall) = &mut motor.wall_contact {
        [&mut wall.normal, &mut wall.velocity]
            .into_iter()
            .for_each(spin);
    }
    match &mut motor.action {
        Action::Dash { direction, .. } => spin(direction),
        Action::Mantle(mantle) => spin(&mut mantle.forward),
        Action::Climb { normal, .. } => spin(normal),
        Action::None | Action::Swim => {}
    }
    if let Some(press) = &mut state.press {
        [&mut press.velocity, &mut press.wanted]
            .into_iter()
            .for_each(spin);
    }
    if let Some(held) = &mut state.held {
        [&mut held.look.direction, &mut held.look.last_heading]
            .into_iter()
            .for_each(spin);
    }
    Ok(())
}
