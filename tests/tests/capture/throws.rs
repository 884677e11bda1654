//! Seeded throws: every valid one sticks, and none that breaks a rule does.
//!
//! A throw is drawn as it is at impact, with the target's face at the origin. It is then run back
//! in time, and the whole scene is turned and shifted.

use charctl_cli::random::Random;
use charctl_rapier::Rejection;
use charctl_rapier::prelude::*;

use crate::range::*;

const THROWS: u64 = 1000;
/// How long a throw is watched after its impact, in seconds.
const AFTERMATH: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    Angle,
    BackFirst,
    SideOn,
    Blocker,
    NotPenetrable,
    TipOff,
    Spin,
    Slip,
    FaceFirst,
}

impl Flaw {
    fn all(model: CaptureModel) -> Vec<Self> {
        use Flaw::*;
        let own: &[Self] = if model == CaptureModel::LeadingSupport {
            &[Spin, Slip]
        } else {
            &[FaceFirst]
        };
        [
            &[Angle, BackFirst, SideOn, Blocker, NotPenetrable, TipOff],
            own,
        ]
        .concat()
    }

    fn explains(self, reason: Option<&Rejection>) -> bool {
        use Rejection as R;
        matches!(
            (self, reason),
            (
                Self::Angle | Self::BackFirst | Self::SideOn,
                Some(R::Angle { .. })
            ) | (Self::Blocker, Some(R::Blocked))
                | (Self::NotPenetrable, Some(R::NotPenetrable))
                | (Self::TipOff, None)
                | (Self::Spin, Some(R::Spin { .. }))
                | (Self::Slip, Some(R::Slip { .. }))
                | (Self::FaceFirst, Some(R::NotLeading { .. }))
        )
    }
}

#[derive(Debug)]
struct Throw {
    model: CaptureModel,
    flaw: Option<Flaw>,
    dt: f32,
    /// Until the impact.
    time: f32,
    place: Pose,
    rotation: Rotation,
    /// Relative to the target.
    velocity: Vector,
    spin: Vector,
    kind: Option<RigidBodyType>,
    shape: usize,
    target_velocity: Vector,
    friction: f32,
}

impl Throw {
    fn draw(seed: u64, model: CaptureModel, flaw: Option<Flaw>) -> Self {
        let mut random = Random::new(seed);
        let place = Pose::from_parts(
            (random.direction() * random.range(0.0, 300.0)).as_vec3(),
            random.rotation().as_quat(),
        );
        let target_velocity = (random.direction() * random.range(0.0, 5.0)).as_vec3();
        let kinds = [
            RigidBodyType::Fixed,
            RigidBodyType::KinematicVelocityBased,
            RigidBodyType::KinematicPositionBased,
            RigidBodyType::Dynamic,
        ];
        let kind = kinds.get(random.below(5)).copied();
        let (shape, speed) = (random.below(5), random.magnitude(2.0, 150.0) as f32);
        let dt = 1.0 / random.magnitude(30.0, 240.0) as f32;
        let mut between = |low, high| random.range(low, high) as f32;

        let angle = match flaw {
            Some(Flaw::Angle) => between(48.0, 75.0),
            Some(Flaw::BackFirst) => between(150.0, 180.0),
            Some(Flaw::SideOn) => between(85.0, 95.0),
            Some(Flaw::FaceFirst) => between(10.0, 35.0),
            Some(Flaw::Slip) => between(0.0, 5.0),
            _ => between(0.0, 36.0),
        };
        let heading = if flaw == Some(Flaw::Slip) {
            between(55.0, 65.0)
        } else {
            angle.min(60.0) * between(0.0, 1.0)
        };
        let around = Rotation::from_rotation_x(between(0.0, 6.3));
        let tilted = |degrees: f32| around * Rotation::from_rotation_z(degrees.to_radians());
        let rotation = tilted(angle) * Rotation::from_rotation_x(between(0.0, 6.3));
        // About one of the tool's own axes, so that it does not wobble.
        let spin = match (flaw, model) {
            (Some(Flaw::Spin), _) => Vector::X * between(1.0, 20.0),
            (None, CaptureModel::StrictPredictive) => {
                Vector::AXES[seed as usize % 3] * between(0.0, 2.0) * speed.min(12.0)
            }
            _ => Vector::AXES[seed as usize % 3] * between(0.0, 0.45),
        };
        Self {
            model,
            flaw,
            dt,
            time: between(1.0, 3.0) * dt + 0.05 / speed,
            place,
            rotation,
            velocity: tilted(heading) * Vector::X * speed,
            spin: rotation * spin,
            kind,
            shape,
            target_velocity: if kind.is_some_and(|kind| kind != RigidBodyType::Fixed) {
                target_velocity
            } else {
                Vector::ZERO
            },
            friction: between(0.0, 1.0),
        }
    }

    /// Each has its face at the origin. A flawed throw gets a thick one, which Rapier can bounce it off.
    fn target_shape(&self) -> ColliderBuilder {
        let behind = |depth: f32| Vector::X * depth;
        let tile = |y, z| {
            (
                Pose::translation(0.5, y, z),
                SharedShape::cuboid(0.5, 10.0, 10.0),
            )
        };
        match self.shape {
            1 => ColliderBuilder::ball(4.0).translation(behind(4.0)),
            2 => ColliderBuilder::compound(vec![
                tile(10.0, 10.0),
                tile(10.0, -10.0),
                tile(-10.0, 10.0),
                tile(-10.0, -10.0),
            ]),
            3 if self.flaw.is_none() => {
                ColliderBuilder::cylinder(5.0, 4.0).translation(behind(4.0))
            }
            4 if self.flaw.is_none() && self.kind != Some(RigidBodyType::Dynamic) => grid(),
            _ => ColliderBuilder::cuboid(0.5, 20.0, 20.0).translation(behind(0.5)),
        }
    }

    /// Where a point that is at `at` at the impact starts, and its velocity then, in the world.
    fn start(&self, at: Vector, velocity: Vector, gravity: Vector) -> (Vector, Vector) {
        let velocity = self.place.rotation * velocity - gravity * self.time;
        (
            self.place * at - (velocity + gravity * (self.time / 2.0)) * self.time,
            velocity,
        )
    }

    fn set_target(&self, range: &mut Range) -> (Option<RigidBodyHandle>, ColliderHandle) {
        let is_dynamic = self.kind == Some(RigidBodyType::Dynamic);
        let gravity = if is_dynamic {
            range.world.gravity
        } else {
            Vector::ZERO
        };
        let (position, velocity) = self.start(Vector::ZERO, self.target_velocity, gravity);
        let pose = Pose::from_parts(position, self.place.rotation);
        let body = self.kind.map(|kind| {
            range
                .world
                .insert_body(RigidBodyBuilder::new(kind).pose(pose).linvel(velocity))
        });
        let mut add = |collider: ColliderBuilder| {
            let position = if body.is_some() {
                collider.position
            } else {
                pose * collider.position
            };
            range
                .world
                .insert_collider(collider.position(position).mass(20.0), body)
        };
        let target = add(self.target_shape());
        if self.flaw == Some(Flaw::Blocker) {
            add(ColliderBuilder::cuboid(0.01, 20.0, 20.0).translation(Vector::X * -0.015));
        }
        if self.flaw != Some(Flaw::NotPenetrable) {
            range
                .tips
                .set_penetrable(&range.world, target, 1.0)
                .unwrap();
        }
        (body, target)
    }

    fn set_tool(&self, range: &mut Range) -> RigidBodyHandle {
        let shape = if self.flaw == Some(Flaw::FaceFirst) {
            rod()
        } else {
            shape_for(self.model)
        };
        let shape = shape.friction(self.friction);
        let centre = shape.build().mass_properties().local_com;
        let leading = if (self.rotation * TIP).x > 0.0 {
            TIP
        } else {
            -TIP
        };
        let velocity = self.velocity + self.target_velocity;
        let (position, velocity) = self.start(
            self.rotation * (centre - leading),
            velocity,
            range.world.gravity,
        );
        let rotation = self.place.rotation
            * Rotation::from_scaled_axis(self.spin * -self.time)
            * self.rotation;
        let body = RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(position - rotation * centre, rotation))
            .linvel(velocity)
            .angvel(self.place.rotation * self.spin)
            .allow_fast_rotation(true)
            .ccd_enabled(true);
        let tool = range.tool(body, shape, config(self.model));
        range
            .tips
            .set_enabled(tool, self.flaw != Some(Flaw::TipOff))
            .unwrap();
        tool
    }

    fn play(&self) -> Result<(), String> {
        let mut range = Range::new();
        range.world.integration_parameters.dt = self.dt;
        let ((body, target), tool) = (self.set_target(&mut range), self.set_tool(&mut range));
        let face = self.target_shape().position;
        // Rapier alone lets a fast, tumbling tool into a ball, and through the seams of a compound.
        let is_wall = self.flaw.is_none() || self.target_shape().shape.as_cuboid().is_some();
        for _ in 0..((self.time + AFTERMATH) / self.dt) as usize {
            if let Some(body) =
                body.filter(|_| self.kind == Some(RigidBodyType::KinematicPositionBased))
            {
                let next = range.body(body).translation()
                    + self.place.rotation * self.target_velocity * self.dt;
                range.body(body).set_next_kinematic_translation(next);
            }
            range.run(1);
            let local = |point| {
                face * range.world.colliders[target]
                    .position()
                    .inverse_transform_point(point)
            };
            let (tip, centre) = (
                local(range.tip(tool)),
                local(range.world.bodies[tool].center_of_mass()),
            );
            let is_too_deep = range.stuck_in(tool).is_some() && tip.x > 0.103;
            if is_too_deep || (is_wall && centre.x > 0.5) {
                return Err(format!("the tip got to {tip}"));
            }
        }
        let captures = range
            .log
            .iter()
            .filter(|event| matches!(event, CaptureEvent::Captured { .. }));
        let is_right = match self.flaw {
            None => range.stuck_in(tool) == Some(target) && range.log.len() == 1,
            Some(flaw) => captures.count() == 0 && flaw.explains(range.rejections().first()),
        };
        if is_right {
            Ok(())
        } else {
            Err(format!("{:?}", range.log))
        }
    }
}

/// A mesh of 10 cm cells with a vertex at the origin.
fn grid() -> ColliderBuilder {
    let vertices = (0..81).map(|i| Vector::new(0.0, (i / 9 - 4) as f32, (i % 9 - 4) as f32) * 0.1);
    let cells = (0..72).filter(|i| i % 9 < 8);
    let triangles = cells.flat_map(|i| [[i, i + 1, i + 9], [i + 1, i + 10, i + 9]]);
    ColliderBuilder::trimesh(vertices.collect(), triangles.collect()).unwrap()
}

fn play_all(model: CaptureModel, flaws: &[Flaw]) {
    let faults: Vec<_> = (0..THROWS)
        .filter_map(|seed| {
            let flaw = flaws.iter().cycle().nth(seed as usize).copied();
            let throw = Throw::draw(seed, model, flaw);
            throw
                .play()
                .err()
                .map(|fault| format!("seed {seed}: {fault}\n  {throw:?}"))
        })
        .collect();
    assert!(
        faults.is_empty(),
        "{} of {THROWS} went wrong\n{}",
        faults.len(),
        faults[..faults.len().min(8)].join("\n")
    );
}

#[test]
fn every_valid_leading_support_throw_sticks() {
    play_all(CaptureModel::LeadingSupport, &[]);
}

#[test]
fn every_valid_strict_throw_sticks() {
    play_all(CaptureModel::StrictPredictive, &[]);
}

#[test]
fn no_leading_support_throw_that_breaks_a_rule_sticks() {
    play_all(
        CaptureModel::LeadingSupport,
        &Flaw::all(CaptureModel::LeadingSupport),
    );
}

#[test]
fn no_strict_throw_that_breaks_a_rule_sticks() {
    play_all(
        CaptureModel::StrictPredictive,
        &Flaw::all(CaptureModel::StrictPredictive),
    );
}

/// Rarer than one in a thousand: three land on a seam to within microns, and Rapier stops one short
/// of its blocker.
#[test]
fn throws_on_a_knife_edge_go_as_they_should() {
    let [support, strict] = MODELS;
    let throws = [
        (9584, support, None),
        (3495, support, Some(Flaw::Slip)),
        (9961, strict, Some(Flaw::Angle)),
        (3227, support, Some(Flaw::Blocker)),
    ];
    for (seed, model, flaw) in throws {
        assert_eq!(Throw::draw(seed, model, flaw).play(), Ok(()), "seed {seed}");
    }
}

#[test]
fn a_wobbling_knife_sticks_whenever_it_arrives_well_within_the_angle() {
    let mut arrived = 0;
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let spin = (random.direction() * 15.0).as_vec3();
        let body = flying(Vector::ZERO, Vector::X * random.range(15.0, 60.0) as f32).angvel(spin);
        let mut range = Range::new();
        range.world.integration_parameters.dt = 1.0 / 30.0;
        let wide = config(CaptureModel::StrictPredictive)
            .to_builder()
            .max_angle(1.3)
            .build()
            .unwrap();
        let (target, tool) = (
            range.target(grid().translation(Vector::X)),
            range.tool(body, knife(), wide),
        );
        range.run(4);
        match range.rejections().first() {
            Some(Rejection::Angle { .. }) => {}
            other => assert_eq!(range.stuck_in(tool), Some(target), "seed {seed}: {other:?}"),
        }
        arrived += usize::from(range.stuck_in(tool).is_some());
    }
    assert!(arrived > 250, "only {arrived} stuck");
}

#[test]
fn tools_stick_in_every_kind_of_shape() {
    let down = Pose::from_parts(Vector::ZERO, Rotation::from_rotation_z(90_f32.to_radians()));
    let heights = rapier3d::parry::utils::Array2::new(3, 3, vec![0.0; 9]);
    let cells = [[0, 0, 0], [0, -1, 0], [0, 0, -1], [0, -1, -1]].map(IVector::from);
    let corners = Aabb::new(Vector::new(0.0, -1.0, -1.0), Vector::ONE).vertices();
    let shapes = [
        ColliderBuilder::new(SharedShape::halfspace(-Vector::X)),
        ColliderBuilder::heightfield(heights, Vector::new(4.0, 1.0, 4.0)).position(down),
        ColliderBuilder::voxels(Vector::ONE, &cells),
        ColliderBuilder::convex_hull(&corners).unwrap(),
        ColliderBuilder::capsule_y(1.0, 0.5).translation(Vector::X * 0.5),
        ColliderBuilder::cone(2.0, 1.0).translation(Vector::X * 0.5),
        ColliderBuilder::round_cuboid(0.4, 1.0, 1.0, 0.1).translation(Vector::X * 0.5),
        wall(0.0).contact_skin(0.02).restitution(1.0),
    ];
    for (shape, model) in shapes
        .iter()
        .flat_map(|shape| MODELS.map(|model| (shape, model)))
    {
        let mut range = Range::weightless();
        let (target, tool) = (
            range.target(shape.clone()),
            range.throw(model, -Vector::X, Vector::X * 10.0),
        );
        range.run(20);
        assert_eq!(
            range.stuck_in(tool),
            Some(target),
            "{:?} {:?}",
            shape.shape.shape_type(),
            range.log
        );
        assert_near(range.tip(tool), Vector::X * 0.05, 1e-3);
    }
}

#[test]
fn any_number_of_solver_substeps_will_do() {
    for (substeps, model) in [1, 2, 3, 7, 16]
        .into_iter()
        .flat_map(|n| MODELS.map(|model| (n, model)))
    {
        for phase in 0..20 {
            let mut range = Range::new();
            range.world.integration_parameters.num_solver_iterations = substeps;
            let target = range.target(wall(2.0 + phase as f32 * 0.05));
            let tool = range.throw(model, Vector::ZERO, Vector::X * 60.0);
            range.run(5);
            assert_eq!(
                range.stuck_in(tool),
                Some(target),
                "{substeps} substeps: {:?}",
                range.log
            );
        }
    }
}
