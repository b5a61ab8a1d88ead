//! Reads what a world expects of the program that runs it: `[events]`, and its functions and steps.

use super::checker::{Checker, Typed};
use super::context::Context;
use super::mistake::{Place, suggestion};
use super::reader::{Reader, Table};
use super::steps::Script;
use super::tree::Node;
use crate::extension::{HOST, Registry};
use crate::formula::{Argument, Ast, Expr, Function, Shape, Type, Work};
use crate::mind::{FIRST_TEXTS, OTHER, Step};
use crate::story::HostEvent;
use std::sync::Arc;

const EVENT_KEYS: &[&str] = &["who", "tell", "quiet"];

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

impl Reader<'_> {
    pub(super) fn read_events(&mut self, events: Option<&Node>) {
        for entry in self.named(events) {
            if FIRST_TEXTS.contains(&entry.key.as_str()) {
                self.fail(entry.place, format!("only the engine gives the event `{}`", entry.key));
            }
            let (table, anyone) = (self.table(&entry.node, EVENT_KEYS), self.every_kind());
            let context =
                table.get("who").map_or(Context::of(anyone), |who| self.context_for(Some(who)));
            let context = context.with("other", Expr::Local(OTHER), Type::Being(anyone));
            let telling = self.telling(table.get("tell"), table.get("quiet"), &context);
            let symbol = self.symbol(&entry.key);
            self.usage.emitted.push(symbol);
            self.rules.events.push(HostEvent { symbol, who: context.me, telling });
        }
    }

    /// The end of a message about an unknown function, if the host has one of that name.
    pub(super) fn hint_at_host_function(&self, name: &str) -> Option<String> {
        let is_hosts = self.offered.functions.iter().any(|it| it.signature.name == name);
        is_hosts.then(|| format!(": did you mean `{HOST}.{name}`?"))
    }

    /// The same for a step.
    pub(super) fn hint_at_host_step(&self, name: &str) -> Option<String> {
        let is_hosts = self.offered.steps.iter().any(|it| it.signature.name == name);
        is_hosts.then(|| format!(": did you mean `{{ {HOST} = \"{name}\" }}`?"))
    }

    fn enlisted(&mut self, found: Result<usize, String>, place: Place) -> Option<usize> {
        found.map_err(|why| self.fail(place, why)).ok()
    }
}

impl Checker<'_, '_> {
    /// `host.NAME(…)`, which is checked as a row of the table of functions is.
    pub(super) fn host_function(&mut self, ast: &Ast, name: &str, arguments: &[Argument]) -> Typed {
        let (place, reader) = (self.place(&ast.span), &mut *self.reader);
        let registries = (&reader.offered.functions, &mut reader.rules.extensions.functions);
        let found = enlist(registries, "function", name);
        let Some(index) = reader.enlisted(found, place) else { return Typed::NONE };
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
    pub(super) fn host(&mut self, subject: &Node, table: Table) -> Option<Step> {
        let (name, reader) = (self.reader.text(subject)?, &mut *self.reader);
        let found =
            enlist((&reader.offered.steps, &mut reader.rules.extensions.steps), "step", name);
        let index = reader.enlisted(found, subject.place)?;
        let (registered, anyone) =
            (reader.rules.extensions.steps[index].clone(), reader.every_kind());
        let params = registered.signature.params.iter();
        let params: Vec<_> = params.map(|(name, of)| (name.as_str(), of.among(anyone))).collect();
        let with = self.arguments(table, "step", &params)?;
        Some(Step::Host { mark: self.mark(1), step: index as u16, with })
    }
}
