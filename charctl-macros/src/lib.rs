//! The `ControllerConfig` derive.
