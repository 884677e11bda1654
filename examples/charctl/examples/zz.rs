#![allow(missing_docs)]
use charctl_cli::random::Random;
use charctl_rapier::prelude::*;
#[inline(never)]
fn one_move(c: &mut Character, w: &mut PhysicsWorld, t: Vector) -> bool {
    std::hint::black_box(c.move_by(w, t, 1.0 / 60.0).unwrap()).grounded
}
fn main() {
    let mode = std::env::args().nth(1).unwrap();
    let mut w = PhysicsWorld::new();
    let mut r = Random::new(1);
    let starts: Vec<Vector> = if mode == "dungeon" {
        let m = charctl_cli::obj::read("/work/shared/levels/dungeon.obj".as_ref()).unwrap();
        w.colliders.insert(
            ColliderBuilder::trimesh(
                m.vertices
                    .iter()
                    .map(|v| glam::DVec3::from(*v).as_vec3())
                    .collect(),
                m.triangles.clone(),
            )
            .unwrap(),
        );
        m.floor_points(&mut r, 40)
            .into_iter()
            .map(|p| p.as_vec3() + Vector::Y * 0.1)
            .collect()
    } else {
        w.colliders
            .insert(ColliderBuilder::cuboid(500.0, 0.5, 500.0));
        vec![Vector::Y * 0.52; 40]
    };
    let mut c = Character::spawn(&mut w, Config::default(), starts[0]).unwrap();
    w.step();
    for s in starts {
        c.teleport(&mut w, s).unwrap();
        let (mut h, mut v) = (Vector::ZERO, 0.0);
        for i in 0..250 {
            if i % 60 == 0 && mode != "stand" {
                h = r.heading().as_vec3() * 4.0;
            }
            v -= 9.81 / 60.0;
            if one_move(&mut c, &mut w, (h + Vector::Y * v) / 60.0) {
                v = 0.0
            }
        }
    }
}
