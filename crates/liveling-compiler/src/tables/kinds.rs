//! Reads `[kinds]` and `[cast]`.

use super::ground::{buildings, doors, navigation};
use super::{bonds, bulk, emotes, fields, flat, light, members, steering};
use crate::formulas::context::{Context, FRACTION, POSITIVE};
use crate::reader::{Reader, Table};
use crate::spawn_order::spawn_order;
use crate::syntax::braces;
use crate::syntax::kinds::KindDef;
use crate::syntax::tree::{Item, Node};
use glam::Vec2;
use liveling_formula::{
    Dims, Expr, Fold, Group, KindId, KindSet, Property, Query, STEP, Type, direction_at,
};
use liveling_sim::motion::Mover;
use liveling_sim::world::{Kind, MOST_ROWS};
use liveling_view::Appearance;
use std::f64::consts::{PI, TAU};

/// A kind with no `top_force` reaches its top speed in this many seconds.
const USUAL_SPRINT: f64 = 0.3;
const MOST_ITEMS: f64 = 1000.0;
const USUAL_WALK: f64 = 0.4;
/// In radians a second.
const USUAL_TURN: f64 = 1.5 * TAU;

pub(crate) fn read(reader: &mut Reader) {
    fields::type_fields(reader);
    let (mut lists, mut flocks, mut total) = (Vec::new(), Vec::new(), 0.0);
    for (design, index) in reader.kind_defs.iter().zip(0..) {
        reader.check_name(&design.key, design.place);
        let table = reader.table(&design.node, if design.placed { "individual" } else { "kind" });
        table.get("plural").map(|plural| reader.text(plural));
        let names = name_list(reader, table.get("names"), &mut lists);
        let mut kind = read_kind(reader, design, KindId(index), table, names);
        kind.mover.steering = steering::read_steering(
            reader,
            KindId(index),
            table.get("steering"),
            &kind.mover,
            &mut flocks,
        );

        let before = total;
        total += kind.count.known().map_or(0.0, |count| count.number());
        if total > MOST_ROWS as f64
            && before <= MOST_ROWS as f64
            && total - before <= MOST_ROWS as f64
        {
            let place = table.get("count").map_or(design.place, |count| count.place);
            reader.fail(
                place,
                format!("this makes {total} beings and things; the most is {MOST_ROWS}"),
            );
        }
        reader.rules.kinds.push(kind);
    }
    members::read(reader);
    navigation::sort_for_navigation(reader);
    reader.rules.spawn_order = spawn_order(&reader.rules);
}

fn read_kind(
    reader: &mut Reader,
    design: &KindDef,
    id: KindId,
    table: Table,
    names: usize,
) -> Kind {
    let context = Context::of(KindSet::of(id));
    let birth = context.clone().with("index", Expr::Local(0), Type::PLAIN);
    let called = design
        .parent
        .filter(|_| design.placed)
        .map_or(design, |parent| &reader.kind_defs[parent.index()]);
    let mover = read_mover(reader, table, &context);
    if table.get("solid").is_some_and(Node::is_table) || reader.switch(table.get("solid")) {
        if mover.shape.size.is_none() {
            reader.required(table, "radius");
        }
        reader.rules.solids = reader.rules.solids | KindSet::of(id);
    }
    if reader.switch(table.get("opaque")) {
        if !reader.rules.solids.contains(id) {
            reader.fail(design.place, "only what is `solid` can be `opaque`");
        }
        reader.rules.opaque = reader.rules.opaque | KindSet::of(id);
    }
    let count = table.get("count").map(|count| {
        if matches!(count.item, Item::Number(number) if number.fract() > 0.0) {
            reader.fail(count.place, "expected a whole number");
        }
        reader.measure(count, &Context::default(), Dims::PLAIN, [0.0, MOST_ROWS as f64])
    });
    let door = doors::read(reader, table, id, &mover);
    let is_built = reader.kinds_with("building").contains(id);
    let anywhere = Query { of_beings: false, ..Query::over(Group::Anywhere, Fold::First) };
    let mut kind =
        Kind {
            key: design.key.clone(),
            symbol: reader.symbol(&called.key),
            thing: reader.switch(table.get("thing"))
                || (door.is_some() || is_built) && table.get("thing").is_none(),
            placed: design.placed,
            label: braces::plain_text(reader, table.get("label")),
            count: count.unwrap_or(Expr::constant(f64::from(design.placed))),
            at: table.get("at").map_or(Expr::Query(Box::new(anywhere)), |at| {
                reader.formula(at, &birth, &Type::POINT)
            }),
            facing: table
                .get("facing")
                .map(|facing| read_facing(reader, facing, &birth))
                .or((mover.shape.size.is_some() || door.is_some() || is_built)
                    .then(|| Expr::constant(Vec2::Y))),
            seed: table
                .get("seed")
                .and_then(|seed| reader.number(seed, Dims::PLAIN, POSITIVE))
                .map(|seed| seed as u64),
            names,
            fields: fields::field_rules(reader, id),
            rolls: Vec::new(),
            early_rolls: 0,
            changing_rates: Vec::new(),
            chooser: None,
            hours: None,
            members: Vec::new(),
            inventory: table
                .get("inventory")
                .filter(|it| !it.is_off())
                .and_then(|it| reader.whole(it, [1.0, MOST_ITEMS]))
                .unwrap_or(0),
            capacities: bonds::read_faculties(reader, table),
            family: design.family,
            mover,
            door,
            layer: None,
        };
    match (reader.markers.clone(), table.get("markers")) {
        (Some(markers), _) => markers.place(reader, id, table, &mut kind),
        (None, Some(node)) if reader.log.is_empty() => {
            reader.fail(node.place, "only a ground with a `level` has markers")
        }
        _ => {}
    }
    let appearance = read_appearance(reader, id, table, &kind);
    reader.presentation.kinds.push(appearance);
    kind
}

fn read_appearance(reader: &mut Reader, id: KindId, table: Table, kind: &Kind) -> Appearance {
    let context = Context::of(KindSet::of(id));
    let body = table.get("body").filter(|body| !body.is_off());
    let body = body.and_then(|body| flat::body_of_kind(reader, body, &context));
    let usual = |reader: &mut Reader| {
        reader
            .markers
            .clone()
            .and_then(|it| it.body(reader, id))
            .or_else(|| doors::usual_body(reader, kind.door.as_ref()?))
    };
    let mut body = if table.get("body").is_none() { usual(reader) } else { body };
    let building = buildings::read(reader, table, &mut body);
    let emotes = emotes::read_emotes(reader, table, &context);
    let grip = table
        .get("grip")
        .filter(|it| !it.is_off())
        .map(|it| bulk::grip(reader, it))
        .unwrap_or_default();
    let light = light::read(reader, table, &context);
    Appearance { body, emotes, grip, pose: Vec::new(), building, light }
}

/// A direction, an angle, or a point or being to face toward.
pub(crate) fn read_facing(reader: &mut Reader, node: &Node, context: &Context) -> Expr {
    let typed = reader.typed(node, context, &Type::Any);
    if typed.of == Type::Vector(Dims::PLAIN) {
        return typed.expr;
    } else if typed.of == Type::PLAIN {
        return Expr::call(|angle| direction_at(angle[0].single()).into(), vec![typed.expr]);
    }
    let (goal, own) = (
        reader.formula(node, context, &Type::POINT),
        Expr::Property(Box::new(Expr::Me), Property::Position),
    );
    Expr::binary(
        |goal, own| goal.vector().zip(own.vector()).map(|(goal, own)| goal - own).into(),
        goal,
        own,
    )
}

/// Kinds that inherit one list deal from it together, so that no name comes up twice.
fn name_list(reader: &mut Reader, node: Option<&Node>, lists: &mut Vec<Option<u64>>) -> usize {
    let path = node.map(|node| node.path);
    lists.iter().position(|known| path.is_some() && *known == path).unwrap_or_else(|| {
        let names = node.into_iter().flat_map(Node::items).filter_map(|name| reader.text(name));
        let names = names.map(String::from).collect();
        reader.rules.name_lists.push(names);
        lists.push(path);
        lists.len() - 1
    })
}

fn read_mover(reader: &mut Reader, table: Table, context: &Context) -> Mover {
    let shape = navigation::read_bulk(reader, table);
    let mut measure =
        |key, dims| table.get(key).map(|node| reader.measure(node, context, dims, POSITIVE));
    let top_speed = measure("top_speed", Dims::SPEED).unwrap_or(Expr::constant(0.0));
    let usual_force = || {
        Expr::binary(|speed, _| (speed.raw() / USUAL_SPRINT).into(), top_speed.clone(), Expr::NONE)
    };
    let top_force = measure("top_force", Dims::ACCELERATION).unwrap_or_else(usual_force);
    let radius = measure("radius", Dims::LENGTH)
        .unwrap_or(Expr::constant(shape.size.map_or(0.0, |size| size.length() / 2.0)));
    let start_speed = measure("start_speed", Dims::SPEED).unwrap_or(Expr::constant(0.0));
    let hover = measure("hover", Dims::LENGTH);
    let walk = table.get("walk").and_then(|walk| reader.number(walk, Dims::PLAIN, FRACTION));
    let turn =
        table.get("turn").and_then(|turn| reader.number(turn, Dims::RATE, [0.01, f64::INFINITY]));
    Mover {
        top_speed,
        top_force,
        radius,
        limits_vary: false,
        length: table
            .get("length")
            .filter(|it| !it.is_off())
            .map(|it| bulk::kind_length(reader, it, context)),
        start_speed,
        walk: walk.unwrap_or(USUAL_WALK) as f32,
        turn: direction_at((turn.unwrap_or(USUAL_TURN) * f64::from(STEP)).min(PI) as f32),
        glides: reader.switch(table.get("glides")),
        routed: reader.rules.navigation.is_some()
            && table.get("top_speed").is_some()
            && hover.is_none(),
        floor: navigation::read_floor(reader, table.get("floor")),
        shape,
        height: navigation::read_headroom(reader, table.get("height")),
        hover,
        heeds: false,
        moves: table.get("top_speed").is_some(),
        steering: Vec::new(),
    }
}
