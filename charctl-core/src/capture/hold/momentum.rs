//! How a target moves once tools have joined it.

use nalgebra::{Matrix3, Matrix6, Vector6};

use crate::backend::BodyState;
use crate::capture::world::Inertia;
use crate::math::{V3d, widen};

/// The velocity and spin of `target` once it moves as one with `tools`. Linear and angular
/// momentum are conserved, except along locked axes.
pub(crate) fn merged(
    (target, mobility): (&BodyState, &Inertia),
    tools: impl Iterator<Item = (BodyState, Inertia)>,
) -> Option<(V3d, V3d)> {
    let centre = widen(target.centre_of_mass);
    // A twist is the velocity at the target's centre of mass, followed by the spin.
    let twist = |body: &BodyState| {
        let spin = widen(body.spin);
        let velocity = widen(body.velocity) + spin.cross(&(centre - widen(body.centre_of_mass)));
        Vector6::from_iterator(velocity.iter().chain(&spin).copied())
    };
    let (mut added_inertia, mut momentum) = (Matrix6::zeros(), Vector6::zeros());
    for (tool, inertia) in tools {
        let arm = (widen(tool.centre_of_mass) - centre).cross_matrix();
        let mass = f64::from(tool.mass);
        let turning = inertia.tensor.cast() - arm * arm * mass;
        let spatial = blocks([Matrix3::identity() * mass, -arm * mass, arm * mass, turning]);
        added_inertia += spatial;
        momentum += spatial * (twist(&tool) - twist(target));
    }
    // The target is given by its inverse inertia, which is finite along locked axes too.
    let (linear, none) = (
        Matrix3::from_diagonal(&widen(mobility.inverse_mass)),
        Matrix3::zeros(),
    );
    let inverse_inertia = blocks([linear, none, none, mobility.inverse_tensor.cast()]);
    let change = (Matrix6::identity() + inverse_inertia * added_inertia)
        .lu()
        .solve(&(inverse_inertia * momentum))?;
    let after = twist(target) + change;
    let is_finite = after.iter().all(|x| (*x as f32).is_finite());
    is_finite.then(|| {
        (
            after.fixed_rows::<3>(0).into(),
            after.fixed_rows::<3>(3).into(),
        )
    })
}

/// Row by row.
fn blocks(blocks: [Matrix3<f64>; 4]) -> Matrix6<f64> {
    Matrix6::from_fn(|row, column| blocks[row / 3 * 2 + column / 3][(row % 3, column % 3)])
}

#[cfg(test)]
mod tests {
    use nalgebra::Isometry3;

    use super::*;
    use crate::backend::BodyKind;
    use crate::math::V3;

    /// A 1 kg point at 6 m/s along X joins a 2 kg body with an inertia of 1 kg·m², 1 m off centre.
    fn off_centre(inverse_mass: f32) -> (V3d, V3d) {
        let target = BodyState::new(BodyKind::Dynamic, Isometry3::identity());
        let mut tool = BodyState::new(BodyKind::Dynamic, Isometry3::translation(0.0, 1.0, 0.0));
        tool.velocity = V3::x() * 6.0;
        let mobility = Inertia {
            inverse_tensor: Matrix3::identity(),
            inverse_mass: V3::repeat(inverse_mass),
            ..Inertia::default()
        };
        merged(
            (&target, &mobility),
            [(tool, Inertia::default())].into_iter(),
        )
        .unwrap()
    }

    #[test]
    fn both_momenta_are_conserved() {
        let (velocity, spin) = off_centre(0.5);
        let tool = velocity + spin.cross(&V3d::y());
        assert!((velocity * 2.0 + tool - V3d::x() * 6.0).norm() < 1e-12);
        assert!((spin + V3d::y().cross(&tool) + V3d::z() * 6.0).norm() < 1e-12);
    }

    #[test]
    fn a_target_that_cannot_shift_only_turns() {
        assert_eq!(off_centre(0.0), (V3d::zeros(), V3d::z() * -3.0));
    }
}
