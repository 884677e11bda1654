//! One test for each file in `scenes`, played as it is and then turned and shifted.

use std::collections::BTreeSet;
use std::path::PathBuf;

use charctl_cli::random::Random;
use charctl_cli::scene::{Rigid, Scene};
use charctl_cli::{judge, runner};

/// How many random rigid motions each scene is also played under.
const TURNS: u64 = 3;
/// The greatest shift along an axis, in metres.
const SHIFT: f64 = 10.0;

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("scenes")
}

fn passes(test: &str) {
    let scene = Scene::read(&folder().join(test.replace('_', "-") + ".json")).unwrap();
    let mut faults = judge::faults(&scene, &runner::run(&scene).unwrap());
    for turn in 0..TURNS {
        let seed = test
            .bytes()
            .fold(turn, |seed, byte| seed.wrapping_mul(257) ^ u64::from(byte));
        let mut random = Random::new(seed);
        let motion = Rigid::new(random.in_box([SHIFT; 3].into()), random.rotation());
        let trace = runner::run(&scene.moved(motion)).unwrap();
        let trace: Vec<_> = trace
            .into_iter()
            .map(|line| line.moved(motion.inverse()))
            .collect();
        faults.extend(
            judge::faults(&scene, &trace)
                .iter()
                .map(|fault| format!("turn {turn}, {fault}")),
        );
    }
    assert!(faults.is_empty(), "{}\n{}", scene.about, faults.join("\n"));
}

#[test]
fn every_scene_has_a_test() {
    let files = folder()
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let tested: BTreeSet<_> = TESTS
        .iter()
        .map(|test| test.replace('_', "-") + ".json")
        .collect();
    let untested: Vec<_> = files
        .filter(|file| file.ends_with(".json") && !tested.contains(file))
        .collect();
    assert!(
        untested.is_empty(),
        "add these to the list in {}: {untested:?}",
        file!()
    );
}

macro_rules! scenes {
    ($($test:ident)*) => {
        const TESTS: &[&str] = &[$(stringify!($test)),*];
        $(
            #[test]
            fn $test() {
                passes(stringify!($test));
            }
        )*
    };
}

scenes! {
    ceiling_bump
    ceiling_descending
    ceiling_low_beam
    ceiling_wedge
    corner_135_degrees
    corner_20_degrees
    corner_90_degrees
    crate_walk_off
    crouch_jump_under_ceiling
    crouch_shoulder_blocked
    crouch_through_tunnel
    doorway_just_fits
    doorway_too_narrow
    edge_jump
    edge_stand
    edge_walk_off
    fast_fall_onto_mesh
    fast_thin_wall
    filter_ignored
    filter_sensor
    flat_every_direction
    flat_far_from_origin
    flat_grounded_without_gravity
    flat_half_space
    flat_huge_floor
    flat_slow_ticks_strong_gravity
    flat_stand_still
    flat_tiny_steps
    jump
    jump_along_mesh_wall
    jump_small
    overlap_coincident_walls
    overlap_deep
    overlap_floor
    overlap_wall
    piston_against
    piston_idle
    platform_down
    platform_into_wall
    platform_jump_while_sinking
    platform_land_on_thin_lift
    platform_parked
    platform_sideways
    platform_turning
    platform_up
    platform_walk
    push_crate_against_wall
    push_heavy_crate
    push_light_crate
    push_never_brakes
    push_off
    push_oncoming_crate
    push_two_at_once
    round_ball
    round_capsule
    round_cone
    round_cylinder
    seams_heightfield
    seams_mesh
    seams_mesh_wall
    seams_tiles
    seams_voxels
    seams_wall_of_boxes
    size_ball
    size_mouse
    slope_along_wall
    slope_climb
    slope_crest
    slope_crevice
    slope_heightfield_hills
    slope_keeps_pace_and_heading
    slope_leaning_trunk
    slope_rough_without_stepping
    slope_run_down
    slope_small_ridges
    slope_stand_still
    slope_steep_no_jump_ladder
    slope_steep_slides_down
    slope_too_steep
    slope_too_steep_kinematic
    slope_too_steep_mesh
    snap_not_while_falling
    snap_off
    stairs_along_wall
    stairs_down
    stairs_glancing
    stairs_high_tick_rate
    stairs_keep_pace
    stairs_low_tick_rate
    stairs_mesh
    stairs_slow
    stairs_stop_midway
    stairs_up
    stand_on_crate
    step_at_limit
    step_compound
    step_over_limit
    step_taller_than_radius
    step_too_narrow
    step_under_low_ceiling
    step_voxels
    step_wide_enough
    step_without_headroom
    step_without_run_up
    up_is_tilted
    up_is_z
    wall_grazing
    wall_head_on
    wall_leave_at_once
    wall_turning_parallel
}
