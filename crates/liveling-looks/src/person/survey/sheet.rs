//! Reads a measures file, in any of the forms in which a spreadsheet saves one.

use super::spelling::{self, Quantity, shortened};
use super::{Known, Sex};
use csv::StringRecord;
use liveling_core::{decode, suggestion};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is among this many first rows. Titles and notes may stand above it.
const HEADER_WITHIN: usize = 30;

#[derive(Debug)]
struct Column {
    place: usize,
    quantity: Quantity,
    unit: Option<f64>,
}

/// A table with a row for each person and a column for any of the measures, sex, age and mass.
#[derive(Debug)]
pub struct Sheet {
    header: StringRecord,
    columns: Vec<Column>,
    rows: Vec<StringRecord>,
}

impl Sheet {
    /// The size of the largest file that is read.
    pub const MOST_BYTES: usize = 32 << 20;

    /// Finds the header and the rows. A row's values are judged only when it is asked for.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let text = text(bytes)?;
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            let rows = records(&text, separator).take(HEADER_WITHIN).enumerate();
            rows.map(move |(place, row)| (headings(&row), separator, place))
        });
        // Of equal candidates, this is the first.
        let best = candidates.min_by_key(|candidate| std::cmp::Reverse(candidate.0));
        let (_, separator, place) = best.filter(|best| best.0 > 0).ok_or(
            "no column has the name of a measure, such as `stature` or `waist_circumference_cm`",
        )?;
        let mut rows = records(&text, separator).skip(place).peekable();
        let header = rows.next().unwrap_or_default();
        let mut columns = columns(&header)?;
        let unit =
            |row: &StringRecord, column: &Column| column.quantity.unit(row.get(column.place)?);
        if let Some(units) = rows.next_if(|row| columns.iter().any(|at| unit(row, at).is_some())) {
            columns
                .iter_mut()
                .for_each(|column| column.unit = unit(&units, column).or(column.unit));
        }
        let rows = rows.filter(|row| *row != header).collect();
        Ok(Self { header, columns, rows })
    }

    /// How many people it holds. Empty rows do not count.
    pub fn people(&self) -> usize {
        self.rows.len()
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
        self.header.iter().filter(unread).filter_map(doubt).collect()
    }

    /// The person in a row, counted from 1, who is sure to be possible. With no sex given, theirs
    /// is the one of which their measures are more typical.
    pub fn person(&self, row: usize) -> Result<Known, String> {
        let cells = self.rows.get(row.wrapping_sub(1)).ok_or_else(|| match self.people() {
            0 => "there is no row under the header".into(),
            last => format!("there is no row {row}: rows count from 1, and the last is {last}"),
        })?;
        self.read_row(cells).map_err(|why| format!("row {row}: {why}"))
    }

    fn read_row(&self, cells: &StringRecord) -> Result<Known, String> {
        let width = |row: &StringRecord| {
            (0..row.len()).rfind(|&place| !row[place].is_empty()).map_or(0, |last| last + 1)
        };
        if width(cells) > self.header.len() {
            return Err(format!(
                "it has {} cells under {} headings: put quotes around a number with a decimal comma",
                width(cells),
                self.header.len()
            ));
        }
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
    let marked = |mark: [u8; 2]| decode(&[&mark, bytes].concat());
    let text = match bytes {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            return Err("this is a workbook: save its sheet as CSV".into());
        }
        [1..=127, 0, ..] => marked([0xff, 0xfe]),
        [0, 1..=127, ..] => marked([0xfe, 0xff]),
        _ => decode(bytes),
    };
    Ok(text.unwrap_or_else(|_| bytes.iter().copied().map(char::from).collect()))
}

/// The rows that are neither empty nor comments, with their cells trimmed.
fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let rows = builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    rows.filter(|row| {
        let is_comment = row[0].starts_with("# ") && row.iter().skip(1).all(str::is_empty);
        !is_comment && row.iter().any(|cell| !cell.is_empty() && cell != "\u{1a}")
    })
}

fn headings(row: &StringRecord) -> usize {
    row.iter().filter(|cell| cell.len() < 80 && Quantity::heading(cell) != Ok(None)).count()
}

fn columns(header: &StringRecord) -> Result<Vec<Column>, String> {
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
