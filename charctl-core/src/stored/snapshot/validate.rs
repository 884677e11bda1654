//! Checks a loaded state, so that a damaged file cannot put NaN into a game.

use thiserror::Error;

use crate::character::{MAX_HEIGHT, State};
use crate::check::{self, MAX_COORDINATE};
use crate::grab::{Hands, Hold};
use crate::math::{V3, narrow};
use crate::motor::{MAX_SPEED, Motor};
use crate::mover::{Stance, Standing};
use crate::shape::CharacterShape;
use crate::{Config, Error};

#[derive(Debug, Error)]
pub(super) enum Invalid {
    #[error(transparent)]
    Value(#[from] Error),
    #[error("`ignored` is not in rising order")]
    Unsorted,
}

pub(super) fn state(state: &State) -> Result<(), Invalid> {
    stance(&state.config, &state.stance)?;
    if state.load.is_some_and(|load| !load.is_finite()) {
        return Err(Error::NotFinite { name: "load" }.into());
    }
    motor(&state.motor)?;
    check::unit_length("look", state.look.direction.norm())?;
    check::unit_length("heading", state.look.last_heading.norm())?;
    if let Hands::Holding(held) = &state.hands {
        hold(held)?;
    }
    let is_sorted = state.ignored.is_sorted_by(|a, b| a < b);
    is_sorted.then_some(()).ok_or(Invalid::Unsorted)
}

fn stance(config: &Config, stance: &Stance) -> Result<(), Error> {
    // A character may have walked some way past where it could be put.
    check::bounded("feet", narrow(stance.feet), 1e3 * MAX_COORDINATE)?;
    check::unit_length("up", stance.up.norm())?;
    let min_height = CharacterShape::min_height(config);
    check::number("height", stance.height, min_height, MAX_HEIGHT)?;
    check::finite("shoved", stance.shove_velocity)?;
    check::finite("frame_velocity", stance.frame_velocity)?;
    let catch_height = stance.catch_height.unwrap_or_default();
    check::finite("catch_height", V3::repeat(catch_height))?;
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
    if let Some(pose) = &ground.pose {
        check::finite("ground.pose", pose.translation.vector)?;
        check::unit_length("ground.pose", pose.rotation.coords.norm())?;
    }
    Ok(())
}

fn motor(motor: &Motor) -> Result<(), Error> {
    let [coyote, buffered] = [motor.coyote, motor.buffered].map(Option::unwrap_or_default);
    let numbers = V3::new(coyote, buffered, 0.0);
    check::bounded("motor.wall", motor.wall, 2.0)?;
    [motor.velocity, motor.neutral, numbers]
        .into_iter()
        .try_for_each(|part| check::bounded("motor", part, 4.0 * MAX_SPEED).map(drop))
}

fn hold(hold: &Hold) -> Result<(), Error> {
    let (nearest, time) = hold.stray.unwrap_or_default();
    check::finite("hold", V3::new(hold.extent, nearest, time))?;
    check::unit_length("hold.aim", hold.aim.map_or(1.0, |aim| aim.norm()))?;
    check::unit_length("hold.rotation", hold.rotation.coords.norm())
}
