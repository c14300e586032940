//! Why a mutant does not count in the score, or may not be worth a test, as far as its code alone can tell.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exemption {
    /// It is proved to do the same as the original.
    Equivalent(Argument),
    Noise(Noise),
}

/// What a proof of equivalence rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Argument {
    NeverAtBoundary,
    SameAtBoundary,
    UnreadValue,
    SameCall,
    SameField,
    EmptyCall,
    SameResult,
}

/// A change that a good test would not notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Noise {
    Annotated,
    Capacity,
    Hash,
    Logging,
    UnusedResult,
    OtherEmpty,
}

/// A sign that a mutant which survives is equivalent. It is no proof, so the mutant counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Doubt {
    /// It would be proved equivalent if no class but the application's could override a method.
    UnlessOverridden,
    /// It swaps two methods of which one calls the other.
    LinkedMethod,
    /// It swaps a value that is only compared with `null`.
    NullTest,
    /// It removes a check. If that check throws in a test which still passes, later code throws too.
    RepeatedCheck,
}

impl Exemption {
    /// In a sentence.
    pub fn reason(self) -> &'static str {
        use self::Noise::{Annotated, Capacity, Hash, Logging, OtherEmpty, UnusedResult};
        use Argument::*;
        use Exemption::Equivalent;

        match self {
            Equivalent(NeverAtBoundary) => {
                "The two values cannot be equal here, so both comparisons always agree."
            }
            Equivalent(SameAtBoundary) => {
                "When the two values are equal, both ways through the code give the same result."
            }
            Equivalent(UnreadValue) => {
                "It changes only the value of a variable, which is never read afterwards."
            }
            Equivalent(SameCall) => "Both methods come down to the same steps on the same values.",
            Equivalent(SameField) => "Both fields are final, and are always given the same value.",
            Equivalent(EmptyCall) => "The method that it no longer calls does nothing.",
            Equivalent(SameResult) => {
                "It gives the same result as the original for every value that can occur here."
            }
            Exemption::Noise(Annotated) => {
                "It lies under an annotation named DoNotMutate, Generated or CoverageIgnore."
            }
            Exemption::Noise(Capacity) => "It changes only how much room is reserved in advance.",
            Exemption::Noise(Hash) => {
                "It changes only the arithmetic of a hash, on which no test should depend."
            }
            Exemption::Noise(Logging) => "It changes only what is logged.",
            Exemption::Noise(OtherEmpty) => "It returns one empty collection in place of another.",
            Exemption::Noise(UnusedResult) => {
                "It changes only the result of a private method, which no caller uses."
            }
        }
    }
}
