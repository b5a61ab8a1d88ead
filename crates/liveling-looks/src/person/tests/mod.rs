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

/// The shortest, tallest, lightest and heaviest of each sex in the survey, with more keys.
fn extremes(more: &str) -> Vec<Design> {
    let survey = include_str!("../../../tests/data/held-out.csv").lines().skip(1);
    let rows: Vec<Vec<&str>> = survey.map(|line| line.split(',').collect()).collect();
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
