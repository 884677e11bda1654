//! The sky, and a sun with shadows. macroquad has no lighting of its own.

use std::f32::consts::TAU;

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

use super::mesh::batches;
use crate::Fallible;

const TO_SUN: Vec3 = vec3(-0.55, 0.78, 0.27);
const HORIZON: Vec3 = vec3(0.84, 0.9, 0.95);
const ZENITH: Vec3 = vec3(0.27, 0.53, 0.9);
/// The side of the shadow map in texels, and the side and depth of what it covers, in metres.
const SHADOW_TEXELS: u32 = 2048;
const SHADOW_SIDE: f32 = 64.0;
const SHADOW_DEPTH: f32 = 120.0;
const SKY_RADIUS: f32 = 500.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    Shadow,
    Colour,
    /// Glass and water, over all the rest.
    Clear,
}

pub(super) struct Light {
    shadow_map: RenderTarget,
    shadow: Material,
    colour: Material,
}

impl Light {
    pub(super) fn new() -> Fallible<Self> {
        let with_depth = RenderTargetParams {
            sample_count: 1,
            depth: true,
        };
        let shadow_map = render_target_ex(SHADOW_TEXELS, SHADOW_TEXELS, with_depth);
        shadow_map.texture.set_filter(FilterMode::Nearest);
        let uniforms = [
            ("ShadowMatrix", UniformType::Mat4),
            ("ShadowTexels", UniformType::Float1),
            ("Eye", UniformType::Float3),
            ("ToSun", UniformType::Float3),
            ("Horizon", UniformType::Float3),
            ("BeltShift", UniformType::Float1),
        ];
        let colour = material(include_str!("colour.frag"), &uniforms, &["ShadowMap"])?;
        colour.set_texture("ShadowMap", shadow_map.texture.clone());
        colour.set_uniform("ShadowTexels", SHADOW_TEXELS as f32);
        colour.set_uniform("ToSun", TO_SUN.normalize());
        colour.set_uniform("Horizon", HORIZON);
        Ok(Self {
            shadow_map,
            shadow: material(include_str!("shadow.frag"), &[], &[])?,
            colour,
        })
    }

    /// Draws `scene` from the sun, and then from `camera`.
    pub(super) fn draw(&self, camera: &Camera3D, belt_shift: f32, scene: impl Fn(Pass)) {
        let sun = self.sun(camera);
        set_camera(&sun);
        clear_background(WHITE);
        gl_use_material(&self.shadow);
        scene(Pass::Shadow);

        set_camera(camera);
        clear_background(shade(HORIZON));
        self.colour.set_uniform("ShadowMatrix", sun.matrix());
        self.colour.set_uniform("Eye", camera.position);
        self.colour.set_uniform("BeltShift", belt_shift);
        gl_use_material(&self.colour);
        scene(Pass::Colour);
        gl_use_default_material();
        sky(camera.position);
        gl_use_material(&self.colour);
        scene(Pass::Clear);
        gl_use_default_material();
    }

    /// The sun's view of what is before `camera`. It moves by whole texels, or shadows would crawl.
    fn sun(&self, camera: &Camera3D) -> Camera3D {
        let to_sun = TO_SUN.normalize();
        let ahead = (camera.target - camera.position).normalize() * vec3(1.0, 0.0, 1.0);
        let wanted = camera.position + ahead * (SHADOW_SIDE / 4.0);
        let turn = Mat3::from_mat4(Mat4::look_to_rh(Vec3::ZERO, -to_sun, Vec3::Y));
        let texel = SHADOW_SIDE / SHADOW_TEXELS as f32;
        let target = turn.transpose() * ((turn * wanted / texel).round() * texel);
        Camera3D {
            position: target + to_sun * (SHADOW_DEPTH / 2.0),
            target,
            up: Vec3::Y,
            fovy: SHADOW_SIDE,
            projection: Projection::Orthographics,
            render_target: Some(self.shadow_map.clone()),
            z_near: 0.0,
            z_far: SHADOW_DEPTH,
            ..Camera3D::default()
        }
    }
}

fn material(
    fragment: &str,
    uniforms: &[(&str, UniformType)],
    textures: &[&str],
) -> Fallible<Material> {
    let vertex = include_str!("scenery.vert");
    let params = MaterialParams {
        pipeline_params: PipelineParams {
            depth_test: Comparison::LessOrEqual,
            depth_write: true,
            color_blend: Some(BlendState::new(
                Equation::Add,
                BlendFactor::Value(BlendValue::SourceAlpha),
                BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
            )),
            // The window itself stays opaque.
            alpha_blend: Some(BlendState::new(
                Equation::Add,
                BlendFactor::Zero,
                BlendFactor::One,
            )),
            ..PipelineParams::default()
        },
        uniforms: (uniforms.iter())
            .map(|&(name, kind)| UniformDesc::new(name, kind))
            .collect(),
        textures: textures.iter().map(|&name| name.into()).collect(),
    };
    Ok(load_material(
        ShaderSource::Glsl { vertex, fragment },
        params,
    )?)
}

/// A dome around the eye, which pales toward the horizon.
fn sky(eye: Vec3) {
    const STEPS: u8 = 12;
    let vertex = |(around, up): (u8, u8)| {
        let [around, up] = [around, up].map(|step| f32::from(step) / f32::from(STEPS));
        let way = Quat::from_rotation_y(around * TAU) * Quat::from_rotation_x(up * up * TAU / 4.0);
        let color = shade(HORIZON.lerp(ZENITH, (up * 1.6 - 0.15).clamp(0.0, 1.0)));
        Vertex::new2(eye + way * Vec3::NEG_Z * SKY_RADIUS, Vec2::ZERO, color)
    };
    let cells = (0..STEPS).flat_map(|a| (0..STEPS).map(move |b| (a, b)));
    let corners = cells.flat_map(|(a, b)| {
        [
            (a, b),
            (a + 1, b),
            (a, b + 1),
            (a + 1, b),
            (a + 1, b + 1),
            (a, b + 1),
        ]
    });
    let vertices: Vec<_> = corners.map(vertex).collect();
    batches(&vertices).iter().for_each(draw_mesh);
}

fn shade(rgb: Vec3) -> Color {
    Color::from_vec(rgb.extend(1.0))
}
