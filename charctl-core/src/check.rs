//! Checks on the game's arguments, made before anything changes.

use crate::Error;
use crate::math::{V3, is_finite, unit};

/// No coordinate of a position may be larger, in metres.
pub(crate) const MAX_COORDINATE: f32 = 1e9;
/// No tick may be longer, in seconds.
const MAX_DT: f32 = 3600.0;

#[inline]
pub(crate) fn finite(name: &'static str, v: impl Into<V3>) -> Result<V3, Error> {
    let v = v.into();
    if is_finite(v) {
        Ok(v)
    } else {
        Err(Error::NotFinite { name })
    }
}

/// The unit vector along `v`.
pub(crate) fn direction(name: &'static str, v: impl Into<V3>) -> Result<V3, Error> {
    unit(finite(name, v)?).ok_or(Error::ZeroDirection { name })
}

#[inline]
pub(crate) fn number(name: &'static str, value: f32, min: f32, max: f32) -> Result<f32, Error> {
    if (min..=max).contains(&value) {
        Ok(value)
    } else if value.is_finite() {
        Err(Error::OutOfRange {
            name,
            value,
            min,
            max,
        })
    } else {
        Err(Error::NotFinite { name })
    }
}

/// A vector with no coordinate larger than `limit`.
pub(crate) fn bounded(name: &'static str, v: impl Into<V3>, limit: f32) -> Result<V3, Error> {
    let v = v.into();
    v.iter()
        .try_for_each(|&x| number(name, x, -limit, limit).map(drop))?;
    Ok(v)
}

/// For a place in a stored state. A character may have walked some way past where it could be put.
pub(crate) fn place(name: &'static str, v: V3) -> Result<V3, Error> {
    bounded(name, v, 1e3 * MAX_COORDINATE)
}

#[inline]
pub(crate) fn dt(dt: f32) -> Result<f32, Error> {
    number("dt", dt, 0.0, MAX_DT)
}

/// For a stored direction or rotation, given its length.
pub(crate) fn unit_length(name: &'static str, length: f32) -> Result<(), Error> {
    number(name, length, 0.99, 1.01).map(drop)
}
