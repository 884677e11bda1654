//! Knives, and what became of the last one that was thrown.

use std::collections::VecDeque;

use charctl_rapier::prelude::*;

use crate::Fallible;
use crate::level::{Paint, Place};

/// A knife lies along its X. Its blade runs from its origin to its tip.
const TIP: Vector = Vector::new(0.3, 0.0, 0.0);
const HANDLE_LENGTH: f32 = 0.16;
/// How far a grab may miss a knife by, in metres.
const ASSIST: f32 = 0.2;
/// With more than this many, the oldest is taken away.
const MOST: usize = 24;

pub(crate) struct Knives {
    /// What the last knife did at its first hit, or where it stuck after that.
    pub verdict: Option<CaptureEvent>,
    bodies: VecDeque<RigidBodyHandle>,
    thrown: Option<RigidBodyHandle>,
}

impl Knives {
    pub(super) fn new(place: &mut Place, config: Config) -> Fallible<Self> {
        let mut knives = Self {
            verdict: None,
            bodies: VecDeque::new(),
            thrown: None,
        };
        for pose in place.knives.clone() {
            knives.add(place, RigidBodyBuilder::dynamic().pose(pose), config)?;
        }
        Ok(knives)
    }

    /// Throws a new knife from just before the eye, along the unit vector `aim`, if there is room.
    /// `carried_at` is the velocity of the thrower's ground.
    pub(super) fn throw_new(
        &mut self,
        place: &mut Place,
        hero: &Character,
        aim: Vector,
        carried_at: Vector,
    ) -> Fallible<bool> {
        let config = *hero.config();
        let start = hero.eye() + aim * (config.radius() + config.skin_width() + HANDLE_LENGTH);
        let filter = QueryFilter::default()
            .exclude_sensors()
            .exclude_rigid_body(hero.body());
        let (ray, reach) = (
            Ray::new(hero.eye(), aim),
            start.distance(hero.eye()) + TIP.x,
        );
        if place.world.cast_ray(&ray, reach, true, filter).is_some() {
            return Ok(false);
        }

        let turn = Rotation::from_rotation_y((-aim.z).atan2(aim.x))
            * Rotation::from_rotation_z(aim.y.clamp(-1.0, 1.0).asin());
        let body = RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(start, turn))
            .linvel(carried_at + aim * config.throw_speed());
        let knife = self.add(place, body, config)?;
        self.follow(knife);
        Ok(true)
    }

    /// Bends the unit vector `aim` to a knife that it nearly meets, because they are thin.
    pub(super) fn assist(&self, world: &PhysicsWorld, hero: &Character, aim: Vector) -> Vector {
        let miss = |way: &Vector| way.distance(aim * way.dot(aim).max(0.0));
        let ways =
            (self.bodies.iter()).map(|&knife| world.bodies[knife].center_of_mass() - hero.eye());
        ways.filter(|way| miss(way) < ASSIST && way.length() < hero.config().grab_reach())
            .min_by(|a, b| miss(a).total_cmp(&miss(b)))
            .and_then(Vector::try_normalize)
            .unwrap_or(aim)
    }

    /// Reports on `body` from now on, if it is a knife.
    pub(super) fn follow(&mut self, body: RigidBodyHandle) {
        if self.bodies.contains(&body) {
            (self.thrown, self.verdict) = (Some(body), None);
        }
    }

    pub(super) fn read_events(&mut self, tips: &Tips) {
        for &event in tips.events() {
            let (tool, is_news) = match event {
                CaptureEvent::Captured { tool, .. } => (tool, true),
                // A knife that has bounced goes on to hit the floor, which explains nothing.
                CaptureEvent::Rejected { tool, .. } => (tool, self.verdict.is_none()),
                _ => continue,
            };
            if is_news && self.thrown == Some(tool) {
                self.verdict = Some(event);
            }
        }
    }

    pub(super) fn set_config(&self, place: &mut Place, config: Config) -> Fallible {
        for &knife in &self.bodies {
            (place.tips).insert(&place.world, knife, TIP, Vector::X, config)?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        place: &mut Place,
        body: RigidBodyBuilder,
        config: Config,
    ) -> Fallible<RigidBodyHandle> {
        if self.bodies.len() == MOST
            && let Some(oldest) = self.bodies.pop_front()
        {
            for collider in place.world.bodies[oldest].colliders() {
                place.paints.remove(collider);
            }
            place.world.remove_body(oldest);
        }
        let section = [[0.04, 0.0], [0.0, 0.008], [-0.04, 0.0], [0.0, -0.008]];
        let sections = [0.0, 0.18].map(|x| section.map(|[y, z]| Vector::new(x, y, z)));
        let blade = ColliderBuilder::convex_hull(&[sections.as_flattened(), &[TIP]].concat())
            .ok_or("the blade has no volume")?;
        let handle = ColliderBuilder::cuboid(HANDLE_LENGTH / 2.0, 0.026, 0.016)
            .translation(Vector::NEG_X * (HANDLE_LENGTH / 2.0));

        // With `ccd_enabled`, Rapier would stop a knife in the open air of the moving train.
        let knife = place.world.insert_body(body);
        for (part, paint) in [(blade, Paint::STEEL), (handle, Paint::GRIP)] {
            let collider = place.world.insert_collider(part.mass(0.12), Some(knife));
            place.paints.insert(collider, paint);
        }
        (place.tips).insert(&place.world, knife, TIP, Vector::X, config)?;
        self.bodies.push_back(knife);
        Ok(knife)
    }
}
