//! A tool and the pieces that it can reach, and the questions that both models ask of them.

use super::flight::Flight;
use super::sweep::{Gap, RelativeFlight, Threshold, farthest};
use crate::backend::{BodyKind, ColliderId};
use crate::capture::pose::{Pose, moved, place};
use crate::capture::state::memory::Memory;
use crate::capture::state::options::Options;
use crate::geometry::pieces::Piece;
use crate::geometry::{Shape, Support};
use crate::math::{V3d, narrow, widen};

/// A tool that closes more slowly than this, in m/s, is at rest: an engine jitters that much.
pub(crate) const RESTING_SPEED: f64 = 0.005;
/// How far a tool must penetrate a solid to be blocked by it, in metres. With no such depth, a
/// solid that it lies on or grazes would block it.
pub(crate) const BLOCKING_DEPTH: f64 = 1e-3;
/// How far behind the tip an entry is looked for, beyond the overlap that is allowed, in metres.
const LOOK_BEHIND: f64 = 0.05;
/// Surfaces within this of each other, in metres, are flush.
pub(crate) const FLUSH: f64 = 1e-4;
/// The longest ray along an axis, and the farthest that a strict tip is followed, in metres.
pub(crate) const MAX_REACH: f64 = 4.0;

/// A tool's shape and flight as they are now, from an origin at its body.
#[derive(Debug)]
pub(crate) struct Projectile<'w> {
    pub parts: Vec<Support<'w>>,
    /// Of a box around the parts.
    pub corners: [V3d; 8],
    pub tip: V3d,
    pub axis: V3d,
    pub flight: Flight,
    pub options: Options,
    /// How long a metre is.
    pub unit: f64,
}

/// A piece of the world near a tool.
#[derive(Debug)]
pub(crate) struct Nearby<'w> {
    pub piece: Piece<'w>,
    pub collider: ColliderId,
    pub part: u32,
    pub kind: BodyKind,
    pub flight: Flight,
    /// How far short of it the engine may stop the tool.
    pub standoff: f64,
    /// How much farther away than that the engine may have a contact between them.
    pub margin: f64,
    pub penetrable: bool,
    /// It belongs to another tool that is not stuck.
    pub is_free_tool: bool,
}

#[derive(Debug)]
pub(crate) struct Survey<'w> {
    pub tool: Projectile<'w>,
    pub pieces: Vec<Nearby<'w>>,
    /// False if some pieces are missing.
    pub complete: bool,
}

/// The tool touching a piece.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact<'s> {
    pub near: &'s Nearby<'s>,
    pub time: f64,
    pub gap: Gap,
}

/// The tool's axis entering a piece.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<'s> {
    pub near: &'s Nearby<'s>,
    pub time: f64,
    /// The tool's displacement up to `time`, relative to the piece.
    pub pose: Pose,
    pub tip: V3d,
    pub axis: V3d,
    /// From the tip to the surface; negative if the tip is past it.
    pub ahead: f64,
    pub normal: V3d,
}

impl Contact<'_> {
    /// Whether this surface has already rejected the tool.
    pub(crate) fn was_rejected(&self, memory: &Memory) -> bool {
        memory.has_rejected(self.near.collider, self.gap.normal)
    }
}

impl Entry<'_> {
    pub(crate) fn point(&self) -> V3d {
        self.tip + self.axis * self.ahead
    }
}

impl Projectile<'_> {
    /// The greatest speed that its spin gives any of its points.
    pub(crate) fn spin_speed(&self) -> f64 {
        let Flight { centre, spin, .. } = self.flight;
        self.corners
            .iter()
            .map(|corner| spin.cross(&(corner - centre)).norm())
            .fold(0.0, f64::max)
    }

    /// How far any of its points can be from its centre of mass.
    pub(crate) fn radius(&self) -> f64 {
        let squares = self
            .corners
            .iter()
            .map(|corner| (corner - self.flight.centre).norm_squared());
        squares.fold(0.0, f64::max).sqrt()
    }

    pub(crate) fn relative_to(&self, near: &Nearby<'_>) -> RelativeFlight {
        let spin_speed = self.spin_speed() + near.flight.spin.norm() * self.radius();
        RelativeFlight {
            tool: self.flight,
            other: near.flight,
            pivot: self.flight.centre,
            spin_speed,
            unit: self.unit,
        }
    }

    /// How far the tool reaches past its tip along the unit vector `direction`, as it lies now.
    pub(crate) fn reach(&self, direction: V3d) -> f64 {
        let past = |part| (farthest(part, direction) - self.tip).dot(&direction);
        self.parts
            .iter()
            .map(past)
            .fold(f64::NEG_INFINITY, f64::max)
    }

    /// How much nearer to a surface its leading support is than its tip, once moved by `pose`.
    pub(crate) fn lead(&self, pose: &Pose, normal: V3d) -> f64 {
        self.reach(pose.rotation.inverse() * -normal)
    }

    /// How far behind the tip the ray for an entry starts, so that a tip that is already inside
    /// finds the surface.
    pub(crate) fn look_behind(&self) -> f64 {
        let least = LOOK_BEHIND * self.unit;
        let wanted = least + f64::from(self.options.capture_overlap);
        wanted.min(self.reach(-self.axis).max(least))
    }

    /// Whether the point that touches is moving into the piece.
    pub(crate) fn is_closing(&self, contact: &Contact<'_>) -> bool {
        let velocity = self
            .relative_to(contact.near)
            .velocity(contact.gap.point, contact.time);
        -velocity.dot(&contact.gap.normal) > RESTING_SPEED * self.unit
    }

    /// Moves the tool by `pose`, casts it along `direction` at `piece`, and gives the distance.
    /// `threshold` takes a part's gap at the start and gives the gap to stop at, or `None` to skip
    /// it.
    pub(crate) fn slide(
        &self,
        pose: &Pose,
        (direction, limit): (V3d, f64),
        piece: &Piece<'_>,
        threshold: impl Fn(f64) -> Option<f64>,
    ) -> Option<(f64, Gap)> {
        let slide_part = |part| {
            let part = moved(part, pose);
            let threshold = Threshold::at(threshold(Gap::between(&part, piece).distance)?);
            RelativeFlight::slide(direction, self.unit).first_touch(
                &part,
                piece,
                threshold,
                [0.0, limit],
            )
        };
        self.parts
            .iter()
            .filter_map(slide_part)
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The gap at which a solid blocks the tool. An overlap that `gap` starts with does not count.
    pub(crate) fn blocking_gap(&self, gap: f64) -> f64 {
        gap.min(0.0) - BLOCKING_DEPTH * self.unit
    }

    /// The reach of the ray that finds an entry.
    pub(crate) fn probe_length(&self) -> f64 {
        f64::from(self.options.probe_length).min(MAX_REACH * self.unit)
    }
}

impl Survey<'_> {
    /// The tool's speed relative to the nearest piece.
    pub(crate) fn speed(&self) -> f64 {
        let own = self.tool.flight.velocity;
        if self
            .pieces
            .iter()
            .all(|near| near.flight.velocity == V3d::zeros())
        {
            return own.norm();
        }
        let contacts = self.pairs(|_| true).map(|(_, contact)| contact);
        let nearest = contacts.min_by(|a, b| a.gap.distance.total_cmp(&b.gap.distance));
        (own - nearest.map_or(V3d::zeros(), |contact| contact.near.flight.velocity)).norm()
    }

    /// Each part of the tool against each piece, as they are now.
    pub(crate) fn pairs<'s>(
        &'s self,
        wanted: impl Fn(&Nearby<'_>) -> bool,
    ) -> impl Iterator<Item = (&'s Support<'s>, Contact<'s>)> {
        self.pieces
            .iter()
            .filter(move |near| wanted(near))
            .flat_map(|near| {
                self.tool.parts.iter().map(move |part| {
                    (
                        part,
                        Contact {
                            near,
                            time: 0.0,
                            gap: Gap::between(part, &near.piece),
                        },
                    )
                })
            })
    }

    /// When, up to `end`, `part` first comes within `threshold` of `near`.
    pub(crate) fn touch<'s>(
        &self,
        part: &Support<'_>,
        near: &'s Nearby<'s>,
        threshold: Threshold,
        end: f64,
    ) -> Option<Contact<'s>> {
        let found =
            self.tool
                .relative_to(near)
                .first_touch(part, &near.piece, threshold, [0.0, end]);
        found.map(|(time, gap)| Contact { near, time, gap })
    }

    /// Every hit on a `wanted` piece up to `end`, were nothing to stop the tool.
    pub(crate) fn hits<'s>(
        &'s self,
        end: f64,
        wanted: impl Fn(&Nearby<'_>) -> bool,
    ) -> impl Iterator<Item = Contact<'s>> {
        let pieces = self.pieces.iter().filter(move |near| wanted(near));
        let pairs = pieces.flat_map(|near| self.tool.parts.iter().map(move |part| (part, near)));
        let touches =
            pairs.filter_map(move |(part, near)| self.touch(part, near, Threshold::at(0.0), end));
        touches.filter(|contact| self.tool.is_closing(contact))
    }

    /// The first solid that the tool runs into before `end`.
    pub(crate) fn obstacle(&self, end: f64) -> Option<Contact<'_>> {
        earliest(self.pairs(|_| true).filter_map(|(part, now)| {
            self.touch(
                part,
                now.near,
                Threshold::at(self.tool.blocking_gap(now.gap.distance)),
                end,
            )
        }))
    }

    /// Where the axis first enters a `wanted` piece at `time`, from behind the tip to `ahead` of
    /// it.
    pub(crate) fn entry(
        &self,
        time: f64,
        ahead: f64,
        wanted: impl Fn(&Nearby<'_>) -> bool,
    ) -> Option<Entry<'_>> {
        let behind = self.tool.look_behind();
        let enter = |near| {
            let pose = self.tool.relative_to(near).pose(time);
            let (tip, axis) = (place(&pose, self.tool.tip), pose.rotation * self.tool.axis);
            let hit = near
                .piece
                .ray(narrow(tip - axis * behind), narrow(axis * (behind + ahead)))?;
            let ahead = f64::from(hit.fraction) * (behind + ahead) - behind;
            let normal = widen(hit.normal);
            Some(Entry {
                near,
                time,
                pose,
                tip,
                axis,
                ahead,
                normal,
            })
        };
        let rank = |entry: &Entry<'_>| {
            entry.ahead
                + if entry.near.penetrable {
                    0.0
                } else {
                    FLUSH * self.tool.unit
                }
        };
        let entries = self
            .pieces
            .iter()
            .filter(|near| wanted(near))
            .filter_map(enter);
        let entry = entries.min_by(|a, b| rank(a).total_cmp(&rank(b)))?;
        let normal =
            face_normal(&entry.near.piece, entry.axis).or_else(|| self.normal_over_seam(&entry));
        Some(Entry {
            normal: normal.unwrap_or(entry.normal),
            ..entry
        })
    }

    /// On a seam between parts, a ray may hit an inner edge and get its normal. This gives the
    /// normal of the part that is nearest just before the entry, or `None` off a seam.
    fn normal_over_seam(&self, entry: &Entry<'_>) -> Option<V3d> {
        let flush = FLUSH * self.tool.unit;
        let before = Shape::Point(narrow(entry.point() - entry.axis * (flush / 2.0))).into();
        let siblings = self
            .pieces
            .iter()
            .filter(|near| near.collider == entry.near.collider);
        let gaps = siblings
            .map(|near| Gap::between(&before, &near.piece))
            .filter(|gap| gap.distance <= flush);
        gaps.clone().nth(1)?;
        Some(
            gaps.min_by(|a, b| a.distance.total_cmp(&b.distance))?
                .normal,
        )
    }
}

pub(crate) fn earliest<'s>(contacts: impl Iterator<Item = Contact<'s>>) -> Option<Contact<'s>> {
    contacts.min_by(|a, b| a.time.total_cmp(&b.time))
}

/// A triangle's normal against `direction`. Its edges are seams of a mesh, so their normals are not
/// the surface's.
fn face_normal(piece: &Piece<'_>, direction: V3d) -> Option<V3d> {
    let Piece::Convex(Support {
        shape: Shape::Triangle(corners),
        transform: None,
        ..
    }) = piece
    else {
        return None;
    };
    let [a, b, c] = corners.map(widen);
    let normal = (b - a).cross(&(c - a)).try_normalize(0.0)?;
    Some(if normal.dot(&direction) > 0.0 {
        -normal
    } else {
        normal
    })
}
