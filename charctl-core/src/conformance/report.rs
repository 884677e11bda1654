//! What the suite found.

use std::fmt;

use super::Feature;

/// Something that a backend must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Duty {
    /// A gather hands over every collider in its bounds, in its true shape.
    NothingMissed,
    /// After `refresh`, a gather sees colliders that were added since the last step.
    Refresh,
    /// A gather leaves out the character that asks.
    AskerLeftOut,
    /// A gather leaves out ignored and held bodies, and no others.
    IgnoredLeftOut,
    /// Sensors are marked, and handed over only when they are wanted.
    Sensors,
    /// An id names one thing for as long as it lives, and nothing after that.
    StableIds,
    /// Bodies and colliders are told where they are now, and removed ones not at all.
    CurrentPoses,
    /// A body's kind, mass, velocity and spin are told as they are now.
    CurrentMotion,
    /// A change is added to a body once, and wakes it.
    PushLandsOnce,
    /// An added force acts in the next step, and is told for as long as it lasts.
    Forces,
    /// The world's gravity is told.
    Gravity,
    /// A character's body is where it was placed, and pushes nothing.
    Avatars,
    /// With all of that together, a character gets about.
    Walking,
    /// Joints are told, and a change to a joined body is not lost.
    Joints,
    /// What is removed or switched off is absent, and what is not is there.
    Absence,
    /// The momentum of a tool that sticks in a character is handed over once.
    Blows,
    /// For capture: motion, inertia and colliders are told as they are now.
    CaptureState,
    /// For capture: a pose or a velocity that is set shows at once.
    CaptureChanges,
    /// For capture: a pin holds its tool, tells its load, and lets go.
    Pins,
    /// For capture: the segments of a step add up to one step.
    Segments,
    /// With all of that together, a tool sticks.
    Sticking,
    /// A cylinder's or a box's body has that shape, or the character is refused.
    Shapes,
}

impl fmt::Display for Duty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NothingMissed => "nothing near is missed",
            Self::Refresh => "refresh shows new colliders",
            Self::AskerLeftOut => "the asker is left out",
            Self::IgnoredLeftOut => "ignored bodies are left out",
            Self::Sensors => "sensors are marked",
            Self::StableIds => "ids are stable",
            Self::CurrentPoses => "poses are current",
            Self::CurrentMotion => "motion is current",
            Self::PushLandsOnce => "a push lands once",
            Self::Forces => "forces act and are told",
            Self::Gravity => "gravity is told",
            Self::Avatars => "avatars follow characters",
            Self::Walking => "a character gets about",
            Self::Joints => "joints are told and pushed through",
            Self::Absence => "disabled means absent",
            Self::Shapes => "flat shapes are built or refused",
            Self::Blows => "a blow is taken once",
            Self::CaptureState => "capture reads the present",
            Self::CaptureChanges => "capture's changes show",
            Self::Pins => "pins hold",
            Self::Segments => "segments add up",
            Self::Sticking => "a tool sticks",
        })
    }
}

/// How one check went.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It ran, and the backend did its duty.
    Passed,
    /// It did not run, for lack of this.
    Skipped(Feature),
    /// It ran. The text says what was expected, and what was found.
    Failed(String),
}

/// One check of one duty. It displays as a line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// The duty that it checks.
    pub duty: Duty,
    /// The case that it tries.
    pub name: &'static str,
    /// How it went.
    pub verdict: Verdict,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { duty, name, .. } = self;
        match &self.verdict {
            Verdict::Passed => write!(f, "passed   {duty}: {name}"),
            Verdict::Skipped(lacks) => write!(f, "skipped  {duty}: {name}: needs {lacks:?}"),
            Verdict::Failed(why) => write!(f, "FAILED   {duty}: {name}: {why}"),
        }
    }
}

/// Every check that [`run`](super::run) made. It displays as a line for each, and the totals.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "a report fails no test until `assert_passed` is called"]
pub struct Report {
    pub(super) checks: Vec<Check>,
}

impl Report {
    /// All of them, in the order run.
    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// Those that failed. One fault can fail several; mend the first one first.
    pub fn failures(&self) -> impl Iterator<Item = &Check> {
        let checks = self.checks.iter();
        checks.filter(|check| matches!(check.verdict, Verdict::Failed(_)))
    }

    /// Those that did not run.
    pub fn skipped(&self) -> impl Iterator<Item = &Check> {
        let checks = self.checks.iter();
        checks.filter(|check| matches!(check.verdict, Verdict::Skipped(_)))
    }

    /// Prints the report, and fails the test if a check failed.
    ///
    /// # Panics
    ///
    /// If a check failed.
    #[track_caller]
    pub fn assert_passed(&self) {
        println!("{self}");
        let failures: String = self.failures().map(|check| format!("\n{check}")).collect();
        assert!(
            failures.is_empty(),
            "the backend does not conform:{failures}"
        );
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for check in &self.checks {
            writeln!(f, "{check}")?;
        }
        let (failed, skipped) = (self.failures().count(), self.skipped().count());
        let passed = self.checks.len() - failed - skipped;
        write!(f, "{passed} passed, {failed} failed, {skipped} skipped")
    }
}
