//! A crowd that pushes, weighs on and is hit by loose bodies, and one who grabs and throws them.

use charctl_rapier::Intent;
use charctl_rapier::prelude::*;

use crate::stage::{DT, SHAPES, Stage, block, noise, restless, v};

pub(crate) fn play(report: &mut String) {
    let mut stage = Stage::new("bodies".into(), report);
    let world = &mut stage.world;
    world.insert_collider(block(v(-50.0, -1.0, -50.0), v(50.0, 0.0, 50.0)), None);
    for index in 0..16 {
        let at = v(
            noise(index, 0) * 4.0,
            2.5 + index as f32,
            noise(index, 1) * 4.0,
        );
        let shape = match index % 2 {
            0 => ColliderBuilder::cuboid(0.3, 0.25, 0.35),
            _ => ColliderBuilder::ball(0.3).restitution(0.5),
        };
        world.insert(
            RigidBodyBuilder::dynamic().translation(at),
            shape.mass(2.0 + 2.0 * index as f32),
        );
    }
    let pivot = v(0.0, 0.25, 3.0);
    let post = world.insert_body(RigidBodyBuilder::fixed().translation(pivot));
    let plank = ColliderBuilder::cuboid(2.5, 0.05, 0.6).mass(40.0);
    let (seesaw, _) = world.insert(RigidBodyBuilder::dynamic().translation(pivot), plank);
    (world.impulse_joints).insert(post, seesaw, RevoluteJointBuilder::new(Vector::Z), true);
    let jelly = SoftBodyBuilder::cuboid(v(0.0, 0.75, -3.0), Vector::splat(0.7), 3, 3, 3);
    world.insert_soft_body(jelly.mass(20.0));
    let ball = RigidBodyBuilder::dynamic().translation(v(20.0, 1.6, -1.5));
    world.insert(ball, ColliderBuilder::ball(0.3).mass(3.0));

    let config = Config::builder().weight(70.0).pushes_characters(true);
    let mut holder = stage.spawn(config, v(20.0, 0.02, 0.0));
    holder.grab(&stage.world, |_| true).unwrap().unwrap();
    let mut members = Vec::new();
    for index in 0..12 {
        let config = config.shape(SHAPES[index as usize % 3]).build().unwrap();
        let feet = v((index % 4) as f32 - 1.5, 0.02, (index / 4) as f32 - 1.0);
        let member = match index {
            0..9 => Character::spawn(&mut stage.world, config, feet),
            _ => Character::spawn_without_body(&mut stage.world, config, feet, index),
        };
        members.push(member.unwrap());
    }

    let (mut crowd, mut has_ridden) = (Crowd::new(), false);
    for tick in 0..900 {
        let world = &mut stage.world;
        world.step();
        let intents = (0..).zip(&mut members).map(|(player, member)| {
            let mut input = restless(player, tick);
            input.direction -= member.feet().with_y(0.0) * 0.6;
            (member, Intent::Input(input))
        });
        crowd.move_each(world, intents, DT).unwrap();
        holder
            .set_look(v(-(tick as f32) / 60.0, 0.1, -1.0))
            .unwrap();
        if tick == 200 {
            holder.throw(world).unwrap().unwrap();
        }
        let outcome = holder.move_by(world, v(-3.0, -2.0, 0.1) * DT, DT).unwrap();
        stage.note_move(&holder, &outcome);
        for (member, outcome) in members.iter().zip(crowd.outcomes()) {
            has_ridden |= outcome
                .ground
                .is_some_and(|ground| ground.body == Some(seesaw));
            stage.note_move(member, &outcome);
        }
        stage.end_tick();
    }
    assert!(has_ridden, "nobody stood on the seesaw");
}
