//! Converts format version 2 to the live state.

use nalgebra::Vector3;

use super::v2;
use crate::backend::{Avatar, Press};
use crate::character::{ContactHistory, Load, State, Wrench};
use crate::grab::{Hands, Hold};
use crate::ground::{Footing, FootingKind};
use crate::look::Look;
use crate::motor::{Action, Mantle, Motor, WallContact};
use crate::mover::{Anchor, Mode, Stance, Standing};
use crate::stored::exact::Exact;
use crate::stored::plain::all;
use crate::tuning::Tuning;

pub(super) fn state(stored: v2::State) -> State {
    State {
        config: Tuning::new(stored.config),
        avatar: Avatar::new(stored.avatar.body.into(), stored.avatar.collider.into()),
        stance: stance(stored.stance),
        ignored: all(stored.ignored),
        history: history(stored.history),
        load: stored.load.map(load),
        motor: motor(stored.motor),
        look: look(stored.look),
        hands: hands(stored.hands),
        press: stored.press.map(press),
    }
}

fn press(stored: v2::Press) -> Press {
    Press {
        velocity: stored.velocity.into(),
        mass: stored.mass,
        wanted: stored.wanted.into(),
        own_mass: stored.own_mass,
        is_riding: stored.is_riding,
    }
}

fn stance(stored: v2::Stance) -> Stance {
    Stance {
        feet: Vector3::from(stored.feet).map(|Exact(number)| number),
        up: stored.up.into(),
        height: stored.height,
        ground: stored.ground.map(|ground| standing(ground, stored.grip)),
        frame_velocity: stored.frame_velocity.into(),
        catch_height: stored.catch_height,
        shove_velocity: stored.shove_velocity.into(),
        just_placed: stored.just_placed,
        facing: stored.facing.into(),
        is_faced: stored.is_faced,
        turning_to: stored.turning_to.map(Into::into),
        anchor: stored.anchor.map(anchor),
        last_carrier: stored.last_carrier.map(Into::into),
        mode: mode(stored.mode),
        water_depth: stored.water_depth,
        walked_off: stored.walked_off,
        was_busy: crate::mover::Hint(false),
    }
}

fn standing(stored: v2::Standing, grip: f32) -> Standing {
    Standing {
        footing: footing(stored.footing, grip),
        pose: stored.pose.map(Into::into),
        velocity: stored.velocity.into(),
    }
}

fn footing(stored: v2::Footing, grip: f32) -> Footing {
    Footing {
        collider: stored.collider.into(),
        body: stored.body.map(Into::into),
        kind: kind(stored.kind),
        offset: stored.offset.into(),
        contact_normal: stored.contact_normal.into(),
        normal: stored.normal.into(),
        base: stored.base,
        conveyor: stored.conveyor.into(),
        grip,
    }
}

fn history(stored: v2::Company) -> ContactHistory {
    ContactHistory {
        touching: all(stored.touching),
        sensors: all(stored.sensors),
        crushed: stored.crushed,
    }
}

fn load(stored: v2::Load) -> Load {
    Load {
        body: stored.body.into(),
        ours: wrench(stored.ours),
        others: wrench(stored.others),
        habit: stored.habit,
    }
}

fn wrench(stored: v2::Wrench) -> Wrench {
    Wrench {
        force: stored.force.into(),
        torque: stored.torque.into(),
    }
}

fn motor(stored: v2::Motor) -> Motor {
    Motor {
        velocity: stored.velocity.into(),
        neutral: stored.neutral.into(),
        wall: stored.wall.into(),
        coyote: stored.coyote,
        buffered: stored.buffered,
        jump_was_down: stored.jump_was_down,
        is_jumping: stored.is_jumping,
        must_jump: stored.moves.must_jump,
        action: action(stored.moves.action),
        air_jumps_used: stored.moves.air_jumps_used,
        dash_was_down: stored.moves.dash_was_down,
        dash_wait: stored.moves.dash_wait,
        wall_contact: stored.moves.wall_contact.map(wall_contact),
        has_let_go: stored.moves.has_let_go,
        is_rise_forced: stored.moves.is_rise_forced,
        is_jump_queued: stored.moves.is_jump_queued,
        is_scripted: stored.moves.is_scripted,
    }
}

fn look(stored: v2::Gaze) -> Look {
    Look {
        direction: stored.look.into(),
        last_heading: stored.heading.into(),
    }
}

fn hold(stored: v2::Hold) -> Hold {
    Hold {
        body: stored.body.into(),
        rotation: stored.rotation.into(),
        extent: stored.extent,
        stray: stored.stray,
        was_inside: stored.was_inside,
        aim: stored.aim.map(Into::into),
    }
}

fn kind(stored: v2::FootingKind) -> FootingKind {
    match stored {
        v2::FootingKind::Face => FootingKind::Face,
        v2::FootingKind::Bend => FootingKind::Bend,
        v2::FootingKind::Step => FootingKind::Step,
        v2::FootingKind::Wedge => FootingKind::Wedge,
    }
}

fn hands(stored: v2::Hands) -> Hands {
    match stored {
        v2::Hands::Empty => Hands::Empty,
        v2::Hands::Holding(held) => Hands::Holding(hold(held)),
        v2::Hands::Threw(body) => Hands::Threw(body.into()),
    }
}

fn anchor(stored: v2::Anchor) -> Anchor {
    Anchor {
        body: stored.body.into(),
        pose: stored.pose.into(),
        is_games: stored.is_games,
    }
}

fn mode(stored: v2::Mode) -> Mode {
    match stored {
        v2::Mode::Standing => Mode::Standing,
        v2::Mode::Walking => Mode::Walking,
        v2::Mode::Falling => Mode::Falling,
        v2::Mode::Sliding => Mode::Sliding,
        v2::Mode::Flying => Mode::Flying,
        v2::Mode::Dashing => Mode::Dashing,
        v2::Mode::WallSliding => Mode::WallSliding,
        v2::Mode::Mantling => Mode::Mantling,
        v2::Mode::Swimming => Mode::Swimming,
        v2::Mode::Climbing => Mode::Climbing,
    }
}

fn wall_contact(stored: v2::WallContact) -> WallContact {
    WallContact {
        normal: stored.normal.into(),
        velocity: stored.velocity.into(),
        age: stored.age,
    }
}

fn action(stored: v2::Action) -> Action {
    match stored {
        v2::Action::None => Action::None,
        v2::Action::Dash { direction, left } => Action::Dash {
            direction: direction.into(),
            left,
        },
        v2::Action::Mantle {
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
        v2::Action::Climb { normal, is_at_top } => Action::Climb {
            normal: normal.into(),
            is_at_top,
        },
        v2::Action::Swim => Action::Swim,
    }
}
