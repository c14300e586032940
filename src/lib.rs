//! The wire between the page and its workers.
//!
//! Messages to the worker are JavaScript values, because they carry file handles: a dropped file is
//! read there and never passes through the page. Replies are bytes, because a large graph crosses
//! as one buffer much faster than as a tree of objects. A reply that is a file is for the user to save.

pub mod handles;
pub mod serving;

use std::collections::BTreeMap;
use std::ops::Range;

use jarlab_engine::compiling::{self, BuildEvent};
use jarlab_engine::editing::{
    Applied, Choice, CompilerEvent, Draft, FailedTest, FailingLine, Original, TestFile,
};
use jarlab_engine::keeping::{Documents, Relation, Succession};
use jarlab_engine::mutating::{
    Diff, MutantId, MutantList, MutantSettings, MutationPlan, Partitions, Report,
};
use jarlab_engine::protocol::{Reply, Request};
use jarlab_engine::testing::{Event, Listing, TestClass, TestPlan, TestSettings};
use jarlab_engine::{Role, Settings};
use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use web_sys::{Blob, DomException, File};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Dropped {
    /// From the chosen folder down, or just the name.
    pub path: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub contents: Blob,
    /// When the user's file was last changed, in milliseconds since 1970. It tells an edited source from a built one.
    #[serde(default)]
    pub modified: Option<f64>,
}

impl Dropped {
    /// One that comes from no disk, and so has no time.
    pub fn made(path: String, contents: Blob) -> Dropped {
        Dropped {
            path,
            contents,
            modified: None,
        }
    }

    pub fn empty_folder(path: &str) -> Dropped {
        Dropped::made(format!("{path}/"), gloo::file::Blob::new("").into())
    }

    pub fn chosen(path: String, file: File) -> Dropped {
        Dropped {
            path,
            modified: Some(file.last_modified()),
            contents: file.into(),
        }
    }

    pub fn path(&self) -> &str {
        &self.path
    }
}

/// A folder that the user chose, with Maven's or Gradle's libraries in it.
#[derive(Clone, Serialize, Deserialize)]
pub enum Repository {
    Handle(#[serde(with = "serde_wasm_bindgen::preserve")] JsValue),
    /// By their paths within the folder.
    Files(Vec<Dropped>),
}

impl Repository {
    /// Their paths start with the folder's name. Most of its files are checksums and notes, which no worker needs.
    pub fn of_files(files: Vec<Dropped>) -> Repository {
        let within = |file: Dropped| {
            let path = file.path.split_once('/')?.1.to_owned();
            (path.ends_with(".jar") || path.ends_with(".pom")).then_some(Dropped { path, ..file })
        };
        Repository::Files(files.into_iter().filter_map(within).collect())
    }
}

#[derive(Serialize, Deserialize)]
pub struct Gathering {
    pub files: Vec<Dropped>,
    pub roles: Roles,
    pub chosen: Vec<Repository>,
    /// By their paths in a Maven repository.
    pub remembered: Vec<Dropped>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Gathered {
    /// Whether `archive` is to replace the one among the files.
    pub has_changed: bool,
    /// With its fingerprint.
    pub archive: Option<(String, Dropped)>,
    /// What the chosen folders gave, to be remembered.
    pub taken: Vec<Dropped>,
    /// The file names of the snapshots that only the earlier archive had.
    pub old_snapshots: Vec<String>,
}

/// A kept project.
#[derive(Serialize, Deserialize)]
pub struct Contents {
    pub title: String,
    pub fingerprint: String,
    pub files: Vec<Dropped>,
    pub documents: Vec<Dropped>,
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    /// The first message to a worker, which then serves that one project. With what may be its earlier build,
    /// and whether the files are new. A kept project opens as it was kept, so only new ones are compiled.
    Open(Vec<Dropped>, Settings, Option<Contents>, bool),
    /// A [`jarlab_engine::ReportRequest`] as bytes, and the documents to report on.
    Report(
        #[serde(with = "serde_wasm_bindgen::preserve")] Uint8Array,
        Vec<Dropped>,
    ),
    /// Asks for a project as one file. The worker need not have opened it.
    Pack(Contents),
    /// Asks what further files mean to a project's files, which the report is about. It need not have opened those.
    Relate {
        kept: Vec<Dropped>,
        report: Option<compiling::Report>,
        new: Vec<Dropped>,
    },
    /// Asks for the libraries of some files' build. The reply is a value: a [`Gathered`], or the reason for none.
    Gather(Gathering),
    Request(Request),
    /// A request about test selection, which comes as bytes since it can be large.
    Select(#[serde(with = "serde_wasm_bindgen::preserve")] Uint8Array),
}

#[derive(Serialize, Deserialize)]
pub enum AnalystReply {
    Opened {
        analysed: Reply,
        fingerprint: String,
        kinship: Kinship,
        /// What the user should know of how it was opened.
        remark: Option<String>,
    },
    /// Some sources have to be compiled first. With the parts that the user could leave out, should they not compile.
    Uncompiled(Vec<String>),
    /// The one file that was to be opened is a whole project.
    Unpacked(Unpacked),
    Related(Result<Relation, String>),
    Session(Reply),
    /// Ends a report or a packing, with the reason if it gave no file.
    Offered(Result<(), String>),
}

/// How the opened files stand to the project that came with them.
#[derive(Serialize, Deserialize)]
pub enum Kinship {
    Stranger,
    Same,
    Successor(Succession),
}

#[derive(Serialize, Deserialize)]
pub struct Unpacked {
    pub documents: Documents,
    /// Each with its path and its time.
    pub files: Vec<(String, Option<i64>, Piece)>,
    pub fingerprint: String,
}

#[derive(Serialize, Deserialize)]
pub enum Piece {
    /// Of the project's file.
    Range(Range<u64>),
    Bytes(Vec<u8>),
}

/// The roles that the user changed, by the names of their parts.
pub type Roles = BTreeMap<String, Role>;

/// To a worker that runs Java. Its first message is one of those that open the files.
#[derive(Clone, Serialize, Deserialize)]
pub enum TestMessage {
    Open(Vec<Dropped>, Roles, TestSettings),
    OpenCatalogue(Vec<Dropped>, Roles, MutantSettings),
    OpenJudge(Vec<Dropped>, Roles, MutantSettings, TestSettings),
    /// Starts to compile at once.
    OpenBuild(Vec<Dropped>, Roles),
    OpenCompiler(Vec<Dropped>, Roles),
    /// Asks what was found in the files.
    Plan,
    /// Runs a class of the plan.
    Run(usize),
    /// The packs that [`Event::NeedsPacks`] asked for, each under its name.
    Packs(Vec<Dropped>),
    /// Asks for the listing of a probed class.
    List(usize),
    /// Starts a campaign's task, which comes as bytes since it can be large.
    Judge(#[serde(with = "serde_wasm_bindgen::preserve")] Uint8Array),
    Ask(Question),
    /// An [`EditRequest`] as bytes.
    Edit(#[serde(with = "serde_wasm_bindgen::preserve")] Uint8Array),
    /// Has a judge run this test class, only to be warm.
    Rehearse(String),
    /// Gives a judge its files again, with other edits. It abandons its task.
    Renew(Vec<Dropped>, Roles, TestSettings),
}

/// To a worker that has opened the compiler of edited tests.
#[derive(Serialize, Deserialize)]
pub enum EditRequest {
    /// With the files that have been edited.
    Open(Choice, Vec<TestFile>),
    /// With the edits that are in force.
    Compile(Vec<Draft>, Applied),
    Download(Vec<Draft>),
    /// With the edits that the test ran with.
    Locate(FailedTest, Vec<Draft>),
}

#[derive(Serialize, Deserialize)]
pub enum EditReply {
    Listed(Vec<TestFile>, BTreeMap<String, String>),
    Opened(Result<Original, String>),
    Compiling(CompilerEvent),
    Located(FailedTest, Vec<FailingLine>),
    /// With the reason if it gave no file.
    Offered(Result<(), String>),
}

/// To a worker that has opened the catalogue of mutants.
#[derive(Clone, Serialize, Deserialize)]
pub enum Question {
    Diff(MutantId),
    /// Of a class of the list.
    Partitions(u32),
    Jar(MutantId),
    /// The verdicts among a project's documents, in a format by its place among all.
    Export(usize, Vec<Dropped>),
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Diff(Diff),
    Partitions(Partitions),
    Jar(Vec<u8>),
    /// With the reason if it gave no file.
    Offered(Result<(), String>),
}

#[derive(Serialize, Deserialize)]
pub enum TestReply {
    Refused(String),
    Planned(Box<TestPlan>),
    Events(Vec<Event>),
    Listed(usize, Option<Listing>),
    Catalogued(MutantList),
    Answered(Box<Answer>),
    PlannedJudging(Box<MutationPlan>),
    Reports(Vec<Report>),
    Building(BuildEvent),
    Editing(EditReply),
    /// The test classes, and the notes on them.
    Renewed(Vec<TestClass>, Vec<String>),
}

pub fn encode_reply(reply: &impl Serialize) -> Uint8Array {
    postcard::to_stdvec(reply)
        .expect("a reply is plain data")
        .as_slice()
        .into()
}

pub fn decode_reply<R: DeserializeOwned>(data: &JsValue) -> postcard::Result<R> {
    postcard::from_bytes(&Uint8Array::new(data).to_vec())
}

/// The text of whatever JavaScript threw.
pub fn thrown_message(thrown: &JsValue) -> String {
    use wasm_bindgen::JsCast;
    let message = thrown.dyn_ref::<DomException>().map(DomException::message);
    message
        .or_else(|| {
            thrown
                .dyn_ref::<js_sys::Error>()
                .map(|error| error.message().into())
        })
        .unwrap_or_else(|| format!("{thrown:?}"))
}
