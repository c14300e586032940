//! Writes the assertion that ends a test, in the words of the project's framework.

use jarlab_program::bytecode::Type;
use jarlab_program::bytecode::descriptor::simple_name;

use super::names::{decimal, string};
use super::statements::Statements;
use super::{Framework, Style};
use crate::outcome::{Assertion, tolerance_for};
use crate::scenario::Value;

const ASSERTJ: &str = "org.assertj.core.api.Assertions";

/// `subject` is the expression of the last call, which is declared to give the type `result`.
pub fn write(
    statements: &mut Statements,
    style: &Style,
    assertion: &Assertion,
    (subject, result): (&str, &str),
) {
    let lines = Writer { statements, style }.lines(assertion, subject, result);
    statements.lines.extend(lines);
}

/// What follows the called method's name in the test's.
pub fn name_ending(assertion: &Assertion) -> String {
    let class_name = |class: &str| {
        simple_name(class)
            .rsplit('$')
            .next()
            .unwrap_or_default()
            .replace("[]", "Array")
    };
    match assertion {
        Assertion::Returns | Assertion::NotNull => "Succeeds".to_owned(),
        Assertion::Throws(class) => format!("Throws{}", class_name(class)),
        Assertion::ThrowsWithDetail(..) | Assertion::ThrowsWithMessage(..) => {
            "SaysWhatIsWrong".to_owned()
        }
        Assertion::IsInstance(class) => format!("Gives{}", class_name(class)),
        Assertion::Equals(Value::Null) => "GivesNull".to_owned(),
        Assertion::Equals(Value::Whole(Type::Boolean, truth)) => if *truth == 0 {
            "GivesFalse"
        } else {
            "GivesTrue"
        }
        .to_owned(),
        Assertion::Equals(Value::Whole(kind, number @ 0..1000)) if *kind != Type::Char => {
            format!("Gives{number}")
        }
        Assertion::Equals(Value::Text(_)) => "GivesTheExpectedText".to_owned(),
        Assertion::Equals(_) => "GivesTheExpectedValue".to_owned(),
    }
}

struct Writer<'a, 'b> {
    statements: &'a mut Statements<'b>,
    style: &'a Style,
}

impl Writer<'_, '_> {
    fn lines(&mut self, assertion: &Assertion, subject: &str, result: &str) -> Vec<String> {
        let is_primitive = Type::of(result) != Type::Reference;
        match assertion {
            Assertion::Returns if self.style.framework == Framework::Jupiter => {
                vec![self.call("assertDoesNotThrow", &format!("() -> {subject}"))]
            }
            Assertion::Returns => vec![
                "// This must throw nothing.".to_owned(),
                format!("{subject};"),
            ],
            Assertion::Throws(class) => self.throws(subject, class, None),
            Assertion::ThrowsWithDetail(class, getter, check) => {
                let check = self.lines(check, &format!("thrown.{}()", getter.name), &getter.result);
                self.catches(subject, class, Some(check.concat()))
            }
            Assertion::ThrowsWithMessage(class, message) => {
                self.throws(subject, class, Some(string(message)))
            }
            Assertion::IsInstance(class) => {
                let class = self.statements.names.class(class);
                vec![self.check(
                    subject,
                    &format!("isInstanceOf({class}.class)"),
                    "assertTrue",
                    &format!("{subject} instanceof {class}"),
                )]
            }
            Assertion::NotNull => {
                vec![self.check(subject, "isNotNull()", "assertNotNull", subject)]
            }
            Assertion::Equals(Value::Null) => {
                vec![self.check(subject, "isNull()", "assertNull", subject)]
            }
            Assertion::Equals(Value::Whole(Type::Boolean, truth)) if is_primitive => {
                let word = if *truth == 0 { "False" } else { "True" };
                vec![self.check(
                    subject,
                    &format!("is{word}()"),
                    &format!("assert{word}"),
                    subject,
                )]
            }
            Assertion::Equals(Value::Decimal(kind, bits)) if is_primitive => {
                let expected = f64::from_bits(*bits);
                vec![self.equals(
                    subject,
                    &decimal(*kind, expected),
                    Some(&decimal(*kind, tolerance_for(expected))),
                )]
            }
            Assertion::Equals(value) => {
                let expected = if is_primitive || self.style.uses_assertj {
                    self.statements.value(value)
                } else {
                    self.statements.boxed(value)
                };
                vec![self.equals(subject, &expected, None)]
            }
        }
    }

    fn call(&mut self, method: &str, arguments: &str) -> String {
        let method = self
            .statements
            .names
            .static_method(self.style.framework.assertions(), method);
        format!("{method}({arguments});")
    }

    fn fluent(&mut self, method: &str, subject: &str, chain: &str) -> String {
        format!(
            "{}({subject}).{chain};",
            self.statements.names.static_method(Some(ASSERTJ), method)
        )
    }

    /// `chain` is the check in AssertJ's words, and the rest is the same in the framework's.
    fn check(&mut self, subject: &str, chain: &str, method: &str, arguments: &str) -> String {
        match self.style.uses_assertj {
            true => self.fluent("assertThat", subject, chain),
            false => self.call(method, arguments),
        }
    }

    fn equals(&mut self, subject: &str, expected: &str, tolerance: Option<&str>) -> String {
        let both = match self.style.framework {
            Framework::TestNg => format!("{subject}, {expected}"),
            _ => format!("{expected}, {subject}"),
        };
        match tolerance {
            Some(tolerance) if self.style.uses_assertj => {
                let within = self.statements.names.static_method(Some(ASSERTJ), "within");
                self.fluent(
                    "assertThat",
                    subject,
                    &format!("isCloseTo({expected}, {within}({tolerance}))"),
                )
            }
            Some(tolerance) => self.call("assertEquals", &format!("{both}, {tolerance}")),
            None => self.check(
                subject,
                &format!("isEqualTo({expected})"),
                "assertEquals",
                &both,
            ),
        }
    }

    fn throws(&mut self, subject: &str, class: &str, message: Option<String>) -> Vec<String> {
        if !self.style.uses_assertj {
            let check = message.map(|it| self.equals("thrown.getMessage()", &it, None));
            return self.catches(subject, class, check);
        }
        let class = self.statements.names.class(class);
        let message = message
            .map(|it| format!(".hasMessage({it})"))
            .unwrap_or_default();
        vec![self.fluent(
            "assertThatThrownBy",
            &format!("() -> {subject}"),
            &format!("isInstanceOf({class}.class){message}"),
        )]
    }

    /// `check` is a statement about `thrown`. Only Jupiter has `assertThrows` in all its releases.
    fn catches(&mut self, subject: &str, class: &str, check: Option<String>) -> Vec<String> {
        let (class, indent) = (self.statements.names.class(class), &self.style.indent);
        if self.style.framework == Framework::Jupiter {
            let line = self.call("assertThrows", &format!("{class}.class, () -> {subject}"));
            return match check {
                Some(check) => vec![format!("{class} thrown = {line}"), check],
                None => vec![line],
            };
        }
        vec![
            "try {".to_owned(),
            format!("{indent}{subject};"),
            format!(
                "{indent}{}",
                self.call("fail", &string(&format!("Expected {class}")))
            ),
            format!("}} catch ({class} thrown) {{"),
            format!(
                "{indent}{}",
                check.as_deref().unwrap_or("// That is expected.")
            ),
            "}".to_owned(),
        ]
    }
}
