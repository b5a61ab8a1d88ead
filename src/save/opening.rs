//! Starts a save, or goes on with one: under the same files, or under edited ones.
//!
//! Whatever can be refused is refused before the first write.

use super::database::Database;
use super::journal::Journal;
use super::tables::{Change, Sent, Tables, own_files};
use crate::cli::{Outcome, Spawn, clock_time, note};
use liveling::{Argument, Input, Mistakes, Rules, World};
use liveling_compiler::Source;
use liveling_engine::compiled;
use liveling_host::{Keeper, Session};
use signal_hook::{consts, flag};
use std::path::Path;
use std::sync::Arc;

/// What a command asks of a save.
pub struct OpenOptions<'a> {
    pub spawn: &'a Spawn,
    /// Whether a save of a world with another name may be carried over.
    pub adopt: bool,
    /// Whether to keep daily backups.
    pub backups: bool,
}

/// The world in this file, or a new one if there is no such file.
pub fn open(path: &Path, rules: Arc<Rules>, options: &OpenOptions) -> Outcome<Session> {
    // Left alone, this signal would end the process with no word of why.
    #[cfg(unix)]
    flag::register(consts::SIGXFSZ, Arc::default())?;

    let spawn = || World::spawn(rules.clone(), options.spawn.options());
    // A refused flag must not leave an empty file behind.
    let spawned = (!path.exists()).then(spawn).transpose()?;
    let tables = Tables(Database::open(path, true)?);
    let is_new = tables.0.is_new;
    let (world, journal) = if is_new {
        begin(tables, spawned.map_or_else(spawn, Ok)?, options)?
    } else {
        resume(tables, rules, options)?
    };
    for signal in [consts::SIGINT, consts::SIGTERM] {
        // The first asks for a last snapshot, and a second does not wait for it.
        flag::register_conditional_default(signal, journal.stop.clone())?;
        flag::register(signal, journal.stop.clone())?;
    }
    let applied = journal.tables.applied()?;
    let mut session = Session::new(world, Some(Box::new(journal)), note);
    session.applied = applied.into();
    for (name, value) in options.spawn.set.iter().filter(|_| !is_new) {
        session.send(&Input::dial(name, value.clone()))?;
    }
    if let Some(now) = options.spawn.clock.filter(|_| !is_new) {
        session.send(&Input::clock(now, true))?;
    }
    Ok(session)
}

fn begin(tables: Tables, world: World, options: &OpenOptions) -> Outcome<(World, Journal)> {
    let spawned = options.spawn.options();
    let mut flags = format!("--seed {} --scale {}", spawned.seed, spawned.scale);
    for (name, value) in &spawned.dials {
        if let Argument::Text(value) = value {
            flags += &format!(" --set \"{name}={value}\"");
        }
    }
    flags.extend(options.spawn.clock.map(|clock| format!(" --clock {clock}")));
    let mut journal = Journal::new(tables, (0, 0));
    let change =
        Change { world: Some((&compiled(world.rules()).source, &flags)), ..Change::default() };
    journal.store_with(&world, change)?;
    journal.backups = options.backups;
    Ok((world, journal))
}

fn resume(tables: Tables, rules: Arc<Rules>, options: &OpenOptions) -> Outcome<(World, Journal)> {
    let path = tables.0.path.clone();
    let (file, source) = (path.display(), &compiled(&rules).source);
    let ((was, flags), latest) = (tables.world()?, tables.latest()?);
    let inputs = tables.inputs_since(&latest)?;
    let edited = !is_same_text(&was, source);
    if edited && !was.name().eq_ignore_ascii_case(source.name()) && !options.adopt {
        let (was, name) = (was.name(), source.name());
        return Err(format!(
            "{file} is a save of `{was}`, not of `{name}`: name another file, or add --adopt to \
             carry its inhabitants over"
        )
        .into());
    }

    // Inputs since the last snapshot were sent under the old rules, so that is how they replay.
    // The running steps of a version 1 snapshot can be read only under those, too.
    let old = edited.then(|| compile(&was).ok()).flatten();
    let mut journal = Journal::new(tables, (latest.step, latest.inputs));
    let mut world = restore(&path, old.as_ref().unwrap_or(&rules), &latest.bytes)?;
    check_flags(&path, &world, options.spawn)?;
    let mut losses = catch_up(&mut world, &inputs, |world| journal.stepped(world));
    journal.skip_to(latest.inputs + inputs.len() as u64);
    let mut migrated = !losses.is_empty() || world.migration().is_some();
    losses.extend(world.migration().into_iter().flatten().cloned());
    if old.is_some() {
        if !inputs.is_empty() {
            // An action takes effect in the step after it, and the edit may have removed it.
            world.step();
            journal.stepped(&world);
        }
        world = restore(&path, &rules, &world.snapshot())?;
        migrated |= world.migration().is_some();
        losses.extend(world.migration().into_iter().flatten().cloned());
    }

    journal.backups = options.backups;
    journal.back_up();
    let backup = (!losses.is_empty()).then(|| journal.tables.0.back_up_for_good()).transpose()?;
    if migrated || edited || was.name() != source.name() || !inputs.is_empty() {
        let change =
            Change { world: Some((source, &flags)), restart: migrated, ..Change::default() };
        journal.store_with(&world, change)?;
    }

    note(&format!("Continuing {file} at {}.", clock_time(world.steps())));
    if migrated {
        let changed = if edited { "The world's files have" } else { "The engine has" };
        note(&format!("{changed} changed since, so the world was carried over."));
    }
    if let Some(backup) = backup {
        let (losses, backup) = (losses.join("\n  "), backup.display());
        note(&format!("This was lost:\n  {losses}\nThe save as it was is kept in {backup}."));
    }
    Ok((world, journal))
}

/// The rules of a source that a save holds.
pub(super) fn compile(source: &Source) -> Result<Arc<Rules>, Mistakes> {
    liveling_engine::compile(source, liveling_looks::RECIPES)
}

/// A snapshot from the save at `path`, as a world.
pub(super) fn restore(path: &Path, rules: &Arc<Rules>, snapshot: &[u8]) -> Outcome<World> {
    World::restore(rules.clone(), snapshot).map_err(|refusal| {
        let advice = super::backups::newest(path)
            .map(|backup| format!(". Its last backup is {}", backup.display()));
        format!("cannot open {}: {refusal}{}", path.display(), advice.unwrap_or_default()).into()
    })
}

/// Steps up to each input and sends it. Gives a sentence for each that the world now refuses.
pub fn catch_up(
    world: &mut World,
    inputs: &[Sent],
    mut stepped: impl FnMut(&World),
) -> Vec<String> {
    let mut refused = Vec::new();
    for Sent { step, input, .. } in inputs {
        while world.steps() < *step {
            world.step();
            stepped(world);
        }
        let refusal = world.send(input).err();
        refused.extend(refusal.map(|why| format!("an input at {}: {why}", clock_time(*step))));
    }
    refused
}

fn is_same_text(one: &Source, other: &Source) -> bool {
    let texts = |source| own_files(source).into_iter().map(|file| file.1);
    texts(one).eq(texts(other))
        && one.library() == other.library()
        && one.assets().eq(other.assets())
}

fn check_flags(path: &Path, world: &World, spawn: &Spawn) -> Outcome {
    let scales = (spawn.scale.map(u64::from), u64::from(world.scale()));
    for (flag, (given, saved)) in [("seed", (spawn.seed, world.seed())), ("scale", scales)] {
        if let Some(given) = given.filter(|&given| given != saved) {
            return Err(format!(
                "{} has {flag} {saved}, not {given}: leave out --{flag} to continue it, or name \
                 another file with --save to start anew",
                path.display()
            )
            .into());
        }
    }
    Ok(())
}
