//! Who sits for the sheets of whole figures.

use super::faces::{CAST, Sitting, sitting};
use crate::shell::root;
use anyhow::{Context, Result, anyhow};
use liveling_looks::person::survey::{Known, Measure, Sex, Sheet};
use std::fs;

/// The metres from the bottom of a picture to the top.
const SPAN: f32 = 2.2;

/// From the front, the side and behind.
pub fn cast() -> Result<Vec<Sitting>> {
    let row = |round: f32| {
        CAST.map(|name| {
            sitting(name, "contentment = 0.5", if round < 0.0 { name } else { "" }, round, SPAN)
        })
    };
    Ok([-0.2, 1.4, 2.8].into_iter().flat_map(row).collect())
}

/// The survey's extremes, undressed, and then strangers.
pub fn builds() -> Result<Vec<Sitting>> {
    let bytes = fs::read(root().join("crates/liveling-looks/tests/data/held-out.csv"))?;
    let sheet = Sheet::read(&bytes).map_err(|why| anyhow!(why))?;
    let people = (1..=sheet.people()).map(|row| sheet.person(row).map_err(|why| anyhow!(why)));
    let people = people.collect::<Result<Vec<Known>>>()?;
    let mut sittings = Vec::new();
    for sex in Sex::ALL {
        for (caption, by_mass, sign) in [
            ("shortest", false, -1.0),
            ("tallest", false, 1.0),
            ("lightest", true, -1.0),
            ("heaviest", true, 1.0),
        ] {
            let size = |it: &Known| {
                sign * if by_mass { it.mass } else { it.get(Measure::Stature) }.unwrap_or(0.0)
            };
            let known =
                people.iter().filter(|it| it.sex == sex).max_by(|a, b| size(a).total_cmp(&size(b)));
            let measures = known.context("the survey is empty")?.nearest();
            let build =
                Measure::ALL.map(|it| format!("{} = '{} m'", it.name(), measures[it])).join(", ");
            let fields =
                format!("sex = '{}', outfit = 'undressed', build = {{ {build} }}", sex.name());
            sittings.push(sitting("person", &fields, caption, -0.4, SPAN));
        }
    }
    let stranger =
        |seed| sitting("stranger", &format!("seed = {seed}"), &format!("seed {seed}"), 0.2, SPAN);
    Ok(sittings.into_iter().chain((11..19).map(stranger)).collect())
}
