//! Reads the keys that a generator declares, in a `body` or in an entry of a catalogue.

pub(crate) mod models;

use super::{body, catalogues};
use crate::formulas::context::Context;
use crate::language;
use crate::reader::Reader;
use crate::syntax::diagnostics::Place;
use crate::syntax::source::assets;
use crate::syntax::tree::Node;
use liveling_assets::{Texture, svg};
use liveling_formula::{Dims, Expr, Symbol, Type};
use liveling_recipes::{
    Catalogue, Design, Formula, Grid, Param, ParamEvaluator, ParamFormula, ParamKind, Setting,
};
use std::sync::Arc;

/// A generator may build something for each item of a list.
const LONGEST_LIST: usize = 256;

/// `others` are keys that the caller reads.
pub(crate) fn read_params(
    reader: &mut Reader,
    node: &Node,
    context: &Context,
    params: &[Param],
    others: &[&str],
) -> Vec<(&'static str, ParamFormula)> {
    let written = params.iter().filter(|param| !matches!(param.kind, ParamKind::Channels(_)));
    let mut keys: Vec<_> = written.map(|param| param.name).collect();
    let mut model = None;
    for &Param { name, kind } in params {
        if let ParamKind::Model { humanoid } = kind {
            keys.extend(language::keys("model"));
            model = models::read_model(reader, node, name, humanoid)
                .map(|it| (name, ParamFormula::Fixed(Setting::Model(it))));
        }
    }
    let table = reader.table_of(node, &[&keys, others].concat());
    let given = params.iter().filter_map(|param| Some((param, table.get(param.name)?)));
    let blank = |(param, node): (&Param, _)| {
        Some((param.name, read_param(reader, node, context, param.kind)?))
    };
    given.filter_map(blank).chain(model).collect()
}

/// A table that is the same for everyone.
pub(crate) fn constant_design(
    reader: &mut Reader,
    node: &Node,
    make: &'static str,
    params: &[Param],
    others: &[&str],
) -> Design {
    let keys = read_params(reader, node, &Context::default(), params, others);
    made_once(reader, node, make, &keys)
}

/// The design of these keys, which must be constants.
pub(crate) fn made_once(
    reader: &mut Reader,
    node: &Node,
    make: &'static str,
    keys: &[(&'static str, ParamFormula)],
) -> Design {
    for (name, _) in keys.iter().filter(|(_, blank)| !blank.is_constant()) {
        let place = node.get(name).unwrap_or(node).place;
        reader.fail(place, format!("this is made once, so its `{name}` must be a constant"));
    }
    let text = |symbol: Symbol| &*reader.rules.texts[symbol.index()];
    ParamEvaluator { value: &Expr::known, text: &text, seed: 0 }.design(make, keys)
}

fn read_param(
    reader: &mut Reader,
    node: &Node,
    context: &Context,
    kind: ParamKind,
) -> Option<ParamFormula> {
    // Through text, so that a range's end of 0.1 means the 0.1 that an author writes.
    let range = |ends: [f32; 2]| ends.map(|end| end.to_string().parse().unwrap_or(0.0));
    let mut measure = |dims, range| reader.measure(node, context, dims, range);
    let formula = match kind {
        ParamKind::Number(low, high) => measure(Dims::PLAIN, range([low, high])),
        ParamKind::Length(low, high) => measure(Dims::LENGTH, range([low, high])),
        ParamKind::Whole(low, high) => measure(Dims::PLAIN, [low.into(), high.into()]),
        ParamKind::Seed => measure(Dims::PLAIN, [0.0, u32::MAX.into()]),
        ParamKind::Switch => reader.condition(node, context),
        ParamKind::Colour => reader.formula(node, context, &Type::Colour),
        ParamKind::Choice(words) => {
            let words = words.iter().map(|&word| word.into()).collect();
            reader.formula(node, context, &Type::Choice(words))
        }
        ParamKind::Text => {
            return Some(ParamFormula::Fixed(Setting::Text(reader.text(node)?.into())));
        }
        ParamKind::Image => return read_image(reader, node).map(ParamFormula::Fixed),
        ParamKind::Grid(letters) => {
            return read_grid(reader, node, letters).map(ParamFormula::Fixed);
        }
        ParamKind::Formula(names) => {
            return Some(ParamFormula::Fixed(formula_over(reader, node, names)));
        }
        // It is read with the keys beside it.
        ParamKind::Model { .. } | ParamKind::Channels(_) => return None,
        ParamKind::Entry(catalogue) => return entry_of(reader, node, context, catalogue),
        ParamKind::Table(params) => {
            return Some(ParamFormula::Table("", read_params(reader, node, context, params, &[])));
        }
        ParamKind::Body { except } => {
            let recipe = body::read_recipe(reader, node, except)?;
            return Some(ParamFormula::Table(
                recipe.name,
                read_params(reader, node, context, recipe.params, &["make"]),
            ));
        }
        ParamKind::List(item) => {
            if let Some(extra) = node.items().get(LONGEST_LIST) {
                reader.fail(extra.place, format!("a list has at most {LONGEST_LIST} items"));
                return None;
            }
            let items = node.items().iter().filter_map(|it| read_param(reader, it, context, *item));
            return Some(ParamFormula::List(items.collect()));
        }
    };
    Some(ParamFormula::Scalar(kind, formula))
}

fn entry_of(
    reader: &mut Reader,
    node: &Node,
    context: &Context,
    of: &Catalogue,
) -> Option<ParamFormula> {
    let Some(catalogue_def) = catalogues::catalogue_def(reader, of.name)
        .filter(|catalogue_def| !catalogue_def.entries.is_empty())
    else {
        let fix = "add one, or `use` a package that does";
        reader.fail(node.place, format!("`catalogues.{}` has no entries: {fix}", of.name));
        return None;
    };
    let (choice, entries) = (catalogue_def.choice(), catalogue_def.entries.clone());
    Some(ParamFormula::Entry(reader.formula(node, context, &choice), entries))
}

/// A formula over a generator's variables. A condition counts as 1 or 0.
fn formula_over(reader: &mut Reader, node: &Node, names: &[&str]) -> Setting {
    let bind = |context: Context, (name, slot): (&&str, u16)| {
        context.with(name, Expr::Local(slot), Type::PLAIN)
    };
    let context = names.iter().zip(0..).fold(Context::default(), bind);
    let typed = reader.typed(node, &context, &Type::PLAIN);
    let formula = match typed.of {
        Type::Truth => Expr::If(Box::new([typed.expr, Expr::constant(1.0), Expr::constant(0.0)])),
        _ => reader.formula(node, &context, &Type::PLAIN),
    };
    if !formula.is_standalone() {
        let names = names.join("`, `");
        reader.fail(node.place, format!("this formula cannot roll, and reads only `{names}`"));
    }
    Setting::Formula(Formula(Arc::new(formula)))
}

fn read_image(reader: &mut Reader, node: &Node) -> Option<Setting> {
    let asset = assets::read_art(reader, node)?;
    let sprite = match asset.name.to_lowercase().ends_with(".svg") {
        true => svg::read(&asset.bytes),
        false => Texture::decode(&asset.bytes).map(|texture| texture.to_sprite()),
    };
    let refuse = |why| reader.fail(node.place, format!("cannot show {}: {why}", asset.name));
    sprite.map_err(refuse).ok().map(|sprite| Setting::Image(Arc::new(sprite)))
}

/// Space round each row is ignored, and so are empty rows.
fn read_grid(reader: &mut Reader, node: &Node, letters: &str) -> Option<Setting> {
    let rows: Vec<_> =
        reader.text(node)?.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
    let most = Grid::LARGEST;
    if !(1..=most).contains(&rows.len()) || rows.iter().any(|row| row.chars().count() > most) {
        reader.fail(node.place, format!("a grid has from 1 to {most} rows and columns"));
        return None;
    }
    let is_stray = |cell: char| cell != char::from(Grid::EMPTY) && !letters.contains(cell);
    let stray = rows.iter().find_map(|row| Some((row, row.match_indices(is_stray).next()?)));
    if let Some((row, (column, cell))) = stray {
        let start = reader.log.text(node.place).find(row).map(|at| node.place.start + at + column);
        let place = start.map(|start| Place { start, end: start + cell.len(), ..node.place });
        let message = format!("`{cell}` cannot be a cell: write `.` or one of `{letters}`");
        reader.fail(place.unwrap_or(node.place), message);
        return None;
    }
    Some(Setting::Grid(Arc::new(Grid::of_rows(&rows))))
}
