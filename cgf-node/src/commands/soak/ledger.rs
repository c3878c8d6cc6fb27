//! When each track must be gone. This is worked out from the PDUs that were sent, not from what the
//! node reports.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Duration;

use cgf_pdu::{Appearance, EntityId, Pdu, Received, Timestamp};

/// The most distinct entities that are counted.
const ENTITIES_MAX: usize = 4_000_000;
/// The most states that may be sent and not yet read. Lost states stay in this count.
pub const ON_THE_WAY_MAX: usize = 4_000_000;

/// A state on its way to the node.
struct Sent {
    /// The number of the state's datagram, from 1.
    datagram: u64,
    id: EntityId,
    stamp: Timestamp,
    /// How long a track may last after this state.
    life: Duration,
}

struct Entry {
    stamp: Timestamp,
    /// The node's clock when it had certainly read the latest state.
    heard: Duration,
    /// When the track must be gone, by the node's clock.
    deadline: Duration,
}

pub struct Ledger {
    /// The node's exercise.
    exercise: u8,
    /// How long a moving and a still entity may be silent.
    lives: [Duration; 2],
    /// Whether the node may rightly have ignored any one state.
    doubtful: bool,
    on_the_way: VecDeque<Sent>,
    entries: HashMap<EntityId, Entry>,
    /// Every entity that has had a state worth tracking.
    seen: HashSet<EntityId>,
}

impl Ledger {
    pub fn new(exercise: u8, lives: [Duration; 2], doubtful: bool) -> Self {
        Self {
            exercise,
            seen: HashSet::new(),
            lives,
            doubtful,
            on_the_way: VecDeque::new(),
            entries: HashMap::new(),
        }
    }

    /// The longest that any track may last.
    fn longest_life(&self) -> Duration {
        self.lives[0].max(self.lives[1])
    }

    pub fn is_full(&self) -> bool {
        self.on_the_way.len() > ON_THE_WAY_MAX
    }

    pub fn entities(&self) -> u64 {
        self.seen.len() as u64
    }

    pub fn send(&mut self, datagram: u64, received: &Received<'_>) {
        let (id, life) = match received.pdu {
            _ if received.header.exercise != self.exercise => return,
            Pdu::EntityState(state) if state.appearance.has(Appearance::DEACTIVATED) => {
                (state.id, Duration::ZERO)
            }
            Pdu::EntityState(state) => {
                let motion = &state.kinematics;
                if motion.check().is_err() {
                    return;
                }
                if self.seen.len() < ENTITIES_MAX {
                    self.seen.insert(state.id);
                }
                let speed_mps = motion
                    .velocity_after(0.0)
                    .iter()
                    .map(|part| part.abs())
                    .sum::<f64>();
                let moving = speed_mps > 1.0 && !state.appearance.has(Appearance::FROZEN);
                (
                    state.id,
                    if moving {
                        self.lives[0]
                    } else {
                        self.longest_life()
                    },
                )
            }
            Pdu::EntityStateUpdate(update) => (update.id, self.longest_life()),
            _ => return,
        };
        self.on_the_way.push_back(Sent {
            datagram,
            id,
            stamp: received.header.timestamp,
            life,
        });
    }

    /// Notes that the node had read so many datagrams by the time `clock`.
    pub fn arrive(&mut self, datagrams: u64, clock: Duration) {
        while let Some(Sent {
            id, stamp, life, ..
        }) = self
            .on_the_way
            .pop_front_if(|sent| sent.datagram <= datagrams)
        {
            let ignorable = |last: &&Entry| self.doubtful || stamp.micros_since(last.stamp) <= 0;
            let earlier = self
                .entries
                .get(&id)
                .filter(ignorable)
                .map(|last| last.deadline);
            let deadline = (clock + life).max(earlier.unwrap_or_default());
            self.entries.insert(
                id,
                Entry {
                    stamp,
                    heard: clock,
                    deadline,
                },
            );
        }
    }

    /// The tracks that are more than `grace` past their deadline, each with how long it has been
    /// silent. Entities that the node has rightly dropped are forgotten.
    pub fn overdue(
        &mut self,
        tracks: &[EntityId],
        clock: Duration,
        grace: Duration,
    ) -> Vec<(EntityId, Duration)> {
        let expired: HashMap<_, _> = self
            .entries
            .extract_if(|_, entry| clock > entry.deadline + grace)
            .collect();
        tracks
            .iter()
            .filter_map(|id| Some((*id, clock - expired.get(id)?.heard)))
            .collect()
    }
}
