//! Declares an enum that an option can have as its type.

/// Takes the enum with each variant's name in files: `Variant = "name",`. One variant is marked
/// `#[default]`. Binary formats store a variant's index, so a new one goes last.
macro_rules! choice {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident = $word:literal,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_attribute])* #[serde(rename = $word)] $variant,)+
        }

        const _: () = {
            use $crate::config::value::{Editable, Key};
            use $crate::config::{Rule, Value};

            const NAMES: &[&str] = &[$($word),+];

            impl Key<$name> {
                /// Drops the type.
                pub const fn value(self, value: $name) -> Value {
                    Value::Choice(NAMES[value as usize])
                }
            }

            impl Editable for $name {
                const RULE: Rule = Rule::Choice(NAMES);

                fn to_value(&self) -> Value {
                    Value::Choice(NAMES[*self as usize])
                }

                fn from_value(value: Value) -> Option<Self> {
                    match value {
                        $(Value::Choice($word) => Some(Self::$variant),)+
                        _ => None,
                    }
                }
            }
        };
    };
}

pub(super) use choice;
