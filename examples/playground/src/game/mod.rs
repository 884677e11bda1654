//! The simulation, at a fixed tick. Nothing in here draws, or needs a window.

mod facing;
mod knives;
mod player;
mod rival;
mod throng;
mod wanderers;

use std::collections::HashMap;

use charctl_rapier::prelude::*;
use charctl_rapier::{CharacterShape, Value};

pub(crate) use player::Report;

use crate::Fallible;
use crate::level::{Place, Spot};
use crate::options::PlayerConfig;
use knives::Knives;
use player::Player;
use throng::Throng;
use wanderers::Wanderers;

/// The length of a tick, in seconds.
pub(crate) const DT: f32 = 1.0 / 60.0;
/// How far below the level a fall ends, in metres.
const LONGEST_FALL: f32 = 15.0;
/// How long a notice stays, in seconds.
const NOTICE_TIME: f64 = 2.5;

pub(crate) struct Game {
    pub place: Place,
    pub player: Player,
    wanderers: Wanderers,
    throngs: Vec<Throng>,
    pub knives: Knives,
    pub options: PlayerConfig,
    /// The spot that the player last went to.
    pub station: usize,
    /// Since the start, in seconds.
    pub time: f64,
    /// Why the player's last try at something failed, and when.
    notice: Option<(String, f64)>,
    /// Where each body that can move was before the last tick.
    before: HashMap<RigidBodyHandle, Pose>,
}

impl Game {
    pub(crate) fn new(mut place: Place) -> Fallible<Self> {
        place.world.integration_parameters.dt = DT;
        let (options, station) = (PlayerConfig::default(), place.start);
        let mut player = Player::new(&mut place.world, &options, place.spots[station])?;
        if let Some(hook) = place.surfaces.take() {
            player.hero.set_surfaces(hook);
        }
        let throngs = (place.doors.iter()).map(|&door| Throng::new(&mut place.world, door));
        Ok(Self {
            throngs: throngs.collect::<Fallible<_>>()?,
            wanderers: Wanderers::new(&mut place)?,
            knives: Knives::new(&mut place, Config::from(&options))?,
            place,
            player,
            options,
            station,
            time: 0.0,
            notice: None,
            before: HashMap::new(),
        })
    }

    /// Steps the world, and then moves every character once.
    pub(crate) fn tick(&mut self, input: Input) -> Fallible {
        let place = &mut self.place;
        let moving = (place.world.bodies.iter()).filter(|(_, body)| !body.is_fixed());
        self.before.clear();
        (self.before).extend(moving.map(|(handle, body)| (handle, *body.position())));
        self.time += f64::from(DT);

        for shuttle in &place.shuttles {
            shuttle.drive(&mut place.world, self.time, DT);
        }
        place.tips.watch(&mut self.player.hero);
        place.tips.step(&mut place.world)?;
        self.knives.read_events(&place.tips);
        self.player.tick(&mut place.world, input)?;
        self.wanderers.tick(&mut place.world)?;
        (self.throngs.iter_mut()).try_for_each(|throng| throng.tick(&mut place.world))
    }

    /// Every character but the player's.
    pub(crate) fn others(&self) -> impl Iterator<Item = &Character> {
        let throngs = self.throngs.iter().flat_map(Throng::characters);
        self.wanderers.characters().iter().chain(throngs)
    }

    /// Where a body is, `blend` of the way through the last tick.
    pub(crate) fn pose(&self, body: RigidBodyHandle, blend: f32) -> Pose {
        let now = *self.place.world.bodies[body].position();
        self.before.get(&body).map_or(now, |before| {
            Pose::from_parts(
                before.translation.lerp(now.translation, blend),
                before.rotation.slerp(now.rotation, blend),
            )
        })
    }

    pub(crate) fn set_options(&mut self, options: PlayerConfig) -> Fallible {
        let config = match self.player.is_riding {
            true => options.riding()?,
            false => Config::from(&options),
        };
        (self.player.hero).set_config(&mut self.place.world, config)?;
        (self.knives).set_config(&mut self.place, config)?;
        self.options = options;
        Ok(())
    }

    pub(crate) fn next_shape(&mut self) -> Fallible {
        let next = match self.options.shape() {
            CharacterShape::Capsule => "cylinder",
            CharacterShape::Cylinder => "box",
            _ => "capsule",
        };
        let mut options = self.options.clone();
        if let Err(error) = options.set_value("shape", Value::Choice(next)) {
            self.tell(error.to_string());
            return Ok(());
        }
        self.player.is_riding = false;
        self.set_options(options)
    }

    pub(crate) fn mount_or_dismount(&mut self) -> Fallible {
        self.player.is_riding ^= true;
        self.set_options(self.options.clone())
    }

    pub(crate) fn spot(&self) -> Spot {
        self.place.spot(self.station)
    }

    /// Returns whether there is such a station.
    pub(crate) fn go_to(&mut self, station: usize) -> Fallible<bool> {
        if station >= self.place.spots.len() {
            return Ok(false);
        }
        self.station = station;
        let spot = self.spot();
        self.player.teleport(&mut self.place.world, spot)?;
        Ok(true)
    }

    pub(crate) fn has_fallen_off(&self) -> bool {
        self.player.hero.feet().y < self.place.bottom - LONGEST_FALL
    }

    pub(crate) fn grab_or_drop(&mut self, aim: Vector) -> Fallible {
        if self.player.uses_rapier() {
            self.tell("Rapier's controller does not grab".into());
        } else if self.player.hero.drop_held().is_none() {
            let aim = self
                .knives
                .assist(&self.place.world, &self.player.hero, aim);
            self.player.hero.set_look(aim)?;
            if let Err(refusal) = self.player.hero.grab(&self.place.world, |_| true)? {
                self.tell(format!("Not picked up: {refusal}"));
            }
        }
        Ok(())
    }

    pub(crate) fn throw(&mut self, aim: Vector) -> Fallible {
        self.player.hero.set_look(aim)?;
        match self.player.hero.throw(&mut self.place.world)? {
            Some(body) => self.knives.follow(body),
            None => self.tell("Grab something with E first, or throw a knife with F".into()),
        }
        Ok(())
    }

    pub(crate) fn throw_knife(&mut self, aim: Vector) -> Fallible {
        let (hero, carried_at) = (&self.player.hero, self.player.report.carried_at);
        if !(self.knives).throw_new(&mut self.place, hero, aim, carried_at)? {
            self.tell("There is no room to throw".into());
        }
        Ok(())
    }

    pub(crate) fn notice(&self) -> Option<&str> {
        let (text, since) = self.notice.as_ref()?;
        (self.time - since < NOTICE_TIME).then_some(text)
    }

    fn tell(&mut self, text: String) {
        self.notice = Some((text, self.time));
    }
}
