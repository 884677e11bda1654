//! Writes the items for one field or preset, through which rustc checks its attribute.
//!
//! Field number `i` gets `__MAPPING_i`, `__CODEC_i`, `__convert_i` and `__default_i`, and preset
//! number `i` gets `__PRESET_i`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Ident;
use syn::ext::IdentExt;

use super::item_name;
use crate::parse::{DefaultValue, Input, MarkedField, Modifiers, Preset};

/// The spans of the first and the last token. Stable Rust cannot join them, but an expression
/// that starts with one and ends with the other covers both.
fn ends(tokens: &impl ToTokens) -> (Span, Span) {
    let mut spans = tokens
        .to_token_stream()
        .into_iter()
        .map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    (first, spans.last().unwrap_or(first))
}

/// The core's typed constant for the option.
fn option_key(input: &Input, option: &Ident) -> TokenStream {
    let krate = &input.krate;
    quote!(#krate::__derive::options::#option)
}

/// The field's type, which for a field with no `with` only compiles if it is the option's.
pub(super) fn checked_type(input: &Input, field: &MarkedField) -> TokenStream {
    let (krate, ty) = (&input.krate, field.ty);
    let (Some(option), Some(Modifiers { with: None, .. })) = (&field.option, &field.modifiers)
    else {
        return quote!(#ty);
    };
    let (key, value) = (option_key(input, option), Ident::new("__field", ends(ty).0));
    quote!(#krate::__derive::Checked<#ty, {
        let #value = #krate::__derive::FieldType::<#ty>::NEW;
        #key.accepts(#value)
    }>)
}

/// Fails the build at the user's tokens if the constant `Message` is not empty.
fn report(message: TokenStream, at: &impl ToTokens) -> TokenStream {
    let (first, last) = ends(at);
    let arguments = quote_spanned!(last=> ("{}", __text));
    let text = Ident::new("__text", last);
    let panic = quote_spanned!(first=> ::core::panic! #arguments);
    quote! {
        const _: () = if let ::core::option::Option::Some(#text) = #message.text() { #panic };
    }
}

fn report_value(mapping: &Ident, at: &impl ToTokens) -> TokenStream {
    let alone = report(quote!(#mapping.fault(__charctl::Part::Value)), at);
    let across = report(quote!(#mapping.conflict(__ALL)), at);
    quote!(#alone #across)
}

pub(super) fn preset_items(
    input: &Input,
    Preset { option, value }: &Preset,
    index: usize,
) -> TokenStream {
    let (name, key) = (item_name("PRESET", index), option_key(input, option));
    let reports = report_value(&name, value);
    quote! {
        const #name: __charctl::Mapping =
            __charctl::Mapping::new(#key.field()).value(#key.value(#value));
        #reports
    }
}

pub(super) fn field_items(input: &Input, field: &MarkedField, index: usize) -> TokenStream {
    let [mapping, codec, convert, default] =
        ["MAPPING", "CODEC", "convert", "default"].map(|stem| item_name(stem, index));
    let (ty, docs) = (checked_type(input, field), &field.docs);
    let (owner, name) = (
        input.item.ident.unraw().to_string(),
        field.ident.unraw().to_string(),
    );
    let key = field
        .option
        .as_ref()
        .map(|option| option_key(input, option));
    let start = match &key {
        Some(key) => quote!(__charctl::Mapping::new(#key.field())),
        None => quote!(__charctl::Mapping::UNREADABLE),
    };
    let parts = match (&key, &field.modifiers) {
        (Some(key), Some(modifiers)) => FieldParts::new(&ty, key, modifiers, index),
        _ => FieldParts::unreadable(),
    };
    let FieldParts {
        steps,
        items,
        converted,
        fallback,
    } = parts;
    quote! {
        const #mapping: __charctl::Mapping =
            #start.named(#owner, #name, ::core::concat!(#(#docs),*)) #steps;
        const #codec: __charctl::Codec<#ty> = __charctl::Probe::<#ty>::CODEC;
        fn #convert(__value: &#ty) -> __charctl::Value { #converted }
        fn #default() -> ::core::option::Option<#ty> { #fallback }
        #items
    }
}

/// The code that depends on a field's modifiers.
#[derive(Default)]
struct FieldParts {
    /// The calls that apply them to the field's `Mapping`.
    steps: TokenStream,
    /// Helpers and compile-time checks.
    items: TokenStream,
    /// The option's `Value`, from a reference to the field called `__value`.
    converted: TokenStream,
    /// The field's value, if it has one, when a file leaves it out.
    fallback: TokenStream,
}

impl FieldParts {
    /// For a field whose mistake already fails the build.
    fn unreadable() -> Self {
        let never = quote!(::core::unreachable!());
        Self {
            converted: never.clone(),
            fallback: never,
            ..Self::default()
        }
    }

    fn new(ty: &TokenStream, key: &TokenStream, modifiers: &Modifiers, index: usize) -> Self {
        let mut parts = Self::default();
        let mapping = item_name("MAPPING", index);
        parts.add_conversion(ty, key, modifiers, index);
        if let Some(degrees) = &modifiers.degrees {
            parts.steps.extend(quote!(.degrees()));
            parts.items.extend(report(
                quote!(#mapping.fault(__charctl::Part::Degrees)),
                degrees,
            ));
        }
        if let Some(range) = &modifiers.range {
            let bound = |end: &Option<_>, open| end.as_ref().map_or(open, |e| quote!((#e) as f32));
            let low = bound(&range.start, quote!(f32::NEG_INFINITY));
            let high = bound(&range.end, quote!(f32::INFINITY));
            parts.steps.extend(quote!(.range(#low, #high)));
            parts.items.extend(report(
                quote!(#mapping.fault(__charctl::Part::Range)),
                range,
            ));
        }
        parts.add_default(ty, modifiers, index);
        parts
    }

    fn add_conversion(
        &mut self,
        ty: &TokenStream,
        key: &TokenStream,
        modifiers: &Modifiers,
        index: usize,
    ) {
        let codec = item_name("CODEC", index);
        let clone = quote!(::core::clone::Clone::clone(__value));
        if let Some(with) = &modifiers.with {
            self.steps.extend(quote!(.with(#codec.rule)));
            let (first, last) = ends(with);
            let (function, argument) =
                (Ident::new("__with", first), quote_spanned!(last=> (#clone)));
            self.converted = quote! {
                let #function: fn(#ty) -> _ = #with;
                #key.value(#function #argument)
            };
        } else {
            let erase = item_name("erase", index);
            self.items.extend(quote! {
                const fn #erase(__value: #ty) -> __charctl::Value { #key.value(__value) }
            });
            self.converted = quote!(#erase(#clone));
        }
    }

    fn add_default(&mut self, ty: &TokenStream, modifiers: &Modifiers, index: usize) {
        let [mapping, codec, erase, constant] =
            ["MAPPING", "CODEC", "erase", "DEFAULT"].map(|stem| item_name(stem, index));
        self.fallback = match &modifiers.default {
            None => quote!(__charctl::absent()),
            Some(DefaultValue::OfOption(word)) => {
                self.steps.extend(quote!(.option_default()));
                self.items.extend(report_value(&mapping, word));
                quote!(#mapping.value.and_then(#codec.from_value))
            }
            // Nothing can be checked before the function runs, so the value need not be constant.
            Some(DefaultValue::Given(value))
                if modifiers.with.is_some() && modifiers.range.is_none() =>
            {
                quote!(let __default: #ty = #value; ::core::option::Option::Some(__default))
            }
            Some(DefaultValue::Given(value)) => {
                let erase = match modifiers.with {
                    Some(_) => quote!(__charctl::Probe::<#ty>::value),
                    None => quote!(#erase),
                };
                self.steps.extend(quote!(.value(#erase(#constant))));
                self.items.extend([
                    quote!(const #constant: #ty = #value;),
                    report_value(&mapping, value),
                ]);
                quote!(::core::option::Option::Some(#constant))
            }
        };
    }
}
