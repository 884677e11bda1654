//! Level files as people have them, and wrong ones.

mod conventions;
mod fixture;
mod gltf;
mod obj;
mod wrong_gltf;
