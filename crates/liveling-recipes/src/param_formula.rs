//! The keys of a `body` table before their formulas are worked out for one being.

use crate::{CatalogueEntry, Design, ParamKind, Setting};
use liveling_formula::{Expr, Symbol, Value};
use std::sync::Arc;

/// What one key is filled in from.
pub enum ParamFormula {
    /// The same for everyone.
    Fixed(Setting),
    /// A formula that gives a number, switch, colour or choice.
    Scalar(ParamKind, Expr),
    /// A formula that names one of these entries.
    Entry(Expr, Vec<(Symbol, Arc<CatalogueEntry>)>),
    List(Vec<ParamFormula>),
    /// With the generator that it names, if it is a body.
    Table(&'static str, Vec<(&'static str, ParamFormula)>),
}

/// Works out formulas, for one being or for nobody.
pub struct ParamEvaluator<'a> {
    pub value: &'a dyn Fn(&Expr) -> Option<Value>,
    pub text: &'a dyn Fn(Symbol) -> &'a str,
    pub seed: u32,
}

impl ParamFormula {
    /// Whether it comes out the same for everyone.
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Fixed(_) => true,
            Self::Scalar(_, formula) | Self::Entry(formula, _) => formula.known().is_some(),
            Self::List(items) => items.iter().all(Self::is_constant),
            Self::Table(_, keys) => keys.iter().all(|(_, blank)| blank.is_constant()),
        }
    }
}

impl ParamEvaluator<'_> {
    /// A key whose formula gives none is left out.
    pub fn design(&self, make: &'static str, keys: &[(&'static str, ParamFormula)]) -> Design {
        let settings = keys.iter().filter_map(|(name, blank)| Some((*name, self.fill(blank)?)));
        Design { make, settings: settings.collect(), seed: self.seed }
    }

    fn fill(&self, blank: &ParamFormula) -> Option<Setting> {
        let value = |formula| (self.value)(formula).filter(|value| !value.is_none());
        Some(match blank {
            ParamFormula::Fixed(setting) => setting.clone(),
            ParamFormula::Scalar(kind, formula) => self.scalar(*kind, value(formula)?)?,
            ParamFormula::Entry(formula, entries) => {
                let name = value(formula)?.symbol();
                Setting::Entry(entries.iter().find(|entry| entry.0 == name)?.1.clone())
            }
            ParamFormula::List(items) => {
                Setting::List(items.iter().filter_map(|item| self.fill(item)).collect())
            }
            ParamFormula::Table(make, keys) => Setting::Table(Arc::new(self.design(make, keys))),
        })
    }

    fn scalar(&self, kind: ParamKind, value: Value) -> Option<Setting> {
        Some(match kind {
            ParamKind::Number(low, high) | ParamKind::Length(low, high) => {
                Setting::Number(value.single().clamp(low, high))
            }
            ParamKind::Whole(low, high) => {
                Setting::Number(value.single().round().clamp(low as f32, high as f32))
            }
            ParamKind::Seed => Setting::Seed(value.number() as i64 as u32),
            ParamKind::Switch => Setting::Switch(value.truth()),
            ParamKind::Colour => Setting::Colour(value.colour()),
            ParamKind::Choice(words) => {
                let word = (self.text)(value.symbol());
                Setting::Choice(words.iter().find(|&&known| known == word)?)
            }
            _ => return None,
        })
    }
}
