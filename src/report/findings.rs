//! Each question of a report, with its figure, its target and a verdict in plain words.

use liveling_view::report::{Report, Target, Verdict};

pub struct Finding {
    pub question: &'static str,
    /// What the figure is.
    pub measure: &'static str,
    pub figure: Option<f64>,
    pub target: Target,
    pub fits: bool,
    pub met: Option<bool>,
    pub style: Style,
    pub verdict: String,
}

/// How a figure is written.
#[derive(Clone, Copy)]
pub enum Style {
    Correlation,
    Share,
    Ratio,
}

impl Style {
    pub fn figure(self, figure: Option<f64>) -> String {
        match (self, figure) {
            (_, None) => "–".into(),
            (Self::Correlation, Some(figure)) => format!("{figure:.2}").replace('-', "−"),
            (Self::Share, Some(figure)) => percent(figure),
            (Self::Ratio, Some(figure)) => format!("{figure:.2}×"),
        }
    }

    pub fn round(self, figure: f64) -> String {
        match self {
            Self::Correlation => figure.to_string(),
            Self::Share => format!("{}%", (figure * 1000.0).round() / 10.0),
            Self::Ratio => format!("{figure}×"),
        }
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.*}%", if share > 0.0 && share < 0.01 { 2 } else { 1 }, 100.0 * share)
}

/// In the largest unit that keeps it at 1 or more.
pub fn span(seconds: f64) -> String {
    let days = (seconds >= 172_800.0).then_some((86_400.0, "days"));
    let units = days.into_iter().chain([(3600.0, "h"), (60.0, "min")]);
    let (size, unit) = units.into_iter().find(|unit| seconds >= unit.0).unwrap_or((1.0, "s"));
    format!("{} {unit}", (seconds / size * 100.0).round() / 100.0)
}

impl Finding {
    fn new<T>(
        [question, measure]: [&'static str; 2],
        answer: &Verdict<T>,
        style: Style,
        verdict: impl Into<String>,
    ) -> Self {
        let Verdict { figure, target, fits, met, .. } = *answer;
        let verdict = if fits {
            verdict.into()
        } else {
            "This world says that the measure does not fit it.".into()
        };
        Self { question, measure, figure, target, fits, met, style, verdict }
    }

    pub fn figure_text(&self) -> String {
        self.style.figure(self.figure)
    }

    pub fn target_text(&self) -> String {
        let text = |figure| self.style.round(figure);
        match self.target {
            Target::AtLeast(least) => format!("at least {}", text(least)),
            Target::Under(limit) => format!("under {}", text(limit)),
            Target::Between(least, most) => format!("{} to {}", text(least), text(most)),
        }
    }

    pub fn outcome(&self) -> &'static str {
        match self.met {
            Some(true) => "met",
            Some(false) => "missed",
            None if self.fits => "not measured",
            None => "does not fit",
        }
    }
}

const NO_ACTIVITY: &str = "Nobody here has an activity.";

pub fn findings(report: &Report) -> [Finding; 7] {
    [temperament, identity, dithering, monoculture, calm, bonds, growth].map(|find| find(report))
}

/// Whether a figure that missed its range is below it.
fn is_low<T>(answer: &Verdict<T>) -> bool {
    matches!((answer.target, answer.figure), (Target::Between(least, _), Some(x)) if x < least)
}

fn temperament(report: &Report) -> Finding {
    let answer = &report.temperament;
    let hidden: Vec<_> = (answer.detail.traits.iter())
        .filter(|show| !show.correlation.is_some_and(|found| answer.target.admits(found)))
        .map(|show| format!("`{}`", show.name))
        .collect();
    let verdict = match answer.met {
        None => "Say under `[report.shows]` which behaviour should show which trait.".into(),
        Some(true) => "Yes. Every trait shows in what they do.".into(),
        Some(false) => format!("Not enough. Short of the target: {}.", hidden.join(", ")),
    };
    let measure = "The weakest rank correlation of a trait at birth with its behaviour";
    Finding::new(["Does temperament show?", measure], answer, Style::Correlation, verdict)
}

fn identity(report: &Report) -> Finding {
    let answer = &report.identity;
    let by_kind = percent(answer.detail.by_kind_alone.unwrap_or(0.0));
    let verdict = match answer.met {
        None => "It takes two beings with activities, there from start to end.".into(),
        Some(true) => format!("Yes. Their kind alone would give {by_kind}."),
        Some(false) => format!("Not well enough. Their kind alone would give {by_kind}."),
    };
    let measure = "Beings picked out of a line-up in the second half, by how they spent the first";
    Finding::new(["Can you tell them apart?", measure], answer, Style::Share, verdict)
}

fn dithering(report: &Report) -> Finding {
    let answer = &report.dithering;
    let verdict = match (answer.met, answer.detail.worst.first()) {
        (None, _) => "Nobody changes from one activity to another.".into(),
        (Some(false), Some(worst)) => {
            format!("Yes, most of all from `{}` to `{}` and back.", worst.from, worst.by)
        }
        _ => "No. They keep to what they have chosen.".into(),
    };
    let measure = "Changes of activity that go back to the one before within 2 s";
    Finding::new(["Do they dither?", measure], answer, Style::Share, verdict)
}

fn monoculture(report: &Report) -> Finding {
    let answer = &report.monoculture;
    let verdict = match (answer.met, &answer.detail.activity) {
        (None, _) => NO_ACTIVITY.into(),
        (_, None) => "No, but only because all that they do is calm.".into(),
        (Some(true), Some(name)) => format!("No. The largest is `{name}`."),
        (Some(false), Some(name)) => format!("Yes. `{name}` takes too much of their time."),
    };
    let measure = "The share of time of the largest activity that is not calm";
    Finding::new(["Is there a monoculture?", measure], answer, Style::Share, verdict)
}

fn calm(report: &Report) -> Finding {
    let answer = &report.calm;
    let verdict = match answer.met {
        None if report.monoculture.met.is_none() => NO_ACTIVITY,
        None => "List the calm activities as `calm` under `[report]`.",
        Some(true) => "Yes. There are gaps between the things that happen.",
        Some(false) if is_low(answer) => "No. They are hardly ever at ease.",
        Some(false) => "Too calm. Little happens.",
    };
    let measure = "The share of time of the calm activities";
    Finding::new(["Is it calm?", measure], answer, Style::Share, verdict)
}

fn bonds(report: &Report) -> Finding {
    let answer = &report.bonds;
    let without = answer.detail.without_memory.as_ref().map(|repeats| repeats.share);
    let verdict = match (answer.detail.with_memory.share.map(percent), without) {
        (None, _) => "Nobody shares a scene.".into(),
        (Some(with), None) => {
            format!("This world has no memory to switch off. {with} of partners had met before.")
        }
        (Some(with), Some(None)) => {
            format!("{with} of partners had met before. With memory off, nobody shares a scene.")
        }
        (Some(with), Some(Some(without))) => {
            let word = answer.met.map_or("", |met| if met { "Yes. " } else { "Not enough. " });
            let without = percent(without);
            format!("{word}{with} of partners had met before, and {without} with memory off.")
        }
    };
    let measure = "How often a scene repeats a past partner, against the same with memory off";
    Finding::new(["Do bonds matter?", measure], answer, Style::Ratio, verdict)
}

fn growth(report: &Report) -> Finding {
    let answer = &report.growth;
    let verdict = match answer.met {
        None if answer.detail.traits.is_empty() => "List the traits as `traits` under `[report]`.",
        None => "It takes three beings who differ in a trait.",
        Some(true) => "Yes. Life has changed them, and they are still who they were.",
        Some(false) if is_low(answer) => "They change so much that they lose who they were.",
        Some(false) => "They stay as they were born.",
    };
    let measure = "The mean correlation of a trait at birth with the same trait at the end";
    let words = ["Do they grow, and stay themselves?", measure];
    Finding::new(words, answer, Style::Correlation, verdict)
}
