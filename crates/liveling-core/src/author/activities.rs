//! Reads `[activities]`.

use super::checker::Checker;
use super::context::{Context, POSITIVE};
use super::doings::DOING_KEYS;
use super::minds::OFFERS;
use super::reader::{Reader, Table};
use super::steps::{Owner, Script};
use super::tree::Node;
use crate::formula::{Dims, Expr, Fold, Form, Group, Operator, Query, Type};
use crate::mind::{Activity, ActivityId, Condition, Offer, ProgramId, TARGET};
use crate::world::KindSet;

const KEYS: &[&str] = &[
    "steps", "who", "when", "target", "within", "chance", "score", "capacity", "cleanup", "tell",
    "quiet", "scene",
];

impl<'t> Reader<'t> {
    pub(super) fn name_activities(&mut self, activities: Option<&'t Node>) {
        self.activities = self.named(activities);
        for entry in self.parts_of_minds("activities") {
            if self.activities.iter().any(|other| other.key == entry.key) {
                self.fail(
                    entry.place,
                    format!("`{}` is already the name of an activity", entry.key),
                );
            }
            if let Some(like) = entry.node.get("like") {
                self.fail(like.place, "an activity of a mind cannot be `like` another");
            }
            self.activities.push(entry);
        }
        if let Some(entry) = self.activities.iter().find(|entry| entry.key == OFFERS) {
            self.fail(
                entry.place,
                "`offers` has a meaning in a mind, so it cannot name an activity",
            );
        }
    }

    pub(super) fn read_activities(&mut self) {
        let offers = self.offers();
        let ids = (0..).map(ActivityId);
        let offered: Vec<_> = offers
            .iter()
            .zip(ids.clone())
            .filter(|(offers, _)| !offers.is_empty())
            .map(|(_, id)| id)
            .collect();
        for kind in self.every_kind().iter() {
            self.rules.kinds[kind.index()].chooser = self.mind(kind, &offered);
        }

        // Every target's type is known before any steps are read, since `do` may hand one over.
        let mut contexts = Vec::new();
        for (offers, id) in offers.into_iter().zip(ids) {
            let entry = self.activities[id.index()];
            let table = self.table(&entry.node, &[KEYS, DOING_KEYS].concat());
            let minded = self.rules.kinds_where(|kind| kind.chooser.is_some());
            let listing = self
                .rules
                .kinds_where(|kind| kind.chooser.iter().any(|mind| mind.options.contains(&id)));
            let usual = match (
                given(table, "who"),
                [listing, minded].into_iter().find(|kinds| !kinds.is_empty()),
            ) {
                (None, Some(kinds)) => Context::of(kinds),
                (who, _) => self.context_for(who),
            };
            let context = match self.context_of_part(entry) {
                Some(of_mind) if given(table, "who").is_none() => of_mind,
                Some(of_mind) => Context { bindings: of_mind.bindings, ..usual },
                None => usual,
            };
            contexts.push((table, self.activity_head(id, table, context, offers)));
        }
        for (index, (table, context)) in contexts.into_iter().enumerate() {
            let steps = self.required(table, "steps");
            let proposes = self.proposal(self.activities[index]);
            let name = format!("activities.{}", self.activities[index].key);
            let mut script = Script::new(self, &context, Owner::Activity, 2).of_table(name);
            script.proposes = proposes;
            let mut all = Vec::from_iter(script.opening(table));
            all.push(script.block(steps));
            let all = script.sequence(all);
            let program = script.finish(all, given(table, "cleanup"));
            let proposes = proposes.map(|scene| self.symbol(&self.scenes[scene].key));
            let telling = self.telling(given(table, "tell"), table.get("quiet"), &context);
            let activity = &mut self.rules.activities[index];
            (activity.program, activity.telling, activity.proposes) = (program, telling, proposes);
        }
        for kind in self.every_kind().iter() {
            if let Some(mind) = &mut self.rules.kinds[kind.index()].chooser {
                mind.options
                    .retain(|option| self.rules.activities[option.index()].who.contains(kind));
            }
        }
    }

    /// Reads all that decides whether it is chosen, and gives the context of its steps.
    fn activity_head(
        &mut self,
        id: ActivityId,
        table: Table,
        context: Context,
        offers: Vec<Offer>,
    ) -> Context {
        let capacity = self.capacity(table.get("capacity"));
        let limited = capacity.is_some() || offers.iter().any(|offer| offer.capacity.is_some());
        let (mut target, of) = self.target(table, &context, &offers).unzip();
        if let Some(Expr::Query(query)) = &mut target
            && limited
            && query.fold != Fold::Each
        {
            query.require(Expr::HasRoom(Box::new(Expr::It(query.depth)), id));
        }
        let context = of
            .iter()
            .fold(context, |context, of| context.with("target", Expr::Local(TARGET), of.clone()));

        let mut conditions =
            given(table, "when").map_or(Vec::new(), |when| self.conditions(when, &context));
        let chance = given(table, "chance").map(|chance| self.chance(chance, &context));
        conditions.extend(chance.map(|formula| Condition { text: None, formula }));
        let (after, before) =
            conditions.into_iter().partition(|condition| condition.formula.reads_local(TARGET));

        let symbol = self.symbol(&self.activities[id.index()].key);
        self.usage.emitted.push(symbol);
        let is_open = given(table, "who").is_none()
            && self.context_of_part(self.activities[id.index()]).is_none();
        let activity = Activity {
            symbol,
            // With no `who`, the steps are checked for those who may choose it, but `do` reaches anyone.
            who: if is_open { self.every_kind() } else { context.me },
            before,
            target,
            target_is_being: matches!(of, Some(Type::Being(_))),
            after,
            score: self.score(given(table, "score"), &context),
            capacity,
            offers,
            program: ProgramId(0),
            telling: None,
            proposes: None,
        };
        self.rules.activities.push(activity);
        self.targets.push(of);
        if limited { context.with("seat", Expr::Local(TARGET + 1), Type::PLAIN) } else { context }
    }

    /// A condition split at its `and`s, each part with its own words, so that a veto can quote one.
    fn conditions(&mut self, node: &Node, context: &Context) -> Vec<Condition> {
        let Some(text) = node.text() else {
            return vec![Condition {
                text: Some("when".into()),
                formula: self.condition(node, context),
            }];
        };
        let mut checker = Checker::new(self, node, context);
        let (mut waiting, mut conditions) = (Vec::from_iter(checker.parse_all(node)), Vec::new());
        while let Some(ast) = waiting.pop() {
            if let Form::Binary(Operator::And, sides) = ast.form {
                waiting.extend((*sides).into_iter().rev());
            } else {
                let words = text[ast.span.clone()].split_whitespace().collect::<Vec<_>>().join(" ");
                conditions.push(Condition {
                    text: Some(words),
                    formula: checker.expect(&ast, &Type::Truth),
                });
            }
        }
        conditions
    }

    /// One formula, or a table of named terms that are added up.
    pub(super) fn score(&mut self, node: Option<&Node>, context: &Context) -> Vec<(String, Expr)> {
        let terms = match node {
            Some(node) if !node.is_table() => vec![("score", node)],
            _ => self
                .named(node)
                .into_iter()
                .map(|entry| (entry.key.as_str(), &entry.node))
                .collect(),
        };
        terms
            .into_iter()
            .map(|(name, term)| (name.into(), self.formula(term, context, &Type::PLAIN)))
            .collect()
    }

    fn target(
        &mut self,
        table: Table,
        context: &Context,
        offers: &[Offer],
    ) -> Option<(Expr, Type)> {
        let offering = offers.iter().fold(KindSet::EMPTY, |kinds, offer| kinds | offer.by);
        let within = given(table, "within");
        if let Some(within) = within.filter(|_| offers.is_empty()) {
            self.fail(within.place, "`within` is the range of an offer, and nothing offers this");
        }
        let Some(node) = given(table, "target") else {
            let mut query = Query::over(Group::Kinds(offering), Fold::Each);
            query.within =
                within.map(|within| self.measure(within, context, Dims::LENGTH, POSITIVE));
            self.usage.searched.extend(within.map(|_| offering));
            return (!offers.is_empty())
                .then(|| (Expr::Query(Box::new(query)), Type::Being(offering)));
        };
        if !offers.is_empty() {
            self.fail(node.place, "this activity is offered, so its target is whoever offers it");
        }
        let typed = self.defining(node, context);
        Some(match typed.of {
            Type::Being(_) => (typed.expr, typed.of),
            // With no target of its own, it takes one from `do`.
            Type::Any if node.text() == Some("none") => {
                (typed.expr, Type::Being(self.every_kind()))
            }
            Type::Any => (typed.expr, Type::Any),
            _ => (self.formula(node, context, &Type::POINT), Type::POINT),
        })
    }
}

/// A key that is there and has not been switched off.
fn given<'t>(table: Table<'t>, key: &str) -> Option<&'t Node> {
    table.get(key).filter(|node| !node.is_off())
}
