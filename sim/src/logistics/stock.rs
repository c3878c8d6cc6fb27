//! What trucks carry, and what other entities take from them.

use cgf_executive::{BlockId, Priority};
use cgf_pdu::{EntityType, Supply};
use serde::{Deserialize, Serialize};

use crate::catalog::{MunitionIndex, Payload};
use crate::combat::Combat;
use crate::events::EventData;
use crate::messages::ExerciseMessage;
use crate::text::values::rounded;
use crate::world::World;

/// An entity is in need when it has less than this part of its fuel, or of a weapon's rounds.
const LOW: f64 = 0.5;
/// The time that a transfer takes: to get ready, for each litre, and for each kilogram.
const HANDLING_S: [f64; 3] = [20.0, 0.05, 0.05];
/// Class III supplies for land vehicles, in SISO-REF-010.
const FUEL: EntityType = EntityType {
    kind: 6,
    domain: 3,
    country: 0,
    category: 3,
    subcategory: 0,
    specific: 0,
    extra: 0,
};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Stock {
    /// In litres.
    pub(super) fuel: f64,
    pub(super) ammunition_kg: f64,
}

impl Stock {
    pub(super) fn plus(self, more: Self) -> Self {
        Self {
            fuel: self.fuel + more.fuel,
            ammunition_kg: self.ammunition_kg + more.ammunition_kg,
        }
    }

    pub(super) fn minus(self, less: Self) -> Self {
        Self {
            fuel: (self.fuel - less.fuel).max(0.0),
            ammunition_kg: (self.ammunition_kg - less.ammunition_kg).max(0.0),
        }
    }

    /// What one unit of a kind of supply takes from a truck; nothing if no truck carries it.
    pub(super) fn per_unit(world: &World, kind: EntityType) -> Option<Self> {
        let (fuel, ammunition_kg) = match (kind.kind, kind.domain, kind.category) {
            // Before version 7, a supply's domain was 0 and its category 1 for fuels.
            (6, 3, _) | (6, 0, 1) => (1.0, 0.0),
            (2, ..) => {
                let class = world.catalog.classify(kind, Payload::default());
                (0.0, world.catalog[class.munition].shell.mass_kg)
            }
            _ => return None,
        };
        Some(Self {
            fuel,
            ammunition_kg,
        })
    }

    pub(super) fn times(self, amount: f64) -> Self {
        Self {
            fuel: self.fuel * amount,
            ammunition_kg: self.ammunition_kg * amount,
        }
    }

    /// Takes up to so many whole units out, and says how many there were.
    pub(super) fn take(&mut self, unit: Self, wanted: f64) -> f64 {
        let most = match unit.fuel > 0.0 {
            true => self.fuel,
            false => self.ammunition_kg / unit.ammunition_kg,
        };
        let amount = wanted.min(most + 1e-6).floor().max(0.0);
        *self = self.minus(unit.times(amount));
        amount
    }
}

/// Whole litres and rounds, for one of our entities.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Goods {
    fuel: f64,
    /// Each with its weapon's place among the type's weapons.
    rounds: Vec<(usize, MunitionIndex, u32)>,
}

impl Goods {
    /// What an entity lacks of those things of which it has less than a part.
    fn lacking(world: &World, combat: &Combat, entity: BlockId, part: f64) -> Self {
        let (kind, fuel) = (world.kind(entity), world.fuel(entity));
        let weapons = kind
            .weapons
            .iter()
            .zip(combat.rounds(world, entity))
            .enumerate();
        let low = weapons
            .filter(|(_, (weapon, left))| f64::from(*left) < part * f64::from(weapon.rounds));
        Self {
            fuel: (kind.fuel - fuel).floor() * f64::from(fuel < part * kind.fuel),
            rounds: low
                .map(|(place, (weapon, left))| (place, weapon.munition, weapon.rounds - left))
                .collect(),
        }
    }

    /// What would fill an entity up.
    pub(super) fn wanted(world: &World, combat: &Combat, entity: BlockId) -> Self {
        Self::lacking(world, combat, entity, 1.0)
    }

    /// What it lacks of the things that it is low on.
    pub(super) fn urgently_wanted(world: &World, combat: &Combat, entity: BlockId) -> Self {
        Self::lacking(world, combat, entity, LOW)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.fuel <= 0.0 && self.rounds.iter().all(|(.., rounds)| *rounds == 0)
    }

    /// As much of it as a stock holds.
    pub(super) fn within(mut self, world: &World, mut stock: Stock) -> Self {
        self.fuel = self.fuel.min(stock.fuel.floor());
        for (_, munition, rounds) in &mut self.rounds {
            *rounds = stock.take(round(world, *munition), f64::from(*rounds)) as u32;
        }
        self
    }

    /// As much of it as another simulator offers.
    pub(super) fn among(mut self, world: &World, offered: impl Iterator<Item = Supply>) -> Self {
        let mut offered: Vec<_> = offered.filter(|it| it.amount > 0.0).collect();
        let mut take = |is_it: &dyn Fn(EntityType) -> bool, wanted: f64| {
            let supply = offered.iter_mut().find(|it| is_it(it.kind));
            supply.map_or(0.0, |supply| {
                let amount = wanted.min(supply.amount.into()).floor();
                supply.amount -= amount as f32;
                amount
            })
        };
        self.fuel = take(
            &|kind| Stock::per_unit(world, kind).is_some_and(|it| it.fuel > 0.0),
            self.fuel,
        );
        for (_, munition, rounds) in &mut self.rounds {
            *rounds = take(
                &|kind| kind == world.catalog[*munition].dis,
                f64::from(*rounds),
            ) as u32;
        }
        self
    }

    pub(super) fn weight(&self, world: &World) -> Stock {
        let rounds = self
            .rounds
            .iter()
            .map(|&(_, munition, rounds)| round(world, munition).times(rounds.into()));
        let (fuel, ammunition_kg) = (self.fuel, 0.0);
        rounds.fold(
            Stock {
                fuel,
                ammunition_kg,
            },
            Stock::plus,
        )
    }

    pub(super) fn handling_s(&self, world: &World) -> f64 {
        let weight = self.weight(world);
        HANDLING_S[0] + HANDLING_S[1] * weight.fuel + HANDLING_S[2] * weight.ammunition_kg
    }

    /// The records for the wire.
    pub(super) fn records(&self, world: &World) -> Vec<[u8; 12]> {
        let rounds = self
            .rounds
            .iter()
            .map(|&(_, munition, rounds)| (world.catalog[munition].dis, rounds as f32));
        let all = std::iter::once((FUEL, self.fuel as f32)).chain(rounds);
        let some = all.filter(|(_, amount)| *amount > 0.0);
        some.map(|(kind, amount)| Supply { kind, amount }.to_record())
            .collect()
    }

    /// Hands it to one of our entities.
    pub(super) fn deliver(
        &self,
        world: &mut World,
        combat: &mut Combat,
        entity: BlockId,
        supplier: &str,
    ) {
        if self.is_empty() {
            return;
        }
        for &(weapon, _, rounds) in &self.rounds {
            combat.load(world, entity, weapon, rounds);
        }
        if self.fuel > 0.0 {
            let kind = world.kind(entity);
            let range_m =
                (kind.range_m * (world.fuel(entity) + self.fuel) / kind.fuel).min(kind.range_m);
            world.bodies.set_range(entity, world.now(), range_m);
        }
        world.send(entity, Priority::Urgent, ExerciseMessage::Damaged);
        let resupplied = EventData::Resupplied {
            supplier: supplier.to_owned(),
            receiver: world.roster[entity].name.to_string(),
            fuel: rounded(self.fuel, 1),
            rounds: self
                .rounds
                .iter()
                .map(|(.., rounds)| f64::from(*rounds))
                .sum(),
        };
        world.emit(entity, resupplied);
    }

    pub(super) fn is_valid(&self, munitions: usize) -> bool {
        (0.0..1e9).contains(&self.fuel)
            && self
                .rounds
                .iter()
                .all(|(weapon, munition, _)| *weapon < 8 && munition.is_below(munitions))
    }
}

fn round(world: &World, munition: MunitionIndex) -> Stock {
    Stock {
        fuel: 0.0,
        ammunition_kg: world.catalog[munition].shell.mass_kg,
    }
}
