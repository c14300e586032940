//! Reads a build's libraries from the folders that the page hands over.

use std::cell::RefCell;
use std::collections::BTreeMap;

use bytes::Bytes;
use jarlab_engine::compiling::libraries::{
    Artifact, Folder, Repositories, Source, is_gathered, is_snapshot,
};
use jarlab_engine::gathering::{gather_libraries, snapshots_in};
use jarlab_engine::keeping::{fingerprint, is_project_file};
use jarlab_web::handles::Handle;
use jarlab_web::serving::read_all;
use jarlab_web::{Dropped, Gathered, Gathering, Repository};
use wasm_bindgen::JsCast;

pub async fn gather(gathering: Gathering) -> Result<Gathered, String> {
    let files = read_all(gathering.files)?;
    if (files.iter()).any(|it| !it.path.contains('/') && is_project_file(it)) {
        return Ok(Gathered::default());
    }
    let remembered = by_path(gathering.remembered);
    let known = Vec::from_iter(remembered.keys().cloned());
    let chosen = gathering.chosen.into_iter().map(|it| match it {
        Repository::Handle(handle) => Readable::Handles(RefCell::new(
            [(String::new(), Some(handle.unchecked_into()))].into(),
        )),
        Repository::Files(files) => Readable::Files(by_path(files)),
    });
    let sources = Sources {
        chosen: Repositories::within(chosen.collect()).await,
        remembered: Repositories::within(vec![Readable::Files(remembered)]).await,
        taken: RefCell::default(),
    };
    let archive = gather_libraries(&files, &gathering.roles, &sources).await;
    let archive = archive.map_err(|it| it.to_string())?;
    let earlier = files.iter().find(|it| is_gathered(&it.path));
    let mut taken = sources.taken.into_inner();
    let old_snapshots = (archive.iter().flat_map(snapshots_in))
        .filter(|it| !taken.contains_key(it))
        .map(|it| it.rsplit('/').next().unwrap_or_default().to_owned())
        .collect();
    let has_changed = archive.as_ref().map(|it| &it.bytes) != earlier.map(|it| &it.bytes);
    // A snapshot's next build has the same name, so a remembered one would pass for it.
    taken.retain(|path, _| !is_snapshot(path));
    let is_all_known = !has_changed && taken.keys().all(|it| known.binary_search(it).is_ok());
    let blob = |path: &str, bytes: &[u8]| {
        Dropped::made(path.to_owned(), gloo::file::Blob::new(bytes).into())
    };
    Ok(Gathered {
        archive: archive.filter(|_| has_changed).map(|it| {
            let fingerprint = fingerprint(std::slice::from_ref(&it));
            (fingerprint, blob(&it.path, &it.bytes))
        }),
        has_changed,
        taken: (taken.iter().filter(|_| !is_all_known))
            .map(|(path, bytes)| blob(path, bytes))
            .collect(),
        old_snapshots,
    })
}

fn by_path(files: Vec<Dropped>) -> BTreeMap<String, Dropped> {
    files.into_iter().map(|it| (it.path.clone(), it)).collect()
}

/// The user's folders go first, so that choosing one again replaces a damaged download.
struct Sources {
    chosen: Repositories<Readable>,
    remembered: Repositories<Readable>,
    /// From the user's folders, by path.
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
    /// Of the folders that were asked for so far, by path. Each question is a message to the browser's own process.
    Handles(RefCell<BTreeMap<String, Option<Handle>>>),
    Files(BTreeMap<String, Dropped>),
}

async fn folder_at(
    handles: &RefCell<BTreeMap<String, Option<Handle>>>,
    path: &str,
) -> Option<Handle> {
    let (mut folder, mut end) = (handles.borrow()[""].clone(), 0);
    for name in path.split_terminator('/') {
        end += name.len() + 1;
        let known = handles.borrow().get(&path[..end]).cloned();
        folder = match known {
            Some(known) => known,
            None => folder?.folder(name).await.ok(),
        };
        (handles.borrow_mut()).insert(path[..end].to_owned(), folder.clone());
    }
    folder
}

impl Readable {
    async fn file(&self, path: &str) -> Option<Dropped> {
        match self {
            Readable::Files(files) => files.get(path).cloned(),
            Readable::Handles(handles) => {
                let (folder, name) = path.split_at(path.rfind('/')? + 1);
                let file = folder_at(handles, folder).await?.file(name).await.ok()?;
                Some(Dropped::chosen(path.to_owned(), file))
            }
        }
    }
}

impl Folder for Readable {
    async fn list(&self, path: &str) -> Vec<String> {
        match self {
            Readable::Files(files) => {
                let within = files
                    .range(path.to_owned()..)
                    .map_while(|it| it.0.strip_prefix(path)?.split('/').next());
                let mut names = Vec::from_iter(within);
                names.dedup();
                names.into_iter().map(str::to_owned).collect()
            }
            Readable::Handles(handles) => match folder_at(handles, path).await {
                Some(folder) => {
                    let children = folder.children().await.unwrap_or_default();
                    children.iter().map(Handle::name).collect()
                }
                None => Vec::new(),
            },
        }
    }

    async fn read(&self, path: &str) -> Option<Bytes> {
        let file = self.file(path).await?;
        Some(read_all(vec![file]).ok()?.pop()?.bytes)
    }

    async fn modified(&self, path: &str) -> Option<i64> {
        Some(self.file(path).await?.modified.unwrap_or_default() as i64)
    }
}
