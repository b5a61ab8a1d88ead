//! Reads a measures file, in any of the forms in which a spreadsheet saves one.

use super::spelling::{self, Quantity, shortened};
use super::{Known, Sex};
use liveling_assets::{Table, TableRow};
use liveling_formula::suggestion;

#[derive(Debug)]
struct Column {
    place: usize,
    quantity: Quantity,
    unit: Option<f64>,
}

/// A table with a row for each person and a column for any of the measures, sex, age and mass.
#[derive(Debug)]
pub struct Sheet {
    table: Table,
    columns: Vec<Column>,
}

impl Sheet {
    /// The size of the largest file that is read.
    pub const MOST_BYTES: usize = 32 << 20;

    /// Finds the header and the rows. A row's values are judged only when it is asked for.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let text = text(bytes)?;
        let mut table = Table::find(&text, |cell| Quantity::heading(cell) != Ok(None)).ok_or(
            "no column has the name of a measure, such as `stature` or `waist_circumference_cm`",
        )?;
        let mut columns = columns(&table.header)?;
        let unit = |row: &TableRow, column: &Column| column.quantity.unit(row.get(column.place)?);
        if table.rows.first().is_some_and(|row| columns.iter().any(|at| unit(row, at).is_some())) {
            let units = table.rows.remove(0);
            columns
                .iter_mut()
                .for_each(|column| column.unit = unit(&units, column).or(column.unit));
        }
        Ok(Self { table, columns })
    }

    /// How many people it holds. Empty rows do not count.
    pub fn people(&self) -> usize {
        self.table.rows.len()
    }

    /// A line for each column that is passed over though its heading is close to a measure's name.
    pub fn doubts(&self) -> Vec<String> {
        let read = |quantity: &Quantity| self.columns.iter().any(|at| at.quantity == *quantity);
        let missing: Vec<_> = Quantity::all().filter(|q| !read(q)).map(Quantity::name).collect();
        let doubt = |heading: &str| {
            let name = shortened(heading).to_lowercase().replace(' ', "_");
            let stem = name.rsplit_once('_').map_or(name.as_str(), |parts| parts.0);
            let hints = [name.as_str(), stem].map(|name| suggestion(name, missing.iter().copied()));
            let hint = hints.into_iter().find(|hint| hint.contains("did you mean"))?;
            Some(format!("the column `{}` is not read{hint}", shortened(heading)))
        };
        let unread = |heading: &&str| heading.len() > 4 && Quantity::heading(heading) == Ok(None);
        self.table.header.iter().filter(unread).filter_map(doubt).collect()
    }

    /// The person in a row, counted from 1, who is sure to be possible. With no sex given, theirs
    /// is the one of which their measures are more typical.
    pub fn person(&self, row: usize) -> Result<Known, String> {
        let cells =
            self.table.rows.get(row.wrapping_sub(1)).ok_or_else(|| match self.people() {
                0 => "there is no row under the header".into(),
                last => format!("there is no row {row}: rows count from 1, and the last is {last}"),
            })?;
        self.read_row(cells).map_err(|why| format!("row {row}: {why}"))
    }

    fn read_row(&self, cells: &TableRow) -> Result<Known, String> {
        self.table.check_width(cells)?;
        let (mut person, mut sex) = (Known::new(Sex::Male), None);
        for &Column { place, quantity, unit } in &self.columns {
            let Some(cell) = cells.get(place).filter(|cell| !spelling::is_blank(cell)) else {
                continue;
            };
            match quantity {
                Quantity::Sex => sex = Some(spelling::sex(cell)?),
                Quantity::Age => person.age = Some(quantity.value(cell, unit)?),
                Quantity::Mass => person.mass = Some(quantity.value(cell, unit)?),
                Quantity::Length(at) => person = person.with(at, quantity.value(cell, unit)?),
            }
        }
        match sex {
            Some(sex) => person.sex = sex,
            None if person == Known::new(Sex::Male) => return Err("it has no measure".into()),
            None => person = person.with_likelier_sex(),
        }
        person.complete().map(|_| person).map_err(|why| why.to_string())
    }
}

/// What matters in the file is ASCII, so any eight-bit encoding will do.
fn text(bytes: &[u8]) -> Result<String, String> {
    if bytes.len() > Sheet::MOST_BYTES {
        return Err(format!("a measures file may be at most {} MB", Sheet::MOST_BYTES >> 20));
    }
    // Only names and notes can be in another encoding, and neither is read.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains(|it: char| it < '\t') {
        return Err(
            "this is a workbook, or other than plain text: save its sheet as CSV in UTF-8".into()
        );
    }
    Ok(text.into())
}

fn columns(header: &TableRow) -> Result<Vec<Column>, String> {
    let mut columns: Vec<Column> = Vec::new();
    for (place, heading) in header.iter().enumerate() {
        let Some((quantity, unit)) = Quantity::heading(heading)? else { continue };
        if let Some(first) = columns.iter().find(|column| column.quantity == quantity) {
            let (first, name) = (&header[first.place], quantity.name());
            return Err(format!(
                "the columns `{first}` and `{heading}` both give `{name}`: keep one"
            ));
        }
        columns.push(Column { place, quantity, unit });
    }
    Ok(columns)
}
