//! Times the workloads beside their peers, and prints the tables of docs/performance.md.
//!
//! Every program takes one turn in each round, so that a slow spell of the machine hits all alike.

use crate::builds;
use crate::shell::{Run, cargo, command, target};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::{collections::BTreeSet, env::consts::EXE_EXTENSION, fs, path::Path, process::Command};

/// On a shared machine one run may take a third longer than the next.
const ROUNDS: usize = 7;
const BEINGS: u32 = 100_000;
/// Each with its size, and the one, ten times more or fewer, that shows how it scales.
const WORKLOADS: [(&str, [u32; 2]); 5] = [
    ("flock", [BEINGS, 1_000_000]),
    ("crowd", [BEINGS, 10_000]),
    ("meadow", [BEINGS, 10_000]),
    ("heath", [BEINGS, 10_000]),
    ("town", [10_000, 1000]),
];
/// These are held against a walker of DetourCrowd.
const WALKERS: [&str; 2] = ["crowd", "town"];
/// Each program of `benches/peers`, and its name in the table. Speeds are relative to the first.
const PEERS: [(&str, &str); 2] = [("krabmaga", "krABMaga 0.6"), ("kernel", "Hard-coded kernel")];

/// One command, and what it printed in each round.
struct Trial {
    command: Command,
    results: Vec<Value>,
}

impl Trial {
    fn new(command: Command) -> Self {
        Self { command, results: Vec::new() }
    }

    fn take_turn(&mut self) -> Result<()> {
        self.results.push(serde_json::from_str(&self.command.read()?)?);
        Ok(())
    }

    fn median(&self, field: &str) -> Result<f64> {
        let numbers =
            self.results.iter().map(|result| result.pointer(&format!("/{field}"))?.as_f64());
        let mut numbers: Vec<_> = numbers.collect::<Option<_>>().context("a figure is missing")?;
        numbers.sort_by(f64::total_cmp);
        Ok(numbers[numbers.len() / 2])
    }

    fn cost(&self) -> Result<f64> {
        self.median("ns_per_being_step")
    }
}

struct Workload {
    name: &'static str,
    sizes: [u32; 2],
    /// On one thread, on two, and on one at the other size.
    trials: [Trial; 3],
    /// What a run with no snapshot printed, which alone has its memory.
    whole: Value,
}

impl Workload {
    /// Warms up each size once, for all its trials to start from.
    fn prepare(
        liveling: &Path,
        (name, sizes @ [size, other_size]): (&'static str, [u32; 2]),
    ) -> Result<Self> {
        let plain = |beings: u32, threads: u32| {
            command(liveling, &format!("bench {name} --json --beings {beings} --threads {threads}"))
        };
        let has_warm_up = !["flock", "crowd"].contains(&name);
        let bench = |beings: u32, threads: u32| {
            let mut command = plain(beings, threads);
            if has_warm_up {
                command.arg("--warmed").arg(target().join(format!("warmed/{name}-{beings}")));
            }
            command
        };
        eprintln!("Warming up {name}");
        let whole = serde_json::from_str(&plain(size, 2).read()?)?;
        if has_warm_up {
            sizes.into_iter().try_for_each(|size| bench(size, 2).read().map(drop))?;
        }
        let trials = [bench(size, 1), bench(size, 2), bench(other_size, 1)].map(Trial::new);
        Ok(Self { name, sizes, trials, whole })
    }

    fn row(&self, (peer_name, peer): (&str, f64)) -> Result<String> {
        let [one, two, other] = &self.trials;
        let mut hashes = one.results.iter().chain(&two.results).map(|result| &result["hash"]);
        ensure!(
            hashes.all(|hash| *hash == one.results[0]["hash"]),
            "{}'s hashes differ",
            self.name
        );
        let (small, large) =
            if self.sizes[1] > self.sizes[0] { (one, other) } else { (other, one) };
        let bytes = |key| self.whole[key].as_u64().map_or("unknown".into(), |it| it.to_string());
        Ok(format!(
            "| `{}` | {},000 | {:.0} | {:.1} × {peer_name} | {:.1} ×, from {},000 | {:.2} × | {} | {} | {:.2} |",
            self.name,
            self.sizes[0] / 1000,
            one.cost()?,
            peer / one.cost()?,
            10.0 * large.cost()? / small.cost()?,
            self.sizes[0].min(self.sizes[1]) / 1000,
            one.cost()? / two.cost()?,
            bytes("added_bytes_per_being"),
            bytes("peak_bytes_per_being"),
            one.median("mean_speed")?,
        ))
    }
}

/// Peers are built for this very processor, which is the best that they can do.
fn build_peers() -> Result<[Trial; 2]> {
    let folder = target().join("peers");
    cargo("build --locked --release --manifest-path benches/peers/Cargo.toml")
        .env("CARGO_TARGET_DIR", &folder)
        .env("RUSTFLAGS", "-C target-cpu=native")
        .run()
        .context("krABMaga needs fontconfig's headers: on Debian, libfontconfig-dev")?;
    let program = |name| folder.join("release").join(name).with_extension(EXE_EXTENSION);
    Ok(PEERS.map(|(name, _)| Trial::new(command(program(name), &BEINGS.to_string()))))
}

/// The crowd at its own size, on this engine and on DetourCrowd.
fn build_duel(liveling: &Path) -> Result<[Trial; 2]> {
    let program = target().join("peers/detour").with_extension(EXE_EXTENSION);
    let flags = "-O2 -march=native -I/usr/include/recastnavigation benches/peers/detour/main.cpp";
    command("c++", &format!("{flags} -lDetourCrowd -lDetour -o"))
        .arg(&program)
        .run()
        .context("DetourCrowd needs a C++ compiler and Recast: on Debian, librecast-dev")?;
    Ok([command(liveling, "bench crowd --json"), command(program, "")].map(Trial::new))
}

fn print_duel(duel: &[Trial; 2]) -> Result<()> {
    println!(
        "\n| 1,000 walkers | ns for each walker and step | Speed beside DetourCrowd | Mean speed, \
         m/s |\n|---|--:|--:|--:|"
    );
    for (name, trial) in ["`crowd`", "DetourCrowd"].into_iter().zip(duel) {
        let (cost, speed) = (trial.cost()?, trial.median("mean_speed")?);
        println!("| {name} | {cost:.0} | {:.1} × | {speed:.2} |", duel[1].cost()? / cost);
    }
    Ok(())
}

fn print_stages(workloads: &[Workload]) -> Result<()> {
    let row = |name: &str, figure: &dyn Fn(&Trial) -> Result<String>| -> Result<()> {
        let cells = workloads.iter().map(|workload| figure(&workload.trials[0]));
        println!("| {name} | {} |", cells.collect::<Result<Vec<_>>>()?.join(" | "));
        Ok(())
    };
    println!();
    row("Stage, in ns for each being and step", &|trial| {
        Ok(format!("`{}`", trial.results[0]["world"].as_str().unwrap_or_default()))
    })?;
    println!("|---|{}", "--:|".repeat(workloads.len()));
    let stages = workloads.iter().filter_map(|it| it.trials[0].results[0]["stages"].as_object());
    for stage in stages.flat_map(|it| it.keys()).collect::<BTreeSet<_>>() {
        let cost = |trial: &Trial| trial.median(&format!("stages/{stage}")).unwrap_or(0.0);
        row(&format!("`{stage}`"), &|trial| Ok(format!("{:.0}", cost(trial))))?;
    }
    let time = |trial: &Trial, name| trial.median(&format!("step_microseconds/{name}"));
    row("The median step, in ms", &|trial| Ok(format!("{:.1}", time(trial, "median")? / 1000.0)))?;
    for (label, name) in [("99 in 100 are within", "p99"), ("999 in 1,000 are within", "p999")] {
        row(label, &|trial| Ok(format!("{:.1} ×", time(trial, name)? / time(trial, "median")?)))?;
    }
    Ok(())
}

pub fn run(names: &[String]) -> Result<()> {
    let known = WORKLOADS.map(|workload| workload.0);
    for name in names {
        ensure!(known.contains(&&**name), "no workload is called {name}. There are: {known:?}");
    }
    let liveling = builds::release()?;
    let mut peers = build_peers()?;
    let warmed = target().join("warmed");
    if warmed.exists() {
        fs::remove_dir_all(&warmed)?;
    }
    fs::create_dir_all(&warmed)?;

    let wanted = |workload: &(&str, _)| names.is_empty() || names.contains(&workload.0.into());
    let workloads = WORKLOADS.into_iter().filter(wanted).map(|it| Workload::prepare(&liveling, it));
    let mut workloads = workloads.collect::<Result<Vec<_>>>()?;
    let mut duel = workloads
        .iter()
        .any(|it| WALKERS.contains(&it.name))
        .then(|| build_duel(&liveling))
        .transpose()?;
    for round in 1..=ROUNDS {
        eprintln!("Round {round} of {ROUNDS}");
        let ours = workloads.iter_mut().flat_map(|workload| &mut workload.trials);
        peers
            .iter_mut()
            .chain(duel.iter_mut().flatten())
            .chain(ours)
            .try_for_each(Trial::take_turn)?;
    }
    fs::remove_dir_all(&warmed)?;

    let reference = peers[0].cost()?;
    println!(
        "| Workload | Beings | ns for each being and step | Speed beside a peer | Time for ten \
         times as many | Speed on two threads | Bytes that each being adds | With the program's share \
         | Mean speed, m/s |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|"
    );
    for workload in &workloads {
        let peer = match duel.as_ref().filter(|_| WALKERS.contains(&workload.name)) {
            Some(duel) => ("DetourCrowd", duel[1].cost()?),
            None => ("krABMaga", reference),
        };
        println!("{}", workload.row(peer)?);
    }
    for ((_, name), peer) in PEERS.iter().zip(&peers) {
        let (cost, speed) = (peer.cost()?, peer.median("mean_speed")?);
        println!(
            "| {name}, flock | 100,000 | {cost:.0} | {:.1} × krABMaga | | | | | {speed:.2} |",
            reference / cost
        );
    }
    duel.as_ref().map_or(Ok(()), print_duel)?;
    print_stages(&workloads)
}
