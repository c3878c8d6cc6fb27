//! The scenarios that are tried, each with the commands that chance gives in it.

pub struct Theatre {
    /// The keys of `[terrain]` but for its place and size, and then the forces.
    pub scenario: &'static str,
    pub size_m: f64,
    /// The names that `$name` starts with. `T` stands for a crowd of 30.
    pub names: &'static [&'static str],
    pub templates: &'static [&'static str],
    /// Each `$` word is drawn by chance, but `$same` repeats the first argument.
    pub commands: &'static [&'static str],
    pub steps: usize,
}

pub const ALL: [&Theatre; 5] = [&GROUND, &STAFFS, &ARMS, &AIR_AND_SEA, &CONSOLE];

/// The commands that the program carries out, and not the simulation. A trial restores and reloads
/// as the program would.
pub const OF_THE_PROGRAM: &[&str] = &[
    "checkpoint",
    "pace",
    "format",
    "reload",
    "restore",
    "save",
    "shutdown",
    "watch",
];

pub const GROUND: Theatre = Theatre {
    scenario: r#"kind = "generated"
        [[crowd]]
        prefix = "T"
        type = "t72"
        count = 30
        area = ["900,900", "1600,1600"]
        behavior = "wander"
    "#,
    size_m: 2_500.0,
    names: &["T"],
    templates: &["t72-platoon", "m2a2-company", "truck-convoy", "ah64-pair"],
    commands: &[
        "create $new $type $place heading $angle force $force",
        "remove $name",
        "speed $name $speed",
        "speed $name -2",
        "accel $name 1.5",
        "turn $name left 12",
        "turn $name straight",
        "heading $name $angle",
        "goto $name $place speed $speed",
        "goto $name $place through $speed",
        "route $name $place",
        "route $name $place via $place prefer covered threat $place",
        "then route $name $place prefer road",
        "then goto $name $place",
        "then turret $name $angle",
        "gun $name 10",
        "halt $name",
        "unit $unit $template $place force $force",
        "task $group $mission $place",
        "then task $group $mission $place",
        "task $group follow $name",
        "task $group intercept $name",
        "formation $group line",
        "halt $group",
        "release $group",
        "resupply $group",
        "remove $group",
        "roe $group free",
        "fire $name $name",
        "then fire $name $name",
        "barrage $place",
        "damage $name $damage",
        "place $name $place",
        "altitude $name 30",
    ],
    steps: 600,
};

/// Units within units, some of them too large to move as one.
pub const STAFFS: Theatre = Theatre {
    commands: &[
        "unit $unit t72-battalion $place",
        "unit $unit $template $place",
        "unit $unit $template $place parent $group",
        "unit $unit t72-battalion $place parent $group",
        "task $group $mission $place",
        "task $group move $place",
        "then task $group move $place",
        "then task $group $mission $place",
        "formation $group line",
        "halt $group",
        "release $group",
        "remove $group",
        "damage $group $damage",
        "damage $name destroyed",
        "halt $name",
    ],
    steps: 200,
    ..GROUND
};

/// Riders, guns, smoke, field works, supply, radios and traffic.
pub const ARMS: Theatre = Theatre {
    scenario: r#"kind = "generated"
        [[crowd]]
        prefix = "C"
        type = "car"
        force = "neutral"
        count = 6
        behavior = "traffic"
        [[entity]]
        name = "Tank"
        type = "m1a1"
        at = "900,300"
        [[entity]]
        name = "Rotor"
        type = "quadcopter"
        at = "300,900"
        [[unit]]
        name = "U0"
        template = "us-mech-squad"
        force = "friendly"
        at = "600,600"
        [[unit]]
        name = "U1"
        template = "ru-mech-squad"
        force = "opposing"
        at = "1900,1900"
        [[unit]]
        name = "U2"
        template = "m1064-platoon"
        force = "friendly"
        at = "1200,400"
    "#,
    size_m: 2_500.0,
    names: &["C1", "Tank", "Rotor", "U0-1", "U1-1", "U2-1", "U2-2"],
    templates: &[
        "us-mech-platoon",
        "ru-mech-squad",
        "us-squad",
        "2s19-battery",
        "m1a1-platoon",
        "ural-convoy",
    ],
    commands: &[
        "create $new $type $place force $force",
        "unit $unit $template $place force $force",
        "task $group $task",
        "then task $group $task",
        "task $name $task",
        "mount $group $group",
        "mount $name $name",
        "then mount $group $name",
        "dismount $group",
        "then dismount $name",
        "fire-mission $group $place rounds 2",
        "fire-mission $group $place munition smoke",
        "barrage $place rounds 3 radius 100",
        "smoke $name",
        "smoke $group",
        "land $name $place",
        "takeoff $name",
        "fly $name $place",
        "area $work $box",
        "obstacle $work $box force $force",
        "minefield $work $box force $force",
        "remove $work",
        "behave $name traffic",
        "route $name $place prefer road",
        "roe $group free",
        "damage $name $damage",
        "repair $group",
        "resupply $name",
        "place $name $place",
        "remove $name",
        "halt $group",
        "reshape $work $box",
        "attach $group $group",
        "attach $group",
        "place $group $place",
        "cancel $group current",
        "amend $group current task $same $task",
    ],
    steps: 300,
};

/// Aircraft, missiles, radars and ships.
pub const AIR_AND_SEA: Theatre = Theatre {
    scenario: r#"kind = "sea"
        [[entity]]
        name = "Ship"
        type = "destroyer"
        force = "friendly"
        at = "8000,8000"
        [[entity]]
        name = "Jet"
        type = "mig29"
        force = "opposing"
        at = "15000,15000"
    "#,
    size_m: 20_000.0,
    names: &["Ship", "Jet"],
    templates: &["f16c-pair", "mig29-pair", "ah64-pair"],
    commands: &[
        "create $new $craft $place heading $angle force $force",
        "unit $unit $template $place force $force",
        "task $group $task",
        "then task $name $task",
        "task $group cap $place $place",
        "task $group strike $place",
        "task $name sea_lane $place $place",
        "fly $name $place altitude 900 msl $place",
        "then fly $name $place",
        "then land $name $place",
        "then takeoff $name",
        "altitude $name 600 msl",
        "route $name $place",
        "goto $name $place",
        "heading $name $angle",
        "emit $name $switch",
        "squawk $name 7700",
        "roe $group free",
        "roe $name free",
        "fire $name $name",
        "damage $name $damage",
        "repair $name",
        "place $name $place",
        "remove $name",
        "halt $group",
    ],
    steps: 300,
};

/// Looking, debugging and steering time, in the middle of a fight.
pub const CONSOLE: Theatre = Theatre {
    commands: &[
        "task $group $task",
        "behave $name wander",
        "goto $name $place",
        "stack $name",
        "trace $name $switch",
        "assign $name expertise=low",
        "ask $name here()",
        "eval count(opposing,arena())",
        "set arena.night $truth",
        "schedule after 20s goto $name $place",
        "unschedule 1",
        "orders $name",
        "then goto $name $place",
        "cancel $name current",
        "amend $name current route $same $place",
        "measure $place $place",
        "side friendly",
        "as friendly route $name $place",
        "as opposing show $name",
        "munitions",
        "commands",
        "break wander.drive $name",
        "unbreak",
        "next $name timeout 2s",
        "graph attack",
        "step 2s",
        "pause",
        "resume",
        "reset",
        "exercise start",
        "wait $order timeout 1s",
        "contacts $name",
        "munition 2.9.225.2.14.0.0",
        "show $name",
        "show $group",
        "near $place 500",
        "list",
        "types",
        "units",
        "aggregates",
        "radios",
        "templates",
        "missions",
        "get",
        "help",
        "status",
        "metrics",
        "peers",
        "doctor",
        "view center $place",
    ],
    steps: 200,
    ..ARMS
};
