//! The `charctl` command.

mod heap;

use std::error::Error;
use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use charctl_cli::bench::{self, Row};
use charctl_cli::file::FileError;
use charctl_cli::geometry::ShapeKind;
use charctl_cli::import::Convention;
use charctl_cli::runner::Runner;
use charctl_cli::scene::Scene;
use charctl_cli::soak::{self, UserLevel};
use charctl_cli::tour;
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use serde::Serialize;

type Outcome = Result<(), Box<dyn Error>>;

/// A character controller for Rapier. With no command, takes a character on a tour of a small level.
#[derive(Parser)]
#[command(name = "charctl", version, args_conflicts_with_subcommands = true)]
struct Cli {
    /// Where the tour's side view is written
    #[arg(long, value_name = "FILE", default_value = "tour.svg")]
    svg: PathBuf,
    #[command(subcommand)]
    command: Option<Command>,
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
    /// Check the controller's guarantees on random walks through random worlds
    Soak(SoakArgs),
}

#[derive(Args)]
#[command(mut_group("Convention", |group| group.requires("levels").conflicts_with("check")))]
struct SoakArgs {
    /// How many moves to make
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    moves: u64,
    /// The same seed gives the same worlds and walks
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The kind of world to make them in
    #[arg(long, value_name = "KIND", default_value = "levels")]
    worlds: Worlds,
    /// Draw characters of this shape alone
    #[arg(long, value_name = "SHAPE")]
    shape: Option<ShapeKind>,
    /// The folder that failures are written to, as scenes for `charctl trace`
    #[arg(long, value_name = "FOLDER", default_value = "soak-failures")]
    out: PathBuf,
    /// Check these scenes instead, such as failures that were written before
    #[arg(long, value_name = "SCENE.json", num_args = 1.., conflicts_with_all = ["moves", "seed", "worlds", "shape", "out", "levels"])]
    check: Vec<PathBuf>,
    /// Levels to make half of the moves in: .glb, .gltf or .obj files
    #[arg(value_name = "LEVEL")]
    levels: Vec<PathBuf>,
    #[command(flatten)]
    convention: Convention,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Worlds {
    /// Levels, which one character walks through by `move_by`
    Levels,
    /// Rooms in steady motion, which several characters play in by `drive`
    Rooms,
}

#[derive(Args)]
#[command(mut_group("Convention", |group| group.requires("levels").conflicts_with_all(["crowd", "arrows"])))]
struct BenchArgs {
    /// Print one line of JSON a scene
    #[arg(long)]
    json: bool,
    /// Time this scene alone; may be repeated
    #[arg(long, value_name = "SCENE")]
    only: Vec<String>,
    /// The shape of the characters, for both controllers
    #[arg(
        long,
        value_name = "SHAPE",
        default_value = "capsule",
        conflicts_with = "arrows"
    )]
    shape: ShapeKind,
    /// Time a crowd of N characters instead
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000), conflicts_with_all = ["levels", "only"])]
    crowd: Option<u32>,
    /// Time a step with 1,000 stuck arrows and 100 in flight instead
    #[arg(long, conflicts_with_all = ["levels", "only", "crowd"])]
    arrows: bool,
    /// Levels to add as scenes: .glb, .gltf or .obj files
    #[arg(value_name = "LEVEL")]
    levels: Vec<PathBuf>,
    #[command(flatten)]
    convention: Convention,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => tour(&cli.svg),
        Some(Command::Trace { scene }) => trace(&scene),
        Some(Command::Bench(args)) => bench(&args),
        Some(Command::Soak(args)) if args.check.is_empty() => soak(&args),
        Some(Command::Soak(args)) => check(&args.check),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` has had enough.
        Err(error)
            if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("charctl: {error}");
            ExitCode::FAILURE
        }
    }
}

fn tour(svg: &Path) -> Outcome {
    let (tour, mut out) = (tour::run(&tour::level())?, io::stdout());
    tour.visits
        .iter()
        .try_for_each(|visit| writeln!(out, "{visit}"))?;
    fs::write(svg, tour.svg).map_err(|error| FileError::whole(svg, error))?;
    writeln!(out, "The side view is in {}", svg.display())?;
    match tour.visits.iter().filter(|visit| !visit.passed).count() {
        0 => Ok(()),
        failed => Err(format!("{failed} of {} stations failed", tour.visits.len()).into()),
    }
}

fn trace(path: &Path) -> Outcome {
    let scene = Scene::read(path)?;
    let mut runner = Runner::new(&scene).map_err(|fault| fault.in_file(path))?;
    let mut out = BufWriter::new(io::stdout().lock());
    for (step, first) in scene.ticks() {
        let line = runner
            .tick(step, first)
            .map_err(|fault| fault.in_file(path))?;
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
        return print(
            &bench::crowd(count as usize, args.shape, heap::measure)?,
            args.json,
        );
    }
    if args.arrows {
        return print(&bench::arrows()?, args.json);
    }
    let (levels, only) = (&args.levels, &args.only);
    let mut heading = Some(Row::HEADING);
    bench::scenes_in(
        levels,
        args.convention,
        args.shape,
        only,
        heap::measure,
        |row| {
            if args.json {
                return writeln!(out, "{}", serde_json::to_string(row)?);
            }
            heading
                .take()
                .map_or(Ok(()), |heading| writeln!(out, "{heading}"))?;
            writeln!(out, "{row}")
        },
    )?;
    // Every line of the JSON has the same keys, so the arrows are left to `--arrows` there.
    if !args.json && args.only.is_empty() {
        writeln!(out, "\n{}", bench::arrows()?)?;
    }
    Ok(())
}

fn print(report: &(impl Display + Serialize), as_json: bool) -> Outcome {
    let text = if as_json {
        serde_json::to_string(report)?
    } else {
        report.to_string()
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn soak(args: &SoakArgs) -> Outcome {
    let levels: Vec<_> = args
        .levels
        .iter()
        .map(|path| UserLevel::read_in(path, args.convention))
        .collect::<Result<_, _>>()?;
    let report = |failure: soak::Failure| {
        let path = args.out.join(format!("{}.json", failure.name));
        fs::create_dir_all(&args.out).map_err(|error| FileError::whole(&args.out, error))?;
        failure.scene.write(&path)?;
        // With nobody left to read, the run must still end as a failure.
        let _ = writeln!(io::stdout(), "{}: {}", path.display(), failure.violation);
        Ok::<_, FileError>(())
    };
    let counts = match args.worlds {
        Worlds::Levels => soak::run(args.moves, args.seed, args.shape, &levels, report)?,
        Worlds::Rooms => soak::moving::run(args.moves, args.seed, args.shape, report)?,
    };
    let run = format!("{} moves with seed {}", args.moves, args.seed);
    if counts.is_empty() {
        return Ok(writeln!(io::stdout(), "{run}: no failures")?);
    }
    let counts: Vec<_> = counts
        .iter()
        .map(|(property, count)| format!("{count} {property}"))
        .collect();
    Err(format!(
        "{run} failed: {} (up to {} of each were written)",
        counts.join(", "),
        soak::KEPT_FAILURES
    )
    .into())
}

fn check(scenes: &[PathBuf]) -> Outcome {
    let mut failed = 0;
    for path in scenes {
        if let Some(violation) =
            soak::check(&Scene::read(path)?).map_err(|fault| fault.in_file(path))?
        {
            let _ = writeln!(io::stdout(), "{}: {violation}", path.display());
            failed += 1;
        }
    }
    if failed > 0 {
        return Err(format!("{failed} of {} scenes failed", scenes.len()).into());
    }
    Ok(writeln!(
        io::stdout(),
        "{} scenes: no failures",
        scenes.len()
    )?)
}
