//! A camera in first or third person on the library's `drawn_pose` and `sweep_ball`.

use charctl_rapier::prelude::*;

use crate::Fallible;
use crate::controls::Controls;
use crate::game::{DT, Game, Report};

/// The camera is a ball of this radius, in metres, which holds the near plane's corners.
const RADIUS: f32 = 0.09;
/// How far to the right of the eye, and above it, the third-person camera aims from, in metres.
const SHOULDER: [f32; 2] = [0.7, 0.3];
const DISTANCES: [f32; 2] = [1.5, 20.0];
const STEEPEST_PITCH: f32 = 1.5;
const START_PITCH: f32 = -0.2;
/// How fast it moves back out once a wall is out of the way, in 1/s.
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

    /// Takes in a move: it turns with the ground.
    pub(crate) fn tick(&mut self, report: &Report) {
        self.yaw += report.turned;
        self.turned = report.turned;
    }

    /// Places it for a frame that is `blend` of the way through the last tick.
    pub(crate) fn follow(&mut self, game: &Game, blend: f32, seconds: f32) -> Fallible {
        let (player, pose) = (&game.player, game.player.pose(blend));
        let turn = Rotation::from_rotation_y(self.yaw - self.turned * (1.0 - blend));
        self.look = turn * Rotation::from_rotation_x(self.pitch) * Vector::NEG_Z;

        // A sweep meets a vehicle where the last tick left it, which is ahead of where it is drawn.
        let lead = player.report.carried_at * (DT * (1.0 - blend));
        let free_length = |from: Vector, path: Vector| -> Fallible<f32> {
            let hit = (player.hero).sweep_ball(&game.place.world, from + lead, RADIUS, path)?;
            Ok(hit.map_or(path.length(), |hit| hit.distance))
        };
        let (mut shoulder, mut room) = (Vector::ZERO, 0.0);
        if !self.is_first_person {
            shoulder = turn * Vector::new(SHOULDER[0], SHOULDER[1], 0.0);
            shoulder = shoulder.clamp_length_max(free_length(pose.eye, shoulder)?);
            room = free_length(pose.eye + shoulder, -self.look * self.wanted_distance)?;
        }
        self.pivot = pose.eye + shoulder;
        self.distance = ease(self.distance, room, RETURN_RATE * seconds).min(room);
        self.position = self.pivot - self.look * self.distance;
        Ok(())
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
