//! Small plots, as inline SVG or plain HTML. Colours come from the page's style sheet.

use super::findings::{Finding, Style, percent, span};
use super::markup::{each, escaped};
use liveling_view::report::Target;

/// How many colours the style sheet has, as `--c0` and so on.
pub const COLOURS: usize = 10;

pub fn colour(index: usize) -> String {
    format!("var(--c{})", index % COLOURS)
}

/// Something drawn in one colour.
pub struct Series<T> {
    pub name: String,
    pub colour: String,
    pub values: T,
}

/// Round numbers that cover a range, with their labels.
struct Axis {
    ticks: Vec<(f64, String)>,
    range: [f64; 2],
}

impl Axis {
    fn covering(values: impl Iterator<Item = f64>) -> Self {
        let ends = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
        let [low, high] = match values.fold([f64::INFINITY, f64::NEG_INFINITY], ends) {
            [low, high] if low > high => [0.0, 1.0],
            [low, high] if high - low <= 1e-9 * high.abs().max(1.0) => {
                [low - 0.5 * low.abs(), high + 0.5 * high.abs().max(1.0)]
            }
            range => range,
        };
        let power = ((high - low) / 5.0).log10().floor();
        let steps = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * 10_f64.powf(power));
        let step = steps.into_iter().find(|step| (high - low) / step <= 5.0).unwrap_or(steps[3]);
        let [first, last] = [(low / step).floor(), (high / step).ceil()];
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let tick =
            |index: i64| (index as f64 * step, format!("{:.decimals$}", index as f64 * step));
        let ticks = (first as i64..=last as i64).map(tick).collect();
        Self { ticks, range: [first * step, last * step] }
    }

    fn in_quarters(most: f64, label: impl Fn(f64) -> String) -> Self {
        let ticks = (0..=4).map(|quarter| most * f64::from(quarter) / 4.0);
        Self { ticks: ticks.map(|at| (at, label(at))).collect(), range: [0.0, most] }
    }

    fn share(&self, value: f64) -> f64 {
        (value - self.range[0]) / (self.range[1] - self.range[0])
    }
}

/// A plot's size and axes.
struct Axes {
    size: [f64; 2],
    axes: [Axis; 2],
}

impl Axes {
    /// Room for the labels: left, right, top and bottom.
    const MARGINS: [f64; 4] = [36.0, 12.0, 8.0, 22.0];

    fn over_time(seconds: f64, height: f64) -> Self {
        let time = Axis::in_quarters(seconds, |at| if at > 0.0 { span(at) } else { "0".into() });
        let share = Axis::in_quarters(1.0, |share| Style::Share.round(share));
        Self { size: [680.0, height], axes: [time, share] }
    }

    fn at(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let ([left, right, top, bottom], [width, height]) = (Self::MARGINS, self.size);
        let x = left + self.axes[0].share(x) * (width - left - right);
        let y = height - bottom - self.axes[1].share(y) * (height - top - bottom);
        [x, y].map(|part| (part * 10.0).round() / 10.0)
    }

    fn path(&self, points: impl IntoIterator<Item = [f64; 2]>) -> String {
        each(points.into_iter().map(|point| self.at(point)), |[x, y]| format!("{x},{y} "))
    }

    fn draw(&self, label: &str, marks: &str) -> String {
        let ([across, up], [width, height]) = (&self.axes, self.size);
        let [left, floor] = self.at([across.range[0], up.range[0]]);
        let right = width - Self::MARGINS[1];
        let rows = each(&up.ticks, |(value, text)| {
            let y = self.at([0.0, *value])[1];
            format!(
                r#"<path class="rule" d="M{left} {y}H{right}"/><text x="{left}" y="{y}" dx="-7" dy="4" text-anchor="end">{text}</text>"#
            )
        });
        let columns = each(&across.ticks, |(value, text)| {
            let x = self.at([*value, 0.0])[0];
            format!(r#"<text x="{x}" y="{floor}" dy="17" text-anchor="middle">{text}</text>"#)
        });
        format!(
            r#"<svg viewBox="0 0 {width} {height}" role="img" aria-label="{}">{rows}{columns}{marks}</svg>"#,
            escaped(label)
        )
    }
}

/// With `diagonal`, both axes are the same and the line of no change is drawn.
pub fn scatter(label: &str, clouds: &[Series<&[[f64; 2]]>], diagonal: bool) -> String {
    let points = || clouds.iter().flat_map(|cloud| cloud.values);
    let axes = [0, 1].map(|side| match diagonal {
        true => Axis::covering(points().flatten().copied()),
        false => Axis::covering(points().map(|point| point[side])),
    });
    let frame = Axes { size: [260.0, 220.0], axes };
    let ends = frame.path(frame.axes[0].range.map(|end| [end; 2]));
    let guide = diagonal.then(|| format!(r#"<polyline class="guide" points="{ends}"/>"#));
    let radius = (30.0 / (points().count() as f64).sqrt()).clamp(2.0, 4.5);
    let dots = each(clouds, |cloud| {
        let dots = each(cloud.values.iter().map(|&point| frame.at(point)), |[x, y]| {
            format!(r#"<circle cx="{x}" cy="{y}" r="{radius:.1}"/>"#)
        });
        let name = escaped(&cloud.name);
        format!(r#"<g class="dots" fill="{}"><title>{name}</title>{dots}</g>"#, cloud.colour)
    });
    frame.draw(label, &(guide.unwrap_or_default() + &dots))
}

/// Shares in each period of a run, one on top of another.
pub fn stacked(label: &str, seconds: f64, layers: &[Series<Vec<f64>>]) -> String {
    let frame = Axes::over_time(seconds, 260.0);
    let periods = layers.first().map_or(0, |layer| layer.values.len());
    // Through the middle of each period, and level from there to the two ends.
    let outline = |heights: &[f64]| {
        let middle = |index: usize| seconds * (index as f64 + 0.5) / periods as f64;
        let mut points: Vec<_> = (0..periods).map(|at| [middle(at), heights[at]]).collect();
        points.insert(0, [0.0, heights[0]]);
        points.push([seconds, heights[periods - 1]]);
        points
    };
    let mut heights = vec![0.0; periods];
    let areas = each(layers, |layer| {
        let below = outline(&heights);
        heights.iter_mut().zip(&layer.values).for_each(|(height, share)| *height += share);
        let points = frame.path(outline(&heights).into_iter().chain(below.into_iter().rev()));
        let (name, colour) = (escaped(&layer.name), &layer.colour);
        format!(r#"<polygon fill="{colour}" points="{points}"><title>{name}</title></polygon>"#)
    });
    frame.draw(label, &areas)
}

/// Shares at the end of each period of a run.
pub fn lines(label: &str, seconds: f64, curves: &[Series<&[Option<f64>]>]) -> String {
    let frame = Axes::over_time(seconds, 200.0);
    let lines = each(curves, |curve| {
        let end = |index: usize| seconds * (index + 1) as f64 / curve.values.len() as f64;
        let known = curve.values.iter().enumerate().filter_map(|(at, y)| Some([end(at), (*y)?]));
        let (points, colour) = (frame.path(known), &curve.colour);
        format!(r#"<polyline class="curve" stroke="{colour}" points="{points}"/>"#)
    });
    frame.draw(label, &lines)
}

/// A spread at the end of each period: its whole range, its middle half and its median.
pub fn fan(label: &str, seconds: f64, colour: &str, spreads: &[Option<[f64; 5]>]) -> String {
    let mut frame = Axes::over_time(seconds, 170.0);
    (frame.size[0], frame.axes[1]) =
        (340.0, Axis::covering(spreads.iter().flatten().flatten().copied()));
    let line = |which: usize| {
        let end = |index: usize| seconds * (index + 1) as f64 / spreads.len() as f64;
        spreads.iter().enumerate().filter_map(move |(at, it)| Some([end(at), (*it)?[which]]))
    };
    let bands = each([[0, 4], [1, 3]], |[low, high]| {
        let points = frame.path(line(low).chain(line(high).rev()));
        format!(r#"<polygon fill="{colour}" opacity="0.2" points="{points}"/>"#)
    });
    let median = frame.path(line(2));
    frame.draw(
        label,
        &format!(r#"{bands}<polyline class="curve" stroke="{colour}" points="{median}"/>"#),
    )
}

/// Shares as labelled bars, on a scale that ends at `most`.
pub fn bars(rows: &[Series<f64>], most: f64) -> String {
    let rows = each(rows, |Series { name, colour, values: share }| {
        let (name, width) = (escaped(name), 100.0 * share / most.max(f64::MIN_POSITIVE));
        format!(
            r#"<span>{name}</span><span class="track"><i style="width:{width:.1}%;background:{colour}"></i></span><b>{}</b>"#,
            percent(*share)
        )
    });
    format!(r#"<div class="bars">{rows}</div>"#)
}

/// Each name beside its colour, with a note.
pub fn legend(entries: impl IntoIterator<Item = Series<String>>) -> String {
    let entries = each(entries, |Series { name, colour, values: note }| {
        format!(r#"<li><i style="background:{colour}"></i>{} <b>{note}</b></li>"#, escaped(&name))
    });
    format!(r#"<ul class="legend">{entries}</ul>"#)
}

/// Where a figure lies, on a line that shades its target.
pub fn gauge(finding: &Finding) -> String {
    let usual = match (finding.style, finding.target) {
        (Style::Ratio, Target::AtLeast(least)) => 2.0 * least,
        (_, Target::Under(limit)) => 4.0 * limit,
        _ => 1.0,
    };
    let most = usual.max(finding.figure.unwrap_or(0.0));
    let at = |value: f64| (100.0 * value / most).clamp(0.0, 100.0);
    let [from, to] = match finding.target {
        Target::AtLeast(least) => [least, most],
        Target::Under(limit) => [0.0, limit],
        Target::Between(low, high) => [low, high],
    }
    .map(at);
    let dot = each(finding.figure, |figure| format!(r#"<b style="left:{:.1}%"></b>"#, at(figure)));
    let width = to - from;
    format!(
        r#"<span class="gauge" aria-hidden="true"><i style="left:{from:.1}%;width:{width:.1}%"></i>{dot}</span>"#
    )
}
