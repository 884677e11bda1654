//! Pins what the compiler says to each mistake in a `#[controller]` attribute.
//!
//! `TRYBUILD=overwrite cargo test --test compile_errors -- --ignored` writes the expected
//! messages afresh.

use std::process::Command;

#[test]
#[ignore = "slow, as it builds the core again; run it with --ignored"]
fn each_mistake_is_one_error_at_its_own_token() {
    // The messages include rustc's own wording, which changes between its versions.
    let pinned = concat!("rustc ", env!("CARGO_PKG_RUST_VERSION"), ".");
    let version = Command::new("rustc").arg("--version").output().unwrap();
    if !version.stdout.starts_with(pinned.as_bytes()) {
        eprintln!("Skipped: the messages are pinned for {pinned}x");
        return;
    }
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}
