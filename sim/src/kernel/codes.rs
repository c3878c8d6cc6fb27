//! The codes that say why a command was refused or an order failed.

macro_rules! codes {
    ($($variant:ident = $name:literal,)+) => {
        /// A cause that programs can tell apart.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code {
            $($variant,)+
        }

        impl Code {
            /// The word in replies and events.
            pub(crate) const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

codes! {
    AmbiguousEntity = "ambiguous_entity",
    ArenaEdge = "arena_edge",
    BadCommand = "bad_command",
    BadExpression = "bad_expression",
    BadFile = "bad_file",
    BadScenario = "bad_scenario",
    BadValue = "bad_value",
    Blocked = "blocked",
    Busy = "busy",
    Cancelled = "cancelled",
    CannotFire = "cannot_fire",
    CannotFly = "cannot_fly",
    Collided = "collided",
    Destroyed = "destroyed",
    Detached = "detached",
    FixedSetting = "fixed_setting",
    FriendInLine = "friend_in_line",
    Immobile = "immobile",
    Interrupted = "interrupted",
    LeaderLost = "leader_lost",
    Limit = "limit",
    NameTaken = "name_taken",
    NoAmmunition = "no_ammunition",
    NoBehavior = "no_behavior",
    NoLeader = "no_leader",
    NoSight = "no_sight",
    NoSuchBehavior = "no_such_behavior",
    NoSuchEntity = "no_such_entity",
    NoSuchOrder = "no_such_order",
    NoSuchSetting = "no_such_setting",
    NoSuchState = "no_such_state",
    NoSuchTemplate = "no_such_template",
    NoSuchType = "no_such_type",
    NoSuchUnit = "no_such_unit",
    NoTurret = "no_turret",
    NoUnit = "no_unit",
    NoWeapon = "no_weapon",
    NotAnEntity = "not_an_entity",
    OutOfFuel = "out_of_fuel",
    OutsideArena = "outside_arena",
    RemoteEntity = "remote_entity",
    Stranded = "stranded",
    Timeout = "timeout",
    TooSteep = "too_steep",
    UnknownCommand = "unknown_command",
    Unsupported = "unsupported",
}

impl AsRef<str> for Code {
    fn as_ref(&self) -> &str {
        self.name()
    }
}
