//! Knives, on Rapier.

use bevy::ecs::system::SystemParam;
use charctl_bevy::capture::*;

use crate::bad_values::assert_logs;
use crate::fixture::*;

#[derive(Default, Resource)]
struct Log(Vec<String>);

/// Lets every pair that asks for hooks pass through.
#[derive(SystemParam)]
struct Ghosts;

impl rapier::BevyPhysicsHooks for Ghosts {
    fn filter_contact_pair(&self, _: rapier::PairFilterContextView) -> Option<rapier::SolverFlags> {
        None
    }
}

fn range() -> Game {
    Game::custom(Engine::Rapier, |app| {
        app.insert_resource(rapier::TimestepMode::Fixed {
            dt: DT,
            substeps: 1,
        })
        .add_plugins(rapier::RapierPhysicsPlugin::<Ghosts>::default().in_fixed_schedule())
        .add_plugins((CharctlPlugin::rapier(), CapturePlugin::<Ghosts>::default()))
        .init_resource::<Log>()
        .add_observer(|e: On<ToolCaptured>, mut log: ResMut<Log>| {
            log.0.push(format!("in {}", e.target))
        })
        .add_observer(|e: On<ToolReleased>, mut log: ResMut<Log>| {
            log.0.push(format!("out of {}", e.target))
        })
        .add_observer(|e: On<ToolRejected>, mut log: ResMut<Log>| {
            log.0.push(format!("off {}", e.collider))
        });
    })
    .with_floor()
}

fn knife(game: &mut Game, at: Vec3) -> Entity {
    let knife = game.loose(at, vec3(0.15, 0.02, 0.02), 0.3);
    game.entity(knife)
        .insert(Tip::new(X * 0.15, X, Config::default()))
        .id()
}

fn log(game: &Game) -> &[String] {
    &game.app.world().resource::<Log>().0
}

#[test]
fn a_knife_sticks_until_its_component_is_removed() {
    let mut game = range();
    let (board, knife) = (game.wall(4.0), knife(&mut game, vec3(1.0, 2.0, 0.0)));
    game.entity(board).insert(Penetrable::default());
    game.set_velocity(knife, X * 30.0);
    game.run(40);
    let stuck = *game.get::<Stuck>(knife);
    assert!(stuck.target == board && stuck.depth > 0.0);
    assert_near(game.place(knife), vec3(3.85 + stuck.depth, 1.95, 0.0), 0.02);
    game.entity(knife).remove::<Stuck>();
    game.run(90);
    assert!(game.place(knife).y < 0.5);
    assert_eq!(
        log(&game)[..2],
        [format!("in {board}"), format!("out of {board}")]
    );
}

#[test]
fn a_plain_wall_turns_it_away() {
    let mut game = range();
    let (wall, knife) = (game.wall(4.0), knife(&mut game, vec3(1.0, 2.0, 0.0)));
    let other = game.wall(-9.0);
    game.entity(other).insert(Penetrable::default());
    game.set_velocity(knife, X * 30.0);
    game.run(10);
    assert_eq!(log(&game), [format!("off {wall}")]);
}

#[test]
fn a_knife_in_a_character_goes_with_it_and_falls_when_it_is_despawned() {
    let mut game = range();
    let (hero, knife) = (game.hero, knife(&mut game, vec3(-2.0, 1.0, 0.0)));
    game.entity(hero).insert(Penetrable::default());
    game.set_velocity(knife, X * 30.0);
    game.run(20);
    let offset = game.place(knife) - game.feet();
    game.walk(Z, 40);
    assert!(game.feet().z > 1.0 && offset.y > 0.9);
    assert_near(game.place(knife) - game.feet(), offset, 0.01);
    game.entity(hero).despawn();
    game.run(2);
    assert_eq!(log(&game), [format!("in {hero}"), format!("out of {hero}")]);
}

#[test]
fn a_held_knife_is_thrown_point_first() {
    let mut game = range();
    let (board, knife) = (game.wall(-3.0), knife(&mut game, vec3(0.0, 0.02, 1.0)));
    game.entity(board).insert(Penetrable::default());
    game.configure(|config| config.throw_speed(25.0));
    game.run(5);
    game.act(|hero, world| {
        let look = vec3(0.0, 0.03, 1.0) - hero.eye();
        hero.set_look(look).unwrap();
        hero.grab(&world.backend(), |_| true).unwrap().unwrap();
        hero.set_look(-X).unwrap();
    });
    game.run(60);
    game.act(|hero, world| hero.throw(&mut world.backend()))
        .unwrap();
    game.run(20);
    assert_eq!(game.get::<Stuck>(knife).target, board);
}

#[test]
fn the_step_is_made_once_with_the_games_hooks_and_events() {
    let mut game = range();
    knife(&mut game, vec3(5.0, 0.02, 5.0));
    let [ghost, cube] = [3.0, 6.0].map(|x| game.loose(vec3(x, 0.6, 0.0), Vec3::splat(0.5), 1.0));
    game.entity(ghost)
        .insert(rapier::ActiveHooks::FILTER_CONTACT_PAIRS);
    game.entity(cube).insert((
        rapier::ActiveEvents::COLLISION_EVENTS,
        rapier::CollidingEntities::default(),
    ));
    game.run(32);
    assert_near(game.velocity(ghost), Y * -9.81 * 32.0 * DT, 1e-3);
    assert_eq!(game.get::<rapier::CollidingEntities>(cube).len(), 1);
}

#[test]
fn a_tip_in_the_air_is_logged() {
    let mut game = range();
    let knife = knife(&mut game, Y * 3.0);
    game.get_mut::<Tip>(knife).point = X;
    assert_logs(&[&knife.to_string(), "tip"], || game.run(3));
}
