//! The solver for the level part of a substep: floors set the height, and walls set the place.
//!
//! ```text
//!     from the side                     from above
//!               o                       ------------------- wall
//!               ^  ______                         o
//!     from ---> x |  step                       ^ |
//!     ____________|                     from  /   v  (x is inside the wall)
//! ```
//!
//! 1. List the contacts at the target, x, and ask [`Roles`] which are floors, steps and walls.
//! 2. Take the least height that frees the character from the floors and steps. Its pace and
//!    heading are then the same on a slope or a stair as on level ground. Two walls with a
//!    walkable crease count as a floor.
//! 3. Make the deepest new wall active, and go to the nearest place that the active walls allow.
//! 4. List the contacts there, at o, and repeat until nothing changes.

use super::active::Active;
use super::crease::{crease_floor, is_hidden};
use super::rest::rest_height;
use crate::geometry::planes::Planes;
use crate::math::{V3, capped, level};
use crate::shape::Figure;
use crate::surroundings::{Contact, Contacts, Role, Seam, Surroundings};
use crate::tolerance::{CURVE_STRETCH, MIN_SUPPORT_Y, NO_HEADING, SAME_WAY, SIDEWAYS};

/// Iterations besides those spent on hopping up a step or down to the ground.
const MAX_CORRECTIONS: usize = 12;

/// A level motion to solve.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walk {
    pub from: V3,
    pub motion: V3,
    /// The height to start at. A good guess saves an iteration.
    pub guess: f32,
    /// The feet look for ground down to this height, and stay there if they find none.
    pub lowest: f32,
    /// How far walls may move the feet beyond the length of `motion`.
    pub pushback: f32,
    /// How far past the skin contacts are listed after one slide along a wall.
    pub margin: f32,
}

/// Where a walk ends.
pub(crate) struct Landing<'m> {
    pub feet: V3,
    /// The contact that sets the height, if one does.
    pub support: Option<Contact>,
    pub contacts: Contacts<'m>,
}

/// Says what each contact is to a walk.
pub(crate) trait Roles {
    /// The role that can be told without probes, or [`Role::Unjudged`].
    fn known(&self, contact: &Contact) -> Role;

    /// Finds the role of an unjudged contact, which [`Self::known`] gives from then on.
    fn judge(&mut self, contact: &Contact);

    /// Whether a wall may bear the character, as one side of a crease.
    fn may_bear(&self, contact: &Contact) -> bool;
}

/// The free place nearest the walk's target, at the least height that frees it.
#[inline]
pub(crate) fn walk<'m>(
    around: &Surroundings<'m, '_>,
    shape: &Figure,
    walk: &Walk,
    roles: &mut impl Roles,
) -> Option<Landing<'m>> {
    let (limits, slop) = (&around.limits, around.tolerance.slop);
    let target = walk.from + walk.motion;
    let mut solver = Solver {
        around,
        shape,
        walk,
        target,
        feet: V3::new(target.x, walk.guess, target.z),
        walls: Active::default(),
    };
    let (mut margin, mut corrections) = (around.tolerance.contact_margin, 0);
    let most = MAX_CORRECTIONS + (limits.max_lift / limits.substep) as usize;
    while corrections < most && !around.is_spent() {
        let feet = solver.feet;
        let mut contacts = around.contacts_within(shape, feet, margin);
        if shape.is_flat() && !solver.walls.is_empty() {
            // Sliding off a rim can overshoot, and a wall that is not listed would be walked into.
            if margin < limits.substep && !contacts.iter().any(|c| solver.walls.contains(c.piece)) {
                margin = limits.substep;
                continue;
            }
            let is_steep = |seam: &Seam| seam.cover_normal.y < limits.walkable;
            solver.walls.pass_on(contacts.seams(), is_steep);
        }
        // Nothing is known of what lies more than the margin below.
        let lowest = (feet.y - margin).max(walk.lowest);
        let (height, support) = solver.find_support(&mut contacts, roles, lowest)?;
        if shape.is_flat() {
            solver.turn_edges_sideways(&mut contacts);
        }
        let walls = contacts.iter().filter(|contact| contact.role == Role::Wall);
        let may_crease = walls.count() > 1;
        let crease = may_crease
            .then(|| solver.find_crease(&contacts, roles, height))
            .flatten();
        let (height, support) = match &crease {
            Some((height, crease)) => (*height, Some(crease)),
            None => (height, support.map(|index| &contacts[index])),
        };
        let is_sinking = support.is_none() && lowest > walk.lowest;
        if solver.is_buried(&contacts) {
            return None;
        }
        solver.activate_wall(&contacts, height);

        let mut next = V3::new(feet.x, height, feet.z);
        if !solver.walls.is_empty() {
            match solver.slide(&contacts, height, support) {
                Some(place) => {
                    let on_crease = crease.and_then(|(_, floor)| solver.height_on(&floor, place));
                    let lowest = on_crease.map_or(lowest, |height| height.max(lowest));
                    let (height, _) = solver.highest_floor(&contacts, place, lowest);
                    next = V3::new(place.x, height, place.z);
                }
                // Lower down there may be room.
                None if is_sinking => {}
                None => return None,
            }
        }
        let is_idle = walk.motion == V3::zeros() && (next - feet).norm() <= slop;
        if is_idle && contacts.penetration() <= slop {
            next = feet;
        }
        if !is_sinking && solver.is_settled(&contacts, next - feet, margin, support) {
            let support = support.copied();
            return solver.finish(next, support, contacts);
        }
        corrections += usize::from(!is_sinking || next.y >= feet.y);
        // A first slide along level ground mostly ends the walk, and then little need be listed.
        // A slide off the support drops by just the margin, which rounding must not decide.
        let has_slid = corrections == 1 && !is_sinking && (next.y - feet.y).abs() <= margin - slop;
        margin = if has_slid {
            walk.margin
        } else {
            limits.substep
        };
        solver.feet = next;
    }
    None
}

struct Solver<'a, 'm, 'w> {
    around: &'a Surroundings<'m, 'w>,
    shape: &'a Figure,
    walk: &'a Walk,
    target: V3,
    /// Where the contacts of this iteration were measured.
    feet: V3,
    walls: Active,
}

impl<'m> Solver<'_, 'm, '_> {
    /// Gives each contact its role. Returns the least height from `lowest` up that floors and steps
    /// allow, and the index of the one that sets it. Fails if the character is deep in something.
    #[inline]
    fn find_support(
        &self,
        contacts: &mut Contacts<'_>,
        roles: &mut impl Roles,
        lowest: f32,
    ) -> Option<(f32, Option<usize>)> {
        let mut any_unjudged = false;
        for index in 0..contacts.len() {
            let contact = &contacts[index];
            if self.shape.is_pierced(contact.gap) {
                return None;
            }
            let role = match roles.known(contact) {
                // Keep earlier walls active. Otherwise the next iteration would move back into them.
                Role::Unjudged if self.walls.contains(contact.piece) => Role::Wall,
                role => role,
            };
            any_unjudged |= role == Role::Unjudged;
            contacts.set_role(index, role);
        }
        loop {
            let (height, support) = self.highest_floor(contacts, self.feet, lowest);
            // Judging takes probes, so only what is really run into is judged.
            let is_run_into = |contact: &Contact| {
                contact.role == Role::Unjudged && !self.is_behind_a_wall(contacts, contact)
            };
            let deepest = any_unjudged.then(|| self.deepest(contacts, height, is_run_into));
            let Some(deepest) = deepest.flatten() else {
                return Some((height, support));
            };
            roles.judge(deepest);
            if self.around.is_spent() {
                return None;
            }
            for index in 0..contacts.len() {
                if contacts[index].role == Role::Unjudged {
                    contacts.set_role(index, roles.known(&contacts[index]));
                }
            }
        }
    }

    /// Makes a wall of each edge that blocks a flat bottom or top, which has been moved onto it.
    #[inline(never)]
    fn turn_edges_sideways(&self, contacts: &mut Contacts<'_>) {
        for index in 0..contacts.len() {
            let contact @ Contact { at, gap, role, .. } = &contacts[index];
            let is_on_an_end = at.normal.y >= self.around.limits.walkable
                || (at.normal.xz().norm() <= SIDEWAYS && !at.on_face);
            if *role == Role::Wall
                && is_on_an_end
                && *gap < -self.around.tolerance.slop
                && let Some(beside) = self.around.beside(self.shape, contact)
            {
                contacts.replace(index, beside);
            }
        }
    }

    /// Whether a deeper wall faces the same way, so that sliding out of that may clear this too.
    fn is_behind_a_wall(&self, contacts: &[Contact], contact: &Contact) -> bool {
        let depth = contact.gap.min(-self.around.tolerance.slop);
        contacts.iter().any(|wall| {
            wall.role == Role::Wall
                && wall.gap < depth
                && wall.at.normal.dot(&contact.at.normal) > SAME_WAY
        })
    }

    /// The least height from `lowest` up that floors and steps allow above `place`, and the index
    /// of the one that sets it.
    #[inline]
    fn highest_floor(&self, contacts: &[Contact], place: V3, lowest: f32) -> (f32, Option<usize>) {
        let slop = self.around.tolerance.slop;
        let (mut best, mut support, mut height) = (lowest - slop, None, lowest);
        for (index, contact) in contacts.iter().enumerate() {
            if matches!(contact.role, Role::Floor | Role::Step(_))
                && let Some(rest) = self.height_on(contact, place)
            {
                // A face wins a tie with the edge beside it.
                let rank = rest + if contact.at.on_face { slop / 2.0 } else { 0.0 };
                if rank > best {
                    (best, support, height) = (rank, Some(index), rest.max(lowest));
                }
            }
        }
        (height, support)
    }

    /// The height of feet above `place` that rest on `contact`. It is at most a substep up, so that
    /// a ceiling on the way is met and not skipped.
    #[inline]
    fn height_on(&self, contact: &Contact, place: V3) -> Option<f32> {
        let limits = &self.around.limits;
        let height = rest_height(self.shape, limits.walkable, contact, self.feet, place)
            .or_else(|| self.height_after_overshoot(contact))?;
        Some(height.min(self.feet.y + limits.substep))
    }

    /// A flat bottom that was lifted too far up a slanting edge is no longer over it. It comes down
    /// to the edge, because from the floor it would only be lifted again.
    #[cold]
    fn height_after_overshoot(&self, Contact { at, gap, .. }: &Contact) -> Option<f32> {
        let is_lifted = self.feet.y > self.walk.guess + self.around.tolerance.slop;
        (self.shape.is_flat() && is_lifted && at.normal.y >= SIDEWAYS)
            .then(|| self.feet.y - gap / at.normal.y)
    }

    /// The highest floor that two walls make, with the height on it, if that is above `height`.
    #[inline(never)]
    fn find_crease(
        &self,
        contacts: &[Contact],
        roles: &impl Roles,
        height: f32,
    ) -> Option<(f32, Contact)> {
        let around = self.around;
        let (from, slop) = (self.walk.from, around.tolerance.slop);
        let walls = || {
            contacts
                .iter()
                .enumerate()
                .filter(|(_, c)| c.role == Role::Wall)
        };
        let mut best: Option<(f32, Contact)> = None;
        for (index, a) in walls().filter(|(_, wall)| wall.at.normal.y > 0.0) {
            // A crease may be walkable here and too steep on the way.
            let most = from.y + self.walk.motion.norm() * around.limits.gradient + slop;
            for (_, b) in walls().filter(|&(other, b)| other > index || b.at.normal.y <= 0.0) {
                if let Some(floor) = crease_floor(around, a, b)
                    && let Some(rest) = self.height_on(&floor, self.feet)
                    && rest > best.map_or(height, |(best, _)| best)
                    && rest <= most
                    && [a, b]
                        .iter()
                        .all(|side| !is_hidden(around, side, contacts) && roles.may_bear(side))
                {
                    best = Some((rest, floor));
                }
            }
        }
        best
    }

    /// The `chosen` contact that is sure to penetrate deepest once the feet are at `height`.
    /// A hidden one goes away with the contact that hides it.
    #[inline]
    fn deepest<'c>(
        &self,
        contacts: &'c [Contact],
        height: f32,
        chosen: impl Fn(&Contact) -> bool,
    ) -> Option<&'c Contact> {
        let mut deepest = (-self.around.tolerance.slop, None);
        for contact in contacts.iter().filter(|contact| chosen(contact)) {
            let gap = contact.gap + self.shape.gap_gained(&contact.at, self.feet, height);
            if gap < deepest.0 && !is_hidden(self.around, contact, contacts) {
                deepest = (gap, Some(contact));
            }
        }
        deepest.1
    }

    /// Whether sliding has failed to leave an active wall. Going on could pass through it.
    #[inline]
    fn is_buried(&self, contacts: &[Contact]) -> bool {
        let depth = self.around.limits.substep / 2.0;
        let is_deep = |wall: &Contact| wall.gap < -depth && self.walls.contains(wall.piece);
        !self.walls.is_empty() && contacts.iter().any(is_deep)
    }

    #[inline]
    fn activate_wall(&mut self, contacts: &[Contact], height: f32) {
        let is_new = |wall: &Contact| wall.role == Role::Wall && !self.walls.contains(wall.piece);
        if let Some(wall) = self.deepest(contacts, height, is_new) {
            self.walls.add(wall.piece);
        }
    }

    /// The place nearest the target that the walls allow, if the height follows the support's slope.
    fn slide(
        &mut self,
        contacts: &[Contact],
        height: f32,
        support: Option<&Contact>,
    ) -> Option<V3> {
        let (slop, feet) = (self.around.tolerance.slop, self.feet);
        let slope = support.map_or(V3::zeros(), |support| {
            -level(support.at.normal) / support.at.normal.y.max(MIN_SUPPORT_Y)
        });
        let mut planes = Planes::default();
        let is_active =
            |wall: &&Contact| wall.role == Role::Wall && self.walls.contains(wall.piece);
        for Contact { at, gap, .. } in contacts.iter().filter(is_active) {
            let normal = level(at.normal) + slope * at.normal.y;
            let penetration = -(gap + at.normal.y * (height - feet.y));
            let length = normal.norm();
            if length > NO_HEADING {
                planes.push(normal / length, (normal.dot(&feet) + penetration) / length);
            } else if penetration > slop {
                // No level motion leaves a wall that is parallel to the floor.
                return None;
            }
        }
        let slid = level(planes.nearest(self.target, slop / 2.0)? - self.walk.from);
        let longest = self.walk.motion.norm() + self.walk.pushback;
        let allowed = capped(slid, longest);
        if slid.norm() <= longest * (1.0 + CURVE_STRETCH) {
            self.target += (allowed - slid) * 2.0;
        }
        Some(self.walk.from + allowed)
    }

    /// Whether the feet can go on by `motion` without measuring again. Tangent planes bound each
    /// gap from below, and a short enough motion keeps the support and the walls in touch.
    #[inline]
    fn is_settled(
        &self,
        contacts: &Contacts<'_>,
        motion: V3,
        margin: f32,
        support: Option<&Contact>,
    ) -> bool {
        let slop = self.around.tolerance.slop;
        let short_squared = self.shape.reach() * slop;
        let stays_in_touch = |support: &Contact| {
            let along_normal = support.at.normal.dot(&motion);
            motion.norm_squared() - along_normal * along_normal <= short_squared
        };
        let stays_clear = |contact: &Contact| contact.gap + contact.at.normal.dot(&motion) >= -slop;
        motion.norm_squared() <= margin * margin
            && support.is_none_or(stays_in_touch)
            && (self.walls.is_empty() || motion.norm_squared() <= short_squared)
            && contacts.iter().all(stays_clear)
            && contacts.seams().iter().all(|seam| stays_clear(&seam.edge))
    }

    /// Refuses an answer that goes backward, or rises more than any step could.
    #[inline]
    fn finish(
        &self,
        feet: V3,
        support: Option<Contact>,
        mut contacts: Contacts<'m>,
    ) -> Option<Landing<'m>> {
        let (moved, wanted) = (feet - self.walk.from, self.walk.motion);
        let goes_back = moved.dot(&wanted) < -4.0 * self.around.tolerance.slop * wanted.norm();
        if goes_back || moved.y > self.around.limits.max_lift {
            return None;
        }
        if feet != self.feet {
            contacts.shift(feet - self.feet);
        }
        Some(Landing {
            feet,
            support,
            contacts,
        })
    }
}
