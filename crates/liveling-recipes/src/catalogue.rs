//! Data that authors write for a generator: named entries, and the grids and formulas in them.

use crate::{Design, Param};
use liveling_formula::{Dice, Expr, Value};
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// A table of named entries, which world files fill as `[catalogues.NAME.ENTRY]`.
#[derive(Clone, Copy, Debug)]
pub struct Catalogue {
    /// Its name in world files.
    pub name: &'static str,
    /// The keys that an entry may have.
    pub params: &'static [Param],
}

/// One entry of a [`Catalogue`]. Its keys are read as those of a design.
#[derive(Clone, Debug, PartialEq)]
pub struct CatalogueEntry {
    /// Its name in world files.
    pub name: String,
    /// The keys that the author gave.
    pub keys: Design,
}

impl Deref for CatalogueEntry {
    type Target = Design;

    fn deref(&self) -> &Design {
        &self.keys
    }
}

/// A drawing in text, with one ASCII character for each cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    columns: usize,
    cells: Vec<u8>,
}

impl Grid {
    /// The character of an empty cell.
    pub const EMPTY: u8 = b'.';
    /// The most rows, and the most columns.
    pub const LARGEST: usize = 128;

    /// Rows that are shorter than the longest end in empty cells.
    pub fn of_rows(rows: &[&str]) -> Self {
        let columns = rows.iter().map(|row| row.len()).max().unwrap_or(0).max(1);
        let cells = |row: &&str| format!("{row:.<columns$}").into_bytes();
        Self { columns, cells: rows.iter().flat_map(cells).collect() }
    }

    /// Its columns and rows.
    pub fn size(&self) -> [i32; 2] {
        [self.columns as i32, (self.cells.len() / self.columns) as i32]
    }

    /// The cell at a column and a row from the top left. All that lie outside are empty.
    pub fn cell(&self, column: i32, row: i32) -> u8 {
        let [columns, rows] = self.size();
        let inside = (0..columns).contains(&column) && (0..rows).contains(&row);
        if inside { self.cells[(row * columns + column) as usize] } else { Self::EMPTY }
    }
}

/// An author's formula over variables that a generator supplies.
#[derive(Clone)]
pub struct Formula(pub Arc<Expr>);

impl Formula {
    /// The most variables that one can have.
    pub const MOST_VARIABLES: usize = 12;

    /// Its number, or 0 where it has none. `variables` are in the order of the
    /// [`Param`]'s names, and `seed` decides its `noise`.
    pub fn at(&self, variables: &[f32], seed: u32) -> f32 {
        let mut values = [Value::NONE; Self::MOST_VARIABLES];
        values.iter_mut().zip(variables).for_each(|(value, &number)| *value = number.into());
        self.0.apart(&values, Dice::new(seed.into())).single()
    }

    /// Whether it depends on the variable at this place among the [`Param`]'s names.
    pub fn reads(&self, variable: usize) -> bool {
        self.0.reads_local(variable as u16)
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Formula")
    }
}
