#![doc = include_str!("../README.md")]
//!
//! The derive knows no option by name. It emits a path to a typed constant of the core under the
//! user's span, so rustc finds unknown options and wrong types, and the core's `const fn`s judge
//! the values.

mod expand;
mod parse;
mod validate;

use proc_macro::TokenStream;
use quote::quote;
use syn::{DeriveInput, Path, parse_macro_input, parse_quote};

/// Declares a derive whose generated code finds the core's items through `$krate`.
macro_rules! derive_for {
    ($derive:ident, $function:ident, $krate:ident) => {
        /// Generates a validated config from the marked fields of a game's own struct.
        ///
        /// For a struct `Hero` it generates `HeroConfig`, which has a getter for each marked field,
        /// `TryFrom<&Hero>`, `write_to(&mut Hero)`, `Into<Config>`, `Serialize`, `Deserialize`, the
        /// `ControllerConfig` trait, and `Default` if every marked field has a default.
        ///
        /// | `#[controller(...)]` on a field | Meaning |
        /// | --- | --- |
        /// | `OPTION`, first | The option of `Config` that it sets. Without it, the field's name |
        /// | `own`, in its place | It sets no option, but is stored, checked and listed as the rest |
        /// | `default = VALUE` | Its value when a file leaves it out |
        /// | `default` | The same, with the option's default, or an `own` field's type's |
        /// | `range = MIN..=MAX` | Narrows the range of its option or type. Either end may be left open |
        /// | `degrees` | The field is in degrees, and its option, if any, in radians |
        /// | `with = FUNCTION` | Converts the field, by value, to the option's type and unit |
        /// | `unit = "SYMBOL"` | The unit of an `own` field, for editors to show |
        ///
        /// | `#[controller(...)]` on the struct | Meaning |
        /// | --- | --- |
        /// | `preset(OPTION = VALUE, ...)` | Fixes options that have no field |
        /// | `name = NAME` | Names the generated type |
        /// | `crate = PATH` | Where this crate is, if the dependency is renamed |
        #[proc_macro_derive($derive, attributes(controller))]
        pub fn $function(input: TokenStream) -> TokenStream {
            derive(
                &parse_macro_input!(input as DeriveInput),
                parse_quote!(::$krate),
            )
            .into()
        }
    };
}

derive_for!(ControllerConfig, derive_for_core, charctl_core);
derive_for!(RapierControllerConfig, derive_for_rapier, charctl_rapier);
derive_for!(BevyControllerConfig, derive_for_bevy, charctl_bevy);

/// The type is generated even when there are errors, so that its uses do not add to them.
fn derive(item: &DeriveInput, krate: Path) -> proc_macro2::TokenStream {
    let mut errors = Vec::new();
    let mut input = parse::parse(item, krate, &mut errors);
    validate::validate(&mut input, &mut errors);
    let errors = errors.into_iter().map(syn::Error::into_compile_error);
    let expansion = expand::expand(&input);
    // Rustc hides unresolved names in a module that has a `compile_error!`, and unknown options are
    // such names. So each error gets a module of its own.
    quote!(#(const _: () = { mod error { #errors } };)* #expansion)
}
