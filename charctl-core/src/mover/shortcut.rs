//! The commonest move, made without the solvers: one substep over still, open ground.
//!
//! It is the first iteration of the walk solver, for when that is also the last. It gives up on
//! anything else, and otherwise gives the solvers' answer to the bit, which the soak checks. It is
//! faster because it gathers only what the character itself comes near.

use super::jostle;
use super::plan::{Lists, Plan, Request, Subject};
use super::scratch::Work;
use super::stance::Standing;
use super::touches::{note, touched};
use crate::backend::{BodyKind, Frame, Region, Scene, Search, Source, Surface};
use crate::ground::{Footing, FootingKind};
use crate::math::{V3, greater, is_finite, is_zero, lesser, level, narrow};
use crate::shape::Figure;
use crate::surroundings::{Contact, Role, Seam, drop_seams};
use crate::tolerance::{IMPACT_SPEED_ALLOWANCE, LEVEL_MOVE, MIN_SUPPORT_Y, VERTICAL_MOVE};
use crate::tuning::Tuning;

/// A walk from the origin of the character's frame.
struct Stride<'a> {
    config: &'a Tuning,
    shape: Figure,
    footing: Footing,
    /// Where the feet end if the ground goes on as it is.
    guess: V3,
    /// How far down the move asked to go, and how far it may follow the ground besides.
    drop: f32,
    snap: f32,
}

/// Solves the move into `plan`, or gives up and changes nothing.
pub(crate) fn solve(
    world: &impl Source,
    subject: &Subject<'_>,
    request: &Request,
    work: &mut Work,
    plan: &mut Plan,
    lists: &mut Lists,
) -> Option<()> {
    let (stance, config) = (subject.stance, subject.config);
    let ground = stance.ground.as_ref()?;
    let is_plain = subject.takes_shortcuts
        && !(stance.was_busy.0 || stance.just_placed || stance.turning_to.is_some())
        && request.height == stance.height
        && config.limits().max_drop.is_none()
        && !jostle::is_on(config);
    if !(is_plain && is_still(world, ground)) {
        return None;
    }
    let frame = stance.frame();
    let stride = Stride::new(subject, request, &frame, ground)?;
    let Work {
        memory, contacts, ..
    } = work;
    let (feet, footing) = memory.with_scene(
        #[inline(always)]
        |scene| {
            scene
                .gather(world, &stride.search(subject, request, frame))
                .ok()?;
            stride.measure(scene, contacts)?;
            let least_rise = stride.drop_seams(contacts);
            let (feet, support) = stride.settle(contacts)?;
            (feet.y - stride.guess.y >= least_rise).then_some(())?;
            let footing = stride.footing_on(scene, support, feet)?;
            is_finite(narrow(frame.point_out(feet))).then_some(())?;
            for contact in contacts.iter_mut() {
                contact.gap += contact.at.normal.y * (feet.y - stride.guess.y);
                if contact.gap <= config.tolerance().touch {
                    let owner = &scene.owners[contact.tag.owner as usize];
                    let touch = touched(contact, owner, &frame, config.tolerance());
                    note(&mut lists.touches, plan.touches.start, touch);
                }
            }
            Some((frame.point_out(feet), footing))
        },
    )?;

    plan.translation = narrow(feet - stance.feet);
    plan.travelled = plan.translation;
    let after = &mut plan.stance;
    if let Some(ground) = &mut after.ground {
        ground.footing = footing.in_world(&frame);
    }
    (after.feet, after.frame_velocity) = (feet, V3::zeros());
    (after.catch_height, after.water_depth) = (None, 0.0);
    plan.complete(stride.shape.radius(), request.dt, lists);
    Some(())
}

/// Whether the ground has neither moved nor carries anything along.
#[inline(always)]
fn is_still(world: &impl Source, ground: &Standing) -> bool {
    let footing = &ground.footing;
    let is_even = matches!(footing.kind, FootingKind::Face | FootingKind::Bend);
    if !(is_even && is_zero(ground.velocity) && is_zero(footing.conveyor)) {
        return false;
    }
    let Some(id) = footing.body else {
        return true;
    };
    matches!((&world.body(id), &ground.pose), (Some(body), Some(pose))
        if body.kind == BodyKind::Fixed
            && body.enabled
            && body.pose.translation == pose.translation && body.pose.rotation.coords == pose.rotation.coords
            && is_zero(body.velocity)
            && is_zero(body.spin))
}

impl<'a> Stride<'a> {
    /// `None` for a jump, or for more than one substep.
    #[inline(always)]
    fn new(
        subject: &Subject<'a>,
        request: &Request,
        frame: &Frame,
        ground: &Standing,
    ) -> Option<Self> {
        let limits = subject.config.limits();
        let footing = ground.footing.in_frame(frame);
        let motion = frame.vector_in(request.translation);
        let (across, vertical) = (motion.xz().norm(), motion.y.abs());
        let length = greater(across / greater(footing.normal.y, MIN_SUPPORT_Y), vertical);
        if motion.y > LEVEL_MOVE * across || length > limits.substep {
            return None;
        }
        let drop = greater(-motion.y, 0.0);
        let snap = if request.snaps { limits.snap } else { 0.0 };
        let mut guess = V3::zeros();
        if across > VERTICAL_MOVE * vertical {
            guess = level(motion);
            let lowest = -lesser(limits.substep, greater(snap, drop));
            guess.y = lesser(greater(footing.rise_along(guess), lowest), limits.substep);
        }
        Some(Self {
            config: subject.config,
            shape: subject.stance.figure(subject.config),
            footing,
            guess,
            drop,
            snap,
        })
    }

    /// All that can touch the character, any water over its head, and the bodies that could have run
    /// into it.
    #[inline(always)]
    fn search<'s>(&self, subject: &Subject<'s>, request: &Request, frame: Frame) -> Search<'s> {
        let (limits, tolerance, filter) = (
            self.config.limits(),
            self.config.tolerance(),
            &subject.filter,
        );
        let margin = tolerance.contact_margin + tolerance.touch;
        let (x, z) = (
            self.shape.reach_along(V3::x()),
            self.shape.reach_along(V3::z()),
        );
        let top = self.shape.height() + greater(self.shape.reach(), self.shape.radius());
        let region = Region::new(V3::new(-x, -limits.skin, -z), V3::new(x, top, z));
        let region = region.swept(self.guess).grown(margin);
        let fastest = self.config.max_impact_speed() * request.dt * IMPACT_SPEED_ALLOWANCE;
        Search {
            rounding: self.shape.reach() + margin,
            usual_reach: limits.usual_reach,
            lookback: greater(fastest, limits.substep),
            dt: request.dt,
            ignored: filter.ignored,
            held: filter.held,
            sensors: true,
            hook: filter.hook,
            ..Search::new(frame, region, filter.avatar)
        }
    }

    /// Lists the contacts at the guess, if they are all fixed floors and the start was free.
    #[inline(always)]
    fn measure(&self, scene: &Scene<'_>, contacts: &mut Vec<Contact>) -> Option<()> {
        let (tolerance, walkable) = (self.config.tolerance(), self.config.limits().walkable);
        let mut is_open = !(scene.overflowed || scene.has_motion)
            && (scene.owners.iter()).all(|o| !o.sensor && !matches!(o.surface, Surface::OneWay));
        // Standing still, the contacts tell this too. But a curved piece's distance depends, by
        // rounding, on what was asked before.
        if is_open && (!is_zero(self.guess) || scene.pieces.has_solids()) {
            let start = (V3::zeros(), -tolerance.slop);
            (self.shape).overlaps(start, &scene.pieces, |_, _, _| is_open = false);
        }
        is_open.then_some(())?;
        contacts.clear();
        self.shape.overlaps(
            (self.guess, tolerance.contact_margin),
            &scene.pieces,
            #[inline(always)]
            |piece, tag, at| {
                is_open &= at.normal.y >= walkable
                    && scene.owners[tag.owner as usize].kind == BodyKind::Fixed;
                contacts.push(Contact {
                    piece,
                    tag,
                    at,
                    feet: self.guess,
                    gap: self.shape.gap(&at),
                    role: Role::Floor,
                });
            },
        );
        is_open.then_some(())
    }

    /// Drops the seams that the solver would. Returns the least rise that keeps clear of them.
    #[inline(always)]
    fn drop_seams(&self, contacts: &mut Vec<Contact>) -> f32 {
        let (slop, mut least) = (self.config.tolerance().slop, f32::MIN);
        if self.shape.is_flat() && contacts.len() > 1 {
            drop_seams(contacts, slop, &mut |Seam { edge, .. }| {
                least = greater(least, -(edge.gap + slop / 2.0) / edge.at.normal.y);
            });
        }
        least
    }

    /// Where the feet end and what bears them, if that takes no more measuring.
    #[inline(always)]
    fn settle<'c>(&self, contacts: &'c [Contact]) -> Option<(V3, &'c Contact)> {
        let (tolerance, guess) = (self.config.tolerance(), self.guess);
        let (slop, margin) = (tolerance.slop, tolerance.contact_margin);
        // Half the slop, so that rounding cannot make the solver see it otherwise.
        let is_free =
            |rise: f32| (contacts.iter()).all(|c| c.gap + c.at.normal.y * rise >= -slop / 2.0);
        if is_zero(level(guess)) {
            let support = contacts.iter().find(|c| c.at.on_face && c.gap <= slop)?;
            let stays = self.footing.kind == FootingKind::Face && is_free(0.0);
            return stays.then_some((guess, support));
        }
        let lowest = greater(guess.y - margin, -greater(self.snap, self.drop));
        let (mut best, mut found) = (lowest - slop, None);
        for contact in contacts {
            let rest = guess.y - contact.gap / contact.at.normal.y;
            let rank = rest + if contact.at.on_face { slop / 2.0 } else { 0.0 };
            if rank > best {
                (best, found) = (rank, Some((greater(rest, lowest), contact)));
            }
        }
        let (height, support) = found?;
        let (rise, at) = (height - guess.y, &support.at);
        let along_normal = at.normal.y * rise;
        let is_settled = rise * rise <= margin * margin
            && rise * rise - along_normal * along_normal <= self.shape.reach() * slop
            && is_free(rise);

        let (limits, footing) = (self.config.limits(), &self.footing);
        let lip = if at.on_face { limits.max_step } else { 0.0 };
        let is_floor = at.point.y <= footing.base + lesser(guess.y, 0.0) + lip + slop
            || footing.slides_to(at, V3::zeros(), level(guess).norm(), tolerance);
        let holds = (at.on_face || limits.perch.is_none())
            && (footing.kind == FootingKind::Face
                || -height <= self.drop + slop
                || footing.offset.y - at.point.y <= self.snap + tolerance.touch);
        (is_settled && is_floor && holds).then(|| (V3::new(guess.x, height, guess.z), support))
    }

    /// The footing on `support`, if that is a plain surface of the collider that it stood on.
    #[inline(always)]
    fn footing_on(&self, scene: &Scene<'_>, support: &Contact, feet: V3) -> Option<Footing> {
        let (at, last) = (&support.at, &self.footing);
        let owner = &scene.owners[support.tag.owner as usize];
        let is_its_edge = || {
            (at.point - last.offset).dot(&last.normal).abs() <= self.config.tolerance().slop
                && scene.pieces.is_sharp(support.piece)
        };
        let (kind, normal) = match at.on_face {
            true => (FootingKind::Face, at.normal),
            false if is_its_edge() => (FootingKind::Bend, last.normal),
            false => (FootingKind::Bend, at.normal),
        };
        let is_same = owner.collider == last.collider && owner.body == last.body;
        (is_same && matches!(owner.surface, Surface::Solid)).then(|| Footing {
            kind,
            offset: at.point - feet,
            contact_normal: at.normal,
            normal,
            base: at.point.y - feet.y,
            grip: 1.0,
            ..*last
        })
    }
}
