//! Reads `[catalogues]`, and checks the formulas that pick from them and read their facts.

use super::params;
use crate::formulas::checker::{Checker, Typed};
use crate::formulas::context::POSITIVE;
use crate::formulas::facts::{self, Fact};
use crate::language;
use crate::reader::Reader;
use crate::syntax::tree::{self, Node};
use liveling_formula::{Argument, Ast, Dims, Expr, Form, Symbol, Type, Value, suggestion};
use liveling_recipes::{Catalogue, CatalogueEntry, Param, ParamKind};
use std::sync::Arc;

const LAST_EDITION: f64 = 1e6;

/// A catalogue, as far as it has been read.
pub(crate) struct CatalogueDef<'t> {
    name: &'t str,
    written: Vec<&'t tree::Entry>,
    /// Each entry's name, weight and edition.
    odds: Vec<(Symbol, f64, f64)>,
    facts: Vec<Fact<'t>>,
    /// What a generator gets.
    pub entries: Vec<(Symbol, Arc<CatalogueEntry>)>,
}

impl CatalogueDef<'_> {
    /// The type of its entries' names.
    pub fn choice(&self) -> Type {
        Type::Choice(self.written.iter().map(|entry| entry.key.clone()).collect())
    }

    fn holds(&self, name: &str) -> bool {
        self.written.iter().any(|entry| entry.key == name)
    }
}

/// Adds the catalogues that a key reaches, each after those that its own entries name.
fn reach(kind: &ParamKind, found: &mut Vec<Catalogue>) {
    match kind {
        ParamKind::Entry(catalogue) | ParamKind::Channels(catalogue)
            if found.iter().all(|it| it.name != catalogue.name) =>
        {
            catalogue.params.iter().for_each(|param| reach(&param.kind, found));
            found.push(**catalogue);
        }
        ParamKind::List(item) => reach(item, found),
        ParamKind::Table(params) => params.iter().for_each(|param| reach(&param.kind, found)),
        _ => {}
    }
}

pub(crate) fn read<'t>(reader: &mut Reader<'t>, node: Option<&'t Node>) {
    let sections = reader.named(node);
    for section in &sections {
        let written = reader.named(Some(&section.node));
        let odds = written.iter().map(|entry| read_odds(reader, entry)).collect();
        let (name, facts, entries) = (section.key.as_str(), Vec::new(), Vec::new());
        reader.catalogues.push(CatalogueDef { name, written, odds, facts, entries });
    }
    let mut declared = Vec::new();
    let params = reader.recipes.iter().flat_map(|recipe| recipe.params);
    params.for_each(|param| reach(&param.kind, &mut declared));
    for (index, section) in sections.iter().enumerate() {
        reader.catalogues[index].facts = facts(reader, index);
        if declared.iter().any(|catalogue| catalogue.name == section.key) {
            continue;
        }
        let hint = suggestion(&section.key, declared.iter().map(|catalogue| catalogue.name));
        let mut keys = section.node.entries().iter().flat_map(|entry| entry.node.entries());
        if hint.ends_with('?') && keys.any(|key| language::shape("entry", &key.key).is_none()) {
            reader.fail(section.place, format!("no generator reads `{}`{hint}", section.key));
        } else {
            stock(reader, index, "", &[]);
        }
    }
    for Catalogue { name, params } in declared {
        if let Some(index) =
            reader.catalogues.iter().position(|catalogue_def| catalogue_def.name == name)
        {
            stock(reader, index, name, params);
        }
    }
}

pub(crate) fn catalogue_def<'r, 't>(
    reader: &'r Reader<'t>,
    name: &str,
) -> Option<&'r CatalogueDef<'t>> {
    reader.catalogues.iter().find(|catalogue_def| catalogue_def.name == name)
}

fn read_odds(reader: &mut Reader, entry: &tree::Entry) -> (Symbol, f64, f64) {
    let [weight, edition] = ["weight", "edition"].map(|key| entry.node.get(key));
    let weight = weight.and_then(|node| reader.number(node, Dims::PLAIN, POSITIVE));
    let edition = edition.and_then(|node| reader.whole(node, [1.0, LAST_EDITION]));
    (reader.symbol(&entry.key), weight.unwrap_or(1.0), edition.unwrap_or(1) as f64)
}

fn facts<'t>(reader: &mut Reader<'t>, index: usize) -> Vec<Fact<'t>> {
    let CatalogueDef { written, odds, .. } = &reader.catalogues[index];
    let values = odds.iter().map(|&(name, weight, _)| (name, weight.into())).collect();
    let mut facts = vec![Fact { name: "weight", of: Type::PLAIN, values }];
    for entry in written.clone() {
        facts::read(reader, &mut facts, (&entry.key, &entry.node), "weight");
    }
    facts
}

/// The facts and the name of the smallest catalogue that holds all these entries.
pub(crate) fn facts_of_entries<'r, 't>(
    reader: &'r Reader<'t>,
    words: &[String],
) -> Option<(&'r [Fact<'t>], &'r str)> {
    let catalogues = reader
        .catalogues
        .iter()
        .filter(|catalogue_def| words.iter().all(|word| catalogue_def.holds(word)));
    let catalogue_def = catalogues.min_by_key(|catalogue_def| catalogue_def.written.len())?;
    Some((&catalogue_def.facts, catalogue_def.name))
}

/// Reads the keys that a generator declares.
fn stock(reader: &mut Reader, index: usize, make: &'static str, params: &[Param]) {
    for entry in reader.catalogues[index].written.clone() {
        let keys =
            params::constant_design(reader, &entry.node, make, params, &language::keys("entry"));
        let stocked = Arc::new(CatalogueEntry { name: entry.key.clone(), keys });
        let name = reader.symbol(&entry.key);
        reader.catalogues[index].entries.push((name, stocked));
    }
}

impl Checker<'_, '_> {
    /// `catalogue.entry`, if there is a catalogue of this name.
    pub(crate) fn catalogued(&mut self, ast: &Ast, catalogue: &str, name: &str) -> Option<Typed> {
        let catalogue_def = catalogue_def(self.reader, catalogue)?;
        if !catalogue_def.holds(name) {
            let hint =
                suggestion(name, catalogue_def.written.iter().map(|entry| entry.key.as_str()));
            return Some(self.fail(ast, format!("`{catalogue}` has no entry `{name}`{hint}")));
        }
        let of = catalogue_def.choice();
        Some(Typed::new(Expr::constant(self.reader.symbol(name)), of))
    }

    /// `pick(catalogue, by, edition:)`: the entry that lies this share of the way along the weights.
    pub(crate) fn pick(&mut self, ast: &Ast, arguments: &[Argument]) -> Typed {
        let params = ["catalogue", "by", "edition"];
        let filled = self.bind_arguments((ast, "pick"), &params, (2, 2), arguments);
        let Some(&[Some(catalogue), Some(by), edition]) = filled.as_deref() else {
            return Typed::NONE;
        };
        let catalogue = &arguments[catalogue].value;
        let name = if let Form::Name(name) = &catalogue.form { name.as_str() } else { "…" };
        let Some(catalogue_def) = catalogue_def(self.reader, name) else {
            let known = self.reader.catalogues.iter().map(|catalogue_def| catalogue_def.name);
            return self.fail(catalogue, self.reader.log.unknown("catalogue", name, known));
        };
        let (of, odds, written) =
            (catalogue_def.choice(), catalogue_def.odds.clone(), catalogue_def.written.clone());
        if !odds.iter().any(|&(_, weight, _)| weight > 0.0) {
            return self.fail(catalogue, format!("`{name}` needs an entry with a weight above 0"));
        }
        // Left in the first edition by oversight, an addition would change what every seed gives.
        let added = written.iter().filter(|entry| entry.place.file != written[0].place.file);
        for entry in added.filter(|entry| edition.is_some() && entry.node.get("edition").is_none())
        {
            let fix = "give it an `edition` above 1, so that what a seed gave before stays";
            self.reader.fail(entry.place, format!("this adds to `{name}`: {fix}"));
        }
        let by = self.expect(&arguments[by].value, &Type::PLAIN);
        let edition = edition.map(|at| self.expect(&arguments[at].value, &Type::PLAIN));
        let pick = move |by: Value, edition: Value| {
            let latest = edition.or(LAST_EDITION.into()).raw();
            let offered = || odds.iter().filter(|entry| entry.1 > 0.0 && entry.2 <= latest);
            let mut left = by.raw() * offered().map(|entry| entry.1).sum::<f64>();
            let picked = offered().find(|entry| {
                left -= entry.1;
                left < 0.0
            });
            picked.or(offered().next_back()).filter(|_| !by.is_none()).map(|entry| entry.0).into()
        };
        Typed::new(Expr::consult(pick, by, edition.unwrap_or(Expr::NONE)), of)
    }

    /// `latest_edition()`: the highest of any entry in the world.
    pub(crate) fn latest_edition(&mut self, ast: &Ast, arguments: &[Argument]) -> Typed {
        self.bind_arguments((ast, "latest_edition"), &[], (0, 0), arguments);
        let odds = self.reader.catalogues.iter().flat_map(|catalogue_def| &catalogue_def.odds);
        Typed::new(Expr::constant(odds.map(|entry| entry.2).fold(1.0, f64::max)), Type::PLAIN)
    }
}
