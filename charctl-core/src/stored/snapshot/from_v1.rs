//! Migrates format version 1 to version 2.

use super::{v1, v2};

pub(super) fn state(old: v1::State) -> v2::State {
    v2::State {
        config: old.config,
        avatar: old.avatar,
        stance: stance(old.stance),
        ignored: old.ignored,
        history: old.company,
        load: old.load,
        motor: old.motor,
        look: old.gaze,
        hands: old.hands,
    }
}

fn stance(old: v1::Stance) -> v2::Stance {
    v2::Stance {
        feet: old.feet,
        up: old.up,
        height: old.height,
        ground: old.ground,
        catch_height: old.catch_height,
        shove_velocity: old.shoved,
        just_placed: old.fresh,
    }
}
