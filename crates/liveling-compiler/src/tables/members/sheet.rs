//! Reads members from a CSV file: a row for each, and a column for each field that it gives.
//!
//! A cell holds a value as people type one, with no quotes round a text and any letter case in a word.

use super::{Given, enlist};
use crate::formulas::context::Context;
use crate::reader::Reader;
use crate::syntax::diagnostics::Place;
use crate::syntax::source::assets::{self, TABLE};
use crate::syntax::tree::{Item, Node};
use liveling_assets::{Table, TableRow, marker_word};
use liveling_formula::{Dice, Expr, KindId, Property, Type, parse_date, suggestion};

/// The columns that are no fields.
const OWN: [&str; 8] = ["key", "name", "kind", "at", "facing", "x", "y", "z"];
const YES: [&str; 5] = ["yes", "true", "y", "x", "1"];
const NO: [&str; 4] = ["no", "false", "n", "0"];

pub(super) fn declare(reader: &mut Reader, node: &Node, kind: KindId) {
    let Some((text, start)) = assets::read_text(reader, node, TABLE) else { return };
    reader.rules.fingerprint = Dice::new(reader.rules.fingerprint).with(Dice::name(&text)).bits();
    let family = reader.kind_defs[kind.index()].family;
    let fields =
        reader.fields.iter().filter(|it| it.owners.overlaps(family)).map(|it| it.name.clone());
    let known: Vec<_> =
        fields.chain(OWN.map(String::from)).map(|name| (marker_word(&name), name)).collect();
    let column = |heading: &str| {
        let word = marker_word(heading);
        known.iter().find(|it| it.0 == word).map(|it| it.1.as_str())
    };
    let Some(table) = Table::find(&text, |cell| column(cell).is_some()) else {
        return reader.fail(
            start,
            "no row has headings: a column is called `name`, or after a field of the kind",
        );
    };
    let place_of = |row: &TableRow| {
        let from = row.position().map_or(0, |it| it.byte() as usize);
        let line = text[from..].trim_start_matches('\n');
        let from = text.len() - line.len();
        Place { start: from, end: from + line.find('\n').unwrap_or(line.len()), ..start }
    };
    let columns: Vec<_> = table.header.iter().map(column).collect();
    for (at, heading) in table.header.iter().enumerate().filter(|it| !it.1.is_empty()) {
        let hint = suggestion(&marker_word(heading), known.iter().map(|it| it.1.as_str()));
        let hint = if hint.ends_with('?') { &hint } else { "" };
        match columns[at] {
            Some(name) if columns[..at].contains(&Some(name)) => {
                reader.fail(place_of(&table.header), format!("two columns give `{name}`: keep one"))
            }
            None => reader.note_losses(
                node.text().unwrap_or_default(),
                &[format!("the column `{heading}` is no field, and is not read{hint}")],
            ),
            _ => {}
        }
    }
    for row in &table.rows {
        match table.check_width(row) {
            _ if reader.log.is_full() => return,
            Ok(()) => {
                _ = declare_row(reader, kind, (&columns, table.separator), row, place_of(row))
            }
            Err(why) => reader.fail(place_of(row), why),
        }
    }
}

fn declare_row(
    reader: &mut Reader,
    kind: KindId,
    (columns, separator): (&[Option<&str>], u8),
    row: &TableRow,
    place: Place,
) -> Option<()> {
    let cells: Vec<_> = columns
        .iter()
        .zip(row)
        .filter_map(|(&column, cell)| column.zip(Some(cell)))
        .filter(|it| !it.1.is_empty())
        .collect();
    let cell = |column: &str| cells.iter().find(|it| it.0 == column).map(|it| it.1);
    // A row of notes gives nothing, and is nobody.
    cells.first()?;
    let text = |text: String| Node { item: Item::Text(text), place, path: 0 };
    let kind = match cell("kind") {
        Some(name) => reader.kind_named(name).or_else(|| reader.kind(&text(marker_word(name))))?,
        None => kind,
    };
    let is_a_field = |reader: &Reader, name| super::stored_field(reader, kind, name).is_some();
    let key = match cell("key").filter(|_| !is_a_field(reader, "key")) {
        Some(key) => marker_word(key),
        None => {
            let word = cell("name").map(marker_word).filter(|word| !word.is_empty());
            reader
                .roster
                .free_key(&word.unwrap_or_else(|| reader.kind_defs[kind.index()].key.clone()))
        }
    };
    let index = enlist(reader, (key, place), kind, cell("name").map(String::from))?;
    let mut given = Vec::new();
    let mut give = |key: &str, cell| {
        given.push(Given { key: key.into(), node: text(cell), separator: Some(separator) })
    };
    for &(key, cell) in &cells {
        if ["at", "facing"].contains(&key) || !OWN.contains(&key) || is_a_field(reader, key) {
            give(key, cell.into());
        }
    }
    let axes: Vec<_> =
        ["x", "y", "z"].into_iter().filter(|it| !is_a_field(reader, it)).filter_map(cell).collect();
    if !axes.is_empty() {
        let parts: Option<Vec<_>> =
            axes.iter().map(|cell| with_a_point(reader, cell, separator, place)).collect();
        give("at", format!("[{}]", parts?.join(", ")));
    }
    reader.roster.unread[index as usize] = given;
    Some(())
}

/// A number that may have a decimal comma, with a point in its place.
fn with_a_point(reader: &mut Reader, cell: &str, separator: u8, place: Place) -> Option<String> {
    let is_whole = |text: &str| text.parse::<i64>().is_ok();
    // Where cells are parted by semicolons, a point usually parts thousands.
    let is_grouped = |(whole, rest): (&str, &str)| {
        is_whole(whole)
            && !whole.trim_start_matches('-').starts_with('0')
            && rest.len() == 3
            && is_whole(rest)
    };
    if separator == b';' && cell.split_once('.').is_some_and(is_grouped) {
        reader.fail(place, format!("`{cell}` could be thousands or a decimal: write it with a comma, or with no separator"));
        return None;
    }
    let Some((whole, rest)) = cell.split_once(',').filter(|it| is_whole(it.0)) else {
        return Some(cell.into());
    };
    let digits = rest.chars().take_while(char::is_ascii_digit).count();
    if digits == 3 && separator != b';' && !whole.trim_start_matches('-').starts_with('0') {
        reader.fail(place, format!("`{cell}` could be thousands or a decimal: write it with a point, or with no separator"));
        return None;
    }
    Some(format!("{whole}.{rest}"))
}

/// A point, or where someone or something is.
pub(super) fn place(reader: &mut Reader, given: &Given, birth: &Context) -> Expr {
    let cell = given.node.text().unwrap_or_default();
    match someone(reader, cell) {
        Ok((who, _)) => Expr::Property(Box::new(who), Property::Position),
        Err(_) => reader.formula(&given.node, birth, &Type::POINT),
    }
}

/// A cell's value, or for a list those between its commas or semicolons.
pub(super) fn values(
    reader: &mut Reader,
    given: &Given,
    (separator, is_list): (u8, bool),
    birth: &Context,
    of: &Type,
) -> Vec<Expr> {
    let (cell, place) = (given.node.text().unwrap_or_default(), given.node.place);
    let between = if cell.contains(';') { ';' } else { ',' };
    let items =
        cell.split(|it| is_list && it == between).map(str::trim).filter(|it| !it.is_empty());
    let mut read = |item: &str| {
        let item = if matches!(of, Type::Number(_)) {
            with_a_point(reader, item, separator, place)?
        } else {
            item.into()
        };
        value(reader, &item, place, birth, of)
            .map_err(|why| reader.fail(place, format!("under `{}`: {why}", given.key)))
            .ok()
    };
    items.filter_map(&mut read).collect()
}

fn value(
    reader: &mut Reader,
    cell: &str,
    place: Place,
    birth: &Context,
    of: &Type,
) -> Result<Expr, String> {
    let (word, wanted) = (marker_word(cell), of.name(reader.rules.flat));
    match of {
        Type::Text => return Ok(Expr::constant(reader.symbol(cell))),
        Type::Truth if YES.contains(&&*word) || NO.contains(&&*word) => {
            return Ok(Expr::constant(YES.contains(&&*word)));
        }
        Type::Choice(words) if let Some(word) = words.iter().find(|it| marker_word(it) == word) => {
            return Ok(Expr::constant(reader.symbol(word)));
        }
        // With no unit, it is in metres, seconds or kilograms.
        Type::Number(_)
            if let Some(number) = cell.parse::<f64>().ok().filter(|it| it.abs() < 1e15) =>
        {
            return Ok(Expr::constant(number));
        }
        Type::Date if let Some((date, _)) = parse_date(cell) => {
            return Ok(Expr::constant(date as f64));
        }
        _ => {}
    }
    let fault = match (of, someone(reader, cell)) {
        (Type::Being(kinds), Ok((who, kind))) if kinds.contains(kind) => return Ok(who),
        (Type::Being(_), Ok((_, kind))) => {
            return Err(format!(
                "`{cell}` is a `{}`, which this field does not take",
                reader.kind_defs[kind.index()].key
            ));
        }
        (Type::Being(_), Err(why)) if reader.roster.names.get(&word) == Some(&None) => {
            return Err(why);
        }
        (Type::Being(_), Err(why)) => why,
        _ => format!("expected {wanted}, but this is `{cell}`"),
    };
    let mute = reader.log.mute();
    let formula =
        reader.formula(&Node { item: Item::Text(cell.into()), place, path: 0 }, birth, of);
    if reader.log.unmute(mute) == 0 { Ok(formula) } else { Err(fault) }
}

/// An individual or one of the cast, by key or by name.
fn someone(reader: &Reader, cell: &str) -> Result<(Expr, KindId), String> {
    let (word, roster) = (marker_word(cell), &reader.roster);
    let placed = || reader.kind_named(&word).filter(|kind| reader.kind_defs[kind.index()].placed);
    match (roster.names.get(&word), roster.by_key(&word)) {
        _ if cell.contains(['(', '[']) && !roster.names.contains_key(&word) => {
            Err(format!("`{cell}` is no name, and no formula for one"))
        }
        (Some(None), _) => {
            Err(format!("several are called `{cell}`: give each its own `key`, and use that"))
        }
        (_, Some(index)) | (Some(&Some(index)), _) => {
            Ok((Expr::Individual(index), reader.rules.individuals[index as usize].kind))
        }
        _ => placed()
            .map(|kind| (Expr::Placed(kind), kind))
            .ok_or_else(|| format!("nobody and nothing is called `{cell}`")),
    }
}
