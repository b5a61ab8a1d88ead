//! Reads `[schedules]`, and a kind's `schedule`.

use super::clock;
use crate::formulas::context::Context;
use crate::reader::Reader;
use crate::syntax::tree::{Entry, Node};
use liveling_formula::{ActivityId, Expr, Fold, KindId, KindSet, Type};
use liveling_sim::mind::{Hours, Schedule, Slot};

/// A kind's key, and the option of a mind that stands for whatever its schedule has for now.
pub(crate) const SCHEDULE: &str = "schedule";

pub(crate) fn declare<'t>(reader: &mut Reader<'t>, schedules: Option<&'t Node>) {
    reader.schedules = reader.named(schedules);
}

fn hours(schedule: &Entry) -> impl Iterator<Item = &Entry> {
    schedule.node.entries().iter().filter(|hour| hour.key != "like" && !hour.node.is_off())
}

/// An hour is the name of an activity, or a table.
fn doing(hour: &Entry) -> Option<&Node> {
    if hour.node.is_table() { hour.node.get("do") } else { Some(&hour.node) }
}

fn hours_of<'t>(reader: &Reader<'t>, activity: ActivityId) -> Vec<&'t Entry> {
    let name = &*reader.activities[activity.index()].key;
    let all = reader.schedules.iter().flat_map(|&schedule| hours(schedule));
    all.filter(|hour| doing(hour).and_then(Node::text) == Some(name)).collect()
}

/// The kinds that a schedule may send to an activity.
pub(crate) fn takers(reader: &Reader, activity: ActivityId) -> KindSet {
    if hours_of(reader, activity).is_empty() { KindSet::EMPTY } else { reader.kinds_with(SCHEDULE) }
}

fn context(reader: &Reader) -> Context {
    let keepers = reader.kinds_with(SCHEDULE);
    Context {
        lenient: true,
        ..Context::of(if keepers.is_empty() { reader.every_kind() } else { keepers })
    }
}

/// The type of the places that the schedules give an activity, if they give it any.
pub(crate) fn place_type(reader: &mut Reader, activity: ActivityId) -> Option<Type> {
    let (context, mute) = (context(reader), reader.log.mute());
    let places = hours_of(reader, activity).into_iter().filter_map(|hour| hour.node.get("at"));
    let types = places.map(|at| reader.defining(at, &context).of);
    let of = types.reduce(|all, of| all.join(&of).unwrap_or(Type::POINT));
    reader.log.unmute(mute);
    of.map(|of| if matches!(of, Type::Being(_) | Type::Any) { of } else { Type::POINT })
}

pub(crate) fn read_hours(reader: &mut Reader, kind: KindId) -> Option<Hours> {
    let node = reader.kind_defs[kind.index()].node.get(SCHEDULE).filter(|it| !it.is_off())?;
    if reader.schedules.is_empty() {
        reader.fail(node.place, "this world has no `[schedules]`");
        return None;
    }
    let table = node.is_table().then(|| reader.table(node, "hours"));
    let follows = table.map_or(Some(node), |table| reader.required(table, "follows"))?;
    let names = Type::Choice(reader.schedules.iter().map(|it| it.key.clone()).collect());
    let context = Context::of(KindSet::of(kind));
    Some(Hours {
        follows: reader.formula(follows, &context, &names),
        late: node.get("late").map(|late| reader.formula(late, &context, &Type::TIME)),
    })
}

/// Once every activity's target has its type.
pub(crate) fn read(reader: &mut Reader) {
    for entry in reader.schedules.clone() {
        let mut slots = Vec::<Slot>::new();
        for hour in hours(entry) {
            let Some(slot) = read_slot(reader, hour) else { continue };
            if slots.iter().any(|other| other.from == slot.from) {
                reader.fail(hour.place, "this schedule already has this hour");
            }
            slots.push(slot);
        }
        if hours(entry).next().is_none() {
            reader.fail(entry.place, "a schedule needs an hour, as in `\"07:00\" = \"work\"`");
        }
        slots.sort_by(|one, other| one.from.total_cmp(&other.from));
        let symbol = reader.symbol(&entry.key);
        reader.rules.schedules.push(Schedule { symbol, slots });
    }
}

fn read_slot(reader: &mut Reader, hour: &Entry) -> Option<Slot> {
    let from = clock::read_hour(reader, &hour.key, hour.place)? as f64;
    let at = hour.node.is_table().then(|| reader.table(&hour.node, "slot").get("at")).flatten();
    let Some(name) = doing(hour) else {
        at.inspect(|at| reader.fail(at.place, "say what is done there, with `do`"));
        return Some(Slot { from, activity: None, at: None });
    };
    let index = reader.entry_named(name, "activity", &reader.activities.clone())?;
    let (id, of) = (ActivityId(index as u16), reader.targets[index].clone());
    let mut at = at.zip(of).map(|(at, of)| reader.formula(at, &context(reader), &of));
    let activity = &reader.rules.activities[index];
    let limited = activity.room.capacity.is_some()
        || activity.offers.iter().any(|it| it.room.capacity.is_some());
    match &mut at {
        Some(Expr::Query(query)) if limited && query.fold != Fold::Each => {
            query.require(Expr::HasRoom(Box::new(Expr::It(query.depth)), id));
        }
        None if activity.target.as_ref().and_then(Expr::known).is_some_and(|it| it.is_none()) => {
            reader.fail(
                name.place,
                "this activity has no `target` of its own, so this hour needs `at`",
            );
        }
        _ => {}
    }
    Some(Slot { from, activity: Some(id), at })
}
