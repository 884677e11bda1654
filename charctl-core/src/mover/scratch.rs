//! Working memory, one set a thread, so that a warm move allocates nothing and a character stays
//! small. Nothing in it outlasts a call, so it cannot change a result.

use std::cell::Cell;

use super::neighbour::Neighbour;
use super::plan::Lists;
use crate::ground::Verdicts;
use crate::surroundings::{Contact, Memory};

const RESERVED: usize = 256;

thread_local! {
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

pub(crate) struct Scratch {
    pub work: Work,
    /// For a plan that is applied at once.
    pub lists: Lists,
}

/// What solving needs.
pub(crate) struct Work {
    pub memory: Memory,
    pub(super) verdicts: Verdicts,
    pub(super) neighbours: Vec<Neighbour>,
    /// The shortcut's.
    pub(super) contacts: Vec<Contact>,
}

impl Scratch {
    /// Lends this thread's set. A call from inside a game's hook gets a new one.
    #[inline]
    pub(crate) fn with<R>(task: impl FnOnce(&mut Self) -> R) -> R {
        let taken = SCRATCH.try_with(Cell::take).ok().flatten();
        // Giving it back on drop lets a large result go straight to the caller, with no copy.
        let mut loan = Loan(taken);
        task(loan.0.get_or_insert_with(Self::new))
    }

    #[cold]
    fn new() -> Box<Self> {
        Box::new(Self {
            work: Work {
                memory: Memory::reserved(),
                verdicts: Verdicts::reserved(),
                neighbours: Vec::with_capacity(RESERVED),
                contacts: Vec::with_capacity(RESERVED),
            },
            lists: Lists::with_capacity(RESERVED),
        })
    }
}

struct Loan(Option<Box<Scratch>>);

impl Drop for Loan {
    #[inline]
    fn drop(&mut self) {
        // This fails only while the thread is shutting down.
        let _ = SCRATCH.try_with(|slot| {
            // The slot is empty, unless a hook has been lent a set of its own meanwhile.
            if let Some(other) = slot.replace(self.0.take()) {
                drop(other);
            }
        });
    }
}
