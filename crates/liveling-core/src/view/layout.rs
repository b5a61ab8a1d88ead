//! A world's `[page]` table, and how the page's parts are worked out from it.

use super::{
    Caption, Card, Entry, Fields, Form, Page, Palette, Pointer, Row, Space, Wardrobe, Widget,
};
use crate::formula::{Expr, Scope, Type, Value};
use crate::world::{Argument, Being, World};

/// A counter, or a row of the card.
pub(crate) struct Readout {
    pub label: String,
    pub values: Vec<(Expr, Type)>,
    /// The values at which its bar is empty and full.
    pub bar: Option<[f64; 2]>,
}

#[derive(Default)]
pub(crate) struct Layout {
    pub counters: Vec<Readout>,
    pub card: Vec<Readout>,
    /// Each with the name of its action.
    pub keys: Vec<(char, String)>,
    /// Likewise.
    pub pointer: Vec<(Pointer, String)>,
}

impl Readout {
    /// Nothing if it has no value here, as for a field that this kind lacks.
    fn row(&self, scope: &Scope) -> Option<Row> {
        let values = self.values.iter().map(|(formula, of)| (scope.eval(formula), of));
        let values: Vec<_> = values.filter(|(value, _)| !value.is_none()).collect();
        let first = values.first()?.0.number();
        let texts: Vec<_> =
            values.iter().map(|(value, of)| scope.world.describe(*value, of)).collect();
        let are_colours = values.iter().all(|(_, of)| **of == Type::Colour);
        Some(Row {
            label: self.label.clone(),
            text: texts.join(", "),
            bar: self
                .bar
                .map(|[empty, full]| ((first - empty) / (full - empty)).clamp(0.0, 1.0) as f32),
            swatches: if are_colours { texts } else { Vec::new() },
        })
    }
}

fn widget(world: &World, of: &Type, range: Option<[f64; 2]>, whole: bool) -> Widget {
    match of {
        Type::Number(dims) => Widget::Number { range, whole, unit: dims.unit(world.rules.flat) },
        Type::Date => Widget::Number { range, whole, unit: "s since 1970".into() },
        Type::Truth => Widget::Switch,
        Type::Choice(words) => Widget::Choice { options: words.to_vec() },
        Type::Colour => Widget::Colour,
        Type::Vector(_) => Widget::Point,
        Type::Being(_) => Widget::Being,
        Type::Text | Type::Handle | Type::Any => Widget::Text,
    }
}

fn bound<Gesture: Copy>(bindings: &[(Gesture, String)], action: &str) -> Vec<Gesture> {
    bindings.iter().filter(|binding| binding.1 == action).map(|binding| binding.0).collect()
}

pub(super) fn page(world: &World, zoom: [f32; 2]) -> Page {
    let (rules, look) = (&world.rules, &world.rules.look);
    let entry = |name: &str, label: &str, of, range, whole| Entry {
        name: name.into(),
        label: label.replace('_', " "),
        widget: widget(world, of, range, whole),
    };
    let actions = rules.actions.iter().filter(|action| action.who.contains(rules.visitor));
    let actions = actions.map(|action| Form {
        name: action.name.clone(),
        label: action.label.clone(),
        arguments: action
            .params
            .iter()
            .map(|p| entry(&p.name, &p.name, &p.of, p.range, p.whole))
            .collect(),
        keys: bound(&rules.page.keys, &action.name),
        pointer: bound(&rules.page.pointer, &action.name),
    });
    let [paper, ground, shade, accent] =
        [look.haze, look.ground, look.shade, look.accent].map(|colour| colour.to_string());
    Page {
        title: rules.title.clone(),
        about: rules.about.clone(),
        space: if rules.flat { Space::Flat } else { Space::Solid },
        canvas: super::Canvas::of(world),
        palette: Palette { paper, ground, shade, accent },
        zoom,
        dials: rules
            .dials
            .iter()
            .map(|d| entry(&d.name, &d.label, &d.of, d.range, d.whole))
            .collect(),
        actions: actions.collect(),
        counters: rules.page.counters.iter().map(|counter| counter.label.clone()).collect(),
    }
}

/// Each dial's value, in the form that would set it.
pub(super) fn dials(world: &World) -> Vec<Argument> {
    let argument = |of: &Type, value: Value| match of {
        Type::Number(_) | Type::Date => Argument::Number(value.number()),
        Type::Truth => Argument::Switch(value.truth()),
        _ => Argument::Text(world.describe(value, of)),
    };
    world
        .rules
        .dials
        .iter()
        .zip(&world.state.dials)
        .map(|(dial, &now)| argument(&dial.of, now))
        .collect()
}

pub(super) fn counters(world: &World, patch: u32) -> Vec<String> {
    let rows =
        world.rules.page.counters.iter().map(|counter| counter.row(&world.patch_scope(patch)));
    rows.map(|row| row.map_or("–".into(), |row| row.text)).collect()
}

pub(super) fn caption(being: Being, wardrobe: &mut Wardrobe) -> Caption {
    Caption {
        name: being.name(),
        kind: being.kind().into(),
        activity: Some(being.activity().to_owned()).filter(|activity| !activity.is_empty()),
        colour: wardrobe.colour(being),
    }
}

pub(super) fn card(being: Being, fields: &Fields, wardrobe: &mut Wardrobe) -> Card {
    let world = being.world;
    let scope = fields.scope(world, being.row);
    let others = being.scene().filter(|&id| id != being.id()).filter_map(|id| world.get(id));
    Card {
        caption: caption(being, wardrobe),
        with: others.map(Being::name).collect(),
        rows: world.rules.page.card.iter().filter_map(|readout| readout.row(&scope)).collect(),
    }
}
