//! Input written as text, for tests and screenshots.

use std::str::FromStr;

use crate::controls::{Action, BINDINGS, Controls};
use crate::game::DT;

/// The longest step, in seconds.
const LONGEST_STEP: f32 = 3600.0;

/// Steps between spaces: `KEY+KEY:SECONDS`, `KEY`, `wait:SECONDS`, `look:LEFT,UP` or `zoom:NOTCHES`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Script(Vec<(Controls, usize)>);

impl Script {
    /// The controls of each tick.
    pub(crate) fn ticks(&self) -> impl Iterator<Item = Controls> {
        self.0.iter().flat_map(|(first, ticks)| {
            let rest = Controls {
                held: first.held.clone(),
                ..Controls::default()
            };
            std::iter::once(first.clone()).chain(std::iter::repeat_n(rest, ticks - 1))
        })
    }
}

impl FromStr for Script {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let steps = text
            .split_whitespace()
            .map(|word| step(word).map_err(|cause| format!("in `{word}`: {cause}")));
        steps.collect::<Result<_, _>>().map(Self)
    }
}

fn step(word: &str) -> Result<(Controls, usize), String> {
    let (name, value) = word.split_once(':').unwrap_or((word, "0"));
    let (mut controls, mut seconds) = (Controls::default(), 0.0);
    match name {
        "look" => {
            let (left, up) = value.split_once(',').ok_or("write look:LEFT,UP")?;
            controls.turn = [number(left)?, number(up)?].map(f32::to_radians);
        }
        "zoom" => controls.zoom = number(value)?,
        "wait" => seconds = number(value)?,
        keys => {
            controls.held = keys.split('+').map(action).collect::<Result<_, _>>()?;
            controls.pressed = controls.held.clone();
            seconds = number(value)?;
        }
    }
    if !(0.0..=LONGEST_STEP).contains(&seconds) {
        return Err(format!("a step lasts from 0 to {LONGEST_STEP} seconds"));
    }
    Ok((controls, ((seconds / DT).round() as usize).max(1)))
}

fn number(text: &str) -> Result<f32, String> {
    let number = text.parse().ok().filter(|number: &f32| number.is_finite());
    number.ok_or_else(|| format!("`{text}` is not a number"))
}

fn action(key: &str) -> Result<Action, String> {
    let found = (BINDINGS.iter()).find(|(_, name, _)| name.eq_ignore_ascii_case(key));
    found.map(|&(action, ..)| action).ok_or_else(|| {
        let names: Vec<_> = BINDINGS.iter().map(|&(_, name, _)| name).collect();
        format!("`{key}` is not one of the keys: {}", names.join(" "))
    })
}
