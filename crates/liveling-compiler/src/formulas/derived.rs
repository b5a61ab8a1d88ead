//! Derived values are worked out whenever they are read, so they must not roll, lead back to
//! themselves or take too long.

use super::context::Context;
use crate::reader::Reader;
use crate::syntax::diagnostics::Place;
use crate::syntax::tree::Node;
use liveling_formula::{Expr, Property, Relation, Type};
use liveling_sim::world::Nature;

/// How many derived values may each read the next.
const LONGEST_CHAIN: u32 = 16;
/// Bounds the work of reading one derived value, in parts of formulas.
const HEAVIEST: f64 = 1e6;
/// How many candidates a search is taken to have, in that count.
const CANDIDATES: f64 = 20.0;

/// The work of reading a value, and the longest chain of derived values below it.
type Weight = (f64, u32);

/// Something that formulas can read, with every formula that it may stand for.
struct Readable<'a> {
    name: &'a str,
    place: Place,
    formulas: Vec<&'a Expr>,
    /// Whether a walk is passing through it.
    open: bool,
    weight: Option<Weight>,
}

/// The fields, then altitude, then the fields of a bond.
struct Scales<'a> {
    values: Vec<Readable<'a>>,
    altitude: usize,
}

pub(crate) fn read_derived(reader: &mut Reader, node: &Node, context: &Context, of: &Type) -> Expr {
    let formula = reader.formula(node, context, of);
    if formula.any(&mut Expr::rolls) {
        reader.fail(node.place, "a derived value cannot roll: roll a field, and derive from that");
    }
    formula
}

pub(crate) fn check_derived(reader: &mut Reader) {
    let readable =
        |name, place, formulas| Readable { name, place, formulas, open: false, weight: None };
    let kinds = &reader.rules.kinds;
    let fields = reader.fields.iter().enumerate().map(|(index, field)| {
        let natures = kinds.iter().filter_map(|kind| Some(&kind.fields[index].as_ref()?.nature));
        let formulas = natures.filter_map(|nature| {
            if let Nature::Derived(formula) = nature { Some(formula) } else { None }
        });
        readable(field.name.as_str(), field.place, formulas.collect())
    });
    let hover =
        reader.kind_defs.iter().find_map(|design| design.node.get("hover")).map(|node| node.place);
    let hovers = kinds.iter().filter_map(|kind| kind.mover.hover.as_ref()).collect();
    let of_bonds = reader.bond_fields.iter().zip(&reader.rules.bonds.fields);
    let values = fields.chain([readable("altitude", hover.unwrap_or_default(), hovers)]).chain(
        of_bonds.map(|(entry, field)| {
            readable(&field.name, entry.place, field.formula.iter().collect())
        }),
    );

    let mut scales = Scales { values: values.collect(), altitude: reader.fields.len() };
    for index in 0..scales.values.len() {
        let Err(why) = scales.weigh(index, 0) else { continue };
        reader.log.add(scales.values[index].place, why);
        scales
            .values
            .iter_mut()
            .filter(|value| value.open)
            .for_each(|value| _ = value.weight.get_or_insert_default());
    }
}

impl Scales<'_> {
    fn weigh(&mut self, index: usize, above: u32) -> Result<Weight, String> {
        let too_long =
            || format!("at most {LONGEST_CHAIN} derived values may each depend on the next");
        let Readable { name, open, weight, .. } = self.values[index];
        match weight {
            Some(weight) => return Ok(weight),
            None if open => return Err(format!("`{name}` is derived from itself")),
            None if above > LONGEST_CHAIN => return Err(too_long()),
            None => self.values[index].open = true,
        }
        let mut weight = (0.0, 0);
        for formula in self.values[index].formulas.clone() {
            let (work, chain) = self.weigh_formula(formula, above + 1)?;
            weight = (work.max(weight.0), (chain + 1).max(weight.1));
        }
        if weight.1 > LONGEST_CHAIN {
            return Err(too_long());
        } else if weight.0 > HEAVIEST {
            return Err(format!(
                "`{name}` would take too long to work out: store some of what it reads in fields"
            ));
        }
        self.values[index].weight = Some(weight);
        Ok(weight)
    }

    fn weigh_formula(&mut self, formula: &Expr, above: u32) -> Result<Weight, String> {
        let (mut work, mut chain) = match formula {
            Expr::Field(_, field) => self.weigh(field.index(), above)?,
            Expr::Property(_, Property::Altitude) => self.weigh(self.altitude, above)?,
            Expr::Relation(Relation::Bond(field), _) => {
                self.weigh(self.altitude + 1 + field, above)?
            }
            _ => (0.0, 0),
        };
        for part in formula.parts() {
            let weight = self.weigh_formula(part, above)?;
            (work, chain) = (work + weight.0, chain.max(weight.1));
        }
        let times = if matches!(formula, Expr::Query(_)) { CANDIDATES } else { 1.0 };
        Ok((1.0 + work * times, chain))
    }
}
