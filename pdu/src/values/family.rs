//! The protocol families that PDU types are grouped in.

/// A protocol family. `family as u8` is the number in a PDU's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u8)]
pub enum Family {
    /// Other.
    Other = 0,
    /// Entity Information/Interaction.
    EntityInformation = 1,
    /// Warfare.
    Warfare = 2,
    /// Logistics.
    Logistics = 3,
    /// Radio Communications.
    Radio = 4,
    /// Simulation Management.
    Management = 5,
    /// Distributed Emission Regeneration.
    Emission = 6,
    /// Entity Management.
    EntityManagement = 7,
    /// Minefield.
    Minefield = 8,
    /// Synthetic Environment.
    Environment = 9,
    /// Simulation Management with Reliability.
    ReliableManagement = 10,
    /// Live Entity Information/Interaction.
    LiveEntity = 11,
    /// Information Operations.
    InformationOperations = 13,
}
