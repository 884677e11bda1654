//! A character has no infinite mass to a soft body, nor a soft body to it.

use crate::fixture::*;

fn add_block(scene: &mut Scene, centre: Vector, mass: f32) -> SoftBodyHandle {
    let block = SoftBodyBuilder::cuboid(centre, Vector::splat(0.7), 3, 3, 3);
    scene.world.insert_soft_body(block.mass(mass))
}

fn centre(scene: &Scene, block: SoftBodyHandle) -> Vector {
    scene.world.soft_bodies[block].center_of_mass()
}

#[test]
fn a_soft_block_is_pushed_by_the_share_of_the_masses() {
    let pushed = [(0.0, 20.0), (80.0, 2000.0), (80.0, 20.0)].map(|(push_mass, mass)| {
        let mut scene = Scene::floor().with(|config| config.push_mass(push_mass));
        let block = add_block(&mut scene, v(2.0, 0.75, 0.0), mass);
        scene.walk(2.0, X);
        in_range(scene.feet().x, 0.5..centre(&scene, block).x - 0.7);
        centre(&scene, block).x - 2.0
    });
    near(pushed[0], 0.0, 0.02);
    in_range(pushed[1], ..0.3);
    in_range(pushed[2], 2.0..6.0);
}

#[test]
fn a_light_soft_block_does_not_sweep_a_character_away() {
    let mut scene = Scene::floor();
    let block = add_block(&mut scene, v(2.5, 1.5, 0.0), 2.0);
    scene.world.soft_bodies[block].apply_impulse(X * -8.0, true);
    scene.wait(2.0);
    in_range(scene.feet().x, -0.3..=0.0);
    in_range(centre(&scene, block).x, 0.5..2.0);
}

#[test]
fn a_trampoline_sinks_only_under_weight() {
    let middle_under = |weight: Option<f32>| {
        let mut scene = Scene::void().with(|config| config.weight(weight.unwrap_or_default()));
        let cloth = SoftBodyBuilder::cloth(v(-1.0, 3.0, -1.0), X * 0.5, Z * 0.5, 5, 5).mass(20.0);
        let rim = (0..25).filter(|i| [i / 5, i % 5].iter().any(|line| line % 4 == 0));
        let cloth = cloth.pinned_particles(rim.collect::<Vec<_>>());
        let cloth = scene.world.insert_soft_body(cloth);
        (0..60).for_each(|_| scene.world.step());
        if weight.is_some() {
            scene.teleport(v(0.1, 3.1, 0.1));
        }
        let is_grounded = scene.wait(2.0).grounded;
        let middle = scene.world.soft_bodies[cloth].particle_position(12).y;
        assert_eq!(
            is_grounded && (scene.feet().y - middle).abs() < 0.1,
            weight.is_some()
        );
        middle
    };
    let empty = middle_under(None);
    near(middle_under(Some(0.0)), empty, 1e-4);
    in_range(empty - middle_under(Some(80.0)), 0.01..0.5);
}

#[test]
fn the_games_own_bodies_still_meet_a_soft_body_beside_a_character() {
    let mut scene = Scene::floor();
    let block = add_block(&mut scene, v(1.1, 0.75, 0.0), 20.0);
    scene.kinematic(v(1.4, 1.0, -2.0), Vector::splat(0.9), Z * 2.0);
    scene.wait(1.5);
    in_range(centre(&scene, block).z, 2.0..);
}

#[test]
fn a_character_with_weight_comes_to_rest_on_a_trampoline() {
    for mass in [5.0, 20.0] {
        let mut scene = Scene::void().with(|config| config.weight(80.0));
        let cloth = SoftBodyBuilder::cloth(v(-2.0, 2.0, -2.0), X * 0.5, Z * 0.5, 9, 9).mass(mass);
        let rim = (0..81).filter(|i| [i / 9, i % 9].iter().any(|line| line % 8 == 0));
        let cloth = cloth.pinned_particles(rim.collect::<Vec<_>>());
        let cloth = scene.world.insert_soft_body(cloth);
        (0..600).for_each(|_| scene.world.step());
        let middle = scene.world.soft_bodies[cloth].particle_position(40);
        scene.teleport(middle + 0.1);
        scene.wait(15.0);
        let settled = scene.feet().y;
        for _ in 0..120 {
            assert!(scene.tick(go(STILL)).grounded);
            near(scene.feet().y, settled, 0.01);
        }
    }
}
