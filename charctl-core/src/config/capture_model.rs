//! The choice between the ways of judging a tip's hit.

use serde::{Deserialize, Serialize};

use super::value::Editable;
use super::{Rule, Value};

/// How a tip's hit on a penetrable surface is judged.
// Binary formats store a variant's index, so a new one goes last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CaptureModel {
    /// Forgiving, for blunt shapes: nearness is measured from the tool's farthest point into the
    /// surface. `leading_support` in files.
    #[default]
    LeadingSupport,
    /// Exact, for pointed shapes: the tip's true path is followed to the surface.
    /// `strict_predictive` in files.
    StrictPredictive,
}

impl CaptureModel {
    const ALL: [Self; 2] = [Self::LeadingSupport, Self::StrictPredictive];
    const NAMES: &[&str] = &["leading_support", "strict_predictive"];

    pub(super) const fn choice(self) -> Value {
        Value::Choice(Self::NAMES[self as usize])
    }
}

impl Editable for CaptureModel {
    const RULE: Rule = Rule::Choice(Self::NAMES);

    fn to_value(&self) -> Value {
        self.choice()
    }

    fn from_value(value: Value) -> Option<Self> {
        Self::ALL.into_iter().find(|model| model.choice() == value)
    }
}
