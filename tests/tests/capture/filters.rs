//! What a tool can hit, before capture and after it.

use std::sync::Mutex;

use charctl_rapier::Rejection;
use charctl_rapier::prelude::*;

use crate::range::*;

/// Filters out every pair that it is asked about.
#[derive(Default)]
struct Ghosts {
    asked: Mutex<usize>,
}

impl PhysicsHooks for Ghosts {
    fn filter_contact_pair(&self, _: &PairFilterContext) -> Option<SolverFlags> {
        *self.asked.lock().unwrap() += 1;
        None
    }
}

/// Each makes a collider that a tool passes through.
const PASSABLE: [fn(ColliderBuilder) -> ColliderBuilder; 5] = [
    |collider| collider.sensor(true),
    |collider| collider.collision_groups(InteractionGroups::none()),
    |collider| collider.solver_groups(InteractionGroups::none()),
    |collider| collider.active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS),
    |collider| collider.enabled(false),
];

#[test]
fn what_a_tool_passes_through_is_neither_a_blocker_nor_a_target() {
    for (passable, model) in PASSABLE
        .into_iter()
        .flat_map(|change| MODELS.map(|model| (change, model)))
    {
        let mut range = Range::weightless();
        range.target(passable(wall(1.0)));
        range.solid(passable(wall(1.9)));
        let (target, tool) = (
            range.target(wall(2.0)),
            range.throw(model, Vector::ZERO, Vector::X * 10.0),
        );
        range.run_with(30, &Ghosts::default(), &());
        assert_eq!(
            (range.stuck_in(tool), range.log.len()),
            (Some(target), 1),
            "{:?}",
            range.log
        );
    }
}

#[test]
fn a_stuck_tool_collides_with_all_but_its_own_collider() {
    let mut range = Range::weightless();
    let (body, _) = range.target_on(RigidBodyBuilder::fixed(), wall(1.0));
    let tool = range.throw_rod(10.0);
    let ghosts = Ghosts::default();
    range.run_with(15, &ghosts, &());
    let sibling = range.world.insert_collider(
        ColliderBuilder::ball(0.05).translation(Vector::new(0.8, -0.06, 0.0)),
        Some(body),
    );
    let ball = RigidBodyBuilder::dynamic()
        .translation(Vector::new(0.85, 0.5, 0.0))
        .linvel(Vector::Y * -2.0);
    let (ball, _) = range.world.insert(ball, ColliderBuilder::ball(0.05));
    range.run_with(30, &ghosts, &());

    assert!(range.body(ball).translation().y > 0.05);
    let own = range.body(tool).colliders()[0];
    let touches = |other| {
        range
            .world
            .narrow_phase
            .contact_pair(own, other)
            .is_some_and(|pair| pair.has_any_active_contact())
    };
    assert!(touches(sibling) && !touches(range.stuck_in(tool).unwrap()));
    assert_eq!(
        *ghosts.asked.lock().unwrap(),
        0,
        "the game asked for no filtering"
    );
}

#[test]
fn a_filter_that_the_game_asked_for_outlasts_a_capture() {
    let mut range = Range::weightless();
    range.target(wall(1.0));
    let shape = rod().active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
    let tool = range.tool(
        flying(Vector::ZERO, Vector::X * 10.0),
        shape,
        Config::default(),
    );
    range.run(15);
    assert!(range.tips.release(tool));
    range.run(15);
    let own = range.body(tool).colliders()[0];
    assert_eq!(
        range.world.colliders[own].active_hooks(),
        ActiveHooks::FILTER_CONTACT_PAIRS
    );
}

#[test]
fn a_target_can_be_made_an_ordinary_wall_again() {
    let mut range = Range::weightless();
    let (wall, tool) = (range.target(wall(1.0)), range.throw_rod(10.0));
    range.tips.set_impenetrable(wall);
    range.run(60);
    assert_eq!(
        (range.stuck_in(tool), range.rejections()),
        (None, vec![Rejection::NotPenetrable])
    );
}

#[test]
fn an_arrow_that_has_just_stuck_blocks_the_next_in_its_lane() {
    let mut range = Range::weightless();
    range.target(wall(1.0));
    let second = range.throw(
        CaptureModel::LeadingSupport,
        Vector::X * -0.32,
        Vector::X * 150.0,
    );
    let first = range.throw_rod(150.0);
    range.run(1);
    assert!(
        range.stuck_in(first).is_some() && range.stuck_in(second).is_none(),
        "{:?}",
        range.log
    );
}

#[test]
fn the_floor_that_a_tool_slides_on_is_not_in_its_way() {
    let room = || {
        let vertices = [[-9.0, 0.0], [1.0, 0.0], [1.0, 3.0]].into_iter();
        let vertices = vertices.flat_map(|[x, y]| [-2.0, 3.0].map(|z| Vector::new(x, y, z)));
        ColliderBuilder::trimesh(
            vertices.collect(),
            vec![[0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]],
        )
        .unwrap()
    };
    for colliders in [vec![floor(), wall(1.0)], vec![room()]] {
        let mut range = Range::new();
        let target = colliders
            .into_iter()
            .map(|collider| range.target(collider))
            .last();
        let body = flying(Vector::Y * 0.01, Vector::X * 5.0);
        let tool = range.tool(body, rod().friction(0.0), Config::default());
        range.run(40);
        assert_eq!(range.stuck_in(tool), target, "{:?}", range.log);
        assert!(range.tips.stuck(tool).unwrap().depth > 0.005);
    }
}

#[test]
fn a_target_wakes_a_sleeping_tip_and_takes_it() {
    for model in MODELS {
        let mut range = Range::weightless();
        let (body, target) =
            range.target_on(RigidBodyBuilder::kinematic_position_based(), wall(3.0));
        let tool = range.throw(model, Vector::ZERO, Vector::ZERO);
        range.run(200);
        assert!(range.body(tool).is_sleeping());
        for tick in 1..=6 {
            range
                .body(body)
                .set_next_kinematic_translation(Vector::X * -0.9 * tick as f32);
            range.run(1);
        }
        assert_eq!(range.stuck_in(tool), Some(target), "{:?}", range.log);
        assert_near(range.tip(tool), Vector::X * (3.1 - 5.4), 1e-3);
    }
}
