//! Turns one collider's shape into pieces in the asker's frame, and drops those out of reach.

use nalgebra::{Isometry3, Matrix3, Vector3};
use wide::f32x4;

use super::scene::{MAX_PIECES, Owner, Region, Scene, Search, Source};
use super::{Bounds, Surface, Touch};
use crate::geometry::capsule::{Convex, Cuboid, Triangle};
use crate::geometry::pieces::{Solid, Tag};
use crate::geometry::trim::trim;
use crate::geometry::{Shape, Support};
use crate::math::{Affine, V3, V3d, from_lanes, narrow, to_lanes, widen};

/// Corners farther than this, in metres, round too coarsely for the single-precision kernels.
const FAR: f32 = 32.0;
/// A triangle is cut at least this share of that outside the region.
const SPARE: f32 = 1.0 / 32.0;

/// Takes the convex parts of one collider, in metres in the collider's own frame.
///
/// `part` numbers a triangle, voxel or child, and must be the same in every gather.
pub struct Parts<'a, 'w> {
    pub(super) scene: &'a mut Scene<'w>,
    pub(super) world: &'w dyn Source,
    pub(super) search: &'a Search<'a>,
    pub(super) owner: Owner,
    /// Its index in the scene, once known, if no hook can give its parts different surfaces.
    pub(super) settled: Option<u32>,
    pub(super) user_data: u128,
    /// The collider's axes in the frame, or `None` if they are the frame's, as a floor's mostly are.
    pub(super) axes: Option<Matrix3<f64>>,
    pub(super) origin: V3d,
    pub(super) region: Region,
}

impl<'w> Parts<'_, 'w> {
    /// The part of the collider's frame that matters. Parts outside it may be left out.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        let Some(axes) = &self.axes else {
            return Bounds::of(&self.region.placed_at(-self.origin));
        };
        let centre = axes.tr_mul(&(widen(self.region.centre()) - self.origin));
        Bounds::around(&self.region, centre, &axes.transpose())
    }

    /// Takes the parts of a child shape that sits at `pose` in the collider.
    #[inline]
    pub fn child(&mut self, pose: &Isometry3<f32>) -> Parts<'_, 'w> {
        let is_turned = self.axes.is_some() || pose.rotation.imag() != V3::zeros();
        let pose = self.pose().after(&Affine::of(pose));
        Parts {
            scene: self.scene,
            settled: None,
            axes: is_turned.then_some(pose.linear),
            origin: pose.shift,
            ..*self
        }
    }

    /// Whether no more pieces fit. Stop adding then.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.scene.overflowed
    }

    /// Adds a convex shape.
    #[inline(always)]
    pub fn convex(&mut self, part: u32, shape: impl Into<Support<'w>>) {
        let shape = shape.into();
        // Inlined, this test folds away, and the commonest shape skips the general path.
        match shape.shape {
            Shape::Cuboid { half_extents } if shape.transform.is_none() => {
                let radius = shape.radius();
                if self.axes.is_some() {
                    return self.add_cuboid(part, Cuboid::new(half_extents, &self.pose()), radius);
                }
                let cuboid = Cuboid::UNTURNED.at(self.origin, half_extents);
                let [low, high] = cuboid.planes();
                if self.region.touches(&Region::new(low, high).grown(radius))
                    && let Some(tag) = self.tag(part)
                {
                    self.scene.pieces.add_cuboid(cuboid, radius, tag);
                }
            }
            _ => self.add_convex(part, shape),
        }
    }

    /// Adds all that lies behind the plane through the origin with this outward unit `normal`.
    pub fn half_space(&mut self, part: u32, normal: Vector3<f32>) {
        let normal = self.pose().linear * widen(normal);
        let (normal, offset) = (narrow(normal), normal.dot(&self.pose().shift) as f32);
        let lowest = normal.dot(&self.region.centre()) - normal.abs().dot(&self.region.half_size());
        if lowest <= offset {
            self.add_solid(part, Solid::HalfSpace { normal, offset }, 0.0);
        }
    }

    /// Adds triangles, solid from both sides, each with its part number.
    #[inline]
    pub fn triangles(&mut self, triangles: impl IntoIterator<Item = (u32, [[f32; 3]; 3])>) {
        // Corners are measured from a point beside the asker before they are turned.
        let Some(axes) = self.axes else {
            let beside = narrow(-self.origin);
            let shift = to_lanes(narrow(widen(beside) + self.origin));
            let beside = to_lanes(beside);
            return self.add_triangles(triangles, |corner| shift + (corner - beside));
        };
        let beside = narrow(self.pose().undo(V3d::zeros()));
        let shift = to_lanes(narrow(self.pose().apply(widen(beside))));
        let axis = |i: usize| to_lanes(narrow(axes.column(i).into()));
        let (beside, x, y, z) = (to_lanes(beside), axis(0), axis(1), axis(2));
        self.add_triangles(triangles, |corner| {
            let [px, py, pz, _] = (corner - beside).to_array();
            shift + (x * px + y * py + z * pz)
        });
    }

    /// Adds boxes of one size along the collider's axes, each with its part number and centre.
    pub fn cuboids(
        &mut self,
        half_extents: Vector3<f32>,
        cells: impl IntoIterator<Item = (u32, Vector3<f32>)>,
    ) {
        let model = Cuboid::new(half_extents, &self.pose());
        let origin = self.pose().linear.tr_mul(&self.pose().shift);
        for (part, centre) in cells {
            self.add_cuboid(part, model.at(origin + widen(centre), half_extents), 0.0);
            if self.is_full() {
                return;
            }
        }
    }

    /// Reports a shape that the backend cannot read. The query fails and names the collider.
    pub fn unreadable(&mut self, part: u32) {
        if self.tag(part).is_some() {
            self.scene.unreadable = Some(self.owner.collider);
        }
    }

    fn add_convex(&mut self, part: u32, mut shape: Support<'w>) {
        let radius = shape.radius();
        let pose = match &shape.transform {
            None => self.pose(),
            Some(inner) => self.pose().after(inner),
        };
        let is_rigid = shape.is_rigid();
        let ends = match shape.shape {
            Shape::Cuboid { half_extents } if is_rigid => {
                return self.add_cuboid(part, Cuboid::new(half_extents, &pose), radius);
            }
            Shape::Triangle(corners) if shape.transform.is_none() && radius == 0.0 => {
                return self.triangles([(part, corners.map(Into::into))]);
            }
            Shape::Point(point) if is_rigid => Some([point; 2]),
            Shape::Sphere { .. } if is_rigid => Some([V3::zeros(); 2]),
            Shape::Segment(ends) if is_rigid => Some(ends),
            Shape::Capsule { half_height: h, .. } if is_rigid => Some([V3::y() * -h, V3::y() * h]),
            _ => None,
        };
        match ends.map(|ends| ends.map(|end| narrow(pose.apply(widen(end))))) {
            Some([a, b]) if a.amax().max(b.amax()) <= self.far() => {
                if self
                    .region
                    .touches(&Region::new(a, a).swept(b - a).grown(radius))
                {
                    self.add_solid(part, Solid::Segment([a, b]), radius);
                }
            }
            _ => {
                shape.transform = Some(pose);
                self.add_solid(part, Solid::Convex(Convex::new(shape)), radius);
            }
        }
    }

    #[inline(always)]
    fn add_cuboid(&mut self, part: u32, cuboid: Cuboid, radius: f32) {
        if cuboid.may_touch(self.region.centre(), self.region.half_size(), radius)
            && let Some(tag) = self.tag(part)
        {
            self.scene.pieces.add_cuboid(cuboid, radius, tag);
        }
    }

    #[inline(always)]
    fn add_triangles(
        &mut self,
        triangles: impl IntoIterator<Item = (u32, [[f32; 3]; 3])>,
        place: impl Fn(f32x4) -> f32x4,
    ) {
        let (rounding, close) = (self.search.rounding, Region::default().grown(self.far()));
        let core = self.region.grown(-rounding);
        let place = |corner: [f32; 3]| place(to_lanes(corner.into()));
        for (part, [a, b, c]) in triangles {
            let triangle = Triangle([place(a), place(b), place(c)]);
            let bounds = Region::around(&triangle);
            if !close.contains(&bounds) {
                self.add_far_triangle(
                    part,
                    to_lanes(a.into()),
                    to_lanes(b.into()),
                    to_lanes(c.into()),
                );
            } else if core.gap_squared(&bounds) <= rounding * rounding
                && let Some(tag) = self.tag(part)
            {
                self.scene.pieces.add_triangle(triangle, tag);
                continue;
            }
            if self.is_full() {
                return;
            }
        }
    }

    #[inline(always)]
    fn pose(&self) -> Affine {
        Affine {
            linear: self.axes.unwrap_or_else(Matrix3::identity),
            shift: self.origin,
        }
    }

    /// The distance past which corners round too coarsely.
    #[inline]
    fn far(&self) -> f32 {
        FAR * self.world.length_unit()
    }

    /// Cuts away what is far outside the region, and adds the rest.
    #[inline(never)]
    fn add_far_triangle(&mut self, part: u32, a: f32x4, b: f32x4, c: f32x4) {
        let place = |corner| {
            let corner = widen(from_lanes(corner));
            self.axes.as_ref().map_or(corner, |axes| axes * corner) + self.origin
        };
        let corners = [place(a), place(b), place(c)];
        let (far, [low, high]) = (self.far(), self.region.corners());
        let (reach, spare) = (low.abs().sup(&high.abs()).norm(), SPARE * far);
        let reach = (self.search.usual_reach + spare).max(reach) + spare;
        trim(corners, reach.into(), far.into(), |corners| {
            let [a, b, c] = corners;
            let triangle = Triangle::new([narrow(a), narrow(b), narrow(c)]);
            if self.region.touches(&Region::around(&triangle))
                && let Some(tag) = self.tag(part)
            {
                self.scene.pieces.add_triangle(triangle, tag);
            }
        });
    }

    #[inline]
    fn add_solid(&mut self, part: u32, solid: Solid<'w>, radius: f32) {
        if let Some(tag) = self.tag(part) {
            self.scene.pieces.add_solid(solid, radius, tag);
        }
    }

    /// The tag for a new piece, or `None` if the game ignores it or there is no room.
    #[inline(always)]
    fn tag(&mut self, part: u32) -> Option<Tag> {
        match self.settled {
            Some(owner) if self.scene.pieces.len() < MAX_PIECES => Some(Tag { owner, part }),
            _ => self.find_owner(part).map(|owner| Tag { owner, part }),
        }
    }

    #[inline(always)]
    fn find_owner(&mut self, part: u32) -> Option<u32> {
        let mut surface = self.owner.surface;
        if let Some(hook) = self.search.hook {
            let answer = hook(&Touch {
                collider: self.owner.collider,
                body: self.owner.body,
                part,
                user_data: self.user_data,
            });
            if answer != Surface::Solid {
                surface = answer;
            }
        }
        if matches!(surface, Surface::Ignored) {
            return None;
        }
        if self.scene.pieces.len() >= MAX_PIECES {
            self.scene.overflowed = true;
            return None;
        }
        let is_known = matches!(self.scene.owners.last(),
            Some(last) if last.collider == self.owner.collider && last.surface == surface);
        if !is_known {
            self.scene.owners.push(Owner {
                surface,
                ..self.owner
            });
        }
        let owner = self.scene.owners.len() as u32 - 1;
        self.settled = self.search.hook.is_none().then_some(owner);
        Some(owner)
    }
}
