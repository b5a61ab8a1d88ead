//! Fills a world from its seed, and lets beings and things come and go.

use super::{Argument, Moment, Refusal, Rules, World, hull};
use crate::eval::Scope;
use crate::mind::{CREATED, activity, offers, reaction, resuming};
use crate::motion::walkers::{footing, navmesh};
use crate::motion::{self, hands, inventory, solids};
use crate::social::speech;
use crate::space::nearby;
use crate::world::{RefusalKind, WorldMut, dial, individuals, privacy, texts};
use glam::Vec2;
use liveling_formula::{Expr, FieldId, Id, KindId, Occupant, Point, Row, Value};
use std::iter::repeat;

/// The most beings and things in one world.
pub const MOST_ROWS: usize = 4_000_000;
/// The most values in all their fields, which is 2 GB.
const MOST_CELLS: usize = 250_000_000;
pub(crate) const LARGEST_SCALE: u32 = 100_000;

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

/// Fills an empty world from its seed.
pub(crate) fn populate(world: &mut WorldMut, options: &Options) -> Result<(), Refusal> {
    let (rules, scale, patches) = (world.rules, world.state.scale, world.land.patches);
    let Moment { seconds, offset } = rules.clock.opening(options.clock.to_string().parse()?);
    (world.state.epoch, world.state.offset) = (seconds, offset);
    world.state.dealt = vec![0; patches as usize * rules.name_lists.len()];
    world.state.relations.off = !options.memory;
    for (name, value) in &options.dials {
        dial::set(world, name, value)?;
    }
    let most = world.most_rows();
    let admit = |count: f64| match count > most as f64 {
        true => Err(Refusal::new(
            RefusalKind::Full,
            format!(
                "at scale {scale} this world has {count:.0} or more beings and things; the most is {most}"
            ),
        )),
        false => Ok(()),
    };
    let fixed: f64 = rules.spawn_order.iter().map(|&kind| count_of(world, kind, 0)).sum();
    admit((fixed + rules.individuals.len() as f64) * f64::from(patches))?;
    let mut named = Vec::new();
    // Each kind that is moved in another way than the last is placed in all patches before the
    // next, so that a run of rows has the same work to be done.
    let manner = |kind: &KindId| {
        let mover = &rules.kinds[kind.index()].mover;
        (mover.moves, mover.heeds)
    };
    for round in 0..2 {
        navmesh::prepare(world)?;
        let kinds = rules.spawn_order.iter().copied();
        let kinds: Vec<_> = kinds.filter(|&kind| navmesh::round_of(world, kind) == round).collect();
        for alike in kinds.chunk_by(|one, next| manner(one) == manner(next)) {
            let earlier = world.state.len() as f64;
            for (patch, &kind) in (0..patches).flat_map(|it| repeat(it).zip(alike)) {
                individuals::place(world, kind, patch, &mut named);
                let count = count_of(world, kind, patch);
                // Some counts depend on what is already placed, so the rest are judged from these.
                let so_far = world.state.len() as f64 + count - earlier;
                admit(earlier + so_far * f64::from(patches) / f64::from(patch + 1))?;
                for _ in 0..count as usize {
                    place_by_count(world, kind, patch);
                }
            }
        }
    }
    individuals::introduce(world, &named, |_| true);
    nearby::rebuild(world);
    Ok(())
}

/// How many beings and things a world of these rules can hold.
pub(super) fn capacity(rules: &Rules) -> usize {
    let cells: u32 = rules.fields.iter().map(|field| field.width).sum();
    MOST_ROWS.min(MOST_CELLS / cells.max(1) as usize)
}

pub(crate) fn count_of(world: &World, kind: KindId, patch: u32) -> f64 {
    let kind = &world.rules.kinds[kind.index()];
    let times = if world.rules.ground.grows && !kind.placed { world.state.scale } else { 1 };
    world.patch_scope(patch).number(&kind.count).round().max(0.0) * f64::from(times)
}

pub(crate) fn register(world: &mut World, row: Row) {
    let kind = world.state.rows.kind[row];
    world.kind_index.insert(world.state.rows.patch[row], kind, row);
    world.headcount[kind.index()] += 1;
    let span = &mut world.spans[kind.index()];
    *span = hull(span.clone(), row.index()..row.index() + 1);
    world.activity_counts[world.state.minds.doing[row].index()] += 1;
    offers::note_presence(world, row, true);
    nearby::invalidate(world, row);
}

pub(crate) fn place_by_count(world: &mut WorldMut, kind: KindId, patch: u32) {
    if let Some(id) = create(world, kind, patch, None, &[]) {
        world.state.rows.counted[id.row().index()] = true;
    }
}

/// Rolls and places one more. A value that is `given`, and is not none, takes the place of its
/// field's roll. Gives nothing if the world is full.
pub(crate) fn create(
    world: &mut WorldMut,
    kind: KindId,
    patch: u32,
    at: Option<Point>,
    given: &[(FieldId, Value)],
) -> Option<Id> {
    let row = make_room(world, kind, patch)?;
    Some(give_birth(world, row, at, given))
}

/// A row for one more of a kind, unless the world is full.
pub(super) fn make_room(world: &mut WorldMut, kind: KindId, patch: u32) -> Option<Row> {
    if world.state.rows.vacant.is_empty() && world.state.len() >= world.most_rows() {
        return None;
    }
    let row = world.state.blank_row();
    world.locomotion.clear(row);
    (world.state.rows.kind[row], world.state.rows.patch[row]) = (kind, patch);
    Some(row)
}

pub(super) fn give_birth(
    world: &mut WorldMut,
    row: Row,
    at: Option<Point>,
    given: &[(FieldId, Value)],
) -> Id {
    let (rules, kind_id, patch) =
        (world.rules, world.state.rows.kind[row], world.state.rows.patch[row]);
    let kind = &rules.kinds[kind_id.index()];
    let index = world.kind_index.of(patch, kind_id).len();
    deal_name(world, row);
    world.state.motion.position[row] = world.land.centre(patch);
    register(world, row);
    roll_fields(world, row, index, &kind.rolls[..kind.early_rolls], given);
    enter(world, row, index, at);
    roll_fields(world, row, index, &kind.rolls[kind.early_rolls..], given);
    // A rate may read fields that were rolled after its own.
    kind.rolls.iter().for_each(|&field| world.restart_rate(row, field));

    if kind.chooser.is_some() {
        world.state.minds.wake[row] = world.now();
    }
    let id = world.id(row);
    reaction::notify(world, CREATED, &[id], world.now());
    id
}

/// Places one who comes into the world: `at` a point, or else where their kind says.
pub(crate) fn enter(world: &mut WorldMut, row: Row, index: usize, at: Option<Point>) {
    let anywhere = || world.land.spot(world.state.rows.patch[row], world.own_dice(row)).into();
    let own = || {
        let formula = individuals::placing(world, row).0;
        at_birth(world, row, index, formula).point().map(|it| starting_point(world, row, it))
    };
    let at = at.or_else(own).unwrap_or_else(anywhere);
    motion::place(world, row, at);
    let facing =
        individuals::placing(world, row).1.and_then(|it| at_birth(world, row, index, it).vector());
    motion::set_initial_velocity(world, row, facing.and_then(Vec2::try_normalize));
}

/// What the value of a row's `at` means. A fixed point is in its own patch. A kind's `floor` counts
/// for more than the height of its `at`, but for less than an individual's.
pub(super) fn starting_point(world: &World, row: Row, mut at: Point) -> Point {
    if individuals::placing(world, row).0.known().is_some() {
        at.at += world.land.shift(world.state.rows.patch[row]);
    }
    let own = at.height.filter(|_| individuals::of(world, row).is_some_and(|it| it.at.is_some()));
    Point { height: own.or(world.kind(row).mover.floor).or(at.height), ..at }
}

/// `index` is how many of its kind came before it in its patch.
pub(crate) fn at_birth(world: &World, row: Row, index: usize, formula: &Expr) -> Value {
    birth_scope(world, row, &[Value::from(index as f64)]).eval(formula)
}

fn birth_scope<'a>(world: &'a World, row: Row, locals: &'a [Value]) -> Scope<'a> {
    Scope { dice: Some(world.own_dice(row)), locals, ..world.scope(row) }
}

/// Gives these fields their starting values.
pub(crate) fn roll_fields(
    world: &mut WorldMut,
    row: Row,
    index: usize,
    fields: &[FieldId],
    given: &[(FieldId, Value)],
) {
    let rules = world.rules;
    for &field in fields {
        let given = given.iter().find(|given| given.0 == field && !given.1.is_none());
        for start in individuals::starts(rules, world, row, field) {
            let value = match given {
                Some(given) => given.1,
                None => {
                    let locals = [Value::from(index as f64)];
                    texts::prepare(&birth_scope(world, row, &locals), start).store(world)
                }
            };
            match rules.fields[field.index()].most {
                Some(_) => world.push_item(row, field, value),
                None => world.set_field(row, field, value),
            }
        }
    }
    motion::update_limits(world, row);
}

/// Where the state counts the names that a patch has dealt from this kind's list.
pub(crate) fn name_counter(world: &World, kind: KindId, patch: u32) -> usize {
    patch as usize * world.rules.name_lists.len() + world.rules.kinds[kind.index()].names
}

/// Passes over any name that someone in the patch has kept from an earlier list.
fn deal_name(world: &mut WorldMut, row: Row) {
    let patch = world.state.rows.patch[row];
    let dealer = name_counter(world, world.state.rows.kind[row], patch);
    for _ in 0..=world.state.kept_names.len() {
        let state = &mut world.state;
        state.rows.name[row] = state.dealt[dealer];
        state.dealt[dealer] = state.dealt[dealer].wrapping_add(1);
        let (kept, patches) = (&world.state.kept_names, &world.state.rows.patch);
        let name = (!kept.is_empty()).then(|| world.listed_name(row)).flatten();
        if !kept.iter().any(|(id, kept)| patches[id.row()] == patch && Some(kept) == name.as_ref())
        {
            return;
        }
    }
}

/// Takes a being or thing out of the world, after its clean-up has run.
pub(crate) fn remove(world: &mut WorldMut, id: Id) {
    let Some(row) = world.row(id) else { return };
    activity::interrupt(world, row);
    resuming::abandon(world, row);
    hands::put_down(world, row, None);
    inventory::spill(world, row);
    hands::release(world, row);
    speech::forget(world, id);
    footing::take_off_mesh(world, row);
    let world = &mut *world.readable;
    world.state.cues.forget(id);
    world.performing.clear(row);
    world.state.visitors.retain(|visitor| visitor.1 != id);
    world.event_log.remember(id, world.name(row), privacy::is_secret(world, world.given_name(row)));
    world.state.kept_names.remove(&id);
    world.state.hosted.remove(&row);
    world.state.hidden.remove(&id);

    let kind = world.state.rows.kind[row];
    world.kind_index.remove(world.state.rows.patch[row], kind, row);
    world.headcount[kind.index()] -= 1;
    world.activity_counts[world.state.minds.doing[row].index()] -= 1;
    offers::note_presence(world, row, false);
    nearby::invalidate(world, row);
    solids::note_solid(world, row);
    world.state.minds.clear(row);
    world.state.rows.kind[row] = KindId::VACANT;
    world.state.rows.generation[row] = world.state.rows.generation[row].wrapping_add(1);
    world.vacated.push(row);
}

pub(crate) fn recycle_rows(world: &mut World) {
    world.state.rows.vacant.append(&mut world.vacated);
}
