//! Applies a move's pushes, and gives their recoil to the loose body that the character rides.
//!
//! Without recoil, a rider who pushed on its own cart, or on anything in it, would drive the cart.

use std::marker::PhantomData;

use crate::backend::{
    Backend, BodyChange, BodyId, BodyKind, BodyState, Region, Types, length_unit,
};
use crate::grab::chain::{
    BEARS, Chain, RANGE, each_touched, is_loose, under_hit, under_tower, underfoot,
};
use crate::math::{V3, across, capped, is_finite, level, unit};
use crate::mover::{DEBRIS, Push, Stance, Subject};
use crate::surroundings::{Hit, Memory, Surroundings};

/// The most that a push speeds up a body that is joined to the vehicle, in m/s². An engine loses a
/// little momentum each time that it stops a fast joint at its limit, which would add up.
const JOINED_ACCELERATION: f32 = 20.0;
/// How far a tower may carry a character into its own vehicle's wall for a tick, in radii.
const SUNK: f32 = 0.75;

/// What takes the recoil of a push.
enum Recoil {
    /// Firm ground, or nothing.
    None,
    /// The pushed body itself, which bears the character.
    Own,
    /// The same, under a tower that it is on or has jumped from. Its frame has its bearer's walk in
    /// it, which must not move the body.
    OwnTower,
    Vehicle(Vehicle),
}

/// Another loose body than the pushed one.
struct Vehicle {
    id: BodyId,
    /// The push comes back to it through contacts or joints.
    is_reached: bool,
    /// Joints alone tie the pushed body to it.
    is_joined: bool,
    /// The normal of its wall, if the pushed body is backed by one.
    wall: Option<V3>,
}

/// Applies a push by `subject`, whose move of `dt` seconds was made in a frame at `frame_velocity`.
#[inline(never)]
pub(super) fn push<T: Types>(
    world: &mut impl Backend<T>,
    (subject, frame_velocity, dt): (&Subject<'_>, V3, f32),
    push: &Push,
    memory: &mut Memory,
) {
    // The body is read again, as another character in a crowd may have pushed it since.
    let Some(body) = world.body(push.body) else {
        return;
    };
    let up = subject.stance.up;
    let up_to = |speed: f32| push.direction * (speed - body.velocity.dot(&push.direction)).max(0.0);
    let mut change = BodyChange {
        velocity: up_to(push.speed),
        shift: push.shift,
        ..Default::default()
    };
    if change.velocity == V3::zeros() {
        return;
    }
    let level = across(change.velocity, up);
    // The part that only keeps the body from running into the character.
    let stop = across(
        up_to(push.speed.min(frame_velocity.dot(&push.direction))),
        up,
    );
    match find(world, subject, (push, &body), memory) {
        Recoil::None => {}
        Recoil::Own => change.velocity += stop - level,
        Recoil::OwnTower => {
            change.velocity -= level;
            // The character's next move takes it out of the wall instead.
            change.shift -= capped(across(change.shift, up), SUNK * subject.config.radius());
        }
        Recoil::Vehicle(vehicle) => {
            let mut drive = level - stop;
            // A push into the wall would cancel its recoil only as exactly as contacts are solved.
            if let Some(wall) = vehicle.wall {
                drive -= wall * drive.dot(&wall).min(0.0);
            }
            if vehicle.is_joined {
                drive = capped(drive, JOINED_ACCELERATION * length_unit(world) * dt);
            }
            change.velocity += stop + drive - level;
            let axis = vehicle.is_reached.then_some(up);
            if let Some(state) = world.body(vehicle.id)
                && let Some(recoil) = recoil(&body, &state, stop + drive, axis)
            {
                change.velocity += recoil.velocity;
                world.change_body(vehicle.id, &recoil);
            }
        }
    }
    world.change_body(push.body, &change);
}

/// The vehicle's part in parting from `body` at `velocity`. The two share that by mass, so momentum
/// is kept, and a light vehicle goes no faster than the push. It is turned only about `axis`.
fn recoil(
    body: &BodyState,
    vehicle: &BodyState,
    velocity: V3,
    axis: Option<V3>,
) -> Option<BodyChange> {
    let velocity = -velocity * (body.mass / (body.mass + vehicle.mass));
    let moment = (body.centre_of_mass - vehicle.centre_of_mass).cross(&velocity) * vehicle.mass;
    (is_finite(velocity) && is_finite(moment)).then(|| BodyChange {
        velocity,
        angular_impulse: axis.map_or(V3::zeros(), |axis| axis * moment.dot(&axis)),
        ..Default::default()
    })
}

fn find<T: Types>(
    world: &impl Backend<T>,
    subject: &Subject<'_>,
    (push, body): (&Push, &BodyState),
    memory: &mut Memory,
) -> Recoil {
    let Subject { config, stance, .. } = *subject;
    let bearer = bearer(world, stance);
    let (source, frame) = ((world, PhantomData), stance.frame());
    memory.with(&source, config, subject.filter, frame, |around| {
        let range = RANGE * stance.height;
        let under = loose_under(world, around, subject, range).or_else(|| {
            under_tower(around, &subject.shape(), bearer?).filter(|&body| is_loose(world, body))
        });
        let Some(under) = under else {
            return Recoil::None;
        };
        let centre = frame.point_in(body.centre_of_mass);
        // What cannot be read there bears nothing.
        let _ = around.gather(V3::zeros(), Region::default().swept(centre).grown(range));
        let pile = Chain::from(under, |pile, link| {
            pile.add_touched(around, link, |_, normal| normal.y > around.limits.walkable);
        });
        if pile.bodies().contains(&push.body) {
            return if bearer.is_some() {
                Recoil::OwnTower
            } else {
                Recoil::Own
            };
        }
        let direction = frame.vector_in(push.direction);
        let reached = Chain::from(push.body, |reached, link| {
            reached.add_joined(world, link);
            reached.add_touched(around, link, |_, normal| {
                normal.y > BEARS || normal.dot(&direction) < -BEARS
            });
        });
        let joined = Chain::from(push.body, |joined, link| joined.add_joined(world, link));
        let wall = wall_behind(around, push.body, direction, &pile).map(|n| frame.vector_out(n));
        // Light ground would only shoot out from under the feet, so it is spared where it can be.
        let first = |is_reached: bool, share: f32| {
            let is_heavy = |body: BodyState| body.mass >= share * config.push_mass();
            let mut bodies = pile.bodies().iter().copied();
            bodies
                .find(|&id| reached.has(id) == is_reached && world.body(id).is_some_and(is_heavy))
                .map(|id| {
                    Recoil::Vehicle(Vehicle {
                        id,
                        is_reached,
                        is_joined: joined.has(id),
                        wall,
                    })
                })
        };
        (first(true, DEBRIS).or_else(|| first(false, 1.0))).unwrap_or(Recoil::None)
    })
}

/// The character that carries it, or in the air the one that it left.
fn bearer<T: Types>(world: &impl Backend<T>, stance: &Stance) -> Option<BodyId> {
    let id = (stance.ground).map_or(stance.last_carrier, |ground| ground.footing.body)?;
    (world.body(id)?.kind == BodyKind::Character).then_some(id)
}

/// The level normal of the wall in `pile` that `body`, or a row of bodies, is pushed against.
fn wall_behind(
    around: &Surroundings<'_, '_>,
    body: BodyId,
    direction: V3,
    pile: &Chain,
) -> Option<V3> {
    let is_wall = |normal: V3| normal.y.abs() < BEARS && normal.dot(&direction) < -BEARS;
    let mut wall = None;
    Chain::from(body, |row, link| {
        each_touched(around, link, |_| true, &mut |other, normal| {
            if is_wall(normal) && pile.has(other) {
                wall = wall.or(unit(level(normal)));
            } else if is_wall(normal) {
                row.add(other);
            }
        });
    });
    wall
}

/// The loose body that it stands on, or in the air the one that it would land on within `range`.
/// Other characters may be in between.
fn loose_under<T: Types>(
    world: &impl Backend<T>,
    around: &mut Surroundings<'_, '_>,
    subject: &Subject<'_>,
    range: f32,
) -> Option<BodyId> {
    let shape = subject.shape();
    let anchor = subject.stance.anchor.map(|anchor| anchor.body);
    let body = if let Some(ground) = &subject.stance.ground {
        underfoot(around, &shape, &ground.footing)?
    } else if anchor.is_some_and(|body| is_loose(world, body)) {
        anchor?
    } else {
        let (bare, way) = (shape.bare(V3::zeros()), -V3::y() * range);
        around.gather(V3::zeros(), bare.bounds().swept(way)).ok()?;
        let hit = around.sweep(&bare, way);
        // It would slide off the side of a head, onto what that character stands on.
        let is_head = |hit: &Hit| around.owner(hit.tag).kind == BodyKind::Character;
        let hit = hit.filter(|hit| hit.at.normal.y >= around.limits.walkable || is_head(hit))?;
        under_hit(around, &shape, &hit)?
    };
    is_loose(world, body).then_some(body)
}
