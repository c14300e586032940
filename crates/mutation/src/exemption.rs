//! Why a mutant does not count in the score, as far as its code alone can tell.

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
}

impl Exemption {
    /// In a sentence.
    pub fn reason(self) -> &'static str {
        use self::Noise::{Annotated, Capacity, Hash, Logging};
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
        }
    }
}
