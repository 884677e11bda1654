//! Turning a character to face the way that it goes.

use charctl_rapier::prelude::*;

use super::DT;
use crate::Fallible;

/// How fast one on foot turns, in rad/s.
pub(super) const TURN_RATE: f32 = 12.0;

/// Turns `character` for one tick at `rate`, toward the level part of `toward` if it has any.
pub(super) fn turn(
    world: &mut PhysicsWorld,
    character: &mut Character,
    toward: Vector,
    rate: f32,
) -> Fallible {
    if let Some(toward) = toward.with_y(0.0).try_normalize() {
        let facing = character.facing();
        let angle = facing.cross(toward).y.atan2(facing.dot(toward));
        let turn = Rotation::from_rotation_y(angle.clamp(-rate * DT, rate * DT));
        character.set_facing(world, turn * facing)?;
    }
    Ok(())
}
