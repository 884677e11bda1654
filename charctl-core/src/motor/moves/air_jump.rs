//! `air_jumps`: double and triple jumps.

use crate::motor::state::Motor;
use crate::motor::tick::Tick;
use crate::mover::Jump;

/// Only a new press counts. An older one is waiting for the ground.
pub(crate) fn jump(motor: &mut Motor, tick: &Tick<'_>) -> Option<Jump> {
    if !motor.is_jump_pressed(tick)
        || motor.buffered.is_none()
        || motor.air_jumps_used >= tick.config.air_jumps()
    {
        return None;
    }
    motor.air_jumps_used += 1;
    motor.take_off(tick, tick.jump_speed());
    Some(Jump::Air)
}
