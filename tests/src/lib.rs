//! Tests that cross crates. They are in `tests/`.

#[cfg(doctest)]
#[doc = include_str!("../../docs/configuration.md")]
mod configuration {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/backends.md")]
mod backends {}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
mod readme {}
