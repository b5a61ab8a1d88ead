//! Artists' models, as they published them.

use super::sample;
use crate::harness::Folder;
use crate::models::{assert_clips_retarget, assert_stands, skating, stance};
use liveling::{Options, World};
use liveling_anim::{Body, Joint, Poser};
use serde_json::json;

const FILES: [&str; 5] =
    ["Fox.glb", "Knight.glb", "Mannequin.glb", "RiggedSimple.glb", "RobotExpressive.glb"];

/// A folder with the models, and a world of one being with this body.
fn folder(body: &str) -> Folder {
    let folder = crate::models::stage(body);
    FILES.iter().for_each(|name| _ = folder.write(name, sample(&format!("models/{name}"))));
    folder
}

fn body(keys: &str) -> Body {
    crate::models::body_in(&folder(keys))
}

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn check_reports_height_clips_and_bones() {
    let folder = folder("");
    let fox = folder.json("check Fox.glb --json");
    assert!((fox["height"].as_f64().unwrap() - 79.03).abs() < 0.01, "{fox}");
    assert_eq!((&fox["clips"][1]["name"], &fox["bones"]), (&json!("Walk"), &json!({})));
    assert!((fox["clips"][1]["seconds"].as_f64().unwrap() - 0.7083).abs() < 1e-4);

    let tube = folder.json("check RiggedSimple.glb --json");
    assert_eq!(
        (&tube["clips"][0]["name"], &tube["clips"][0]["play_as"]),
        (&json!(""), &json!("clip_1"))
    );

    let bones = &folder.json("check Mannequin.glb --json")["bones"];
    assert_eq!(bones.as_object().unwrap().len(), 22);
    assert_eq!(
        (&bones["upperChest"], &bones["rightLowerLeg"]),
        (&json!("DEF-spine.003"), &json!("DEF-shin.R"))
    );

    let knight = folder.succeeds("check Knight.glb");
    let role = |clip: &str| knight.lines().find(|line| line.contains(clip)).unwrap();
    assert!(
        role("Walking_A").contains("for going") && !role("Backwards").contains("for"),
        "{knight}"
    );
    assert!(role("leftHand").contains("wrist.l"), "{knight}");
}

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn every_model_stands_on_the_ground_at_the_height_asked_for() {
    for file in FILES {
        assert_stands(&body(&format!("make = 'model', file = '{file}', height = '1.2 m'")), 1.2);
    }
}

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn a_model_walks_and_runs_in_its_own_clips_and_its_feet_keep_up() {
    for (file, height, speeds) in [
        ("Fox.glb", 0.5, &[0.3, 2.0][..]),
        ("Knight.glb", 1.2, &[0.4, 2.5]),
        ("Mannequin.glb", 1.7, &[0.7, 1.4]),
        ("RobotExpressive.glb", 1.5, &[0.8]),
    ] {
        let body = body(&format!("make = 'model', file = '{file}', height = '{height} m'"));
        for &speed in speeds {
            let slide = skating(&body, speed);
            assert!(slide < 0.12 * speed, "{file} slides at {slide} m/s of {speed}");
        }
    }
}

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn a_morph_follows_the_field_of_its_name() {
    let folder = folder("make = 'model', file = 'RobotExpressive.glb'");
    folder.write("more.toml", "[kinds.actor.fields]\nsurprised = { type = 'text' }");
    assert!(folder.refuses("check .").contains("`surprised` moves a `model` body"));

    let robot = body("make = 'model', file = 'RobotExpressive.glb'");
    let mut poser = Poser::new(&robot, 0);
    poser.advance(&robot, &stance(0.0, 0.0, &[0.0, 0.75]), 0.03);
    assert_eq!(poser.weights(), [0.0, 0.75, 0.0]);
    let moved =
        robot.mesh.morphs[1].shifts.iter().map(|it| it.position.length()).fold(0.0, f32::max);
    assert!((0.01..0.3).contains(&moved), "{moved}");
}

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn clips_of_the_knight_and_the_mannequin_retarget_onto_a_generated_person() {
    for (file, only) in [
        (
            "Knight.glb",
            "['Cheer', 'Idle', 'Lie_Idle', 'Running_A', 'Walking_A', 'Walking_Backwards']",
        ),
        ("Mannequin.glb", "['Dance_Loop', 'Walk_Loop']"),
    ] {
        let clips = format!("file = '{file}', only = {only}");
        let [source, person] =
            [format!("'model', {clips}"), format!("'person', clips = {{ {clips} }}")]
                .map(|keys| body(&format!("make = {keys}")));
        assert_clips_retarget(&source, &person);
    }
}

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn an_author_can_name_bones_clips_and_parts_and_is_told_of_a_slip() {
    let whole = body("make = 'model', file = 'Knight.glb'");
    let bare = body(
        "make = 'model', file = 'Knight.glb', hide = '1H_Sword', only = 'Cheer', walk = false, \
         bones = { left_hand = 'hand.l' }",
    );
    assert!(bare.mesh.triangles.len() < whole.mesh.triangles.len());
    assert!(bare.paces.is_empty() && bare.clips.len() == 1);
    let hand = bare.humanoid.unwrap().bone(Joint::LeftHand).unwrap();
    assert_eq!(bare.rig.bones[hand.index()].name, "hand.l");

    for (keys, cause) in [
        ("file = 'Fox.glb', walk = 'Wlak'", "did you mean `Walk`"),
        ("file = 'Fox.glb', walk = 'Survey'", "do not carry it forward"),
        ("file = 'Fox.glb', hide = 'box'", "did you mean `fox`"),
        ("file = 'Fox.glb', bones = { hip = 'root' }", "did you mean `hips`"),
        ("file = 'Fox.glb', bones = { hips = 'b_Hip_0' }", "did you mean `b_Hip_01`"),
        ("file = 'Knight.glb', clips = { file = 'Fox.glb' }", "not a person's"),
        ("file = 'Wolf.glb'", "no such file"),
        ("height = '1 m'", "needs `file`"),
    ] {
        let why = folder(&format!("make = 'model', {keys}")).refuses("check .");
        assert!(why.contains(cause), "{keys}: {why}");
    }
}

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn a_step_plays_a_models_clip_by_its_name_for_as_long_as_it_lasts() {
    let folder = folder("make = 'model', file = 'Fox.glb'");
    let life = |clip: &str| {
        let steps = format!("steps = [{{ play = '{clip}' }}, {{ add = 1, to = 'played' }}]");
        format!(
            "kinds.actor.fields.played = 0\nkinds.actor.mind.ladder = ['act']\nactivities.act.{steps}"
        )
    };
    let rules = liveling::load(folder.write("life.toml", life("Survey")).path("")).unwrap();
    let mut world = World::spawn(rules, Options::default()).unwrap();
    while world.time() < 10.0 && world.beings().all(|fox| fox.number("played") == Some(0.0)) {
        world.step();
    }
    assert!((world.time() - 3.42).abs() < 0.3, "{}", world.time());
    assert!(
        folder
            .write("life.toml", life("Survy"))
            .refuses("check .")
            .contains("did you mean `Survey`")
    );
}
