//! Reads a kind's `mind`, and the `offers` that add to every mind.

use super::schedules::SCHEDULE;
use super::{activities, behaviours, named_minds};
use crate::formulas::context::{Context, POSITIVE};
use crate::reader::{Reader, Table};
use crate::syntax::tree::{Item, Node};
use liveling_formula::{ActivityId, Dims, Expr, KindId, KindSet, Tick, Type};
use liveling_sim::mind::Room;
use liveling_sim::mind::{Chooser, Filter, OPTION, Offer, Rule, TARGET};

/// The option of a mind that stands for every offered activity that it does not name.
pub(crate) const OFFERS: &str = "offers";
const CHOOSERS: [&str; 3] = ["ladder", "scored", "drama"];
const CAPACITY: [f64; 2] = [1.0, 64.0];
const USUAL_COMMITMENT: f64 = 0.25;

/// The `capacity` and the `queue` of an activity or an offer.
pub(crate) fn read_room(reader: &mut Reader, table: Option<Table>) -> Room {
    let given = |key| table?.get(key).filter(|node| !node.is_off());
    let mut count = |node: &Node| match node.item {
        Item::Switch(true) => Some(CAPACITY[1] as u32),
        _ => reader.whole(node, CAPACITY).map(|count| count as u32),
    };
    let queue = given("queue").and_then(&mut count);
    let capacity =
        given("capacity").and_then(|node| reader.whole(node, CAPACITY)).map(|it| it as u32);
    // What is queued for serves one at a time, unless it says otherwise.
    Room { capacity: capacity.or(queue.map(|_| 1)), queue }
}

/// For each activity, the kinds that offer it.
pub(crate) fn offers(reader: &mut Reader) -> Vec<Vec<Offer>> {
    let activities = reader.activities.clone();
    let mut offers: Vec<Vec<Offer>> = activities.iter().map(|_| Vec::new()).collect();
    for (design, kind) in reader.kind_defs.iter().zip(0..) {
        let Some(node) = design.node.get("offers") else { continue };
        let mut named: Vec<(Node, Option<Table>)> = Vec::new();
        if node.is_table() || node.is_off() {
            for entry in reader.named(Some(node)) {
                let name =
                    Node { item: Item::Text(entry.key.clone()), place: entry.place, path: 0 };
                named.push((name, Some(reader.table(&entry.node, "offer"))));
            }
        } else {
            named.extend(node.items().iter().map(|name| (name.clone(), None)));
        }
        for (name, table) in named {
            let offer = Offer { by: KindSet::of(KindId(kind)), room: read_room(reader, table) };
            if let Some(index) = reader.entry_named(&name, "activity", &activities) {
                offers[index].push(offer);
            }
        }
    }
    offers
}

/// Offers come first among its options, unless it gives them a place.
pub(crate) fn mind(reader: &mut Reader, kind: KindId, offered: &[ActivityId]) -> Option<Chooser> {
    let keeps_hours = reader.kinds_with(SCHEDULE).contains(kind);
    let Some(node) = reader.kind_defs[kind.index()].node.get("mind").filter(|mind| !mind.is_off())
    else {
        return keeps_hours.then(|| Chooser {
            reads: Vec::new(),
            options: offered.into(),
            schedule: Some(offered.len()),
            rule: Rule::Ladder,
        });
    };
    let (node, context) = match node.text() {
        Some(_) => named_minds::named_mind(reader, kind)?,
        None => (reader.table(node, "mind").0, Context::of(KindSet::of(kind))),
    };
    // The last one given wins, so that a kind can change the way that it inherits.
    let mut ways = node.entries().iter().filter(|it| CHOOSERS.contains(&&*it.key));
    let Some(way) = ways.rfind(|way| !way.node.is_off()) else {
        let fix = "a mind needs a list of activities, as its `ladder`, `scored` or `drama`";
        reader.fail(node.place, fix);
        return None;
    };
    for (key, owner) in [("commitment", "scored"), ("rethink", "scored"), ("filters", "drama")] {
        if let Some(stray) = node.get(key).filter(|it| !it.is_off() && way.key != owner) {
            reader.fail(stray.place, format!("`{key}` belongs to a `{owner}` mind"));
        }
    }

    let activities = reader.activities.clone();
    let names: Vec<_> = activities
        .iter()
        .map(|entry| entry.key.as_str())
        .chain([OFFERS])
        .chain((!reader.schedules.is_empty()).then_some(SCHEDULE))
        .collect();
    let named =
        way.node.items().iter().filter_map(|option| reader.choice(option, "activity", &names));
    let mut options: Vec<_> = named.map(|index| ActivityId(index as u16)).collect();
    let at = options.iter().position(|option| option.index() == activities.len()).unwrap_or(0);
    options.retain(|option| option.index() != activities.len());
    let unnamed: Vec<_> =
        offered.iter().copied().filter(|offer| !options.contains(offer)).collect();
    options.splice(at..at, unnamed);
    // The schedule comes last, unless it is given a place.
    let place = options.iter().position(|option| option.index() > activities.len());
    options.retain(|option| option.index() < activities.len());
    let schedule = keeps_hours.then(|| place.unwrap_or(options.len()));
    if keeps_hours && way.key == "drama" {
        reader
            .fail(way.place, "a `drama` mind keeps no schedule: use a `ladder` or a `scored` one");
    }
    let rule = match way.key.as_str() {
        "ladder" => Rule::Ladder,
        "scored" => read_scored(reader, Table(node), &context),
        _ => read_drama(reader, Table(node), context),
    };
    Some(Chooser { options, schedule, rule, reads: Vec::new() })
}

fn read_scored(reader: &mut Reader, table: Table, context: &Context) -> Rule {
    let commitment =
        table.get("commitment").map(|node| reader.measure(node, context, Dims::PLAIN, POSITIVE));
    let rethink = table.get("rethink").filter(|node| !node.is_off());
    let rethink = rethink.and_then(|node| reader.number(node, Dims::TIME, [0.03, f64::INFINITY]));
    Rule::Scored {
        commitment: commitment.unwrap_or(Expr::constant(USUAL_COMMITMENT)),
        rethink: rethink.map(|seconds| Tick(0).after(seconds).0),
    }
}

fn read_drama(reader: &mut Reader, table: Table, context: Context) -> Rule {
    let context = context
        .with("target", Expr::Local(TARGET), Type::Being(reader.every_kind()))
        .with("option", Expr::Local(OPTION), behaviours::any_behaviour(reader));
    let written = reader.required(table, "filters");
    let mut filters = Vec::new();
    for entry in reader.named(written) {
        let table = reader.table(&entry.node, "filter");
        let (by, keeps) = (reader.required(table, "by"), reader.required(table, "keeps"));
        filters.push(Filter {
            name: entry.key.clone(),
            keeps: keeps.and_then(|keeps| reader.whole(keeps, [1.0, 1e6])).unwrap_or(1),
            by: activities::read_score(reader, by, &context),
        });
    }
    Rule::Drama(filters)
}
