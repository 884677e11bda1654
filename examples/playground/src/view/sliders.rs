//! An editor for any derived config, built from its list of fields.

use charctl_rapier::{ControllerConfig, Field, Rule, Value};
use macroquad::prelude::*;

use super::pen::{ACCENT, BAD, DIM, INK, LINE, MARGIN, PANEL, Pen, panel};

/// The widths of the three columns, in pixels.
const NAME: f32 = 150.0;
const TRACK: f32 = 130.0;
const VALUE: f32 = 88.0;
const WIDTH: f32 = NAME + TRACK + VALUE;
/// Lines kept at the foot for a field's meaning, or an error.
const NOTE_LINES: usize = 5;
/// An optional number that is dragged this far along its track is unset.
const UNSET_SHARE: f32 = 1.1;

#[derive(Default)]
pub(super) struct Sliders {
    page: usize,
    dragged: Option<usize>,
    /// Why the last edit was refused.
    error: Option<String>,
}

impl Sliders {
    /// Draws the panel, and returns the new config if the mouse made a valid change. Each of
    /// `pages` is a title, and the name of its first field.
    pub(super) fn draw<C>(&mut self, config: &C, pages: &[(&str, &str)], pen: &Pen) -> Option<C>
    where
        C: ControllerConfig + Clone + Default + PartialEq,
    {
        let start = |page: usize| {
            let first = pages.get(page).map(|&(_, first)| first);
            let found = (C::FIELDS.iter()).position(|field| Some(field.name()) == first);
            found.unwrap_or(C::FIELDS.len())
        };
        let shown = start(self.page)..start(self.page + 1);
        let top = vec2(screen_width() - WIDTH - 2.0 * MARGIN, 1.65 * MARGIN);
        let row = |index: usize| top + vec2(0.0, ((index - shown.start) as f32 + 2.8) * LINE);
        let size = vec2(WIDTH, (shown.len() + NOTE_LINES + 3) as f32 * LINE);
        panel(
            vec2(top.x - MARGIN, MARGIN),
            size + vec2(2.0, 1.5) * MARGIN,
            PANEL.with_alpha(0.92),
        );
        pen.bold.write("Options", top, ACCENT);
        let reset = Rect::new(top.x + WIDTH - 52.0, top.y, 52.0, LINE);
        panel(reset.point(), reset.size(), INK.with_alpha(0.18));
        pen.plain
            .write("reset", reset.point() + vec2(9.0, 0.0), INK);
        self.tabs(pages, top + vec2(0.0, 1.4 * LINE), pen);

        let mouse = Vec2::from(mouse_position());
        let hovered = (shown.clone())
            .find(|&index| Rect::new(top.x, row(index).y, WIDTH, LINE).contains(mouse));
        let share = (mouse.x - top.x - NAME) / TRACK;
        let mut edited = config.clone();
        if is_mouse_button_pressed(MouseButton::Left) {
            self.error = None;
            self.dragged = hovered.filter(|_| (-0.05..1.05).contains(&share));
            if reset.contains(mouse) {
                edited = C::default();
            }
        }
        self.drag(&mut edited, share);

        let active = self.dragged.or(hovered);
        for (index, field) in shown.clone().zip(&C::FIELDS[shown.clone()]) {
            if let Some(value) = edited.value(field.name()) {
                slider(field, value, row(index), active == Some(index), pen);
            }
        }
        let (note, color) = match (&self.error, active) {
            (Some(error), _) => (format!("Not applied: {error}"), BAD),
            (None, Some(index)) => (C::FIELDS[index].doc().replace('`', ""), DIM),
            (None, None) => ("Point at an option to read what it does.".into(), DIM),
        };
        for (index, line) in pen.plain.wrap(&note, WIDTH).iter().enumerate() {
            (pen.plain).write(line, row(shown.end + index) + vec2(0.0, 8.0), color);
        }
        (edited != *config).then_some(edited)
    }

    /// Draws a button for each page, in a row from `at`, and turns to one that is clicked.
    fn tabs(&mut self, pages: &[(&str, &str)], mut at: Vec2, pen: &Pen) {
        for (page, (title, _)) in pages.iter().enumerate() {
            let tab = Rect::new(at.x, at.y, pen.plain.width(title) + 18.0, LINE);
            let color = if page == self.page {
                ACCENT.with_alpha(0.45)
            } else {
                INK.with_alpha(0.18)
            };
            panel(at, tab.size(), color);
            pen.plain.write(title, at + vec2(9.0, 0.0), INK);
            if is_mouse_button_pressed(MouseButton::Left) && tab.contains(mouse_position().into()) {
                self.page = page;
            }
            at.x += tab.w + 5.0;
        }
    }

    /// Sets the dragged field to `share` of its range, or unsets an optional one past the end. A
    /// click moves a choice on by one, and flips a `bool`.
    fn drag<C: ControllerConfig>(&mut self, config: &mut C, share: f32) {
        let Some(field) = self.dragged.map(|index| &C::FIELDS[index]) else {
            return;
        };
        let value = match field.rule() {
            Rule::Number { optional: true, .. } if share > UNSET_SHARE => Value::Unset,
            Rule::Number { min, max, .. } if has_track(min, max) => {
                let scale = 10_f32.powi(decimals(max) as i32);
                Value::Number(
                    (((min + (max - min) * share) * scale).round() / scale).clamp(min, max),
                )
            }
            Rule::Choice(names) => {
                self.dragged = None;
                let is_set = |&name| config.value(field.name()) == Some(Value::Choice(name));
                let next = names.iter().position(is_set).map_or(0, |index| index + 1);
                Value::Choice(names[next % names.len()])
            }
            Rule::Bool => {
                self.dragged = None;
                Value::Bool(config.value(field.name()) == Some(Value::Bool(false)))
            }
            _ => {
                self.dragged = None;
                return;
            }
        };
        self.error = (config.set_value(field.name(), value).err()).map(|error| error.to_string());
        if !is_mouse_button_down(MouseButton::Left) {
            self.dragged = None;
        }
    }
}

fn slider(field: &Field, value: Value, at: Vec2, is_active: bool, pen: &Pen) {
    (pen.plain).write(field.name(), at, if is_active { INK } else { DIM });
    let start = at + vec2(NAME, 0.0);
    let (track, readout) = (start + vec2(0.0, 8.0), start + vec2(TRACK + MARGIN, 0.0));
    let button = |text: &str, color| {
        panel(start, vec2(TRACK, LINE), color);
        (pen.plain).write(text, start + vec2(9.0, 0.0), INK);
    };
    let (min, max, whole, number) = match (field.rule(), value) {
        (
            Rule::Number {
                min, max, whole, ..
            },
            Value::Number(number),
        ) if has_track(min, max) => (min, max, whole, number),
        (Rule::Number { min, max, .. }, Value::Unset) if has_track(min, max) => {
            panel(track, vec2(TRACK, 4.0), INK.with_alpha(0.18));
            return pen.plain.write("unset", readout, DIM);
        }
        (_, Value::Number(_)) => return button(&format!("{value} {}", field.symbol()), BLANK),
        (_, Value::Opaque) => return button("not editable", BLANK),
        (_, Value::Bool(true)) => return button("on", ACCENT.with_alpha(0.45)),
        (_, Value::Bool(false)) => return button("off", INK.with_alpha(0.18)),
        _ => return button(&value.to_string(), INK.with_alpha(0.18)),
    };
    let filled = TRACK * (number - min) / (max - min);
    panel(track, vec2(TRACK, 4.0), INK.with_alpha(0.18));
    panel(track, vec2(filled, 4.0), ACCENT);
    draw_circle(
        track.x + filled,
        track.y + 2.0,
        if is_active { 6.5 } else { 5.0 },
        INK,
    );
    let decimals = if whole { 0 } else { decimals(max) };
    let text = format!("{number:.decimals$} {}", field.symbol());
    (pen.plain).write(&text.replace(" °", "°"), readout, INK);
}

/// Whether there is a range to slide along: a field with an open end has none.
fn has_track(min: f32, max: f32) -> bool {
    f32::MIN < min && min < max && max < f32::MAX
}

/// Enough decimals for a slider that goes up to `max`.
fn decimals(max: f32) -> usize {
    [50.0, 5.0, 0.3].iter().filter(|&&size| max < size).count()
}
