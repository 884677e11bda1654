//! The first half of the tour: what a character does with the default options.

use charctl_rapier::prelude::*;

use super::visitor::{DT, Fallible, Visitor, forward, pace};
use super::{Station, Verdict};
use crate::level::Level;

pub(super) const STATIONS: &[Station] = &[
    ("stairs", stairs),
    ("ramp", ramp),
    ("crate", push_crate),
    ("tunnel", tunnel),
    ("lift", lift),
    ("jump", jump),
    ("throw", grab_and_throw),
    ("knife", throw_knife),
];

/// How far the body called `lift` rises to meet the upper deck, in metres.
pub const LIFT_HEIGHT: f64 = 2.0;
/// Half the level's width along Z.
pub(super) const SIDE: f64 = 2.0;
const LANDING_HEIGHT: f64 = 1.2;
const RAMP: [f64; 2] = [4.8, 7.5];
const TUNNEL: [f64; 2] = [13.5, 16.0];
const TUNNEL_HEIGHT: f64 = 1.3;
const LIFT: [f64; 2] = [17.5, 19.5];
const GAP: [f64; 2] = [21.5, 23.7];
const PARCEL_X: f64 = 27.5;
const KNIFE_X: f64 = 31.5;
const BOARD_X: f64 = 35.3;
pub(super) const END: f64 = 36.0;
/// The height of the wall at the end.
pub(super) const WALL_TOP: f64 = LIFT_HEIGHT + 3.0;

/// The first half of the tour's level: a strip 4 m wide and 36 m long that runs along X from the
/// origin, on a floor at height 0.
pub fn first_half() -> Level {
    let mut level = Level::default();
    level.block([-1.0, -0.5, -SIDE], [LIFT[0], 0.0, SIDE]);
    level.block([LIFT[1], -0.5, -SIDE], [END, 0.0, SIDE]);

    level.sign("stairs", [2.4, -1.0, 0.0]);
    level.stairs([1.5, 0.0, -SIDE], [3.3, LANDING_HEIGHT, SIDE], 6);
    level.block([3.3, 0.0, -SIDE], [RAMP[0], LANDING_HEIGHT, SIDE]);

    level.sign("ramp", [6.1, -1.0, 0.0]);
    level.ramp([RAMP[1], 0.0, -SIDE], [RAMP[0], LANDING_HEIGHT, SIDE]);

    level.sign("crate", [10.2, -1.0, 0.0]);
    level.cube("crate", [9.3, 0.0, 0.0], 0.8, 20.0).friction = Some(0.3);

    level.sign("tunnel", [14.75, -1.0, 0.0]);
    level.block([TUNNEL[0], TUNNEL_HEIGHT, -SIDE], [TUNNEL[1], 2.6, SIDE]);

    level.sign("lift", [18.5, -1.0, 0.0]);
    level.platform("lift", [LIFT[0], -0.3, -SIDE], [LIFT[1], 0.0, SIDE]);
    level.block([LIFT[1], 0.0, -SIDE], [GAP[0], LIFT_HEIGHT, SIDE]);

    level.sign("jump", [22.6, -1.0, 0.0]);
    level.block([GAP[1], 0.0, -SIDE], [END, LIFT_HEIGHT, SIDE]);

    level.sign("grab and throw", [28.5, -1.0, 0.0]);
    level
        .cube("parcel", [PARCEL_X, LIFT_HEIGHT, 0.0], 0.3, 2.0)
        .grabbable = true;
    level.block([END - 0.4, LIFT_HEIGHT, -SIDE], [END, WALL_TOP, SIDE]);

    level.sign("knife", [33.0, -1.0, 0.0]);
    level.knife("knife", [KNIFE_X, LIFT_HEIGHT, 1.4]);
    level
        .block(
            [BOARD_X, LIFT_HEIGHT + 0.6, 0.8],
            [END - 0.4, LIFT_HEIGHT + 2.2, SIDE],
        )
        .penetrable = true;
    level
}

/// Walks on to `x`, where the ground is at `height`: the height gained, and how the walk went.
fn cross(visitor: &mut Visitor, x: f64, height: f64) -> Fallible<(bool, f32, String)> {
    let start = visitor.now();
    let moments = visitor.pass(forward(), x)?;
    let in_the_air = moments.iter().filter(|moment| !moment.grounded).count();
    let passed = visitor.now().stands_at(height) && in_the_air == 0;
    let how = format!(
        "at {:.1} m/s, with {in_the_air} of {} ticks off the ground",
        pace(&moments),
        moments.len()
    );
    Ok((passed, visitor.now().feet.y - start.feet.y, how))
}

fn stairs(visitor: &mut Visitor) -> Verdict {
    visitor.pass(forward(), 1.0)?;
    let (passed, gained, how) = cross(visitor, 4.0, LANDING_HEIGHT)?;
    visitor.pose_for_portrait();
    Ok((passed, format!("climbed {gained:.2} m {how}")))
}

fn ramp(visitor: &mut Visitor) -> Verdict {
    let (passed, gained, how) = cross(visitor, RAMP[1] + 0.3, 0.0)?;
    Ok((passed, format!("came down {:.2} m {how}", -gained)))
}

fn push_crate(visitor: &mut Visitor) -> Verdict {
    let body = visitor.handle("crate")?;
    let start = visitor.position(body).x;
    let moved = |visitor: &Visitor| visitor.position(body).x - start;
    visitor.until(|_| forward(), |visitor| moved(visitor) > 0.2)?;
    let pushing = visitor.until(|_| forward(), |visitor| moved(visitor) > 1.0)?;
    visitor.pose_for_portrait();
    visitor.wait(1.0)?;
    let (distance, mass) = (moved(visitor), visitor.stage.world.bodies[body].mass());
    // The way on is round it.
    visitor.walk_to(visitor.now().feet.x, 1.2)?;
    let story = format!(
        "pushed {mass:.0} kg at {:.1} m/s, and it came to rest {distance:.2} m on",
        pace(&pushing)
    );
    Ok((distance > 1.0, story))
}

fn tunnel(visitor: &mut Visitor) -> Verdict {
    visitor.hold(forward(), 1.5)?;
    let blocked = visitor.now();
    visitor.pass(forward().crouch(true), f64::midpoint(TUNNEL[0], TUNNEL[1]))?;
    visitor.pose_for_portrait();
    // It asks to stand for the rest of the way, and must be refused until it is out.
    let rest = visitor.pass(forward(), TUNNEL[1] + 0.6)?;
    let inside = rest
        .iter()
        .filter(|moment| moment.feet.x < TUNNEL[1] as f32);
    let (tallest, out) = (
        inside.map(|moment| moment.height).fold(0.0, f32::max),
        visitor.now(),
    );
    let passed = blocked.feet.x < TUNNEL[0] as f32
        && tallest < TUNNEL_HEIGHT as f32
        && out.feet.x > TUNNEL[1] as f32
        && out.height == blocked.height;
    let story = format!(
        "stopped {:.2} m before a {TUNNEL_HEIGHT} m roof, went under it {tallest:.2} m tall, and stood up to {:.2} m",
        TUNNEL[0] as f32 - blocked.feet.x,
        out.height
    );
    Ok((passed, story))
}

fn lift(visitor: &mut Visitor) -> Verdict {
    const SPEED: f32 = 1.0;
    let lift = visitor.handle("lift")?;
    visitor.walk_to(f64::midpoint(LIFT[0], LIFT[1]) as f32, 0.0)?;
    visitor.wait(0.3)?;
    let place_on_lift = |visitor: &Visitor| visitor.now().feet - visitor.position(lift);
    let (start, place) = (visitor.now(), place_on_lift(visitor));
    visitor.stage.world.bodies[lift].set_linvel(Vector::Y * SPEED, true);
    let mut slip = 0f32;
    for _ in 0..(LIFT_HEIGHT as f32 / SPEED / DT).round() as usize {
        visitor.wait(DT)?;
        slip = slip.max(place_on_lift(visitor).distance(place));
    }
    visitor.stage.world.bodies[lift].set_linvel(Vector::ZERO, true);
    visitor.wait(0.3)?;
    visitor.pose_for_portrait();
    let risen = visitor.now().feet.y - start.feet.y;
    let story = format!(
        "rode {risen:.2} m up, never more than {:.1} mm from its place on the deck",
        slip * 1e3
    );
    Ok((visitor.now().stands_at(LIFT_HEIGHT) && slip < 0.005, story))
}

fn jump(visitor: &mut Visitor) -> Verdict {
    visitor.pass(forward(), GAP[0] - 0.4)?;
    let start = visitor.now();
    let flight = visitor.until(|_| forward().jump(true), |visitor| visitor.now().grounded)?;
    let top = flight.iter().fold(start, |top, &moment| {
        if moment.feet.y > top.feet.y {
            moment
        } else {
            top
        }
    });
    visitor.portraits.push(top);
    let (end, rise) = (visitor.now(), top.feet.y - start.feet.y);
    let story = format!(
        "rose {rise:.2} m and flew {:.2} m in {:.2} s, at a gap of {:.1} m",
        end.feet.x - start.feet.x,
        flight.len() as f32 * DT,
        GAP[1] - GAP[0]
    );
    Ok((
        end.stands_at(LIFT_HEIGHT) && end.feet.x > GAP[1] as f32,
        story,
    ))
}

fn grab_and_throw(visitor: &mut Visitor) -> Verdict {
    let parcel = visitor.handle("parcel")?;
    visitor.walk_to(PARCEL_X as f32 - 1.8, 0.0)?;
    visitor.wait(0.3)?;
    let (start, now) = (visitor.position(parcel), visitor.now());
    let eye = now.feet + Vector::Y * now.height * visitor.hero.config().eye_height_factor();
    visitor.hero.set_look(start - eye)?;
    if let Err(refusal) = visitor
        .hero
        .grab(&visitor.stage.world, |body| body == parcel)?
    {
        return Ok((false, format!("could not pick up the parcel: {refusal}")));
    }
    visitor.hero.set_look(Vector::new(1.0, 0.1, 0.0))?;
    visitor.wait(1.0)?;
    visitor.pose_for_portrait();
    let (held, lifted) = (
        visitor.hero.held() == Some(parcel),
        visitor.position(parcel),
    );
    visitor.hero.throw(&mut visitor.stage.world)?;
    let body = &visitor.stage.world.bodies[parcel];
    let (speed, mass) = (body.linvel().length(), body.mass());
    visitor.wait(2.0)?;
    let (lift, flown) = (lifted.y - start.y, visitor.position(parcel).x - lifted.x);
    let story = format!(
        "lifted {mass:.0} kg by {lift:.2} m and threw it at {speed:.1} m/s; it ended {flown:.2} m on"
    );
    Ok((held && lift > 1.0 && flown > 4.0, story))
}

fn throw_knife(visitor: &mut Visitor) -> Verdict {
    let knife = visitor.handle("knife")?;
    visitor.walk_to(KNIFE_X as f32 - 1.0, 1.4)?;
    visitor.wait(0.3)?;
    visitor
        .hero
        .set_look(visitor.position(knife) - visitor.hero.eye())?;
    if let Err(refusal) = visitor
        .hero
        .grab(&visitor.stage.world, |body| body == knife)?
    {
        return Ok((false, format!("could not pick up the knife: {refusal}")));
    }
    visitor.hero.set_look(Vector::new(1.0, 0.1, 0.0))?;
    visitor.wait(1.0)?;
    visitor.pose_for_portrait();
    let start = visitor.position(knife);
    visitor.hero.throw(&mut visitor.stage.world)?;
    visitor.until(
        |_| Input::new(Vector::ZERO),
        |visitor| !visitor.tips.events().is_empty(),
    )?;
    let hit = visitor
        .tips
        .events()
        .first()
        .map_or("hit nothing".to_owned(), ToString::to_string);
    visitor.wait(1.0)?;
    let (flown, stuck) = (
        visitor.position(knife).x - start.x,
        visitor.tips.stuck(knife),
    );
    let depth = stuck.map_or(String::new(), |stuck| {
        format!(", {:.1} cm into the board", stuck.depth * 100.0)
    });
    Ok((
        stuck.is_some(),
        format!("threw it {flown:.2} m; it {hit}{depth}"),
    ))
}
