//! The `charctl` command.

mod heap;

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use charctl_cli::bench::{self, Row};
use charctl_cli::runner::Runner;
use charctl_cli::scene::Scene;
use clap::{Args, Parser, Subcommand, value_parser};

type Outcome = Result<(), Box<dyn Error>>;

/// A character controller for Rapier.
#[derive(Parser)]
#[command(name = "charctl", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play a scene file and print one line of JSON a tick
    Trace {
        /// The scene
        #[arg(value_name = "SCENE.json")]
        scene: PathBuf,
    },
    /// Time a move beside Rapier's own controller
    Bench(BenchArgs),
}

#[derive(Args)]
struct BenchArgs {
    /// Print one line of JSON a scene
    #[arg(long)]
    json: bool,
    /// Time this scene alone; may be repeated
    #[arg(long, value_name = "SCENE")]
    only: Vec<String>,
    /// Time a crowd of N characters instead
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000), conflicts_with_all = ["levels", "only"])]
    crowd: Option<u32>,
    /// Levels to add as scenes, with Y up and in metres
    #[arg(value_name = "LEVEL.obj")]
    levels: Vec<PathBuf>,
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Trace { scene } => trace(&scene),
        Command::Bench(args) => bench(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` has had enough.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("charctl: {error}");
            ExitCode::FAILURE
        }
    }
}

fn trace(path: &Path) -> Outcome {
    let scene = Scene::read(path)?;
    let mut runner = Runner::new(&scene).map_err(|fault| fault.in_file(path))?;
    let mut out = BufWriter::new(io::stdout().lock());
    for (step, first) in scene.ticks() {
        let line = runner.tick(step, first).map_err(|fault| fault.in_file(path))?;
        writeln!(out, "{}", serde_json::to_string(&line)?)?;
    }
    Ok(out.flush()?)
}

fn bench(args: &BenchArgs) -> Outcome {
    if cfg!(debug_assertions) {
        eprintln!("charctl: this is a debug build; use --release for figures that mean something");
    }
    let mut out = io::stdout();
    if let Some(count) = args.crowd {
        let report = bench::crowd(count as usize, heap::measure)?;
        let text = if args.json { serde_json::to_string(&report)? } else { report.to_string() };
        return Ok(writeln!(out, "{text}")?);
    }
    let mut heading = Some(Row::HEADING);
    bench::scenes(&args.levels, &args.only, heap::measure, |row| {
        if args.json {
            return writeln!(out, "{}", serde_json::to_string(row)?);
        }
        heading.take().map_or(Ok(()), |heading| writeln!(out, "{heading}"))?;
        writeln!(out, "{row}")
    })
}
