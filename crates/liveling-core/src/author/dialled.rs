//! Minds as values: reads `[minds]`, and the kinds that take one, as in `mind = "flee(fox)"`.

use super::checker::Checker;
use super::context::Context;
use super::inherit::Design;
use super::minds::CHOOSER_KEYS;
use super::mistake::suggestion;
use super::reader::Reader;
use super::tree::{Entry, Node};
use crate::formula::{self, Ast, Expr, Form, Type};
use crate::world::{KindId, KindSet};

/// What a mind gives each kind that takes it, unless the kind says otherwise.
const KIND_KEYS: &[&str] = &["fields", "derive", "bonds", "memories"];

/// An entry of `[minds]`.
pub(super) struct Dialled<'t> {
    entry: &'t Entry,
    users: KindSet,
    /// Each dial, as whatever the asker's kind set it to.
    dials: Vec<(&'t str, Expr, Type)>,
}

fn name_in(call: &Ast) -> Option<&str> {
    if let Form::Name(name) | Form::Call(name, _) = &call.form { Some(name) } else { None }
}

fn mind_of(design: &Design) -> Option<String> {
    name_in(&formula::parse(design.node.get("mind")?.text()?).ok()?).map(String::from)
}

/// Lays each kind over what its mind gives it.
pub(super) fn endow(designs: &mut [Design], minds: Option<&Node>) {
    for design in designs {
        let Some(mind) = mind_of(design).and_then(|name| minds?.get(&name)) else { continue };
        let mut node = Node { place: design.node.place, ..mind.only(KIND_KEYS) };
        node.merge(&design.node, &mut |_, _| {});
        design.node = node;
    }
}

impl<'t> Reader<'t> {
    pub(super) fn name_minds(&mut self, minds: Option<&'t Node>) {
        for entry in self.named(minds) {
            let keys = [&["takes", "activities", "on"], CHOOSER_KEYS, KIND_KEYS].concat();
            self.table(&entry.node, &keys);
            let takes_it = |kind: &KindId| {
                mind_of(&self.designs[kind.index()]).is_some_and(|name| name == entry.key)
            };
            let users = self.every_kind().iter().filter(takes_it).collect();
            self.minds.push(Dialled { entry, users, dials: Vec::new() });
        }
    }

    /// The activities or the `on` rules of the minds that are in use.
    pub(super) fn parts_of_minds(&mut self, section: &str) -> Vec<&'t Entry> {
        let used = self.minds.iter().filter(|mind| !mind.users.is_empty());
        let sections: Vec<_> = used.map(|mind| mind.entry.node.get(section)).collect();
        sections.into_iter().flat_map(|section| self.named(section)).collect()
    }

    /// If an activity or a rule belongs to a mind: those who have that mind, with its dials.
    pub(super) fn context_of_part(&self, part: &Entry) -> Option<Context> {
        let holds =
            |section: &Entry| section.node.entries().iter().any(|it| std::ptr::eq(it, part));
        let mind = self.minds.iter().find(|mind| mind.entry.node.entries().iter().any(holds))?;
        Some(mind.context(mind.users))
    }

    /// The table of the mind that a kind takes, and the context of its formulas.
    pub(super) fn dialled_mind(&self, kind: KindId) -> Option<(&'t Node, Context)> {
        let mind = self.minds.iter().find(|mind| mind.users.contains(kind))?;
        Some((&mind.entry.node, mind.context(KindSet::of(kind))))
    }

    /// Checks what each kind sets its mind's dials to.
    pub(super) fn read_mind_calls(&mut self) {
        let mut settings = Vec::new();
        for (design, kind) in self.designs.iter().zip((0..).map(KindId)) {
            let call = design.node.get("mind").filter(|mind| mind.text().is_some());
            settings.push(call.and_then(|call| self.mind_call(call, kind)).unwrap_or_default());
        }
        for index in 0..self.minds.len() {
            let Dialled { entry, users, .. } = self.minds[index];
            for (at, (dial, of)) in self.dials_of(entry).into_iter().enumerate() {
                let set = |kind: KindId| Some((kind, settings[kind.index()].get(at)?.clone()));
                let mut set = users.iter().filter_map(set);
                let first = set.next().map_or(Expr::NONE, |(_, formula)| formula);
                let formula = set.fold(first, |others, (kind, formula)| {
                    let is = Expr::Is(Box::new(Expr::Me), KindSet::of(kind));
                    Expr::If(Box::new([is, formula, others]))
                });
                self.minds[index].dials.push((&dial.key, formula, of));
            }
        }
    }

    fn dials_of(&mut self, mind: &'t Entry) -> Vec<(&'t Entry, Type)> {
        let dials = self.named(mind.node.get("takes"));
        let typed = |dial: &'t Entry| {
            let table = dial.node.is_table().then(|| self.table(&dial.node, &["type", "value"]));
            let stated = table.map_or(Some(&dial.node), |table| self.required(table, "type"));
            (dial, stated.map_or(Type::Any, |stated| self.type_named(stated).of))
        };
        dials.into_iter().map(typed).collect()
    }

    fn mind_call(&mut self, node: &Node, kind: KindId) -> Option<Vec<Expr>> {
        let context = Context::of(KindSet::of(kind));
        let mind = self.minds.iter().find(|mind| mind.users.contains(kind)).map(|mind| mind.entry);
        let dials = mind.map_or(Vec::new(), |mind| self.dials_of(mind));
        let mut checker = Checker::new(self, node, &context);
        let call = checker.parse_all(node)?;
        let Some(Entry { key: name, .. }) = mind else {
            let known = checker.reader.minds.iter().map(|mind| mind.entry.key.as_str());
            let message = match name_in(&call).map(|name| (name, suggestion(name, known))) {
                Some((name, hint)) if hint.is_empty() => {
                    format!("no mind is called `{name}`: is `use = [\"minds\"]` missing?")
                }
                Some((name, hint)) => format!("no mind is called `{name}`{hint}"),
                None => "expected a mind with its dials, as in `flee(nearest(foxes))`".into(),
            };
            checker.fail(&call, message);
            return None;
        };
        let arguments =
            if let Form::Call(_, arguments) = &call.form { &arguments[..] } else { &[] };
        let names: Vec<_> = dials.iter().map(|(dial, _)| dial.key.as_str()).collect();
        let needed = dials.iter().rposition(|(dial, _)| dial.node.get("value").is_none());
        let needed = needed.map_or(0, |last| last + 1);
        let filled = checker.bind_arguments((&call, name), &names, (needed, needed), arguments)?;
        let setting = |((dial, of), given): (&(&Entry, Type), Option<usize>)| match given {
            Some(at) => Some(checker.expect(&arguments[at].value, of)),
            None => Some(checker.reader.formula(dial.node.get("value")?, &context, of)),
        };
        dials.iter().zip(filled).map(setting).collect()
    }
}

impl Dialled<'_> {
    fn context(&self, me: KindSet) -> Context {
        let with = |context: Context, (name, formula, of): &(&str, Expr, Type)| {
            context.with(name, formula.clone(), of.clone())
        };
        self.dials.iter().fold(Context::of(me), with)
    }
}
