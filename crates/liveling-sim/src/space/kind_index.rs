//! Who belongs to each patch, by kind, in row order.

use liveling_formula::{KindId, KindSet, Row};

#[derive(Default)]
pub struct KindIndex {
    kinds: usize,
    lists: Vec<Vec<Row>>,
}

impl KindIndex {
    pub fn new(patches: u32, kinds: usize) -> Self {
        Self { kinds, lists: vec![Vec::new(); patches as usize * kinds] }
    }

    fn place(&self, patch: u32, kind: KindId) -> usize {
        patch as usize * self.kinds + kind.index()
    }

    pub fn of(&self, patch: u32, kind: KindId) -> &[Row] {
        &self.lists[self.place(patch, kind)]
    }

    pub fn among(&self, patch: u32, kinds: KindSet) -> impl Iterator<Item = Row> {
        kinds.iter().flat_map(move |kind| self.of(patch, kind)).copied()
    }

    pub fn count(&self, patch: u32, kinds: KindSet) -> usize {
        kinds.iter().map(|kind| self.of(patch, kind).len()).sum()
    }

    pub fn insert(&mut self, patch: u32, kind: KindId, row: Row) {
        let place = self.place(patch, kind);
        let list = &mut self.lists[place];
        list.insert(list.partition_point(|&other| other < row), row);
    }

    pub fn remove(&mut self, patch: u32, kind: KindId, row: Row) {
        let place = self.place(patch, kind);
        if let Ok(at) = self.lists[place].binary_search(&row) {
            self.lists[place].remove(at);
        }
    }
}
