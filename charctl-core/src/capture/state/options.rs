//! The options that a tip keeps.

use crate::{CaptureModel, Config, ConfigError};

/// The part of a [`Config`] that a hit is judged by, so that a thousand arrows stay small.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Options {
    pub capture_model: CaptureModel,
    pub max_angle: f32,
    pub capture_gap: f32,
    pub capture_overlap: f32,
    pub probe_length: f32,
    pub max_spin: f32,
    pub resistance: f32,
    pub max_depth: f32,
}

impl Options {
    pub(crate) fn of(config: &Config) -> Self {
        Self {
            capture_model: config.capture_model(),
            max_angle: config.max_angle(),
            capture_gap: config.capture_gap(),
            capture_overlap: config.capture_overlap(),
            probe_length: config.probe_length(),
            max_spin: config.max_spin(),
            resistance: config.resistance(),
            max_depth: config.max_depth(),
        }
    }

    pub(crate) fn is_strict(&self) -> bool {
        self.capture_model == CaptureModel::StrictPredictive
    }

    /// Checks loaded options against the same limits as a [`Config`].
    pub(crate) fn check(&self) -> Result<Config, ConfigError> {
        Config::builder()
            .max_angle(self.max_angle)
            .capture_gap(self.capture_gap)
            .capture_overlap(self.capture_overlap)
            .probe_length(self.probe_length)
            .max_spin(self.max_spin)
            .resistance(self.resistance)
            .max_depth(self.max_depth)
            .build()
    }
}
