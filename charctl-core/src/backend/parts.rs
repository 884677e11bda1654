//! Turns one collider's shape into pieces in the asker's frame, and drops those out of reach.

use nalgebra::{Isometry3, Matrix3, Vector3};

use super::scene::{MAX_PIECES, Owner, Region, Scene, SurfaceHook};
use super::{Bounds, Surface, Touch};
use crate::geometry::capsule::{Convex, Cuboid, Triangle};
use crate::geometry::pieces::{Solid, Tag};
use crate::geometry::{Shape, Support};
use crate::math::{Affine, V3, V3d, narrow, to_lanes, widen};

/// Corners farther than this, in metres, round too coarsely for the single-precision kernels.
const FAR: f32 = 32.0;

/// Takes the convex parts of one collider, in metres in the collider's own frame.
///
/// `part` numbers a triangle, voxel or child, and must be the same in every gather.
pub struct Parts<'a, 'w> {
    scene: &'a mut Scene<'w>,
    hook: Option<&'a SurfaceHook>,
    owner: Owner,
    /// Its index in the scene, once known, if no hook can give its parts different surfaces.
    settled: Option<u32>,
    user_data: u128,
    pose: Affine,
    region: Region,
    /// How long a metre is.
    unit: f32,
}

impl<'a, 'w> Parts<'a, 'w> {
    #[inline]
    pub(super) fn new(
        scene: &'a mut Scene<'w>,
        hook: Option<&'a SurfaceHook>,
        owner: Owner,
        user_data: u128,
        pose: Affine,
        (region, unit): (Region, f32),
    ) -> Self {
        Self {
            scene,
            hook,
            owner,
            settled: None,
            user_data,
            pose,
            region,
            unit,
        }
    }

    /// The part of the collider's frame that matters. Parts outside it may be left out.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        let centre = self.pose.undo(widen(self.region.centre()));
        Bounds::around(&self.region, centre, Some(&self.pose.linear.transpose()))
    }

    /// Takes the parts of a child shape that sits at `pose` in the collider.
    #[inline]
    pub fn child(&mut self, pose: &Isometry3<f32>) -> Parts<'_, 'w> {
        let pose = self.pose.after(&Affine::of(pose));
        Parts::new(
            self.scene,
            self.hook,
            self.owner,
            self.user_data,
            pose,
            (self.region, self.unit),
        )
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
                self.add_cuboid(part, Cuboid::new(half_extents, &self.pose), shape.radius());
            }
            _ => self.add_convex(part, shape),
        }
    }

    /// Adds all that lies behind the plane through the origin with this outward unit `normal`.
    pub fn half_space(&mut self, part: u32, normal: Vector3<f32>) {
        let normal = self.pose.linear * widen(normal);
        let (normal, offset) = (narrow(normal), normal.dot(&self.pose.shift) as f32);
        let lowest = normal.dot(&self.region.centre()) - normal.abs().dot(&self.region.half_size());
        if lowest <= offset {
            self.add_solid(part, Solid::HalfSpace { normal, offset }, 0.0);
        }
    }

    /// Adds triangles, solid from both sides, each with its part number.
    #[inline]
    pub fn triangles(&mut self, triangles: impl IntoIterator<Item = (u32, [[f32; 3]; 3])>) {
        // Corners are measured from a point beside the asker before they are turned.
        let beside = narrow(self.pose.undo(V3d::zeros()));
        let shift = to_lanes(narrow(self.pose.apply(widen(beside))));
        let axis = |i: usize| to_lanes(narrow(self.pose.linear.column(i).into()));
        let (x, y, z) = (axis(0), axis(1), axis(2));
        let (beside, is_turned) = (to_lanes(beside), self.pose.linear != Matrix3::identity());
        let place = |p: &[f32; 3]| {
            let p = to_lanes((*p).into()) - beside;
            let [px, py, pz, _] = p.to_array();
            shift
                + if is_turned {
                    x * px + y * py + z * pz
                } else {
                    p
                }
        };
        let (region, close) = (self.region, Region::default().grown(FAR * self.unit));

        for (part, corners) in triangles {
            let triangle = Triangle([place(&corners[0]), place(&corners[1]), place(&corners[2])]);
            let bounds = Region::around(&triangle);
            if !close.contains(&bounds) {
                self.add_far_triangle(part, corners.map(|p| self.pose.apply(widen(p.into()))));
            } else if region.touches(&bounds)
                && let Some(tag) = self.tag(part)
            {
                self.scene.pieces.add_triangle(triangle, tag);
            }
            if self.is_full() {
                return;
            }
        }
    }

    /// Adds boxes of one size along the collider's axes, each with its part number and centre.
    pub fn cuboids(
        &mut self,
        half_extents: Vector3<f32>,
        cells: impl IntoIterator<Item = (u32, Vector3<f32>)>,
    ) {
        let model = Cuboid::new(half_extents, &self.pose);
        let origin = self.pose.linear.tr_mul(&self.pose.shift);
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

    fn add_convex(&mut self, part: u32, shape: Support<'w>) {
        let radius = shape.radius();
        let pose = shape
            .transform
            .map_or(self.pose, |inner| self.pose.after(&inner));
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
            Some([a, b]) if a.amax().max(b.amax()) <= FAR * self.unit => {
                if self
                    .region
                    .touches(&Region::new(a, a).swept(b - a).grown(radius))
                {
                    self.add_solid(part, Solid::Segment([a, b]), radius);
                }
            }
            _ => self.add_solid(
                part,
                Solid::Convex(Convex::new(shape.mapped(&self.pose))),
                radius,
            ),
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

    /// Cuts away what is far outside the region, in double precision, and adds the rest.
    #[cold]
    fn add_far_triangle(&mut self, part: u32, corners: [V3d; 3]) {
        let [low, high] = self.region.grown(FAR * self.unit / 4.0).corners();
        let mut polygon = Polygon::new(corners);
        for axis in 0..3 {
            polygon = polygon.clipped(|p| p[axis] - f64::from(low[axis]));
            polygon = polygon.clipped(|p| f64::from(high[axis]) - p[axis]);
        }
        for i in 2..polygon.len {
            let triangle = Triangle::new([0, i - 1, i].map(|k| narrow(polygon.corners[k])));
            if self.region.touches(&Region::around(&triangle))
                && let Some(tag) = self.tag(part)
            {
                self.scene.pieces.add_triangle(triangle, tag);
            }
        }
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

    fn find_owner(&mut self, part: u32) -> Option<u32> {
        let mut surface = self.owner.surface;
        if let Some(hook) = self.hook {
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
        let is_known =
            self.scene.owners.last().is_some_and(|last| {
                last.collider == self.owner.collider && last.surface == surface
            });
        if !is_known {
            self.scene.owners.push(Owner {
                surface,
                ..self.owner
            });
        }
        let owner = self.scene.owners.len() as u32 - 1;
        self.settled = self.hook.is_none().then_some(owner);
        Some(owner)
    }
}

/// A triangle, and what is left of it after each of six cuts, which may each add a corner.
struct Polygon {
    corners: [V3d; 9],
    len: usize,
}

impl Polygon {
    fn new(triangle: [V3d; 3]) -> Self {
        let mut corners = [V3d::zeros(); 9];
        corners[..3].copy_from_slice(&triangle);
        Self { corners, len: 3 }
    }

    /// The part where `height`, a linear function, is not negative.
    fn clipped(&self, height: impl Fn(&V3d) -> f64) -> Self {
        let mut kept = Self { len: 0, ..*self };
        for i in 0..self.len {
            let (p, q) = (self.corners[i], self.corners[(i + 1) % self.len]);
            let (from, to) = (height(&p), height(&q));
            let crossing = (from * to < 0.0).then(|| p + (q - p) * (from / (from - to)));
            for corner in (from >= 0.0).then_some(p).into_iter().chain(crossing) {
                if let Some(slot) = kept.corners.get_mut(kept.len) {
                    *slot = corner;
                    kept.len += 1;
                }
            }
        }
        kept
    }
}
