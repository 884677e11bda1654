//! How deep a captured tool is, as a function of time.
//!
//! It is computed and not simulated: a joint with a limit and a motor lets a fast tool overshoot.

/// A tool that slows at a steady rate from where its tip enters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sinking {
    /// At entry, in m/s.
    pub speed: f64,
    /// In m/s².
    pub braking: f64,
    /// The depth at which `max_depth` or another solid stops it, in metres.
    pub depth_limit: f64,
    /// Seconds since the tip entered; negative while it still crosses the gap.
    pub elapsed: f64,
}

impl Sinking {
    /// The deceleration, in m/s². `masses` are the tool's and, if that is dynamic, the target's.
    pub(crate) fn braking(resistance: f32, masses: (f32, Option<f32>)) -> f64 {
        let inverse = |mass: f32| {
            if mass > 0.0 {
                1.0 / f64::from(mass)
            } else {
                0.0
            }
        };
        let per_newton = inverse(masses.0) + masses.1.map_or(0.0, inverse);
        (f64::from(resistance) * per_newton).max(f64::MIN_POSITIVE)
    }

    /// With each figure rounded to single precision, which any format stores exactly.
    pub(crate) fn rounded(self) -> Self {
        let single = |figure: f64| f64::from((figure as f32).clamp(f32::MIN, f32::MAX));
        Self {
            speed: single(self.speed),
            braking: single(self.braking).max(f32::MIN_POSITIVE.into()),
            depth_limit: single(self.depth_limit),
            elapsed: single(self.elapsed),
        }
    }

    pub(crate) fn depth(&self) -> f64 {
        let time = self.elapsed.min(self.speed / self.braking);
        let lost = self.braking * time.max(0.0) / 2.0;
        ((self.speed - lost) * time).min(self.depth_limit)
    }

    pub(crate) fn is_over(&self) -> bool {
        self.elapsed >= self.speed / self.braking || self.depth() >= self.depth_limit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(elapsed: f64, speed: f64, target: Option<f32>) -> Sinking {
        Sinking {
            speed,
            braking: Sinking::braking(200.0, (0.25, target)),
            depth_limit: 0.1,
            elapsed,
        }
    }

    #[test]
    fn it_flies_then_slows_then_rests_where_its_energy_is_spent() {
        let depths = [-0.001, 0.005, 0.01, 9.0].map(|elapsed| after(elapsed, 8.0, None).depth());
        for (depth, expected) in depths.into_iter().zip([-0.008, 0.03, 0.04, 0.04]) {
            assert!((depth - expected).abs() < 1e-12, "{depths:?}");
        }
        assert!(!after(0.009, 8.0, None).is_over() && after(0.011, 8.0, None).is_over());
    }

    #[test]
    fn a_loose_target_gives_way_by_the_reduced_mass() {
        assert!((after(9.0, 8.0, Some(0.25)).depth() - 0.02).abs() < 1e-12);
    }

    #[test]
    fn it_never_passes_its_depth_limit() {
        let fast = after(0.002, 120.0, None);
        assert_eq!((fast.depth(), fast.is_over()), (0.1, true));
    }
}
