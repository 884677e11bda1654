//! The level velocity that is nearest to what a character wants, and gives way to all that press
//! on it. Each neighbour and wall bounds the velocity along one direction.

use std::cmp::Ordering;

use super::beside::each_wall;
use super::rank::{Rank, rank};
use crate::backend::{BodyKind, Press};
use crate::geometry::planes::Planes;
use crate::math::{V3, capped, level, unit};
use crate::mover::neighbour::{Neighbour, Side};
use crate::mover::push::speed_after;
use crate::mover::state::Mover;

/// The mass of a press that an immovable body is behind, in kilograms. No queue adds up to it.
const IMMOVABLE: f32 = (1_u64 << 50) as f32;
/// The most that a queue adds up to, in kilograms. In a ring it would grow for ever.
const HEAVIEST: f32 = IMMOVABLE / 1024.0;
/// A follower backs off at no less than this share of its pace, or an arch would open too slowly.
const LEAST_RETREAT: f32 = 0.25;
/// How much faster than an immovable body's push it goes, to leave an overlap that the push made.
const CATCH_UP: f32 = 1.25;
/// It is crushed once such a push is this many ticks deep in it.
const CRUSHING_TICKS: f32 = 3.0;
/// How fast it slides off a head that cannot be stood on, in radii a second.
const SLIP_SPEED: f32 = 6.0;

/// The bounds so far. Velocities are in m/s, relative to the character's frame.
pub(super) struct Way {
    wanted: V3,
    /// What its last move told the others.
    told: Option<Press>,
    is_at_wall: bool,
    /// It is backing off for a leader.
    is_retreating: bool,
    /// `wanted`, turned along the walls.
    along_walls: V3,
    walls: Planes,
    /// The walls, and all that it must give way to or keep behind.
    all: Planes,
    /// The direction and the least speed of the push that changes its velocity most.
    hardest: Option<(V3, f32)>,
    /// No squeeze between bounds makes it go faster.
    top_speed: f32,
    /// The mass of those that queue behind it, and of the heaviest that pushes it, in kilograms.
    backing: f32,
    pusher: f32,
    own_mass: f32,
    /// How immovable bodies push it, directly or through others.
    forced: V3,
    /// How loose bodies shove it.
    shoved: V3,
    is_crushed: bool,
    /// In m/s.
    slop: f32,
}

pub(super) struct Decided {
    pub velocity: V3,
    /// The velocity and the mass to tell the others.
    pub pressing: V3,
    pub mass: f32,
    pub is_crushed: bool,
}

impl Way {
    pub(super) fn new(mover: &Mover<'_, '_, '_>, wanted: V3) -> Self {
        Self {
            wanted,
            told: None,
            is_at_wall: false,
            is_retreating: false,
            along_walls: wanted,
            walls: Planes::default(),
            all: Planes::default(),
            hardest: None,
            top_speed: wanted.norm(),
            backing: 0.0,
            pusher: 0.0,
            own_mass: mover.subject.config.push_mass(),
            forced: V3::zeros(),
            shoved: V3::zeros(),
            is_crushed: false,
            slop: mover.around.tolerance.slop / mover.request.dt,
        }
    }

    /// Takes in the walls, and what bodies have done to the character in this move: immovable ones
    /// have `pushed` it at this velocity.
    pub(super) fn pass_on(&mut self, mover: &Mover<'_, '_, '_>, pushed: V3) {
        let (around, dt) = (&*mover.around, mover.request.dt);
        let (frame, world) = (around.frame(), around.world());
        self.told = world.press(mover.subject.filter.avatar).map(|told| Press {
            wanted: level(frame.vector_in(told.wanted)),
            ..told
        });
        self.force(pushed);
        each_wall(mover, |wall| {
            self.walls.push(wall.away, -wall.gap.max(0.0) / dt);
            self.is_at_wall |= wall.gap <= around.limits.skin;
            // A wall that is too slow to have been swept pushes by way of recovery.
            if wall.gap <= around.tolerance.slop && wall.advance > 0.0 {
                self.force(wall.away * (wall.advance / dt));
            }
        });
        self.all = self.walls.clone();
        self.along_walls = (self.walls.nearest(self.wanted, self.slop)).unwrap_or_default();

        self.shoved = level(frame.vector_in(mover.plan.stance.shove_velocity));
        if self.shoved != V3::zeros() {
            let shovers = around
                .owners()
                .iter()
                .filter(|owner| owner.kind == BodyKind::Dynamic && around.is_shoving(owner.body));
            let masses = shovers.filter_map(|owner| Some(world.body(owner.body?)?.mass));
            self.pusher = masses.fold(0.0, f32::max);
        }
    }

    /// Takes in one that goes the same way: it gives way to a leader, and a follower adds its mass.
    pub(super) fn queue_with(&mut self, mover: &Mover<'_, '_, '_>, other: &Neighbour) {
        let is_in_queue = |press: &Press| press.mass < IMMOVABLE && other.side == Side::Beside;
        let Some(press) = other.press.filter(is_in_queue) else {
            return;
        };
        let (dt, skin, pace) = (
            mover.request.dt,
            mover.around.limits.skin,
            self.wanted.norm(),
        );
        let Neighbour { away, gap, .. } = *other;
        let (retreat, urge) = (
            other.speed.max(LEAST_RETREAT * pace),
            press.wanted.dot(&away),
        );
        match self.rank(mover, other) {
            Rank::Follows | Rank::Hurries
                if other.speed > self.slop && gap <= retreat * dt + skin =>
            {
                self.is_retreating |= self.give_way(away, retreat);
            }
            Rank::Follows if gap <= pace * dt => self.all.push(away, -gap.max(0.0) / dt),
            Rank::Leads if pace > 0.0 && gap <= urge * dt + skin => {
                let share = (urge / pace).clamp(0.0, 1.0) * (self.wanted.dot(&away) / pace);
                self.backing = self.backing.max(press.mass * share);
            }
            _ => {}
        }
    }

    /// Gives way to one that pushes it, or that it cannot stand on.
    pub(super) fn meet(&mut self, mover: &Mover<'_, '_, '_>, other: &Neighbour) {
        let (around, dt) = (&*mover.around, mover.request.dt);
        let Neighbour { away, gap, .. } = *other;
        if other.side == Side::Under
            && gap <= around.tolerance.touch
            && !mover.subject.config.stands_on_characters()
        {
            self.give_way(away, SLIP_SPEED * mover.walker.shape.radius());
        }
        let Some(press) = other.press.filter(|_| other.side == Side::Beside) else {
            return;
        };
        let (own, speed) = (self.along_walls.dot(&away), other.speed);
        // It may be a tick behind, so it pushes from as far as its next move will come.
        if speed <= self.slop || press.mass == 0.0 || gap > speed * dt + around.tolerance.touch {
            return;
        }
        if press.mass >= IMMOVABLE {
            self.is_crushed |= -gap > around.limits.skin + CRUSHING_TICKS * speed * dt;
            if self.give_way(away, (speed - gap / dt).clamp(0.0, CATCH_UP * speed)) {
                self.force(away * speed);
            }
            return;
        }
        // Along a flat side, rounding must not decide whether it walks into the other.
        let is_opposed = own < -self.slop;
        let is_by_mass = match self.rank(mover, other) {
            Rank::Follows | Rank::Hurries => false,
            Rank::Leads => !is_opposed && !self.is_retreating,
            Rank::Neither => true,
        };
        let mass = self.own_mass + if is_opposed { self.backing } else { 0.0 };
        let after = speed_after(press.mass, speed, mass, own, 0.0);
        // One that is not driven back is stopped by the contact alone.
        if is_by_mass && after > self.slop && self.give_way(away, after) {
            self.top_speed = self.top_speed.max(speed);
            self.pusher = self.pusher.max(press.mass);
        }
    }

    /// Whether `other` must not block this move. That is a rider, or one on either side in a queue
    /// that an immovable body pushes. They give way in their own moves.
    pub(super) fn passes(&mut self, mover: &Mover<'_, '_, '_>, other: &Neighbour) -> bool {
        let Some(press) = other.press else {
            return false;
        };
        let is_forced = self.forced.dot(&other.away) < -self.slop
            || (press.mass >= IMMOVABLE && other.speed > self.slop);
        let is_in_queue = other.side == Side::Beside && is_forced;
        if is_in_queue {
            // Its own walk must not take it into them.
            let most = other.gap.max(0.0) / mover.request.dt;
            let pushed = self.hardest.map_or(V3::zeros(), |(way, speed)| way * speed);
            let least = pushed.dot(&other.away).min(-most);
            self.all.push(other.away, least);
            self.walls.push(other.away, least);
            self.hardest.get_or_insert((other.away, least));
        }
        is_in_queue || other.side == Side::Over
    }

    pub(super) fn decide(mut self) -> Decided {
        let tolerance = self.slop / 16.0;
        let nearest = |planes: &Planes| planes.nearest(self.wanted, tolerance);
        // With no room for all, only the hardest push counts, and only as far as the walls allow.
        let allowed = nearest(&self.all).or_else(|| {
            let (direction, least) = self.hardest?;
            let pushed = self.wanted + direction * (least - self.wanted.dot(&direction));
            let is_pushed = self.pusher > 0.0 || self.forced != V3::zeros();
            let to_wall = self.walls.nearest(pushed, tolerance).filter(|_| is_pushed);
            self.walls.push(direction, least);
            nearest(&self.walls).or(to_wall)
        });
        let allowed = capped(allowed.unwrap_or(self.along_walls), self.top_speed);
        let (pressing, mass) = if self.forced == V3::zeros() {
            let mass = self.own_mass + self.backing.max(self.pusher);
            (allowed + self.shoved, mass.min(HEAVIEST))
        } else {
            (self.forced, IMMOVABLE)
        };
        Decided {
            // With nobody to give way to, walls and leaders are left to the solver.
            velocity: self.hardest.map_or(self.wanted, |_| allowed),
            pressing,
            mass,
            is_crushed: self.is_crushed,
        }
    }

    fn rank(&self, mover: &Mover<'_, '_, '_>, other: &Neighbour) -> Rank {
        // In the open, two can stay abreast. In a door one has to go first.
        let tie = match self.is_at_wall {
            true => other.body.cmp(&mover.subject.filter.avatar.body),
            false => Ordering::Equal,
        };
        let presses = self.told.as_ref().zip(other.press.as_ref());
        presses.map_or(Rank::Neither, |(own, press)| {
            rank(own, press, other.away, tie)
        })
    }

    /// Makes it go at least `speed` along `direction`. Returns whether it would not have anyway.
    fn give_way(&mut self, direction: V3, speed: f32) -> bool {
        let change = |(direction, speed): (V3, f32)| speed - self.along_walls.dot(&direction);
        let more = change((direction, speed));
        if more < 0.0 {
            return false;
        }
        if self.hardest.is_none_or(|hardest| more > change(hardest)) {
            self.hardest = Some((direction, speed));
        }
        self.all.push(direction, speed);
        self.top_speed = self.top_speed.max(speed);
        true
    }

    /// Adds what is missing of a push at `velocity` that nothing can resist.
    fn force(&mut self, velocity: V3) {
        if let Some(direction) = unit(velocity).filter(|_| velocity.norm() > 2.0 * self.slop) {
            let more = direction * (velocity.norm() - self.forced.dot(&direction)).max(0.0);
            self.forced = capped(self.forced + more, self.forced.norm().max(velocity.norm()));
        }
    }
}
