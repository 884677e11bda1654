//! All that charctl needs of the world. A block is both a body and its one collider.

use charctl_core::backend::{
    Avatar, Backend, BodyChange, BodyId, BodyKind, BodyState, ColliderId, ColliderInfo, Gather,
    Placement, Query,
};
use charctl_core::nalgebra::Vector3;

use crate::{Block, BlockWorld};

impl Backend for BlockWorld {
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
        for (id, block) in self.blocks() {
            if !query.leaves_out(id) && query.bounds().touches(&block.bounds()) {
                let info = ColliderInfo::new(ColliderId(id.0), Some(id), block.pose);
                out.collider(&info).convex(0, block.shape());
            }
        }
    }

    fn body(&self, id: BodyId) -> Option<BodyState> {
        let block = self.get(id)?;
        let mut body = BodyState::new(block.kind, block.pose);
        body.velocity = block.velocity;
        body.mass = block.mass;
        body.force = block.force;
        Some(body)
    }

    // Blocks never turn, so spin and torque are lost, as on a locked axis.
    fn change_body(&mut self, id: BodyId, change: &BodyChange) {
        if let Some(block) = self.get_mut(id) {
            block.velocity += change.velocity;
            block.pose.translation.vector += change.shift;
            block.force += change.force;
        }
    }

    fn gravity(&self) -> Vector3<f32> {
        self.gravity
    }

    // The rest is optional. It lets characters meet each other.

    fn insert_avatar(&mut self, placement: &Placement, _like: Option<Avatar>) -> Avatar {
        let body = self.insert(capsule(placement));
        let collider = ColliderId(body.0);
        Avatar::new(body, collider)
    }

    fn place_avatar(&mut self, avatar: Avatar, placement: &Placement) {
        if let Some(block) = self.get_mut(avatar.body) {
            *block = capsule(placement);
        }
    }

    fn remove_avatar(&mut self, avatar: Avatar) {
        self.take(avatar.body);
    }

    fn has_avatar(&self, avatar: Avatar) -> bool {
        self.get(avatar.body).is_some()
    }
}

fn capsule(placement: &Placement) -> Block {
    let line = [0.0, placement.half_height, 0.0];
    Block {
        pose: placement.pose,
        rounding: placement.radius,
        velocity: placement.carried_at,
        ..Block::new(BodyKind::Character, [0.0; 3], line)
    }
}
