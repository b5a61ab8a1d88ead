//! A world's `[page.lists]`: everyone of some kinds, as a table to read or to export.

use super::Readout;
use crate::Order;
use crate::formula::{Expr, Type};
use crate::world::{KindSet, Moment, OWNERS_ONLY, Refusal, Row, World};
use serde::Serialize;
use serde_json::Value as Json;

pub(crate) struct ListPlan {
    pub name: String,
    pub label: String,
    pub who: KindSet,
    /// The least comes first.
    pub by: Expr,
    pub columns: Vec<Readout>,
}

impl ListPlan {
    /// Whether the reader may have none of those whom it lists.
    pub(super) fn is_withheld(&self, world: &World) -> bool {
        world.has_secrets() && self.who.without(world.rules.keeping.private).is_empty()
    }
}

/// One of a page's lists, as it stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listing {
    /// The label of each column.
    pub columns: Vec<String>,
    /// In the list's order.
    pub items: Vec<Item>,
}

/// One member of a [`Listing`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Item {
    /// The being or thing.
    pub id: u64,
    /// Its value in each column, in words.
    pub texts: Vec<String>,
    /// The same, for a program.
    #[serde(skip)]
    values: Vec<Json>,
}

impl Listing {
    /// The list of this name.
    pub fn of(world: &World, name: &str) -> Result<Self, Refusal> {
        let lists = &world.rules.page.lists;
        let Some(plan) = lists.iter().find(|list| list.name.eq_ignore_ascii_case(name)) else {
            let hint = crate::suggestion(name, lists.iter().map(|list| list.name.as_str()));
            return Err(Refusal(format!("this world has no list `{name}`{hint}")));
        };
        if plan.is_withheld(world) {
            return Err(Refusal(OWNERS_ONLY.into()));
        }
        let rank = |row: Row| (world.scope(row).number(&plan.by), row);
        let mut rows: Vec<_> = world
            .rows_of(plan.who)
            .filter(|&row| !world.withholds(world.id(row)))
            .map(rank)
            .collect();
        rows.order_by(|one, other| one.0.total_cmp(&other.0));
        let item = |(_, row): (f64, Row)| {
            let (texts, values) = plan.columns.iter().map(|of| cell(world, row, of)).unzip();
            Item { id: world.id(row).number(), texts, values }
        };
        let columns = plan.columns.iter().map(|column| column.label.clone()).collect();
        Ok(Self { columns, items: rows.into_iter().map(item).collect() })
    }

    /// Plain text: a line for each value, and an empty line after each member.
    pub fn text(&self) -> String {
        self.items.iter().map(|item| item.texts.join("\n") + "\n\n").collect()
    }

    /// A JSON list with an object for each member. Dates are in RFC 3339, numbers in base units.
    pub fn json(&self) -> String {
        let object = |item: &Item| {
            Json::Object(self.columns.iter().cloned().zip(item.values.iter().cloned()).collect())
        };
        format!("{:#}\n", Json::Array(self.items.iter().map(object).collect()))
    }
}

fn cell(world: &World, row: Row, column: &Readout) -> (String, Json) {
    let scope = world.scope(row);
    let Some(text) = column.row(&scope).map(|row| row.text) else { return Default::default() };
    let value = match &column.values[..] {
        [(date, Type::Date)] => {
            Moment { seconds: scope.number(date) as i64, ..world.moment() }.to_string().into()
        }
        [(number, Type::Number(_))] => scope.number(number).into(),
        [(switch, Type::Truth)] => scope.holds(switch).into(),
        _ => text.clone().into(),
    };
    (text, value)
}
