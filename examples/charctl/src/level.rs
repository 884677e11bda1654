//! Builds a level from blocks, stairs, ramps, crates and platforms. Y is up.

use glam::DVec3;

use crate::scene::{Body, Kind, Rigid, Scene, Shape, Tip, Triple};

/// A level under construction. [`Stage::new`](crate::stage::Stage::new) makes a world of its scene.
#[derive(Clone, Debug, Default)]
pub struct Level {
    /// Its bodies, and where the character starts.
    pub scene: Scene,
    /// Words to show at places in it.
    pub signs: Vec<Sign>,
}

/// A name for a place.
#[derive(Clone, Debug)]
pub struct Sign {
    /// The words.
    pub text: String,
    /// Where they stand.
    pub position: Triple,
}

impl Level {
    /// Adds any body, and returns it to be changed further.
    pub fn add(&mut self, body: Body) -> &mut Body {
        self.scene.bodies.push_mut(body)
    }

    /// Adds a sign.
    pub fn sign(&mut self, text: &str, position: Triple) {
        self.signs.push(Sign {
            text: text.to_owned(),
            position,
        });
    }

    /// Adds a fixed box between two opposite corners.
    pub fn block(&mut self, corner: Triple, opposite: Triple) -> &mut Body {
        let (a, b) = (DVec3::from(corner), DVec3::from(opposite));
        self.add(Body::new(
            Shape::Cuboid(((b - a).abs() / 2.0).into()),
            Rigid::at(a.midpoint(b)),
        ))
    }

    /// Adds `steps` steps that fill the box between two corners, and rise along X from `foot`.
    pub fn stairs(&mut self, foot: Triple, top: Triple, steps: u32) {
        let corner =
            |step: u32| DVec3::from(foot).lerp(top.into(), f64::from(step) / f64::from(steps));
        for step in 0..steps {
            self.block(
                [corner(step).x, foot[1], foot[2]],
                [corner(step + 1).x, corner(step + 1).y, top[2]],
            );
        }
    }

    /// Adds a wedge that fills half the box between two corners, and rises along X from `foot`.
    pub fn ramp(&mut self, foot: Triple, top: Triple) -> &mut Body {
        let side = |z: f64| {
            [
                [foot[0], foot[1], z],
                [top[0], foot[1], z],
                [top[0], top[1], z],
            ]
        };
        self.add(Body::new(
            Shape::Hull([side(foot[2]), side(top[2])].concat()),
            Rigid::IDENTITY,
        ))
    }

    /// Adds a dynamic cube of `mass` kilograms that stands on `base`.
    pub fn cube(&mut self, name: &str, base: Triple, side: f64, mass: f64) -> &mut Body {
        let half = side / 2.0;
        let body = Body::new(
            Shape::Cuboid([half; 3]),
            Rigid::at(DVec3::from(base) + DVec3::Y * half),
        );
        self.add(Body {
            name: Some(name.to_owned()),
            kind: Kind::Dynamic,
            mass: Some(mass),
            ..body
        })
    }

    /// Adds a grabbable knife, 30 cm long, that lies on `base` and points along Z.
    pub fn knife(&mut self, name: &str, base: Triple) -> &mut Body {
        const POINT: Triple = [0.0, 0.0, 0.15];
        let section = |z| {
            [
                [-0.02, -0.01, z],
                [-0.02, 0.01, z],
                [0.02, -0.01, z],
                [0.02, 0.01, z],
            ]
        };
        let body = self.cube(name, base, 0.02, 0.2);
        body.shape = Shape::Hull([&section(-0.15)[..], &section(0.05), &[POINT]].concat());
        body.grabbable = true;
        body.tip = Some(Tip {
            point: POINT,
            axis: [0.0, 0.0, 1.0],
            ..Tip::default()
        });
        body
    }

    /// Adds a kinematic box between two opposite corners, at rest.
    pub fn platform(&mut self, name: &str, corner: Triple, opposite: Triple) -> &mut Body {
        let body = self.block(corner, opposite);
        (body.name, body.kind) = (Some(name.to_owned()), Kind::Kinematic);
        body
    }
}
