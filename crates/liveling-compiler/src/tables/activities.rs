//! Reads `[activities]`.

use super::minds::{self, OFFERS};
use super::plans::Facts;
use super::{behaviours, named_minds, schedules};
use crate::formulas::checker::Checker;
use crate::formulas::context::{Context, POSITIVE};
use crate::formulas::templates;
use crate::reader::{Reader, Table};
use crate::steps::{Owner, Script};
use crate::syntax::tree::Node;
use liveling_formula::{
    ActivityId, Ast, Dims, Expr, Fold, Form, Group, KindSet, Operator, Query, Type,
};
use liveling_sim::mind::{Activity, AimFormula, Condition, Offer, ProgramId, Step, TARGET};

/// In seconds.
const USUAL_RETRY: f64 = 2.0;

pub(crate) fn declare<'t>(reader: &mut Reader<'t>, activities: Option<&'t Node>) {
    reader.activities = reader.named(activities);
    for entry in named_minds::parts_of_minds(reader, "activities") {
        if reader.activities.iter().any(|other| other.key == entry.key) {
            reader.fail(entry.place, format!("`{}` is already the name of an activity", entry.key));
        }
        if let Some(like) = entry.node.get("like") {
            reader.fail(like.place, "an activity of a mind cannot be `like` another");
        }
        reader.activities.push(entry);
    }
    if let Some(entry) = reader.activities.iter().find(|entry| entry.key == OFFERS) {
        reader.fail(entry.place, "`offers` has a meaning in a mind, so it cannot name an activity");
    }
}

pub(crate) fn read(reader: &mut Reader) {
    let offers = minds::offers(reader);
    let ids = (0..).map(ActivityId);
    let offered: Vec<_> = offers
        .iter()
        .zip(ids.clone())
        .filter(|(offers, id)| !offers.is_empty() && !is_only_a_means(reader, *id))
        .map(|(_, id)| id)
        .collect();
    for kind in reader.every_kind().iter() {
        reader.rules.kinds[kind.index()].hours = schedules::read_hours(reader, kind);
        reader.rules.kinds[kind.index()].chooser = minds::mind(reader, kind, &offered);
    }

    // Every target's type is known before any steps are read, since `do` may hand one over.
    let (mut contexts, mut facts) = (Vec::new(), Facts::default());
    for (offers, id) in offers.into_iter().zip(ids) {
        let entry = reader.activities[id.index()];
        let table = reader.table(&entry.node, "activity");
        let minded = reader.rules.kinds_where(|kind| kind.chooser.is_some());
        let listing = reader
            .rules
            .kinds_where(|kind| kind.chooser.iter().any(|mind| mind.options.contains(&id)))
            | schedules::takers(reader, id);
        let usual = match (
            given(table, "who"),
            [listing, minded].into_iter().find(|kinds| !kinds.is_empty()),
        ) {
            (None, Some(kinds)) => Context::of(kinds),
            (who, _) => reader.context_for(who),
        };
        let context = match named_minds::context_of_part(reader, entry) {
            Some(of_mind) if given(table, "who").is_none() => of_mind,
            Some(of_mind) => Context { bindings: of_mind.bindings, ..usual },
            None => usual,
        };
        let (needs, gives) = facts.read(reader, table, &context);
        contexts.push((table, activity_head(reader, id, table, context, offers)));
        let activity = &mut reader.rules.activities[id.index()];
        (activity.needs, activity.gives) = (needs, gives);
    }
    facts.check(reader);
    schedules::read(reader);
    for (index, (table, context)) in contexts.into_iter().enumerate() {
        let steps = reader.required(table, "steps");
        let proposes = behaviours::read_proposal(reader, reader.activities[index]);
        let name = format!("activities.{}", reader.activities[index].key);
        let mut script = Script::new(reader, &context, Owner::Activity, 2).of_table(name);
        script.proposes = proposes;
        let mut all = Vec::from_iter(script.opening(table));
        all.push(script.block(steps));
        let all = script.sequence(all);
        let walks_within =
            walk_to_target(&all).filter(|_| script.reader.rules.navigation.is_some());
        let program = script.finish(all, given(table, "cleanup"));
        let proposes = proposes.map(|scene| reader.symbol(&reader.scenes[scene].key));
        let template =
            templates::read_telling(reader, given(table, "tell"), table.get("quiet"), &context);
        let activity = &mut reader.rules.activities[index];
        activity.walks_within = walks_within;
        (activity.program, activity.template, activity.proposes) = (program, template, proposes);
    }
    for kind in reader.every_kind().iter() {
        if let Some(mind) = &mut reader.rules.kinds[kind.index()].chooser {
            let is_open =
                |option: &ActivityId| reader.rules.activities[option.index()].who.contains(kind);
            mind.schedule =
                mind.schedule.map(|at| mind.options[..at].iter().filter(|it| is_open(it)).count());
            mind.options.retain(is_open);
        }
    }
}

/// Whether an activity is there for plans or schedules, and has no score to be chosen by itself.
fn is_only_a_means(reader: &Reader, id: ActivityId) -> bool {
    let has = |key| reader.activities[id.index()].node.get(key).is_some_and(|it| !it.is_off());
    !has("score") && (has("gives") || !schedules::takers(reader, id).is_empty())
}

/// How near to the target these steps must get, if they always walk to it and have no `else` for that.
fn walk_to_target(step: &Step) -> Option<f32> {
    match step {
        Step::Go {
            to: AimFormula::Being(Expr::Local(TARGET)) | AimFormula::Point(Expr::Local(TARGET)),
            within,
            ..
        } => within.as_ref().map_or(Some(0.0), |within| Some(within.known()?.single())),
        Step::Sequence { steps, .. } | Step::Together { steps, .. } => {
            steps.iter().find_map(walk_to_target)
        }
        Step::Repeat { body, .. } => walk_to_target(body),
        _ => None,
    }
}

/// Reads all that decides whether it is chosen, and gives the context of its steps.
fn activity_head(
    reader: &mut Reader,
    id: ActivityId,
    table: Table,
    context: Context,
    offers: Vec<Offer>,
) -> Context {
    let room = minds::read_room(reader, Some(table));
    let limited =
        room.capacity.is_some() || offers.iter().any(|offer| offer.room.capacity.is_some());
    let (mut target, of) = read_target(reader, table, &context, &offers)
        .or_else(|| Some((Expr::NONE, schedules::place_type(reader, id)?)))
        .unzip();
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
        given(table, "when").map_or(Vec::new(), |when| read_conditions(reader, when, &context));
    let chance = given(table, "chance").map(|chance| reader.chance(chance, &context));
    conditions.extend(chance.map(|formula| Condition { text: None, formula }));
    let (after, before) =
        conditions.into_iter().partition(|condition| condition.formula.reads_local(TARGET));

    let symbol = reader.symbol(&reader.activities[id.index()].key);
    reader.usage.emitted.push(symbol);
    let is_open = given(table, "who").is_none()
        && named_minds::context_of_part(reader, reader.activities[id.index()]).is_none();
    let activity = Activity {
        symbol,
        // With no `who`, the steps are checked for those who may choose it, but `do` reaches anyone.
        who: if is_open { reader.every_kind() } else { context.me },
        before,
        target,
        target_is_being: matches!(of, Some(Type::Being(_))),
        after,
        score: read_score(reader, given(table, "score"), &context),
        ceiling: None,
        targets: Default::default(),
        room,
        walks_within: None,
        retry: table
            .get("retry")
            .and_then(|it| reader.number(it, Dims::TIME, [0.0, 1e9]))
            .unwrap_or(USUAL_RETRY),
        interruptible: table.get("interruptible").is_none_or(|it| reader.switch(Some(it))),
        resumes: reader.switch(table.get("resumes")),
        needs: Vec::new(),
        gives: Vec::new(),
        cost: given(table, "cost")
            .map(|cost| reader.measure(cost, &context, Dims::PLAIN, POSITIVE)),
        offers,
        program: ProgramId(0),
        template: None,
        proposes: None,
    };
    reader.rules.activities.push(activity);
    reader.targets.push(of);
    if limited { context.with("seat", Expr::Local(TARGET + 1), Type::PLAIN) } else { context }
}

/// A condition split at its `and`s, each part with its own words, so that a veto can quote one.
pub(super) fn read_conditions(
    reader: &mut Reader,
    node: &Node,
    context: &Context,
) -> Vec<Condition> {
    if node.text().is_none() {
        let formula = reader.condition(node, context);
        return vec![Condition { text: Some("when".into()), formula }];
    }
    let mut checker = Checker::new(reader, node, context);
    let parts = conjuncts(&mut checker, node).into_iter();
    let condition =
        |(words, ast)| Condition { text: Some(words), formula: checker.expect(&ast, &Type::Truth) };
    parts.map(condition).collect()
}

/// The parts of a condition that its `and`s join, each with its words.
pub(super) fn conjuncts(checker: &mut Checker, node: &Node) -> Vec<(String, Ast)> {
    let (mut waiting, mut parts) = (Vec::from_iter(checker.parse_all(node)), Vec::new());
    while let Some(ast) = waiting.pop() {
        if let Form::Binary(Operator::And, sides) = ast.form {
            waiting.extend((*sides).into_iter().rev());
        } else {
            parts.push((words(node.text().unwrap_or_default(), &ast), ast));
        }
    }
    parts
}

/// A part of a formula as it is written, on one line.
pub(super) fn words(formula: &str, part: &Ast) -> String {
    formula[part.span.clone()].split_whitespace().collect::<Vec<_>>().join(" ")
}

/// One formula, or a table of named terms that are added up.
pub(crate) fn read_score(
    reader: &mut Reader,
    node: Option<&Node>,
    context: &Context,
) -> Vec<(String, Expr)> {
    let terms = match node {
        Some(node) if !node.is_table() => vec![("score", node)],
        _ => {
            reader.named(node).into_iter().map(|entry| (entry.key.as_str(), &entry.node)).collect()
        }
    };
    terms
        .into_iter()
        .map(|(name, term)| (name.into(), reader.formula(term, context, &Type::PLAIN)))
        .collect()
}

fn read_target(
    reader: &mut Reader,
    table: Table,
    context: &Context,
    offers: &[Offer],
) -> Option<(Expr, Type)> {
    let offering = offers.iter().fold(KindSet::EMPTY, |kinds, offer| kinds | offer.by);
    let within = given(table, "within");
    if let Some(within) = within.filter(|_| offers.is_empty()) {
        reader.fail(within.place, "`within` is the range of an offer, and nothing offers this");
    }
    let Some(node) = given(table, "target") else {
        let mut query = Query::over(Group::Kinds(offering), Fold::Each);
        query.within = within.map(|within| reader.measure(within, context, Dims::LENGTH, POSITIVE));
        match within {
            Some(_) => reader.usage.searched.push(offering),
            None => reader.usage.searched_outward.push(offering),
        }
        return (!offers.is_empty()).then(|| (Expr::Query(Box::new(query)), Type::Being(offering)));
    };
    if !offers.is_empty() {
        reader.fail(node.place, "this activity is offered, so its target is whoever offers it");
    }
    let typed = reader.defining(node, context);
    Some(match typed.of {
        Type::Being(_) => (typed.expr, typed.of),
        // With no target of its own, it takes one from `do`.
        Type::Any if node.text() == Some("none") => (typed.expr, Type::Being(reader.every_kind())),
        Type::Any => (typed.expr, Type::Any),
        _ => (reader.formula(node, context, &Type::POINT), Type::POINT),
    })
}

/// A key that is there and has not been switched off.
fn given<'t>(table: Table<'t>, key: &str) -> Option<&'t Node> {
    table.get(key).filter(|node| !node.is_off())
}
