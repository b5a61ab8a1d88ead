//! `liveling report`.

use super::inputs::{Script, Scripting};
use super::overwriting::{Content, Guard, write_whole};
use super::{MOST_THREADS, Outcome, Spawn, duration, on_threads, print, steps};
use crate::report::{page, text};
use indicatif::ProgressBar;
use liveling::{Options, Rules, STEPS_PER_SECOND, World};
use liveling_compiler::Compiled;
use liveling_engine::{compiled, observed};
use liveling_view::report::{Observer, Report as Figures};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Steps between two moves of a progress bar.
pub const PROGRESS_EVERY: u64 = 256;

#[derive(clap::Args)]
pub struct Reporting {
    /// A shipped world's name, a folder or a file
    world: PathBuf,
    /// How long to simulate, such as 90s, 10min or 2h
    #[arg(long = "for", value_name = "TIME", value_parser = duration, allow_hyphen_values = true)]
    seconds: f64,
    #[command(flatten)]
    spawn: Spawn,
    #[command(flatten)]
    scripting: Scripting,
    /// The result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
    /// Write a page with plots to this file
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

/// Runs a world for so many steps, and a second time without its memory if that is called for.
pub fn measure(
    rules: &Arc<Rules>,
    (options, script): (&Options, &Script),
    steps: u64,
    progress: &ProgressBar,
) -> Outcome<Figures> {
    let watch = |memory| -> Outcome<_> {
        let mut world = World::spawn(rules.clone(), options.clone().with_memory(memory))?;
        let (mut observer, mut script) = (Observer::new(observed(&world), steps), script.clone());
        for step in 1..=steps {
            // Without its memory, a world may well refuse what it would have taken.
            script.feed(&mut world).or_else(|why| if memory { Err(why) } else { Ok(()) })?;
            world.step();
            observer.observe(observed(&world));
            if memory && step.is_multiple_of(PROGRESS_EVERY) {
                progress.inc(PROGRESS_EVERY);
            }
        }
        Ok((world, observer))
    };
    let Compiled { rules, presentation, .. } = compiled(rules);
    let control = || Observer::needs_control(rules, presentation).then(|| watch(false)).transpose();
    let (watched, control) = rayon::join(|| watch(true), control);
    let (world, observer) = watched?;
    Ok(observer.report(observed(&world), control?.as_ref().map(|control| &control.1)))
}

/// Refuses, before the run, a file that could not be written or that holds something else.
fn check_output(path: &Path) -> Outcome {
    let is = |wanted| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let why = match folder.filter(|folder| !folder.is_dir()) {
        _ if !is("html") && !is("htm") => "the page's name must end in .html".into(),
        _ if path.is_dir() => "it is a folder".into(),
        Some(folder) => format!("there is no folder {}", folder.display()),
        None => return Guard::default().claim(path, Content::Report),
    };
    Err(format!("cannot write {}: {why}", path.display()).into())
}

pub fn run(command: Reporting) -> Outcome {
    let steps = steps(command.seconds);
    if steps < u64::from(STEPS_PER_SECOND) {
        return Err("--for must be at least 1s: a report needs something to watch".into());
    }
    command.output.as_deref().map(check_output).transpose()?;
    let rules = liveling::load(&command.world)?;
    let (rules, spawn, script) = command.scripting.resolve(rules, &command.spawn)?;
    script.check(&rules)?;
    let progress = ProgressBar::new(steps);
    let measure = || measure(&rules, (&spawn.options(), &script), steps, &progress);
    let report = on_threads(command.threads, measure)?;
    progress.finish_and_clear();
    print(&if command.json { serde_json::to_string(&report)? } else { text(&report) })?;
    let Some(path) = command.output else { return Ok(()) };
    write_whole(&path, page(&report).as_bytes())
}
