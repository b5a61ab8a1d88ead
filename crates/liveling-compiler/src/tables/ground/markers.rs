//! A level's named nodes: as points that formulas read, and as the places where beings and things start.

use crate::formulas::context::Context;
use crate::reader::{Reader, Table};
use crate::syntax::tree::{Item, Node};
use crate::tables::{field_types, members};
use glam::{Vec3, Vec3Swizzles};
use liveling_assets::{LevelArt, LevelFile, Marker, Piece, marker_word};
use liveling_formula::{Expr, FieldId, KindId, KindSet, Point, Type, suggestion};
use liveling_nav::Level;
use liveling_recipes::{ParamFormula, Setting};
use liveling_sim::world::Kind;
use liveling_view::BodyPlan;
use serde_json::Value;
use std::rc::Rc;
use std::sync::Arc;

/// The key of a node's extras that names the kind that starts there.
const KIND: &str = "kind";

pub(crate) struct Markers {
    name: String,
    file: LevelFile,
    /// By kind: its markers, each with its mesh.
    claims: Vec<Vec<(usize, Option<Piece>)>>,
}

pub(crate) fn point(at: Vec3) -> Expr {
    Expr::constant(Point { at: at.xz(), height: Some(at.y) })
}

/// A name without the number that an editor gives to a copy.
fn stem(name: &str) -> String {
    marker_word(name.trim_end_matches(|it: char| it.is_ascii_digit()))
}

/// Gives each kind its markers, and the level without the meshes that those take with them.
pub(super) fn read(
    reader: &mut Reader,
    name: &str,
    file: LevelFile,
) -> Result<(Level, LevelArt), String> {
    let mut owners: Vec<_> =
        file.markers.iter().map(|marker| named_kind(reader, name, marker)).collect();
    let stems: Vec<_> = file.markers.iter().map(|marker| stem(&marker.name)).collect();
    for (kind, index) in reader.kind_defs.iter().zip(0..) {
        for node in kind.node.get("markers").into_iter().flat_map(Node::items) {
            let Some(wanted) = reader.text(node) else { continue };
            let is_called =
                |at: &usize| stems[*at] == marker_word(wanted) || file.markers[*at].name == wanted;
            let found: Vec<_> = (0..stems.len()).filter(is_called).collect();
            if found.is_empty() {
                let hint = suggestion(wanted, file.markers.iter().map(|marker| &*marker.name));
                reader.fail(node.place, format!("{name} has no node called `{wanted}`{hint}"));
            }
            found.into_iter().for_each(|at| owners[at] = owners[at].or(Some(KindId(index))));
        }
    }
    let claim = |index: usize| {
        let own: Vec<_> =
            (0..owners.len()).filter(|&at| owners[at] == Some(KindId(index as u8))).collect();
        let is_door = reader.kind_defs[index].node.get("door").is_some_and(|door| !door.is_off());
        let markers: Vec<_> = own.iter().map(|&at| &file.markers[at]).collect();
        let pieces = if own.is_empty() { Vec::new() } else { file.pieces(&markers, is_door) };
        own.into_iter().zip(pieces).collect::<Vec<_>>()
    };
    let claims: Vec<_> = (0..reader.kind_defs.len()).map(claim).collect();
    // A kind that says `body = false` leaves its meshes where they are.
    let takers = claims
        .iter()
        .zip(reader.kind_defs)
        .filter(|it| !it.1.node.get("body").is_some_and(Node::is_off));
    let level =
        file.level(&takers.flat_map(|it| it.0).map(|it| &file.markers[it.0]).collect::<Vec<_>>());
    reader.note_losses(name, &file.losses);
    reader.markers = Some(Rc::new(Markers { name: name.into(), file, claims }));
    level
}

/// A level may have been given such a key for another program, so one that fits no kind is no mistake.
fn named_kind(reader: &mut Reader, file: &str, marker: &Marker) -> Option<KindId> {
    let name = marker.extras.get(KIND)?.as_str()?.trim();
    let kind = reader.kind_named(name).or_else(|| reader.kind_named(&marker_word(name)));
    let why = match kind.map(|kind| &reader.kind_defs[kind.index()]) {
        None => format!("no kind is called `{name}`{}", suggestion(name, reader.kind_names())),
        Some(it) if it.placed => format!("`{name}` is of the cast, and is placed by its `at`"),
        Some(it) if it.node.get("count").is_some() => format!("`{name}` is placed by its `count`"),
        Some(_) => return kind,
    };
    reader.note_losses(file, &[format!("a node's `kind` places nothing, since {why}")]);
    None
}

/// The value for each `index` at birth. The last is also for all who come later.
fn by_index(values: &[Expr], first: usize) -> Expr {
    let (low, high) = values.split_at(values.len() / 2);
    if low.is_empty() {
        return high[0].clone();
    }
    let border = first + low.len();
    let is_low = Expr::binary(
        |index, border| (index.raw() < border.raw()).into(),
        Expr::Local(0),
        Expr::constant(border as f64),
    );
    Expr::If(Box::new([is_low, by_index(low, first), by_index(high, border)]))
}

impl Markers {
    /// By its name as a formula spells it. The error says why there is not just one.
    pub fn find(&self, word: &str) -> Result<&Marker, String> {
        let words: Vec<_> =
            self.file.markers.iter().map(|marker| marker_word(&marker.name)).collect();
        let mut found =
            self.file.markers.iter().zip(&words).filter(|it| it.1 == word || it.0.name == word);
        match (found.next(), found.next()) {
            (Some((marker, _)), None) => Ok(marker),
            (Some(_), Some(_)) => {
                Err(format!("{} has several nodes called `{word}`: rename all but one", self.name))
            }
            _ => Err(format!(
                "{} has no node called `{word}`{}",
                self.name,
                suggestion(word, words.iter().map(String::as_str))
            )),
        }
    }

    /// The mesh of the first of a kind's markers that has one.
    pub fn piece(&self, kind: KindId) -> Option<(&Marker, Piece)> {
        self.claims[kind.index()]
            .iter()
            .find_map(|&(at, piece)| Some((&self.file.markers[at], piece?)))
    }

    /// That mesh as a body, for a kind that has none.
    pub fn body(&self, reader: &mut Reader, kind: KindId) -> Option<BodyPlan> {
        let ((marker, piece), recipe) =
            (self.piece(kind)?, *reader.recipes.iter().find(|it| it.name == "model")?);
        let is_unlike = |it: &&(usize, Option<Piece>)| {
            it.1.is_some_and(|other| !other.size.abs_diff_eq(piece.size, 0.01))
        };
        if let Some(&(other, _)) = self.claims[kind.index()].iter().find(is_unlike) {
            let (other, first) = (&self.file.markers[other].name, &marker.name);
            reader.note_losses(&self.name, &[format!("`{other}` is drawn as `{first}` is, since a kind has one body: give it a kind of its own")]);
        }
        let place = reader.kind_defs[kind.index()].place;
        let model = self.file.body(marker, piece).map_err(|why| {
            reader.fail(place, format!("cannot use `{}` of {}: {why}", marker.name, self.name))
        });
        let model = Arc::new(model.ok()?);
        reader.presentation.files.extend(model.body.mesh.models.iter().map(|it| it.file.clone()));
        Some(BodyPlan {
            recipe,
            settings: vec![("file", ParamFormula::Fixed(Setting::Model(model)))],
            channels: Vec::new(),
            style: None,
        })
    }

    fn spot(&self, &(at, piece): &(usize, Option<Piece>)) -> (Expr, Expr) {
        let marker = &self.file.markers[at];
        let (at, facing) =
            piece.map_or((marker.position, marker.facing), |it| (it.foot, it.facing));
        (point(at), Expr::constant(facing))
    }

    /// Lists an individual for each marker, by the node's name. Visitors come when they will.
    pub fn enlist(&self, reader: &mut Reader) {
        let visitors = reader.kind_defs[reader.rules.visitor.index()].family;
        for kind in reader.every_kind().without(visitors).iter() {
            for claim in &self.claims[kind.index()] {
                let marker = &self.file.markers[claim.0];
                let key = (
                    reader.roster.free_key(&marker_word(&marker.name)),
                    reader.kind_defs[kind.index()].place,
                );
                let name = marker.extras.get("name").and_then(Value::as_str).map(String::from);
                let Some(index) = members::enlist(reader, key, kind, name) else { continue };
                let (at, facing) = self.spot(claim);
                let individual = &mut reader.rules.individuals[index as usize];
                (individual.at, individual.facing) = (Some(at), Some(facing));
                reader.roster.marked.push((index, claim.0));
            }
        }
    }

    /// Gives each of those the fields that its marker does.
    pub fn endow(&self, reader: &mut Reader) {
        for (index, at) in std::mem::take(&mut reader.roster.marked) {
            let (marker, kind) =
                (&self.file.markers[at], reader.rules.individuals[index as usize].kind);
            for name in marker.extras.keys().filter(|name| *name != KIND) {
                let field = members::stored_field(reader, kind, name)
                    .filter(|it| reader.fields[it.index()].most.is_none());
                let start = field.and_then(|field| {
                    Some((field, vec![self.value(reader, (kind, field), marker, name)?]))
                });
                reader.rules.individuals[index as usize].fields.extend(start);
            }
        }
    }

    /// Checks a kind that has markers. Those of visitors say only where they come in.
    pub fn place(&self, reader: &mut Reader, id: KindId, table: Table, kind: &mut Kind) {
        let claims = &self.claims[id.index()];
        if let Some(count) = table.get("count").filter(|_| !claims.is_empty()) {
            reader.fail(count.place, "a kind with `markers` has one at each, and so no `count`");
        }
        if !claims.is_empty() && reader.kind_defs[reader.rules.visitor.index()].family.contains(id)
        {
            let (points, facings): (Vec<_>, Vec<_>) = claims.iter().map(|it| self.spot(it)).unzip();
            (kind.at, kind.facing) = (by_index(&points, 0), Some(by_index(&facings, 0)));
        }
    }

    /// A number is in metres, seconds or kilograms. A text is a formula, unless the field holds text.
    fn value(
        &self,
        reader: &mut Reader,
        (kind, field): (KindId, FieldId),
        marker: &Marker,
        name: &str,
    ) -> Option<Expr> {
        let (given, (of, _)) = (marker.extras.get(name)?, field_types::field_type(reader, field));
        let place = reader.kind_defs[kind.index()].place;
        let value = match (given, &of) {
            (Value::Number(number), Type::Number(_)) => number.as_f64().map(Expr::constant),
            (Value::Number(number), Type::Truth) => {
                Some(Expr::constant(number.as_f64() != Some(0.0)))
            }
            (Value::Bool(on), Type::Truth) => Some(Expr::constant(*on)),
            (Value::String(text), Type::Text) => Some(Expr::constant(reader.symbol(text))),
            (Value::String(text), _) => {
                let (node, before) =
                    (Node { item: Item::Text(text.clone()), place, path: 0 }, reader.log.mute());
                let formula = reader.formula(&node, &Context::of(KindSet::of(kind)), &of);
                (reader.log.unmute(before) == 0).then_some(formula)
            }
            _ => None,
        };
        if value.is_none() {
            let (node, wanted) = (&marker.name, of.name(reader.rules.flat));
            reader.fail(
                place,
                format!(
                    "the node `{node}` of {} gives `{name}` as {given}, but that field is {wanted}",
                    self.name
                ),
            );
        }
        value
    }
}
