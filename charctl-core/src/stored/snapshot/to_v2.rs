//! Converts the live state to format version 2.

use super::v2;
use crate::backend::Press;
use crate::character::{ContactHistory, Load, State, Wrench};
use crate::grab::{Hands, Hold};
use crate::ground::{Footing, FootingKind};
use crate::look::Look;
use crate::motor::{Action, Mantle, Motor, WallContact};
use crate::mover::{Anchor, Mode, Stance, Standing};
use crate::stored::exact::Exact;
use crate::stored::plain::all;

pub(super) fn state(live: &State) -> v2::State {
    v2::State {
        config: *live.config,
        avatar: v2::Avatar {
            body: live.avatar.body.into(),
            collider: live.avatar.collider.into(),
        },
        stance: stance(live.stance),
        ignored: all(live.ignored.iter().copied()),
        history: history(&live.history),
        load: live.load.map(load),
        motor: motor(live.motor),
        look: look(live.look),
        hands: hands(live.hands),
        press: live.press.map(press),
    }
}

fn press(live: Press) -> v2::Press {
    v2::Press {
        velocity: live.velocity.into(),
        mass: live.mass,
        wanted: live.wanted.into(),
        own_mass: live.own_mass,
        is_riding: live.is_riding,
    }
}

fn stance(live: Stance) -> v2::Stance {
    v2::Stance {
        feet: live.feet.map(Exact).into(),
        up: live.up.into(),
        height: live.height,
        ground: live.ground.map(standing),
        frame_velocity: live.frame_velocity.into(),
        catch_height: live.catch_height,
        shove_velocity: live.shove_velocity.into(),
        just_placed: live.just_placed,
        grip: live.ground.map_or(1.0, |ground| ground.footing.grip),
        facing: live.facing.into(),
        is_faced: live.is_faced,
        turning_to: live.turning_to.map(Into::into),
        anchor: live.anchor.map(anchor),
        last_carrier: live.last_carrier.map(Into::into),
        mode: mode(live.mode),
        water_depth: live.water_depth,
        walked_off: live.walked_off,
    }
}

fn standing(live: Standing) -> v2::Standing {
    v2::Standing {
        footing: footing(live.footing),
        pose: live.pose.map(Into::into),
        velocity: live.velocity.into(),
    }
}

fn footing(live: Footing) -> v2::Footing {
    v2::Footing {
        collider: live.collider.into(),
        body: live.body.map(Into::into),
        kind: kind(live.kind),
        offset: live.offset.into(),
        contact_normal: live.contact_normal.into(),
        normal: live.normal.into(),
        base: live.base,
        conveyor: live.conveyor.into(),
    }
}

fn history(live: &ContactHistory) -> v2::Company {
    v2::Company {
        touching: all(live.touching.iter().copied()),
        sensors: all(live.sensors.iter().copied()),
        crushed: live.crushed,
    }
}

fn load(live: Load) -> v2::Load {
    v2::Load {
        body: live.body.into(),
        ours: wrench(live.ours),
        others: wrench(live.others),
        habit: live.habit,
    }
}

fn wrench(live: Wrench) -> v2::Wrench {
    v2::Wrench {
        force: live.force.into(),
        torque: live.torque.into(),
    }
}

fn motor(live: Motor) -> v2::Motor {
    v2::Motor {
        velocity: live.velocity.into(),
        neutral: live.neutral.into(),
        wall: live.wall.into(),
        coyote: live.coyote,
        buffered: live.buffered,
        jump_was_down: live.jump_was_down,
        is_jumping: live.is_jumping,
        moves: v2::Moves {
            must_jump: live.must_jump,
            action: action(live.action),
            air_jumps_used: live.air_jumps_used,
            dash_was_down: live.dash_was_down,
            dash_wait: live.dash_wait,
            wall_contact: live.wall_contact.map(wall_contact),
            has_let_go: live.has_let_go,
            is_rise_forced: live.is_rise_forced,
            is_jump_queued: live.is_jump_queued,
            is_scripted: live.is_scripted,
        },
    }
}

fn look(live: Look) -> v2::Gaze {
    v2::Gaze {
        look: live.direction.into(),
        heading: live.last_heading.into(),
    }
}

fn hold(live: Hold) -> v2::Hold {
    v2::Hold {
        body: live.body.into(),
        rotation: live.rotation.into(),
        extent: live.extent,
        stray: live.stray,
        was_inside: live.was_inside,
        aim: live.aim.map(Into::into),
    }
}

fn kind(live: FootingKind) -> v2::FootingKind {
    match live {
        FootingKind::Face => v2::FootingKind::Face,
        FootingKind::Bend => v2::FootingKind::Bend,
        FootingKind::Step => v2::FootingKind::Step,
        FootingKind::Wedge => v2::FootingKind::Wedge,
    }
}

fn hands(live: Hands) -> v2::Hands {
    match live {
        Hands::Empty => v2::Hands::Empty,
        Hands::Holding(held) => v2::Hands::Holding(hold(held)),
        Hands::Threw(body) => v2::Hands::Threw(body.into()),
    }
}

fn anchor(live: Anchor) -> v2::Anchor {
    v2::Anchor {
        body: live.body.into(),
        pose: live.pose.into(),
        is_games: live.is_games,
    }
}

fn mode(live: Mode) -> v2::Mode {
    match live {
        Mode::Standing => v2::Mode::Standing,
        Mode::Walking => v2::Mode::Walking,
        Mode::Falling => v2::Mode::Falling,
        Mode::Sliding => v2::Mode::Sliding,
        Mode::Flying => v2::Mode::Flying,
        Mode::Dashing => v2::Mode::Dashing,
        Mode::WallSliding => v2::Mode::WallSliding,
        Mode::Mantling => v2::Mode::Mantling,
        Mode::Swimming => v2::Mode::Swimming,
        Mode::Climbing => v2::Mode::Climbing,
    }
}

fn wall_contact(live: WallContact) -> v2::WallContact {
    v2::WallContact {
        normal: live.normal.into(),
        velocity: live.velocity.into(),
        age: live.age,
    }
}

fn action(live: Action) -> v2::Action {
    match live {
        Action::None => v2::Action::None,
        Action::Dash { direction, left } => v2::Action::Dash {
            direction: direction.into(),
            left,
        },
        Action::Mantle(Mantle {
            rise,
            rise_speed,
            forward,
            forward_speed,
        }) => v2::Action::Mantle {
            rise,
            rise_speed,
            forward: forward.into(),
            forward_speed,
        },
        Action::Climb { normal, is_at_top } => v2::Action::Climb {
            normal: normal.into(),
            is_at_top,
        },
        Action::Swim => v2::Action::Swim,
    }
}
