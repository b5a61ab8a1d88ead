//! Watches a world step by step, and changes nothing in it.

use super::encounters::Encounters;
use super::life::BeingStats;
use super::timeline::Timeline;
use super::trends::Trends;
use super::warnings::WarningFinder;
use super::{Report, identity, temperament};
use crate::{Observed, Presentation};
use liveling_formula::{Id, Occupant, STEPS_PER_SECOND, Symbol};
use liveling_sim::world::Rules;

/// Steps between samples of a formula: about a second, and a prime, so that it keeps time with
/// nothing in the world.
const SAMPLE_EVERY: u64 = 29;
/// How many periods a run is cut into, for the plots over time.
const PERIODS: u64 = 48;

/// Gathers a [`Report`] over a run whose length is known.
pub struct Observer {
    steps: u64,
    taken: u64,
    /// Everyone seen so far, those who have gone included.
    lives: Vec<BeingStats>,
    /// Which of them each row last held.
    rows: Vec<Option<usize>>,
    /// How often each event occurred, by its symbol.
    counts: Vec<u64>,
    timeline: Timeline,
    encounters: Encounters,
    trends: Trends,
    warning_finder: WarningFinder,
}

impl Observer {
    /// Starts to watch a world that is about to take this many steps.
    pub fn new(world: Observed, steps: u64) -> Self {
        let periods = PERIODS.min(steps).max(1) as usize;
        let mut observer = Self {
            steps,
            taken: 0,
            lives: Vec::new(),
            rows: Vec::new(),
            counts: vec![0; world.rules.texts.len()],
            timeline: Timeline::new(&world.rules, periods),
            encounters: Encounters::new(periods),
            trends: Trends::new(world),
            warning_finder: WarningFinder::new(steps),
        };
        observer.meet_newcomers(world, true);
        observer
    }

    /// Whether a world has any memory and asks if it matters, and so needs a second run without it.
    pub fn needs_control(rules: &Rules, presentation: &Presentation) -> bool {
        let remembers = !rules.memories.is_empty() || !rules.bonds.fields.is_empty();
        remembers && presentation.report.fits("bonds")
    }

    /// Takes in the step that the world has just made.
    pub fn observe(&mut self, world: Observed) {
        self.meet_newcomers(world, false);
        let part = |parts: usize| {
            ((self.taken * parts as u64 / self.steps.max(1)) as usize).min(parts - 1)
        };
        let (half, period) = (part(2), part(self.timeline.periods()));
        self.read_events(world, period);
        let samples = self.taken.is_multiple_of(SAMPLE_EVERY);
        for row in world.rows_of(world.presentation.report.who) {
            let Some(life) = self.rows[row].map(|at| &mut self.lives[at]) else { continue };
            self.timeline.note(life, world.state.minds.doing[row], world.now(), [half, period]);
            if samples {
                life.sample(world, row);
                self.warning_finder.check(world, row, &mut life.stuck_check);
            }
        }
        self.taken += 1;
        if self.taken * self.timeline.periods() as u64 / self.steps.max(1) > period as u64 {
            self.trends.sample(world);
        }
    }

    fn meet_newcomers(&mut self, world: Observed, founders: bool) {
        self.rows.resize(world.state.len(), None);
        for row in world.rows_of(world.presentation.report.who) {
            if self.place_of(world.id(row)).is_none() {
                self.rows[row] = Some(self.lives.len());
                self.lives.push(BeingStats::new(world, row, self.timeline.activities(), founders));
            }
        }
    }

    fn place_of(&self, id: Id) -> Option<usize> {
        self.rows.get(id.row().index()).copied().flatten().filter(|&at| self.lives[at].id == id)
    }

    fn read_events(&mut self, world: Observed, period: usize) {
        for event in world.events() {
            let (name, who) = (Symbol::from(event), event.who());
            self.counts[name.index()] += 1;
            self.warning_finder.note_target(world, name, who);
            event.speech().inspect(|speech| self.warning_finder.note_line(speech.id()));
            let is_scene = world.rules.scenes.iter().any(|scene| scene.symbol == name);
            let mut watched = 0;
            // A scene is the event of each of its members.
            for &id in if is_scene { who } else { &who[..1] } {
                let Some(life) = self.place_of(id).map(|at| &mut self.lives[at]) else { continue };
                life.count(world, name);
                if self.timeline.is_activity(name) {
                    life.stuck_check.began = world.now();
                }
                watched += 1;
            }
            if is_scene && watched > 0 {
                self.encounters.note(who, watched, period);
            }
        }
    }

    /// The figures. `forgetful` watched the same world with its memory off, if there was such a run.
    pub fn report(&self, world: Observed, forgetful: Option<&Self>) -> Report {
        let activities = self.timeline.pastimes(world, &self.counts);
        let hours = self.timeline.being_steps() as f64 / f64::from(STEPS_PER_SECOND) / 3600.0;
        let symbols = (0..).map(Symbol).zip(&self.counts);
        let mut events: Vec<(String, u64)> = symbols
            .filter(|&(name, &count)| count > 0 && !self.timeline.is_activity(name))
            .map(|(name, &count)| (world.text(name).into(), count))
            .collect();
        events.sort_by_key(|event| std::cmp::Reverse(event.1));
        let mut warnings = self.warning_finder.warnings(world, &self.counts);
        warnings.extend(self.trends.warnings(world));
        let (plan, control) = (&world.presentation.report, forgetful.map(|it| &it.encounters));
        Report {
            world: world.rules.name.clone(),
            title: world.presentation.title.clone(),
            seed: world.seed(),
            seconds: self.taken as f64 / f64::from(STEPS_PER_SECOND),
            beings: self.lives.len(),
            temperament: plan.answer("temperament", temperament::shown(world, &self.lives)),
            identity: plan.answer("identity", identity::recognised(world, &self.lives)),
            dithering: plan.answer("dithering", self.timeline.dithering(world)),
            monoculture: plan.answer("monoculture", Timeline::monoculture(&activities)),
            calm: plan.answer("calm", Timeline::calm(&activities)),
            bonds: plan.answer("bonds", self.encounters.against(control)),
            growth: plan.answer("growth", temperament::growth(world, &self.lives)),
            scenes_per_being_hour: if hours > 0.0 { self.encounters.joined() / hours } else { 0.0 },
            activities,
            events,
            trends: self.trends.trends(),
            warnings,
        }
    }
}
