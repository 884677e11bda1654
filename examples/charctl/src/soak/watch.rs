//! Checks the properties on a trace, tick by tick.
//!
//! Each check speaks only where its property surely applies, and is silent where it cannot tell.

use glam::DVec3;

use super::site::{Move, Site, Stance, mm};
use super::{Property, Violation, climb, crossing, stall, turning};
use crate::geometry::{Solid, level_facing};
use crate::scene::{Kind, Scene, Step};
use crate::trace::Line;

/// The share of the skin that may be pressed in before leaving it counts as a move of its own.
const LOOSE_SKIN: f64 = 0.1;
/// The ticks on the ground without input that a character has to settle.
const SETTLING_TICKS: u32 = 5;
/// The seconds without input after which a character that gets nowhere must be at rest.
const RESTING_TIME: f64 = 0.4;
/// How far a character at rest may stray, as a share of its radius.
const REST_DRIFT: f64 = 0.003;

/// Follows one run of a scene.
pub struct Watch<'a> {
    site: Site<'a>,
    stance: Stance<'a>,
    /// Nothing but the fixed solids can move the character.
    is_still: bool,
    /// The facing that it was last asked for.
    wanted_facing: Option<DVec3>,
    rest: Rest,
    ticks: u64,
}

/// What has happened since the last input.
#[derive(Default)]
struct Rest {
    /// The ticks on the ground in a row.
    grounded: u32,
    /// Where the character had settled.
    settled: Option<DVec3>,
    /// Where it was when the current stretch began, and that stretch's ticks.
    stretch: Option<(DVec3, u32)>,
}

impl<'a> Watch<'a> {
    /// Starts at the start of `scene`, whose fixed solids are `solid`: see [`Watch::solid_of`].
    pub fn new(scene: &'a Scene, solid: &'a Solid) -> Self {
        let site = Site::new(scene, solid);
        let is_still = scene.is_still();
        Self {
            stance: site.stance(&Line::start(scene)),
            site,
            is_still,
            wanted_facing: None,
            rest: Rest::default(),
            ticks: 0,
        }
    }

    /// The fixed solids of `scene`.
    pub fn solid_of(scene: &Scene) -> Solid {
        let fixed = scene
            .bodies
            .iter()
            .filter(|body| body.kind == Kind::Fixed && body.is_barrier());
        Solid::new(fixed.map(|body| (body.pose(), &body.shape)))
    }

    /// Checks the next tick, on which `step` asked for the translation `wanted` and got `line`.
    pub fn see(&mut self, step: &Step, wanted: DVec3, line: &Line) -> Result<(), Violation> {
        self.ticks += 1;
        let tick = self.ticks;
        let verdict = |property, figures: Option<String>| match figures {
            Some(figures) => Err(Violation {
                property,
                tick,
                figures,
            }),
            None => Ok(()),
        };
        let feet = DVec3::from(line.feet);
        verdict(
            Property::Answers,
            (!feet.is_finite()).then(|| format!("the feet are at {feet}")),
        )?;
        self.site.allow_for(feet);
        if step.facing.is_some() {
            self.wanted_facing = Some(level_facing(step.facing, self.site.up));
        }
        if tick == 1 {
            // A box takes the first facing that it is given at once.
            let scene = self.site.scene;
            self.stance = self.site.stance(&Line {
                facing: scene.character.facing.or(step.facing).or(line.facing),
                ..Line::start(scene)
            });
        }
        let from = std::mem::replace(&mut self.stance, self.site.stance(line));
        let landed_at = if from.grounded {
            from.landed_at
        } else {
            Some(feet)
        };
        self.stance.landed_at = landed_at.filter(|at| at.distance(feet) <= self.site.skin);
        let (site, to) = (&self.site, &self.stance);
        if from.squeeze - site.skin > site.overlap_limit() {
            return Ok(());
        }
        let turn = turning::angle(from.place.facing, to.place.facing, site.up);
        let has_turned = site.build.turns() && turn.abs() > turning::NO_TURN;
        let motion = Move {
            from: &from,
            to,
            walk: site.across(wanted),
            rise: wanted.dot(site.up),
            turn: if has_turned { turn } else { 0.0 },
        };
        verdict(Property::EndsClear, overlap(site, to))?;
        verdict(
            if has_turned {
                Property::TurnsThroughNothing
            } else {
                Property::CrossesNothing
            },
            crossing::check(site, &motion, self.is_still),
        )?;
        // Growing may press the skin against a solid, which then pushes back.
        let resized = (to.place.height - from.place.height).abs() > site.noise;
        if !self.is_still || resized {
            self.rest = Rest::default();
            return Ok(());
        }
        let may_be_pushed = turning::may_be_pushed(site, &motion);
        if from.squeeze <= LOOSE_SKIN * site.skin {
            if !may_be_pushed {
                verdict(Property::NoFarther, overshoot(site, &motion))?;
            }
            verdict(
                Property::NoFreeHeight,
                climb::check(site, &motion, may_be_pushed),
            )?;
        }
        if !may_be_pushed {
            verdict(Property::NeverStuck, stall::check(site, &motion))?;
        }
        if let Some(wanted) = self.wanted_facing {
            verdict(Property::NeverStuck, turning::check(site, &motion, wanted))?;
        }
        if step.walk != [0.0; 3] || motion.rise >= 0.0 || has_turned {
            self.rest = Rest::default();
            return Ok(());
        }
        verdict(Property::Rests, self.rest.check(site, &motion))
    }
}

fn overlap(site: &Site, stance: &Stance) -> Option<String> {
    let depth = stance.squeeze - site.skin;
    (depth > site.overlap_limit()).then(|| format!("it ended {} inside a fixed solid", mm(depth)))
}

fn overshoot(
    site: &Site,
    &Move {
        from,
        to,
        walk,
        rise,
        ..
    }: &Move,
) -> Option<String> {
    let (went, asked) = (
        site.across(to.place.feet - from.place.feet).length(),
        walk.length(),
    );
    // In a long move it may leave the ground, slide down something steep and land again.
    let slide = if asked > site.radius { rise.abs() } else { 0.0 };
    let allowed = asked * 1.001 + slide + 2.0 * (from.squeeze + site.noise);
    let is_on_ground = |stance: &Stance| {
        stance.grounded && stance.touches.iter().any(|touch| site.is_ground(touch))
    };
    (went > allowed && rise <= 0.0 && is_on_ground(from) && is_on_ground(to)).then(|| {
        format!(
            "it went {} across up, and was asked for {}",
            mm(went),
            mm(asked)
        )
    })
}

impl Rest {
    fn check(&mut self, site: &Site, &Move { from, to, .. }: &Move) -> Option<String> {
        let drift = REST_DRIFT * site.radius + 2.0 * site.noise;
        if let Some(settled) = self.settled {
            let strayed = to.place.feet.distance(settled);
            return (strayed > drift || !to.grounded).then(|| {
                format!(
                    "with no input it is {} from where it settled, and grounded is {}",
                    mm(strayed),
                    to.grounded
                )
            });
        }
        self.grounded = if to.grounded { self.grounded + 1 } else { 0 };
        self.settled = (self.grounded >= SETTLING_TICKS).then_some(to.place.feet);
        let (start, ticks) = self.stretch.get_or_insert((from.place.feet, 0));
        *ticks += 1;
        let seconds = f64::from(*ticks) * site.scene.dt;
        if seconds < RESTING_TIME || *ticks < 2 * SETTLING_TICKS {
            return None;
        }
        let (went, fall) = (
            to.place.feet.distance(*start),
            site.scene.gravity * seconds * seconds / 2.0,
        );
        self.stretch = None;
        (self.settled.is_none() && went <= drift && fall > 100.0 * drift).then(|| {
            format!(
                "with no input it went only {} in {seconds:.2} s, yet does not stay grounded",
                mm(went)
            )
        })
    }
}
