//! Finds a person's joints among a file's nodes, by the names that riggers give them and by how
//! they hang together.
//!
//! It knows the schemes of VRM, Mixamo, Rigify, Unreal, 3ds Max's Biped and SMPL, and their like.

use liveling_anim::Joint;

/// Words that say nothing of which part a node is.
const NOISE: [&str; 7] = ["joint", "jnt", "bone", "base", "def", "bind", "c"];
/// Words that mark a rig's helpers.
const HELPERS: [&str; 10] =
    ["ik", "control", "ctrl", "pole", "target", "twist", "roll", "end", "nub", "mch"];

/// The joints of a left limb from the trunk outward, each with the words for it.
type Limb = [(Joint, &'static [&'static str])];

const ARM: &Limb = &[
    (Joint::LeftUpperArm, &["upperarm", "uparm", "arm", "shldr"]),
    (Joint::LeftLowerArm, &["lowerarm", "forearm", "elbow", "arm"]),
    (Joint::LeftHand, &["hand", "wrist", "palm", "arm"]),
];
const LEG: &Limb = &[
    (Joint::LeftUpperLeg, &["upperleg", "upleg", "thigh", "leg"]),
    (Joint::LeftLowerLeg, &["lowerleg", "shin", "calf", "knee", "leg"]),
    (Joint::LeftFoot, &["foot", "ankle", "leg"]),
    (Joint::LeftToes, &["toe", "toes", "ball", "leg"]),
];
/// Parts whose names are two words.
const PAIRS: [&str; 7] =
    ["upperarm", "uparm", "lowerarm", "forearm", "upperleg", "upleg", "lowerleg"];

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Middle,
    Right,
}

/// A node that may be a joint.
pub(super) struct Candidate {
    pub node: usize,
    side: Side,
    part: String,
}

/// The node of each joint.
pub(super) type Joints = [Option<usize>; Joint::COUNT];

/// Splits at anything but a letter, and where a capital starts a word.
pub(super) fn words(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.chars().take(200).collect();
    let mut spaced = String::new();
    for (place, &letter) in letters.iter().enumerate() {
        let is_small = |place: usize| letters.get(place).is_some_and(|it| it.is_lowercase());
        if letter.is_uppercase() && (is_small(place.wrapping_sub(1)) || is_small(place + 1)) {
            spaced.push(' ');
        }
        spaced.extend(if letter.is_alphabetic() { letter } else { ' ' }.to_lowercase());
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// The field that a morph follows: `mouthSmileLeft` follows `mouth_smile_left`.
pub(super) fn field_name(name: &str) -> String {
    let digits = &name[name.trim_end_matches(|it: char| it.is_ascii_digit()).len()..];
    words(name)
        .into_iter()
        .chain((!digits.is_empty()).then(|| digits.into()))
        .collect::<Vec<_>>()
        .join("_")
}

impl Candidate {
    pub fn new(node: usize, name: &str) -> Option<Self> {
        let (mut side, mut rest) = (Side::Middle, Vec::new());
        for word in words(name.rsplit([':', '|']).next()?) {
            match word.as_str() {
                "l" | "left" => side = Side::Left,
                "r" | "right" => side = Side::Right,
                helper if HELPERS.contains(&helper) => return None,
                noise if NOISE.contains(&noise) => {}
                _ => rest.push(word),
            }
        }
        let pair = rest[rest.len().saturating_sub(2)..].concat();
        let part = if PAIRS.contains(&pair.as_str()) { pair } else { rest.pop()? };
        Some(Self { node, side, part })
    }
}

struct JointSearch<'a> {
    /// The shallowest first.
    candidates: &'a [Candidate],
    parents: &'a [Option<usize>],
    joints: Joints,
}

impl JointSearch<'_> {
    /// A node and its ancestors.
    fn line(&self, node: usize) -> impl Iterator<Item = usize> {
        const DEEPEST: usize = 256;
        std::iter::successors(Some(node), |&node| self.parents[node]).take(DEEPEST)
    }

    fn fork(&self, one: Joint, other: Joint) -> Option<usize> {
        let others: Vec<_> = self.line(self.joints[other.index()]?).collect();
        self.line(self.joints[one.index()]?).find(|node| others.contains(node))
    }

    fn called(&self, side: Side, parts: &[&str], under: Option<usize>) -> Vec<usize> {
        let named =
            self.candidates.iter().filter(|it| it.side == side && parts.contains(&&*it.part));
        let is_under =
            |&node: &usize| under.is_none_or(|top| self.line(node).skip(1).any(|it| it == top));
        named.map(|it| it.node).filter(is_under).collect()
    }

    /// Gives a joint the first free node of these, unless it has one.
    fn settle(&mut self, joint: Joint, nodes: impl IntoIterator<Item = usize>) -> Option<usize> {
        let free = nodes.into_iter().find(|&node| !self.joints.contains(&Some(node)));
        let slot = &mut self.joints[joint.index()];
        *slot = slot.or(free);
        *slot
    }

    fn side(&mut self, side: Side) {
        let sided = |joint: Joint| if side == Side::Left { joint } else { joint.mirrored() };
        for (limb, socket) in [(ARM, "shoulder"), (LEG, "hip")] {
            // Some rigs name a limb's bones after the joints that they turn at.
            if self.called(side, limb[0].1, None).is_empty() {
                self.settle(sided(limb[0].0), self.called(side, &[socket], None).into_iter().rev());
            }
            let mut above = None;
            for &(joint, parts) in limb {
                // A foot that is moved by IK may hang from the root.
                let loose = (joint == Joint::LeftFoot).then(|| self.called(side, &["foot"], None));
                let nodes =
                    self.called(side, parts, above).into_iter().chain(loose.into_iter().flatten());
                above = self.settle(sided(joint), nodes);
                if above.is_none() {
                    break;
                }
            }
        }
        let collar = self.called(side, &["shoulder", "clavicle", "collar"], None);
        self.settle(sided(Joint::LeftShoulder), collar);
        self.settle(sided(Joint::LeftEye), self.called(side, &["eye"], None));
    }

    /// Whatever its names, a spine runs from where the legs part to where the arms do.
    fn trunk(&mut self) -> Option<()> {
        let top = self.fork(Joint::LeftUpperArm, Joint::RightUpperArm)?;
        let hips = self.settle(Joint::Hips, self.fork(Joint::LeftUpperLeg, Joint::LeftUpperArm))?;
        let pelvis = self.called(Side::Middle, &["hips", "hip", "pelvis"], None);
        let spine = self.line(top).take_while(|&node| node != hips);
        let spine: Vec<_> = spine.filter(|node| !pelvis.contains(node)).collect();
        // In a Biped the collar bones hang from the neck.
        let necks = self.called(Side::Middle, &["neck"], None);
        let spine: Vec<_> = spine.into_iter().filter(|node| !necks.contains(node)).collect();
        self.settle(Joint::Spine, spine.last().copied());
        self.settle(Joint::Chest, spine.get(spine.len().saturating_sub(1) / 2).copied());
        self.settle(Joint::UpperChest, spine.first().copied());

        let above = self.called(Side::Middle, &["neck", "spine"], spine.first().copied());
        // A rig may also have a control of that name, which hangs from its root.
        let heads = [Some(hips), None]
            .into_iter()
            .flat_map(|top| self.called(Side::Middle, &["head"], top));
        let heads: Vec<_> = heads.collect();
        let head = self.settle(Joint::Head, heads.into_iter().chain(above.last().copied()));
        self.settle(Joint::Neck, above);
        self.settle(Joint::Jaw, self.called(Side::Middle, &["jaw"], head));
        Some(())
    }
}

/// Fills in the joints that `given` leaves open, as far as it can.
pub(super) fn find(candidates: &[Candidate], parents: &[Option<usize>], given: Joints) -> Joints {
    let mut search = JointSearch { candidates, parents, joints: given };
    search.side(Side::Left);
    search.side(Side::Right);
    search.trunk();
    search.joints
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `trunk` runs from the hips to the head, and the arms hang from its `shoulders`th bone. In a
    /// limb's names, `{Side}` is Left or Right, `{S}` its capital and `{s}` its small letter.
    fn mapped(trunk: &str, shoulders: usize, arm: &str, leg: &str) -> Vec<String> {
        let (mut names, mut parents) = (Vec::<String>::new(), Vec::new());
        let mut grow = |chain: &str, from: Option<usize>| {
            for (place, name) in chain.split(',').enumerate() {
                parents.push(if place == 0 { from } else { Some(names.len() - 1) });
                names.push(name.into());
            }
        };
        grow(trunk, None);
        for side in ["Left", "Right"] {
            for (limb, from) in [(arm, shoulders), (leg, 0)] {
                let limb = limb.replace("{Side}", side).replace("{S}", &side[..1]);
                grow(&limb.replace("{s}", &side[..1].to_lowercase()), Some(from));
            }
        }
        let nodes = names.iter().enumerate();
        let candidates: Vec<_> = nodes.filter_map(|(at, name)| Candidate::new(at, name)).collect();
        let joints = find(&candidates, &parents, [None; Joint::COUNT]);
        use Joint::*;
        let shown = [Hips, Spine, UpperChest, Neck, Head, RightShoulder, RightLowerArm, LeftHand];
        let shown = shown.into_iter().chain([RightLowerLeg, LeftToes]);
        shown.map(|it| joints[it.index()].map_or("-".into(), |at| names[at].clone())).collect()
    }

    #[test]
    fn the_common_schemes_are_known() {
        let mixamo = mapped(
            "mixamorig:Hips,mixamorig:Spine,Spine1,Spine2,Neck,Head,HeadTop_End",
            3,
            "{Side}Shoulder,mixamorig{Side}Arm,{Side}ForeArm,{Side}Hand,{Side}HandThumb1",
            "{Side}UpLeg,{Side}Leg,{Side}Foot,{Side}ToeBase,{Side}Toe_End",
        );
        let expected = "mixamorig:Hips mixamorig:Spine Spine2 Neck Head RightShoulder RightForeArm \
                        LeftHand RightLeg LeftToeBase";
        assert_eq!(mixamo.join(" "), expected);
        let unreal = mapped(
            "pelvis,spine_01,spine_02,spine_03,spine_04,spine_05,neck_01,neck_02,head",
            5,
            "clavicle_{s},upperarm_{s},upperarm_twist_01_{s},lowerarm_{s},hand_{s}",
            "thigh_{s},calf_{s},foot_{s},ball_{s}",
        );
        let expected =
            "pelvis spine_01 spine_05 neck_01 head clavicle_r lowerarm_r hand_l calf_r ball_l";
        assert_eq!(unreal.join(" "), expected);
        let rigify = mapped(
            "spine,spine.001,spine.002,spine.003,spine.004,spine.005,spine.006",
            3,
            "shoulder.{S},upper_arm.{S},upper_arm.{S}.001,forearm.{S},hand.{S}",
            "thigh.{S},thigh.{S}.001,shin.{S},foot.{S},toe.{S}",
        );
        let expected = "spine spine.001 spine.003 spine.004 spine.006 shoulder.R forearm.R hand.L shin.R toe.L";
        assert_eq!(rigify.join(" "), expected);
        let biped = mapped(
            "Bip01 Pelvis,Bip01 Spine,Bip01 Spine1,Bip01 Neck,Bip01 Head",
            3,
            "Bip01 {S} Clavicle,Bip01 {S} UpperArm,Bip01 {S} Forearm,Bip01 {S} Hand",
            "Bip01 {S} Thigh,Bip01 {S} Calf,Bip01 {S} Foot,Bip01 {S} Toe0",
        );
        let expected = "Pelvis Spine - Neck Head R Clavicle R Forearm L Hand R Calf L Toe0";
        assert_eq!(biped.join(" ").replace("Bip01 ", ""), expected);
        let smpl = mapped(
            "pelvis,spine1,spine2,spine3,neck,head",
            3,
            "{s}_collar,{s}_shoulder,{s}_elbow,{s}_wrist,{s}_hand",
            "{s}_hip,{s}_knee,{s}_ankle,{s}_toe",
        );
        let expected = "pelvis spine1 spine3 neck head r_collar r_elbow l_wrist r_knee l_toe";
        assert_eq!(smpl.join(" "), expected);
    }
}
