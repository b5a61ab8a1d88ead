//! Reads what a world expects of the program that runs it: `[events]`, and its functions and steps.

use crate::formulas::checker::{Checker, Typed};
use crate::formulas::context::Context;
use crate::formulas::templates;
use crate::reader::{Reader, Table};
use crate::steps::Script;
use crate::syntax::diagnostics::Place;
use crate::syntax::tree::Node;
use liveling_formula::{Argument, Ast, Expr, Function, HOST, Shape, Type, Work, suggestion};
use liveling_sim::extension::Registry;
use liveling_sim::mind::{FIRST_TEXTS, OTHER, Step};
use liveling_sim::story::HostEvent;
use std::sync::Arc;

/// The place among those `used` of the one of this name, which is added if need be. Or else the
/// message. `what` is "function" or "step".
fn enlist<W>(
    (offered, used): (&Registry<W>, &mut Registry<W>),
    what: &str,
    name: &str,
) -> Result<usize, String> {
    let Some(found) = offered.iter().find(|it| it.signature.name == name) else {
        let hint = match offered.is_empty() {
            true => ": only a program that embeds liveling can register one".into(),
            false => suggestion(name, offered.iter().map(|it| it.signature.name.as_str())),
        };
        return Err(format!("the host has no {what} called `{name}`{hint}"));
    };
    Ok(used.iter().position(|it| Arc::ptr_eq(it, found)).unwrap_or_else(|| {
        used.push(found.clone());
        used.len() - 1
    }))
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
    let is_hosts = reader.offered.functions.iter().any(|it| it.signature.name == name);
    is_hosts.then(|| format!(": did you mean `{HOST}.{name}`?"))
}

/// The same for a step.
pub(crate) fn hint_at_host_step(reader: &Reader, name: &str) -> Option<String> {
    let is_hosts = reader.offered.steps.iter().any(|it| it.signature.name == name);
    is_hosts.then(|| format!(": did you mean `{{ {HOST} = \"{name}\" }}`?"))
}

fn enlisted(reader: &mut Reader, found: Result<usize, String>, place: Place) -> Option<usize> {
    found.map_err(|why| reader.fail(place, why)).ok()
}

impl Checker<'_, '_> {
    /// `host.NAME(…)`, which is checked as a row of the table of functions is.
    pub(crate) fn host_function(&mut self, ast: &Ast, name: &str, arguments: &[Argument]) -> Typed {
        let (place, reader) = (self.place(&ast.span), &mut *self.reader);
        let registries = (&reader.offered.functions, &mut reader.rules.extensions.functions);
        let found = enlist(registries, "function", name);
        let Some(index) = enlisted(reader, found, place) else { return Typed::NONE };
        let registered = reader.rules.extensions.functions[index].clone();
        let (params, gives) = (&registered.signature.params, registered.signature.gives);
        let params: Vec<_> = params.iter().map(|it| (it.0.as_str(), Shape::Stated(it.1))).collect();
        let function = Function {
            name: &format!("{HOST}.{name}"),
            params: &params,
            required: params.len(),
            result: gives.map_or(Shape::Plain, Shape::Stated),
            work: Work::Hosted(index as u16),
        };
        let given: Vec<_> = arguments.iter().map(|it| self.check(&it.value, &Type::Any)).collect();
        self.apply(ast, &function, arguments, &given)
    }
}

impl Script<'_, '_> {
    /// `{ host = "NAME", with = { … } }`.
    pub(crate) fn host(&mut self, subject: &Node, table: Table) -> Option<Step> {
        let (name, reader) = (self.reader.text(subject)?, &mut *self.reader);
        let found =
            enlist((&reader.offered.steps, &mut reader.rules.extensions.steps), "step", name);
        let index = enlisted(reader, found, subject.place)?;
        let (registered, anyone) =
            (reader.rules.extensions.steps[index].clone(), reader.every_kind());
        let params = registered.signature.params.iter();
        let params: Vec<_> =
            params.map(|(name, of)| (name.as_str(), Type::of_host(*of, anyone))).collect();
        let with = self.arguments(table, "step", &params)?;
        Some(Step::Host { mark: self.mark(1), step: index as u16, with })
    }
}
