//! Measures the person in a glTF file as the survey's measurers would, knowing nothing of how they
//! were made: girths are convex loops round plane sections of the node `body`.

use glam::{Vec2, Vec3};
use liveling_looks::person::survey::{Measure, Measures};
use serde_json::Value;
use std::collections::BTreeMap;

/// Between the sections that are searched, in metres.
const STEP: f32 = 0.004;

pub struct Figure {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[usize; 3]>,
    joints: BTreeMap<String, Vec3>,
}

impl Figure {
    pub fn read(glb: &[u8]) -> Self {
        let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        let file: Value = serde_json::from_slice(&glb[20..][..length]).unwrap();
        let index = |value: &Value| value.as_u64().unwrap() as usize;
        let bytes = |accessor: &Value| {
            let view =
                &file["bufferViews"][index(&file["accessors"][index(accessor)]["bufferView"])];
            &glb[28 + length + index(&view["byteOffset"])..][..index(&view["byteLength"])]
        };
        let floats = |accessor| -> Vec<f32> {
            bytes(accessor).as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect()
        };
        let node =
            file["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "body").unwrap();
        let [primitive] =
            &file["meshes"][index(&node["mesh"])]["primitives"].as_array().unwrap()[..]
        else {
            panic!("the skin is in pieces");
        };
        let corners = bytes(&primitive["indices"]).as_chunks().0.iter();
        let corners: Vec<_> = corners.map(|&it| usize::from(u16::from_le_bytes(it))).collect();
        let skin = &file["skins"][index(&node["skin"])];
        let unbind = floats(&skin["inverseBindMatrices"]);
        let joints = skin["joints"].as_array().unwrap().iter().zip(unbind.chunks(16)).map(
            |(joint, unbind)| {
                let name = file["nodes"][index(joint)]["name"].as_str().unwrap();
                (name.into(), glam::Mat4::from_cols_slice(unbind).inverse().w_axis.truncate())
            },
        );
        Self {
            points: floats(&primitive["attributes"]["POSITION"])
                .chunks(3)
                .map(Vec3::from_slice)
                .collect(),
            triangles: corners.as_chunks().0.to_vec(),
            joints: joints.collect(),
        }
    }

    /// The closed curves in which a plane cuts the skin.
    fn section(&self, through: Vec3, normal: Vec3) -> Vec<Vec<Vec3>> {
        let heights: Vec<_> =
            self.points.iter().map(|point| (*point - through).dot(normal)).collect();
        let mut next = BTreeMap::new();
        for &[a, b, c] in &self.triangles {
            let below = |corner: usize| heights[corner] < 0.0;
            if below(a) != below(b) || below(b) != below(c) {
                let crossing = |up: bool| {
                    let mut edges = [(a, b), (b, c), (c, a)].into_iter();
                    let (from, to) =
                        edges.find(|it| below(it.0) == up && below(it.1) != up).unwrap();
                    (from.min(to), from.max(to))
                };
                next.insert(crossing(true), crossing(false));
            }
        }
        let mut curves = Vec::new();
        while let Some((&first, _)) = next.first_key_value() {
            let edges = std::iter::successors(Some(first), |edge| next.remove(edge));
            let point = |(a, b): (usize, usize)| {
                self.points[a].lerp(self.points[b], heights[a] / (heights[a] - heights[b]))
            };
            curves.push(edges.map(point).collect());
        }
        curves
    }

    /// The curve of a section whose middle is nearest to the point that it goes through.
    fn around(&self, through: Vec3, normal: Vec3) -> Vec<Vec3> {
        let off =
            |curve: &Vec<Vec3>| (curve.iter().sum::<Vec3>() / curve.len() as f32).distance(through);
        self.section(through, normal).into_iter().min_by(|a, b| off(a).total_cmp(&off(b))).unwrap()
    }

    fn girth(&self, through: Vec3, normal: Vec3) -> f32 {
        let (across, along) = normal.any_orthonormal_pair();
        hull(
            self.around(through, normal)
                .iter()
                .map(|it| Vec2::new(it.dot(across), it.dot(along)))
                .collect(),
        )
    }

    /// The girths square to the line between two points, all along it.
    fn girths(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = f32> {
        let (axis, length) = (to - from).normalize_and_length();
        (0..=(length / STEP / 2.0) as u32)
            .map(move |step| self.girth(from + axis * 2.0 * STEP * step as f32, axis))
    }

    fn trunk(&self, asked: &Measures, found: &mut Measures) {
        let level = |y: f32| Vec3::Y * y;
        let midline = self.section(Vec3::X * 1e-4, Vec3::X).concat();
        found.crotch_height = least(midline.iter().map(|point| point.y));
        found.waist_circumference = self.girth(level(asked.waist_height), Vec3::Y);

        let seat = self
            .points
            .iter()
            .filter(|it| (found.crotch_height..asked.waist_height).contains(&it.y));
        let seat = level(
            seat.min_by(|a, b| a.z.total_cmp(&b.z)).unwrap().y.max(found.crotch_height + STEP),
        );
        found.buttock_circumference = self.girth(seat, Vec3::Y);
        found.hip_breadth = extent(&self.around(seat, Vec3::Y), Vec3::X);

        // The tape goes up until the arms are no longer apart from the trunk.
        let lowest = asked.waist_height.midpoint(asked.shoulder_height);
        let levels = (0..60).map(|step| level(lowest + STEP * step as f32));
        let under_arms = levels.take_while(|&at| self.section(at, Vec3::Y).len() >= 3);
        found.chest_circumference = most(under_arms.map(|at| self.girth(at, Vec3::Y)));

        let over_shoulder = self.section(Vec3::X * asked.shoulder_breadth / -2.0, Vec3::X).concat();
        found.shoulder_height = most(over_shoulder.iter().map(|point| point.y));
        // The tips of the shoulders are where their skin falls to the height that they should have.
        let shoulders = self.around(level(asked.shoulder_height), Vec3::Y);
        found.shoulder_breadth = extent(&shoulders, Vec3::X);
    }

    fn limbs(&self, found: &mut Measures) {
        let joint = |name: &str| self.joints[&format!("right{name}")];
        let [hip, knee, ankle] = ["UpperLeg", "LowerLeg", "Foot"].map(joint);
        found.knee_height = knee.y;
        let fold = found.crotch_height - 0.01;
        found.thigh_circumference =
            self.girth(hip.lerp(knee, (hip.y - fold) / (hip.y - knee.y)), Vec3::Y);
        let calf =
            (3..30).map(|step| self.girth(knee.lerp(ankle, 0.1 + step as f32 / 60.0), Vec3::Y));
        found.calf_circumference = most(calf);
        let foot: Vec<_> =
            self.points.iter().copied().filter(|it| it.x < 0.0 && it.y < ankle.y).collect();
        found.foot_length = extent(&foot, Vec3::Z);

        let [shoulder, elbow, wrist] = ["UpperArm", "LowerArm", "Hand"].map(joint);
        found.biceps_circumference =
            most(self.girths(shoulder.lerp(elbow, 0.55), shoulder.lerp(elbow, 0.8)));
        // With the arm hanging.
        found.upper_arm_length = found.shoulder_height - shoulder.y + shoulder.distance(elbow);
        found.forearm_length = elbow.distance(wrist);
        let hand = self.points.iter().filter(|it| it.x < wrist.x && it.distance(wrist) < 0.3);
        found.hand_length = most(hand.map(|it| (*it - wrist).dot((wrist - elbow).normalize())));
    }

    /// `asked` places the two marks that the skin does not have: the navel, and the tip of the
    /// shoulder. So the height of the waist is not measured, and comes back as asked.
    pub fn measure(&self, asked: &Measures) -> Measures {
        let mut found = Measures { waist_height: asked.waist_height, ..Measures::default() };
        found.stature = most(self.points.iter().map(|point| point.y));
        self.trunk(asked, &mut found);
        self.limbs(&mut found);
        let [neck, head, eye] = ["neck", "head", "leftEye"].map(|name| self.joints[name]);
        found.neck_circumference = least(self.girths(neck, neck.lerp(head, 0.7)));
        found.head_circumference =
            most(self.girths(head.with_y(eye.y + 0.03), head.with_y(found.stature - 0.03)));
        found
    }
}

/// The most that a measure may be off by, in metres.
pub fn tolerance(measure: Measure, asked: f32) -> f32 {
    match measure {
        Measure::Stature => 0.005,
        _ if measure.name().ends_with("circumference") => 0.03 * asked,
        _ => 0.02 * asked,
    }
}

fn most(numbers: impl Iterator<Item = f32>) -> f32 {
    numbers.fold(f32::MIN, f32::max)
}

fn least(numbers: impl Iterator<Item = f32>) -> f32 {
    numbers.fold(f32::MAX, f32::min)
}

fn extent(points: &[Vec3], along: Vec3) -> f32 {
    most(points.iter().map(|it| it.dot(along))) - least(points.iter().map(|it| it.dot(along)))
}

/// The length of the convex hull, by Andrew's monotone chain.
fn hull(mut points: Vec<Vec2>) -> f32 {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let half = |points: &mut dyn Iterator<Item = &Vec2>| {
        let mut chain: Vec<Vec2> = Vec::new();
        for &point in points {
            while let [.., a, b] = chain[..]
                && (b - a).perp_dot(point - b) <= 0.0
            {
                chain.pop();
            }
            chain.push(point);
        }
        chain.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>()
    };
    half(&mut points.iter()) + half(&mut points.iter().rev())
}
