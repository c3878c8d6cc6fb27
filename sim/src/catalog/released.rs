//! The built-in names of release 0.1.0. These lists never grow.
//!
//! A user's entry with one of these names replaces the built-in one, and is like it unless it says
//! otherwise. Any other built-in name came later, so a user's file may have had it first: the
//! user's entry then inherits nothing, and wins wherever the two are equally good.

pub(super) const TYPES: &str = "m1a1 t72 m2a2 bmp2 hmmwv truck ural rifleman-us rifleman-ru ah64 rq7 radar \
    sa8";
pub(super) const MUNITIONS: &str = "120mm 125mm 25mm 30mm 30mm-air tow at5 hellfire 7.62mm 5.56mm 5.45mm 9m33 \
    155mm";
pub(super) const TEMPLATES: &str = "m1a1-platoon m1a1-company m2a2-platoon m2a2-company t72-platoon t72-company \
    bmp2-platoon bmp2-company m1a1-battalion m1a1-brigade t72-battalion \
    t72-brigade us-squad us-rifle-platoon ru-squad ru-rifle-platoon \
    hmmwv-section truck-convoy ural-convoy ah64-pair sa8-battery";
