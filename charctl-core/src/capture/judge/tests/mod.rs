//! Whole hits, judged with no world.

mod judging;
mod leading_support;
mod strict_predictive;
