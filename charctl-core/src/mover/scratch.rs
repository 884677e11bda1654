//! Working memory, one set a thread, so that a warm move allocates nothing and a character stays
//! small. Nothing in it outlasts a call, so it cannot change a result.

use std::cell::Cell;

use super::Lists;
use super::sense::Near;
use super::steps::Verdict;
use crate::backend::{BodyId, Scene};
use crate::geometry::pieces::PieceId;
use crate::math::V3;

const RESERVED: usize = 256;

thread_local! {
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

#[derive(Debug)]
pub(crate) struct Scratch {
    pub work: Work,
    /// For a plan that is applied at once.
    pub lists: Lists,
}

/// What solving needs.
#[derive(Debug)]
pub(crate) struct Work {
    scene: Scene<'static>,
    pub(super) buffers: Buffers,
}

#[derive(Debug)]
pub(super) struct Buffers {
    /// The pieces around the position last sensed.
    pub near: Vec<Near>,
    /// Holds `near` while a step's width is tried.
    pub spare: Vec<Near>,
    /// Pieces that the capsule may overlap, because it already does, and by how much.
    pub allowances: Vec<(PieceId, f32)>,
    pub verdicts: Vec<Verdict>,
    /// Bodies that ran into the character in the last step, and how far back that puts them.
    pub shifts: Vec<(BodyId, V3)>,
}

impl Scratch {
    /// Lends this thread's set. A call from inside a game's hook gets a new one.
    #[inline]
    pub(crate) fn with<R>(task: impl FnOnce(&mut Self) -> R) -> R {
        let mut scratch = SCRATCH
            .try_with(Cell::take)
            .ok()
            .flatten()
            .unwrap_or_else(Self::new);
        let result = task(&mut scratch);
        // This fails only while the thread is shutting down.
        let _ = SCRATCH.try_with(|slot| slot.set(Some(scratch)));
        result
    }

    #[cold]
    fn new() -> Box<Self> {
        Box::new(Self {
            work: Work {
                scene: Scene::reserved(),
                buffers: Buffers {
                    near: Vec::with_capacity(RESERVED),
                    spare: Vec::with_capacity(RESERVED),
                    allowances: Vec::with_capacity(RESERVED),
                    verdicts: Vec::with_capacity(RESERVED),
                    shifts: Vec::with_capacity(RESERVED),
                },
            },
            lists: Lists::with_capacity(RESERVED),
        })
    }
}

impl Work {
    /// Lends the scene, for pieces that borrow from a world for `'w`.
    #[inline]
    pub(crate) fn with_scene<'w, R>(&mut self, task: impl FnOnce(&mut Scene<'w>) -> R) -> R {
        self.with_buffers(|scene, _| task(scene))
    }

    #[inline]
    pub(super) fn with_buffers<'w, R>(
        &mut self,
        task: impl FnOnce(&mut Scene<'w>, &mut Buffers) -> R,
    ) -> R {
        let mut scene: Scene<'w> = std::mem::take(&mut self.scene);
        let result = task(&mut scene, &mut self.buffers);
        self.scene = scene.recycle();
        result
    }
}
