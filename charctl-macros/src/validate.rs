//! Finds the mistakes that take more than one entry to see, and need no knowledge of the options.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Error, GenericParam, Generics, Ident};

use crate::parse::{DefaultValue, Input, Modifiers};

/// Adds an error for each mistake, and takes it out of the input so that it causes no others.
pub(crate) fn validate(input: &mut Input, errors: &mut Vec<Error>) {
    let mut mapped = Vec::new();
    input.presets.retain(|preset| {
        let twice = claim(&preset.option, "a preset".into(), &mut mapped);
        twice.map(|error| errors.push(error)).is_none()
    });
    input.fields.retain_mut(|field| {
        let holder = format!("the field `{}`", field.ident.unraw());
        let twice = field
            .option
            .as_ref()
            .and_then(|option| claim(option, holder, &mut mapped));
        if twice.is_some() {
            field.option = None;
        }
        let clashes = field
            .modifiers
            .as_ref()
            .map(clashes_with_function)
            .unwrap_or_default();
        if twice.is_some() || !clashes.is_empty() {
            field.modifiers = None;
        }
        errors.extend(twice.into_iter().chain(clashes));

        let generic = uses_parameter(field.ty.to_token_stream(), &input.item.generics);
        if generic {
            let message = "the type of a marked field cannot use the struct's generic parameters";
            errors.push(Error::new_spanned(field.ty, message));
        }
        !generic
    });
}

/// Records who sets the option, unless something already does.
fn claim(option: &Ident, holder: String, mapped: &mut Vec<(Ident, String)>) -> Option<Error> {
    let name = option.unraw();
    if let Some((_, first)) = mapped.iter().find(|(taken, _)| *taken == name) {
        return Some(Error::new(
            option.span(),
            format!("`{name}` is already set by {first}"),
        ));
    }
    mapped.push((name, holder));
    None
}

fn clashes_with_function(modifiers: &Modifiers) -> Vec<Error> {
    let mut errors = Vec::new();
    if modifiers.with.is_none() {
        return errors;
    }
    if let Some(degrees) = &modifiers.degrees {
        let message = "`degrees` and `with` both convert the field; let the function give radians";
        errors.push(Error::new(degrees.span(), message));
    }
    if let Some(DefaultValue::OfOption(default)) = &modifiers.default {
        let message = "a field that has `with` needs its own default: `default = value`";
        errors.push(Error::new(default.span(), message));
    }
    errors
}

fn uses_parameter(tokens: TokenStream, generics: &Generics) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => uses_parameter(group.stream(), generics),
        TokenTree::Ident(ident) => generics.params.iter().any(|param| match param {
            GenericParam::Type(param) => param.ident == ident,
            GenericParam::Const(param) => param.ident == ident,
            GenericParam::Lifetime(param) => param.lifetime.ident == ident,
        }),
        _ => false,
    })
}
