//! The choice between the ways of judging a tip's hit.

super::choice::choice! {
    /// How a tip's hit on a penetrable surface is judged.
    pub enum CaptureModel {
        /// Forgiving, for blunt shapes: nearness is measured from the tool's farthest point into
        /// the surface. `leading_support` in files.
        #[default]
        LeadingSupport = "leading_support",
        /// Exact, for pointed shapes: the tip's true path is followed to the surface.
        /// `strict_predictive` in files.
        StrictPredictive = "strict_predictive",
    }
}
