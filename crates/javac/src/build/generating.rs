//! The part that annotation processors have in a build. What they wrote in an earlier one is written anew where they
//! are at hand, and is compiled as it is where they are not.

use jarlab_builds::Kind;
use jarlab_program::Overlay;

use super::{Build, Compiled};
use crate::plan::SourceSet;
use crate::processors::ProcessorContext;
use crate::source_file::SourceFile;
use crate::staleness::generated::{folder_for, home_of};
use crate::{Options, Processors};

impl Build {
    fn surroundings<'a>(
        &'a self,
        folder: &'a str,
        kind: Kind,
        module: Option<usize>,
    ) -> ProcessorContext<'a> {
        let compiled = self.compiled.iter();
        ProcessorContext {
            program: &self.program,
            layout: &self.plan.layout,
            compiled: compiled
                .map(|it| (it.folder(), it.role(), &it.output))
                .collect(),
            folder,
            kind,
            half: module.map(|it| self.plan.layout.modules[it].half(kind)),
        }
    }

    fn can_generate(&self, folder: &str, kind: Kind, options: &Options) -> bool {
        let module = self
            .plan
            .layout
            .modules
            .iter()
            .position(|it| it.folder == folder);
        self.surroundings(folder, kind, module)
            .can_generate(options)
    }

    fn generated_earlier(&self, set: &SourceSet) -> impl Iterator<Item = &SourceFile> {
        let home = (set.project.as_str(), set.kind == Kind::Tests);
        let generated = self.plan.generated.iter();
        generated.filter(move |it| home_of(&it.place, &self.plan.layout) == Some(home))
    }

    /// The set's processors, with the sources that stand in for those which are missing.
    pub(super) fn processors_of(&self, set: &SourceSet) -> (Processors, Vec<&SourceFile>) {
        let mut processors =
            (self.surroundings(&set.project, set.kind, set.module)).processors(&set.options);
        let earlier = Vec::from_iter(self.generated_earlier(set));
        if earlier.is_empty() || self.can_generate(&set.project, set.kind, &set.options) {
            return (processors, Vec::new());
        }
        // A processor may not write a source that is compiled already.
        processors.names.clear();
        (processors, earlier)
    }

    /// Suspects each half in which processors have a part, if any of it is to be compiled. Says whether that adds any source.
    pub(super) fn suspect_processed(&mut self) -> bool {
        let (layout, staleness) = (&self.plan.layout, &self.plan.staleness);
        let mut halves = Vec::new();
        self.outdated_generated.clear();
        for built in staleness.affected_generated(layout) {
            let Some((folder, is_test)) = home_of(&built.source.place, layout) else {
                continue;
            };
            let kind = if is_test {
                Kind::Tests
            } else {
                Kind::Application
            };
            let half = (Some(folder.to_owned()), is_test);
            let options = layout.module_at(folder).map(|it| &it.half(kind).options);
            match halves.contains(&half)
                || options.is_some_and(|it| self.can_generate(folder, kind, it))
            {
                true => halves.push(half),
                false => self.outdated_generated.push(built.source.place.clone()),
            }
        }
        let suspected = staleness
            .to_be_compiled()
            .filter_map(|it| home_of(&it.source.place, layout));
        halves.extend(suspected.map(|(folder, is_test)| (Some(folder.to_owned()), is_test)));
        for Compiled { set, .. } in self.compiled.iter().filter(|it| it.has_generated()) {
            let module = set.module.map(|_| set.project.clone());
            halves.push((module, set.kind == Kind::Tests));
        }
        halves.sort();
        halves.dedup();
        let mut has_grown = false;
        for (module, of_tests) in halves {
            has_grown |= (self.plan.staleness).suspect_half(layout, module.as_deref(), of_tests);
        }
        has_grown
    }

    pub(super) fn add_generated(&self, compiled: &Compiled, overlay: &mut Overlay) {
        let (set, output) = (&compiled.set, &compiled.output);
        let sources = format!("{}{}", set.project, folder_for(set.kind));
        for (folder, files) in [
            (sources, &output.sources),
            (compiled.home(), &output.resources),
        ] {
            let placed = files
                .iter()
                .map(|it| (format!("{folder}{}", it.0), it.1.clone()));
            overlay.files.extend(placed);
        }
        if !compiled.has_earlier_generated {
            overlay
                .removed
                .extend(self.generated_earlier(set).map(|it| it.place.clone()));
        }
    }
}

impl Compiled {
    fn has_generated(&self) -> bool {
        let output = &self.output;
        !output.resources.is_empty() || output.classes.iter().any(|it| it.generated_for.is_some())
    }
}
