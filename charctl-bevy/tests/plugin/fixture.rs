//! An app with one character in it, so that a test reads the same on either engine.

use std::time::Duration;

pub(crate) use avian3d::prelude as avian;
use bevy::ecs::system::RunSystemOnce;
pub(crate) use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
pub(crate) use bevy_rapier3d::prelude as rapier;
pub(crate) use charctl_bevy::prelude::*;
use charctl_bevy::{ConfigBuilder, Input};

pub(crate) const X: Vec3 = Vec3::X;
pub(crate) const Y: Vec3 = Vec3::Y;
pub(crate) const Z: Vec3 = Vec3::Z;
/// Bevy's own, which is exact in binary.
pub(crate) const DT: f32 = 1.0 / 64.0;
pub(crate) const SKIN: f32 = 0.02;
/// From the capsule's axis to a wall that it leans on.
pub(crate) const REACH: f32 = 0.3 + SKIN;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Engine {
    Rapier,
    Avian,
}

impl Engine {
    pub(crate) fn plugin(self) -> CharctlPlugin {
        match self {
            Self::Rapier => CharctlPlugin::rapier(),
            Self::Avian => CharctlPlugin::avian(),
        }
    }

    /// Adds the engine's own plugin, with a step in each fixed tick.
    pub(crate) fn add_to(self, app: &mut App) {
        match self {
            Self::Rapier => app
                .insert_resource(rapier::TimestepMode::Fixed {
                    dt: DT,
                    substeps: 1,
                })
                .add_plugins(rapier::RapierPhysicsPlugin::<()>::default().in_fixed_schedule()),
            Self::Avian => app.add_plugins(avian::PhysicsPlugins::default()),
        };
    }
}

/// An app that has started, in which each update is one tick.
pub(crate) fn app(set_up: impl FnOnce(&mut App)) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(
            DT,
        )));
    set_up(&mut app);
    app.finish();
    app.cleanup();
    app.update();
    app
}

#[derive(Default, Resource)]
pub(crate) struct Seen {
    pub moves: Vec<CharacterEvent>,
    pub motor: Vec<MotorEvent>,
}

pub(crate) struct Game {
    pub app: App,
    pub engine: Engine,
    pub hero: Entity,
}

impl Game {
    /// The hero above the origin, before its first tick.
    pub(crate) fn custom(engine: Engine, set_up: impl FnOnce(&mut App)) -> Self {
        let mut app = app(set_up);
        app.init_resource::<Seen>()
            .add_observer(|event: On<CharacterEvent>, mut seen: ResMut<Seen>| {
                seen.moves.push(*event)
            })
            .add_observer(|event: On<CharacterMotorEvent>, mut seen: ResMut<Seen>| {
                seen.motor.push(event.kind)
            });
        let mut game = Self {
            app,
            engine,
            hero: Entity::PLACEHOLDER,
        };
        game.hero = game.character(Y * SKIN);
        game
    }

    pub(crate) fn void(engine: Engine) -> Self {
        Self::custom(engine, |app| {
            engine.add_to(app.add_plugins(engine.plugin()))
        })
    }

    /// The hero standing at the origin of a wide floor.
    pub(crate) fn floor(engine: Engine) -> Self {
        Self::void(engine).with_floor()
    }

    pub(crate) fn with_floor(mut self) -> Self {
        self.block(Y * -0.5, vec3(100.0, 0.5, 100.0));
        self.run(3);
        self
    }

    pub(crate) fn configure(&mut self, edit: impl FnOnce(ConfigBuilder) -> ConfigBuilder) {
        let mut controller = self.get_mut::<CharacterController>(self.hero);
        controller.config = edit(controller.config.to_builder()).build().unwrap();
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub(crate) fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    /// Inserts the first bundle on Rapier, and the second on Avian.
    pub(crate) fn insert(
        &mut self,
        entity: Entity,
        rapier: impl Bundle,
        avian: impl Bundle,
    ) -> Entity {
        match self.engine {
            Engine::Rapier => self.entity(entity).insert(rapier).id(),
            Engine::Avian => self.entity(entity).insert(avian).id(),
        }
    }

    pub(crate) fn character(&mut self, feet: Vec3) -> Entity {
        self.spawn((
            CharacterController::default(),
            Transform::from_translation(feet),
        ))
    }

    /// A box with no body.
    pub(crate) fn collider(&mut self, centre: Vec3, half: Vec3) -> Entity {
        let (entity, size) = (self.spawn(Transform::from_translation(centre)), half * 2.0);
        self.insert(
            entity,
            rapier::Collider::cuboid(half.x, half.y, half.z),
            avian::Collider::cuboid(size.x, size.y, size.z),
        )
    }

    pub(crate) fn block(&mut self, centre: Vec3, half: Vec3) -> Entity {
        let entity = self.collider(centre, half);
        self.insert(entity, rapier::RigidBody::Fixed, avian::RigidBody::Static)
    }

    /// A wall whose near face is at `x`.
    pub(crate) fn wall(&mut self, x: f32) -> Entity {
        self.block(vec3(x + 0.1, 2.0, 0.0), vec3(0.1, 2.0, 20.0))
    }

    pub(crate) fn sensor(&mut self, centre: Vec3, half: Vec3) -> Entity {
        let entity = self.collider(centre, half);
        self.insert(entity, rapier::Sensor, avian::Sensor)
    }

    /// A kinematic body whose collider is on a child, and whose top starts level with the origin.
    pub(crate) fn platform(&mut self, linear: Vec3, angular: Vec3) -> Entity {
        let (body, slab) = (
            self.spawn(Transform::default()),
            self.collider(Y * -0.25, vec3(2.0, 0.25, 2.0)),
        );
        self.entity(body).add_child(slab);
        self.insert(
            body,
            (
                rapier::RigidBody::KinematicVelocityBased,
                rapier::Velocity { linear, angular },
            ),
            (
                avian::RigidBody::Kinematic,
                avian::LinearVelocity(linear),
                avian::AngularVelocity(angular),
            ),
        )
    }

    pub(crate) fn loose(&mut self, centre: Vec3, half: Vec3, mass: f32) -> Entity {
        let (entity, density) = (
            self.collider(centre, half),
            mass / (half * 2.0).element_product(),
        );
        self.insert(
            entity,
            (
                rapier::RigidBody::Dynamic,
                rapier::Velocity::zero(),
                rapier::ColliderMassProperties::Density(density),
            ),
            (avian::RigidBody::Dynamic, avian::ColliderDensity(density)),
        )
    }

    pub(crate) fn set_velocity(&mut self, body: Entity, velocity: Vec3) {
        self.insert(
            body,
            rapier::Velocity::linear(velocity),
            avian::LinearVelocity(velocity),
        );
    }

    pub(crate) fn velocity(&self, body: Entity) -> Vec3 {
        match self.engine {
            Engine::Rapier => self.get::<rapier::Velocity>(body).linear,
            Engine::Avian => self.get::<avian::LinearVelocity>(body).0,
        }
    }

    /// What the engine's own ray meets, and how far off.
    pub(crate) fn ray(
        &mut self,
        from: Vec3,
        along: Vec3,
        except: Option<Entity>,
    ) -> Option<(Entity, f32)> {
        match self.engine {
            Engine::Rapier => self.once(move |context: rapier::ReadRapierContext| {
                let filter = rapier::QueryFilter {
                    exclude_rigid_body: except,
                    ..default()
                };
                context
                    .single()
                    .unwrap()
                    .cast_ray(from, along, 100.0, true, filter)
            }),
            Engine::Avian => self.once(move |query: avian::SpatialQuery| {
                let filter = avian::SpatialQueryFilter::from_excluded_entities(except);
                let hit = query.cast_ray(from, Dir3::new(along).unwrap(), 100.0, true, &filter);
                hit.map(|hit| (hit.entity, hit.distance))
            }),
        }
    }

    pub(crate) fn once<R: 'static, M>(&mut self, system: impl IntoSystem<(), R, M>) -> R {
        self.app.world_mut().run_system_once(system).unwrap()
    }

    /// Calls `act` with the only character and the world, as a game's system would.
    pub(crate) fn act<R: 'static>(
        &mut self,
        act: impl Fn(&mut CharacterState, &mut CharacterWorld) -> R + Send + Sync + 'static,
    ) -> R {
        self.once(
            move |mut hero: Single<&mut CharacterState>, mut world: CharacterWorld| {
                act(&mut hero, &mut world)
            },
        )
    }

    pub(crate) fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    pub(crate) fn get_mut<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    pub(crate) fn place(&self, entity: Entity) -> Vec3 {
        self.get::<Transform>(entity).translation
    }

    pub(crate) fn transform(&mut self) -> Mut<'_, Transform> {
        self.get_mut(self.hero)
    }

    pub(crate) fn input(&mut self) -> &mut Input {
        self.get_mut::<CharacterInput>(self.hero).into_inner()
    }

    pub(crate) fn state(&self) -> &CharacterState {
        self.get(self.hero)
    }

    pub(crate) fn feet(&self) -> Vec3 {
        self.state().feet()
    }

    pub(crate) fn seen(&self) -> &Seen {
        self.app.world().resource()
    }

    pub(crate) fn jumps(&self) -> usize {
        self.seen()
            .motor
            .iter()
            .filter(|event| matches!(event, MotorEvent::Jumped(_)))
            .count()
    }

    /// Makes each frame last this many ticks.
    pub(crate) fn set_frame(&mut self, ticks: f32) {
        self.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(
                DT * ticks,
            )));
    }

    pub(crate) fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.app.update());
    }

    pub(crate) fn walk(&mut self, direction: Vec3, frames: u32) {
        self.input().direction = direction;
        self.run(frames);
    }
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: Vec3, by: f32) {
    assert!(
        found.abs_diff_eq(expected, by),
        "{found} is not within {by} of {expected}"
    );
}
