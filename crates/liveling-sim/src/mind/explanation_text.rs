//! An explanation as lines of plain text.

use super::{Candidate, Explanation, Recalled};
use std::fmt;

/// As `liveling why` prints it. The wording may differ in a later release.
impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let head = format!(
            "{}, {}.",
            self.doing.as_deref().unwrap_or("between activities"),
            self.movement
        );
        out.write_str(
            &[vec![head], situation_lines(self), choice_lines(self), bond_lines(self)]
                .concat()
                .join("\n"),
        )
    }
}

/// Its goal, its place in its schedule and its last line.
pub fn situation_lines(now: &Explanation) -> Vec<String> {
    let goal = now.goal.iter().map(|goal| format!("It does this on the way to `{goal}`."));
    goal.chain(now.schedule.iter().chain(&now.said).cloned()).collect()
}

pub fn bond_lines(now: &Explanation) -> Vec<String> {
    let mut lines = Vec::from_iter(now.bonds.first().map(|_| "\nBonds:".into()));
    for bond in &now.bonds {
        let pinned = if bond.pinned { " (pinned)" } else { "" };
        lines.push(format!("    {}{pinned}: {}", bond.toward.name, terms(&bond.fields)));
        lines.extend(bond.memories.iter().map(memory_line));
    }
    lines
}

/// As in `3:07.5`.
pub fn clock(seconds: f64) -> String {
    let tenths = (seconds * 10.0).round() as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

fn terms(terms: &[(String, f64)]) -> String {
    terms
        .iter()
        .map(|(name, value)| format!("{name} {:+.2}", value + 0.0))
        .collect::<Vec<_>>()
        .join(", ")
}

fn memory_line(memory: &Recalled) -> String {
    let tellers: Vec<_> = memory.tellers.iter().rev().map(|teller| teller.name.as_str()).collect();
    let source = match tellers[..] {
        [] => "first hand".into(),
        _ => format!("heard from {}", tellers.join(", who heard it from ")),
    };
    let times =
        if memory.times > 1 { format!("{} times, last at ", memory.times) } else { String::new() };
    format!(
        "        · {} ({times}{}, strength {:.2}, {source})",
        memory.text,
        clock(memory.time),
        memory.strength
    )
}

pub fn choice_lines(explanation: &Explanation) -> Vec<String> {
    let Explanation { candidates, filters, chooser, .. } = explanation;
    if filters.is_empty() {
        return candidate_lines(candidates, chooser.as_deref() == Some("scored"));
    }
    let out: Vec<_> = candidates.iter().filter(|it| it.veto.is_some()).cloned().collect();
    let mut lines = candidate_lines(&out, true);
    for filter in filters {
        lines.push(format!("\n  After {}, {} left:", filter.name, filter.kept.len()));
        lines.extend(candidate_lines(&filter.kept, true));
    }
    lines
}

fn candidate_lines(candidates: &[Candidate], scored: bool) -> Vec<String> {
    let label = |candidate: &Candidate| match &candidate.target {
        Some(target) => format!("{} → {}", candidate.activity, target.name),
        None => candidate.activity.clone(),
    };
    let width =
        candidates.iter().map(|candidate| label(candidate).chars().count()).max().unwrap_or(0);

    let mut lines = Vec::new();
    for candidate in candidates {
        let verdict = match (candidate.score, &candidate.veto) {
            (Some(score), _) if scored => format!("{score:5.2}  {}", terms(&candidate.terms)),
            (Some(_), _) => format!("fires  {}", terms(&candidate.terms)),
            (None, Some(veto)) => format!("  out  {veto}"),
            (None, None) => String::new(),
        };
        let mark = if candidate.chosen { '>' } else { ' ' };
        lines.push(format!("  {mark} {:width$}  {verdict}", label(candidate)).trim_end().into());
        lines.extend(
            candidate.plan.iter().zip(1..).map(|(link, at)| format!("        {at}. {link}")),
        );
        lines.extend(candidate.memories.iter().map(memory_line));
    }
    lines
}
