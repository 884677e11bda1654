//! The choice of a character's shape.

super::choice::choice! {
    /// The shape of a character, which stands along `up`.
    pub enum CharacterShape {
        /// Round at both ends. It rolls over edges, and is the fastest. `capsule` in files.
        #[default]
        Capsule = "capsule",
        /// Flat at both ends. `cylinder` in files.
        Cylinder = "cylinder",
        /// Flat on all sides, and turned by the facing. `box` in files.
        Box = "box",
    }
}
