//! `liveling report`.

use super::overwriting::{Content, Guard, write_whole};
use super::{MOST_THREADS, Outcome, Spawn, duration, on_threads, print};
use crate::report::{page, text};
use indicatif::ProgressBar;
use liveling::{Options, Rules, STEPS_PER_SECOND, World};
use liveling_engine::{compiled, observed};
use liveling_view::report::Observer;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Report {
    /// A shipped world's name, a folder or a file
    world: PathBuf,
    /// How long to simulate, such as 90s, 10min or 2h
    #[arg(long = "for", value_name = "TIME", value_parser = duration, allow_hyphen_values = true)]
    seconds: f64,
    #[command(flatten)]
    spawn: Spawn,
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

fn watch(
    rules: &Arc<Rules>,
    options: Options,
    steps: u64,
    progress: &ProgressBar,
) -> Outcome<(World, Observer)> {
    let mut world = World::spawn(rules.clone(), options)?;
    let mut observer = Observer::new(observed(&world), steps);
    progress.inc_length(steps);
    for _ in 0..steps {
        world.step();
        observer.observe(observed(&world));
        progress.inc(1);
    }
    Ok((world, observer))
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

pub fn run(command: Report) -> Outcome {
    let steps = (command.seconds * f64::from(STEPS_PER_SECOND)).round() as u64;
    if steps < u64::from(STEPS_PER_SECOND) {
        return Err("--for must be at least 1s: a report needs something to watch".into());
    }
    command.output.as_deref().map(check_output).transpose()?;
    let rules = liveling::load(&command.world)?;
    let progress = ProgressBar::new(0);
    let watch =
        |memory| watch(&rules, command.spawn.options().with_memory(memory), steps, &progress);
    let report = on_threads(command.threads, || {
        let control =
            || Observer::needs_control(&compiled(&rules).rules).then(|| watch(false)).transpose();
        let (watched, control) = rayon::join(|| watch(true), control);
        let (world, observer) = watched?;
        Ok(observer.report(observed(&world), control?.as_ref().map(|control| &control.1)))
    })?;
    progress.finish_and_clear();
    print(&if command.json { serde_json::to_string(&report)? } else { text(&report) })?;
    let Some(path) = command.output else { return Ok(()) };
    write_whole(&path, page(&report).as_bytes())
}
