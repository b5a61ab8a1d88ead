//! Holds the aquarium to what takes a whole day to show. It needs a release build.

use crate::shell::{Run, command, target};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::{fs, path::Path};

const ACTIVITIES: [&str; 8] =
    ["swimming", "idle", "eating", "sleeping", "scared", "exploring", "bonding", "playing"];
/// The aquarium is not tuned on this one.
const SEED: u32 = 2027;

/// One fish at one moment of the trace.
struct Sample {
    id: u64,
    hours: f64,
    asleep: bool,
    fullness: f64,
}

/// Runs a day from noon, with no keeper.
pub fn check(liveling: &Path) -> Result<()> {
    let [trace, events] = ["csv", "jsonl"].map(|ending| target().join(format!("day.{ending}")));
    let args = format!("run aquarium --for 24h --seed {SEED} --every 1min --threads 1 --json");
    let mut run = command(liveling, &args);
    let summary: Value =
        run.arg("--trace").arg(&trace).arg("--events").arg(&events).read()?.parse()?;
    for name in ACTIVITIES {
        println!(
            "aquarium {name}: {:.4} of the day",
            summary["activities"][name].as_f64().unwrap_or(0.0)
        );
        ensure!(summary["events"][name].as_u64() > Some(0), "no fish was {name} all day");
    }

    let samples = samples(&fs::read_to_string(trace)?).context("the trace is malformed")?;
    let asleep = |hours: [f64; 2]| {
        let then = samples.iter().filter(|sample| (hours[0]..hours[1]).contains(&sample.hours));
        mean(then.map(|sample| f64::from(sample.asleep)))
    };
    let (night, afternoon) = (asleep([11.0, 17.0]), asleep([0.0, 8.0]));
    println!("aquarium asleep: {night:.3} from 23:00 to 05:00, {afternoon:.3} from 12:00 to 20:00");
    ensure!(night > 0.95 && afternoon < 0.05, "fish do not sleep by night");

    let mut emptied = BTreeMap::new();
    for sample in samples.iter().filter(|sample| sample.fullness == 0.0) {
        emptied.entry(sample.id).or_insert(sample.hours);
    }
    let hours = mean(emptied.values().copied());
    println!("aquarium: an unfed fish is empty after {hours:.2} h");
    ensure!(summary["beings"] == emptied.len(), "a fish that nobody fed is not empty");
    ensure!((hours - 3.3).abs() < 0.25, "fish should be empty after about 3.3 h");
    friendships_last(&fs::read_to_string(events)?)
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn samples(trace: &str) -> Option<Vec<Sample>> {
    let mut rows = trace.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let headings = rows.next()?;
    let column = |name| headings.iter().position(|&heading| heading == name);
    let (activity, fullness) = (column("activity")?, column("fullness")?);
    let sample = |row: Vec<&str>| {
        Some(Sample {
            id: row[1].parse().ok()?,
            hours: row[0].parse::<f64>().ok()? / 3600.0,
            asleep: row[activity] == "sleeping",
            fullness: row[fullness].parse().ok()?,
        })
    };
    rows.map(sample).collect()
}

/// No pair has to become friends twice, and friends of the first hour still meet next morning.
fn friendships_last(events: &str) -> Result<()> {
    let (mut began, mut reunited) = (BTreeMap::new(), BTreeSet::new());
    for line in events.lines().filter(|line| line.contains(r#""event":"bond"#)) {
        let event: Value = line.parse()?;
        let hours = event["time"].as_f64().unwrap_or(0.0) / 3600.0;
        let pair = BTreeSet::from([0, 1].map(|at| event["who"][at].as_u64()));
        if event["event"] == "bond" {
            ensure!(began.insert(pair, hours).is_none(), "two friends had forgotten each other");
        } else if hours > 18.0 && began.get(&pair).is_some_and(|&began| began < 1.0) {
            reunited.insert(pair);
        }
    }
    let early = began.values().filter(|&&hours| hours < 1.0).count();
    println!(
        "aquarium: of {early} pairs from the first hour, {} swim together next morning",
        reunited.len()
    );
    ensure!(early > 0 && reunited.len() * 5 >= early * 4, "friendships do not last");
    Ok(())
}
