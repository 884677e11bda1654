//! A config together with the lengths that the mover works out from it.

use std::cell::Cell;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::size::Size;
use crate::Config;

thread_local! {
    static LAST: Cell<Option<Tuning>> = const { Cell::new(None) };
}

/// A [`Config`] that is ready for moves. Characters that are spawned one after another with equal
/// configs share one, which keeps a crowd small. It is stored as the config alone.
#[derive(Clone, Debug)]
pub(crate) struct Tuning(Arc<(Config, Size)>);

impl Tuning {
    pub(crate) fn new(config: Config) -> Self {
        let last = LAST.try_with(Cell::take).ok().flatten();
        let tuning = last
            .filter(|last| **last == config)
            .unwrap_or_else(|| Self(Arc::new((config, Size::new(&config)))));
        // This fails only while the thread is shutting down.
        let _ = LAST.try_with(|last| last.set(Some(tuning.clone())));
        tuning
    }

    #[inline]
    pub(super) fn size(&self) -> &Size {
        &self.0.1
    }
}

impl Deref for Tuning {
    type Target = Config;

    #[inline]
    fn deref(&self) -> &Config {
        &self.0.0
    }
}

impl PartialEq for Tuning {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Serialize for Tuning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tuning {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Config::deserialize(deserializer).map(Self::new)
    }
}
