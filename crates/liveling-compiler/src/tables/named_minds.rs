//! Minds as values: reads `[minds]`, and the kinds that take one, as in `mind = "flee(fox)"`.

use super::field_types;
use crate::formulas::checker::Checker;
use crate::formulas::context::Context;
use crate::reader::Reader;
use crate::syntax::kinds::KindDef;
use crate::syntax::tree::{Entry, Node};
use liveling_formula::{Ast, Expr, Form, KindId, KindSet, Type};

/// What a mind gives each kind that takes it, unless the kind says otherwise.
/// The keys that a mind hands on to each kind that takes it.
const KIND_KEYS: &[&str] = &["fields", "derive", "bonds", "memories"];

/// An entry of `[minds]`.
pub(crate) struct NamedMind<'t> {
    entry: &'t Entry,
    users: KindSet,
    /// Each dial, as whatever the asker's kind set it to.
    dials: Vec<(&'t str, Expr, Type)>,
}

fn name_in(call: &Ast) -> Option<&str> {
    if let Form::Name(name) | Form::Call(name, _) = &call.form { Some(name) } else { None }
}

fn mind_of(design: &KindDef) -> Option<String> {
    name_in(&liveling_formula::parse(design.node.get("mind")?.text()?).ok()?).map(String::from)
}

/// Lays each kind over what its mind gives it.
pub(crate) fn endow(kind_defs: &mut [KindDef], minds: Option<&Node>) {
    for design in kind_defs {
        let Some(mind) = mind_of(design).and_then(|name| minds?.get(&name)) else { continue };
        let mut node = Node { place: design.node.place, ..mind.only(KIND_KEYS) };
        node.merge(&design.node, &mut |_, _| {});
        design.node = node;
    }
}

pub(crate) fn name_minds<'t>(reader: &mut Reader<'t>, minds: Option<&'t Node>) {
    for entry in reader.named(minds) {
        reader.table(&entry.node, "named_mind");
        let takes_it = |kind: &KindId| {
            mind_of(&reader.kind_defs[kind.index()]).is_some_and(|name| name == entry.key)
        };
        let users = reader.every_kind().iter().filter(takes_it).collect();
        reader.minds.push(NamedMind { entry, users, dials: Vec::new() });
    }
}

/// The activities or the `on` rules of the minds that are in use.
pub(crate) fn parts_of_minds<'t>(reader: &mut Reader<'t>, section: &str) -> Vec<&'t Entry> {
    let used = reader.minds.iter().filter(|mind| !mind.users.is_empty());
    let sections: Vec<_> = used.map(|mind| mind.entry.node.get(section)).collect();
    sections.into_iter().flat_map(|section| reader.named(section)).collect()
}

/// If an activity or a rule belongs to a mind: those who have that mind, with its dials.
pub(crate) fn context_of_part(reader: &Reader, part: &Entry) -> Option<Context> {
    let holds = |section: &Entry| section.node.entries().iter().any(|it| std::ptr::eq(it, part));
    let mind = reader.minds.iter().find(|mind| mind.entry.node.entries().iter().any(holds))?;
    Some(mind.context(mind.users))
}

/// The table of the mind that a kind takes, and the context of its formulas.
pub(crate) fn named_mind<'t>(reader: &Reader<'t>, kind: KindId) -> Option<(&'t Node, Context)> {
    let mind = reader.minds.iter().find(|mind| mind.users.contains(kind))?;
    Some((&mind.entry.node, mind.context(KindSet::of(kind))))
}

/// Checks what each kind sets its mind's dials to.
pub(crate) fn read_mind_calls(reader: &mut Reader) {
    let mut settings = Vec::new();
    for (design, kind) in reader.kind_defs.iter().zip((0..).map(KindId)) {
        let call = design.node.get("mind").filter(|mind| mind.text().is_some());
        settings.push(call.and_then(|call| mind_call(reader, call, kind)).unwrap_or_default());
    }
    for index in 0..reader.minds.len() {
        let NamedMind { entry, users, .. } = reader.minds[index];
        for (at, (dial, of)) in dials_of(reader, entry).into_iter().enumerate() {
            let set = |kind: KindId| Some((kind, settings[kind.index()].get(at)?.clone()));
            let mut set = users.iter().filter_map(set);
            let first = set.next().map_or(Expr::NONE, |(_, formula)| formula);
            let formula = set.fold(first, |others, (kind, formula)| {
                let is = Expr::Is(Box::new(Expr::Me), KindSet::of(kind));
                Expr::If(Box::new([is, formula, others]))
            });
            reader.minds[index].dials.push((&dial.key, formula, of));
        }
    }
}

fn dials_of<'t>(reader: &mut Reader<'t>, mind: &'t Entry) -> Vec<(&'t Entry, Type)> {
    let dials = reader.named(mind.node.get("takes"));
    let typed = |dial: &'t Entry| {
        let table = dial.node.is_table().then(|| reader.table(&dial.node, "mind_dial"));
        let stated = table.map_or(Some(&dial.node), |table| reader.required(table, "type"));
        (dial, stated.map_or(Type::Any, |stated| field_types::type_named(reader, stated).of))
    };
    dials.into_iter().map(typed).collect()
}

fn mind_call(reader: &mut Reader, node: &Node, kind: KindId) -> Option<Vec<Expr>> {
    let context = Context::of(KindSet::of(kind));
    let mind = reader.minds.iter().find(|mind| mind.users.contains(kind)).map(|mind| mind.entry);
    let dials = mind.map_or(Vec::new(), |mind| dials_of(reader, mind));
    let mut checker = Checker::new(reader, node, &context);
    let call = checker.parse_all(node)?;
    let Some(Entry { key: name, .. }) = mind else {
        let known = checker.reader.minds.iter().map(|mind| mind.entry.key.as_str());
        let message = match name_in(&call) {
            Some(name) => checker.reader.log.unknown("mind", name, known),
            None => "expected a mind with its dials, as in `flee(nearest(foxes))`".into(),
        };
        checker.fail(&call, message);
        return None;
    };
    let arguments = if let Form::Call(_, arguments) = &call.form { &arguments[..] } else { &[] };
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

impl NamedMind<'_> {
    fn context(&self, me: KindSet) -> Context {
        let with = |context: Context, (name, formula, of): &(&str, Expr, Type)| {
            context.with(name, formula.clone(), of.clone())
        };
        self.dials.iter().fold(Context::of(me), with)
    }
}
