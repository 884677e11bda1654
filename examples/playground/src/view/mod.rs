//! Everything that is drawn. macroquad has its own version of glam, so vectors are converted here.

mod hud;
mod light;
mod mesh;
mod overlay;
mod pen;
mod robot;
mod scenery;
mod sliders;

use std::collections::HashSet;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use charctl_rapier::prelude::Vector;
use macroquad::prelude::*;

use crate::Fallible;
use crate::app::App;
use crate::game::DT;
use crate::level::BELT_SPEED;
use crate::options::PAGES;
use light::Light;
use pen::Pen;
use scenery::Scenery;
use sliders::Sliders;

pub(crate) struct View {
    scenery: Scenery,
    light: Light,
    pen: Pen,
    sliders: Sliders,
}

impl View {
    pub(crate) fn new() -> Fallible<Self> {
        Ok(Self {
            scenery: Scenery::default(),
            light: Light::new()?,
            pen: Pen::new()?,
            sliders: Sliders::default(),
        })
    }

    /// Draws a frame. The sliders act on the game as they are drawn.
    pub(crate) fn draw(&mut self, app: &mut App, has_mouse: bool) -> Fallible {
        let position = to_view(app.camera.position);
        let degrees: f32 = if app.camera.is_first_person {
            70.0
        } else {
            55.0
        };
        let camera = Camera3D {
            position,
            target: position + to_view(app.camera.look) * 10.0,
            up: Vec3::Y,
            fovy: degrees.to_radians(),
            z_near: 0.05,
            z_far: 600.0,
            ..Camera3D::default()
        };
        self.scenery.update(app);
        let time = app.game.time + f64::from((app.blend() - 1.0) * DT);
        let belt_shift = (time * BELT_SPEED).fract() as f32;
        (self.light).draw(&camera, belt_shift, |pass| self.scenery.draw(pass));

        set_default_camera();
        if app.shows.overlay {
            overlay::lines(app, &camera.matrix());
        }
        if app.shows.text {
            let panels = hud::draw(app, &self.pen, has_mouse);
            overlay::signs(app, &camera.matrix(), &self.pen, panels);
        }
        if app.shows.options
            && let Some(options) = self.sliders.draw(&app.game.options, PAGES, &self.pen)
        {
            app.game.set_options(options)?;
        }
        Ok(())
    }
}

/// Saves what has been drawn of this frame as a PNG, and returns how many colours are in it.
pub(crate) fn screenshot(path: &Path) -> Fallible<usize> {
    let image = get_screen_data();
    let rows = image.get_image_data().chunks(image.width()).rev();
    let pixels: Vec<_> = rows.flatten().map(|&[r, g, b, _]| [r, g, b]).collect();
    let file = BufWriter::new(File::create(path)?);
    let mut encoder = png::Encoder::new(file, image.width.into(), image.height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Best);
    encoder.set_adaptive_filter(png::AdaptiveFilterType::Adaptive);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(pixels.iter().collect::<HashSet<_>>().len())
}

fn to_view(vector: Vector) -> Vec3 {
    vector.to_array().into()
}
