//! The tips and targets of one world, as a game sees them.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::backend::{CaptureBackend, Step};
use super::event::CaptureEvent;
use super::find::gather::Gatherer;
use super::state::memory::Memory;
use super::state::options::Options;
use super::state::tool::{State, TOUGHNESS, Target, Tip, Tool};
use super::step::stepper::Stepper;
use super::stored;
use super::world::Timing;
use crate::backend::{BodyId, BodyKind, ColliderId, Plain, Types, length_unit};
use crate::geometry::{Shape, separation};
use crate::math::V3;
use crate::{Character, Config, Error, check};

/// What single precision adds to the distance from a tip to its tool, in metres.
const SURFACE_ERROR: f32 = 1e-6;

/// The tools that can stick in a world, and the targets that they can stick in.
///
/// Give a dynamic body a tip with [`insert`](Self::insert), mark colliders with
/// [`set_penetrable`](Self::set_penetrable), and call [`step`](Self::step) in place of the
/// engine's own step. Bodies and colliders may be removed from the world at any time.
///
/// For rollback, clone it along with the world. Through serde it carries a format version, and
/// loading refuses one that is newer, corrupt or invalid. Its [events](Self::events) are not
/// stored.
#[derive(Clone, Debug, PartialEq)]
pub struct Tips<T: Types = Plain> {
    state: State,
    events: Vec<CaptureEvent<T>>,
}

/// Where a tool is stuck.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stuck<T: Types = Plain> {
    /// The collider that it is in.
    pub target: T::Collider,
    /// How far the tip is past the entry point, along its axis, in metres.
    pub depth: f32,
}

impl<T: Types> Default for Tips<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Types> Serialize for Tips<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        stored::save(&self.state, serializer)
    }
}

impl<'de, T: Types> Deserialize<'de> for Tips<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self {
            state: stored::load(deserializer)?,
            events: Vec::new(),
        })
    }
}

impl<T: Types> Tips<T> {
    /// With no tools and no targets.
    pub fn new() -> Self {
        Self {
            state: State::default(),
            events: Vec::new(),
        }
    }

    /// Gives `tool` a tip at `point` (metres) that goes in along `axis`, both in the body's frame.
    /// It replaces any tip that the body has, and is on. A stuck tool stays stuck.
    ///
    /// # Errors
    ///
    /// If `point` or `axis` is not finite, `axis` is zero, `tool` is removed or not dynamic, or
    /// `point` is over `tip_surface_tolerance` from the surface of its solid colliders.
    pub fn insert(
        &mut self,
        world: &impl CaptureBackend<T>,
        tool: T::Body,
        point: T::Vector,
        axis: T::Vector,
        config: impl Into<Config>,
    ) -> Result<(), Error> {
        let (body, config) = (T::body_id(tool), config.into());
        let (point, axis) = (point.into(), check::direction("axis", axis.into())?);
        check::bounded("point", point, check::MAX_COORDINATE)?;
        let state = world.body(body).ok_or(Error::BodyRemoved { body })?;
        if state.kind != BodyKind::Dynamic || state.soft {
            return Err(Error::NotDynamic { body });
        }
        let (distance, collider) =
            surface_near(world, body, point).ok_or(Error::NoSolidShape { body })?;
        let limit = config.tip_surface_tolerance();
        if distance > limit + SURFACE_ERROR * length_unit(world) {
            return Err(Error::TipOffSurface { distance, limit });
        }
        let tip = Tip {
            point,
            axis,
            collider,
            options: Options::of(&config),
        };
        let memory = Memory::default();
        let mut tool = Tool {
            body,
            tip,
            enabled: true,
            held: false,
            is_removed: false,
            memory,
            embedding: None,
        };
        match self.state.find_tool(body) {
            Ok(index) => {
                tool.embedding = self.state.tools[index].embedding.take();
                self.state.tools[index] = tool;
            }
            Err(index) => self.state.tools.insert(index, tool),
        }
        Ok(())
    }

    /// Takes the tip off a body that stays in the world, [releases](Self::release) it, and tells
    /// whether it had one.
    pub fn remove(&mut self, tool: T::Body) -> bool {
        self.release(tool);
        self.state
            .tool_mut(T::body_id(tool))
            .map(|tool| tool.is_removed = true)
            .is_some()
    }

    /// Switches a tip on or off. A stuck tool stays stuck.
    ///
    /// # Errors
    ///
    /// If the body has no tip.
    pub fn set_enabled(&mut self, tool: T::Body, enabled: bool) -> Result<(), Error> {
        let body = T::body_id(tool);
        self.state
            .tool_mut(body)
            .ok_or(Error::NoTip { body })?
            .enabled = enabled;
        Ok(())
    }

    /// Lets tools stick in `target`. `toughness` scales their `resistance` there; 1 leaves it.
    ///
    /// # Errors
    ///
    /// If the collider has been removed, or `toughness` is not from 1e-6 to 1e6.
    pub fn set_penetrable(
        &mut self,
        world: &impl CaptureBackend<T>,
        target: T::Collider,
        toughness: f32,
    ) -> Result<(), Error> {
        check::number("toughness", toughness, TOUGHNESS[0], TOUGHNESS[1])?;
        let collider = T::collider_id(target);
        let has_body = world
            .collider(collider)
            .ok_or(Error::ColliderRemoved { collider })?
            .body
            .is_some();
        let targets = &mut self.state.targets;
        // Steps never look at a target with no body, so they do not notice its removal. Drop
        // removed targets here, before the list grows.
        if targets.len() == targets.capacity() {
            targets.retain(|target| world.collider(target.collider).is_some());
            targets.reserve(targets.len());
        }
        let target = Target {
            collider,
            toughness,
            has_body,
            is_new: true,
        };
        match self.state.find_target(collider) {
            Ok(index) => self.state.targets[index] = target,
            Err(index) => self.state.targets.insert(index, target),
        }
        Ok(())
    }

    /// Makes `target` an ordinary solid again. Tools that are stuck in it stay.
    pub fn set_impenetrable(&mut self, target: T::Collider) {
        if let Ok(index) = self.state.find_target(T::collider_id(target)) {
            self.state.targets.remove(index);
        }
    }

    /// Ties tools to a character's hands. Call it for each character before each step.
    ///
    /// A tool that the character holds has its tip off, is pulled out if it is stuck, and is
    /// carried and thrown point first.
    pub fn watch(&mut self, character: &mut Character<T>) {
        if let Some(axis) = character.held().and_then(|body| self.hold(body)) {
            // A tip's axis is a unit vector, so this cannot fail.
            let _ = character.aim_held(axis);
        }
    }

    /// As [`watch`](Self::watch), for a tool that is held in some other way during the next step.
    /// Gives the tip's axis in the body's frame, or `None` if the body has no tip.
    pub fn hold(&mut self, tool: T::Body) -> Option<T::Vector> {
        let tool = self.state.tool_mut(T::body_id(tool))?;
        tool.held = true;
        Some(tool.tip.axis.into())
    }

    /// Advances the world by its time step, in place of the engine's own step.
    ///
    /// With no tip near a target this is one step of the engine. Otherwise it is up to four
    /// shorter ones that add up to it.
    ///
    /// # Errors
    ///
    /// If the world's time step is negative or not finite.
    pub fn step(&mut self, world: &mut impl CaptureBackend<T>) -> Result<(), Error> {
        self.run(world, None)
    }

    /// As [`step`](Self::step), with the game's hooks and event handler.
    ///
    /// # Errors
    ///
    /// As for [`step`](Self::step).
    pub fn step_with_events<W: CaptureBackend<T>>(
        &mut self,
        world: &mut W,
        hooks: &W::Hooks<'_>,
        events: &W::Events<'_>,
    ) -> Result<(), Error> {
        self.run(world, Some((hooks, events)))
    }

    /// Whether any body has a tip, or has yet to come out after losing one. If not, the engine's own
    /// step does the same as [`step`](Self::step).
    pub fn has_tools(&self) -> bool {
        !self.state.tools.is_empty()
    }

    /// What happened to tools in the last step.
    pub fn events(&self) -> &[CaptureEvent<T>] {
        &self.events
    }

    /// Where `tool` is stuck, if it is.
    pub fn stuck(&self, tool: T::Body) -> Option<Stuck<T>> {
        let embedding = self.state.tool(T::body_id(tool))?.embedding.as_ref()?;
        let attachment = embedding
            .attachment
            .as_ref()
            .filter(|attachment| !attachment.is_released)?;
        Some(Stuck {
            target: T::collider(embedding.target),
            depth: attachment.depth.max(0.0),
        })
    }

    /// Frees a stuck tool, and tells whether it was stuck. The next step takes its joint away and
    /// reports the event. The tool collides with its target again once it is clear of it.
    pub fn release(&mut self, tool: T::Body) -> bool {
        let attachment = self
            .state
            .tool_mut(T::body_id(tool))
            .and_then(|tool| tool.embedding.as_mut()?.attachment.as_mut());
        attachment.is_some_and(|attachment| !std::mem::replace(&mut attachment.is_released, true))
    }

    /// Follows the world when the game makes the point `origin` (metres) its new origin, as
    /// [`Character::shift_origin`] does. Stuck tools stay stuck.
    ///
    /// # Errors
    ///
    /// If a coordinate is not finite or is beyond 1e9 m.
    pub fn shift_origin(&mut self, origin: T::Vector) -> Result<(), Error> {
        let origin = check::bounded("origin", origin, check::MAX_COORDINATE)?;
        for tool in &mut self.state.tools {
            tool.shift_origin(origin);
        }
        Ok(())
    }

    fn run<W: CaptureBackend<T>>(
        &mut self,
        world: &mut W,
        callbacks: Option<(&W::Hooks<'_>, &W::Events<'_>)>,
    ) -> Result<(), Error> {
        let timing = world.timing();
        check::dt(timing.dt)?;
        let timing = Timing {
            substeps: timing.substeps.max(1),
            ..timing
        };
        self.events.clear();
        let mut step = Step(Stepper::begin(
            world,
            timing,
            &mut self.state,
            &mut self.events,
        ));
        world.run(&mut step, callbacks);
        step.0.finish(world);
        Ok(())
    }
}

/// How far `point` is from the surface of a body, inside or out, and the collider that is nearest.
fn surface_near<T: Types>(
    world: &impl CaptureBackend<T>,
    body: BodyId,
    point: V3,
) -> Option<(f32, ColliderId)> {
    let (gatherer, point) = (Gatherer::new(world), Shape::Point(point).into());
    let parts = gatherer.parts(body);
    let distances = parts
        .iter()
        .map(|(collider, part)| (separation(&point, part).distance, *collider));
    // Take the least signed distance, so that a point on one part but deep in another fails.
    distances
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(distance, collider)| (distance.abs(), collider))
}
