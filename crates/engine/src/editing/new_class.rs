//! The name, the place and the first text of a new test class.

use jarlab_program::names::folder_of;
use memchr::memmem;

use super::TestFile;
use super::test_sources::{TestSources, shared_length, test_classes};
use crate::testing::outermost;

const USUAL_ROOT: &str = "src/test/java/";
const OUTPUT_FOLDERS: [&str; 4] = ["/target/", "/build/", "/out/", "/bin/"];

struct Framework {
    /// What the class files of such tests hold.
    sign: &'static str,
    imports: &'static str,
    declaration: &'static str,
    method: &'static str,
}

/// The first is the default.
static FRAMEWORKS: [Framework; 4] = [
    Framework {
        sign: "org/junit/jupiter/",
        imports: "import static org.junit.jupiter.api.Assertions.*;\n\nimport org.junit.jupiter.api.Test;",
        declaration: "class NAME",
        method: "@Test\n    void noticesTheChange()",
    },
    Framework {
        sign: "Lorg/junit/Test;",
        imports: "import static org.junit.Assert.*;\n\nimport org.junit.Test;",
        declaration: "public class NAME",
        method: "@Test\n    public void noticesTheChange()",
    },
    Framework {
        sign: "junit/framework/TestCase",
        imports: "import junit.framework.TestCase;",
        declaration: "public class NAME extends TestCase",
        method: "public void testNoticesTheChange()",
    },
    Framework {
        sign: "Lorg/testng/annotations/Test;",
        imports: "import static org.testng.Assert.*;\n\nimport org.testng.annotations.Test;",
        declaration: "public class NAME",
        method: "@Test\n    public void noticesTheChange()",
    },
];

/// `LoanTest`, `LoanTests`, `LoanTestCase`, `TestLoan` and a new class's `LoanMoreTest` are named after `Loan`.
pub(super) fn is_named_after(test: &str, subject: &str) -> bool {
    let ending = test.strip_prefix(subject);
    ending.is_some_and(|it| ["Test", "Tests", "TestCase", "MoreTest"].contains(&it))
        || test.strip_prefix("Test") == Some(subject)
}

impl TestSources {
    /// A new test file in the package of `class`, which has dots, under a name that is free and that Surefire takes.
    pub(super) fn new_file(&self, class: &str, edited: &[TestFile]) -> TestFile {
        let subject = outermost(class).replace('.', "/");
        let is_free = |name: &String| {
            let mut classes = test_classes(&self.program).chain(self.program.application_classes());
            classes.all(|it| it.name() != name)
                && edited.iter().all(|it| it.path != format!("{name}.java"))
        };
        let numbered = (2..).map(|number| format!("More{number}"));
        let mut names = (["", "More"].map(str::to_owned).into_iter().chain(numbered))
            .map(|middle| format!("{subject}{middle}Test"));
        let path = names.find(is_free).unwrap_or_default() + ".java";
        TestFile {
            place: self.source_root(&self.place_of_application(class)) + &path,
            path,
        }
    }

    /// The source folder of the nearest tests, or where their build would have it.
    fn source_root(&self, place: &str) -> String {
        let files = self.listed.iter().map(|it| &it.file);
        if let Some(file) = files.max_by_key(|it| shared_length(&it.place, place)) {
            let root = file.place.strip_suffix(&file.path);
            return root.unwrap_or(folder_of(&file.place)).to_owned();
        }
        let neighbour = self
            .neighbour(place)
            .map(|it| it.place())
            .unwrap_or_default();
        let outputs = OUTPUT_FOLDERS.iter().filter_map(|it| neighbour.find(it));
        let project = outputs.min().map_or("", |slash| &neighbour[..=slash]);
        format!("{project}{USUAL_ROOT}")
    }

    /// The first text of a new file, for the framework that most of the nearest tests use.
    pub(super) fn beginning_of(&self, file: &TestFile) -> String {
        let nearness = |place: String| shared_length(&place, &file.place);
        let nearest = self.neighbour(&file.place).map(|it| nearness(it.place()));
        let classes =
            test_classes(&self.program).filter(|it| Some(nearness(it.place())) == nearest);
        let classes: Vec<_> = classes.filter_map(|it| it.read().ok()).collect();
        let users = |framework: &&Framework| {
            let uses = |class: &&_| {
                memmem::find(AsRef::as_ref(*class), framework.sign.as_bytes()).is_some()
            };
            classes.iter().filter(uses).count()
        };
        let framework = FRAMEWORKS
            .iter()
            .rev()
            .max_by_key(users)
            .unwrap_or(&FRAMEWORKS[0]);
        let class = file.class();
        let (package, name) = match class.rsplit_once('.') {
            Some((package, name)) => (format!("package {package};\n\n"), name),
            None => (String::new(), class.as_str()),
        };
        format!(
            "{package}{}\n\n{} {{\n    {} throws Exception {{\n        // Run the mutant's line, and assert what the original gives.\n        \n    }}\n}}\n",
            framework.imports,
            framework.declaration.replace("NAME", name),
            framework.method
        )
    }
}
