//! The libraries that ship with Jarlab, beside JUnit, for projects that use one and have no JAR of it.
//!
//! `scripts/lib/runtime.sh` packs them.

#[derive(Debug, PartialEq, Eq)]
pub struct Library {
    /// The library's pack of the runtime, which holds its JAR.
    pub pack: &'static str,
    /// The library's package, with slashes, and a closing one.
    pub package: &'static str,
    /// A class that every release of it has.
    pub mark: &'static str,
    /// What the library stands in for, each as `group:artifact`.
    pub artifacts: &'static [&'static str],
    /// Sources for an earlier major version may not compile against it.
    pub compatible_since: u32,
    /// What the library cannot run without, directly or not.
    pub needs: &'static [&'static Library],
}

const BYTE_BUDDY: Library = Library {
    pack: "byte-buddy",
    package: "net/bytebuddy/",
    mark: "net/bytebuddy/ByteBuddy",
    artifacts: &["net.bytebuddy:byte-buddy"],
    compatible_since: 0,
    needs: &[],
};

const BYTE_BUDDY_AGENT: Library = Library {
    pack: "byte-buddy-agent",
    package: "net/bytebuddy/agent/",
    mark: "net/bytebuddy/agent/ByteBuddyAgent",
    artifacts: &["net.bytebuddy:byte-buddy-agent"],
    compatible_since: 0,
    // Byte Buddy itself has packages within this one's.
    needs: &[&BYTE_BUDDY],
};

const OBJENESIS: Library = Library {
    pack: "objenesis",
    package: "org/objenesis/",
    mark: "org/objenesis/Objenesis",
    artifacts: &["org.objenesis:objenesis"],
    compatible_since: 0,
    needs: &[],
};

pub const MOCKITO: Library = Library {
    pack: "mockito-core",
    package: "org/mockito/",
    mark: "org/mockito/Mockito",
    artifacts: &[
        "org.mockito:mockito-all",
        "org.mockito:mockito-core",
        "org.mockito:mockito-inline",
    ],
    compatible_since: 4,
    needs: &[&BYTE_BUDDY, &BYTE_BUDDY_AGENT, &OBJENESIS],
};

const MOCKITO_EXTENSION: Library = Library {
    pack: "mockito-junit-jupiter",
    package: "org/mockito/junit/jupiter/",
    mark: "org/mockito/junit/jupiter/MockitoExtension",
    artifacts: &["org.mockito:mockito-junit-jupiter"],
    compatible_since: 4,
    needs: &[&MOCKITO, &BYTE_BUDDY, &BYTE_BUDDY_AGENT, &OBJENESIS],
};

pub const ASSERTJ: Library = Library {
    pack: "assertj-core",
    package: "org/assertj/core/",
    mark: "org/assertj/core/api/Assertions",
    artifacts: &["org.assertj:assertj-core"],
    compatible_since: 3,
    needs: &[&BYTE_BUDDY],
};

pub const LOMBOK: Library = Library {
    pack: "lombok",
    package: "lombok/",
    mark: "lombok/Data",
    artifacts: &["org.projectlombok:lombok"],
    compatible_since: 0,
    needs: &[],
};

/// One whose package lies within another's comes before that.
pub const LIBRARIES: [&Library; 7] = [
    &MOCKITO_EXTENSION,
    &MOCKITO,
    &ASSERTJ,
    &BYTE_BUDDY_AGENT,
    &BYTE_BUDDY,
    &OBJENESIS,
    &LOMBOK,
];

/// The one that has a class or a package of this name, with slashes.
pub fn holding(name: &str) -> Option<&'static Library> {
    LIBRARIES
        .into_iter()
        .find(|it| name.starts_with(it.package))
}
