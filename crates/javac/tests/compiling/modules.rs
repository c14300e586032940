//! Builds of several modules, of which some do not compile.

use jarlab_javac::Failure;

use crate::*;

/// Each module has the dependencies beside it.
fn reactor(modules: &[(&str, &[&str])], plugins: &str) -> Files {
    let listed = String::from_iter(
        modules
            .iter()
            .map(|it| format!("<module>{}</module>", it.0)),
    );
    let all = format!(
        "<project><artifactId>all</artifactId><version>4</version><modules>{listed}</modules><build><plugins>{plugins}</plugins></build></project>"
    );
    modules.iter().fold(files(&[("p/pom.xml", &all)]), |project, (name, needs)| {
        let dependency = |it| format!("<dependency><groupId>org.shop</groupId><artifactId>{it}</artifactId></dependency>");
        let dependencies = String::from_iter(needs.iter().map(dependency));
        let pom = format!(
            "<project><parent><artifactId>all</artifactId></parent><groupId>org.shop</groupId><artifactId>{name}</artifactId><dependencies>{dependencies}</dependencies></project>"
        );
        project.with(&format!("p/{name}/pom.xml"), pom)
    })
}

#[test]
fn a_broken_module_takes_along_only_those_that_need_it() {
    let templating = "<plugin><artifactId>templating-maven-plugin</artifactId><executions><execution><goals><goal>filter-sources</goal></goals></execution></executions></plugin>";
    let modules: [(_, &[_]); 6] = [
        ("report", &["bench"]),
        ("bench", &["core", "tool"]),
        ("web", &["core"]),
        ("core", &[]),
        ("nosy", &[]),
        ("kotlin", &[]),
    ];
    let sources = files(&[
        (
            "core/src/main/java-templates/Core.java",
            "public class Core { int version = ${project.version}; }",
        ),
        ("core/src/test/java/CoreTest.java", "class CoreTest {}"),
        (
            "bench/src/main/java/Bench.java",
            "import rare.Tool;\nclass Bench extends Core {}",
        ),
        ("report/src/main/java/Report.java", "class Report {}"),
        ("web/src/main/java/Web.java", "class Web extends Core {}"),
        (
            "web/src/test/java/WebTest.java",
            "class WebTest { Gone gone; }",
        ),
        ("nosy/src/main/java/Nosy.java", "class Nosy extends Core {}"),
        ("kotlin/src/main/kotlin/Other.kt", "class Other"),
    ]);
    let generator = "<plugin><artifactId>protobuf-maven-plugin</artifactId><executions><execution><goals><goal>generate</goal></goals></execution></executions></plugin>";
    let plugins = format!("{templating}{generator}");
    let (program, report) = build(&reactor(&modules, &plugins).with_tree("p/", &sources));
    assert_eq!(report.failure, Some(Failure::Modules));
    assert_eq!(
        report.left_out,
        ["bench", "kotlin", "nosy", "report", "the tests of web"]
    );
    assert_eq!(
        Vec::from_iter(
            report
                .errors
                .iter()
                .filter_map(|it| it.place.rsplit('/').next())
        ),
        ["Other.kt", "Bench.java", "Nosy.java", "WebTest.java"]
    );
    assert!(
        report.notes[0].contains("protobuf-maven-plugin"),
        "{report}"
    );
    assert_eq!(report.missing, ["org.shop:tool"]);
    assert!(
        report.misses_any(["lib/Tool-1.3.jar"].iter())
            && !report.misses_any(["tool-box-1.2.jar"].iter())
    );
    let program = program.unwrap();
    assert_eq!(classes(&program, Role::Application), ["Core", "Web"]);
    assert_eq!(classes(&program, Role::Tests), ["CoreTest"]);
}

#[test]
fn the_old_classes_of_a_spoilt_module_go_with_those_that_were_built_on_them() {
    let sources = [("core", "Core"), ("web", "Web"), ("aside", "Aside")];
    let mut project = reactor(&[("core", &[]), ("web", &["core"]), ("aside", &[])], "");
    let classes_of =
        |name: &str| files(&[(&format!("{name}.java"), &format!("class {name} {{}}"))]);
    let built = sources
        .iter()
        .fold(Files::new(), |all, it| all.with_tree("", &classes_of(it.1)))
        .compile(&[]);
    for (module, name) in sources {
        project = project
            .with_tree(&format!("p/{module}/src/main/java/"), &classes_of(name))
            .with_tree(
                &format!("p/{module}/target/classes/"),
                &built.only(|it| it.starts_with(name)),
            );
    }
    let mut all = inputs(&project);
    for file in &mut all {
        file.modified = Some(if file.path.ends_with(".class") {
            20_000
        } else {
            10_000
        });
        if file.path.ends_with("Core.java") {
            (file.bytes, file.modified) = ("class Core { spoilt }".into(), Some(30_000));
        }
    }
    let (program, report) = build_inputs(all);
    assert_eq!(report.left_out, ["core", "web"]);
    assert_eq!(classes(&program.unwrap(), Role::Application), ["Aside"]);
}
