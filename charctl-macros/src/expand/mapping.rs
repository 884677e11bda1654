//! Writes the items for one field or preset, through which rustc checks its attribute.
//!
//! Field number `i` gets `__MAPPING_i`, `__CODEC_i`, `__convert_i` and `__default_i`, and preset
//! number `i` gets `__PRESET_i`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{GenericArgument, Ident, PathArguments, Type};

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

/// The field's type. An own field's only compiles if it can be stored, and that of another with no
/// `with` if it is the option's.
pub(super) fn checked_type(input: &Input, field: &MarkedField) -> TokenStream {
    let (krate, ty) = (&input.krate, field.ty);
    if let Some(Modifiers { own: Some(_), .. }) = field.modifiers {
        return quote!(#krate::__derive::Checked<#ty, { #krate::__derive::storable::<#ty>() }>);
    }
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

/// Whether the type is written as a float or an optional one, which can be invalid with no range.
fn is_float(ty: &Type) -> bool {
    let last = match ty {
        Type::Group(group) => return is_float(&group.elem),
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    };
    last.is_some_and(|last| match &last.arguments {
        PathArguments::AngleBracketed(inner) if last.ident == "Option" => {
            matches!(inner.args.first(), Some(GenericArgument::Type(ty)) if is_float(ty))
        }
        _ => last.ident == "f32" || last.ident == "f64",
    })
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
    let start = match (&key, &field.modifiers) {
        (Some(key), _) => quote!(__charctl::Mapping::new(#key.field())),
        (None, Some(_)) => quote!(__charctl::Mapping::own(#codec.rule)),
        (None, None) => quote!(__charctl::Mapping::UNREADABLE),
    };
    let parts = match (&key, &field.modifiers) {
        (Some(key), Some(modifiers)) => FieldParts::for_option(&ty, key, modifiers, index),
        (None, Some(modifiers)) => FieldParts::own(&ty, is_float(field.ty), modifiers, index),
        (_, None) => FieldParts::unreadable(),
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

    fn for_option(
        ty: &TokenStream,
        key: &TokenStream,
        modifiers: &Modifiers,
        index: usize,
    ) -> Self {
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
        parts.add_range(modifiers, index);
        let is_checked = modifiers.with.is_none() || modifiers.range.is_some();
        parts.add_default(ty, is_checked, modifiers, index);
        parts
    }

    fn own(ty: &TokenStream, is_float: bool, modifiers: &Modifiers, index: usize) -> Self {
        let codec = item_name("CODEC", index);
        let mut parts = Self {
            converted: quote!((#codec.to_value)(__value)),
            ..Self::default()
        };
        if let Some((_, symbol)) = &modifiers.unit {
            parts.steps.extend(quote!(.unit(#symbol)));
        } else if modifiers.degrees.is_some() {
            parts.steps.extend(quote!(.unit("°")));
        }
        parts.add_range(modifiers, index);
        parts.add_default(ty, is_float || modifiers.range.is_some(), modifiers, index);
        parts
    }

    fn add_range(&mut self, modifiers: &Modifiers, index: usize) {
        let Some(range) = &modifiers.range else {
            return;
        };
        let mapping = item_name("MAPPING", index);
        let bound = |end: &Option<_>, open| end.as_ref().map_or(open, |e| quote!((#e) as f32));
        let low = bound(&range.start, quote!(f32::NEG_INFINITY));
        let high = bound(&range.end, quote!(f32::INFINITY));
        self.steps.extend(quote!(.range(#low, #high)));
        self.items.extend(report(
            quote!(#mapping.fault(__charctl::Part::Range)),
            range,
        ));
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

    /// `is_checked` says whether a given default has a rule to pass at compile time.
    fn add_default(
        &mut self,
        ty: &TokenStream,
        is_checked: bool,
        modifiers: &Modifiers,
        index: usize,
    ) {
        let [mapping, codec, erase, constant] =
            ["MAPPING", "CODEC", "erase", "DEFAULT"].map(|stem| item_name(stem, index));
        self.fallback = match &modifiers.default {
            None => quote!(__charctl::absent()),
            Some(DefaultValue::Bare(word)) => {
                self.steps.extend(quote!(.bare_default()));
                self.items.extend(report_value(&mapping, word));
                if modifiers.own.is_some() {
                    let value = quote_spanned!(word.span()=> ::core::default::Default::default());
                    quote!(::core::option::Option::Some(#value))
                } else {
                    quote!(#mapping.value.and_then(#codec.from_value))
                }
            }
            // With nothing to check, the value need not be constant, so it can be a `String`.
            Some(DefaultValue::Given(value)) if !is_checked => {
                quote!(let __default: #ty = #value; ::core::option::Option::Some(__default))
            }
            Some(DefaultValue::Given(value)) => {
                let erase = if modifiers.with.is_some() || modifiers.own.is_some() {
                    quote!(__charctl::Probe::<#ty>::value)
                } else {
                    quote!(#erase)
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
