//! Parts that know nothing of classes or orders.

mod breakable;
mod camera;
mod chart;
mod code_editor;
mod controls;
mod download;
mod easel;
mod list;
mod measure;
mod table;
mod two_step;

pub use breakable::breakable;
pub use camera::{Camera, Fitting, Lens, Viewport};
pub use chart::{LineChart, Series};
pub use code_editor::{CodeEditor, Cursor, Document, Problem};
pub use controls::{Check, Entry, Field, Menu, SearchBox, matches_query, whole_number, with_code};
pub use download::{save_blob, save_file};
pub use easel::{Easel, theme_changes};
pub use list::growing_list;
pub use measure::size_of;
pub use table::{Column, Table};
pub use two_step::TwoStepButton;
