//! Writes the generated type and its impls.
//!
//! All but the type goes in an unnamed constant, where `__charctl` is the core's hidden module.

mod mapping;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Ident, Index};

use crate::parse::{Input, MarkedField};
use mapping::{checked_type, field_items, preset_items};

pub(crate) fn expand(input: &Input) -> TokenStream {
    let krate = &input.krate;
    let definition = definition(input);
    let fields = input
        .fields
        .iter()
        .enumerate()
        .map(|(i, field)| field_items(input, field, i));
    let presets = input
        .presets
        .iter()
        .enumerate()
        .map(|(i, preset)| preset_items(input, preset, i));
    let (field_mappings, preset_mappings) = (numbered("MAPPING", input), preset_names(input));
    let impls = [
        methods,
        conversions,
        standard_traits,
        serde_traits,
        editing,
        draft,
    ]
    .map(|write| write(input));
    quote! {
        #definition

        #[allow(dead_code, unused_imports, private_interfaces)]
        const _: () = {
            use #krate::__derive as __charctl;
            use __charctl::OpaqueType as _;

            const __ALL: &[__charctl::Mapping] = &[#(#preset_mappings,)* #(#field_mappings,)*];
            const __FIELDS: &[__charctl::Field] = &[#(#field_mappings.field),*];
            #(#presets)*
            #(#fields)*
            #(#impls)*
        };
    }
}

fn item_name(stem: &str, index: usize) -> Ident {
    format_ident!("__{stem}_{index}")
}

/// The name of one kind of item, for each field.
fn numbered(stem: &str, input: &Input) -> Vec<Ident> {
    (0..input.fields.len())
        .map(|index| item_name(stem, index))
        .collect()
}

fn preset_names(input: &Input) -> Vec<Ident> {
    (0..input.presets.len())
        .map(|index| item_name("PRESET", index))
        .collect()
}

fn idents<'a>(input: &Input<'a>) -> Vec<&'a Ident> {
    input.fields.iter().map(|field| field.ident).collect()
}

fn types(input: &Input) -> Vec<TokenStream> {
    input
        .fields
        .iter()
        .map(|field| checked_type(input, field))
        .collect()
}

fn keys(input: &Input) -> Vec<String> {
    input
        .fields
        .iter()
        .map(|field| field.ident.unraw().to_string())
        .collect()
}

fn indices(input: &Input) -> Vec<Index> {
    (0..input.fields.len()).map(Index::from).collect()
}

fn definition(input: &Input) -> TokenStream {
    let Input {
        name, krate, item, ..
    } = input;
    let (vis, idents) = (&item.vis, idents(input));
    let types = types(input);
    let doc = format!(
        "The controller options of a `{}`, always valid.",
        item.ident.unraw()
    );
    quote! {
        #[doc = #doc]
        #[derive(::core::clone::Clone, ::core::cmp::PartialEq)]
        #[allow(dead_code)]
        #vis struct #name {
            #(#idents: #types,)*
            __config: #krate::__derive::Config,
        }
    }
}

fn getter(input: &Input, field: &MarkedField) -> TokenStream {
    let (ident, ty, docs) = (field.ident, field.ty, &field.docs);
    let (vis, checked) = (&input.item.vis, checked_type(input, field));
    let fallback = docs.is_empty().then(|| match &field.option {
        Some(option) => format!("The `{option}` option."),
        None => format!("The game's own `{}`.", ident.unraw()),
    });
    let fallback = fallback.into_iter();
    quote! {
        #(#[doc = #docs])*
        #(#[doc = #fallback])*
        #[inline]
        #[must_use]
        #vis fn #ident(&self) -> #ty { <#checked as ::core::clone::Clone>::clone(&self.#ident) }
    }
}

fn methods(input: &Input) -> TokenStream {
    let (name, vis, owner) = (&input.name, &input.item.vis, &input.item.ident);
    let (parameters, arguments, bounds) = input.item.generics.split_for_impl();
    let getters = input.fields.iter().map(|field| getter(input, field));
    let (idents, types) = (idents(input), types(input));
    quote! {
        impl #name {
            #(#getters)*

            /// Copies the values into the marked fields of `target`, and leaves its others alone.
            #[allow(unused_variables)]
            #vis fn write_to #parameters (&self, target: &mut #owner #arguments) #bounds {
                #(target.#idents = <#types as ::core::clone::Clone>::clone(&self.#idents);)*
            }
        }
    }
}

/// A draft that has the marked fields of `source`.
fn draft_of(source: TokenStream, input: &Input) -> TokenStream {
    let (idents, types) = (idents(input), types(input));
    quote!(__Draft(#(
        ::core::option::Option::Some(<#types as ::core::clone::Clone>::clone(&#source.#idents))
    ),*))
}

fn conversions(input: &Input) -> TokenStream {
    let (name, owner) = (&input.name, &input.item.ident);
    let (parameters, arguments, bounds) = input.item.generics.split_for_impl();
    let draft = draft_of(quote!(__source), input);
    quote! {
        #[automatically_derived]
        impl #parameters ::core::convert::TryFrom<&#owner #arguments> for #name #bounds {
            type Error = __charctl::ConfigError;

            fn try_from(__source: &#owner #arguments) -> ::core::result::Result<Self, Self::Error> {
                __charctl::Draft::finish(#draft)
            }
        }

        #[automatically_derived]
        impl ::core::convert::From<#name> for __charctl::Config {
            fn from(config: #name) -> Self { config.__config }
        }

        #[automatically_derived]
        impl ::core::convert::From<&#name> for __charctl::Config {
            fn from(config: &#name) -> Self { config.__config }
        }
    }
}

fn standard_traits(input: &Input) -> TokenStream {
    let (name, idents, keys) = (&input.name, idents(input), keys(input));
    let has_default = |field: &MarkedField| {
        field
            .modifiers
            .as_ref()
            .is_none_or(|given| given.default.is_some())
    };
    let default = input.fields.iter().all(has_default).then(|| {
        quote! {
            #[automatically_derived]
            impl ::core::default::Default for #name {
                fn default() -> Self { __charctl::defaults::<__Draft>() }
            }
        }
    });
    quote! {
        #default

        #[automatically_derived]
        impl ::core::fmt::Debug for #name {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                formatter.debug_struct(<__Draft as __charctl::Draft>::NAME)
                    #(.field(#keys, &self.#idents))*
                    .finish()
            }
        }
    }
}

fn serde_traits(input: &Input) -> TokenStream {
    let [codecs, defaults] = ["CODEC", "default"].map(|stem| numbered(stem, input));
    let (name, idents, keys) = (&input.name, idents(input), keys(input));
    quote! {
        #[automatically_derived]
        impl __charctl::serde::Serialize for #name {
            fn serialize<__S: __charctl::serde::Serializer>(
                &self,
                serializer: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                __charctl::Writer::begin::<__Draft>(serializer)?
                    #(.marked_field(#keys, &self.#idents, &#codecs, #defaults)?)*
                    .end()
            }
        }

        #[automatically_derived]
        impl<'de> __charctl::serde::Deserialize<'de> for #name {
            fn deserialize<__D: __charctl::serde::Deserializer<'de>>(
                source: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                __charctl::deserialize::<__Draft, __D>(source)
            }
        }
    }
}

fn editing(input: &Input) -> TokenStream {
    let (name, idents, codecs) = (&input.name, idents(input), numbered("CODEC", input));
    let draft = draft_of(quote!(self), input);
    quote! {
        #[automatically_derived]
        impl __charctl::ControllerConfig for #name {
            const FIELDS: &'static [__charctl::Field] = __FIELDS;

            fn value(&self, field: &str) -> ::core::option::Option<__charctl::Value> {
                let values: &[__charctl::Value] = &[#((#codecs.to_value)(&self.#idents)),*];
                values.get(__charctl::index_of(__FIELDS, field)?).copied()
            }

            fn set_value(
                &mut self,
                field: &str,
                value: __charctl::Value,
            ) -> ::core::result::Result<(), __charctl::ConfigError> {
                *self = __charctl::edit(#draft, field, value)?;
                ::core::result::Result::Ok(())
            }

            fn load<'de, __D: __charctl::serde::Deserializer<'de>>(
                source: __D,
            ) -> ::core::result::Result<::core::result::Result<Self, __charctl::ConfigError>, __D::Error> {
                __charctl::load::<__Draft, __D>(source)
            }
        }
    }
}

fn draft(input: &Input) -> TokenStream {
    let (name, idents, keys, indices) = (&input.name, idents(input), keys(input), indices(input));
    let [codecs, converts, defaults, taken] =
        ["CODEC", "convert", "default", "taken"].map(|stem| numbered(stem, input));
    let (type_name, presets) = (name.unraw().to_string(), preset_names(input));
    let types = types(input);
    quote! {
        #[derive(::core::default::Default)]
        struct __Draft(#(::core::option::Option<#types>),*);

        #[automatically_derived]
        #[allow(unused_mut, unused_variables)]
        impl __charctl::Draft for __Draft {
            type Valid = #name;
            const NAME: &'static str = #type_name;
            const FIELDS: &'static [__charctl::Field] = __FIELDS;
            const KEYS: &'static [&'static str] = &[#(#keys),*];

            fn read<'de, __A: __charctl::serde::de::MapAccess<'de>>(
                &mut self,
                index: usize,
                entry: __charctl::Entry<'_, __A>,
            ) -> ::core::result::Result<(), __A::Error> {
                #(if index == #indices {
                    self.#indices = ::core::option::Option::Some(entry.value()?);
                    return ::core::result::Result::Ok(());
                })*
                ::core::result::Result::Ok(())
            }

            fn set(&mut self, index: usize, value: __charctl::Value) -> ::core::option::Option<()> {
                #(if index == #indices {
                    self.#indices = ::core::option::Option::Some((#codecs.from_value)(value)?);
                })*
                ::core::option::Option::Some(())
            }

            fn finish(self) -> ::core::result::Result<#name, __charctl::ConfigError> {
                let mut check = <__charctl::Check as ::core::default::Default>::default();
                #(#presets.preset(&mut check);)*
                #(let #taken = check.take(
                    &__FIELDS[#indices],
                    self.#indices.or_else(#defaults),
                    #codecs.to_value,
                    #converts,
                );)*
                ::core::result::Result::Ok(#name { __config: check.finish()?, #(#idents: #taken?),* })
            }
        }
    }
}
