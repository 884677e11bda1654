//! Judges whether a hit sticks. These are pure functions of a survey.
//!
//! `decide` picks the hit and the model, `leading_support` or `strict_predictive`. Each model
//! applies some of the `rules`, shares the checks in `entry`, and gives a `verdict`.

pub(super) mod decide;
mod entry;
mod leading_support;
mod rules;
mod strict_predictive;
#[cfg(test)]
mod tests;
pub(super) mod verdict;
