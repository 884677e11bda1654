//! A capsule character controller for any physics engine.
