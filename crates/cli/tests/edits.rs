//! A project's edited tests, on its own files and on later builds.

mod support;

use jarlab_engine::InputFile;
use jarlab_engine::choices::Choices;
use jarlab_engine::editing::{Compiler, CompilerEvent, Edits, FileChoice};
use jarlab_engine::testing::Packs;
use jarlab_fixtures::{Files, bundled_jars, runtime_pack};
use jarlab_store::{CHOICES, EDITS, pack, write_choices, write_edits};
use serde_json::Value;

const TEST: &str =
    "@Test public void resets() { meter.add(3); meter.reset(); assertEquals(0, meter.total()); }";

/// With one more test in `MeterTest`.
fn edited(files: &[InputFile]) -> Edits {
    let mut compiler =
        Compiler::open(files.to_vec(), Default::default(), Packs::default()).unwrap();
    let choice = FileChoice::ForMutant {
        class: "gauge.Meter".to_owned(),
        reaching: Vec::new(),
    };
    let (original, mut edits) = (
        compiler.sources.choose(choice, &[]).unwrap(),
        Edits::default(),
    );
    edits.set_origin(&original);
    edits.set_draft(&original.file, Some(original.text.replace("// More", TEST)));
    compiler.start(edits.drafts.clone(), Default::default());
    while let Some(event) = compiler.advance() {
        match event {
            CompilerEvent::NeedsPacks(names) => (names.iter())
                .for_each(|name| compiler.supply(InputFile::new(name, runtime_pack(name)))),
            CompilerEvent::Done(outcome) => edits.applied = outcome.unwrap(),
            CompilerEvent::Working => {}
        }
    }
    edits
}

#[test]
fn edits_count_until_a_later_build_has_its_own_text_for_their_file() {
    let sources = Files::fixture("editing");
    let jars = bundled_jars(&["junit4", "runner"]);
    let classes = sources.clone().with_tree("", &jars).compile(&["-g"]);
    let is_application = |path: &str| path.ends_with("/Meter.class");
    let built = sources
        .with_tree("target/classes/", &classes.only(is_application))
        .with_tree(
            "target/test-classes/",
            &classes.only(|it| !is_application(it)),
        );
    let own = Files::new().with_tree("meter/", &built).0.into_iter();
    let own = Vec::from_iter(own.map(|(path, bytes)| InputFile::new(&path, bytes)));
    let documents = [
        (CHOICES, write_choices(&Choices::default())),
        (EDITS, write_edits(&edited(&own))),
    ];
    let documents = documents.map(|(name, bytes)| (name.to_owned(), bytes));
    let source = "src/test/java/gauge/MeterTest.java";
    let folder = (Files::new()
        .with_tree("renamed/", &built)
        .with_tree("changed/", &built)
        .with_tree("deleted/", &built.only(|it| !it.contains("/MeterTest."))))
    .with(
        &format!("changed/{source}"),
        [built.get(source), b"\n"].concat(),
    )
    .with(
        "meter.jarlab",
        pack("meter", &own, &documents.into()).unwrap().bytes,
    )
    .write();
    let mutate = |arguments: &str| {
        let mut command = support::command();
        command
            .current_dir(&folder)
            .args(["mutate", "--json", "--jobs", "1"]);
        let run = command.args(arguments.split(' ')).output().unwrap();
        let report: Value =
            serde_json::from_slice(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
        (
            report["counts"]["killed"].as_u64().unwrap(),
            String::from_utf8(run.stderr).unwrap(),
        )
    };
    let (killed, said) = mutate("--project meter.jarlab");
    assert!(said.contains("edits count: 1 test file"), "{said}");
    assert_eq!(mutate("renamed --project meter.jarlab").0, killed);
    let (unedited, said) = mutate("changed --project meter.jarlab");
    assert!(
        said.contains("Left out: the edit of gauge/MeterTest.java"),
        "{said}"
    );
    assert!(unedited < killed);
    let (fewer, said) = mutate("deleted --project meter.jarlab");
    assert!(
        said.contains("Left out: the edit") && fewer < unedited,
        "{said}"
    );
}
