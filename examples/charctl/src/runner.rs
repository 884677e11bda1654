//! Plays a scene through the controller's public interface, with no help of its own.

use std::error::Error;

use charctl_rapier::prelude::*;
use glam::{DMat3, DQuat, DVec3};

use crate::file::Fault;
use crate::geometry::Build;
use crate::scene::{self, Buttons, Kind, Rigid, Scene, Step};
use crate::stage::{Shapes, Stage, vector};
use crate::tips::tips;
use crate::trace::{BodyState, Line};

/// The eye's height above the feet, in a character that is tall enough.
const EYE_HEIGHT: f64 = 1.6;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

/// The controller's config for a character of this size in `scene`.
pub fn config(scene: &Scene, radius: f64, height: f64) -> Result<Config, Fault> {
    let options = &scene.config;
    // The shape decides which sizes are valid, so it cannot wait for the other options.
    let shape = options
        .others
        .get("shape")
        .cloned()
        .map(serde_json::from_value);
    let shape = shape
        .transpose()
        .map_err(|error| Fault::new("config.shape", error))?;
    let config = Config::builder()
        .shape(shape.unwrap_or_default())
        .radius(radius as f32)
        .height(height as f32)
        .skin_width(options.skin_width as f32)
        .max_slope(options.max_slope_degrees.to_radians() as f32)
        .max_step_height(options.max_step_height as f32)
        .min_step_width(options.min_step_width as f32)
        .snap_distance(options.snap_distance as f32)
        .push_mass(options.push_mass as f32)
        .weight(options.weight as f32)
        .eye_height_factor((EYE_HEIGHT / height).min(1.0) as f32)
        .build()
        .map_err(|error| Fault::new("character and config", error))?;
    if options.others.is_empty() {
        return Ok(config);
    }
    // The controller's own loader knows each option's type and range.
    let with_others = serde_json::to_value(config).and_then(|mut stored| {
        for (name, value) in &options.others {
            stored[name] = value.clone();
        }
        serde_json::from_value(stored)
    });
    with_others.map_err(|error| Fault::new("config", error))
}

/// Plays the whole script of a checked scene.
pub fn run(scene: &Scene) -> Result<Vec<Line>, Fault> {
    let mut runner = Runner::new(scene)?;
    scene
        .ticks()
        .map(|(step, first)| runner.tick(step, first))
        .collect()
}

/// The upward speed of a character: the scene format's rule for gravity, jumps and landings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rise(pub f64);

impl Rise {
    /// The translation to ask for on this tick.
    pub fn wanted(&mut self, scene: &Scene, step: &Step, may_jump: bool) -> DVec3 {
        self.0 = match step.jump {
            Some(speed) if may_jump => speed,
            _ if step.fly => 0.0,
            _ => self.0 - scene.gravity * scene.dt,
        };
        (DVec3::from(step.walk) + scene.unit_up() * self.0) * scene.dt
    }

    /// Ends a fall on the ground, and a rise at a ceiling.
    pub fn stop_at(&mut self, grounded: bool, head_hit: bool) {
        if (self.0 < 0.0 && grounded) || (self.0 > 0.0 && head_hit) {
            self.0 = 0.0;
        }
    }
}

/// A character and what the scene format remembers about it.
struct Walker {
    character: Character,
    rise: Rise,
    grounded: bool,
    wanted: DVec3,
    velocity: DVec3,
    /// What another character was last told to play.
    input: Option<Buttons>,
    outcome: Option<Outcome>,
}

impl Walker {
    fn spawn(
        stage: &mut Stage,
        scene: &Scene,
        capsule: scene::Capsule,
        mass: Option<f64>,
    ) -> Result<Self, Fault> {
        let mut config = config(scene, capsule.radius, capsule.height)?;
        if let Some(mass) = mass {
            config = (config.to_builder().push_mass(mass as f32).build())
                .map_err(|error| Fault::new("mass", error))?;
        }
        let mut character = Character::spawn(&mut stage.world, config, vector(capsule.feet))
            .map_err(|error| Fault::new("character", error))?;
        (character.set_up(&mut stage.world, scene.unit_up().as_vec3()))
            .map_err(|error| Fault::new("up", error))?;
        if let Some(facing) = capsule.facing {
            (character.set_facing(&mut stage.world, vector(facing)))
                .map_err(|error| Fault::new("character.facing", error))?;
        }
        if let Some(surfaces) = stage.surfaces(scene) {
            character.set_surfaces(surfaces);
        }
        Ok(Self {
            character,
            rise: Rise::default(),
            grounded: false,
            wanted: DVec3::ZERO,
            velocity: DVec3::ZERO,
            input: None,
            outcome: None,
        })
    }

    fn walk(
        &mut self,
        world: &mut PhysicsWorld,
        scene: &Scene,
        step: &Step,
        first: bool,
    ) -> Fallible {
        let (character, dt) = (&mut self.character, scene.dt as f32);
        if let (true, Some(facing)) = (first, step.facing) {
            character.set_facing(world, vector(facing))?;
        }
        if let (true, Some(velocity)) = (first, step.set_velocity) {
            character.set_own_velocity(vector(velocity))?;
        }
        if let (true, Some(velocity)) = (first, step.knock_back) {
            character.knock_back(vector(velocity))?;
        }
        let outcome = if let Some(buttons) = step.input {
            (self.rise, self.wanted) = (Rise::default(), DVec3::ZERO);
            character.drive(world, input(buttons), dt)?
        } else {
            self.wanted = self.rise.wanted(scene, step, first && self.grounded);
            character.move_by(world, self.wanted.as_vec3(), dt)?
        };
        self.rise.stop_at(outcome.grounded, outcome.head_hit);
        (self.grounded, self.outcome) = (outcome.grounded, Some(outcome));
        if scene.dt > 0.0 {
            self.velocity = outcome.translation.as_dvec3() / scene.dt;
        }
        Ok(())
    }

    /// As a body: along its own Y and centred on its position. A box faces along its own -Z.
    fn state(&self, scene: &Scene) -> BodyState {
        let (up, facing) = (scene.unit_up(), self.character.facing().as_dvec3());
        let centre =
            self.character.feet().as_dvec3() + up * f64::from(self.character.height()) / 2.0;
        let rotation = if Build::of(scene).turns() {
            DQuat::from_mat3(&DMat3::from_cols(facing.cross(up), up, -facing)).normalize()
        } else {
            DQuat::from_rotation_arc(DVec3::Y, up)
        };
        BodyState::new(Rigid::new(centre, rotation), self.velocity)
    }
}

fn input(buttons: Buttons) -> Input {
    Input::new(vector(buttons.direction))
        .run(buttons.run)
        .jump(buttons.jump)
        .crouch(buttons.crouch)
        .dash(buttons.dash)
        .free(buttons.free)
}

/// A scene in play.
pub struct Runner<'a> {
    scene: &'a Scene,
    stage: Stage,
    tips: Tips,
    hero: Walker,
    /// The other characters, each with its index in the scene's bodies.
    others: Vec<(usize, Walker)>,
    wanted_height: f32,
    ticks: u64,
}

impl<'a> Runner<'a> {
    /// Sets up a checked scene.
    pub fn new(scene: &'a Scene) -> Result<Self, Fault> {
        Self::with_shapes(scene, &Shapes::new(scene)?)
    }

    /// Sets it up from shapes that were made before.
    pub fn with_shapes(scene: &'a Scene, shapes: &Shapes) -> Result<Self, Fault> {
        let mut stage = Stage::with_shapes(scene, shapes);
        let mut hero = Walker::spawn(&mut stage, scene, scene.character, None)?;
        let mut others = Vec::new();
        for (index, body) in scene.bodies.iter().enumerate() {
            if let (Kind::Character, scene::Shape::Capsule(size)) = (body.kind, &body.shape) {
                let height = 2.0 * (size.half_height + size.radius);
                let feet = (DVec3::from(body.position) - scene.unit_up() * height / 2.0).into();
                let other = Walker::spawn(
                    &mut stage,
                    scene,
                    scene::Capsule {
                        feet,
                        radius: size.radius,
                        height,
                        facing: None,
                    },
                    body.mass,
                )
                .map_err(|fault| Fault::new(format!("bodies[{index}]"), fault))?;
                stage.handles[index] = Some(other.character.body());
                others.push((index, other));
            }
            if let (true, Some(handle)) = (body.ignored, stage.handles[index]) {
                (hero.character.ignore(&stage.world, handle))
                    .map_err(|error| Fault::new(format!("bodies[{index}]"), error))?;
            }
        }
        Ok(Self {
            scene,
            tips: tips(scene, &stage)?,
            stage,
            hero,
            others,
            wanted_height: scene.character.height as f32,
            ticks: 0,
        })
    }

    /// Plays one tick of `step`, which is the step's first if `first`.
    pub fn tick(&mut self, step: &Step, first: bool) -> Result<Line, Fault> {
        self.step_world(step, first)?;
        self.move_characters(step, first)?;
        Ok(self.line())
    }

    /// The first half of a [`tick`](Self::tick), which ends with the engine's step.
    pub fn step_world(&mut self, step: &Step, first: bool) -> Result<(), Fault> {
        self.ticks += 1;
        self.advance(step, first).map_err(|error| self.fault(error))
    }

    /// The second half of a [`tick`](Self::tick).
    pub fn move_characters(&mut self, step: &Step, first: bool) -> Result<(), Fault> {
        self.act(step, first).map_err(|error| self.fault(error))
    }

    /// The world and the handles of the scene's bodies.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// As [`stage`](Self::stage), to change.
    pub fn stage_mut(&mut self) -> &mut Stage {
        &mut self.stage
    }

    /// The scene's tips.
    pub fn tips(&self) -> &Tips {
        &self.tips
    }

    /// The scene's character, and then the others in the order of its bodies.
    pub fn characters(&self) -> impl Iterator<Item = &Character> {
        let others = self.others.iter().map(|(_, other)| other);
        std::iter::once(&self.hero)
            .chain(others)
            .map(|walker| &walker.character)
    }

    /// Removes every character, and gives what is left.
    pub fn without_characters(self) -> (PhysicsWorld, Tips) {
        let (mut world, others) = (self.stage.world, self.others.into_iter());
        for walker in others.map(|(_, other)| other).chain([self.hero]) {
            walker.character.remove(&mut world);
        }
        (world, self.tips)
    }

    /// The scene's character.
    pub fn hero_mut(&mut self) -> &mut Character {
        &mut self.hero.character
    }

    /// Makes every character take the full solver.
    pub(crate) fn take_no_shortcuts(&mut self) {
        let others = self.others.iter_mut().map(|(_, other)| other);
        for walker in others.chain([&mut self.hero]) {
            walker.character.take_shortcuts(false);
        }
    }

    /// What the last move of the scene's character gave.
    pub(crate) fn outcome(&self) -> Option<&Outcome> {
        self.hero.outcome.as_ref()
    }

    /// Whether a character that has no room was moved in the last tick.
    pub(crate) fn is_leaving_a_crush(&self) -> bool {
        let walkers = self
            .others
            .iter()
            .map(|(_, walker)| walker)
            .chain([&self.hero]);
        let least = self.scene.config.skin_width / self.scene.dt;
        let mut outcomes = walkers.filter_map(|walker| walker.outcome.as_ref());
        outcomes.any(|it| it.crushed && f64::from(it.relative_velocity.length()) > least)
    }

    /// The translation that the character was asked for on the last tick, or zero if the motor
    /// played it.
    pub fn wanted(&self) -> DVec3 {
        self.hero.wanted
    }

    fn fault(&self, error: Box<dyn Error>) -> Fault {
        Fault::new(format!("tick {}", self.ticks), error)
    }

    fn advance(&mut self, step: &Step, first: bool) -> Fallible {
        if first {
            self.wanted_height = step
                .height
                .map_or(self.wanted_height, |height| height as f32);
            self.drive(step);
        }
        if step.input.is_none() && self.hero.character.height() != self.wanted_height {
            self.hero
                .character
                .set_height(&mut self.stage.world, self.wanted_height)?;
        }
        self.tips.watch(&mut self.hero.character);
        Ok(self.tips.step(&mut self.stage.world)?)
    }

    fn act(&mut self, step: &Step, first: bool) -> Fallible {
        if first {
            self.use_hands(step)?;
        }
        self.hero
            .walk(&mut self.stage.world, self.scene, step, first)?;
        for (index, other) in &mut self.others {
            let body = &self.scene.bodies[*index];
            let told = body.name.as_ref().and_then(|name| step.others.get(name));
            other.input = told.copied().or(other.input);
            let step = Step {
                walk: body.velocity,
                input: other.input,
                ..Step::default()
            };
            other.walk(&mut self.stage.world, self.scene, &step, false)?;
        }
        Ok(())
    }

    fn drive(&mut self, step: &Step) {
        for (name, &velocity) in &step.drive {
            if let Some(handle) = self
                .scene
                .find(name)
                .and_then(|index| self.stage.handles[index])
            {
                self.stage.world.bodies[handle].set_linvel(vector(velocity), true);
            }
        }
    }

    fn use_hands(&mut self, step: &Step) -> Fallible {
        let (hero, Stage { world, handles }) = (&mut self.hero.character, &mut self.stage);
        if let Some(look) = step.look {
            hero.set_look(vector(look))?;
        }
        if step.grab {
            let grabbable =
                |handle| body_of(self.scene, handles, handle).is_some_and(|body| body.grabbable);
            // A refusal is an answer, and shows in the trace as empty hands.
            let _ = hero.grab(world, grabbable)?;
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
        Ok(())
    }

    /// The state just now, as a line of the trace.
    pub fn line(&self) -> Line {
        let hero = &self.hero.character;
        let moving = self
            .scene
            .bodies
            .iter()
            .enumerate()
            .filter(|(_, body)| body.kind != Kind::Fixed);
        Line {
            feet: hero.feet().as_dvec3().into(),
            grounded: self.hero.grounded,
            height: hero.height().into(),
            facing: (Line::start(self.scene).facing).map(|_| hero.facing().as_dvec3().into()),
            holding: hero
                .held()
                .and_then(|held| body_of(self.scene, &self.stage.handles, held)?.name.clone()),
            bodies: moving
                .filter_map(|(index, body)| Some((body.name.clone()?, self.body_state(index)?)))
                .collect(),
        }
    }

    fn body_state(&self, index: usize) -> Option<BodyState> {
        if let Ok(found) = self
            .others
            .binary_search_by_key(&index, |(index, _)| *index)
        {
            return Some(self.others[found].1.state(self.scene));
        }
        let Stage { world, handles } = &self.stage;
        let (body, stuck) = (
            &world.bodies[handles[index]?],
            self.tips.stuck(handles[index]?),
        );
        let target = stuck.and_then(|stuck| world.colliders[stuck.target].parent());
        let pose = Rigid::new(body.translation().as_dvec3(), body.rotation().as_dquat());
        Some(BodyState {
            stuck_in: target.and_then(|target| body_of(self.scene, handles, target)?.name.clone()),
            depth: stuck.map(|stuck| stuck.depth.into()),
            ..BodyState::new(pose, body.linvel().as_dvec3())
        })
    }
}

fn body_of<'a>(
    scene: &'a Scene,
    handles: &[Option<RigidBodyHandle>],
    handle: RigidBodyHandle,
) -> Option<&'a scene::Body> {
    handles
        .iter()
        .position(|&other| other == Some(handle))
        .map(|index| &scene.bodies[index])
}
