//! The 19 measures, by name and as a set.

use std::ops::{Index, IndexMut};

/// Which half of the survey describes a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sex {
    /// A man.
    Male,
    /// A woman.
    Female,
}

impl Sex {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Male, Self::Female];

    /// As the survey writes it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Male => "male",
            Self::Female => "female",
        }
    }
}

macro_rules! measures {
    ($($(#[$doc:meta])* $variant:ident $field:ident $least:literal $most:literal,)*) => {
        /// One measure of a person who stands erect and barefoot, with hanging arms.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Measure {
            $($(#[$doc])* $variant,)*
        }

        /// Every measure of one person, in metres.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct Measures {
            $($(#[$doc])* pub $field: f32,)*
        }

        impl Measure {
            /// In the survey's order.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$variant,)*];

            /// Its column in a measures file, and its key in a world.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($field),)*
                }
            }

            /// The least and the most that it may be, in metres: a little past the survey's ends.
            pub const fn range(self) -> (f32, f32) {
                match self {
                    $(Self::$variant => ($least, $most),)*
                }
            }
        }

        impl Index<Measure> for Measures {
            type Output = f32;

            fn index(&self, measure: Measure) -> &f32 {
                match measure {
                    $(Measure::$variant => &self.$field,)*
                }
            }
        }

        impl IndexMut<Measure> for Measures {
            fn index_mut(&mut self, measure: Measure) -> &mut f32 {
                match measure {
                    $(Measure::$variant => &mut self.$field,)*
                }
            }
        }
    };
}

impl Measure {
    /// How many there are.
    pub const COUNT: usize = 19;
}

measures! {
    /// From the floor to the top of the head.
    Stature stature 1.3 2.2,
    /// From the floor to where the legs meet the trunk.
    CrotchHeight crotch_height 0.55 1.16,
    /// From the floor to the middle of the kneecap.
    KneeHeight knee_height 0.31 0.68,
    /// From the floor to the navel.
    WaistHeight waist_height 0.72 1.4,
    /// From the floor to the acromion, the bony tip of the shoulder.
    ShoulderHeight shoulder_height 1.02 1.87,
    /// Between the acromions, so without the shoulder muscles.
    ShoulderBreadth shoulder_breadth 0.26 0.54,
    /// Across the hips, where the buttocks stand out most.
    HipBreadth hip_breadth 0.23 0.54,
    /// Level around the chest at its fullest.
    ChestCircumference chest_circumference 0.62 1.6,
    /// Level around the trunk at the navel.
    WaistCircumference waist_circumference 0.52 1.55,
    /// Level around the hips, where the buttocks stand out most.
    ButtockCircumference buttock_circumference 0.67 1.55,
    /// Around the thigh, at the fold under the buttock.
    ThighCircumference thigh_circumference 0.36 0.95,
    /// Level around the calf at its thickest.
    CalfCircumference calf_circumference 0.24 0.58,
    /// Around the neck below the Adam's apple, square to its axis.
    NeckCircumference neck_circumference 0.25 0.57,
    /// Around the peak of the tensed biceps.
    BicepsCircumference biceps_circumference 0.19 0.55,
    /// The largest loop around the head, above the brows and ears.
    HeadCircumference head_circumference 0.47 0.67,
    /// From the acromion to the top of the radius.
    UpperArmLength upper_arm_length 0.22 0.45,
    /// From the top of the radius to its tip at the wrist.
    ForearmLength forearm_length 0.16 0.37,
    /// From that tip to the end of the middle finger.
    HandLength hand_length 0.13 0.26,
    /// From the heel to the tip of the longest toe.
    FootLength foot_length 0.18 0.35,
}
