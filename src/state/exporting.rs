//! Files that workers make of a project's documents, and the renaming and removal of a project.

use jarlab_engine::ReportRequest;
use jarlab_engine::keeping::{CHOICES, TESTS, VERDICTS};
use jarlab_engine::mutating::MutationExport;
use jarlab_web::{AnalystReply, Message, encode_reply};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::connection::Connection;
use super::{Lab, Listed, Phase, shelf};

const BREAKDOWN: &str = "The project's file could not be made, most likely for lack of memory. Close other tabs, and try again.";

impl Lab {
    fn begin_export(self) {
        self.write_out();
        self.keeper.exports.update(|count| *count += 1);
    }

    pub(super) fn end_export(self, outcome: Result<(), String>) {
        self.keeper
            .exports
            .update(|count| *count = count.saturating_sub(1));
        if let Err(message) = outcome {
            self.notice.set(Some(message));
        }
    }

    pub fn export_verdicts(self, format: MutationExport) {
        let Some(kept) = self.kept() else { return };
        self.begin_export();
        let mut documents = kept.documents();
        documents.retain(|it| [CHOICES, VERDICTS].contains(&it.path.as_str()));
        self.mutating
            .browsing
            .export(format, documents, move |outcome| self.end_export(outcome));
    }

    /// Of the results that the page shows.
    pub fn export_report(self) {
        let Some((kept, study)) = self.kept().zip(self.study.get_value()) else {
            return;
        };
        self.begin_export();
        let mutants = self.mutating.campaign.read_untracked().plan.list.clone();
        let mut documents = kept.documents();
        documents.retain(|it| match it.path.as_str() {
            TESTS => matches!(*self.testing.phase.read_untracked(), Phase::Finished(_)),
            VERDICTS => !mutants.mutants.is_empty(),
            _ => true,
        });
        let (order, method) = study.order_to_export();
        let request = ReportRequest {
            revision: study.revision,
            order,
            method,
            mutants,
            has_selection: self.selecting.choice.read_untracked().is_some(),
        };
        self.tell_analyst(&Message::Report(encode_reply(&request), documents));
    }

    /// Any of the listed ones, or else the open one.
    pub fn export_project(self, id: Option<String>) {
        let Some(id) = id.or_else(|| Some(self.kept()?.entry().id)) else {
            return;
        };
        self.begin_export();
        let pack = async move {
            let (project, code) = futures::try_join!(shelf::load(&id), self.worker_code())?;
            match Connection::ask(&code, &Message::Pack(project.contents())).await? {
                Some(AnalystReply::Offered(outcome)) => outcome,
                _ => Err(BREAKDOWN.to_owned()),
            }
        };
        spawn_local(async move { self.end_export(pack.await) });
    }

    pub fn rename_project(self, id: String, title: String) {
        spawn_local(async move { self.notice.set(shelf::rename(&id, &title).await.err()) });
    }

    pub fn delete_project(self, project: Listed) {
        if project.is_open {
            self.close();
        }
        spawn_local(async move { self.notice.set(shelf::remove(&project.id).await.err()) });
    }
}
