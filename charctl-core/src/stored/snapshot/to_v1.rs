//! Converts the live state to format version 1.

use super::v1;
use crate::character::{ContactHistory, Load, State, Wrench};
use crate::grab::{Hands, Hold};
use crate::ground::{Footing, FootingKind};
use crate::look::Look;
use crate::motor::Motor;
use crate::mover::{Stance, Standing};
use crate::stored::plain::all;

pub(super) fn state(live: &State) -> v1::State {
    v1::State {
        config: *live.config,
        avatar: v1::Avatar {
            body: live.avatar.body.into(),
            collider: live.avatar.collider.into(),
        },
        stance: stance(live.stance),
        ignored: all(live.ignored.iter().copied()),
        company: history(&live.history),
        load: live.load.map(load),
        motor: motor(live.motor),
        gaze: look(live.look),
        hands: hands(live.hands),
    }
}

fn stance(live: Stance) -> v1::Stance {
    v1::Stance {
        feet: live.feet.into(),
        up: live.up.into(),
        height: live.height,
        ground: live.ground.map(standing),
        catch_height: live.catch_height,
        shoved: live.shove_velocity.into(),
        fresh: live.just_placed,
    }
}

fn standing(live: Standing) -> v1::Standing {
    v1::Standing {
        footing: footing(live.footing),
        pose: live.pose.map(Into::into),
        velocity: live.velocity.into(),
    }
}

fn footing(live: Footing) -> v1::Footing {
    v1::Footing {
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

fn history(live: &ContactHistory) -> v1::Company {
    v1::Company {
        touching: all(live.touching.iter().copied()),
        sensors: all(live.sensors.iter().copied()),
        crushed: live.crushed,
    }
}

fn load(live: Load) -> v1::Load {
    v1::Load {
        body: live.body.into(),
        ours: wrench(live.ours),
        others: wrench(live.others),
        habit: live.habit,
    }
}

fn wrench(live: Wrench) -> v1::Wrench {
    v1::Wrench {
        force: live.force.into(),
        torque: live.torque.into(),
    }
}

fn motor(live: Motor) -> v1::Motor {
    v1::Motor {
        stride: live.steered.into(),
        momentum: live.momentum.into(),
        rise: live.rise,
        wall: live.wall.into(),
        coyote: live.coyote,
        buffered: live.buffered,
        jump_was_down: live.jump_was_down,
        is_jumping: live.is_jumping,
    }
}

fn look(live: Look) -> v1::Gaze {
    v1::Gaze {
        look: live.direction.into(),
        heading: live.last_heading.into(),
    }
}

fn hold(live: Hold) -> v1::Hold {
    v1::Hold {
        body: live.body.into(),
        rotation: live.rotation.into(),
        extent: live.extent,
        stray: live.stray,
        was_inside: live.was_inside,
        aim: live.aim.map(Into::into),
    }
}

fn kind(live: FootingKind) -> v1::FootingKind {
    match live {
        FootingKind::Face => v1::FootingKind::Face,
        FootingKind::Bend => v1::FootingKind::Bend,
        FootingKind::Step => v1::FootingKind::Step,
        FootingKind::Wedge => v1::FootingKind::Wedge,
    }
}

fn hands(live: Hands) -> v1::Hands {
    match live {
        Hands::Empty => v1::Hands::Empty,
        Hands::Holding(held) => v1::Hands::Holding(hold(held)),
        Hands::Threw(body) => v1::Hands::Threw(body.into()),
    }
}
