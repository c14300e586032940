//! Finds the annotation processors of some sources. `java/jarlab/Processors.java` loads them.

use bytes::Bytes;
use jarlab_builds::read_text;
use jarlab_builds::{Half, Kind, Module, Needs, Processing, Rank};
use jarlab_program::{Program, Role, StoredClass, StoredFile};
use rustc_hash::FxHashSet;

use crate::dropped::parts;
use crate::lombok::{self, Lombok};
use crate::{Layout, Options, Output, places, resources};

const SERVICE: &str = "javax.annotation.processing.Processor";
const SERVICE_FILE: &str = "META-INF/services/javax.annotation.processing.Processor";
/// Words that suggest a processor, in the name of a library whose JAR is missing.
const PROCESSOR_NAMES: [&str; 5] = ["-apt", "compiler", "modelgen", "processor", "value"];

/// A JAR or a folder on the processors' class path.
#[derive(Clone, Debug)]
pub(crate) struct Root {
    pub jar: Option<Bytes>,
    /// The files, by path. A JAR's classes are not among them.
    pub files: Vec<(String, StoredFile)>,
}

impl Root {
    pub fn file(&self, path: &str) -> Option<&StoredFile> {
        self.files.iter().find(|it| it.0 == path).map(|it| &it.1)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Processors {
    /// The processors' classes, but for Lombok's.
    pub(crate) names: Vec<String>,
    /// The roots that hold processors come first. The whole class path follows, since a JAR that was dropped without
    /// its POM does not tell what it needs.
    pub(crate) roots: Vec<Root>,
    /// What a build has copied to the output by the time that it compiles, by path.
    pub(crate) resources: Vec<(String, StoredFile)>,
    /// Lombok's set-up, which is `None` if processing is off.
    pub(crate) lombok: Option<Lombok>,
}

/// What the sources of one project can draw on.
pub(crate) struct ProcessorContext<'a> {
    pub program: &'a Program,
    pub layout: &'a Layout,
    /// What this build has compiled, each with its folder and its role.
    pub compiled: Vec<(String, Role, &'a Output)>,
    pub folder: &'a str,
    pub kind: Kind,
    /// The half is `None` for sources of no module.
    pub half: Option<&'a Half>,
}

/// A JAR or a folder of classes, dropped or compiled here.
struct Entry<'a> {
    /// What the places of the entry's files start with.
    prefix: String,
    role: Role,
    dropped: &'a [StoredClass],
    compiled: Option<&'a Output>,
}

impl Entry<'_> {
    fn name(&self) -> &str {
        self.prefix.strip_suffix("!/").unwrap_or(&self.prefix)
    }

    fn is_jar(&self) -> bool {
        places::java_archive(&self.prefix) == Some(self.name())
    }
}

impl Processors {
    /// The processors for a test's source at `place`, which need not exist.
    pub fn of(program: &Program, layout: &Layout, place: &str) -> Processors {
        let owner = layout.half_at(place);
        let surroundings = ProcessorContext {
            program,
            layout,
            compiled: Vec::new(),
            folder: owner.map_or(place, |it| &it.0.folder),
            kind: owner.map_or(Kind::Tests, |it| it.1.kind),
            half: owner.map(|it| it.1),
        };
        surroundings.processors(&layout.options_for(place))
    }
}

impl<'a> ProcessorContext<'a> {
    pub fn processors(&self, options: &Options) -> Processors {
        if options.processing == Processing::Off {
            return Processors::default();
        }
        let entries = self.entries();
        let (path, class_path) = self.paths(&entries);
        let (mut names, mut offering, mut lombok) = (Vec::new(), Vec::new(), None);
        for &entry in &path {
            let offered = self.offered_by(entry);
            if offered.iter().any(|it| lombok::is_processor(it)) {
                lombok.get_or_insert_with(|| self.root(entry));
            } else if !offered.is_empty() {
                offering.push(entry);
            }
            names.extend(offered);
        }
        if let Processing::Named(named) = &options.processing {
            names.clone_from(named);
        }
        let mut known = FxHashSet::default();
        names.retain(|it| !lombok::is_processor(it) && known.insert(it.clone()));
        let mut processors = Processors {
            lombok: Some(Lombok::of(lombok.as_ref(), self.layout, self.folder)),
            ..Processors::default()
        };
        if !names.is_empty() {
            let mut known = FxHashSet::default();
            let all = offering.into_iter().chain(path).chain(class_path);
            let all = all.filter(|it| known.insert((&it.prefix, it.compiled.is_some())));
            processors.roots = all.map(|it| self.root(it)).collect();
            processors.resources = self.half.map_or(Vec::new(), |it| self.resources(it));
            processors.names = names;
        }
        processors
    }

    /// Whether processors other than Lombok are at hand, and none that the build names is missing.
    pub fn can_generate(&self, options: &Options) -> bool {
        !self.half.is_some_and(lacks_processor) && !self.processors(options).names.is_empty()
    }

    fn entries(&self) -> Vec<Entry<'a>> {
        let compiled = self.compiled.iter().map(|(folder, role, output)| Entry {
            prefix: folder.clone(),
            role: *role,
            dropped: &[],
            compiled: Some(output),
        });
        let prefix_of = |class: &StoredClass| {
            let place = class.place();
            let prefix = place.strip_suffix(&format!("{}.class", class.name()))?;
            Some(prefix.split("META-INF/versions/").next()?.to_owned())
        };
        let dropped = parts(self.program).filter_map(|(id, part)| {
            let dropped = self.program.classes_of(id);
            Some(Entry {
                prefix: dropped.iter().find_map(prefix_of)?,
                role: part.role,
                dropped,
                compiled: None,
            })
        });
        compiled.chain(dropped).collect()
    }

    /// Where processors are looked for, and the class path.
    fn paths<'e>(&self, entries: &'e [Entry<'a>]) -> (Vec<&'e Entry<'a>>, Vec<&'e Entry<'a>>) {
        let ranked = |needs: Option<&Needs>| {
            let rank = |it: &Entry| self.layout.rank(self.folder, needs, it.name(), it.role);
            let mut ranked = Vec::from_iter(entries.iter().filter_map(|it| Some((rank(it)?, it))));
            ranked.sort_by_key(|it| it.0);
            ranked
        };
        let class_path = ranked(self.half.map(|it| &it.needs));
        let stated = self.half.and_then(|it| it.processor_path.as_ref());
        let mut path = stated.map_or_else(|| class_path.clone(), |it| ranked(Some(it)));
        path.retain(|(rank, entry)| match (stated, rank) {
            (_, Rank::NeededModule(_)) => true,
            (Some(needs), _) => needs.jars.iter().any(|it| it == entry.name()),
            // A processor does not run on its own sources.
            (None, Rank::OwnClasses) => self.kind == Kind::Tests || entry.is_jar(),
            (None, Rank::OwnTests | Rank::OtherTests) => false,
            (None, _) => true,
        });
        let [path, class_path] =
            [path, class_path].map(|it| it.into_iter().map(|it| it.1).collect());
        (path, class_path)
    }

    /// The module whose application this is.
    fn module_of(&self, entry: &Entry) -> Option<&'a Module> {
        (entry.role == Role::Application && !entry.is_jar())
            .then(|| self.layout.module_at(&entry.prefix))?
    }

    fn offered_by(&self, entry: &Entry) -> Vec<String> {
        let (documents, module) = (&self.layout.documents.0, self.module_of(entry));
        let folders = module.iter().flat_map(|it| &it.halves[0].resources);
        let folders = folders.map(|it| &it.tree.folder).chain([&entry.prefix]);
        let dropped = folders.filter_map(|it| documents.get(&format!("{it}{SERVICE_FILE}")));
        let written = self.written(entry).filter(|it| it.0 == SERVICE_FILE);
        let mut names =
            Vec::from_iter(module.and_then(|it| it.services.get(SERVICE)).cloned()).concat();
        for file in dropped.cloned().chain(written.map(|it| it.1)) {
            let text = read_text(&file).unwrap_or_default();
            let lines = text.lines().filter_map(|it| it.split('#').next());
            names.extend(lines.map(|it| it.trim().to_owned()));
        }
        names.retain(|it| !it.is_empty());
        names
    }

    /// The resources that this build or an earlier one here has put beside its classes, by path.
    fn written(&self, entry: &Entry) -> impl Iterator<Item = (String, StoredFile)> {
        let generated = entry.compiled.into_iter().flat_map(|it| &it.resources);
        let generated = generated.map(|it| (it.0.clone(), StoredFile::new(&it.0, it.1.clone())));
        let overlaid = self.program.overlaid_files().iter();
        generated.chain(overlaid.filter_map(|(place, file)| {
            Some((place.strip_prefix(&entry.prefix)?.to_owned(), file.clone()))
        }))
    }

    fn resources(&self, half: &Half) -> Vec<(String, StoredFile)> {
        let copies = resources::all(self.layout, &half.resources, "");
        copies.into_iter().map(|it| it.into_file()).collect()
    }

    fn root(&self, entry: &Entry) -> Root {
        let jar = entry.is_jar().then(|| self.program.archive(entry.name()));
        let (jar, mut files) = (jar.flatten().cloned(), Vec::new());
        if jar.is_none() {
            let compiled = entry.compiled.into_iter().flat_map(|it| &it.classes);
            let classes = compiled
                .map(|it| {
                    (
                        it.name.as_str(),
                        StoredFile::new(&it.name, it.bytes.clone()),
                    )
                })
                .chain(entry.dropped.iter().map(|it| (it.name(), it.file())));
            files.extend(classes.map(|(name, file)| (format!("{name}.class"), file)));
            files.extend(self.written(entry));
            files.extend(
                (self.module_of(entry).iter()).flat_map(|it| self.resources(&it.halves[0])),
            );
        }
        let documents = self.layout.documents.under(&entry.prefix);
        files.extend(documents.map(|it| (it.0[entry.prefix.len()..].to_owned(), it.1.clone())));
        Root { jar, files }
    }
}

/// Whether the build names one that is neither among the files nor bundled.
pub(crate) fn lacks_processor(half: &Half) -> bool {
    match &half.processor_path {
        Some(path) => (path.missing.iter()).any(|it| it.group != "org.projectlombok"),
        None => (half.needs.missing.iter())
            .any(|it| PROCESSOR_NAMES.iter().any(|word| it.name.contains(word))),
    }
}
