//! Tests that cross crates. They are in `tests/`.
