//! Reads `[kinds]` and `[cast]`.

use super::context::{Context, FRACTION, POSITIVE};
use super::entrances::entrances;
use super::inherit::Design;
use super::reader::{Reader, Table};
use super::tree::{Item, Node};
use crate::formula::{Dims, Expr, Fold, Group, Property, Query, Type};
use crate::motion::Mover;
use crate::world::{Kind, KindId, KindSet, MOST_ROWS, STEP};
use glam::Vec2;
use std::f64::consts::{PI, TAU};

const KEYS: &[&str] = &[
    "fields",
    "derive",
    "thing",
    "at",
    "facing",
    "floor",
    "seed",
    "names",
    "mind",
    "offers",
    "body",
    "pose",
    "emotes",
    "solid",
    "radius",
    "top_speed",
    "top_force",
    "start_speed",
    "walk",
    "turn",
    "glides",
    "hover",
    "steering",
    "bonds",
    "memories",
    "sight",
    "opaque",
];
/// A kind with no `top_force` reaches its top speed in this many seconds.
const USUAL_SPRINT: f64 = 0.3;
const USUAL_WALK: f64 = 0.4;
/// In radians a second.
const USUAL_TURN: f64 = 1.5 * TAU;

impl Reader<'_> {
    pub(super) fn read_kinds(&mut self) {
        self.type_fields();
        let (mut lists, mut herds, mut total) = (Vec::new(), Vec::new(), 0.0);
        for (design, index) in self.designs.iter().zip(0..) {
            self.check_name(&design.key, design.place);
            let own_keys: &[&str] =
                if design.placed { &["kind", "like"] } else { &["like", "count", "plural"] };
            let table = self.table(&design.node, &[own_keys, KEYS].concat());
            table.get("plural").map(|plural| self.text(plural));
            let names = self.name_list(table.get("names"), &mut lists);
            let mut kind = self.read_kind(design, KindId(index), table, names);
            kind.mover.steering =
                self.steering(KindId(index), table.get("steering"), &kind.mover, &mut herds);

            let before = total;
            total += kind.count.known().map_or(0.0, |count| count.number());
            if total > MOST_ROWS as f64
                && before <= MOST_ROWS as f64
                && total - before <= MOST_ROWS as f64
            {
                let place = table.get("count").map_or(design.place, |count| count.place);
                self.fail(
                    place,
                    format!("this makes {total} beings and things; the most is {MOST_ROWS}"),
                );
            }
            self.rules.kinds.push(kind);
        }
        self.sort_for_navigation();
        self.rules.entrances = entrances(&self.rules);
    }

    fn read_kind(&mut self, design: &Design, id: KindId, table: Table, names: usize) -> Kind {
        let context = Context::of(KindSet::of(id));
        let birth = context.clone().with("index", Expr::Local(0), Type::PLAIN);
        let called = design
            .parent
            .filter(|_| design.placed)
            .map_or(design, |parent| &self.designs[parent.index()]);
        let mover = self.mover(table, &context);
        if table.get("solid").is_some_and(Node::is_table) || self.switch(table.get("solid")) {
            if mover.bulk.size.is_none() {
                self.required(table, "radius");
            }
            self.rules.solids = self.rules.solids | KindSet::of(id);
        }
        if self.switch(table.get("opaque")) {
            if !self.rules.solids.contains(id) {
                self.fail(design.place, "only what is `solid` can be `opaque`");
            }
            self.rules.opaque = self.rules.opaque | KindSet::of(id);
        }
        let count = table.get("count").map(|count| {
            if matches!(count.item, Item::Number(number) if number.fract() > 0.0) {
                self.fail(count.place, "expected a whole number");
            }
            self.measure(count, &Context::default(), Dims::PLAIN, [0.0, MOST_ROWS as f64])
        });
        let anywhere = Query { of_beings: false, ..Query::over(Group::Anywhere, Fold::First) };
        Kind {
            key: design.key.clone(),
            symbol: self.symbol(&called.key),
            thing: self.switch(table.get("thing")),
            placed: design.placed,
            count: count.unwrap_or(Expr::constant(f64::from(design.placed))),
            at: table.get("at").map_or(Expr::Query(Box::new(anywhere)), |at| {
                self.formula(at, &birth, &Type::POINT)
            }),
            facing: table
                .get("facing")
                .map(|facing| self.facing(facing, &birth))
                .or(mover.bulk.size.map(|_| Expr::constant(Vec2::Y))),
            seed: table
                .get("seed")
                .and_then(|seed| self.number(seed, Dims::PLAIN, POSITIVE))
                .map(|seed| seed as u64),
            names,
            fields: self.field_rules(id),
            rolls: Vec::new(),
            early_rolls: 0,
            changing_rates: Vec::new(),
            chooser: None,
            faculties: self.faculties(table),
            family: design.family,
            mover,
            body: table
                .get("body")
                .filter(|body| !body.is_off())
                .and_then(|body| self.body_of_kind(body, &context)),
            emotes: self.emotes(table, &context),
            layer: None,
        }
    }

    /// A direction, an angle, or a point or being to face toward.
    fn facing(&mut self, node: &Node, context: &Context) -> Expr {
        let typed = self.typed(node, context, &Type::Any);
        if typed.of == Type::Vector(Dims::PLAIN) {
            return typed.expr;
        } else if typed.of == Type::PLAIN {
            return Expr::call(
                |angle| Vec2::from_angle(angle[0].single()).into(),
                vec![typed.expr],
            );
        }
        let (goal, own) = (
            self.formula(node, context, &Type::POINT),
            Expr::Property(Box::new(Expr::Me), Property::Position),
        );
        Expr::binary(
            |goal, own| goal.vector().zip(own.vector()).map(|(goal, own)| goal - own).into(),
            goal,
            own,
        )
    }

    /// Kinds that inherit one list deal from it together, so that no name comes up twice.
    fn name_list(&mut self, node: Option<&Node>, lists: &mut Vec<Option<u64>>) -> usize {
        let path = node.map(|node| node.path);
        lists.iter().position(|known| path.is_some() && *known == path).unwrap_or_else(|| {
            let names = node.into_iter().flat_map(Node::items).filter_map(|name| self.text(name));
            let names = names.map(String::from).collect();
            self.rules.name_lists.push(names);
            lists.push(path);
            lists.len() - 1
        })
    }

    fn mover(&mut self, table: Table, context: &Context) -> Mover {
        let bulk = self.bulk(table);
        let mut measure =
            |key, dims| table.get(key).map(|node| self.measure(node, context, dims, POSITIVE));
        let top_speed = measure("top_speed", Dims::SPEED).unwrap_or(Expr::constant(0.0));
        let usual_force = || {
            Expr::binary(
                |speed, _| (speed.raw() / USUAL_SPRINT).into(),
                top_speed.clone(),
                Expr::NONE,
            )
        };
        let top_force = measure("top_force", Dims::ACCELERATION).unwrap_or_else(usual_force);
        let radius = measure("radius", Dims::LENGTH)
            .unwrap_or(Expr::constant(bulk.size.map_or(0.0, |size| size.length() / 2.0)));
        let start_speed = measure("start_speed", Dims::SPEED).unwrap_or(Expr::constant(0.0));
        let hover = measure("hover", Dims::LENGTH);
        let walk = table.get("walk").and_then(|walk| self.number(walk, Dims::PLAIN, FRACTION));
        let turn =
            table.get("turn").and_then(|turn| self.number(turn, Dims::RATE, [0.01, f64::INFINITY]));
        Mover {
            top_speed,
            top_force,
            radius,
            limits_vary: false,
            start_speed,
            walk: walk.unwrap_or(USUAL_WALK) as f32,
            turn: Vec2::from_angle((turn.unwrap_or(USUAL_TURN) * f64::from(STEP)).min(PI) as f32),
            glides: self.switch(table.get("glides")),
            routed: self.rules.navigation.is_some()
                && table.get("top_speed").is_some()
                && hover.is_none(),
            floor: self.floor(table.get("floor")),
            bulk,
            hover,
            heeds: false,
            moves: table.get("top_speed").is_some(),
            steering: Vec::new(),
        }
    }
}
