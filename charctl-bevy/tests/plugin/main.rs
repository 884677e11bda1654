//! The plugin in headless apps. They are one program, because Bevy is slow to link.

/// Makes a test for each engine from each function that takes an `Engine`.
macro_rules! on_both_engines {
    ($(fn $name:ident($engine:ident) $body:block)*) => {$(
        mod $name {
            use super::*;

            fn run($engine: Engine) $body

            #[test]
            fn rapier() {
                run(Engine::Rapier);
            }

            #[test]
            fn avian() {
                run(Engine::Avian);
            }
        }
    )*};
}

mod bad_values;
mod bodies;
mod capture;
mod conformance;
mod engine;
mod entities;
mod features;
mod fixture;
mod netplay;
mod rapier_conformance;
mod timing;
