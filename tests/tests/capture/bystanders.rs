//! The rest of the world must not notice that a step was split.

use std::sync::Mutex;

use charctl_rapier::StepSets;
use charctl_rapier::prelude::*;

use crate::range::*;

/// Notes what the game's event handler is told.
#[derive(Default)]
struct Ear {
    collisions: Mutex<Vec<bool>>,
    /// The length of the segment, and the force.
    forces: Mutex<Vec<(f32, f32)>>,
}

impl EventHandler for Ear {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        self.collisions.lock().unwrap().push(event.started());
    }

    fn handle_contact_force_event(
        &self,
        dt: Real,
        _: &RigidBodySet,
        _: &ColliderSet,
        _: &ContactPair,
        force: Real,
    ) {
        self.forces.lock().unwrap().push((dt, force));
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

/// A floor, and a board far off to one side.
fn yard() -> Range {
    let mut range = Range::new();
    range.solid(floor());
    range.target(wall(100.0));
    range
}

/// Steps once with arrows that arrive all through the step, and checks that they all stuck.
fn volley(range: &mut Range, count: usize, events: &dyn EventHandler) {
    let arrows: Vec<_> = (0..count)
        .map(|i| {
            let tip = Vector::new(
                100.0 - (i as f32 + 0.5) / count as f32,
                (i / 20) as f32,
                (i % 20) as f32 * 0.5,
            );
            range.throw(MODELS[i % 2], tip, Vector::X * 60.0)
        })
        .collect();
    range.run_with(1, &(), events);
    for arrow in arrows {
        assert!(range.stuck_in(arrow).is_some(), "{:?}", range.tips.events());
        range.world.remove_body(arrow);
    }
}

fn stack(range: &mut Range) -> Vec<RigidBodyHandle> {
    let body = |i| {
        RigidBodyBuilder::dynamic()
            .translation(Vector::Y * (i as f32 + 0.5))
            .can_sleep(false)
    };
    (0..5)
        .map(|i| {
            range
                .world
                .insert(body(i), ColliderBuilder::cuboid(0.5, 0.5, 0.5))
                .0
        })
        .collect()
}

/// Counts the engine's steps, by how often it asks about one resting pair.
#[derive(Default)]
struct Counter(Mutex<usize>);

impl PhysicsHooks for Counter {
    fn modify_solver_contacts(&self, _: &mut ContactModificationContext) {
        *self.0.lock().unwrap() += 1;
    }
}

#[test]
fn a_volley_of_200_sticks_in_one_tick_of_four_segments() {
    for substeps in [4, 12] {
        let mut range = yard();
        range.world.integration_parameters.num_solver_iterations = substeps;
        let ball = ColliderBuilder::ball(0.5).active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS);
        range.world.insert(
            RigidBodyBuilder::dynamic().translation(Vector::Y * 0.5),
            ball,
        );
        let arrows: Vec<_> = (0..200)
            .map(|i| {
                let tip = Vector::new(
                    99.99 - i as f32 * 0.0049,
                    (i / 20) as f32 * 0.05,
                    (i % 20) as f32 * 0.05,
                );
                range.throw(MODELS[i % 2], tip, Vector::X * 60.0)
            })
            .collect();
        let counter = Counter::default();
        range.run_with(1, &counter, &());
        assert_eq!(*counter.0.lock().unwrap(), 4);
        assert!(arrows.iter().all(|&arrow| range.stuck_in(arrow).is_some()));
    }
}

#[test]
fn with_no_tip_near_a_target_a_step_is_rapiers_own() {
    let build = || {
        let mut range = yard();
        stack(&mut range);
        let lift = RigidBodyBuilder::kinematic_velocity_based()
            .translation(Vector::Z * 20.0)
            .linvel(Vector::Y);
        range.target_on(lift, ColliderBuilder::ball(1.0));
        for i in 0..20 {
            range.throw(
                MODELS[i % 2],
                Vector::new(-4.0, 1.0 + i as f32 * 0.2, 0.0),
                Vector::X * 12.0,
            );
        }
        range
    };
    let (mut ours, mut plain) = (build(), build());
    for tick in 0..200 {
        ours.run(1);
        plain.world.step();
        assert!(bits(&ours.world) == bits(&plain.world), "tick {tick}");
    }
    assert!(
        !ours.rejections().is_empty(),
        "the knives should have hit the stack"
    );
}

#[test]
fn a_stack_stands_as_it_would_have() {
    let (mut split, mut plain) = (yard(), yard());
    let (boxes, _) = (stack(&mut split), stack(&mut plain));
    for tick in 0..120 {
        volley(&mut split, tick % 5, &());
        plain.world.step();
        for &body in &boxes {
            assert_near(
                split.body(body).translation(),
                plain.body(body).translation(),
                1e-4,
            );
        }
    }
}

#[test]
fn kinematic_bodies_arrive_where_they_were_told_at_the_right_speed() {
    let mut range = yard();
    let (velocity, spin) = (Vector::new(3.0, 0.0, 1.0), Vector::Y * 2.0);
    let deck = || ColliderBuilder::cuboid(1.0, 0.1, 1.0);
    let high = |body: RigidBodyBuilder, y| body.translation(Vector::Y * y);
    let (steered, _) = range.world.insert(
        high(RigidBodyBuilder::kinematic_position_based(), 3.0),
        deck(),
    );
    let (driven, _) = range.world.insert(
        high(RigidBodyBuilder::kinematic_velocity_based(), 6.0).linvel(velocity),
        deck(),
    );
    let rider = high(RigidBodyBuilder::dynamic(), 3.3)
        .linvel(velocity)
        .angvel(spin);
    let (rider, _) = range
        .world
        .insert(rider, ColliderBuilder::cuboid(0.2, 0.2, 0.2));
    for tick in 1..=60 {
        let time = tick as f32 * DT;
        let goal = Pose::from_parts(
            Vector::Y * 3.0 + velocity * time,
            Rotation::from_scaled_axis(spin * time),
        );
        range.body(steered).set_next_kinematic_position(goal);
        volley(&mut range, tick % 5, &());
        assert_eq!(*range.body(steered).position(), goal);
        assert_near(range.body(steered).linvel(), velocity, 2e-3);
        assert_near(range.body(steered).angvel(), spin, 2e-3);
        assert_near(
            range.body(driven).translation(),
            Vector::Y * 6.0 + velocity * time,
            1e-4,
        );
        assert_near(
            range.body(rider).translation(),
            goal.translation + Vector::Y * 0.3,
            5e-3,
        );
    }
}

#[test]
fn forces_and_gravity_act_once() {
    let mut range = yard();
    let (ball, _) = range.world.insert(
        RigidBodyBuilder::dynamic().translation(Vector::Y * 20.0),
        ColliderBuilder::ball(0.1).mass(2.0),
    );
    range.body(ball).add_force(Vector::X * 6.0, true);
    for _ in 0..60 {
        volley(&mut range, 4, &());
    }
    assert_near(
        range.body(ball).linvel(),
        Vector::new(3.0, -9.81, 0.0),
        1e-3,
    );
    assert_eq!(range.world.integration_parameters.dt, DT);
}

#[test]
fn events_fire_once() {
    let mut range = yard();
    let heard = ActiveEvents::COLLISION_EVENTS | ActiveEvents::CONTACT_FORCE_EVENTS;
    let ball = ColliderBuilder::ball(0.5).mass(2.0).active_events(heard);
    range.world.insert(
        RigidBodyBuilder::dynamic()
            .translation(Vector::Y * 0.6)
            .can_sleep(false),
        ball,
    );
    let ear = Ear::default();
    for _ in 0..60 {
        ear.forces.lock().unwrap().clear();
        volley(&mut range, 4, &ear);
    }
    assert_eq!(*ear.collisions.lock().unwrap(), [true]);
    let [(dt, force)] = ear.forces.lock().unwrap()[..] else {
        panic!("a resting pair should be told once a step");
    };
    assert!(
        dt < DT && (force - 2.0 * 9.81).abs() < 0.2,
        "{force} N over {dt} s"
    );
}

#[test]
fn a_character_keeps_its_place_on_a_platform() {
    for kind in [
        RigidBodyType::KinematicPositionBased,
        RigidBodyType::KinematicVelocityBased,
    ] {
        let mut range = yard();
        let velocity = Vector::new(2.0, 1.0, 0.0);
        let deck = RigidBodyBuilder::new(kind).translation(Vector::Y * 2.0);
        let (deck, _) = range
            .world
            .insert(deck, ColliderBuilder::cuboid(2.0, 0.1, 2.0));
        let mut hero = Character::spawn(
            &mut range.world,
            Config::default(),
            Vector::new(0.5, 2.12, 0.0),
        )
        .unwrap();
        hero.drive(&mut range.world, Input::new(Vector::ZERO), DT)
            .unwrap();
        range.body(deck).set_linvel(velocity, true);
        for tick in 0..90 {
            let next = range.body(deck).translation() + velocity * DT;
            range.body(deck).set_next_kinematic_translation(next);
            volley(&mut range, tick % 5, &());
            hero.drive(&mut range.world, Input::new(Vector::ZERO), DT)
                .unwrap();
            assert_near(
                hero.feet() - range.body(deck).translation(),
                Vector::new(0.5, 0.12, 0.0),
                1e-3,
            );
        }
    }
}

#[test]
fn separately_owned_sets_step_as_the_world_does() {
    let build = || {
        let mut range = Range::new();
        range.target(wall(2.0));
        let tool = range.throw_rod(20.0);
        (range, tool)
    };
    let ((mut whole, tool), (mut apart, _)) = (build(), build());
    whole.run(20);
    for _ in 0..20 {
        apart
            .tips
            .step(&mut StepSets::from(&mut apart.world))
            .unwrap();
    }
    assert!(apart.stuck_in(tool).is_some() && bits(&apart.world) == bits(&whole.world));
}
