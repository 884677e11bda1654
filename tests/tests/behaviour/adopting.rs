//! What an ECS needs: bodies that the game made, and going back with no copy of the world.

use crate::fixture::*;

/// Replaces the hero with one on a spinning, dynamic ball of the game's, where the hero stood.
fn adopt(scene: &mut Scene) {
    let (body, collider) = scene.world.insert(
        RigidBodyBuilder::dynamic().angvel(X).user_data(7),
        ColliderBuilder::ball(2.0).translation(Z),
    );
    let (config, feet) = (*scene.hero.config(), scene.hero.feet());
    let adopted = Character::adopt(&mut scene.world, config, feet, body, collider).unwrap();
    std::mem::replace(&mut scene.hero, adopted).remove(&mut scene.world);
}

#[test]
fn an_adopted_body_goes_as_a_spawned_one_with_its_origin_at_the_feet() {
    let [mut spawned, mut adopted] = [(); 2].map(|()| Scene::platform(v(3.0, 1.0, 0.0)).0);
    let feet = spawned.hero.feet();
    spawned.teleport(feet);
    adopt(&mut adopted);
    for tick in 0..120 {
        let input = Input::new(Z * 0.3).jump(tick == 20).crouch(tick > 90);
        for scene in [&mut spawned, &mut adopted] {
            scene.world.step();
            scene.hero.drive(&mut scene.world, input, DT).unwrap();
        }
        let (world, hero) = (&adopted.world, &adopted.hero);
        assert!(
            hero.feet().abs_diff_eq(spawned.hero.feet(), 1e-4),
            "tick {tick}"
        );
        assert!(
            world.bodies[hero.body()]
                .translation()
                .abs_diff_eq(hero.feet(), 1e-4)
        );
    }
    for scene in [&mut spawned, &mut adopted] {
        scene.world.step();
    }
    let [ours, theirs] =
        [&adopted, &spawned].map(|s| s.world.colliders[s.hero.collider()].compute_aabb());
    assert!(ours.mins.abs_diff_eq(theirs.mins, 1e-4) && ours.maxs.abs_diff_eq(theirs.maxs, 1e-4));
    assert_eq!(adopted.world.bodies[adopted.hero.body()].user_data, 7);
    Character::from_snapshot(&adopted.world, &adopted.hero.snapshot()).unwrap();
}

#[test]
fn a_collider_of_another_body_is_not_adopted() {
    let mut scene = Scene::floor();
    let (body, wall) = (scene.cube(3.0, 1.0), scene.wall(6.0));
    let refused = Character::adopt(&mut scene.world, Config::default(), Y, body, wall);
    assert!(matches!(refused, Err(Error::NotAdopted { .. })));
    assert!(scene.world.bodies[body].is_dynamic());
}

#[test]
fn rewinding_takes_the_body_back_and_refuses_another_character() {
    let mut scene = Scene::floor();
    let (saved, start) = (scene.hero.snapshot(), scene.hero.feet());
    let mut other = scene.other(Z * 5.0);
    scene.teleport(X * 9.0);
    scene.hero.rewind(&mut scene.world, &saved).unwrap();
    assert_eq!(scene.hero.feet(), start);
    assert_eq!(
        scene.world.bodies[scene.hero.body()].translation().x,
        start.x
    );
    assert_eq!(
        other.rewind(&mut scene.world, &saved),
        Err(Error::CharacterRemoved)
    );
}
