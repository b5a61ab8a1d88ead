//! Everything about a world that changes, as columns with one row for each being or thing.

use super::column::Column;
use super::corrections::Corrections;
use super::visitors::Absentee;
use super::{Moment, Rules};
use crate::{mind, motion, social, story};
use liveling_formula::{Id, KindId, Row, Tick, Value};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Rows {
    pub kind: Vec<KindId>,
    /// Counts the row's former occupants.
    pub generation: Vec<u32>,
    /// The patch that it was born in.
    pub patch: Vec<u32>,
    /// How many names had been dealt from its list, in its patch, before its own.
    pub name: Vec<u32>,
    /// Whether its kind's `count` placed it, and not a step or an input.
    pub counted: Vec<bool>,
    pub vacant: Vec<Row>,
    /// Vacant rows that are given to nobody, so that undoing an edit can bring their occupants back.
    pub reserved: Vec<Row>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub seed: u64,
    pub scale: u32,
    pub now: Tick,
    /// The date at the first step, in seconds since 1970.
    pub epoch: i64,
    /// Minutes by which local time is ahead of UTC.
    pub offset: i16,
    pub corrections: Corrections,
    /// Seconds by which the date leaps as the next step begins.
    pub skip: i64,
    /// Who each of the rules' individuals is or was, by patch and then by individual.
    pub individuals: Vec<Option<Id>>,
    pub dials: Vec<Value>,
    /// Texts that visitors typed. Their symbols follow those of the rules. An empty one is free.
    pub texts: Vec<String>,
    /// How many names have been dealt, by patch and then by list.
    pub dealt: Vec<u32>,
    /// Names that their lists have been edited out from under.
    pub kept_names: BTreeMap<Id, String>,
    pub visitors: Vec<(String, Id)>,
    /// The visitors who have left, and may come back.
    pub absent: BTreeMap<Id, Absentee>,
    pub rows: Rows,
    pub fields: Vec<Column>,
    pub motion: motion::Motion,
    pub hands: motion::Hands,
    pub minds: mind::Minds,
    pub cues: mind::Cues,
    pub company: social::RunningScenes,
    pub relations: social::AllRelations,
    pub talk: social::speech::Talk,
    pub stories: story::StoryMatches,
    pub hosted: BTreeMap<Row, motion::Hosted>,
    /// Those of whom a host has said from whom they are hidden.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub hidden: BTreeMap<Id, BTreeSet<Id>>,
}

impl State {
    pub fn new(rules: &Rules, seed: u64, scale: u32) -> Self {
        Self {
            seed,
            scale,
            now: Tick(0),
            epoch: Moment::default().seconds,
            offset: 0,
            corrections: Corrections::default(),
            skip: 0,
            individuals: Vec::new(),
            dials: rules.dials.iter().map(|dial| dial.start).collect(),
            texts: Vec::new(),
            dealt: Vec::new(),
            kept_names: BTreeMap::new(),
            visitors: Vec::new(),
            absent: BTreeMap::new(),
            rows: Rows::default(),
            fields: rules.fields.iter().map(|field| Column::new(field.width)).collect(),
            motion: motion::Motion::default(),
            hands: motion::Hands::default(),
            minds: mind::Minds::new(rules),
            cues: mind::Cues::default(),
            company: social::RunningScenes::default(),
            relations: social::AllRelations::default(),
            talk: Default::default(),
            stories: story::StoryMatches::default(),
            hosted: BTreeMap::new(),
            hidden: BTreeMap::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.rows.kind.len()
    }

    /// A row with every column at its default: a vacant one if there is one.
    pub fn blank_row(&mut self) -> Row {
        let row = self.rows.vacant.pop().unwrap_or(Row::at(self.len()));
        if row.index() == self.len() {
            self.rows.generation.push(0);
        }
        row.clear(&mut self.rows.kind, KindId::VACANT);
        row.clear(&mut self.rows.patch, 0);
        row.clear(&mut self.rows.name, 0);
        row.clear(&mut self.rows.counted, false);
        self.fields.iter_mut().for_each(|column| column.clear(row));
        self.motion.clear(row);
        self.hands.clear(row);
        self.minds.clear(row);
        self.company.clear(row);
        self.relations.clear(row);
        self.stories.clear(row);
        row
    }
}
