//! A tab's claim to a project.

use std::rc::Rc;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};

use crate::host::Host;
use crate::{Effect, StoreFailure, StoreRequest};

/// The claim is given up when this is dropped.
pub(super) struct Lock {
    host: Host,
    id: String,
}

/// Gives `None` if another tab has the project.
pub(super) type Locking = Shared<LocalBoxFuture<'static, Option<Rc<Lock>>>>;

/// Where there are no locks, the store's revisions still keep tabs apart.
pub(super) fn lock(host: &Host, id: String) -> Locking {
    let own = host.clone();
    let claim = async move {
        let answer = own.store(StoreRequest::Lock(id.clone())).await;
        let is_free = answer.err() != Some(StoreFailure::Conflict);
        is_free.then(|| Rc::new(Lock { host: own, id }))
    };
    let locking = claim.boxed_local().shared();
    // A lock that is granted after its holder has lost interest still has to be given up.
    host.detach(locking.clone().map(drop));
    locking
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.host.emit(Effect::Unlock(self.id.clone()));
    }
}
