//! The one table of options.
//!
//! A new option is a last row here, as CSV with no header is read in this order, and a row under
//! its feature in `docs/configuration.md`. Stored configs rely on the rows: a name or a type never
//! changes, and a range only widens. Angles are whole degrees. A range leaves room for a game in
//! centimetres.

use super::check::Relation;
use super::{CaptureModel, CharacterShape};

super::generate::from_table! {
    // The mover.

    /// Half its width, in metres. Too small slips into gaps; too large sticks in doorways.
    radius: f32 = 0.3, Metres, 0.005 => 10_000.0;
    /// Its whole height when standing, in metres; for a capsule at least twice `radius`. Too low
    /// walks under what should block it; too high hits lintels.
    height: f32 = 1.8, Metres, 0.01 => 100_000.0;
    /// The gap kept between it and solids, in metres, and at most `radius`. Too thin is
    /// lost in rounding far from the origin; too thick visibly floats.
    skin_width: f32 = 0.02, Metres, 0.0001 => 10_000.0;
    /// The steepest walkable ground, in radians. Too low slides off ramps; too high walks up
    /// cliffs.
    max_slope: f32 = 45_f32.to_radians(), Radians, 0.0 => 89_f32.to_radians();
    /// The highest step that is walked up, in metres; 0 turns stepping off. Too low stops at
    /// stairs; too high walks onto tables.
    max_step_height: f32 = 0.3, Metres, 0.0 => 100_000.0;
    /// The least depth of tread that a step must have, in metres. Too small climbs the trim on
    /// walls; too large refuses narrow stairs.
    min_step_width: f32 = 0.1, Metres, 0.0 => 10_000.0;
    /// How far down the ground is followed in one move, in metres; 0 turns snapping off. Too short
    /// hops down stairs; too long pulls the character down off ledges.
    snap_distance: f32 = 0.3, Metres, 0.0 => 100_000.0;
    /// The mass that the character pushes and is hit with, in kilograms; 0 turns pushing off. Too
    /// light cannot shift a crate; too heavy shoves trucks.
    push_mass: f32 = 80.0, Kilograms, 0.0 => 1e9;
    /// The mass that presses on dynamic ground, in kilograms; 0 turns it off. Too light leaves a
    /// see-saw level; too heavy squeezes light bodies into the floor.
    weight: f32 = 0.0, Kilograms, 0.0 => 1e9;
    /// The speed of the fastest body that is sure to be caught when it flies at the character, in
    /// m/s. Too low lets fast bodies pass through; higher costs a wider search.
    max_impact_speed: f32 = 50.0, MetresPerSecond, 0.0 => 100_000.0;

    // The motor.

    /// The walking speed, in m/s. Too slow drags; too fast is hard to steer.
    walk_speed: f32 = 4.0, MetresPerSecond, 0.0 => 100_000.0;
    /// The running speed as a multiple of `walk_speed`. At 1 running gains nothing; too high
    /// overshoots every corner.
    run_factor: f32 = 1.8, None, 0.0 => 100.0;
    /// The crouching speed as a multiple of `walk_speed`. At 0 a crouch cannot move; from 1 up it
    /// costs nothing.
    crouch_speed_factor: f32 = 0.5, None, 0.0 => 100.0;
    /// The crouching height as a share of `height`; never under twice `radius`, but a cylinder or
    /// a box can always go down to half. Too low fits into any gap; at 1 a crouch does not duck.
    crouch_height_factor: f32 = 0.6, None, 0.0 => 1.0;
    /// How fast speed is gained on the ground, in m/s². Too low feels heavy; very high starts at
    /// once.
    acceleration: f32 = 40.0, MetresPerSecondSquared, 0.0 => 1e11;
    /// How fast speed is lost on the ground, in m/s². Too low skates as on ice; very high stops
    /// dead.
    braking: f32 = 50.0, MetresPerSecondSquared, 0.0 => 1e11;
    /// The share of `acceleration` that is left in the air. At 0 a jump cannot be steered; at 1
    /// it steers like walking.
    air_control: f32 = 0.3, None, 0.0 => 1.0;
    /// The top falling speed, in m/s. Too low floats down; too high makes long falls hard to
    /// follow.
    max_fall_speed: f32 = 55.0, MetresPerSecond, 0.0 => 1e6;
    /// The character's own gravity against `up`, in m/s², or `None` for the world's. Too weak
    /// makes jumps floaty; too strong makes them abrupt.
    gravity: Option<f32> = None, MetresPerSecondSquared, 0.0 => 1e6;
    /// How high a full jump lifts the feet, in metres. Too low misses ledges; too high clears the
    /// level's walls.
    jump_height: f32 = 1.2, Metres, 0.0 => 100_000.0;
    /// How long a jump still works after walking off an edge, in seconds. Too short drops late
    /// presses; too long jumps from thin air.
    coyote_time: f32 = 0.1, Seconds, 0.0 => 10.0;
    /// How long a jump that is pressed before landing is remembered, in seconds. Too short drops
    /// early presses; too long jumps when the player no longer means to.
    jump_buffer: f32 = 0.1, Seconds, 0.0 => 10.0;
    /// The share of the rising speed that is kept when jump is released early. At 0 the rise stops
    /// dead; at 1 every jump is a full one.
    jump_cut: f32 = 0.5, None, 0.0 => 1.0;
    /// The share of the ground's downward speed that is kept on leaving it. At 0 a jump from a
    /// sinking platform rises in full; at 1 a jump in a falling lift is as on the ground.
    downward_carry: f32 = 0.0, None, 0.0 => 1.0;

    // Looking and grabbing.

    /// The eye's height above the feet as a share of the current height. Too low looks from the
    /// chest; at 1 the camera clips into ceilings.
    eye_height_factor: f32 = 8.0 / 9.0, None, 0.0 => 1.0;
    /// How far from the eye a body can be grabbed, in metres. Too short cannot reach the floor; too
    /// long grabs across the room.
    grab_reach: f32 = 3.0, Metres, 0.0 => 100_000.0;
    /// How far from the eye a held body's centre of mass is kept, in metres. Too near squeezes it
    /// into its holder; too far snags it on the level.
    hold_distance: f32 = 1.5, Metres, 0.0 => 100_000.0;
    /// The mass of the heaviest body that can be grabbed, in kilograms. Too low leaves crates on
    /// the floor; too high picks up cars.
    max_grab_mass: f32 = 50.0, Kilograms, 0.0 => 1e9;
    /// The speed of a throw relative to the thrower, in m/s. Too slow only drops the body; too fast
    /// can send it through thin moving things.
    throw_speed: f32 = 12.0, MetresPerSecond, 0.0 => 100_000.0;

    // Capture.

    /// How a tip's hit is judged. `LeadingSupport` forgives blunt shapes but refuses spin;
    /// `StrictPredictive` follows spin but needs a true point.
    capture_model: CaptureModel = CaptureModel::LeadingSupport, None;
    /// The greatest angle between the tip's axis and the surface's inward normal at impact, in
    /// radians. Too small bounces good throws; too large sticks glancing ones.
    max_angle: f32 = 40_f32.to_radians(), Radians, 0.0 => 90_f32.to_radians();
    /// How far short of the surface the tool's leading support may be, in metres. Too small misses
    /// hits that the engine stops early; too large sticks from a distance.
    capture_gap: f32 = 0.01, Metres, 0.0 => 1000.0;
    /// How deep in the surface the tool's leading support may already be, in metres. Too small
    /// misses hits that are seen late; too large sticks tools that are already buried.
    capture_overlap: f32 = 0.01, Metres, 0.0 => 1000.0;
    /// How far a tip may be from its tool's own surface when it is added, in metres. Too small
    /// refuses rounded figures; too large hides a misplaced tip.
    tip_surface_tolerance: f32 = 0.005, Metres, 0.0 => 1000.0;
    /// The reach of the ray along the tip's axis that finds the entry point, in metres. Too short
    /// misses the tilted hits of broad tools; too long finds entries far from the touch.
    probe_length: f32 = 0.25, Metres, 0.0 => 10_000.0;
    /// The greatest spin relative to the target for `LeadingSupport`, in rad/s. Too low bounces
    /// throws that wobble; too high sticks tumbling ones.
    max_spin: f32 = 0.5, RadiansPerSecond, 0.0 => 10_000.0;
    /// The force against sinking in and against pulling out, in newtons. Too weak always sinks to
    /// `max_depth` and pulls out easily; too strong barely enters and holds fast.
    resistance: f32 = 200.0, Newtons, 0.001 => 1e11;
    /// The deepest entry along the tip's axis, in metres. Too shallow looks glued on; too deep
    /// buries the handle.
    max_depth: f32 = 0.1, Metres, 0.0 => 10_000.0;

    // Drawing.

    /// How long the drawn pose takes to make up most of a step or a crouch, in seconds. At 0 the
    /// camera jolts on stairs; too long leaves the model sunk in them.
    smoothing_time: f32 = 0.08, Seconds, 0.0 => 10.0;

    // The moves.

    /// How many more jumps there are in the air; 1 is a double jump. Too many clears any wall.
    air_jumps: u32 = 0, None, 0.0 => 1000.0;
    /// The speed of a dash, in m/s; 0 turns dashing off. Too slow is no more than a run; too fast
    /// cannot be followed.
    dash_speed: f32 = 0.0, MetresPerSecond, 0.0 => 100_000.0;
    /// How long a dash lasts, in seconds. Too short is a teleport; too long takes the controls away.
    dash_time: f32 = 0.2, Seconds, 0.0 => 10.0;
    /// The wait from the end of one dash to the next, in seconds. Too short lets it fly; too long
    /// drops presses.
    dash_cooldown: f32 = 0.5, Seconds, 0.0 => 3600.0;
    /// The top falling speed while it presses into a wall, in m/s, or `None` for no wall slide. At
    /// 0 it clings; too high makes no difference.
    wall_slide_speed: Option<f32> = None, MetresPerSecond, 0.0 => 100_000.0;
    /// The speed at which a wall jump leaves the wall, in m/s; 0 turns wall jumps off. Too slow
    /// climbs one wall for ever; too fast overshoots.
    wall_jump_speed: f32 = 0.0, MetresPerSecond, 0.0 => 100_000.0;
    /// How far above the feet a ledge is caught from the air, in metres; 0 turns mantling off. Too
    /// low misses what a jump nearly made; too high climbs the level's walls.
    mantle_height: f32 = 0.0, Metres, 0.0 => 100_000.0;
    /// How long a mantle takes, in seconds. Too short is a teleport; too long takes the controls
    /// away.
    mantle_time: f32 = 0.4, Seconds, 0.0 => 10.0;
    /// The swimming speed, in m/s. Too slow drags; too fast feels like flying.
    swim_speed: f32 = 2.5, MetresPerSecond, 0.0 => 100_000.0;
    /// How deep it floats, as a share of its height. It wades in less water. Too little swims in
    /// puddles; at 1 the head is under.
    float_depth: f32 = 0.75, None, 0.05 => 1.0;
    /// The speed on a ladder, in m/s. Too slow drags; too fast misses the landings.
    climb_speed: f32 = 2.0, MetresPerSecond, 0.0 => 100_000.0;
    /// The greatest drop that it walks off, in metres, or `None` for any. Under a step's height it
    /// cannot go down stairs.
    max_drop: Option<f32> = None, Metres, 0.0 => 100_000.0;
    /// How far past an edge its axis may be before it slides off, in metres, or `None` for as far
    /// as the edge still holds it. Too short misses jumps that look made.
    perch_distance: Option<f32> = None, Metres, 0.0 => 10_000.0;

    // The shape.

    /// Its shape. A capsule sinks as it rolls off a ledge; a cylinder or a box stands at full height
    /// until its last part leaves, and costs more time.
    shape: CharacterShape = CharacterShape::Capsule, None;
    /// A box's whole length along its facing, in metres, or `None` for square. Other shapes have
    /// none. Too long cannot turn in corridors.
    length: Option<f32> = None, Metres, 0.01 => 100_000.0;

    // Other characters.

    /// Whether it pushes, is pushed by and rides on the other characters that have this on, by
    /// `push_mass`. Without it they only block each other.
    pushes_characters: bool = false, None;
    /// Whether it can stand on another character. If not, it slides off and cannot jump from there.
    stands_on_characters: bool = true, None;
}

/// The rules across options.
pub(super) const RELATIONS: &[Relation] = &[
    Relation {
        slots: [options::height.slot, options::radius.slot],
        words: "at least twice",
        for_capsules: true,
        min_ratio: 2.0,
        max_ratio: f32::INFINITY,
    },
    Relation {
        slots: [options::skin_width.slot, options::radius.slot],
        words: "at most",
        for_capsules: false,
        min_ratio: 0.0,
        max_ratio: 1.0,
    },
];
