//! Between fixed ticks a character's `Transform` holds the pose to draw, and in them the true one.

use bevy::prelude::*;

use crate::CharacterState;
use crate::pose::{Parents, Pose, Poses};
use crate::tick::{Mover, Progress};

#[derive(Component)]
pub(crate) struct Drawing {
    /// The rotation before the last tick.
    earlier: Quat,
    /// The pose that is drawn, and the true one that it stands in for.
    swapped: Option<(Pose, Pose)>,
}

impl Drawing {
    pub(crate) fn new(rotation: Quat) -> Self {
        Self {
            earlier: rotation,
            swapped: None,
        }
    }
}

/// Puts the true pose back, with what the game has done to the drawn one.
pub(crate) fn end_frame(mut characters: Query<(&mut Transform, &mut Drawing)>) {
    for (mut transform, mut drawing) in &mut characters {
        let Some((drawn, mut pose)) = drawing.swapped.take() else {
            continue;
        };
        if transform.translation != drawn.translation {
            pose.translation = transform.translation;
        }
        // A turn that is made in a frame, as by a mouse, is not smoothed: that would be lag.
        if transform.rotation != drawn.rotation {
            let turn = transform.rotation * drawn.rotation.conjugate();
            drawing.earlier = turn * drawing.earlier;
            pose.rotation = turn * pose.rotation;
        }
        pose.write(&mut transform);
    }
}

pub(crate) fn begin_tick(mut characters: Query<(&Transform, &mut Drawing)>) {
    for (transform, mut drawing) in &mut characters {
        drawing.earlier = transform.rotation;
    }
}

pub(crate) fn begin_frame(
    mut characters: Query<
        (
            &CharacterState,
            (&Poses, &Progress),
            &mut Transform,
            &mut Drawing,
            Option<&ChildOf>,
        ),
        With<crate::CharacterController>,
    >,
    parents: Parents,
    time: Res<Time<Fixed>>,
) {
    for (state, (poses, progress), mut transform, mut drawing, child_of) in &mut characters {
        let pose = Pose::of(&transform);
        // With the engine paused, the last move would be drawn over and over.
        let share = match progress.mover {
            Mover::Nobody => 1.0,
            Mover::Plugin | Mover::Game => time.overstep_fraction(),
        };
        let mut drawn = pose;
        // Otherwise a teleport is waiting for the next tick.
        if pose.translation == poses.written.translation {
            let translation = state.drawn_feet(share);
            drawn.translation = parents
                .to_local(
                    child_of,
                    Pose {
                        translation,
                        ..pose
                    },
                )
                .translation;
        }
        let are_rotations = drawing.earlier.is_normalized() && pose.rotation.is_normalized();
        if are_rotations && drawing.earlier != pose.rotation {
            drawn.rotation = drawing.earlier.slerp(pose.rotation, share);
        }
        drawing.swapped = Some((drawn, pose));
        drawn.write(&mut transform);
    }
}
