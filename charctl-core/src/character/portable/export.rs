//! Takes the handles of one world out of a character's state.

use super::state::{Carrier, Held, PortableState, Tie, UNNAMED_BODY, UNNAMED_COLLIDER};
use crate::backend::{Backend, BodyId, BodyKind, Types};
use crate::character::state::Character;
use crate::grab::{Hands, Hold};
use crate::ground::Footing;
use crate::math::V3;
use crate::mover::{Stance, Standing};

impl<T: Types> Character<T> {
    /// How it is moving, in a form that a character in any world can [`import`](Self::import).
    ///
    /// `id_of` gives the game's own id for a body. Ground or an anchor with none is taken to be at
    /// the same place in the other world, and a held body with none is left out.
    pub fn export(
        &self,
        world: &impl Backend<T>,
        id_of: impl Fn(T::Body) -> Option<u64>,
    ) -> PortableState {
        let (state, live) = (&self.state, &self.state.stance);
        let id_of = |body| world.body(body).and_then(|_| id_of(T::body(body)));
        let carrier = match live.carrier() {
            Some((body, &pose)) => id_of(body).map(|id| Carrier {
                id,
                pose,
                tie: live.anchor.map_or(Tie::Ground, |anchor| Tie::Anchor {
                    is_games: anchor.is_games,
                }),
            }),
            None => self.left_behind(world, id_of),
        };
        let held = match state.hands {
            Hands::Holding(hold) => id_of(hold.body).map(|id| Held {
                id,
                hold: Hold {
                    body: UNNAMED_BODY,
                    ..hold
                },
                look: state.look,
            }),
            Hands::Empty | Hands::Threw(_) => None,
        };
        PortableState {
            stance: unnamed(live, carrier.is_some()),
            motor: state.motor,
            carrier,
            held,
            press: state.press,
        }
    }

    /// The body that it last stood on or hung from. One that can move counts only while it is near,
    /// since from afar a small turn would swing the character a long way.
    fn left_behind(
        &self,
        world: &impl Backend<T>,
        id_of: impl Fn(BodyId) -> Option<u64>,
    ) -> Option<Carrier> {
        let left = self.state.stance.last_carrier?;
        let (id, body) = (id_of(left)?, world.body(left)?);
        let is_followed = match body.kind {
            BodyKind::Fixed => true,
            // Where these go once they are left says nothing of where the character is.
            BodyKind::Character => false,
            BodyKind::Dynamic if body.mass <= self.config().max_grab_mass() => false,
            _ => self.is_near(world, left),
        };
        (body.enabled && is_followed).then_some(Carrier {
            id,
            pose: body.pose,
            tie: Tie::Ground,
        })
    }
}

/// The part of a stance that travels.
fn unnamed(live: &Stance, has_carrier: bool) -> Stance {
    let ground = live.ground.map(|ground| Standing {
        footing: Footing {
            collider: UNNAMED_COLLIDER,
            body: None,
            ..ground.footing
        },
        pose: None,
        velocity: V3::zeros(),
    });
    Stance {
        feet: live.feet,
        facing: live.facing,
        is_faced: live.is_faced,
        turning_to: live.turning_to,
        ground,
        mode: live.mode,
        water_depth: live.water_depth,
        walked_off: live.walked_off,
        frame_velocity: if has_carrier && ground.is_some() {
            V3::zeros()
        } else {
            live.frame_velocity
        },
        catch_height: live.catch_height,
        shove_velocity: live.shove_velocity,
        just_placed: live.just_placed,
        ..Stance::new(V3::zeros(), live.up, live.height)
    }
}
