//! Adds to the tour's level builder what a scene cannot say: paint, shuttles, hinges and stations.

use std::ops::RangeInclusive;

use charctl_cli::level::{Level, Sign};
use charctl_cli::scene::{Body, Rigid, Shape, Triple};
use charctl_cli::stage::vector;
use charctl_rapier::prelude::*;
use glam::DQuat;

use super::{Door, Paint, Place, Shuttle, Spot};
use crate::Fallible;
use crate::controls::station_key;

/// Where a station's visitor stands, in the station's frame.
const START: Triple = [-1.5, 0.02, 0.0];

#[derive(Default)]
pub(super) struct Builder {
    pub level: Level,
    /// Of the bodies that have been painted, which are the first.
    pub paints: Vec<Paint>,
    pub names: Vec<Sign>,
    pub spots: Vec<Spot>,
    pub knives: Vec<Rigid>,
    /// Bodies that show their mass, by index.
    pub weighed: Vec<usize>,
    /// The indices of a shuttle's parts, its travel in its own frame, and the seconds of a round
    /// trip.
    shuttles: Vec<(RangeInclusive<usize>, Triple, f32)>,
    /// Where on the last shuttle the visitor of the station that is being built stands.
    pub aboard: Option<Triple>,
    /// The floor in the middle of each door that a crowd goes through, along its X.
    pub doors: Vec<Rigid>,
    /// Bodies that turn about their own Z, and the fixed bodies that hold them, by index.
    pub hinges: Vec<[usize; 2]>,
}

impl Builder {
    /// Paints every body that has been added since the last call.
    pub(super) fn paint(&mut self, paint: Paint) {
        self.paints.resize(self.level.scene.bodies.len(), paint);
    }

    /// Adds a fixed body, and paints it.
    pub(super) fn solid(&mut self, shape: Shape, pose: Rigid, paint: Paint) -> &mut Body {
        self.paints.push(paint);
        self.level.add(Body::new(shape, pose))
    }

    /// Names the station that is being built, and shows its key.
    pub(super) fn name(&mut self, name: &str, position: Triple) {
        let text = format!("{}  {name}", station_key(self.spots.len()));
        self.names.push(Sign { text, position });
    }

    /// The index of the body that was added last.
    pub(super) fn last(&self) -> usize {
        self.level.scene.bodies.len() - 1
    }

    /// Sends the kinematic body at `index` to and fro by `travel`, every `period` seconds.
    pub(super) fn shuttle(&mut self, index: usize, travel: Triple, period: f32) {
        self.shuttles.push((index..=index, travel, period));
    }

    /// As [`Self::shuttle`], with every body that was added after it as one of its colliders.
    pub(super) fn vehicle(&mut self, index: usize, travel: Triple, period: f32) {
        self.shuttles.push((index..=self.last(), travel, period));
    }

    /// Builds a station in its own frame, where it starts at the origin and lies along X, and puts
    /// it at `origin`, turned anticlockwise by `degrees`. Its visitor stands a little before it.
    pub(super) fn station(&mut self, origin: Triple, degrees: f64, build: fn(&mut Self)) {
        let pose = Rigid::new(origin.into(), DQuat::from_rotation_y(degrees.to_radians()));
        let (bodies, signs) = (self.level.scene.bodies.len(), self.level.signs.len());
        let (knives, doors) = (self.knives.len(), self.doors.len());
        build(self);
        let moved = self.level.scene.moved(pose).bodies;
        self.level.scene.bodies[bodies..].clone_from_slice(&moved[bodies..]);
        let name = &mut self.names[self.spots.len()..];
        for sign in self.level.signs[signs..].iter_mut().chain(name) {
            sign.position = pose.point(sign.position.into()).into();
        }
        for local in self.knives[knives..]
            .iter_mut()
            .chain(&mut self.doors[doors..])
        {
            *local = pose * *local;
        }
        let aboard = self.aboard.take();
        self.spots.push(Spot {
            feet: pose.point(aboard.unwrap_or(START).into()).as_vec3(),
            yaw: (degrees - 90.0).to_radians() as f32,
            shuttle: aboard.map(|_| self.shuttles.len() - 1),
        });
    }

    pub(super) fn finish(self) -> Fallible<Place> {
        let (mut place, handles) = Place::new(&self.level.scene, &self.paints)?;
        let world = &mut place.world;
        for (parts, travel, period) in self.shuttles {
            let body = handles[*parts.start()];
            let pose = *world.bodies[body].position();
            for part in parts.skip(1) {
                weld(world, handles[part], body);
            }
            place.shuttles.push(Shuttle {
                body,
                home: pose.translation,
                travel: pose.rotation * vector(travel),
                period,
            });
        }
        for hinge in self.hinges {
            let [body, holder] = hinge.map(|index| handles[index]);
            let centre = world.bodies[body].translation();
            let anchor = (world.bodies[holder].position()).inverse_transform_point(centre);
            let joint = RevoluteJointBuilder::new(Vector::Z)
                .local_anchor2(anchor)
                .contacts_enabled(false);
            world.insert_impulse_joint(body, holder, joint);
            world.bodies[body].set_angular_damping(1.5);
        }
        world.refresh_queries();
        place.doors = (self.doors.into_iter().map(|door| Door(door.to_pose()))).collect();
        place.weighed = self.weighed.iter().map(|&index| handles[index]).collect();
        place.knives = self.knives.into_iter().map(Rigid::to_pose).collect();
        (place.names, place.signs, place.spots) = (self.names, self.level.signs, self.spots);
        Ok(place)
    }
}

/// Moves the colliders of `part` to `body`, where they are, and removes `part`.
fn weld(world: &mut PhysicsWorld, part: RigidBodyHandle, body: RigidBodyHandle) {
    for handle in world.bodies[part].colliders().to_vec() {
        let offset = (world.bodies[body].position()).inv_mul(world.colliders[handle].position());
        (world.colliders).set_parent(handle, Some(body), &mut world.bodies);
        world.colliders[handle].set_position_wrt_parent(offset);
    }
    world.remove_body(part);
}
