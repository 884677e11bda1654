//! Several characters, moved in each of the ways that must give the same behaviour.

use crate::fixture::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Manner {
    InOrder,
    InReverse,
    AsCrowd,
    WithoutBodies,
}

pub(crate) const MANNERS: [Manner; 4] = [
    Manner::InOrder,
    Manner::InReverse,
    Manner::AsCrowd,
    Manner::WithoutBodies,
];

pub(crate) struct Troop {
    pub world: PhysicsWorld,
    pub members: Vec<Character>,
    pub crowd: Crowd,
    manner: Manner,
    config: Config,
}

impl Troop {
    /// In the hero's place, with nobody in it yet.
    pub(crate) fn new(scene: Scene, manner: Manner) -> Self {
        let (config, mut world) = (*scene.hero.config(), scene.world);
        scene.hero.remove(&mut world);
        Self {
            world,
            members: Vec::new(),
            crowd: Crowd::new(),
            manner,
            config,
        }
    }

    /// Adds one like the hero, on ground at `place`.
    pub(crate) fn add(&mut self, place: Vector) {
        self.add_with(place, |config| config);
    }

    pub(crate) fn add_with(
        &mut self,
        place: Vector,
        edit: impl FnOnce(ConfigBuilder) -> ConfigBuilder,
    ) {
        let config = edit(self.config.to_builder()).build().unwrap();
        let (world, feet) = (&mut self.world, place + Y * SKIN);
        let member = match self.manner {
            Manner::WithoutBodies => {
                Character::spawn_without_body(world, config, feet, self.members.len() as u32)
            }
            _ => Character::spawn(world, config, feet),
        };
        self.members.push(member.unwrap());
    }

    /// One tick, in which each gets the input for its index and its feet.
    pub(crate) fn tick(&mut self, input: impl Fn(usize, Vector) -> Input) {
        let inputs: Vec<_> = (self.feet().into_iter().enumerate())
            .map(|(index, feet)| input(index, feet))
            .collect();
        let (world, members) = (&mut self.world, &mut self.members);
        let dt = world.integration_parameters.dt;
        world.step();
        let each = members.iter_mut().zip(&inputs);
        let drive = |(member, input): (&mut Character, &Input)| {
            member.drive(world, *input, dt).unwrap();
        };
        match self.manner {
            Manner::InOrder => each.for_each(drive),
            Manner::InReverse => each.rev().for_each(drive),
            _ => self.crowd.drive(world, members, &inputs, dt).unwrap(),
        }
    }

    /// Each walks in its direction, or stands if it has none. `check` sees every tick.
    pub(crate) fn walk_checked(
        &mut self,
        seconds: f32,
        directions: &[Vector],
        check: impl Fn(&Self),
    ) {
        for _ in 0..(seconds / self.world.integration_parameters.dt).round() as usize {
            self.tick(|index, _| go(directions.get(index).copied().unwrap_or(STILL)));
            check(self);
        }
    }

    pub(crate) fn walk(&mut self, seconds: f32, directions: &[Vector]) {
        self.walk_checked(seconds, directions, |_| {});
    }

    /// The velocity of each over a second of walking, once it has settled.
    pub(crate) fn velocities(&mut self, directions: &[Vector]) -> Vec<Vector> {
        self.walk(1.0, directions);
        let before = self.feet();
        self.walk(1.0, directions);
        (self.feet().into_iter().zip(before))
            .map(|(after, before)| after - before)
            .collect()
    }

    pub(crate) fn feet(&self) -> Vec<Vector> {
        self.members.iter().map(Character::feet).collect()
    }

    /// The least distance between the axes of two default capsules.
    pub(crate) fn closest(&self) -> f32 {
        let mut feet = self.feet();
        feet.sort_by(|a, b| a.z.total_cmp(&b.z));
        let gap = |d: Vector| d.with_y((d.y.abs() - 1.2).max(0.0)).length();
        let mut least = f32::MAX;
        for (index, one) in feet.iter().enumerate() {
            for other in &feet[index + 1..] {
                if other.z - one.z >= least {
                    break;
                }
                least = least.min(gap(*other - *one));
            }
        }
        least
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let snapshots: Vec<_> = self.members.iter().map(Character::snapshot).collect();
        bincode::serialize(&(snapshots, &self.world)).unwrap()
    }
}
