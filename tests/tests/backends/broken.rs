//! The block world with one mistake at a time. Each must fail the duty that it breaks.

use std::collections::BTreeMap;

use block_world::{Block, BlockWorld};
use charctl_core::backend::{
    Avatar, Backend, BodyChange, BodyId, BodyKind, BodyState, Bounds, ColliderId, ColliderInfo,
    Gather, Placement, Query,
};
use charctl_core::conformance::{self, Duty, Feature, Harness, Report, TestBody, Verdict};
use charctl_core::nalgebra::Vector3;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    FindsByCentre,
    StopsAt64,
    UsesFixedBoundsForAll,
    ForgetsRotation,
    NeverRefreshes,
    KeepsTheAsker,
    KeepsIgnoredBodies,
    KeepsSensors,
    NumbersCollidersByPlace,
    ReusesTheLastId,
    GathersLastStepsPoses,
    HidesPlatformVelocity,
    PushesTwice,
    PushesAgainEachStep,
    SetsVelocity,
    HidesForces,
    AssumesEarthsGravity,
    NeverPlacesAvatars,
    /// Not a mistake, but less to check.
    HasNoAvatars,
}

struct Broken {
    fault: Fault,
    world: BlockWorld,
    sensors: Vec<BodyId>,
    before_add: BlockWorld,
    before_step: BlockWorld,
    last_changes: BTreeMap<BodyId, BodyChange>,
}

impl Broken {
    fn is_near(&self, query: &Query<'_>, block: &Block) -> bool {
        let (min, max) = (
            block.centre().add_scalar(-2.0),
            block.centre().add_scalar(2.0),
        );
        match self.fault {
            Fault::FindsByCentre => query.bounds().touches(&Bounds { min, max }),
            Fault::UsesFixedBoundsForAll => query.fixed_bounds().touches(&block.bounds()),
            _ => query.bounds().touches(&block.bounds()),
        }
    }

    fn leaves_out(&self, query: &Query<'_>, id: BodyId) -> bool {
        if self.sensors.contains(&id) && !query.wants_sensors() {
            return self.fault != Fault::KeepsSensors;
        }
        let is_asker = id == query.asker().body;
        match self.fault {
            Fault::KeepsTheAsker => query.leaves_out(id) && !is_asker,
            Fault::KeepsIgnoredBodies => is_asker,
            Fault::NeverRefreshes if self.before_step.get(id).is_none() => true,
            _ => query.leaves_out(id),
        }
    }
}

impl Backend for Broken {
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
        let most = match self.fault {
            Fault::StopsAt64 => 64,
            _ => usize::MAX,
        };
        let wanted = (0..)
            .zip(self.world.blocks())
            .filter(|(_, (id, block))| !self.leaves_out(query, *id) && self.is_near(query, block));
        for (place, (id, block)) in wanted.take(most) {
            let mut info = ColliderInfo::new(ColliderId(id.0), Some(id), block.pose);
            info.sensor = self.sensors.contains(&id);
            match self.fault {
                Fault::ForgetsRotation => info.pose = block.centre().into(),
                Fault::NumbersCollidersByPlace => info.id = ColliderId(place),
                Fault::GathersLastStepsPoses if block.kind != BodyKind::Character => {
                    info.pose = self.before_step.get(id).unwrap_or(block).pose;
                }
                _ => {}
            }
            out.collider(&info).convex(0, block.shape());
        }
    }

    fn body(&self, id: BodyId) -> Option<BodyState> {
        let mut body = self.world.body(id)?;
        match self.fault {
            Fault::HidesPlatformVelocity if body.kind == BodyKind::Kinematic => {
                body.velocity = Vector3::zeros();
            }
            Fault::HidesForces => body.force = Vector3::zeros(),
            _ => {}
        }
        Some(body)
    }

    fn change_body(&mut self, id: BodyId, change: &BodyChange) {
        let block = self.world.get_mut(id).unwrap();
        match self.fault {
            Fault::PushesTwice => block.velocity += change.velocity,
            Fault::SetsVelocity if change.velocity != Vector3::zeros() => block.velocity *= 0.0,
            Fault::PushesAgainEachStep => drop(self.last_changes.insert(id, *change)),
            _ => {}
        }
        self.world.change_body(id, change);
    }

    fn gravity(&self) -> Vector3<f32> {
        match self.fault {
            Fault::AssumesEarthsGravity => Vector3::y() * -9.81,
            _ => self.world.gravity(),
        }
    }

    fn insert_avatar(&mut self, placement: &Placement, like: Option<Avatar>) -> Avatar {
        match self.fault {
            Fault::HasNoAvatars => Avatar::NONE,
            _ => self.world.insert_avatar(placement, like),
        }
    }

    fn place_avatar(&mut self, avatar: Avatar, placement: &Placement) {
        if self.fault != Fault::NeverPlacesAvatars {
            self.world.place_avatar(avatar, placement);
        }
    }

    fn remove_avatar(&mut self, avatar: Avatar) {
        self.world.remove_avatar(avatar);
    }

    fn has_avatar(&self, avatar: Avatar) -> bool {
        self.fault == Fault::HasNoAvatars || self.world.has_avatar(avatar)
    }
}

impl Harness for Broken {
    const FEATURES: &'static [Feature] = &[
        Feature::Rotation,
        Feature::Kinematic,
        Feature::Dynamic,
        Feature::Sensors,
    ];

    fn add(&mut self, body: &TestBody) -> (ColliderId, Option<BodyId>) {
        self.before_add = self.world.clone();
        let (collider, id) = self.world.add(body);
        self.sensors.extend(id.filter(|_| body.sensor));
        (collider, id)
    }

    fn remove(&mut self, collider: ColliderId, body: Option<BodyId>) {
        self.world.remove(collider, body);
        let is_last = self.before_add.get(BodyId(collider.0)).is_none();
        if self.fault == Fault::ReusesTheLastId && is_last {
            self.world = self.before_add.clone();
        }
    }

    fn step(&mut self, dt: f32) {
        self.before_step = self.world.clone();
        for (&id, change) in &self.last_changes {
            self.world.get_mut(id).unwrap().velocity += change.velocity;
        }
        self.world.step(dt);
    }

    fn backend(&mut self) -> impl Backend {
        self
    }
}

fn run(fault: Fault) -> Report {
    conformance::run(|gravity| Broken {
        fault,
        world: BlockWorld::new(gravity),
        sensors: Vec::new(),
        before_add: BlockWorld::new(gravity),
        before_step: BlockWorld::new(gravity),
        last_changes: BTreeMap::new(),
    })
}

/// The fault fails `duty` with these words. Beside that it may spoil a walk, and the duties in
/// `also`, whose checks rest on what it breaks.
#[track_caller]
fn assert_fails(fault: Fault, duty: Duty, words: &str, also: &[Duty]) {
    let report = run(fault);
    let mut own = report.failures().filter(|check| check.duty == duty);
    assert!(own.any(|c| c.to_string().contains(words)), "{report}");
    for check in report.failures() {
        let is_fair = [duty, Duty::Walking].contains(&check.duty) || also.contains(&check.duty);
        assert!(is_fair, "blamed unfairly: {check}");
    }
}

macro_rules! faults {
    ($($test:ident: $fault:ident fails $duty:ident $(and $also:ident)*, $words:literal;)*) => {$(
        #[test]
        fn $test() {
            assert_fails(Fault::$fault, Duty::$duty, $words, &[$(Duty::$also),*]);
        }
    )*};
}

faults! {
    finding_by_centre: FindsByCentre fails NothingMissed,
        "vast floor: expected a surface 0.05 m from [249.500, 0.050, -249.500], found nothing";
    a_buffer_that_fills: StopsAt64 fails NothingMissed, "expected all 512, found 64";
    the_narrow_bounds: UsesFixedBoundsForAll fails NothingMissed,
        "expected a moving body inside `Query::bounds`";
    forgetting_rotation: ForgetsRotation fails NothingMissed and Avatars,
        "a box: expected a surface";
    never_refreshing: NeverRefreshes fails Refresh and Avatars, "expected a surface";
    keeping_sensors: KeepsSensors fails Sensors, "when `wants_sensors` is false, found [true, false]";
    reusing_ids: ReusesTheLastId fails StableIds, "expected ids that were never used before";
    keeping_the_asker: KeepsTheAsker fails AskerLeftOut,
        "expected nothing around a character that is alone";
    keeping_ignored_bodies: KeepsIgnoredBodies fails IgnoredLeftOut,
        "expected the ignored body to be left out";
    numbering_by_place: NumbersCollidersByPlace fails StableIds,
        "expected the ids that it was added with";
    stale_poses: GathersLastStepsPoses fails CurrentPoses and PushLandsOnce,
        "a kinematic body: expected a surface 0.05 m from";
    hiding_velocity: HidesPlatformVelocity fails CurrentMotion and NothingMissed,
        "expected its velocity to be [3.000, 0.000, -1.500], found [0.000, 0.000, 0.000]";
    pushing_twice: PushesTwice fails PushLandsOnce,
        "at once to be [2.000, 0.000, 0.500], found [1.000, 0.000, 2.500]";
    pushing_each_step: PushesAgainEachStep fails PushLandsOnce, "three steps later";
    setting_velocity: SetsVelocity fails PushLandsOnce,
        "at once to be [2.000, 0.000, 0.500], found [-1.000, 0.000, 2.000]";
    hiding_forces: HidesForces fails Forces, "expected the sum of two forces";
    assuming_gravity: AssumesEarthsGravity fails Gravity, "found [-0.000, -9.810, -0.000]";
    leaving_avatars_behind: NeverPlacesAvatars fails Avatars, "moved, turned and resized";
}

#[test]
fn with_no_fault_it_passes() {
    run(Fault::None).assert_passed();
}

#[test]
fn without_avatars_their_checks_are_skipped() {
    let report = run(Fault::HasNoAvatars);
    report.assert_passed();
    let verdicts: Vec<_> = (report.checks().iter())
        .filter(|check| [Duty::Avatars, Duty::AskerLeftOut].contains(&check.duty))
        .map(|check| check.verdict.clone())
        .collect();
    assert_eq!(verdicts, vec![Verdict::Skipped(Feature::Avatars); 6]);
}

#[test]
#[should_panic(expected = "FAILED   a push lands once: velocity: expected")]
fn a_failure_fails_the_test() {
    run(Fault::PushesTwice).assert_passed();
}
