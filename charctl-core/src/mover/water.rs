//! How deep in water a move ended.

use super::state::Mover;
use crate::backend::Surface;
use crate::math::V3;

/// Notes the depth of the deepest water. More than a radius over the head reads as that much.
pub(super) fn note_water(mover: &mut Mover<'_, '_, '_>) {
    let (around, walker) = (&*mover.around, &mover.walker);
    mover.plan.stance.water_depth = 0.0;
    if !around.has_sensors() {
        return;
    }
    let is_water = |index: u32| {
        let owner = &around.owners()[index as usize];
        owner.sensor && owner.surface == Surface::Water
    };
    let range = walker.shape.height() + walker.shape.radius();
    for (tag, piece) in around.pieces().of(is_water) {
        let surface = piece.ray(walker.feet + V3::y() * range, V3::y() * -range);
        let depth = surface.map_or(0.0, |hit| range * (1.0 - hit.fraction));
        if depth > mover.plan.stance.water_depth {
            (mover.plan.stance.water_depth, mover.plan.water) = (depth, around.owner(tag).body);
        }
    }
}
