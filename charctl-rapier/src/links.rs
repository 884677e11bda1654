//! Bodies that are links of a multibody.
//!
//! A step works out a link's pose and velocity from the joints' coordinates, so setting them on the
//! body does nothing. A change is made as an impulse on that link, which is how impulse joints take it.

use std::cell::Cell;

use rapier3d::na::{DVectorViewMut, Vector6};
use rapier3d::prelude::*;

use crate::Sets;

/// After a turn of less than this, in radians, the mass matrix of the last step still serves.
const SMALL_TURN: f32 = 0.02;

thread_local! {
    /// Room for the coordinates, so that a push need not allocate.
    static COORDINATES: Cell<Vec<f32>> = const { Cell::new(Vec::new()) };
}

/// A velocity and a spin, or a shift and a small turn, at the centre of mass.
pub(crate) type Twist = [Vector; 2];

/// How `body` moves now. What Rapier keeps on a link is a substep old.
#[inline]
pub(crate) fn twist(
    joints: &MultibodyJointSet,
    handle: RigidBodyHandle,
    body: &RigidBody,
) -> Twist {
    let of_link = |link: &MultibodyLinkId| {
        let multibody = &joints[link.multibody];
        let jacobian = multibody.body_jacobian(link.id);
        (!body.is_sleeping() && jacobian.ncols() == multibody.ndofs()).then(|| {
            let twist = jacobian * multibody.generalized_velocity();
            [0, 3].map(|first| Vector::from_slice(&twist.as_slice()[first..]))
        })
    };
    (joints.rigid_body_link(handle).and_then(of_link)).unwrap_or([body.linvel(), body.angvel()])
}

/// The coordinates that forces move. The game drives the others.
fn free_coordinates(multibody: &Multibody) -> impl Iterator<Item = usize> {
    let links = multibody.links().filter(|link| !link.joint.kinematic);
    links.flat_map(|link| link.assembly_id()..link.assembly_id() + link.joint.ndofs())
}

/// Otherwise only a step does this. It allocates.
fn build_mass_matrix(multibody: &mut Multibody, bodies: &RigidBodySet) {
    multibody.forward_kinematics(bodies, true);
    // No other public method builds it.
    multibody.dof_inverse_inertia(bodies);
}

impl Sets<'_> {
    /// `None` for a body that is no link, or is in a multibody that Rapier would refuse to step.
    pub(crate) fn link(&self, body: RigidBodyHandle) -> Option<MultibodyLinkId> {
        let link = *self.multibody_joints.rigid_body_link(body)?;
        let mut others = self.multibody_joints[link.multibody].links().skip(1);
        let is_loose = |body: &RigidBody| body.body_type() == RigidBodyType::Dynamic;
        others
            .all(|other| {
                self.bodies
                    .get(other.rigid_body_handle())
                    .is_some_and(is_loose)
            })
            .then_some(link)
    }

    /// Gives a link the impulse that would add `change` to its motion if it were free.
    pub(crate) fn push_link(&mut self, link: MultibodyLinkId, change: Twist) {
        self.respond(link, change, |multibody, added| {
            let mut velocities = multibody.generalized_velocity_mut();
            velocities
                .iter_mut()
                .zip(added)
                .for_each(|(velocity, added)| *velocity += added);
        });
    }

    /// Displaces a link as far as its joints, and the mass that hangs on them, let `change` do it.
    pub(crate) fn nudge_link(&mut self, link: MultibodyLinkId, change: Twist) {
        self.pose_links(link, true);
        self.respond(link, change, Multibody::apply_displacements);
        self.pose_links(link, false);
    }

    /// Teleports a link, and a free multibody with it. A rooted one only gives way toward `pose`.
    pub(crate) fn put_link(&mut self, link: MultibodyLinkId, body: RigidBodyHandle, pose: Pose) {
        self.pose_links(link, true);
        let (now, centre) = (
            *self.bodies[body].position(),
            self.bodies[body].local_center_of_mass(),
        );
        let root = self.multibody_joints[link.multibody]
            .root()
            .rigid_body_handle();
        let turn = pose.rotation * now.rotation.inverse();
        let turn = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis();
        if self.bodies[root].is_dynamic() {
            let mut moved = pose * now.inv_mul(self.bodies[root].position());
            moved.rotation = moved.rotation.normalize();
            self.bodies[root].set_position(moved, false);
            self.pose_links(link, true);
        } else {
            self.nudge_link(link, [pose * centre - now * centre, turn]);
        }
        if turn.length() > SMALL_TURN
            && let Some(multibody) = self.multibody_joints.get_multibody_mut(link.multibody)
        {
            build_mass_matrix(multibody, self.bodies);
        }
    }

    /// Puts the bodies where the coordinates say. With `from_root`, the root's body leads.
    fn pose_links(&mut self, link: MultibodyLinkId, from_root: bool) {
        if let Some(multibody) = self.multibody_joints.get_multibody_mut(link.multibody) {
            multibody.forward_kinematics(self.bodies, from_root);
        }
        for index in 0.. {
            let Some(other) = self.multibody_joints[link.multibody].link(index) else {
                return;
            };
            let (body, pose) = (other.rigid_body_handle(), *other.local_to_world());
            if self.bodies[body].is_dynamic() {
                self.bodies[body].set_position(pose, false);
                self.show_colliders(body);
            }
        }
    }

    /// Hands `apply` the change of every coordinate that answers the impulse for `change`.
    fn respond(
        &mut self,
        link: MultibodyLinkId,
        change: Twist,
        apply: impl FnOnce(&mut Multibody, &[f32]),
    ) {
        let Some(multibody) = self.multibody_joints.get_multibody_mut(link.multibody) else {
            return;
        };
        let is_ready = |multibody: &Multibody| {
            multibody.body_jacobian(link.id).ncols() == multibody.ndofs()
                && multibody.inv_augmented_mass().lu_internal().nrows()
                    == free_coordinates(multibody).count()
        };
        if !is_ready(multibody) {
            // It has not been stepped as it is.
            build_mass_matrix(multibody, self.bodies);
        }
        let free = free_coordinates(multibody).count();
        let Some(own) = multibody
            .link(link.id)
            .filter(|_| free > 0 && is_ready(multibody))
        else {
            return;
        };
        let body = &self.bodies[own.rigid_body_handle()];
        let inertia = body
            .mass_properties()
            .local_mprops
            .transform_by(body.position());
        let impulse = [
            change[0] * body.mass(),
            inertia.reconstruct_inertia_matrix() * change[1],
        ];
        let impulse = Vector6::from_iterator(impulse.iter().flat_map(Vector::to_array));

        let mut room = COORDINATES.take();
        room.clear();
        room.resize(free + multibody.ndofs(), 0.0);
        let (solved, all) = room.split_at_mut(free);
        for (value, coordinate) in solved.iter_mut().zip(free_coordinates(multibody)) {
            *value = multibody
                .body_jacobian(link.id)
                .column(coordinate)
                .dot(&impulse);
        }
        let is_solved = (multibody.inv_augmented_mass())
            .solve_mut(&mut DVectorViewMut::from_slice(solved, free));
        if is_solved && solved.iter().all(|value| value.is_finite()) {
            for (value, coordinate) in solved.iter().zip(free_coordinates(multibody)) {
                all[coordinate] = *value;
            }
            apply(multibody, all);
        }
        COORDINATES.set(room);
    }
}
