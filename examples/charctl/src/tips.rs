//! A scene's tips and targets, given to the controller.

use std::error::Error;

use charctl_rapier::prelude::*;
use charctl_rapier::{ConfigBuilder, ConfigError};

use crate::file::Fault;
use crate::scene::{Body, Scene, Tip, TipModel};
use crate::stage::{Stage, vector};

/// The tips of a scene whose bodies are on `stage`.
pub fn tips(scene: &Scene, stage: &Stage) -> Result<Tips, Fault> {
    let mut tips = Tips::new();
    for (index, (body, handle)) in scene.bodies.iter().zip(&stage.handles).enumerate() {
        if let Some(handle) = *handle {
            add(&mut tips, &stage.world, body, handle)
                .map_err(|error| Fault::new(format!("bodies[{index}]"), error))?;
        }
    }
    Ok(tips)
}

fn add(
    tips: &mut Tips,
    world: &PhysicsWorld,
    body: &Body,
    handle: RigidBodyHandle,
) -> Result<(), Box<dyn Error>> {
    if let Some(tip) = &body.tip {
        tips.insert(
            world,
            handle,
            vector(tip.point),
            vector(tip.axis),
            config(tip)?,
        )?;
    }
    if body.penetrable {
        for &collider in world.bodies[handle].colliders() {
            tips.set_penetrable(world, collider, 1.0)?;
        }
    }
    Ok(())
}

fn config(tip: &Tip) -> Result<Config, ConfigError> {
    type Setter = fn(ConfigBuilder, f32) -> ConfigBuilder;
    let numbers: [(Option<f64>, Setter); 8] = [
        (
            tip.max_angle_degrees.map(f64::to_radians),
            ConfigBuilder::max_angle,
        ),
        (tip.capture_gap, ConfigBuilder::capture_gap),
        (tip.capture_overlap, ConfigBuilder::capture_overlap),
        (
            tip.tip_surface_tolerance,
            ConfigBuilder::tip_surface_tolerance,
        ),
        (tip.probe_length, ConfigBuilder::probe_length),
        (tip.max_spin, ConfigBuilder::max_spin),
        (tip.resistance, ConfigBuilder::resistance),
        (tip.max_depth, ConfigBuilder::max_depth),
    ];
    let mut builder = Config::builder().capture_model(match tip.model {
        None => CaptureModel::default(),
        Some(TipModel::LeadingSupport) => CaptureModel::LeadingSupport,
        Some(TipModel::StrictPredictive) => CaptureModel::StrictPredictive,
    });
    for (value, set) in numbers {
        builder = value.map_or(builder, |value| set(builder, value as f32));
    }
    builder.build()
}
