//! What is within range of an observer, and which few of those things one scan looks at.

use cgf_pdu::{EntityId, Force};
use glam::DVec2;

use super::census::Census;
use crate::kernel::Random;
use crate::messages::Contact;
use crate::motion::Bounds;
use crate::world::{Clouds, World};

/// The most sight lines of one scan.
const LOOKS_MAX: usize = 16;
/// The most of a scan's sight lines that go to contacts that are in sight already.
const KEPT_MAX: usize = 10;
/// In a large exercise, the most of them that go to anything else.
const HASTY_LOOKS_MAX: usize = 6;
/// The clouds are gathered from this much further than one observer needs, to serve its neighbours too.
const SPARE_M: f64 = 2_000.0;

/// Something that could be looked at. Its distance and its id are packed into one number, as
/// an observer may have to sort through hundreds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

impl Candidate {
    fn new(squared_m2: f64, id: EntityId) -> Self {
        // The top bits of a float are in the order of its value, and give the distance to 0.2%.
        let rank = ((squared_m2 as f32).to_bits() >> 15) as u16;
        let parts = [rank, id.site, id.application, id.entity];
        Self(
            parts
                .into_iter()
                .fold(0, |all, it| all << 16 | u64::from(it)),
        )
    }

    fn id(self) -> EntityId {
        EntityId::new((self.0 >> 32) as u16, (self.0 >> 16) as u16, self.0 as u16)
    }
}

/// It is used for one observer after another, at one instant.
#[derive(Default)]
pub(super) struct Surroundings {
    others: Vec<Candidate>,
    /// All the clouds that reach into `clouded`.
    pub(super) clouds: Clouds,
    clouded: Option<Bounds>,
}

impl Surroundings {
    /// Finds what is around an observer. `ranges_m` is for ground, then air.
    pub(super) fn gather(
        &mut self,
        world: &World,
        census: &Census,
        side: Force,
        at: DVec2,
        ranges_m: [f64; 2],
    ) {
        self.others.clear();
        census.others(side, at, ranges_m, |m2, entry| {
            self.others.push(Candidate::new(m2, entry.id));
        });
        let range = Bounds::around(at, at, ranges_m[0].max(ranges_m[1]));
        let holds = |it: Bounds| it.low.cmple(range.low).all() && it.high.cmpge(range.high).all();
        if !self.clouded.is_some_and(holds) {
            let wider = Bounds::around(range.low, range.high, SPARE_M);
            (self.clouds, self.clouded) = (world.clouds.within(&wider, world.now()), Some(wider));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.others.is_empty()
    }

    /// What to look at: the nearest contacts in sight, then the nearest others, then some by chance.
    pub(super) fn choose<'a>(
        &mut self,
        world: &World,
        contacts: impl Iterator<Item = &'a Contact>,
        at: DVec2,
        random: &mut Random,
    ) -> Vec<EntityId> {
        let now = world.now();
        // A contact that was lost a moment ago is looked for again, even if it is now a wreck.
        let is_kept = |contact: &&Contact| {
            let is_recent = now.seconds_since(contact.time) < 5.0;
            !contact.destroyed
                && contact.sight_until.is_some()
                && (is_recent || contact.is_in_sight(now))
        };
        let mut kept: Vec<_> = (contacts.filter(is_kept))
            .map(|it| Candidate::new(it.at.truncate().distance_squared(at), it.id))
            .collect();
        kept.sort_unstable();
        let mut chosen = Vec::with_capacity(LOOKS_MAX);
        chosen.extend(kept.iter().take(KEPT_MAX).map(|it| it.id()));

        let others = &mut self.others;
        if !chosen.is_empty() {
            // A bit for each kept contact rules out most of the others at a glance.
            let bit = |id: EntityId| 1_u128 << (id.entity % 128);
            let bits = chosen.iter().fold(0, |all, &id| all | bit(id));
            others.retain(|it| bits & bit(it.id()) == 0 || !chosen.contains(&it.id()));
        }
        let room = match world.is_large() {
            true => HASTY_LOOKS_MAX,
            false => LOOKS_MAX - chosen.len(),
        };
        if others.len() > room {
            others.select_nth_unstable(room / 2);
            for place in room / 2..room {
                let other = random.between(place as f64, others.len() as f64) as usize;
                let last = others.len() - 1;
                others.swap(place, other.min(last));
            }
            others.truncate(room);
        }
        others.sort_unstable();
        chosen.extend(others.iter().map(|it| it.id()));
        chosen
    }
}
