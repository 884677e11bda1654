//! The same wandering capsule under charctl, and under each engine's own controller.

use avian3d::prelude as avian;
use bevy::prelude::*;
use bevy_rapier3d::prelude as rapier;
use charctl_bevy::prelude::*;
use charctl_cli::bench::wander::{DT, Wander};
use charctl_cli::peer;

use crate::engine::Engine;

#[derive(Component)]
pub(super) struct Walker {
    wander: Wander,
    last: Option<Vec3>,
    /// How far it has gone across the ground.
    pub metres: f32,
}

impl Walker {
    pub(super) fn new(wander: Wander) -> Self {
        Self {
            wander,
            last: None,
            metres: 0.0,
        }
    }

    fn next(&mut self, place: Vec3, grounded: bool) -> Vec3 {
        self.metres += self
            .last
            .replace(place)
            .map_or(0.0, |last| last.xz().distance(place.xz()));
        self.wander.next(place, grounded)
    }
}

/// Move-and-slide tells only of hits.
#[derive(Component, Default)]
struct Grounded(bool);

#[derive(Clone, Copy)]
pub(super) enum Controller {
    Charctl,
    /// bevy_rapier's `KinematicCharacterController`, or Avian's move-and-slide.
    Own,
}

impl Controller {
    pub(super) fn install(self, engine: Engine, app: &mut App) {
        match (self, engine) {
            (Self::Charctl, _) => app
                .add_plugins(engine.plugin())
                .add_systems(FixedUpdate, steer),
            (Self::Own, Engine::Rapier) => app.add_systems(FixedUpdate, steer_rapier),
            (Self::Own, Engine::Avian) => app.add_systems(FixedUpdate, move_and_slide),
        };
    }

    pub(super) fn add(self, engine: Engine, mut entity: EntityWorldMut, feet: Vec3) {
        let config = Config::default();
        let centre = Transform::from_translation(feet + Vec3::Y * config.height() / 2.0);
        match (self, engine) {
            (Self::Charctl, _) => entity.insert((
                CharacterController::new(config),
                CharacterTranslation::default(),
                Transform::from_translation(feet),
            )),
            (Self::Own, Engine::Rapier) => {
                let limits = peer::controller(&config);
                let controller = rapier::KinematicCharacterController {
                    offset: limits.offset,
                    autostep: limits.autostep,
                    max_slope_climb_angle: limits.max_slope_climb_angle,
                    min_slope_slide_angle: limits.min_slope_slide_angle,
                    snap_to_ground: limits.snap_to_ground,
                    ..default()
                };
                let body = rapier::RigidBody::KinematicPositionBased;
                entity.insert((
                    controller,
                    body,
                    rapier::Collider::from(peer::shape(&config)),
                    centre,
                ))
            }
            (Self::Own, Engine::Avian) => entity.insert((
                avian::RigidBody::Kinematic,
                avian::CustomPositionIntegration,
                avian::Collider::from(peer::shape(&config)),
                Grounded::default(),
                centre,
            )),
        };
    }
}

fn steer(
    mut walkers: Query<(
        &mut Walker,
        &Transform,
        &mut CharacterTranslation,
        &CharacterOutcome,
    )>,
) {
    for (mut walker, transform, mut translation, outcome) in &mut walkers {
        translation.0 = walker.next(transform.translation, outcome.grounded);
    }
}

fn steer_rapier(
    mut walkers: Query<(
        &mut Walker,
        &Transform,
        &mut rapier::KinematicCharacterController,
        Option<&rapier::KinematicCharacterControllerOutput>,
    )>,
) {
    for (mut walker, transform, mut controller, output) in &mut walkers {
        let grounded = output.is_some_and(|output| output.grounded);
        controller.translation = Some(walker.next(transform.translation, grounded));
    }
}

fn move_and_slide(
    mut walkers: Query<(
        Entity,
        &mut Walker,
        &mut Transform,
        &avian::Collider,
        &mut Grounded,
    )>,
    slide: avian::MoveAndSlide,
    time: Res<Time>,
) {
    let (config, walkable) = (
        avian::MoveAndSlideConfig::default(),
        Config::default().max_slope().cos(),
    );
    for (entity, mut walker, mut transform, collider, mut grounded) in &mut walkers {
        let velocity = walker.next(transform.translation, std::mem::take(&mut grounded.0)) / DT;
        let filter = avian::SpatialQueryFilter::from_excluded_entities([entity]);
        let on_hit = |hit: avian::MoveAndSlideHitData| {
            grounded.0 |= hit.normal.y >= walkable;
            avian::MoveAndSlideHitResponse::Accept
        };
        let (place, turn) = (transform.translation, transform.rotation);
        let moved = slide.move_and_slide(
            collider,
            place,
            turn,
            velocity,
            time.delta(),
            &config,
            &filter,
            on_hit,
        );
        transform.translation = moved.position;
    }
}
