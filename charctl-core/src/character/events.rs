//! What changed in a move, for games that react to it.

use crate::backend::{ColliderId, Plain, Types};
use crate::math::across;
use crate::mover::{Jump, Lists, Mode, Plan, Request, Stance, Touched, share};

/// Room for a corner's colliders, so that a warm move does not allocate.
const RESERVED_CONTACTS: usize = 3;
const RESERVED_SENSORS: usize = 2;

/// Something that happened in a move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event<T: Types = Plain> {
    /// It touched a collider that it did not touch in the move before.
    ContactBegan(T::Collider),
    /// It no longer touches a collider, which may have been removed.
    ContactEnded(T::Collider),
    /// It came onto the ground.
    #[non_exhaustive]
    Landed {
        /// How fast it and the ground were closing along `up`, in m/s.
        speed: f32,
    },
    /// It jumped, fell or lost its ground.
    LeftGround,
    /// It became trapped between solids with no room. [`Outcome::crushed`](crate::Outcome::crushed)
    /// tells for how long.
    Crushed,
    /// It entered a sensor.
    SensorEntered(T::Collider),
    /// It left a sensor, which may have been removed.
    SensorLeft(T::Collider),
    /// It lost a held body that was stuck, squeezed into it, or removed.
    LostGrip(T::Body),
}

/// Something that happened in a move, for animation and sound.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum MotorEvent {
    /// It jumped.
    Jumped(Jump),
    /// Its mode is not what it was after the move before.
    #[non_exhaustive]
    ModeChanged {
        /// The mode that ended.
        from: Mode,
        /// The mode that began.
        to: Mode,
    },
}

/// What the last move's [`MotorEvent`]s follow from.
#[derive(Clone, Copy, Debug)]
pub(super) struct MotorChanges {
    jumped: Option<Jump>,
    mode_before: Mode,
}

impl MotorChanges {
    /// For a move from `before`.
    #[inline]
    pub(super) fn of(before: &Stance, jumped: Option<Jump>) -> Self {
        Self {
            jumped,
            mode_before: before.mode,
        }
    }

    pub(super) fn events(self, to: Mode) -> impl Iterator<Item = MotorEvent> {
        let from = self.mode_before;
        let change = (from != to).then_some(MotorEvent::ModeChanged { from, to });
        self.jumped
            .map(MotorEvent::Jumped)
            .into_iter()
            .chain(change)
    }
}

impl Event {
    pub(super) fn typed<T: Types>(&self) -> Event<T> {
        match *self {
            Event::ContactBegan(collider) => Event::ContactBegan(T::collider(collider)),
            Event::ContactEnded(collider) => Event::ContactEnded(T::collider(collider)),
            Event::Landed { speed } => Event::Landed { speed },
            Event::LeftGround => Event::LeftGround,
            Event::Crushed => Event::Crushed,
            Event::SensorEntered(collider) => Event::SensorEntered(T::collider(collider)),
            Event::SensorLeft(collider) => Event::SensorLeft(T::collider(collider)),
            Event::LostGrip(body) => Event::LostGrip(T::body(body)),
        }
    }
}

/// What the last move ended with, to tell what is new in the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ContactHistory {
    pub touching: Vec<ColliderId>,
    pub sensors: Vec<ColliderId>,
    pub crushed: bool,
}

impl ContactHistory {
    pub(super) fn reserve(&mut self) {
        self.touching.reserve_exact(RESERVED_CONTACTS);
        self.sensors.reserve_exact(RESERVED_SENSORS);
    }

    /// As `clone_from`, in the memory that it has.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.touching.clone_from(&other.touching);
        self.sensors.clone_from(&other.sensors);
        self.crushed = other.crushed;
    }

    /// Takes in a move from `before`, and replaces `events` with what is new in it.
    #[inline]
    pub(super) fn update(
        &mut self,
        before: &Stance,
        request: &Request,
        plan: &Plan,
        lists: &Lists,
        events: &mut Vec<Event>,
    ) {
        events.clear();
        let touches = share(&lists.touches, &plan.touches);
        // Most moves stay on the one collider that the last one touched, and in no sensor.
        let is_as_before = matches!((touches, &self.touching[..]), ([touch], [last]) if touch.collider == *last)
            && before.ground.is_some() == plan.stance.ground.is_some()
            && plan.sensors.is_empty()
            && self.sensors.is_empty()
            && plan.crushed == self.crushed;
        if !is_as_before {
            self.note_changes(before, request, plan, lists, events);
        }
    }

    #[inline(never)]
    fn note_changes(
        &mut self,
        before: &Stance,
        request: &Request,
        plan: &Plan,
        lists: &Lists,
        events: &mut Vec<Event>,
    ) {
        let touches = share(&lists.touches, &plan.touches);
        // This needs the contacts of the move before.
        let landing = match (&before.ground, &plan.stance.ground) {
            (None, Some(_)) if request.is_set_down => Some(0.0),
            (None, Some(_)) => Some(self.landing_speed(request, plan, touches)),
            _ => None,
        };

        let colliders = touches.iter().map(|touch| touch.collider);
        if !colliders.eq(self.touching.iter().copied()) {
            self.update_touching(touches, events);
        }
        if !(plan.sensors.is_empty() && self.sensors.is_empty()) {
            self.update_sensors(share(&lists.sensors, &plan.sensors), events);
        }

        let has_left = before.ground.is_some() && plan.stance.ground.is_none();
        events.extend(has_left.then_some(Event::LeftGround));
        events.extend(landing.map(|speed| Event::Landed { speed }));
        events.extend((plan.crushed && !self.crushed).then_some(Event::Crushed));
        self.crushed = plan.crushed;
    }

    fn update_touching(&mut self, touches: &[Touched], events: &mut Vec<Event>) {
        self.touching.retain(|&collider| {
            let stays = touches.iter().any(|touch| touch.collider == collider);
            events.extend((!stays).then_some(Event::ContactEnded(collider)));
            stays
        });
        for touch in touches {
            if !self.touching.contains(&touch.collider) {
                self.touching.push(touch.collider);
                events.push(Event::ContactBegan(touch.collider));
            }
        }
    }

    /// A sensor that was crossed within the move is entered and then left.
    fn update_sensors(&mut self, sensors: &[(ColliderId, bool)], events: &mut Vec<Event>) {
        for &(collider, _) in sensors {
            if !self.sensors.contains(&collider) {
                self.sensors.push(collider);
                events.push(Event::SensorEntered(collider));
            }
        }
        self.sensors.retain(|&collider| {
            let stays = sensors.contains(&(collider, true));
            events.extend((!stays).then_some(Event::SensorLeft(collider)));
            stays
        });
    }

    /// How fast the character and the ground that it came onto were closing along `up`, in m/s.
    fn landing_speed(&self, request: &Request, plan: &Plan, touches: &[Touched]) -> f32 {
        let up = plan.stance.up;
        let velocity =
            request.translation / request.dt + (plan.start_velocity - plan.stance.frame_velocity);
        let fall = -velocity.dot(&up);
        // A steep slope takes the part of a fall that goes into it, so it lands more slowly.
        let slopes = touches
            .iter()
            .filter(|touch| touch.blocks && self.touching.contains(&touch.collider));
        let borne = slopes.map(|Touched { normal, .. }| {
            let (upward, away) = (normal.dot(&up).max(0.0), across(velocity, up).dot(normal));
            (fall * upward - away.max(0.0)) * upward
        });
        let speed = fall - borne.fold(0.0, f32::max);
        if speed.is_finite() {
            speed.max(0.0)
        } else {
            0.0
        }
    }
}
