//! The frozen forms of vectors, poses and ids, which every format shares. Never change these types.

use std::fmt;
use std::marker::PhantomData;

use nalgebra::{Isometry3, Scalar, UnitQuaternion, Vector3};
use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::backend;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(
    transparent,
    bound(deserialize = "S: Deserialize<'de> + Copy + Default")
)]
pub(crate) struct Vector<S = f32>(#[serde(deserialize_with = "exact_array")] [S; 3]);

/// x, y, z, w.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Quaternion(#[serde(deserialize_with = "exact_array")] [f32; 4]);

/// The layout of nalgebra's isometry, which allows unknown fields.
#[derive(Serialize, Deserialize)]
pub(crate) struct Isometry {
    rotation: Quaternion,
    translation: Vector,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BodyId(u64);

#[derive(Serialize, Deserialize)]
pub(crate) struct ColliderId(u64);

/// Converts each of a list of ids.
pub(crate) fn all<A, B: From<A>>(items: impl IntoIterator<Item = A>) -> Vec<B> {
    items.into_iter().map(B::from).collect()
}

impl<S: Scalar> From<Vector3<S>> for Vector<S> {
    fn from(live: Vector3<S>) -> Self {
        Self(live.into())
    }
}

impl<S: Scalar> From<Vector<S>> for Vector3<S> {
    fn from(stored: Vector<S>) -> Self {
        stored.0.into()
    }
}

impl From<UnitQuaternion<f32>> for Quaternion {
    fn from(live: UnitQuaternion<f32>) -> Self {
        Self(live.coords.into())
    }
}

impl From<Quaternion> for UnitQuaternion<f32> {
    fn from(stored: Quaternion) -> Self {
        // Normalising would change the last bits, and a replay with them.
        Self::new_unchecked(stored.0.into())
    }
}

impl From<Isometry3<f32>> for Isometry {
    fn from(live: Isometry3<f32>) -> Self {
        Self {
            rotation: live.rotation.into(),
            translation: live.translation.vector.into(),
        }
    }
}

impl From<Isometry> for Isometry3<f32> {
    fn from(stored: Isometry) -> Self {
        Self::from_parts(stored.translation.0.into(), stored.rotation.into())
    }
}

impl From<backend::BodyId> for BodyId {
    fn from(live: backend::BodyId) -> Self {
        Self(live.0)
    }
}

impl From<BodyId> for backend::BodyId {
    fn from(stored: BodyId) -> Self {
        Self(stored.0)
    }
}

impl From<backend::ColliderId> for ColliderId {
    fn from(live: backend::ColliderId) -> Self {
        Self(live.0)
    }
}

impl From<ColliderId> for backend::ColliderId {
    fn from(stored: ColliderId) -> Self {
        Self(stored.0)
    }
}

/// Refuses extra numbers. Serde's own arrays leave that to the format, and TOML ignores them.
fn exact_array<'de, D, S, const N: usize>(source: D) -> Result<[S; N], D::Error>
where
    D: Deserializer<'de>,
    S: Deserialize<'de> + Copy + Default,
{
    source.deserialize_tuple(N, Exact(PhantomData))
}

struct Exact<S, const N: usize>(PhantomData<S>);

impl<'de, S: Deserialize<'de> + Copy + Default, const N: usize> Visitor<'de> for Exact<S, N> {
    type Value = [S; N];

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{N} numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<[S; N], A::Error> {
        let wrong_length = |length| A::Error::invalid_length(length, &self);
        let mut numbers = [S::default(); N];
        for (index, number) in numbers.iter_mut().enumerate() {
            *number = seq.next_element()?.ok_or_else(|| wrong_length(index))?;
        }
        match seq.next_element::<S>()? {
            None => Ok(numbers),
            Some(_) => Err(wrong_length(N + 1)),
        }
    }
}
