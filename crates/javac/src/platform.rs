//! The language and the API that sources are compiled for.
//!
//! A build that states no `--release` ran on a JDK that is not known. Its sources first meet the machine's own class
//! library, and then the API of other releases for as long as their errors point to the JDK.

use jarlab_program::bytecode::ClassDefinition;
use jarlab_program::{JAVA_RELEASE, StoredFile};

use crate::arguments::ADD_EXPORTS;
use crate::{ClassPath, Options};

/// javac no longer takes anything older.
pub(crate) const OLDEST_LEVEL: u32 = 8;
/// The releases with long-term support before the machine's, on which nearly every project was built.
const LIKELY_RELEASES: [u32; 4] = [21, 17, 11, 8];
/// The last Java whose API has the methods of `Thread`, `ThreadGroup` and others that have gone since.
const BEFORE_REMOVALS: u32 = 17;

/// Parts of javac's codes for a class or a member that gets in the way of another.
const CLASHES: [&str; 5] = [
    "err.ref.ambiguous",
    "err.override.",
    "err.name.clash.",
    "err.types.incompatible",
    "err.incompatible.diff.ret",
];
/// Beginnings of the packages that a JDK has had.
const JDK_PACKAGES: [&str; 15] = [
    "com.sun.",
    "java.",
    "javax.activation",
    "javax.annotation",
    "javax.jws",
    "javax.rmi",
    "javax.security",
    "javax.smartcardio",
    "javax.transaction",
    "javax.xml.",
    "jdk.",
    "org.ietf.",
    "org.omg.",
    "org.w3c.",
    "sun.",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Platform {
    pub level: u32,
    /// The release whose API the sources see. `None` for the machine's own library, with its internals.
    pub api: Option<u32>,
}

/// What an error may say of the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ApiMismatch {
    /// The API has gained a namesake of the project's own class or method.
    Clash,
    /// The API has lost a class or a method.
    LostName,
    /// The API has lost a package, or the machine does not have that module.
    LostPackage,
}

impl ApiMismatch {
    /// Tells the mismatch from javac's code and message.
    pub fn of(code: &str, message: &str) -> Option<ApiMismatch> {
        let names_jdk = |text: &str| {
            let mut words = text.split_whitespace();
            words.any(|word| JDK_PACKAGES.iter().any(|it| word.starts_with(it)))
        };
        if CLASHES.iter().any(|it| code.contains(it)) {
            return names_jdk(message).then_some(ApiMismatch::Clash);
        }
        let (place, mismatch) = match code.trim_start_matches("compiler.err.") {
            "doesnt.exist" | "package.not.visible" | "cant.access" => {
                (message, ApiMismatch::LostPackage)
            }
            code if code.starts_with("cant.resolve") => {
                (message.split_once("location:")?.1, ApiMismatch::LostName)
            }
            _ => return None,
        };
        names_jdk(place).then_some(mismatch)
    }
}

impl Platform {
    pub fn first(options: &Options) -> Platform {
        let level = stated_level(options);
        Platform {
            // Only the newest release has preview features. Those of earlier ones are final by now, or gone.
            level: if options.has_preview {
                JAVA_RELEASE
            } else {
                level
            },
            api: Some(level).filter(|it| is_certain(options) && *it < JAVA_RELEASE),
        }
    }

    /// What to try after errors with these misfits.
    pub fn next(self, options: &Options, misfits: &[ApiMismatch]) -> Option<Platform> {
        let level = stated_level(options);
        // The newest level is also that of sources which state none, and those may be of any age.
        let stated = Some(level).filter(|it| *it < JAVA_RELEASE);
        let has = |mismatch| misfits.contains(&mismatch);
        let api = match (self.api, stated) {
            _ if has(ApiMismatch::Clash) && !is_certain(options) => {
                let earlier = stated.unwrap_or(OLDEST_LEVEL)..self.api.unwrap_or(JAVA_RELEASE);
                let releases = LIKELY_RELEASES.into_iter().chain(stated);
                releases.filter(|it| earlier.contains(it)).max()?
            }
            (None, _) if has(ApiMismatch::LostPackage) => level,
            _ if is_certain(options) => return None,
            (None, _) if has(ApiMismatch::LostName) => stated.unwrap_or(BEFORE_REMOVALS),
            (Some(JAVA_RELEASE), _) if has(ApiMismatch::LostPackage) => OLDEST_LEVEL,
            _ => return None,
        };
        Some(Platform {
            level: if options.has_preview {
                JAVA_RELEASE
            } else {
                level.min(api)
            },
            api: Some(api),
        })
    }

    /// The platform as `JdkModule.java` takes it.
    pub fn digit(self) -> String {
        let digit = self.api.and_then(|it| char::from_digit(it, 36));
        String::from_iter(digit).to_uppercase()
    }
}

/// Spring, Byte Buddy and others read the project's class files with a copy of ASM, which refuses those that are newer than
/// it knows. So sources that state no level are compiled for the newest that every copy reads, if that is an earlier one.
pub(crate) fn newest_readable_level(options: &Options, class_path: &ClassPath) -> Option<u32> {
    if options.level < JAVA_RELEASE || options.is_release || options.has_preview {
        return None;
    }
    let newest_of = |opcodes: &StoredFile| {
        let fields = ClassDefinition::parse(&opcodes.read().ok()?).ok()?.fields;
        let levels = fields.iter().filter_map(|it| {
            it.name
                .strip_prefix('V')?
                .trim_start_matches("1_")
                .parse()
                .ok()
        });
        levels.max()
    };
    let levels = class_path
        .namesakes("/asm/", "Opcodes")
        .filter_map(newest_of);
    levels
        .filter(|it| (OLDEST_LEVEL..JAVA_RELEASE).contains(it))
        .min()
}

fn stated_level(options: &Options) -> u32 {
    options.level.clamp(OLDEST_LEVEL, JAVA_RELEASE)
}

/// A release's API has no internals to export, and its preview APIs are not those that would run.
fn is_certain(options: &Options) -> bool {
    let has_exports = (options.arguments.iter()).any(|it| it.starts_with(ADD_EXPORTS));
    options.is_release && !options.has_preview && !has_exports
}
