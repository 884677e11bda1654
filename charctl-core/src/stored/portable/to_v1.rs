//! Converts a portable state to format version 1.

use nalgebra::UnitQuaternion;

use super::v1::{self, flag};
use crate::character::{Carrier, Held, PortableState, Tie};
use crate::ground::{Footing, FootingKind};
use crate::math::V3;
use crate::motor::{Action, Motor};
use crate::mover::{Mode, Stance};
use crate::stored::exact::Exact;

pub(super) fn state(live: &PortableState) -> v1::State {
    let (stance, motor) = (&live.stance, &live.motor);
    v1::State {
        feet: stance.feet.map(Exact).into(),
        up: unless(stance.up, V3::y()),
        height: stance.height,
        facing: short(stance.facing),
        mode: mode(stance.mode),
        flags: flags(stance, motor),
        velocity: short(motor.velocity),
        frame_velocity: short(stance.frame_velocity),
        wall: short(motor.wall),
        coyote: motor.coyote,
        dash_wait: unless(motor.dash_wait, 0.0),
        ground: stance
            .ground
            .map(|standing| ground(&standing.footing, stance.up)),
        carrier: live.carrier.map(carrier),
        held: live.held.map(held),
        press: live.press.map(|press| v1::Press {
            wanted: short(press.wanted),
            own_mass: press.own_mass,
            velocity: unless(press.velocity, press.wanted),
            mass: unless(press.mass, press.own_mass),
            is_riding: press.is_riding,
        }),
        rest: rest(stance, motor),
    }
}

fn unless<L: PartialEq + Into<S>, S>(live: L, usual: L) -> Option<S> {
    (live != usual).then(|| live.into())
}

fn short(live: V3) -> v1::Short {
    match (live.x == 0.0 && live.z == 0.0, live.y == 0.0) {
        (true, true) => v1::Short::Zero,
        (true, false) => v1::Short::Y(live.y),
        (false, true) => v1::Short::Xz(live.x, live.z),
        (false, false) => v1::Short::Xyz(live.into()),
    }
}

fn flags(stance: &Stance, motor: &Motor) -> u16 {
    let flags = [
        (stance.is_faced, flag::IS_FACED),
        (stance.walked_off, flag::WALKED_OFF),
        (stance.just_placed, flag::JUST_PLACED),
        (motor.jump_was_down, flag::JUMP_WAS_DOWN),
        (motor.dash_was_down, flag::DASH_WAS_DOWN),
        (motor.is_jumping, flag::IS_JUMPING),
        (motor.has_let_go, flag::HAS_LET_GO),
        (motor.is_jump_queued, flag::IS_JUMP_QUEUED),
        (motor.must_jump, flag::MUST_JUMP),
        (motor.is_rise_forced, flag::IS_RISE_FORCED),
        (motor.is_scripted, flag::IS_SCRIPTED),
    ];
    flags
        .iter()
        .filter(|(is_set, _)| *is_set)
        .map(|(_, bit)| bit)
        .sum()
}

fn ground(live: &Footing, up: V3) -> v1::Ground {
    let is_plain = live.conveyor == V3::zeros() && live.grip == 1.0;
    v1::Ground {
        kind: match live.kind {
            FootingKind::Face => v1::GroundKind::Face,
            FootingKind::Bend => v1::GroundKind::Bend,
            FootingKind::Step => v1::GroundKind::Step,
            FootingKind::Wedge => v1::GroundKind::Wedge,
        },
        offset: short(live.offset),
        normal: unless(live.normal, up),
        contact_normal: unless(live.contact_normal, live.normal),
        base: unless(live.base, live.offset.y),
        surface: (!is_plain).then(|| (live.conveyor.into(), live.grip)),
    }
}

fn carrier(live: Carrier) -> v1::Carrier {
    let is_turned = live.pose.rotation.coords != UnitQuaternion::identity().coords;
    v1::Carrier {
        id: live.id,
        tie: match live.tie {
            Tie::Ground => v1::Tie::Ground,
            Tie::Anchor { is_games: false } => v1::Tie::Anchor,
            Tie::Anchor { is_games: true } => v1::Tie::GamesAnchor,
        },
        position: live.pose.translation.vector.into(),
        rotation: is_turned.then(|| live.pose.rotation.into()),
    }
}

fn held(Held { id, hold, look }: Held) -> v1::Held {
    v1::Held {
        id,
        rotation: hold.rotation.into(),
        extent: hold.extent,
        stray: hold.stray,
        was_inside: hold.was_inside,
        aim: hold.aim.map(Into::into),
        look: look.direction.into(),
        heading: look.last_heading.into(),
    }
}

fn rest(stance: &Stance, motor: &Motor) -> Option<v1::Rest> {
    let rest = v1::Rest {
        neutral: short(motor.neutral),
        shove_velocity: short(stance.shove_velocity),
        turning_to: stance.turning_to.map(Into::into),
        catch_height: stance.catch_height,
        water_depth: unless(stance.water_depth, 0.0),
        buffered: motor.buffered,
        air_jumps_used: motor.air_jumps_used,
        action: action(motor.action),
        wall_contact: motor.wall_contact.map(|wall| v1::WallContact {
            normal: wall.normal.into(),
            velocity: wall.velocity.into(),
            age: wall.age,
        }),
    };
    let is_usual = matches!(
        rest,
        v1::Rest {
            neutral: v1::Short::Zero,
            shove_velocity: v1::Short::Zero,
            turning_to: None,
            catch_height: None,
            water_depth: None,
            buffered: None,
            air_jumps_used: 0,
            action: None,
            wall_contact: None,
        }
    );
    (!is_usual).then_some(rest)
}

fn action(live: Action) -> Option<v1::Action> {
    Some(match live {
        Action::None => return None,
        Action::Dash { direction, left } => v1::Action::Dash {
            direction: direction.into(),
            left,
        },
        Action::Mantle(way) => v1::Action::Mantle {
            rise: way.rise,
            rise_speed: way.rise_speed,
            forward: way.forward.into(),
            forward_speed: way.forward_speed,
        },
        Action::Climb { normal, is_at_top } => v1::Action::Climb {
            normal: normal.into(),
            is_at_top,
        },
        Action::Swim => v1::Action::Swim,
    })
}

fn mode(live: Mode) -> v1::Mode {
    match live {
        Mode::Standing => v1::Mode::Standing,
        Mode::Walking => v1::Mode::Walking,
        Mode::Falling => v1::Mode::Falling,
        Mode::Sliding => v1::Mode::Sliding,
        Mode::Flying => v1::Mode::Flying,
        Mode::Dashing => v1::Mode::Dashing,
        Mode::WallSliding => v1::Mode::WallSliding,
        Mode::Mantling => v1::Mode::Mantling,
        Mode::Swimming => v1::Mode::Swimming,
        Mode::Climbing => v1::Mode::Climbing,
    }
}
