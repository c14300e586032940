//! The framework and the habits of a project's tests.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Framework {
    #[default]
    Jupiter,
    JUnit4,
    JUnit3,
    TestNg,
}

impl Framework {
    pub const ALL: [Framework; 4] = [
        Framework::Jupiter,
        Framework::JUnit4,
        Framework::JUnit3,
        Framework::TestNg,
    ];

    /// What the class files of such tests hold.
    pub fn sign(self) -> &'static str {
        [
            "org/junit/jupiter/",
            "Lorg/junit/Test;",
            "junit/framework/TestCase",
            "Lorg/testng/annotations/Test;",
        ][self as usize]
    }

    /// The annotation or the superclass that makes a test.
    pub fn marker(self) -> &'static str {
        [
            "org.junit.jupiter.api.Test",
            "org.junit.Test",
            "junit.framework.TestCase",
            "org.testng.annotations.Test",
        ][self as usize]
    }

    /// The class to import assertions from, unless a test inherits them.
    pub fn assertions(self) -> Option<&'static str> {
        [
            Some("org.junit.jupiter.api.Assertions"),
            Some("org.junit.Assert"),
            None,
            Some("org.testng.Assert"),
        ][self as usize]
    }

    pub fn class_declaration(self, name: &str) -> String {
        match self {
            Framework::Jupiter => format!("class {name}"),
            Framework::JUnit3 => format!("public class {name} extends TestCase"),
            _ => format!("public class {name}"),
        }
    }

    /// JUnit 3 knows a test by its name.
    pub fn method_name(self, name: &str) -> String {
        match self {
            Framework::JUnit3 => format!("test{}", super::capitalised(name)),
            _ => name.to_owned(),
        }
    }

    /// The lines that open a test method.
    pub fn method_head(self, name: &str, thrown: &str) -> Vec<String> {
        let access = if self == Framework::Jupiter {
            ""
        } else {
            "public "
        };
        let annotation = (self != Framework::JUnit3).then(|| "@Test".to_owned());
        annotation
            .into_iter()
            .chain([format!("{access}void {name}() throws {thrown} {{")])
            .collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Style {
    pub framework: Framework,
    pub uses_assertj: bool,
    /// One level of indentation.
    pub indent: String,
}
