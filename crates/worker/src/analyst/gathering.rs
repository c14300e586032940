//! Reads a build's libraries from the user's repositories, and from the libraries that a browser remembers.

use std::cell::RefCell;
use std::collections::BTreeMap;

use bytes::Bytes;
use jarlab_engine::compiling::build_conditions;
use jarlab_engine::compiling::libraries::{
    self, Artifact, Repositories, Source, is_gathered, is_snapshot,
};
use jarlab_engine::gathering::{gather_libraries, snapshots_in};
use jarlab_store::is_project_file;

use super::{Gathered, Gathering, Repository};
use crate::file::read_all;
use crate::{Blob, Fallible, File, Folder};

pub(super) async fn gather(gathering: Gathering) -> Fallible<Gathered> {
    let (files, roles) = (read_all(&gathering.files)?, &gathering.roles);
    let is_project = (files.iter()).any(|it| !it.path.contains('/') && is_project_file(it));
    if is_project || !gathering.with_tests && build_conditions(&files, roles, false)?.is_none() {
        return Ok(Gathered::default());
    }
    let remembered = by_path(gathering.remembered);
    let known = Vec::from_iter(remembered.keys().cloned());
    let chosen = gathering.chosen.into_iter().map(|it| match it {
        Repository::Folder(folder) => Readable::Folder(folder),
        Repository::Files(files) => Readable::Files(by_path(files)),
    });
    let sources = Sources {
        chosen: Repositories::within(chosen.collect()).await,
        remembered: Repositories::within(vec![Readable::Files(remembered)]).await,
        taken: RefCell::default(),
    };
    let archive = gather_libraries(&files, roles, &sources).await?;

    let earlier = files.iter().find(|it| is_gathered(&it.path));
    let mut taken = sources.taken.into_inner();
    let old_snapshots = (archive.iter().flat_map(snapshots_in))
        .filter(|it| !taken.contains_key(it))
        .map(|it| it.rsplit('/').next().unwrap_or_default().to_owned())
        .collect();
    let has_changed = archive.as_ref().map(|it| &it.bytes) != earlier.map(|it| &it.bytes);
    // A snapshot's next build has the same name, so a remembered one would pass for it.
    taken.retain(|path, _| !is_snapshot(path));
    if !has_changed && taken.keys().all(|it| known.binary_search(it).is_ok()) {
        taken.clear();
    }
    let file = |(path, bytes): (String, Bytes)| File::new(path, Blob::of(bytes));
    Ok(Gathered {
        archive: archive.filter(|_| has_changed).map(File::from),
        has_changed,
        taken: taken.into_iter().map(file).collect(),
        old_snapshots,
    })
}

fn by_path(files: Vec<File>) -> BTreeMap<String, File> {
    files.into_iter().map(|it| (it.path.clone(), it)).collect()
}

/// The user's folders go first, so that choosing one again replaces a damaged download.
struct Sources {
    chosen: Repositories<Readable>,
    remembered: Repositories<Readable>,
    /// What the user's folders gave, by path.
    taken: RefCell<BTreeMap<String, Bytes>>,
}

impl Source for Sources {
    async fn versions(&self, artifact: &Artifact) -> Vec<String> {
        let chosen = self.chosen.versions(artifact).await;
        [chosen, self.remembered.versions(artifact).await].concat()
    }

    async fn read(&self, artifact: &Artifact) -> Option<Bytes> {
        let Some(bytes) = self.chosen.read(artifact).await else {
            return self.remembered.read(artifact).await;
        };
        (self.taken.borrow_mut()).insert(artifact.path(), bytes.clone());
        Some(bytes)
    }
}

enum Readable {
    Folder(Folder),
    Files(BTreeMap<String, File>),
}

impl Readable {
    async fn file(&self, path: &str) -> Option<File> {
        match self {
            Readable::Folder(folder) => folder.0.file(path).await,
            Readable::Files(files) => files.get(path).cloned(),
        }
    }
}

impl libraries::Folder for Readable {
    async fn list(&self, path: &str) -> Vec<String> {
        match self {
            Readable::Folder(folder) => folder.0.list(path).await,
            Readable::Files(files) => {
                let within = (files.range(path.to_owned()..))
                    .map_while(|it| it.0.strip_prefix(path)?.split('/').next());
                let mut names = Vec::from_iter(within);
                names.dedup();
                names.into_iter().map(str::to_owned).collect()
            }
        }
    }

    async fn read(&self, path: &str) -> Option<Bytes> {
        Some(read_all(&[self.file(path).await?]).ok()?.pop()?.bytes)
    }

    async fn modified(&self, path: &str) -> Option<i64> {
        Some(self.file(path).await?.modified.unwrap_or_default())
    }
}
