//! A browser's store, which all its tabs share.

use std::collections::BTreeMap;

use jarlab_store::{CACHE, Entry};
use jarlab_worker::{Blob, File};
use jarlab_workflow::{StoreAnswer, StoreFailure, StoreRequest};

#[derive(Default)]
pub struct Store {
    pub projects: BTreeMap<String, Stored>,
    /// By a project's id, the tab that has it open.
    pub locks: BTreeMap<String, u32>,
    /// Refuses a write of more bytes than this.
    pub room: Option<u64>,
    pub tabs: u32,
}

pub struct Stored {
    pub entry: Entry,
    files: Vec<File>,
    pub documents: BTreeMap<String, Blob>,
}

impl Store {
    pub fn answer(&mut self, tab: u32, request: StoreRequest) -> Result<StoreAnswer, StoreFailure> {
        match request {
            StoreRequest::List => {
                return Ok(StoreAnswer::Entries(
                    self.projects.values().map(|it| it.entry.clone()).collect(),
                ));
            }
            StoreRequest::Load(id) => {
                let it = self
                    .projects
                    .get(&id)
                    .ok_or(StoreFailure::Cause("It is gone.".to_owned()))?;
                let documents = it
                    .documents
                    .iter()
                    .map(|(name, blob)| File::new(name, blob.clone()));
                return Ok(StoreAnswer::Project(
                    it.entry.clone().into(),
                    it.files.clone(),
                    documents.collect(),
                ));
            }
            StoreRequest::Read(blob) => {
                return Ok(StoreAnswer::Bytes(blob.bytes().unwrap().clone()));
            }
            StoreRequest::Copy(files) => return Ok(StoreAnswer::Files(files)),
            StoreRequest::ListLibraries => return Ok(StoreAnswer::Files(Vec::new())),
            StoreRequest::Create(entry, files, documents) => {
                self.check_room(files.iter().map(|it| it.contents.size()).sum())?;
                let documents = documents
                    .into_iter()
                    .map(|it| (it.path, it.contents))
                    .collect();
                let earlier = self.projects.insert(
                    entry.id.clone(),
                    Stored {
                        entry,
                        files,
                        documents,
                    },
                );
                assert!(earlier.is_none());
            }
            StoreRequest::Write(entry, name, contents) => {
                self.check_room(contents.as_ref().map_or(0, Blob::size))?;
                let stored = self.projects.get_mut(&entry.id);
                let stored = stored
                    .filter(|it| it.entry.revision + 1 == entry.revision)
                    .ok_or(StoreFailure::Conflict)?;
                stored.entry = entry;
                match contents {
                    Some(contents) => stored.documents.insert(name, contents),
                    None => stored.documents.remove(&name),
                };
            }
            StoreRequest::Remove(id, revision) => {
                self.projects.retain(|key, it| {
                    *key != id || revision.is_some_and(|own| own != it.entry.revision)
                });
            }
            StoreRequest::RemoveOtherCaches(id) => {
                for other in self.projects.values_mut().filter(|it| it.entry.id != id) {
                    let freed = other.documents.remove(CACHE).map_or(0, |it| it.size());
                    self.room.iter_mut().for_each(|room| *room += freed);
                }
            }
            StoreRequest::Lock(id) => {
                if *self.locks.entry(id).or_insert(tab) != tab {
                    return Err(StoreFailure::Conflict);
                }
            }
            StoreRequest::AddLibraries(_) | StoreRequest::RemoveLibraries(_) => {}
        }
        Ok(StoreAnswer::Done)
    }

    fn check_room(&self, bytes: u64) -> Result<(), StoreFailure> {
        match self.room.is_some_and(|room| bytes > room) {
            true => Err(StoreFailure::Full("the storage is full".to_owned())),
            false => Ok(()),
        }
    }
}
