//! Reads a tool and its surroundings out of a world, into a [`Survey`].

use std::marker::PhantomData;

use nalgebra::UnitQuaternion;

use super::flight::Flight;
use super::path::{LARGEST_TOOL, MovingTarget, Path};
use super::survey::{Nearby, Projectile, Survey};
use crate::backend::{
    Avatar, BodyId, BodyState, ColliderId, Frame, Gather, Owner, Query, Region, Scene, Search,
    Source, Types, length_unit,
};
use crate::capture::pose::{Pose, moved};
use crate::capture::state::tool::{State, Tool};
use crate::capture::world::World;
use crate::geometry::Support;
use crate::geometry::pieces::Piece;
use crate::math::{V3, V3d, widen};

/// Whether the engine would stop the first collider at the second.
pub(crate) type Collide<'a, W> = &'a dyn Fn(&W, ColliderId, ColliderId) -> bool;

/// The world, as a source of what lies around a tool.
struct Surroundings<'a, T, W>(&'a W, PhantomData<T>);
/// The world, as a source of the tool's own shape.
struct OwnShape<'a, T, W>(&'a W, PhantomData<T>);

impl<T: Types, W: World<T>> Source for Surroundings<'_, T, W> {
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
        self.0.gather(query, out);
    }

    fn body(&self, body: BodyId) -> Option<BodyState> {
        self.0.body(body)
    }

    fn length_unit(&self) -> f32 {
        length_unit(self.0)
    }

    fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool {
        self.0.has_solid(body, collider)
    }
}

impl<T: Types, W: World<T>> Source for OwnShape<'_, T, W> {
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
        self.0.gather_body(query.asker().body, out);
    }

    fn body(&self, _: BodyId) -> Option<BodyState> {
        None
    }

    fn length_unit(&self) -> f32 {
        length_unit(self.0)
    }

    fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool {
        self.0.has_solid(body, collider)
    }
}

/// Makes surveys of a world. They borrow their shapes from it.
pub(crate) struct Gatherer<'a, T, W> {
    around: Surroundings<'a, T, W>,
    own: OwnShape<'a, T, W>,
}

/// What a survey needs beside the world.
pub(crate) struct GatherInputs<'a, W> {
    pub state: &'a State,
    pub moving_targets: &'a [MovingTarget],
    pub collide: Collide<'a, W>,
    /// What is left of the step, in seconds.
    pub seconds_left: f32,
    pub standoff: f32,
}

impl<'a, T: Types, W: World<T>> Gatherer<'a, T, W> {
    pub(crate) fn new(world: &'a W) -> Self {
        Self {
            around: Surroundings(world, PhantomData),
            own: OwnShape(world, PhantomData),
        }
    }

    /// The convex parts of a body in its own frame, each with its collider.
    pub(crate) fn parts(&self, body: BodyId) -> Vec<(ColliderId, Support<'_>)> {
        let frame = Frame::new(V3d::zeros(), &UnitQuaternion::identity());
        let search = Search::new(
            frame,
            Region::default().grown(LARGEST_TOOL * self.own.length_unit()),
            Avatar {
                body,
                ..Avatar::NONE
            },
        );
        let mut scene = Scene::default();
        if scene.gather(&self.own, &search).is_err() || scene.overflowed {
            return Vec::new();
        }
        let convex = scene.pieces.iter().filter_map(|(tag, piece)| match piece {
            Piece::Convex(part) => Some((scene.owners[tag.owner as usize].collider, part)),
            Piece::HalfSpace { .. } => None,
        });
        convex.collect()
    }

    /// `None` if nothing but other free tools is near `path`.
    pub(crate) fn survey(
        &self,
        inputs: &GatherInputs<'_, W>,
        tool: &Tool,
        path: &Path,
    ) -> Option<Survey<'_>> {
        let target_travel = path
            .crossed(inputs.moving_targets)
            .map(|target| target.travel)
            .fold(0.0, f32::max);
        let frame = Frame::new(path.origin, &UnitQuaternion::identity());
        let asker = Avatar {
            body: tool.body,
            collider: tool.tip.collider,
        };
        let mut scene = Scene::default();
        let read = scene.gather(
            &self.around,
            &Search::new(frame, path.region.grown(target_travel), asker),
        );
        let matters = |owner: &Owner| {
            inputs.state.toughness(owner.collider).is_some() || !is_free_tool(inputs.state, owner)
        };
        if !scene.owners.iter().any(matters) {
            return None;
        }
        let owners: Vec<_> = scene
            .owners
            .iter()
            .map(|owner| self.template(inputs, tool, path, owner))
            .collect();
        let pieces = scene.pieces.iter().filter_map(|(tag, piece)| {
            Some(Nearby {
                piece,
                part: tag.part,
                ..*owners[tag.owner as usize].as_ref()?
            })
        });
        let (pieces, complete) = (pieces.collect(), read.is_ok() && !scene.overflowed);
        Some(Survey {
            tool: self.projectile(tool, path)?,
            pieces,
            complete,
        })
    }

    fn projectile(&self, tool: &Tool, path: &Path) -> Option<Projectile<'_>> {
        let pose = Pose::from_parts(V3d::zeros().into(), path.rotation);
        let parts: Vec<_> = self
            .parts(tool.body)
            .iter()
            .map(|(_, part)| moved(part, &pose))
            .collect();
        (!parts.is_empty()).then(|| Projectile {
            parts,
            corners: path.corners,
            tip: path.rotation * widen(tool.tip.point),
            axis: path.rotation * widen(tool.tip.axis).normalize(),
            flight: path.flight,
            options: tool.tip.options,
            unit: self.own.length_unit().into(),
        })
    }

    /// The fields that all the pieces of `owner` share, with a placeholder for the piece. `None` if
    /// the tool passes through it.
    fn template(
        &self,
        inputs: &GatherInputs<'_, W>,
        tool: &Tool,
        path: &Path,
        owner: &Owner,
    ) -> Option<Nearby<'static>> {
        let world = self.around.0;
        let other_tool = owner.body.and_then(|body| inputs.state.tool(body));
        let rides_along = other_tool.is_some_and(|other| other.is_stuck_in(tool.body));
        if rides_along || !(inputs.collide)(world, tool.tip.collider, owner.collider) {
            return None;
        }
        let motion = owner
            .body
            .and_then(|body| world.motion(body, inputs.seconds_left));
        let (own, other) = (
            world.collider(tool.tip.collider)?,
            world.collider(owner.collider)?,
        );
        Some(Nearby {
            piece: Piece::HalfSpace {
                normal: V3::y(),
                offset: 0.0,
            },
            collider: owner.collider,
            part: 0,
            kind: owner.kind,
            flight: motion
                .map(|motion| Flight::coasting(&motion, path.origin))
                .unwrap_or_default(),
            standoff: (inputs.standoff + own.skin + other.skin).into(),
            margin: (own.margin + other.margin).into(),
            penetrable: inputs.state.toughness(owner.collider).is_some(),
            is_free_tool: is_free_tool(inputs.state, owner),
        })
    }
}

fn is_free_tool(state: &State, owner: &Owner) -> bool {
    owner
        .body
        .and_then(|body| state.tool(body))
        .is_some_and(|tool| tool.stuck().is_none())
}
