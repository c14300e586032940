//! Finds the sources that have no current classes, and those that cannot be compiled here.

use jarlab_builds::Kind;
use jarlab_program::names::{folder_of, has_extension, stem};
use jarlab_program::{Program, Role, StoredFile};

use super::Plan;
use crate::Diagnostic;
use crate::dropped::{BuildState, InputClasses};
use crate::javac::BUILD_ELSEWHERE;
use crate::source_file::{SourceFile, read};

/// Far more than the compiler has memory for in one module.
const MAX_SOURCE_BYTES: u64 = 128 << 20;

impl Plan {
    /// The built sources that are to be compiled again. One that cannot be is a problem.
    pub(super) fn stale_files(&mut self) -> Vec<SourceFile> {
        let ambiguities = self
            .ambiguities
            .iter()
            .map(|it| (Kind::Application, it.clone()));
        self.problems.extend(ambiguities);
        let mut files = Vec::new();
        for built in self.staleness.to_be_compiled() {
            if let Some(obstacle) = built.obstacle() {
                let kind = if built.is_test() {
                    Kind::Tests
                } else {
                    Kind::Application
                };
                let message = format!(
                    "This file, or one that it depends on, has changed since it was built, and {obstacle}. {BUILD_ELSEWHERE}"
                );
                self.problems
                    .push((kind, Diagnostic::about(&built.source.place, message)));
            } else {
                files.push(SourceFile {
                    stated: built.is_test().then_some(Role::Tests),
                    old_root: Some(built.root().to_owned()),
                    ..built.source.clone()
                });
            }
        }
        files
    }

    /// Notes the sources that are built. Gives those in Java that are not, and the places of those in other languages.
    pub(super) fn sift(
        &mut self,
        program: &Program,
        dropped: &InputClasses,
    ) -> (Vec<SourceFile>, Vec<String>) {
        let (mut files, mut foreign, mut room) = (Vec::new(), Vec::new(), MAX_SOURCE_BYTES);
        let mut open = |file: &StoredFile, stated| {
            let place = file.place();
            let source = match self.replacements.iter().find(|it| it.source.place == place) {
                Some(replacement) => Ok(replacement.source.clone()),
                None => take_room(&mut room, file).and_then(|()| read(file, stated)),
            };
            source
                .map_err(|it| self.problems.push((Kind::Application, it)))
                .ok()
        };
        let (mut namesakes, mut their_files) = (Vec::new(), Vec::new());
        for (file, stated) in program.stated_sources() {
            let (place, mut source) = (file.place(), None);
            let is_java = has_extension(&place, &["java"]);
            let has_moved = self.replacements.iter().any(|it| it.picked == place);
            if has_moved || stated == Some(Role::Library) || stem(&place) == "module-info" {
                continue;
            }
            let class = dropped.class_named_as(&place).or_else(|| {
                source = is_java.then(|| open(&file, stated)).flatten();
                source
                    .as_ref()?
                    .header
                    .types
                    .iter()
                    .find_map(|it| dropped.class(it))
            });
            match class {
                Some(class) => {
                    namesakes.push((place, class));
                    their_files.push((file, stated, source));
                }
                None if is_java => files.extend(source),
                None => foreign.push(place),
            }
        }
        for (cover, (file, stated, source)) in
            dropped.covers(&namesakes).into_iter().zip(their_files)
        {
            if cover == BuildState::Built || !has_extension(file.path(), &["java"]) {
                self.built.push(file.place());
            } else if let Some(mut source) = source.or_else(|| open(&file, stated)) {
                source.is_in_library = cover == BuildState::InLibrary;
                files.push(source);
            }
        }
        self.problems.truncate(1);
        (files, foreign)
    }

    /// Java alone would be a part of the program.
    pub(super) fn rule_out(&mut self, foreign: &[String]) {
        for (name, is_tests) in [("main", false), ("test", true)] {
            let in_module = |place: &&String| {
                let is_built = |folder: &str| self.built.iter().any(|it| it.starts_with(folder));
                let folders = self
                    .layout
                    .modules
                    .iter()
                    .map(|it| format!("{}src/{name}/", it.folder));
                folders
                    .filter(|it| place.starts_with(it))
                    .any(|it| !is_built(&it))
            };
            let in_flat_set = |place: &&String| {
                let is_beside = |file: &SourceFile| folder_of(&file.place) == folder_of(place);
                let mut flat = self
                    .sets
                    .iter()
                    .filter(|it| it.module.is_none() && (it.kind == Kind::Tests) == is_tests);
                flat.any(|set| set.files.iter().any(is_beside))
            };
            let mut places: Vec<_> = foreign
                .iter()
                .filter(|it| in_module(it) || in_flat_set(it))
                .collect();
            places.sort();
            places.dedup_by_key(|it| self.layout.module_at(it).map(|it| &it.folder));
            for place in places {
                let problem = Diagnostic::about(
                    place,
                    format!("Only Java is compiled here. {BUILD_ELSEWHERE}"),
                );
                self.problems.push((
                    if is_tests {
                        Kind::Tests
                    } else {
                        Kind::Application
                    },
                    problem,
                ));
            }
        }
    }
}

fn take_room(room: &mut u64, file: &StoredFile) -> Result<(), Diagnostic> {
    *room = room.checked_sub(file.size()).ok_or_else(|| {
        Diagnostic::general(format!(
            "The sources are over the limit of {} MB. {BUILD_ELSEWHERE}",
            MAX_SOURCE_BYTES >> 20
        ))
    })?;
    Ok(())
}
