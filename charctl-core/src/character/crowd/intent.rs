//! What a game wants of one member of a crowd.

use crate::backend::{Plain, Types};
use crate::character::moving::Order;
use crate::motor::Input;

/// How one character is to move in [`Crowd::move_each`](crate::Crowd::move_each).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Intent<T: Types = Plain> {
    /// By the motor, as in [`Character::drive`](crate::Character::drive).
    Input(Input<T>),
    /// By this many metres, as in [`Character::move_by`](crate::Character::move_by).
    Translation(T::Vector),
}

impl<T: Types> Intent<T> {
    pub(super) fn order(&self) -> Order<'_, T> {
        match self {
            Self::Input(input) => Order::Drive(input),
            Self::Translation(translation) => Order::By(*translation),
        }
    }
}
