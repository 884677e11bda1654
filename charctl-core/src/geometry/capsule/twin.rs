//! A slow twin.
