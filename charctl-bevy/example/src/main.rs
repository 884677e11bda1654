//! A character in a glTF level. WASD walks, the arrows turn, Space jumps, Shift runs and C crouches.
//!
//! Its arguments are `rapier` or `avian`, then `--colliders` to draw those, and a level of your own.

use avian3d::prelude as avian;
use bevy::asset::UnapprovedPathMode;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_rapier3d::prelude as rapier;
use charctl_bevy::prelude::*;

const START: Vec3 = Vec3::new(0.0, 2.0, 4.0);
/// From the eye to the camera, in metres in the character's frame.
const BOOM: Vec3 = Vec3::new(0.0, 1.5, 5.0);

fn main() -> AppExit {
    let has = |word: &str| std::env::args().any(|argument| argument == word);
    let own_level = std::env::args().find(|name| name.ends_with(".glb") || name.ends_with(".gltf"));
    let path = own_level.and_then(|name| std::path::absolute(name).ok());

    let mut app = App::new();
    let assets = AssetPlugin {
        unapproved_path_mode: UnapprovedPathMode::Allow,
        ..default()
    };
    app.add_plugins(DefaultPlugins.set(assets));
    let scene = GltfAssetLabel::Scene(0).from_asset(path.unwrap_or("level.gltf".into()));
    let level = WorldAssetRoot(app.world().load_asset(scene));
    if has("avian") {
        app.add_plugins((avian::PhysicsPlugins::default(), CharctlPlugin::avian()));
        if has("--colliders") {
            app.add_plugins(avian::PhysicsDebugPlugin);
        }
        let colliders =
            avian::ColliderConstructorHierarchy::new(avian::ColliderConstructor::TrimeshFromMesh);
        app.world_mut()
            .spawn((level, colliders, avian::RigidBody::Static));
    } else {
        app.insert_resource(rapier::TimestepMode::Fixed {
            dt: 1.0 / 64.0,
            substeps: 1,
        })
        .add_plugins(rapier::RapierPhysicsPlugin::<()>::default().in_fixed_schedule())
        .add_plugins(CharctlPlugin::rapier());
        if has("--colliders") {
            app.add_plugins(rapier::RapierDebugRenderPlugin::default());
        }
        app.world_mut()
            .spawn((level, rapier::AsyncSceneCollider::default()));
    }
    app.add_systems(Startup, set_up)
        .add_systems(Update, (steer, follow).chain())
        .run()
}

fn set_up(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let model = (
        Mesh3d(meshes.add(Capsule3d::new(0.3, 1.2))),
        MeshMaterial3d(materials.add(Color::srgb(0.9, 0.4, 0.1))),
        Transform::from_xyz(0.0, 0.9, 0.0),
    );
    let hero = (
        CharacterController::new(Config::default()),
        Transform::from_translation(START),
    );
    commands.spawn((hero, Visibility::default(), children![model]));
    commands.spawn((Camera3d::default(), Tonemapping::AcesFitted));
    let sun = DirectionalLight {
        illuminance: 4000.0,
        shadow_maps_enabled: true,
        ..default()
    };
    commands.spawn((
        sun,
        Transform::default().looking_to(vec3(-1.0, -2.0, -0.7), Vec3::Y),
    ));
}

fn steer(
    hero: Single<(&mut CharacterInput, &mut Transform)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    use KeyCode::*;
    let (mut input, mut transform) = hero.into_inner();
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    transform.rotate_y(axis(ArrowRight, ArrowLeft) * 2.5 * time.delta_secs());
    input.direction = transform.rotation * vec3(axis(KeyA, KeyD), 0.0, axis(KeyW, KeyS));
    input.jump = keys.pressed(Space) || keys.just_pressed(Space);
    input.run = keys.pressed(ShiftLeft);
    input.crouch = keys.pressed(KeyC);
    // It has left the level, or the level has yet to load.
    if transform.translation.y < -20.0 {
        transform.translation = START;
    }
}

/// Keeps the camera behind the character, and in front of any wall.
fn follow(
    hero: Single<(&CharacterState, &Transform), Without<Camera>>,
    mut camera: Single<&mut Transform, With<Camera>>,
    mut world: CharacterWorld,
) {
    let (character, transform) = *hero;
    let (eye, boom) = (
        transform.translation + Vec3::Y * 1.6,
        transform.rotation * BOOM,
    );
    let hit = character
        .sweep_ball(&world.backend(), eye, 0.2, boom)
        .ok()
        .flatten();
    let length = hit.map_or(boom.length(), |hit| hit.distance);
    **camera =
        Transform::from_translation(eye + boom.normalize() * length).looking_to(-boom, Vec3::Y);
}
