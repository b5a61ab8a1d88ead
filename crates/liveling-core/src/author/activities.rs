//! Reads `[activities]`, the `offers` of kinds, and the ladders of minds.

use super::context::{Context, POSITIVE};
use super::reader::{Reader, Table};
use super::steps::{Owner, Script};
use super::tree::{Item, Node};
use crate::formula::{Dims, Expr, Fold, Group, Query, Type};
use crate::mind::{Activity, ActivityId, Chooser, Offer, ProgramId, TARGET};
use crate::world::{KindId, KindSet};

const KEYS: &[&str] =
    &["steps", "who", "when", "target", "within", "chance", "capacity", "cleanup", "tell", "quiet"];
/// The rung of a ladder that stands for every offered activity that it does not name.
const OFFERS: &str = "offers";
const CAPACITY: [f64; 2] = [1.0, 64.0];

impl<'t> Reader<'t> {
    pub(super) fn name_activities(&mut self, activities: Option<&'t Node>) {
        self.activities = self.named(activities);
        if let Some(entry) = self.activities.iter().find(|entry| entry.key == OFFERS) {
            self.fail(
                entry.place,
                "`offers` has a meaning in a ladder, so it cannot name an activity",
            );
        }
    }

    pub(super) fn read_activities(&mut self) {
        let mut offers = self.offers();
        let offered: Vec<_> =
            (0..offers.len()).filter(|&index| !offers[index].is_empty()).collect();
        let ladders: Vec<_> = self
            .designs
            .iter()
            .map(|design| self.ladder(design.node.get("mind"), &offered))
            .collect();
        let minded = |test: &dyn Fn(&[usize]) -> bool| -> KindSet {
            let kinds =
                ladders.iter().zip(0..).filter(|(ladder, _)| ladder.as_deref().is_some_and(test));
            kinds.map(|(_, kind)| KindId(kind)).collect()
        };

        // Every target's type is known before any steps are read, since `do` may hand one over.
        let mut contexts = Vec::new();
        for (index, entry) in self.activities.clone().into_iter().enumerate() {
            let table = self.table(&entry.node, KEYS);
            let usual = [minded(&|ladder| ladder.contains(&index)), minded(&|_| true)]
                .into_iter()
                .find(|kinds| !kinds.is_empty());
            let context = match (table.get("who"), usual) {
                (None, Some(kinds)) => Context::of(kinds),
                (who, _) => self.context_for(who),
            };
            let (activity, context) = self.activity_head(
                ActivityId(index as u16),
                table,
                context,
                std::mem::take(&mut offers[index]),
            );
            self.rules.activities.push(activity);
            contexts.push((table, context));
        }
        for (index, (table, context)) in contexts.into_iter().enumerate() {
            let steps = self.required(table, "steps");
            self.rules.activities[index].program = Script::new(self, &context, Owner::Activity, 2)
                .program(steps, table.get("cleanup"));
            self.rules.activities[index].telling =
                self.telling(table.get("tell"), table.get("quiet"), &context);
        }

        for (ladder, kind) in ladders.into_iter().zip(0..) {
            let open = |rung: &usize| self.rules.activities[*rung].who.contains(KindId(kind));
            let rungs = ladder.map(|ladder| {
                ladder.into_iter().filter(open).map(|rung| ActivityId(rung as u16)).collect()
            });
            self.rules.kinds[usize::from(kind)].chooser = rungs.map(Chooser::Ladder);
        }
    }

    /// For each activity, the kinds that offer it.
    fn offers(&mut self) -> Vec<Vec<Offer>> {
        let activities = self.activities.clone();
        let mut offers: Vec<Vec<Offer>> = activities.iter().map(|_| Vec::new()).collect();
        for (design, kind) in self.designs.iter().zip(0..) {
            let Some(node) = design.node.get("offers") else { continue };
            let named: Vec<(Node, Option<&Node>)> = match node.is_table() {
                true => (self.named(Some(node)).into_iter())
                    .map(|entry| {
                        (
                            Node {
                                item: Item::Text(entry.key.clone()),
                                place: entry.place,
                                path: 0,
                            },
                            Some(&entry.node),
                        )
                    })
                    .collect(),
                false => node.items().iter().map(|name| (name.clone(), None)).collect(),
            };
            for (name, terms) in named {
                let capacity =
                    terms.and_then(|terms| self.table(terms, &["capacity"]).get("capacity"));
                let capacity = capacity
                    .and_then(|capacity| self.whole(capacity, CAPACITY))
                    .map(|seats| seats as u32);
                if let Some(index) = self.entry_named(&name, "activity", &activities) {
                    offers[index].push(Offer { by: KindSet::of(KindId(kind)), capacity });
                }
            }
        }
        offers
    }

    /// The rungs of a `mind`. Offers come first, unless it gives them a rung.
    fn ladder(&mut self, mind: Option<&Node>, offered: &[usize]) -> Option<Vec<usize>> {
        let mind = self.table(mind.filter(|mind| !mind.is_off())?, &["ladder"]);
        let activities = self.activities.clone();
        let names: Vec<_> =
            activities.iter().map(|entry| entry.key.as_str()).chain([OFFERS]).collect();
        let rungs = self.required(mind, "ladder").map_or(&[][..], Node::items);
        let mut ladder: Vec<_> =
            rungs.iter().filter_map(|rung| self.choice(rung, "activity", &names)).collect();
        let at = ladder.iter().position(|&rung| rung == activities.len()).unwrap_or(0);
        ladder.retain(|&rung| rung != activities.len());
        let unnamed: Vec<_> =
            offered.iter().copied().filter(|offer| !ladder.contains(offer)).collect();
        ladder.splice(at..at, unnamed);
        Some(ladder)
    }

    /// Everything that decides whether it fires, and the context of its steps.
    fn activity_head(
        &mut self,
        id: ActivityId,
        table: Table,
        context: Context,
        offers: Vec<Offer>,
    ) -> (Activity, Context) {
        let capacity = table
            .get("capacity")
            .and_then(|capacity| self.whole(capacity, CAPACITY))
            .map(|seats| seats as u32);
        let limited = capacity.is_some() || offers.iter().any(|offer| offer.capacity.is_some());
        let (mut target, of) = self.target(table, &context, &offers).unzip();
        let mut inner = of.iter().fold(context.clone(), |context, of| {
            context.with("target", Expr::Local(TARGET), of.clone())
        });

        let (mut before, mut after) = (Vec::new(), Vec::new());
        if let (Some(when), Some((Expr::Query(query), of))) =
            (table.get("when"), target.as_mut().zip(of.clone()).filter(|_| !offers.is_empty()))
        {
            // What it says of the target picks among those that offer it.
            let context = Context { depth: 1, ..context.with("target", Expr::It(0), of) };
            let (of_target, rest) = self
                .condition(when, &context)
                .split(&|term| term.any(&mut |part| matches!(part, Expr::It(0))));
            of_target.into_iter().rev().for_each(|term| query.require(term));
            before = rest;
        } else if let Some(when) = table.get("when") {
            (after, before) = self.condition(when, &inner).split(&|term| term.reads_local(TARGET));
        }
        if let Some(chance) = table.get("chance").map(|chance| self.chance(chance, &inner)) {
            if chance.reads_local(TARGET) { &mut after } else { &mut before }.push(chance);
        }
        if let Some(Expr::Query(query)) = target.as_mut().filter(|_| limited) {
            query.require(Expr::HasRoom(Box::new(Expr::It(query.depth)), id));
        }
        if limited {
            inner = inner.with("seat", Expr::Local(TARGET + 1), Type::PLAIN);
        }

        let symbol = self.symbol(&self.activities[id.index()].key);
        self.usage.emitted.push(symbol);
        let target_is_being = matches!(of, Some(Type::Being(_)));
        self.targets.push(of);
        let (who, program, telling) = (inner.me, ProgramId(0), None);
        (
            Activity {
                symbol,
                who,
                before,
                target,
                target_is_being,
                after,
                capacity,
                offers,
                program,
                telling,
            },
            inner,
        )
    }

    fn target(
        &mut self,
        table: Table,
        context: &Context,
        offers: &[Offer],
    ) -> Option<(Expr, Type)> {
        let offering = offers.iter().fold(KindSet::EMPTY, |kinds, offer| kinds | offer.by);
        let Some(node) = table.get("target") else {
            let mut query = Query::over(Group::Kinds(offering), Fold::Nearest);
            query.within = table
                .get("within")
                .map(|within| self.measure(within, context, Dims::LENGTH, POSITIVE));
            self.usage.searched.extend(query.within.as_ref().map(|_| offering));
            return (!offers.is_empty())
                .then(|| (Expr::Query(Box::new(query)), Type::Being(offering)));
        };
        if !offers.is_empty() {
            self.fail(node.place, "this activity is offered, so its target is whoever offers it");
        } else if let Some(within) = table.get("within") {
            self.fail(
                within.place,
                "`within` is the range of an offer: with a `target`, put it in that formula",
            );
        }
        let typed = self.typed(node, context, &Type::Any);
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
