//! Reads `[clips]`.

use super::context::Context;
use super::mistake::suggestion;
use super::reader::{Reader, Table};
use super::tree::{Entry, Item, Node};
use crate::body::humanoid::{ARMS, Ease, JOINTS, Key, LEGS, Landmark, Spot, Whose};
use crate::body::{Gesture, Joint};
use crate::formula::{Dims, Type};
use glam::Vec3;

const PARTS: [&str; 3] = ["keys", "loop", "ending"];
const EASES: [(&str, Ease); 4] =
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
const SPOT: [&str; 4] = ["to", "left", "up", "ahead"];
/// Of one key, and of the way out of a clip.
const SECONDS: [f64; 2] = [0.01, 600.0];
const USUAL_LEAVE: f64 = 0.5;
const MOST_KEYS: usize = 256;
/// The furthest that a spot lies from its landmark: in metres, and in statures.
const FURTHEST: [f64; 2] = [100.0, 10.0];

/// The names by which authors know the bones: each alone, and then each pair.
pub(super) struct PartNames(Vec<(String, Joint)>);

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

impl Reader<'_> {
    pub(super) fn read_clips(&mut self, clips: Option<&Node>) {
        let names = PartNames::new();
        for entry in self.named(clips) {
            let own = entry.node.get("own");
            let keys: &[&str] = match own {
                Some(_) => &["own", "lasts", "loops", "leave"],
                None => &["keys", "loop", "ending", "leave", "own"],
            };
            let table = self.table(&entry.node, keys);
            let leave = table.get("leave").and_then(|it| self.number(it, Dims::TIME, SECONDS));
            let gesture = Gesture {
                name: entry.key.clone(),
                parts: if own.is_some() {
                    self.own_clip(table)
                } else {
                    self.key_poses(table, &names)
                },
                leave: leave.unwrap_or(USUAL_LEAVE) as f32,
                own: own.and_then(|own| self.text(own)).map(String::from),
            };
            self.rules.choreography.gestures.push(gesture);
        }
    }

    fn own_clip(&mut self, table: Table) -> [Vec<Key>; 3] {
        let lasts = table.get("lasts").and_then(|it| self.number(it, Dims::TIME, SECONDS));
        let own = table.get("own").and_then(|own| Some((own.place, own.text()?)));
        let natural = own.and_then(|(_, name)| self.model_clips().find(|clip| clip.name == name));
        let natural = natural.map(|clip| clip.seconds);
        // With a time given, it may be meant for a body that a host program makes.
        let is_foreign = lasts.is_some() && self.models.is_empty();
        if let (Some((place, name)), None, false) = (own, natural, is_foreign) {
            let hint = suggestion(name, self.model_clips().map(|clip| clip.name.as_str()));
            self.fail(place, format!("no model of this world has a clip called `{name}`{hint}"));
        }
        let seconds = lasts.map(|lasts| lasts as f32).or(natural).unwrap_or(1.0);
        timekeeper(seconds, self.switch(table.get("loops")))
    }

    /// A model's clip that is played by its own name, with no entry in `[clips]`.
    pub(super) fn implied_clip(&mut self, name: &str, loops: bool) -> Option<usize> {
        let seconds = self.model_clips().find(|clip| clip.name == name)?.seconds;
        let gestures = &mut self.rules.choreography.gestures;
        let label = format!("{name} ({})", if loops { "looped" } else { "once" });
        gestures.iter().position(|known| known.name == label).or_else(|| {
            let (parts, leave) = (timekeeper(seconds, loops), USUAL_LEAVE as f32);
            gestures.push(Gesture { name: label, parts, leave, own: Some(name.into()) });
            Some(gestures.len() - 1)
        })
    }

    fn key_poses(&mut self, table: Table, names: &PartNames) -> [Vec<Key>; 3] {
        let mut pose = Key::default();
        let parts = PARTS.map(|part| {
            let items = table.get(part).filter(|part| !part.is_off()).map_or(&[][..], Node::items);
            if let Some(extra) = items.get(MOST_KEYS) {
                self.fail(extra.place, format!("`{part}` has at most {MOST_KEYS} keys"));
            }
            let key = |item| {
                self.key_pose(item, names, &mut pose);
                pose
            };
            items.iter().take(MOST_KEYS).map(key).collect::<Vec<_>>()
        });
        if parts[0].is_empty() && parts[1].is_empty() && table.0.is_table() {
            self.fail(table.0.place, "a clip needs `keys` or a `loop`, as in `keys = [{ in = \"1 s\", head.bend = 30 }]`");
        }
        parts
    }

    /// Changes the pose of the key before into this one's.
    fn key_pose(&mut self, node: &Node, names: &PartNames, key: &mut Key) {
        let parts = names.names();
        let table =
            self.table(node, &[&["in", "ease", "mirror", "seat", "gaze"], &parts[..]].concat());
        if self.switch(table.get("mirror")) {
            *key = key.mirrored();
        }
        let seconds =
            self.required(table, "in").and_then(|it| self.number(it, Dims::TIME, SECONDS));
        let ease =
            table.get("ease").and_then(|it| self.choice(it, "easing", &EASES.map(|it| it.0)));
        (key.seconds, key.ease) = (seconds.unwrap_or(1.0) as f32, EASES[ease.unwrap_or(0)].1);
        // Pairs come first, so that one of the two can differ.
        for part in (0..parts.len()).rev() {
            let Some(entry) = node.entries().iter().find(|it| it.key == parts[part]) else {
                continue;
            };
            let mut joints = names.joints(part);
            let Some(joint) = joints.next() else { continue };
            let (angles, spot) = self.bone(entry, joint, names);
            key.set(joint, angles, spot);
            joints.for_each(|other| key.set(other, angles, spot.map(Spot::mirrored)));
        }
        if let Some(seat) = table.get("seat") {
            key.hips = self.lone_spot(seat, names);
            if key.hips.is_some() {
                self.required(Table(seat), "to");
                key.angles[Joint::Hips.index()].get_or_insert_default();
            }
        }
        if let Some(gaze) = table.get("gaze") {
            key.gaze = self.lone_spot(gaze, names);
        }
    }

    /// A bone's angles, and the spot that it goes to. `false` gives neither.
    fn bone(
        &mut self,
        entry: &Entry,
        joint: Joint,
        names: &PartNames,
    ) -> (Option<Vec3>, Option<Spot>) {
        if entry.node.is_off() {
            return (None, None);
        }
        let angles = ["bend", "turn", if joint == joint.mirrored() { "lean" } else { "out" }];
        let placed = match joint {
            Joint::Hips => &SPOT[1..],
            _ if ARMS.iter().any(|arm| arm[3] == joint)
                || LEGS.iter().any(|leg| leg[2] == joint) =>
            {
                &SPOT
            }
            _ => &[],
        };
        let table = self.table(&entry.node, &[&angles, placed].concat());
        let angles = angles.map(|key| table.get(key).and_then(|it| self.angle(it)).unwrap_or(0.0));
        let given = placed.iter().any(|key| table.get(key).is_some());
        (Some(angles.into()), given.then(|| self.spot(table, names)))
    }

    /// In radians, from a bare number of degrees or an angle with its unit.
    fn angle(&mut self, node: &Node) -> Option<f32> {
        let bare = match &node.item {
            Item::Text(text) => text.trim().parse::<f64>().is_ok(),
            item => matches!(item, Item::Number(_)),
        };
        let number = self.fixed(node, &Type::PLAIN)?.raw();
        let degrees = if bare { number } else { number.to_degrees() };
        if degrees.abs() > 180.001 {
            self.fail(
                node.place,
                format!("{degrees:.0} degrees is out of range: it must be from -180 to 180"),
            );
        }
        Some(degrees.to_radians() as f32)
    }

    /// A spot with no angles, which may be its landmark's name alone. `false` is none.
    fn lone_spot(&mut self, node: &Node, names: &PartNames) -> Option<Spot> {
        if node.text().is_some() {
            return Some(Spot { from: self.landmark(node, names), ..Spot::default() });
        }
        (!node.is_off()).then(|| {
            let table = self.table(node, &SPOT);
            self.spot(table, names)
        })
    }

    fn spot(&mut self, table: Table, names: &PartNames) -> Spot {
        let mut spot = Spot {
            from: table.get("to").and_then(|to| self.landmark(to, names)),
            ..Spot::default()
        };
        for (axis, node) in
            SPOT[1..].iter().enumerate().filter_map(|(axis, key)| Some((axis, table.get(key)?)))
        {
            let length = node.text().is_some()
                && self.typed(node, &Context::default(), &Type::Any).of == Type::LENGTH;
            let (offset, dims, most) = match length {
                true => (&mut spot.metres, Dims::LENGTH, FURTHEST[0]),
                false => (&mut spot.statures, Dims::PLAIN, FURTHEST[1]),
            };
            offset[axis] = self.number(node, dims, [-most, most]).unwrap_or(0.0) as f32;
        }
        spot
    }

    fn landmark(&mut self, node: &Node, names: &PartNames) -> Option<(Whose, Landmark)> {
        let text = self.text(node)?;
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
            self.fail(node.place, format!("no point of a body is called `{name}`{hint}"));
        }
        Some((whose, found?.1))
    }
}
