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
        let clashes = match &field.modifiers {
            Some(modifiers) if modifiers.own.is_some() => {
                clashes_with_own(field.option.take(), modifiers)
            }
            Some(modifiers) => clashes_with_option(modifiers),
            None => Vec::new(),
        };
        let twice = field
            .option
            .as_ref()
            .and_then(|option| claim(option, holder, &mut mapped));
        if twice.is_some() {
            field.option = None;
        }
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

fn clashes_with_own(option: Option<Ident>, modifiers: &Modifiers) -> Vec<Error> {
    let mut errors = Vec::new();
    if let Some(option) = option {
        let message = format!("an `own` field sets no option; remove `{option}` or `own`");
        errors.push(Error::new(option.span(), message));
    }
    if let Some(with) = &modifiers.with {
        let message = "an `own` field has no option for `with` to convert it to";
        errors.push(Error::new_spanned(with, message));
    }
    if let (Some(_), Some((unit, _))) = (&modifiers.degrees, &modifiers.unit) {
        let message = "`degrees` and `unit` both give the field's unit";
        errors.push(Error::new(unit.span(), message));
    }
    errors
}

fn clashes_with_option(modifiers: &Modifiers) -> Vec<Error> {
    let mut errors = Vec::new();
    if let Some((unit, _)) = &modifiers.unit {
        let message = "only an `own` field takes `unit`";
        errors.push(Error::new(unit.span(), message));
    }
    if modifiers.with.is_none() {
        return errors;
    }
    if let Some(degrees) = &modifiers.degrees {
        let message = "`degrees` and `with` both convert the field; let the function give radians";
        errors.push(Error::new(degrees.span(), message));
    }
    if let Some(DefaultValue::Bare(default)) = &modifiers.default {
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
