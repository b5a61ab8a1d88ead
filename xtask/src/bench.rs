//! Times the workloads beside their peers, and prints the tables of docs/performance.md.
//!
//! Every program takes one turn in each round, so that a slow spell of the machine hits all alike.

use crate::shell::{Run, cargo, command, liveling, target};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::{env::consts::EXE_EXTENSION, fs, process::Command};

const ROUNDS: usize = 3;
const BEINGS: u32 = 100_000;
/// Each with the size, ten times more or fewer, that shows how it scales.
const WORKLOADS: [(&str, u32); 4] =
    [("flock", 1_000_000), ("crowd", 10_000), ("meadow", 10_000), ("heath", 10_000)];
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
        let numbers = self.results.iter().map(|result| result[field].as_f64());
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
    other_size: u32,
    /// On one thread, on two, and on one at the other size.
    trials: [Trial; 3],
    peak_bytes: Option<u64>,
}

impl Workload {
    /// Warms up each size once, for all its trials to start from.
    fn prepare((name, other_size): (&'static str, u32)) -> Result<Self> {
        let bench = |beings: u32, threads: u32| {
            let args = format!("bench {name} --json --beings {beings} --threads {threads}");
            let mut command = command(liveling("release"), &args);
            // These two have no warm-up.
            if !["flock", "crowd"].contains(&name) {
                command.arg("--warmed").arg(target().join(format!("warmed/{name}-{beings}")));
            }
            command
        };
        eprintln!("Warming up {name}");
        let first: Value = serde_json::from_str(&bench(BEINGS, 2).read()?)?;
        bench(other_size, 2).read()?;
        let trials = [bench(BEINGS, 1), bench(BEINGS, 2), bench(other_size, 1)].map(Trial::new);
        Ok(Self { name, other_size, trials, peak_bytes: first["peak_bytes_per_being"].as_u64() })
    }

    fn row(&self, peer: f64) -> Result<String> {
        let [one, two, other] = &self.trials;
        let mut hashes = one.results.iter().chain(&two.results).map(|result| &result["hash"]);
        ensure!(
            hashes.all(|hash| *hash == one.results[0]["hash"]),
            "{}'s hashes differ",
            self.name
        );
        let (small, large) = if self.other_size > BEINGS { (one, other) } else { (other, one) };
        Ok(format!(
            "| `{}` | {:.0} | {:.1} × | {:.1} ×, from {},000 | {:.2} ×, same hash | {} | {:.2} |",
            self.name,
            one.cost()?,
            peer / one.cost()?,
            10.0 * large.cost()? / small.cost()?,
            self.other_size.min(BEINGS) / 1000,
            one.cost()? / two.cost()?,
            self.peak_bytes.map_or("unknown".into(), |bytes| bytes.to_string()),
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
fn build_duel() -> Result<[Trial; 2]> {
    let program = target().join("peers/detour").with_extension(EXE_EXTENSION);
    let flags = "-O2 -march=native -I/usr/include/recastnavigation benches/peers/detour/main.cpp";
    command("c++", &format!("{flags} -lDetourCrowd -lDetour -o"))
        .arg(&program)
        .run()
        .context("DetourCrowd needs a C++ compiler and Recast: on Debian, librecast-dev")?;
    Ok([command(liveling("release"), "bench crowd --json"), command(program, "")].map(Trial::new))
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

pub fn run(names: &[String]) -> Result<()> {
    let known = WORKLOADS.map(|workload| workload.0);
    for name in names {
        ensure!(known.contains(&&**name), "no workload is called {name}. There are: {known:?}");
    }
    cargo("build --locked --release --no-default-features --features cli").run()?;
    let mut peers = build_peers()?;
    let warmed = target().join("warmed");
    if warmed.exists() {
        fs::remove_dir_all(&warmed)?;
    }
    fs::create_dir_all(&warmed)?;

    let wanted = |workload: &(&str, u32)| names.is_empty() || names.contains(&workload.0.into());
    let workloads = WORKLOADS.into_iter().filter(wanted).map(Workload::prepare);
    let mut workloads = workloads.collect::<Result<Vec<_>>>()?;
    let mut duel = workloads.iter().any(|it| it.name == "crowd").then(build_duel).transpose()?;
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
        "| 100,000 beings | ns for each being and step | Speed beside krABMaga | Time for ten \
         times as many | Speed on two threads | Peak bytes for each being | Mean speed, m/s |\n\
         |---|--:|--:|--:|--:|--:|--:|"
    );
    for workload in &workloads {
        println!("{}", workload.row(reference)?);
    }
    for ((_, name), peer) in PEERS.iter().zip(&peers) {
        let (cost, speed) = (peer.cost()?, peer.median("mean_speed")?);
        println!("| {name}, flock | {cost:.0} | {:.1} × | | | | {speed:.2} |", reference / cost);
    }
    duel.as_ref().map_or(Ok(()), print_duel)
}
