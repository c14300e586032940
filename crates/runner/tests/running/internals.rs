//! The JDK's internals, which are as closed as the project's build has them.

use crate::*;

const SOURCE: &str = r#"
    import static org.mockito.Mockito.*;
    public class ReachTest {
        @org.junit.Test public void lang() throws Exception { String.class.getDeclaredField("value").setAccessible(true); }
        @org.junit.Test public void util() throws Exception { java.util.ArrayList.class.getDeclaredField("size").setAccessible(true); }
    }
    class Mocking {
        public static void main(String[] arguments) {
            java.io.File file = when(mock(java.io.File.class).length()).thenReturn(3L).getMock();
            org.junit.Assert.assertEquals(3, file.length());
        }
    }"#;

#[test]
fn a_module_of_a_later_level_reaches_only_what_its_build_opens_and_can_still_mock() {
    let jars = bundled_jars(&["junit4", "runner", "mockito-core"]);
    let classes = jars.with("ReachTest.java", SOURCE).compile(&[]);
    let outcomes = |level: u32, classes: &Files, programs: &[&str]| {
        let pom = format!(
            "<project><properties><maven.compiler.release>{level}</maven.compiler.release>
            <argLine>--add-opens java.base/java.util=ALL-UNNAMED</argLine></properties></project>"
        );
        let project = Files::new()
            .with_tree("p/target/classes/", &crate::classes("app/"))
            .with_tree("p/target/test-classes/", classes)
            .with("p/pom.xml", pom);
        let settings = TestSettings {
            programs: texts(programs),
            ..TestSettings::default()
        };
        run(&project, settings).outcomes("")
    };
    assert_eq!(
        outcomes(11, &classes.only(|it| it.contains("Test")), &[]),
        ["ReachTest#lang: passed", "ReachTest#util: passed"]
    );
    assert_eq!(
        outcomes(17, &classes, &["Mocking"]),
        [
            "Mocking#main: passed",
            "ReachTest#lang: failed",
            "ReachTest#util: passed"
        ]
    );
}
