//! What a backend's author tells the suite.

use nalgebra::{Isometry3, Vector3};

use crate::backend::{Backend, BodyKind, Plain, Types};
use crate::capture::CaptureBackend;

/// A small world in your engine, for the suite to build in.
///
/// It must be able to hold a fixed box along the axes. All else is a [`Feature`].
pub trait Harness<T: Types = Plain> {
    /// What the engine has. The suite asks for nothing that is not listed.
    const FEATURES: &'static [Feature];

    /// Adds a body with one collider, no damping and no bounce. A fixed collider needs no body.
    fn add(&mut self, body: &TestBody) -> (T::Collider, Option<T::Body>);

    /// Removes what [`add`](Self::add) returned.
    fn remove(&mut self, collider: T::Collider, body: Option<T::Body>);

    /// Simulates `dt` seconds.
    fn step(&mut self, dt: f32);

    /// The backend under test: `self`, `&mut self.world`, or a view of the world.
    fn backend(&mut self) -> impl Backend<T>;

    /// For [`Feature::Joints`]: fixes two dynamic bodies together, as they lie now.
    fn join(&mut self, first: T::Body, second: T::Body) {
        let _ = (first, second);
    }

    /// For [`Feature::Disabling`]: switches a body off or on.
    fn set_enabled(&mut self, body: T::Body, enabled: bool) {
        let _ = (body, enabled);
    }
}

/// A [`Harness`] for an engine in which tools can stick. See [`run_capture`](super::run_capture).
pub trait CaptureHarness<T: Types = Plain>: Harness<T> {
    /// The backend under test, in the world that [`Harness::add`] builds. It steps by the `dt` of
    /// the last [`Harness::step`].
    fn capture_backend(&mut self) -> &mut impl CaptureBackend<T>;
}

/// Something that an engine may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// [`Form::Sphere`].
    Spheres,
    /// [`Form::Capsule`].
    Capsules,
    /// [`Form::Cylinder`].
    Cylinders,
    /// [`Form::Cone`].
    Cones,
    /// [`Form::Hull`].
    Hulls,
    /// [`Form::Mesh`], on fixed bodies.
    Meshes,
    /// Bodies at any angle.
    Rotation,
    /// Bodies that keep the velocity that they were given.
    Kinematic,
    /// Bodies that fall, and rest on fixed ones.
    Dynamic,
    /// Moving bodies that turn.
    Spin,
    /// Colliders that block nothing.
    Sensors,
    /// Characters have bodies. There is no need to list it: the suite sees what
    /// [`Backend::insert_avatar`] returns.
    Avatars,
    /// [`Harness::join`]. Its checks are in a report only if it is listed.
    Joints,
    /// [`Harness::set_enabled`]. Its checks are in a report only if it is listed.
    Disabling,
    /// Tools in characters. There is no need to list it: the suite sees what
    /// [`Backend::take_blow`] returns.
    Blows,
}

/// A collider's shape, in metres in its body's frame. Shapes with an axis lie along Y, centred.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Form {
    /// A box.
    Cuboid {
        /// Half its size along each axis.
        half_extents: Vector3<f32>,
    },
    /// A ball.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// All points within `radius` of a segment.
    Capsule {
        /// Half the segment's length.
        half_height: f32,
        /// In metres.
        radius: f32,
    },
    /// A cylinder with flat ends.
    Cylinder {
        /// In metres.
        half_height: f32,
        /// In metres.
        radius: f32,
    },
    /// A cone with its apex toward +Y.
    Cone {
        /// In metres.
        half_height: f32,
        /// Of the base, in metres.
        radius: f32,
    },
    /// The convex hull of some points.
    Hull {
        /// Its corners.
        vertices: &'static [[f32; 3]],
    },
    /// Triangles.
    Mesh {
        /// Their corners.
        vertices: &'static [[f32; 3]],
        /// Three indices into `vertices` for each, anticlockwise from outside.
        triangles: &'static [[u32; 3]],
    },
}

/// A body for [`Harness::add`] to build, along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TestBody {
    /// Fixed, kinematic or dynamic.
    pub kind: BodyKind,
    /// Its collider's shape.
    pub form: Form,
    /// Where it is, in metres.
    pub pose: Isometry3<f32>,
    /// In m/s.
    pub velocity: Vector3<f32>,
    /// In rad/s.
    pub spin: Vector3<f32>,
    /// In kilograms, spread evenly. It matters only for a dynamic body.
    pub mass: f32,
    /// Its collider is a sensor.
    pub sensor: bool,
}

impl TestBody {
    /// A solid box of 1 kg along the axes, at rest, in metres. Set the fields that differ.
    pub fn cuboid(kind: BodyKind, centre: Vector3<f32>, half_extents: Vector3<f32>) -> Self {
        Self {
            kind,
            form: Form::Cuboid { half_extents },
            pose: centre.into(),
            velocity: Vector3::zeros(),
            spin: Vector3::zeros(),
            mass: 1.0,
            sensor: false,
        }
    }

    /// What an engine must have to build it.
    pub(super) fn needs(&self) -> impl Iterator<Item = Feature> {
        let form = match self.form {
            Form::Cuboid { .. } => None,
            Form::Sphere { .. } => Some(Feature::Spheres),
            Form::Capsule { .. } => Some(Feature::Capsules),
            Form::Cylinder { .. } => Some(Feature::Cylinders),
            Form::Cone { .. } => Some(Feature::Cones),
            Form::Hull { .. } => Some(Feature::Hulls),
            Form::Mesh { .. } => Some(Feature::Meshes),
        };
        [
            form,
            (self.kind == BodyKind::Kinematic).then_some(Feature::Kinematic),
            (self.kind == BodyKind::Dynamic).then_some(Feature::Dynamic),
            (self.pose.rotation.imag() != Vector3::zeros()).then_some(Feature::Rotation),
            (self.spin != Vector3::zeros()).then_some(Feature::Spin),
            self.sensor.then_some(Feature::Sensors),
        ]
        .into_iter()
        .flatten()
    }
}
