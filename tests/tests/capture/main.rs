//! Tools that stick, in a Rapier world. The rules alone are tested beside their code.

mod bad_input;
mod bystanders;
mod character;
mod course;
mod filters;
mod history;
mod joints;
#[path = "../common/json.rs"]
mod json;
mod range;
mod rollback;
mod stuck;
mod throws;
mod units;
