//! Rapier's own controller, which charctl is compared with.

use charctl_rapier::Config;
use charctl_rapier::rapier3d::control::{
    CharacterAutostep, CharacterLength, KinematicCharacterController,
};

/// Rapier's controller with autostep and snapping on, and the limits of `config`.
pub fn controller(config: &Config) -> KinematicCharacterController {
    KinematicCharacterController {
        offset: CharacterLength::Absolute(config.skin_width()),
        autostep: Some(CharacterAutostep {
            max_height: CharacterLength::Absolute(config.max_step_height()),
            min_width: CharacterLength::Absolute(config.min_step_width()),
            include_dynamic_bodies: true,
        }),
        max_slope_climb_angle: config.max_slope(),
        min_slope_slide_angle: config.max_slope(),
        snap_to_ground: Some(CharacterLength::Absolute(config.snap_distance())),
        ..KinematicCharacterController::default()
    }
}
