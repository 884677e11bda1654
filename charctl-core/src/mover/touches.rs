//! The record of what a move touched, and of the sensors that it was in.

use super::steps::Role;
use super::{Mover, Touched};
use crate::backend::{BodyId, BodyKind};
use crate::math::narrow;

/// A normal that points down by more than about 6° is a ceiling's.
const HEAD_HIT: f32 = -0.1;
/// Contacts with one collider whose normals are within about 8° are one contact.
const SAME_CONTACT: f32 = 0.99;
const MAX_TOUCHES: usize = 32;

impl Mover<'_, '_> {
    /// Adds what was last sensed, and is touching, to the move's contacts.
    pub(super) fn note_touches(&mut self) {
        for near in self
            .buffers
            .near
            .iter()
            .filter(|near| near.gap <= self.size.touch)
        {
            let owner = &self.scene.owners[near.tag.owner as usize];
            self.plan.head_hit |= near.at.normal.y < HEAD_HIT;
            let touch = Touched {
                collider: owner.collider,
                body: owner.body.unwrap_or(BodyId(0)),
                has_body: owner.body.is_some(),
                part: near.tag.part,
                point: narrow(self.frame.point_out(near.at.point)),
                normal: self.frame.vector_out(near.at.normal),
                is_tight: near.gap <= self.size.tolerance,
                blocks: near.role == Role::Wall,
                is_loose: owner.kind == BodyKind::Dynamic,
            };
            let known = &mut self.lists.touches[self.plan.touches.start as usize..];
            let count = known.len();
            let is_same = |other: &&mut Touched| {
                other.collider == touch.collider && other.normal.dot(&touch.normal) > SAME_CONTACT
            };
            match known.iter_mut().find(is_same) {
                Some(same) if touch.is_tight || !same.is_tight => *same = touch,
                None if count < MAX_TOUCHES => self.lists.touches.push(touch),
                _ => {}
            }
        }
    }

    /// Notes which sensors the capsule is in.
    pub(super) fn note_sensors(&mut self) {
        let first = self.plan.sensors.start as usize;
        let sensors = &mut self.lists.sensors;
        sensors[first..]
            .iter_mut()
            .for_each(|(_, inside)| *inside = false);
        if !self.has_sensors {
            return;
        }
        let (axis, owners) = (self.axis(self.feet), &self.scene.owners);
        let sensors = &mut self.lists.sensors;
        let is_sensor = |owner: u32| owners[owner as usize].sensor;
        self.scene
            .pieces
            .near(&axis, self.size.radius, is_sensor, |_, tag, _| {
                let collider = owners[tag.owner as usize].collider;
                match sensors[first..]
                    .iter_mut()
                    .find(|(known, _)| *known == collider)
                {
                    Some((_, inside)) => *inside = true,
                    None => sensors.push((collider, true)),
                }
            });
    }
}
