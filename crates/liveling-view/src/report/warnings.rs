//! Finds activities that never fire or never finish, offers that nobody takes and beings that are stuck.

use super::{Trouble, Warning};
use crate::Observed;
use glam::Vec2;
use liveling_formula::{Id, KindSet, Row, Symbol, Tick};
use liveling_sim::mind::failure;
use liveling_sim::motion::Movement;
use liveling_sim::social::speech::Topic;
use liveling_sim::world::overrun;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// Seconds that a being may try to travel without getting anywhere.
const BLOCKED: f64 = 20.0;
/// How often an activity may fail, if it never finishes.
const FUTILE: u64 = 4;
/// Seconds that a mind may find nothing to do.
const AT_A_LOSS: f64 = 60.0;
/// One go at an activity may last half the run, or this many seconds if that is more.
const ENDLESS: f64 = 300.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Symptom {
    /// With its cause.
    Blocked(&'static str),
    AtALoss,
    Endless,
}

/// What is kept about one being, to see whether it is stuck.
pub(super) struct StuckCheck {
    /// When its activity began, or its spell with none.
    pub began: Tick,
    /// Whether it had no activity when it was last looked at.
    empty: bool,
    /// Where and when it last made headway, or had no wish to.
    headway: (Vec2, Tick),
    /// The activity in which it was last on its way.
    travelled_in: Symbol,
    /// A being is reported once.
    reported: bool,
}

impl StuckCheck {
    pub fn new(world: Observed, row: Row) -> Self {
        let headway = (world.state.motion.position[row], world.now());
        Self {
            began: world.now(),
            empty: true,
            headway,
            travelled_in: Symbol::EMPTY,
            reported: false,
        }
    }
}

/// The beings that were stuck in one way at one activity.
struct Case {
    /// The name of the first, and the time from which it was stuck.
    first: (String, f64),
    others: usize,
}

pub(super) struct WarningFinder {
    /// Seconds after which one go at an activity is endless.
    endless: f64,
    /// The kinds that each event has been about. It is never iterated.
    targets: FxHashMap<Symbol, KindSet>,
    cases: BTreeMap<(Symptom, u32), Case>,
    /// The ids of the lines that have been said.
    said: BTreeSet<String>,
}

impl WarningFinder {
    pub fn new(steps: u64) -> Self {
        let endless = Tick(steps / 2).since(Tick(0)).max(ENDLESS);
        Self {
            endless,
            targets: FxHashMap::default(),
            cases: BTreeMap::new(),
            said: BTreeSet::new(),
        }
    }

    pub fn note_target(&mut self, world: Observed, event: Symbol, who: &[Id]) {
        if let Some(&target) = who.get(1) {
            // What was used up in the step that it was taken has no kind any more.
            let kind = world.row(target).map(|row| KindSet::of(world.state.rows.kind[row]));
            let kinds = self.targets.entry(event).or_default();
            *kinds = *kinds | kind.unwrap_or_else(|| world.rules.kinds_where(|_| true));
        }
    }

    pub fn note_line(&mut self, id: &str) {
        self.said.insert(id.into());
    }

    /// One for each topic.
    fn unsaid_lines(&self, world: Observed) -> Vec<Warning> {
        let speech = &world.rules.speech;
        let warning = |topic: &Topic| {
            let lines = topic.lines.clone().map(|at| &speech.lines[usize::from(at)].id);
            let unsaid: Vec<_> =
                lines.filter(|id| !self.said.contains(*id)).map(|id| format!("`{id}`")).collect();
            let text = format!("Nobody says {}.", unsaid.join(", "));
            (!unsaid.is_empty()).then(|| Warning {
                warning: Trouble::NeverSaid,
                name: world.text(topic.symbol).into(),
                text,
            })
        };
        speech.topics.iter().filter_map(warning).collect()
    }

    pub fn check(&mut self, world: Observed, row: Row, stuck_check: &mut StuckCheck) {
        let (now, motion) = (world.now(), &world.state.motion);
        let (at, status) = (motion.position[row], motion.status[row]);
        let travels = !matches!(status, Movement::Idle | Movement::Arrived);
        if !travels || at.distance(stuck_check.headway.0) > world.radius(row) {
            stuck_check.headway = (at, now);
        }
        let doing = world.state.minds.doing[row];
        if matches!(status, Movement::Moving | Movement::Waiting) {
            stuck_check.travelled_in = doing;
        }
        if (doing == Symbol::EMPTY)
            != std::mem::replace(&mut stuck_check.empty, doing == Symbol::EMPTY)
        {
            stuck_check.began = now;
        }
        let lasted = now.since(stuck_check.began);
        let (symptom, since) = match stuck_check.empty {
            _ if status.is_stuck() && now.since(stuck_check.headway.1) >= BLOCKED => {
                (Symptom::Blocked(failure::cause(status)), stuck_check.headway.1)
            }
            true if lasted >= AT_A_LOSS && world.kind(row).chooser.is_some() => {
                (Symptom::AtALoss, stuck_check.began)
            }
            false if lasted > self.endless => (Symptom::Endless, stuck_check.began),
            _ => return,
        };
        if !std::mem::replace(&mut stuck_check.reported, true) {
            let first = || Case { first: (world.name(row), since.since(Tick(0))), others: 0 };
            let doing = if matches!(symptom, Symptom::Blocked(_)) {
                stuck_check.travelled_in
            } else {
                doing
            };
            let case = self.cases.entry((symptom, doing.0));
            case.and_modify(|case| case.others += 1).or_insert_with(first);
        }
    }

    pub fn warnings(&self, world: Observed, counts: &[u64]) -> Vec<Warning> {
        let (rules, mut warnings) = (&world.rules, Vec::new());
        let mut warn = |warning, name: Symbol, text| {
            warnings.push(Warning { warning, name: world.text(name).into(), text });
        };
        let offered = || rules.activities.iter().filter(|activity| !activity.offers.is_empty());
        for name in rules.behaviours().filter(|name| counts[name.index()] == 0) {
            if offered().all(|activity| activity.symbol != name) {
                warn(Trouble::NeverFires, name, format!("`{}` never fires.", world.text(name)));
            }
        }
        for activity in offered() {
            let taken = self.targets.get(&activity.symbol).copied().unwrap_or_default();
            let ignored = activity.offers.iter().flat_map(|offer| offer.by.without(taken).iter());
            // A kind that is only there for others to be like has nobody to make the offer.
            let kinds: Vec<_> = ignored.filter(|kind| world.headcount[kind.index()] > 0).collect();
            let name = world.text(activity.symbol);
            for kind in kinds.iter().map(|kind| &rules.kinds[kind.index()].key) {
                let text = format!("Nobody takes the offer of `{name}` from a `{kind}`.");
                warn(Trouble::OfferNotTaken, activity.symbol, text);
            }
            if kinds.is_empty() && counts[activity.symbol.index()] == 0 {
                let text = format!("`{name}` never fires, and nothing there offers it.");
                warn(Trouble::NeverFires, activity.symbol, text);
            }
        }
        for (activity, tally) in rules.activities.iter().zip(&world.tallies) {
            if tally.finished == 0 && tally.failed >= FUTILE {
                let (name, cause) = (world.text(activity.symbol), failure::cause(tally.status));
                let text = format!(
                    "`{name}` never finishes: it failed {} times, the last as {cause}.",
                    tally.failed
                );
                warn(Trouble::NeverFinishes, activity.symbol, text);
            }
        }
        for (&(symptom, doing), case) in &self.cases {
            warn(Trouble::Stuck, Symbol(doing), case.text(symptom, world.text(Symbol(doing))));
        }
        warnings.extend(self.unsaid_lines(world));
        let limited =
            |(name, text): (&str, _)| Warning { warning: Trouble::Limit, name: name.into(), text };
        warnings.extend(overrun::overruns(&world).map(limited));
        warnings
    }
}

impl Case {
    fn text(&self, symptom: Symptom, doing: &str) -> String {
        let (name, since) = &self.first;
        let what = match symptom {
            Symptom::Blocked(cause) if doing.is_empty() => {
                format!("tries to travel and gets nowhere, as {cause}")
            }
            Symptom::Blocked(cause) => {
                format!("tries to travel in `{doing}` and gets nowhere, as {cause}")
            }
            Symptom::AtALoss => "finds nothing to do".into(),
            Symptom::Endless => format!("does not come to the end of `{doing}`"),
        };
        let others = match self.others {
            0 => String::new(),
            1 => " So is one other.".into(),
            count => format!(" So are {count} others."),
        };
        format!("{name} is stuck from {since:.0} s: it {what}.{others}")
    }
}
