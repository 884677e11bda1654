//! Turns frames of any length into fixed ticks, and controls into what the player wants.

use charctl_rapier::prelude::*;

use crate::Fallible;
use crate::camera::Camera;
use crate::controls::{Action, Controls};
use crate::game::{DT, Game};

/// A longer frame slows the game down, and does not pile up ticks. In seconds.
const LONGEST_FRAME: f32 = 0.25;

/// Which parts of the display are on.
pub(crate) struct Shows {
    pub text: bool,
    pub overlay: bool,
    pub options: bool,
}

pub(crate) struct App {
    pub game: Game,
    pub camera: Camera,
    pub shows: Shows,
    /// Time that has passed and has not been simulated, in seconds.
    owed: f32,
    /// Presses that no tick has seen yet. At a high frame rate, most frames have no tick.
    presses: Vec<Action>,
}

impl App {
    pub(crate) fn new(game: Game) -> Fallible<Self> {
        let mut camera = Camera::new(game.spot().yaw);
        camera.follow(&game, 1.0, 0.0)?;
        Ok(Self {
            game,
            camera,
            shows: Shows {
                text: true,
                overlay: true,
                options: false,
            },
            owed: 0.0,
            presses: Vec::new(),
        })
    }

    /// How far the frame is from the tick before the last to the last, from 0 to 1.
    pub(crate) fn blend(&self) -> f32 {
        self.owed / DT
    }

    pub(crate) fn update(&mut self, controls: &Controls, seconds: f32) -> Fallible {
        let seconds = seconds.min(LONGEST_FRAME);
        self.camera.steer(controls);
        self.presses.extend(&controls.pressed);
        self.owed += seconds;
        while self.owed >= DT {
            self.owed -= DT;
            self.tick(controls)?;
        }
        self.camera.follow(&self.game, self.blend(), seconds)
    }

    fn tick(&mut self, controls: &Controls) -> Fallible {
        let presses = std::mem::take(&mut self.presses);
        for &action in &presses {
            self.act(action)?;
        }
        if self.game.has_fallen_off() {
            self.act(Action::Restart)?;
        }
        let is_on = |action| controls.held.contains(&action) || presses.contains(&action);
        let axis = |plus, minus| f32::from(is_on(plus)) - f32::from(is_on(minus));
        let ahead = self.camera.ahead();
        let direction = ahead * axis(Action::Forward, Action::Back)
            + ahead.cross(Vector::Y) * axis(Action::Right, Action::Left);
        let input = Input::new(direction.normalize_or_zero())
            .run(is_on(Action::Run))
            .jump(is_on(Action::Jump))
            .crouch(is_on(Action::Crouch))
            .dash(is_on(Action::Dash));
        self.game.player.hero.set_look(self.camera.look)?;
        self.game.tick(input)?;
        self.camera.tick(&self.game.player.report);
        Ok(())
    }

    fn act(&mut self, action: Action) -> Fallible {
        let game = &mut self.game;
        match action {
            Action::Grab => game.grab_or_drop(self.camera.aim(game))?,
            Action::Throw => game.throw(self.camera.aim(game))?,
            Action::Knife => game.throw_knife(self.camera.aim(game))?,
            Action::Shape => game.next_shape()?,
            Action::Ride => game.mount_or_dismount()?,
            Action::Swap => game.player.swap_controller(&mut game.place.world)?,
            Action::View => self.camera.is_first_person ^= true,
            Action::Overlay => self.shows.overlay ^= true,
            Action::Options => self.shows.options ^= true,
            Action::Text => self.shows.text ^= true,
            Action::Station(index) => self.go_to(index)?,
            Action::Restart => self.go_to(self.game.station)?,
            _ => {}
        }
        Ok(())
    }

    fn go_to(&mut self, station: usize) -> Fallible {
        if self.game.go_to(station)? {
            self.camera.reset(self.game.spot().yaw);
            self.camera.follow(&self.game, 1.0, 0.0)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
