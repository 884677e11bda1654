//! Where a collider will be once the next step has taken in the game's changes.

use std::fmt::{self, Debug, Write};
use std::sync::LazyLock;

use rapier3d::data::HasModifiedFlag;
use rapier3d::prelude::*;

/// The pose of `collider`, whose parent is `body`.
#[inline(always)]
pub(crate) fn pose(collider: &Collider, body: Option<&RigidBody>) -> Pose {
    let own = collider.position();
    let (Some(body), Some(offset)) = (body, collider.position_wrt_parent()) else {
        return *own;
    };
    let is_untouched = || !body.has_modified_flag() && !collider.has_modified_flag();
    if body.is_soft_frame() || (body.is_fixed() && is_untouched()) {
        return *own;
    }
    // A step puts the colliders of a moving body back on it. One on a fixed body stays wherever the
    // game has set it, until the body or the offset is changed.
    let seated = body.position() * offset;
    if body.is_fixed() && seated != *own && !will_be_seated(collider, body) {
        *own
    } else {
        seated
    }
}

#[cold]
fn will_be_seated(collider: &Collider, body: &RigidBody) -> bool {
    static SMALL: LazyLock<SharedShape> = LazyLock::new(|| SharedShape::ball(1.0));
    let has_new_offset = || {
        // The shape is written before the flags, and may be huge.
        let mut copy = collider.clone();
        copy.set_shape(SMALL.clone());
        has_change(&copy, &["PARENT"])
    };
    (body.has_modified_flag() && has_change(body, &["POSITION", "COLLIDERS"]))
        || (collider.has_modified_flag() && has_new_offset())
}

/// Whether any of `flags` is among the changes of a body or collider. Rapier shows those only
/// through `Debug`, as `changes: Name(FLAG | FLAG)`. This takes some microseconds.
fn has_change(object: &impl Debug, flags: &[&str]) -> bool {
    let mut reader = ChangeReader {
        flags,
        has_begun: false,
        is_found: false,
    };
    // The reader ends the writing with an error, once it has seen the changes.
    let _ = write!(reader, "{object:?}");
    reader.is_found
}

struct ChangeReader<'a> {
    flags: &'a [&'a str],
    has_begun: bool,
    is_found: bool,
}

impl Write for ChangeReader<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if !self.has_begun {
            self.has_begun = text == "changes";
            return Ok(());
        }
        self.is_found |= self.flags.contains(&text);
        if text.contains(')') {
            Err(fmt::Error)
        } else {
            Ok(())
        }
    }
}
