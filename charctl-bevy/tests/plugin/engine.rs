//! The engine knows the character as its entity.

use crate::fixture::*;

on_both_engines! {
    fn a_ray_gives_the_entity_and_a_filter_leaves_it_out(engine) {
        let mut game = Game::floor(engine);
        let wall = game.wall(20.0);
        game.input().direction = Z;
        for _ in 0..40 {
            game.run(1);
            let from = game.feet() + vec3(-5.0, 1.0, 0.0);
            let (hit, distance) = game.ray(from, X, None).unwrap();
            assert!(hit == game.hero && (distance - 4.7).abs() < 1e-3);
            assert_eq!(game.ray(from, X, Some(game.hero)).unwrap().0, wall);
        }
    }

    fn a_sensor_tells_of_the_entity(engine) {
        #[derive(Default, Resource)]
        struct Pairs(Vec<[Entity; 2]>);

        let mut game = Game::floor(engine);
        let sensor = game.spawn(Transform::from_xyz(3.0, 1.0, 0.0));
        game.insert(
            sensor,
            (rapier::Collider::ball(0.5), rapier::Sensor, rapier::ActiveEvents::COLLISION_EVENTS),
            (avian::Collider::sphere(0.5), avian::Sensor, avian::CollisionEventsEnabled),
        );
        game.app.init_resource::<Pairs>();
        match engine {
            Engine::Rapier => game.app.add_systems(Update, |mut events: MessageReader<rapier::CollisionEvent>, mut pairs: ResMut<Pairs>| {
                for event in events.read() {
                    if let rapier::CollisionEvent::Started(a, b, _) = *event {
                        pairs.0.push([a, b]);
                    }
                }
            }),
            Engine::Avian => game.app.add_observer(|event: On<avian::CollisionStart>, mut pairs: ResMut<Pairs>| {
                pairs.0.push([event.collider1, event.collider2]);
            }),
        };
        game.walk(X, 90);
        let pairs = &game.app.world().resource::<Pairs>().0;
        assert!(matches!(pairs[..], [pair] if pair.contains(&sensor) && pair.contains(&game.hero)), "{pairs:?}");
        let kinds: Vec<_> = game.seen().moves.iter().map(|event| event.kind).collect();
        assert!(kinds.ends_with(&[MoveEvent::SensorEntered(sensor), MoveEvent::SensorLeft(sensor)]));
    }

    fn a_quiet_sensor_and_a_sleeping_crate_are_paired_with_it(engine) {
        let mut game = Game::floor(engine);
        let others = [game.sensor(vec3(3.0, 1.0, 0.0), Vec3::splat(0.5)), game.loose(vec3(6.0, 0.5, 0.0), Vec3::splat(0.5), 1.0)];
        game.run(120);
        let hero = game.hero;
        for other in others {
            game.act(move |hero, world| _ = hero.ignore(&world.backend(), other));
            game.transform().translation = game.place(other).with_y(SKIN);
            game.run(2);
            assert!(match engine {
                Engine::Rapier => game.once(move |context: rapier::ReadRapierContext| {
                    let context = context.single().unwrap();
                    context.intersection_pair(hero, other) == Some(true) || context.contact_pair(hero, other).is_some()
                }),
                Engine::Avian => game.once(move |collisions: avian::Collisions| collisions.contains(hero, other)),
            });
        }
    }

    fn its_groups_or_layers_filter_its_moves(engine) {
        use rapier::{CollisionGroups, Group};

        let mut game = Game::floor(engine);
        let glass = game.wall(1.0);
        game.wall(3.0);
        game.insert(glass, CollisionGroups::new(Group::GROUP_2, Group::ALL), avian::CollisionLayers::from_bits(2, !0));
        game.walk(X, 30);
        assert_near(game.feet(), vec3(1.0 - REACH, SKIN, 0.0), 1e-3);
        game.insert(game.hero, CollisionGroups::new(Group::ALL, Group::GROUP_1), avian::CollisionLayers::from_bits(!0, 1));
        game.run(60);
        assert_near(game.feet(), vec3(3.0 - REACH, SKIN, 0.0), 1e-3);
    }

    fn a_disabled_collider_blocks_nobody(engine) {
        let mut game = Game::floor(engine);
        let (wall, other) = (game.wall(1.0), game.character(vec3(2.0, SKIN, 0.0)));
        game.run(1);
        for entity in [wall, other] {
            game.insert(entity, rapier::ColliderDisabled, avian::ColliderDisabled);
        }
        game.walk(X, 60);
        assert!(game.feet().x > 3.0 && game.feet().z == 0.0);
    }

    fn a_crowd_that_meets_in_the_middle_does_not_overlap(engine) {
        let mut game = Game::floor(engine);
        let mut all = vec![game.hero];
        for index in 0..12 {
            let outward = Quat::from_rotation_y(index as f32 * std::f32::consts::TAU / 12.0) * X;
            let walker = game.character(outward * 3.0 + Y * SKIN);
            game.get_mut::<CharacterInput>(walker).direction = -outward;
            all.push(walker);
        }
        game.run(50);
        let feet: Vec<_> = all.iter().map(|&entity| game.get::<CharacterState>(entity).feet()).collect();
        for (index, own) in feet.iter().enumerate() {
            assert!(own.length() < 2.0);
            assert!(feet[..index].iter().all(|other| other.distance(*own) > 0.6));
        }
    }
}

#[test]
fn avian_pairs_it_with_the_ground_only_if_asked() {
    let mut game = Game::floor(Engine::Avian);
    let pairs = |game: &Game| {
        game.app
            .world()
            .resource::<avian::ContactGraph>()
            .active_pairs()
            .len()
    };
    game.walk(X, 30);
    assert_eq!(pairs(&game), 0);
    let hero = game.hero;
    game.entity(hero)
        .insert(avian::CollidingEntities::default());
    game.run(30);
    assert_eq!(pairs(&game), 1);
}
