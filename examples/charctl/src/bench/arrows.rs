//! A step with many arrows, stuck and in flight, beside Rapier's plain step of the same world.

use std::error::Error;
use std::fmt;
use std::time::Instant;

use charctl_rapier::prelude::*;
use serde::Serialize;

use super::{median, rounded};

const STUCK: usize = 1000;
const FLYING: usize = 100;
const VOLLEYS: usize = 15;
/// In m/s.
const SPEED: f32 = 60.0;
/// The ticks that a volley flies before its first arrow is near the wall.
const QUIET_TICKS: usize = 30;
/// The ticks in which the rest land, and then those in which stuck arrows fall asleep.
const LANDING_TICKS: usize = 4;
const RESTING_TICKS: usize = 180;
const TIP: Vector = Vector::new(0.4, 0.0, 0.0);

/// The figures of the arrows. Times are medians, in microseconds.
#[derive(Clone, Debug, Serialize)]
pub struct ArrowReport {
    /// How many arrows are in the wall throughout.
    pub stuck: usize,
    /// How many are in each volley.
    pub flying: usize,
    /// Rapier's own step, on a tick with no impact.
    pub plain_us: f64,
    /// charctl's step, on such a tick.
    pub quiet_us: f64,
    /// charctl's slowest step of a volley, in which its arrows land.
    pub worst_us: f64,
}

impl fmt::Display for ArrowReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} arrows stuck and {} in flight",
            self.stuck, self.flying
        )?;
        write!(f, "step                  µs    ratio")?;
        let rows = [
            ("plain", self.plain_us),
            ("with no impact", self.quiet_us),
            ("worst", self.worst_us),
        ];
        rows.iter().try_for_each(|(name, us)| {
            write!(f, "\n{name:<14} {us:>9.1} {:>7.2}x", us / self.plain_us)
        })
    }
}

/// A field with a penetrable floor, and a penetrable wall whose face is at x = 0.
struct Butts {
    world: PhysicsWorld,
    tips: Tips,
}

impl Butts {
    fn new() -> Result<Self, Box<dyn Error>> {
        let (mut world, mut tips) = (PhysicsWorld::new(), Tips::new());
        let floor = ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vector::Y * -0.5);
        let wall =
            ColliderBuilder::cuboid(0.5, 10.0, 30.0).translation(Vector::new(0.5, 10.0, 0.0));
        for collider in [floor, wall] {
            let collider = world.insert_collider(collider, None);
            tips.set_penetrable(&world, collider, 1.0)?;
        }
        Ok(Self { world, tips })
    }

    /// Shoots `count` arrows, half by each model, from a grid that starts at `corner`. They are
    /// staggered by a tick's flight, so that they land all through a step.
    fn shoot(
        &mut self,
        count: usize,
        corner: Vector,
    ) -> Result<Vec<RigidBodyHandle>, Box<dyn Error>> {
        let tail = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
        let mut points = tail
            .map(|[y, z]| Vector::new(-0.4, y * 0.01, z * 0.01))
            .to_vec();
        points.push(TIP);
        let shape = ColliderBuilder::convex_hull(&points)
            .ok_or("an arrow has no volume")?
            .mass(0.03);
        let models = [CaptureModel::LeadingSupport, CaptureModel::StrictPredictive];
        let shoot = |i: usize| {
            let lag = SPEED * self.world.integration_parameters.dt * (i * 37 % 100) as f32 / 100.0;
            let place =
                corner - TIP + Vector::new(-lag, (i / 25) as f32 * 0.3, (i % 25) as f32 * 0.3);
            let body = RigidBodyBuilder::dynamic()
                .translation(place)
                .linvel(Vector::X * SPEED);
            let (arrow, _) = self.world.insert(body.ccd_enabled(true), shape.clone());
            let config = Config::builder().capture_model(models[i % 2]).build()?;
            self.tips
                .insert(&self.world, arrow, TIP, Vector::X, config)?;
            Ok(arrow)
        };
        (0..count).map(shoot).collect()
    }

    /// The microseconds of one step, by charctl or plain.
    fn time(&mut self, is_plain: bool) -> Result<f64, Box<dyn Error>> {
        let began = Instant::now();
        if is_plain {
            self.world.step();
        } else {
            self.tips.step(&mut self.world)?;
        }
        Ok(began.elapsed().as_secs_f64() * 1e6)
    }

    /// Steps until `arrows` have landed, and gives the slowest step.
    fn land(&mut self, arrows: &[RigidBodyHandle], ticks: usize) -> Result<f64, Box<dyn Error>> {
        let slowest =
            (0..ticks).try_fold(0.0, |slowest, _| self.time(false).map(|us| us.max(slowest)))?;
        match arrows
            .iter()
            .filter(|&&arrow| self.tips.stuck(arrow).is_none())
            .count()
        {
            0 => Ok(slowest),
            loose => Err(format!("{loose} of {} arrows did not stick", arrows.len()).into()),
        }
    }
}

/// Measures volleys at a wall that is full of arrows.
pub fn arrows() -> Result<ArrowReport, Box<dyn Error>> {
    let mut butts = Butts::new()?;
    let stuck = butts.shoot(STUCK, Vector::new(-1.0, 2.0, -10.0))?;
    butts.land(&stuck, RESTING_TICKS)?;
    let (mut quiet, mut worst) = ([Vec::new(), Vec::new()], Vec::new());
    let distance = SPEED * butts.world.integration_parameters.dt * (QUIET_TICKS + 1) as f32;
    for _ in 0..VOLLEYS {
        let volley = butts.shoot(FLYING, Vector::new(-distance, 2.5, 0.0))?;
        // The stuck arrows are asleep, so the two steps can take turns in the one world.
        for tick in 0..QUIET_TICKS {
            quiet[tick % 2].push(butts.time(tick % 2 == 1)?);
        }
        worst.push(butts.land(&volley, LANDING_TICKS)?);
        for arrow in volley {
            butts.world.remove_body(arrow);
        }
    }
    let [quiet_us, plain_us] = quiet.map(|times| rounded(median(times), 1));
    Ok(ArrowReport {
        stuck: STUCK,
        flying: FLYING,
        plain_us,
        quiet_us,
        worst_us: rounded(median(worst), 1),
    })
}
