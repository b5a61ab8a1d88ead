//! Puts a tape round the exported skin of everyone in the survey whom the model was not fitted to.

#[path = "../../tests/product/export/tape.rs"]
mod measuring;

use anyhow::{Context, Result, anyhow, bail, ensure};
use liveling_looks::gltf::{ExportedBody, Part};
use liveling_looks::person::Person;
use liveling_looks::person::survey::{Known, Measure, Measures, Sheet};
use liveling_recipes::{Design, Setting};
use measuring::{Figure, tolerance};
use std::fs;

/// The share of people for whom each measure must be within its tolerance.
const WANTED: f32 = 0.95;

fn export(known: &Known, seed: u32) -> Vec<u8> {
    let measures = Measure::ALL.map(|it| (it.name(), known.get(it)));
    let given = measures.into_iter().chain([("age", known.age), ("kilograms", known.mass)]);
    let settings =
        given.filter_map(|(name, value)| Some((name, Setting::Number(value?)))).collect();
    let build = Setting::Table(Design { make: "", settings, seed }.into());
    let settings = vec![("sex", Setting::Choice(known.sex.name())), ("build", build)];
    let person = Person::new(&Design { make: "person", settings, seed });
    let parts = vec![Part::new("body", person.skin.mesh)];
    ExportedBody { rig: person.rigging.rig, parts, ..ExportedBody::default() }.to_glb()
}

/// Prints a row for each measure, for the survey at the path given.
pub fn run(args: &[String]) -> Result<()> {
    let [path] = args else { bail!("give the path of the survey: cargo xtask tape ansur2.csv") };
    let bytes = fs::read(path).with_context(|| format!("cannot read {path}"))?;
    let sheet = Sheet::read(&bytes).map_err(|why| anyhow!(why))?;
    let mut people = Vec::new();
    for row in (0..=sheet.people()).step_by(crate::survey::HELD_OUT_EVERY).skip(1) {
        let known = sheet.person(row).map_err(|why| anyhow!(why))?;
        let asked = known.complete()?;
        people.push((asked, Figure::read(&export(&known, row as u32)).measure(&asked)));
    }
    ensure!(!people.is_empty(), "{path} has too few rows");
    println!("{} people{:15}within   median  95% of errors  worst", people.len(), "");
    let share = |count: usize| count as f32 / people.len() as f32;
    let fits = |(asked, found): &(Measures, Measures), at: Measure| {
        (found[at] - asked[at]).abs() <= tolerance(at, asked[at])
    };
    for at in Measure::ALL.into_iter().filter(|&at| at != Measure::WaistHeight) {
        let mut errors: Vec<_> =
            people.iter().map(|(asked, found)| 100.0 * (found[at] / asked[at] - 1.0)).collect();
        errors.sort_by(f32::total_cmp);
        let median = errors[errors.len() / 2];
        errors.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
        let (usual, worst) = (errors[errors.len() * 95 / 100].abs(), errors[errors.len() - 1]);
        let within = 100.0 * share(people.iter().filter(|person| fits(person, at)).count());
        println!("{:24}{within:6.1}% {median:+7.2}% {usual:13.2}% {worst:+6.2}%", at.name());
    }
    let whole =
        share(people.iter().filter(|it| Measure::ALL.into_iter().all(|at| fits(it, at))).count());
    println!("{:24}{:6.1}%", "all at once", 100.0 * whole);
    ensure!(whole >= WANTED, "fewer than {}% are within every tolerance", 100.0 * WANTED);
    Ok(())
}
