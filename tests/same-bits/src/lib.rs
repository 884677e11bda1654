//! Plays scenes that cover each feature, and reports digests of all that happens in them.
//! `scripts/check-same-bits` compares the reports of three kinds of machine.
//!
//! The scenes use no trigonometry of the standard library, which differs between machines.

mod bodies;
mod knives;
mod shapes;
mod stage;
mod yard;

/// A line for each second of each scene, so that a difference shows where it began.
///
/// # Panics
///
/// If a scene no longer does what it is there for.
pub fn report() -> String {
    let mut report = String::new();
    shapes::play(&mut report);
    yard::play(&mut report);
    bodies::play(&mut report);
    knives::play(&mut report);
    report
}

/// The report in the module's memory, with a zero after it.
// SAFETY: no other symbol has this name.
#[cfg(target_arch = "wasm32")]
#[unsafe(no_mangle)]
pub extern "C" fn same_bits_report() -> *const u8 {
    (report() + "\0").leak().as_ptr()
}
