//! Loads a game's config from a TOML file, and on a bad file prints every problem with its place.
//!
//! `cargo run --example load_config -- examples/charctl/examples/hero.toml`
//!
//! `toml::from_str::<HeroConfig>(text)` is all that loading takes. The rest is for the places.

use std::path::PathBuf;
use std::process::ExitCode;

use charctl_rapier::ControllerConfig;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

#[derive(ControllerConfig)]
#[controller(preset(radius = 0.35))]
struct Hero {
    #[controller(min_step_width, default = 0.2)]
    foot: f32,
    #[controller(push_mass, range = 40.0..=150.0)]
    mass: f32,
    #[controller(max_slope, degrees, default = 50.0)]
    climb: f32,
    #[controller(max_step_height, with = centimetres)]
    knee: u16,
    #[controller]
    snap_distance: f32,
}

fn centimetres(value: u16) -> f32 {
    f32::from(value) / 100.0
}

/// Something wrong with the file, and the byte at which it is, if it has a place.
struct Problem {
    offset: Option<usize>,
    cause: String,
}

impl Problem {
    fn from_toml(error: &toml::de::Error, prefix: &str) -> Self {
        let cause = format!("{prefix}{}", error.message());
        Self {
            offset: error.span().map(|span| span.start),
            cause,
        }
    }

    fn describe(&self, file: &str, text: &str) -> String {
        let Some(before) = self.offset.and_then(|offset| text.get(..offset)) else {
            return format!("{file}: {}", self.cause);
        };
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        format!("{file}:{line}:{column}: {}", self.cause)
    }
}

fn parse(text: &str) -> Result<HeroConfig, Vec<Problem>> {
    let mut table = DeTable::parse(text).map_err(|error| vec![Problem::from_toml(&error, "")])?;
    let keys: Vec<_> = table.get_ref().keys().cloned().collect();

    // Serde stops at the first value of a wrong type, so each key is tried alone first.
    let (mut problems, mut mistyped) = (Vec::new(), Vec::new());
    for (key, value) in table.get_ref().clone() {
        let alone = Spanned::new(key.span(), DeTable::from_iter([(key.clone(), value)]));
        if let Err(error) = HeroConfig::load(Deserializer::from(alone)) {
            problems.push(Problem::from_toml(&error, &format!("{}: ", key.get_ref())));
            table.get_mut().remove(&key);
            mistyped.push(key.into_inner());
        }
    }

    match HeroConfig::load(Deserializer::from(table)) {
        Ok(Ok(config)) if problems.is_empty() => return Ok(config),
        Ok(Ok(_)) => {}
        Ok(Err(error)) => {
            for violation in error.violations() {
                if violation
                    .keys()
                    .any(|name| mistyped.iter().any(|key| key == name))
                {
                    continue;
                }
                let key = violation
                    .keys()
                    .find_map(|name| keys.iter().find(|key| key.get_ref() == name));
                let offset = key.map(|key| key.span().start);
                problems.push(Problem {
                    offset,
                    cause: violation.to_string(),
                });
            }
        }
        Err(error) => problems.push(Problem::from_toml(&error, "")),
    }
    problems.sort_by_key(|problem| problem.offset.unwrap_or(usize::MAX));
    Err(problems)
}

/// The config, or a line for each problem.
fn load(file: &str, bytes: &[u8]) -> Result<HeroConfig, Vec<String>> {
    let text = str::from_utf8(bytes)
        .map_err(|error| vec![format!("{file}: the file must be saved as UTF-8 ({error})")])?;
    let text = text.trim_start_matches('\u{feff}');
    parse(text).map_err(|problems| problems.iter().map(|p| p.describe(file, text)).collect())
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [path] = arguments.as_slice() else {
        eprintln!("usage: load_config FILE.toml");
        return ExitCode::FAILURE;
    };
    let file = path.display().to_string();
    let bytes = std::fs::read(path).map_err(|error| vec![format!("{file}: {error}")]);
    match bytes.and_then(|bytes| load(&file, &bytes)) {
        Ok(config) => {
            println!("{config:#?}");
            ExitCode::SUCCESS
        }
        Err(problems) => {
            eprintln!("{}", problems.join("\n"));
            ExitCode::FAILURE
        }
    }
}

#[cfg(test)]
mod tests {
    use super::load;

    #[test]
    fn a_file_loads_the_same_however_it_was_saved() {
        let plain = load("a", include_bytes!("hero.toml")).unwrap();
        assert_eq!((plain.foot(), plain.mass(), plain.knee()), (0.2, 80.0, 35));
        let saved =
            "\u{feff}mass\t=\t80.0\r\n\r\n\tclimb=47.5\r\nknee = 35\r\nsnap_distance = 0.25";
        assert_eq!(load("b", saved.as_bytes()), Ok(plain));
    }

    #[test]
    fn every_problem_is_given_with_its_place() {
        assert_eq!(
            load("bad", include_bytes!("bad_hero.toml")).unwrap_err(),
            [
                "bad:2:1: Hero.mass (push_mass) is -3; it must be from 40 to 150",
                "bad:3:1: Hero.climb (max_slope) is 120; it must be from 0 to 89",
                "bad:4:8: knee: invalid type: string \"high\", expected u16",
                "bad:5:1: unknown key `fot`; the keys are: foot, mass, climb, knee, snap_distance",
                "bad: Hero.snap_distance is missing, and has no default",
            ]
        );
    }

    #[test]
    fn bad_syntax_and_a_wrong_encoding_are_one_message_each() {
        for (bytes, start) in [
            (&b"mass = 80\r\nclimb = 4,5\r\n"[..], "f:2:"),
            (b"\xff\xfem\0", "f: the file must be saved as UTF-8"),
        ] {
            let problems = load("f", bytes).unwrap_err();
            assert!(
                problems.len() == 1 && problems[0].starts_with(start),
                "{problems:?}"
            );
        }
    }
}
