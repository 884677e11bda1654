//! A server and two predicting clients, over simulated links with 150 ms of delay each way, jitter
//! and 5% loss. It prints its figures, and fails on a miss.
//!
//! `cargo run --release --example netplay`. The part to copy is `machines.rs`.

mod level;
mod link;
mod machines;
mod trial;

use charctl_rapier::Mode;

use self::level::Level;
use self::link::DELAY;
use self::machines::DT;
use self::trial::{Figures, TICKS};

type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// In bytes.
const STATE_LIMIT: usize = 128;
/// In metres.
const PLATFORM_LIMIT: f32 = 0.01;
const MOVES: [Mode; 5] = [
    Mode::Dashing,
    Mode::WallSliding,
    Mode::Mantling,
    Mode::Swimming,
    Mode::Climbing,
];

fn main() -> Fallible {
    println!("Two players, {TICKS} ticks a game.");
    let mut misses = Vec::new();
    let mut expect = |is_met: bool, what: &'static str| misses.extend((!is_met).then_some(what));

    let fixed = report("On a fixed level", trial::play(Level::Yard, false)?);
    expect(
        MOVES.iter().all(|mode| fixed.modes.contains(mode)),
        "every move is played",
    );
    expect(fixed.corrections == 0, "no correction on a fixed level");

    let riding = report("On a moving platform", trial::play(Level::Platform, false)?);
    expect(riding.overboard == 0, "the players stay aboard");
    expect(
        riding.largest_correction <= PLATFORM_LIMIT,
        "no correction over 1 cm on a platform",
    );

    let knocked = report(
        "With knocks that only the server knows of",
        trial::play(Level::Yard, true)?,
    );
    let slowest = knocked
        .recoveries
        .iter()
        .max()
        .ok_or("no knock had any effect")?;
    let milliseconds = |ticks: u64| ticks as f32 * DT * 1000.0;
    println!(
        "  agreed again after {} knocks, within {:.0} ms; a round trip is {:.0} ms",
        knocked.recoveries.len(),
        milliseconds(*slowest),
        milliseconds(2 * DELAY),
    );
    expect(
        *slowest <= 2 * DELAY,
        "agreement within a round trip of a knock",
    );

    for game in [&fixed, &riding, &knocked] {
        expect(game.states as u64 > TICKS, "most states arrive");
    }
    for game in [&fixed, &riding] {
        expect(
            game.largest_state < STATE_LIMIT,
            "a walking state of under 128 bytes",
        );
    }
    if !misses.is_empty() {
        return Err(format!("missed: {}", misses.join("; ")).into());
    }
    Ok(())
}

fn report(title: &str, figures: Figures) -> Figures {
    println!("{title}:");
    println!(
        "  {} of {} states moved the player, by at most {:.3} mm",
        figures.corrections,
        figures.states,
        figures.largest_correction * 1000.0,
    );
    println!(
        "  {} late inputs; a walking state took at most {} bytes",
        figures.late_inputs, figures.largest_state,
    );
    figures
}

#[test]
fn every_figure_is_met() {
    main().unwrap();
}
