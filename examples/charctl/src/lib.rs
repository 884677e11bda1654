//! What the `charctl` command is made of.
