//! What holds for any person of the shipped package.

mod bodies;
mod clothes;
mod language;
mod probe;

use super::survey::Measure;
use crate::RECIPES;
use liveling_compiler::Source;
use liveling_engine::{Mistakes, Options, Rules, World, compile, observed};
use liveling_recipes::Design;
use std::sync::Arc;

const CAST: [&str; 7] =
    ["tall_man", "broad_man", "old_man", "young_woman", "tall_woman", "stout_woman", "old_woman"];

fn load(text: &str) -> Result<Arc<Rules>, Mistakes> {
    let text = format!("title = 'People'\nuse = ['people', 'gestures']\n{text}");
    compile(
        &Source::new("people", vec![("world.toml".into(), text)], liveling_worlds::FILES),
        RECIPES,
    )
}

/// The design of everyone in a world.
fn designs(text: &str) -> Vec<Design> {
    let rules = load(text).unwrap_or_else(|mistakes| panic!("{mistakes}"));
    let world = World::spawn(rules, Options::default()).unwrap();
    observed(&world).all().filter_map(|being| being.design()).collect()
}

/// One of a kind, with more keys.
fn one(kind: &str, more: &str) -> Design {
    designs(&format!("[cast.one]\nkind = '{kind}'\n{more}")).remove(0)
}

/// The text of one of the survey's files, which are not in the repository.
pub(super) fn survey(name: &str) -> String {
    let folder = std::env::var_os("LIVELING_SAMPLES").expect("LIVELING_SAMPLES is not set");
    std::fs::read_to_string(std::path::Path::new(&folder).join("data/body").join(name)).unwrap()
}

/// A very light, heavy, short and tall person of each sex, with more keys.
fn extremes(more: &str) -> Vec<Design> {
    let men = [(1.6, 40), (1.9, 140), (1.5, 48), (2.0, 95)].map(|build| ("male", build));
    let women = [(1.48, 36), (1.7, 120), (1.41, 42), (1.83, 70)].map(|build| ("female", build));
    let design = |(sex, (stature, mass)): (&str, (f32, u32))| {
        let build = format!("{{ stature = '{stature} m', mass = '{mass} kg' }}");
        one("person", &format!("{more}\nfields.sex = '{sex}'\nfields.build = {build}"))
    };
    men.into_iter().chain(women).map(design).collect()
}

/// The lightest, heaviest, shortest and tallest of each sex in the survey, with more keys.
fn surveyed_extremes(more: &str) -> Vec<Design> {
    let survey = survey("ansur2.csv");
    let rows: Vec<Vec<&str>> =
        survey.lines().skip(1).map(|line| line.split(',').collect()).collect();
    let mut text = String::new();
    for (sex, column) in [("male", 2), ("male", 3), ("female", 2), ("female", 3)] {
        let mut rows: Vec<_> = rows.iter().filter(|row| row[0] == sex).collect();
        rows.sort_by_key(|row| row[column].parse::<f32>().unwrap().to_bits());
        for (end, row) in [rows[0], rows[rows.len() - 1]].into_iter().enumerate() {
            text += &format!(
                "[cast.{sex}_{column}_{end}]\nkind = 'person'\nfields.sex = '{sex}'\n{more}\n"
            );
            for (measure, metres) in Measure::ALL.iter().zip(&row[3..]) {
                text += &format!("fields.build.{} = '{metres} m'\n", measure.name());
            }
        }
    }
    designs(&text)
}
