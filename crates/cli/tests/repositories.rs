//! A build's libraries, from Maven's and Gradle's folders on the disk.

mod support;

use std::path::Path;
use std::process::Output;
use std::sync::LazyLock;

use jarlab_fixtures::Files;
use serde_json::Value;

fn pom(name: &str, needs: &[&str]) -> String {
    let coordinates = |name: &str| {
        format!("<groupId>org.lib</groupId><artifactId>{name}</artifactId><version>1.0</version>")
    };
    let dependency = |it: &&str| format!("<dependency>{}</dependency>", coordinates(it));
    let needs: String = needs.iter().map(dependency).collect();
    format!(
        "<project>{}<dependencies>{needs}</dependencies></project>",
        coordinates(name)
    )
}

const CART: &str =
    "package shop; public class Cart { public int total() { return new tax.Tax().cents(); } }";

/// The shop needs `tax`, which Maven has, and so `money`, which only Gradle has. `tax` also holds a release of the shop.
static FILES: LazyLock<Files> = LazyLock::new(|| {
    let classes = Files::new()
        .with(
            "money/Money.java",
            "package money; public class Money { public int cents() { return 7; } }",
        )
        .with(
            "tax/Tax.java",
            "package tax; public class Tax extends money.Money {}",
        )
        .with("shop/Cart.java", CART)
        .compile(&[]);
    let jar = |folder| classes.only(|path| path.starts_with(folder)).zip();
    let maven = "home/.m2/repository/org/lib/tax/1.0";
    let gradle = "home/.gradle/caches/modules-2/files-2.1/org.lib/money/1.0";
    Files::new()
        .with("shop/pom.xml", pom("shop", &["tax"]))
        .with("shop/src/main/java/shop/Cart.java", CART)
        .with(
            "shop/src/test/java/shop/CartTest.java",
            "package shop; public class CartTest { @org.junit.Test public void totals() { org.junit.Assert.assertEquals(7, new Cart().total()); } }",
        )
        .with(&format!("{maven}/tax-1.0.pom"), pom("tax", &["money"]))
        .with(&format!("{maven}/tax-1.0.jar"), classes.only(|it| !it.starts_with("money/")).zip())
        .with(&format!("{gradle}/1a/money-1.0.pom"), pom("money", &[]))
        .with(&format!("{gradle}/2b/money-1.0.jar"), jar("money/"))
        .with("built/pom.xml", pom("shop", &["tax"]))
        .with("built/target/classes/shop/Cart.class", classes.get("shop/Cart.class"))
        .with(
            "built/target/test-classes/Main.class",
            Files::new()
                .with("Main.java", "public class Main { public static void main(String[] a) throws Exception { Class.forName(\"tax.Tax\"); } }")
                .compile(&[])
                .get("Main.class"),
        )
});

fn run(folder: &Path, variables: &[(&str, &str)], arguments: &str) -> Output {
    let mut command = support::command();
    for (name, value) in variables {
        command.env(name, value.replace('~', &folder.to_string_lossy()));
    }
    let command = command.current_dir(folder).args(arguments.split(' '));
    command.output().unwrap()
}

fn passes(run: &Output) -> bool {
    let report: Value = serde_json::from_slice(&run.stdout).unwrap_or_default();
    report["tests"][0]["outcome"] == "passed"
}

fn built_passes(folder: &Path, variables: &[(&str, &str)], options: &str) -> bool {
    let arguments = format!("test built --json --program Main {options}");
    passes(&run(folder, variables, arguments.trim_end()))
}

#[test]
fn sources_compile_and_run_with_what_both_tools_have_downloaded() {
    let run = run(
        FILES.write().path(),
        &[("HOME", "~/home")],
        "test shop --json",
    );
    assert!(passes(&run), "{run:?}");
    assert_eq!(String::from_utf8_lossy(&run.stderr), "");
}

#[test]
fn a_plugin_that_never_ran_is_named_although_the_sources_compile() {
    let plugin = "<build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId><executions><execution>
        <phase>generate-test-resources</phase><goals><goal>copy</goal></goals></execution></executions></plugin></plugins></build></project>";
    let pom = pom("shop", &["tax"]).replace("</project>", plugin);
    let folder = FILES.clone().with("shop/pom.xml", pom).write();
    let run = run(folder.path(), &[("HOME", "~/home")], "test shop --json");
    assert!(passes(&run), "{run:?}");
    let report = String::from_utf8_lossy(&run.stdout);
    assert!(
        report.contains("maven-dependency-plugin does not run here"),
        "{report}"
    );
}

#[test]
fn named_repositories_take_the_place_of_the_usual_ones() {
    let (folder, home) = (FILES.write(), [("HOME", "~/home")]);
    let passes_with = |options| built_passes(folder.path(), &home, options);
    assert!(passes_with("--repository home"));
    assert!(passes_with(
        "--repository home/.m2/repository --repository home/.gradle/caches/modules-2/files-2.1"
    ));
    assert!(!passes_with("--repository home/.m2"));
    assert!(!passes_with("--no-repository"));
    let refused = run(folder.path(), &[], "order built --repository nowhere");
    assert_eq!(refused.status.code(), Some(2));
    assert!(
        String::from_utf8_lossy(&refused.stderr).contains("cannot read the repository nowhere")
    );
}

#[test]
fn the_tools_own_settings_say_where_their_folders_are() {
    let settings = "<settings><localRepository>${user.home}/../home/.m2/repository</localRepository></settings>";
    let gradle = ("GRADLE_USER_HOME", "~/home/.gradle");
    let folder = (FILES.clone().with("other/.m2/settings.xml", settings)).write();
    let passes_with = |variable| built_passes(folder.path(), &[gradle, variable], "");
    assert!(passes_with(("HOME", "~/other")));
    assert!(passes_with((
        "MAVEN_OPTS",
        "-Xmx1g -Dmaven.repo.local=~/home/.m2/repository"
    )));
    assert!(!passes_with(("MAVEN_OPTS", "-Xmx1g")));

    let options = "-B\n-D maven.repo.local=../home/.m2/repository\n";
    let folder = (FILES.clone().with("built/.mvn/maven.config", options)).write();
    let overruled = ("MAVEN_OPTS", "-Dmaven.repo.local=nowhere");
    assert!(built_passes(folder.path(), &[gradle, overruled], ""));
}

#[test]
fn an_order_is_that_of_the_project_alone() {
    let folder = FILES.write();
    let order = run(folder.path(), &[], "order shop --repository home");
    let text = String::from_utf8_lossy(&order.stdout);
    assert!(text.contains("shop.Cart"), "{order:?}");
    assert!(!text.contains("Tax") && !text.contains("librar"), "{text}");
}

#[test]
fn no_output_replaces_a_file_of_a_repository() {
    let folder = (FILES.clone().with("home/.m2/repository/notes.md", "Mine")).write();
    let arguments = "order built --repository home/.m2 --export home/.m2/repository/notes.md";
    assert_eq!(run(folder.path(), &[], arguments).status.code(), Some(2));
}

#[test]
fn a_module_without_its_library_is_named_beside_the_result_with_the_next_step() {
    let modules = "<packaging>pom</packaging><modules><module>core</module><module>shop</module></modules></project>";
    let folder = (FILES.only(|path| path.starts_with("shop/")))
        .with("pom.xml", pom("mall", &[]).replace("</project>", modules))
        .with("core/pom.xml", pom("core", &[]))
        .with("core/src/main/java/Core.java", "public class Core {}")
        .write();
    let text = run(folder.path(), &[], "order .");
    let [out, err] = [&text.stdout, &text.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(
        out.ends_with("leave out what does not compile: shop.\n"),
        "{text:?}"
    );
    assert!(
        err.lines().last().unwrap().contains("run `mvn test` once"),
        "{err}"
    );

    let json = run(folder.path(), &[], "mutate . --list --json");
    let report: Value = serde_json::from_slice(&json.stdout).unwrap();
    assert_eq!(report["left_out_modules"][0], "shop");
    assert_eq!(report["missing_libraries"][0], "org.lib:tax:1.0");
}
