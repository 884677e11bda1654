//! A camera in first or third person that is smooth on stairs and stays out of walls.

use charctl_rapier::prelude::*;
use charctl_rapier::rapier3d::parry::query::ShapeCastOptions;

use crate::controls::Controls;
use crate::game::{DT, Game, Report};

/// The camera is a ball of this radius, in metres, which holds the near plane's corners.
const RADIUS: f32 = 0.09;
/// How far to the right of the eye, and above it, the third-person camera aims from, in metres.
const SHOULDER: [f32; 2] = [0.7, 0.3];
const DISTANCES: [f32; 2] = [1.5, 20.0];
const STEEPEST_PITCH: f32 = 1.5;
const START_PITCH: f32 = -0.2;
/// How fast it catches up with a step, with a crouch, and once a wall is out of the way, in 1/s.
const STEP_RATE: f32 = 12.0;
const CROUCH_RATE: f32 = 14.0;
const RETURN_RATE: f32 = 5.0;
/// How far the crosshair reaches, in metres.
const AIM_RANGE: f32 = 60.0;

pub(crate) struct Camera {
    pub is_first_person: bool,
    pub position: Vector,
    /// The unit vector that it looks along.
    pub look: Vector,
    /// Anticlockwise from -Z, and above level, in radians.
    yaw: f32,
    pitch: f32,
    /// How far the ground turned it in the last tick, in radians.
    turned: f32,
    /// How far it is behind the steps, in metres, after the last two ticks.
    lag: [f32; 2],
    eye_height: Option<f32>,
    pivot: Vector,
    wanted_distance: f32,
    distance: f32,
}

impl Camera {
    pub(crate) fn new(yaw: f32) -> Self {
        Self {
            is_first_person: false,
            position: Vector::ZERO,
            look: Vector::NEG_Z,
            yaw,
            pitch: START_PITCH,
            turned: 0.0,
            lag: [0.0; 2],
            eye_height: None,
            pivot: Vector::ZERO,
            wanted_distance: 5.0,
            distance: f32::MAX,
        }
    }

    /// Starts again after a teleport.
    pub(crate) fn reset(&mut self, yaw: f32) {
        *self = Self {
            is_first_person: self.is_first_person,
            wanted_distance: self.wanted_distance,
            ..Self::new(yaw)
        };
    }

    pub(crate) fn steer(&mut self, controls: &Controls) {
        self.yaw += controls.turn[0];
        self.pitch = (self.pitch + controls.turn[1]).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
        self.wanted_distance =
            (self.wanted_distance * 0.85_f32.powf(controls.zoom)).clamp(DISTANCES[0], DISTANCES[1]);
    }

    /// The level direction that it faces.
    pub(crate) fn ahead(&self) -> Vector {
        Rotation::from_rotation_y(self.yaw) * Vector::NEG_Z
    }

    /// Takes in a move: it turns with the ground, and takes a step's height gradually.
    pub(crate) fn tick(&mut self, report: &Report) {
        self.yaw += report.turned;
        self.turned = report.turned;
        let lag = (self.lag[1] + report.stepped) * (-STEP_RATE * DT).exp();
        self.lag = [self.lag[1], lag];
    }

    /// Places it for a frame that is `blend` of the way through the last tick.
    pub(crate) fn follow(&mut self, game: &Game, blend: f32, seconds: f32) {
        let hero = &game.player.hero;
        let turn = Rotation::from_rotation_y(self.yaw - self.turned * (1.0 - blend));
        self.look = turn * Rotation::from_rotation_x(self.pitch) * Vector::NEG_Z;

        let wanted = hero.eye().y - hero.feet().y;
        let eye_height = ease(
            self.eye_height.unwrap_or(wanted),
            wanted,
            CROUCH_RATE * seconds,
        );
        self.eye_height = Some(eye_height);
        let feet = game.player.figure.feet(blend);
        let lag = self.lag[0] + (self.lag[1] - self.lag[0]) * blend;
        let mut pivot = feet + Vector::Y * (eye_height - lag);
        if !self.is_first_person {
            pivot += turn * Vector::new(SHOULDER[0], SHOULDER[1], 0.0);
        }
        // The capsule's middle is always clear, and a lagging eye or a shoulder may not be.
        let middle = feet + Vector::Y * (hero.height() / 2.0);
        self.pivot = middle.lerp(pivot, clear_share(game, middle, pivot - middle));

        let room = if self.is_first_person {
            0.0
        } else {
            self.wanted_distance * clear_share(game, self.pivot, -self.look * self.wanted_distance)
        };
        self.distance = ease(self.distance, room, RETURN_RATE * seconds).min(room);
        self.position = self.pivot - self.look * self.distance;
    }

    /// From the character's eye to what is under the crosshair.
    pub(crate) fn aim(&self, game: &Game) -> Vector {
        let hero = &game.player.hero;
        let is_other = |_, collider: &Collider| collider.parent() != hero.held();
        let filter = QueryFilter::default()
            .exclude_sensors()
            .exclude_rigid_body(hero.body())
            .predicate(&is_other);
        let ray = Ray::new(self.pivot, self.look);
        let hit = game.place.world.cast_ray(&ray, AIM_RANGE, true, filter);
        let point = ray.point_at(hit.map_or(AIM_RANGE, |(_, distance)| distance));
        (point - hero.eye()).try_normalize().unwrap_or(self.look)
    }
}

fn ease(from: f32, to: f32, amount: f32) -> f32 {
    to + (from - to) * (-amount).exp()
}

/// The share of `path` that the camera can go. Loose bodies and characters do not stop it.
fn clear_share(game: &Game, from: Vector, path: Vector) -> f32 {
    let is_wall = |handle, _: &Collider| game.place.is_wall(handle);
    let options = ShapeCastOptions {
        max_time_of_impact: 1.0,
        stop_at_penetration: false,
        ..ShapeCastOptions::default()
    };
    let filter = QueryFilter::default().predicate(&is_wall);
    let (start, ball) = (Pose::from_translation(from), Ball::new(RADIUS));
    let hit = (game.place.world).cast_shape(&start, path, &ball, options, filter);
    // It stops a little short, so that a cast from there starts clear.
    hit.map_or(1.0, |(_, hit)| hit.time_of_impact * 0.98)
}
