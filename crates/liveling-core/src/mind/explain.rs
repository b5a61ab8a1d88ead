//! Lays out a being's choice, by running the chooser again and noting each step of it.

use super::chooser::{Choice, Chooser, Rule, Veto};
use super::{ActivityId, TARGET};
use crate::Order;
use crate::formula::{Scope, Type, Value};
use crate::motion::{Aim, Goal};
use crate::social::{Memory, Subject};
use crate::world::{Id, KindSet, Row, Tick, World};
use serde::Serialize;
use std::sync::Mutex;

/// How many targets of one activity are listed, best first.
const TARGETS_SHOWN: usize = 4;

/// The activity and the target that a being would take.
type Winner = Option<(ActivityId, Value)>;

/// What a being is doing, what it would choose now, and what it holds about others.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Shortlist {
    /// The filter's name. The first list is `situation`.
    pub name: String,
    /// Best first, with this filter's terms.
    pub kept: Vec<Candidate>,
}

/// Someone, something, a kind, an activity or a place.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Mention {
    /// Absent for all but someone or something.
    #[cfg_attr(test, ts(type = "number | null"))]
    pub id: Option<Id>,
    /// As a person would read it.
    pub name: String,
}

/// One activity with one target.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
    /// The being's memories that its terms or its veto read.
    pub memories: Vec<Recalled>,
}

/// A bond.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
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

impl World {
    /// Explains a being as it is now. It changes nothing.
    pub fn explain(&self, id: Id) -> Option<Explanation> {
        let row = self.row(id)?;
        let (task, chooser) =
            (self.state.minds.task[row].as_ref(), self.kind(row).chooser.as_ref());
        let options = chooser.iter().flat_map(|chooser| &chooser.options);
        let winner = self.pick(row).map(|choice| (choice.activity, choice.target));
        let free =
            task.is_none_or(|task| task.rethink != Tick::NEVER) && self.scene_of(row).is_none();
        let taken = winner.filter(|_| free);
        let mut candidates: Vec<_> =
            options.flat_map(|&option| self.candidates(row, option, taken)).collect();
        let way = chooser.map(|chooser| match chooser.rule {
            Rule::Ladder => "ladder",
            Rule::Scored { .. } => "scored",
            Rule::Drama(_) => "drama",
        });
        if way == Some("scored") {
            candidates.order_by(by_score);
        }
        let under_way = task.is_some() || self.scene_of(row).is_some();
        let open = task.is_some_and(|task| task.rethink != Tick::NEVER);
        Some(Explanation {
            time: self.time(),
            doing: under_way.then(|| self.text(self.state.minds.doing[row]).into()),
            target: task
                .and_then(|task| self.target(task.activity?, task.locals[usize::from(TARGET)])),
            movement: self.movement(row),
            chooser: way.map(String::from),
            to_beat: self.bar(&self.scope(row), row).filter(|_| open).map(|(_, bar)| bar),
            candidates,
            filters: chooser.map_or(Vec::new(), |chooser| self.shortlists(row, chooser, winner)),
            bonds: self
                .bonds(row)
                .iter()
                .map(|bond| self.tie(row, bond.toward, bond.pinned))
                .collect(),
        })
    }

    fn shortlists(&self, row: Row, chooser: &Chooser, winner: Winner) -> Vec<Shortlist> {
        let (scope, mut lists) = (self.scope(row), Vec::new());
        let Rule::Drama(filters) = &chooser.rule else { return lists };
        self.filter(&scope, &chooser.options, filters, |index, kept| {
            let candidate = |&choice: &Choice| {
                let terms = index.map(|index| self.terms(&scope, choice, &filters[index..]));
                Candidate {
                    activity: self
                        .text(self.rules.activities[choice.activity.index()].symbol)
                        .into(),
                    target: self.target(choice.activity, choice.target),
                    chosen: winner == Some((choice.activity, choice.target)),
                    score: index.and(choice.score),
                    terms: terms
                        .into_iter()
                        .flatten()
                        .map(|(name, it)| (name.into(), it))
                        .collect(),
                    veto: None,
                    memories: Vec::new(),
                }
            };
            let name = index.map_or("situation", |index| &filters[index].name).into();
            lists.push(Shortlist { name, kept: kept.iter().map(candidate).collect() });
        });
        lists
    }

    fn candidates(&self, row: Row, id: ActivityId, winner: Winner) -> Vec<Candidate> {
        let (activity, consulted) = (&self.rules.activities[id.index()], Mutex::new(Vec::new()));
        let watched = Scope { consulted: Some(&consulted), ..self.scope(row) };
        let mut found = Vec::new();
        self.weigh(&self.scope(row), id, &mut |target, verdict| {
            let locals = [target];
            let scope = watched.with_locals(&locals);
            let terms = activity.score.iter().filter(|_| verdict.is_ok());
            let terms = terms.map(|(name, term)| (name.clone(), scope.number(term))).collect();
            let veto = verdict.err().map(|veto| match veto {
                Veto::Condition(condition) => condition.failure(&scope),
                Veto::NoTarget => "it finds no target".into(),
                Veto::Full => "there is no room".into(),
            });
            let mut memories =
                consulted.lock().map(|mut list| std::mem::take(&mut *list)).unwrap_or_default();
            memories.retain(|(holder, memory)| *holder == row && self.strength(memory) > 0.0);
            memories.order_by_key(|(_, memory)| (memory.about, memory.kind));
            memories.dedup_by_key(|(_, memory)| (memory.about, memory.kind));
            found.push(Candidate {
                activity: self.text(activity.symbol).into(),
                target: self.target(id, target),
                chosen: winner == Some((id, target)),
                score: verdict.ok(),
                terms,
                veto,
                memories: memories.iter().map(|(_, memory)| self.recalled(row, memory)).collect(),
            });
        });
        found.order_by(|one, other| {
            let by_memories = other.memories.len().cmp(&one.memories.len());
            other.chosen.cmp(&one.chosen).then(by_score(one, other)).then(by_memories)
        });
        found.truncate(TARGETS_SHOWN);
        found
    }

    fn target(&self, activity: ActivityId, target: Value) -> Option<Mention> {
        let place = || Mention { id: None, name: self.describe(target, &Type::POINT) };
        let is_being = self.rules.activities[activity.index()].target_is_being;
        target.id().map(|id| if is_being { self.mention(id) } else { place() })
    }

    fn mention(&self, id: Id) -> Mention {
        let name = self.name_of(id).unwrap_or("someone who has left".into());
        Mention { id: Some(id), name }
    }

    fn movement(&self, row: Row) -> String {
        let (motion, mover) = (&self.state.motion, &self.kind(row).mover);
        let name = |aim| match aim {
            Aim::Point(point) => self.describe(point.into(), &Type::POINT),
            Aim::Being(id) => self.describe(id.into(), &Type::Being(KindSet::EMPTY)),
        };
        let (intent, speed) = (motion.intent[row], motion.velocity[row].length());
        match intent.goal {
            _ if self.state.hands.holder[row].is_some() => "being carried".into(),
            goal if let Some(route) = self.describe_route(row) => match goal {
                Goal::Reach(aim) => format!("going to {}: {route}", name(aim)),
                _ if speed > 0.0 => format!("moving: {route}"),
                _ => format!("standing: {route}"),
            },
            Goal::Reach(aim) => {
                let left = self.locate(aim).map(|(goal, _)| goal.distance(motion.position[row]));
                let state = match motion.limits[row].top_speed * intent.pace {
                    0.0 => ", but it has no speed",
                    wanted if speed < 0.05 * wanted => {
                        ", but it is turning or something is in the way"
                    }
                    _ => "",
                };
                format!(
                    "going to {}, {} away{state}",
                    name(aim),
                    self.describe(left.into(), &Type::LENGTH)
                )
            }
            Goal::Along(_) => "going where it is steered".into(),
            Goal::Face(aim) => format!("facing {}", name(aim)),
            Goal::Stand if mover.glides && speed > 0.0 => "gliding".into(),
            Goal::Stand => "standing, with nowhere to go".into(),
        }
    }

    fn tie(&self, row: Row, toward: Subject, pinned: bool) -> Tie {
        let (scope, id) = (self.scope(row), Id::from_number(toward.0.0));
        let of_kind =
            toward.kind().map(|kind| format!("any {}", self.rules.kinds[kind.index()].key));
        let general = of_kind.or(toward.doing().map(|doing| self.text(doing).replace('_', " ")));
        let fields = self.rules.bonds.fields.iter().enumerate();
        let memories = self
            .memories(row)
            .iter()
            .filter(|memory| memory.about == id && self.strength(memory) > 0.0);
        Tie {
            toward: general.map_or_else(|| self.mention(id), |name| Mention { id: None, name }),
            pinned,
            fields: fields
                .map(|(at, field)| (field.name.clone(), scope.bond(row, toward, at).number()))
                .collect(),
            memories: memories.map(|memory| self.recalled(row, memory)).collect(),
        }
    }

    fn recalled(&self, row: Row, memory: &Memory) -> Recalled {
        let kind = &self.rules.memories[usize::from(memory.kind)];
        let (name, about) = (self.text(kind.symbol), self.mention(memory.about));
        let told = kind.telling.and_then(|telling| {
            let (telling, mut notes) = (&self.rules.tellings[telling.0 as usize], Vec::new());
            telling.note(
                &self.scope(row).with_locals(&[memory.about.into(), memory.other]),
                &mut notes,
            );
            telling.words(self, &notes)
        });
        Recalled {
            kind: name.into(),
            text: told.unwrap_or_else(|| format!("{}: {}.", about.name, name.replace('_', " "))),
            about,
            time: memory.happened.since(Tick(0)),
            times: memory.times.into(),
            strength: self.strength(memory),
            tellers: memory.tellers().map(|teller| self.mention(teller)).collect(),
        }
    }
}

fn by_score(one: &Candidate, other: &Candidate) -> std::cmp::Ordering {
    other.score.unwrap_or(f64::NEG_INFINITY).total_cmp(&one.score.unwrap_or(f64::NEG_INFINITY))
}
