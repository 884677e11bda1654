//! Changing a character's `up` or height between moves.

use super::frame::drift;
use super::plan::Subject;
use super::stance::Stance;
use crate::backend::Source;
use crate::math::{V3, narrow, widen};
use crate::shape::Volume;
use crate::surroundings::{Memory, Obstacles};

/// `wanted`, taken back so far that the centre crosses no fixed or kinematic solid on its way from
/// the subject's stance. Recovery goes by the side that the centre is on, so it then cannot come out
/// beyond one.
pub(crate) fn reshaped(
    world: &dyn Source,
    subject: &Subject<'_>,
    mut wanted: Stance,
    memory: &mut Memory,
) -> Stance {
    let (stance, shape) = (subject.stance, subject.shape());
    let motion = narrow(wanted.centre() - stance.centre());
    // One that has just been put somewhere has no side yet.
    if stance.just_placed || motion == V3::zeros() {
        return wanted;
    }
    let frame = stance.frame();
    let mut share_free = |drift: V3, obstacles: Obstacles| {
        memory.with(world, subject.config, subject.filter, frame, |around| {
            let (centre, clearance) = (shape.centre(V3::zeros()), shape.radius() / 2.0);
            let motion = frame.vector_in(motion);
            let way = Volume::ball(centre, clearance).bounds().swept(motion);
            // The next move reports what cannot be read here.
            let _ = around.gather(frame.vector_in(drift), way);
            around.choose_obstacles(obstacles, |_, _| false);
            around.share_on_this_side(centre, clearance, motion)
        })
    };
    // After a step, its vehicle is where it has drifted to. The next move sweeps it there.
    let mut share = share_free(drift(world, subject), Obstacles::Immovable);
    if stance.frame_velocity != V3::zeros() {
        share = share.min(share_free(V3::zeros(), Obstacles::Fixed));
    }
    wanted.feet -= widen(motion * (1.0 - share));
    wanted
}
