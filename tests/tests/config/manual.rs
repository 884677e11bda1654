//! Keeps the manual's tables of options the same as the core's.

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

/// The rows of the tables under the heading of each feature.
fn groups() -> Vec<Vec<&'static str>> {
    let (_, rest) = MANUAL.split_once("\n## The options").unwrap();
    let section = rest.split("\n## ").next().unwrap();
    let rows = |group: &'static str| group.lines().filter(|line| line.starts_with("| `"));
    let groups = section.split("\n### ").skip(1);
    groups.map(|group| rows(group).collect()).collect()
}

#[test]
fn the_manual_lists_exactly_the_cores_options() {
    let written = groups().concat();
    let rows: Vec<_> = Config::FIELDS.iter().map(row).collect();
    for row in &rows {
        let is_written = written.contains(&row.as_str());
        assert!(is_written, "docs/configuration.md lacks:\n{row}\n");
    }
    assert_eq!(written.len(), rows.len(), "it has a row too many");
}

#[test]
fn no_feature_has_over_ten_options_to_read() {
    assert!(groups().iter().all(|rows| rows.len() <= 10));
}
