//! The side view of a tour: X to the right and Y up.

use charctl_rapier::prelude::*;

use super::visitor::{Moment, Visitor};
use crate::level::Level;
use crate::scene::{self, Body, Kind, Rigid};
use crate::stage::vector;

const PIXELS_A_METRE: f32 = 36.0;
/// The empty border, in metres.
const MARGIN: f32 = 0.7;
/// A level that is longer than this, in pixels, is cut into rows of equal length.
const LONGEST_ROW: f32 = 1500.0;
const WATER: &str = r##"fill="#bfe3f7""##;
const FIXED: &str = r##"fill="#cbd2d9" stroke="#7b8794""##;
const MOVED: &str = r##"fill="#f6c177" stroke="#a8691a""##;
const AT_START: &str = r##"fill="none" stroke="#a8691a" stroke-dasharray="3 3""##;
const TRAIL: &str = r##"fill="none" stroke="#a8691a" stroke-dasharray="1 4" stroke-width="1.5" stroke-linecap="round""##;
const PATH: &str = r##"fill="none" stroke="#1565c0" stroke-width="2" stroke-linejoin="round""##;
const CAPSULE: &str = r##"fill="#1565c0" fill-opacity="0.2" stroke="#1565c0""##;
const WORDS: &str =
    r##"fill="#323f4b" font-family="sans-serif" font-size="15" text-anchor="middle""##;

/// Elements in pixels from the world's origin, and the part of the world that they cover.
struct Drawing {
    elements: Vec<String>,
    low: Vector,
    high: Vector,
}

impl Drawing {
    fn pixel(&mut self, point: Vector) -> (f32, f32) {
        (self.low, self.high) = (self.low.min(point), self.high.max(point));
        (point.x * PIXELS_A_METRE, -point.y * PIXELS_A_METRE)
    }

    fn points(&mut self, tag: &str, points: impl IntoIterator<Item = Vector>, style: &str) {
        let pixels = points.into_iter().map(|point| self.pixel(point));
        let mut pixels: Vec<_> = pixels.map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        pixels.dedup();
        self.elements
            .push(format!(r#"<{tag} points="{}" {style}/>"#, pixels.join(" ")));
    }

    fn body(&mut self, body: &Body, pose: Pose, style: &str) {
        for (part, leaf) in body.shape.leaves(Rigid::IDENTITY) {
            let corners = corners(leaf)
                .into_iter()
                .map(|corner| pose * (part.to_pose() * corner));
            self.points("polygon", outline(corners.collect()), style);
        }
    }

    fn capsule(&mut self, moment: Moment, radius: f32) {
        let (x, y) = self.pixel(moment.feet + Vector::new(-radius, moment.height, 0.0));
        let [radius, width, height] =
            [radius, 2.0 * radius, moment.height].map(|metres| metres * PIXELS_A_METRE);
        let size = format!(r#"width="{width:.1}" height="{height:.1}" rx="{radius:.1}""#);
        self.elements
            .push(format!(r#"<rect x="{x:.1}" y="{y:.1}" {size} {CAPSULE}/>"#));
    }

    fn words(&mut self, text: &str, position: Vector) {
        let (x, y) = self.pixel(position);
        self.elements.push(format!(
            r#"<text x="{x:.1}" y="{y:.1}" {WORDS}>{}</text>"#,
            escaped(text)
        ));
    }

    fn finish(self) -> String {
        let [length, row_height, _] = ((self.high - self.low + 2.0 * MARGIN) * PIXELS_A_METRE)
            .round()
            .to_array();
        let [right, down] = [MARGIN - self.low.x, MARGIN + self.high.y]
            .map(|metres| (metres * PIXELS_A_METRE).round());
        let count = (length / LONGEST_ROW).ceil();
        let (width, height) = ((length / count).ceil(), row_height * count);
        let rows = (0..count as u16).map(f32::from).map(|row| {
            let (x, y) = (right - row * width, down + row * row_height);
            format!(r##"<use href="#level" x="{x}" y="{y}"/>"##)
        });
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<title>The level from the side, and the path of the character's feet</title>
<rect width="{width}" height="{height}" fill="white"/>
<defs><g id="level">
{}
</g></defs>
{}
</svg>
"#,
            self.elements.join("\n"),
            rows.collect::<Vec<_>>().join("\n")
        )
    }
}

pub(super) fn side_view(level: &Level, visitor: &Visitor) -> String {
    let mut drawing = Drawing {
        elements: Vec::new(),
        low: Vector::ZERO,
        high: Vector::ZERO,
    };
    for body in &level.scene.bodies {
        drawing.body(
            body,
            body.pose().to_pose(),
            match body.kind {
                _ if body.water => WATER,
                Kind::Fixed => FIXED,
                _ => AT_START,
            },
        );
    }
    for (index, trail) in &visitor.trails {
        drawing.points("polyline", trail.iter().map(|pose| pose.translation), TRAIL);
        if let Some(&pose) = trail.last() {
            drawing.body(&level.scene.bodies[*index], pose, MOVED);
        }
    }
    for &moment in &visitor.portraits {
        drawing.capsule(moment, visitor.hero.config().radius());
    }
    drawing.points(
        "polyline",
        visitor.path.iter().map(|moment| moment.feet),
        PATH,
    );
    for sign in &level.signs {
        drawing.words(&sign.text, vector(sign.position));
    }
    drawing.finish()
}

/// The corners of a box or a hull, which are all that a [`Level`] builds. Others are not drawn.
fn corners(leaf: &scene::Shape) -> Vec<Vector> {
    match leaf {
        scene::Shape::Cuboid(half) => Aabb::new(-vector(*half), vector(*half)).vertices().to_vec(),
        scene::Shape::Hull(points) => points.iter().copied().map(vector).collect(),
        _ => Vec::new(),
    }
}

/// The convex outline of some points, seen along Z.
fn outline(mut points: Vec<Vector>) -> Vec<Vector> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut outline = Vec::new();
    for _lower_then_upper in 0..2 {
        let mut chain: Vec<Vector> = Vec::new();
        for &point in &points {
            while matches!(chain[..], [.., a, b] if (b - a).cross(point - a).z <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        outline.extend(chain);
        points.reverse();
    }
    outline
}

/// `text` as the content of an element. XML has no way to write a control character.
fn escaped(text: &str) -> String {
    let is_unwritable =
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unwritable, " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
