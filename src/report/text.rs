//! A report for the terminal.

use super::findings::{Style, findings, percent, span};
use liveling_view::report::{Correlation, Report};

pub fn text(report: &Report) -> String {
    let Report { world, seed, beings, scenes_per_being_hour: scenes, .. } = report;
    let mut lines = vec![
        format!("{world}, seed {seed}: {beings} beings for {}", span(report.seconds)),
        format!("{scenes:.1} scenes for each being and hour"),
    ];
    let worst = &report.dithering.detail.worst;
    let busy = report.activities.iter().filter(|pastime| !pastime.calm);
    let calm = report.activities.iter().filter(|pastime| pastime.calm);
    let share = |name: &str, share| format!("{name} {}", percent(share));
    let details: [Vec<String>; 7] = [
        report.temperament.detail.traits.iter().map(correlation).collect(),
        listed(report.identity.detail.kinds.iter().map(|kind| share(&kind.0, kind.1))),
        listed(worst.iter().map(|trip| format!("{} by {} {}", trip.from, trip.by, trip.count))),
        listed(busy.map(|pastime| share(&pastime.name, pastime.share))),
        listed(calm.map(|pastime| share(&pastime.name, pastime.share))),
        Vec::new(),
        report.growth.detail.traits.iter().map(correlation).collect(),
    ];
    for (finding, details) in findings(report).iter().zip(details) {
        let (figure, target) = (finding.figure_text(), finding.target_text());
        let (question, outcome) = (finding.question, finding.outcome());
        lines.push(format!("\n{question:36}{figure:>7}   {target:14}{outcome}"));
        lines
            .extend([&finding.verdict].into_iter().chain(&details).map(|line| format!("  {line}")));
    }
    lines.extend(report.warnings.first().map(|_| String::new()));
    lines.extend(report.warnings.iter().map(|warning| format!("warning: {}", warning.text)));
    lines.join("\n")
}

/// A few to a line.
fn listed(items: impl Iterator<Item = String>) -> Vec<String> {
    items.collect::<Vec<_>>().chunks(5).map(|line| line.join(", ")).collect()
}

fn correlation(found: &Correlation) -> String {
    let figure = |figure| Style::Correlation.figure(figure);
    let kinds: Vec<_> = (found.kinds.iter())
        .map(|kind| format!("{} {} of {}", kind.kind, figure(kind.correlation), kind.beings))
        .collect();
    format!("{} {} ({})", found.name, figure(found.correlation), kinds.join(", "))
}
