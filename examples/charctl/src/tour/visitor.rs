//! The tour's character, and the record of where it and the bodies went.

use std::error::Error;

use charctl_rapier::prelude::*;
use charctl_rapier::{ConfigBuilder, Mode};

use crate::scene::{Kind, Scene};
use crate::stage::{Stage, vector};
use crate::tips::tips;

/// The length of a tick, in seconds.
pub(super) const DT: f32 = 1.0 / 60.0;
/// The most ticks spent on one thing, so that a character that is stuck goes on to report it.
const PATIENCE: usize = 360;
/// How near to a place counts as being there, in metres.
const ARRIVED: f32 = 0.1;
/// How far from its target a height may be, in metres. The feet rest 2 cm up.
const NEAR: f32 = 0.05;

pub(super) type Fallible<T = ()> = Result<T, Box<dyn Error>>;

/// The character at the end of a tick.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub(super) feet: Vector,
    pub(super) height: f32,
    pub(super) grounded: bool,
    pub(super) mode: Mode,
}

impl Moment {
    fn of(hero: &Character) -> Self {
        Self {
            feet: hero.feet(),
            height: hero.height(),
            grounded: hero.is_grounded(),
            mode: hero.mode(),
        }
    }

    pub(super) fn stands_at(self, height: f64) -> bool {
        self.grounded && (self.feet.y - height as f32).abs() < NEAR
    }
}

/// The stations follow one another along X.
pub(super) fn forward() -> Input {
    Input::new(Vector::X)
}

/// The speed along X from the first of these ticks to the last.
pub(super) fn pace(moments: &[Moment]) -> f32 {
    let ticks = moments.len() - 1;
    (moments[ticks].feet.x - moments[0].feet.x) / (ticks.max(1) as f32 * DT)
}

pub(super) struct Visitor<'a> {
    scene: &'a Scene,
    pub(super) stage: Stage,
    pub(super) hero: Character,
    pub(super) tips: Tips,
    pub(super) path: Vec<Moment>,
    /// Each moving body's index in the scene, and its pose on every tick.
    pub(super) trails: Vec<(usize, Vec<Pose>)>,
    /// The moments at which the capsule is drawn.
    pub(super) portraits: Vec<Moment>,
}

impl<'a> Visitor<'a> {
    pub(super) fn new(scene: &'a Scene) -> Fallible<Self> {
        let mut stage = Stage::new(scene)?;
        let mut hero = Character::spawn(
            &mut stage.world,
            Config::builder().build()?,
            vector(scene.character.feet),
        )?;
        if let Some(hook) = stage.surfaces(scene) {
            hero.set_surfaces(hook);
        }
        let moving =
            (0..scene.bodies.len()).filter(|&index| scene.bodies[index].kind != Kind::Fixed);
        let trails = moving.map(|index| (index, Vec::new())).collect();
        let path = vec![Moment::of(&hero)];
        Ok(Self {
            scene,
            tips: tips(scene, &stage)?,
            stage,
            hero,
            path,
            trails,
            portraits: Vec::new(),
        })
    }

    pub(super) fn now(&self) -> Moment {
        self.path[self.path.len() - 1]
    }

    /// Has the capsule drawn as it is now.
    pub(super) fn pose_for_portrait(&mut self) {
        self.portraits.push(self.now());
    }

    pub(super) fn handle(&self, name: &str) -> Fallible<RigidBodyHandle> {
        let handle = self
            .scene
            .find(name)
            .and_then(|index| self.stage.handles[index]);
        Ok(handle.ok_or_else(|| format!("the level has no body called {name:?}"))?)
    }

    pub(super) fn position(&self, body: RigidBodyHandle) -> Vector {
        self.stage.world.bodies[body].translation()
    }

    pub(super) fn configure(&mut self, options: ConfigBuilder) -> Fallible {
        Ok((self.hero).set_config(&mut self.stage.world, options.build()?)?)
    }

    pub(super) fn tick(&mut self, input: Input) -> Fallible<Moment> {
        self.tips.watch(&mut self.hero);
        self.tips.step(&mut self.stage.world)?;
        self.hero.drive(&mut self.stage.world, input, DT)?;
        self.path.push(Moment::of(&self.hero));
        for (index, trail) in &mut self.trails {
            trail.extend(
                self.stage.handles[*index]
                    .map(|handle| *self.stage.world.bodies[handle].position()),
            );
        }
        Ok(self.now())
    }

    /// Gives the same input for `seconds`, and returns those ticks.
    pub(super) fn hold(&mut self, input: Input, seconds: f32) -> Fallible<Vec<Moment>> {
        (0..(seconds / DT).round() as usize)
            .map(|_| self.tick(input))
            .collect()
    }

    pub(super) fn wait(&mut self, seconds: f32) -> Fallible<Vec<Moment>> {
        self.hold(Input::new(Vector::ZERO), seconds)
    }

    /// Gives `input` until `done` or out of patience, and returns those ticks: at least one.
    pub(super) fn until(
        &mut self,
        input: impl Fn(&Self) -> Input,
        done: impl Fn(&Self) -> bool,
    ) -> Fallible<Vec<Moment>> {
        let mut moments = vec![self.tick(input(self))?];
        while !done(self) && moments.len() < PATIENCE {
            moments.push(self.tick(input(self))?);
        }
        Ok(moments)
    }

    /// Gives `input` until the feet are past `x`.
    pub(super) fn pass(&mut self, input: Input, x: f64) -> Fallible<Vec<Moment>> {
        self.until(|_| input, |visitor| visitor.now().feet.x > x as f32)
    }

    pub(super) fn walk_to(&mut self, x: f32, z: f32) -> Fallible<Vec<Moment>> {
        let way = |visitor: &Self| (Vector::new(x, 0.0, z) - visitor.now().feet).with_y(0.0);
        self.until(
            |visitor| Input::new(way(visitor).normalize_or_zero()),
            |visitor| way(visitor).length() < ARRIVED,
        )
    }
}
