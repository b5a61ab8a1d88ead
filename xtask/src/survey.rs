//! Fits the model of people's measures to four fifths of the ANSUR II survey.

use crate::shell::root;
use anyhow::{Context, Result, anyhow, bail};
use liveling_looks::person::survey::{Measure, Sex};
use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

const MODEL: &str = "crates/liveling-looks/src/person/survey/fitted.rs";

/// Every row whose number is a multiple of this is held out.
pub const HELD_OUT_EVERY: usize = 5;

/// One row of the survey.
struct Surveyed<'a> {
    sex: &'a str,
    /// The 19 measures, then mass and age.
    values: Vec<f64>,
}

/// The survey is read as it is published, since [`Sheet`](liveling_looks::person::survey::Sheet)
/// would judge it by the model that is about to be replaced.
fn read(text: &str) -> Result<Vec<Surveyed<'_>>> {
    let mut lines = text.lines();
    let header: Vec<_> = lines.next().unwrap_or_default().split(',').collect();
    let place = |name: &str| {
        header.iter().position(|cell| *cell == name).ok_or(anyhow!("there is no column `{name}`"))
    };
    let names = Measure::ALL.map(Measure::name).into_iter().chain(["mass_kg", "age"]);
    let (sex, places) = (place("sex")?, names.map(place).collect::<Result<Vec<_>>>()?);
    let rows = lines.map(|line| {
        let cells: Vec<_> = line.split(',').collect();
        let values = places.iter().map(|&place| cells.get(place)?.parse().ok());
        let row = values.collect::<Option<_>>().zip(cells.get(sex));
        let (values, sex) = row.with_context(|| format!("cannot read the row `{line}`"))?;
        Ok(Surveyed { sex, values })
    });
    rows.collect()
}

/// The rows of the shortest, tallest, thinnest, stoutest, lightest and heaviest of each sex.
fn extremes(people: &[Surveyed]) -> BTreeSet<usize> {
    const MASS: usize = Measure::COUNT;
    let keys: [fn(&[f64]) -> f64; 3] = [|v| v[0], |v| v[MASS] / (v[0] * v[0]), |v| v[MASS]];
    let mut found = BTreeSet::new();
    for (sex, key) in Sex::ALL.into_iter().flat_map(|sex| keys.map(|key| (sex, key))) {
        let mut rows: Vec<_> = (0..people.len()).filter(|&i| people[i].sex == sex.name()).collect();
        rows.sort_by(|&a, &b| key(&people[a].values).total_cmp(&key(&people[b].values)));
        found.extend(rows.first().into_iter().chain(rows.last()));
    }
    found
}

/// The mean and covariance of the logarithms, as a Rust constant.
fn fit(name: &str, people: &[&Surveyed]) -> Result<String> {
    let logs = |person: &&Surveyed| person.values.iter().map(|value| value.ln()).collect();
    let logs: Vec<Vec<f64>> = people.iter().map(logs).collect();
    let (count, variables) = (logs.len() as f64, Measure::COUNT + 2);
    let mean: Vec<_> =
        (0..variables).map(|i| logs.iter().map(|row| row[i]).sum::<f64>() / count).collect();
    let covariance = |i: usize, j: usize| {
        logs.iter().map(|row| (row[i] - mean[i]) * (row[j] - mean[j])).sum::<f64>() / (count - 1.0)
    };
    let listed = |numbers: Vec<f64>| {
        let lines = numbers.chunks(7).map(|line| {
            line.iter().fold("       ".into(), |text: String, n| format!("{text} {n:.5e},"))
        });
        lines.collect::<Vec<_>>().join("\n")
    };
    let triangle = (0..variables).flat_map(|i| (0..=i).map(move |j| covariance(i, j))).collect();
    let mut text = format!("\n/// From {count} people.\npub(super) const {name}: Fit = Fit {{\n");
    writeln!(text, "    mean: [\n{}\n    ],", listed(mean.clone()))?;
    writeln!(text, "    covariance: [\n{}\n    ],\n}};", listed(triangle))?;
    Ok(text)
}

/// Writes the model from the survey at the path given.
pub fn run(args: &[String]) -> Result<()> {
    let [path] = args else { bail!("give the path of the survey: cargo xtask survey ansur2.csv") };
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
    let people = read(&text)?;
    let extremes = extremes(&people);
    let held_out = |row: &usize| (row + 1).is_multiple_of(HELD_OUT_EVERY) || extremes.contains(row);

    let mut model = String::from(
        "//! Written by `cargo xtask survey`, from the 2012 Anthropometric Survey of U.S. Army Personnel\n\
         //! (ANSUR II; Gordon et al. 2014), which is in the public domain.\n\n\
         use super::normal::Fit;\n",
    );
    for sex in Sex::ALL {
        let fitted = (0..people.len()).filter(|row| !held_out(row)).map(|row| &people[row]);
        let fitted: Vec<_> = fitted.filter(|person| person.sex == sex.name()).collect();
        model += &fit(&sex.name().to_uppercase(), &fitted)?;
    }
    fs::write(root().join(MODEL), model)?;
    println!("wrote {MODEL}");
    Ok(())
}
