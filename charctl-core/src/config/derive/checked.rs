//! Makes a field of the wrong type one error, however many traits that type lacks.

use std::fmt::Debug;
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Key;

/// `T`, once the expression given for `FITS` has compiled. If it has not, rustc takes this for a
/// type that is already reported, and is silent about all that is done with it.
pub type Checked<T, const FITS: bool> = <FieldType<T> as Gate<FITS>>::Type;

/// The type of a game's field.
pub struct FieldType<T>(PhantomData<T>);

impl<T> FieldType<T> {
    /// Its only value.
    pub const NEW: Self = Self(PhantomData);
}

/// Makes [`Checked`] depend on its constant.
pub trait Gate<const FITS: bool> {
    /// The field's type.
    type Type;
}

impl<T> Gate<true> for FieldType<T> {
    type Type = T;
}

/// Compiles only if the type has the traits that a game's own field needs.
pub const fn storable<T: Clone + Debug + PartialEq + Serialize + DeserializeOwned>() -> bool {
    true
}

impl<T> Key<T> {
    /// Compiles only if the field has the option's type.
    pub const fn accepts(self, _: FieldType<T>) -> bool {
        true
    }
}
