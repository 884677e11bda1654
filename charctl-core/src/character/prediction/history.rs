//! The ticks that the server has yet to confirm.

use std::collections::VecDeque;

use super::command::Command;
use super::past::{Moves, Own, Past};
use crate::Error;
use crate::backend::{Backend, BodyKind, Plain, Types};
use crate::character::nearby::Bodies;
use crate::character::outcome::Outcome;
use crate::character::portable::{Missing, PortableState};
use crate::character::state::{Character, placement};
use crate::check::{self, MAX_COORDINATE};
use crate::math::narrow;
use crate::motor::Input;

/// Runs one character ahead of a server, and corrects it when the server's state arrives.
///
/// Each tick, step the world and call [`predict`](Self::predict) in place of
/// [`drive`](Character::drive). Give each state that arrives to [`reconcile`](Self::reconcile). It
/// knows no transport.
///
/// With each command it notes the moving bodies nearby, so that a replay meets platforms, loose
/// bodies and other characters where they were at the time.
#[derive(Debug)]
pub struct Prediction<T: Types = Plain, C = Input<T>> {
    /// In rising order.
    ticks: VecDeque<Tick<C>>,
    capacity: usize,
    /// The tick of the latest state that was taken.
    confirmed: Option<u64>,
    /// The latest tick to leave `ticks`, and its bodies. A replay can still start after it.
    dropped: Option<(u64, Bodies)>,
    /// Working memory. A replay moves a copy, so that an error leaves the character as it was.
    copy: Option<Character<T>>,
    spare: Vec<Bodies>,
    moves: Moves,
}

#[derive(Debug)]
struct Tick<C> {
    number: u64,
    command: C,
    dt: f32,
    /// As the command met them.
    bodies: Bodies,
}

/// What the server's state changed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Correction<T: Types = Plain> {
    /// From the feet as they were predicted to the feet as they are now, in metres. To hide the jump,
    /// subtract it from where the character is drawn, and let that fade.
    pub offset: T::Vector,
    /// How many commands were played again.
    pub replayed: usize,
    /// The ids in the state that were unknown here.
    pub missing: Missing,
}

impl<T: Types, C: Command<T>> Prediction<T, C> {
    /// Keeps up to `capacity` ticks, and at least one. It must cover the longest round trip.
    pub fn new(capacity: usize) -> Self {
        Self {
            ticks: VecDeque::new(),
            capacity: capacity.max(1),
            confirmed: None,
            dropped: None,
            copy: None,
            spare: Vec::new(),
            moves: Moves::new(),
        }
    }

    /// Plays `command` for the tick numbered `tick`, of `dt` seconds, and keeps it.
    ///
    /// # Errors
    ///
    /// If `tick` is not after every tick that was predicted or confirmed, or the command fails. It is
    /// not kept then. After [`Error::TickOutOfOrder`], go on from the tick after its `latest`, or
    /// [`clear`](Self::clear) the history.
    pub fn predict(
        &mut self,
        character: &mut Character<T>,
        world: &mut impl Backend<T>,
        tick: u64,
        command: C,
        dt: f32,
    ) -> Result<Outcome<T>, Error> {
        let latest = self
            .confirmed
            .max(self.ticks.back().map(|last| last.number));
        if let Some(latest) = latest.filter(|&latest| tick <= latest) {
            return Err(Error::TickOutOfOrder { tick, latest });
        }
        let mut bodies = self.spare.pop().unwrap_or_default();
        character.nearby(world, &mut bodies);
        let outcome = command.play(character, world, dt)?;
        if self.ticks.len() == self.capacity {
            self.forget_first();
        }
        self.ticks.push_back(Tick {
            number: tick,
            command,
            dt,
            bodies,
        });
        Ok(outcome)
    }

    /// Takes `state`, which the server exported after its move for `tick`, and plays the later
    /// commands again. `body_of` is as for [`Character::import`].
    ///
    /// Only the character moves. A replay pushes nothing, and leaves the character's events as they
    /// were. It gives `None`, and does nothing, for a state that is no newer than the last one, or
    /// so old that a later command has left the history. A state from beyond the last predicted tick
    /// is taken as it is, and confirms every tick up to its own.
    ///
    /// # Errors
    ///
    /// As for [`Character::import`], or if a command fails.
    pub fn reconcile(
        &mut self,
        character: &mut Character<T>,
        world: &mut impl Backend<T>,
        tick: u64,
        state: &PortableState,
        body_of: impl Fn(u64) -> Option<T::Body>,
    ) -> Result<Option<Correction<T>>, Error> {
        character.check_present(world)?;
        let dropped = self.dropped.as_ref();
        if Some(tick) <= self.confirmed || dropped.is_some_and(|(number, _)| tick < *number) {
            return Ok(None);
        }
        let copy =
            (self.copy).get_or_insert_with(|| Character::with_state(character.state.clone()));
        copy.state.copy_from(&character.state);
        copy.hook.clone_from(&character.hook);
        let own = |copy: &Character<T>| Own {
            avatar: copy.state.avatar,
            placement: placement(&copy.state.config, &copy.state.stance),
            press: copy.state.press,
        };

        let played = self.ticks.partition_point(|kept| kept.number <= tick);
        let bodies = match (played.checked_sub(1), dropped) {
            (Some(last), _) => &self.ticks[last].bodies,
            (None, Some((number, bodies))) if *number == tick => bodies,
            (None, _) => &[][..],
        };
        let mut state = *state;
        // Nothing would take it back from where an unnoted vehicle is now.
        state.drop_vehicle_unless(|id| {
            let body = body_of(id).map(T::body_id);
            body.is_none_or(|body| {
                bodies.iter().any(|(noted, _)| *noted == body)
                    || (world.body(body)).is_some_and(|body| body.kind == BodyKind::Fixed)
            })
        });
        let past = Past::new(&*world, bodies, own(copy), &mut self.moves);
        let missing = copy.take_on(&past, &state, &body_of)?;
        for kept in self.ticks.range(played..) {
            let past = Past::new(&*world, &kept.bodies, own(copy), &mut self.moves);
            kept.command
                .play(copy, &mut past.stepped(kept.dt), kept.dt)?;
        }

        let (drift, from, to) = (character.drift(world), &mut character.state, &copy.state);
        let offset = to.stance.feet - from.stance.feet;
        (from.stance, from.motor) = (to.stance, to.motor);
        (from.look, from.hands, from.press) = (to.look, to.hands, to.press);
        character.trail.shift(offset);
        character.place_drifted(world, drift);
        character.tell_again(world);

        let replayed = self.ticks.len() - played;
        (0..played).for_each(|_| self.forget_first());
        self.confirmed = Some(tick);
        Ok(Some(Correction {
            offset: narrow(offset).into(),
            replayed,
            missing,
        }))
    }

    /// The ticks that the server has not confirmed, oldest first, with their commands. Send them all
    /// in each packet, and a lost one costs nothing.
    pub fn unconfirmed(&self) -> impl DoubleEndedIterator<Item = (u64, &C)> {
        self.ticks.iter().map(|kept| (kept.number, &kept.command))
    }

    /// Forgets every tick, predicted or confirmed, so that the numbers can start anywhere: for a new
    /// match, or after a state with a wrong number.
    pub fn clear(&mut self) {
        (self.spare).extend(self.ticks.drain(..).map(|kept| kept.bodies));
        (self.confirmed, self.dropped) = (None, None);
    }

    /// Follows the world to a new origin, as [`Character::shift_origin`] does.
    ///
    /// # Errors
    ///
    /// If a coordinate is not finite or is beyond 1e9 m.
    pub fn shift_origin(&mut self, origin: T::Vector) -> Result<(), Error> {
        let origin = check::bounded("origin", origin, MAX_COORDINATE)?;
        let kept = self.ticks.iter_mut().map(|kept| &mut kept.bodies);
        let dropped = self.dropped.iter_mut().map(|(_, bodies)| bodies);
        for (_, body) in kept.chain(dropped).flatten() {
            body.pose.translation.vector -= origin;
            body.centre_of_mass -= origin;
        }
        Ok(())
    }

    fn forget_first(&mut self) {
        if let Some(first) = self.ticks.pop_front() {
            let older = self.dropped.replace((first.number, first.bodies));
            self.spare.extend(older.map(|(_, bodies)| bodies));
        }
    }
}
