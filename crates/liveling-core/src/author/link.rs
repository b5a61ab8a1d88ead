//! The last stage of loading: what can be worked out only once everything has been read.

use super::mistake::{Mistakes, suggestion};
use super::reader::Reader;
use crate::formula::{Dice, Expr, Global, Group, Property, Type};
use crate::space::LayerPlan;
use crate::world::{FieldId, FieldRule, Kind, KindSet, Nature, Rules};
use std::sync::Arc;

/// How many derived values may each read the next.
const LONGEST_CHAIN: u32 = 16;
/// Bounds the work of reading one derived value, in parts of formulas.
const HEAVIEST: f64 = 1e6;
/// How many candidates a search is taken to have, in that count.
const CANDIDATES: f64 = 20.0;

/// How far a walk through things that depend on each other has got with one of them.
#[derive(Clone, Copy)]
enum Visit<T> {
    Ahead,
    Open,
    Done(T),
}

impl Reader<'_> {
    pub(super) fn link(mut self) -> Result<Arc<Rules>, Mistakes> {
        self.check_derived();
        self.connect_listeners();
        for index in 0..self.rules.kinds.len() {
            self.order_rolls(index);
        }
        let untyped = self.rules.fields.iter().position(|field| field.of == Type::Any);
        if let Some(index) = untyped.filter(|_| self.log.is_empty()) {
            self.fail(
                self.fields[index].place,
                "the type of this field cannot be worked out: give it a `type`",
            );
        }
        if !self.log.is_empty() {
            return Err(self.log.into_mistakes());
        }
        self.lay_out_fields();
        self.settle_movers();
        self.lay_out_grid();
        let texts = self.log.files.iter().map(|file| Dice::name(&file.1.replace("\r\n", "\n")));
        self.rules.fingerprint = texts.fold(Dice::new(0), Dice::with).bits();
        Ok(Arc::new(self.rules))
    }

    fn rules_of(&self, field: usize) -> impl Iterator<Item = &FieldRule> {
        self.rules.kinds.iter().filter_map(move |kind| kind.fields[field].as_ref())
    }

    /// Derived values are read on demand, so they must not lead back to themselves or take too long.
    /// Altitude counts as one more, after the fields, since it reads `hover`.
    fn check_derived(&mut self) {
        let count = self.rules.fields.len();
        let mut visits = vec![Visit::Ahead; count + 1];
        for index in 0..=count {
            let Err(why) = self.weigh(index, &mut visits, 0) else { continue };
            let hover = || {
                self.designs
                    .iter()
                    .find_map(|design| design.node.get("hover"))
                    .map(|node| node.place)
            };
            let place = self.fields.get(index).map(|field| field.place).or_else(hover);
            self.fail(place.unwrap_or_default(), why);
            visits
                .iter_mut()
                .filter(|visit| matches!(visit, Visit::Open))
                .for_each(|visit| *visit = Visit::Done((0.0, 0)));
        }
    }

    /// The work of reading a derived value, and the longest chain below it.
    fn weigh(
        &self,
        index: usize,
        visits: &mut [Visit<(f64, u32)>],
        above: u32,
    ) -> Result<(f64, u32), String> {
        let name = self.rules.fields.get(index).map_or("altitude", |field| &field.name);
        let too_long =
            || format!("at most {LONGEST_CHAIN} derived values may each depend on the next");
        match visits[index] {
            Visit::Done(weight) => return Ok(weight),
            Visit::Open => return Err(format!("`{name}` is derived from itself")),
            Visit::Ahead if above > LONGEST_CHAIN => return Err(too_long()),
            Visit::Ahead => visits[index] = Visit::Open,
        }
        let formula = |kind: &'_ Kind| match kind.fields.get(index) {
            Some(Some(FieldRule { nature: Nature::Derived(formula), .. })) => Some(formula.clone()),
            Some(_) => None,
            None => kind.mover.hover.clone(),
        };
        let mut weight = (0.0, 0);
        for formula in self.rules.kinds.iter().filter_map(formula) {
            let (work, chain) = self.weigh_formula(&formula, visits, above + 1)?;
            weight = (work.max(weight.0), (chain + 1).max(weight.1));
        }
        if weight.1 > LONGEST_CHAIN {
            return Err(too_long());
        } else if weight.0 > HEAVIEST {
            return Err(format!(
                "`{name}` would take too long to work out: store some of what it reads in fields"
            ));
        }
        visits[index] = Visit::Done(weight);
        Ok(weight)
    }

    fn weigh_formula(
        &self,
        formula: &Expr,
        visits: &mut [Visit<(f64, u32)>],
        above: u32,
    ) -> Result<(f64, u32), String> {
        let (mut work, mut chain) = match formula {
            Expr::Field(_, field) => self.weigh(field.index(), visits, above)?,
            Expr::Property(_, Property::Altitude) => {
                self.weigh(self.rules.fields.len(), visits, above)?
            }
            _ => (0.0, 0),
        };
        for part in formula.parts() {
            let weight = self.weigh_formula(part, visits, above)?;
            (work, chain) = (work + weight.0, chain.max(weight.1));
        }
        Ok((1.0 + work * if matches!(formula, Expr::Query(_)) { CANDIDATES } else { 1.0 }, chain))
    }

    fn connect_listeners(&mut self) {
        self.rules.listeners = vec![Vec::new(); self.rules.texts.len()];
        for (event, place, reaction) in std::mem::take(&mut self.usage.awaited) {
            self.rules.listeners[event.index()].push(reaction);
            if !self.usage.emitted.contains(&event) {
                let texts = &self.rules.texts;
                let hint = suggestion(
                    &texts[event.index()],
                    self.usage.emitted.iter().map(|known| texts[known.index()].as_str()),
                );
                self.fail(
                    place,
                    format!("nothing gives an event called `{}`{hint}", texts[event.index()]),
                );
            }
        }
    }

    /// Sorts a kind's fields so that each is rolled after those it reads. Those that decide where it
    /// is placed come first.
    fn order_rolls(&mut self, index: usize) {
        let kind = &self.rules.kinds[index];
        let mut sorter = Sorter {
            kind,
            visits: vec![Visit::Ahead; kind.fields.len()],
            order: Vec::new(),
            circular: None,
        };
        [&kind.at, &kind.mover.radius, &kind.mover.top_speed]
            .into_iter()
            .for_each(|formula| sorter.visit_reads(formula));
        let early = sorter.order.len();
        (0..kind.fields.len()).for_each(|field| sorter.visit(FieldId(field as u16)));
        let Sorter { order, circular, .. } = sorter;
        if let Some(field) = circular.map(|field| &self.fields[field.index()]) {
            let spec = field.specs.iter().find(|spec| spec.kind.index() == index && !spec.derived);
            if let Some(place) = spec.map(|spec| spec.node.place) {
                self.fail(place, format!("`{}` needs its own value to be rolled", field.name));
            }
        }
        (self.rules.kinds[index].rolls, self.rules.kinds[index].early_rolls) = (order, early);
    }

    fn lay_out_fields(&mut self) {
        for index in 0..self.rules.fields.len() {
            let id = FieldId(index as u16);
            let any =
                |test: fn(&Nature) -> bool| self.rules_of(index).any(|rule| test(&rule.nature));
            let (rises, follows) = (
                any(|n| matches!(n, Nature::Rising(_))),
                any(|n| matches!(n, Nature::Following(_))),
            );
            let (derived, stored) = (
                any(|n| matches!(n, Nature::Derived(_))),
                any(|n| !matches!(n, Nature::Derived(_))),
            );
            let field = &mut self.rules.fields[index];
            let animated = !field.in_view && (follows || self.usage.animated.contains(&id));
            field.plain = !(rises || derived || field.in_view);
            field.width = match field.most {
                Some(most) => 1 + most as u32,
                None if rises || animated => 3,
                None => stored.into(),
            };
            if follows && !field.in_view {
                self.rules.followers.push(id);
            }
        }
    }

    /// Whether a being can get different answers from this formula, while no dial is turned.
    fn varies(&self, formula: &Expr) -> bool {
        formula.any(&mut |part| match part {
            Expr::Field(owner, field) => {
                let changed = self.usage.set.contains(field) || self.usage.animated.contains(field);
                let stored =
                    self.rules_of(field.index()).all(|rule| matches!(rule.nature, Nature::Stored));
                changed || !stored || !matches!(**owner, Expr::Me)
            }
            Expr::Global(global) => !matches!(global, Global::Centre | Global::Extent),
            Expr::Property(..) | Expr::Is(..) | Expr::Query(_) => true,
            _ => part.rolls(),
        })
    }

    fn settle_movers(&mut self) {
        let steered = self.usage.steered | self.designs[self.rules.visitor.index()].family;
        for id in self.every_kind().iter() {
            let kind = &self.rules.kinds[id.index()];
            let limits_vary = [&kind.mover.top_speed, &kind.mover.top_force, &kind.mover.radius]
                .iter()
                .any(|limit| self.varies(limit));
            let changes = |field: &FieldId| match kind.fields[field.index()]
                .as_ref()
                .map(|rule| &rule.nature)
            {
                Some(Nature::Rising(rate)) => {
                    self.varies(rate) || rate.any(&mut |part| matches!(part, Expr::Dial(_)))
                }
                _ => false,
            };
            let changing_rates = kind.rolls.iter().copied().filter(changes).collect();
            let kind = &mut self.rules.kinds[id.index()];
            (kind.mover.limits_vary, kind.changing_rates) = (limits_vary, changing_rates);
            kind.mover.heeds = steered.contains(id);
            // One that cannot walk can still turn.
            kind.mover.moves |= self.usage.steered.contains(id);
        }
    }

    /// Kinds that any one search covers share a layer, so that no search needs two.
    fn lay_out_grid(&mut self) {
        let mut layers: Vec<KindSet> = Vec::new();
        for &searched in
            self.usage.searched.iter().chain([&self.rules.solids]).filter(|kinds| !kinds.is_empty())
        {
            let joined = layers
                .extract_if(.., |layer| layer.overlaps(searched))
                .fold(searched, |all, layer| all | layer);
            layers.push(joined);
        }
        for (index, kinds) in layers.into_iter().enumerate() {
            kinds.iter().for_each(|kind| self.rules.kinds[kind.index()].layer = Some(index));
            let moves = kinds.overlaps(self.rules.kinds_where(|kind| kind.mover.moves));
            self.rules.layers.push(LayerPlan { kinds, moves });
        }
    }
}

struct Sorter<'a> {
    kind: &'a Kind,
    visits: Vec<Visit<()>>,
    order: Vec<FieldId>,
    /// A field that was found to need itself.
    circular: Option<FieldId>,
}

impl Sorter<'_> {
    fn visit(&mut self, field: FieldId) {
        let Some(rule) = &self.kind.fields[field.index()] else { return };
        match self.visits[field.index()] {
            Visit::Done(()) => return,
            Visit::Open => return self.circular = Some(field),
            Visit::Ahead => self.visits[field.index()] = Visit::Open,
        }
        if let Nature::Derived(formula) = &rule.nature {
            self.visit_reads(formula);
        } else {
            rule.start.iter().for_each(|start| self.visit_reads(start));
            self.order.push(field);
        }
        self.visits[field.index()] = Visit::Done(());
    }

    fn visit_reads(&mut self, formula: &Expr) {
        let mut reads = Vec::new();
        formula.any(&mut |part| {
            match part {
                Expr::Field(owner, field) if matches!(**owner, Expr::Me) => reads.push(*field),
                Expr::Query(query) => {
                    reads.extend(if let Group::List(Expr::Me, field) = query.group {
                        Some(field)
                    } else {
                        None
                    })
                }
                _ => {}
            }
            false
        });
        reads.into_iter().for_each(|field| self.visit(field));
    }
}
