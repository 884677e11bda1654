//! What a character that pushes tells those around it.

use nalgebra::Vector3;

/// How a character with `pushes_characters` pressed on in its last move.
///
/// No move can change another character. So each leaves this on its own body, and the others give
/// way to it in their own moves. Vectors are along the world's axes, and relative to the body's
/// velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Press {
    /// The level velocity that it would have had with no character in its way, in m/s.
    pub velocity: Vector3<f32>,
    /// Its `push_mass` and that of the queue behind it, in kilograms. It is finite. A backend may
    /// round it by a millionth.
    pub mass: f32,
    /// The level velocity that it was asked for, in m/s. A backend may round it by 1%.
    pub wanted: Vector3<f32>,
    /// Its own `push_mass`, in kilograms. A backend may round it by 5%.
    pub own_mass: f32,
    /// Another character carries it.
    pub is_riding: bool,
}
