//! Migrates format version 1 to version 2.

use super::{v1, v2};
use crate::math::{V3, V3d, turn_from_y};
use crate::stored::exact::Exact;

pub(super) fn state(old: v1::State) -> v2::State {
    let up = old.stance.up.into();
    v2::State {
        config: old.config,
        avatar: old.avatar,
        stance: stance(old.stance),
        ignored: old.ignored,
        history: old.company,
        load: old.load,
        motor: motor(old.motor, up),
        look: old.gaze,
        hands: old.hands,
        press: None,
    }
}

fn stance(old: v1::Stance) -> v2::Stance {
    // In the air, version 1 kept its velocity relative to the world.
    let ground_velocity = old.ground.as_ref().map(|ground| ground.velocity);
    v2::Stance {
        feet: V3d::from(old.feet).map(Exact).into(),
        up: old.up,
        height: old.height,
        ground: old.ground,
        frame_velocity: ground_velocity.unwrap_or(V3::zeros().into()),
        catch_height: old.catch_height,
        shove_velocity: old.shoved,
        just_placed: old.fresh,
        grip: 1.0,
        facing: (turn_from_y(old.up.into()) * -V3::z()).into(),
        is_faced: false,
        turning_to: None,
        anchor: None,
        last_carrier: None,
        mode: if ground_velocity.is_some() {
            v2::Mode::Standing
        } else {
            v2::Mode::Falling
        },
        water_depth: 0.0,
        walked_off: false,
    }
}

fn motor(old: v1::Motor, up: V3) -> v2::Motor {
    v2::Motor {
        velocity: (V3::from(old.stride) + V3::from(old.momentum) + up * old.rise).into(),
        neutral: old.momentum,
        wall: old.wall,
        coyote: old.coyote,
        buffered: old.buffered,
        jump_was_down: old.jump_was_down,
        is_jumping: old.is_jumping,
        moves: v2::Moves::default(),
    }
}
