//! Running along a wall for a while, and jumping off it.

use charctl_rapier::Error;
use charctl_rapier::prelude::*;

/// In seconds, m/s and metres.
const DURATION: f32 = 1.5;
const LEAST_SPEED: f32 = 3.0;
const PUSH_OFF: f32 = 4.0;
const REACH: f32 = 0.1;

/// All that a rollback must save.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct WallRun {
    /// Seconds on walls since it last stood.
    time: f32,
    jump_was_down: bool,
}

impl WallRun {
    /// Changes the tick's `input`, if the hero is going fast along a wall.
    pub(crate) fn steer(
        &mut self,
        world: &PhysicsWorld,
        hero: &mut Character,
        input: Input,
    ) -> Result<Input, Error> {
        let is_pressed = input.jump && !self.jump_was_down;
        self.jump_was_down = input.jump;
        if hero.is_grounded() {
            self.time = 0.0;
        }
        let (up, velocity) = (hero.up(), hero.own_velocity());
        let level = velocity.reject_from(up);
        let may_run = !hero.is_grounded() && self.time < DURATION && velocity.dot(up) <= 0.0;
        if !may_run || level.length() < LEAST_SPEED {
            return Ok(input);
        }
        let side = level.cross(up).normalize() * REACH;
        let left = hero.sweep(world, hero.feet(), -side)?;
        let Some(wall) = left.or(hero.sweep(world, hero.feet(), side)?) else {
            return Ok(input);
        };
        let along = level.reject_from(wall.normal).reject_from(up);
        if is_pressed {
            hero.set_own_velocity(along + wall.normal * PUSH_OFF)?;
            hero.jump();
            return Ok(input);
        }
        self.time += world.integration_parameters.dt;
        hero.set_own_velocity(along)?;
        Ok(input.gravity_scale(0.0))
    }
}
