//! The table of codes that say why a command was refused or an order failed.
//!
//! The comments in this table are also the text of `docs/events.md`.

macro_rules! codes {
    ($($(#[doc = $meaning:literal])+ $variant:ident = $name:literal,)+) => {
        /// A cause that programs can tell apart.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[doc = $meaning])+ $variant,)+
        }

        impl Code {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),+];

            /// The word in replies and events.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            /// The cause, as the manual gives it.
            pub(crate) const fn meaning(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($($meaning),+),)+
                }
            }
        }
    };
}

codes! {
    /// Several entities answer to the name. Give the id.
    AmbiguousEntity = "ambiguous_entity",
    /// The hull was stopped at the edge of the arena.
    ArenaEdge = "arena_edge",
    /// The line does not have the form that the command takes.
    BadCommand = "bad_command",
    /// An expression in the behaviour language has a mistake.
    BadExpression = "bad_expression",
    /// A file could not be read or written, or has a mistake.
    BadFile = "bad_file",
    /// The scenario cannot start with the seed that `reset` gave.
    BadScenario = "bad_scenario",
    /// A value is of the wrong kind, or out of its range.
    BadValue = "bad_value",
    /// The place is not free, or other vehicles kept the hull from getting any nearer for five minutes.
    Blocked = "blocked",
    /// Earlier work of the same kind, such as a `step`, has not ended.
    Busy = "busy",
    /// Another order, or another of the behaviour's stacks, took the controls.
    Cancelled = "cancelled",
    /// The entity is too damaged to fire, or has reached its target and has no shot.
    CannotFire = "cannot_fire",
    /// The order is for an aircraft, and the type does not fly.
    CannotFly = "cannot_fly",
    /// The hull ran into something. On a route it first backs off and plans again, up to 8 times in a row.
    Collided = "collided",
    /// The file has changed since the editor read it.
    Conflict = "conflict",
    /// The entity, or the whole unit, has been destroyed.
    Destroyed = "destroyed",
    /// Each member of the unit has an order of its own.
    Detached = "detached",
    /// The enemy still holds the mission's objective.
    EnemyHolds = "enemy_holds",
    /// A behaviour failed, and gave no code of its own.
    Failed = "failed",
    /// The file exists, and the command was not told to replace it.
    FileExists = "file_exists",
    /// The setting cannot change while the node runs.
    FixedSetting = "fixed_setting",
    /// The plan view, or a scheduled command, may not touch that file.
    Forbidden = "forbidden",
    /// The shot would pass through, or burst near, an entity that is no enemy.
    FriendInLine = "friend_in_line",
    /// The hull has no room at or near the route's goal or a via point.
    GoalBlocked = "goal_blocked",
    /// The type cannot move that way, or the entity is too damaged to move.
    Immobile = "immobile",
    /// A pause, a resume, a reset or a restore cut the `step` short.
    Interrupted = "interrupted",
    /// The request for a route has an impossible value.
    InvalidRoute = "invalid_route",
    /// The entity that was being followed is gone or destroyed.
    LeaderLost = "leader_lost",
    /// One of the node's [limits](limits.md) has been reached.
    Limit = "limit",
    /// The unit has lost too much of its strength to go on.
    Losses = "losses",
    /// The unit no longer knows where its target is.
    LostContact = "lost_contact",
    /// The entity rides in a carrier, and has to dismount first.
    Mounted = "mounted",
    /// An entity, a unit, an area, an obstacle or a minefield already has the name.
    NameTaken = "name_taken",
    /// The entity has no round left that can harm the target.
    NoAmmunition = "no_ammunition",
    /// The entity is not running a behaviour.
    NoBehavior = "no_behavior",
    /// No enemy came while the unit waited for one.
    NoEnemy = "no_enemy",
    /// There is no minefield or obstacle to breach at that place, or nothing of that name to reshape.
    NoFieldwork = "no_fieldwork",
    /// The unit has no leader at present.
    NoLeader = "no_leader",
    /// Nobody of those named can mount, or nobody of them rides.
    NoRiders = "no_riders",
    /// The area of the behaviour `traffic` has no road that the entity may use.
    NoRoad = "no_road",
    /// The carriers have too few free seats.
    NoSeats = "no_seats",
    /// The entity cannot see its target.
    NoSight = "no_sight",
    /// No behaviour or mission has the name.
    NoSuchBehavior = "no_such_behavior",
    /// No entity has the name or the id, or the entity is gone.
    NoSuchEntity = "no_such_entity",
    /// No order has the number, or the order's end has been forgotten.
    NoSuchOrder = "no_such_order",
    /// No setting has the key.
    NoSuchSetting = "no_such_setting",
    /// No state or breakpoint has the name.
    NoSuchState = "no_such_state",
    /// No unit template has the name.
    NoSuchTemplate = "no_such_template",
    /// No type has the name.
    NoSuchType = "no_such_type",
    /// No unit has the name.
    NoSuchUnit = "no_such_unit",
    /// The trucks have nothing left to give.
    NoSupplies = "no_supplies",
    /// The type has no turret.
    NoTurret = "no_turret",
    /// The entity is in no unit, or does not command a unit on a mission.
    NoUnit = "no_unit",
    /// None of the behaviour's variants suits the entity's descriptors.
    NoVariant = "no_variant",
    /// The entity has no weapon that can harm the target.
    NoWeapon = "no_weapon",
    /// The order is for an entity, and the name is a unit's.
    NotAnEntity = "not_an_entity",
    /// The type does not have the equipment that the command needs.
    NotFitted = "not_fitted",
    /// The entity has no fuel left.
    OutOfFuel = "out_of_fuel",
    /// The target is too far or too near for each weapon that can harm it, or a carrier is too far to mount.
    OutOfRange = "out_of_range",
    /// The place is outside the arena.
    OutsideArena = "outside_arena",
    /// The entity belongs to another node.
    RemoteEntity = "remote_entity",
    /// The node is ending.
    ShuttingDown = "shutting_down",
    /// The plan view's command reached the node so late that it was not carried out.
    Stale = "stale",
    /// The hull cannot get to ground on which it can turn.
    StartBlocked = "start_blocked",
    /// A member of the unit cannot get to the unit's goal.
    Stranded = "stranded",
    /// The order had not ended when the `wait` ran out.
    Timeout = "timeout",
    /// The search for a route grew too large. Shorten the route with via points.
    TooFar = "too_far",
    /// The ground ahead is steeper than the type can climb.
    TooSteep = "too_steep",
    /// No command has the name.
    UnknownCommand = "unknown_command",
    /// Barriers or steep ground cut the route's goal off from its start.
    Unreachable = "unreachable",
    /// The protocol, or the way that the node was started, does not offer the command.
    Unsupported = "unsupported",
}

impl AsRef<str> for Code {
    fn as_ref(&self) -> &str {
        self.name()
    }
}
