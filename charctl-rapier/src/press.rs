//! Keeps a character's [`Press`] in the world, so that it is saved and restored with that.
//!
//! It is in six settings that have no effect on a kinematic body that the solver leaves alone. The
//! three thresholds hold the velocity. The damping, friction and restitution hold the rest as the
//! bits of numbers under 1e-18, so they act as zero even if the game makes the body dynamic.

use charctl_core::backend::Press;
use rapier3d::prelude::*;

/// The bits of the least normal number. A setting is this plus what it holds.
const BASE: u32 = 0x0080_0000;
const SETTING_BITS: u32 = 29;
/// How many of their leading bits are kept. The sign of a mass is left out.
const MASS_BITS: u32 = 30;
const WANTED_BITS: u32 = 15;
const OWN_MASS_BITS: u32 = 13;

pub(crate) fn read(body: &RigidBody, collider: &Collider) -> Option<Press> {
    let mut press = Press::default();
    press.mass = widened(held(body.linear_damping())?, MASS_BITS);
    let activation = body.activation();
    press.velocity.x = activation.normalized_linear_threshold;
    press.velocity.y = activation.angular_threshold;
    press.velocity.z = collider.contact_force_event_threshold();

    // The game may have set either since.
    let halves = held(collider.friction()).zip(held(collider.restitution()));
    let mut bits = halves.map_or(0, |(high, low)| {
        u64::from(high) << SETTING_BITS | u64::from(low)
    });
    let mut take = |count: u32| {
        let taken = bits & ((1 << count) - 1);
        bits >>= count;
        taken as u32
    };
    press.is_riding = take(1) == 1;
    press.own_mass = widened(take(OWN_MASS_BITS - 1), OWN_MASS_BITS);
    for axis in (0..3).rev() {
        press.wanted[axis] = widened(take(WANTED_BITS), WANTED_BITS);
    }
    Some(press)
}

pub(crate) fn write(body: &mut RigidBody, collider: &mut Collider, press: &Press) {
    body.set_linear_damping(holding(leading(press.mass.abs(), MASS_BITS)));
    let activation = body.activation_mut();
    activation.normalized_linear_threshold = press.velocity.x;
    activation.angular_threshold = press.velocity.y;
    collider.set_contact_force_event_threshold(press.velocity.z);

    let mut bits = 0;
    let mut put = |value: u32, count: u32| bits = bits << count | u64::from(value);
    for axis in 0..3 {
        put(leading(press.wanted[axis], WANTED_BITS), WANTED_BITS);
    }
    put(
        leading(press.own_mass.abs(), OWN_MASS_BITS),
        OWN_MASS_BITS - 1,
    );
    put(press.is_riding.into(), 1);
    collider.set_friction(holding((bits >> SETTING_BITS) as u32));
    collider.set_restitution(holding(bits as u32 & ((1 << SETTING_BITS) - 1)));
}

/// What [`read`] would give after `press` is written.
pub(crate) fn rounded(press: &Press) -> Press {
    let round = |value: f32, count: u32| widened(leading(value, count), count);
    let mut rounded = *press;
    rounded.mass = round(press.mass, MASS_BITS);
    rounded.wanted = press.wanted.map(|part| round(part, WANTED_BITS));
    rounded.own_mass = round(press.own_mass, OWN_MASS_BITS);
    rounded
}

/// Puts back Rapier's defaults.
pub(crate) fn erase(body: &mut RigidBody, collider: &mut Collider) {
    body.set_linear_damping(0.0);
    let activation = body.activation_mut();
    activation.normalized_linear_threshold =
        RigidBodyActivation::default_normalized_linear_threshold();
    activation.angular_threshold = RigidBodyActivation::default_angular_threshold();
    collider.set_contact_force_event_threshold(0.0);
    collider.set_friction(ColliderBuilder::default_friction());
    collider.set_restitution(0.0);
}

fn holding(bits: u32) -> f32 {
    f32::from_bits(BASE + bits)
}

fn held(setting: f32) -> Option<u32> {
    (setting.to_bits().checked_sub(BASE)).filter(|bits| bits >> SETTING_BITS == 0)
}

/// The first `count` bits of `value`, rounded to the nearest.
fn leading(value: f32, count: u32) -> u32 {
    value.to_bits().saturating_add(1 << (31 - count)) >> (32 - count)
}

fn widened(bits: u32, count: u32) -> f32 {
    f32::from_bits(bits << (32 - count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_comes_back_within_the_rounding_that_the_core_allows() {
        let mut body = RigidBodyBuilder::kinematic_velocity_based().build();
        let mut collider = ColliderBuilder::ball(1.0).build();
        assert_eq!(read(&body, &collider), None);
        for (size, is_riding) in [(0.0, false), (1.7e-3, true), (83.1, false), (1e15, true)] {
            let mut press = Press::default();
            press.velocity = [size, -0.3 * size, 0.0].into();
            press.wanted = [-size, 0.0, 0.7 * size].into();
            (press.mass, press.own_mass, press.is_riding) = (3.3 * size, size, is_riding);
            write(&mut body, &mut collider, &press);
            let back = read(&body, &collider).unwrap();
            assert_eq!((back.velocity, back.is_riding), (press.velocity, is_riding));
            assert_eq!(back, rounded(&press));
            assert!((back.mass - press.mass).abs() <= 1e-6 * press.mass);
            assert!((back.wanted - press.wanted).norm() <= 0.01 * size);
            assert!((back.own_mass - size).abs() <= 0.05 * size);
            assert!(body.linear_damping() + collider.friction() + collider.restitution() < 1e-18);
        }
        erase(&mut body, &mut collider);
        assert_eq!(read(&body, &collider), None);
    }
}
