//! The server and a client: all the netcode that a game needs.

use std::collections::BTreeMap;

use charctl_rapier::prelude::*;
use charctl_rapier::{Correction, PortableState, Prediction};

use crate::Fallible;
use crate::level::{Game, PLAYERS};

pub(crate) const DT: f32 = 1.0 / 60.0;
/// Two seconds.
const HISTORY: usize = 120;

/// From a client: every input that the server has not confirmed, with its tick.
pub(crate) type Inputs = Vec<(u64, Input)>;
/// From the server: a tick, and each player after it.
pub(crate) type States = (u64, Vec<PortableState>);

pub(crate) struct Server {
    pub game: Game,
    /// How many inputs had not arrived when their tick was played.
    pub late_inputs: usize,
    inboxes: [BTreeMap<u64, Input>; PLAYERS],
}

impl Server {
    pub(crate) fn new(game: Game) -> Self {
        Self {
            game,
            late_inputs: 0,
            inboxes: Default::default(),
        }
    }

    pub(crate) fn receive(&mut self, player: usize, inputs: Inputs) {
        self.inboxes[player].extend(inputs);
    }

    pub(crate) fn play(&mut self, tick: u64) -> Fallible<States> {
        let game = &mut self.game;
        game.world.step();
        for (player, inbox) in game.players.iter_mut().zip(&mut self.inboxes) {
            let input = inbox.get(&tick).copied();
            self.late_inputs += usize::from(input.is_none());
            inbox.retain(|&later, _| later > tick);
            player.drive(&mut game.world, input.unwrap_or_default(), DT)?;
        }
        let export = |player: &Character| player.export(&game.world, game.id_of());
        Ok((tick, game.players.iter().map(export).collect()))
    }
}

pub(crate) struct Client {
    pub game: Game,
    own: usize,
    prediction: Prediction,
}

impl Client {
    pub(crate) fn new(game: Game, own: usize) -> Self {
        Self {
            game,
            own,
            prediction: Prediction::new(HISTORY),
        }
    }

    pub(crate) fn hero(&self) -> &Character {
        &self.game.players[self.own]
    }

    pub(crate) fn play(&mut self, tick: u64, input: Input) -> Fallible<Inputs> {
        let Game { world, players, .. } = &mut self.game;
        world.step();
        (self.prediction).predict(&mut players[self.own], world, tick, input, DT)?;
        let unconfirmed = self.prediction.unconfirmed();
        Ok(unconfirmed.map(|(tick, input)| (tick, *input)).collect())
    }

    /// Gives `None` for a packet that a newer one has overtaken.
    pub(crate) fn receive(&mut self, (tick, states): &States) -> Fallible<Option<Correction>> {
        let body_of = self.game.body_of();
        let Game { world, players, .. } = &mut self.game;
        let (hero, state) = (&mut players[self.own], &states[self.own]);
        let correction = (self.prediction).reconcile(hero, world, *tick, state, &body_of)?;
        // The others are shown as the server last saw them, and riders stay on the platform.
        for other in (0..PLAYERS).filter(|&other| other != self.own && correction.is_some()) {
            players[other].import(world, &states[other], &body_of)?;
        }
        Ok(correction)
    }
}
