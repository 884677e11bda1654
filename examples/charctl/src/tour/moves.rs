//! The second half of the tour: the moves, a train, a crowd and a long box.
//!
//! Each station turns on only the options that it shows.

use charctl_rapier::prelude::*;
use charctl_rapier::{CharacterShape, Jump, Mode, MotorEvent};

use super::basics::{END, LIFT_HEIGHT, SIDE, WALL_TOP};
use super::visitor::{DT, Moment, Visitor, forward, pace};
use super::{Station, Verdict};
use crate::level::Level;

pub(super) const STATIONS: &[Station] = &[
    ("ladder", ladder),
    ("double jump", double_jump),
    ("dash", dash),
    ("swim", swim),
    ("mantle", mantle),
    ("wall jump", wall_jump),
    ("ice", ice),
    ("train", train),
    ("crowd", crowd),
    ("long box", long_box),
];

const LADDER_Z: f64 = -1.3;
const JUMP_GAP: [f64; 2] = [39.0, 44.5];
const DASH_GAP: [f64; 2] = [48.0, 51.0];
const POOL: [f64; 2] = [53.0, 61.0];
const BANK_HEIGHT: f64 = 2.5;
const WATER_LEVEL: f64 = 2.2;
const LEDGE_X: f64 = 63.5;
const LEDGE_HEIGHT: f64 = 4.5;
const SHAFT: [f64; 2] = [66.0, 68.0];
/// The height of the ground from the top of the shaft on.
const TOP: f64 = 8.5;
const ICE: [f64; 2] = [71.0, 76.0];
const ICE_GRIP: f64 = 0.1;
/// The train's two ends at the start, and how far it goes.
const TRAIN: [f64; 2] = [77.0, 81.0];
const JOURNEY: f64 = 10.0;
const DOOR_X: f64 = 97.0;
const DOOR_WIDTH: f64 = 1.2;
const SLOT: [f64; 2] = [104.0, 105.2];
const FINISH: f64 = 109.0;

/// Adds these stations to the strip, beyond the wall that ends the first half.
pub(super) fn build(level: &mut Level) {
    for (from, to, height) in [
        (END, JUMP_GAP[0], WALL_TOP),
        (JUMP_GAP[0], JUMP_GAP[1], 0.0),
        (JUMP_GAP[1], DASH_GAP[0], WALL_TOP),
        (DASH_GAP[0], DASH_GAP[1], 0.0),
        (DASH_GAP[1], POOL[0], WALL_TOP),
        (POOL[0], POOL[1], 0.0),
        (POOL[1], LEDGE_X, BANK_HEIGHT),
        (LEDGE_X, SHAFT[1], LEDGE_HEIGHT),
        (SHAFT[1], ICE[0], TOP),
        (ICE[0], ICE[1], TOP - 0.2),
        (ICE[1], TRAIN[0], TOP),
        (TRAIN[0], TRAIN[1] + JOURNEY, TOP - 0.4),
        (TRAIN[1] + JOURNEY, SLOT[0], TOP),
        (SLOT[0], SLOT[1], TOP - 3.0),
        (SLOT[1], FINISH, TOP),
    ] {
        level.block([from, -0.5, -SIDE], [to, height, SIDE]);
    }
    let ladder = [END - 0.5, LIFT_HEIGHT, LADDER_Z - 0.4];
    (level.block(ladder, [END - 0.4, WALL_TOP, LADDER_Z + 0.4])).climbable = true;
    let water = level.block([POOL[0], 0.0, -SIDE], [POOL[1], WATER_LEVEL, SIDE]);
    (water.sensor, water.water) = (true, true);
    // The shaft's near wall hangs, so that it is entered from below.
    let lintel = [SHAFT[0] - 0.4, LEDGE_HEIGHT + 2.0, -SIDE];
    level.block(lintel, [SHAFT[0], TOP + 1.5, SIDE]);
    (level.block([ICE[0], TOP - 0.2, -SIDE], [ICE[1], TOP, SIDE])).grip = Some(ICE_GRIP);
    level.platform("train", [TRAIN[0], TOP - 0.3, -SIDE], [TRAIN[1], TOP, SIDE]);
    for side in [-1.0, 1.0] {
        let jamb = [DOOR_X, TOP, side * DOOR_WIDTH / 2.0];
        level.block(jamb, [DOOR_X + 0.3, TOP + 2.2, side * SIDE]);
    }

    let middle = |[from, to]: [f64; 2]| from.midpoint(to);
    let places = [
        END + 0.5,
        middle(JUMP_GAP),
        middle(DASH_GAP),
        middle(POOL),
        LEDGE_X - 0.3,
        middle(SHAFT),
        middle(ICE),
        middle(TRAIN) + JOURNEY / 2.0,
        DOOR_X,
        middle(SLOT),
    ];
    for (&(name, _), x) in STATIONS.iter().zip(places) {
        level.sign(name, [x, -1.0, 0.0]);
    }
}

/// The ticks of these that were spent in `mode`.
fn during(moments: &[Moment], mode: Mode) -> Vec<Moment> {
    let moments = moments.iter().copied();
    moments.filter(|moment| moment.mode == mode).collect()
}

fn seconds(moments: &[Moment]) -> f32 {
    moments.len() as f32 * DT
}

fn ladder(visitor: &mut Visitor) -> Verdict {
    visitor.walk_to(END as f32 - 2.0, LADDER_Z as f32)?;
    visitor.wait(0.3)?;
    let start = visitor.now();
    let climb = during(&visitor.pass(forward(), END + 0.5)?, Mode::Climbing);
    visitor.portraits.extend(climb.get(climb.len() / 2));
    let story = format!(
        "climbed {:.2} m in {:.2} s, and stepped off the top",
        visitor.now().feet.y - start.feet.y,
        seconds(&climb)
    );
    Ok((visitor.now().stands_at(WALL_TOP), story))
}

fn double_jump(visitor: &mut Visitor) -> Verdict {
    visitor.configure(Config::builder().air_jumps(1))?;
    visitor.pass(forward(), JUMP_GAP[0] - 0.4)?;
    let start = visitor.now();
    let jump = |_: &Visitor| forward().jump(true);
    visitor.until(jump, |visitor| visitor.hero.velocity().y < -2.0)?;
    // The second jump needs a new press.
    visitor.tick(forward())?;
    visitor.pose_for_portrait();
    visitor.until(jump, |visitor| visitor.now().grounded)?;
    let end = visitor.now();
    let story = format!(
        "flew {:.2} m with a second jump in the air, at a gap of {:.1} m",
        end.feet.x - start.feet.x,
        JUMP_GAP[1] - JUMP_GAP[0]
    );
    let passed = end.stands_at(WALL_TOP) && end.feet.x > JUMP_GAP[1] as f32;
    Ok((passed, story))
}

fn dash(visitor: &mut Visitor) -> Verdict {
    visitor.configure(Config::builder().dash_speed(18.0))?;
    visitor.pass(forward(), DASH_GAP[0] - 0.3)?;
    let start = visitor.now();
    let dash = visitor.hold(forward().dash(true), visitor.hero.config().dash_time())?;
    visitor.portraits.extend(dash.get(dash.len() / 2));
    let last = visitor.now();
    visitor.hold(forward(), 0.1)?;
    let lowest = (dash.iter()).fold(start.feet.y, |low, moment| low.min(moment.feet.y));
    let story = format!(
        "went {:.2} m in {:.2} s and dipped {:.2} m, at a gap of {:.1} m",
        last.feet.x - start.feet.x,
        seconds(&dash),
        start.feet.y - lowest,
        DASH_GAP[1] - DASH_GAP[0]
    );
    let passed = last.feet.x > DASH_GAP[1] as f32 && visitor.now().stands_at(WALL_TOP);
    Ok((passed, story))
}

fn swim(visitor: &mut Visitor) -> Verdict {
    // The bank is too high for a jump out of the water.
    visitor.configure(Config::builder().mantle_height(1.0))?;
    let swum = during(&visitor.pass(forward(), POOL[1] + 0.4)?, Mode::Swimming);
    let Some(&last) = swum.last() else {
        return Ok((false, "never swam".into()));
    };
    visitor.portraits.push(last);
    let story = format!(
        "fell in, swam at {:.1} m/s with its feet {:.2} m down, and climbed out",
        pace(&swum[swum.len() / 2..=swum.len() * 3 / 4]),
        WATER_LEVEL as f32 - last.feet.y
    );
    Ok((visitor.now().stands_at(BANK_HEIGHT), story))
}

fn mantle(visitor: &mut Visitor) -> Verdict {
    visitor.configure(Config::builder().mantle_height(1.0))?;
    visitor.pass(forward(), LEDGE_X - 0.8)?;
    let moments = visitor.pass(forward().jump(true), LEDGE_X + 0.6)?;
    let pull = during(&moments, Mode::Mantling);
    visitor.portraits.extend(pull.first());
    let story = format!(
        "caught a {:.1} m ledge from a {:.1} m jump, and pulled itself up in {:.2} s",
        LEDGE_HEIGHT - BANK_HEIGHT,
        visitor.hero.config().jump_height(),
        seconds(&pull)
    );
    Ok((visitor.now().stands_at(LEDGE_HEIGHT), story))
}

fn wall_jump(visitor: &mut Visitor) -> Verdict {
    visitor.configure(Config::builder().wall_jump_speed(4.0))?;
    visitor.pass(forward(), SHAFT[0] + 0.4)?;
    let start = visitor.now();
    let (mut way, mut jumps) = (Vector::X, 0);
    // It holds jump to the next wall, lets go for a tick, and presses it again.
    while visitor.now().feet.x < SHAFT[1] as f32 && jumps < 10 {
        let input = Input::new(way);
        let is_stopped =
            |visitor: &Visitor| pace(&visitor.path[visitor.path.len() - 2..]).abs() < 0.1;
        visitor.until(
            |_| input.jump(true),
            |visitor| is_stopped(visitor) || visitor.now().grounded,
        )?;
        visitor.tick(input)?;
        if visitor.now().grounded {
            break;
        }
        visitor.tick(input.jump(true))?;
        let mut events = visitor.hero.motor_events();
        if !events.any(|event| event == MotorEvent::Jumped(Jump::Wall)) {
            break;
        }
        visitor.pose_for_portrait();
        (way, jumps) = (-way, jumps + 1);
    }
    visitor.pass(forward(), SHAFT[1] + 1.0)?;
    let story = format!(
        "went {:.2} m up a shaft {:.1} m wide, in {jumps} jumps off its walls",
        visitor.now().feet.y - start.feet.y,
        SHAFT[1] - SHAFT[0]
    );
    Ok((visitor.now().stands_at(TOP), story))
}

fn ice(visitor: &mut Visitor) -> Verdict {
    let mut skid_from = |x: f64| {
        visitor.pass(forward(), x)?;
        let start = visitor.now();
        let rest = visitor.wait(1.5);
        rest.map(|_| visitor.now().feet.x - start.feet.x)
    };
    let (on_stone, on_ice) = (skid_from(ICE[0] - 1.0)?, skid_from(ICE[0] + 1.5)?);
    visitor.pose_for_portrait();
    let story = format!(
        "took {on_ice:.2} m to stop with a grip of {ICE_GRIP}, and {on_stone:.2} m on stone"
    );
    let passed = visitor.now().stands_at(TOP) && on_ice > 5.0 * on_stone;
    Ok((passed, story))
}

fn train(visitor: &mut Visitor) -> Verdict {
    const SPEED: f32 = 8.0;
    let train = visitor.handle("train")?;
    visitor.pass(forward(), TRAIN[0] + 2.0)?;
    visitor.wait(0.3)?;
    let place_aboard = |visitor: &Visitor| visitor.now().feet - visitor.position(train);
    let place = place_aboard(visitor);
    visitor.stage.world.bodies[train].set_linvel(Vector::X * SPEED, true);
    visitor.wait(0.1)?;
    let ride = visitor.hold(Input::default().jump(true), JOURNEY as f32 / SPEED - 0.1)?;
    visitor.stage.world.bodies[train].set_linvel(Vector::ZERO, true);
    let flight = during(&ride, Mode::Falling);
    visitor.portraits.extend(flight.get(flight.len() / 2));
    let slip = place_aboard(visitor).distance(place);
    let story = format!(
        "jumped for {:.2} s on a deck at {SPEED} m/s, and landed {:.1} mm from where it stood",
        seconds(&flight),
        slip * 1e3
    );
    let passed = !flight.is_empty() && visitor.now().stands_at(TOP) && slip < 0.005;
    Ok((passed, story))
}

fn crowd(visitor: &mut Visitor) -> Verdict {
    const OTHERS: u8 = 15;
    const PATIENCE: f32 = 20.0;
    let options = (Config::builder().pushes_characters(true)).max_drop(Some(0.5));
    visitor.configure(options)?;
    let (config, mut others) = (options.build()?, Vec::new());
    for index in 0..OTHERS {
        let [rank, file] = [index / 5, index % 5].map(f32::from);
        let (x, z) = (DOOR_X as f32 - 2.0 - 0.8 * rank, 0.75 * (file - 2.0));
        let feet = Vector::new(x, TOP as f32 + 0.02, z);
        others.push(Character::spawn(&mut visitor.stage.world, config, feet)?);
    }
    let is_through = |character: &Character| character.feet().x > DOOR_X as f32 + 0.6;
    let input = |character: &Character| {
        let way = Vector::X * (DOOR_X as f32 + 0.6) - character.feet().with_y(0.0);
        Input::new(match is_through(character) {
            true => Vector::X,
            false => way.normalize_or_zero(),
        })
    };
    let (mut crowd, mut time, mut through) = (Crowd::new(), 0.0, 0);
    while through <= others.len() && time < PATIENCE {
        visitor.tick(input(&visitor.hero))?;
        let inputs: Vec<_> = others.iter().map(input).collect();
        crowd.drive(&mut visitor.stage.world, &mut others, &inputs, DT)?;
        let all = others.iter().chain([&visitor.hero]);
        (through, time) = (all.filter(|&one| is_through(one)).count(), time + DT);
    }
    visitor.pose_for_portrait();
    for other in others {
        other.remove(&mut visitor.stage.world);
    }
    let story = format!(
        "{through} of {} that push each other went through a {DOOR_WIDTH} m door in {time:.1} s",
        OTHERS + 1
    );
    Ok((through > OTHERS.into(), story))
}

fn long_box(visitor: &mut Visitor) -> Verdict {
    const LENGTH: f32 = 2.4;
    visitor.pass(forward(), SLOT[0] - 3.0)?;
    let options = Config::builder().shape(CharacterShape::Box);
    visitor.configure(options.length(Some(LENGTH)))?;
    (visitor.hero).set_facing(&mut visitor.stage.world, Vector::X)?;
    let moments = visitor.pass(forward(), SLOT[1] + 2.0)?;
    let in_the_air = moments.iter().filter(|moment| !moment.grounded).count();
    let story = format!(
        "became a box {LENGTH} m long, and crossed a {:.1} m slot with {in_the_air} ticks off the ground",
        SLOT[1] - SLOT[0]
    );
    let end = visitor.now();
    let is_across = end.stands_at(TOP) && end.feet.x > SLOT[1] as f32;
    Ok((is_across && in_the_air == 0, story))
}
