//! How many substeps Rapier solved each pin in, which turns its impulse into a force.
//!
//! A body may ask for `additional_solver_iterations`. All loose bodies that contacts and joints link
//! to it then get as many, and so does the whole world if that has a multibody.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use charctl_core::backend::{BodyId, Types};
use charctl_core::capture::Step;
use rapier3d::prelude::*;

use super::{StepSets, pin};
use crate::Rapier;

impl StepSets<'_> {
    /// Notes the rate on each awake pin, after a step whose last segment had `parameters`.
    pub(super) fn note_pin_rates(
        &mut self,
        step: &Step<'_, Rapier>,
        parameters: &IntegrationParameters,
    ) {
        if self.impulse_joints.is_empty() || parameters.dt <= 0.0 {
            return;
        }
        let mut askers: Vec<_> = (self.islands.active_bodies())
            .filter_map(|body| Some((self.bodies.get(body)?.additional_solver_iterations(), body)))
            .filter(|&(extra, _)| extra > 0)
            .collect();
        askers.sort_by_key(|&(extra, _)| Reverse(extra));
        let is_one_group = self.multibody_joints.multibodies().next().is_some();
        let for_all = askers
            .first()
            .filter(|_| is_one_group)
            .map(|&(extra, _)| extra);
        let mut groups = None;
        for tool in self.islands.active_bodies().map(Rapier::body_id) {
            let Some(pin) = step.pin(tool) else { continue };
            let extra = for_all.or_else(|| {
                groups
                    .get_or_insert_with(|| self.spread(&askers))
                    .get(&tool)
                    .copied()
            });
            let rate = extra.map(|extra| {
                (parameters.num_solver_iterations + extra) as f32 * parameters.inv_dt()
            });
            pin::note_rate(self.impulse_joints, (pin, tool), rate);
        }
    }

    /// The extra substeps of each body that is linked to one of `askers`, who ask for the most first.
    fn spread(&self, askers: &[(usize, RigidBodyHandle)]) -> BTreeMap<BodyId, usize> {
        let mut extras = BTreeMap::new();
        for &(extra, asker) in askers {
            let mut found = vec![asker];
            while let Some(handle) = found.pop() {
                let body = self
                    .bodies
                    .get(handle)
                    .filter(|body| body.is_dynamic() && !body.is_sleeping());
                if let Some(body) = body
                    && !extras.contains_key(&Rapier::body_id(handle))
                {
                    extras.insert(Rapier::body_id(handle), extra);
                    self.add_linked(handle, body, &mut found);
                }
            }
        }
        extras
    }

    /// Adds the bodies that the solver groups with `body`, and may add that too.
    fn add_linked(
        &self,
        handle: RigidBodyHandle,
        body: &RigidBody,
        found: &mut Vec<RigidBodyHandle>,
    ) {
        let joints = self.impulse_joints.attached_joints(handle);
        found.extend(joints.flat_map(|(first, second, ..)| [first, second]));
        let pairs =
            (body.colliders().iter()).flat_map(|&own| self.narrow_phase.contact_pairs_with(own));
        let touched = pairs
            .filter(|pair| pair.has_any_active_contact())
            .flat_map(|pair| [pair.collider1, pair.collider2]);
        found.extend(touched.filter_map(|collider| self.colliders.get(collider)?.parent()));
        for (id, soft) in self.soft_bodies.iter() {
            let attached = soft
                .particle_attachments()
                .iter()
                .map(|attachment| attachment.body);
            if body.soft_body() == Some(id) || attached.clone().any(|other| other == handle) {
                found.extend(
                    attached.chain(soft.live_clusters().map(|(_, cluster)| cluster.proxy())),
                );
            }
        }
    }
}
