//! The keys of `make = "person"`, and the build that they ask for.

use super::clothes::GARMENTS;
use super::figure::Build;
use super::head;
use super::parts::PARTS;
use super::survey::{Known, Measure, Sex};
use crate::param;
use crate::sculpt::ramp;
use liveling_recipes::{Catalogue, CatalogueEntry, Design, Param, ParamKind, Recipe};

const SHARE: ParamKind = ParamKind::Number(0.0, 1.0);
const WEAR: Param = param("wear", ParamKind::List(&ParamKind::Entry(&GARMENTS)));
const CARRY: Param = param("parts", ParamKind::List(&ParamKind::Entry(&PARTS)));
const OUTFITS: Catalogue = Catalogue { name: "outfits", params: &[WEAR, CARRY] };

const BESIDES_MEASURES: [Param; 5] = [
    param("muscle", SHARE),
    param("belly", SHARE),
    param("bust", SHARE),
    param("age", ParamKind::Number(10.0, 120.0)),
    param("kilograms", ParamKind::Number(25.0, 200.0)),
];

const BUILD: [Param; Measure::COUNT + BESIDES_MEASURES.len()] = {
    let mut keys = [BESIDES_MEASURES[0]; _];
    let mut index = 0;
    while index < keys.len() {
        keys[index] = if index < Measure::COUNT {
            let (least, most) = Measure::ALL[index].range();
            param(Measure::ALL[index].name(), ParamKind::Length(least, most))
        } else {
            BESIDES_MEASURES[index - Measure::COUNT]
        };
        index += 1;
    }
    keys
};

const CLOTH: &[Param] = &[param("upper", ParamKind::Colour), param("lower", ParamKind::Colour)];

pub(crate) const RECIPE: Recipe = Recipe {
    name: "person",
    params: &[
        param("sex", ParamKind::Choice(&[Sex::Male.name(), Sex::Female.name()])),
        param("build", ParamKind::Table(&BUILD)),
        param("stranger", ParamKind::Seed),
        param("face", ParamKind::Table(head::FACE)),
        param("look", ParamKind::Table(head::LOOK)),
        crate::face::EXPRESSIONS,
        param("outfit", ParamKind::Entry(&OUTFITS)),
        WEAR,
        CARRY,
        param("cloth", ParamKind::Table(CLOTH)),
        param("boots", ParamKind::Colour),
        crate::model::BORROWED,
    ],
    channels: &[],
};

/// The keys on which the bare person does not depend.
pub(crate) const CLOTHING: [&str; 5] = ["outfit", "wear", "parts", "cloth", "boots"];

/// The entries listed under `key` by the outfit, then by the person. Each comes once.
pub fn worn<'a>(design: &'a Design, key: &'a str) -> Vec<&'a CatalogueEntry> {
    let outfit = design.entry("outfit").into_iter().flat_map(|outfit| outfit.entries(key));
    let mut entries: Vec<&CatalogueEntry> = Vec::new();
    for entry in outfit.chain(design.entries(key)) {
        if entries.iter().all(|other| other.name != entry.name) {
            entries.push(entry);
        }
    }
    entries
}

/// Measures that are left out are predicted, and those that no adult has together are moved.
pub fn build(design: &Design) -> Build {
    let number = |name: &str| design.table("build")?.number(name);
    let sex = Sex::ALL.into_iter().find(|sex| design.choice("sex") == Some(sex.name()));
    let given = Measure::ALL.into_iter().filter_map(|it| Some((it, number(it.name())?)));
    let mut known = match design.given_seed("stranger") {
        Some(seed) if given.clone().next().is_none() && number("kilograms").is_none() => {
            Known::stranger(seed.into(), sex)
        }
        _ => given
            .fold(Known::new(sex.unwrap_or(Sex::Male)), |known, (it, size)| known.with(it, size)),
    };
    known.age = number("age").or(known.age);
    known.mass = number("kilograms").or(known.mass);
    let usual = Build::of(known.sex == Sex::Male, known.nearest(), known.age.unwrap_or(30.0));
    Build {
        muscle: number("muscle").unwrap_or(usual.muscle),
        belly: number("belly").unwrap_or(usual.belly),
        bust: number("bust").unwrap_or(usual.bust),
        ..usual
    }
}

/// From −1 for the leanest to 1 for the stoutest.
pub(crate) fn stoutness(build: &Build) -> f32 {
    2.0 * ramp(0.36, 0.7, build.measures.waist_circumference / build.measures.stature) - 1.0
}
