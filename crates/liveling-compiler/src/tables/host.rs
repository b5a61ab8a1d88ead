//! Reads what a world expects of the program that runs it: `[events]`, and its functions and steps.

use crate::formulas::checker::{Checker, Typed};
use crate::formulas::context::Context;
use crate::formulas::templates;
use crate::reader::{Reader, Table};
use crate::steps::Script;
use crate::syntax::diagnostics::Place;
use crate::syntax::tree::{Entry, Node};
use liveling_formula::{
    Argument, Ast, Expr, Function, HOST, HOST_TYPES, HostType, ParamShape, Type, Work, suggestion,
};
use liveling_sim::extension::{
    FunctionWork, MOST_PARAMS, Offer, Progress, Registered, Signature, StepCode,
};
use liveling_sim::mind::{Assignable, FIRST_TEXTS, InstantStep, OTHER, Step};
use liveling_sim::story::HostEvent;
use std::sync::Arc;

/// A function or a step of `[host]`.
#[derive(Clone)]
pub(crate) struct Declaration<'t> {
    signature: Signature,
    stand_in: Option<&'t Node>,
}

#[derive(Default)]
pub(crate) struct Declarations<'t> {
    functions: Vec<Declaration<'t>>,
    steps: Vec<Declaration<'t>>,
    /// Whether a step's stand-in is being read.
    is_standing_in: bool,
}

/// Reads `[host]`, and holds what the host offers to it.
pub(crate) fn declare<'t>(reader: &mut Reader<'t>, host: Option<&'t Node>) {
    let table = host.filter(|it| !it.is_off()).map(|it| reader.table(it, "host"));
    let [functions, steps] =
        ["functions", "steps"].map(|key| reader.named(table.and_then(|it| it.get(key))));
    let offered = reader.offered.clone();
    reader.declared.functions = declare_all(reader, "function", &functions, &offered.functions);
    reader.declared.steps = declare_all(reader, "step", &steps, &offered.steps);
}

/// `what` is "function" or "step".
fn declare_all<'t, W>(
    reader: &mut Reader,
    what: &str,
    entries: &[&'t Entry],
    offers: &[Offer<W>],
) -> Vec<Declaration<'t>> {
    let names = || entries.iter().map(|entry| entry.key.as_str());
    for Offer { name, .. } in offers.iter().filter(|it| it.signature.is_none()) {
        if names().all(|known| known != name) {
            let hint = suggestion(name, names());
            reader.fail(Place::default(), format!("the game has a {what} `{name}`, but there is no `[{HOST}.{what}s.{name}]`{hint}"));
        }
    }
    let declare = |entry: &&'t Entry| {
        let table = reader.table(&entry.node, &format!("host_{what}"));
        let signature = read_signature(reader, entry, what == "function");
        let offered =
            offers.iter().find(|it| it.name == entry.key).and_then(|it| it.signature.as_ref());
        if let Some(offered) = offered.filter(|it| **it != signature) {
            reader.fail(
                entry.place,
                format!("the game's {what} is `{}`, and this must say the same", spelt(offered)),
            );
        }
        Declaration { signature, stand_in: table.get("stand_in") }
    };
    entries.iter().map(declare).collect()
}

fn read_signature(reader: &mut Reader, entry: &Entry, is_function: bool) -> Signature {
    let read_type = |reader: &mut Reader, node: &Node| {
        let found = reader.choice(node, "type", &HOST_TYPES.map(|it| it.0));
        found.map_or(HostType::Number, |at| HOST_TYPES[at].1)
    };
    let (table, mut gives) = (Table(&entry.node), None);
    let takes = reader.named(table.get("takes"));
    if let Some(extra) = takes.get(MOST_PARAMS) {
        reader.fail(extra.place, format!("the most is {MOST_PARAMS} arguments"));
    }
    if is_function {
        reader.required(table, "stand_in");
        gives = reader.required(table, "gives").map(|node| read_type(reader, node));
        if gives == Some(HostType::Text) {
            reader.fail(entry.place, "no function gives text");
        }
    }
    let params = takes.iter().map(|it| (it.key.clone(), read_type(reader, &it.node))).collect();
    Signature { name: entry.key.clone(), params, gives }
}

/// As in `depth(at: point) -> length`.
fn spelt(Signature { name, params, gives }: &Signature) -> String {
    let word = |of: HostType| HOST_TYPES.iter().find(|it| it.1 == of).map_or("", |it| it.0);
    let params: Vec<_> = params.iter().map(|(name, of)| format!("{name}: {}", word(*of))).collect();
    format!(
        "{name}({}){}",
        params.join(", "),
        gives.map_or(String::new(), |of| format!(" -> {}", word(of)))
    )
}

/// The signature of the one of this name, and its code if the host has any. Or else the message.
fn find<W: Clone>(
    (declared, offers): (&[Declaration], &[Offer<W>]),
    what: &str,
    name: &str,
) -> Result<(Signature, Option<W>), String> {
    let offer = offers.iter().find(|it| it.name == name);
    let own = declared.iter().map(|it| &it.signature).find(|it| it.name == name);
    let signature = own.or(offer.and_then(|it| it.signature.as_ref())).ok_or_else(|| {
        let known =
            declared.iter().map(|it| &it.signature.name).chain(offers.iter().map(|it| &it.name));
        let hint = Some(suggestion(name, known.map(String::as_str))).filter(|it| !it.is_empty());
        let hint = hint.unwrap_or(format!(": declare it as `[{HOST}.{what}s.{name}]`"));
        format!("the host has no {what} called `{name}`{hint}")
    })?;
    Ok((signature.clone(), offer.map(|it| it.code.clone())))
}

/// Its place among those `used`, to which it is added if need be.
fn enlist<W>(used: &mut Vec<Registered<W>>, signature: &Signature, work: W) -> u16 {
    let known = used.iter().position(|it| it.signature.name == signature.name);
    known.unwrap_or_else(|| {
        used.push(Registered { signature: signature.clone(), work });
        used.len() - 1
    }) as u16
}

/// Reads the functions' stand-ins, whether or not they are needed, once all that they can read is known.
pub(crate) fn read_stand_ins(reader: &mut Reader) {
    for Declaration { signature, stand_in } in reader.declared.functions.clone() {
        let (Some(node), Some(gives), anyone) = (stand_in, signature.gives, reader.every_kind())
        else {
            continue;
        };
        let context = signature.params.iter().zip(0..).fold(
            Context::default(),
            |context, ((name, of), slot)| {
                context.with(name, Expr::Local(slot), Type::of_host(*of, anyone))
            },
        );
        let formula = reader.formula(node, &context, &Type::of_host(gives, anyone));
        let is_derived = |id: liveling_formula::FieldId| {
            let rules =
                reader.rules.kinds.iter().filter_map(|kind| kind.fields[id.index()].as_ref());
            rules
                .into_iter()
                .any(|rule| matches!(rule.nature, liveling_sim::world::Nature::Derived(_)))
        };
        // Each of those might call the function again.
        let is_indirect = &mut |part: &Expr| match part {
            Expr::Field(_, field) => is_derived(*field),
            Expr::Property(_, property) => *property == liveling_formula::Property::Altitude,
            Expr::Call(Work::Hosted(_), ..) | Expr::Relation(..) | Expr::Query(_) => true,
            _ => part.rolls(),
        };
        if formula.any(is_indirect) {
            reader.fail(node.place, "a stand-in reads its arguments, their stored fields and the dials: it cannot roll or search");
        }
        let mut used = reader.rules.extensions.functions.iter_mut();
        if let Some(Registered { work: FunctionWork::StandIn(empty), .. }) =
            used.find(|it| it.signature.name == signature.name)
        {
            *empty = formula;
        }
    }
}

pub(crate) fn read_events(reader: &mut Reader, events: Option<&Node>) {
    for entry in reader.named(events) {
        if FIRST_TEXTS.contains(&entry.key.as_str()) {
            reader.fail(entry.place, format!("only the engine gives the event `{}`", entry.key));
        }
        let (table, anyone) = (reader.table(&entry.node, "host_event"), reader.every_kind());
        let context =
            table.get("who").map_or(Context::of(anyone), |who| reader.context_for(Some(who)));
        let context = context.with("other", Expr::Local(OTHER), Type::Being(anyone));
        let template =
            templates::read_telling(reader, table.get("tell"), table.get("quiet"), &context);
        let symbol = reader.symbol(&entry.key);
        reader.usage.emitted.push(symbol);
        reader.rules.events.push(HostEvent { symbol, who: context.me, template });
    }
}

/// The end of a message about an unknown function, if the host has one of that name.
pub(crate) fn hint_at_host_function(reader: &Reader, name: &str) -> Option<String> {
    let is_hosts = find((&reader.declared.functions, &reader.offered.functions), "", name).is_ok();
    is_hosts.then(|| format!(": did you mean `{HOST}.{name}`?"))
}

/// The same for a step.
pub(crate) fn hint_at_host_step(reader: &Reader, name: &str) -> Option<String> {
    let is_hosts = find((&reader.declared.steps, &reader.offered.steps), "", name).is_ok();
    is_hosts.then(|| format!(": did you mean `{{ {HOST} = \"{name}\" }}`?"))
}

impl Checker<'_, '_> {
    /// `host.NAME(…)`, which is checked as a row of the table of functions is.
    pub(crate) fn host_function(&mut self, ast: &Ast, name: &str, arguments: &[Argument]) -> Typed {
        let (place, reader) = (self.place(&ast.span), &mut *self.reader);
        let found = find((&reader.declared.functions, &reader.offered.functions), "function", name);
        let Ok((signature, code)) = found.map_err(|why| reader.fail(place, why)) else {
            return Typed::NONE;
        };
        let work = code.map_or(FunctionWork::StandIn(Expr::NONE), FunctionWork::Code);
        let index = enlist(&mut reader.rules.extensions.functions, &signature, work);
        let Signature { params, gives, .. } = signature;
        let params: Vec<_> =
            params.iter().map(|it| (it.0.as_str(), ParamShape::Stated(it.1))).collect();
        let function = Function {
            name: &format!("{HOST}.{name}"),
            params: &params,
            required: params.len(),
            result: gives.map_or(ParamShape::Plain, ParamShape::Stated),
            work: Work::Hosted(index),
        };
        let given: Vec<_> = arguments.iter().map(|it| self.check(&it.value, &Type::Any)).collect();
        self.apply(ast, &function, arguments, &given)
    }
}

impl Script<'_, '_> {
    /// `{ host = "NAME", with = { … } }`.
    pub(crate) fn host(&mut self, subject: &Node, table: Table) -> Option<Step> {
        let (name, reader) = (self.reader.text(subject)?, &mut *self.reader);
        let found = find((&reader.declared.steps, &reader.offered.steps), "step", name);
        let (signature, code) = found.map_err(|why| reader.fail(subject.place, why)).ok()?;
        if reader.declared.is_standing_in {
            reader.fail(
                subject.place,
                "a stand-in does without the game, so it takes none of its steps",
            );
            return None;
        }
        let (is_offered, anyone) = (code.is_some(), reader.every_kind());
        // With no code it is taken only from a game's snapshot, in which it was under way.
        let code: StepCode = code.unwrap_or_else(|| Arc::new(|_| Progress::Done));
        let step = enlist(&mut reader.rules.extensions.steps, &signature, code);
        let declared =
            reader.declared.steps.iter().find(|it| it.signature.name == name).map(|it| it.stand_in);
        let params =
            signature.params.iter().map(|(name, of)| (name.as_str(), Type::of_host(*of, anyone)));
        let params: Vec<_> = params.collect();
        let with = self.arguments(table, "step", &params)?;
        let own = Step::Host { mark: self.mark(1), step, with: with.clone() };
        let Some(stand_in) = declared else { return Some(own) };
        // Both are there with or without the game, so that each opens the other's snapshots as they are.
        let branches =
            Box::new([own, self.stand_in(stand_in, subject, params.into_iter().zip(with))]);
        Some(Step::If { mark: self.mark(1), condition: Some(Expr::constant(is_offered)), branches })
    }

    /// Its steps see the arguments, and no other name of the steps round them.
    fn stand_in<'a>(
        &mut self,
        steps: Option<&Node>,
        at: &Node,
        arguments: impl Iterator<Item = ((&'a str, Type), Expr)>,
    ) -> Step {
        let outer = std::mem::take(&mut self.context.bindings);
        let keep = |((name, of), formula)| {
            Step::InstantStep(InstantStep::Set(
                Assignable::Local(self.fixed_local(name, of, at)),
                formula,
            ))
        };
        let mut all: Vec<_> = arguments.map(keep).collect();
        self.reader.declared.is_standing_in = true;
        all.push(self.block(steps));
        (self.reader.declared.is_standing_in, self.context.bindings) = (false, outer);
        self.sequence(all)
    }
}
