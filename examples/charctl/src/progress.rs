//! The progress bar of the long commands.

use indicatif::{ProgressBar, ProgressStyle};

/// A bar of `length` steps on standard error, shown only on a terminal.
pub(crate) fn bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {percent:>3}%  {eta} left  {msg}");
    ProgressBar::new(length).with_style(style.expect("the template is valid"))
}
