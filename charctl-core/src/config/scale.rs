//! A config in another unit of length.

use super::check::Check;
use super::table::OPTIONS;
use super::{Config, ConfigError, ControllerConfig, Unit, Value};

impl Config {
    /// The same options for a world in which a metre is `length_unit` long: 100 for centimetres.
    /// Every length, speed, acceleration and force is multiplied by it. Masses, times and angles
    /// stay.
    ///
    /// ```
    /// # use charctl_core::Config;
    /// let config = Config::builder().walk_speed(5.0).build()?.scaled(100.0)?;
    /// assert_eq!((config.walk_speed(), config.push_mass()), (500.0, 80.0));
    /// # Ok::<(), charctl_core::ConfigError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Every option that this takes out of its range.
    pub fn scaled(&self, length_unit: f32) -> Result<Self, ConfigError> {
        let mut check = Check::default();
        for (slot, field) in OPTIONS.iter().enumerate() {
            match self.value(field.name) {
                Some(Value::Number(number)) if field.unit.has_length() => {
                    check.option(slot, Value::Number(number * length_unit));
                }
                Some(value) => check.option(slot, value),
                None => {}
            }
        }
        check.finish()
    }
}

impl Unit {
    /// Whether it is proportional to the unit of length.
    const fn has_length(self) -> bool {
        // No wildcard, so that a new unit must be placed.
        match self {
            Self::Metres | Self::MetresPerSecond | Self::MetresPerSecondSquared | Self::Newtons => {
                true
            }
            Self::None
            | Self::Seconds
            | Self::Kilograms
            | Self::Radians
            | Self::RadiansPerSecond
            | Self::Degrees
            | Self::Custom => false,
        }
    }
}
