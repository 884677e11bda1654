//! Pins what the compiler says to each mistake in a `#[controller]` attribute.
//!
//! `TRYBUILD=overwrite cargo test --test compile_errors` writes the expected messages afresh.

#[test]
fn each_mistake_is_one_error_at_its_own_token() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}
