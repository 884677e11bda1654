//! Keeps the manual's table of options the same as the core's.

use charctl_rapier::{Config, ControllerConfig, Field, Rule, Unit, Value};

const MANUAL: &str = include_str!("../../../docs/configuration.md");

fn number(field: &Field, number: f32) -> String {
    match field.unit() {
        Unit::Radians => format!("{}°", number.to_degrees().round()),
        _ if number >= 1e6 => format!("{number:e}"),
        _ => ((number * 1e4).round() / 1e4).to_string(),
    }
}

fn row(field: &Field) -> String {
    let default = match Config::default().value(field.name()).unwrap() {
        Value::Number(value) => number(field, value),
        other => other.to_string(),
    };
    let range = match field.rule() {
        Rule::Number { min, max, .. } => {
            format!("{} to {}", number(field, min), number(field, max))
        }
        other => other.to_string(),
    };
    format!(
        "| `{}` | {default} | {range} | {} |",
        field.name(),
        field.doc()
    )
}

#[test]
fn the_manual_lists_exactly_the_cores_options() {
    let (_, section) = MANUAL.split_once("## The options").unwrap();
    let written: Vec<_> = section
        .lines()
        .filter(|line| line.starts_with("| `"))
        .collect();
    let rows: Vec<_> = Config::FIELDS.iter().map(row).collect();
    assert!(
        written == rows,
        "the table in docs/configuration.md should be:\n{}\n",
        rows.join("\n")
    );
}
