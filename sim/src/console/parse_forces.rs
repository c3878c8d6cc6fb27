//! Reading the commands for units, for fire, and for the instructor's overrides.

use super::command::ForceCommand;
use super::line::bad;
use super::parser::{Parser, from_text, whole_number};
use crate::catalog::Damage;
use crate::kernel::{Code, Refusal};
use crate::messages::{Assignment, Barrage};
use crate::scenario::UnitEntry;
use crate::text::values::{Angle, parse_number, within};
use crate::text::words::check_name;

impl Parser<'_> {
    /// Reads the rest of the line, if the verb is one of these commands.
    pub(super) fn force_command(
        &mut self,
        verb: &str,
        then: bool,
    ) -> Result<Option<ForceCommand>, Refusal> {
        Ok(Some(match verb {
            "unit" => ForceCommand::Unit(Box::new(self.unit()?)),
            "units" => ForceCommand::Units,
            "templates" => ForceCommand::Templates,
            "missions" => ForceCommand::Missions,
            "task" => ForceCommand::Task {
                name: self.words.take("the unit")?.trim().to_owned(),
                assignment: Assignment::parse_loose(self.words.rest("the mission")?)
                    .map_err(bad)?,
                then,
            },
            "formation" => {
                ForceCommand::Formation(self.name()?, self.words.read("the formation", from_text)?)
            }
            "release" => ForceCommand::Release(self.name()?),
            "roe" => ForceCommand::Roe(self.name()?, self.words.read("the rule", from_text)?),
            "fire" => ForceCommand::Fire {
                entity: self.name()?,
                target: self.words.take("the target")?.trim().to_owned(),
                then,
            },
            "barrage" => ForceCommand::Barrage(self.barrage()?),
            "contacts" => ForceCommand::Contacts(self.name()?),
            "place" => ForceCommand::Place {
                entity: self.name()?,
                at: self.position()?,
                heading_rad: self
                    .words
                    .option(&["heading"])?
                    .map(|_| self.angle())
                    .transpose()?,
            },
            "damage" => {
                ForceCommand::Damage(self.name()?, self.words.read("the level", from_text)?)
            }
            "repair" => ForceCommand::Damage(self.name()?, Damage::None),
            "resupply" => ForceCommand::Resupply(self.name()?),
            _ => return Ok(None),
        }))
    }

    fn unit(&mut self) -> Result<UnitEntry, Refusal> {
        let name = check_name(self.words.take("the name")?)
            .map_err(bad)?
            .to_owned();
        let template = self
            .world
            .catalog
            .template(self.words.take("the template")?);
        let template = template.map_err(|cause| Refusal::of(Code::NoSuchTemplate, cause))?;
        let at = self.words.peek().and_then(|word| word.parse().ok());
        self.position()?;
        let mut entry = UnitEntry {
            name,
            template: Some(template.name.clone()),
            at,
            ..UnitEntry::default()
        };
        while let Some(option) = self
            .words
            .option(&["heading", "force", "parent", "formation"])?
        {
            match option {
                "heading" => entry.heading = Angle(self.angle()?),
                "force" => entry.force = Some(self.words.read("the force", from_text)?),
                "parent" => entry.parent = Some(self.words.take("the parent")?.to_owned()),
                _ => entry.formation = Some(self.words.read("the formation", from_text)?),
            }
        }
        Ok(entry)
    }

    fn barrage(&mut self) -> Result<Barrage, Refusal> {
        let catalog = &self.world.catalog;
        let mut barrage = Barrage {
            order: 0,
            at: self.position()?,
            radius_m: 30.0,
            munition: catalog.shell(),
            rounds: 6,
        };
        while let Some(option) = self.words.option(&["rounds", "radius", "munition"])? {
            let words = &mut self.words;
            match option {
                "rounds" => {
                    let rounds =
                        |word: &str| within(whole_number(word)? as f64, 1.0..=1_000.0, "rounds");
                    barrage.rounds = words.read("the number of rounds", rounds)? as u16;
                }
                "radius" => {
                    barrage.radius_m = words.read("the radius", |word| {
                        within(parse_number(word)?, 0.0..=5_000.0, "m")
                    })?
                }
                _ => {
                    barrage.munition =
                        words.read("the munition", |word| catalog.find_munition(word))?
                }
            }
        }
        Ok(barrage)
    }
}
