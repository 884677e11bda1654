//! A grappling hook that reels the hero in, to a fixed or a moving body.

use charctl_rapier::Error;
use charctl_rapier::prelude::*;

/// In metres and m/s.
const RANGE: f32 = 30.0;
const LET_GO_WITHIN: f32 = 1.0;
const REEL_SPEED: f32 = 12.0;

/// All that a rollback must save: what is hooked, and where in that collider's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Grapple(Option<(ColliderHandle, Vector)>);

impl Grapple {
    /// Hooks what the hero looks at.
    pub(crate) fn fire(&mut self, world: &PhysicsWorld, hero: &Character) -> Result<(), Error> {
        self.0 = hero.look_ray(world, RANGE)?.map(|hit| {
            let pose = world.colliders[hit.collider].position();
            (hit.collider, pose.inverse() * hit.point)
        });
        Ok(())
    }

    /// Changes the tick's `input` while the hook holds. A jump lets go, and keeps the speed.
    pub(crate) fn steer(
        &mut self,
        world: &mut PhysicsWorld,
        hero: &mut Character,
        input: Input,
    ) -> Result<Input, Error> {
        let hooked = self.0.and_then(|(collider, point)| {
            let collider = world.colliders.get(collider)?;
            Some((collider.parent(), collider.position() * point - hero.eye()))
        });
        let Some((body, rope)) =
            hooked.filter(|(_, rope)| rope.length() > LET_GO_WITHIN && !input.jump)
        else {
            if self.0.take().is_some() {
                hero.set_anchor(world, None)?;
            }
            return Ok(input);
        };
        // The velocity is then relative to that body, so the hero keeps up with it.
        hero.set_anchor(world, body)?;
        hero.set_own_velocity(rope.normalize() * REEL_SPEED)?;
        Ok(Input::default().gravity_scale(0.0))
    }
}
