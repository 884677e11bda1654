//! The two levels, which each machine builds in an order of its own.

use charctl_cli::random::Random;
use charctl_rapier::prelude::*;

use crate::Fallible;

pub(crate) const PLAYERS: usize = 2;

/// The game's own id for the platform, which is kept in its `user_data`.
const PLATFORM: u64 = 1;

const WATER: u128 = 1;
const LADDER: u128 = 2;
const ICE: u128 = 3;

#[derive(Clone, Copy)]
pub(crate) enum Level {
    /// A walled yard with stairs, a ramp, a ledge, a ladder, ice and a pool.
    Yard,
    /// A deck with a step and a mast, in steady motion.
    Platform,
}

/// What one machine has.
pub(crate) struct Game {
    pub world: PhysicsWorld,
    pub players: Vec<Character>,
    pub platform: Option<RigidBodyHandle>,
}

impl Game {
    /// Each `seed` gives other handles.
    pub(crate) fn new(level: Level, seed: u64) -> Fallible<Self> {
        let (mut world, mut random) = (PhysicsWorld::new(), Random::new(seed));
        for _ in 0..seed {
            world.insert_body(RigidBodyBuilder::fixed());
        }
        let (mut parts, platform) = match level {
            Level::Yard => (yard(), None),
            Level::Platform => {
                let body = RigidBodyBuilder::kinematic_velocity_based()
                    .linvel(Vector::new(3.0, 0.4, -1.0))
                    .user_data(PLATFORM.into());
                (deck(), Some(world.insert_body(body)))
            }
        };
        while !parts.is_empty() {
            world.insert_collider(parts.swap_remove(random.below(parts.len())), platform);
        }

        let config = Config::builder()
            .air_jumps(1)
            .dash_speed(12.0)
            .wall_slide_speed(Some(1.0))
            .wall_jump_speed(4.0)
            .mantle_height(1.0)
            .build()?;
        let mut players: Vec<Character> = Vec::new();
        for index in 0..PLAYERS {
            let feet = Vector::new(0.0, 0.02, index as f32);
            let mut player = Character::spawn(&mut world, config, feet)?;
            player.set_surfaces(surface_of);
            // No client can predict another player, so running into one would cost a correction.
            for other in &mut players {
                player.ignore(&world, other.body())?;
                other.ignore(&world, player.body())?;
            }
            players.push(player);
        }
        Ok(Self {
            world,
            players,
            platform,
        })
    }

    pub(crate) fn id_of(&self) -> impl Fn(RigidBodyHandle) -> Option<u64> {
        |body| Some(self.world.bodies[body].user_data as u64).filter(|&id| id != 0)
    }

    pub(crate) fn body_of(&self) -> impl Fn(u64) -> Option<RigidBodyHandle> + use<> {
        let platform = self.platform;
        move |id| platform.filter(|_| id == PLATFORM)
    }
}

fn surface_of(touch: &Touch) -> Surface {
    match touch.user_data {
        WATER => Surface::Water,
        LADDER => Surface::Climbable,
        ICE => Surface::Slippery(0.1),
        _ => Surface::Solid,
    }
}

fn block(low: [f32; 3], high: [f32; 3]) -> ColliderBuilder {
    let (low, high) = (Vector::from(low), Vector::from(high));
    let half = (high - low) / 2.0;
    ColliderBuilder::cuboid(half.x, half.y, half.z).translation(low + half)
}

fn yard() -> Vec<ColliderBuilder> {
    let ramp = ColliderBuilder::cuboid(1.5, 0.2, 1.0).rotation(Vector::Z * -0.4);
    let mut parts = vec![
        block([-6.0, -3.0, -6.0], [2.0, 0.0, 3.0]),
        block([-6.0, -3.0, 3.0], [2.0, 0.0, 6.0]).user_data(ICE),
        block([2.0, -4.0, -6.0], [6.0, -3.0, 6.0]),
        block([2.0, -3.0, -6.0], [6.0, -0.2, 6.0])
            .sensor(true)
            .user_data(WATER),
        block([-6.0, 0.0, -6.0], [-3.0, 2.0, -2.0]),
        ramp.translation(Vector::new(-4.5, 0.4, 1.0)),
        block([-7.0, 7.0, -7.0], [7.0, 8.0, 7.0]),
        block([-7.0, -4.0, -7.0], [-6.0, 7.0, 7.0]),
        block([6.0, -4.0, -7.0], [7.0, 7.0, 7.0]),
        block([-6.0, -4.0, -7.0], [6.0, 7.0, -6.0]),
        block([-6.0, -4.0, 6.0], [6.0, 7.0, 7.0]).user_data(LADDER),
    ];
    parts.extend((0..5).map(|stair| {
        let (z, top) = (-3.0 - 0.6 * stair as f32, 0.2 * (stair + 1) as f32);
        block([-3.0, 0.0, z - 0.6], [0.0, top, z])
    }));
    parts
}

fn deck() -> Vec<ColliderBuilder> {
    vec![
        block([-15.0, -0.5, -15.0], [15.0, 0.0, 15.0]),
        block([2.0, 0.0, -3.0], [4.0, 0.2, 3.0]),
        ColliderBuilder::cylinder(2.0, 0.3).translation(Vector::new(-2.0, 2.0, -2.0)),
    ]
}
