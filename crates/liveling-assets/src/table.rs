//! Finds the table in a CSV file, in any of the forms in which a spreadsheet saves one.

pub use csv::StringRecord as TableRow;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is among this many first rows. Titles and notes may stand above it.
const HEADER_WITHIN: usize = 30;

/// The rows of a CSV file, from its header on.
#[derive(Debug)]
pub struct Table {
    /// What stands between two cells.
    pub separator: u8,
    /// The headings.
    pub header: TableRow,
    /// With their cells trimmed. Empty rows, comments and repeats of the header are left out.
    pub rows: Vec<TableRow>,
}

impl Table {
    /// The separator and the header are those that give the most headings. Nothing if none gives any.
    pub fn find(text: &str, is_heading: impl Fn(&str) -> bool) -> Option<Self> {
        let headings =
            |row: &TableRow| row.iter().filter(|it| it.len() < 80 && is_heading(it)).count();
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            let rows = records(text, separator).take(HEADER_WITHIN).enumerate();
            rows.map(move |(place, row)| (headings(&row), separator, place))
        });
        // Of equal candidates, this is the first.
        let best = candidates.min_by_key(|candidate| std::cmp::Reverse(candidate.0));
        let (_, separator, place) = best.filter(|best| best.0 > 0)?;
        let mut rows = records(text, separator).skip(place);
        let header = rows.next()?;
        Some(Self { separator, rows: rows.filter(|row| *row != header).collect(), header })
    }

    /// Refuses a row that has more cells than there are headings.
    pub fn check_width(&self, row: &TableRow) -> Result<(), String> {
        match (0..row.len()).rfind(|&place| !row[place].is_empty()) {
            Some(last) if last >= self.header.len() => Err(format!(
                "it has {} cells under {} headings: put quotes around a number with a decimal comma",
                last + 1,
                self.header.len()
            )),
            _ => Ok(()),
        }
    }
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = TableRow> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let rows = builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    rows.filter(|row| {
        let is_comment = row[0].starts_with("# ") && row.iter().skip(1).all(str::is_empty);
        !is_comment && row.iter().any(|cell| !cell.is_empty() && cell != "\u{1a}")
    })
}
