//! [`Input`] through serde.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::envelope::{self, Format};
use super::plain::Vector;
use crate::backend::Types;
use crate::math::V3;
use crate::motor::Input;

/// Format version 1. Once a release has written it, never change this type.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct V1 {
    direction: Vector,
    run: bool,
    jump: bool,
    crouch: bool,
    free: bool,
    dash: bool,
    /// `None` while all of it is at its default, which keeps a usual input short.
    effects: Option<Effects>,
}

/// Part of [`V1`].
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Effects {
    acceleration: Vector,
    speed_scale: f32,
    gravity_scale: f32,
    root_motion: Option<Vector>,
}

impl<T: Types> Format for Input<T> {
    const NAME: &'static str = "Input";
    const HAS: &'static str = "the input has";
    const KEYS: &'static [&'static str] = &["version", "input"];

    fn read<'de, D: Deserializer<'de>>(_: usize, source: D) -> Result<Self, D::Error> {
        let (stored, live) = (V1::deserialize(source)?, |v: Vector| V3::from(v).into());
        let plain = Self {
            run: stored.run,
            jump: stored.jump,
            crouch: stored.crouch,
            free: stored.free,
            dash: stored.dash,
            ..Self::new(live(stored.direction))
        };
        Ok(stored.effects.map_or(plain, |effects| Self {
            acceleration: live(effects.acceleration),
            speed_scale: effects.speed_scale,
            gravity_scale: effects.gravity_scale,
            root_motion: effects.root_motion.map(live),
            ..plain
        }))
    }
}

impl<T: Types> Serialize for Input<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            direction,
            run,
            jump,
            crouch,
            free,
            dash,
            acceleration,
            speed_scale,
            gravity_scale,
            root_motion,
        } = *self;
        let stored = |v: T::Vector| Vector::from(Into::<V3>::into(v));
        let has_effects = (acceleration, speed_scale, gravity_scale, root_motion)
            != (V3::zeros().into(), 1.0, 1.0, None);
        let input = V1 {
            direction: stored(direction),
            run,
            jump,
            crouch,
            free,
            dash,
            effects: has_effects.then(|| Effects {
                acceleration: stored(acceleration),
                speed_scale,
                gravity_scale,
                root_motion: root_motion.map(stored),
            }),
        };
        envelope::save::<Self, S>(&input, serializer)
    }
}

impl<'de, T: Types> Deserialize<'de> for Input<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let input: Self = envelope::load(source)?;
        (input.checked())
            .map_err(|cause| D::Error::custom(format_args!("the input is invalid: {cause}")))?;
        Ok(input)
    }
}
