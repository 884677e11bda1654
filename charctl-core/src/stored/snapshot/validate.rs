//! Checks a loaded state, so that a damaged file cannot put NaN into a game.

use nalgebra::Isometry3;
use thiserror::Error;

use crate::Error;
use crate::backend::Press;
use crate::character::{MAX_HEIGHT, State};
use crate::check::{self, MAX_COORDINATE};
use crate::grab::{Hands, Hold};
use crate::math::{V3, narrow};
use crate::motor::{Action, MAX_SPEED, Motor};
use crate::mover::{Stance, Standing};
use crate::shape::Figure;

#[derive(Debug, Error)]
pub(super) enum Invalid {
    #[error(transparent)]
    Value(#[from] Error),
    #[error("`ignored` is not in rising order")]
    Unsorted,
}

pub(super) fn state(state: &State) -> Result<(), Invalid> {
    stance(Figure::min_height(&state.config), &state.stance)?;
    if state.load.is_some_and(|load| !load.is_finite()) {
        return Err(Error::NotFinite { name: "load" }.into());
    }
    state.press.iter().try_for_each(press)?;
    motor(&state.motor)?;
    moves(&state.motor)?;
    check::unit_length("look", state.look.direction.norm())?;
    check::unit_length("heading", state.look.last_heading.norm())?;
    if let Hands::Holding(held) = &state.hands {
        hold(held)?;
    }
    let is_sorted = state.ignored.is_sorted_by(|a, b| a < b);
    is_sorted.then_some(()).ok_or(Invalid::Unsorted)
}

pub(in crate::stored) fn press(press: &Press) -> Result<(), Error> {
    check::finite("press.velocity", press.velocity)?;
    check::finite("press.wanted", press.wanted)?;
    check::number("press.mass", press.mass, 0.0, f32::MAX)?;
    check::number("press.own_mass", press.own_mass, 0.0, f32::MAX)?;
    Ok(())
}

pub(in crate::stored) fn stance(min_height: f32, stance: &Stance) -> Result<(), Error> {
    check::place("feet", narrow(stance.feet))?;
    check::unit_length("up", stance.up.norm())?;
    check::number("height", stance.height, min_height, MAX_HEIGHT)?;
    check::finite("shoved", stance.shove_velocity)?;
    check::finite("frame_velocity", stance.frame_velocity)?;
    let catch_height = stance.catch_height.unwrap_or_default();
    check::finite("catch_height", V3::repeat(catch_height))?;
    for facing in stance.turning_to.into_iter().chain([stance.facing]) {
        check::unit_length("facing", facing.norm())?;
        check::number("facing along up", facing.dot(&stance.up), -0.01, 0.01)?;
    }
    check::number("water_depth", stance.water_depth, 0.0, 2.0 * MAX_HEIGHT)?;
    if let Some(anchor) = &stance.anchor {
        pose("anchor.pose", &anchor.pose)?;
    }
    stance.ground.iter().try_for_each(ground)
}

fn ground(ground: &Standing) -> Result<(), Error> {
    let footing = &ground.footing;
    check::unit_length("ground.normal", footing.normal.norm())?;
    check::unit_length("ground.contact_normal", footing.contact_normal.norm())?;
    check::bounded("ground.offset", footing.offset, MAX_COORDINATE)?;
    check::finite("ground.base", V3::repeat(footing.base))?;
    check::finite("ground.conveyor", footing.conveyor)?;
    check::finite("ground.velocity", ground.velocity)?;
    check::number("grip", footing.grip, 0.0, 1.0)?;
    (ground.pose.iter()).try_for_each(|known| pose("ground.pose", known))
}

pub(in crate::stored) fn pose(name: &'static str, pose: &Isometry3<f32>) -> Result<(), Error> {
    check::place(name, pose.translation.vector)?;
    check::unit_length(name, pose.rotation.coords.norm())
}

pub(in crate::stored) fn moves(motor: &Motor) -> Result<(), Error> {
    let amount = |name, value| check::number(name, value, 0.0, MAX_COORDINATE).map(drop);
    amount("dash_wait", motor.dash_wait)?;
    if let Some(wall) = &motor.wall_contact {
        check::unit_length("wall_contact.normal", wall.normal.norm())?;
        check::bounded("wall_contact.velocity", wall.velocity, 4.0 * MAX_SPEED)?;
        amount("wall_contact.age", wall.age)?;
    }
    match motor.action {
        Action::None | Action::Swim => Ok(()),
        Action::Climb { normal, .. } => check::unit_length("climb", normal.norm()),
        Action::Dash { direction, left } => {
            check::bounded("dash", direction, 2.0).and(amount("dash", left))
        }
        Action::Mantle(way) => {
            check::bounded("mantle", way.forward, MAX_COORDINATE)?;
            let amounts = [way.rise, way.rise_speed, way.forward_speed];
            amounts
                .into_iter()
                .try_for_each(|value| amount("mantle", value))
        }
    }
}

pub(in crate::stored) fn motor(motor: &Motor) -> Result<(), Error> {
    let [coyote, buffered] = [motor.coyote, motor.buffered].map(Option::unwrap_or_default);
    let numbers = V3::new(coyote, buffered, 0.0);
    check::bounded("motor.wall", motor.wall, 2.0)?;
    [motor.velocity, motor.neutral, numbers]
        .into_iter()
        .try_for_each(|part| check::bounded("motor", part, 4.0 * MAX_SPEED).map(drop))
}

pub(in crate::stored) fn hold(hold: &Hold) -> Result<(), Error> {
    let (nearest, time) = hold.stray.unwrap_or_default();
    check::finite("hold", V3::new(hold.extent, nearest, time))?;
    check::unit_length("hold.aim", hold.aim.map_or(1.0, |aim| aim.norm()))?;
    check::unit_length("hold.rotation", hold.rotation.coords.norm())
}
