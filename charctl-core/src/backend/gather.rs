//! The question that the core asks a backend, and the place for the answer.

use nalgebra::{Isometry3, Matrix3, UnitQuaternion, Vector3};

use super::scene::{Owner, ROUNDING, Region, Scene, Search, Source};
use super::{Avatar, BodyId, BodyKind, ColliderId, Parts, Shortlist, Surface, Types};
use crate::math::{Affine, V3, V3d, capped, is_zero, matrix, narrow, to_lanes, widen};

/// A box along the axes, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least of each coordinate.
    pub min: Vector3<f32>,
    /// The greatest of each coordinate.
    pub max: Vector3<f32>,
}

impl Bounds {
    /// Whether the two boxes share a point.
    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        // One branch, as the answer for each axis is hard to predict.
        let below = |low: V3, high: V3| to_lanes(low).simd_le(to_lanes(high));
        (below(self.min, other.max) & below(other.min, self.max)).all()
    }

    #[inline(always)]
    pub(super) fn of(region: &Region) -> Self {
        let [min, max] = region.corners();
        Self { min, max }
    }

    /// The box around `region` once that is turned by `axes` and centred on `centre`.
    #[inline(always)]
    pub(super) fn around(region: &Region, centre: V3d, axes: &Matrix3<f64>) -> Self {
        let half = widen(region.half_size());
        let half = axes.abs() * half + centre.abs() * f64::from(ROUNDING);
        Self {
            min: narrow(centre - half),
            max: narrow(centre + half),
        }
    }
}

/// Where to gather, and what to leave out.
#[derive(Clone, Debug)]
pub struct Query<'a> {
    tight: Region,
    wide: Region,
    asker: Avatar,
    ignored: &'a [BodyId],
    held: Option<BodyId>,
    sensors: bool,
    list: Option<&'a Shortlist>,
}

impl<'a> Query<'a> {
    #[inline(always)]
    pub(super) fn new(search: &Search<'a>) -> Self {
        let region = match &search.frame.axes {
            None => search.region,
            Some(axes) => search.region.turned(axes),
        };
        let tight = region.placed_at(search.frame.origin);
        Self {
            tight,
            wide: tight.grown(search.lookback),
            asker: search.asker,
            ignored: search.ignored,
            held: search.held,
            sensors: search.sensors,
            list: None,
        }
    }

    /// The same question, with `more` taken into its [`fixed_bounds`](Self::fixed_bounds).
    pub(crate) fn reaching(&self, more: Bounds) -> Self {
        let (tight, wide) = (self.fixed_bounds(), self.bounds());
        let (min, max) = (tight.min.inf(&more.min), tight.max.sup(&more.max));
        Self {
            tight: Region::new(min, max),
            wide: Region::new(min + (wide.min - tight.min), max + (wide.max - tight.max)),
            list: None,
            ..*self
        }
    }

    /// The part of the world to gather from.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        Bounds::of(&self.wide)
    }

    /// A smaller part that is enough for fixed colliders and characters.
    /// Using it is optional, and saves time.
    #[inline]
    pub fn fixed_bounds(&self) -> Bounds {
        Bounds::of(&self.tight)
    }

    /// The same, with `list` if that has all that it can find.
    #[inline]
    pub(crate) fn with_list(&self, list: Option<&'a Shortlist>) -> Self {
        let list = list.filter(|list| list.covers(&self.fixed_bounds(), &self.bounds()));
        Self { list, ..*self }
    }

    /// The colliders of the backend's own [`shortlist`](super::Backend::shortlist) that touch the
    /// bounds, if there is one. Looking at these gives the same as a search.
    #[inline]
    pub fn listed(&self) -> Option<impl Iterator<Item = ColliderId> + use<'a>> {
        Some(self.list?.within(self.tight, self.wide))
    }

    /// Who is asking. If the engine has collision groups, filter by this collider's.
    #[inline]
    pub fn asker(&self) -> Avatar {
        self.asker
    }

    /// Whether sensors are wanted too.
    #[inline]
    pub fn wants_sensors(&self) -> bool {
        self.sensors
    }

    /// Whether a character is moving, and not looking or aiming. A move passes through the tools
    /// that are stuck in characters.
    #[inline]
    pub fn is_for_a_move(&self) -> bool {
        // Nothing else asks for sensors.
        self.sensors
    }

    /// Whether this body is the asker's own, or one that it ignores.
    #[inline]
    pub fn leaves_out(&self, body: BodyId) -> bool {
        body == self.asker.body
            || Some(body) == self.held
            || self.ignored.binary_search(&body).is_ok()
    }
}

/// One collider, but for its shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderInfo {
    /// Its id.
    pub id: ColliderId,
    /// Its body. With none it is fixed.
    pub body: Option<BodyId>,
    /// Its body is known to be fixed. Setting this is optional, and saves asking.
    pub fixed: bool,
    /// Where it is in the world, in metres.
    pub pose: Isometry3<f32>,
    /// A sensor blocks nothing; entering and leaving it are events.
    pub sensor: bool,
    /// How well it bounces off a character, from 0 to 1.
    pub restitution: f32,
    /// Passed on to the game's surface hook.
    pub user_data: u128,
    surface: Surface,
}

impl ColliderInfo {
    /// A solid collider that does not bounce. Set the fields that differ.
    #[inline]
    pub fn new(id: ColliderId, body: Option<BodyId>, pose: Isometry3<f32>) -> Self {
        Self {
            id,
            body,
            pose,
            fixed: false,
            sensor: false,
            restitution: 0.0,
            user_data: 0,
            surface: Surface::Solid,
        }
    }

    /// Says how characters treat all of it. A character's
    /// [hook](crate::Character::set_surfaces) overrules this, unless it answers [`Surface::Solid`].
    #[inline]
    pub fn set_surface<T: Types>(&mut self, surface: Surface<T>) {
        self.surface = surface.plain();
    }
}

/// Takes a backend's colliders. Their shapes may borrow from the world for `'w`.
pub struct Gather<'a, 'w> {
    scene: &'a mut Scene<'w>,
    world: &'w dyn Source,
    search: &'a Search<'a>,
    /// Sorted by id.
    moves: &'w [(BodyId, Isometry3<f64>)],
}

/// What a body's motion changes for its colliders.
struct Motion {
    kind: BodyKind,
    velocity: V3,
    /// Where they have been near the asker.
    region: Region,
    shift: V3,
}

impl<'a, 'w> Gather<'a, 'w> {
    #[inline]
    pub(super) fn new(
        scene: &'a mut Scene<'w>,
        world: &'w dyn Source,
        search: &'a Search<'a>,
    ) -> Self {
        Self {
            scene,
            world,
            search,
            moves: &[],
        }
    }

    /// Takes the colliders of these bodies as moved by so much. They are sorted by id.
    pub(crate) fn move_bodies(&mut self, moves: &'w [(BodyId, Isometry3<f64>)]) {
        self.moves = moves;
    }

    /// Starts a collider. Add its shape to what this returns.
    #[inline(always)]
    pub fn collider(&mut self, info: &ColliderInfo) -> Parts<'_, 'w> {
        let search = self.search;
        let mut owner = Owner {
            collider: info.id,
            body: info.body,
            kind: BodyKind::Fixed,
            sensor: info.sensor,
            surface: info.surface,
            restitution: info.restitution,
            velocity: V3::zeros(),
            solid: !info.sensor,
        };
        let mut origin = widen(info.pose.translation.vector);
        let (mut region, mut rotation) = (search.region, info.pose.rotation);
        if let Some(motion) = info
            .body
            .filter(|_| !info.fixed)
            .and_then(|id| self.motion_of(id))
        {
            (owner.kind, owner.velocity, region) = (motion.kind, motion.velocity, motion.region);
            if !self.moves.is_empty() {
                (origin, rotation) = self.moved(info);
            }
            origin += widen(motion.shift);
        }
        let mut origin = origin - search.frame.origin;
        let mut axes = None;
        if !is_zero(rotation.imag()) || search.frame.axes.is_some() {
            let pose = search.frame.turned_in(Affine {
                linear: matrix(&rotation),
                shift: origin,
            });
            (axes, origin) = (Some(pose.linear), pose.shift);
        }
        Parts {
            scene: self.scene,
            world: self.world,
            search,
            owner,
            settled: None,
            user_data: info.user_data,
            axes,
            origin,
            region,
        }
    }

    /// A collider's origin and rotation, after its body's share of `moves`.
    #[cold]
    fn moved(&self, info: &ColliderInfo) -> (V3d, UnitQuaternion<f32>) {
        let (origin, rotation) = (widen(info.pose.translation.vector), info.pose.rotation);
        let Ok(index) = (self.moves).binary_search_by_key(&info.body, |(id, _)| Some(*id)) else {
            return (origin, rotation);
        };
        let by = &self.moves[index].1;
        (
            by.rotation * origin + by.translation.vector,
            by.rotation.cast() * rotation,
        )
    }

    /// `None` for a fixed body.
    #[inline(never)]
    fn motion_of(&mut self, id: BodyId) -> Option<Motion> {
        let search = self.search;
        let body = self.world.body(id).filter(|b| b.kind != BodyKind::Fixed)?;
        // A loose body's spin is mostly rolling, which sweeps no space.
        let velocity = if body.kind == BodyKind::Kinematic {
            body.velocity_at(narrow(search.asker_at))
        } else {
            body.velocity
        };
        self.scene.has_motion |= velocity != V3::zeros();
        let mut motion = Motion {
            kind: body.kind,
            velocity: search.frame.vector_in(velocity),
            region: search.region,
            shift: V3::zeros(),
        };
        if body.kind != BodyKind::Character {
            let relative = motion.velocity * search.dt - search.carried;
            motion.region = search.region.swept(capped(relative, search.lookback));
            if let Some(&(_, shift)) = search.shifts.iter().find(|(moved, _)| *moved == id) {
                motion.shift = shift;
            }
        }
        Some(motion)
    }

    /// Whether no more pieces fit. Stop gathering then.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.scene.overflowed
    }
}
