//! Checks on a whole straight walk: that it ends alike at any tick rate and speed, and that it can
//! be walked back.
//!
//! At a tie, such as a step exactly at the limit, either answer is right. So a walk fails only if
//! it still does when its start and its limits are nudged about.

use glam::DVec3;

use super::site::{Site, mm};
use super::{Property, Violation, builds};
use crate::geometry::{Build, Solid};
use crate::random::Random;
use crate::scene::{Scene, Step};
use crate::trace::Line;

/// Ticks a second, and speeds in radii a second: 0.5 and 7 m/s for a person.
const RATES: [f64; 2] = [30.0, 240.0];
const SPEEDS: [f64; 2] = [0.5 / 0.3, 7.0 / 0.3];
/// The longest of those ticks, in radii. The others divide it.
pub(super) const LONGEST_TICK: f64 = SPEEDS[1] / RATES[0];
/// A walk back is made in ticks of at most this many radii, so that each drop can be measured.
const SHORT_TICK: f64 = 0.05;
/// A walk that ends within this many radii of its goal was never turned aside, and one that ends
/// farther than this did not get there.
const ON_COURSE: f64 = 0.02;
const ASTRAY: f64 = 1.0;
/// How many nudged walks must fail too.
const NUDGES: u64 = 10;
/// How far a nudge moves the start, in radii, each length limit, as a share, and the slope limit,
/// in degrees.
const NUDGED_START: f64 = 0.05;
const NUDGED_LIMIT: f64 = 0.05;
const NUDGED_SLOPE: f64 = 1.0;

/// Plays a scene, and gives a line for each tick.
pub type Controller<'a> = &'a dyn Fn(&Scene) -> Result<Vec<Line>, Violation>;

/// A scene that finds the ground from where `line` is, and then walks by `way`.
pub(super) fn there(scene: &Scene, line: &Line, way: DVec3) -> Scene {
    let ticks = (way.length() / (SHORT_TICK * scene.character.radius)).ceil();
    let dt = 1.0 / RATES[1];
    let leg = |ticks: f64, walk: DVec3| Step {
        ticks: ticks as u32,
        walk: walk.into(),
        ..Step::default()
    };
    Scene {
        dt,
        character: builds::resumed(scene, line),
        script: vec![leg(1.0, DVec3::ZERO), leg(ticks, way / (ticks * dt))],
        expect: Vec::new(),
        ..scene.clone()
    }
}

/// The scene of [`there`], and then the same way back.
pub(super) fn and_back(mut scene: Scene) -> Scene {
    let walk = (-DVec3::from(scene.script[1].walk)).into();
    let back = Step {
        walk,
        ..scene.script[1].clone()
    };
    scene.script.push(back);
    // What it stepped up it must follow down.
    let options = &mut scene.config;
    options.snap_distance = options.snap_distance.max(2.0 * options.max_step_height);
    scene
}

/// Checks a scene that [`there`] or [`and_back`] could have made. Any other passes.
pub(super) fn check(scene: &Scene, solid: &Solid, play: Controller) -> Result<(), Violation> {
    let is_plain = |step: &Step| {
        let (ticks, walk) = (step.ticks, step.walk);
        *step
            == Step {
                ticks,
                walk,
                ..Step::default()
            }
    };
    let is_errand = scene.is_still()
        && scene.script.iter().all(is_plain)
        && matches!(&scene.script[..], [first, second, ..] if first.ticks == 1 && second.ticks > 1);
    let (property, fault): (_, fn(&Scene, &Solid, Controller) -> _) = match scene.script.len() {
        2 if is_errand => (Property::AnyRate, rate_fault),
        3 if is_errand && way(scene, 1) == -way(scene, 2) => (Property::WayBack, way_back_fault),
        _ => return Ok(()),
    };
    let Some(figures) = fault(scene, solid, play)? else {
        return Ok(());
    };
    for nudge in 0..NUDGES {
        if fault(&nudged(scene, nudge), solid, play)?.is_none() {
            return Ok(());
        }
    }
    let tick = scene.tick_count();
    Err(Violation {
        property,
        tick,
        figures,
    })
}

/// The translation of a whole step of the script.
fn way(scene: &Scene, step: usize) -> DVec3 {
    let step = &scene.script[step];
    DVec3::from(step.walk) * scene.dt * f64::from(step.ticks)
}

/// How far from its goal a walk by `way` ended, in radii, unless it left the ground. A fall takes
/// time, so where it lands rightly depends on the speed.
fn miss(scene: &Scene, lines: &[Line], way: DVec3) -> Option<f64> {
    let went = DVec3::from(lines.last()?.feet) - DVec3::from(lines.first()?.feet);
    let miss = (went - way).reject_from_normalized(scene.unit_up());
    let is_grounded = lines.iter().all(|line| line.grounded);
    is_grounded.then(|| miss.length() / scene.character.radius)
}

fn rate_fault(scene: &Scene, _: &Solid, play: Controller) -> Result<Option<String>, Violation> {
    let (way, radius) = (way(scene, 1), scene.character.radius);
    let mut ends = Vec::new();
    for (rate, speed) in RATES
        .into_iter()
        .flat_map(|r| SPEEDS.map(|s| (r, s * radius)))
    {
        let mut scene = scene.clone();
        let ticks = (way.length() / speed * rate).round().max(1.0);
        scene.dt = 1.0 / rate;
        (scene.script[1].ticks, scene.script[1].walk) = (ticks as u32, (way * rate / ticks).into());
        ends.extend(miss(&scene, &play(&scene)?, way).map(|miss| (miss, rate, speed)));
    }
    let arrived = ends.iter().find(|(miss, ..)| *miss <= ON_COURSE);
    let strayed = ends.iter().find(|(miss, ..)| *miss > ASTRAY);
    Ok(arrived.zip(strayed).map(|(&(_, good_rate, good_speed), &(miss, rate, speed))| {
        format!(
            "it arrives at {good_rate} Hz and {good_speed:.2} m/s, but ends {} away at {rate} Hz and {speed:.2} m/s",
            mm(miss * radius)
        )
    }))
}

fn way_back_fault(
    scene: &Scene,
    solid: &Solid,
    play: Controller,
) -> Result<Option<String>, Violation> {
    let (lines, way, turn) = (play(scene)?, way(scene, 1), scene.script[1].ticks as usize);
    let (there, back) = (&lines[..=turn], &lines[turn..]);
    let arrived = miss(scene, there, way).is_some_and(|miss| miss <= ON_COURSE);
    let end = DVec3::from(back[back.len() - 1].feet);
    let short = (end - DVec3::from(there[0].feet)).reject_from_normalized(scene.unit_up());
    if !arrived || short.length() <= ASTRAY * scene.character.radius {
        return Ok(None);
    }
    let drop = greatest_drop(&Site::new(scene, solid), there);
    Ok((drop <= scene.config.max_step_height).then(|| {
        format!(
            "it dropped at most {} on the way there, but ends {} from its start",
            mm(drop),
            mm(short.length())
        )
    }))
}

/// The most that the point stood on went down, other than along walkable ground.
fn greatest_drop(site: &Site, lines: &[Line]) -> f64 {
    let heights: Vec<_> = lines
        .iter()
        .map(|line| site.ground_height(&site.stance(line)))
        .collect();
    // A walk that begins or ends on a steep face is somewhere in a drop of unknown height.
    if [heights.first(), heights.last()].contains(&Some(&None)) {
        return f64::INFINITY;
    }
    let heights: Vec<f64> = heights.into_iter().flatten().collect();
    let slope = SHORT_TICK * site.radius * site.gradient;
    let drops = heights.windows(2).map(|pair| pair[0] - pair[1]);
    drops.filter(|&drop| drop > slope).fold(0.0, f64::max)
}

/// The scene made easier, then harder, and then a little different at random.
fn nudged(scene: &Scene, nudge: u64) -> Scene {
    let (mut scene, mut random) = (scene.clone(), Random::new(nudge));
    let aside = random.direction().reject_from_normalized(scene.unit_up());
    let mut easier = || match nudge {
        0 => 1.0,
        1 => -1.0,
        _ => random.range(-1.0, 1.0),
    };
    let mut build = Build::of(&scene);
    let (character, options) = (&mut scene.character, &mut scene.config);
    if nudge > 1 {
        character.feet =
            (DVec3::from(character.feet) + aside * NUDGED_START * character.radius).into();
    }
    options.max_step_height *= 1.0 + NUDGED_LIMIT * easier();
    options.min_step_width *= 1.0 - NUDGED_LIMIT * easier();
    options.snap_distance *= 1.0 + NUDGED_LIMIT * easier();
    options.max_slope_degrees =
        (options.max_slope_degrees + NUDGED_SLOPE * easier()).clamp(0.0, 89.0);
    // A long tick may cut a corner by up to the skin.
    let growth = -options.skin_width * easier();
    build.radius += growth;
    build.length = build.length.map(|length| length + 2.0 * growth);
    character.height = (character.height + 2.0 * growth).max(2.0 * build.rounding());
    options.skin_width = options.skin_width.min(build.thickness(character.height));
    build.apply(&mut scene);
    scene
}
