//! A mutant as a patch, as class files and as a JAR.

use std::process::Command;

use jarlab_fixtures::{Files, jdk_tool};
use jarlab_mutation::{Catalogue, FieldUse, MutantId};
use jarlab_program::StoredFile;
use jarlab_program::bytecode::{Body, disassemble};

use crate::{FOR_8, FOR_25, Project, mutant_at, mutants_in, open, settings};

fn patched(catalogue: &Catalogue, id: MutantId) -> Vec<String> {
    let patch = catalogue.patch(id).unwrap();
    let sites: Vec<_> = patch
        .substitutions
        .iter()
        .map(|it| (it.method, it.at))
        .collect();
    assert_eq!(
        sites,
        catalogue
            .sites(catalogue.list.mutant(id).location)
            .instructions
    );
    let words = |it| disassemble(it, &Body::default(), &patch.definition.pool);
    patch
        .substitutions
        .iter()
        .map(|it| it.with.iter().map(words).collect::<Vec<_>>().join("; "))
        .collect()
}

#[test]
fn a_patch_changes_every_copy() {
    let catalogue = FOR_25.catalogue(false);
    let at = |class, line| patched(&catalogue, mutant_at(&catalogue, class, line));
    assert_eq!(
        at("classic.Updates", "hits++"),
        ["read Updates.misses", "write Updates.misses"]
    );
    assert_eq!(
        at("classic.Initialisers", "private int third"),
        ["read Initialisers.second"; 2]
    );
    assert_eq!(at("classic.Finally", "closed++").len(), 2 * 4);
    assert_eq!(
        at("classic.Constants", "return other.used"),
        ["call Object.getClass(); discard; push 1099511627776L"]
    );
}

#[test]
fn a_patch_does_an_accessors_work() {
    let catalogue = FOR_8.catalogue(false);
    let at = |line| {
        patched(
            &catalogue,
            mutant_at(&catalogue, "classic.Updates$Inner", line),
        )
    };
    assert_eq!(at("return hits"), ["read Updates.misses"]);
    assert_eq!(at("misses = 3"), ["duplicate; write Updates.hits"]);
    assert_eq!(
        at("total += 2"),
        [
            "store local 2; read Updates.peak; load local 2; long + long; duplicate; write Updates.peak"
        ]
    );
}

#[test]
fn a_field_swap_says_what_each_site_does() {
    let catalogue = FOR_8.catalogue(false);
    let uses = |class, line| {
        catalogue
            .field_swap(mutant_at(&catalogue, class, line))
            .map(|it| it.uses)
    };
    assert_eq!(
        uses("classic.Updates", "hits++"),
        Some(vec![FieldUse::Read, FieldUse::Write])
    );
    assert_eq!(
        uses("classic.Updates$Inner", "hits++"),
        Some(vec![FieldUse::Other])
    );
    assert_eq!(
        uses("classic.Updates$Inner", "misses = 3"),
        Some(vec![FieldUse::Write])
    );
    assert_eq!(uses("classic.Constants", "return other.used"), None);
    assert_eq!(uses("classic.Arguments", "sum(values)"), None);
    let swap = catalogue
        .field_swap(mutant_at(&catalogue, "classic.Updates", "total++"))
        .unwrap();
    assert_eq!(
        (
            &*swap.original.name,
            &*swap.replacement.name,
            swap.is_static
        ),
        ("total", "peak", true)
    );
}

#[test]
fn an_accessor_is_added_only_if_it_is_missing() {
    let catalogue = FOR_8.catalogue(false);
    let changed = |class, line| {
        catalogue
            .class_files(mutant_at(&catalogue, class, line))
            .into_iter()
            .map(|it| it.0)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        changed("classic.Updates$Inner", "return hits"),
        ["classic/Updates$Inner", "classic/Updates"]
    );
    assert_eq!(
        changed("classic.Nesting$1", "return down()"),
        ["classic/Nesting$1", "classic/Nesting"]
    );
    let both = "class A { private int a, b; class B { int sum() { return a + b; } } }";
    let catalogue =
        Project::compile(Files::new().with("A.java", both), &["--release", "8"]).catalogue(false);
    assert_eq!(catalogue.class_files(MutantId(0)).len(), 1);
}

#[test]
fn a_jar_runs_on_hotspot_with_its_resources_and_without_its_signature() {
    let text = "public class Main {
        private static final long FIXED = 7;
        private static long seen = 1;
        private int one() { return 1; }
        public int two() { return 2; }
        class Inner { java.util.function.IntSupplier get() { return Main.this::two; } }
        public static void main(String[] a) {
            System.out.print(seen + \" \" + new Main().new Inner().get().getAsInt() + \" \" + (Main.class.getResource(\"a.txt\") != null));
        }
    }";
    let classes = Files::new()
        .with("Main.java", text)
        .compile(&["--release", "8"]);
    let signed = classes
        .with("a.txt", "")
        .with("META-INF/KEY.SF", "")
        .with("META-INF/key.rsa", "")
        .with("META-INF/MANIFEST.MF", "Main-Class: Main\n");
    let catalogue = Catalogue::new(
        &open(&Files::new().with("app.jar", signed.zip())),
        &settings(true),
    )
    .unwrap();
    let output = |class, method| {
        let jar = catalogue.jar(mutants_in(&catalogue, class, method)[0]);
        let entries = StoredFile::list("", &jar.clone().into()).unwrap();
        assert_eq!(
            entries.iter().map(|it| it.path()).collect::<Vec<_>>(),
            [
                "META-INF/MANIFEST.MF",
                "Main$Inner.class",
                "Main.class",
                "a.txt"
            ]
        );
        let folder = Files::new().with("mutant.jar", jar).write();
        let output = Command::new(jdk_tool("java"))
            .arg("-jar")
            .arg(folder.path().join("mutant.jar"))
            .output()
            .unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert_eq!(output("Main", "main"), "7 2 true");
    assert_eq!(output("Main$Inner", "get"), "1 1 true");
}
