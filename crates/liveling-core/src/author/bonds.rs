//! Reads `[bonds]` and `[memories]`, and checks the formulas that ask about them.

use super::checker::{Checker, Typed};
use super::context::{Context, FRACTION, POSITIVE};
use super::mistake::suggestion;
use super::reader::{Reader, Table};
use super::tree::{Entry, Node};
use crate::formula::{Argument, Ast, Dims, Expr, Form, Relation, Type};
use crate::social::{BondField, Faculties, MemoryKind, Sight, Subject};
use crate::world::KindSet;
use std::f64::consts::TAU;

const MOST_FIELDS: usize = 16;
/// The most bonds, and the most memories, that one being holds.
const MOST_HELD: f64 = 256.0;
const LARGEST: f32 = 1e9;

impl<'t> Reader<'t> {
    /// Reads all but the formulas, so that any formula can name a bond's fields and the memories.
    pub(super) fn name_bonds(&mut self, bonds: Option<&'t Node>, memories: Option<&'t Node>) {
        self.memories = self.named(memories);
        let Some(table) = bonds.map(|bonds| self.table(bonds, &["fields", "derive", "worth"]))
        else {
            return;
        };
        for (section, derived) in [("fields", false), ("derive", true)] {
            for entry in self.named(table.get(section)) {
                if self.bond_fields.len() == MOST_FIELDS {
                    return self
                        .fail(entry.place, format!("a bond has at most {MOST_FIELDS} fields"));
                } else if self.bond_fields.iter().any(|other| other.key == entry.key) {
                    self.fail(entry.place, format!("`{}` is both a field and derived", entry.key));
                }
                let field = self.bond_field(entry, derived);
                self.rules.bonds.fields.push(field);
                self.bond_fields.push(entry);
            }
        }
    }

    fn bond_field(&mut self, entry: &Entry, derived: bool) -> BondField {
        let node = &entry.node;
        let table = (node.is_table() && !derived)
            .then(|| self.table(node, &["value", "range", "fades", "shared"]));
        let given = |key| table.and_then(|table| table.get(key));
        let range = given("range").and_then(|range| self.range(range, &Type::PLAIN));
        let range = range.unwrap_or([-LARGEST, LARGEST].map(f64::from));
        let value = if node.is_table() || derived { given("value") } else { Some(node) };
        let start = value.and_then(|value| self.number(value, Dims::PLAIN, range));
        let [start, low, high] =
            [start.unwrap_or(0f64.clamp(range[0], range[1])), range[0], range[1]].map(|n| n as f32);
        BondField {
            name: entry.key.clone(),
            start,
            range: [low, high],
            half_life: self.half_life(given("fades")),
            shared: self.switch(given("shared")),
            formula: derived.then_some(Expr::NONE),
        }
    }

    fn half_life(&mut self, node: Option<&Node>) -> Option<f32> {
        self.number(node.filter(|node| !node.is_off())?, Dims::TIME, [0.1, f64::INFINITY])
            .map(|seconds| seconds as f32)
    }

    pub(super) fn faculties(&mut self, kind: Table) -> Faculties {
        let mut held =
            |key| kind.get(key).and_then(|most| self.whole(most, [0.0, MOST_HELD])).unwrap_or(0);
        let (bonds, memories) = (held("bonds"), held("memories"));
        if let Some(node) = kind.get("memories").filter(|_| memories > 0 && bonds == 0) {
            self.fail(node.place, "a memory stands behind a bond, so this kind also needs `bonds`");
        }
        let sight = kind.get("sight").filter(|sight| !sight.is_off()).map(|sight| {
            let table = self.table(sight, &["range", "angle"]);
            let range = self
                .required(table, "range")
                .and_then(|range| self.number(range, Dims::LENGTH, POSITIVE));
            let angle = table
                .get("angle")
                .and_then(|angle| self.number(angle, Dims::PLAIN, [0.0, TAU + 1e-9]));
            let edge = angle
                .filter(|&angle| angle < TAU - 1e-6)
                .map_or(-2.0, |angle| libm::cos(angle / 2.0));
            Sight { range: range.unwrap_or(0.0) as f32, edge: edge as f32 }
        });
        Faculties { bonds, memories, sight }
    }

    pub(super) fn read_bonds(&mut self, bonds: Option<&Node>) {
        let anyone = Type::Being(self.every_kind());
        let holders = self.rules.kinds_where(|kind| kind.faculties.bonds > 0);
        let holder = Context {
            lenient: true,
            ..Context::of(if holders.is_empty() { self.every_kind() } else { holders })
        };
        let bond = holder.clone().with("other", Expr::Local(0), anyone.clone());
        for (index, entry) in self.bond_fields.clone().into_iter().enumerate() {
            if self.rules.bonds.fields[index].formula.is_some() {
                self.rules.bonds.fields[index].formula =
                    Some(self.derived(&entry.node, &bond, &Type::PLAIN));
            }
        }
        let worth = bonds.and_then(|bonds| bonds.get("worth"));
        self.rules.bonds.worth = worth.map(|worth| self.formula(worth, &bond, &Type::PLAIN));

        let named =
            |context: Context, (name, slot)| context.with(name, Expr::Local(slot), anyone.clone());
        let memory = [("about", 0), ("other", 1)].into_iter().fold(holder, named);
        let passed = [("teller", 2), ("listener", 3)].into_iter().fold(memory.clone(), named);
        for entry in self.memories.clone() {
            let table = self.table(&entry.node, &["fades", "tell", "hearsay", "gossip"]);
            let hearsay = table.get("hearsay").filter(|hearsay| !hearsay.is_off());
            let kind = MemoryKind {
                symbol: self.symbol(&entry.key),
                half_life: self.half_life(table.get("fades")),
                hearsay: hearsay
                    .map(|hearsay| self.measure(hearsay, &passed, Dims::PLAIN, FRACTION)),
                telling: self.telling(table.get("tell"), None, &memory),
                gossip: self.telling(table.get("gossip"), None, &passed),
            };
            self.rules.memories.push(kind);
        }
    }
}

impl Checker<'_, '_> {
    /// A being or a thing, a kind by its name, or an activity, a scene or a group of them.
    pub(super) fn subject(&mut self, ast: &Ast) -> Expr {
        let kind = match &ast.form {
            Form::Name(name) if self.context.binding(name).is_none() && !self.is_own(name) => {
                self.reader.kind_named(name)
            }
            _ => None,
        };
        match kind.filter(|kind| !self.reader.designs[kind.index()].placed) {
            Some(kind) => Expr::Const(Subject::of_kind(kind).0),
            None => {
                let is_own = matches!(&ast.form, Form::Name(name) if self.is_own(name) || self.context.binding(name).is_some());
                let hint = if is_own { Type::Any } else { self.reader.any_doing_or_group() };
                let (typed, anyone) = (self.check(ast, &hint), self.reader.every_kind());
                self.doing_as_subject(&typed).unwrap_or_else(|| {
                    self.convert(typed, &Type::Being(anyone), self.place(&ast.span))
                })
            }
        }
    }

    /// `bond(x).field`, `recall(memory, x)` or `sees(x)`. With `of:` it asks someone other than `self`.
    pub(super) fn relation(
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
            "recall" => (Relation::Recall(index as u16), self.expect(whom, &anyone)),
            _ => (Relation::Bond(index), self.subject(whom)),
        };
        Typed::new(Expr::Relation(relation, Box::new([holder, whom])), Type::PLAIN)
    }
}
