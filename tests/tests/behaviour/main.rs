//! What a game can rely on, through the public interface of `charctl-rapier`.

mod allocation;
mod bad_input;
mod characters;
mod crowds;
mod debug_lines;
mod events;
mod filters;
mod fixture;
mod grabbing;
mod holding;
mod identity;
mod impacts;
mod joints;
#[path = "../common/json.rs"]
mod json;
mod jumping;
mod life;
mod limits;
mod looking;
mod motor;
mod no_room;
mod outcome;
mod places;
mod platforms;
mod pools;
mod pushing;
mod rollback;
mod shapes;
mod soft_bodies;
mod steady_motion;
mod streaming;
mod surfaces;
mod units;
mod weight;
