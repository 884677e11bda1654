//! Characters among themselves.

use crate::fixture::*;

#[test]
fn characters_block_each_other_at_any_speed() {
    for speed in [1.0, 8.0, 200.0] {
        let mut scene = Scene::floor();
        let mut other = scene.other(v(2.0, SKIN, 0.0));
        for _ in 0..90 {
            scene.glide(X * speed);
            other
                .move_by(&mut scene.world, X * -speed * DT, DT)
                .unwrap();
            in_range(other.feet().x - scene.feet().x, 2.0 * RADIUS..);
        }
        near(other.feet().x - scene.feet().x, RADIUS + REACH, 2e-3);
    }
}

#[test]
fn a_character_slides_past_another_without_moving_it() {
    let mut scene = Scene::floor();
    let place = v(2.0, SKIN, 0.2);
    let mut other = scene.other(place);
    for _ in 0..90 {
        scene.tick_with(go(X).run(true), &mut other, go(STILL));
        in_range(scene.feet().distance(other.feet()), 2.0 * RADIUS..);
        near(other.feet(), place, 1e-4);
    }
    in_range(scene.feet().x, 5.0..);
}

#[test]
fn a_character_does_not_carry_one_on_its_head() {
    let mut scene = Scene::floor();
    let mut other = scene.other(Y * 2.0);
    (0..30).for_each(|_| scene.tick_with(go(STILL), &mut other, go(STILL)));
    assert_eq!(other.ground().unwrap().collider, scene.hero.collider());
    (0..90).for_each(|_| scene.tick_with(go(X), &mut other, go(STILL)));
    in_range(scene.feet().x, 4.0..);
    near(other.feet(), Y * SKIN, 0.05);
}

#[test]
fn characters_spawned_in_one_place_come_apart() {
    let mut scene = Scene::floor();
    let mut other = scene.other(scene.feet());
    (0..60).for_each(|_| scene.tick_with(go(STILL), &mut other, go(STILL)));
    in_range(scene.feet().distance(other.feet()), 2.0 * RADIUS..2.0);
    assert!(scene.hero.is_grounded() && other.is_grounded());
}

#[test]
fn groups_let_characters_pass_through_each_other() {
    let mut scene = Scene::floor();
    let team = groups(Group::GROUP_2, !Group::GROUP_2);
    scene.hero.set_groups(&mut scene.world, team).unwrap();
    let mut other = scene.other(v(2.0, SKIN, 0.0));
    (0..60).for_each(|_| scene.tick_with(go(X), &mut other, go(-X)));
    in_range(scene.feet().x - other.feet().x, 5.0..);
}
