//! Reads a kind's `steering`.

use super::checker::Checker;
use super::context::{Context, POSITIVE};
use super::mistake::{Place, suggestion};
use super::reader::{Reader, Table};
use super::tree::{Item, Node};
use crate::formula::{Dims, Expr, Global, Property, Type};
use crate::motion::{Behaviour, Herd, Mover, Pass, Sample, Steer, Term, Urge};
use crate::world::{KindId, KindSet};

/// Each behaviour, with the keys that it takes besides `weight`.
const BEHAVIOURS: [(&str, &[&str]); 10] = [
    ("seek", &[]),
    ("arrive", &[]),
    ("flee", &["within"]),
    ("separate", &["within"]),
    ("align", &["within"]),
    ("cohere", &["within"]),
    ("match", &[]),
    ("wander", &["ahead", "jitter"]),
    ("noise", &["change"]),
    ("contain", &["within"]),
];

impl Reader<'_> {
    /// Gives the behaviours that need no neighbours, and puts the kind in a herd for the rest.
    /// `herds` holds where each herd's terms were written.
    pub(super) fn steering(
        &mut self,
        kind: KindId,
        node: Option<&Node>,
        mover: &Mover,
        herds: &mut Vec<Vec<Place>>,
    ) -> Vec<Behaviour> {
        let items: Vec<&Node> = match node {
            Some(Node { item: Item::List(items), .. }) => items.iter().collect(),
            _ => self.named(node).into_iter().map(|entry| &entry.node).collect(),
        };
        if let Some(item) = items.first().filter(|_| !mover.moves) {
            self.fail(item.place, "a kind that steers needs a `top_speed`");
        }
        let own = KindSet::of(kind);
        let context = Context::of(own);
        let (mut behaviours, mut passes, mut written) =
            (Vec::new(), Vec::<Pass>::new(), Vec::new());
        for item in items {
            let Some((verb, keys)) =
                BEHAVIOURS.into_iter().find(|(verb, _)| item.get(verb).is_some())
            else {
                let key = item.entries().first().map_or("", |entry| &entry.key);
                self.fail(
                    item.place,
                    format!(
                        "this is no steering behaviour{}",
                        suggestion(key, BEHAVIOURS.map(|b| b.0))
                    ),
                );
                continue;
            };
            let table = self.table(item, &[&[verb, "weight"], keys].concat());
            let weight = table
                .get("weight")
                .map_or(Expr::constant(1.0), |weight| self.formula(weight, &context, &Type::PLAIN));
            let weight = self.sample(weight);
            if let Some((urge, kinds, within)) = self.crowd(verb, table, &context) {
                self.usage.searched.push(own | kinds);
                written.extend(item.entries().iter().map(|entry| entry.place));
                let free = passes
                    .iter()
                    .position(|pass| pass[urge as usize].is_none())
                    .unwrap_or(passes.len());
                passes.resize_with(passes.len().max(free + 1), Pass::default);
                passes[free][urge as usize] = Some(Term { kinds, within, weight });
            } else if let Some(steer) = self.steer(verb, table, &context) {
                behaviours.push(Behaviour { steer, weight });
            }
        }

        let top_speed = mover.top_speed.known().map(|speed| speed.single());
        if let Some(herd) =
            herds.iter().position(|herd| *herd == written).map(|at| &mut self.rules.herds[at])
        {
            (herd.kinds, herd.top_speed) =
                (herd.kinds | own, top_speed.filter(|_| herd.top_speed == top_speed));
        } else if !passes.is_empty() {
            self.rules.herds.push(Herd { kinds: own, passes, top_speed });
            herds.push(written);
        }
        behaviours
    }

    /// The behaviour's urge, neighbours and range, if it steers by neighbours.
    fn crowd(
        &mut self,
        verb: &str,
        table: Table,
        context: &Context,
    ) -> Option<(Urge, KindSet, Sample)> {
        let subject = table.get(verb)?;
        let is_kind = |item: &Node| {
            let kind = item.text().and_then(|name| {
                self.kind_named(name).filter(|_| self.field_named(name).is_none())
            });
            kind.is_some_and(|kind| !self.designs[kind.index()].placed)
        };
        let urge = match verb {
            "separate" => Urge::Separate,
            "align" => Urge::Align,
            "cohere" => Urge::Cohere,
            "flee" if subject.items().iter().any(is_kind) => Urge::Flee,
            _ => return None,
        };
        let within = self.setting(table, "within", Dims::LENGTH, context);
        if let Some(node) =
            table.get("within").filter(|_| matches!(within, Sample::Own(_) | Sample::Local(_)))
        {
            self.fail(
                node.place,
                "the range of neighbours is the same for a whole kind: use numbers and dials",
            );
        }
        Some((urge, self.kinds(subject).unwrap_or_default(), within))
    }

    fn steer(&mut self, verb: &str, table: Table, context: &Context) -> Option<Steer> {
        let subject = table.get(verb)?;
        let point = |reader: &mut Self| {
            let formula = reader.formula(subject, context, &Type::POINT);
            reader.sample(formula)
        };
        let length = |reader: &mut Self, key| reader.setting(table, key, Dims::LENGTH, context);
        Some(match verb {
            "seek" => Steer::Seek(point(self)),
            "arrive" => Steer::Arrive(point(self)),
            "flee" => Steer::Flee { from: point(self), within: length(self, "within") },
            "match" => {
                let mut checker = Checker::new(self, subject, context);
                let other = checker.read(subject, &Type::Any);
                let velocity = match other.of {
                    Type::Being(_) => Expr::Property(Box::new(other.expr), Property::Velocity),
                    _ => checker.convert(other, &Type::Vector(Dims::SPEED), subject.place),
                };
                Steer::Match(self.sample(velocity))
            }
            "wander" => {
                let jitter = self.setting(table, "jitter", Dims::RATE, context);
                Steer::Circle { ahead: length(self, "ahead"), radius: length(self, verb), jitter }
            }
            "noise" => Steer::Noise {
                size: length(self, verb),
                change: self.setting(table, "change", Dims::RATE, context),
            },
            _ if table.get("within").is_some() => {
                Steer::Tether { to: point(self), within: length(self, "within") }
            }
            _ => Steer::Edge { margin: length(self, verb) },
        })
    }

    fn setting(&mut self, table: Table, key: &str, dims: Dims, context: &Context) -> Sample {
        let formula = self
            .required(table, key)
            .map_or(Expr::NONE, |node| self.measure(node, context, dims, POSITIVE));
        self.sample(formula)
    }

    /// Sorts a formula by how many share its value.
    fn sample(&mut self, formula: Expr) -> Sample {
        if let Some(value) = formula.known() {
            return Sample::Fixed(value);
        }
        if formula.any(&mut |part| matches!(part, Expr::Me | Expr::Query(_)) || part.rolls()) {
            return Sample::Own(formula);
        }
        let local =
            formula.any(&mut |part| matches!(part, Expr::Placed(_) | Expr::Global(Global::Centre)));
        self.rules.uniforms.push(formula);
        let index = self.rules.uniforms.len() - 1;
        if local { Sample::Local(index) } else { Sample::Uniform(index) }
    }
}
