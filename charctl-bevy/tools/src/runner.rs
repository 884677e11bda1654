//! Plays a scene through the plugin's public interface, with no help of its own.

use std::collections::BTreeMap;

use bevy::log::LogPlugin;
use bevy::math::DVec3;
use bevy::prelude::*;
use charctl_bevy::prelude::*;
use charctl_bevy::{Backend, Bevy, Character, Input};
use charctl_cli::file::Fault;
use charctl_cli::runner::{Rise, config};
use charctl_cli::scene::{Body, Buttons, Capsule, Kind, Rigid, Scene, Shape, Step};
use charctl_cli::stage::vector;
use charctl_cli::trace::{BodyState, Line};

use crate::engine::Engine;

type Fallible = Result<(), Box<dyn std::error::Error>>;

/// A scene in play.
#[derive(Resource)]
struct Play {
    scene: Scene,
    hero: Entity,
    /// In the order of the scene's bodies.
    entities: Vec<Entity>,
    step: Step,
    is_first: bool,
    wanted_height: f32,
    failure: Option<String>,
}

/// What the scene format remembers about a character.
#[derive(Component, Default)]
struct Walker {
    rise: Rise,
    /// What another character was last told to play.
    input: Option<Buttons>,
}

/// Plays the whole script of a checked scene.
pub(crate) fn run(engine: Engine, scene: Scene) -> Result<Vec<Line>, Fault> {
    if let Some(index) = scene.bodies.iter().position(|body| body.tip.is_some()) {
        return Err(Fault::new(
            format!("bodies[{index}].tip"),
            "this runner plays no tips",
        ));
    }
    let (mut app, entities) = engine.app(&scene, |app| {
        app.add_plugins((LogPlugin::default(), engine.plugin()));
        let after_step = (set_up, act, walk).chain().before(CharctlSystems::Move);
        app.add_systems(
            FixedPostUpdate,
            match engine {
                Engine::Rapier => {
                    after_step.after(bevy_rapier3d::prelude::PhysicsSet::StepSimulation)
                }
                Engine::Avian => after_step.after(avian3d::prelude::PhysicsSystems::StepSimulation),
            },
        );
    })?;
    let world = app.world_mut();
    let hero = world.spawn(walker(&scene, scene.character, None)?).id();
    for (body, &entity) in scene.bodies.iter().zip(&entities) {
        if let (Kind::Character, Shape::Capsule(size)) = (body.kind, &body.shape) {
            let height = 2.0 * (size.half_height + size.radius);
            let feet = (DVec3::from(body.position) - scene.unit_up() * height / 2.0).into();
            let capsule = Capsule {
                feet,
                radius: size.radius,
                height,
                facing: None,
            };
            world
                .entity_mut(entity)
                .insert(walker(&scene, capsule, body.mass)?);
        }
        world
            .entity_mut(entity)
            .insert(CharacterSurface(surface(body)));
    }
    world.insert_resource(Play {
        scene: scene.clone(),
        hero,
        entities: entities.clone(),
        step: Step::default(),
        is_first: false,
        wanted_height: scene.character.height as f32,
        failure: None,
    });

    let ticks = scene.ticks().zip(1..).map(|((step, is_first), tick)| {
        for (name, &velocity) in step.drive.iter().filter(|_| is_first) {
            if let Some(index) = scene.find(name) {
                engine.set_velocity(
                    app.world_mut().entity_mut(entities[index]),
                    vector(velocity),
                );
            }
        }
        let mut play = app.world_mut().resource_mut::<Play>();
        (play.step, play.is_first) = (step.clone(), is_first);
        app.update();
        let play = app.world().resource::<Play>();
        let fault = |cause: &str| Fault::new(format!("tick {tick}"), cause);
        match &play.failure {
            Some(failure) => Err(fault(failure)),
            None => line(app.world(), play).ok_or_else(|| fault("the character did not move")),
        }
    });
    ticks.collect()
}

fn walker(scene: &Scene, capsule: Capsule, mass: Option<f64>) -> Result<impl Bundle, Fault> {
    let config = config(scene, capsule.radius, capsule.height)?;
    let mass = mass.map_or(config.push_mass(), |mass| mass as f32);
    let config = config.to_builder().push_mass(mass).build();
    let mut transform = Transform::from_translation(vector(capsule.feet));
    if let Some(facing) = capsule.facing {
        // It is spawned upright, and then turned to the scene's `up`.
        let upright = Quat::from_rotation_arc(scene.unit_up().as_vec3(), Vec3::Y);
        transform.look_to(upright * vector(facing), Vec3::Y);
    }
    Ok((
        CharacterController::new(config.map_err(|error| Fault::new("mass", error))?),
        transform,
        Walker::default(),
    ))
}

fn surface(body: &Body) -> Surface {
    match *body {
        Body { one_way: true, .. } => Surface::OneWay,
        Body { water: true, .. } => Surface::Water,
        Body {
            climbable: true, ..
        } => Surface::Climbable,
        Body {
            grip: Some(grip), ..
        } if grip < 1.0 => Surface::Slippery(grip as f32),
        Body {
            surface_velocity: [0.0, 0.0, 0.0],
            ..
        } => Surface::Solid,
        _ => Surface::Conveyor(vector(body.surface_velocity)),
    }
}

fn set_up(
    mut new: Query<(Entity, &mut CharacterState), Added<CharacterState>>,
    mut world: CharacterWorld,
    mut play: ResMut<Play>,
) {
    let world = &mut world.backend();
    for (entity, mut character) in &mut new {
        let mut set_up = || -> Fallible {
            character.set_up(world, play.scene.unit_up().as_vec3())?;
            let bodies = play.scene.bodies.iter().zip(&play.entities);
            for (_, &body) in bodies.filter(|(body, _)| body.ignored && entity == play.hero) {
                character.ignore(world, body)?;
            }
            Ok(())
        };
        if let Err(error) = set_up() {
            play.failure = Some(error.to_string());
        }
    }
}

fn act(
    mut characters: Query<&mut CharacterState>,
    mut world: CharacterWorld,
    mut play: ResMut<Play>,
) {
    if let Ok(mut hero) = characters.get_mut(play.hero)
        && let Err(error) = play.act(&mut hero, &mut world.backend())
    {
        play.failure = Some(error.to_string());
    }
}

impl Play {
    fn act(&mut self, hero: &mut Character, world: &mut impl Backend<Bevy>) -> Fallible {
        let step = &self.step;
        if let (true, Some(height)) = (self.is_first, step.height) {
            self.wanted_height = height as f32;
        }
        if step.input.is_none() && hero.height() != self.wanted_height {
            hero.set_height(world, self.wanted_height)?;
        }
        if !self.is_first {
            return Ok(());
        }
        step.look
            .map(|look| hero.set_look(vector(look)))
            .transpose()?;
        if step.grab {
            // A refusal is an answer, and shows in the trace as empty hands.
            let _ = hero.grab(world, |body| {
                self.body(body).is_some_and(|body| body.grabbable)
            })?;
        }
        if step.drop {
            hero.drop_held();
        }
        if let Some(speed) = step.throw {
            let config = hero
                .config()
                .to_builder()
                .throw_speed(speed as f32)
                .build()?;
            hero.set_config(world, config)?;
            hero.throw(world)?;
        }
        step.facing
            .map(|facing| hero.set_facing(world, vector(facing)))
            .transpose()?;
        step.set_velocity
            .map(|velocity| hero.set_own_velocity(vector(velocity)))
            .transpose()?;
        step.knock_back
            .map(|velocity| hero.knock_back(vector(velocity)))
            .transpose()?;
        Ok(())
    }

    fn body(&self, entity: Entity) -> Option<&Body> {
        self.scene
            .bodies
            .get(self.entities.iter().position(|&other| other == entity)?)
    }
}

fn walk(
    mut walkers: Query<(
        Entity,
        &mut Walker,
        &mut CharacterInput,
        Option<&CharacterOutcome>,
    )>,
    play: Res<Play>,
    mut commands: Commands,
) {
    for (entity, mut walker, mut input, last) in &mut walkers {
        let (grounded, head_hit) =
            last.map_or((false, false), |last| (last.grounded, last.head_hit));
        walker.rise.stop_at(grounded, head_hit);
        let step = match play.body(entity) {
            None => &play.step,
            Some(body) => {
                let told = body
                    .name
                    .as_ref()
                    .and_then(|name| play.step.others.get(name));
                walker.input = told.copied().or(walker.input);
                &Step {
                    walk: body.velocity,
                    input: walker.input,
                    ..default()
                }
            }
        };
        if let Some(Buttons {
            direction,
            run,
            jump,
            crouch,
            dash,
            free,
        }) = step.input
        {
            walker.rise = Rise::default();
            input.0 = Input::new(vector(direction))
                .run(run)
                .jump(jump)
                .crouch(crouch)
                .dash(dash)
                .free(free);
            commands.entity(entity).remove::<CharacterTranslation>();
        } else {
            let wanted = walker
                .rise
                .wanted(&play.scene, step, play.is_first && grounded);
            commands
                .entity(entity)
                .insert(CharacterTranslation(wanted.as_vec3()));
        }
    }
}

fn line(world: &World, play: &Play) -> Option<Line> {
    let hero = world.get::<CharacterState>(play.hero)?;
    let mut bodies = BTreeMap::new();
    for (body, &entity) in play.scene.bodies.iter().zip(&play.entities) {
        if let Some(name) = body.name.clone().filter(|_| body.kind != Kind::Fixed) {
            bodies.insert(name, body_state(*world.resource(), world.entity(entity))?);
        }
    }
    Some(Line {
        feet: hero.feet().as_dvec3().into(),
        grounded: world.get::<CharacterOutcome>(play.hero)?.grounded,
        height: hero.height().into(),
        facing: Line::start(&play.scene)
            .facing
            .map(|_| hero.facing().as_dvec3().into()),
        holding: hero.held().and_then(|held| play.body(held)?.name.clone()),
        bodies,
    })
}

fn body_state(engine: Engine, body: EntityRef) -> Option<BodyState> {
    let (position, rotation, velocity) = match body.get::<CharacterState>() {
        Some(character) => (
            character.feet() + character.up() * character.height() / 2.0,
            character.drawn_pose(1.0).rotation.into(),
            body.get::<CharacterOutcome>()?.velocity,
        ),
        None => {
            let transform = body.get::<Transform>()?;
            (
                transform.translation,
                transform.rotation,
                engine.velocity(body),
            )
        }
    };
    Some(BodyState::new(
        Rigid::new(position.as_dvec3(), rotation.as_dquat()),
        velocity.as_dvec3(),
    ))
}
