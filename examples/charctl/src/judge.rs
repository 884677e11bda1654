//! Says what a trace gets wrong about its scene.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use glam::DVec3;

use crate::geometry::{Build, Segment, ShapeKind, Solid, level_facing};
use crate::scene::{AxisRanges, Body, Expectation, Kind, Lathe, Range, Rigid, Scene, Shape};
use crate::trace::{BodyState, Line};

/// How deep the character may be in a solid, in metres, unless the scene says otherwise.
pub const OVERLAP_LIMIT: f64 = 0.002;
/// How far a kinematic body's tick may be from the script's, in metres and in radians.
const KINEMATIC_SLIP: f64 = 1e-3;
/// How far the character's height may be from the expected one, in metres.
const HEIGHT_TOLERANCE: f64 = 1e-4;

/// Every fault of `trace` as a run of the checked `scene`, each with its tick and figures.
pub fn faults(scene: &Scene, trace: &[Line]) -> Vec<String> {
    if trace.len() as u64 != scene.tick_count() {
        return vec![format!(
            "{} lines for {} ticks",
            trace.len(),
            scene.tick_count()
        )];
    }
    let moving = || {
        scene
            .bodies
            .iter()
            .filter(|body| body.kind != Kind::Fixed)
            .filter_map(|body| body.name.as_ref())
    };
    for (line, tick) in trace.iter().zip(1..) {
        if !DVec3::from(line.feet).is_finite() {
            return vec![format!("tick {tick}: the position is not finite")];
        }
        let has_facing = line
            .facing
            .is_some_and(|way| DVec3::from(way).try_normalize().is_some());
        if Build::of(scene).turns() && !has_facing {
            return vec![format!("tick {tick}: the box has no facing")];
        }
        if let Some(name) = moving().find(|&name| !line.bodies.contains_key(name)) {
            return vec![format!("tick {tick}: {name} is missing")];
        }
    }
    let run = Run {
        scene,
        start: Line::start(scene),
        trace,
        up: scene.unit_up(),
    };
    let bodies = scene.bodies.iter().enumerate();
    let kinematic = bodies
        .clone()
        .filter(|(_, body)| body.kind == Kind::Kinematic)
        .map(|(_, body)| run.slip(body));
    let solid = bodies
        .filter(|(_, body)| body.is_barrier())
        .map(|(index, body)| run.intrusion(index, body));
    let expected = scene.expect.iter().map(|expectation| run.miss(expectation));
    kinematic.chain(solid).chain(expected).flatten().collect()
}

struct Run<'a> {
    scene: &'a Scene,
    start: Line,
    trace: &'a [Line],
    up: DVec3,
}

impl Run<'_> {
    /// The state at the end of `tick`. Tick 0 is the start.
    fn line(&self, tick: usize) -> &Line {
        tick.checked_sub(1)
            .map_or(&self.start, |index| &self.trace[index])
    }

    fn feet(&self, tick: usize) -> DVec3 {
        self.line(tick).feet.into()
    }

    fn stride(&self, tick: usize) -> f64 {
        (self.feet(tick) - self.feet(tick - 1))
            .reject_from_normalized(self.up)
            .length()
    }

    fn state(&self, name: &Option<String>, tick: usize) -> Option<&BodyState> {
        self.line(tick).bodies.get(name.as_ref()?)
    }

    fn pose(&self, body: &Body, tick: usize) -> Rigid {
        self.state(&body.name, tick)
            .map_or(body.pose(), BodyState::pose)
    }

    fn window(&self, expectation: &Expectation) -> RangeInclusive<usize> {
        let [first, last] = expectation.ticks.map_or([self.trace.len(); 2], |ticks| {
            ticks.map(|tick| tick as usize)
        });
        first..=last
    }

    /// A trace is judged against the poses that it reports, so those must follow the scene.
    fn slip(&self, body: &Body) -> Option<String> {
        let (name, dt) = (body.name.as_ref()?, self.scene.dt);
        let mut velocity = body.velocity;
        self.scene.ticks().zip(1..).find_map(|((step, _), tick)| {
            velocity = step.drive.get(name).copied().unwrap_or(velocity);
            let (before, now) = (self.pose(body, tick - 1), self.pose(body, tick));
            let slip = (now.translation - before.translation).distance(DVec3::from(velocity) * dt);
            let turn =
                before.rotation.angle_between(now.rotation) - DVec3::from(body.spin).length() * dt;
            let follows = slip <= KINEMATIC_SLIP && turn.abs() <= KINEMATIC_SLIP;
            (!follows).then(|| format!("tick {tick}: {name} does not move as the scene says"))
        })
    }

    fn overlap_limit(&self, tick: usize) -> f64 {
        let current = self
            .scene
            .expect
            .iter()
            .rev()
            .filter(|expectation| self.window(expectation).contains(&tick));
        current
            .filter_map(|expectation| expectation.overlap)
            .next()
            .unwrap_or(OVERLAP_LIMIT)
    }

    /// A body's shape. Another character has the kind that the config gives, in its own size.
    fn shape<'b>(&self, body: &'b Body) -> Cow<'b, Shape> {
        let (Kind::Character, Shape::Capsule(size)) = (body.kind, &body.shape) else {
            return Cow::Borrowed(&body.shape);
        };
        let (radius, half_height) = (size.radius, size.half_height + size.radius);
        let build = Build {
            radius,
            ..Build::of(self.scene)
        };
        Cow::Owned(match build.kind {
            ShapeKind::Capsule => Shape::Capsule(*size),
            ShapeKind::Cylinder => Shape::Cylinder(Lathe {
                half_height,
                radius,
            }),
            ShapeKind::Box => Shape::Cuboid([radius, half_height, build.half_length()]),
        })
    }

    fn intrusion(&self, index: usize, body: &Body) -> Option<String> {
        let solid = Solid::new([(Rigid::IDENTITY, &*self.shape(body))]);
        let build = Build::of(self.scene);
        let name = body.name.clone().unwrap_or_else(|| format!("body {index}"));
        let centre = |tick: usize| {
            let centre = self.feet(tick) + self.up * self.line(tick).height / 2.0;
            self.pose(body, tick).inverse().point(centre)
        };
        (1..=self.trace.len()).find_map(|tick| {
            let (line, frame) = (self.line(tick), self.pose(body, tick).inverse());
            let figure = build.at(
                frame.point(self.feet(tick)),
                frame.rotation * self.up,
                frame.rotation * level_facing(line.facing, self.up),
                line.height,
            );
            let depth = build.rounding() - solid.distance(figure, build.rounding());
            if depth > self.overlap_limit(tick) {
                return Some(format!("tick {tick}: {:.1} mm inside {name}", depth * 1e3));
            }
            let centre_path = Segment::new(centre(tick - 1), centre(tick));
            solid
                .is_pierced_by(centre_path)
                .then(|| format!("tick {tick}: passed through {name}"))
        })
    }

    fn miss(&self, expectation: &Expectation) -> Option<String> {
        let mut misses = self.window(expectation).flat_map(|tick| {
            let mut misses = Misses::default();
            self.check_character(expectation, tick, &mut misses);
            self.check_body(expectation, tick, &mut misses);
            misses
                .0
                .into_iter()
                .map(move |miss| format!("tick {tick}: {miss}"))
        });
        let first = misses.next()?;
        Some(match misses.count() {
            0 => first,
            more => format!("{first} (and {more} more)"),
        })
    }

    fn check_character(&self, expected: &Expectation, tick: usize, misses: &mut Misses) {
        let (line, window) = (self.line(tick), self.window(expected));
        misses.same("grounded", &line.grounded, &expected.grounded);
        misses.same("holding", &line.holding, &expected.holding);
        misses.axes("feet", self.feet(tick), expected.feet);
        misses.axes(
            "facing",
            line.facing.map_or(DVec3::NAN, DVec3::from),
            expected.facing,
        );
        let heights = expected
            .height
            .map(|height| [height - HEIGHT_TOLERANCE, height + HEIGHT_TOLERANCE]);
        misses.within("height", line.height, heights);
        misses.within("speed", self.stride(tick) / self.scene.dt, expected.speed);
        let place = |tick: usize| {
            let frame = self
                .state(&expected.on, tick)
                .map_or(Rigid::IDENTITY, BodyState::pose);
            frame.inverse().point(self.feet(tick))
        };
        misses.within(
            "drift",
            place(tick).distance(place(*window.start())),
            expected.still.map(|most| [0.0, most]),
        );
        if tick == *window.end() {
            misses.within(
                "path",
                window.clone().map(|tick| self.stride(tick)).sum(),
                expected.path,
            );
            let heights = window.map(|tick| self.feet(tick).dot(self.up));
            misses.within(
                "peak",
                heights.fold(f64::NEG_INFINITY, f64::max),
                expected.peak,
            );
        }
    }

    fn check_body(&self, expected: &Expectation, tick: usize, misses: &mut Misses) {
        let (Some(name), Some(state)) = (&expected.body, self.state(&expected.body, tick)) else {
            return;
        };
        let position = DVec3::from(state.position);
        misses.axes(&format!("{name} position"), position, expected.position);
        misses.axes(
            &format!("{name} velocity"),
            state.velocity.into(),
            expected.velocity,
        );
        misses.axes(
            &format!("{name} offset"),
            position - self.feet(tick),
            expected.offset,
        );
        misses.same("stuck_in", &state.stuck_in, &expected.stuck_in);
        misses.within("depth", state.depth.unwrap_or(f64::NAN), expected.depth);
    }
}

/// The figures of one tick that are not as expected.
#[derive(Default)]
struct Misses(Vec<String>);

impl Misses {
    fn same<T: PartialEq + std::fmt::Debug>(&mut self, name: &str, found: &T, wanted: &Option<T>) {
        if let Some(wanted) = wanted.as_ref().filter(|&wanted| wanted != found) {
            self.0
                .push(format!("{name} is {found:?}, wanted {wanted:?}"));
        }
    }

    fn within(&mut self, name: &str, found: f64, wanted: Option<Range>) {
        if let Some([low, high]) = wanted.filter(|&[low, high]| !(low..=high).contains(&found)) {
            self.0
                .push(format!("{name} is {found:.4}, wanted {low} to {high}"));
        }
    }

    fn axes(&mut self, name: &str, found: DVec3, wanted: AxisRanges) {
        for (axis, found, wanted) in [
            ('x', found.x, wanted.x),
            ('y', found.y, wanted.y),
            ('z', found.z, wanted.z),
        ] {
            if wanted.is_some() {
                self.within(&format!("{name} {axis}"), found, wanted);
            }
        }
    }
}
