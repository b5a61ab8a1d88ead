//! Each measure of the report, on a small world whose answer is known.

use crate::harness::{load, spawn_with};
use crate::observer::{Observer as _, assert_near};
use liveling_engine::{Options, STEPS_PER_SECOND, World, compiled, observed};
use liveling_view::report::{Observer, Report, Trouble};

/// Twenty-four hens, whose `pep` rises evenly from 0 to 1.
const HENS: &str = r#"
    [kinds.hen]
    count = 24
    fields.pep = "index / 23"
"#;

fn watch(text: &str, seconds: u32, memory: bool) -> (World, Observer) {
    let mut world = spawn_with(text, Options::default().with_memory(memory));
    let steps = seconds * STEPS_PER_SECOND;
    let mut observer = Observer::new(observed(&world), steps.into());
    for _ in 0..steps {
        world.step();
        observer.observe(observed(&world));
    }
    (world, observer)
}

fn report(text: &str, seconds: u32) -> Report {
    let (world, observer) = watch(text, seconds, true);
    let control = Observer::needs_control(
        &compiled(world.rules()).rules,
        &compiled(world.rules()).presentation,
    )
    .then(|| watch(text, seconds, false).1);
    observer.report(observed(&world), control.as_ref())
}

/// The hens, with more said of them in `more`.
fn hens(more: &str, seconds: u32) -> Report {
    report(&format!("{HENS}{more}"), seconds)
}

/// Hens who do `work` and `rest` by turns, each for as long as its formula says.
fn shifts(work: &str, rest: &str, more: &str, seconds: u32) -> Report {
    let turns = format!(
        r#"fields.tired = false
        mind.ladder = ["rest", "work"]
        [activities]
        work.steps = [{{ set = "tired", to = true }}, {{ wait = "{work}" }}]
        rest = {{ when = "tired", steps = [{{ set = "tired", to = false }}, {{ wait = "{rest}" }}] }}
        {more}"#
    );
    hens(&turns, seconds)
}

fn warnings(report: &Report) -> Vec<(Trouble, &str)> {
    report.warnings.iter().map(|warning| (warning.warning, warning.name.as_str())).collect()
}

#[test]
fn a_trait_shows_in_the_behaviour_that_it_drives_and_in_no_other() {
    let shown = |work: &str| {
        shifts(
            work,
            "10 s",
            r#"[report.shows.pep]
            mean = "activity == work""#,
            1200,
        )
        .temperament
    };
    let driven = shown("2 s + pep * 20 s");
    assert_near(driven.figure.unwrap(), 1.0, 0.01);
    assert_eq!(driven.met, Some(true));
    let reversed = shown("22 s - pep * 20 s");
    assert_near(reversed.figure.unwrap(), -1.0, 0.01);
    assert_eq!(reversed.met, Some(false));
    assert_eq!(shown("roll(2 s, 22 s)").met, Some(false));
    assert_eq!(shown("5 s").met, Some(false));
}

#[test]
fn a_trait_is_ranked_within_each_kind_that_can_do_it() {
    let report = report(
        r#"
        [kinds]
        hen = { count = 5, fields.pep = "index", fields.clucks = "pep" }
        duck = { count = 3, fields.pep = "index + 10", fields.clucks = "if(pep == 11, 90, pep)" }
        fish = { count = 9, fields.pep = "index", fields.clucks = 0 }
        [report.shows]
        pep.mean = "clucks"
        "#,
        2,
    );
    // The hens give 1 and the ducks 0.5. The fish cannot cluck.
    assert_near(report.temperament.figure.unwrap(), 0.75, 1e-12);
}

#[test]
fn the_weakest_trait_is_the_figure() {
    let more = r#"fields.gloom = "1 - pep"
        [report.shows]
        pep.mean = "pep"
        gloom.mean = "pep""#;
    assert_eq!(hens(more, 1).temperament.figure, Some(-1.0));
}

#[test]
fn a_share_of_events_counts_only_those_who_met_ten() {
    // The four with most pep meet nine dares and never stand, which would spoil the ranking.
    let more = r#"fields.met = 0
        [on.dare]
        who = "hens"
        every = "1 s"
        steps = { if = "met < if(pep > 0.85, 9, 23)", then = [
            { emit = "dare" },
            { emit = "stand", if = "pep < 0.85 and met < pep * 23 - 0.5" },
            { add = 1, to = "met" },
        ] }
        [report.shows]
        pep = { event = "stand", among = "dare" }"#;
    let shown = &hens(more, 30).temperament.detail.traits[0];
    assert_eq!((shown.correlation, shown.kinds[0].beings), (Some(1.0), 20));
    assert_near(shown.kinds[0].points[7][1], 7.0 / 23.0, 1e-12);
    assert_eq!(hens(more, 9).temperament.met, Some(false));
}

#[test]
fn beings_are_told_apart_only_by_habits_that_last() {
    let identity = |work, rest| shifts(work, rest, "", 1200).identity;
    let habits = identity("1 s + pep * 8 s", "9 s - pep * 8 s");
    assert_eq!((habits.figure, habits.met, habits.detail.group), (Some(1.0), Some(true), 24));
    let clones = identity("5 s", "5 s");
    assert_near(clones.figure.unwrap(), 1.0 / 24.0, 1e-9);
    assert_eq!(clones.met, Some(false));
    let twins = identity("if(pep < 0.5, 2 s, 8 s)", "5 s");
    assert_near(twins.figure.unwrap(), 1.0 / 12.0, 1e-9);
    let turncoats = identity("1 s + if(time < 600 s, pep, 1 - pep) * 8 s", "5 s");
    assert!(turncoats.figure.unwrap() < 0.05);
}

#[test]
fn a_line_up_has_24_however_many_there_are() {
    let text = r#"kinds.hen = { count = 100, mind.ladder = ["sit"] }
        activities.sit.steps = { wait = "1 s" }"#;
    assert_near(report(text, 4).identity.figure.unwrap(), 1.0 / 24.0, 1e-9);
}

#[test]
fn dithering_is_a_return_within_two_seconds() {
    // Every second change comes back from a short rest.
    let brief = shifts("8 s", "1.9 s", "", 600).dithering;
    assert_near(brief.figure.unwrap(), 0.5, 0.01);
    let worst = &brief.detail.worst[0];
    assert_eq!((brief.met, &*worst.from, &*worst.by), (Some(false), "work", "rest"));
    let steady = shifts("8 s", "2.1 s", "", 600).dithering;
    assert_eq!((steady.figure, steady.met), (Some(0.0), Some(true)));
}

#[test]
fn going_quickly_round_three_activities_is_not_dithering() {
    let more = r#"fields.turn = 0
        mind.ladder = ["a", "b", "c"]
        [activities]
        a = { when = "turn == 0", steps = [{ wait = "0.3 s" }, { set = "turn", to = 1 }] }
        b = { when = "turn == 1", steps = [{ wait = "0.3 s" }, { set = "turn", to = 2 }] }
        c = { when = "turn == 2", steps = [{ wait = "0.3 s" }, { set = "turn", to = 0 }] }"#;
    assert_eq!(hens(more, 20).dithering.figure, Some(0.0));
}

#[test]
fn calm_and_monoculture_are_shares_of_time() {
    for (work, calm, monoculture) in
        [(1, false, true), (2, false, true), (3, true, true), (20, false, false)]
    {
        let rest = 10.0;
        let report = shifts(&format!("{work} s"), "10 s", "[report]\ncalm = [\"rest\"]", 1200);
        let share = rest / (rest + f64::from(work));
        assert_near(report.calm.figure.unwrap(), share, 0.01);
        assert_near(report.monoculture.figure.unwrap(), 1.0 - share, 0.01);
        assert_eq!(report.monoculture.detail.activity.as_deref(), Some("work"));
        assert_eq!((report.calm.met, report.monoculture.met), (Some(calm), Some(monoculture)));
    }
}

/// Hens who invite the partner that a formula picks, and remember having met.
fn visits(partner: &str) -> Report {
    let text = format!(
        r#"
        kinds.hen = {{ count = 200, bonds = 4, memories = 4, mind.ladder = ["call"] }}
        memories.met.fades = "1 h"
        [activities.call]
        target = "{partner}"
        steps = [{{ wait = "roll(3 s, 6 s)" }}, {{ invite = "target", to = "chat" }}]
        [scenes.chat]
        cast = "invited"
        roles = {{ a = "hen", b = "hen" }}
        steps = [{{ remember = "met", about = "partner" }}, {{ wait = "0.2 s" }}]
        "#
    );
    report(&text, 40)
}

#[test]
fn bonds_matter_when_memory_picks_the_partner() {
    let loyal = visits("one_of(known) or one_of(hens)").bonds;
    assert!(loyal.detail.with_memory.share.unwrap() > 0.7);
    assert!(loyal.detail.without_memory.unwrap().share.unwrap() < 0.1);
    assert_eq!(loyal.met, Some(true));
    let fickle = visits("one_of(hens)").bonds;
    assert_eq!((fickle.figure, fickle.met), (Some(1.0), Some(false)));
}

#[test]
fn every_member_of_a_scene_counts_with_each_of_its_partners() {
    let report = report(
        r#"
        kinds.hen.count = 3
        [scenes.huddle]
        roles = { first = "hen", others = { kind = "hen", count = 2 } }
        cooldown = "90 s"
        steps = { wait = "1 s" }
        "#,
        360,
    );
    // Four huddles of three, of which all but the first are between old partners.
    let repeats = &report.bonds.detail.with_memory;
    assert_eq!((repeats.pairs, repeats.share), (24, Some(0.75)));
    assert_near(report.scenes_per_being_hour, 40.0, 1e-9);
    assert_eq!(report.bonds.met, None);
}

#[test]
fn growth_is_neither_standing_still_nor_starting_afresh() {
    let growth = |later: &str| {
        let more = format!(
            r#"[on.life]
            who = "hens"
            when = "time > 1 s"
            steps = {{ set = "pep", to = "{later}" }}
            [report]
            traits = ["pep"]"#
        );
        let growth = hens(&more, 2).growth;
        (growth.figure.unwrap(), growth.met.unwrap())
    };
    assert_eq!(growth("pep"), (1.0, false));
    assert_eq!(growth("0.5"), (0.0, false));
    assert_near(growth("1 - pep").0, -1.0, 1e-12);
    // Worked out with Python's statistics.correlation.
    let (bent, met) = growth("pep ^ 3");
    assert_near(bent, 0.912_612, 1e-6);
    assert!(met);
}

#[test]
fn it_warns_of_what_never_fires_and_of_offers_that_nobody_takes() {
    let report = report(
        r#"
        [kinds]
        hen = { count = 2, mind.ladder = ["fly", "offers"] }
        perch = { thing = true, count = 1, offers = ["roost"], fields.safe = true }
        stove = { thing = true, count = 1, offers = ["roost"], fields.safe = false }
        [activities]
        fly = { when = "time > 1 h", steps = { wait = "1 s" } }
        roost = { when = "target.safe", steps = { wait = "1 s" } }
        "#,
        10,
    );
    assert_eq!(
        warnings(&report),
        [(Trouble::NeverFires, "fly"), (Trouble::OfferNotTaken, "roost")]
    );
    assert!(report.warnings[1].text.contains("`stove`"));
}

#[test]
fn it_warns_of_each_way_to_be_stuck_and_of_nobody_who_is_not() {
    let report = report(
        r#"
        ground.radius = "20 m"
        [kinds]
        lame = { count = 2, top_speed = "0 m/s", mind.ladder = ["trek"] }
        bored = { count = 1, mind.ladder = ["peck"] }
        sleeper = { count = 1, mind.ladder = ["sleep"] }
        walker = { count = 1, top_speed = "1 m/s", mind.ladder = ["stroll"] }
        sitter = { count = 1, mind.ladder = ["sit"] }
        [activities]
        trek = { steps = { go = "position + direction(0 deg) * 5 m" } }
        peck = { when = "time < 5 s", steps = { wait = "1 s" } }
        sleep.steps = { wait = "1 h" }
        stroll.steps = { go = "around(centre, 5 m, 15 m)" }
        sit.steps = { wait = "100 s" }
        "#,
        400,
    );
    let stuck = [(Trouble::Stuck, "trek"), (Trouble::Stuck, ""), (Trouble::Stuck, "sleep")];
    assert_eq!(warnings(&report), [&[(Trouble::NeverFinishes, "trek")], &stuck[..]].concat());
    assert!(report.warnings[0].text.ends_with("times, the last as the way was blocked."));
    assert!(report.warnings[1].text.starts_with("lame 1 is stuck"));
    assert!(report.warnings[1].text.ends_with("So is one other."));
}

#[test]
fn a_world_that_declares_nothing_gets_what_can_be_measured() {
    let quiet = shifts("5 s", "5 s", "sigh = { quiet = true, steps = { wait = \"1 s\" } }", 60);
    assert_eq!(quiet.calm.detail.activities, ["sigh"]);
    assert_eq!((quiet.temperament.met, quiet.growth.met, quiet.bonds.met), (None, None, None));
    for text in [HENS, "title = \"Empty\""] {
        let report = report(text, 2);
        let figures = [report.identity.figure, report.calm.figure, report.monoculture.figure];
        assert_eq!((figures, report.dithering.figure), ([None; 3], None));
        assert!(report.warnings.is_empty());
    }
}

#[test]
fn those_who_come_and_go_count_for_the_time_that_they_were_there() {
    let report = report(
        r#"
        kinds.fly = { count = 1, mind.ladder = ["buzz"] }
        activities.buzz.steps = [{ wait = "10 s" }, { spawn = "fly" }, { remove = "self" }]
        "#,
        55,
    );
    assert_eq!((report.beings, report.identity.figure), (6, None));
    assert_near(report.activities[0].share, 1.0, 0.01);
}

#[test]
fn measuring_moves_nobody() {
    let world = r#"
        ground.radius = "6 m"
        kinds.hen = { count = 30, top_speed = "1 m/s", fields.pep = 1, steering = [{ flee = "hens", within = "3 m" }] }
        kinds.duck = { count = 90, top_speed = "1 m/s", steering = [{ flee = "ducks", within = "3 m" }] }
    "#;
    let measured = format!("{world}report.shows.pep.mean = \"count([hens, ducks], within: 99 m)\"");
    let (watched, observer) = watch(&measured, 5, true);
    let mut alone = spawn_with(world, Options::default());
    alone.run(5.0);
    assert_eq!(watched.hash(), alone.hash());
    let shown = observer.report(observed(&watched), None).temperament.detail;
    assert_eq!(shown.traits[0].kinds[0].points[0], [1.0, 119.0]);
}

#[test]
fn mistakes_in_a_report_are_named() {
    for (line, message) in [
        (r#"report.shows.pop.mean = "speed""#, "did you mean `pep`?"),
        (r#"report.shows.pep.mean = "position""#, "expected a number or a condition"),
        (r#"report.shows.pep = { event = "join" }"#, "this needs `among`"),
        (
            r#"report.shows.pep = { event = "landed", among = "join" }"#,
            "no recorded event is called `landed`",
        ),
        (r#"report.calm = ["idle"]"#, "no activity or scene is called `idle`"),
        ("kinds.cow.fields.spotted = true\nreport.traits = [\"spotted\"]", "is not one number"),
    ] {
        let found = load(&format!("{line}\n{HENS}")).err().unwrap().to_string();
        assert!(found.contains(message), "{found}");
    }
}

#[test]
fn bonds_and_traits_are_followed_over_time_and_those_that_run_to_one_end_are_named() {
    let run = |change: f64| {
        let more = format!(
            r#"bonds = 4
            fields.nerve = {{ type = "fraction", value = 0.5, rate = "{change} * -0.01 /s" }}
            [bonds.fields]
            liking.range = [-1, 1]
            owed = {{ range = [0, 1], fades = "1 s" }}
            [on.pecks]
            who = "hens"
            every = "1 s"
            steps = [{{ add = "{change} * -0.02", to = "bond(nearest(hens)).liking" }}, {{ set = "bond(nearest(hens)).owed", to = "if(time < 5 s, 1, 0)" }}]
            [report]
            traits = ["nerve"]"#
        );
        hens(&more, 96)
    };
    let (steady, souring) = (run(0.1), run(1.0));
    assert_eq!(warnings(&steady), []);
    assert_eq!(
        warnings(&souring),
        [(Trouble::RunsToOneEnd, "liking"), (Trouble::RunsToOneEnd, "nerve")]
    );
    assert!(souring.warnings[0].text.contains("low end: 24 of 24 bonds"));
    let nerve = &steady.trends.iter().find(|it| it.name == "nerve").unwrap().over_time;
    assert_eq!(nerve.len(), 48);
    assert_near(nerve[23].unwrap()[2], 0.452, 0.001);
}
