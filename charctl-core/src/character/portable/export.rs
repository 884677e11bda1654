//! Takes the handles of one world out of a character's state.

use super::state::{Carrier, Held, PortableState, Tie, UNNAMED_BODY, UNNAMED_COLLIDER};
use crate::backend::{Backend, BodyId, BodyKind, BodyState, Types};
use crate::character::state::Character;
use crate::grab::{Hands, Hold};
use crate::ground::Footing;
use crate::math::{V3, narrow};
use crate::mover::{Stance, Standing};

/// A body is the character's vehicle if their velocities differ by less than this share.
const ALONGSIDE: f32 = 0.5;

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
            None if live.ground.is_none() => self.vehicle(world, id_of),
            None => None,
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

    /// The body that it has jumped from, or one that moves with that. In the air a character keeps
    /// only the velocity of the ground that it left, so the body is found by that.
    fn vehicle(
        &self,
        world: &impl Backend<T>,
        id_of: impl Fn(BodyId) -> Option<u64>,
    ) -> Option<Carrier> {
        let stance = &self.state.stance;
        let (frame, up) = (stance.frame_velocity, stance.up);
        if frame == V3::zeros() {
            return None;
        }
        let difference = |body: &BodyState| {
            let velocity = body.velocity_at(narrow(stance.feet));
            let unlent = velocity.dot(&up).min(0.0) * (1.0 - self.config().downward_carry());
            (velocity - frame)
                .norm()
                .min((velocity - up * unlent - frame).norm())
        };
        // The platform comes before its cargo.
        let mass = |body: &BodyState| match body.kind {
            BodyKind::Dynamic => body.mass,
            _ => f32::INFINITY,
        };
        let mut bodies = Vec::new();
        self.nearby(world, &mut bodies);
        let (id, body) = (bodies.iter())
            .filter(|(id, body)| {
                body.kind != BodyKind::Character
                    && Some(*id) != self.state.hands.held()
                    && difference(body) < ALONGSIDE * frame.norm()
            })
            .filter_map(|(id, body)| Some((id_of(*id)?, body)))
            .min_by(|(a_id, a), (b_id, b)| {
                (mass(b).total_cmp(&mass(a)))
                    .then(difference(a).total_cmp(&difference(b)))
                    .then(a_id.cmp(b_id))
            })?;
        Some(Carrier {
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
