//! Rapier's own controller with the same options, and the small motor that it needs.

use charctl_cli::peer::{controller, shape};
use std::time::{Duration, Instant};

use charctl_rapier::prelude::*;
use charctl_rapier::rapier3d::control::CharacterCollision;
use charctl_rapier::{DebugKind, GroundState};

use super::{DT, Report};
use crate::Fallible;

/// As long as the library draws its normals, in metres.
const NORMAL_LENGTH: f32 = 0.5;

pub(super) struct Rival {
    pub velocity: Vector,
    is_grounded: bool,
    jump_was_down: bool,
}

impl Rival {
    pub(super) fn new(hero: &Character) -> Self {
        Self {
            velocity: hero.velocity(),
            is_grounded: hero.is_grounded(),
            jump_was_down: false,
        }
    }

    /// Moves `hero`, which only lends its shape. The time is that of Rapier's two calls alone.
    pub(super) fn drive(
        &mut self,
        world: &mut PhysicsWorld,
        hero: &mut Character,
        input: Input,
    ) -> Fallible<(Report, Duration)> {
        let config = *hero.config();
        let lowest = config.height().min(2.0 * config.radius());
        let crouched = (config.height() * config.crouch_height_factor()).max(lowest);
        hero.set_height(
            world,
            if input.crouch {
                crouched
            } else {
                config.height()
            },
        )?;
        self.steer(&config, input, hero.height() < config.height());

        let controller = controller(&config);
        let shape = shape(&config.to_builder().height(hero.height()).build()?);
        let centre = hero.feet() + Vector::Y * (hero.height() / 2.0);
        let pose = Pose::from_parts(centre, hero.drawn_pose(1.0).rotation.into());
        let filter = QueryFilter::default()
            .exclude_sensors()
            .exclude_rigid_body(hero.body());
        let mut hits = Vec::with_capacity(16);

        let start = Instant::now();
        let mut queries = world.broad_phase.as_query_pipeline_mut(
            world.narrow_phase.query_dispatcher(),
            &mut world.bodies,
            &mut world.colliders,
            filter,
        );
        let wanted = self.velocity * DT;
        let moved = controller.move_shape(DT, &queries.as_ref(), &*shape, &pose, wanted, |hit| {
            hits.push(hit)
        });
        let mass = config.push_mass();
        controller.solve_character_collision_impulses(DT, &mut queries, &*shape, mass, &hits);
        let cost = start.elapsed();

        hero.teleport(world, hero.feet() + moved.translation)?;
        // It can report ground in the first tick of a jump.
        self.is_grounded = moved.grounded && self.velocity.y <= 0.0;
        let hit_head = self.velocity.y > 0.0 && hits.iter().any(|hit| hit.hit.normal1.y < -0.1);
        if self.is_grounded || hit_head {
            self.velocity.y = 0.0;
        }
        let report = Report {
            state: match (moved.grounded, moved.is_sliding_down_slope) {
                (true, _) => GroundState::Grounded,
                (false, true) => GroundState::Sliding,
                (false, false) => GroundState::Airborne,
            },
            translation: moved.translation,
            contacts: hits.len(),
            lines: hits.iter().map(normal).collect(),
            ..Report::default()
        };
        Ok((report, cost))
    }

    fn steer(&mut self, config: &Config, input: Input, is_crouching: bool) {
        let factor = match (is_crouching, input.run) {
            (true, _) => config.crouch_speed_factor(),
            (false, true) => config.run_factor(),
            (false, false) => 1.0,
        };
        let wanted = input.direction * config.walk_speed() * factor;
        let level = self.velocity.with_y(0.0);
        let rate = if level.length() > wanted.length() || level.dot(wanted) < 0.0 {
            config.braking()
        } else {
            config.acceleration()
        };
        let control = if self.is_grounded {
            1.0
        } else {
            config.air_control()
        };
        self.velocity += (wanted - level).clamp_length_max(rate * control * DT);

        let gravity = config.gravity().unwrap_or(9.81);
        if input.jump && !self.jump_was_down && self.is_grounded {
            self.velocity.y = (2.0 * gravity * config.jump_height()).sqrt() + gravity * DT / 2.0;
        }
        self.jump_was_down = input.jump;
        self.velocity.y = (self.velocity.y - gravity * DT).max(-config.max_fall_speed());
    }
}

fn normal(collision: &CharacterCollision) -> ([Vector; 2], DebugKind) {
    let (point, normal) = (collision.hit.witness1, collision.hit.normal1);
    (
        [point, point + normal * NORMAL_LENGTH],
        DebugKind::ContactNormal,
    )
}
