//! The stored values of one field.
//!
//! Rows come in pages, and a page takes no room until something is written to it. Kinds are born in
//! runs, so a field costs next to nothing for the rows whose kind does not have it.

use super::Trimmed;
use liveling_formula::{Row, Value};
use serde::{Deserialize, Serialize};

const ROWS_IN_PAGE: usize = 16;

#[derive(Clone, Serialize, Deserialize)]
pub struct Column {
    /// Cells for each row.
    width: u32,
    /// Where each page of rows is kept. Place 0 is all none, and stands in for the unwritten.
    pages: Trimmed<u32>,
    cells: Vec<Value>,
}

/// Its row in the table of pages.
#[inline]
fn page_of(row: Row) -> Row {
    Row::at(row.index() / ROWS_IN_PAGE)
}

impl Column {
    pub fn new(width: u32) -> Self {
        Self {
            width,
            pages: Trimmed::default(),
            cells: vec![Value::NONE; ROWS_IN_PAGE * width as usize],
        }
    }

    /// Whether it has this shape, with every page inside it.
    pub fn is_sized(&self, width: u32, rows: usize) -> bool {
        let page = ROWS_IN_PAGE * width as usize;
        let places = self.cells.len().checked_div(page).unwrap_or(1);
        self.width == width
            && self.pages.len() == rows.div_ceil(ROWS_IN_PAGE)
            && self.cells.len() == places * page
            && self.pages.iter().chain([&0]).all(|&place| (place as usize) < places)
            && self.cells[..page].iter().all(|cell| cell.is_none())
    }

    /// Makes a row none. It may be one past the end.
    pub fn clear(&mut self, row: Row) {
        match self.pages[page_of(row)] {
            0 => self.pages.clear(page_of(row)),
            _ => self.of_mut(row).fill(Value::NONE),
        }
    }

    #[inline]
    fn start(&self, row: Row) -> usize {
        let place = self.pages[page_of(row)] as usize;
        (place * ROWS_IN_PAGE + row.index() % ROWS_IN_PAGE) * self.width as usize
    }

    #[inline]
    pub fn of(&self, row: Row) -> &[Value] {
        &self.cells[self.start(row)..][..self.width as usize]
    }

    /// The first of a row's cells.
    #[inline]
    pub fn first(&self, row: Row) -> Value {
        self.cells[self.start(row)]
    }

    pub fn of_mut(&mut self, row: Row) -> &mut [Value] {
        let (place, page) = (&mut self.pages[page_of(row)], ROWS_IN_PAGE * self.width as usize);
        if *place == 0 && page > 0 {
            *place = (self.cells.len() / page) as u32;
            self.cells.resize(self.cells.len() + page, Value::NONE);
        }
        let start = self.start(row);
        &mut self.cells[start..][..self.width as usize]
    }
}
