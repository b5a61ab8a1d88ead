//! Lays out a being's choice, by running the chooser again and noting each step of it.

use super::TARGET;
use super::chooser::{Choice, Chooser, Opportunity, Rule, Veto};
use super::planner::{self, Cause};
use crate::Simulation;
use crate::eval::Scope;
use crate::mind::{chooser, drama, queue, schedule};
use crate::motion::walkers::following;
use crate::motion::{Aim, Goal};
use crate::social::{Memory, Subject, memory, speech};
use crate::world::{Being, World};
use liveling_formula::{ActivityId, Id, KindSet, Row, Tick, Type, Value};
use serde::Serialize;
use std::sync::Mutex;

/// How many targets of one activity are listed, best first.
const TARGETS_SHOWN: usize = 4;

/// The activity and the target that a being would take.
type Winner = Option<(ActivityId, Value)>;

/// What a being is doing, what it would choose now, and what it holds about others.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Explanation {
    /// Seconds since the world was spawned.
    pub time: f64,
    /// The name of its activity or scene, if it has one under way.
    pub doing: Option<String>,
    /// That activity's target.
    pub target: Option<Mention>,
    /// Where it is going, or why it is not moving.
    pub movement: String,
    /// The activity that this one is a link in a plan for.
    pub goal: Option<String>,
    /// A sentence on its place in its schedule, if it has one.
    pub schedule: Option<String>,
    /// A sentence on the last line that it said, and on why it was that one.
    pub said: Option<String>,
    /// `ladder`, `scored` or `drama`, if it has a mind.
    pub chooser: Option<String>,
    /// The score that another activity needs in order to break in, if any can.
    pub to_beat: Option<f64>,
    /// A ladder's are in its order. Scored ones are best first, then those ruled out.
    pub candidates: Vec<Candidate>,
    /// For a `drama`, all that is possible and then what each filter kept.
    pub filters: Vec<Shortlist>,
    /// Its bonds.
    pub bonds: Vec<Tie>,
}

/// The opportunities that are left after one filter.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Shortlist {
    /// The filter's name. The first list is `situation`.
    pub name: String,
    /// Best first, with this filter's terms.
    pub kept: Vec<Candidate>,
}

/// Someone, something, a kind, an activity or a place.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Mention {
    /// Absent for all but someone or something.
    #[cfg_attr(feature = "typescript", ts(type = "number | null"))]
    pub id: Option<Id>,
    /// As a person would read it.
    pub name: String,
}

/// One activity with one target.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Candidate {
    /// The activity's name.
    pub activity: String,
    /// Absent if the activity has none, or was ruled out before one was found.
    pub target: Option<Mention>,
    /// Whether the being would take it now.
    pub chosen: bool,
    /// The sum of the terms. Absent if it is ruled out.
    pub score: Option<f64>,
    /// Each term's name and value.
    pub terms: Vec<(String, f64)>,
    /// What rules it out.
    pub veto: Option<String>,
    /// If it needs what is not yet so, the chain that would give that, in order.
    pub plan: Vec<String>,
    /// The being's memories that its terms or its veto read.
    pub memories: Vec<Recalled>,
}

/// A bond.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Tie {
    /// Its subject.
    pub toward: Mention,
    /// Whether it is never forgotten.
    pub pinned: bool,
    /// Each field's name and value.
    pub fields: Vec<(String, f64)>,
    /// The memories behind it.
    pub memories: Vec<Recalled>,
}

/// A memory.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Recalled {
    /// The name of its kind.
    pub kind: String,
    /// Whom it is about.
    pub about: Mention,
    /// A sentence that tells it.
    pub text: String,
    /// When it last happened, in seconds since the world was spawned.
    pub time: f64,
    /// How often it has happened.
    pub times: u32,
    /// From 0 to 1.
    pub strength: f32,
    /// From the witness to whoever told this being. Empty if the being was there itself.
    pub tellers: Vec<Mention>,
}

/// Explains a being as it is now. It changes nothing.
pub fn explain(world: &Simulation, id: Id) -> Option<Explanation> {
    let row = world.row(id)?;
    let (task, chooser) = (world.state.minds.task[row].as_ref(), world.kind(row).chooser.as_ref());
    let options = chooser.into_iter().flat_map(|chooser| chooser::options(world, row, chooser));
    let choice = chooser::decide(world, row).choice;
    let winner = choice.map(|choice| (choice.activity, choice.target));
    let free = task.is_none_or(|task| task.rethink != Tick::NEVER) && world.scene_of(row).is_none();
    let taken = choice.filter(|_| free);
    let mut candidates: Vec<_> =
        options.flat_map(|option| candidates(world, row, option, taken)).collect();
    let way = chooser.map(|chooser| match chooser.rule {
        Rule::Ladder => "ladder",
        Rule::Scored { .. } => "scored",
        Rule::Drama(_) => "drama",
    });
    if way == Some("scored") {
        candidates.sort_by(by_score);
    }
    let under_way = task.is_some() || world.scene_of(row).is_some();
    let open = task.is_some_and(|task| task.rethink != Tick::NEVER);
    Some(Explanation {
        time: world.time(),
        doing: under_way.then(|| world.text(world.state.minds.doing[row]).into()),
        target: task.and_then(|task| {
            mention_target(world, task.activity?, task.locals[usize::from(TARGET)])
        }),
        movement: movement(world, row),
        goal: task.and_then(|task| task.goal).map(|goal| name_of(world, goal).into()),
        schedule: schedule::current(world, row).map(|now| now.words(world)),
        said: speech::reason(world, id),
        chooser: way.map(String::from),
        to_beat: chooser::score_to_beat(world, &world.scope(row), row)
            .filter(|_| open)
            .map(|(_, bar)| bar),
        candidates,
        filters: chooser.map_or(Vec::new(), |chooser| shortlists(world, row, chooser, winner)),
        bonds: world.occupant(row).bonds(),
    })
}

impl Being<'_> {
    /// Its relationships, each with the memories behind it.
    pub fn bonds(self) -> Vec<Tie> {
        let Self { world, row } = self;
        world.bonds(row).iter().map(|bond| tie(world, row, bond.toward, bond.pinned)).collect()
    }

    /// One field of its bond toward another, as `bond(other).field` gives it in a formula. Nothing if
    /// bonds have no such field.
    pub fn bond(self, toward: Id, field: &str) -> Option<f64> {
        let at = self.world.rules.bonds.fields.iter().position(|it| it.name == field)?;
        Some(self.world.scope(self.row).bond(self.row, Subject(toward.into()), at).number())
    }

    /// What it remembers, the strongest first.
    pub fn memories(self) -> Vec<Recalled> {
        let Self { world, row } = self;
        let mut all: Vec<_> =
            world.memories(row).iter().map(|it| recalled(world, row, it)).collect();
        all.retain(|it| it.strength > 0.0);
        all.sort_by(|one, other| other.strength.total_cmp(&one.strength));
        all
    }
}

fn shortlists(world: &World, row: Row, chooser: &Chooser, winner: Winner) -> Vec<Shortlist> {
    let (scope, mut lists) = (world.scope(row), Vec::new());
    let Rule::Drama(filters) = &chooser.rule else { return lists };
    drama::filter(world, &scope, &chooser.options, filters, |index, kept| {
        let candidate = |&choice: &Choice| {
            let terms = index.map(|index| drama::terms(world, &scope, choice, &filters[index..]));
            Candidate {
                activity: world.text(world.rules.activities[choice.activity.index()].symbol).into(),
                target: mention_target(world, choice.activity, choice.target),
                chosen: winner == Some((choice.activity, choice.target)),
                score: index.and(choice.score),
                terms: terms.into_iter().flatten().map(|(name, it)| (name.into(), it)).collect(),
                veto: None,
                plan: Vec::new(),
                memories: Vec::new(),
            }
        };
        let name = index.map_or("situation", |index| &filters[index].name).into();
        lists.push(Shortlist { name, kept: kept.iter().map(candidate).collect() });
    });
    lists
}

fn name_of(world: &World, activity: ActivityId) -> &str {
    world.text(world.rules.activities[activity.index()].symbol)
}

fn veto_words(scope: &Scope, veto: Veto) -> String {
    match veto {
        Veto::Condition(condition) => condition.failure(scope),
        Veto::NoTarget => "it finds no target".into(),
        Veto::Full => "there is no room".into(),
        Veto::Unreachable => "there is no way to it".into(),
        Veto::Failed(failure) => failure.words(scope.world.now()),
    }
}

/// The links of the plan for a goal, or the one that is missing.
fn plan_words(scope: &Scope, goal: ActivityId) -> Result<Vec<String>, String> {
    let world = scope.world;
    let link = |link: &planner::Link| {
        let target = mention_target(world, link.activity, link.target);
        let target = target.map_or(String::new(), |it| format!(" ({})", it.name));
        format!("{}{target}, for `{}`", name_of(world, link.activity), link.gives.text)
    };
    planner::search(scope, goal).map(|plan| plan.iter().map(link).collect()).map_err(|end| {
        let cause = match end.cause {
            Cause::NoWay => "nothing that it can do gives that".into(),
            Cause::TooLong => "the search for that is too long".into(),
            Cause::RuledOut(id, veto) => {
                format!("`{}` is out, as {}", name_of(world, id), veto_words(scope, veto))
            }
        };
        format!("it has no plan: it needs `{}`, and {cause}", end.need.text)
    })
}

fn candidates(
    world: &World,
    row: Row,
    (opportunity, ends): (Opportunity, Tick),
    taken: Option<Choice>,
) -> Vec<Candidate> {
    let id = opportunity.0;
    let plan =
        (!planner::is_ready(&world.scope(row), id)).then(|| plan_words(&world.scope(row), id));
    let (activity, consulted) = (&world.rules.activities[id.index()], Mutex::new(Vec::new()));
    let watched = Scope { consulted: Some(&consulted), ..world.scope(row) };
    let mut found = Vec::new();
    let mut list = |target, verdict: Result<f64, Veto>| {
        let locals = [target];
        let scope = watched.with_locals(&locals);
        let terms = activity.score.iter().filter(|_| verdict.is_ok());
        let mut terms: Vec<_> =
            terms.map(|(name, term)| (name.clone(), scope.number(term))).collect();
        let mut score = verdict.ok().filter(|_| !matches!(plan, Some(Err(_))));
        if let Some(score) = score.as_mut().filter(|_| ends != Tick::NEVER && terms.is_empty()) {
            *score = chooser::scheduled_score(world, id, *score);
            terms.push(("schedule".into(), *score));
        }
        let veto = verdict
            .err()
            .map(|veto| veto_words(&scope, veto))
            .or(plan.clone().and_then(Result::err));
        let mut memories =
            consulted.lock().map(|mut list| std::mem::take(&mut *list)).unwrap_or_default();
        memories.retain(|(holder, memory)| *holder == row && memory::strength(world, memory) > 0.0);
        memories.sort_by_key(|(_, memory)| (memory.about, memory.kind, memory.happened));
        memories.dedup_by_key(|(_, memory)| (memory.about, memory.kind, memory.happened));
        found.push(Candidate {
            activity: world.text(activity.symbol).into(),
            target: mention_target(world, id, target),
            chosen: taken.is_some_and(|it| {
                it.ends == ends
                    && it.goal.map_or((it.activity, it.target) == (id, target), |goal| goal == id)
            }),
            score,
            plan: plan.clone().filter(|_| verdict.is_ok()).and_then(Result::ok).unwrap_or_default(),
            terms,
            veto,
            memories: memories.iter().map(|(_, memory)| recalled(world, row, memory)).collect(),
        });
    };
    if plan.is_some() {
        let best = planner::best_target(&world.scope(row), opportunity, true);
        list(best.map_or(Value::NONE, |it| it.0), best.map(|it| it.1));
    } else {
        chooser::weigh(&world.scope(row), opportunity, chooser::Wanted::All, &mut list);
    }
    found.sort_by(|one, other| {
        let by_memories = other.memories.len().cmp(&one.memories.len());
        other.chosen.cmp(&one.chosen).then(by_score(one, other)).then(by_memories)
    });
    found.truncate(TARGETS_SHOWN);
    found
}

fn mention_target(world: &World, activity: ActivityId, target: Value) -> Option<Mention> {
    let place = || Mention { id: None, name: world.describe(target, &Type::POINT) };
    let is_being = world.rules.activities[activity.index()].target_is_being;
    target.id().map(|id| if is_being { mention(world, id) } else { place() })
}

fn mention(world: &World, id: Id) -> Mention {
    let name = world.name_of(id).unwrap_or("someone who has left".into());
    Mention { id: Some(id), name }
}

fn movement(world: &Simulation, row: Row) -> String {
    let (motion, mover) = (&world.state.motion, &world.kind(row).mover);
    let name = |aim| match aim {
        Aim::Point(point) => world.describe(point, &Type::POINT),
        Aim::Being(id) => world.describe(id.into(), &Type::Being(KindSet::EMPTY)),
    };
    let (intent, speed) = (motion.intent[row], motion.velocity[row].length());
    match intent.goal {
        _ if world.is_carried(row) => "being carried".into(),
        _ if let Some((ahead, has_joined)) = queue::standing(world, row) => {
            let stage = if has_joined { "queueing" } else { "going to queue" };
            format!("{stage}, with {ahead} ahead of it")
        }
        goal if let Some(route) = following::describe_route(world, row) => match goal {
            Goal::Reach(aim) => format!("going to {}: {route}", name(aim)),
            _ if speed > 0.0 => format!("moving: {route}"),
            _ => format!("standing: {route}"),
        },
        Goal::Reach(aim) => {
            let left = world.locate(aim).map(|(goal, _)| goal.distance(motion.position[row]));
            let state = match motion.limits[row].top_speed * intent.pace {
                0.0 => ", but it has no speed",
                wanted if speed < 0.05 * wanted => ", but it is turning or something is in the way",
                _ => "",
            };
            format!(
                "going to {}, {} away{state}",
                name(aim),
                world.describe(left.into(), &Type::LENGTH)
            )
        }
        Goal::Along(_) => "going where it is steered".into(),
        Goal::Face(aim) => format!("facing {}", name(aim)),
        Goal::Stand if mover.glides && speed > 0.0 => "gliding".into(),
        Goal::Stand if motion.status[row].is_stuck() => "standing: its way is blocked".into(),
        Goal::Stand => "standing, with nowhere to go".into(),
    }
}

fn tie(world: &World, row: Row, toward: Subject, pinned: bool) -> Tie {
    let (scope, id) = (world.scope(row), Id::from_number(toward.0.0));
    let of_kind = toward.kind().map(|kind| format!("any {}", world.rules.kinds[kind.index()].key));
    let general = of_kind.or(toward.doing().map(|doing| world.text(doing).replace('_', " ")));
    let fields = world.rules.bonds.fields.iter().enumerate();
    let memories = world
        .memories(row)
        .iter()
        .filter(|memory| memory.about == id && memory::strength(world, memory) > 0.0);
    Tie {
        toward: general.map_or_else(|| mention(world, id), |name| Mention { id: None, name }),
        pinned,
        fields: fields
            .map(|(at, field)| (field.name.clone(), scope.bond(row, toward, at).number()))
            .collect(),
        memories: memories.map(|memory| recalled(world, row, memory)).collect(),
    }
}

fn recalled(world: &World, row: Row, memory: &Memory) -> Recalled {
    let kind = &world.rules.memories[usize::from(memory.kind)];
    let (name, about) = (world.text(kind.symbol), mention(world, memory.about));
    let told = kind.template.and_then(|template| {
        let template = &world.rules.templates[template.0 as usize];
        let notes =
            template.note(&world.scope(row).with_locals(&[memory.about.into(), memory.other]));
        template.words(world, &notes)
    });
    Recalled {
        kind: name.into(),
        text: told.unwrap_or_else(|| format!("{}: {}.", about.name, name.replace('_', " "))),
        about,
        time: memory.happened.since(Tick(0)),
        times: memory.times.into(),
        strength: memory::strength(world, memory),
        tellers: memory.tellers().map(|teller| mention(world, teller)).collect(),
    }
}

fn by_score(one: &Candidate, other: &Candidate) -> std::cmp::Ordering {
    other.score.unwrap_or(f64::NEG_INFINITY).total_cmp(&one.score.unwrap_or(f64::NEG_INFINITY))
}
