//! The motor's jump.

use crate::fixture::*;

const RATES: [f32; 3] = [30.0, 60.0, 240.0];

fn jump() -> Input {
    go(STILL).jump(true)
}

#[test]
fn a_jump_reaches_its_height_at_any_tick_rate() {
    for hertz in RATES {
        for (height, gravity) in [(1.2, GRAVITY), (0.1, GRAVITY), (5.0, GRAVITY), (0.4, 40.0)] {
            let scene = Scene::floor().at_rate(hertz);
            let mut scene = scene.with(|c| c.jump_height(height).gravity(Some(gravity)));
            near(scene.peak(2.5, jump()), height, height / 100.0);
            assert!(scene.hero.is_grounded());
        }
    }
}

#[test]
fn holding_the_button_jumps_once() {
    let mut scene = Scene::floor();
    scene.hold(1.5, jump());
    near(scene.peak(2.0, jump()), 0.0, 1e-4);
}

#[test]
fn there_is_no_second_jump_in_the_air() {
    let mut scene = Scene::floor().with(|c| c.jump_cut(1.0));
    let mut peak = 0.0_f32;
    for tick in 0..50 {
        scene.tick(go(STILL).jump(tick % 2 == 0));
        peak = peak.max(scene.feet().y - SKIN);
    }
    near(peak, 1.2, 0.012);
}

#[test]
fn letting_go_early_makes_a_shorter_jump() {
    let mut scene = Scene::floor();
    let risen = scene.peak(0.1, jump());
    near(scene.peak(1.0, go(STILL)), (1.2 - risen) / 4.0, 0.01);
}

#[test]
fn a_jump_works_just_after_an_edge_and_no_later() {
    for hertz in RATES {
        for (delay, works) in [(0.05, true), (0.2, false)] {
            let mut scene = Scene::platform(STILL).0.at_rate(hertz);
            scene.until(go(X), |_, outcome| !outcome.grounded);
            scene.walk(delay, X);
            near(
                scene.peak(1.0, go(X).jump(true)),
                if works { 1.2 } else { 0.0 },
                0.012,
            );
        }
    }
}

#[test]
fn a_press_counts_just_before_landing_and_no_earlier() {
    for hertz in RATES {
        // It lands at 7.7 m/s.
        for (height, works) in [(0.4, true), (1.8, false)] {
            let mut scene = Scene::floor().at_rate(hertz);
            scene.teleport(Y * 3.0);
            scene.until(go(STILL), |scene, _| scene.feet().y < height);
            scene.until(jump(), |_, outcome| outcome.grounded);
            near(
                scene.peak(1.0, jump()),
                if works { 1.2 } else { 0.0 },
                0.012,
            );
        }
    }
}

#[test]
fn a_ceiling_ends_the_rise() {
    let mut scene = Scene::floor();
    scene.block(v(-2.0, 2.1, -2.0), v(2.0, 3.0, 2.0));
    scene.until(jump(), |_, outcome| outcome.head_hit);
    in_range(scene.tick(jump()).translation.y, ..0.0);
}

#[test]
fn a_wall_takes_nothing_from_a_jump() {
    let mut scene = Scene::floor();
    scene.wall(0.5);
    scene.walk(0.5, X);
    near(scene.peak(1.0, go(X).jump(true)), 1.2, 0.012);
}

/// Runs up a rise, jumps, and gives the most that the feet were above the take-off while airborne.
fn running_jump(mut scene: Scene, run: bool) -> f32 {
    let input = go(X).run(run);
    scene.hold(0.6, input);
    let (start, mut peak) = (scene.feet().y, 0.0_f32);
    for _ in 0..scene.ticks(2.0) {
        if scene.tick(input.jump(true)).grounded {
            break;
        }
        peak = peak.max(scene.feet().y - start);
    }
    assert!(scene.hero.is_grounded());
    peak
}

#[test]
fn a_gentle_ramp_adds_nothing_to_a_jump() {
    for hertz in RATES {
        for (degrees, run) in [(15.0, false), (15.0, true), (30.0, false)] {
            let mut scene = Scene::floor().at_rate(hertz);
            scene.ramp(1.0, degrees);
            let peak = running_jump(scene, run);
            in_range(
                peak,
                if degrees > 15.0 || run { 1.1 } else { 1.188 }..=1.212,
            );
        }
    }
}

#[test]
fn a_jump_outruns_a_slope_by_half_its_speed() {
    let flat = (2.0 * GRAVITY * 1.2).sqrt();
    for hertz in RATES {
        for degrees in [30.0_f32, 35.0, 44.0] {
            let mut scene = Scene::floor().at_rate(hertz);
            scene.ramp(1.0, degrees);
            scene.hold(0.6, go(X).run(true));
            assert!(!scene.tick(go(X).run(true).jump(true)).grounded);
            let takeoff = scene.hero.velocity().y + GRAVITY / hertz;
            near(takeoff, 7.2 * degrees.to_radians().tan() + flat / 2.0, 0.01);
            assert!(!scene.hold(0.4, go(X).run(true).jump(true)).grounded);
        }
    }
}

#[test]
fn a_launch_uses_up_the_jump_and_is_not_cut() {
    for hertz in RATES {
        for (delay, held) in [(0.0, 1.0), (0.04, 1.0), (0.04, 0.04)] {
            let mut scene = Scene::floor().at_rate(hertz);
            scene.hero.knock_back(Y * 10.0).unwrap();
            let mut peak = 0.0_f32;
            for tick in 0..scene.ticks(1.5) {
                let time = tick as f32 / hertz;
                scene.tick(go(STILL).jump((delay..delay + held).contains(&time)));
                peak = peak.max(scene.feet().y - SKIN);
            }
            near(peak, 100.0 / (2.0 * GRAVITY), 0.05);
        }
    }
}

#[test]
fn a_level_knock_leaves_the_jump() {
    let mut scene = Scene::floor();
    scene.hero.knock_back(X * 10.0).unwrap();
    near(scene.peak(1.0, jump()), 1.2, 0.012);
}

#[test]
fn stairs_add_nothing_to_a_jump() {
    for hertz in RATES {
        for run in [false, true] {
            let mut scene = Scene::floor().at_rate(hertz);
            for step in 1..40 {
                let (x, y) = (0.7 + 0.3 * step as f32, 0.2 * step as f32);
                scene.block(v(x, 0.0, -2.0), v(20.0, y, 2.0));
            }
            in_range(running_jump(scene, run), ..=1.212);
        }
    }
}

#[test]
fn running_off_the_top_of_a_ramp_is_no_launch() {
    let mut scene = Scene::floor();
    let wedge = [-2.0, 2.0].map(|z| [v(1.0, 0.0, z), v(4.0, 0.0, z), v(4.0, 2.0, z)]);
    scene.add(ColliderBuilder::convex_hull(wedge.as_flattened()).unwrap());
    in_range(scene.peak(2.0, go(X).run(true)), 1.95..2.01);
}

#[test]
fn a_steep_slope_cannot_be_jumped_up() {
    for degrees in [47.0, 60.0, 80.0] {
        let mut scene = Scene::floor();
        scene.ramp(1.0, degrees);
        for tick in 0..600 {
            scene.tick(go(X).run(true).jump(tick % 30 != 0));
            in_range(scene.feet().y, ..SKIN + 1.212);
        }
    }
}
