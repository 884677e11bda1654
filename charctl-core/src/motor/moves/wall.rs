//! `wall_slide_speed` and `wall_jump_speed`.

use crate::math::{V3, across};
use crate::motor::aftermath::Aftermath;
use crate::motor::state::{Action, Motor, WallContact};
use crate::motor::tick::Tick;
use crate::mover::{Jump, Mode, Touched};
use crate::tolerance::{NO_HEADING, SPEED_SLOP};

/// A wall's normal has more than this across `up`: it leans by under 20°.
const UPRIGHT: f32 = 0.94;

/// Remembers the wall that it touches in the air, and for `coyote_time` after that.
pub(crate) fn notice(motor: &mut Motor, after: &mut Aftermath<'_>) {
    let (tick, config) = (after.tick, after.tick.config);
    let is_on = config.wall_slide_speed().is_some() || config.wall_jump_speed() > 0.0;
    if !is_on || after.is_grounded() || !matches!(motor.action, Action::None | Action::Dash { .. })
    {
        motor.wall_contact = None;
        return;
    }
    let into = |normal: &V3| normal.dot(&tick.input.direction);
    let walls = || (after.headings(UPRIGHT)).filter(|(touch, _)| !touch.is_character);
    let touched = walls().min_by(|a, b| into(&a.1).total_cmp(&into(&b.1)));
    let touched = touched.map(|(&touch, normal)| {
        // In a corner where input prefers neither wall, it jumps out between them.
        let is_as_pressed = |other: &V3| into(other) <= into(&normal) + NO_HEADING;
        let both = walls().map(|(_, other)| other).filter(is_as_pressed).sum();
        (
            touch,
            V3::try_normalize(&both, NO_HEADING).unwrap_or(normal),
        )
    });
    let frame = after.plan.stance.frame_velocity;
    let new = touched.map(|(touch, normal)| WallContact {
        normal,
        velocity: after.velocity_of(&touch, frame),
        age: 0.0,
    });
    let old = motor.wall_contact.map(|wall| WallContact {
        velocity: wall.velocity + after.plan.start_velocity - frame,
        age: wall.age + tick.dt,
        ..wall
    });
    // The move that leaves a wall still touches it, and must not give a second jump.
    let is_leaving = after.plan.jumped == Some(Jump::Wall);
    motor.wall_contact = new
        .or(old)
        .filter(|wall| wall.age <= config.coyote_time() && !is_leaving);
    if let Some((touch, normal)) = touched.filter(|_| is_sliding(motor, tick)) {
        hold(motor, after, &touch, normal);
    }
}

/// Makes the wall that it slides on carry it, as a ladder would.
fn hold(motor: &mut Motor, after: &mut Aftermath<'_>, touch: &Touched, normal: V3) {
    if !after
        .plan
        .stance
        .anchor
        .is_some_and(|anchor| anchor.is_games)
    {
        after.hang_from(motor, touch.body());
    }
    let velocity = after.velocity_of(touch, after.plan.stance.frame_velocity);
    motor.wall_contact = Some(WallContact {
        normal,
        velocity,
        age: 0.0,
    });
    if after.tick.stance.mode != Mode::WallSliding {
        // As on landing, what it arrives with is input's to brake, and it does not bounce off.
        motor.velocity -= normal * (motor.velocity - velocity).dot(&normal).max(0.0);
        motor.neutral = across(velocity, after.tick.up);
    }
}

/// The fastest that it may fall, if it is pressing into a wall.
pub(crate) fn slowest_fall(motor: &Motor, tick: &Tick<'_>) -> Option<f32> {
    let wall = motor
        .wall_contact
        .filter(|wall| wall.age == 0.0 && tick.presses_on(wall.normal))?;
    Some(tick.config.wall_slide_speed()? - wall.velocity.dot(&tick.up))
}

pub(crate) fn is_sliding(motor: &Motor, tick: &Tick<'_>) -> bool {
    if slowest_fall(motor, tick).is_none() {
        return false;
    }
    // A wall that it clings to may have slowed since the last tick, by up to what gravity takes.
    let margin = match tick.stance.mode {
        Mode::WallSliding => tick.downward_pull().max(0.0) * tick.dt + SPEED_SLOP,
        _ => 0.0,
    };
    let is_falling =
        |wall: WallContact| motor.rise(tick.up) <= wall.velocity.dot(&tick.up) + margin;
    motor.action == Action::None && motor.wall_contact.is_some_and(is_falling)
}

pub(crate) fn jump(motor: &mut Motor, tick: &Tick<'_>) -> Option<Jump> {
    let speed = tick.config.wall_jump_speed();
    let wall = motor
        .wall_contact
        .take_if(|_| speed > 0.0 && motor.buffered.is_some())?;
    // Input may take back the push, as it may a run-up, but not what the wall's own motion gives.
    let (normal, steered) = (wall.normal, motor.steered(tick.up));
    motor.neutral = across(motor.neutral, normal) + normal * wall.velocity.dot(&normal);
    motor.velocity = across(steered, normal) + normal * speed + motor.neutral;
    motor.take_off(tick, tick.jump_speed() + wall.velocity.dot(&tick.up));
    (motor.wall, motor.air_jumps_used) = (V3::zeros(), 0);
    Some(Jump::Wall)
}
