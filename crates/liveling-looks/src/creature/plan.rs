//! The keys of `make = "creature"`, and their defaults.

use crate::param;
use crate::sculpt::rgb;
use glam::Vec3;
use liveling_anim::Signal;
use liveling_formula::Colour;
use liveling_recipes::ParamKind::{self, Choice, Length, Number, Switch, Whole};
use liveling_recipes::{Design, Recipe};

pub(crate) const RECIPE: Recipe = Recipe {
    name: "creature",
    params: &[
        param("size", Number(0.2, 4.0)),
        param("width", Length(0.25, 0.9)),
        param("height", Length(0.25, 0.9)),
        param("length", Length(0.25, 0.9)),
        param("taper", Number(-0.4, 0.4)),
        param("wool", Switch),
        param("head", Length(0.0, 0.6)),
        param("stoop", Number(0.0, 1.0)),
        param("legs", Whole(0, 6)),
        param("clearance", Length(0.06, 0.4)),
        param("sprawl", Switch),
        param("arms", Switch),
        param("claws", Switch),
        param("tail", Choice(&["none", "puff", "brush", "whip", "trail"])),
        param("ears", Choice(&["none", "round", "pointed", "long", "droopy"])),
        param("ear_size", Number(0.6, 1.5)),
        param("crest", Choice(&["none", "tuft", "curl", "horns"])),
        param("antennae", Switch),
        param("snout", Choice(&["none", "button", "muzzle", "beak"])),
        param("eye_size", Number(0.6, 1.4)),
        param("eye_spacing", Number(0.8, 1.4)),
        param("stalks", Switch),
        param("lids", Number(0.0, 0.8)),
        param("markings", Choice(&["none", "spots", "stripes", "mask"])),
        param("fur", ParamKind::Colour),
        param("belly", ParamKind::Colour),
        param("trim", ParamKind::Colour),
        param("accent", ParamKind::Colour),
        param("looseness", Number(0.25, 3.0)),
    ],
    channels: &["lean", "bank", "squash", "head", "tilt", "eyes", "ears", "tail", "claws", "frown"],
};

pub const LEAN: Signal = Signal::Channel(0);
pub(crate) const BANK: Signal = Signal::Channel(1);
pub(crate) const SQUASH: Signal = Signal::Channel(2);
pub const HEAD: Signal = Signal::Channel(3);
pub(crate) const TILT: Signal = Signal::Channel(4);
pub(crate) const EYES: Signal = Signal::Channel(5);
pub(crate) const EARS: Signal = Signal::Channel(6);
pub(crate) const TAIL: Signal = Signal::Channel(7);
pub(crate) const CLAWS: Signal = Signal::Channel(8);
pub(crate) const FROWN: Signal = Signal::Channel(9);

/// A design with its gaps filled. `docs/bodies.md` says what each key means.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub size: f32,
    /// Half the torso's width, height and length.
    pub torso: Vec3,
    pub taper: f32,
    pub wool: bool,
    /// The head's radius, if the face is not on the torso.
    pub head: Option<f32>,
    pub stoop: f32,
    pub legs: u32,
    pub clearance: f32,
    pub sprawl: bool,
    pub arms: bool,
    pub claws: bool,
    pub tail: &'static str,
    pub ears: &'static str,
    pub ear_size: f32,
    pub crest: &'static str,
    pub antennae: bool,
    pub snout: &'static str,
    pub eye_size: f32,
    pub eye_spacing: f32,
    pub stalks: bool,
    pub lids: f32,
    pub markings: &'static str,
    pub fur: Colour,
    pub belly: Colour,
    pub trim: Colour,
    pub accent: Colour,
    pub looseness: f32,
}

impl Plan {
    pub fn new(design: &Design) -> Self {
        let number = |name, default| design.number(name).unwrap_or(default);
        let switch = |name| design.switch(name).unwrap_or(false);
        let choice = |name| design.choice(name).unwrap_or("none");
        let legs = number("legs", 2.0) as u32;
        let fur = design.colour("fur").unwrap_or(rgb(0x7fb5d6));
        let head = number("head", 0.0);
        Self {
            size: number("size", 1.0),
            torso: Vec3::from(["width", "height", "length"].map(|name| number(name, 0.5) / 2.0)),
            taper: number("taper", 0.1),
            wool: switch("wool"),
            head: (head > 0.0).then_some(head.max(0.25) / 2.0),
            stoop: number("stoop", if legs > 2 { 0.8 } else { 0.0 }),
            legs,
            clearance: number("clearance", if legs == 0 { 0.28 } else { 0.11 }),
            sprawl: design.switch("sprawl").unwrap_or(legs > 4),
            arms: switch("arms"),
            claws: switch("claws"),
            tail: choice("tail"),
            ears: choice("ears"),
            ear_size: number("ear_size", 1.0),
            crest: choice("crest"),
            antennae: switch("antennae"),
            snout: choice("snout"),
            eye_size: number("eye_size", 1.0),
            eye_spacing: number("eye_spacing", 1.0),
            stalks: switch("stalks"),
            lids: number("lids", 0.0),
            markings: choice("markings"),
            fur,
            belly: design.colour("belly").unwrap_or(fur.mix(rgb(0xfff6e4), 0.75)),
            trim: design.colour("trim").unwrap_or(fur.shift([0.0, 0.0, -0.2])),
            accent: design.colour("accent").unwrap_or(rgb(0xf58f8f)),
            looseness: number("looseness", 1.0),
        }
    }

    /// The colour of the face and of what grows from it. Wool leaves the face bare.
    pub fn face(&self) -> Colour {
        if self.wool { self.belly } else { self.fur }
    }
}
