//! Takes up edited tests without starting Java again.

use jarlab_jvm::{content_key, path_key};

use super::Runner;
use crate::Suite;

impl Runner {
    /// Keeps the machine if it would have started just the same on the new suite. Hooks stay as they are, so a runner
    /// that has any needs the same application. Abandons the class that is under way.
    pub fn renew(&mut self, suite: Suite) {
        let earlier = std::mem::replace(&mut self.suite, suite);
        self.names = self.suite.names();
        self.job = None;
        self.events.clear();
        let suite = &self.suite;
        let has_changed = |key| earlier.digests().answer(key) != suite.digests().answer(key);
        let machine = self.machine.as_mut().filter(|machine| {
            let warm_up = self.warm_ups.get(&machine.module);
            machine.ready.is_some()
                && earlier.modules == suite.modules
                && earlier.settings == suite.settings
                && earlier.own_folders().eq(suite.own_folders())
                && earlier.probed_files == suite.probed_files
                && warm_up.is_some_and(|it| {
                    !it.has_changed_mounts && !it.reads.iter().copied().any(has_changed)
                })
        });
        let Some(machine) = machine else {
            self.warm_ups.clear();
            return self.drop_machine();
        };
        self.warm_ups.retain(|&module, _| module == machine.module);
        let is_stale = |path: &&str| {
            let key = path_key(path);
            has_changed(key) || has_changed(content_key(key))
        };
        let files = earlier.deployment.files.iter().map(|it| &it.0);
        for path in files.chain(&earlier.deployment.folders) {
            let folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
            if let Some(stale) = (folders.chain([&**path])).find(is_stale) {
                machine.vm.unmount(stale);
            }
        }
        (machine.vm).mount_folder(&suite.modules[machine.module].working_directory);
        suite.mount_on(&mut machine.vm);
    }
}
