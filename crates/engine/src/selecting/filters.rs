//! A selection as the arguments of build tools, and what each of them will really run.

use std::collections::BTreeMap;

use jarlab_program::names::simple_name;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{SelectionOutcome, Status, Test, TestIndex};
use crate::wording::{count, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tool {
    Maven,
    Gradle,
    JUnit,
}

impl Tool {
    pub const ALL: [Tool; 3] = [Tool::Maven, Tool::Gradle, Tool::JUnit];

    pub fn name(self) -> &'static str {
        ["maven", "gradle", "junit"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Maven", "Gradle", "The JUnit console"][self as usize]
    }

    pub fn file_name(self) -> &'static str {
        ["maven-tests.txt", "gradle-tests.txt", "junit-tests.txt"][self as usize]
    }

    /// How to use the file.
    pub fn command(self) -> &'static str {
        [
            "mvn test \"$(cat maven-tests.txt)\"",
            "xargs gradle test < gradle-tests.txt",
            "java -jar junit-platform-console-standalone.jar execute --class-path … @junit-tests.txt",
        ][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    pub tool: Tool,
    pub text: String,
    /// Every test that the tool will run, or report as skipped.
    pub runs: Vec<TestIndex>,
    /// The tests that the filter runs although they are not selected.
    pub extra: Vec<TestIndex>,
    /// Selected tests that the tool cannot be told to run.
    pub unreachable: Vec<TestIndex>,
    /// Whether the filter names methods only because selected tests depend on them.
    pub has_prerequisites: bool,
    pub has_testng: bool,
    /// Whether a selected row brings its whole method even where the tool could run it alone.
    pub keeps_rows_together: bool,
}

/// Linux takes no longer argument.
const LONGEST_ARGUMENT: usize = 131_071;
/// Without any pattern, a tool would run every test.
const NO_TEST: &str = "NoSelectedTestCanBeNamed";

impl Filter {
    pub(super) fn new(tool: Tool, tests: &[Test], choice: &SelectionOutcome) -> Filter {
        let all = (0..)
            .map(TestIndex)
            .zip(tests)
            .filter(|(_, test)| test.status != Status::SetUp && has_name(test));
        let all: Vec<_> = all.collect();
        let picked = choice
            .picks
            .iter()
            .map(|pick| (pick.test, &tests[pick.test.index()]));
        let (named, unnamed): (Vec<_>, Vec<_>) = picked.partition(|(_, test)| has_name(test));
        let needed = prerequisites(&all, &named);
        let wanted = Vec::from_iter(named.iter().map(|it| it.1).chain(&needed));
        let keeps_rows_together = choice.settings.budget.keeps_kills();
        let (text, runs) = match tool {
            Tool::Maven => maven(&all, &wanted),
            Tool::Gradle => gradle(&all, &wanted),
            Tool::JUnit => console(&all, &wanted, keeps_rows_together),
        };
        Filter {
            tool,
            text,
            keeps_rows_together,
            has_prerequisites: !needed.is_empty(),
            has_testng: named.iter().any(|it| it.1.is_testng),
            extra: runs
                .iter()
                .copied()
                .filter(|&test| choice.pick(test).is_none())
                .collect(),
            runs,
            unreachable: unnamed.into_iter().map(|(index, _)| index).collect(),
        }
    }

    pub fn summary(&self) -> String {
        let mut text = format!(
            "{} will run {}",
            self.tool.title(),
            count(self.runs.len(), "test")
        );
        text += &match (self.extra.len(), self.tool) {
            (0, _) if self.unreachable.is_empty() => match self.runs.len() {
                1 => ": exactly the selected one.".to_owned(),
                _ => ": exactly the selected ones.".to_owned(),
            },
            (0, _) => ".".to_owned(),
            (extra, Tool::JUnit) if self.keeps_rows_together => format!(
                ", {} of them not selected: a kill can depend on the other rows of a method.",
                number(extra)
            ),
            (extra, Tool::JUnit) => format!(
                ", {} of them not selected: it cannot pick single rows of JUnit 4, nor rows without a unique id.",
                number(extra)
            ),
            (extra, _) => format!(
                ", {} of them not selected: it picks methods by name, with all their rows and overloads.",
                number(extra)
            ),
        };
        if self.has_prerequisites {
            text += " It also names the tests and the set-up that the selected ones depend on.";
        }
        if self.has_testng && self.tool == Tool::JUnit {
            text += " It needs TestNG's engine for the JUnit Platform on its class path.";
        }
        if !self.unreachable.is_empty() {
            text += &format!(
                " It leaves out {} of the selection, for lack of a JUnit class and method.",
                count(self.unreachable.len(), "test")
            );
        }
        if self.tool == Tool::Maven && self.text.len() > LONGEST_ARGUMENT {
            text +=
                " The argument is too long for a command line, so put it into .mvn/maven.config.";
        }
        text
    }
}

type Named<'a> = (TestIndex, &'a Test);

fn has_name(test: &Test) -> bool {
    !test.class.is_empty() && !test.method.is_empty()
}

/// Kotest's tests are no methods, so a tool can name only their class.
fn is_method(test: &Test) -> bool {
    !test.unique_id.starts_with("[engine:kotest]")
}

/// TestNG refuses to run a test without the methods that it depends on, however indirectly. Some of those are no tests.
fn prerequisites(all: &[Named], selected: &[Named]) -> Vec<Test> {
    let name_of = |test: &Test| format!("{}#{}", test.class, test.method);
    if all.iter().all(|it| it.1.depends_on.is_empty()) {
        return Vec::new();
    }
    let mut by_name = FxHashMap::<String, Vec<&Test>>::default();
    for (_, test) in all {
        by_name.entry(name_of(test)).or_default().push(test);
    }
    let (mut needed, mut seen) = (
        Vec::new(),
        FxHashSet::from_iter(selected.iter().map(|it| name_of(it.1))),
    );
    // Of invocations that overlap, only one has the list.
    let chosen = all.iter().filter(|it| seen.contains(&name_of(it.1)));
    let mut waiting = Vec::from_iter(chosen.flat_map(|it| &it.1.depends_on));
    while let Some(name) = waiting.pop() {
        let Some((class, method)) = name.split_once('#').filter(|_| seen.insert(name.clone()))
        else {
            continue;
        };
        match by_name.get(name) {
            Some(tests) => {
                waiting.extend(tests.iter().flat_map(|it| &it.depends_on));
                needed.extend(tests.iter().copied().cloned());
            }
            None => needed.push(Test {
                id: name.clone(),
                class: class.to_owned(),
                method: method.to_owned(),
                ..Test::default()
            }),
        }
    }
    needed
}

/// A name with a wildcard for each character that the tool or a shell might read as something else.
fn pattern(name: &str, wildcard: char, is_plain: fn(char) -> bool) -> String {
    name.chars()
        .map(|letter| {
            if letter.is_alphanumeric() || is_plain(letter) {
                letter
            } else {
                wildcard
            }
        })
        .collect()
}

/// `?` is any one character, and `*` any number of them.
fn fits(pattern: &str, name: &str) -> bool {
    if !pattern.contains(['?', '*']) {
        return pattern == name;
    }
    let letters: Vec<char> = name.chars().collect();
    // Whether the pattern so far fits each beginning of the name.
    let mut fitting: Vec<bool> = (0..=letters.len()).map(|length| length == 0).collect();
    for wanted in pattern.chars() {
        if wanted == '*' {
            (1..fitting.len()).for_each(|length| fitting[length] |= fitting[length - 1]);
        } else {
            let steps = letters
                .iter()
                .zip(&fitting)
                .map(|(&letter, &before)| before && (wanted == '?' || wanted == letter));
            fitting = [false].into_iter().chain(steps).collect();
        }
    }
    fitting[letters.len()]
}

/// A class's pattern and its methods', each once, in the order of their first tests.
fn grouped(patterns: impl Iterator<Item = (String, String)>) -> Vec<(String, Vec<String>)> {
    let (mut classes, mut indexes, mut seen) =
        (Vec::new(), FxHashMap::default(), FxHashSet::default());
    for (class, method) in patterns.filter(|pair| seen.insert(pair.clone())) {
        let index = *indexes.entry(class).or_insert_with_key(|class| {
            classes.push((class.clone(), Vec::new()));
            classes.len() - 1
        });
        classes[index].1.push(method);
    }
    classes
}

fn matching(
    all: &[Named],
    patterns: &[(String, Vec<String>)],
    takes_class: impl Fn(&str, &str) -> bool,
) -> Vec<TestIndex> {
    let mut methods: BTreeMap<&str, Vec<&String>> = all
        .iter()
        .map(|(_, test)| (test.class.as_str(), Vec::new()))
        .collect();
    for (class, wanted) in &mut methods {
        wanted.extend(
            patterns
                .iter()
                .filter(|(pattern, _)| takes_class(pattern, class))
                .flat_map(|(_, methods)| methods),
        );
    }
    let runs = |test: &Test| {
        methods[test.class.as_str()]
            .iter()
            .any(|pattern| fits(pattern, &test.method))
    };
    all.iter()
        .filter(|(_, test)| runs(test))
        .map(|&(index, _)| index)
        .collect()
}

/// What follows the method in its id: its parameter types, and then its row.
fn variant(test: &Test) -> (&str, &str) {
    let after = |mark| {
        let name = format!("{mark}{}", test.method);
        let mut ends = test.id.match_indices(&name).map(|(at, _)| at + name.len());
        ends.find(|&end| {
            !test.id[end..]
                .starts_with(|it: char| it.is_alphanumeric() || matches!(it, '.' | '_' | '$'))
        })
    };
    let rest = ["#", "::", "."]
        .into_iter()
        .find_map(after)
        .map_or("", |end| &test.id[end..]);
    rest.split_at(
        rest.strip_prefix('(')
            .and_then(|_| rest.find(')'))
            .map_or(0, |end| end + 1),
    )
}

fn maven(all: &[Named], selected: &[&Test]) -> (String, Vec<TestIndex>) {
    let class_pattern = |test: &Test| pattern(&test.class, '?', |it| matches!(it, '_' | '.'));
    let method_pattern = |test: &Test| match is_method(test) {
        true => pattern(&test.method, '?', |it| it == '_'),
        false => "*".to_owned(),
    };
    // Surefire's JUnit 4 provider knows a row as `method[row]`, and its JUnit Platform provider as `method`.
    let in_rows = selected.iter().filter(|test| {
        test.unique_id.is_empty() && variant(test).0.is_empty() && test.id.contains('[')
    });
    let rows = in_rows.map(|test| (class_pattern(test), method_pattern(test) + "[*]"));
    let classes = grouped(
        selected
            .iter()
            .map(|test| (class_pattern(test), method_pattern(test)))
            .chain(rows),
    );
    let parts: Vec<_> = classes
        .iter()
        .map(|(class, methods)| format!("{class}#{}", methods.join("+")))
        .collect();
    // The tool looks for a class's path in every folder.
    let takes_class = |pattern: &str, class: &str| {
        let mut starts = [0]
            .into_iter()
            .chain(class.match_indices('.').map(|(dot, _)| dot + 1));
        starts.any(|start| pattern.len() <= class.len() - start && fits(pattern, &class[start..]))
    };
    let argument = if parts.is_empty() {
        NO_TEST.to_owned()
    } else {
        parts.join(",")
    };
    (
        format!("-Dtest={argument}\n"),
        matching(all, &classes, takes_class),
    )
}

fn gradle(all: &[Named], selected: &[&Test]) -> (String, Vec<TestIndex>) {
    let patterns = selected.iter().map(|test| {
        (
            pattern(&test.class, '*', |it| matches!(it, '_' | '.' | '$')),
            match is_method(test) {
                true => pattern(&test.method, '*', |it| matches!(it, '_' | '$' | ' ' | '-')),
                false => "*".to_owned(),
            },
        )
    });
    let classes = grouped(patterns);
    let lines = classes.iter().flat_map(|(class, methods)| {
        methods
            .iter()
            .map(move |method| format!("--tests '{class}.{method}'\n"))
    });
    // A pattern that begins with a capital is for simple names. A class's pattern is for its nested classes too.
    let takes_class = |pattern: &str, class: &str| {
        let name = if pattern.starts_with(char::is_uppercase) {
            simple_name(class)
        } else {
            class
        };
        let mut ends = name
            .match_indices('$')
            .map(|(end, _)| end)
            .chain([name.len()]);
        ends.any(|end| fits(pattern, &name[..end]))
    };
    let text = if classes.is_empty() {
        format!("--tests {NO_TEST}\n")
    } else {
        lines.collect()
    };
    (text, matching(all, &classes, takes_class))
}

fn console(
    all: &[Named],
    selected: &[&Test],
    keeps_rows_together: bool,
) -> (String, Vec<TestIndex>) {
    let by_method = |test: &Test| {
        if !is_method(test) {
            return format!("--select-class={}", test.class);
        }
        format!(
            "--select-method={}#{}{}",
            test.class,
            test.method,
            variant(test).0
        )
    };
    let by_id = |test: &Test| {
        (!test.unique_id.is_empty() && is_method(test))
            .then(|| format!("--select=uid:{}", test.unique_id))
    };
    let is_selected: FxHashSet<_> = selected.iter().map(|test| &test.id).collect();
    // A nested class that is inherited has no name of its own within each heir.
    let apart = all.iter().filter(|(_, test)| {
        !keeps_rows_together && !is_selected.contains(&test.id) || variant(test).1.contains(" in ")
    });
    let in_part: FxHashSet<_> = apart.map(|(_, test)| by_method(test)).collect();
    let (mut text, mut arguments) = (String::new(), FxHashSet::default());
    for test in selected {
        let argument = by_id(test)
            // Spock's methods have other names in their class files.
            .filter(|it| in_part.contains(&by_method(test)) || it.contains("[engine:spock]"))
            .unwrap_or_else(|| by_method(test));
        let escaped = argument
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('\n', "\\n")
            .replace('\r', "\\r");
        // Without quotes, `#` would begin a comment.
        if arguments.insert(argument) {
            text += &format!("\"{escaped}\"\n");
        }
    }
    if text.is_empty() {
        text = format!("--select-class={NO_TEST}\n");
    }
    let runs = |test: &Test| {
        arguments.contains(&by_method(test))
            || by_id(test).is_some_and(|it| arguments.contains(&it))
    };
    (
        text,
        all.iter()
            .filter(|(_, test)| runs(test))
            .map(|&(index, _)| index)
            .collect(),
    )
}
