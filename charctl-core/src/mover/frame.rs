//! The frame that a move is made in: the ground, or in the air an anchor or the ground that was left.
//!
//! Everything else in a move is relative to it, which is why steady motion changes nothing.

use nalgebra::Isometry3;

use super::plan::{Subject, share};
use super::stance::Anchor;
use super::state::Mover;
use crate::backend::{BodyId, BodyKind, BodyState, Owner, Source, Surface};
use crate::math::{Affine, V3, across, heading, is_finite, narrow, spun, turn_about, widen};
use crate::surroundings::is_immovable;
use crate::tolerance::SIDEWAYS;

/// How far under a character its vehicle may be, in heights.
const DECK_RANGE: f32 = 12.0;
/// The least that this comes to, in metres. A hall is no lower for a small character.
const LEAST_DECK_RANGE: f32 = 20.0;

/// How far the frame has taken the feet since the last move. Notes its velocity in the plan.
#[inline]
pub(super) fn motion(mover: &mut Mover<'_, '_, '_>) -> V3 {
    let (stance, request) = (mover.subject.stance, mover.request);
    let Some(ground) = &stance.ground else {
        if let Some(motion) = stance.anchor.and_then(|anchor| with_anchor(mover, anchor)) {
            return motion;
        }
        if stance.just_placed {
            return along_axes(mover, drift(mover.around.world(), mover.subject));
        }
        mover.plan.start_velocity = request.air_velocity;
        return along_axes(mover, request.air_velocity * request.dt);
    };
    // With no body to follow, it goes on as it did.
    let coast = |mover: &mut Mover<'_, '_, '_>| {
        mover.plan.start_velocity = ground.velocity;
        along_axes(
            mover,
            (ground.velocity - ground.footing.conveyor) * request.dt,
        )
    };
    let (Some(id), Some(before)) = (ground.footing.body, &ground.pose) else {
        return coast(mover);
    };
    let Some(body) = carrier(mover, id) else {
        mover.walker.footing = None;
        return coast(mover);
    };
    // Ground that has been taken out of play may have been parked anywhere.
    let is_parked = !body.enabled
        || (body.pose != *before && !(mover.around.world()).has_solid(id, ground.footing.collider));
    if is_parked || mover.is_tumbling_debris(&body) {
        mover.walker.footing = None;
        return coast(mover);
    }
    mover.plan.start_velocity = ground.footing.conveyor;
    with_body(mover, before, &body).unwrap_or_else(|| {
        mover.walker.footing = None;
        V3::zeros()
    })
}

#[inline]
fn carrier(mover: &Mover<'_, '_, '_>, id: BodyId) -> Option<BodyState> {
    let is_ignored = mover.subject.filter.ignored.binary_search(&id).is_ok();
    mover.around.world().body(id).filter(|_| !is_ignored)
}

/// How far the anchor has taken the feet. One that is out of play is let go of.
fn with_anchor(mover: &mut Mover<'_, '_, '_>, anchor: Anchor) -> Option<V3> {
    mover.plan.stance.anchor = None;
    // Hanging from what it holds, it would lift itself.
    let is_held = mover.subject.filter.held == Some(anchor.body);
    let body = carrier(mover, anchor.body).filter(|body| body.enabled && !is_held)?;
    let motion = with_body(mover, &anchor.pose, &body)?;
    let pose = body.pose;
    // What it was put down on is an anchor only up to its first move.
    if anchor.is_games || !mover.subject.stance.just_placed {
        mover.plan.stance.anchor = Some(Anchor { pose, ..anchor });
    }
    Some(motion)
}

/// How far `body` has taken the feet since it was at `before`, if that is a finite way.
#[inline]
fn with_body(
    mover: &mut Mover<'_, '_, '_>,
    before: &Isometry3<f32>,
    body: &BodyState,
) -> Option<V3> {
    let stance = mover.subject.stance;
    if body.pose == *before {
        return Some(V3::zeros());
    }
    let turn = body.pose.rotation * before.rotation.inverse();
    let turned = turn_about(&turn, stance.up);
    // A flat bottom stays level on ground that tilts, so it goes with the point that bears it.
    let ground = stance.ground.filter(|_| mover.walker.shape.is_flat());
    let offset = ground.map_or(V3::zeros(), |ground| ground.footing.offset);
    let point = Affine::of(&body.pose).apply(Affine::of(before).undo(stance.feet + widen(offset)));
    let (mut feet, mut velocity) = (point, body.velocity_at(narrow(point)));
    if ground.is_some() {
        let offset = spun(offset, stance.up, turned);
        feet -= widen(offset);
        velocity -= stance.up.cross(&offset) * body.spin.dot(&stance.up);
    }
    let motion = narrow(feet - stance.feet);
    if !(is_finite(motion) && is_finite(velocity)) {
        return None;
    }
    mover.plan.turned = turned;
    if mover.plan.turned != 0.0 {
        let facing = spun(stance.facing, stance.up, mover.plan.turned);
        mover.plan.stance.facing = heading(facing, stance.up).unwrap_or(stance.facing);
    }
    mover.plan.start_velocity += velocity;
    if body.kind == BodyKind::Character && mover.request.dt > 0.0 {
        // Its body has only its ground's velocity, and a rider that jumps keeps its walk too.
        let walk = across(motion / mover.request.dt - velocity, stance.up);
        if walk.norm() <= mover.subject.config.max_impact_speed() && stance.ground.is_some() {
            mover.plan.start_velocity += walk;
        }
    }
    Some(along_axes(mover, motion))
}

#[inline]
fn along_axes(mover: &mut Mover<'_, '_, '_>, motion: V3) -> V3 {
    if motion == V3::zeros() || !is_finite(motion) {
        return V3::zeros();
    }
    let motion = mover.limited(motion);
    mover.around.frame().vector_in(motion)
}

/// How far the engine has taken the character's body with its frame since that was placed. Between
/// a step and the next move, this is how far the stance lags behind the world.
pub(crate) fn drift(world: &dyn Source, subject: &Subject<'_>) -> V3 {
    let stance = subject.stance;
    if stance.frame_velocity == V3::zeros() {
        return V3::zeros();
    }
    let drift = world.body(subject.filter.avatar.body).map(|body| {
        let placed = widen(narrow(stance.origin_of(&body)));
        narrow(widen(body.pose.translation.vector) - placed)
    });
    drift.filter(|drift| is_finite(*drift)).unwrap_or_default()
}

/// The surface that the feet were put on, or just above.
#[derive(Default)]
pub(crate) struct Below {
    /// In the world, with any belt's.
    pub velocity: V3,
    pub body: Option<BodyId>,
    pub is_belt: bool,
}

pub(super) fn ground_below(mover: &Mover<'_, '_, '_>) -> Option<Below> {
    let (around, walker) = (&*mover.around, &mover.walker);
    let range = around.limits.snap.max(around.limits.substep);
    let in_range = walker.shape.padded(walker.feet).grown(range);
    let mut best: Option<((bool, f32), &Owner)> = None;
    around.each_overlap(&in_range, |_, owner| owner.solid, &mut |tag, at| {
        let drop = walker.shape.gap(&at) / at.normal.y;
        // A floor wins over something that only touches its side.
        let rank = (at.normal.y < around.limits.walkable, drop);
        if at.normal.y > SIDEWAYS && drop <= range && best.is_none_or(|(least, _)| rank <= least) {
            best = Some((rank, around.owner(tag)));
        }
    });
    let (_, owner) = best?;
    let belt = match owner.surface {
        Surface::Conveyor(belt) => belt,
        _ => V3::zeros(),
    };
    // A loose owner's velocity leaves out its spin.
    let loose = owner.body.filter(|_| owner.kind == BodyKind::Dynamic);
    let loose = loose.and_then(|id| around.world().body(id));
    let velocity = match loose.filter(|body| !mover.is_tumbling_debris(body)) {
        Some(body) => body.velocity_at(narrow(mover.feet_in_world())),
        None => around.frame().vector_out(owner.velocity),
    } + belt;
    is_finite(velocity).then_some(Below {
        velocity,
        body: owner.body,
        is_belt: belt != V3::zeros(),
    })
}

/// The velocity of the frame of a first move, which the step has `carried` already.
pub(super) fn first_velocity(mover: &mut Mover<'_, '_, '_>, carried: V3) -> V3 {
    match ground_below(mover) {
        Some(below) => below.velocity,
        None if carried == V3::zeros() => V3::zeros(),
        // What it was put on has been knocked away, or a filter that was set since hides it.
        None => of_vehicle(mover, mover.subject.stance.frame_velocity),
    }
}

/// The velocity of the frame after a finished move.
#[inline]
pub(super) fn velocity_after(mover: &mut Mover<'_, '_, '_>) -> V3 {
    let (before, velocity) = (mover.subject.stance, mover.plan.start_velocity);
    if let Some(ground) = &mover.plan.stance.ground {
        ground.velocity
    } else if before.ground.is_some() {
        let sinking = velocity.dot(&before.up).min(0.0);
        velocity - before.up * (sinking * (1.0 - mover.request.downward_carry))
    } else if mover.request.dt == 0.0
        || mover.plan.stance.anchor.is_some()
        || before.mode.hangs()
        || (velocity == V3::zeros() && !mover.around.has_motion())
    {
        velocity
    } else if mover.request.snaps {
        after_touches(mover)
    } else {
        // Here input brakes to the frame, which must not outlast the vehicle: a ladder moves with
        // its ship, and the sea does not.
        of_vehicle(mover, velocity)
    }
}

/// A wall that has brought the character nearer to its own level velocity than to the frame's
/// becomes the frame. Otherwise every later move would go far with the frame, and then far back.
fn after_touches(mover: &Mover<'_, '_, '_>) -> V3 {
    let (plan, up) = (&*mover.plan, mover.subject.stance.up);
    let own = across(plan.travelled, up) / mover.request.dt;
    let touched = share(&mover.lists.touches, &plan.touches).iter();
    let changes = touched
        .filter_map(|touch| mover.owner_of(touch.collider).filter(|o| is_immovable(o)))
        .map(|owner| mover.around.frame().vector_out(owner.velocity))
        .map(|velocity| across(velocity - plan.start_velocity, up));
    plan.start_velocity + nearest_to(own, changes.chain([V3::zeros()]))
}

/// Of the bodies beside and below the character, the velocity that is most like `velocity`.
fn of_vehicle(mover: &mut Mover<'_, '_, '_>, velocity: V3) -> V3 {
    let shape = mover.walker.shape;
    let least = LEAST_DECK_RANGE * mover.around.world().length_unit();
    let depth = (DECK_RANGE * shape.height()).max(least);
    let column = shape.with_height(shape.height() + depth);
    let column = column.padded(V3::y() * -depth).grown(shape.radius());
    if velocity == V3::zeros() || mover.gather(column.bounds()).is_err() {
        return velocity;
    }
    let (around, mut best) = (&*mover.around, None);
    let is_vehicle = |_, owner: &Owner| !owner.sensor && owner.kind != BodyKind::Character;
    around.each_overlap(&column, is_vehicle, &mut |tag, _| {
        let other = around.frame().vector_out(around.owner(tag).velocity);
        best = Some(nearest_to(velocity, best.into_iter().chain([other])));
    });
    best.unwrap_or_default()
}

/// Zero if there is no finite one.
fn nearest_to(target: V3, velocities: impl Iterator<Item = V3>) -> V3 {
    let distance = |velocity: &V3| (velocity - target).norm_squared();
    let finite = velocities.filter(|velocity| is_finite(*velocity));
    (finite.min_by(|a, b| distance(a).total_cmp(&distance(b)))).unwrap_or_default()
}
