use super::*;
use liveling_anim::ease::shortest;

const TICK: f32 = 1.0 / 30.0;
const HOME: Orbit = Orbit { target: [0.0; 3], yaw: 0.0, pitch: 0.6, distance: 30.0 };

impl Cast for Vec<Subject> {
    fn everyone(&self) -> impl Iterator<Item = Subject> {
        self.iter().copied()
    }

    fn find(&self, id: Id) -> Option<Subject> {
        self.everyone().find(|subject| subject.id == id)
    }

    fn most_urgent(&self) -> f32 {
        self.everyone().map(|subject| subject.urgency).fold(0.0, f32::max)
    }
}

/// Something stands to the east of the third.
impl Sight for Subject {
    fn head(&self, _: Orbit) -> Vec3 {
        self.focus
    }

    fn outlook(&self, orbit: Orbit) -> Outlook {
        let is_hidden = self.id.number() == 2 && libm::sinf(orbit.yaw) >= 0.0;
        if is_hidden { Outlook::Blocked } else { Outlook::Clear }
    }
}

/// Beings 7 m apart in a row, the first to be filmed from 6 m, the next from 7 m, and so on.
fn cast(interests: &[u8]) -> Vec<Subject> {
    let subject = |(id, &interest)| Subject {
        id: Id::from_number(id as u64),
        focus: Vec3::X * 7.0 * id as f32,
        distance: 6.0 + id as f32,
        interest,
        urgency: 0.0,
        front: 0.3,
        stands: true,
    };
    interests.iter().enumerate().map(subject).collect()
}

fn director(seed: u64) -> Director {
    let direction = CameraRules {
        hold: [9.0, 15.0],
        circling: 0.045,
        returns_after: 28.0,
        ..Default::default()
    };
    Director::new(direction, HOME, Dice::new(seed))
}

fn run(director: &mut Director, cast: &Vec<Subject>, seconds: f32) {
    for _ in 0..(seconds / TICK).round() as u32 {
        director.advance(cast, TICK);
    }
}

fn picks(interests: &[u8]) -> Vec<u32> {
    let (cast, mut counts) = (cast(interests), vec![0; interests.len()]);
    for seed in 0..3000 {
        let mut director = director(seed);
        director.advance(&cast, TICK);
        counts[director.subject().unwrap().number() as usize] += 1;
    }
    counts
}

#[test]
fn it_picks_evenly_among_the_most_interesting() {
    let counts = picks(&[0, 1, 0, 1, 1, 0]);
    assert_eq!([counts[0], counts[2], counts[5]], [0; 3]);
    assert!([1, 3, 4].iter().all(|&id| (900..1100).contains(&counts[id])), "{counts:?}");
    assert_eq!(picks(&[1, 2, 0]), [0, 3000, 0]);
}

#[test]
fn it_picks_among_everyone_when_nobody_is_interesting() {
    let counts = picks(&[0; 3]);
    assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
}

#[test]
fn shots_last_from_the_shortest_hold_to_the_longest() {
    let (mut director, mut cast) = (director(1), cast(&[1, 0]));
    director.advance(&cast, TICK);
    let mut holds = Vec::new();
    for _ in 0..200 {
        // Whoever is on camera turns dull, so that the next pick shows.
        let filmed = director.subject();
        cast.iter_mut().for_each(|subject| subject.interest = u8::from(Some(subject.id) != filmed));
        let mut seconds = 0.0;
        while director.subject() == filmed {
            director.advance(&cast, TICK);
            seconds += TICK;
        }
        holds.push(seconds);
    }
    holds.sort_by(f32::total_cmp);
    assert!((8.99..9.3).contains(&holds[0]) && (14.7..15.05).contains(&holds[199]), "{holds:?}");
}

#[test]
fn it_settles_at_the_subjects_distance_and_circles() {
    let (mut director, cast) = (director(2), cast(&[0, 0, 1]));
    run(&mut director, &cast, 8.0);
    let shot = director.orbit();
    assert!(Vec3::from(shot.target).distance(cast[2].focus) < 0.01, "{shot:?}");
    assert!((shot.distance - 8.0).abs() < 0.05 && (shot.yaw - 0.36).abs() < 1e-3, "{shot:?}");
}

#[test]
fn it_glides_without_a_jolt() {
    let (mut director, cast) = (director(3), cast(&[0; 6]));
    let mut velocity = Vec3::ZERO;
    for _ in 0..18_000 {
        let before = Vec3::from(director.orbit().target);
        director.advance(&cast, TICK);
        let now = (Vec3::from(director.orbit().target) - before) / TICK;
        // What the eye sees is the acceleration over the camera's distance.
        let jolt = now.distance(velocity) / TICK / director.orbit().distance;
        assert!(jolt < 1.5, "from {velocity} to {now}");
        velocity = now;
    }
    assert_eq!(director.cuts(), 0);
}

#[test]
fn a_runner_stays_near_the_middle() {
    let (mut director, mut cast) = (director(4), cast(&[1]));
    for _ in 0..1800 {
        cast[0].focus.z += 3.0 * TICK;
        director.advance(&cast, TICK);
        assert!(Vec3::from(director.orbit().target).distance(cast[0].focus) < 2.0);
    }
}

#[test]
fn it_returns_only_after_the_viewer_has_left_the_camera_alone() {
    let (mut director, cast) = (director(5), cast(&[1, 1]));
    let taken = Orbit { target: [1.0, 0.0, 2.0], yaw: 2.0, pitch: 1.0, distance: 3.0 };
    for _ in 0..2 {
        director.take(taken, false);
        run(&mut director, &cast, 27.9);
        assert_eq!((director.operator(), director.orbit()), (Operator::Viewer, taken));
    }
    run(&mut director, &cast, 0.2);
    assert_eq!(director.operator(), Operator::Director);
}

#[test]
fn a_follower_may_orbit_for_as_long_as_they_like_but_a_pan_lets_go() {
    let (mut director, cast) = (director(6), cast(&[1, 0]));
    director.follow(cast[1]);
    director.take(Orbit { distance: 2.0, ..HOME }, false);
    run(&mut director, &cast, 600.0);
    assert_eq!((director.subject(), director.orbit().distance), (Some(cast[1].id), 2.0));
    assert!((director.orbit().target[0] - 7.0).abs() < 0.01);
    director.take(HOME, true);
    assert_eq!((director.operator(), director.subject()), (Operator::Viewer, None));
}

#[test]
fn it_goes_home_when_nobody_is_left() {
    let (mut director, mut cast) = (director(7), cast(&[0, 0, 1]));
    run(&mut director, &cast, 1.0);
    cast.clear();
    run(&mut director, &cast, 8.0);
    assert_eq!(director.subject(), None);
    assert!((director.orbit().distance - HOME.distance).abs() < 0.1);
}

#[test]
fn with_reduced_motion_it_cuts_and_never_circles() {
    let (mut director, cast) = (director(8), cast(&[0, 1]));
    director.calm = true;
    director.advance(&cast, TICK);
    let first = director.orbit();
    run(&mut director, &cast, 5.0);
    assert_eq!((first.target, first.yaw, director.cuts()), ([7.0, 0.0, 0.0], 0.0, 1));
    assert_eq!(director.orbit(), first);
}

#[test]
fn it_cuts_to_what_is_more_urgent_than_its_shot_has_been_unless_the_viewer_has_the_camera() {
    let (mut director, mut cast) = (director(9), cast(&[1, 0, 0]));
    run(&mut director, &cast, 3.0);
    let mut films = |urgencies: [f32; 3], seconds| {
        cast.iter_mut().zip(urgencies).for_each(|(subject, urgency)| subject.urgency = urgency);
        run(&mut director, &cast, seconds);
        (director.subject().unwrap().number(), director.cuts())
    };
    assert_eq!(films([0.0, 2.0, 0.0], TICK), (1, 1));
    assert_eq!(films([0.0, 2.0, 2.0], 40.0), (1, 1));
    assert_eq!(films([0.0, 2.0, 3.0], TICK), (2, 2));
    assert_eq!(films([0.0, 2.0, 0.0], 8.0), (2, 2));
    assert_eq!(films([0.0, 0.0, 0.0], 8.0), (0, 2));

    director.take(HOME, true);
    cast[1].urgency = 9.0;
    run(&mut director, &cast, 5.0);
    assert_eq!(director.orbit(), HOME);
}

#[test]
fn it_goes_round_one_who_stands_to_the_nearer_side_that_is_clear() {
    let cases =
        [([0, 1, 0], true, 0.3 - 1.2), ([0, 1, 0], false, 0.0), ([0, 0, 1], true, 0.3 - 1.2)];
    for ((interests, stands, wanted), from) in cases.into_iter().zip([0.0, 0.0, 1.0]) {
        let (mut director, mut cast) = (director(10), cast(&interests));
        (director.direction.angle, director.direction.circling) = (Some(1.2), 0.0);
        director.yaw = from;
        cast.iter_mut().for_each(|subject| subject.stands = stands);
        for _ in 0..240 {
            director.advance(&cast, TICK);
            let subject = cast.find(director.subject().unwrap()).unwrap();
            director.reframe(&subject, &subject);
        }
        assert!(shortest(director.orbit().yaw - wanted).abs() < 0.01, "{:?}", director.orbit());
    }
}
