//! Reads a kind's `steering`.

use super::field_types;
use crate::formulas::checker::Checker;
use crate::formulas::context::{Context, POSITIVE};
use crate::language;
use crate::reader::{Reader, Table};
use crate::syntax::diagnostics::Place;
use crate::syntax::tree::{Item, Node};
use liveling_formula::{Dims, Expr, Global, KindId, KindSet, Property, Type, Work, suggestion};
use liveling_sim::motion::{
    Behaviour, Flock, FlockingRule, Mover, Pass, Sample, Steer, Term, Uniform,
};

/// Gives the behaviours that need no neighbours, and puts the kind in a flock for the rest.
/// `herds` holds where each flock's terms were written.
pub(crate) fn read_steering(
    reader: &mut Reader,
    kind: KindId,
    node: Option<&Node>,
    mover: &Mover,
    flocks: &mut Vec<Vec<Place>>,
) -> Vec<Behaviour> {
    let items: Vec<&Node> = match node {
        Some(Node { item: Item::List(items), .. }) => items.iter().collect(),
        _ => reader.named(node).into_iter().map(|entry| &entry.node).collect(),
    };
    if let Some(item) = items.first().filter(|_| !mover.moves) {
        reader.fail(item.place, "a kind that steers needs a `top_speed`");
    }
    let own = KindSet::of(kind);
    let context = Context::of(own);
    let (mut behaviours, mut passes, mut written) = (Vec::new(), Vec::<Pass>::new(), Vec::new());
    for item in items {
        let Some(verb) = language::variants("behaviour").find(|verb| item.get(verb).is_some())
        else {
            let key = item.entries().first().map_or("", |entry| &entry.key);
            reader.fail(
                item.place,
                format!(
                    "this is no steering behaviour{}",
                    suggestion(key, language::variants("behaviour"))
                ),
            );
            continue;
        };
        let table = reader.table_of(item, &language::variant_keys("behaviour", verb));
        let weight = table
            .get("weight")
            .map_or(Expr::constant(1.0), |weight| reader.formula(weight, &context, &Type::PLAIN));
        let weight = sample(reader, weight);
        if let Some((flocking_rule, kinds, within)) = read_crowd(reader, verb, table, &context) {
            reader.usage.searched.push(own | kinds);
            written.extend(item.entries().iter().map(|entry| entry.place));
            let free = passes
                .iter()
                .position(|pass| pass[flocking_rule as usize].is_none())
                .unwrap_or(passes.len());
            passes.resize_with(passes.len().max(free + 1), Pass::default);
            passes[free][flocking_rule as usize] = Some(Term { kinds, within, weight });
        } else if let Some(steer) = read_steer(reader, verb, table, &context) {
            behaviours.push(Behaviour { steer, weight });
        }
    }

    let top_speed = mover.top_speed.known().map(|speed| speed.single());
    if let Some(flock) =
        flocks.iter().position(|flock| *flock == written).map(|at| &mut reader.rules.flocks[at])
    {
        (flock.kinds, flock.top_speed) =
            (flock.kinds | own, top_speed.filter(|_| flock.top_speed == top_speed));
    } else if !passes.is_empty() {
        reader.rules.flocks.push(Flock { kinds: own, passes, top_speed });
        flocks.push(written);
    }
    behaviours
}

/// The behaviour's urge, neighbours and range, if it steers by neighbours.
fn read_crowd(
    reader: &mut Reader,
    verb: &str,
    table: Table,
    context: &Context,
) -> Option<(FlockingRule, KindSet, Sample)> {
    let subject = table.get(verb)?;
    let is_kind = |item: &Node| {
        let kind = item.text().and_then(|name| {
            reader.kind_named(name).filter(|_| field_types::field_named(reader, name).is_none())
        });
        kind.is_some_and(|kind| !reader.kind_defs[kind.index()].placed)
    };
    let flocking_rule = match verb {
        "separate" => FlockingRule::Separate,
        "align" => FlockingRule::Align,
        "cohere" => FlockingRule::Cohere,
        "flee" if subject.items().iter().any(is_kind) => FlockingRule::Flee,
        _ => return None,
    };
    let within = read_setting(reader, table, "within", Dims::LENGTH, context);
    if let Some(node) =
        table.get("within").filter(|_| matches!(within, Sample::Own(_) | Sample::Local(_)))
    {
        reader.fail(
            node.place,
            "the range of neighbours is the same for a whole kind: use numbers and dials",
        );
    }
    Some((flocking_rule, reader.kinds(subject).unwrap_or_default(), within))
}

fn read_steer(reader: &mut Reader, verb: &str, table: Table, context: &Context) -> Option<Steer> {
    let subject = table.get(verb)?;
    let point = |reader: &mut Reader| {
        let formula = reader.formula(subject, context, &Type::POINT);
        sample(reader, formula)
    };
    let length = |reader: &mut Reader, key| read_setting(reader, table, key, Dims::LENGTH, context);
    Some(match verb {
        "seek" => Steer::Seek(point(reader)),
        "arrive" => Steer::Arrive(point(reader)),
        "flee" => Steer::Flee { from: point(reader), within: length(reader, "within") },
        "match" => {
            let mut checker = Checker::new(reader, subject, context);
            let other = checker.read(subject, &Type::Any);
            let velocity = match other.of {
                Type::Being(_) => Expr::Property(Box::new(other.expr), Property::Velocity),
                _ => checker.convert(other, &Type::Vector(Dims::SPEED), subject.place),
            };
            Steer::Match(sample(reader, velocity))
        }
        "wander" => {
            let jitter = read_setting(reader, table, "jitter", Dims::RATE, context);
            Steer::Circle { ahead: length(reader, "ahead"), radius: length(reader, verb), jitter }
        }
        "noise" => Steer::Noise {
            size: length(reader, verb),
            change: read_setting(reader, table, "change", Dims::RATE, context),
        },
        _ if table.get("within").is_some() => {
            Steer::Tether { to: point(reader), within: length(reader, "within") }
        }
        _ => Steer::Edge { margin: length(reader, verb) },
    })
}

fn read_setting(
    reader: &mut Reader,
    table: Table,
    key: &str,
    dims: Dims,
    context: &Context,
) -> Sample {
    let formula = reader
        .required(table, key)
        .map_or(Expr::NONE, |node| reader.measure(node, context, dims, POSITIVE));
    sample(reader, formula)
}

/// Sorts a formula by how many share its value.
fn sample(reader: &mut Reader, formula: Expr) -> Sample {
    if let Some(value) = formula.known() {
        return Sample::Fixed(value);
    }
    if formula.any(&mut |part| matches!(part, Expr::Me | Expr::Query(_)) || part.rolls()) {
        return Sample::Own(formula);
    }
    let is_local = formula.any(&mut |part| {
        matches!(part, Expr::Placed(_) | Expr::Individual(_) | Expr::Global(Global::Centre))
    });
    let varies = formula.any(&mut |part| {
        !matches!(
            part,
            Expr::Const(_)
                | Expr::Global(Global::Centre | Global::Extent)
                | Expr::Binary(..)
                | Expr::Call(Work::Pure(_), ..)
        )
    });
    reader.rules.uniforms.push(Uniform { formula, is_local, varies });
    let index = reader.rules.uniforms.len() - 1;
    if is_local { Sample::Local(index) } else { Sample::Uniform(index) }
}
