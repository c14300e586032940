use jarlab_fixtures::Files;
use jarlab_mutation::Catalogue;

use crate::{FOR_8, FOR_25, Project, mutant_at, mutants_in};

fn changed_lines(catalogue: &Catalogue, class: &str, method: &str) -> Vec<String> {
    let after = |id| {
        catalogue
            .diff(id)
            .after()
            .split(" //")
            .next()
            .unwrap()
            .trim()
            .to_owned()
    };
    mutants_in(catalogue, class, method)
        .into_iter()
        .map(after)
        .collect()
}

fn with_spelling(change: impl Fn(&str) -> String) -> Project {
    let text = change(str::from_utf8(FOR_25.sources.get("classic/Spelling.java")).unwrap());
    Project {
        sources: Files::new().with("classic/Spelling.java", text),
        classes: FOR_25.classes.only(|it| it.contains("Spelling")),
    }
}

#[test]
fn names_are_found_among_comments_strings_variables_and_lines() {
    FOR_8.assert_as_annotated("classic/Spelling");
    FOR_25.assert_as_annotated("classic/Spelling");
}

#[test]
fn a_shadowed_name_is_qualified_and_no_other() {
    let catalogue = FOR_25.catalogue(false);
    let lines = |method| changed_lines(&catalogue, "classic.Spelling", method);
    assert_eq!(lines("<init>"), ["this.y = x;"]);
    assert_eq!(lines("shadowed"), ["return this.y + y;"]);
    assert_eq!(
        lines("shadowedStatic"),
        ["return Spelling.größe + values.length + größe;"]
    );
    assert_eq!(
        lines("noLongerShadowed"),
        [
            "this.y += y;",
            "IntBinaryOperator add = (y, z) -> this.y + y;",
            "return y;"
        ]
    );
    assert_eq!(
        changed_lines(&catalogue, "classic.Nesting$1", "<init>"),
        ["private int right = Nesting.this.right;"]
    );
}

#[test]
fn a_static_update_that_is_spelled_out_changes_both_names() {
    let catalogue = FOR_25.catalogue(false);
    let diff = catalogue.diff(mutant_at(
        &catalogue,
        "classic.Updates",
        "total = total * 2",
    ));
    assert_eq!(
        (&diff.before[diff.span], &*diff.replacement),
        ("total = total", "peak = peak")
    );
}

#[test]
fn any_line_ending_gives_the_same_diffs() {
    let diffs = |ending: &str| {
        let catalogue = with_spelling(|text| text.replace('\n', ending)).catalogue(false);
        catalogue
            .list
            .ids()
            .map(|id| catalogue.diff(id))
            .collect::<Vec<_>>()
    };
    assert!(diffs("\n").iter().all(|it| it.source.is_some()));
    assert_eq!(diffs("\r\n"), diffs("\n"));
    assert_eq!(diffs("\r"), diffs("\n"));
}

#[test]
fn a_source_that_does_not_match_is_not_shown() {
    let catalogue =
        with_spelling(|text| text.replace("return x + y;", "return x + x;")).catalogue(false);
    let diff = catalogue.diff(mutants_in(&catalogue, "classic.Spelling", "shadowed")[0]);
    assert_eq!(
        (diff.source, diff.line, &*diff.before),
        (None, Some(16), "read Spelling.x")
    );
}

#[test]
fn a_source_that_is_cut_anywhere_gives_a_diff() {
    let whole = FOR_25.sources.get("classic/Spelling.java").len();
    for length in (0..whole).step_by(23) {
        for keeps_start in [true, false] {
            let cut = |text: &str| {
                text.char_indices()
                    .filter(|&(at, it)| it == '\n' || (at < length) == keeps_start)
                    .map(|it| it.1)
                    .collect()
            };
            let catalogue = with_spelling(cut).catalogue(false);
            assert!(
                catalogue
                    .list
                    .ids()
                    .all(|id| catalogue.diff(id).after() != catalogue.diff(id).before)
            );
        }
    }
}

#[test]
fn an_empty_list_names_its_package_unless_that_is_imported() {
    for (imports, value) in [("List", "java.util.Collections"), ("*", "Collections")] {
        let text = format!(
            "import java.util.{imports};\nclass Box {{ List<Box> all; List<Box> all() {{\nreturn all;\n}} }}"
        );
        let sources = Files::new().with("Box.java", text);
        let classes = sources.compile(&["-g"]);
        let catalogue = Project { sources, classes }.catalogue_of("return_empty");
        let lines = Vec::from_iter(catalogue.list.ids().map(|id| catalogue.diff(id).after()));
        assert_eq!(lines, [format!("return {value}.emptyList();")]);
    }
}
