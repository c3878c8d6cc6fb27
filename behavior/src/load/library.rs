//! Loads files into a library. Declarations are read first, so that files can use each other's
//! names in any order.

use super::behaviors::{self, MODELS};
use super::checks::{self, Origins};
use super::declarations::{self, check_room, declare};
use super::document::{self, Checked, Node, Problem, Report, Spot};
use super::hosts_names::keep_apart;
use super::inference::inference;
use super::source::{Diagnostic, LoadError, Source};
use crate::limits::{DIAGNOSTICS, TRANSITIONS};
use crate::program::Library;
use crate::vocabulary::Vocabulary;

/// The format of behaviour files.
const VERSION: f64 = 1.0;

/// The words of the language that no file can define. A word that the language gains later is not
/// added here, as an older file may have a behaviour of that name.
const FIRST_WORDS: &str = "wait wait_until send become fail finish retry resume rethrow done after \
    elapsed time error error_code received content sender is explain chance \
    random pick abs min max clamp floor round sqrt sin cos distance bearing \
    offset inside center length contains append without";

const SECTIONS: [&str; 13] = [
    "version",
    "overrides",
    "descriptors",
    "variables",
    "blackboard",
    "messages",
    "machine",
    "rules",
    "plans",
    "script",
    "inference",
    "net",
    "defaults",
];

impl Library {
    /// Checks and compiles behaviour files.
    pub fn load(vocabulary: Vocabulary, sources: &[Source]) -> Result<Self, LoadError> {
        Self::check(vocabulary, sources).map(|(library, _)| library)
    }

    /// Loads the files as [`load`](Self::load) does, and also returns warnings. A warning names a
    /// state that cannot be reached, or a call for which some agents have no variant.
    pub fn check(
        vocabulary: Vocabulary,
        sources: &[Source],
    ) -> Result<(Self, Vec<Diagnostic>), LoadError> {
        let fingerprint = fingerprint(&vocabulary, sources);
        let mut loader = Loader {
            library: Self {
                vocabulary,
                fingerprint,
                hosts_files: sources.iter().map(|it| it.replaceable).collect(),
                ..Self::default()
            },
            sources,
            report: Report::default(),
            defined: Vec::new(),
        };
        let origins = loader.load();
        let diagnose = |mut problems: Vec<Problem>| {
            problems.sort();
            problems.dedup();
            let first = problems.iter().take(DIAGNOSTICS);
            first
                .map(|it| sources[it.spot.file].diagnose(it.spot.offset, &it.message))
                .collect()
        };
        if !loader.report.0.is_empty() {
            return Err(LoadError {
                mistakes: diagnose(loader.report.0),
            });
        }
        let warnings = diagnose(checks::warnings(&loader.library, &origins));
        Ok((loader.library, warnings))
    }
}

struct Loader<'a> {
    /// The library that is being built.
    library: Library,
    /// The files.
    sources: &'a [Source],
    /// The mistakes.
    report: Report,
    /// The names of the behaviours, nets and inferences so far, and where each is defined.
    defined: Vec<(String, Spot)>,
}

impl Loader<'_> {
    fn load(&mut self) -> Vec<Origins> {
        let files = self.sources.iter().enumerate();
        let mut files: Vec<_> = files
            .filter_map(|(at, it)| self.report.keep(read(at, it)))
            .collect();
        let kept_apart = keep_apart(&mut files, self.sources, &mut self.library);
        self.report.keep(kept_apart);
        self.declare_data(&files);
        let mut drafts = Vec::new();
        // A file that adds variants may come before the file that defines their behaviour.
        for extensions in [false, true] {
            for (file, model) in files
                .iter()
                .flat_map(|file| MODELS.iter().map(move |it| (file, it)))
            {
                self.each(std::slice::from_ref(file), model.section, |loader, node| {
                    if behaviors::is_extension(node) != extensions {
                        return Ok(());
                    }
                    let mut known = loader.library.behaviors.iter();
                    if !extensions || known.all(|it| it.name != node.key) {
                        loader.define(node)?;
                    }
                    behaviors::declare(
                        model,
                        node,
                        &mut loader.library,
                        &mut drafts,
                        loader.sources,
                    )
                });
            }
        }
        self.each(&files, "defaults", |loader, node| {
            behaviors::change_defaults(node, &mut loader.library, &mut drafts)
        });
        // Stop here, or every use of a faulty declaration would be reported as a further mistake.
        if !self.report.0.is_empty() {
            return Vec::new();
        }
        let (mut origins, mut transitions) = (Vec::new(), 0);
        for draft in drafts {
            if self.report.is_full() {
                break;
            }
            let body = draft.compile(&self.library, self.sources, &mut self.report);
            let states = body.variant.states.iter();
            transitions += states.map(|state| state.transitions.len()).sum::<usize>();
            if let Some(spot) = body.spots.first().filter(|_| transitions > TRANSITIONS) {
                let message = format!("the files pass the limit of {TRANSITIONS} transitions here");
                self.report.0.push(spot.problem(message));
                break;
            }
            origins.push(Origins {
                states: body.spots,
                calls: body.calls,
            });
            let variant = body.variant;
            self.library.behaviors[variant.behavior]
                .variants
                .push(self.library.variants.len());
            self.library.variants.push(variant);
        }
        origins
    }

    fn declare_data(&mut self, files: &[Node]) {
        self.each(files, "descriptors", |it, node| {
            declarations::descriptor(node, &mut it.library.trees)
        });
        self.each(files, "variables", |it, node| {
            let variable = declarations::variable(node, "", &it.library)?;
            declare(&mut it.library.variables, variable, node)
        });
        self.each(files, "messages", |it, node| {
            let message = declarations::message(node, &it.library)?;
            declare(&mut it.library.messages, message, node)
        });
        self.each(files, "blackboard", |it, board| {
            let prefix = format!("{}.", board.name()?);
            board.entries()?.iter().try_for_each(|node| {
                let entry = declarations::variable(node, &prefix, &it.library)?;
                declare(&mut it.library.shared, entry, node)
            })
        });
        self.each(files, "net", |it, node| {
            it.define(node)?;
            it.library
                .nets
                .push((node.key.clone(), declarations::net(node)?));
            Ok(())
        });
        self.each(files, "inference", |it, node| {
            it.define(node)?;
            let inference = inference(node, &it.library)?;
            it.library.inferences.push(inference);
            Ok(())
        });
    }

    /// Reads every entry of a section, in every file.
    fn each<'n>(
        &mut self,
        files: &'n [Node],
        section: &str,
        mut read: impl FnMut(&mut Self, &'n Node) -> Checked,
    ) {
        for file in files {
            for node in self.report.keep(file.section(section)).unwrap_or_default() {
                let result = read(self, node);
                self.report.keep(result);
            }
        }
    }

    /// Claims a name for something that can be called.
    fn define(&mut self, node: &Node) -> Checked {
        let name = node.name()?;
        // Any other word can be hidden, so that a file goes on working when words are added.
        if FIRST_WORDS.split(' ').any(|word| word == name) {
            return Err(node.spot.problem(format!(
                "`{name}` is already a word of the language; choose another name"
            )));
        }
        if let Some((_, spot)) = self.defined.iter().rfind(|it| it.0 == name) {
            let source = &self.sources[spot.file];
            if !source.replaceable || spot.file == node.spot.file {
                return Err(node.spot.problem(format!(
                    "`{name}` is already defined at {}:{}",
                    source.name(),
                    spot.line
                )));
            }
            // Compiled code may refer to the replaced net or inference by its index. So it stays in
            // the list, with an empty name that no code can call.
            let nets = self.library.nets.iter_mut().map(|it| &mut it.0);
            let inferences = self.library.inferences.iter_mut().map(|it| &mut it.name);
            nets.chain(inferences)
                .filter(|it| *it == name)
                .for_each(String::clear);
        }
        check_room(self.defined.len(), node)?;
        self.defined.push((name.to_owned(), node.spot));
        Ok(())
    }
}

fn read(file: usize, source: &Source) -> Checked<Node> {
    let root = document::parse(file, source.text())?;
    if let Some(version) = root.get("version")
        && version.number()? != VERSION
    {
        return Err(version.value_spot.problem(format!(
            "this build reads behaviour files of version {VERSION}"
        )));
    }
    root.allow(&SECTIONS)?;
    Ok(root)
}

/// Hashes the vocabulary and the files with FNV-1a, which gives the same hash in every build.
fn fingerprint(vocabulary: &Vocabulary, sources: &[Source]) -> u64 {
    let words = vocabulary.words.iter().map(|word| word.signature());
    let texts = words.chain(sources.iter().map(Source::text));
    texts
        .flat_map(|text| text.bytes().chain([0]))
        .fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
        })
}
