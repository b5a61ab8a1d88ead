//! The scored chooser, and the explanation of a choice.

use crate::harness::{load, spawn};
use crate::observer::{Observer, times};
use liveling_engine::simulation;
use liveling_formula::Occupant;
use liveling_sim::mind::chooser;

const TWO_NEEDS: &str = r#"
    [kinds.hen]
    top_speed = "1 m/s"
    fields.hunger = { type = "fraction", value = 0.81, rate = "if(activity == eat, -0.1 /s, 0.001 /s)" }
    fields.thirst = { type = "fraction", value = 0.80, rate = "if(activity == sip, -0.1 /s, 0.001 /s)" }
    mind = { scored = ["eat", "sip", "rest"], commitment = 0.2, rethink = "0.1 s" }
    [cast]
    ada = { kind = "hen" }
    [activities]
    eat = { score = "hunger", steps = [{ until = "hunger < 0.05" }] }
    sip = { score = "thirst", steps = [{ until = "thirst < 0.05" }] }
    rest = { score = 0.3, steps = [{ wait = "60 s" }] }
"#;

#[test]
fn two_needs_that_score_alike_are_met_one_after_the_other() {
    let names: Vec<_> = spawn(TWO_NEEDS).run(30.0).into_iter().map(|event| event.name).collect();
    assert_eq!(names, ["eat", "sip", "rest"]);
}

#[test]
fn only_a_score_past_the_commitment_breaks_in_and_the_clean_up_runs() {
    let mut world = spawn(
        r#"
        [kinds.hen]
        fields.tidied = 0
        mind = { scored = ["brood", "hide"], commitment = 0.2, rethink = "0.5 s" }
        [cast]
        ada = { kind = "hen" }
        [activities]
        brood = { score = 0.5, steps = [{ wait = "1 h" }], cleanup = [{ add = 1, to = "tidied" }] }
        hide = { score = "time / 10 s", steps = [{ wait = "1 h" }] }
        "#,
    );
    // It passes brooding at 5 s, and brooding plus the commitment just after 7 s.
    assert_eq!(times(&world.run(20.0), "hide"), [7.5]);
    assert_eq!(world.number("ada", "tidied"), 1.0);
}

const BUSHES: &str = r#"
    [kinds.bush]
    thing = true
    fields.ripe = 0
    offers.pick = { capacity = 1 }
    [kinds.hen]
    mind.scored = ["offers", "moult", "rest"]
    [cast]
    near = { kind = "bush", at = [1, 0], fields.ripe = 0.3 }
    far = { kind = "bush", at = [10, 0], fields.ripe = 0.9 }
    bare = { kind = "bush", at = [0, 1] }
    ada = { kind = "hen", at = [0, 0] }
    bea = { kind = "hen", at = [0, 0] }
    [activities.pick]
    when = "time < 1 h and target.ripe > 0"
    score = { ripe = "target.ripe", far = "-distance(self, target) / 100 m" }
    steps = [{ wait = "5 s" }]
    [activities]
    moult = { when = "time > 1 h", score = 9, steps = [] }
    rest = { score = 0.1, steps = [{ wait = "5 s" }] }
"#;

#[test]
fn each_target_is_scored_and_the_loser_of_a_claim_takes_the_next_best() {
    let texts: Vec<_> = spawn(BUSHES).run(1.0).into_iter().map(|event| event.text).collect();
    assert_eq!(texts, ["ada and far: pick.", "bea and near: pick."]);
}

#[test]
fn an_explanation_gives_each_term_and_each_veto_and_changes_nothing() {
    let world = spawn(BUSHES);
    let (hash, ada) = (world.hash(), world.named("ada"));
    assert!(chooser::is_deciding(simulation(&world), ada.row()));
    let line = |candidate: &liveling_engine::Candidate| {
        let target = candidate.target.as_ref().map_or("-", |target| &target.name);
        let terms = candidate.terms.iter().map(|(name, value)| format!(" {name}={value:.2}"));
        let (terms, veto) = (terms.collect::<String>(), candidate.veto.as_deref().unwrap_or(""));
        format!("{} {} {target}{terms} {veto}", candidate.chosen, candidate.activity)
    };
    let lines: Vec<_> = world.explain(ada.id()).unwrap().candidates.iter().map(line).collect();
    assert_eq!(
        lines,
        [
            "true pick far ripe=0.90 far=-0.10 ",
            "false pick near ripe=0.30 far=-0.01 ",
            "false rest - score=0.10 ",
            "false pick bare `target.ripe > 0` does not hold",
            "false moult - `time > 1 h` does not hold",
        ]
    );
    assert_eq!(world.hash(), hash);
}

#[test]
fn a_drifting_field_stays_near_its_value_at_birth() {
    let mut world = spawn(
        r#"
        kinds.hen.fields.nerve = { type = "fraction", drift = 0.2 }
        cast.ada = { kind = "hen", fields.nerve = 0.5 }
        cast.bea = { kind = "hen", fields.nerve = 0.9 }
        on.change = { who = "hens", every = "1 s", steps = [{ add = "if(time < 10 s, 0.1, -0.1)", to = "nerve" }] }
        "#,
    );
    let mut after = |seconds| {
        world.run(seconds);
        ["ada", "bea"].map(|name| (world.number(name, "nerve") * 100.0).round())
    };
    assert_eq!([after(9.5), after(10.0)], [[70.0, 100.0], [30.0, 70.0]]);
}

#[test]
fn a_ladder_has_no_commitment() {
    let mistakes = load("kinds.hen.mind = { ladder = [], commitment = 1 }").err().unwrap();
    assert!(mistakes.to_string().contains("`commitment` belongs to a `scored` mind"), "{mistakes}");
}
