//! Converts format version 2 to the live state.

use nalgebra::Vector3;

use super::v2;
use crate::backend::Avatar;
use crate::character::{ContactHistory, Load, State, Wrench};
use crate::grab::{Hands, Hold};
use crate::ground::{Footing, FootingKind};
use crate::look::Look;
use crate::motor::Motor;
use crate::mover::{Stance, Standing};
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
    }
}

fn stance(stored: v2::Stance) -> Stance {
    Stance {
        feet: Vector3::from(stored.feet).map(|Exact(number)| number),
        up: stored.up.into(),
        height: stored.height,
        ground: stored.ground.map(standing),
        frame_velocity: stored.frame_velocity.into(),
        catch_height: stored.catch_height,
        shove_velocity: stored.shove_velocity.into(),
        just_placed: stored.just_placed,
    }
}

fn standing(stored: v2::Standing) -> Standing {
    Standing {
        footing: footing(stored.footing),
        pose: stored.pose.map(Into::into),
        velocity: stored.velocity.into(),
    }
}

fn footing(stored: v2::Footing) -> Footing {
    Footing {
        collider: stored.collider.into(),
        body: stored.body.map(Into::into),
        kind: kind(stored.kind),
        offset: stored.offset.into(),
        contact_normal: stored.contact_normal.into(),
        normal: stored.normal.into(),
        base: stored.base,
        conveyor: stored.conveyor.into(),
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
