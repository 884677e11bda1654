//! What a step tells the game.

use std::fmt;

use crate::backend::{Plain, Types};

/// Something that happened to a tool. `Display` gives a sentence for a log or a debug panel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CaptureEvent<T: Types = Plain> {
    /// It stuck.
    #[non_exhaustive]
    Captured {
        /// The tool's body.
        tool: T::Body,
        /// What it is in.
        target: T::Collider,
        /// Where it went in, in metres in the world.
        point: T::Vector,
        /// The surface's outward unit normal there.
        normal: T::Vector,
        /// Between the tip's axis and the inward normal, in radians.
        angle: f32,
        /// Of the tip along its axis, relative to the target, in m/s.
        speed: f32,
    },
    /// It came loose.
    #[non_exhaustive]
    Released {
        /// The tool's body.
        tool: T::Body,
        /// What it was in.
        target: T::Collider,
        /// What loosened it.
        cause: Release,
    },
    /// It hit something, and is left to bounce or slide.
    #[non_exhaustive]
    Rejected {
        /// The tool's body.
        tool: T::Body,
        /// What it hit: the blocker, if it was blocked.
        collider: T::Collider,
        /// The first rule that it broke.
        reason: Rejection,
    },
}

impl<T: Types> fmt::Display for CaptureEvent<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Captured { angle, speed, .. } => {
                write!(f, "stuck at {speed:.1} m/s and {}", Degrees(*angle))
            }
            Self::Released { cause, .. } => write!(f, "came loose: {cause}"),
            Self::Rejected { reason, .. } => write!(f, "did not stick: {reason}"),
        }
    }
}

/// Why a stuck tool came loose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Release {
    /// [`Tips::release`](super::Tips::release) or [`Tips::remove`](super::Tips::remove).
    Called,
    /// An outward pull above `resistance`, or a character's grab.
    Pulled,
    /// The game teleported the tool, or made it fixed or kinematic.
    Moved,
    /// The tool, the target or the joint between them is gone.
    Removed,
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Called => "released",
            Self::Pulled => "pulled out",
            Self::Moved => "moved away",
            Self::Removed => "the tool or its target was removed",
        })
    }
}

/// Why a hit did not stick. `Display` gives the figures, as in "angle 47°, limit 40°".
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Rejection {
    /// The collider is not marked penetrable.
    NotPenetrable,
    /// The axis was too far from the inward normal. A hit with the back has an angle near π.
    #[non_exhaustive]
    Angle {
        /// In radians.
        angle: f32,
        /// `max_angle`, in radians.
        limit: f32,
    },
    /// The tip was not moving both along its axis and into the surface.
    #[non_exhaustive]
    Motion {
        /// In m/s.
        axial: f32,
        /// In m/s.
        inward: f32,
    },
    /// Too much of the velocity lay outside the wedge between the axis and the inward normal.
    #[non_exhaustive]
    Slip {
        /// In m/s.
        speed: f32,
        /// In m/s.
        limit: f32,
    },
    /// It turned too fast, relative to the target.
    #[non_exhaustive]
    Spin {
        /// In rad/s.
        spin: f32,
        /// `max_spin`, in rad/s.
        limit: f32,
    },
    /// The tool touched the target, but its axis does not enter it.
    NoEntry,
    /// The leading support was too far short of the surface.
    #[non_exhaustive]
    TooFar {
        /// In metres.
        gap: f32,
        /// `capture_gap`, in metres.
        limit: f32,
    },
    /// It was already too far into the surface.
    #[non_exhaustive]
    TooDeep {
        /// In metres.
        depth: f32,
        /// In metres.
        limit: f32,
    },
    /// The surface faces one way where the tool touched, and another where the axis enters.
    #[non_exhaustive]
    NormalsDisagree {
        /// In radians.
        angle: f32,
        /// In radians.
        limit: f32,
    },
    /// Some other part of the tool landed first.
    #[non_exhaustive]
    NotLeading {
        /// For `LeadingSupport`, how far behind the tip that part is. For `StrictPredictive`, how
        /// far the tip is from the tool's leading surface. In metres.
        distance: f32,
        /// In metres.
        limit: f32,
    },
    /// Another solid was in the way.
    Blocked,
    /// It has been blocked, and has not drawn back since.
    #[non_exhaustive]
    MustRetreat {
        /// How far it has yet to go, in metres.
        distance: f32,
    },
    /// It arrived at another triangle or child of the target than was predicted.
    OtherPart,
    /// The crossing could not be verified within a bound of the search.
    Unverified(SearchBound),
}

/// A bound on the search for a crossing in one segment of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SearchBound {
    /// 32 sub-shapes along the tip's path.
    Candidates,
    /// 50 ms ahead.
    Time,
    /// 4 m of travel.
    Reach,
    /// 8 pieces of path, each with a sixteenth of a turn.
    Turn,
    /// More pieces than one gather holds, or a shape that the backend cannot read.
    Geometry,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let over = |f: &mut fmt::Formatter<'_>, name, value: f32, limit: f32, unit| {
            let [value, limit] = apart(value, limit);
            write!(f, "{name} {value}{unit}, limit {limit}{unit}")
        };
        match *self {
            Self::NotPenetrable => f.write_str("the surface is not marked penetrable"),
            Self::Angle { angle, limit } => {
                over(f, "angle", angle.to_degrees(), limit.to_degrees(), "°")
            }
            Self::Motion { axial, inward } => write!(
                f,
                "the tip moved {axial:.2} m/s along its axis and {inward:.2} m/s into the surface, \
                 and both must be above 0"
            ),
            Self::Slip { speed, limit } => over(f, "sideways slip", speed, limit, " m/s"),
            Self::Spin { spin, limit } => over(f, "spin", spin, limit, " rad/s"),
            Self::NoEntry => f.write_str("the tool touched the target, but its axis missed it"),
            Self::TooFar { gap, limit } => over(f, "gap", gap * 1e3, limit * 1e3, " mm"),
            Self::TooDeep { depth, limit } => {
                over(f, "already in by", depth * 1e3, limit * 1e3, " mm")
            }
            Self::NormalsDisagree { angle, limit } => {
                let name = "from the touch to the entry the surface turns by";
                over(f, name, angle.to_degrees(), limit.to_degrees(), "°")
            }
            Self::NotLeading { distance, limit } => over(
                f,
                "the tip did not land first: off by",
                distance * 1e3,
                limit * 1e3,
                " mm",
            ),
            Self::Blocked => f.write_str("another solid was in the way"),
            Self::MustRetreat { distance } => {
                write!(
                    f,
                    "it was blocked before, and must draw back {:.1} mm",
                    distance * 1e3
                )
            }
            Self::OtherPart => f.write_str("it reached another part of the target than predicted"),
            Self::Unverified(bound) => write!(f, "the crossing could not be verified: {bound}"),
        }
    }
}

impl fmt::Display for SearchBound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Candidates => "over 32 sub-shapes lie on the tip's path",
            Self::Time => "it is over 50 ms ahead",
            Self::Reach => "it is over 4 m ahead",
            Self::Turn => "it is over half a turn ahead",
            Self::Geometry => "the shapes nearby are too many or of an unknown kind",
        })
    }
}

struct Degrees(f32);

impl fmt::Display for Degrees {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0}°", self.0.to_degrees())
    }
}

/// A figure and its limit, with enough decimals for two digits of the limit and to tell them apart.
fn apart(value: f32, limit: f32) -> [String; 2] {
    const MOST_DECIMALS: usize = 5;
    let with = |decimals: usize| [value, limit].map(|x| format!("{x:.decimals$}"));
    let least = [10.0, 1.0, 0.1]
        .iter()
        .take_while(|&&size| limit < size)
        .count();
    let found = (least..MOST_DECIMALS)
        .map(with)
        .find(|[value, limit]| value != limit);
    found.unwrap_or_else(|| with(MOST_DECIMALS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rejection_reads_as_a_figure_and_its_limit() {
        let angle = |degrees: f32| Rejection::Angle {
            angle: degrees.to_radians(),
            limit: 40_f32.to_radians(),
        };
        assert_eq!(angle(47.2).to_string(), "angle 47°, limit 40°");
        assert_eq!(angle(40.02).to_string(), "angle 40.02°, limit 40.00°");
        let spin = Rejection::Spin {
            spin: 3.0,
            limit: 0.5,
        };
        assert_eq!(spin.to_string(), "spin 3.00 rad/s, limit 0.50 rad/s");
    }
}
