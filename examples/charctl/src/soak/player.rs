//! Random input, aimed at whatever there is to get stuck on.

use glam::{DQuat, DVec3};

use super::builds;
use super::worlds::World;
use crate::geometry::{Build, level_facing};
use crate::random::Random;
use crate::scene::{Kind, Step};
use crate::trace::Line;

/// How far past its world's edge or under its floor a character is lost, in radii.
const LOST: f64 = 15.0;
/// The share of a box's steps that turn it.
const TURNING_SHARE: f64 = 0.4;

/// Makes up a script while it is played.
pub(super) struct Player<'a> {
    world: &'a World,
    /// From a frame with Y up to the scene's.
    frame: DQuat,
    line: Line,
    /// The direction of the last real stride across `up`.
    came_by: DVec3,
}

impl<'a> Player<'a> {
    pub(super) fn new(world: &'a World) -> Self {
        let frame = DQuat::from_rotation_arc(DVec3::Y, world.scene.unit_up());
        Self {
            world,
            frame,
            line: Line::start(&world.scene),
            came_by: frame * DVec3::X,
        }
    }

    pub(super) fn line(&self) -> &Line {
        &self.line
    }

    pub(super) fn see(&mut self, line: Line) {
        let stride = self.across(DVec3::from(line.feet) - self.feet());
        if stride.length() > 0.01 * self.world.scene.character.radius {
            self.came_by = stride.normalize();
        }
        self.line = line;
    }

    /// Whether the character has left everything behind, so that more moves would test nothing.
    pub(super) fn is_lost(&self) -> bool {
        let arena = &self.world.arena;
        let (away, margin) = (
            self.feet() - arena.centre,
            LOST * self.world.scene.character.radius,
        );
        away.dot(self.world.scene.unit_up()) < -margin || away.length() > 2.0 * arena.reach + margin
    }

    pub(super) fn next_step(&self, random: &mut Random) -> Step {
        let scene = &self.world.scene;
        let (radius, up) = (scene.character.radius, scene.unit_up());
        let (build, height) = (Build::of(scene), scene.character.height);
        let ticks = |seconds: f64| ((seconds / scene.dt).ceil() as u32).min(250);
        // In radii a second: a human walks at about 5 and sprints at 30.
        let speed = radius
            * if random.chance(0.2) {
                random.magnitude(0.2, 5.0)
            } else {
                random.range(5.0, 35.0)
            };
        let mut step = Step {
            ticks: ticks(random.range(0.05, 0.8)).min(80),
            ..Step::default()
        };
        let walk = match random.below(20) {
            0 | 1 => {
                step.ticks = ticks(random.range(0.1, 1.2));
                DVec3::ZERO
            }
            2..=4 => {
                step.ticks = 1 + random.below(4) as u32;
                -self.came_by * speed
            }
            5..=7 => {
                step.ticks = 1 + random.below(2) as u32;
                self.heading(random) * radius * random.magnitude(0.5, 40.0) / scene.dt
            }
            8 => {
                (step.ticks, step.fly) = (1 + random.below(3) as u32, true);
                let steep = self.heading(random) + up * random.range(-2.0, 0.7);
                steep.normalize() * radius * random.magnitude(0.05, 15.0) / scene.dt
            }
            _ => self.heading(random) * speed,
        };
        step.walk = walk.into();
        step.jump = random
            .chance(0.12)
            .then(|| (2.0 * scene.gravity * radius * random.magnitude(0.1, 5.0)).sqrt());
        step.height = random.chance(0.1).then(|| {
            let crouched = random.range(build.least_height(height), height);
            random.pick(&[crouched, height])
        });
        self.drive_pistons(&mut step, random);
        if build.turns() && random.chance(TURNING_SHARE) {
            step.facing = Some(self.facing(walk, random).into());
        }
        step
    }

    /// Along the walk, a little aside, right round, or anywhere.
    fn facing(&self, walk: DVec3, random: &mut Random) -> DVec3 {
        let up = self.world.scene.unit_up();
        let (now, anywhere) = (
            level_facing(self.line.facing, up),
            self.frame * random.heading(),
        );
        match random.below(8) {
            0..=2 => self.across(walk).normalize_or(anywhere),
            3 | 4 => builds::swayed(now, up, random.magnitude(0.01, 0.5), random),
            5 => random.pick(&[-now, up.cross(now), now.cross(up)]),
            _ => anywhere,
        }
    }

    /// Sends each kinematic body at the character, or back to the middle.
    fn drive_pistons(&self, step: &mut Step, random: &mut Random) {
        let pistons = self
            .world
            .scene
            .bodies
            .iter()
            .filter(|body| body.kind == Kind::Kinematic);
        for name in pistons.filter_map(|body| body.name.as_ref()) {
            if let Some(state) = self.line.bodies.get(name) {
                let way = random.pick(&[self.feet(), self.world.arena.centre])
                    - DVec3::from(state.position);
                let speed = self.world.scene.character.radius * random.magnitude(1.0, 25.0);
                step.drive
                    .insert(name.clone(), (way.normalize_or_zero() * speed).into());
            }
        }
    }

    pub(super) fn heading(&self, random: &mut Random) -> DVec3 {
        let (arena, anywhere) = (&self.world.arena, self.frame * random.heading());
        let target = if self.across(self.feet() - arena.centre).length() > arena.reach {
            arena.centre
        } else if !arena.sights.is_empty() && random.chance(0.6) {
            random.pick(&arena.sights)
                + anywhere * self.world.scene.character.radius * random.range(0.0, 2.0)
        } else {
            return anywhere;
        };
        self.across(target - self.feet()).normalize_or(anywhere)
    }

    fn feet(&self) -> DVec3 {
        self.line.feet.into()
    }

    fn across(&self, vector: DVec3) -> DVec3 {
        vector.reject_from_normalized(self.world.scene.unit_up())
    }
}
