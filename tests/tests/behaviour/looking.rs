//! Rays from the eye.

use crate::fixture::*;

#[test]
fn a_ray_tells_what_it_met_and_where() {
    let mut scene = Scene::floor();
    let wall = scene.wall(9.0);
    scene.settle();
    scene.hero.set_look(v(3.0, 0.0, 4.0)).unwrap();
    let hit = scene
        .hero
        .look_ray(&scene.world, f32::INFINITY)
        .unwrap()
        .unwrap();
    assert_eq!((hit.collider, hit.body), (wall, None));
    near(hit.distance, 15.0, 1e-3);
    near(hit.point, v(9.0, 1.6 + SKIN, 12.0), 1e-3);
    near(hit.normal, -X, 1e-4);
    assert_eq!(scene.hero.look_ray(&scene.world, 14.9), Ok(None));
}

#[test]
fn a_ray_never_hits_the_character_at_any_pitch() {
    let mut scene = Scene::floor();
    for crouch in [false, true] {
        scene.tick(go(STILL).crouch(crouch));
        for degrees in (-90..=90).step_by(5) {
            let (sine, cosine) = (degrees as f32).to_radians().sin_cos();
            scene.hero.set_look(v(cosine, sine, 0.0)).unwrap();
            let hit = scene.hero.look_ray(&scene.world, 50.0).unwrap();
            assert_eq!(hit.is_some(), degrees < 0);
            near(hit.map_or(0.0, |hit| hit.point.y), 0.0, 1e-3);
        }
    }
}

#[test]
fn a_ray_passes_what_the_character_passes_and_meets_other_characters() {
    let mut scene = Scene::floor();
    let (sensor, unseen, hooked) = (scene.wall(1.0), scene.wall(2.0), scene.wall(3.0));
    scene.world.colliders[sensor].set_sensor(true);
    scene.world.colliders[unseen].set_collision_groups(InteractionGroups::none());
    let ignored = scene.kinematic(v(4.0, 1.5, 0.0), Vector::splat(0.5), STILL);
    scene.hero.ignore(&scene.world, ignored).unwrap();
    scene.hero.set_surfaces(move |touch| {
        if touch.collider == hooked {
            Surface::Ignored
        } else {
            Surface::Solid
        }
    });
    let other = scene.other(X * 6.0);
    scene.hero.set_look(X).unwrap();
    let hit = scene.hero.look_ray(&scene.world, 50.0).unwrap().unwrap();
    assert_eq!(hit.body, Some(other.body()));
}
