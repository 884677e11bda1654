//! Who goes first, of two that are going the same way.
//!
//! By mass alone, a crowd that presses on a door forms an arch that holds for good. So the one
//! ahead has the right of way, and those behind back off for it. Both judge by the same two
//! presses, so they agree.

use std::cmp::Ordering;

use crate::backend::Press;
use crate::math::{V3, unit};

/// Headings with a cosine under this, about 145° apart, are opposed.
const OPPOSED: f32 = -0.8;
/// One that is over this many times as heavy or as fast as the one ahead pushes it on.
const IMPATIENT: f32 = 2.0;
/// One that is over this many times as heavy never backs off for it.
const OVERBEARING: f32 = 10.0;
/// Two whose line is within this sine, about 3°, of square to their way are abreast.
const ABREAST: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rank {
    Leads,
    /// It keeps behind, and backs off if it is pressed on.
    Follows,
    /// It pushes from behind, but backs off too.
    Hurries,
    /// Mass decides between them.
    Neither,
}

/// The rank of `own` beside `other`, which it is `away` from. `tie` decides for two abreast.
pub(super) fn rank(own: &Press, other: &Press, away: V3, tie: Ordering) -> Rank {
    let (Some(heading), Some(others)) = (unit(own.wanted), unit(other.wanted)) else {
        return Rank::Neither;
    };
    if heading.dot(&others) < OPPOSED {
        return Rank::Neither;
    }
    let lead = away.dot(&(heading + others).normalize());
    let order = if lead.abs() > ABREAST {
        lead.total_cmp(&0.0)
    } else {
        tie
    };
    let is_impatient = own.own_mass > IMPATIENT * other.own_mass
        || own.wanted.norm() > IMPATIENT * other.wanted.norm();
    match order {
        Ordering::Greater if other.own_mass <= OVERBEARING * own.own_mass => Rank::Leads,
        Ordering::Less if own.own_mass > OVERBEARING * other.own_mass => Rank::Neither,
        Ordering::Less if is_impatient => Rank::Hurries,
        Ordering::Less => Rank::Follows,
        _ => Rank::Neither,
    }
}
