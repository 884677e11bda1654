//! Gathers for one question.

use crate::Error;
use crate::backend::{Frame, Owner, Region, Source, Surface};
use crate::math::{V3, V3d, turn_from_y};
use crate::mover::Subject;
use crate::surroundings::{Filter, Memory, Stop, Surroundings};

/// A character that asks. Places and directions are the world's.
pub(crate) struct Asker<'a> {
    pub world: &'a dyn Source,
    pub subject: Subject<'a>,
    pub memory: &'a mut Memory,
}

/// Whether an owner blocks the character from any side.
pub(super) fn is_barrier(_: usize, owner: &Owner) -> bool {
    owner.solid && owner.surface != Surface::OneWay
}

impl Asker<'_> {
    /// Whether the character would overlap nothing with its feet at `feet` and this `height`.
    pub(crate) fn has_room(&mut self, feet: V3d, height: f32) -> Result<bool, Error> {
        let touch = self.subject.config.tolerance().touch;
        let body = self.subject.shape().with_height(height).bare(V3::zeros());
        self.around(feet, body.bounds(), |around| {
            (around.nearest_of(&body.grown(-touch), is_barrier)).is_none()
        })
    }

    /// The frame with its origin at `origin` and Y along `up`.
    pub(super) fn frame(&self, origin: V3d) -> Frame {
        Frame::new(origin, &turn_from_y(self.subject.stance.up))
    }

    /// Answers from the pieces in `region` of the frame at `origin`.
    pub(super) fn around<R>(
        &mut self,
        origin: V3d,
        region: Region,
        answer: impl FnOnce(&Surroundings<'_, '_>) -> R,
    ) -> Result<R, Error> {
        // As for a move, so that it passes through what a move does.
        let filter = Filter {
            sensors: true,
            ..self.subject.filter
        };
        let (config, frame) = (self.subject.config, self.frame(origin));
        self.memory
            .with(self.world, config, filter, frame, |around| {
                let region = region.grown(around.tolerance.probe);
                around
                    .gather(V3::zeros(), region)
                    .map_err(Stop::into_error)?;
                Ok(answer(around))
            })
    }
}
