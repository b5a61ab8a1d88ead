//! The last stage of loading: what can be worked out only once everything has been read.

use crate::Compiled;
use crate::formulas::derived;
use crate::reader::Reader;
use crate::syntax::diagnostics::Mistakes;
use crate::tables::reactions::FAILED;
use liveling_formula::{ActivityId, Expr, FieldId, Global, Group, KindSet, Type, suggestion};
use liveling_sim::mind::{Ceiling, Targets};
use liveling_sim::space::LayerPlan;
use liveling_sim::world::{FieldRule, Individual, Kind, Nature, Rules};
use std::sync::Arc;

/// How far a walk through things that depend on each other has got with one of them.
#[derive(Clone, Copy)]
enum Visit {
    Ahead,
    Open,
    Done,
}

pub(crate) fn link(mut reader: Reader) -> Result<Compiled, Mistakes> {
    derived::check_derived(&mut reader);
    connect_listeners(&mut reader);
    for index in 0..reader.rules.kinds.len() {
        order_rolls(&mut reader, index);
    }
    let untyped = reader.rules.fields.iter().position(|field| field.of == Type::Any);
    if let Some(index) = untyped.filter(|_| reader.log.is_empty()) {
        reader.fail(
            reader.fields[index].place,
            "the type of this field cannot be worked out: give it a `type`",
        );
    }
    if !reader.log.is_empty() {
        return Err(reader.log.into_mistakes());
    }
    lay_out_fields(&mut reader);
    settle_movers(&mut reader);
    lay_out_grid(&mut reader);
    survey_activities(&mut reader.rules);
    Ok(Compiled {
        rules: Arc::new(reader.rules),
        presentation: reader.presentation,
        source: reader.source,
    })
}

fn rules_of<'r>(reader: &'r Reader, field: usize) -> impl Iterator<Item = &'r FieldRule> {
    reader.rules.kinds.iter().filter_map(move |kind| kind.fields[field].as_ref())
}

/// Works out what lets a mind choose quickly.
fn survey_activities(rules: &mut Rules) {
    rules.is_firm = vec![false; rules.texts.len()];
    for index in 0..rules.activities.len() {
        let ceiling = Ceiling::of(rules, &rules.activities[index]);
        let activity = &mut rules.activities[index];
        (activity.ceiling, activity.targets) = (ceiling, Targets::of(activity).unwrap_or_default());
        rules.is_firm[activity.symbol.index()] |= !activity.interruptible;
        rules.scarce.extend(activity.targets.fill_up.then_some(ActivityId(index as u16)));
    }
    for index in 0..rules.kinds.len() {
        let reads = fields_weighed(rules, &rules.kinds[index]);
        if let Some(chooser) = &mut rules.kinds[index].chooser {
            chooser.reads = reads;
        }
    }
}

/// The stored fields of its own that a kind's options read.
fn fields_weighed(rules: &Rules, kind: &Kind) -> Vec<FieldId> {
    let mut sorter = Sorter::new(kind, None);
    for option in kind.chooser.iter().flat_map(|chooser| &chooser.options) {
        let activity = &rules.activities[option.index()];
        let conditions = activity.before.iter().chain(&activity.after).map(|it| &it.formula);
        let terms = activity.score.iter().map(|term| &term.1);
        conditions.chain(terms).chain(&activity.target).for_each(|it| sorter.visit_reads(it));
    }
    sorter.order
}

fn connect_listeners(reader: &mut Reader) {
    reader.rules.listeners = vec![Vec::new(); reader.rules.texts.len()];
    let failed = reader.rules.symbols.get(FAILED).copied();
    reader.rules.failed = failed.filter(|event| !reader.usage.emitted.contains(event));
    reader.usage.emitted.extend(reader.rules.failed);
    reader.rules.emitted.clone_from(&reader.usage.emitted);
    for (event, place, reaction) in std::mem::take(&mut reader.usage.awaited) {
        reader.rules.listeners[event.index()].push(reaction);
        let is_story = reader.rules.plots.iter().any(|plot| plot.symbol == event);
        if is_story && !reader.usage.emitted.contains(&event) {
            reader.fail(place, "this is a story, and stories only observe: react to its events");
        } else if !reader.usage.emitted.contains(&event) {
            let texts = &reader.rules.texts;
            let hint = suggestion(
                &texts[event.index()],
                reader.usage.emitted.iter().map(|known| texts[known.index()].as_str()),
            );
            reader.fail(
                place,
                format!("nothing gives an event called `{}`{hint}", texts[event.index()]),
            );
        }
    }
}

/// Sorts a kind's fields so that each is rolled after those it reads. Those that decide where it
/// is placed come first.
fn order_rolls(reader: &mut Reader, index: usize) {
    let kind = &reader.rules.kinds[index];
    let members: Vec<_> =
        kind.members.iter().map(|&it| &reader.rules.individuals[it as usize]).collect();
    let mut sorter = Sorter::new(kind, Some(&members));
    [&kind.at, &kind.mover.radius, &kind.mover.top_speed]
        .into_iter()
        .chain(members.iter().flat_map(|it| &it.at))
        .for_each(|formula| sorter.visit_reads(formula));
    let early = sorter.order.len();
    (0..kind.fields.len()).for_each(|field| sorter.visit(FieldId(field as u16)));
    let Sorter { order, circular, .. } = sorter;
    if let Some(field) = circular.map(|field| &reader.fields[field.index()]) {
        let spec = field.specs.iter().find(|spec| spec.kind.index() == index && !spec.derived);
        if let Some(place) = spec.map(|spec| spec.node.place) {
            reader.fail(place, format!("`{}` needs its own value to be rolled", field.name));
        }
    }
    (reader.rules.kinds[index].rolls, reader.rules.kinds[index].early_rolls) = (order, early);
}

fn lay_out_fields(reader: &mut Reader) {
    for index in 0..reader.rules.fields.len() {
        let id = FieldId(index as u16);
        let any =
            |test: fn(&Nature) -> bool| rules_of(reader, index).any(|rule| test(&rule.nature));
        let (rises, follows) =
            (any(|n| matches!(n, Nature::Rising(_))), any(|n| matches!(n, Nature::Following(_))));
        let (derived, stored) =
            (any(|n| matches!(n, Nature::Derived(_))), any(|n| !matches!(n, Nature::Derived(_))));
        let drifts = rules_of(reader, index).any(|rule| rule.drift.is_some());
        let field = &mut reader.rules.fields[index];
        let animated = !field.in_view && (follows || reader.usage.animated.contains(&id));
        field.animated = animated;
        field.changes = animated || reader.usage.set.contains(&id);
        field.plain = !(rises || derived || field.in_view);
        field.width = match field.most {
            Some(most) => 1 + most as u32,
            None if rises || animated => 3,
            None if drifts => 2,
            None => stored.into(),
        };
        if follows && !field.in_view {
            reader.rules.followers.push(id);
        }
    }
}

/// Whether a being can get different answers from this formula, while no dial is turned.
fn varies(reader: &Reader, formula: &Expr) -> bool {
    formula.any(&mut |part| match part {
        Expr::Field(owner, field) => {
            let changed = reader.usage.set.contains(field) || reader.usage.animated.contains(field);
            let stored =
                rules_of(reader, field.index()).all(|rule| matches!(rule.nature, Nature::Stored));
            changed || !stored || !matches!(**owner, Expr::Me)
        }
        Expr::Global(global) => !matches!(global, Global::Centre | Global::Extent),
        Expr::Property(..) | Expr::Relation(..) | Expr::Is(..) | Expr::Query(_) => true,
        _ => part.rolls(),
    })
}

fn settle_movers(reader: &mut Reader) {
    let steered = reader.usage.steered | reader.kind_defs[reader.rules.visitor.index()].family;
    for id in reader.every_kind().iter() {
        let kind = &reader.rules.kinds[id.index()];
        let limits_vary = [&kind.mover.top_speed, &kind.mover.top_force, &kind.mover.radius]
            .iter()
            .any(|limit| varies(reader, limit));
        let changes =
            |field: &FieldId| match kind.fields[field.index()].as_ref().map(|rule| &rule.nature) {
                Some(Nature::Rising(rate)) => {
                    varies(reader, rate) || rate.any(&mut |part| matches!(part, Expr::Dial(_)))
                }
                _ => false,
            };
        let changing_rates = kind.rolls.iter().copied().filter(changes).collect();
        let kind = &mut reader.rules.kinds[id.index()];
        (kind.mover.limits_vary, kind.changing_rates) = (limits_vary, changing_rates);
        kind.mover.heeds = steered.contains(id);
        // One that cannot walk can still turn.
        kind.mover.moves |= reader.usage.steered.contains(id);
    }
}

/// Kinds that any one search covers share a layer, so that no search needs two.
fn lay_out_grid(reader: &mut Reader) {
    let needed = joined(reader.usage.searched.iter().chain([&reader.rules.solids]));
    let is_apart = |kinds: &&KindSet| !needed.iter().any(|layer| layer.overlaps(**kinds));
    let optional = joined(reader.usage.searched_outward.iter().filter(is_apart));
    for (index, &kinds) in needed.iter().chain(&optional).enumerate() {
        kinds.iter().for_each(|kind| reader.rules.kinds[kind.index()].layer = Some(index));
        let moves = kinds.overlaps(reader.rules.kinds_where(|kind| kind.mover.moves));
        reader.rules.layers.push(LayerPlan { kinds, moves, is_optional: index >= needed.len() });
    }
}

/// These sets, with those that overlap made one.
fn joined<'a>(sets: impl Iterator<Item = &'a KindSet>) -> Vec<KindSet> {
    let mut all: Vec<KindSet> = Vec::new();
    for &set in sets.filter(|set| !set.is_empty()) {
        let whole = all.extract_if(.., |it| it.overlaps(set)).fold(set, |whole, it| whole | it);
        all.push(whole);
    }
    all
}

struct Sorter<'a> {
    kind: &'a Kind,
    /// The kind's named members. Without them it does not follow what a field's first value reads.
    members: Option<&'a [&'a Individual]>,
    visits: Vec<Visit>,
    order: Vec<FieldId>,
    /// A field that was found to need itself.
    circular: Option<FieldId>,
}

impl<'a> Sorter<'a> {
    fn new(kind: &'a Kind, members: Option<&'a [&'a Individual]>) -> Self {
        let visits = vec![Visit::Ahead; kind.fields.len()];
        Self { kind, members, visits, order: Vec::new(), circular: None }
    }

    fn visit(&mut self, field: FieldId) {
        let Some(rule) = &self.kind.fields[field.index()] else { return };
        match self.visits[field.index()] {
            Visit::Done => return,
            Visit::Open => return self.circular = Some(field),
            Visit::Ahead => self.visits[field.index()] = Visit::Open,
        }
        if let Nature::Derived(formula) = &rule.nature {
            self.visit_reads(formula);
        } else {
            if let Some(members) = self.members {
                let own = members.iter().flat_map(|it| &it.fields).filter(|own| own.0 == field);
                let starts = rule.start.iter().chain(own.flat_map(|own| &own.1));
                starts.for_each(|start| self.visit_reads(start));
            }
            self.order.push(field);
        }
        self.visits[field.index()] = Visit::Done;
    }

    fn visit_reads(&mut self, formula: &Expr) {
        let mut reads = Vec::new();
        formula.any(&mut |part| {
            match part {
                Expr::Field(owner, field) if matches!(**owner, Expr::Me) => reads.push(*field),
                Expr::Query(query) => {
                    reads.extend(if let Group::List(Expr::Me, field) = query.group {
                        Some(field)
                    } else {
                        None
                    })
                }
                _ => {}
            }
            false
        });
        reads.into_iter().for_each(|field| self.visit(field));
    }
}
