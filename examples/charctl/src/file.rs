//! Reading files as people save them, and saying what is wrong with one.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The largest scene or level file that is read, in bytes.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// Something wrong in a file's content.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Fault {
    /// Where: a line, or a path of keys such as `bodies[2].shape`. Empty for the whole file.
    pub place: String,
    /// What is wrong there.
    pub cause: String,
}

impl Fault {
    /// A fault at `place`.
    pub fn new(place: impl ToString, cause: impl ToString) -> Self {
        Self {
            place: place.to_string(),
            cause: cause.to_string(),
        }
    }

    /// What the parser found wrong in JSON that should have held `what`.
    pub(crate) fn in_json(error: &serde_json::Error, what: &str) -> Self {
        let (line, column, message) = (error.line(), error.column(), error.to_string());
        let cause = message
            .strip_suffix(&format!(" at line {line} column {column}"))
            .unwrap_or(&message);
        let cause = match cause {
            "recursion limit exceeded" => "nested too deeply".to_owned(),
            cause if error.is_data() => format!("{cause:.400}"),
            cause => format!("not {what} in JSON: {cause}"),
        };
        Self::new(format!("line {line}, column {column}"), cause)
    }

    /// The same fault, placed from the key `outer` that holds it.
    pub fn within(self, outer: impl fmt::Display) -> Self {
        let dot = if self.place.is_empty() || self.place.starts_with('[') {
            ""
        } else {
            "."
        };
        Self::new(format!("{outer}{dot}{}", self.place), self.cause)
    }

    /// Names the file that has this fault.
    pub fn in_file(self, file: &Path) -> FileError {
        FileError {
            file: file.to_owned(),
            fault: self,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place.as_str() {
            "" => write!(f, "{}", self.cause),
            place => write!(f, "{place}: {}", self.cause),
        }
    }
}

/// A file that cannot be used: which, where and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {fault}", file.display())]
pub struct FileError {
    /// The file, as it was named.
    pub file: PathBuf,
    /// The place and the cause.
    pub fault: Fault,
}

impl FileError {
    /// An error that concerns the whole file, such as a failure to open it.
    pub fn whole(file: &Path, cause: impl ToString) -> Self {
        Fault::new("", cause).in_file(file)
    }
}

/// The text of a file, without its byte-order mark and with every line ended by `\n`.
pub(crate) fn read_text(path: &Path) -> Result<String, FileError> {
    text_of(&read_bytes(path)?).map_err(|fault| fault.in_file(path))
}

/// The whole of a file that is within [`MAX_FILE_BYTES`].
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let too_large = || {
        FileError::whole(
            path,
            format!("larger than the limit of {} MiB", MAX_FILE_BYTES >> 20),
        )
    };
    let unreadable = |error| FileError::whole(path, error);
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

/// What [`read_text`] makes of a file's bytes.
pub(crate) fn text_of(bytes: &[u8]) -> Result<String, Fault> {
    let text = decode(bytes);
    if text.contains('\0') {
        return Err(Fault::new("", "not a text file: it holds zero bytes"));
    }
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    })
}

/// Decodes UTF-16 with a mark, UTF-8, or failing those Latin-1, which older tools write names in.
fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => match str::from_utf8(rest) {
            Ok(text) => text.to_owned(),
            Err(_) => rest.iter().copied().map(char::from).collect(),
        },
    }
}
