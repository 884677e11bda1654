//! The `charctl` command.

fn main() {}
