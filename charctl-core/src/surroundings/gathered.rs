//! Gathers the pieces, keeps them, and says which of them block.

use std::cell::Cell;

use super::contacts::{Contact, Contacts, Key, List, Pool, Role, drop_seams};
use super::convoy::{Convoy, is_immovable};
use crate::Error;
use crate::backend::{
    Avatar, BodyId, BodyKind, Frame, Owner, Region, Scene, Search, Source, Surface, SurfaceHook,
};
use crate::geometry::capsule::Proximity;
use crate::geometry::pieces::{PieceId, Pieces, Tag};
use crate::math::{V3, V3d, widen};
use crate::shape::{Figure, Volume};
use crate::tolerance::Tolerance;
use crate::tuning::{Limits, Tuning};

/// The most distances that one move may find.
const MAX_WORK: usize = 30_000_000;
/// What one query costs besides its pieces, in units of one distance.
const QUERY_COST: usize = 16;
const RESERVED: usize = 256;

/// A bound that cut a move short. The character stopped on the safe side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The move was longer than 2,000 radii.
    Length,
    /// More than [`MAX_PIECES`](crate::backend::MAX_PIECES) pieces were within reach at once.
    Pieces,
    /// The move needed more than 30 million distances to pieces.
    Iterations,
}

/// Why a move or a query ended early.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stop {
    Limit(Limit),
    Error(Error),
}

impl Stop {
    /// For a query, which has no way to stop short.
    pub(crate) fn into_error(self) -> Error {
        match self {
            Self::Limit(_) => Error::TooManyPieces,
            Self::Error(error) => error,
        }
    }
}

/// What a gather takes.
#[derive(Clone, Copy)]
pub(crate) struct Filter<'a> {
    pub avatar: Avatar,
    /// Sorted.
    pub ignored: &'a [BodyId],
    pub held: Option<BodyId>,
    pub hook: Option<&'a SurfaceHook>,
    pub sensors: bool,
    /// Bodies that crossed the region in this many seconds before now are taken too.
    pub dt: f32,
}

/// Which of the gathered solids block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Obstacles {
    All,
    /// All but the bodies that are shoving the character.
    Bystanders,
    /// Fixed and kinematic bodies.
    Immovable,
    Convoy(Convoy),
    /// Fixed and kinematic bodies, but for this convoy.
    Beside(Convoy),
    /// Fixed bodies and this convoy.
    FixedAnd(Convoy),
    Fixed,
}

/// The memory that surroundings work in. Nothing in it affects the next ones.
pub(crate) struct Memory {
    scene: Scene<'static>,
    pool: Pool,
    changes: Changes,
}

/// How the surroundings differ from the world as it was gathered.
struct Changes {
    /// Pieces that the character may overlap, because it already does, and by how much.
    allowances: Vec<(PieceId, f32)>,
    /// Bodies that ran into the character in the last step, and how far back that puts them.
    shovers: Vec<(BodyId, V3)>,
    /// Characters that block nothing in this move.
    passed: Vec<BodyId>,
    /// Goes up with every change, which makes the lists of contacts from before it stale.
    revision: u64,
}

fn is_passed(changes: &Changes, owner: &Owner) -> bool {
    (owner.body).is_some_and(|body| changes.passed.contains(&body))
}

impl Memory {
    pub(crate) fn reserved() -> Self {
        Self {
            scene: Scene::reserved(),
            pool: Pool::reserved(),
            changes: Changes {
                allowances: Vec::with_capacity(RESERVED),
                shovers: Vec::with_capacity(RESERVED),
                passed: Vec::with_capacity(RESERVED),
                revision: 0,
            },
        }
    }

    /// Runs `task` on an empty scene.
    #[inline(always)]
    pub(crate) fn with_scene<'w, R>(&mut self, task: impl FnOnce(&mut Scene<'w>) -> R) -> R {
        self.scene.lend(task)
    }

    /// Runs `task` on surroundings that have gathered nothing yet.
    #[inline]
    pub(crate) fn with<'w, R>(
        &mut self,
        world: &'w dyn Source,
        tuning: &Tuning,
        filter: Filter<'_>,
        frame: Frame,
        task: impl FnOnce(&mut Surroundings<'_, 'w>) -> R,
    ) -> R {
        self.changes.allowances.clear();
        self.changes.shovers.clear();
        self.changes.passed.clear();
        self.changes.revision += 1;
        self.scene.lend(|scene| {
            task(&mut Surroundings {
                limits: *tuning.limits(),
                tolerance: *tuning.tolerance(),
                frame,
                world,
                filter,
                max_impact_speed: tuning.max_impact_speed(),
                carried: V3::zeros(),
                asker_at: frame.point_out(V3::y() * (tuning.height() / 2.0)),
                scene,
                region: None,
                has_one_way: false,
                has_sensors: false,
                pool: &self.pool,
                changes: &mut self.changes,
                work: Cell::new(0),
            })
        })
    }
}

/// The pieces near one character. They borrow from the world for `'w`.
pub(crate) struct Surroundings<'m, 'w> {
    pub limits: Limits,
    pub tolerance: Tolerance,
    frame: Frame,

    world: &'w dyn Source,
    filter: Filter<'m>,
    max_impact_speed: f32,
    /// How far the character's frame took it in the last step.
    carried: V3,
    /// The point of the world at which a turning body's velocity is taken. It is the same for every
    /// gather, because where a move gathers depends on how fast its frame is.
    asker_at: V3d,

    scene: &'m mut Scene<'w>,
    /// What `scene` covers.
    region: Option<Region>,
    has_one_way: bool,
    has_sensors: bool,

    pool: &'m Pool,
    changes: &'m mut Changes,
    /// Distances found so far.
    work: Cell<usize>,
}

impl<'m, 'w> Surroundings<'m, 'w> {
    #[inline]
    pub(crate) fn frame(&self) -> &Frame {
        &self.frame
    }

    #[inline]
    pub(crate) fn world(&self) -> &'w dyn Source {
        self.world
    }

    #[inline]
    pub(crate) fn pieces(&self) -> &Pieces<'w> {
        &self.scene.pieces
    }

    #[inline]
    pub(crate) fn owners(&self) -> &[Owner] {
        &self.scene.owners
    }

    #[inline]
    pub(crate) fn owner(&self, tag: Tag) -> &Owner {
        &self.scene.owners[tag.owner as usize]
    }

    #[inline]
    pub(crate) fn has_one_way(&self) -> bool {
        self.has_one_way
    }

    #[inline]
    pub(crate) fn has_sensors(&self) -> bool {
        self.has_sensors
    }

    /// Whether anything near may be moving in the world.
    #[inline]
    pub(crate) fn has_motion(&self) -> bool {
        self.scene.has_motion
    }

    /// Sets how far the character's frame took it in the last step. That takes a new gather.
    pub(crate) fn set_carried(&mut self, carried: V3) {
        self.asker_at += widen(self.frame.vector_out(carried - self.carried));
        (self.carried, self.region) = (carried, None);
    }

    /// How far something at `velocity` went in the last step, as seen from the character's frame.
    #[inline]
    pub(crate) fn relative_motion(&self, velocity: V3) -> V3 {
        velocity * self.filter.dt - self.carried
    }

    /// Whether the move has done all the work that it may.
    #[inline]
    pub(crate) fn is_spent(&self) -> bool {
        self.work.get() > MAX_WORK
    }

    #[inline]
    pub(crate) fn covers(&self, region: &Region) -> bool {
        self.region.is_some_and(|covered| covered.contains(region))
    }

    /// Moves the frame's origin to `origin`, and gathers `region` around that. Every solid blocks
    /// afterward. After an error, the pieces that could be read are still there.
    pub(crate) fn gather(&mut self, origin: V3, region: Region) -> Result<(), Stop> {
        self.frame.origin = self.frame.point_out(origin);
        self.region = None;
        self.changes.revision += 1;
        let filter = &self.filter;
        let search = Search {
            frame: self.frame,
            region,
            rounding: 0.0,
            usual_reach: self.limits.usual_reach,
            lookback: self.max_impact_speed * filter.dt,
            dt: filter.dt,
            carried: self.carried,
            asker_at: self.asker_at,
            asker: filter.avatar,
            ignored: filter.ignored,
            held: filter.held,
            sensors: filter.sensors,
            hook: filter.hook,
            shifts: &self.changes.shovers,
        };
        self.scene
            .gather(self.world, &search)
            .map_err(Stop::Error)?;
        self.spend(self.scene.pieces.len());
        if self.scene.overflowed {
            return Err(Stop::Limit(Limit::Pieces));
        }
        self.region = Some(region);
        if !self.changes.passed.is_empty() {
            self.open_passed();
        }
        let owners = &self.scene.owners;
        self.has_one_way = owners
            .iter()
            .any(|owner| matches!(owner.surface, Surface::OneWay));
        self.has_sensors = owners.iter().any(|owner| owner.sensor);
        Ok(())
    }

    /// Lets only `obstacles` block, and of the one-way owners only those for which `holds` is true.
    pub(crate) fn choose_obstacles(
        &mut self,
        obstacles: Obstacles,
        holds: impl Fn(&Self, usize) -> bool,
    ) {
        self.changes.revision += 1;
        for index in 0..self.scene.owners.len() {
            let owner = &self.scene.owners[index];
            self.scene.owners[index].solid = self.is_among(owner, obstacles)
                && (owner.surface != Surface::OneWay || holds(self, index));
        }
    }

    fn is_among(&self, owner: &Owner, obstacles: Obstacles) -> bool {
        !owner.sensor
            && !is_passed(self.changes, owner)
            && match (obstacles, owner.kind) {
                (Obstacles::All, _)
                | (Obstacles::Fixed | Obstacles::FixedAnd(_), BodyKind::Fixed) => true,
                (Obstacles::Bystanders, _) => !self.is_shoving(owner.body),
                (Obstacles::Immovable, _) => is_immovable(owner),
                (Obstacles::Convoy(convoy) | Obstacles::FixedAnd(convoy), _) => {
                    convoy.contains(owner)
                }
                (Obstacles::Beside(convoy), _) => is_immovable(owner) && !convoy.contains(owner),
                _ => false,
            }
    }

    /// Lets the rest of the move pass through `body`.
    pub(crate) fn pass_through(&mut self, body: BodyId) {
        self.changes.passed.push(body);
        self.open_passed();
    }

    #[cold]
    fn open_passed(&mut self) {
        self.changes.revision += 1;
        for owner in &mut self.scene.owners {
            owner.solid &= !is_passed(self.changes, owner);
        }
    }

    /// Notes that `body` ran into the character and is to go back by `shift`, along the world's
    /// axes. A shift takes a new gather to be seen.
    pub(crate) fn add_shover(&mut self, body: BodyId, shift: V3) {
        let shovers = &mut self.changes.shovers;
        match shovers.iter_mut().find(|(known, _)| *known == body) {
            Some((_, earlier)) => *earlier += shift,
            None => shovers.push((body, shift)),
        }
        if shift != V3::zeros() {
            self.region = None;
        }
    }

    #[inline]
    pub(crate) fn is_shoving(&self, body: Option<BodyId>) -> bool {
        let mut shovers = self.changes.shovers.iter();
        shovers.any(|(shover, _)| Some(*shover) == body)
    }

    /// Lets the character stay as far inside the `chosen` pieces as it is. They still block it.
    pub(crate) fn allow_overlaps(
        &mut self,
        shape: &Figure,
        feet: V3,
        chosen: impl Fn(&Owner, &Contact) -> bool,
    ) {
        if self.allows_overlaps() {
            self.forget_overlaps();
        }
        let mut list = self.list(shape, feet, self.tolerance.contact_margin);
        for contact in &mut list.contacts {
            if contact.gap < -self.tolerance.slop && chosen(self.owner(contact.tag), contact) {
                self.changes.allowances.push((contact.piece, -contact.gap));
                contact.gap = 0.0;
            }
        }
        // This list has been corrected, and every other is stale.
        self.changes.revision += 1;
        if let Some(key) = &mut list.key {
            key.revision = self.changes.revision;
        }
        self.pool.give_back(list);
    }

    #[inline]
    pub(crate) fn allows_overlaps(&self) -> bool {
        !self.changes.allowances.is_empty()
    }

    pub(crate) fn forget_overlaps(&mut self) {
        self.changes.allowances.clear();
        self.changes.revision += 1;
    }

    /// Whether no obstacle is in the skin. It costs much less than listing those that touch it.
    #[inline]
    pub(crate) fn is_clear(&self, shape: &Figure, feet: V3) -> bool {
        let (owners, mut is_clear) = (&self.scene.owners, true);
        let skin = shape.padded(feet).grown(-self.tolerance.slop);
        let is_solid = |owner: u32| owners[owner as usize].solid;
        skin.overlaps(&self.scene.pieces, is_solid, |_, _, _| is_clear = false);
        is_clear
    }

    /// The obstacles that touch the skin, or nearly do, with the feet at `feet`.
    #[inline(always)]
    pub(crate) fn contacts(&self, shape: &Figure, feet: V3) -> Contacts<'m> {
        self.contacts_within(shape, feet, self.tolerance.contact_margin)
    }

    /// The obstacles within `margin` of the skin, with the feet at `feet`.
    #[inline(always)]
    pub(crate) fn contacts_within(&self, shape: &Figure, feet: V3, margin: f32) -> Contacts<'m> {
        self.pool.lend(self.list(shape, feet, margin))
    }

    #[inline(always)]
    fn list(&self, shape: &Figure, feet: V3, margin: f32) -> Box<List> {
        let key = Some(Key {
            feet,
            margin,
            shape: *shape,
            revision: self.changes.revision,
        });
        let mut list = self.pool.take();
        if list.key == key {
            for contact in &mut list.contacts {
                contact.role = Role::by_slope(contact.at.normal, self.limits.walkable);
            }
        } else {
            list.key = key;
            self.measure(shape, feet.x, feet.y, feet.z, margin, &mut list);
        }
        list
    }

    /// The coordinates come apart so that they pass in registers. A vector would go through memory.
    fn measure(&self, shape: &Figure, x: f32, y: f32, z: f32, margin: f32, list: &mut List) {
        let (owners, walkable) = (&self.scene.owners, self.limits.walkable);
        let contacts = &mut list.contacts;
        contacts.clear();
        list.seams.clear();
        shape.padded(V3::new(x, y, z)).grown(margin).overlaps(
            &self.scene.pieces,
            |owner| owners[owner as usize].solid,
            |piece, tag, at| {
                contacts.push(Contact {
                    piece,
                    tag,
                    at,
                    feet: V3::new(x, y, z),
                    gap: shape.gap(&at),
                    role: Role::by_slope(at.normal, walkable),
                });
            },
        );
        let allowances = &self.changes.allowances;
        for &(piece, allowance) in allowances {
            if let Some(contact) = contacts.iter_mut().find(|contact| contact.piece == piece) {
                contact.gap += allowance;
            }
        }
        let searched = contacts.len() * (1 + allowances.len());
        if shape.is_flat() && contacts.len() > 1 {
            drop_seams(contacts, self.tolerance.slop, &mut |seam| {
                list.seams.push(seam)
            });
        }
        self.spend(QUERY_COST + self.scene.pieces.len() + searched);
    }

    /// Calls `found` for each piece that `volume` overlaps and whose owner is `wanted`.
    #[inline]
    pub(crate) fn each_overlap(
        &self,
        volume: &Volume,
        wanted: impl Fn(usize, &Owner) -> bool,
        found: &mut dyn FnMut(Tag, Proximity),
    ) {
        self.spend(QUERY_COST + self.scene.pieces.len());
        let wanted = |index: u32| wanted(index as usize, &self.scene.owners[index as usize]);
        volume.overlaps(&self.scene.pieces, wanted, |_, tag, at| found(tag, at));
    }

    #[inline]
    pub(super) fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work);
    }
}
