//! Rapier behind a backend that keeps every newer default, and makes one mistake in capture.

use charctl_core::backend::*;
use charctl_core::capture::*;
use charctl_core::conformance::{
    self, CaptureHarness, Duty, Feature, Harness, Report, TestBody, Verdict,
};
use charctl_core::nalgebra::{Isometry3, Vector3};
use charctl_rapier::Rapier;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};

use crate::rapier::AsWorld;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    HidesAcceleration,
    IgnoresPoses,
    TellsImpulses,
    StepsTwice,
    HandsOverEveryBlow,
}

struct Forgetful(AsWorld, Fault);

impl Forgetful {
    fn world(&self) -> &PhysicsWorld {
        &self.0.0
    }
}

/// Passes methods on to Rapier.
macro_rules! pass_on {
    ($(fn $name:ident(&self $(, $arg:ident: $type:ty)*) $(-> $result:ty)?;)*) => {$(
        fn $name(&self $(, $arg: $type)*) $(-> $result)? { self.0.0.$name($($arg),*) }
    )*};
    ($(fn $name:ident(&mut self $(, $arg:ident: $type:ty)*) $(-> $result:ty)?;)*) => {$(
        fn $name(&mut self $(, $arg: $type)*) $(-> $result)? { self.0.0.$name($($arg),*) }
    )*};
}

impl Backend<Rapier> for Forgetful {
    pass_on! {
        fn body(&self, body: BodyId) -> Option<BodyState>;
        fn gravity(&self) -> Vector3<f32>;
        fn has_avatar(&self, avatar: Avatar) -> bool;
    }
    pass_on! {
        fn change_body(&mut self, body: BodyId, change: &BodyChange);
        fn insert_avatar(&mut self, placement: &Placement, like: Option<Avatar>) -> Avatar;
        fn place_avatar(&mut self, avatar: Avatar, placement: &Placement);
        fn remove_avatar(&mut self, avatar: Avatar);
        fn refresh(&mut self);
    }

    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
        self.world().gather(query, out);
    }

    fn take_blow(&mut self, _: Avatar) -> Option<(f32, Vector3<f32>)> {
        (self.1 == Fault::HandsOverEveryBlow).then_some((1.0, Vector3::x()))
    }
}

impl CaptureBackend<Rapier> for Forgetful {
    type Hooks<'a> = ();
    type Events<'a> = ();

    pass_on! {
        fn timing(&self) -> Timing;
        fn inertia(&self, body: BodyId) -> Option<Inertia>;
        fn collider(&self, collider: ColliderId) -> Option<ColliderState>;
        fn collider_bounds(&self, collider: ColliderId) -> Option<Bounds>;
        fn body_bounds(&self, body: BodyId) -> Option<Bounds>;
    }
    pass_on! {
        fn set_velocity(&mut self, body: BodyId, velocity: Vector3<f32>, spin: Vector3<f32>);
        fn pin(&mut self, old: Option<Pin>, tool: BodyId, target: ColliderId, seat: &Isometry3<f32>) -> Option<Pin>;
        fn unpin(&mut self, pin: Pin, tool: BodyId);
        fn watch_pairs(&mut self, body: BodyId) -> Vec<ColliderId>;
        fn unwatch_pairs(&mut self, colliders: &[ColliderId]);
    }

    fn run(&mut self, step: &mut Step<'_, Rapier>, _: Option<(&(), &())>) {
        self.0.0.run(step, None);
        if self.1 == Fault::StepsTwice && self.world().impulse_joints.len() == 1 {
            self.0.0.step();
        }
    }

    fn motion(&self, body: BodyId, seconds: f32) -> Option<Motion> {
        let motion = self.world().motion(body, seconds)?;
        Some(if self.1 == Fault::HidesAcceleration {
            Motion::new(motion.state)
        } else {
            motion
        })
    }

    fn gather_body<'w>(&'w self, body: BodyId, out: &mut Gather<'_, 'w>) {
        self.world().gather_body(body, out);
    }

    fn set_pose(&mut self, body: BodyId, pose: &Isometry3<f32>) {
        if self.1 != Fault::IgnoresPoses {
            self.0.0.set_pose(body, pose);
        }
    }

    fn pin_load(&self, pin: Pin, tool: BodyId) -> Option<Vector3<f32>> {
        let seconds = if self.1 == Fault::TellsImpulses {
            self.timing().dt
        } else {
            1.0
        };
        Some(self.world().pin_load(pin, tool)? * seconds)
    }
}

impl Harness<Rapier> for Forgetful {
    const FEATURES: &'static [Feature] = AsWorld::FEATURES;

    fn add(&mut self, body: &TestBody) -> (ColliderHandle, Option<RigidBodyHandle>) {
        self.0.add(body)
    }

    fn remove(&mut self, collider: ColliderHandle, body: Option<RigidBodyHandle>) {
        self.0.remove(collider, body);
    }

    fn step(&mut self, dt: f32) {
        self.0.step(dt);
    }

    fn backend(&mut self) -> impl Backend<Rapier> {
        self
    }

    fn join(&mut self, first: RigidBodyHandle, second: RigidBodyHandle) {
        self.0.join(first, second);
    }

    fn set_enabled(&mut self, body: RigidBodyHandle, enabled: bool) {
        self.0.set_enabled(body, enabled);
    }
}

impl CaptureHarness<Rapier> for Forgetful {
    fn capture_backend(&mut self) -> &mut impl CaptureBackend<Rapier> {
        self
    }
}

fn run_capture(fault: Fault) -> Report {
    conformance::run_capture(|gravity| Forgetful(AsWorld::new(gravity), fault))
}

#[test]
fn with_the_defaults_it_fails_only_for_the_features_that_it_lists() {
    let report = conformance::run(|gravity| Forgetful(AsWorld::new(gravity), Fault::None));
    let failed: Vec<_> = report
        .failures()
        .map(|check| (check.duty, check.name))
        .collect();
    assert_eq!(
        failed,
        [
            (Duty::Joints, "a chain of three"),
            (Duty::Absence, "switched off and on")
        ]
    );
}

#[test]
fn a_flat_character_is_refused_and_leaves_nothing_behind() {
    use charctl_rapier::{Character, CharacterShape, Config, Error, prelude::Vector};

    let mut world = Forgetful(AsWorld(PhysicsWorld::new()), Fault::None);
    let shape = CharacterShape::Box;
    let flat = Config::builder().shape(shape).build().unwrap();
    let is_refusal =
        |error| matches!(error, Error::UnsupportedShape { shape: named, .. } if named == shape);
    assert!(Character::spawn(&mut world, flat, Vector::ZERO).is_err_and(is_refusal));
    assert!(world.world().bodies.is_empty());
    let mut hero = Character::spawn(&mut world, Config::default(), Vector::ZERO).unwrap();
    assert!(hero.set_config(&mut world, flat).is_err_and(is_refusal));
    assert_eq!(hero.config().shape(), CharacterShape::Capsule);
}

#[test]
fn a_saved_flat_character_is_refused_too() {
    use charctl_rapier::{Character, CharacterShape, Config, Error, prelude::Vector};

    let (mut world, shape) = (PhysicsWorld::new(), CharacterShape::Cylinder);
    let flat = Config::builder().shape(shape).build().unwrap();
    let saved = Character::spawn(&mut world, flat, Vector::ZERO).unwrap();
    let mut world = Forgetful(AsWorld(world), Fault::None);
    let is_refusal =
        |error| matches!(error, Error::UnsupportedShape { shape: named, .. } if named == shape);
    assert!(Character::from_snapshot(&world, &saved.snapshot()).is_err_and(is_refusal));
    let mut hero = Character::spawn(&mut world, Config::default(), Vector::X * 5.0).unwrap();
    let before = hero.snapshot();
    assert!((hero.restore(&world, &saved.snapshot())).is_err_and(is_refusal));
    assert_eq!(hero.snapshot(), before);
}

#[test]
fn without_blows_capture_passes_and_their_check_is_skipped() {
    let report = run_capture(Fault::None);
    report.assert_passed();
    let skipped: Vec<_> = report.skipped().map(|check| &check.verdict).collect();
    assert_eq!(skipped, [&Verdict::Skipped(Feature::Blows)]);
}

#[test]
fn a_mistake_in_capture_first_fails_its_own_duty() {
    for (fault, duty) in [
        (Fault::HidesAcceleration, Duty::CaptureState),
        (Fault::IgnoresPoses, Duty::CaptureChanges),
        (Fault::TellsImpulses, Duty::Pins),
        (Fault::StepsTwice, Duty::Segments),
        (Fault::HandsOverEveryBlow, Duty::Blows),
    ] {
        let report = run_capture(fault);
        assert_eq!(
            report.failures().next().map(|check| check.duty),
            Some(duty),
            "{report}"
        );
    }
}
