//! The small symbols that show over a head, and when each comes and goes.

use liveling_formula::Dice;
use serde::Serialize;

/// Seconds for which an emote shows, its coming and going included.
const LASTS: f64 = 2.6;
/// Seconds that it takes to come, and to go.
const POP: f64 = 0.35;
/// The least and the most seconds from its coming until the same one may come again.
const REST: [f64; 2] = [9.0, 16.0];

/// A symbol over a head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is a picture of its name")]
pub enum Emote {
    Heart,
    Spark,
    Note,
    Cloud,
    Tear,
    Anger,
    Sleep,
    Exclamation,
    Question,
}

impl Emote {
    /// Each, with the key that an author writes.
    pub const ALL: [(&str, Self); 9] = [
        ("heart", Self::Heart),
        ("spark", Self::Spark),
        ("note", Self::Note),
        ("cloud", Self::Cloud),
        ("tear", Self::Tear),
        ("anger", Self::Anger),
        ("sleep", Self::Sleep),
        ("exclamation", Self::Exclamation),
        ("question", Self::Question),
    ];
}

/// Paces one being's emotes, so that a lasting feeling shows only now and then.
pub(super) struct Emoter {
    dice: Dice,
    /// The one that shows, with the times at which it came and will have gone.
    showing: Option<(Emote, f64, f64)>,
    /// When each may next come.
    due: [f64; Emote::ALL.len()],
}

impl Emoter {
    /// It starts after a moment of its own, so that a crowd coming into sight does not pop as one.
    pub fn new(seed: u32, now: f64) -> Self {
        let dice = Dice::new(seed.into());
        Self { dice, showing: None, due: [now + dice.unit() * LASTS / 2.0; Emote::ALL.len()] }
    }

    /// `wanted` is the emote that fits the being now. It hurries any other away.
    pub fn advance(&mut self, wanted: Option<Emote>, now: f64) {
        self.showing.take_if(|&mut (_, _, gone)| now >= gone);
        let Some(emote) = wanted.filter(|&emote| now >= self.due[emote as usize]) else { return };
        if let Some((_, _, gone)) = &mut self.showing {
            *gone = gone.min(now + POP);
        } else {
            self.dice = self.dice.with(1);
            self.due[emote as usize] = now + REST[0] + (REST[1] - REST[0]) * self.dice.unit();
            self.showing = Some((emote, now, now + LASTS));
        }
    }

    /// The emote that shows, and how fully, from 0 to 1.
    pub fn shown(&self, now: f64) -> Option<(Emote, f32)> {
        let (emote, came, gone) = self.showing?;
        Some((emote, ((now - came).min(gone - now) / POP).clamp(0.0, 1.0) as f32))
    }
}
