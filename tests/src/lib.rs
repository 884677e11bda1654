//! Tests that cross crates. They are in `tests/`.

#[cfg(doctest)]
#[doc = include_str!("../../docs/configuration.md")]
mod configuration {}
