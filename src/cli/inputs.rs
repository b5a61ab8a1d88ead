//! Reads `--inputs`: JSON Lines, each an input with its `time`.

use super::Outcome;
use liveling::{Input, Receipt, Refusal, Rules, STEPS_PER_SECOND, World};
use liveling_engine::compiled;
use liveling_sim::world::input_checker;
use serde::Deserialize;
use std::collections::VecDeque;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const LARGEST_FILE: u64 = 256 << 20;
/// The most refused lines that a message lists.
const MOST_LISTED: usize = 20;

#[derive(Deserialize)]
struct Line {
    time: serde_json::Value,
    #[serde(flatten)]
    input: Input,
}

/// One line's step and input.
fn parse(text: &str) -> Result<(u64, Input), String> {
    if !text.trim_start().starts_with('{') {
        return Err(r#"each line is one JSON object, as in {"time": 0, "action": …}"#.into());
    }
    let Line { time, input } = serde_json::from_str(text)
        .map_err(|error| error.to_string().replace(" at line 1 column ", ", at column "))?;
    let seconds = time.as_f64().filter(|&seconds| seconds >= 0.0);
    let seconds = seconds.ok_or(format!("`time` is a number of seconds from 0, not {time}"))?;
    Ok(((seconds * f64::from(STEPS_PER_SECOND)).round() as u64, input))
}

/// Inputs that are still to be sent, in order of time.
#[derive(Default)]
pub struct Script {
    path: PathBuf,
    /// Each with its step and its line.
    waiting: VecDeque<(u64, usize, Input)>,
}

impl Script {
    pub fn read(path: &Path) -> Outcome<Self> {
        let (shown, mut bytes) = (path.display(), Vec::new());
        let read = std::fs::File::open(path)
            .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
        if read.map_err(|error| format!("cannot read {shown}: {error}"))? as u64 > LARGEST_FILE {
            return Err(format!("{shown}: a file of inputs may be at most 256 MB").into());
        }
        let text = liveling_assets::decode(&bytes).map_err(|why| format!("{shown}:{why}"))?;
        let text = text.replace("\r\n", "\n");
        let mut waiting = Vec::new();
        for (text, number) in
            text.split(['\n', '\r']).zip(1..).filter(|(text, _)| !text.trim().is_empty())
        {
            let (step, input) = parse(text).map_err(|why| format!("{shown}:{number}: {why}"))?;
            waiting.push((step, number, input));
        }
        waiting.sort_by_key(|&(step, number, _)| (step, number));
        Ok(Self { path: path.into(), waiting: waiting.into() })
    }

    /// The inputs that the save at `path` recorded.
    #[cfg(feature = "save")]
    pub fn recorded(path: &Path, inputs: Vec<crate::save::Sent>) -> Self {
        let waiting = inputs.into_iter().map(|sent| (sent.step, sent.serial as usize, sent.input));
        Self { path: path.into(), waiting: waiting.collect() }
    }

    /// Drops those from before this step, and gives their number.
    pub fn skip_to(&mut self, step: u64) -> usize {
        let count = self.waiting.partition_point(|next| next.0 < step);
        self.waiting.drain(..count).count()
    }

    /// Refuses those that no moment of the world would accept.
    pub fn check(&self, rules: &Arc<Rules>) -> Outcome {
        let mut check = input_checker(Arc::clone(&compiled(rules).rules));
        let refused = |(_, line, input): &(u64, usize, Input)| Some((*line, check(input).err()?));
        self.verdict(self.waiting.iter().filter_map(refused).collect())
    }

    fn verdict(&self, mut refused: Vec<(usize, Refusal)>) -> Outcome {
        if refused.is_empty() {
            return Ok(());
        }
        refused.sort_by_key(|&(line, _)| line);
        let listed = refused.iter().take(MOST_LISTED);
        let mut lines: Vec<_> =
            listed.map(|(line, why)| format!("{}:{line}: {why}", self.path.display())).collect();
        if refused.len() > MOST_LISTED {
            lines.push(format!("and {} more", refused.len() - MOST_LISTED));
        }
        Err(lines.join("\n").into())
    }

    /// Sends those whose time has come.
    pub fn feed(&mut self, world: &mut World) -> Outcome {
        self.feed_at(world.steps(), |input| world.send(input))
    }

    /// Hands `send` all those whose time has come at this step, even if it refuses some.
    pub fn feed_at(
        &mut self,
        step: u64,
        mut send: impl FnMut(&Input) -> Result<Receipt, Refusal>,
    ) -> Outcome {
        let mut refused = Vec::new();
        while let Some((_, line, input)) = self.waiting.pop_front_if(|next| next.0 <= step) {
            refused.extend(send(&input).err().map(|why| (line, why)));
        }
        self.verdict(refused)
    }
}
