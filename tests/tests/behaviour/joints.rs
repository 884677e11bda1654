//! A body on a multibody joint acts as it does on an impulse joint.

use charctl_rapier::GrabRefusal;

use crate::allocation::bytes_allocated;
use crate::fixture::*;

type Join = fn(&mut Scene, RigidBodyHandle, RigidBodyHandle, GenericJoint);

/// Plays with an impulse joint, and then with a multibody joint.
fn with_each_joint<R>(play: impl Fn(Join) -> R) -> [R; 2] {
    let joins: [Join; 2] = [
        |scene, a, b, joint| _ = scene.world.insert_impulse_joint(a, b, joint),
        |scene, a, b, joint| _ = scene.world.insert_multibody_joint(a, b, joint).unwrap(),
    ];
    joins.map(play)
}

/// Two cubes of 0.4 m, fixed together. The second is at `offset` from the first.
fn dumbbell(scene: &mut Scene, join: Join, at: Vector, offset: Vector) -> [RigidBodyHandle; 2] {
    let cube = || slippery(cuboid(Vector::splat(0.2))).mass(4.0);
    let parts = [at, at + offset].map(|at| scene.loose(at, cube()));
    let joint = FixedJointBuilder::new().local_anchor1(offset);
    join(scene, parts[0], parts[1], joint.into());
    parts
}

/// A door of 10 kg across X at 2 m, hinged on `post`.
fn hang_door(scene: &mut Scene, join: Join, post: RigidBodyHandle) -> RigidBodyHandle {
    let door = scene.loose(v(2.0, 1.1, 0.0), cuboid(v(0.03, 1.0, 0.6)).mass(10.0));
    let hinge = RevoluteJointBuilder::new(Y).local_anchor2(Z * -0.6);
    join(scene, post, door, hinge.into());
    door
}

fn post() -> RigidBodyBuilder {
    RigidBodyBuilder::fixed().translation(v(2.0, 1.1, -0.6))
}

fn grab(scene: &mut Scene, point: Vector) -> Result<RigidBodyHandle, GrabRefusal> {
    scene.hero.set_look(point - scene.hero.eye()).unwrap();
    scene.hero.grab(&scene.world, |_| true).unwrap()
}

#[test]
fn a_hinged_door_is_pushed_open() {
    let [impulse, multibody] = with_each_joint(|join| {
        let mut scene = Scene::floor();
        let post = scene.world.insert_body(post());
        hang_door(&mut scene, join, post);
        scene.walk(2.0, X);
        scene.feet().x
    });
    in_range(impulse, 6.0..);
    near(multibody, impulse, 0.3);
}

#[test]
fn a_push_turns_no_joint_that_the_game_drives() {
    let mut scene = Scene::floor();
    let base = scene.world.insert_body(post());
    let rail = scene.loose(v(2.0, 1.1, -0.6), ColliderBuilder::ball(0.01).mass(1.0));
    let slide = PrismaticJointBuilder::new(X).contacts_enabled(false);
    let joints = &mut scene.world.multibody_joints;
    joints.insert_kinematic(base, rail, slide, true).unwrap();
    let join: Join = |scene, a, b, mut joint| {
        joint.set_contacts_enabled(false);
        scene.world.insert_multibody_joint(a, b, joint).unwrap();
    };
    hang_door(&mut scene, join, rail);
    scene.walk(2.0, X);
    in_range(scene.feet().x, 6.0..);
    near(scene.position(rail).x, 2.0, 1e-4);
}

#[test]
fn a_push_before_the_first_step_is_kept() {
    let [impulse, multibody] = with_each_joint(|join| {
        let mut scene = Scene::floor();
        let parts = dumbbell(&mut scene, join, v(0.55, 1.0, 0.0), X * 0.5);
        scene.world.refresh_queries();
        scene.hero.move_by(&mut scene.world, X * 0.06, DT).unwrap();
        scene.world.step();
        scene.velocity(parts[1]).x
    });
    in_range(impulse, 1.0..);
    near(multibody, impulse, 0.05);
}

#[test]
fn a_prop_is_lifted_and_thrown_by_either_part() {
    for part in [0, 1] {
        let [impulse, multibody] = with_each_joint(|join| {
            let mut scene = Scene::floor();
            let held = dumbbell(&mut scene, join, v(-0.25, 0.2, -2.0), X * 0.5)[part];
            scene.settle();
            let centre = scene.position(held);
            assert_eq!(grab(&mut scene, centre), Ok(held));
            scene.hero.set_look(-Z).unwrap();
            scene.wait(1.5);
            let lifted = scene.position(held);
            assert_eq!(scene.hero.throw(&mut scene.world), Ok(Some(held)));
            scene.wait(0.2);
            [lifted, scene.position(held)]
        });
        in_range(impulse[0].y, 1.5..);
        near(multibody[0], impulse[0], 0.03);
        near(multibody[1], impulse[1], 0.15);
    }
}

#[test]
fn an_aimed_prop_is_thrown_point_first_and_whole() {
    let [_, multibody] = with_each_joint(|join| {
        let mut scene = Scene::floor();
        let parts = dumbbell(&mut scene, join, v(-0.5, 1.6, -2.0), X * 0.5);
        scene.world.step();
        assert_eq!(grab(&mut scene, v(0.0, 1.6, -2.0)), Ok(parts[1]));
        scene.hero.aim_held(X).unwrap();
        scene.hero.throw(&mut scene.world).unwrap();
        scene.world.step();
        scene.position(parts[1]) - scene.position(parts[0])
    });
    near(multibody, Z * -0.5, 0.02);
}

#[test]
fn a_light_prop_that_flies_at_a_character_is_stopped() {
    let [impulse, multibody] = with_each_joint(|join| {
        let mut scene = Scene::floor();
        let parts = dumbbell(&mut scene, join, v(3.0, 0.3, 0.0), X * 0.5);
        scene.world.bodies[parts[0]].add_force(X * -480.0, true);
        scene.wait(0.1);
        scene.world.bodies[parts[0]].reset_forces(true);
        scene.wait(2.0);
        scene.feet().x
    });
    in_range(impulse, -0.5..=0.0);
    near(multibody, impulse, 0.1);
}

#[test]
fn what_is_joined_to_the_ground_is_underfoot() {
    let refusals = with_each_joint(|join| {
        let mut scene = Scene::floor();
        let parts = dumbbell(&mut scene, join, Y * 0.2, X * 1.5);
        scene.teleport(Y * 0.42);
        scene.settle();
        let centre = scene.position(parts[1]);
        grab(&mut scene, centre)
    });
    assert_eq!(refusals, [Err(GrabRefusal::Underfoot); 2]);
}

#[test]
fn weight_tips_a_see_saw() {
    let [impulse, multibody] = with_each_joint(|join| {
        let mut scene = Scene::floor().with(|config| config.weight(80.0));
        let pivot = scene
            .world
            .insert_body(RigidBodyBuilder::fixed().translation(Y * 0.5));
        let plank = scene.loose(Y * 0.5, cuboid(v(2.0, 0.05, 0.5)).mass(30.0));
        join(
            &mut scene,
            pivot,
            plank,
            RevoluteJointBuilder::new(Z).into(),
        );
        scene.teleport(v(1.5, 0.57, 0.0));
        scene.wait(2.0);
        scene.feet().y
    });
    in_range(impulse, ..0.3);
    near(multibody, impulse, 0.02);
}

#[test]
fn pushing_a_link_allocates_nothing_once_warm() {
    let mut scene = Scene::floor();
    let join: Join = |scene, a, b, joint| _ = scene.world.insert_multibody_joint(a, b, joint);
    let parts = dumbbell(&mut scene, join, v(1.0, 0.2, 0.0), X * 0.5);
    scene.configure(|config| config.max_step_height(0.0));
    scene.walk(0.5, X);
    for _ in 0..30 {
        crate::allocation::step(&mut scene.world);
        let Scene { world, hero, .. } = &mut scene;
        assert_eq!(bytes_allocated(|| _ = hero.drive(world, go(X), DT)), 0);
    }
    in_range(scene.position(parts[0]).x, 2.0..);
}
