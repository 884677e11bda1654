//! A character's shape, as Rapier's.

use charctl_core::CharacterShape;
use charctl_core::backend::Placement;
use rapier3d::prelude::glamx::Vec3A;
use rapier3d::prelude::*;

fn capsule(placement: &Placement) -> Capsule {
    Capsule::new_y(placement.half_height, placement.radius)
}

fn cylinder(placement: &Placement) -> Cylinder {
    Cylinder::new(placement.half_height, placement.radius)
}

fn cuboid(placement: &Placement) -> Cuboid {
    Cuboid::new(Vector::new(
        placement.radius,
        placement.half_height,
        placement.half_length,
    ))
}

pub(crate) fn shape_of(placement: &Placement) -> SharedShape {
    match placement.shape {
        CharacterShape::Cylinder => SharedShape::new(cylinder(placement)),
        CharacterShape::Box => SharedShape::new(cuboid(placement)),
        _ => SharedShape::new(capsule(placement)),
    }
}

#[inline]
pub(crate) fn has_shape(collider: &Collider, placement: &Placement) -> bool {
    let shape = collider.shape();
    match placement.shape {
        CharacterShape::Cylinder => shape.as_shape() == Some(&cylinder(placement)),
        CharacterShape::Box => shape.as_shape() == Some(&cuboid(placement)),
        _ => matches!(shape.as_typed_shape(), TypedShape::Capsule(now)
            if now.radius == placement.radius && is_upright(&now.segment, placement.half_height)),
    }
}

#[inline]
fn is_upright(axis: &Segment, half_height: f32) -> bool {
    let top = Vec3A::new(0.0, half_height, 0.0);
    (Vec3A::from(axis.a).cmpeq(-top) & Vec3A::from(axis.b).cmpeq(top)).all()
}

/// A shape of the same kind is changed in place, so that crouching allocates nothing.
pub(crate) fn reshape(collider: &mut Collider, placement: &Placement) {
    let shape = collider.shape_mut();
    let done = match placement.shape {
        CharacterShape::Cylinder => shape.as_shape_mut().map(|now| *now = cylinder(placement)),
        CharacterShape::Box => shape.as_shape_mut().map(|now| *now = cuboid(placement)),
        _ => shape.as_shape_mut().map(|now| *now = capsule(placement)),
    };
    if done.is_none() {
        collider.set_shape(shape_of(placement));
    }
}

/// Where its collider is on a body whose origin is at the feet.
pub(crate) fn above_feet(placement: &Placement) -> Pose {
    let rounding = match placement.shape {
        CharacterShape::Cylinder | CharacterShape::Box => 0.0,
        _ => placement.radius,
    };
    Pose::from_translation(Vector::Y * (placement.half_height + rounding))
}

/// Half the size of a box around it, along the world's axes.
#[inline]
pub(crate) fn half_bounds(placement: &Placement, rotation: Rotation) -> Vector {
    let half_axis = (rotation * Vector::Y).abs() * placement.half_height;
    if placement.shape != CharacterShape::Box {
        return half_axis + placement.radius;
    }
    half_axis
        + (rotation * Vector::X).abs() * placement.radius
        + (rotation * Vector::Z).abs() * placement.half_length
}
