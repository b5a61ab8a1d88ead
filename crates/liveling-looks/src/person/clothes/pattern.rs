//! What an author says of a garment, and where that puts its hems on one body.

use super::dummy::DummyPoint;
use crate::param;
use crate::person::figure::Frame;
use crate::sculpt::{ramp, rgb};
use glam::FloatExt;
use liveling_formula::Colour;
use liveling_recipes::{Catalogue, CatalogueEntry, Design, Param, ParamKind};

const LEVELS: ParamKind = ParamKind::Choice(&[
    "neck", "chest", "ribs", "waist", "hips", "crotch", "thigh", "knee", "calf", "ankle", "sole",
]);
const SHIFT: ParamKind = ParamKind::Length(-0.2, 0.2);
const BAND: ParamKind = ParamKind::Length(0.0, 0.15);

const HEMS: &[Param] = &[
    param("top", LEVELS),
    param("raise", SHIFT),
    param("bottom", LEVELS),
    param("drop", SHIFT),
    param("sleeve", ParamKind::Number(0.0, 1.0)),
    param("neck", ParamKind::Length(0.0, 0.08)),
    param("dip", ParamKind::Length(0.0, 0.3)),
    param("opening", ParamKind::Length(0.0, 0.25)),
    param("panel", ParamKind::Number(0.2, 1.0)),
];

pub const GARMENTS: Catalogue = Catalogue {
    name: "garments",
    params: &[
        param("region", ParamKind::Choice(&["trunk", "legs", "feet", "skirt"])),
        param("hems", ParamKind::Table(HEMS)),
        param("ease", ParamKind::Length(0.001, 0.03)),
        param("thickness", ParamKind::Length(0.001, 0.015)),
        param("layer", ParamKind::Whole(0, 99)),
        param("drape", ParamKind::Length(0.0, 0.05)),
        param("flare", ParamKind::Length(0.0, 0.2)),
        param("folds", ParamKind::Whole(0, 12)),
        param("dye", ParamKind::Choice(&["upper", "lower", "boots"])),
        param("colour", ParamKind::Colour),
        param("trim", ParamKind::Colour),
        param("collar", BAND),
        param("neckband", BAND),
        param("cuffs", BAND),
        param("band", BAND),
        param("border", BAND),
        param("straps", ParamKind::Length(0.0, 0.06)),
        param("pocket", ParamKind::Length(0.0, 0.25)),
        param("buttons", ParamKind::Whole(0, 12)),
        param("buckle", ParamKind::Switch),
    ],
};

/// Further than any point of a body is from any hem.
const FAR: f32 = 9.0;

/// One edge of a garment. [`Pattern::inside`] says how far within it a place lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hem {
    Top,
    Bottom,
    Sleeve,
    Neck,
    Opening,
    Panel,
}

impl Hem {
    pub const ALL: [Self; 6] =
        [Self::Top, Self::Bottom, Self::Sleeve, Self::Neck, Self::Opening, Self::Panel];
}

/// A garment, cut for one body. Its hems and bands grow with stature, and its offsets do not.
#[derive(Clone, Copy, Debug)]
pub struct Pattern<'a> {
    pub entry: &'a CatalogueEntry,
    pub frame: &'a Frame,
    /// Whether it hangs from the hips round both legs.
    pub hangs: bool,
    /// Whether it is a shoe.
    pub soled: bool,
    pub ease: f32,
    pub thickness: f32,
    /// The room that it gains by its end.
    pub flare: f32,
    pub colour: Colour,
    pub top: f32,
    pub bottom: f32,
    sleeve: f32,
    neck: f32,
    dip: f32,
    /// Half the width of the gap down the front.
    pub opening: Option<f32>,
    /// Half the width of a garment that covers only the front.
    pub panel: Option<f32>,
}

impl<'a> Pattern<'a> {
    /// `wearer` gives the colours.
    pub fn new(entry: &'a CatalogueEntry, frame: &'a Frame, wearer: &Design) -> Self {
        let region = entry.choice("region").unwrap_or("trunk");
        let (top, bottom, dye) = match region {
            "legs" => ("waist", "ankle", "lower"),
            "feet" => ("ankle", "sole", "boots"),
            "skirt" => ("waist", "knee", "lower"),
            _ => ("neck", "hips", "upper"),
        };
        let hems = entry.table("hems");
        let number = |name| hems.and_then(|hems| hems.number(name));
        let length = |name| number(name).unwrap_or(0.0) * frame.scale;
        let hem = |name, usual| level(frame, hems.and_then(|it| it.choice(name)).unwrap_or(usual));
        let cloth = |name| wearer.table("cloth").and_then(|cloth| cloth.colour(name));
        let dyed = match entry.choice("dye").unwrap_or(dye) {
            "upper" => cloth("upper").unwrap_or(rgb(0x465c78)),
            "lower" => cloth("lower").unwrap_or(rgb(0x4e463c)),
            _ => wearer.colour("boots").unwrap_or(rgb(0x463022)),
        };
        let hangs = region == "skirt";
        let lowest = if hangs { frame.ankle.y + 0.07 * frame.scale } else { -FAR };
        let (armhole, wrist) = (-0.026 * frame.scale, frame.shoulder.distance(frame.wrist));
        Self {
            entry,
            frame,
            hangs,
            soled: region == "feet",
            ease: entry.number("ease").unwrap_or(0.004),
            thickness: entry.number("thickness").unwrap_or(0.003),
            flare: entry.number("flare").unwrap_or(0.0) * frame.scale,
            colour: entry.colour("colour").unwrap_or(dyed),
            top: hem("top", top) + length("raise"),
            bottom: (hem("bottom", bottom) - length("drop")).max(lowest),
            sleeve: armhole.lerp(wrist, number("sleeve").unwrap_or(0.0)),
            neck: length("neck") - 0.012 * frame.scale,
            dip: length("dip"),
            opening: Some(length("opening") / 2.0).filter(|&half| half > 0.0),
            panel: number("panel").map(|share| 0.98 * share * frame.waist.side),
        }
    }

    /// A length of the entry that grows with stature, unless it is 0.
    pub fn length(&self, name: &str) -> Option<f32> {
        Some(self.entry.number(name)? * self.frame.scale).filter(|&length| length > 0.0)
    }

    /// How far a place is within one hem. Negative outside.
    pub fn inside(&self, hem: Hem, place: &DummyPoint) -> f32 {
        let (across, ahead) = (place.at.x.abs(), place.at.z - self.frame.shoulder.z);
        match hem {
            Hem::Top => self.top - place.level,
            Hem::Bottom => place.level - self.bottom,
            // An armhole with no sleeve is cut lower, clear of where the arm rubs.
            Hem::Sleeve if self.sleeve < 0.0 => {
                let under = ramp(self.frame.shoulder.y + 0.02, self.frame.armpit.y, place.level);
                self.sleeve * (1.0 + 1.2 * under) - place.chart.reach
            }
            Hem::Sleeve => self.sleeve - place.chart.reach,
            Hem::Neck => {
                let vee = (self.dip - across * (0.6 + 9.0 * self.dip)) * ramp(0.0, 0.04, ahead);
                place.chart.yoke - self.neck - vee.max(0.0)
            }
            Hem::Opening => self.opening.map_or(FAR, |half| (across - half).max(-ahead)),
            Hem::Panel => self.panel.map_or(FAR, |half| {
                let bib = ramp(self.frame.waist.y, self.frame.chest.y, place.level);
                (half * (1.0 - 0.18 * bib) - across).min(ahead)
            }),
        }
    }

    /// How far a place is within the nearest hem.
    pub fn depth(&self, place: &DummyPoint) -> f32 {
        Hem::ALL.into_iter().map(|hem| self.inside(hem, place)).fold(FAR, f32::min)
    }

    /// Whether a place may be seen past a hem, under cloth that stands off by `gap`.
    pub fn is_glimpsed(&self, place: &DummyPoint, gap: f32) -> bool {
        // A glance runs a long way under the edge of an open front.
        let open = self.inside(Hem::Neck, place).min(self.inside(Hem::Opening, place))
            - 0.1 * self.dip
            - 0.012;
        self.depth(place).min(open) < 0.008 + 2.5 * gap
    }

    /// The room that a sleeve, a trouser leg or a skirt gains toward its end.
    pub fn flare_at(&self, place: &DummyPoint) -> f32 {
        let flare = self.flare;
        let Frame { crotch, hips, scale, .. } = *self.frame;
        let share = |along: f32, whole: f32| (along / whole.max(0.05)).clamp(0.0, 1.2);
        if place.chart.reach > 0.0 {
            flare.min(if self.hangs { 0.004 } else { 0.025 })
                * share(place.chart.reach, self.sleeve)
        } else if self.hangs {
            // Legs swing to and fro, and hands swing past the sides.
            let sideways = (place.at.x * place.at.x / (hips.side * hips.side)).min(1.0);
            flare
                * share(hips.y + 0.03 * scale - place.level, hips.y - self.bottom)
                * (1.0 - 0.35 * sideways.max(ramp(0.0, hips.back, place.at.z)))
        } else {
            flare.min(0.025)
                * share(crotch - 0.1 * scale - place.level, crotch - self.bottom.max(0.0))
        }
    }
}

/// The height of a named level.
fn level(frame: &Frame, name: &str) -> f32 {
    match name {
        "neck" => FAR,
        "chest" => frame.chest.y,
        "ribs" => frame.waist.y.lerp(frame.chest.y, 0.35),
        "waist" => frame.waist.y,
        "hips" => frame.hips.y.lerp(frame.waist.y, 0.25),
        "crotch" => frame.crotch,
        "thigh" => frame.crotch.midpoint(frame.knee.y),
        "knee" => frame.knee.y,
        "calf" => frame.knee.y.lerp(frame.ankle.y, 0.4),
        "ankle" => frame.ankle.y + 0.03 * frame.scale,
        _ => -FAR,
    }
}
