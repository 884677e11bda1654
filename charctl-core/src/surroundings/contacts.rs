//! The list of pieces around one position, in memory that is lent out and comes back by itself.

use std::cell::Cell;
use std::ops::Deref;

use crate::geometry::capsule::Proximity;
use crate::geometry::pieces::{PieceId, Tag};
use crate::math::{V3, level, unit};
use crate::shape::Figure;
use crate::tolerance::{NO_HEADING, SAME_PLANE};

/// The most lists that a move holds at once, and the contacts that each has room for at first.
const RESERVED_LISTS: usize = 4;
const RESERVED_CONTACTS: usize = 256;

/// A piece that is in or near the character's skin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub piece: PieceId,
    pub tag: Tag,
    pub at: Proximity,
    /// Where the feet were when it was measured.
    pub feet: V3,
    /// How much nearer it may come; negative for a penetration.
    pub gap: f32,
    pub role: Role,
}

impl Contact {
    /// The level direction from the piece toward the character. Under a flat bottom the normal has
    /// none, and it is the way to the axis.
    pub(crate) fn outward(&self) -> Option<V3> {
        let normal = level(self.at.normal);
        unit(if normal.norm() > NO_HEADING {
            normal
        } else {
            level(self.feet - self.at.point)
        })
    }
}

/// An edge that was dropped from a list, and the piece whose contact stands for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seam {
    pub edge: Contact,
    pub cover: PieceId,
    pub cover_normal: V3,
}

/// Drops each edge that lies in the plane of a nearer contact, and faces another way. A flat shape's
/// rim is only as round as its skin, so it meets such a seam at any angle. Of the pieces of one wall
/// that its side is flush with, only the highest contact says whether that is a step.
#[inline(never)]
pub(crate) fn drop_seams(contacts: &mut Vec<Contact>, slop: f32, dropped: &mut dyn FnMut(Seam)) {
    for index in (0..contacts.len()).rev() {
        let Contact { at, gap, tag, .. } = &contacts[index];
        let covers = |nearer: &&Contact| {
            nearer.gap < *gap + slop / 4.0
                && nearer.at.normal.dot(&(at.point - nearer.at.point)).abs() <= slop
                && if nearer.at.normal.dot(&at.normal) < SAME_PLANE {
                    nearer.gap < *gap
                } else {
                    at.normal.y.abs() <= NO_HEADING
                        && nearer.tag.owner == tag.owner
                        && nearer.at.point.y > at.point.y + slop
                }
        };
        if !at.on_face
            && let Some(cover) = contacts.iter().find(covers)
        {
            dropped(Seam {
                edge: contacts[index],
                cover: cover.piece,
                cover_normal: cover.at.normal,
            });
            contacts.remove(index);
        }
    }
}

/// What a contact does to a walk. In a new list the slope alone makes it a floor or a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// It sets the character's height.
    Floor,
    /// It sets the height too, although it is steep.
    Step(Top),
    /// It stands for steep contacts that between them are a floor, at the height `base`.
    Wedge { base: f32 },
    /// It blocks the way.
    Wall,
    /// It would take probes to tell.
    Unjudged,
}

/// The top of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Top {
    pub height: f32,
    pub normal: V3,
    /// The most that further steps are measured from, on the way up to it. Bevels and ridges keep the
    /// height of the last real ground here, so that they never add up to a ladder.
    pub base: f32,
}

impl Role {
    #[inline]
    pub(crate) fn by_slope(normal: V3, walkable: f32) -> Self {
        if normal.y >= walkable {
            Self::Floor
        } else {
            Self::Wall
        }
    }
}

/// All that a list depends on. A list with the same key is still right, so it is used again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Key {
    pub feet: V3,
    pub margin: f32,
    pub shape: Figure,
    /// Counts the changes to the surroundings.
    pub revision: u64,
}

#[derive(Debug, Default)]
pub(super) struct List {
    pub key: Option<Key>,
    pub contacts: Vec<Contact>,
    pub seams: Vec<Seam>,
    below: Option<Box<List>>,
}

/// A stack of idle lists. The one that came back last is lent first, so asking twice in a row for
/// one position measures it once.
#[derive(Default)]
pub(super) struct Pool(Cell<Option<Box<List>>>);

impl Pool {
    pub(super) fn reserved() -> Self {
        let pool = Self::default();
        for _ in 0..RESERVED_LISTS {
            pool.give_back(Box::new(List {
                contacts: Vec::with_capacity(RESERVED_CONTACTS),
                seams: Vec::with_capacity(RESERVED_CONTACTS),
                ..List::default()
            }));
        }
        pool
    }

    #[inline(always)]
    pub(super) fn take(&self) -> Box<List> {
        let mut list = self.0.take().unwrap_or_default();
        self.0.set(list.below.take());
        list
    }

    #[inline]
    pub(super) fn give_back(&self, mut list: Box<List>) {
        list.below = self.0.take();
        self.0.set(Some(list));
    }

    #[inline]
    pub(super) fn lend(&self, list: Box<List>) -> Contacts<'_> {
        Contacts {
            list: Some(list),
            pool: self,
        }
    }
}

/// The contacts at one position.
pub(crate) struct Contacts<'m> {
    /// `None` only while it is dropped.
    list: Option<Box<List>>,
    pool: &'m Pool,
}

impl Contacts<'_> {
    #[inline(always)]
    pub(crate) fn set_role(&mut self, index: usize, role: Role) {
        if let Some(list) = &mut self.list {
            list.contacts[index].role = role;
        }
    }

    /// The edges that were left out.
    #[inline]
    pub(crate) fn seams(&self) -> &[Seam] {
        self.list.as_ref().map_or(&[], |list| &list.seams)
    }

    /// Puts `at` in place of what was measured.
    pub(crate) fn replace(&mut self, index: usize, at: Proximity) {
        if let Some(list) = &mut self.list {
            let contact = &mut list.contacts[index];
            contact.gap += at.distance - contact.at.distance;
            (contact.at, list.key) = (at, None);
        }
    }

    /// Corrects the gaps for a `motion` that is too short to need new measurements.
    #[inline]
    pub(crate) fn shift(&mut self, motion: V3) {
        if let Some(list) = &mut self.list {
            list.key = None;
            for contact in &mut list.contacts {
                contact.gap += contact.at.normal.dot(&motion);
            }
        }
    }

    /// The deepest penetration of the skin, or 0.
    #[inline]
    pub(crate) fn penetration(&self) -> f32 {
        let deeper = |depth: f32, contact: &Contact| {
            if -contact.gap > depth {
                -contact.gap
            } else {
                depth
            }
        };
        self.iter().fold(0.0, deeper)
    }
}

impl Deref for Contacts<'_> {
    type Target = [Contact];

    #[inline(always)]
    fn deref(&self) -> &[Contact] {
        self.list.as_ref().map_or(&[], |list| &list.contacts)
    }
}

impl Drop for Contacts<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(list) = self.list.take() {
            self.pool.give_back(list);
        }
    }
}
