//! Why a mutant is alive, and which test would kill it, in words.

use super::{
    Example, Exemption, MutantId, MutantList, MutationResults, Operator, Survival, Verdict,
};

/// In a sentence or two.
pub fn describe_survival(results: &MutationResults, mutant: MutantId) -> Option<String> {
    let list = &results.list;
    if let Some((title, reason)) = describe_exemption(results, mutant) {
        return Some(format!("{title}. {reason}"));
    }
    Some(match results.survival(mutant)? {
        Survival::NeverReached => "No passing test reaches it.".to_owned(),
        Survival::SameValues => describe_sameness(list, mutant).0,
        Survival::NotJudged => "It was not judged: it needs something that cannot be had here, such as another process, an outside host or more memory.".to_owned(),
        Survival::Unnoticed { test, example } => {
            let what = describe_difference(list, mutant, example.as_ref());
            format!("It {what} in {}, and no test noticed.", results.test(test).id)
        }
    })
}

/// A heading and a sentence on why a judged mutant does not count. A kill overrules all but an annotation.
pub fn describe_exemption(
    results: &MutationResults,
    mutant: MutantId,
) -> Option<(&'static str, &'static str)> {
    let exemption = results.list.mutant(mutant).exemption?;
    let title = match exemption {
        Exemption::Equivalent(_) => results.survival(mutant).map(|_| "Proved equivalent")?,
        Exemption::Noise(_) => {
            (results.verdict(mutant) == Some(Verdict::Ignored)).then_some("Ignored as noise")?
        }
    };
    Some((title, exemption.reason()))
}

/// Whether a mutant that counts as infecting is known to have done something else. The others have only run.
pub fn has_surely_differed(operator: Operator, example: Option<&Example>) -> bool {
    example.is_some()
        || matches!(
            operator,
            Operator::Boundary | Operator::Negation | Operator::Increment
        )
}

/// Why it never made a difference, and the test that would have it make one.
pub fn describe_sameness(list: &MutantList, mutant: MutantId) -> (String, String) {
    let (used, other) = (
        &list.location(mutant).original,
        &list.mutant(mutant).replacement,
    );
    let (fact, advice) = match list.mutant(mutant).operator {
        Operator::Attribute => (
            format!("{used} and {other} held the same value"),
            "they differ".to_owned(),
        ),
        Operator::Boundary => (
            "the two values differed".to_owned(),
            "they are equal".to_owned(),
        ),
        Operator::Math => (
            format!("{used} and {other} gave the same result"),
            "they give different ones".to_owned(),
        ),
        Operator::VoidCall => (
            format!("{used} changed nothing and threw nothing"),
            "it does either".to_owned(),
        ),
        Operator::Sign => (
            "the value was its own negative, as 0 is".to_owned(),
            "it is not".to_owned(),
        ),
        _ => (
            format!("the original returned {other} too"),
            "it returns something else".to_owned(),
        ),
    };
    (
        format!("Whenever a test reached it, {fact}."),
        format!("Write a test in which {advice}."),
    )
}

/// What it did, to follow "It".
pub fn describe_difference(
    list: &MutantList,
    mutant: MutantId,
    example: Option<&Example>,
) -> String {
    use Operator::*;

    let (used, other) = (
        &list.location(mutant).original,
        &list.mutant(mutant).replacement,
    );
    match (list.mutant(mutant).operator, example) {
        (
            _,
            Some(Example::Read {
                original,
                replacement,
            }),
        ) => format!("read {replacement} instead of {original}"),
        (
            _,
            Some(Example::Write {
                value,
                original,
                replacement,
            }),
        ) => {
            format!(
                "put {value} into {other}, which held {replacement}, and left {used} at {original}"
            )
        }
        (_, Some(Example::Operands([left, right]))) => {
            format!("computed {left} {other} {right} instead of {left} {used} {right}")
        }
        (Sign, Some(Example::Value(value))) => format!("left {value} as it was"),
        (_, Some(Example::Value(value))) if value != other => {
            format!("returned {other} instead of {value}")
        }
        (ReturnTrue | ReturnFalse | ReturnZero | ReturnEmpty | ReturnNull, _) => {
            format!("returned {other}")
        }
        (Boundary, None) => "went the other way for equal values".to_owned(),
        (Negation, None) => "went the other way".to_owned(),
        (VoidCall | Ipc, None) => format!("left out {used}"),
        (Iod, None) => format!("ran the inherited {used}"),
        (Ihd, None) => format!("shared {used} with its parent"),
        (Ihi, None) => format!("kept {used} apart from its parent's"),
        (Jsi, None) => format!("shared {used} among all instances"),
        (Jid, None) => format!("left {used} without its first value"),
        (Method | Eam | Emm | Oan, None) => format!("called {other} instead of {used}"),
        (Eoc, None) => "compared with == instead of equals".to_owned(),
        _ => format!("used {other} instead of {used}"),
    }
}

/// The test to write for a mutant that tests reach, where it takes more than an assertion.
pub fn advice_for(operator: Operator) -> Option<&'static str> {
    Some(match operator {
        Operator::Iod | Operator::Isd | Operator::Isi => {
            "Write a test in which the class's own member and the inherited one give different results."
        }
        Operator::Ihd | Operator::Ihi => {
            "Write a test that changes the field through the class and reads it through its parent, or the other way round."
        }
        Operator::Ipc => "Check what the arguments of super(…) set up.",
        Operator::Pnc => "Check something that the subclass does differently.",
        Operator::Oan => "Write a test in which the arguments that it left out matter.",
        Operator::Jsi => "Write a test with two instances that hold different values.",
        Operator::Jid => "Check the field's value before anything sets it.",
        Operator::Eoc => {
            "Write a test with two objects that are equal but not the same, such as new String(\"a\")."
        }
        Operator::Eam | Operator::Emm => {
            "Give the two properties different values, and check which one is used."
        }
        _ => return None,
    })
}
