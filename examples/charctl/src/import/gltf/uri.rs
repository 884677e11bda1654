//! The bytes that a buffer's URI stands for. Nothing is ever fetched.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The content of a data URI, or up to `length` bytes of a file that is named from `folder`.
pub(super) fn read(uri: &str, folder: &Path, length: u64) -> Result<Vec<u8>, String> {
    let name = match scheme(uri) {
        Some((scheme, data)) if scheme.eq_ignore_ascii_case("data") => return embedded(data),
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("file") => Some(without_host(rest)),
        Some(_) => None,
        None => Some(uri),
    };
    let path = name.and_then(|name| local_path(name, folder)).ok_or_else(|| {
        format!("`{uri:.80}` is not a local file or a data URI, and is not fetched: put the buffer beside the level")
    })?;
    start_of_file(&path, length).map_err(|error| format!("{}: {error}", path.display()))
}

/// The scheme and the rest. A single letter is a Windows drive.
fn scheme(uri: &str) -> Option<(&str, &str)> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "+-.".contains(letter);
    (uri.split_once(':')).filter(|(scheme, _)| scheme.len() > 1 && scheme.chars().all(is_allowed))
}

/// Takes the empty host off what follows `file:`, and leaves any other host to be refused.
fn without_host(rest: &str) -> &str {
    match rest.strip_prefix("///") {
        Some(path) if cfg!(windows) => path,
        Some(_) => &rest[2..],
        None => rest,
    }
}

fn embedded(data: &str) -> Result<Vec<u8>, String> {
    let (kind, content) = (data.split_once(',')).ok_or("the data URI has no comma")?;
    let mut bytes: Vec<u8> = percent_decode_str(content).collect();
    if !kind.to_ascii_lowercase().ends_with(";base64") {
        return Ok(bytes);
    }
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    (BASE64.decode(bytes)).map_err(|error| format!("the data URI is not valid base64: {error}"))
}

/// Nothing if `name` starts with a host, which Windows would connect to.
fn local_path(name: &str, folder: &Path) -> Option<PathBuf> {
    let decoded = percent_decode_str(name).decode_utf8_lossy();
    let [decoded, literal] = [&decoded, name].map(|name| name.replace('\\', "/"));
    if decoded.starts_with("//") {
        return None;
    }
    let [decoded, literal] = [decoded, literal].map(|name| folder.join(name));
    // Some writers do not encode names, so a `%20` may be part of one.
    Some(if !decoded.exists() && literal.exists() {
        literal
    } else {
        decoded
    })
}

fn start_of_file(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    // Opening a pipe or a device could wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not an ordinary file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
