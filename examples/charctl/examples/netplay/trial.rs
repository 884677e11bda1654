//! Plays one game over bad links, and measures it.

use std::collections::HashSet;

use charctl_cli::random::Random;
use charctl_rapier::Mode;
use charctl_rapier::prelude::*;

use crate::Fallible;
use crate::level::{Game, Level, PLAYERS};
use crate::link::{DELAY, JITTER, Link};
use crate::machines::{Client, Server};

pub(crate) const TICKS: u64 = 10_000;
/// How many ticks the clients run ahead. An input is late only if five packets in a row are lost.
const LEAD: u64 = DELAY + JITTER + 4;
/// Ticks between two knocks.
const KNOCK_PERIOD: usize = 200;
/// A player who is farther than this from the platform's middle heads back, in metres.
const TETHER: f32 = 5.0;

#[derive(Default)]
pub(crate) struct Figures {
    pub states: usize,
    pub corrections: usize,
    /// In metres.
    pub largest_correction: f32,
    pub late_inputs: usize,
    pub modes: HashSet<Mode>,
    /// Of a walking character, in bytes.
    pub largest_state: usize,
    /// Ticks that a player spent below the platform, where nothing would be tested.
    pub overboard: usize,
    /// For each knock that a client got wrong, the ticks until it was right again for good.
    pub recoveries: Vec<u64>,
}

pub(crate) fn play(level: Level, has_knocks: bool) -> Fallible<Figures> {
    let mut server = Server::new(Game::new(level, 0)?);
    let mut seats = Vec::new();
    for own in 0..PLAYERS {
        let seed = own as u64 + 1;
        let client = Client::new(Game::new(level, seed)?, own);
        seats.push((client, Link::new(10 + seed), Link::new(20 + seed)));
    }
    let mut figures = Figures::default();
    // For each tick, where each player was first shown, and where the server had them.
    let (mut shown, mut truth) = (Vec::new(), Vec::<Vec<Vector>>::new());

    for now in 0..TICKS + LEAD {
        let mut feet = Vec::new();
        for (own, (client, up, down)) in seats.iter_mut().enumerate() {
            for states in down.receive(now)? {
                if let Some(correction) = client.receive(&states)? {
                    let distance = correction.offset.length();
                    figures.states += 1;
                    figures.corrections += usize::from(distance != 0.0);
                    figures.largest_correction = figures.largest_correction.max(distance);
                }
            }
            up.send(now, &client.play(now, input(client, own, now))?)?;
            feet.push(client.hero().feet());
            for inputs in up.receive(now)? {
                server.receive(own, inputs);
            }
        }
        shown.push(feet);

        let Some(tick) = now.checked_sub(LEAD) else {
            continue;
        };
        if has_knocks && (tick as usize).is_multiple_of(KNOCK_PERIOD) {
            let knock = Random::new(tick).heading().as_vec3() * 6.0 + Vector::Y * 3.0;
            (server.game.players.iter_mut()).try_for_each(|player| player.knock_back(knock))?;
        }
        let states = server.play(tick)?;
        for (_, _, down) in &mut seats {
            down.send(now, &states)?;
        }
        truth.push(server.game.players.iter().map(Character::feet).collect());
        for (player, state) in server.game.players.iter().zip(&states.1) {
            figures.modes.insert(player.mode());
            figures.overboard += usize::from(from_platform(&server.game, player).y < -1.0);
            if player.mode() == Mode::Walking {
                let size = postcard::to_allocvec(state)?.len();
                figures.largest_state = figures.largest_state.max(size);
            }
        }
    }

    figures.late_inputs = server.late_inputs;
    for (shown, truth) in shown.chunks(KNOCK_PERIOD).zip(truth.chunks(KNOCK_PERIOD)) {
        for own in (0..PLAYERS).filter(|_| has_knocks) {
            let last_wrong = (0..truth.len()).rfind(|&tick| shown[tick][own] != truth[tick][own]);
            // The clients had shown `LEAD` of those ticks before the knock happened.
            let recovery = last_wrong.map(|tick| (tick as u64 + 1).saturating_sub(LEAD));
            figures.recoveries.extend(recovery);
        }
    }
    Ok(figures)
}

/// Zero on a level that has no platform.
fn from_platform(game: &Game, player: &Character) -> Vector {
    (game.platform).map_or(Vector::ZERO, |body| {
        player.feet() - game.world.bodies[body].translation()
    })
}

/// A restless player.
fn input(client: &Client, own: usize, tick: u64) -> Input {
    let every = |ticks: u64| Random::new(tick / ticks * 7 + own as u64 + (ticks << 32));
    let (mut buttons, away) = (
        every(23),
        from_platform(&client.game, client.hero()).with_y(0.0),
    );
    let direction = if away.length() > TETHER {
        -away
    } else {
        every(70).heading().as_vec3()
    };
    Input::new(direction)
        .run(buttons.chance(0.5))
        .jump(buttons.chance(0.3))
        .dash(buttons.chance(0.1))
        .crouch(buttons.chance(0.1))
}
