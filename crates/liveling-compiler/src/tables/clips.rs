//! Reads `[clips]`.

use super::params::models;
use crate::formulas::context::Context;
use crate::language;
use crate::reader::{Reader, Table};
use crate::syntax::tree::{Entry, Item, Node};
use glam::Vec3;
use liveling_anim::humanoid::{Ease, HAND_SHAPES, JOINTS, Key, Landmark, Spot, Whose};
use liveling_anim::{Gesture, Joint};
use liveling_formula::{Dims, Type, suggestion};

const PARTS: [&str; 3] = ["keys", "loop", "ending"];
pub(crate) const EASES: [(&str, Ease); 4] =
    [("smooth", Ease::Smooth), ("linear", Ease::Linear), ("in", Ease::In), ("out", Ease::Out)];
const LANDMARKS: [(&str, Landmark); 7] = [
    ("ground", Landmark::Ground),
    ("top", Landmark::Top),
    ("eyes", Landmark::Eyes),
    ("front", Landmark::Front),
    ("back", Landmark::Back),
    ("left_lap", Landmark::Lap(0)),
    ("right_lap", Landmark::Lap(1)),
];
/// Of one key, and of the way out of a clip.
const SECONDS: [f64; 2] = [0.01, 600.0];
const USUAL_LEAVE: f64 = 0.5;
const MOST_KEYS: usize = 256;
/// The furthest that a spot lies from its landmark: in metres, and in statures.
const FURTHEST: [f64; 2] = [100.0, 10.0];

/// The names by which authors know the bones: each alone, and then each pair.
pub(crate) struct PartNames(Vec<(String, Joint)>);

impl PartNames {
    pub fn new() -> Self {
        let snake = |letter: char| {
            letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase())
        };
        let alone = Joint::all().take(JOINTS);
        let alone = alone.map(|it| (it.name().chars().flat_map(snake).collect::<String>(), it));
        let pairs = alone.clone().filter_map(|(name, joint)| match name.strip_prefix("left_")? {
            "foot" => Some(("feet".into(), joint)),
            one => Some((format!("{}s", one.trim_end_matches('s')), joint)),
        });
        Self(alone.chain(pairs).collect())
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|part| part.0.as_str()).collect()
    }

    /// The one or two joints that the name at this index stands for.
    pub fn joints(&self, part: usize) -> impl Iterator<Item = Joint> + use<> {
        let joint = self.0[part].1;
        [joint, joint.mirrored()].into_iter().take(1 + usize::from(part >= JOINTS))
    }
}

/// One empty key, which keeps the time of a body's own clip.
fn timekeeper(seconds: f32, loops: bool) -> [Vec<Key>; 3] {
    let mut parts: [Vec<Key>; 3] = Default::default();
    parts[usize::from(loops)].push(Key { seconds: seconds.max(0.1), ..Key::default() });
    parts
}

pub(crate) fn read(reader: &mut Reader, clips: Option<&Node>) {
    let names = PartNames::new();
    for entry in reader.named(clips) {
        let own = entry.node.get("own");
        let other: &[&str] = if own.is_some() { &PARTS } else { &["lasts", "loops"] };
        let table = reader.table_without(&entry.node, "clip", other);
        let leave = table.get("leave").and_then(|it| reader.number(it, Dims::TIME, SECONDS));
        let gesture = Gesture {
            name: entry.key.clone(),
            parts: if own.is_some() {
                own_clip(reader, table)
            } else {
                key_poses(reader, table, &names)
            },
            leave: leave.unwrap_or(USUAL_LEAVE) as f32,
            length: table
                .get("length")
                .filter(|it| !it.is_off())
                .map_or([0.0; 2], |it| super::bulk::clip_length(reader, it)),
            width: table
                .get("width")
                .and_then(|it| reader.number(it, Dims::LENGTH, [0.0, FURTHEST[0]]))
                .unwrap_or(0.0) as f32,
            own: own.and_then(|own| reader.text(own)).map(String::from),
        };
        reader.rules.clips.push(gesture);
    }
}

fn own_clip(reader: &mut Reader, table: Table) -> [Vec<Key>; 3] {
    let lasts = table.get("lasts").and_then(|it| reader.number(it, Dims::TIME, SECONDS));
    let own = table.get("own").and_then(|own| Some((own.place, own.text()?)));
    let natural =
        own.and_then(|(_, name)| models::model_clips(reader).find(|clip| clip.name == name));
    let natural = natural.map(|clip| clip.seconds);
    // With a time given, it may be meant for a body that a host program makes.
    let is_foreign = lasts.is_some() && reader.models.is_empty();
    if let (Some((place, name)), None, false) = (own, natural, is_foreign) {
        let hint = suggestion(name, models::model_clips(reader).map(|clip| clip.name.as_str()));
        reader.fail(place, format!("no model of this world has a clip called `{name}`{hint}"));
    }
    let seconds = lasts.map(|lasts| lasts as f32).or(natural).unwrap_or(1.0);
    timekeeper(seconds, reader.switch(table.get("loops")))
}

/// A model's clip that is played by its own name, with no entry in `[clips]`.
pub(crate) fn implied_clip(reader: &mut Reader, name: &str, loops: bool) -> Option<usize> {
    let seconds = models::model_clips(reader).find(|clip| clip.name == name)?.seconds;
    let gestures = &mut reader.rules.clips;
    let label = format!("{name} ({})", if loops { "looped" } else { "once" });
    gestures.iter().position(|known| known.name == label).or_else(|| {
        let (parts, leave) = (timekeeper(seconds, loops), USUAL_LEAVE as f32);
        gestures.push(Gesture {
            name: label,
            parts,
            leave,
            own: Some(name.into()),
            ..Gesture::default()
        });
        Some(gestures.len() - 1)
    })
}

fn key_poses(reader: &mut Reader, table: Table, names: &PartNames) -> [Vec<Key>; 3] {
    let mut pose = Key::default();
    let parts = PARTS.map(|part| {
        let items = table.get(part).filter(|part| !part.is_off()).map_or(&[][..], Node::items);
        if let Some(extra) = items.get(MOST_KEYS) {
            reader.fail(extra.place, format!("`{part}` has at most {MOST_KEYS} keys"));
        }
        let key = |item| {
            key_pose(reader, item, names, &mut pose);
            pose
        };
        items.iter().take(MOST_KEYS).map(key).collect::<Vec<_>>()
    });
    if parts[0].is_empty() && parts[1].is_empty() && table.0.is_table() {
        reader.fail(
            table.0.place,
            "a clip needs `keys` or a `loop`, as in `keys = [{ in = \"1 s\", head.bend = 30 }]`",
        );
    }
    parts
}

/// Changes the pose of the key before into this one's.
fn key_pose(reader: &mut Reader, node: &Node, names: &PartNames, key: &mut Key) {
    let table = reader.table(node, "pose");
    if reader.switch(table.get("mirror")) {
        *key = key.mirrored();
    }
    let seconds =
        reader.required(table, "in").and_then(|it| reader.number(it, Dims::TIME, SECONDS));
    let ease = table.get("ease").and_then(|it| reader.choice(it, "easing", &EASES.map(|it| it.0)));
    (key.seconds, key.ease) = (seconds.unwrap_or(1.0) as f32, EASES[ease.unwrap_or(0)].1);
    // Pairs come first, so that one of the two can differ.
    let parts = names.names();
    for part in (0..parts.len()).rev() {
        let Some(entry) = node.entries().iter().find(|it| it.key == parts[part]) else {
            continue;
        };
        let mut joints = names.joints(part);
        let Some(joint) = joints.next() else { continue };
        let (angles, spot) = read_bone(reader, entry, joint, names);
        key.set(joint, angles, spot);
        joints.for_each(|other| key.set(other, angles, spot.map(Spot::mirrored)));
    }
    for (name, sides) in [("fingers", 0..2), ("left_fingers", 0..1), ("right_fingers", 1..2)] {
        let Some(node) = table.get(name) else { continue };
        let shapes = HAND_SHAPES.map(|it| it.0);
        let shape =
            (!node.is_off()).then(|| reader.choice(node, "shape of a hand", &shapes)).flatten();
        key.fingers[sides].fill(shape.map(|shape| HAND_SHAPES[shape].1));
    }
    if let Some(seat) = table.get("seat") {
        key.hips = lone_spot(reader, seat, names);
        if key.hips.is_some() {
            reader.required(Table(seat), "to");
            key.angles[Joint::Hips.index()].get_or_insert_default();
        }
    }
    if let Some(front) = table.get("front") {
        key.front = lone_spot(reader, front, names);
    }
    if let Some(gaze) = table.get("gaze") {
        key.gaze = lone_spot(reader, gaze, names);
    }
}

/// A bone's angles, and the spot that it goes to. `false` gives neither.
fn read_bone(
    reader: &mut Reader,
    entry: &Entry,
    joint: Joint,
    names: &PartNames,
) -> (Option<Vec3>, Option<Spot>) {
    if entry.node.is_off() {
        return (None, None);
    }
    let angles = ["bend", "turn", if joint == joint.mirrored() { "lean" } else { "out" }];
    let table = reader.table(&entry.node, language::shape("pose", &entry.key).unwrap_or("limb"));
    let angles =
        angles.map(|key| table.get(key).and_then(|it| read_angle(reader, it)).unwrap_or(0.0));
    let given = language::keys("spot").iter().any(|key| table.get(key).is_some());
    (Some(angles.into()), given.then(|| read_spot(reader, table, names)))
}

/// In radians, from a bare number of degrees or an angle with its unit.
fn read_angle(reader: &mut Reader, node: &Node) -> Option<f32> {
    let bare = match &node.item {
        Item::Text(text) => text.trim().parse::<f64>().is_ok(),
        item => matches!(item, Item::Number(_)),
    };
    let number = reader.fixed(node, &Type::PLAIN)?.raw();
    let degrees = if bare { number } else { number.to_degrees() };
    if degrees.abs() > 180.001 {
        reader.fail(
            node.place,
            format!("{degrees:.0} degrees is out of range: it must be from -180 to 180"),
        );
    }
    Some(degrees.to_radians() as f32)
}

/// A spot with no angles, which may be its landmark's name alone. `false` is none.
fn lone_spot(reader: &mut Reader, node: &Node, names: &PartNames) -> Option<Spot> {
    if node.text().is_some() {
        return Some(Spot { from: read_landmark(reader, node, names), ..Spot::default() });
    }
    (!node.is_off()).then(|| {
        let table = reader.table(node, "spot");
        read_spot(reader, table, names)
    })
}

fn read_spot(reader: &mut Reader, table: Table, names: &PartNames) -> Spot {
    let mut spot = Spot {
        from: table.get("to").and_then(|to| read_landmark(reader, to, names)),
        ..Spot::default()
    };
    for (axis, node) in ["left", "up", "ahead"]
        .iter()
        .enumerate()
        .filter_map(|(axis, key)| Some((axis, table.get(key)?)))
    {
        let length = node.text().is_some()
            && reader.typed(node, &Context::default(), &Type::Any).of == Type::LENGTH;
        let (offset, dims, most) = match length {
            true => (&mut spot.metres, Dims::LENGTH, FURTHEST[0]),
            false => (&mut spot.statures, Dims::PLAIN, FURTHEST[1]),
        };
        offset[axis] = reader.number(node, dims, [-most, most]).unwrap_or(0.0) as f32;
    }
    spot
}

fn read_landmark(reader: &mut Reader, node: &Node, names: &PartNames) -> Option<(Whose, Landmark)> {
    let text = reader.text(node)?;
    let (whose, name) = match text.split_once('.').unwrap_or((text, "ground")) {
        ("target", name) => (Whose::Target, name),
        ("between", name) => (Whose::Between, name),
        _ if text == "viewer" => (Whose::Viewer, "eyes"),
        _ => (Whose::Own, text),
    };
    let bones =
        names.0[..JOINTS].iter().map(|(name, joint)| (name.as_str(), Landmark::Joint(*joint)));
    let known = LANDMARKS.into_iter().chain(bones);
    let found = known.clone().find(|known| known.0 == name);
    if found.is_none() {
        let hint = match whose {
            Whose::Own if name.contains('.') => {
                ": only `target.` or `between.` can come before one".into()
            }
            _ => suggestion(name, known.map(|known| known.0)),
        };
        reader.fail(node.place, format!("no point of a body is called `{name}`{hint}"));
    }
    Some((whose, found?.1))
}
