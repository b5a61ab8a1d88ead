//! Fills a world from its seed, and lets beings and things come and go.

use super::{Argument, FieldId, Id, KindId, Moment, Refusal, Row, Rules, State, World};
use crate::formula::{Dice, Expr, Scope, Value};
use crate::mind::CREATED;
use crate::motion::Locomotion;
use crate::space::{Land, Layer, Rosters};
use glam::Vec2;
use std::sync::Arc;

/// The most beings and things in one world.
pub(crate) const MOST_ROWS: usize = 4_000_000;
/// The most values in all their fields, which is 2 GB.
const MOST_CELLS: usize = 250_000_000;
pub(super) const LARGEST_SCALE: u32 = 100_000;

/// What makes one world differ from another of the same rules. Start from the default, whose seed
/// and scale are 1: `Options::default().with_seed(7)`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Decides every roll.
    pub seed: u64,
    /// How many patches to lay out, or how many times larger to make the one.
    pub scale: u32,
    /// Dials to set before anyone is placed, by name.
    pub dials: Vec<(String, Argument)>,
    /// Whether beings keep bonds and memories. Without them, a world shows what they add.
    pub memory: bool,
    /// The date at its first step.
    pub clock: Moment,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 1, scale: 1, dials: Vec::new(), memory: true, clock: Moment::default() }
    }
}

impl Options {
    /// With this [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// With this [`scale`](Self::scale).
    #[must_use]
    pub fn with_scale(self, scale: u32) -> Self {
        Self { scale, ..self }
    }

    /// With one more of the [`dials`](Self::dials).
    #[must_use]
    pub fn with_dial(mut self, name: &str, value: impl Into<Argument>) -> Self {
        self.dials.push((name.into(), value.into()));
        self
    }

    /// With or without [`memory`](Self::memory).
    #[must_use]
    pub fn with_memory(self, memory: bool) -> Self {
        Self { memory, ..self }
    }

    /// With this [`clock`](Self::clock).
    #[must_use]
    pub fn with_clock(self, clock: Moment) -> Self {
        Self { clock, ..self }
    }
}

impl World {
    /// Rolls and places everyone.
    ///
    /// # Errors
    ///
    /// If an option is out of range, the world would be too large, or its ground has no way to walk.
    pub fn spawn(rules: Arc<Rules>, options: Options) -> Result<Self, Refusal> {
        let scale = options.scale;
        if !(1..=LARGEST_SCALE).contains(&scale) {
            return Err(Refusal(format!(
                "the scale must be from 1 to {LARGEST_SCALE}, not {scale}"
            )));
        }
        let Moment { seconds, offset } = options.clock.to_string().parse()?;
        let mut world = Self::around_state(State::new(&rules, options.seed, scale), rules.clone());
        (world.state.epoch, world.state.offset) = (seconds, offset);
        world.state.dealt = vec![0; world.land.patches as usize * rules.name_lists.len()];
        world.state.recollections.off = !options.memory;
        for (name, value) in &options.dials {
            world.set_dial(name, value)?;
        }

        let too_many = |world: &Self, count: f64| {
            let most = world.most_rows();
            Refusal(format!(
                "at scale {scale} this world has {count:.0} or more beings and things; the most is {most}"
            ))
        };
        let fixed: f64 = rules.entrances.iter().map(|&kind| world.wanted(kind, 0)).sum();
        let fixed = fixed * f64::from(world.land.patches);
        if fixed > world.most_rows() as f64 {
            return Err(too_many(&world, fixed));
        }
        let patches = world.land.patches;
        for (round, patch) in (0..2).flat_map(|round| (0..patches).map(move |it| (round, it))) {
            world.survey_site(patch)?;
            for &kind in &rules.entrances {
                if world.round_of(kind) != round {
                    continue;
                }
                let count = world.wanted(kind, patch);
                // Some counts depend on what is already placed, so the rest are judged from these.
                let so_far = world.state.len() as f64 + count;
                let total = so_far * f64::from(world.land.patches) / f64::from(patch + 1);
                if total > world.most_rows() as f64 {
                    return Err(too_many(&world, total));
                }
                for _ in 0..count as usize {
                    world.place_by_count(kind, patch);
                }
            }
        }
        world.sense();
        Ok(world)
    }

    /// Builds all that follows from a state.
    pub(super) fn around_state(mut state: State, rules: Arc<Rules>) -> Self {
        state.stories.align(&rules.plots);
        let land = Land::new(rules.ground, state.scale, rules.flat);
        let cells: u32 = rules.fields.iter().map(|field| field.width).sum();
        let mut world = Self {
            rosters: Rosters::new(land.patches, rules.kinds.len()),
            layers: rules.layers.iter().map(|_| Layer::default()).collect(),
            widest_solid: 0.0,
            headcount: vec![0; rules.kinds.len()],
            census: vec![0; rules.texts.len()],
            vacated: Vec::new(),
            most_rows: MOST_ROWS.min(MOST_CELLS / cells.max(1) as usize),
            overruns: Default::default(),
            losses: None,
            taken: Default::default(),
            is_away: false,
            welcome: None,
            veil: Default::default(),
            freed_texts: Default::default(),
            chronicle: Default::default(),
            thinking: Default::default(),
            casting: Default::default(),
            moving: Default::default(),
            land,
            locomotion: Locomotion::new(state.len()),
            state,
            rules,
        };
        for row in world.occupied().collect::<Vec<_>>() {
            world.enrol(row);
        }
        world.restore_claims();
        world
    }

    pub(super) fn most_rows(&self) -> usize {
        self.most_rows
    }

    pub(super) fn wanted(&self, kind: KindId, patch: u32) -> f64 {
        let kind = &self.rules.kinds[kind.index()];
        let times = if self.rules.ground.grows && !kind.placed { self.state.scale } else { 1 };
        self.patch_scope(patch).number(&kind.count).round().max(0.0) * f64::from(times)
    }

    pub(crate) fn is_occupied(&self, row: Row) -> bool {
        self.state.rows.kind[row] != KindId::VACANT
    }

    pub(crate) fn occupied(&self) -> impl Iterator<Item = Row> {
        (0..self.state.len()).map(Row::at).filter(|&row| self.is_occupied(row))
    }

    pub(super) fn enrol(&mut self, row: Row) {
        let kind = self.state.rows.kind[row];
        self.rosters.insert(self.state.rows.patch[row], kind, row);
        self.headcount[kind.index()] += 1;
        self.census[self.state.minds.doing[row].index()] += 1;
        self.disturb(kind);
    }

    /// Dice that stay the same for a being's whole life.
    pub(crate) fn own_dice(&self, row: Row) -> Dice {
        self.kind(row).seed.map_or_else(|| self.dice().with(self.id(row).number()), Dice::new)
    }

    pub(super) fn place_by_count(&mut self, kind: KindId, patch: u32) {
        if let Some(id) = self.create(kind, patch, None, &[]) {
            self.state.rows.counted[id.row().index()] = true;
        }
    }

    /// Rolls and places one more. A value that is `given`, and is not none, takes the place of its
    /// field's roll. Gives nothing if the world is full.
    pub(crate) fn create(
        &mut self,
        kind_id: KindId,
        patch: u32,
        at: Option<Vec2>,
        given: &[(FieldId, Value)],
    ) -> Option<Id> {
        if self.state.rows.vacant.is_empty() && self.state.len() >= self.most_rows() {
            return None;
        }
        let rules = self.rules.clone();
        let kind = &rules.kinds[kind_id.index()];
        let index = self.rosters.of(patch, kind_id).len();
        let row = self.state.blank_row();
        self.locomotion.clear(row);
        (self.state.rows.kind[row], self.state.rows.patch[row]) = (kind_id, patch);
        self.deal_name(row);
        self.state.motion.position[row] = self.land.centre(patch);
        self.enrol(row);

        self.roll_fields(row, index, &kind.rolls[..kind.early_rolls], given);
        self.enter(row, index, at);
        self.roll_fields(row, index, &kind.rolls[kind.early_rolls..], given);
        // A rate may read fields that were rolled after its own.
        kind.rolls.iter().for_each(|&field| self.restart_rate(row, field));

        if kind.chooser.is_some() {
            self.state.minds.wake[row] = self.now();
        }
        let id = self.id(row);
        self.notify(CREATED, &[id], self.now());
        Some(id)
    }

    /// Places one who comes into the world: `at` a point, or else where their kind says.
    pub(super) fn enter(&mut self, row: Row, index: usize, at: Option<Vec2>) {
        let rules = self.rules.clone();
        let kind = &rules.kinds[self.state.rows.kind[row].index()];
        let eval = |world: &Self, formula| world.at_birth(row, index, formula);
        let anywhere = || self.land.spot(self.state.rows.patch[row], self.own_dice(row));
        let at = at.or_else(|| eval(self, &kind.at).vector()).unwrap_or_else(anywhere);
        self.place(row, at);
        let facing = kind.facing.as_ref().and_then(|facing| eval(self, facing).vector());
        self.set_off(row, facing.and_then(Vec2::try_normalize));
    }

    /// `index` is how many of its kind came before it in its patch.
    pub(super) fn at_birth(&self, row: Row, index: usize, formula: &Expr) -> Value {
        let (dice, locals) = (Some(self.own_dice(row)), [Value::from(index as f64)]);
        Scope { dice, locals: &locals, ..self.scope(row) }.eval(formula)
    }

    /// Gives these fields their starting values.
    pub(super) fn roll_fields(
        &mut self,
        row: Row,
        index: usize,
        fields: &[FieldId],
        given: &[(FieldId, Value)],
    ) {
        let rules = self.rules.clone();
        let kind = &rules.kinds[self.state.rows.kind[row].index()];
        for &field in fields {
            let given = given.iter().find(|given| given.0 == field && !given.1.is_none());
            for start in kind.fields[field.index()].iter().flat_map(|rule| &rule.start) {
                let value = given.map_or_else(|| self.at_birth(row, index, start), |given| given.1);
                match rules.fields[field.index()].most {
                    Some(_) => self.push_item(row, field, value),
                    None => self.set_field(row, field, value),
                }
            }
        }
        self.revise_limits(row);
    }

    /// Where the state counts the names that a patch has dealt from this kind's list.
    pub(super) fn dealer(&self, kind: KindId, patch: u32) -> usize {
        patch as usize * self.rules.name_lists.len() + self.rules.kinds[kind.index()].names
    }

    /// Passes over any name that someone in the patch has kept from an earlier list.
    fn deal_name(&mut self, row: Row) {
        let patch = self.state.rows.patch[row];
        let dealer = self.dealer(self.state.rows.kind[row], patch);
        for _ in 0..=self.state.kept_names.len() {
            let state = &mut self.state;
            state.rows.name[row] = state.dealt[dealer];
            state.dealt[dealer] = state.dealt[dealer].wrapping_add(1);
            let (kept, patches) = (&self.state.kept_names, &self.state.rows.patch);
            let name = (!kept.is_empty()).then(|| self.listed_name(row)).flatten();
            if !kept
                .iter()
                .any(|(id, kept)| patches[id.row()] == patch && Some(kept) == name.as_ref())
            {
                return;
            }
        }
    }

    /// Takes a being or thing out of the world, after its clean-up has run.
    pub(crate) fn remove(&mut self, id: Id) {
        let Some(row) = self.row(id) else { return };
        self.interrupt(row);
        self.put_down(row, None);
        if let Some(holder) = self.state.hands.holder[row] {
            self.put_down(holder.row(), None);
        }
        self.state.cues.forget(id);
        self.state.visitors.retain(|visitor| visitor.1 != id);
        self.chronicle.remember(id, self.name(row), self.is_secret(self.given_name(row)));
        self.state.kept_names.remove(&id);
        self.state.hosted.remove(&row);

        let kind = self.state.rows.kind[row];
        self.rosters.remove(self.state.rows.patch[row], kind, row);
        self.headcount[kind.index()] -= 1;
        self.census[self.state.minds.doing[row].index()] -= 1;
        self.disturb(kind);
        self.note_solid(row);
        self.state.minds.clear(row);
        self.state.rows.kind[row] = KindId::VACANT;
        self.state.rows.generation[row] = self.state.rows.generation[row].wrapping_add(1);
        self.vacated.push(row);
    }

    pub(super) fn recycle(&mut self) {
        self.state.rows.vacant.append(&mut self.vacated);
    }
}
