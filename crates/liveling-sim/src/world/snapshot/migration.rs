//! Builds a world from a record, under rules that may differ from those it was taken with.
//!
//! Everything goes in through the doors that a running world uses, so no record can make a state
//! that the engine could not have reached.

use super::cell::{Cell, type_name};
use super::record::{self, Record};
use super::undo::{Taken, TakenValue};
use super::{LARGEST_COUNT, damaged};
use crate::Simulation;
use crate::mind::{ProgramId, Trigger, Watch};
use crate::motion::walkers::footing;
use crate::motion::{self, hands, inventory};
use crate::world::population::{self, LARGEST_SCALE};
use crate::world::{Refusal, RefusalKind, Rules, State, World, WorldMut, individuals, visitors};
use glam::Vec2;
use liveling_formula::{FieldId, KindId, Occupant, Row, Tick, Value};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What a loss is counted in: one, and several.
type Noun = [&'static str; 2];
const MEMBERS: Noun = ["member", "members"];
pub(super) const VALUES: Noun = ["value", "values"];
const ENTRIES: Noun = ["entry", "entries"];
pub(super) const RUNS: Noun = ["run", "runs"];
pub(super) const BONDS: Noun = ["bond", "bonds"];
pub(super) const MEMORIES: Noun = ["memory", "memories"];

/// A world on its way from a record.
pub(super) struct Migration<'a> {
    pub world: WorldMut<'a>,
    pub rules: &'a Rules,
    pub record: &'a Record,
    /// The recorded kinds that the rules still have.
    pub kinds: Vec<(KindId, &'a record::Kind)>,
    /// For each row, the fields that still need a value.
    unrolled: Vec<Vec<FieldId>>,
    /// The program that each of the record's outlines has become, as far as that was asked.
    pub successors: BTreeMap<u32, Option<ProgramId>>,
    /// Whether the rows of those who are lost are kept for them.
    reserves: bool,
    pub taken: Taken,
    /// How many were lost, by what they were.
    losses: BTreeMap<(Noun, String), usize>,
}

/// With what earlier edits have `taken`, this is one that a later edit may undo.
pub(super) fn migrate(
    record: &Record,
    rules: Arc<Rules>,
    taken: Option<Taken>,
) -> Result<(Simulation, Taken), Refusal> {
    let record = &*super::individuals::regroup(record, &rules);
    let mut simulation = vacant_world(record, rules)?;
    let world = simulation.write();
    let (rules, rows) = (world.rules, world.state.len());
    let known = record
        .kinds
        .iter()
        .filter(|kind| !kind.unlisted)
        .filter_map(|kind| Some((rules.kind_named(&kind.name)?, kind)));
    let mut migration = Migration {
        world,
        rules,
        record,
        kinds: known.collect(),
        unrolled: vec![Vec::new(); rows],
        successors: BTreeMap::new(),
        reserves: taken.is_some(),
        taken: taken.unwrap_or_default(),
        losses: BTreeMap::new(),
    };
    migration.run()?;
    let Migration { losses, taken, .. } = migration;
    let sentences = losses.into_iter().map(|((noun, which), count)| loss(count, noun, &which));
    simulation.losses = Some(sentences.collect());
    Ok((simulation, taken))
}

/// A sentence for so many of one thing that were lost.
pub(super) fn loss(count: usize, noun: Noun, which: &str) -> String {
    format!("{count} {} {which}", noun[usize::from(count > 1)])
}

/// A world with all the record's rows, and nobody in them.
fn vacant_world(record: &Record, rules: Arc<Rules>) -> Result<Simulation, Refusal> {
    let patches = if record.grows { 1 } else { record.scale as usize };
    let epoch = record.epoch_at(rules.clock.pace);
    let in_range = (1..=LARGEST_SCALE).contains(&record.scale)
        && record.kinds.iter().all(|kind| [kind.count.len(), kind.dealt.len()] == [patches; 2])
        && record.steps.max(epoch.unsigned_abs()).max(record.skip.unsigned_abs()) < LARGEST_COUNT;
    let beings = record.kinds.iter().flat_map(|kind| &kind.beings).map(|being| being.id);
    let mut ids: Vec<_> = beings.chain(record.unused.iter().copied()).collect();
    ids.sort_by_key(|id| id.row());
    if !in_range || ids.iter().enumerate().any(|(at, id)| id.row().index() != at) {
        return Err(damaged());
    }

    let mut state = State::new(&rules, record.seed, record.scale);
    (state.now, state.epoch, state.skip) = (Tick(record.steps), epoch, record.skip);
    (state.offset, state.corrections) = (record.offset, record.corrections());
    state.relations.off = !record.memory;
    let mut simulation = Simulation::of_state(state, rules);
    let mut world = simulation.write();
    if ids.len() > world.most_rows() {
        return Err(too_many(&world));
    }
    world.state.dealt = vec![0; world.land.patches as usize * world.rules.name_lists.len()];
    for id in &ids {
        let row = world.state.blank_row();
        world.locomotion.clear(row);
        world.state.rows.generation[row] = id.generation();
    }
    world.state.rows.vacant = record.unused.iter().map(|id| id.row()).collect();
    Ok(simulation)
}

impl Migration<'_> {
    fn run(&mut self) -> Result<(), Refusal> {
        let earlier = std::mem::take(&mut self.taken.values);
        self.carry_dials();
        self.carry_individuals();
        self.carry_beings()?;
        self.carry_fields()?;
        earlier.into_iter().for_each(|value| self.bring_back(value));
        self.carry_conditions();
        self.carry_stories();
        self.fill_in()?;
        self.carry_recollections();
        self.set_going();
        self.carry_running();
        self.send_absentees_away();
        for TakenValue { being, field, left } in &mut self.taken.values {
            let place = self.world.row(*being).zip(self.rules.field_named(&field.name));
            let place = place.filter(|_| left.is_some());
            *left = place.map(|(row, field)| Cell::of_field(&self.world, row, field));
        }
        Ok(())
    }

    pub fn lose(&mut self, noun: Noun, which: String) {
        *self.losses.entry((noun, which)).or_default() += 1;
    }

    fn carry_dials(&mut self) {
        let rules = self.rules;
        for record::Dial { name, of, value } in &self.record.dials {
            let Some(index) = rules.dials.iter().position(|dial| dial.name == *name) else {
                self.lose(VALUES, format!("of the dial `{name}`, which is gone"));
                continue;
            };
            let dial = &rules.dials[index];
            let fits = |value: &Value| {
                let within = |[low, high]: [f64; 2]| (low..=high).contains(&value.raw());
                *of == type_name(&dial.of, false, rules.flat)
                    && !value.is_none()
                    && dial.range.is_none_or(within)
                    && (!dial.whole || value.raw().fract() == 0.0)
            };
            match value.value(&mut self.world, &dial.of).filter(fits) {
                Some(value) => self.world.state.dials[index] = value,
                None => self.lose(VALUES, format!("that the dial `{name}` no longer takes")),
            }
        }
    }

    fn carry_beings(&mut self) -> Result<(), Refusal> {
        for kind in &self.record.kinds {
            let id = self.rules.kind_named(&kind.name).filter(|_| !kind.unlisted);
            for being in &kind.beings {
                match id {
                    Some(id) => self.carry_being(id, being).ok_or_else(damaged)?,
                    None if kind.kept => return Err(is_kept(kind, "it is gone")),
                    None => self.drop_being(kind, being.id.row()),
                }
            }
        }
        let world = &mut self.world;
        for &(id, kind) in &self.kinds {
            for (patch, &dealt) in (0..world.land.patches).zip(&kind.dealt) {
                let dealer = population::name_counter(world, id, patch);
                world.state.dealt[dealer] = world.state.dealt[dealer].max(dealt);
            }
            for being in &kind.beings {
                if let Some(load) = being.holding.and_then(|load| world.row(load)) {
                    hands::pick_up(world, being.id.row(), load);
                }
                // What no longer fits lies where its owner is.
                for item in being
                    .inventory
                    .iter()
                    .filter(|&&it| world.row(it).is_some())
                    .collect::<Vec<_>>()
                {
                    inventory::stow(world, being.id.row(), item.row());
                }
                let line = |id: &str| world.rules.speech.lines.iter().position(|it| it.id == id);
                let said: Vec<_> = being
                    .said
                    .iter()
                    .filter_map(|(id, from)| Some((line(id)? as u16, Tick(*from))))
                    .collect();
                world.state.talk.resting.extend((!said.is_empty()).then_some((being.id, said)));
            }
        }
        let visitors =
            self.record.visitors.iter().filter(|visitor| world.row(visitor.id).is_some());
        world.state.visitors = visitors.map(|visitor| (visitor.name.clone(), visitor.id)).collect();
        Ok(())
    }

    fn carry_being(&mut self, kind: KindId, being: &record::Being) -> Option<()> {
        let (world, row) = (&mut self.world, being.id.row());
        let vector = |parts: [f32; 2]| Value::from(Vec2::from(parts)).vector();
        let patch = being.patch.min(world.land.patches - 1);
        let State { rows, motion, company, .. } = &mut world.state;
        (rows.kind[row], rows.name[row]) = (kind, being.ordinal);
        rows.counted[row] = being.counted;
        rows.patch[row] = patch;
        motion.position[row] = vector(being.position)?;
        motion.velocity[row] = vector(being.velocity)?;
        motion.bearing[row].heading = vector(being.heading)?.normalize_or(Vec2::X);
        if being.rested > 0 {
            company.rested[row] = Tick(being.rested);
        }
        population::register(world, row);
        world.state.hosted.extend(being.hosted.then(|| (row, Default::default())));
        world.state.hidden.extend(being.hidden_from.clone().map(|others| (being.id, others)));
        being.floor.inspect(|&floor| footing::choose_floor(world, row, floor));
        // An edit of its list would otherwise deal it another name.
        if let Some(name) = being.name.clone().filter(|_| being.name != world.listed_name(row)) {
            world.state.kept_names.insert(being.id, name);
        }
        self.unrolled[row] = self.rules.kinds[kind.index()].rolls.clone();
        Some(())
    }

    fn drop_being(&mut self, kind: &record::Kind, row: Row) {
        let rows = &mut self.world.state.rows;
        rows.generation[row] = rows.generation[row].wrapping_add(1);
        if self.reserves { &mut rows.reserved } else { &mut rows.vacant }.push(row);
        let fate = if kind.unlisted { "that it no longer lists" } else { "which is gone" };
        self.lose(MEMBERS, format!("of the kind `{}`, {fate}", kind.name));
    }

    fn carry_fields(&mut self) -> Result<(), Refusal> {
        let rules = self.rules;
        for (id, kind) in self.kinds.clone() {
            for recorded in &kind.fields {
                let record::Field { name, of, values, at_birth } = recorded;
                let stored = |field: &FieldId| rules.kinds[id.index()].rolls.contains(field);
                let field = rules.field_named(name).filter(stored).map(|id| {
                    let field = &rules.fields[id.index()];
                    (id, type_name(&field.of, field.most.is_some(), rules.flat))
                });
                for (at, (being, cell)) in kind.beings.iter().zip(values).enumerate() {
                    let which = match &field {
                        Some((field, now)) if now == of => {
                            self.carry_origin(being.id.row(), *field, at_birth.get(at).copied());
                            if self.carry_value(being.id.row(), *field, cell) {
                                continue;
                            }
                            format!("that the field `{name}` no longer takes")
                        }
                        Some((_, now)) => {
                            format!("of the field `{name}`, retyped from {of} to {now}")
                        }
                        None => format!("of the field `{name}`, which is gone"),
                    };
                    if kind.kept && (of.ends_with("text") || of.ends_with("date")) {
                        return Err(is_kept(
                            kind,
                            &format!("its field `{name}` is gone or changed"),
                        ));
                    }
                    self.lose(VALUES, which);
                    if self.reserves {
                        let left =
                            field.as_ref().is_some_and(|it| it.1 == *of).then_some(Cell::None);
                        let field = recorded.only(&[at]);
                        self.taken.values.push(TakenValue { being: being.id, field, left });
                    }
                }
            }
        }
        Ok(())
    }

    /// The row's stored field of this name and type.
    pub fn field(&self, row: Row, name: &str, of: &str) -> Option<FieldId> {
        let id =
            self.rules.field_named(name).filter(|id| self.world.kind(row).rolls.contains(id))?;
        let field = &self.rules.fields[id.index()];
        (type_name(&field.of, field.most.is_some(), self.rules.flat) == of).then_some(id)
    }

    /// Gives back a value that an earlier edit took, or keeps it for a later one.
    fn bring_back(&mut self, mut value: TakenValue) {
        let record::Field { name, of, values, at_birth } = &value.field;
        let row = self.world.row(value.being);
        if let Some((row, field)) = row.and_then(|row| Some((row, self.field(row, name, of)?))) {
            let now = Cell::of_field(&self.world, row, field);
            let is_blank = self.unrolled[row].contains(&field);
            if !is_blank && value.left.as_ref().is_some_and(|left| *left != now) {
                return;
            }
            self.carry_origin(row, field, at_birth.first().copied());
            if values.iter().all(|cell| self.carry_value(row, field, cell)) {
                return;
            }
            value.left = Some(Cell::None);
        }
        self.taken.values.push(value);
    }

    fn carry_origin(&mut self, row: Row, field: FieldId, at_birth: Option<f64>) {
        let rule = self.world.kind(row).fields[field.index()].as_ref();
        if let Some((rule, at_birth)) = rule.filter(|rule| rule.drift.is_some()).zip(at_birth) {
            let at_birth = rule.admit(at_birth.into());
            self.world.state.fields[field.index()].of_mut(row)[1] = at_birth;
        }
    }

    /// Whether the field now holds all that it did. A number is brought into range, a list keeps
    /// the last items that fit, and anything else that does not fit is left to be rolled.
    pub fn carry_value(&mut self, row: Row, id: FieldId, cell: &Cell) -> bool {
        let (world, field) = (&mut self.world, &self.rules.fields[id.index()]);
        let whole = match (cell, field.most) {
            (Cell::List(items), Some(_)) => {
                let values: Vec<_> =
                    items.iter().map(|item| item.value(world, &field.of)).collect();
                world.state.fields[id.index()].clear(row);
                values.iter().flatten().for_each(|&value| world.push_item(row, id, value));
                world.list(row, id).iter().copied().map(Some).eq(values)
            }
            (_, Some(_)) => return false,
            (_, None) => {
                let optional = world.kind(row).fields[id.index()].iter().any(|rule| rule.optional);
                let value = cell.value(world, &field.of);
                let Some(value) = value.filter(|value| optional || !value.is_none()) else {
                    return *cell == Cell::None;
                };
                world.set_field(row, id, value);
                world.state.fields[id.index()].of(row)[0] == value
            }
        };
        if let Some(unrolled) = self.unrolled.get_mut(row.index()) {
            unrolled.retain(|&other| other != id);
        }
        whole
    }

    fn carry_conditions(&mut self) {
        for (reaction, watches) in
            self.rules.reactions.iter().zip(&mut self.world.state.minds.watches)
        {
            let watched = matches!(reaction.trigger, Trigger::Watch(_));
            let own = self.record.conditions.iter().filter(|c| watched && c.rule == reaction.name);
            watches.extend(own.map(|condition| Watch {
                being: condition.being,
                other: condition.other.into(),
                due: condition.due.map_or(Tick::NEVER, Tick),
            }));
            watches.sort_by_key(|watch| (watch.being.row(), watch.other.0));
        }
    }

    fn carry_stories(&mut self) {
        let stories = &mut self.world.state.stories;
        stories.clone_from(&self.record.stories);
        stories.align(&self.rules.plots);
        for _ in stories.told_count()..self.record.stories.told_count() {
            self.lose(ENTRIES, "in biographies, whose story is gone or has other events".into());
        }
    }

    /// Rolls what is new and places who is new, in the order of a spawn, so that each formula finds
    /// what it would have found then.
    fn fill_in(&mut self) -> Result<(), Refusal> {
        let world = &mut self.world;
        world
            .occupied()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|row| motion::update_limits(world, row));
        let mut born = Vec::new();
        for patch in 0..world.land.patches {
            for &id in &self.rules.spawn_order {
                for (index, row) in
                    Vec::from_iter(world.kind_index.of(patch, id).iter()).into_iter().enumerate()
                {
                    population::roll_fields(world, row, index, &self.unrolled[row], &[]);
                    let stored = &self.rules.kinds[id.index()].rolls;
                    stored.iter().for_each(|&field| world.restart_rate(row, field));
                }
                individuals::place(world, id, patch, &mut born);
                let more = population::count_of(world, id, patch)
                    - self.record.count(&self.rules.kinds[id.index()].key, patch);
                if world.state.len() as f64 + more > world.most_rows() as f64 {
                    return Err(too_many(world));
                }
                for _ in 0..more as usize {
                    population::place_by_count(world, id, patch);
                }
            }
        }
        individuals::introduce(world, &born, |_| true);
        for (row, fields) in
            self.unrolled.iter().enumerate().filter(|it| !born.is_empty() && !it.1.is_empty())
        {
            individuals::introduce(world, &[Row::at(row)], |field| fields.contains(&field));
        }
        Ok(())
    }

    /// Moves the old inhabitants off ground that is gone or built on, and wakes them.
    fn set_going(&mut self) {
        let world = &mut self.world;
        for (_, recorded) in &self.kinds {
            for id in recorded.beings.iter().map(|being| being.id) {
                let row = id.row();
                if !world.is_carried(row) {
                    motion::place(world, row, world.state.motion.position[row].into());
                }
                if world.kind(row).chooser.is_some() {
                    world.state.minds.wake[row] = world.now();
                }
            }
        }
    }

    fn send_absentees_away(&mut self) {
        let world = &mut self.world;
        for record::Visitor { id, left, .. } in &self.record.visitors {
            let is_visitor = |row: Row| world.state.rows.kind[row] == world.rules.visitor;
            if let Some(left) = left.filter(|_| world.row(*id).is_some_and(is_visitor)) {
                visitors::send_away(world, *id, Tick(left));
            }
        }
        let World { state: State { rows, .. }, vacated, .. } = world.readable;
        if self.reserves { &mut rows.reserved } else { &mut rows.vacant }.append(vacated);
    }
}

fn is_kept(kind: &record::Kind, but: &str) -> Refusal {
    Refusal::new(
        RefusalKind::Incompatible,
        format!(
            "the kind `{}` is `kept`, but in the world's files {but}. Put that back; or, to lose it, \
         first open this with nothing changed but `kept`",
            kind.name
        ),
    )
}

fn too_many(world: &World) -> Refusal {
    let most = world.most_rows();
    Refusal::new(
        RefusalKind::Full,
        format!("under these rules the world would have more than {most} beings and things"),
    )
}
