//! Ice.

use super::yard::*;

fn ice(yard: &mut Yard, degrees: f32) {
    let tilt = Rotation::from_rotation_z(degrees.to_radians());
    let slab = cuboid(v(40.0, 0.5, 40.0)).position(Pose::from_parts(tilt * Y * -0.5, tilt));
    yard.add(slab.user_data(ICE));
    yard.start(STILL);
}

#[test]
fn grip_scales_starting_and_stopping() {
    everywhere(
        |c| c,
        |yard| {
            ice(yard, 0.0);
            yard.hold(1.0, go(X));
            near(yard.feet().x, 2.0, 0.08);
            yard.hold(1.0, idle());
            near(yard.feet().x, 3.6, 0.02);
        },
    );
}

#[test]
fn it_slides_down_a_slope_that_is_steeper_than_its_grip() {
    for (degrees, acceleration) in [(5.0, 0.0), (20.0, 2.286)] {
        everywhere(
            |c| c,
            |yard| {
                ice(yard, degrees);
                let mut speed_after = |seconds| {
                    yard.hold(seconds, idle());
                    -yard.tick(idle()).relative_velocity.dot(yard.along(X))
                };
                let before = speed_after(0.5);
                near(speed_after(1.0) - before, acceleration, 0.1);
                assert!(yard.scene.hero.is_grounded());
            },
        );
    }
}

#[test]
fn a_slide_into_a_wall_stores_up_no_speed() {
    everywhere(
        |c| c,
        |yard| {
            ice(yard, 20.0);
            let wall = yard.block(v(-2.0, -5.0, -9.0), v(-1.0, 5.0, 9.0));
            yard.hold(4.0, idle());
            yard.scene.world.remove_body(wall);
            in_range(yard.tick(idle()).relative_velocity.length(), ..0.3);
        },
    );
}
