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

#[cfg(doctest)]
#[doc = include_str!("../../docs/guide.md")]
mod guide {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/moves.md")]
mod moves {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/recipes.md")]
mod recipes {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/from-rapier.md")]
mod from_rapier {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/playground.md")]
mod playground {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/capture.md")]
mod capture {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/crowds.md")]
mod crowds {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/netplay.md")]
mod netplay {}

#[cfg(doctest)]
#[doc = include_str!("../../charctl-macros/README.md")]
mod macros_readme {}
