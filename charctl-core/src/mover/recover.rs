//! Leaving an overlap before the move.

use super::state::Mover;
use super::travel::displace;
use crate::backend::{BodyKind, Owner};
use crate::ground::{self, Walker};
use crate::math::{V3, capped, level, unit};
use crate::shape::Volume;
use crate::solver::{self, NO_LEDGES};
use crate::surroundings::{Obstacles, Stop, is_immovable};

/// The shares of the skin to try for, in a gap that is too tight for all of it.
const SKINS: [f32; 4] = [1.0, 0.5, 0.25, 0.0];
/// A way out may be this many times the penetration. A longer one means that two solids are closing
/// at a shallow angle, and taking it would shoot the character out from between them.
const MAX_WAY_OUT: f32 = 12.0;
/// A squeeze by a loose body or a character is not worth more than this, while any skin is left.
const SHORT_WAY_OUT: f32 = 2.0;
/// How fast a longer way out of such a squeeze is taken, in m/s.
const EASING_SPEED: f32 = 1.0;
/// How far a way out is looked for, in heights, and in how many stages.
const ESCAPE_RANGE: f32 = 2.0;
const ESCAPE_STAGES: u8 = 12;
/// The golden angle, in radians. Its multiples are headings that lie far apart.
const SCATTER: f32 = 2.399_963;
/// How much a character's own heading counts beside the way out of the others.
const OWN_WAY: f32 = 0.25;

/// Moves to the nearest free place. Where there is none, fixed geometry wins over the vehicle that
/// it rides, that over other kinematic bodies, and those over loose ones.
#[inline]
pub(super) fn recover(mover: &mut Mover<'_, '_, '_>) -> Result<(), Stop> {
    let Walker { shape, feet, .. } = &mover.walker;
    if mover.around.is_clear(shape, *feet) || penetration(mover) <= mover.around.tolerance.slop {
        return Ok(());
    }
    allow_creep(mover);
    if leave_overlaps(mover)? {
        return Ok(());
    }
    mover.plan.crushed = true;
    mover.plan.stance.shove_velocity = V3::zeros();
    mover.around.forget_overlaps();
    spread_out(mover)?;
    if !leave_the_firmest(mover)? && escape(mover)? {
        mover.walker.footing = None;
        mover.plan.crushed = false;
        leave_overlaps(mover)?;
    }
    mover.choose_obstacles(Obstacles::All);
    mover.allow_overlaps();
    Ok(())
}

/// Leaves as many of the immovable obstacles as it can, and tells whether it has left the firmest.
#[cold]
fn leave_the_firmest(mover: &mut Mover<'_, '_, '_>) -> Result<bool, Stop> {
    for obstacles in [Obstacles::Immovable, Obstacles::FixedAnd(mover.vehicle())] {
        mover.choose_obstacles(obstacles);
        if leave_overlaps(mover)? {
            return Ok(true);
        }
    }
    let (around, Walker { shape, feet, .. }) = (&*mover.around, &mover.walker);
    let is_fixed = |_, owner: &Owner| owner.solid && owner.kind == BodyKind::Fixed;
    if around.nearest_of(&shape.padded(*feet), is_fixed).is_none() {
        // The vehicle is as firm as a level at rest, but a door that has stopped in it is not.
        let is_carrier = |_, owner: &Owner| owner.solid && owner.body == mover.carrier();
        let inside = shape.bare(*feet).grown(-around.tolerance.touch);
        let is_in_vehicle = around.nearest_of(&inside, is_carrier).is_some();
        return Ok(!(is_in_vehicle || mover.subject.stance.just_placed));
    }
    mover.choose_obstacles(Obstacles::Fixed);
    leave_overlaps(mover)
}

#[inline]
fn penetration(mover: &Mover<'_, '_, '_>) -> f32 {
    let Walker { shape, feet, .. } = &mover.walker;
    mover.around.contacts(shape, *feet).penetration()
}

/// Lets loose bodies and characters stay in the skin, so that resting against one does not nudge
/// the character.
fn allow_creep(mover: &mut Mover<'_, '_, '_>) {
    // The engine moved other riders' bodies by the ground's last velocity. If that has changed,
    // they are this far out of place until their own moves.
    let ground_error = mover.subject.stance.ground.map_or(0.0, |ground| {
        (mover.plan.start_velocity - ground.velocity).norm() * mover.request.dt
    });
    let (Walker { shape, feet, .. }, walkable) = (&mover.walker, mover.around.limits.walkable);
    let pushes = mover.around.limits.pushes_characters;
    let ground = (mover.subject.stance.ground).map(|ground| ground.footing.collider);
    mover.around.allow_overlaps(shape, *feet, |owner, contact| {
        let error = match owner.kind {
            // The way out of a head is up onto it, so the one below has to leave.
            BodyKind::Character if contact.at.normal.y >= walkable => {
                return pushes && ground.is_some_and(|ground| ground != owner.collider);
            }
            BodyKind::Character => ground_error,
            BodyKind::Dynamic => 0.0,
            BodyKind::Fixed | BodyKind::Kinematic => return false,
        };
        shape.is_clear_of(&contact.at, error) && contact.at.normal.y < walkable
    });
}

/// Moves out of the present obstacles, and tells whether it could.
fn leave_overlaps(mover: &mut Mover<'_, '_, '_>) -> Result<bool, Stop> {
    let (depth, slop) = (penetration(mover), mover.around.tolerance.slop);
    if depth <= slop {
        return Ok(true);
    }
    let range = (MAX_WAY_OUT * depth).min(ESCAPE_RANGE * mover.walker.shape.height());
    // What is gathered already reaches a substep past the skin.
    if range > mover.around.limits.substep {
        // A new gather would allow every overlap, and not only those that were chosen.
        let has_creep = mover.around.allows_overlaps();
        mover.around.forget_overlaps();
        mover.cover_around(range)?;
        if has_creep {
            allow_creep(mover);
        }
    }
    let around = &*mover.around;
    let short = |Walker { shape, feet, .. }: &Walker| {
        let gives_way = |_, owner: &Owner| owner.solid && !is_immovable(owner);
        let loose = around.nearest_of(&shape.padded(*feet).grown(depth), gives_way);
        loose.map(|_| range.min(SHORT_WAY_OUT * depth))
    };
    // The nearest way out of a leaning wall is partly up, which would lift it off its ground.
    let is_shallow = depth <= around.limits.skin;
    if is_shallow {
        // Flat ends lie almost parallel to loose ground and to a load, so any squeeze is a taper.
        let is_flat = mover.walker.shape.is_flat();
        let short = is_flat.then(|| short(&mover.walker)).flatten();
        let range = short.unwrap_or(range).min(around.limits.substep);
        if ground::give_way(around, &mut mover.walker, mover.verdicts, range) {
            return Ok(true);
        }
    }
    let short = short(&mover.walker);
    // What can give way is no reason to be lifted higher than a step.
    let may_stay = short.is_some() && !mover.subject.stance.just_placed;
    let is_firmly_clear = || {
        let inside = mover
            .walker
            .shape
            .bare(mover.walker.feet)
            .grown(-around.tolerance.touch);
        (around.nearest_of(&inside, |_, owner| owner.solid && is_immovable(owner))).is_none()
    };
    let may_ease = may_stay && is_firmly_clear();
    let most_lift = if may_stay {
        around.limits.max_step + around.limits.skin
    } else {
        f32::INFINITY
    };
    let Walker { shape, feet, .. } = &mut mover.walker;
    for range in short.into_iter().chain([range]) {
        for share in SKINS {
            let thinner = shape.with_skin((around.limits.skin * share).max(2.0 * slop));
            let hop = shape.radius() / 4.0;
            if let Some(free) = solver::nearest_free(around, &thinner, *feet, range, hop, NO_LEDGES)
                && free.feet.y - feet.y <= most_lift
                && (is_shallow || around.keeps_its_side(shape, *feet, free.feet - *feet))
            {
                let way = free.feet - *feet;
                if may_ease && Some(range) != short && way.norm() > around.limits.substep {
                    drop(free);
                    return ease_out(mover, way).map(|()| true);
                }
                (*shape, *feet) = (thinner, free.feet);
                return Ok(true);
            }
        }
    }
    *shape = shape.with_skin(around.limits.skin);
    Ok(false)
}

/// Starts on a long `way` out from what can give way. All of it at once would shoot the character out.
#[cold]
fn ease_out(mover: &mut Mover<'_, '_, '_>, way: V3) -> Result<(), Stop> {
    let most = EASING_SPEED * mover.around.world().length_unit() * mover.request.dt;
    mover.around.forget_overlaps();
    displace(mover, capped(way, most), Obstacles::Immovable)?;
    mover.allow_overlaps();
    Ok(())
}

/// Goes a substep away from the characters that it is inside. Where many were put in one place, the
/// nearest way out of each is into another, so they part a little at a time.
#[cold]
fn spread_out(mover: &mut Mover<'_, '_, '_>) -> Result<(), Stop> {
    let (around, Walker { shape, feet, .. }) = (&*mover.around, &mover.walker);
    let mut away = None;
    let is_character = |_, owner: &Owner| owner.solid && owner.kind == BodyKind::Character;
    around.each_overlap(&shape.bare(*feet), is_character, &mut |_, at| {
        // Two that coincide show no way out.
        let is_apart = at.distance + shape.radius() > around.tolerance.touch;
        *away.get_or_insert(V3::zeros()) += level(at.normal) * f32::from(u8::from(is_apart));
    });
    let Some(away) = away else {
        return Ok(());
    };
    let number = mover.subject.filter.avatar.body.0 as u16;
    let (sine, cosine) = libm::sincosf(SCATTER * f32::from(number));
    let direction = unit(away + V3::new(cosine, 0.0, sine) * OWN_WAY).unwrap_or_default();
    displace(
        mover,
        direction * around.limits.substep,
        Obstacles::Immovable,
    )
}

/// Jumps to a free place, upward if it can. This is for a character that was put where the nearest
/// side of each fixed piece is no way out, as in a floor of tiles or far inside a block.
#[cold]
fn escape(mover: &mut Mover<'_, '_, '_>) -> Result<bool, Stop> {
    let mut range = ESCAPE_RANGE * mover.walker.shape.height();
    mover.cover_around(range)?;
    let (around, Walker { shape, feet, .. }) = (&*mover.around, mover.walker);
    let centre = Volume::ball(shape.centre(feet), around.tolerance.probe);
    let buried = around.nearest(&centre);
    if buried.is_none() && !mover.subject.stance.just_placed {
        // This leaves a floor that has risen around its legs. More would take it over walls.
        range = shape.height() / 2.0 + shape.reach();
    }

    // From inside a body that moves, no part of it may pass a fixed solid.
    let (bare, is_fixed) = (shape.bare(feet), |_, owner: &Owner| {
        owner.solid && owner.kind == BodyKind::Fixed
    });
    let is_in_fixed = around.nearest_of(&bare, is_fixed).is_some();
    let is_open =
        |motion: V3| is_in_fixed || around.sweep_against(&bare, motion, is_fixed).is_none();
    let distances = (1..=ESCAPE_STAGES).map(|n| range * f32::from(n) / f32::from(ESCAPE_STAGES));
    let mut motions = distances.flat_map(|far| escape_directions().map(move |way| way * far));
    let to_free_place = motions.find(|&motion| {
        !around.is_spent()
            && around.nearest(&shape.bare(feet + motion)).is_none()
            && around.keeps_its_side(&shape, feet, motion)
            && is_open(motion)
    });
    // From deeper than that, go to the surface. The rest is then an ordinary overlap.
    let to_surface = buried
        .filter(|way_out| -way_out.distance > range / 2.0)
        .map(|way_out| way_out.normal * (shape.radius() - way_out.distance))
        .filter(|motion| is_open(*motion));
    let Some(motion) = to_free_place.or(to_surface) else {
        return Ok(false);
    };
    mover.walker.feet += motion;
    mover.cover(V3::zeros(), V3::zeros())?;
    Ok(true)
}

/// The 26 directions to a cube's faces, edges and corners, the highest first.
fn escape_directions() -> impl Iterator<Item = V3> {
    let steps = [0.0, 1.0, -1.0];
    [1.0, 0.0, -1.0]
        .into_iter()
        .flat_map(move |y| {
            steps
                .into_iter()
                .flat_map(move |x| steps.map(|z| V3::new(x, y, z)))
        })
        .filter_map(|direction| direction.try_normalize(0.0))
}
