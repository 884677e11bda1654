//! Rapier's own controller, which charctl is compared with.

use charctl_rapier::rapier3d::control::{
    CharacterAutostep, CharacterLength, KinematicCharacterController,
};
use charctl_rapier::rapier3d::prelude::SharedShape;
use charctl_rapier::{CharacterShape, Config};

/// The shape of `config` for Rapier's controller: along Y, and a box facing along Z.
pub fn shape(config: &Config) -> SharedShape {
    let (radius, half_height) = (config.radius(), config.height() / 2.0);
    let half_length = config.length().map_or(radius, |length| length / 2.0);
    match config.shape() {
        CharacterShape::Cylinder => SharedShape::cylinder(half_height, radius),
        CharacterShape::Box => SharedShape::cuboid(radius, half_height, half_length),
        _ => SharedShape::capsule_y(half_height - radius, radius),
    }
}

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
