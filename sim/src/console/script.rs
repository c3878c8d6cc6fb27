//! Checking a scenario's orders before it starts.

use std::collections::HashSet;

use cgf_pdu::EntityId;

use super::command::Command;
use super::live_settings;
use super::parse::parse;
use super::reply::Request;
use crate::exercise::Exercise;
use crate::scenario::{Recruit, check_ground};
use crate::text::KeyError;
use crate::text::words::{quoted, unknown};

/// Refuses the first order that is sure to be refused when its time comes.
pub(crate) fn check_orders(exercise: &Exercise, recruits: &[Recruit]) -> Result<(), KeyError> {
    let mut orders: Vec<_> = exercise.scenario.orders.iter().enumerate().collect();
    if orders.is_empty() {
        return Ok(());
    }
    orders.sort_by_key(|(_, order)| order.time);
    let mut names: HashSet<_> = recruits.iter().map(|r| r.name.to_lowercase()).collect();
    for (index, order) in orders {
        let fault = |cause: String| KeyError::new(format!("order[{index}].command"), cause);
        let command =
            parse(&order.command, &exercise.world).map_err(|refusal| fault(refusal.reason))?;
        match command {
            Command::Create(recruit) => {
                check_ground(&exercise.world.terrain, recruit.state.position).map_err(fault)?;
                names.insert(recruit.name.to_lowercase());
            }
            Command::Remove(entity) | Command::Wander(entity) | Command::Order { entity, .. }
                if !names.contains(&entity.to_lowercase())
                    && entity.parse::<EntityId>().is_err() =>
            {
                let known: Vec<_> = recruits.iter().map(|r| r.name.as_str()).collect();
                return Err(fault(unknown("entity", &entity, &known)));
            }
            Command::Set(key, value) => {
                live_settings::changed(exercise, &key, &value)
                    .map_err(|refusal| fault(refusal.reason))?;
            }
            Command::Reset(_) if order.time.is_zero() => {
                return Err(fault(
                    "a reset at time 0 would never let the scenario start".into(),
                ));
            }
            Command::Wait { .. }
            | Command::Step(_)
            | Command::Program(Request::Watch { .. } | Request::Format { .. }) => {
                return Err(fault(format!(
                    "{} is only for a console client",
                    quoted(&order.command)
                )));
            }
            _ => {}
        }
    }
    Ok(())
}
