//! Reads `[bonds]` and `[memories]`, and checks the formulas that ask about them.

use super::behaviours;
use crate::formulas::checker::{Checker, Typed};
use crate::formulas::context::{Context, FRACTION, POSITIVE};
use crate::formulas::{derived, templates};
use crate::reader::{Reader, Table};
use crate::syntax::tree::{Entry, Node};
use liveling_formula::{
    Argument, Ast, Detail, Dims, Expr, Form, KindSet, Relation, Type, suggestion,
};
use liveling_sim::social::{BondField, Capacities, MemoryKind, Sight, Subject};
use std::f64::consts::TAU;

const MOST_FIELDS: usize = 16;
/// The most bonds, and the most memories, that one being holds.
const MOST_HELD: f64 = 256.0;
const LARGEST: f32 = 1e9;

/// Reads all but the formulas, so that any formula can name a bond's fields and the memories.
pub(crate) fn declare<'t>(
    reader: &mut Reader<'t>,
    bonds: Option<&'t Node>,
    memories: Option<&'t Node>,
) {
    reader.memories = reader.named(memories);
    let Some(table) = bonds.map(|bonds| reader.table(bonds, "bonds")) else {
        return;
    };
    for (section, derived) in [("fields", false), ("derive", true)] {
        for entry in reader.named(table.get(section)) {
            if reader.bond_fields.len() == MOST_FIELDS {
                return reader
                    .fail(entry.place, format!("a bond has at most {MOST_FIELDS} fields"));
            } else if reader.bond_fields.iter().any(|other| other.key == entry.key) {
                reader.fail(entry.place, format!("`{}` is both a field and derived", entry.key));
            }
            let field = bond_field(reader, entry, derived);
            reader.rules.bonds.fields.push(field);
            reader.bond_fields.push(entry);
        }
    }
    read_rests(reader);
}

/// Reads each `toward`, which may name a later field.
fn read_rests(reader: &mut Reader) {
    let stored = reader.bond_fields[..reader.rules.bonds.stored().count()].to_vec();
    for (index, entry) in stored.iter().enumerate() {
        let Some(node) = entry.node.get("toward").filter(|node| !node.is_off()) else { continue };
        let Some(rest) = reader.entry_named(node, "stored field of a bond", &stored) else {
            continue;
        };
        let fades = |at: usize| reader.rules.bonds.fields[at].half_life.is_some();
        match (fades(index), fades(rest)) {
            (true, false) => reader.rules.bonds.fields[index].toward = Some(rest),
            (false, _) => {
                reader.fail(node.place, "`toward` is where it fades to, so it needs `fades`")
            }
            (true, true) => {
                reader.fail(node.place, "the field that it fades toward may not fade itself")
            }
        }
    }
}

fn bond_field(reader: &mut Reader, entry: &Entry, derived: bool) -> BondField {
    let node = &entry.node;
    let table = (node.is_table() && !derived).then(|| reader.table(node, "bond_field"));
    let given = |key| table.and_then(|table| table.get(key));
    let range = given("range").and_then(|range| reader.range(range, &Type::PLAIN));
    let range = range.unwrap_or([-LARGEST, LARGEST].map(f64::from));
    let value = if node.is_table() || derived { given("value") } else { Some(node) };
    let start = value.and_then(|value| reader.number(value, Dims::PLAIN, range));
    let [start, low, high] =
        [start.unwrap_or(0f64.clamp(range[0], range[1])), range[0], range[1]].map(|n| n as f32);
    BondField {
        name: entry.key.clone(),
        start,
        range: [low, high],
        half_life: half_life(reader, given("fades")),
        toward: None,
        shared: reader.switch(given("shared")),
        formula: derived.then_some(Expr::NONE),
    }
}

fn half_life(reader: &mut Reader, node: Option<&Node>) -> Option<f32> {
    reader
        .number(node.filter(|node| !node.is_off())?, Dims::TIME, [0.1, f64::INFINITY])
        .map(|seconds| seconds as f32)
}

pub(crate) fn read_faculties(reader: &mut Reader, kind: Table) -> Capacities {
    let mut held =
        |key| kind.get(key).and_then(|most| reader.whole(most, [0.0, MOST_HELD])).unwrap_or(0);
    let (bonds, memories) = (held("bonds"), held("memories"));
    if let Some(node) = kind.get("memories").filter(|_| memories > 0 && bonds == 0) {
        reader.fail(node.place, "a memory stands behind a bond, so this kind also needs `bonds`");
    }
    let sight = kind.get("sight").filter(|sight| !sight.is_off()).map(|sight| {
        let table = reader.table(sight, "sight");
        let range = reader
            .required(table, "range")
            .and_then(|range| reader.number(range, Dims::LENGTH, POSITIVE));
        let angle = table
            .get("angle")
            .and_then(|angle| reader.number(angle, Dims::PLAIN, [0.0, TAU + 1e-9]));
        let edge =
            angle.filter(|&angle| angle < TAU - 1e-6).map_or(-2.0, |angle| libm::cos(angle / 2.0));
        Sight { range: range.unwrap_or(0.0) as f32, edge: edge as f32 }
    });
    Capacities { bonds, memories, sight }
}

pub(crate) fn read(reader: &mut Reader, bonds: Option<&Node>) {
    let anyone = Type::Being(reader.every_kind());
    let holders = reader.rules.kinds_where(|kind| kind.capacities.bonds > 0);
    let holder = Context {
        lenient: true,
        ..Context::of(if holders.is_empty() { reader.every_kind() } else { holders })
    };
    let bond = holder.clone().with("other", Expr::Local(0), anyone.clone());
    for (index, entry) in reader.bond_fields.clone().into_iter().enumerate() {
        if reader.rules.bonds.fields[index].formula.is_some() {
            reader.rules.bonds.fields[index].formula =
                Some(derived::read_derived(reader, &entry.node, &bond, &Type::PLAIN));
        }
    }
    let worth = bonds.and_then(|bonds| bonds.get("worth"));
    reader.rules.bonds.worth = worth.map(|worth| reader.formula(worth, &bond, &Type::PLAIN));

    let named =
        |context: Context, (name, slot)| context.with(name, Expr::Local(slot), anyone.clone());
    let memory = [("about", 0), ("other", 1)].into_iter().fold(holder, named);
    let passed = [("teller", 2), ("listener", 3)].into_iter().fold(memory.clone(), named);
    for entry in reader.memories.clone() {
        let table = reader.table(&entry.node, "memory");
        let hearsay = table.get("hearsay").filter(|hearsay| !hearsay.is_off());
        let kind = MemoryKind {
            symbol: reader.symbol(&entry.key),
            half_life: half_life(reader, table.get("fades")),
            hearsay: hearsay.map(|hearsay| reader.measure(hearsay, &passed, Dims::PLAIN, FRACTION)),
            separate: reader.switch(table.get("separate")),
            template: templates::read_telling(reader, table.get("tell"), None, &memory),
            gossip: templates::read_telling(reader, table.get("gossip"), None, &passed),
        };
        reader.rules.memories.push(kind);
    }
}

/// What formulas read of a memory.
pub(crate) fn details(anyone: Type) -> [(&'static str, Detail, Type); 7] {
    [
        ("other", Detail::Other, anyone.clone()),
        ("source", Detail::Source, anyone),
        ("firsthand", Detail::Firsthand, Type::Truth),
        ("place", Detail::Place, Type::POINT),
        ("happened", Detail::Date, Type::Date),
        ("times", Detail::Times, Type::PLAIN),
        ("settled", Detail::Settled, Type::Truth),
    ]
}

impl Checker<'_, '_> {
    /// A being or a thing, a kind by its name, or an activity, a scene or a group of them.
    pub(crate) fn subject(&mut self, ast: &Ast) -> Expr {
        let kind = match &ast.form {
            Form::Name(name) if self.context.binding(name).is_none() && !self.is_own(name) => {
                self.reader.kind_named(name)
            }
            _ => None,
        };
        match kind.filter(|kind| !self.reader.kind_defs[kind.index()].placed) {
            Some(kind) => Expr::Const(Subject::of_kind(kind).0),
            None => {
                let is_own = matches!(&ast.form, Form::Name(name) if self.is_own(name) || self.context.binding(name).is_some());
                let hint = if is_own {
                    Type::Any
                } else {
                    behaviours::any_behaviour_or_group(self.reader)
                };
                let (typed, anyone) = (self.check(ast, &hint), self.reader.every_kind());
                self.behaviour_as_subject(&typed).unwrap_or_else(|| {
                    self.convert(typed, &Type::Being(anyone), self.place(&ast.span))
                })
            }
        }
    }

    /// `bond(x).field`, `recall(memory, x)` or `sees(x)`. With `of:` it asks someone other than `self`.
    pub(crate) fn relation(
        &mut self,
        ast: &Ast,
        name: &str,
        arguments: &[Argument],
        field: Option<&str>,
    ) -> Typed {
        let params: &[&str] =
            if name == "recall" { &["memory", "about", "of"] } else { &["whom", "of"] };
        let needed = params.len() - 1;
        let Some(filled) = self.bind_arguments((ast, name), params, (needed, needed), arguments)
        else {
            return Typed::NONE;
        };
        let given = |at: usize| filled[at].map(|index| &arguments[index].value);
        let (Some(first), Some(whom)) = (given(0), given(needed - 1)) else { return Typed::NONE };
        let anyone = Type::Being(self.reader.every_kind());
        let holder = match given(needed) {
            Some(holder) => self.expect(holder, &anyone),
            None if self.context.me == KindSet::EMPTY => {
                return self.fail(ast, "here there is no `self`: say whom to ask, with `of:`");
            }
            None => Expr::Me,
        };
        let (entries, word, what) = match (name, &first.form, field) {
            ("sees", ..) => {
                let sides = Box::new([holder, self.expect(whom, &anyone)]);
                return Typed::new(Expr::Relation(Relation::Sees, sides), Type::Truth);
            }
            ("recall", Form::Name(word), _) => (&self.reader.memories, word.as_str(), "memory"),
            ("recall", ..) => return self.fail(first, "expected the name of a memory"),
            (.., Some(word)) => (&self.reader.bond_fields, word, "field of a bond"),
            _ => return self.fail(ast, "say which field of the bond, as in `bond(target).trust`"),
        };
        let Some(index) = entries.iter().position(|entry| entry.key == word) else {
            let hint = suggestion(word, entries.iter().map(|entry| entry.key.as_str()));
            return self.fail(ast, format!("no {what} is called `{word}`{hint}"));
        };
        let (relation, whom) = match name {
            "recall" if let Some(name) = field => {
                let Some((_, detail, of)) =
                    details(anyone.clone()).into_iter().find(|it| it.0 == name)
                else {
                    let hint = suggestion(name, details(anyone).map(|it| it.0));
                    return self.fail(ast, format!("a memory has no `{name}`{hint}"));
                };
                let sides = Box::new([holder, self.expect(whom, &anyone)]);
                return Typed::new(
                    Expr::Relation(Relation::Detail(index as u16, detail), sides),
                    of,
                );
            }
            "recall" => (Relation::Recall(index as u16), self.expect(whom, &anyone)),
            _ => (Relation::Bond(index), self.subject(whom)),
        };
        Typed::new(Expr::Relation(relation, Box::new([holder, whom])), Type::PLAIN)
    }
}
