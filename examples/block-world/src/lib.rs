//! A world of blocks with no physics engine, as a charctl backend.
//!
//! This file is the "engine": blocks that stand, glide or fall. `backend.rs` is all that charctl
//! needs of it, and `harness.rs` is all that the conformance suite needs.

mod backend;
#[cfg(any(test, feature = "conformance"))]
mod harness;

use std::collections::BTreeMap;

use charctl_core::backend::{BodyId, BodyKind, Bounds};
use charctl_core::geometry::{Shape, Support, separation};
use charctl_core::nalgebra::{Isometry3, Vector3};

/// The coefficient of friction between any two blocks.
const FRICTION: f32 = 0.5;

/// A box, which may be rounded. It can lie at any angle, but never turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// What moves it.
    pub kind: BodyKind,
    /// Of its centre, in metres.
    pub pose: Isometry3<f32>,
    /// Half its size along each axis, in metres, without the rounding.
    pub half_extents: Vector3<f32>,
    /// How far it is grown all round, in metres. A rounded line is a capsule.
    pub rounding: f32,
    /// In m/s.
    pub velocity: Vector3<f32>,
    /// In kilograms.
    pub mass: f32,
    /// For the next step only, in newtons.
    pub force: Vector3<f32>,
}

impl Block {
    /// A sharp block of 1 kg along the axes, at rest, in metres.
    pub fn new(kind: BodyKind, centre: [f32; 3], half_extents: [f32; 3]) -> Self {
        Self {
            kind,
            pose: centre.into(),
            half_extents: half_extents.into(),
            rounding: 0.0,
            velocity: Vector3::zeros(),
            mass: 1.0,
            force: Vector3::zeros(),
        }
    }

    /// Its centre, in metres.
    pub fn centre(&self) -> Vector3<f32> {
        self.pose.translation.vector
    }

    /// Its shape, in its own frame.
    pub fn shape(&self) -> Support<'static> {
        let half_extents = self.half_extents;
        Support::new(Shape::Cuboid { half_extents }).rounded(self.rounding)
    }

    /// The box around it, along the world's axes.
    pub fn bounds(&self) -> Bounds {
        let axes = self.pose.rotation.to_rotation_matrix().into_inner();
        let half = (axes.abs() * self.half_extents).add_scalar(self.rounding);
        Bounds {
            min: self.centre() - half,
            max: self.centre() + half,
        }
    }

    /// Moves out of `other`, stops going into it, and rubs against it.
    fn rest_on(&mut self, other: &Self) {
        let [own, theirs] = [self, other].map(|block| block.shape().transformed(&block.pose));
        let contact = separation(&own, &theirs);
        if contact.distance >= 0.0 {
            return;
        }
        self.pose.translation.vector -= contact.normal * contact.distance;
        let relative = self.velocity - other.velocity;
        let closing = (-relative.dot(&contact.normal)).max(0.0);
        let sliding = relative - contact.normal * relative.dot(&contact.normal);
        self.velocity += contact.normal * closing - sliding.cap_magnitude(FRICTION * closing);
    }
}

/// All the blocks. They are kept in order of age, so that every run is the same.
#[derive(Clone, Debug)]
pub struct BlockWorld {
    gravity: Vector3<f32>,
    blocks: BTreeMap<BodyId, Block>,
    next_id: u64,
}

impl BlockWorld {
    /// An empty world with this gravity, in m/s².
    pub fn new(gravity: Vector3<f32>) -> Self {
        Self {
            gravity,
            blocks: BTreeMap::new(),
            next_id: 0,
        }
    }

    /// Adds a block, under an id that has never been used.
    pub fn insert(&mut self, block: Block) -> BodyId {
        let id = BodyId(self.next_id);
        self.next_id += 1;
        self.blocks.insert(id, block);
        id
    }

    /// The block with this id, unless it has been removed.
    pub fn get(&self, id: BodyId) -> Option<&Block> {
        self.blocks.get(&id)
    }

    /// As [`get`](Self::get), to change it.
    pub fn get_mut(&mut self, id: BodyId) -> Option<&mut Block> {
        self.blocks.get_mut(&id)
    }

    /// Takes a block out.
    pub fn take(&mut self, id: BodyId) -> Option<Block> {
        self.blocks.remove(&id)
    }

    /// Every block, oldest first.
    pub fn blocks(&self) -> impl Iterator<Item = (BodyId, &Block)> {
        self.blocks.iter().map(|(&id, block)| (id, block))
    }

    /// Simulates `dt` seconds. A dynamic block is stopped by other blocks, but does not push them.
    pub fn step(&mut self, dt: f32) {
        for block in self.blocks.values_mut() {
            if block.kind == BodyKind::Dynamic {
                block.velocity += (self.gravity + block.force / block.mass) * dt;
                block.force = Vector3::zeros();
            }
            block.pose.translation.vector += block.velocity * dt;
        }

        let before = self.blocks.clone();
        let loose = self.blocks.iter_mut();
        for (id, block) in loose.filter(|(_, block)| block.kind == BodyKind::Dynamic) {
            for (other_id, other) in &before {
                // A character's own moves make every response to it.
                let is_solid = other_id != id && other.kind != BodyKind::Character;
                if is_solid && block.bounds().touches(&other.bounds()) {
                    block.rest_on(other);
                }
            }
        }
    }
}
