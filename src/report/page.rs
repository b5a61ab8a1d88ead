//! A report as one page that needs no other file and no script.

use super::findings::{Finding, Style, findings, percent, span};
use super::markup::{each, escaped, sentence};
use super::plots::{self, COLOURS, Series, colour};
use liveling_view::report::{Correlation, Pastime, Report};

const STYLE: &str = include_str!("page.css");
/// The colour of whatever is there only for comparison.
const NEUTRAL: &str = "var(--neutral)";

pub fn page(report: &Report) -> String {
    let (findings, palette) = (findings(report), Palette::of(report));
    let plots = [
        palette.scatters(&report.temperament.detail.traits, false),
        palette.line_up(report),
        detours(report),
        palette.pastimes(report),
        palette.timeline(report),
        partners(report),
        palette.scatters(&report.growth.detail.traits, true),
    ];
    let summary = each(findings.iter().zip(1..), |(finding, number)| summary(finding, number));
    let sections = each(findings.iter().zip(plots).zip(1..), |((finding, plot), number)| {
        section(finding, &plot, number)
    });
    let count = |wanted: fn(&&Finding) -> bool| findings.iter().filter(wanted).count();
    let (met, measured) = (count(|f| f.met == Some(true)), count(|f| f.met.is_some()));
    let Report { seed, beings, scenes_per_being_hour: scenes, .. } = report;
    let (title, time) = (escaped(&report.title), span(report.seconds));
    let (warnings, trends, events) = (warnings(report), trends(report), events(report));
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}: how alive is it?</title>
<style>{STYLE}</style>
<main>
<header>
<p class="kicker">How alive is it?</p>
<h1>{title}</h1>
<ul class="facts"><li><b>{met} of {measured}</b>targets met</li><li><b>{beings}</b>beings</li>
<li><b>{time}</b>watched, on seed {seed}</li><li><b>{scenes:.1}</b>scenes for each being and hour</li></ul>
</header>
<nav class="card" aria-label="Summary">{summary}</nav>
{warnings}
{sections}
{trends}
{events}
<footer>Measured by liveling {}</footer>
</main>
</html>
"#,
        env!("CARGO_PKG_VERSION")
    )
}

fn class(finding: &Finding) -> &'static str {
    finding.met.map_or("unknown", |met| if met { "met" } else { "missed" })
}

fn summary(finding: &Finding, number: u32) -> String {
    let (figure, target) = (finding.figure_text(), finding.target_text());
    let (class, question, outcome) = (class(finding), finding.question, finding.outcome());
    format!(
        r##"<a class="{class}" href="#q{number}"><span>{question}</span><strong>{figure}</strong>{}<small>{target}</small><em>{outcome}</em></a>"##,
        plots::gauge(finding)
    )
}

fn section(finding: &Finding, plot: &str, number: u32) -> String {
    let Finding { question, measure, .. } = finding;
    let (figure, target) = (finding.figure_text(), finding.target_text());
    let (class, verdict, outcome) = (class(finding), sentence(&finding.verdict), finding.outcome());
    format!(
        r#"<section id="q{number}" class="card {class}"><div><h2>{question}</h2>
<p class="figure"><strong>{figure}</strong><em>{outcome}</em></p><p>{verdict}</p>
<p class="note">{measure}. The target is {target}.</p></div><div class="plot">{plot}</div></section>
"#
    )
}

fn warnings(report: &Report) -> String {
    if report.warnings.is_empty() {
        return r#"<p class="clear">No activity goes unused, no offer is ignored, and nobody is stuck.</p>"#.into();
    }
    let items = each(&report.warnings, |warning| format!("<li>{}</li>", sentence(&warning.text)));
    format!(r#"<aside class="card"><h2>Worth a look</h2><ul>{items}</ul></aside>"#)
}

fn trends(report: &Report) -> String {
    let plots = each(report.trends.iter().enumerate(), |(index, trend)| {
        let (name, whose) =
            (escaped(&trend.name), if trend.of_bonds { "of their bonds" } else { "a trait" });
        let label = format!("{} over time", trend.name);
        let plot = plots::fan(&label, report.seconds, &colour(index), &trend.over_time);
        figure(&format!("<b>{name}</b><small>{whose}</small>"), &plot)
    });
    each(report.trends.first(), |_| {
        format!(
            r#"<section class="card"><div><h2>Bonds and traits over time</h2><p class="note">The line is the median. The dark band holds the middle half, and the pale one everyone.</p></div><div class="plot"><div class="pairs">{plots}</div></div></section>"#
        )
    })
}

fn events(report: &Report) -> String {
    let starts = report.activities.iter().map(|pastime| (&pastime.name, pastime.starts));
    let mut counts: Vec<_> = starts.chain(report.events.iter().map(|e| (&e.0, e.1))).collect();
    counts.sort_by_key(|count| std::cmp::Reverse(count.1));
    let rows = each(&counts, |(name, count)| format!("<li>{}<b>{count}</b></li>", escaped(name)));
    each(counts.first(), |_| {
        format!(
            r#"<section class="card"><div><h2>What happened</h2><p class="note">How often each activity and scene began, and each other event occurred.</p></div><ul class="counts">{rows}</ul></section>"#
        )
    })
}

fn figure(caption: &str, plot: &str) -> String {
    format!("<figure><figcaption>{caption}</figcaption>{plot}</figure>")
}

fn detours(report: &Report) -> String {
    let dithering = &report.dithering.detail;
    let rows: Vec<_> = (dithering.worst.iter())
        .map(|detour| Series {
            name: format!("{0} → {1} → {0}", detour.from, detour.by),
            colour: colour(0),
            values: detour.count as f64 / dithering.changes as f64,
        })
        .collect();
    let caption = format!("The commonest quick returns, among {} changes", dithering.changes);
    each(rows.first(), |worst| figure(&caption, &plots::bars(&rows, worst.values.max(0.01))))
}

fn partners(report: &Report) -> String {
    let bonds = &report.bonds.detail;
    let runs = [
        ("as it is", colour(0), Some(&bonds.with_memory)),
        ("with memory off", NEUTRAL.into(), bonds.without_memory.as_ref()),
    ];
    let (mut curves, mut entries) = (Vec::new(), Vec::new());
    for (name, colour, run) in runs {
        let Some((run, share)) = run.and_then(|run| Some((run, run.share?))) else { continue };
        entries.push(Series { name: name.into(), colour: colour.clone(), values: percent(share) });
        curves.push(Series { name: name.into(), colour, values: &run.so_far[..] });
    }
    let caption = "Partners who had met before, among all so far";
    let plot = plots::lines(caption, report.seconds, &curves) + &plots::legend(entries);
    each(curves.first(), |_| figure(caption, &plot))
}

/// Gives each kind and each activity one colour throughout the page.
struct Palette<'a> {
    kinds: Vec<&'a str>,
    /// Those with a colour of their own: the largest that are not calm.
    activities: Vec<&'a str>,
}

impl<'a> Palette<'a> {
    fn of(report: &'a Report) -> Self {
        let traits = report.growth.detail.traits.iter().chain(&report.temperament.detail.traits);
        let measured = traits.flat_map(|found| &found.kinds).map(|cloud| &cloud.kind);
        let mut kinds = Vec::new();
        for kind in report.identity.detail.kinds.iter().map(|kind| &kind.0).chain(measured) {
            if !kinds.contains(&kind.as_str()) {
                kinds.push(kind.as_str());
            }
        }
        let lively = report.activities.iter().filter(|one| !one.calm && one.share > 0.0);
        Self { kinds, activities: lively.take(COLOURS).map(|one| one.name.as_str()).collect() }
    }

    fn of_kind<T>(&self, kind: &str, values: T) -> Series<T> {
        let colour = colour(self.kinds.iter().position(|&known| known == kind).unwrap_or(0));
        Series { name: kind.into(), colour, values }
    }

    fn of_activity<T>(&self, pastime: &Pastime, values: T) -> Series<T> {
        let index = self.activities.iter().position(|&known| known == pastime.name);
        Series { name: pastime.name.clone(), colour: index.map_or(NEUTRAL.into(), colour), values }
    }

    fn scatters(&self, traits: &[Correlation], diagonal: bool) -> String {
        let written = |correlation| Style::Correlation.figure(correlation);
        let plots = each(traits, |found| {
            let kinds = || found.kinds.iter();
            let clouds: Vec<_> = kinds().map(|k| self.of_kind(&k.kind, &k.points[..])).collect();
            let legend = kinds().map(|kind| self.of_kind(&kind.kind, written(kind.correlation)));
            let (name, against) = (escaped(&found.name), escaped(&found.against));
            let label = format!("{}: {}, against its value at birth", found.name, found.against);
            let plot = match clouds.is_empty() {
                true => r#"<p class="note">Too few met this to be measured.</p>"#.into(),
                false => format!(
                    r#"{}<p class="axis">{name} at birth</p>{}"#,
                    plots::scatter(&label, &clouds, diagonal),
                    plots::legend(legend)
                ),
            };
            let correlation = written(found.correlation);
            figure(
                &format!("<b>{name} <span>{correlation}</span></b><small>{against}</small>"),
                &plot,
            )
        });
        each(traits.first(), |_| format!(r#"<div class="pairs">{plots}</div>"#))
    }

    fn line_up(&self, report: &Report) -> String {
        let identity = &report.identity.detail;
        each(identity.by_kind_alone, |by_kind| {
            let guesses = [("by kind alone", by_kind), ("by luck", 1.0 / identity.group as f64)];
            let guess = |(name, values): (&str, f64)| Series {
                name: name.into(),
                colour: NEUTRAL.into(),
                values,
            };
            let kinds = identity.kinds.iter().map(|(kind, share)| self.of_kind(kind, *share));
            let rows: Vec<_> = kinds.chain(guesses.map(guess)).collect();
            figure(&format!("Picked out of {}", identity.group), &plots::bars(&rows, 1.0))
        })
    }

    fn pastimes(&self, report: &Report) -> String {
        let lively = report.activities.iter().filter(|one| !one.calm && one.share > 0.0);
        let rows: Vec<_> = lively.map(|one| self.of_activity(one, one.share)).collect();
        let bars = |largest: &Series<f64>| plots::bars(&rows, largest.values);
        each(rows.first(), |largest| figure("Shares of everyone’s time", &bars(largest)))
    }

    /// The calm activities lie at the bottom, and those too small for a colour are taken together.
    fn timeline(&self, report: &Report) -> String {
        let (mut layers, mut rest) = (Vec::new(), Vec::new());
        let done = || report.activities.iter().filter(|pastime| pastime.share > 0.0);
        for (pastime, index) in done().filter(|pastime| pastime.calm).zip(0..) {
            let colour = format!("var(--calm{})", index % 3);
            layers.push(Series { colour, ..self.of_activity(pastime, pastime.over_time.clone()) });
        }
        for pastime in done().filter(|pastime| !pastime.calm) {
            if self.activities.contains(&pastime.name.as_str()) {
                layers.push(self.of_activity(pastime, pastime.over_time.clone()));
            } else {
                rest.resize(pastime.over_time.len(), 0.0);
                rest.iter_mut().zip(&pastime.over_time).for_each(|(sum, share)| *sum += share);
            }
        }
        if !rest.is_empty() {
            layers.push(Series { name: "the rest".into(), colour: NEUTRAL.into(), values: rest });
        }
        let entry = |layer: &Series<Vec<f64>>| Series {
            name: layer.name.clone(),
            colour: layer.colour.clone(),
            values: percent(layer.values.iter().sum::<f64>() / layer.values.len() as f64),
        };
        let caption = "Everyone’s time, as the run goes on";
        let plot = plots::stacked(caption, report.seconds, &layers);
        each(layers.first(), |_| {
            figure(caption, &(plot.clone() + &plots::legend(layers.iter().map(entry))))
        })
    }
}
