//! How the conformance suite builds in this world.

use charctl_core::backend::{Backend, BodyId, ColliderId};
use charctl_core::conformance::{Feature, Form, Harness, TestBody};

use crate::{Block, BlockWorld};

impl Harness for BlockWorld {
    const FEATURES: &'static [Feature] = &[
        Feature::Spheres,
        Feature::Capsules,
        Feature::Rotation,
        Feature::Kinematic,
        Feature::Dynamic,
    ];

    fn add(&mut self, body: &TestBody) -> (ColliderId, Option<BodyId>) {
        let (half_extents, rounding) = match body.form {
            Form::Cuboid { half_extents } => (half_extents.into(), 0.0),
            Form::Sphere { radius } => ([0.0; 3], radius),
            Form::Capsule {
                half_height,
                radius,
            } => ([0.0, half_height, 0.0], radius),
            form => unreachable!("{form:?} is not among the features"),
        };
        let id = self.insert(Block {
            pose: body.pose,
            rounding,
            velocity: body.velocity,
            mass: body.mass,
            ..Block::new(body.kind, [0.0; 3], half_extents)
        });
        (ColliderId(id.0), Some(id))
    }

    fn remove(&mut self, collider: ColliderId, _: Option<BodyId>) {
        self.take(BodyId(collider.0));
    }

    fn step(&mut self, dt: f32) {
        BlockWorld::step(self, dt);
    }

    fn backend(&mut self) -> impl Backend {
        self
    }
}

#[test]
fn the_backend_conforms() {
    charctl_core::conformance::run(BlockWorld::new).assert_passed();
}
