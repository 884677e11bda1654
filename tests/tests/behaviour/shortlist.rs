//! A crowd that shares searches of the broad phase moves as one that does not.

use std::sync::atomic::{AtomicUsize, Ordering};

use charctl_cli::random::Random;
use charctl_core::backend::{
    Avatar, Backend, BodyChange, BodyId, BodyState, Gather, Placement, Query, Shortlist,
};
use charctl_core::nalgebra::Vector3;
use charctl_rapier::{CharacterShape, Rapier};

use crate::fixture::*;

/// A world whose shortlists can be switched off. It counts the gathers that had one.
struct Switched<'a> {
    world: &'a mut PhysicsWorld,
    listed: Option<&'a AtomicUsize>,
}

impl Backend<Rapier> for Switched<'_> {
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
        if query.listed().is_some() {
            self.listed.unwrap().fetch_add(1, Ordering::Relaxed);
        }
        self.world.gather(query, out);
    }

    fn shortlist(&self, list: &mut Shortlist) -> bool {
        self.listed.is_some() && self.world.shortlist(list)
    }

    fn body(&self, body: BodyId) -> Option<BodyState> {
        Backend::body(&*self.world, body)
    }

    fn change_body(&mut self, body: BodyId, change: &BodyChange) {
        self.world.change_body(body, change);
    }

    fn gravity(&self) -> Vector3<f32> {
        self.world.gravity.into()
    }

    fn place_avatar(&mut self, avatar: Avatar, placement: &Placement) {
        self.world.place_avatar(avatar, placement);
    }
}

/// Something fixed, moving, flying or sensing, anywhere among the characters.
fn add_any(scene: &mut Scene, random: &mut Random) -> ColliderHandle {
    let at = (random.heading() * random.range(0.0, 12.0)).as_vec3() + Y * 0.3;
    let (half, velocity) = (
        Vector::splat(random.range(0.1, 0.6) as f32),
        random.heading().as_vec3(),
    );
    let body = match random.below(4) {
        0 => return scene.add(cuboid(half).translation(at).sensor(random.chance(0.3))),
        1 => scene.kinematic(at, half, velocity * 2.0),
        2 => {
            scene
                .world
                .insert(RigidBodyBuilder::fixed().translation(at), cuboid(half))
                .0
        }
        _ => {
            let body = scene.loose(at + Y, cuboid(half / 2.0));
            scene.launch(body, velocity * 45.0);
            body
        }
    };
    scene.world.bodies[body].colliders()[0]
}

fn play(seed: u64, listed: Option<&AtomicUsize>) -> Vec<Outcome> {
    let random = &mut Random::new(seed);
    let shapes = [
        CharacterShape::Capsule,
        CharacterShape::Cylinder,
        CharacterShape::Box,
    ];
    let mut scene = Scene::floor().with(|c| c.shape(shapes[seed as usize % 3]));
    let pitch = random.range(1.0, 2.0) as f32;
    let place = |i: usize| v((i / 12) as f32 - 5.5, 0.1, (i % 12) as f32 - 5.5) * pitch;
    let mut members: Vec<_> = (0..144).map(|i| scene.other(place(i))).collect();
    for member in members.iter().step_by(5) {
        let team = groups(Group::GROUP_2, !Group::GROUP_2);
        member.set_groups(&mut scene.world, team).unwrap();
    }
    let mut things: Vec<_> = (0..30).map(|_| add_any(&mut scene, random)).collect();
    let mut inputs: Vec<_> = (0..144).map(|_| go(random.heading().as_vec3())).collect();
    let (mut crowd, mut outcomes) = (Crowd::new(), Vec::new());
    for _ in 0..90 {
        scene.world.step();
        let (removed, moved) = (random.below(30), random.below(30));
        scene.world.remove_collider(things[removed]);
        things[removed] = add_any(&mut scene, random);
        let moved = &mut scene.world.colliders[things[moved]];
        moved.set_translation(moved.translation() + X);
        if random.chance(0.5) {
            scene.world.refresh_queries();
        }
        inputs[random.below(144)] = go(random.heading().as_vec3()).jump(true).run(true);
        let world = &mut scene.world;
        crowd
            .drive(&mut Switched { world, listed }, &mut members, &inputs, DT)
            .unwrap();
        outcomes.extend(crowd.outcomes());
    }
    outcomes
}

#[test]
fn a_shortlist_changes_no_bit_in_random_worlds_that_are_edited_as_they_run() {
    for seed in 0..6 {
        let listed = AtomicUsize::new(0);
        let outcomes = play(seed, Some(&listed));
        assert!(outcomes == play(seed, None), "seed {seed}");
        assert!(listed.into_inner() > outcomes.len() / 3, "seed {seed}");
    }
}
