//! One check's world, and the means to question it.

use std::fmt::Display;
use std::marker::PhantomData;

use nalgebra::UnitQuaternion;

use super::{Feature, Harness, TestBody, Verdict};
use crate::backend::{
    Avatar, Backend, BodyChange, BodyId, BodyKind, BodyState, ColliderId, Frame, Region, Scene,
    Search, Types,
};
use crate::geometry::capsule::Axis;
use crate::math::{V3, widen};
use crate::{Character, Config, Error};

/// Not the Earth's, so that a backend cannot pass by assuming it. In m/s².
pub(super) const GRAVITY: V3 = V3::new(0.0, -12.0, 0.0);
/// In seconds.
pub(super) const DT: f32 = 1.0 / 60.0;
/// Engines put a resting body to sleep within this many steps.
const STEPS_TO_SLEEP: u32 = 360;
/// How far a length, a speed or a mass may be out, in its own unit.
pub(super) const TOLERANCE: f32 = 1e-3;
/// A probe is this far from the surface that it looks for, in metres.
const GAP: f32 = 0.05;
/// Where the character that asks the questions waits, clear of every check's bodies.
const ASIDE: V3 = V3::new(-40.0, 30.0, -40.0);
/// Farther than any piece of a gather, in metres.
const ANYWHERE: f32 = 1e4;

/// `Err` ends a check early, as failed or skipped.
pub(super) type Checked<V = ()> = Result<V, Verdict>;

/// What [`Harness::add`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ids {
    pub collider: ColliderId,
    pub body: Option<BodyId>,
}

/// A piece that a gather was handed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seen {
    pub ids: Ids,
    pub part: u32,
    pub sensor: bool,
    /// From the middle of the search, in metres.
    pub distance: f32,
}

pub(super) struct Bench<T: Types, H> {
    pub world: H,
    pub asker: Character<T>,
}

impl<T: Types, H: Harness<T>> Bench<T, H> {
    pub(super) fn new(mut world: H) -> Checked<Self> {
        let asker = Character::spawn(&mut world.backend(), Config::default(), ASIDE.into());
        Ok(Self {
            asker: accepted(asker)?,
            world,
        })
    }

    pub(super) fn need(&self, feature: Feature) -> Checked {
        let has = match feature {
            Feature::Avatars => self.asker.avatar() != Avatar::NONE,
            _ => H::FEATURES.contains(&feature),
        };
        has.then_some(()).ok_or(Verdict::Skipped(feature))
    }

    pub(super) fn add(&mut self, body: &TestBody) -> Checked<Ids> {
        body.needs().try_for_each(|feature| self.need(feature))?;
        let (collider, body) = self.world.add(body);
        Ok(Ids {
            collider: T::collider_id(collider),
            body: body.map(T::body_id),
        })
    }

    /// Adds one that is kinematic or dynamic.
    pub(super) fn add_moving(&mut self, body: &TestBody) -> Checked<BodyId> {
        let id = self.add(body)?.body;
        id.ok_or_else(|| failure("`add` to return a body for what moves", "none"))
    }

    /// Adds a floor whose top is at height 0.
    pub(super) fn add_floor(&mut self) -> Checked<Ids> {
        let half = V3::new(20.0, 0.5, 20.0);
        self.add(&TestBody::cuboid(BodyKind::Fixed, V3::y() * -0.5, half))
    }

    /// Adds a floor and a [`cube`] on it, and leaves that long enough to fall asleep.
    pub(super) fn add_sleeper(&mut self) -> Checked<BodyId> {
        self.add_floor()?;
        let id = self.add_moving(&cube(BodyKind::Dynamic, V3::y() * 0.5))?;
        self.step(STEPS_TO_SLEEP);
        Ok(id)
    }

    /// Removes it, and steps, as an engine may need that to forget it.
    pub(super) fn remove(&mut self, ids: Ids) {
        self.world
            .remove(T::collider(ids.collider), ids.body.map(T::body));
        self.step(1);
    }

    pub(super) fn step(&mut self, steps: u32) {
        for _ in 0..steps {
            self.world.step(DT);
        }
    }

    pub(super) fn body(&mut self, id: BodyId) -> Checked<BodyState> {
        let body = self.world.backend().body(id);
        body.ok_or_else(|| failure("`body` to know a body that is in the world", "`None`"))
    }

    pub(super) fn change(&mut self, id: BodyId, edit: impl FnOnce(&mut BodyChange)) {
        let mut change = BodyChange::default();
        edit(&mut change);
        self.world.backend().change_body(id, &change);
    }

    pub(super) fn spawn(&mut self, feet: V3) -> Checked<Character<T>> {
        let mut backend = self.world.backend();
        accepted(Character::spawn(
            &mut backend,
            Config::default(),
            feet.into(),
        ))
    }

    /// The asker's search of all within `reach` metres of `centre` along each axis.
    pub(super) fn search<'s>(&self, centre: V3, reach: f32) -> Search<'s> {
        Search::new(
            Frame::new(widen(centre), &UnitQuaternion::identity()),
            Region::default().grown(reach),
            self.asker.avatar(),
        )
    }

    /// What the backend hands over, nearest first.
    pub(super) fn gather(&mut self, search: &Search<'_>) -> Checked<Vec<Seen>> {
        let backend = self.world.backend();
        let source = (&backend, PhantomData::<T>);
        let mut scene = Scene::default();
        accepted(scene.gather(&source, search))?;
        let mut seen = Vec::new();
        let middle = Axis::point(V3::zeros());
        scene.pieces.near(
            &middle,
            ANYWHERE,
            |_| true,
            |_, tag, proximity| {
                let owner = &scene.owners[tag.owner as usize];
                seen.push(Seen {
                    ids: Ids {
                        collider: owner.collider,
                        body: owner.body,
                    },
                    part: tag.part,
                    sensor: owner.sensor,
                    distance: proximity.distance,
                });
            },
        );
        seen.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        Ok(seen)
    }

    /// What the backend hands over within `reach` metres of `centre`, nearest first.
    pub(super) fn around(&mut self, centre: V3, reach: f32) -> Checked<Vec<Seen>> {
        self.gather(&self.search(centre, reach))
    }

    /// Expects a surface through `point` that faces the unit vector `outward`, by a gather that
    /// only just reaches it.
    pub(super) fn expect_surface(&mut self, point: V3, outward: V3) -> Checked<Seen> {
        let probe = point + outward * GAP;
        let found = match self.around(probe, 1.2 * GAP)?.first() {
            Some(seen) if (seen.distance - GAP).abs() <= TOLERANCE => return Ok(*seen),
            Some(seen) => format!("one {:.3} m from it", seen.distance),
            None => "nothing".into(),
        };
        let probe = probe.shown();
        Err(failure(format!("a surface {GAP} m from {probe}"), found))
    }
}

/// A cube of 1 m and 20 kg.
pub(super) fn cube(kind: BodyKind, centre: V3) -> TestBody {
    TestBody {
        mass: 20.0,
        ..TestBody::cuboid(kind, centre, V3::repeat(0.5))
    }
}

pub(super) fn failure(expected: impl Display, found: impl Display) -> Verdict {
    Verdict::Failed(format!("expected {expected}, found {found}"))
}

pub(super) fn expect(holds: bool, expected: impl Display, found: impl Display) -> Checked {
    holds.then_some(()).ok_or_else(|| failure(expected, found))
}

/// Fails a check in which the character refused a call.
pub(super) fn accepted<V>(result: Result<V, Error>) -> Checked<V> {
    result.map_err(|error| failure("no error", format!("that {error}")))
}

/// A number or a vector.
pub(super) trait Measure: Copy {
    fn distance(self, other: Self) -> f32;
    fn shown(self) -> String;
}

impl Measure for f32 {
    fn distance(self, other: Self) -> f32 {
        (self - other).abs()
    }

    fn shown(self) -> String {
        format!("{self:.3}")
    }
}

impl Measure for V3 {
    fn distance(self, other: Self) -> f32 {
        (self - other).norm()
    }

    fn shown(self) -> String {
        format!("[{:.3}, {:.3}, {:.3}]", self.x, self.y, self.z)
    }
}

pub(super) fn expect_near<M: Measure>(what: &str, found: M, expected: M) -> Checked {
    expect_within(what, found, expected, TOLERANCE)
}

pub(super) fn expect_within<M: Measure>(what: &str, found: M, expected: M, by: f32) -> Checked {
    expect(
        found.distance(expected) <= by,
        format!("{what} to be {}", expected.shown()),
        found.shown(),
    )
}
