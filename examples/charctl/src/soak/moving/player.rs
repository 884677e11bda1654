//! Makes a script by playing a room at rest, so that it can aim at what is there.

use glam::DVec3;

use super::room::runner;
use crate::random::Random;
use crate::scene::{Buttons, Kind, Scene, Step};
use crate::soak::answer;
use crate::trace::Line;

/// How long a play lasts, in seconds.
const SECONDS: f64 = 5.0;
/// How far from the eye a grab is tried, in metres.
const REACH: f64 = 3.0;

/// Random input for every character and vehicle. It ends early if the controller fails.
pub(super) fn script(scene: &Scene, random: &mut Random) -> Vec<Step> {
    let mut script = Vec::new();
    // The checks play the script again, and report a failure then.
    let _ = answer(0, || {
        let (mut runner, mut seconds) = (runner(scene)?, 0.0);
        while seconds < SECONDS {
            let player = Player {
                scene,
                up: scene.unit_up(),
                line: runner.line(),
            };
            let eye = runner.hero_mut().eye().as_dvec3();
            let step = player.next_step(eye, random);
            script.push(step.clone());
            for tick in 0..step.ticks {
                runner.step_world(&step, tick == 0)?;
                runner.move_characters(&step, tick == 0)?;
            }
            seconds += f64::from(step.ticks) * scene.dt;
        }
        Ok(())
    });
    script
}

/// What the player sees between two steps.
struct Player<'a> {
    scene: &'a Scene,
    up: DVec3,
    line: Line,
}

impl Player<'_> {
    fn next_step(&self, eye: DVec3, random: &mut Random) -> Step {
        let mut step = Step {
            ticks: (random.magnitude(0.05, 0.9) / self.scene.dt).ceil() as u32,
            input: Some(self.buttons(self.line.feet.into(), random)),
            ..Step::default()
        };
        if random.chance(0.08) {
            step.knock_back = Some((random.direction() * random.range(1.0, 12.0)).into());
        }
        if random.chance(0.04) {
            step.set_velocity = Some((random.direction() * random.range(0.0, 8.0)).into());
        }
        if random.chance(0.2) {
            step.facing = Some(random.direction().reject_from_normalized(self.up).into());
        }
        self.use_hands(&mut step, eye, random);
        for body in &self.scene.bodies {
            let Some(name) = body.name.clone() else {
                continue;
            };
            let place = self.line.bodies[&name].position.into();
            if body.kind == Kind::Character {
                step.others.insert(name, self.buttons(place, random));
            } else if body.kind == Kind::Kinematic && body.spin == [0.0; 3] {
                step.drive.insert(name, self.course(place, random).into());
            }
        }
        step
    }

    /// Mostly toward another body, so that things meet.
    fn buttons(&self, from: DVec3, random: &mut Random) -> Buttons {
        let free = random.chance(0.04);
        let direction = match (random.below(5), self.any_place(random)) {
            (0, _) => DVec3::ZERO,
            (1 | 2, Some(place)) => place - from + random.direction() * 0.3,
            _ => random.direction(),
        };
        let level = direction.reject_from_normalized(self.up);
        Buttons {
            direction: if free { direction } else { level }
                .normalize_or_zero()
                .into(),
            run: random.chance(0.3),
            jump: random.chance(0.4),
            crouch: random.chance(0.1),
            dash: random.chance(0.2),
            free,
        }
    }

    fn any_place(&self, random: &mut Random) -> Option<DVec3> {
        let others = self.line.bodies.values().map(|body| body.position);
        let mut places = others.chain([self.line.feet]);
        Some(places.nth(random.below(self.line.bodies.len() + 1))?.into())
    }

    /// A vehicle's velocity: toward a place near the middle of the floor, so that it stays inside.
    fn course(&self, from: DVec3, random: &mut Random) -> DVec3 {
        let spot = (random.direction() * 2.0).reject_from_normalized(self.up);
        let way = spot + self.up * random.range(0.1, 0.9) - from;
        match random.below(4) {
            0 => DVec3::ZERO,
            1 => way.project_onto_normalized(self.up),
            _ => way.reject_from_normalized(self.up) * random.range(0.1, 1.2),
        }
    }

    fn use_hands(&self, step: &mut Step, eye: DVec3, random: &mut Random) {
        if self.line.holding.is_some() {
            step.look = Some((random.direction() + self.up * 0.1).into());
            match random.below(6) {
                0 => step.drop = true,
                1 | 2 => (step.look, step.throw) = (None, Some(random.range(2.0, 30.0))),
                _ => {}
            }
            return;
        }
        let props = self.scene.bodies.iter().filter(|body| body.grabbable);
        let in_reach: Vec<_> = props
            .filter_map(|body| self.line.bodies.get(body.name.as_ref()?))
            .map(|body| DVec3::from(body.position) - eye)
            .filter(|way| (0.1..REACH).contains(&way.length()))
            .collect();
        if !in_reach.is_empty() && random.chance(0.5) {
            (step.look, step.grab) = (Some(random.pick(&in_reach).into()), true);
        }
    }
}
