//! A world, and the digest of all that has happened in it.

use std::fmt::{self, Debug, Write};

use charctl_rapier::prelude::*;
use charctl_rapier::{CharacterShape, ConfigBuilder};

pub(crate) const DT: f32 = 1.0 / 60.0;
pub(crate) const SHAPES: [CharacterShape; 3] = [
    CharacterShape::Capsule,
    CharacterShape::Cylinder,
    CharacterShape::Box,
];

pub(crate) struct Stage<'a> {
    pub world: PhysicsWorld,
    name: String,
    tick: u32,
    digest: Digest,
    report: &'a mut String,
}

impl<'a> Stage<'a> {
    pub(crate) fn new(name: String, report: &'a mut String) -> Self {
        Self {
            world: PhysicsWorld::new(),
            name,
            tick: 0,
            digest: Digest(0xcbf2_9ce4_8422_2325),
            report,
        }
    }

    pub(crate) fn spawn(&mut self, config: ConfigBuilder, feet: Vector) -> Character {
        Character::spawn(&mut self.world, config.build().unwrap(), feet).unwrap()
    }

    /// Takes in `value`. The debug form of a number tells it from every other.
    pub(crate) fn note(&mut self, value: &dyn Debug) {
        write!(self.digest, "{value:?}").unwrap();
    }

    pub(crate) fn note_stored(&mut self, value: &impl serde::Serialize) {
        self.digest.add(&postcard::to_allocvec(value).unwrap());
    }

    /// Takes in all of a character that has just moved.
    pub(crate) fn note_move(&mut self, character: &Character, outcome: &Outcome) {
        self.note_stored(&character.snapshot());
        self.note(&(outcome, character.drawn_pose(0.4)));
        character.events().for_each(|event| self.note(&event));
    }

    /// Takes in every body.
    pub(crate) fn end_tick(&mut self) {
        for (_, body) in self.world.bodies.iter() {
            let vectors = [body.translation(), body.linvel(), body.angvel()];
            let numbers = vectors.into_iter().flat_map(|vector| vector.to_array());
            for number in numbers.chain(body.rotation().to_array()) {
                self.digest.add(&number.to_le_bytes());
            }
        }
        self.tick += 1;
        if self.tick.is_multiple_of(60) {
            let (name, tick, digest) = (&self.name, self.tick, self.digest.0);
            writeln!(self.report, "{name}, tick {tick}: {digest:016x}").unwrap();
        }
    }
}

/// FNV-1a.
struct Digest(u64);

impl Digest {
    fn add(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }
}

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.add(text.as_bytes());
        Ok(())
    }
}

/// A number from -1 to 1 that follows from `key` and `salt` alone.
pub(crate) fn noise(key: u32, salt: u32) -> f32 {
    let mut bits = (u64::from(key) << 32 | u64::from(salt)) + 1;
    for _ in 0..3 {
        bits = (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
    (bits >> 40) as f32 / (1 << 23) as f32 - 1.0
}

/// What a restless `player` presses in this tick.
pub(crate) fn restless(player: u32, tick: u32) -> Input {
    let button = |salt| noise(tick / 23, 8 * player + salt);
    let [x, z] = [0, 1].map(|salt| noise(tick / 70, 8 * player + salt));
    Input::new(v(x, 0.0, z) * 3.0)
        .run(button(2) > 0.0)
        .jump(button(3) > 0.3)
        .dash(button(4) > 0.75)
        .crouch(button(5) > 0.8)
}

pub(crate) fn v(x: f32, y: f32, z: f32) -> Vector {
    Vector::new(x, y, z)
}

/// A turn about `axis`, by an angle that grows with its length.
pub(crate) fn turn(axis: Vector) -> Rotation {
    Rotation::from_xyzw(axis.x, axis.y, axis.z, 1.0).normalize()
}

pub(crate) fn block(low: Vector, high: Vector) -> ColliderBuilder {
    let half = (high - low) / 2.0;
    ColliderBuilder::cuboid(half.x, half.y, half.z).translation(low + half)
}
