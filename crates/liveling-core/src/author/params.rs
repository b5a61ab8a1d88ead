//! Reads the keys that a generator declares, in a `body` or in an entry of a catalogue.

pub(super) mod models;

use super::context::Context;
use super::mistake::Place;
use super::reader::Reader;
use super::tree::Node;
use crate::body::{Blank, Catalogue, Design, Filler, Formula, Grid, Param, ParamKind, Setting};
use crate::formula::{Dims, Expr, Symbol, Type};
use crate::model::{Texture, svg};
use std::sync::Arc;

/// A generator may build something for each item of a list.
const LONGEST_LIST: usize = 256;

impl Reader<'_> {
    /// `others` are keys that the caller reads.
    pub(super) fn blanks(
        &mut self,
        node: &Node,
        context: &Context,
        params: &[Param],
        others: &[&str],
    ) -> Vec<(&'static str, Blank)> {
        let written = params.iter().filter(|param| !matches!(param.kind, ParamKind::Channels(_)));
        let mut keys: Vec<_> = written.map(|param| param.name).collect();
        let mut model = None;
        for &Param { name, kind } in params {
            if let ParamKind::Model { humanoid } = kind {
                keys.extend(models::KEYS);
                model = self
                    .model(node, name, humanoid)
                    .map(|it| (name, Blank::Fixed(Setting::Model(it))));
            }
        }
        let table = self.table(node, &[&keys, others].concat());
        let given = params.iter().filter_map(|param| Some((param, table.get(param.name)?)));
        let blank =
            |(param, node): (&Param, _)| Some((param.name, self.blank(node, context, param.kind)?));
        given.filter_map(blank).chain(model).collect()
    }

    /// A table that is the same for everyone.
    pub(super) fn constant_design(
        &mut self,
        node: &Node,
        make: &'static str,
        params: &[Param],
        others: &[&str],
    ) -> Design {
        let keys = self.blanks(node, &Context::default(), params, others);
        self.made_once(node, make, &keys)
    }

    /// The design of these keys, which must be constants.
    pub(super) fn made_once(
        &mut self,
        node: &Node,
        make: &'static str,
        keys: &[(&'static str, Blank)],
    ) -> Design {
        for (name, _) in keys.iter().filter(|(_, blank)| !blank.is_constant()) {
            let place = node.get(name).unwrap_or(node).place;
            self.fail(place, format!("this is made once, so its `{name}` must be a constant"));
        }
        let text = |symbol: Symbol| &*self.rules.texts[symbol.index()];
        Filler { value: &Expr::known, text: &text, seed: 0 }.design(make, keys)
    }

    fn blank(&mut self, node: &Node, context: &Context, kind: ParamKind) -> Option<Blank> {
        // Through text, so that a range's end of 0.1 means the 0.1 that an author writes.
        let range = |ends: [f32; 2]| ends.map(|end| end.to_string().parse().unwrap_or(0.0));
        let mut measure = |dims, range| self.measure(node, context, dims, range);
        let formula = match kind {
            ParamKind::Number(low, high) => measure(Dims::PLAIN, range([low, high])),
            ParamKind::Length(low, high) => measure(Dims::LENGTH, range([low, high])),
            ParamKind::Whole(low, high) => measure(Dims::PLAIN, [low.into(), high.into()]),
            ParamKind::Seed => measure(Dims::PLAIN, [0.0, u32::MAX.into()]),
            ParamKind::Switch => self.condition(node, context),
            ParamKind::Colour => self.formula(node, context, &Type::Colour),
            ParamKind::Choice(words) => {
                let words = words.iter().map(|&word| word.into()).collect();
                self.formula(node, context, &Type::Choice(words))
            }
            ParamKind::Text => return Some(Blank::Fixed(Setting::Text(self.text(node)?.into()))),
            ParamKind::Image => return self.image(node).map(Blank::Fixed),
            ParamKind::Grid(letters) => return self.grid(node, letters).map(Blank::Fixed),
            ParamKind::Formula(names) => return Some(Blank::Fixed(self.formula_over(node, names))),
            // It is read with the keys beside it.
            ParamKind::Model { .. } | ParamKind::Channels(_) => return None,
            ParamKind::Entry(catalogue) => return self.entry_of(node, context, catalogue),
            ParamKind::Table(params) => {
                return Some(Blank::Table("", self.blanks(node, context, params, &[])));
            }
            ParamKind::Body { except } => {
                let recipe = self.recipe(node, except)?;
                return Some(Blank::Table(
                    recipe.name,
                    self.blanks(node, context, recipe.params, &["make"]),
                ));
            }
            ParamKind::List(item) => {
                if let Some(extra) = node.items().get(LONGEST_LIST) {
                    self.fail(extra.place, format!("a list has at most {LONGEST_LIST} items"));
                    return None;
                }
                let items = node.items().iter().filter_map(|it| self.blank(it, context, *item));
                return Some(Blank::List(items.collect()));
            }
        };
        Some(Blank::Scalar(kind, formula))
    }

    fn entry_of(&mut self, node: &Node, context: &Context, of: &Catalogue) -> Option<Blank> {
        let Some(shelf) = self.shelf(of.name).filter(|shelf| !shelf.entries.is_empty()) else {
            let fix = "add one, or `use` a package that does";
            self.fail(node.place, format!("`catalogues.{}` has no entries: {fix}", of.name));
            return None;
        };
        let (choice, entries) = (shelf.choice(), shelf.entries.clone());
        Some(Blank::Entry(self.formula(node, context, &choice), entries))
    }

    /// A formula over a generator's variables. A condition counts as 1 or 0.
    fn formula_over(&mut self, node: &Node, names: &[&str]) -> Setting {
        let bind = |context: Context, (name, slot): (&&str, u16)| {
            context.with(name, Expr::Local(slot), Type::PLAIN)
        };
        let context = names.iter().zip(0..).fold(Context::default(), bind);
        let typed = self.typed(node, &context, &Type::PLAIN);
        let formula = match typed.of {
            Type::Truth => {
                Expr::If(Box::new([typed.expr, Expr::constant(1.0), Expr::constant(0.0)]))
            }
            _ => self.formula(node, &context, &Type::PLAIN),
        };
        if !formula.stands_apart() {
            let names = names.join("`, `");
            self.fail(node.place, format!("this formula cannot roll, and reads only `{names}`"));
        }
        Setting::Formula(Formula(Arc::new(formula)))
    }

    fn image(&mut self, node: &Node) -> Option<Setting> {
        let asset = self.asset(node)?;
        let sprite = match asset.name.to_lowercase().ends_with(".svg") {
            true => svg::read(&asset.bytes),
            false => Texture::decode(&asset.bytes).map(|texture| texture.to_sprite()),
        };
        let refuse = |why| self.fail(node.place, format!("cannot show {}: {why}", asset.name));
        sprite.map_err(refuse).ok().map(|sprite| Setting::Image(Arc::new(sprite)))
    }

    /// Space round each row is ignored, and so are empty rows.
    fn grid(&mut self, node: &Node, letters: &str) -> Option<Setting> {
        let rows: Vec<_> =
            self.text(node)?.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
        let most = Grid::LARGEST;
        if !(1..=most).contains(&rows.len()) || rows.iter().any(|row| row.chars().count() > most) {
            self.fail(node.place, format!("a grid has from 1 to {most} rows and columns"));
            return None;
        }
        let is_stray = |cell: char| cell != char::from(Grid::EMPTY) && !letters.contains(cell);
        let stray = rows.iter().find_map(|row| Some((row, row.match_indices(is_stray).next()?)));
        if let Some((row, (column, cell))) = stray {
            let start =
                self.log.text(node.place).find(row).map(|at| node.place.start + at + column);
            let place = start.map(|start| Place { start, end: start + cell.len(), ..node.place });
            let message = format!("`{cell}` cannot be a cell: write `.` or one of `{letters}`");
            self.fail(place.unwrap_or(node.place), message);
            return None;
        }
        Some(Setting::Grid(Arc::new(Grid::of_rows(&rows))))
    }
}
