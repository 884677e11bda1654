//! Reads a struct and its `#[controller]` attributes.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Data, DeriveInput, Error, Expr, ExprLit, Field, Ident, Lit, Meta, Path, RangeLimits,
    Result, Token, Type,
};

/// The game's struct.
pub(crate) struct Input<'a> {
    pub(crate) item: &'a DeriveInput,
    /// The name of the generated type.
    pub(crate) name: Ident,
    /// The path to the charctl crate that the game depends on.
    pub(crate) krate: Path,
    pub(crate) presets: Vec<Preset>,
    pub(crate) fields: Vec<MarkedField<'a>>,
}

/// An option with a fixed value and no field.
pub(crate) struct Preset {
    pub(crate) option: Ident,
    pub(crate) value: Expr,
}

/// A field that sets an option, or is the game's own.
pub(crate) struct MarkedField<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) ty: &'a Type,
    pub(crate) docs: Vec<&'a Expr>,
    /// `None` if it is the game's own, or a mistake hides which option was meant.
    pub(crate) option: Option<Ident>,
    /// `None` if they have a mistake, after which nothing else about the field can be judged.
    pub(crate) modifiers: Option<Modifiers>,
}

/// What follows the option in a field's attribute.
#[derive(Default)]
pub(crate) struct Modifiers {
    pub(crate) default: Option<DefaultValue>,
    pub(crate) range: Option<syn::ExprRange>,
    pub(crate) degrees: Option<Ident>,
    pub(crate) with: Option<Expr>,
    pub(crate) own: Option<Ident>,
    /// The word `unit`, and its symbol.
    pub(crate) unit: Option<(Ident, Expr)>,
}

/// A field's `default`.
pub(crate) enum DefaultValue {
    /// `default = value`.
    Given(Expr),
    /// A bare `default`.
    Bare(Ident),
}

const MODIFIERS: [&str; 6] = ["own", "default", "range", "degrees", "with", "unit"];

/// Reads all that can be read, and adds an error for all that cannot.
pub(crate) fn parse<'a>(item: &'a DeriveInput, krate: Path, errors: &mut Vec<Error>) -> Input<'a> {
    let (mut name, mut renamed_crate, mut presets) = (None, None, Vec::new());
    for entry in entries(&item.attrs, &item.ident, errors) {
        let read = match entry.key.to_string().as_str() {
            "name" => entry
                .value_as("name = HeroOptions")
                .and_then(|v| entry.set(&mut name, v)),
            "crate" => entry
                .value_as("crate = path")
                .and_then(|v| entry.set(&mut renamed_crate, v)),
            "preset" => parse_presets(&entry, &mut presets, errors),
            key => Err(entry.error(format!(
                "unknown modifier `{key}`; a struct takes `preset`, `name` and `crate`"
            ))),
        };
        errors.extend(read.err());
    }
    let fields = struct_fields(item)
        .map_err(|error| errors.push(error))
        .into_iter()
        .flatten();
    Input {
        item,
        name: name.unwrap_or_else(|| format_ident!("{}Config", item.ident)),
        krate: renamed_crate.unwrap_or(krate),
        presets,
        fields: fields
            .filter_map(|field| parse_field(field, &item.ident, errors))
            .collect(),
    }
}

fn struct_fields(item: &DeriveInput) -> Result<&syn::Fields> {
    let (span, kind) = match &item.data {
        Data::Struct(data) => return Ok(&data.fields),
        Data::Enum(data) => (data.enum_token.span, "an enum"),
        Data::Union(data) => (data.union_token.span, "a union"),
    };
    Err(Error::new(
        span,
        format!("`ControllerConfig` needs a struct, not {kind}"),
    ))
}

fn parse_presets(entry: &Entry, presets: &mut Vec<Preset>, errors: &mut Vec<Error>) -> Result<()> {
    let Body::List(list) = &entry.body else {
        return Err(entry.error("expected `preset(option = value)`"));
    };
    for preset in list {
        match preset.value(&format!("{} = value", preset.key)) {
            Ok(value) => presets.push(Preset {
                option: preset.key.clone(),
                value,
            }),
            Err(error) => errors.push(error),
        }
    }
    Ok(())
}

fn parse_field<'a>(
    field: &'a Field,
    owner: &Ident,
    errors: &mut Vec<Error>,
) -> Option<MarkedField<'a>> {
    let mark = field
        .attrs
        .iter()
        .find(|attr| attr.path().is_ident("controller"))?;
    let Some(ident) = &field.ident else {
        errors.push(Error::new_spanned(
            mark,
            "a marked field needs a name, for its getter and its key",
        ));
        return None;
    };
    let errors_before = errors.len();
    let mut entries = entries(&field.attrs, owner, errors).into_iter().peekable();
    let option = entries.next_if(Entry::is_option).map(|entry| entry.key);
    let mut modifiers = Modifiers::default();
    for entry in entries {
        errors.extend(modifiers.add(&entry).err());
    }
    let sound = errors.len() == errors_before;
    let is_named_after_option = sound && modifiers.own.is_none();
    Some(MarkedField {
        ident,
        ty: &field.ty,
        docs: field.attrs.iter().filter_map(doc_line).collect(),
        option: option.or_else(|| is_named_after_option.then(|| ident.clone())),
        modifiers: sound.then_some(modifiers),
    })
}

fn doc_line(attr: &Attribute) -> Option<&Expr> {
    let line = attr.meta.require_name_value().ok()?;
    line.path.is_ident("doc").then_some(&line.value)
}

impl Modifiers {
    fn add(&mut self, entry: &Entry) -> Result<()> {
        let key = entry.key.clone();
        match (key.to_string().as_str(), &entry.body) {
            ("default", Body::Bare) => entry.set(&mut self.default, DefaultValue::Bare(key)),
            ("default", _) => entry.set(
                &mut self.default,
                DefaultValue::Given(entry.value("default = value")?),
            ),
            ("range", _) => entry.set(&mut self.range, range(entry.value("range = min..=max")?)?),
            ("degrees", Body::Bare) => entry.set(&mut self.degrees, key),
            ("own", Body::Bare) => entry.set(&mut self.own, key),
            ("degrees" | "own", _) => Err(entry.error(format!("`{key}` takes no value"))),
            ("unit", _) => entry.set(&mut self.unit, (key, entry.value("unit = \"symbol\"")?)),
            ("with", _) => entry.set(&mut self.with, entry.value_as("with = function")?),
            (key, _) => Err(entry.error(format!(
                "unknown modifier `{key}`; a field takes its option or `own` first, then \
                 `default`, `range`, `degrees`, `with` or `unit`"
            ))),
        }
    }
}

fn range(expr: Expr) -> Result<syn::ExprRange> {
    match expr {
        Expr::Group(group) => range(*group.expr),
        Expr::Range(range)
            if range.end.is_none() || matches!(range.limits, RangeLimits::Closed(_)) =>
        {
            Ok(range)
        }
        _ => Err(Error::new_spanned(
            expr,
            "expected `min..=max`, `min..` or `..=max`",
        )),
    }
}

/// One of the comma-separated items of an attribute.
struct Entry {
    key: Ident,
    body: Body,
}

enum Body {
    /// `key`
    Bare,
    /// `key = value`
    Value(Box<Expr>),
    /// `key(entry, ...)`
    List(Punctuated<Entry, Token![,]>),
}

impl Parse for Entry {
    fn parse(input: ParseStream) -> Result<Self> {
        let key = Ident::parse_any(input)?;
        let body = if input.parse::<Option<Token![=]>>()?.is_some() {
            Body::Value(input.parse()?)
        } else if input.peek(syn::token::Paren) {
            let list;
            syn::parenthesized!(list in input);
            Body::List(Punctuated::parse_terminated(&list)?)
        } else {
            Body::Bare
        };
        Ok(Self { key, body })
    }
}

impl Entry {
    fn is_option(&self) -> bool {
        matches!(self.body, Body::Bare) && !MODIFIERS.iter().any(|modifier| self.key == modifier)
    }

    fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(self.key.span(), message)
    }

    /// The expression after `=`. `form` shows the user how the entry is written.
    fn value(&self, form: &str) -> Result<Expr> {
        match &self.body {
            Body::Value(value) => Ok((**value).clone()),
            _ => Err(self.error(format!("expected `{form}`"))),
        }
    }

    /// The name or path after `=`, which may be in quotes as serde's are.
    fn value_as<T: Parse>(&self, form: &str) -> Result<T> {
        let value = self.value(form)?;
        let parsed = match &value {
            Expr::Lit(ExprLit {
                lit: Lit::Str(text),
                ..
            }) => text.parse(),
            _ => syn::parse2(value.to_token_stream()),
        };
        parsed.map_err(|_| Error::new_spanned(value, format!("expected `{form}`")))
    }

    fn set<T>(&self, slot: &mut Option<T>, value: T) -> Result<()> {
        if slot.is_some() {
            return Err(self.error(format!("`{}` is given twice", self.key)));
        }
        *slot = Some(value);
        Ok(())
    }
}

/// The entries of every `#[controller]` among the attributes.
fn entries(attrs: &[Attribute], owner: &Ident, errors: &mut Vec<Error>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for attr in attrs
        .iter()
        .filter(|attr| attr.path().is_ident("controller"))
    {
        let parsed = match &attr.meta {
            Meta::Path(_) => continue,
            Meta::List(list) => Punctuated::<Entry, Token![,]>::parse_terminated
                .parse2(replace_self(list.tokens.clone(), owner)),
            Meta::NameValue(meta) => Err(Error::new_spanned(meta, "expected `controller(...)`")),
        };
        match parsed {
            Ok(list) => entries.extend(list),
            Err(error) => errors.push(error),
        }
    }
    entries
}

/// The expressions end up outside the game's struct, where `Self` would not mean it.
fn replace_self(tokens: TokenStream, owner: &Ident) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => {
            let mut owner = owner.clone();
            owner.set_span(ident.span());
            owner.into()
        }
        TokenTree::Group(group) => {
            let mut replaced = Group::new(group.delimiter(), replace_self(group.stream(), owner));
            replaced.set_span(group.span());
            replaced.into()
        }
        other => other,
    };
    tokens.into_iter().map(replace).collect()
}
