//! The broad classes of DIS entity types, and what each tool calls them.

use cgf_pdu::EntityType;

macro_rules! categories {
    ($($name:ident: $pattern:pat => $acmi:literal, $cot:literal, $icon:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Category { $($name,)+ }

        impl Category {
            /// The first row that has the type's kind, domain and category of SISO-REF-010.
            pub fn of(dis: EntityType) -> Self {
                match (dis.kind, dis.domain, dis.category) { $($pattern => Self::$name,)+ }
            }

            /// Tacview's tags.
            pub fn acmi(self) -> &'static str {
                match self { $(Self::$name => $acmi,)+ }
            }

            /// A Cursor on Target type, from after its affiliation.
            pub fn cot(self) -> &'static str {
                match self { $(Self::$name => $cot,)+ }
            }

            /// The plan view's icon.
            pub fn icon(self) -> &'static str {
                match self { $(Self::$name => $icon,)+ }
            }
        }
    };
}

categories! {
    Tank: (1, 1, 1) => "Ground+Armor+Tank", "G-E-V-A-T", "armor";
    Carrier: (1, 1, 2 | 3) => "Ground+Armor+Vehicle", "G-E-V-A-A", "mechanized";
    Howitzer: (1, 1, 4 | 5) => "Ground+Vehicle", "G-E-W-H", "artillery";
    Mortar: (1, 1, 10) => "Ground+Vehicle", "G-E-W-O", "artillery";
    AirDefense: (1, 1, 28) => "Ground+AntiAircraft", "G-E-W-M-A", "air_defense";
    Car: (1, 1, 27 | 80..=93) => "Ground+Vehicle", "G-E-V-C", "wheeled";
    Utility: (1, 1, _) => "Ground+Vehicle", "G-E-V-U", "wheeled";
    Fighter: (1, 2, 1 | 2) => "Air+FixedWing", "A-M-F-F", "fixed_wing";
    Transport: (1, 2, 4) => "Air+FixedWing", "A-M-F-C", "fixed_wing";
    Helicopter: (1, 2, 20..=26) => "Air+Rotorcraft", "A-M-H", "rotary";
    Drone: (1, 2, 50) => "Air+FixedWing", "A-M-F-Q", "drone";
    CivilAircraft: (1, 2, 57 | 80..=88) => "Air+FixedWing", "A-C-F", "fixed_wing";
    CivilHelicopter: (1, 2, 90..=93) => "Air+Rotorcraft", "A-C-H", "rotary";
    Aircraft: (1, 2, _) => "Air+FixedWing", "A-M-F", "fixed_wing";
    Ship: (1, 3, 61 | 80..) => "Sea+Watercraft", "S-X", "ship";
    Warship: (1, 3, _) => "Sea+Watercraft+Warship", "S-C", "ship";
    Submarine: (1, 4, _) => "Sea+Watercraft+Submarine", "U", "ship";
    Munition: (2 | 8, _, _) => "Weapon+Missile", "A-W-M", "munition";
    Person: (3, _, _) => "Ground+Human+Infantry", "G-U-C-I", "infantry";
    Other: _ => "Ground+Static", "G", "unknown";
}
