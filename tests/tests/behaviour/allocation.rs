//! Once warm, nothing that a game does each tick allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use charctl_rapier::Intent;

use crate::fixture::*;
use crate::rollback::{busy_scene, script};

thread_local! {
    /// Bytes asked for. Each test has its own thread, so tests do not see each other's.
    static ASKED: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ASKED.set(ASKED.get() + layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

pub(crate) fn bytes_allocated(task: impl FnOnce()) -> usize {
    let before = ASKED.get();
    task();
    ASKED.get() - before
}

/// Rapier frees its lists of changed bodies and joints in each step, and grows others as soon as
/// anyone writes to one. This has them grown before the count.
pub(crate) fn step(world: &mut PhysicsWorld) {
    world.step();
    let handles: Vec<_> = world.bodies.iter().map(|(handle, _)| handle).collect();
    for &handle in &handles {
        world.bodies.get_mut(handle);
    }
    let joints = &mut world.impulse_joints;
    for pair in handles.windows(2) {
        let joint = joints.insert(pair[0], pair[1], FixedJointBuilder::new(), false);
        joints.get_mut(joint, false);
        joints.remove(joint, false);
    }
}

#[test]
fn the_counter_counts() {
    assert_eq!(
        bytes_allocated(|| drop(std::hint::black_box(vec![0_u8; 9]))),
        9
    );
}

#[test]
fn a_warm_tick_allocates_nothing() {
    let mut scene = busy_scene();
    scene.hero.set_surfaces(|_| Surface::Solid);
    for tick in 0..1000 {
        step(&mut scene.world);
        let bytes = bytes_allocated(|| {
            scene.hero.preview(&scene.world, X, DT).unwrap();
            scene.hero.look_ray(&scene.world, 20.0).unwrap();
            script(&mut scene, tick);
        });
        assert!(tick < 10 || bytes == 0, "{bytes} bytes at tick {tick}");
    }
}

#[test]
fn saving_and_restoring_allocate_nothing() {
    let mut scene = busy_scene();
    let mut snapshot = scene.hero.snapshot();
    for tick in 0..1000 {
        scene.world.step();
        script(&mut scene, tick);
        let bytes = bytes_allocated(|| {
            scene.hero.snapshot_into(&mut snapshot);
            scene.hero.restore(&scene.world, &snapshot).unwrap();
        });
        assert_eq!(bytes, 0, "at tick {tick}");
        assert_eq!(snapshot, scene.hero.snapshot());
    }
}

#[test]
fn a_warm_crowd_allocates_nothing() {
    crate::crowds::on_threads(1, || {
        let mut scene = Scene::floor();
        let mut walkers: Vec<_> = (1..100).map(|i| scene.other(Z * i as f32)).collect();
        let (mut crowd, inputs) = (Crowd::new(), vec![go(X); walkers.len()]);
        for tick in 0..90 {
            step(&mut scene.world);
            let bytes = bytes_allocated(|| {
                let moved = if tick % 2 == 0 {
                    crowd.drive(&mut scene.world, &mut walkers, &inputs, DT)
                } else {
                    let members = walkers.iter_mut().map(|one| (one, Intent::Input(go(X))));
                    crowd.move_each(&mut scene.world, members, DT)
                };
                moved.unwrap();
            });
            assert!(tick < 30 || bytes == 0, "{bytes} bytes at tick {tick}");
        }
    });
}
