//! The nearest free position in any direction: the solver for recovery, rising and falling.
//!
//! ```text
//!     \       /     1. List the contacts at the target, x.
//!      \  o  /      2. Make the deepest new penetration active.
//!       \ ^ /       3. Go to the point nearest x that every active contact's tangent plane
//!        \x/           allows, o.
//!         V         4. List the contacts there, and repeat until none penetrates.
//! ```
//!
//! Ground alone is left straight up and not along its normal, so standing on a slope does not creep.

use super::active::Active;
use super::rest::rest_height;
use super::retry::or_shorter;
use crate::geometry::planes::Planes;
use crate::math::{V3, capped};
use crate::shape::Figure;
use crate::surroundings::{Contact, Contacts, Hit, Surroundings, is_solid};

/// Iterations besides those spent on covering distance.
const MAX_CORRECTIONS: usize = 12;
/// The most iterations that a long way out may add.
const MAX_HOPS: f32 = 256.0;

/// Whether a contact holds the character up as ground does, where its slope alone does not tell.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hold {
    BySlope,
    /// The edge of a ledge, however steep the contact.
    Always,
    /// An edge that the character is too far past.
    Never,
}

pub(crate) type Holds<'a> = &'a dyn Fn(&Contact) -> Hold;
pub(crate) const NO_LEDGES: Holds<'static> = &|_| Hold::BySlope;

/// A position of the feet, and the contacts there.
pub(crate) struct Place<'m> {
    pub feet: V3,
    pub contacts: Contacts<'m>,
}

/// Moves from `feet` by `height` along `up`, sliding along what is in the way.
pub(crate) fn slide_vertically<'m>(
    around: &Surroundings<'m, '_>,
    shape: &Figure,
    feet: V3,
    height: f32,
    holds: Holds<'_>,
) -> Place<'m> {
    let (margin, hop) = (2.0 * around.tolerance.slop, shape.radius() / 2.0);
    let height = if shape.is_flat() {
        up_to_an_edge(around, shape, feet, height)
    } else {
        height
    };
    // Sliding past a bulge must neither reverse the motion nor add to it.
    let allowed = -margin..=height.abs() + margin;
    let solve = |share: f32| {
        let (target, range) = (feet + V3::y() * (height * share), (height * share).abs());
        nearest_free(around, shape, target, range + margin, hop, holds)
            .filter(|place| allowed.contains(&((place.feet.y - feet.y) * height.signum())))
    };
    or_shorter(solve).unwrap_or_else(|| Place {
        feet,
        contacts: around.contacts(shape, feet),
    })
}

/// `height`, cut short where a flat end meets something squarely. Past that, the shortest way out of
/// an edge would be sideways, and the character would slip by it.
fn up_to_an_edge(around: &Surroundings<'_, '_>, shape: &Figure, feet: V3, height: f32) -> f32 {
    if height.abs() <= around.tolerance.touch {
        return height;
    }
    let body = shape.padded(feet).grown(-around.tolerance.touch);
    let hit = around.sweep_fully(&body, V3::y() * height, is_solid);
    let is_square = |hit: &Hit| -hit.at.normal.y * height.signum() >= around.limits.walkable;
    height * hit.filter(is_square).map_or(1.0, |hit| hit.share)
}

/// The free position nearest `target`, if there is one within `range` of it. No iteration goes
/// farther than `hop`, so that it cannot cross a piece that it has not listed yet.
pub(crate) fn nearest_free<'m>(
    around: &Surroundings<'m, '_>,
    shape: &Figure,
    target: V3,
    range: f32,
    hop: f32,
    holds: Holds<'_>,
) -> Option<Place<'m>> {
    let slop = around.tolerance.slop;
    let mut constraints = Constraints::default();
    let (mut feet, mut margin) = (target, around.tolerance.contact_margin);
    let mut last_free = None;
    for _ in 0..MAX_CORRECTIONS + (range / hop).min(MAX_HOPS) as usize {
        let contacts = around.contacts_within(shape, feet, margin);
        let is_free = contacts.iter().all(|contact| contact.gap >= -slop);
        if shape.is_flat() {
            constraints.active.pass_on(contacts.seams(), |_| true);
        }
        if !is_free {
            constraints.activate(&contacts, [slop, hop, hop, hop], holds);
        } else if constraints.active.is_empty() {
            return Some(Place { feet, contacts });
        } else {
            last_free = Some(feet);
        }

        let planes = constraints.planes(shape, around.limits.walkable, &contacts, feet);
        let Some(goal) = planes.nearest(target, slop / 2.0) else {
            break;
        };
        let motion = capped(goal - feet, hop);
        if is_free && motion.norm() <= slop {
            return Some(Place { feet, contacts });
        }
        feet += motion;
        margin = hop;
        if (feet - target).norm() > range + slop || around.is_spent() {
            break;
        }
    }
    last_free.map(|feet| Place {
        feet,
        contacts: around.contacts_within(shape, feet, margin),
    })
}

#[derive(Default)]
struct Constraints {
    active: Active,
    /// The active pieces that hold the character up, although they are steep.
    ledges: Active,
    /// Those that do not, although they are walkable.
    slips: Active,
}

impl Constraints {
    /// Activates the deepest new penetration past each of `depths` in turn. Shallow ones wait,
    /// because they are often a seam's inner edges, which go away with the deepest.
    fn activate(&mut self, contacts: &[Contact], depths: [f32; 4], holds: Holds<'_>) {
        for depth in depths {
            let new = contacts
                .iter()
                .filter(|contact| contact.gap < -depth && !self.active.contains(contact.piece));
            let Some(deepest) = new.min_by(|a, b| a.gap.total_cmp(&b.gap)) else {
                return;
            };
            self.active.add(deepest.piece);
            match holds(deepest) {
                Hold::BySlope => {}
                Hold::Always => self.ledges.add(deepest.piece),
                Hold::Never => self.slips.add(deepest.piece),
            }
        }
    }

    fn planes(&self, shape: &Figure, walkable: f32, contacts: &[Contact], feet: V3) -> Planes {
        let active = || contacts.iter().filter(|c| self.active.contains(c.piece));
        let is_ground = |contact: &Contact| {
            (contact.at.normal.y >= walkable && !self.slips.contains(contact.piece))
                || (self.ledges.contains(contact.piece) && contact.at.normal.y > 0.0)
        };
        let only_ground = active().all(is_ground);
        let mut planes = Planes::default();
        for contact in active() {
            let normal = contact.at.normal;
            if !only_ground {
                planes.push(normal, normal.dot(&feet) - contact.gap);
            } else if let Some(height) = rest_height(shape, walkable, contact, feet, feet) {
                planes.push(V3::y(), height);
            }
        }
        planes
    }
}
