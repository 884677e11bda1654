//! Plays scenes through a Bevy app, and times a crowd beside each engine's own controller.

mod bench;
mod engine;
mod runner;

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use charctl_cli::scene::Scene;
use clap::Parser;

use crate::engine::Engine;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Play a scene, and print a line of JSON for each tick
    Trace { engine: Engine, scene: PathBuf },
    /// Time a tick of a crowd beside each engine's own controller
    Bench(bench::Options),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Trace { engine, scene } => trace(engine, &scene),
        Command::Bench(options) => bench::run(&options),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("charctl-bevy-tools: {error}");
            ExitCode::FAILURE
        }
    }
}

fn trace(engine: Engine, path: &Path) -> Result<(), Box<dyn Error>> {
    let lines = runner::run(engine, Scene::read(path)?).map_err(|fault| fault.in_file(path))?;
    let mut out = BufWriter::new(io::stdout().lock());
    for line in lines {
        writeln!(out, "{}", serde_json::to_string(&line)?)?;
    }
    Ok(out.flush()?)
}
