//! The graphs of the Java sources in `tests/fixtures/dependencies`.

mod counts;
mod damage;
mod dynamic;
mod mentions;
mod nesting;

use std::sync::LazyLock;

use jarlab_fixtures::Files;
use jarlab_order::extraction::{Evidence, Extraction, Options, extract};
use jarlab_order::graph::{ClassId, Edge, Kind};
use jarlab_program::{InputFile, Program};

static NEW: LazyLock<Files> = LazyLock::new(|| Files::fixture("dependencies").compile(&["-g"]));

/// With accessors instead of nest mates.
static OLD: LazyLock<Files> = LazyLock::new(|| {
    let sources = Files::fixture("dependencies").only(|path| !path.starts_with("modern/"));
    sources.compile(&["-g", "--release", "8"])
});

fn unfolded() -> Options {
    Options {
        fold_nested: false,
        ..Options::default()
    }
}

struct Analysed {
    program: Program,
    extraction: Extraction,
}

impl Analysed {
    /// Checks on the way that the evidence for every edge agrees with its counts.
    fn new(classes: &Files, options: &Options) -> Analysed {
        let input = |(path, bytes): &(String, Vec<u8>)| InputFile::new(path.clone(), bytes.clone());
        let program = Program::open(&classes.0.iter().map(input).collect::<Vec<_>>()).unwrap();
        let extraction = extract(&program, options);
        for edge in extraction.graph.edges() {
            let evidence = extraction.evidence(&program, edge.from, edge.to);
            let declared = evidence
                .mentions
                .iter()
                .filter(|it| it.how.declares_attribute());
            assert_eq!(
                declared.count() + evidence.fields.len(),
                edge.attributes as usize
            );
            assert_eq!(evidence.methods.len(), edge.methods as usize);
            assert!(!evidence.mentions.is_empty());
        }
        Analysed {
            program,
            extraction,
        }
    }

    /// One package, as each compiler setting writes it.
    fn both(package: &str, options: &Options) -> [Analysed; 2] {
        [&NEW, &OLD]
            .map(|classes| Analysed::new(&classes.only(|path| path.starts_with(package)), options))
    }

    fn names(&self) -> Vec<&str> {
        self.extraction
            .graph
            .classes()
            .iter()
            .map(|class| class.simple_name())
            .collect()
    }

    fn id(&self, name: &str) -> ClassId {
        let index = self.names().iter().position(|&it| it == name);
        ClassId(index.unwrap_or_else(|| panic!("no class {name}")) as u32)
    }

    fn members(&self, name: &str) -> Option<u32> {
        self.extraction.graph.class(self.id(name)).members
    }

    /// The kind, A and M.
    fn edge(&self, from: &str, to: &str) -> Option<(Kind, u32, u32)> {
        let graph = &self.extraction.graph;
        let Edge {
            kind,
            attributes,
            methods,
            ..
        } = *graph.edge(graph.find_edge(self.id(from), self.id(to))?);
        Some((kind, attributes, methods))
    }

    fn evidence(&self, from: &str, to: &str) -> Evidence {
        self.extraction
            .evidence(&self.program, self.id(from), self.id(to))
    }

    /// Each as `how | member | line | detail`.
    fn mentions(&self, from: &str, to: &str) -> Vec<String> {
        let mentions = self.evidence(from, to).mentions.into_iter();
        mentions
            .map(|it| {
                let line = it.line.map(|line| line.to_string()).unwrap_or_default();
                [
                    it.how.name(),
                    &it.member.unwrap_or_default(),
                    &line,
                    &it.detail,
                ]
                .join(" | ")
            })
            .collect()
    }
}
