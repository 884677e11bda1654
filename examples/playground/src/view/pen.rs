//! Text and panels.

use macroquad::prelude::*;

use crate::Fallible;

pub(super) const INK: Color = Color::from_hex(0xf4f6fa);
pub(super) const DIM: Color = Color::from_hex(0xaab6c8);
pub(super) const ACCENT: Color = Color::from_hex(0xffa04d);
pub(super) const GOOD: Color = Color::from_hex(0x6be89b);
pub(super) const BAD: Color = Color::from_hex(0xff8585);
pub(super) const PANEL: Color = Color::new(0.07, 0.09, 0.14, 0.82);
/// The height of a line of text, and the gap around and inside a panel, in pixels.
pub(super) const LINE: f32 = 20.0;
pub(super) const MARGIN: f32 = 14.0;
const LABEL_PAD: Vec2 = vec2(8.0, 2.0);

pub(super) struct Pen {
    pub plain: Face,
    pub bold: Face,
}

/// A font at one size.
pub(super) struct Face(Font, u16);

impl Pen {
    pub(super) fn new() -> Fallible<Self> {
        Ok(Self {
            plain: Face::new(dejavu::sans::regular(), 13)?,
            bold: Face::new(dejavu::sans::bold(), 15)?,
        })
    }
}

impl Face {
    fn new(file: &[u8], size: u16) -> Fallible<Self> {
        let face = Self(load_ttf_font_from_bytes(file)?, size);
        // A new glyph can regrow the atlas in mid-frame, which spoils the text drawn before it.
        face.width(&(' '..='~').chain("°²µ".chars()).collect::<String>());
        Ok(face)
    }

    pub(super) fn width(&self, text: &str) -> f32 {
        measure_text(text, Some(&self.0), self.1, 1.0).width
    }

    /// Writes one line, whose top left corner is `at`.
    pub(super) fn write(&self, text: &str, at: Vec2, color: Color) {
        let params = TextParams {
            font: Some(&self.0),
            font_size: self.1,
            color,
            ..TextParams::default()
        };
        draw_text_ex(text, at.x.round(), at.y.round() + 15.0, params);
    }

    /// The lines of `text`, broken between words to fit `width`.
    pub(super) fn wrap(&self, text: &str, width: f32) -> Vec<String> {
        let wrapped = wrap_text(text, Some(&self.0), self.1, 1.0, width);
        wrapped.lines().map(Into::into).collect()
    }

    /// Writes one line on a panel of its own.
    pub(super) fn label(&self, text: &str, centre: Vec2, color: Color) {
        let area = self.label_area(text, centre);
        panel(
            area.point(),
            area.size(),
            PANEL.with_alpha(PANEL.a * color.a),
        );
        self.write(text, area.point() + LABEL_PAD, color);
    }

    pub(super) fn label_area(&self, text: &str, centre: Vec2) -> Rect {
        let size = vec2(self.width(text), LINE) + 2.0 * LABEL_PAD;
        Rect::new(0.0, 0.0, size.x, size.y).offset(centre - size / 2.0)
    }
}

/// A rectangle with round corners.
pub(super) fn panel(corner: Vec2, size: Vec2, color: Color) {
    const STEPS: u8 = 5;
    let (centre, radius) = (corner + size / 2.0, (size.min_element() / 2.0).min(7.0));
    let outline: Vec<_> = (0..4 * STEPS)
        .map(|index| {
            let quarter = f32::from(index / STEPS);
            let way = |part: f32| Vec2::from_angle(((quarter + part) * 90.0).to_radians());
            let along = f32::from(index % STEPS) / f32::from(STEPS - 1);
            centre + way(0.5).signum() * (size / 2.0 - radius) + way(along) * radius
        })
        .collect();
    for (&a, &b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        draw_triangle(centre, a, b, color);
    }
}
