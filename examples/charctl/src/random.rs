//! Seeded random numbers. A seed must name the same world for ever, so the generator is fixed here.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

/// A SplitMix64 sequence.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// The sequence of `seed`. Neighbouring seeds give unrelated sequences.
    pub fn new(seed: u64) -> Self {
        Self(Self(seed).bits())
    }

    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// Evenly from `low` up to `high`.
    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.bits() >> 11) as f64 / (1u64 << 53) as f64)
    }

    /// From `low` up to `high`, both positive, with each order of magnitude equally likely.
    pub fn magnitude(&mut self, low: f64, high: f64) -> f64 {
        self.range(low.ln(), high.ln()).exp()
    }

    /// A whole number under `count`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.range(0.0, 1.0) < probability
    }

    /// One of `items`.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// A point within `half` of the origin on each axis.
    pub fn in_box(&mut self, half: DVec3) -> DVec3 {
        half.to_array().map(|half| self.range(-half, half)).into()
    }

    /// A unit vector across Y.
    pub fn heading(&mut self) -> DVec3 {
        let (sin, cos) = self.range(0.0, TAU).sin_cos();
        DVec3::new(cos, 0.0, sin)
    }

    /// A unit vector.
    pub fn direction(&mut self) -> DVec3 {
        let y = self.range(-1.0, 1.0);
        self.heading() * (1.0 - y * y).sqrt() + DVec3::Y * y
    }

    /// A turn about Y.
    pub fn yaw(&mut self) -> DQuat {
        DQuat::from_rotation_y(self.range(0.0, TAU))
    }

    /// Any rotation.
    pub fn rotation(&mut self) -> DQuat {
        (DQuat::from_rotation_arc(DVec3::Y, self.direction()) * self.yaw()).normalize()
    }
}
