//! Converts format version 1 to a portable state.

use nalgebra::{Isometry3, UnitQuaternion, Vector3};

use super::v1::{self, flag};
use crate::backend::Press;
use crate::character::{Carrier, Held, PortableState, Tie, UNNAMED_BODY, UNNAMED_COLLIDER};
use crate::grab::Hold;
use crate::ground::{Footing, FootingKind};
use crate::look::Look;
use crate::math::V3;
use crate::motor::{Action, Mantle, Motor, WallContact};
use crate::mover::{Mode, Stance, Standing};
use crate::stored::exact::Exact;

/// Refuses what no live state can be. Its numbers are checked later.
pub(super) fn state(stored: v1::State) -> Result<PortableState, &'static str> {
    let carrier = stored.carrier.map(carrier);
    if stored.ground.is_some() && carrier.is_some_and(|carrier| carrier.tie != Tie::Ground) {
        return Err("it has both ground and an anchor");
    }
    if stored.flags & !flag::ALL != 0 {
        return Err("`flags` has an unknown bit");
    }
    let (up, rest) = (
        stored.up.map_or(V3::y(), Into::into),
        stored.rest.unwrap_or_default(),
    );
    let is_set = |bit| stored.flags & bit != 0;
    let stance = Stance {
        feet: Vector3::from(stored.feet).map(|Exact(number)| number),
        facing: vector(stored.facing),
        turning_to: rest.turning_to.map(Into::into),
        ground: stored.ground.map(|stored| ground(stored, up)),
        mode: mode(stored.mode),
        water_depth: rest.water_depth.unwrap_or_default(),
        frame_velocity: vector(stored.frame_velocity),
        catch_height: rest.catch_height,
        shove_velocity: vector(rest.shove_velocity),
        is_faced: is_set(flag::IS_FACED),
        walked_off: is_set(flag::WALKED_OFF),
        just_placed: is_set(flag::JUST_PLACED),
        ..Stance::new(V3::zeros(), up, stored.height)
    };
    let motor = Motor {
        velocity: vector(stored.velocity),
        neutral: vector(rest.neutral),
        wall: vector(stored.wall),
        coyote: stored.coyote,
        buffered: rest.buffered,
        action: rest.action.map_or(Action::None, action),
        air_jumps_used: rest.air_jumps_used,
        dash_wait: stored.dash_wait.unwrap_or_default(),
        wall_contact: rest.wall_contact.map(|wall| WallContact {
            normal: wall.normal.into(),
            velocity: wall.velocity.into(),
            age: wall.age,
        }),
        jump_was_down: is_set(flag::JUMP_WAS_DOWN),
        dash_was_down: is_set(flag::DASH_WAS_DOWN),
        is_jumping: is_set(flag::IS_JUMPING),
        has_let_go: is_set(flag::HAS_LET_GO),
        is_jump_queued: is_set(flag::IS_JUMP_QUEUED),
        is_scripted: is_set(flag::IS_SCRIPTED),
        must_jump: is_set(flag::MUST_JUMP),
        is_rise_forced: is_set(flag::IS_RISE_FORCED),
    };
    Ok(PortableState {
        stance,
        motor,
        carrier,
        held: stored.held.map(held),
        press: stored.press.map(|press| Press {
            velocity: press.velocity.map_or(vector(press.wanted), Into::into),
            mass: press.mass.unwrap_or(press.own_mass),
            wanted: vector(press.wanted),
            own_mass: press.own_mass,
            is_riding: press.is_riding,
        }),
    })
}

fn vector(stored: v1::Short) -> V3 {
    match stored {
        v1::Short::Zero => V3::zeros(),
        v1::Short::Y(y) => V3::new(0.0, y, 0.0),
        v1::Short::Xz(x, z) => V3::new(x, 0.0, z),
        v1::Short::Xyz(whole) => whole.into(),
    }
}

fn ground(stored: v1::Ground, up: V3) -> Standing {
    let (offset, normal) = (vector(stored.offset), stored.normal.map_or(up, Into::into));
    let footing = Footing {
        collider: UNNAMED_COLLIDER,
        body: None,
        kind: match stored.kind {
            v1::GroundKind::Face => FootingKind::Face,
            v1::GroundKind::Bend => FootingKind::Bend,
            v1::GroundKind::Step => FootingKind::Step,
            v1::GroundKind::Wedge => FootingKind::Wedge,
        },
        offset,
        contact_normal: stored.contact_normal.map_or(normal, Into::into),
        normal,
        base: stored.base.unwrap_or(offset.y),
        conveyor: stored
            .surface
            .map_or(V3::zeros(), |(conveyor, _)| conveyor.into()),
        grip: stored.surface.map_or(1.0, |(_, grip)| grip),
    };
    Standing {
        footing,
        pose: None,
        velocity: V3::zeros(),
    }
}

fn carrier(stored: v1::Carrier) -> Carrier {
    let rotation = stored
        .rotation
        .map_or(UnitQuaternion::identity(), Into::into);
    Carrier {
        id: stored.id,
        pose: Isometry3::from_parts(V3::from(stored.position).into(), rotation),
        tie: match stored.tie {
            v1::Tie::Ground => Tie::Ground,
            v1::Tie::Anchor => Tie::Anchor { is_games: false },
            v1::Tie::GamesAnchor => Tie::Anchor { is_games: true },
        },
    }
}

fn held(stored: v1::Held) -> Held {
    Held {
        id: stored.id,
        hold: Hold {
            body: UNNAMED_BODY,
            rotation: stored.rotation.into(),
            extent: stored.extent,
            stray: stored.stray,
            was_inside: stored.was_inside,
            aim: stored.aim.map(Into::into),
        },
        look: Look {
            direction: stored.look.into(),
            last_heading: stored.heading.into(),
        },
    }
}

fn action(stored: v1::Action) -> Action {
    match stored {
        v1::Action::Dash { direction, left } => Action::Dash {
            direction: direction.into(),
            left,
        },
        v1::Action::Mantle {
            rise,
            rise_speed,
            forward,
            forward_speed,
        } => Action::Mantle(Mantle {
            rise,
            rise_speed,
            forward: forward.into(),
            forward_speed,
        }),
        v1::Action::Climb { normal, is_at_top } => Action::Climb {
            normal: normal.into(),
            is_at_top,
        },
        v1::Action::Swim => Action::Swim,
    }
}

fn mode(stored: v1::Mode) -> Mode {
    match stored {
        v1::Mode::Standing => Mode::Standing,
        v1::Mode::Walking => Mode::Walking,
        v1::Mode::Falling => Mode::Falling,
        v1::Mode::Sliding => Mode::Sliding,
        v1::Mode::Flying => Mode::Flying,
        v1::Mode::Dashing => Mode::Dashing,
        v1::Mode::WallSliding => Mode::WallSliding,
        v1::Mode::Mantling => Mode::Mantling,
        v1::Mode::Swimming => Mode::Swimming,
        v1::Mode::Climbing => Mode::Climbing,
    }
}
